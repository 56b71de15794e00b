/** Whether the Pods of a target have followed a change, as far as the status of its workload tells. */
import { fieldAt } from '../api/field-path.ts';
import type { WaveStatus } from '../api/override.ts';
import { conditionsOf } from '../template/workload-state.ts';
import { DAEMON_SET, groupKind, isAutoscaler, scalerOf, WORKLOADS } from './scalers.ts';
import { type Scene, subjectOf, workloadOf } from './scene.ts';
import type { Target } from './target.ts';

export type Direction = WaveStatus['direction'];

/** The target itself, or the workload that it scales if it is an autoscaler. */
export const podOwnerOf = (target: Target, scene: Scene): Target | undefined =>
  isAutoscaler(target.kind) ? workloadOf(target, scene) : target;

/** True for a workload that reports no status, since there is nothing to wait for. */
export function hasArrived(target: Target, direction: Direction, scene: Scene): boolean {
  const workload = podOwnerOf(target, scene);
  if (workload?.live.status === undefined) return true;
  const { live, kind } = workload;
  const count = (name: string): number => Number(fieldAt(live, ['status', name]) ?? 0);
  const stale = count('observedGeneration') < (live.metadata.generation ?? 0);
  const growing = direction === 'Growing';
  if (groupKind(kind) === DAEMON_SET) {
    return (
      !stale && (growing ? count('numberReady') >= count('desiredNumberScheduled') : count('numberMisscheduled') === 0)
    );
  }
  const rangeOf = (each: Target): number[] => scalerOf(subjectOf(each, scene))?.range(each.live) ?? [];
  const [least = 0, most = Number.POSITIVE_INFINITY] = rangeOf(target);
  if (!WORKLOADS.includes(groupKind(kind))) {
    if (!growing) return !(count('replicas') > most);
    return conditionsOf(live).every(({ type, status }) => type !== 'Ready' || status === 'True');
  }
  if (stale) return false;
  if (!growing) return count('replicas') + count('terminatingReplicas') <= most;
  // An HPA does nothing while its workload is at 0.
  const rests = subjectOf(workload, scene).scaledBy === 'Hpa' && rangeOf(workload)[0] === 0;
  return rests || count('readyReplicas') >= least;
}
