import { expect, it } from 'vitest';
import { healthProblemOf } from '../../src/kube/health.ts';
import { findingsOf, highestWave } from '../../src/template/readiness.ts';
import { checkWave } from '../../src/template/waves.ts';

const VERSIONS = {
  Rollout: 'argoproj.io/v1alpha1',
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  DaemonSet: 'apps/v1',
  Job: 'batch/v1',
  W: 'a.io/v1',
};
const conditions = (...list) => ({
  conditions: list.map((text) => text.split(' ')).map(([type, status, reason]) => ({ type, status, reason })),
});
const two = { replicas: 2, progressDeadlineSeconds: 600 };
const rolled = {
  ...{ observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 },
  ...conditions('Available True', 'Progressing True NewReplicaSetAvailable'),
};
const partition = (at) => ({ replicas: 2, updateStrategy: { rollingUpdate: { partition: at } } });
const everywhere = { desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1 };

it.each([
  ['ConfigMap', {}, undefined, 'healthy'],
  ['Deployment', two, rolled, 'healthy'],
  ['Deployment', two, undefined, 'has 0 of 2 Pods created'],
  ['Deployment', two, { ...rolled, observedGeneration: 1 }, 'has a spec that its controller has not seen yet'],
  ['Deployment', two, { ...rolled, updatedReplicas: 1 }, 'has 1 of 2 Pods updated'],
  ['Deployment', two, { ...rolled, replicas: 3 }, 'has 1 old Pod still to go'],
  ['Deployment', two, { ...rolled, ...conditions('Available True') }, 'is not available yet'],
  [
    'Deployment',
    two,
    { ...rolled, ...conditions('Progressing False ProgressDeadlineExceeded') },
    'FAILED has passed its progressDeadlineSeconds',
  ],
  ['StatefulSet', partition(0), { ...rolled, updatedReplicas: 1 }, 'has 1 of 2 Pods updated'],
  ['StatefulSet', partition(1), { ...rolled, updatedReplicas: 1 }, 'healthy'],
  ['StatefulSet', two, { ...rolled, currentReplicas: 2, currentRevision: 'a', updateRevision: 'b' }, 'is updating'],
  ['DaemonSet', {}, { desiredNumberScheduled: 0 }, 'has a spec that its controller has not seen yet'],
  ['DaemonSet', {}, { observedGeneration: 2, ...everywhere }, 'has 0 of 1 Pods ready'],
  ['DaemonSet', {}, { observedGeneration: 2, ...everywhere, numberReady: 1, numberAvailable: 1 }, 'healthy'],
  ['Job', {}, { active: 1 }, 'has not finished'],
  ['Job', {}, conditions('Complete True'), 'healthy'],
  ['Job', {}, conditions('Failed True DeadlineExceeded'), 'FAILED has failed (DeadlineExceeded)'],
  ['Pod', {}, conditions('Ready True'), 'healthy'],
  ['Pod', {}, conditions('PodScheduled False Unschedulable'), 'is not ready (Unschedulable)'],
  ['PersistentVolumeClaim', {}, { phase: 'Pending' }, 'is not bound'],
  ['Rollout', {}, undefined, 'has a spec that its controller has not seen yet'],
  ['Rollout', {}, { observedGeneration: '2', phase: 'Healthy' }, 'healthy'],
  ['Rollout', {}, { observedGeneration: '1', phase: 'Healthy' }, 'has a spec that its controller has not seen yet'],
  ['Rollout', {}, { observedGeneration: '1', phase: 'Degraded' }, 'has a spec that its controller has not seen yet'],
  [
    'Rollout',
    {},
    { observedGeneration: '2', phase: 'Degraded', message: 'RolloutAborted' },
    'FAILED is Degraded (RolloutAborted)',
  ],
  [
    'Rollout',
    {},
    { observedGeneration: '2', phase: 'Paused', message: 'CanaryPauseStep' },
    'is Paused (CanaryPauseStep)',
  ],
  ['W', {}, undefined, 'healthy'],
  ['W', {}, conditions('Ready False Provisioning'), 'is not Ready (Provisioning)'],
  ['W', {}, conditions('Stalled True Quota'), 'FAILED has stalled (Quota)'],
  ['W', {}, { conditions: 'nonsense', observedGeneration: 'abc' }, 'healthy'],
])('judges a %s (%#)', (kind, spec, status, expected) => {
  const metadata = { name: 'a', generation: 2 };
  const problem = healthProblemOf({ apiVersion: VERSIONS[kind] ?? 'v1', kind, metadata, spec, status });
  expect(problem ? `${problem.failed ? 'FAILED ' : ''}${problem.why}` : 'healthy').toBe(expected);
});

const inWave = (name) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, annotations: name === 'none' ? undefined : { 'cronresource.io/wave': name } },
});

it.each([
  [['10', 'none', ' 2'], ['10']],
  [
    ['none', ' 2', '-5', '+2'],
    [' 2', '+2'],
  ],
  [
    ['-5', 'none', '0'],
    ['none', '0'],
  ],
])('of the waves %j, %j go first', (waves, first) => {
  expect(highestWave(waves.map((wave) => [wave, inWave(wave)])).map(([key]) => key)).toEqual(first);
});

it('waits for a claim to exist in its own wave, and to be bound in the wave that mounts it', () => {
  const claim = { ...inWave('1'), kind: 'PersistentVolumeClaim' };
  const pod = { ...inWave('3'), kind: 'Pod', spec: { volumes: [{ persistentVolumeClaim: { claimName: '1' } }] } };
  const found = (seen) => findingsOf(new Map(Object.entries({ claim, pod })), (key) => seen[key]);
  expect(found({ claim: 'is absent' })).toMatchObject([{ key: 'claim', wave: 1, why: 'is absent' }]);
  expect(found({ claim })).toMatchObject([{ key: 'claim', wave: 3, why: 'is not bound' }]);
});

it.each(['first', '1.5', ''])('refuses the wave %j', (wave) => {
  expect(() => checkWave(inWave(wave), 'state')).toThrow('is not a whole number');
});
