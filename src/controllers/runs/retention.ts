/** How long the objects and the records of finished runs stay. */
import { startProblemOf } from '../../kube/pod-start.ts';
import { podTemplateOf } from '../../kube/pod-template.ts';
import { canFinish, finishOf } from '../../kube/workload-state.ts';
import { earliest, hasCome } from '../../time/instants.ts';
import { cutoffOf, passedUntil } from './cursor.ts';
import { deletableObjects } from './keep.ts';
import { isRefused } from './overdue.ts';
import { POD_TIMEOUT } from './problems.ts';
import type { Retention } from './rules.ts';
import { runsLeft } from './skip-reasons.ts';
import { type Done, isOver, isScheduled, isWaiting, isWindow, type Run, type State } from './state.ts';
import { activeExemption, isValid, type Sync } from './sync.ts';

const AT_ONCE = 0;
/** This many runs are remembered after their objects have gone, so that a cache which goes back revives none of them. */
const REMEMBERED = 3;

function anotherRunFollows(state: State, sync: Sync): boolean {
  if (!isValid(sync) || state.held || state.runs.some(isWaiting)) return true;
  const { calendar } = sync.rules;
  return runsLeft(state, sync) > 0 && calendar.next(passedUntil(state.cursor, calendar)) !== undefined;
}

/** When the objects of a run go if `successfulRuns` and `failedRuns` do not keep them. */
function defaultDeleteTime(state: State, sync: Sync, run: Done, retention: Retention): number | undefined {
  const { afterWindow, afterLastRun, yieldsToRefusedRun } = retention;
  if (isWindow(run) && afterWindow !== undefined) return run.endTime + afterWindow;
  const cannotStart = (other: Run): boolean => other.stage === 'Requested' && isRefused(sync, other);
  if (run.superseded || (yieldsToRefusedRun && state.runs.some(cannotStart))) return AT_ONCE;
  return (
    run.endTime ??
    (afterLastRun === undefined || anotherRunFollows(state, sync) ? undefined : run.finishTime + afterLastRun)
  );
}

/**
 * Whether a run's objects or Pods do not appear, perhaps because the objects of an earlier run use up a quota. While the
 * spec is invalid nothing is created, so a missing object is no sign of that.
 */
function isBeingRefused(sync: Sync, run: Run): boolean {
  const { observed, pods, now } = sync;
  if (!isValid(sync) || isOver(run) || run.stage === 'Queued') return false;
  if (isRefused(sync, run)) return true;
  return [...observed.objectsOf(run)].some(([key, object]) => {
    const problem = object.kind !== 'Pod' && pods.of(run.name, key).length === 0 && startProblemOf(object, []);
    return problem && now >= problem.since + POD_TIMEOUT;
  });
}

/**
 * The latest failed run, if it can stay for its logs at no cost to later runs: nothing in it is still running, it may
 * not be holding a quota that they need, and the hook's requests have room for it. `retained` is newest first.
 */
function failureToKeep(state: State, sync: Sync, retained: Done[], retention: Retention): Done | undefined {
  const run = retained.find(({ outcome }) => outcome === 'Failed');
  const hasRoom = (sync.rules?.capacity ?? Number.POSITIVE_INFINITY) > retention.successfulRuns + 2;
  if (!run || isWindow(run) || !hasRoom || state.runs.some((other) => isBeingRefused(sync, other))) return undefined;
  const objects = deletableObjects(state, sync, run);
  return objects.some(([, one]) => (canFinish(one) || podTemplateOf(one)) && !finishOf(one)) ? undefined : run;
}

/** The `deleteTime` of each retained run under the present spec. Empty if the spec cannot be read that far. */
function deleteTimes(state: State, sync: Sync): Map<Run, number | undefined> {
  const { retention, calendar } = sync.timing;
  if (!retention || !calendar) return new Map();
  const counts = { successful: retention.successfulRuns, failed: retention.failedRuns, none: 0 };
  const room = { ...counts };
  const retained = state.runs.filter((run): run is Done => isOver(run) && run.retained).reverse();
  retained.sort((a, b) => b.startTime - a.startTime);
  const keptFailure = retention.afterLatestFailure && failureToKeep(state, sync, retained, retention);
  const uncountedTime = (run: Done): number | undefined => {
    const time = defaultDeleteTime(state, sync, run, retention);
    return run === keptFailure && time !== undefined ? run.finishTime + (retention.afterLatestFailure ?? 0) : time;
  };
  const timeOf = (run: Done): number | undefined => {
    const count = run.outcome === 'Succeeded' ? 'successful' : run.outcome === 'Ended' ? 'none' : 'failed';
    const isCounted = run.superseded ? room[count]-- > 0 : counts[count] > 0;
    const isInWindow = run.outcome !== 'Ended' && (run.endTime ?? 0) > sync.now && !run.manual;
    return earliest(
      sync.rules?.halt?.level === 'Suspended' || (isInWindow && activeExemption(sync)) ? AT_ONCE : undefined,
      isCounted ? undefined : uncountedTime(run),
      retention.ttl === undefined ? undefined : run.finishTime + retention.ttl,
      cutoffOf(state.cursor, calendar, run),
    );
  };
  return new Map(retained.map((run) => [run, timeOf(run)]));
}

/** Releases the retained runs whose time is up, and forgets the older released runs whose objects are gone. */
export function release(state: State, sync: Sync): State {
  const times = deleteTimes(state, sync);
  const runs = state.runs.map((run): Run => {
    if (!isOver(run)) return run;
    const deleteTime = times.has(run) ? times.get(run) : run.deleteTime;
    const retained = run.retained && !hasCome(deleteTime, sync.now);
    return { ...run, retained, deleteTime: retained ? deleteTime : undefined };
  });
  const released = runs.filter((run) => isOver(run) && !run.retained);
  // The last scheduled window stays on record, because an edit can open it again.
  const lastWindow = released.findLast((run) => isScheduled(run) && isWindow(run));
  const isForgotten = (run: Run): boolean => run !== lastWindow && deletableObjects(state, sync, run).length === 0;
  const forgotten = new Set(released.slice(0, -REMEMBERED).filter(isForgotten));
  return { ...state, runs: runs.filter((run) => !forgotten.has(run)) };
}
