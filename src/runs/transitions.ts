/** The moves of a run from stage to stage that more than one phase makes. */
import { LIMITS } from '../api/limits.ts';
import type { Outcome } from '../api/run-status.ts';
import { exemptionAt } from '../opt-outs/opt-outs.ts';
import type { Calendar } from '../time/calendar.ts';
import { earliest, formatTime, hasCome, latest, SECOND, wholeSecond } from '../time/instants.ts';
import { moved, passedUntil } from './cursor.ts';
import { tracked } from './progress.ts';
import { holdsUpNext } from './retention.ts';
import { backfillToken, originOf, runName } from './run-names.ts';
import {
  type Done,
  hasStarted,
  type Interrupted,
  identityOf,
  isOver,
  isScheduled,
  isWaiting,
  isWindow,
  noted,
  orNone,
  type Queued,
  type Run,
  type Running,
  type State,
  type Transition,
  type Waiting,
  withoutRun,
  withRun,
} from './state.ts';
import { isValid, type Sync, type ValidSync } from './sync.ts';

function doneOf(run: Interrupted): Done {
  const { offset, index, startTime, objects, succeeded, finished, left, variables, ...rest } = run;
  return { ...rest, stage: 'Done' };
}

/** No window that was left is rejoined once another run has its place. */
function forgetWindow(state: State): State {
  return { ...state, runs: state.runs.map((run) => (run.stage === 'Interrupted' ? doneOf(run) : run)) };
}

/** Records that a run has a slot, its own or one that it takes over. No other run starts for that or an earlier one. */
export function takeSlot(state: State, slot: number, offset: number): State {
  const cursor = moved(state.cursor, slot - offset, 'started');
  const runs = state.runs.filter((run) => !(run.stage === 'Queued' && isScheduled(run) && run.scheduledTime === slot));
  const taken = { ...state, cursor, runs, lastScheduleTime: latest(state.lastScheduleTime, slot) };
  return cursor.started === state.cursor.started ? taken : forgetWindow(taken);
}

/** Marks the runs that have started, and that `isPassed` picks, as followed by a later one. */
export function superseding(state: State, isPassed: (run: Run) => boolean): State {
  const runs = state.runs.map((run) => (hasStarted(run) && isPassed(run) ? { ...run, superseded: true } : run));
  return { ...state, runs };
}

/** Makes a run `Running`, and counts it unless it is a retry. */
export function start(before: State, sync: Sync, run: Running): State {
  // Objects that were slow to appear may be those of a run from before the last.
  const isEarlierSlot = !isWindow(run) && isScheduled(run) && run.scheduledTime < (before.lastScheduleTime ?? 0);
  const superseded = isEarlierSlot || run.startTime < (latest(before.lastScheduleTime, before.manualTime) ?? 0);
  let state = superseding(withoutRun(before, run), () => !superseded);
  if (!run.attempt) state.runCount++;
  if (!run.attempt && !isScheduled(run)) state.manualRunCount = (state.manualRunCount ?? 0) + 1;
  if (run.manual) state.manualTime = latest(state.manualTime, run.scheduledTime);
  if (run.manual && sync.timing.policy === 'Replace') state = forgetWindow(state);
  if (isScheduled(run)) state = takeSlot(state, run.scheduledTime, run.offset);
  state = withRun(state, tracked(state, sync, { ...run, superseded: superseded || run.superseded }));
  return noted(state, run, 'Started', 'its objects have appeared');
}

/** Counts a slot of the backfill on record, or with -1 takes that back. */
export function tally(state: State, run: Pick<Run, 'backfill' | 'scheduledTime'>, succeeded: boolean, by = 1): State {
  const { backfill } = state;
  if (!backfill || run.backfill !== backfillToken(backfill.id)) return state;
  if (succeeded) return { ...state, backfill: { ...backfill, succeeded: backfill.succeeded + by } };
  const slot = formatTime(run.scheduledTime);
  const others = backfill.failedSlots?.filter((other) => other !== slot) ?? [];
  const failedSlots = orNone((by > 0 ? [...others, slot] : others).sort().slice(0, LIMITS.failedSlots));
  return { ...state, backfill: { ...backfill, failed: Math.max(0, backfill.failed + by), failedSlots } };
}

/** Records the last word on a run. That of a backfill's run says nothing of the schedule's health. */
function settle(
  before: State,
  { rules }: Sync,
  run: Run,
  outcome: Outcome,
  message: string,
  more: Partial<Transition>,
): State {
  if (run.backfill) return noted(tally(before, run, outcome === 'Succeeded'), run, outcome, message);
  const state = noted(before, run, outcome, message, more);
  if (more.healthy) return { ...state, failures: undefined, failureHash: undefined };
  const hasFailed = outcome === 'Failed' || outcome === 'TimedOut' || (isWaiting(run) && run.attempt !== undefined);
  if (!rules?.pauseAfterFailures || !hasFailed) return state;
  return { ...state, failures: (state.failures ?? 0) + 1, failureHash: rules.fingerprint() };
}

/** Enqueues the next attempt, if one follows. */
function retried(
  state: State,
  { timing, parent, now }: Sync,
  run: Running,
  { outcome, message }: End,
): State | undefined {
  const backoff = run.recovered ? undefined : timing.retry?.backoffAfter(run.attempt ?? 1, outcome);
  if (backoff === undefined) return undefined;
  const attempt = (run.attempt ?? 1) + 1;
  const name = runName(parent, run.scheduledTime, { ...originOf(run.name), attempt }, run.offset);
  // No earlier than the next second, so that the attempt is on record before it is asked for.
  const dueTime = wholeSecond(now) + Math.max(backoff, SECOND);
  if (hasCome(run.endTime, dueTime)) return undefined;
  const next: Queued = { ...identityOf(run), stage: 'Queued', name, attempt, dueTime };
  const queued = state.runs.some((other) => other.name === name && !isOver(other))
    ? state
    : withRun(withoutRun(state, next), next);
  return noted(queued, run, outcome, `${message}; attempt ${attempt} follows`);
}

interface End {
  outcome: Outcome;
  message: string;
  /** For `LastRunSucceeded`. Undefined for a run that is ended before its time, through no fault of its own. */
  healthy?: boolean;
}

/** Whether a later run may have the latest slot. One that `Extend` has carried this run past has not. */
function isOvertaken({ runs, lastScheduleTime = 0 }: State, { observed }: Sync, run: Running): boolean {
  return runs.filter(hasStarted).some((other) => {
    const {
      name,
      manual,
      backfill,
      scheduledTime,
      endTime = isOver(other) ? other.finishTime : Number.POSITIVE_INFINITY,
    } = other;
    // The time of a run that a wrong clock made has been changed, and says nothing of the order.
    const isLater = !manual && !backfill && scheduledTime > run.scheduledTime && observed.fits(name, scheduledTime);
    return isLater && (scheduledTime >= lastScheduleTime || endTime > lastScheduleTime);
  });
}

/** Gives a running run its outcome. */
export function finish(before: State, sync: Sync, run: Running, end: End): State {
  const { outcome, message, healthy } = end;
  const {
    name,
    scheduledTime,
    offset,
    index,
    manual,
    backfill,
    attempt,
    startTime,
    endTime,
    objects,
    succeeded,
    finished,
    superseded,
  } = run;
  const isPlanned = outcome === 'Ended' && healthy !== undefined;
  const hasVerdict = outcome === 'Succeeded' || outcome === 'Failed' || outcome === 'Lost';
  const retained = hasVerdict || (isPlanned && run.releaseTime !== undefined);
  const finishTime = isPlanned && retained && hasCome(endTime, sync.now) ? endTime : wholeSecond(sync.now);
  const deleteTime = retained ? earliest(run.releaseTime ?? endTime, run.cutoffTime) : undefined;
  // This sync may be one that is shown nothing, so it does not take the objects for gone.
  const going = (!retained && holdsUpNext(sync, outcome)) || undefined;
  const over = {
    name,
    scheduledTime,
    manual,
    backfill,
    attempt,
    endTime,
    superseded,
    outcome,
    finishTime,
    retained,
    deleteTime,
    going,
  };
  let state = withoutRun(before, run);
  if (endTime !== undefined && !manual && !hasVerdict && outcome !== 'TimedOut' && !isOvertaken(state, sync, run)) {
    const progress = { offset, index, startTime, endTime, objects, succeeded, finished, left: !isPlanned || undefined };
    state = withRun(forgetWindow(state), { ...over, ...progress, stage: 'Interrupted' });
  } else {
    state = withRun(state, { ...over, stage: 'Done' });
  }
  return retried(state, sync, run, end) ?? settle(state, sync, run, outcome, message, { healthy });
}

/** Why a run that has not started does not. */
export interface Bar extends Pick<Transition, 'message' | 'healthy' | 'refused' | 'continues'> {
  action: 'Missed' | 'Skipped' | 'Replaced';
}

export const missed = (message: string): Bar => ({ action: 'Missed', message, healthy: false });

/** Takes a run out of the queue. One that was asked for is remembered, since its objects may be on their way. */
export function giveUp(before: State, sync: Sync, run: Waiting, { action, message, ...more }: Bar): State {
  let state = withoutRun(before, run);
  if (run.stage === 'Requested') {
    const { name, scheduledTime, manual, backfill, attempt, requestTime } = run;
    const ending = { outcome: action, finishTime: wholeSecond(sync.now), retained: false };
    state = withRun(state, { stage: 'Done', name, scheduledTime, manual, backfill, attempt, requestTime, ...ending });
  }
  if (more.refused && isScheduled(run)) {
    state = { ...state, cursor: moved(state.cursor, run.scheduledTime - run.offset, 'refused') };
  }
  // The attempt before it failed, and that is now the last word.
  return settle(state, sync, run, action, message, run.attempt ? { healthy: false } : more);
}

/** Whether nothing at all may start: not by `run-now`, a backfill or a retry either, as may while `paused` is set. */
export function isStopped({ failures = 0 }: State, { rules }: ValidSync): boolean {
  return rules.suspend || failures >= (rules.pauseAfterFailures ?? Number.POSITIVE_INFINITY);
}

/** Whether slots are skipped now. `held` says the same of the last sync. */
export function isHeld(state: State, sync: Sync): boolean {
  return sync.timing.suspend || sync.timing.paused || (isValid(sync) && isStopped(state, sync));
}

/** Why the slots of this sync are skipped, if the schedule is held. */
export function holdOf({ held }: State, { rules }: Sync): Bar | undefined {
  if (!held) return undefined;
  const message = `the schedule was ${rules?.suspend ? 'suspended' : 'paused'}`;
  return { action: 'Skipped', message, continues: true };
}

/** Gives the slots up to `through` that are still to be dealt with one entry in all. None is walked through. */
export function passOver(state: State, sync: Sync, calendar: Calendar, through: number, bar?: Bar): State {
  const first = calendar.next(passedUntil(state.cursor, calendar));
  if (first === undefined || first > through) return state;
  const last = calendar.latest(through) ?? first;
  const which = last > first ? `the slots from ${formatTime(first)} to ${formatTime(last)} were` : 'it was';
  const exemption = exemptionAt(sync.exemptions, first);
  const { action, message, ...more }: Bar =
    bar ??
    holdOf(state, sync) ??
    (exemption && last < exemption.end
      ? { action: 'Skipped', message: `${which} inside opt-out ${exemption.name}` }
      : missed(`${which} not started before a later slot was due`));
  const passed = { ...state, cursor: moved(state.cursor, last - calendar.offset) };
  const slots = { name: sync.observed.nameOf(first), scheduledTime: first };
  return noted(passed, slots, action, message, { ...more, throughTime: last > first ? last : undefined });
}
