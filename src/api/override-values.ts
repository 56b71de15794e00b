/** Which values an override gives to the objects of each entry. These functions also accept a spec that is not validated. */
import { isMap, valueAt } from './objects.ts';
import { EFFECT_FIELDS, type Effect, type TargetRef } from './override.ts';

/** With the value `on`, CloudNativePG stops the Pods of a Cluster and keeps its volumes. */
export const HIBERNATION_ANNOTATION = 'cnpg.io/hibernation';

export const hasValues = (holder: Effect): boolean => EFFECT_FIELDS.some((field) => holder[field] !== undefined);

/** The entries of `targetRefs`, and those of a ClusterScheduledScaling's `clusterTargetRefs`. */
export function entriesOf(spec: unknown): TargetRef[] {
  return ['targetRefs', 'clusterTargetRefs'].flatMap((list) => valueAt(spec, [list])).filter(isMap) as TargetRef[];
}

/** An entry's own values replace all those of the spec. A database that is patched must not also get `replicas: 0`. */
export const valuesOf = (spec: Effect, entry: TargetRef): Effect => (hasValues(entry) ? entry : spec);

/** Each set of values that some entry uses. */
export const allValuesOf = (spec: unknown): Effect[] => [
  ...new Set(entriesOf(spec).map((entry) => valuesOf(spec as Effect, entry))),
];

const HIBERNATES = new RegExp(`${HIBERNATION_ANNOTATION.replace('/', '(/|~1)')}"(, *"value")?: *"on"`);

function stopsPods({ replicas, patch, patchText }: Effect): boolean {
  if (replicas === 0 || valueAt(patch, ['spec', 'replicas']) === 0) return true;
  return HIBERNATES.test(patch ? JSON.stringify(patch) : String(patchText));
}

/** Whether a spec stops all the Pods of some of its targets. */
export const stopsTargets = (spec: unknown): boolean => allValuesOf(spec).some(stopsPods);

/** Whether a spec stops the Pods of some of its targets, or limits their number. */
export const limitsTargets = (spec: unknown): boolean =>
  allValuesOf(spec).some((values) => stopsPods(values) || values.maxReplicas !== undefined);
