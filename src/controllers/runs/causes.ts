/** What the Pods of a run say about its failure. */
import type { FailureCause } from '../../api/failure-cause.ts';
import { failureCauseOf, newestFirst } from '../../kube/pod-failure.ts';
import { startProblemOf } from '../../kube/pod-start.ts';
import { canFinish, finishOf } from '../../kube/workload-state.ts';
import type { Sync } from './sync.ts';

/**
 * The cause in the newest Pod that has one, among the Pods of the run's failed Jobs, or else of its unfinished Jobs.
 * Kubernetes deletes a Job's Pods at `activeDeadlineSeconds`, and at `backoffLimit` under `restartPolicy: OnFailure`.
 * The cause that was stored while they existed then stands.
 */
export function causeOf(
  { observed, pods }: Sync,
  run: { name: string; cause?: FailureCause },
): FailureCause | undefined {
  const work = [...observed.objectsOf(run)].filter(([, object]) => canFinish(object) && !finishOf(object)?.succeeded);
  const failed = work.filter(([, object]) => finishOf(object));
  const live = (failed.length > 0 ? failed : work)
    .flatMap(([key, object]) => (object.kind === 'Pod' ? [object] : pods.of(run.name, key)))
    .filter(({ metadata }) => !metadata.deletionTimestamp);
  return live.length === 0 ? run.cause : live.sort(newestFirst).map(failureCauseOf).find(Boolean);
}

/** Whether a workload of the run has no Pod that has started. */
export function cannotStart({ observed, pods }: Sync, run: { name: string }): boolean {
  return [...observed.objectsOf(run)].some(([key, object]) => startProblemOf(object, pods.of(run.name, key)));
}
