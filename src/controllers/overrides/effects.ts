/** Applies the fields of an override to one object. */
import { type FieldPath, fieldAt, withField } from '../../api/field-path.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { Effect } from '../../api/override.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { parseQuantity } from '../../api/quantity.ts';
import { applyMergePatch } from '../../kube/merge-patch.ts';
import { applyPatch } from './patches.ts';
import { type Subject, scalerOf } from './scalers.ts';

const POD_SPECS = [
  ['spec', 'template', 'spec'],
  ['spec', 'jobTemplate', 'spec', 'template', 'spec'],
];

export function containerPath(object: KubeObject, name: string): FieldPath | undefined {
  return POD_SPECS.flatMap((pod) => ['containers', 'initContainers'].map((list) => [...pod, list, { name }])).find(
    (path) => fieldAt(object, path) !== undefined,
  );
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

/**
 * Call this in order of rising priority. The highest priority then wins, and of several minimums the highest applies.
 */
export function applyEffect(object: KubeObject, effect: Effect, subject: Subject): KubeObject {
  const patched = attempt(() => applyPatch(object, effect));
  let result = patched instanceof SpecError ? object : patched;
  result = scalerOf(subject)?.scale(result, effect, subject) ?? result;
  for (const { containerName, resources } of effect.minResources ?? []) {
    const container = containerPath(result, containerName);
    if (!container) continue;
    for (const [name, floor] of Object.entries(resources)) {
      result = raiseResource(result, container, name, String(floor).trim());
    }
  }
  return result;
}

/** Whether an effect sets a number of replicas and nothing else, on an object that has no such number. */
export function lacksReplicas(subject: Subject, { patch, minResources }: Effect): boolean {
  return !patch && !minResources && !scalerOf(subject);
}

/**
 * Why an effect cannot be applied to an object: its patch fails, or none of its fields means anything there. Undefined
 * if it can.
 */
export function whyNotApplicable(subject: Subject, effect: Effect): string | undefined {
  const { replicas, minReplicas, maxReplicas, minResources, patch } = effect;
  const patched = attempt(() => applyPatch(subject.base, effect));
  if (patched instanceof SpecError) return patched.message;
  const scaler = scalerOf(subject);
  const containers = minResources?.map(({ containerName }) => containerName) ?? [];
  const fits =
    patch !== undefined ||
    (scaler && (replicas !== undefined || (!scaler.isSwitch && (minReplicas ?? maxReplicas)))) ||
    containers.some((name) => containerPath(subject.base, name));
  if (fits) return undefined;
  return minResources
    ? `has no container named ${containers.join(' or ')}`
    : 'has no spec.replicas; use patch, or put it in excludeRefs';
}
