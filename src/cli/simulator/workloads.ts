/** What the Job controller and a kubelet would do, as far as a schedule can tell. */
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { canFinish, finishOf } from '../../template/workload-state.ts';
import { SECOND } from '../../time/instants.ts';
import type { Change, MemoryCluster } from './memory-cluster.ts';

/** Gives a Job or a Pod the status of one that has ended. */
export function finishWorkload(cluster: MemoryCluster, object: KubeObject, succeeded = true): void {
  const status =
    object.kind === 'Pod'
      ? { phase: succeeded ? 'Succeeded' : 'Failed' }
      : { conditions: [{ type: succeeded ? 'Complete' : 'Failed', status: 'True' }] };
  cluster.updateStatus({ ...object, status });
}

/** A watcher that finishes each Job and Pod `duration` after its creation, and honours a Job's TTL. */
export function runWorkloads(
  cluster: MemoryCluster,
  duration: number | undefined,
  after: (delay: number, action: () => void) => void,
): (change: Change) => void {
  return ({ before, after: object }) => {
    if (!object || !canFinish(object)) return;
    const later = (delay: number, action: (live: KubeObject) => void): void =>
      after(delay, () => {
        const live = cluster.get(object);
        if (live && live.metadata.uid === object.metadata.uid) action(live);
      });
    if (!before && duration !== undefined) later(duration, (live) => finishOf(live) ?? finishWorkload(cluster, live));
    const ttl = valueAt(object, ['spec', 'ttlSecondsAfterFinished']);
    if (typeof ttl === 'number' && before && !finishOf(before) && finishOf(object))
      later(ttl * SECOND, (live) => cluster.delete(live));
  };
}
