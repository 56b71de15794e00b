/** What `replicas`, `minReplicas`, `minResources` and `patch` mean for each kind of target. */
import { type FieldPath, fieldAt, withField } from '../api/field-path.ts';
import { groupOf, type KubeObject } from '../api/objects.ts';
import { type Effect, HPA_KIND } from '../api/override.ts';
import { parseQuantity } from '../api/quantity.ts';
import { applyMergePatch } from './merge-patch.ts';

export interface Subject {
  /** The object with its original values. */
  base: KubeObject;
  /** Whether an HPA scales it. */
  autoscaled: boolean;
}

const REPLICAS = ['spec', 'replicas'];
const POD_SPECS = [
  ['spec', 'template', 'spec'],
  ['spec', 'jobTemplate', 'spec', 'template', 'spec'],
];

export function isAutoscaler({ apiVersion, kind }: { apiVersion: string; kind: string }): boolean {
  return kind === HPA_KIND.kind && groupOf(apiVersion) === groupOf(HPA_KIND.apiVersion);
}

function isCronJob({ apiVersion, kind }: KubeObject): boolean {
  return kind === 'CronJob' && groupOf(apiVersion) === 'batch';
}

/** Undefined for an object that has no replicas. */
export function replicasOf(object: KubeObject): number | undefined {
  const replicas = fieldAt(object, REPLICAS);
  if (typeof replicas === 'number') return replicas;
  return groupOf(object.apiVersion) === 'apps' && ['Deployment', 'StatefulSet'].includes(object.kind) ? 1 : undefined;
}

export function containerPath(object: KubeObject, name: string): FieldPath | undefined {
  return POD_SPECS.flatMap((pod) => ['containers', 'initContainers'].map((list) => [...pod, list, { name }])).find(
    (path) => fieldAt(object, path) !== undefined,
  );
}

function scaleAutoscaler(object: KubeObject, { replicas, minReplicas }: Effect): KubeObject {
  const bound = (name: string): number => Number(fieldAt(object, ['spec', name]) ?? 1);
  // An HPA cannot go to 0, and need not: it rests while its workload is there.
  if (replicas) return applyMergePatch(object, { spec: { minReplicas: replicas, maxReplicas: replicas } });
  if (minReplicas === undefined || minReplicas <= bound('minReplicas')) return object;
  return applyMergePatch(object, { spec: { minReplicas, maxReplicas: Math.max(minReplicas, bound('maxReplicas')) } });
}

function scale(object: KubeObject, effect: Effect, { base, autoscaled }: Subject): KubeObject {
  const { replicas, minReplicas } = effect;
  const original = (path: FieldPath): KubeObject => withField(object, path, fieldAt(base, path));
  if (isAutoscaler(object)) return scaleAutoscaler(object, effect);
  if (isCronJob(object) && replicas !== undefined) {
    return replicas === 0 ? withField(object, ['spec', 'suspend'], true) : original(['spec', 'suspend']);
  }
  const current = replicasOf(object);
  if (current === undefined) return object;
  if (replicas !== undefined) return replicas === current ? object : withField(object, REPLICAS, replicas);
  if (minReplicas === undefined || minReplicas <= current) return object;
  // The HPA has the floor. All that is left to do is to lift a weaker override, under which the HPA would rest.
  return autoscaled ? original(REPLICAS) : withField(object, REPLICAS, minReplicas);
}

function raiseResource(object: KubeObject, container: FieldPath, name: string, floor: string): KubeObject {
  const current = (side: string): unknown => fieldAt(object, [...container, 'resources', side, name]);
  const isBelow = (quantity: unknown): boolean => (parseQuantity(quantity) ?? 0n) < (parseQuantity(floor) ?? 0n);
  const limit = current('limits');
  // Without a request the limit is the request, so adding a smaller one would lower it.
  if (!isBelow(current('requests') ?? limit)) return object;
  // Kubernetes wants the limit of huge pages and of devices to be given, and equal to the request.
  const needsLimit = limit === undefined ? /^hugepages-|\//.test(name) : isBelow(limit);
  const resources = { requests: { [name]: floor }, ...(needsLimit && { limits: { [name]: floor } }) };
  return withField(object, container, applyMergePatch(fieldAt(object, container), { resources }));
}

/** Applied from the weakest override to the strongest, this lets the stronger win and floors add up to the highest. */
export function applyEffect(object: KubeObject, effect: Effect, subject: Subject): KubeObject {
  let result = scale(effect.patch ? applyMergePatch(object, effect.patch) : object, effect, subject);
  for (const { containerName, resources } of effect.minResources ?? []) {
    const container = containerPath(result, containerName);
    if (!container) continue;
    for (const [name, floor] of Object.entries(resources)) {
      result = raiseResource(result, container, name, String(floor).trim());
    }
  }
  return result;
}

/** Why no part of an effect means anything for an object, if that is so. */
export function misfit(object: KubeObject, { replicas, minReplicas, minResources, patch }: Effect): string | undefined {
  const scalable = isAutoscaler(object) || replicasOf(object) !== undefined;
  const containers = minResources?.map(({ containerName }) => containerName) ?? [];
  const fits =
    patch !== undefined ||
    (replicas !== undefined && (scalable || isCronJob(object))) ||
    (minReplicas !== undefined && scalable) ||
    containers.some((name) => containerPath(object, name));
  if (fits) return undefined;
  return minResources ? `has no container named ${containers.join(' or ')}` : 'has no spec.replicas; use patch';
}
