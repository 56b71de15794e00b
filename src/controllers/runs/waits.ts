/** What a run has to wait for: other runs, and objects and Pods that must be gone first. */
import { isKept, RUN_LABEL } from '../../api/markers.ts';
import { objectKey } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { canFinish, finishOf } from '../../kube/workload-state.ts';
import { isStopped } from './halt.ts';
import { deletableObjects, isReused } from './keep.ts';
import { slotOfObject } from './observed.ts';
import { stoppingPods } from './pods.ts';
import { isRerun } from './run-names.ts';
import {
  findRun,
  type Identity,
  isActive,
  isOver,
  isReleased,
  isScheduled,
  isWindow,
  type Queued,
  type Run,
  type Running,
  type State,
  slotOf,
  type Waiting,
} from './state.ts';
import type { ValidSync } from './sync.ts';

/** The keys of the objects that a run would create. */
export function keysToCreate(state: State, sync: ValidSync, run: Identity): string[] {
  return [...sync.render(run).keys()].filter((key) => !isReused(state, sync, run, key));
}

/**
 * The runs that the policy keeps apart from this one. `maxParallel` governs those of a backfill among themselves, and
 * reruns take turns under every policy.
 */
function exclusiveRuns({ runs }: State, { rules }: ValidSync, run: Identity): Run[] {
  if (rules.policy === 'Allow')
    return isRerun(run) ? runs.filter((other) => other.name !== run.name && isRerun(other)) : [];
  const isOfBackfill = (one: Identity): boolean => one.backfill !== undefined && !isRerun(one);
  return runs.filter((other) => other.name !== run.name && !(isOfBackfill(run) && isOfBackfill(other)));
}

/** A run that this one waits for under every policy but `Allow`. */
export function runAhead(state: State, sync: ValidSync, run: Waiting): Run | undefined {
  const place = state.runs.findIndex(({ name }) => name === run.name);
  const isEarlier = (other: Run): boolean => place < 0 || state.runs.indexOf(other) < place;
  return exclusiveRuns(state, sync, run).find((other) => {
    // It is not known yet whether a run with a missing object is still running.
    if (isActive(other)) return other.missingTime !== undefined || Boolean(run.backfill ?? other.backfill);
    if (other.stage === 'Requested') return run.stage === 'Queued' || isEarlier(other);
    if (other.stage !== 'Queued' || run.stage === 'Requested' || other.backfill) return false;
    // Scheduled slots go before a backfill's. A run between two attempts is unfinished, and the policy decides on it.
    return Boolean(run.backfill) || (!other.attempt && !run.attempt && isEarlier(other));
  });
}

/** The unfinished runs that the concurrency policy decides on: those that are running, or between two attempts. */
export function unfinishedRuns(state: State, sync: ValidSync, run: Identity): (Running | Queued)[] {
  const isBetweenAttempts = (other: Run): other is Queued =>
    other.stage === 'Queued' && Boolean(other.attempt) && !other.backfill && !run.attempt;
  return exclusiveRuns(state, sync, run).filter((other) => isActive(other) || isBetweenAttempts(other));
}

/** The Jobs and Pods that are still running although their run is over, as when another Job of that run has failed. */
export function unfinishedWork(state: State, sync: ValidSync): string[] {
  const objects = state.runs.flatMap((run) =>
    isOver(run) && run.outcome !== 'Ended' ? deletableObjects(state, sync, run) : [],
  );
  return objects.filter(([, object]) => canFinish(object) && !finishOf(object)).map(([key]) => key);
}

/** What is left of earlier runs that were cut short. The objects of a run that finished by itself hold up nothing. */
function leftovers(state: State, sync: ValidSync, run: Identity): string[] {
  const { policy, retention } = sync.rules;
  if (policy === 'Allow' || policy === 'Extend') return [];
  const isHarmless = (other: Run): boolean =>
    isOver(other) &&
    (['Succeeded', 'Failed'].includes(other.outcome) ||
      (other.outcome === 'Ended' && retention.afterWindow !== undefined));
  const cutShort = state.runs.filter((other) => other.name !== run.name && isReleased(other) && !isHarmless(other));
  return [
    ...cutShort.flatMap((other) => deletableObjects(state, sync, other).map(([key]) => key)),
    ...unfinishedWork(state, sync),
    ...stoppingPods(sync, run).keys(),
    ...(state.unwatchedPods?.stopTime === undefined ? [] : ['the Pods of the last run']),
  ];
}

/** Objects of other runs that have a name which this run needs. */
function takenNames(state: State, sync: ValidSync, run: Identity): string[] {
  const { observed } = sync;
  // The slots of a backfill start side by side, so an earlier one may be about to create the same name.
  const earlier = state.runs.slice(0, run.backfill ? state.runs.findIndex(({ name }) => name === run.name) : 0);
  return keysToCreate(state, sync, run).filter((key) => {
    const holder = observed.runOf(key)?.name ?? run.name;
    // An object of no known run is never deleted. The create then fails, and `Ready` reports that.
    const willGo = findRun(state, holder) ?? observed.byKey.get(key)?.metadata.deletionTimestamp;
    return (
      (holder !== run.name && willGo) ||
      earlier.some((other) => other.stage === 'Requested' && other.objects.includes(key))
    );
  });
}

/** The objects that must be gone before any object of the run is created, so that no new Job mounts an old ConfigMap. */
export function blockersOf(state: State, sync: ValidSync, run: Identity): string[] {
  const { rules, unadoptedObjects, parent } = sync;
  const fromBeforeRestore = unadoptedObjects.flatMap((object) => {
    const key = objectKey(object, parent.metadata.namespace);
    // After an edit of the stagger, the run of the same slot has another name.
    const isItsOwn =
      object.metadata.labels?.[RUN_LABEL] === run.name || (isScheduled(run) && slotOfObject(object) === slotOf(run));
    const isUnfinished = rules.policy !== 'Allow' && canFinish(object) && !finishOf(object);
    return isItsOwn || isUnfinished || (sync.render(run).has(key) && !isKept(object)) ? [key] : [];
  });
  return [...new Set([...takenNames(state, sync, run), ...leftovers(state, sync, run), ...fromBeforeRestore])].sort();
}

/** A window that has no objects, as after a hold, stays without them while another run is under way. */
function runInPlaceOf(state: State, sync: ValidSync, window: Running): Run | undefined {
  const hasObjects = (other: Run): boolean => deletableObjects(state, sync, other).length > 0;
  return exclusiveRuns(state, sync, window).find(
    (other) =>
      other.stage === 'Requested' || (isActive(other) && (hasObjects(other) || other.requestTime !== undefined)),
  );
}

/** What a run waits for, in words. Undefined if its objects can be created. */
export function waitOf(state: State, sync: ValidSync, run: Waiting | Running): string | undefined {
  if (run.stage === 'Running' && (!isWindow(run) || deletableObjects(state, sync, run).length > 0)) return undefined;
  if (run.backfill && isStopped(state, sync)) return 'the schedule to be resumed';
  const other =
    run.stage === 'Running'
      ? runInPlaceOf(state, sync, run)
      : (runAhead(state, sync, run) ?? unfinishedRuns(state, sync, run)[0]);
  if (other) return `run ${other.name}`;
  const blockers = blockersOf(state, sync, run);
  return blockers.length > 0 ? `${someOf(blockers)} to go` : undefined;
}
