/** Gives runs their outcomes, and follows those up with a retry, a backfill's counts and `pauseAfterFailures`. */
import { LIMITS } from '../../api/limits.ts';
import { APPEARANCE_TIMEOUT } from '../../api/planning.ts';
import type { Outcome } from '../../api/run-status.ts';
import { earliest, formatTime, hasCome, wholeSecond } from '../../time/instants.ts';
import { moved } from './cursor.ts';
import { firstUnfinishedWave } from './retry.ts';
import { backfillToken, isRerun, originOf, runName } from './run-names.ts';
import type { SkipReason } from './slots.ts';
import {
  findRun,
  hasVariables,
  identityOf,
  isScheduled,
  isWaiting,
  isWindow,
  orNone,
  type Queued,
  type Run,
  type Running,
  type State,
  slotOf,
  type Transition,
  type Waiting,
  withoutRun,
  withRun,
  withTransition,
} from './state.ts';
import type { Sync } from './sync.ts';

export interface End {
  outcome: Outcome;
  message: string;
  /** For `LastRunSucceeded`. Undefined for a run that was cut short through no fault of its own. */
  healthy?: boolean;
  /** Taken from the objects or the schedule where possible, so that two syncs of one stale parent store the same. */
  time?: number;
}

/** Counts a slot of the present backfill as succeeded or failed. `by: -1` takes that back. */
export function countForBackfill(state: State, run: Run, succeeded: boolean, by = 1): State {
  const { backfill } = state;
  // An adopted run can be ahead of the backfill's position. It is counted when the backfill reaches its slot.
  if (!backfill || run.backfill !== backfillToken(backfill.id) || slotOf(run) > (backfill.slotTime ?? -1)) return state;
  if (succeeded) return { ...state, backfill: { ...backfill, succeeded: backfill.succeeded + by } };
  const slot = formatTime(run.scheduledTime);
  const others = backfill.failedSlots?.filter((other) => other !== slot) ?? [];
  const failedSlots = orNone((by > 0 ? [...others, slot] : others).sort().slice(0, LIMITS.failedSlots));
  return { ...state, backfill: { ...backfill, failed: backfill.failed + by, failedSlots } };
}

/** After a rerun has succeeded, the backfill in which its slot had failed counts that slot as a success. */
function makeUpForBackfill(state: State, run: Running | Waiting): State {
  const { backfill } = state;
  const hasFailed = backfill?.failedSlots?.includes(formatTime(run.scheduledTime));
  if (!backfill || !hasFailed || !hasVariables(run.variables, backfill.variables)) return state;
  const own = { ...run, backfill: backfillToken(backfill.id) };
  return countForBackfill(countForBackfill(state, own, false, -1), own, true);
}

/**
 * Records the outcome of a run's last attempt. A backfill's runs do not affect `LastRunSucceeded`, and neither they nor
 * reruns count for `pauseAfterFailures`.
 */
function conclude(
  before: State,
  sync: Sync,
  run: Running | Waiting,
  result: Omit<Transition, 'subject' | 'scheduledTime'>,
): State {
  const { action, message, cause, healthy } = result;
  const succeeded = action === 'Succeeded';
  if (isRerun(run)) return withTransition(succeeded ? makeUpForBackfill(before, run) : before, run, result);
  if (run.backfill)
    return withTransition(countForBackfill(before, run, succeeded), run, {
      action,
      message,
      cause,
      needsRerun: !succeeded,
    });
  const state = withTransition(before, run, result);
  if (healthy) return { ...state, failures: undefined, failureHash: undefined };
  const hasFailed = action === 'Failed' || action === 'TimedOut' || (isWaiting(run) && run.attempt !== undefined);
  if (!sync.rules?.pauseAfterFailures || !hasFailed) return state;
  return { ...state, failures: (state.failures ?? 0) + 1, failureHash: sync.rules.fingerprint() };
}

/** The next attempt, if one follows. A recovered run gets none, because later attempts may have run already. */
function retryOf(sync: Sync, run: Running, outcome: Outcome, time: number): Queued | undefined {
  const { timing, parent, now } = sync;
  const backoff = run.recovered ? undefined : timing.retry?.backoffAfter(run.attempt ?? 1, outcome);
  if (backoff === undefined || hasCome(run.endTime, Math.max(now, time + backoff))) return undefined;
  const attempt = (run.attempt ?? 1) + 1;
  const name = runName(parent, run.scheduledTime, { ...originOf(run.name), attempt }, run.offset);
  const fromWave = timing.retry?.fromFailedWave
    ? firstUnfinishedWave(sync.render(run), timing.criteria, run)
    : undefined;
  return { ...identityOf(run), stage: 'Queued', name, attempt, fromWave, dueTime: time + backoff };
}

export function finish(before: State, sync: Sync, run: Running, end: End): State {
  const { outcome, message, healthy, time = sync.now } = end;
  const finishTime = wholeSecond(Math.max(run.startTime, Math.min(time, sync.now)));
  const hasVerdict = outcome === 'Succeeded' || outcome === 'Failed' || outcome === 'Lost';
  const retained = hasVerdict || (outcome === 'Ended' && healthy !== undefined && run.releaseTime !== undefined);
  const deleteTime = retained ? earliest(run.releaseTime ?? run.endTime, run.cutoffTime) : undefined;
  const { variables: _variables, fromWave: _fromWave, ...identity } = identityOf(run);
  const { startTime, superseded } = run;
  const done = {
    ...identity,
    stage: 'Done',
    startTime,
    superseded,
    outcome,
    finishTime,
    retained,
    deleteTime,
  } as const;
  const state = withRun(withoutRun(before, run), done);
  const retry = retryOf(sync, run, outcome, finishTime);
  const cause = healthy ? undefined : run.cause;
  if (!retry) return conclude(state, sync, run, { action: outcome, message, cause, healthy, finishTime });
  const queued = findRun(state, retry.name) ? state : withRun(state, retry);
  return withTransition(queued, run, {
    action: outcome,
    message: `${message}; attempt ${retry.attempt} follows`,
    cause,
  });
}

/** For 30 s after a request, the objects that a run awaits may exist although Metacontroller's cache does not show them yet. */
export const mayHaveObjects = (run: Waiting | Running, now: number): boolean =>
  run.stage !== 'Queued' && run.requestTime !== undefined && now < run.requestTime + APPEARANCE_TIMEOUT;

/** Takes a run out of the queue. One that may have objects stays, and holds up later runs until that is known. */
export function giveUp(before: State, sync: Sync, run: Waiting, reason: SkipReason): State {
  if (mayHaveObjects(run, sync.now)) return before;
  const state = withoutRun(before, run);
  // The attempt before this one failed, and that failure is now final.
  if (run.attempt)
    return conclude(state, sync, run, { action: reason.action, message: reason.message, healthy: false });
  // A window that may have objects gets another try only under the same name, which a new stagger would change.
  const unseen = run.offset === state.cursor.offset ? 'givenUp' : 'started';
  const mark = run.stage === 'Requested' && isWindow(run) && !reason.refused ? unseen : reason.refused && 'refused';
  const cursor = mark && isScheduled(run) ? moved(state.cursor, slotOf(run), mark) : state.cursor;
  return conclude({ ...state, cursor }, sync, run, reason);
}
