import { expect, it } from 'vitest';
import { DEFAULT_CHILD_KINDS, enabledKinds } from '../../src/api/child-kinds.ts';
import { deployment, World } from './world.ts';

const six = deployment('web', { replicas: 6 });
const scaler = (apiVersion, kind, scaleTargetRef) => ({
  apiVersion,
  kind,
  metadata: { name: 'web' },
  spec: { scaleTargetRef },
});
const hpa = scaler('autoscaling/v2', 'HorizontalPodAutoscaler', { kind: 'Deployment', name: 'web' });
const keda = scaler('keda.sh/v1alpha1', 'ScaledObject', { name: 'web' });

it.each([
  ['a HorizontalPodAutoscaler is added', [six, hpa]],
  ['a ScaledObject is added', [six, keda]],
  ['the template stops setting them', [deployment('web')]],
])('leaves the replicas as they are, and then to the autoscaler, when %s', (_what, resources) => {
  const world = new World({ template: { resources: [six] } });
  world.kinds = enabledKinds([...DEFAULT_CHILD_KINDS, { ...keda, resource: 'scaledobjects', namespaced: true }]);
  world.server = (object) =>
    object.kind === 'Deployment' ? { ...object, spec: { replicas: 1, ...object.spec } } : object;
  const spec = () => world.settle().objects.get('Deployment/web').spec;
  const first = world.settle().status.appliedRevision;
  world.edit({ template: { resources } });
  expect(spec().replicas).toBe(6);
  expect(world.status.appliedRevision).not.toBe(first);
  spec().replicas = 9;
  expect(spec().replicas).toBe(9);
});
