/** Stands in for the workload controllers and the kubelet, by writing the statuses that the hooks read. */
import { groupOf, type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import { canFinish, finishOf } from '../kube/workload-state.ts';
import { SECOND } from '../time/instants.ts';
import type { Change, MemoryCluster } from './memory-cluster.ts';

/** Gives a Job or a Pod the status of one that has ended. */
export function finishWorkload(cluster: MemoryCluster, object: KubeObject, succeeded = true): void {
  const status =
    object.kind === 'Pod'
      ? { phase: succeeded ? 'Succeeded' : 'Failed' }
      : {
          conditions: [{ type: succeeded ? 'Complete' : 'Failed', status: 'True', lastTransitionTime: cluster.time() }],
        };
  cluster.updateStatus({ ...object, status });
}

/** The status of a claim or a workload once all is well; undefined for another kind. */
export function healthyStatus(object: KubeObject): JsonMap | undefined {
  if (object.kind === 'PersistentVolumeClaim') return { phase: 'Bound' };
  if (object.kind === 'CustomResourceDefinition') return { conditions: [{ type: 'Established', status: 'True' }] };
  const isRollout = object.kind === 'Rollout' && groupOf(object.apiVersion) === 'argoproj.io';
  if (object.apiVersion !== 'apps/v1' && !isRollout) return undefined;
  const count = valueAt(object, ['spec', 'replicas']) ?? 1;
  const counts = (...fields: string[]): JsonMap => ({
    observedGeneration: object.metadata.generation,
    ...Object.fromEntries(fields.map((field) => [field, count])),
  });
  const replicas = counts('replicas', 'updatedReplicas', 'readyReplicas', 'availableReplicas');
  if (isRollout) return { ...replicas, phase: 'Healthy' };
  if (object.kind === 'StatefulSet') return { ...replicas, currentReplicas: count };
  if (object.kind === 'DaemonSet') {
    return counts(
      'desiredNumberScheduled',
      'currentNumberScheduled',
      'updatedNumberScheduled',
      'numberReady',
      'numberAvailable',
    );
  }
  const progress = { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' };
  return { ...replicas, conditions: [{ type: 'Available', status: 'True' }, progress] };
}

/**
 * A watcher that finishes each Job and Pod `duration` after its creation, and deletes a Job after its TTL. If
 * `duration` is set, it also marks other workloads healthy at once, so that a rollout's next wave can start. That
 * applies to workloads that have an owner or already have a status.
 */
export function runWorkloads(
  cluster: MemoryCluster,
  duration: number | undefined,
  after: (delay: number, action: () => void) => void,
  failing?: RegExp,
): (change: Change) => void {
  return ({ before, after: object }) => {
    if (!object) return;
    const later = (delay: number, action: (live: KubeObject) => void): void =>
      after(delay, () => {
        const live = cluster.get(object);
        if (live && live.metadata.uid === object.metadata.uid) action(live);
      });
    if (!canFinish(object)) {
      const isRevised = object.metadata.generation !== before?.metadata.generation;
      const isWaitedFor = object.metadata.ownerReferences ?? object.status;
      if (duration !== undefined && isRevised && isWaitedFor && healthyStatus(object)) {
        later(0, (live) => cluster.updateStatus({ ...live, status: healthyStatus(live) }));
      }
      return;
    }
    if (!before && duration !== undefined)
      later(duration, (live) => finishOf(live) ?? finishWorkload(cluster, live, !failing?.test(live.metadata.name)));
    const ttl = valueAt(object, ['spec', 'ttlSecondsAfterFinished']);
    if (typeof ttl === 'number' && before && !finishOf(before) && finishOf(object))
      later(ttl * SECOND, (live) => cluster.delete(live));
  };
}
