/** Reads how far a workload's controller has got, and how many Pods are ready. Rollouts and overrides both wait by this. */
import { groupOf, type KubeObject, valueAt } from '../api/objects.ts';
import { conditionOf } from './conditions.ts';

export function numberAt(object: KubeObject, ...path: string[]): number | undefined {
  const value = valueAt(object, path);
  return typeof value === 'number' ? value : undefined;
}

export type PodCount = 'desired' | 'created' | 'updated' | 'ready' | 'available';

/** A DaemonSet reports the same counts as other workloads, under other names. */
export function podCountsOf(workload: KubeObject): Record<PodCount, number> {
  const isDaemonSet = workload.kind === 'DaemonSet' && groupOf(workload.apiVersion) === 'apps';
  const count = (field: string, ofDaemonSet: string): number =>
    numberAt(workload, 'status', isDaemonSet ? ofDaemonSet : field) ?? 0;
  return {
    desired: isDaemonSet
      ? (numberAt(workload, 'status', 'desiredNumberScheduled') ?? 0)
      : (numberAt(workload, 'spec', 'replicas') ?? 1),
    created: count('replicas', 'currentNumberScheduled'),
    updated: count('updatedReplicas', 'updatedNumberScheduled'),
    ready: count('readyReplicas', 'numberReady'),
    available: count('availableReplicas', 'numberAvailable'),
  };
}

/** Undefined if the status has none. Argo Rollouts writes it as a string. */
export function observedGenerationOf(object: KubeObject): number | undefined {
  const observed = String(valueAt(object, ['status', 'observedGeneration']));
  return /^-?\d+$/.test(observed) ? Number(observed) : undefined;
}

/** Whether the status describes another version of the spec. Use `ifAbsent: 0` for a kind that always reports a generation. */
export function isStatusStale(object: KubeObject, ifAbsent?: number): boolean {
  const [observed, { generation }] = [observedGenerationOf(object) ?? ifAbsent, object.metadata];
  return observed !== undefined && generation !== undefined && observed !== generation;
}

/** Whether the object has a `Ready` condition that is not true. */
export const isNotReady = (object: KubeObject): boolean => (conditionOf(object)?.status ?? 'True') !== 'True';
