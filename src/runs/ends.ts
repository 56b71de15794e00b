/** Gives active runs their outcomes. */
import { someOf } from '../api/problems.ts';
import type { Outcome } from '../api/run-status.ts';
import { formatDuration } from '../time/duration.ts';
import { earliest, hasCome, wholeSecond } from '../time/instants.ts';
import { finishesByItself } from './criteria.ts';
import type { ActiveRun } from './ledger.ts';
import { isOpenEnded, isWindow, lostKeys, track } from './progress.ts';
import { manualToken } from './run-names.ts';
import { activeExemption, countsFrom, type Sync } from './sync.ts';

/**
 * Whether it would do no harm to make a run's objects again. A window whose end is never stored comes back for a
 * replica whose clock is behind or after an edit, and a `run-now` that is never stored comes back in any case.
 */
function isRepeatable({ parent }: Sync, run: ActiveRun): boolean {
  // Not `run.manual`, which goes when `Extend` gives the run a slot.
  return isWindow(run) && manualToken(parent, run.name) === undefined && !run.objects.some(finishesByItself);
}

function close(sync: Sync, run: ActiveRun, outcome: Outcome, message: string, healthy?: boolean): void {
  const { ledger, rules } = sync;
  ledger.active = ledger.active.filter((other) => other !== run);
  ledger.record(run, outcome, message, healthy);
  if (outcome !== 'Ended' || (sync.unrecorded.has(run.name) && !isRepeatable(sync, run))) sync.spared.add(run.name);
  if (healthy) {
    ledger.totals.lastSuccessfulTime = wholeSecond(sync.now);
    ledger.cursor.failures = ledger.cursor.failureHash = undefined;
  } else if (rules?.pauseAfterFailures && (outcome === 'Failed' || outcome === 'TimedOut')) {
    ledger.cursor.failures = (ledger.cursor.failures ?? 0) + 1;
    ledger.cursor.failureHash = rules.fingerprint();
  }
}

/**
 * Whether a later run has started. Neither times nor the index tell alone: a window may be joined long after its slot,
 * and the index is ahead of the count if an earlier run never appeared, and behind it if one appeared late.
 */
function isSuperseded({ ledger }: Sync, run: ActiveRun): boolean {
  const { lastScheduleTime = -1, runCount } = ledger.totals;
  const { manualTime = -1 } = ledger.cursor;
  const isTwin = ({ scheduledTime }: { scheduledTime: number }): boolean => scheduledTime === run.scheduledTime;
  if (ledger.active.some((other) => isTwin(other) && other.index > run.index)) return true;
  if (ledger.retained.some((other) => isTwin(other) && !other.superseded)) return true;
  if (!isWindow(run) && run.scheduledTime < Math.max(lastScheduleTime, manualTime)) return true;
  const isManualLater = run.manual ? run.scheduledTime < manualTime : run.scheduledTime <= manualTime;
  return run.index < runCount && (run.scheduledTime < lastScheduleTime || isManualLater);
}

function retain(sync: Sync, run: ActiveRun, outcome: Outcome, finishTime: number): void {
  const { ledger } = sync;
  const { name, scheduledTime, endTime } = run;
  const superseded = isSuperseded(sync, run) || undefined;
  const deleteTime = earliest(run.releaseTime ?? endTime, run.cutoffTime);
  const unseen = run.awaited && true;
  ledger.retained.push({ name, scheduledTime, outcome, finishTime, endTime, superseded, unseen, deleteTime });
  ledger.retained.sort((a, b) => b.scheduledTime - a.scheduledTime);
}

function finish(sync: Sync, run: ActiveRun, outcome: 'Succeeded' | 'Failed' | 'Lost', message: string): void {
  close(sync, run, outcome, message, outcome === 'Succeeded');
  retain(sync, run, outcome, wholeSecond(sync.now));
}

/** `lastScheduleTime` does not tell alone: under `Extend` or after an edit, later slots are this run's too. */
function hasLaterSlotRun({ ledger, parent }: Sync, { scheduledTime }: ActiveRun): boolean {
  if (scheduledTime >= (ledger.totals.lastScheduleTime ?? 0)) return false;
  const over = ledger.history
    .filter(({ outcome }) => outcome !== 'Missed' && outcome !== 'Skipped')
    .map((entry) => ({ name: entry.name, scheduledTime: Date.parse(entry.scheduledTime) }));
  return [...ledger.active, ...ledger.retained, ...over, ledger.lastWindow].some(
    (other) => other && other.scheduledTime > scheduledTime && manualToken(parent, other.name) === undefined,
  );
}

/** Keeps what a rejoin needs of the newest scheduled window: which objects it has, and which have finished. */
function rememberWindow(sync: Sync, run: ActiveRun, rejoin: boolean): void {
  const { ledger } = sync;
  if (!isWindow(run) || run.manual || hasLaterSlotRun(sync, run)) return;
  const { name, scheduledTime, index, startTime, endTime, objects, succeeded, finished } = run;
  ledger.lastWindow = { name, scheduledTime, index, startTime, endTime, objects, succeeded, finished };
  ledger.cursor.rejoin = rejoin || undefined;
}

/** Ends a run before its time. If it is a window, it may be rejoined. */
export function interrupt(sync: Sync, run: ActiveRun, message: string): void {
  close(sync, run, 'Ended', message);
  if (sync.unrecorded.has(run.name)) sync.spared.add(run.name);
  rememberWindow(sync, run, true);
}

/** A window is rejoined if its successor never starts. */
export function replace(sync: Sync, run: ActiveRun, successor: string): void {
  close(sync, run, 'Replaced', `${successor} took its place`);
  rememberWindow(sync, run, true);
}

export function endAsPlanned(sync: Sync, run: ActiveRun, message: string): void {
  // An object that never appeared, or is missing at the close, is what `LastRunSucceeded` is watched for.
  const missing = run.awaited && run.requestTime !== undefined && run.requestTime === run.startTime;
  close(sync, run, 'Ended', missing ? `${message}; ${someOf(run.awaited ?? [])} never appeared` : message, !missing);
  rememberWindow(sync, run, false);
  if (run.releaseTime !== undefined) retain(sync, run, 'Ended', run.endTime ?? run.releaseTime);
}

/** Ends the runs that their objects show to have succeeded or failed. */
export function endByVerdict(sync: Sync): void {
  for (const run of sync.ledger.active) {
    const verdict = track(sync, run);
    if (verdict) finish(sync, run, verdict.succeeded ? 'Succeeded' : 'Failed', verdict.message);
  }
}

/** Writes each run's ends into its record, where they still hold if the spec turns invalid. */
export function recordEnds({ rules, ledger }: Sync, run: ActiveRun): void {
  if (!rules) return;
  const { timeout } = rules.criteria;
  const { afterWindow } = rules.retention;
  run.timeoutTime = timeout === undefined ? undefined : run.startTime + timeout;
  run.cutoffTime = rules.calendar.cutoff(Math.max(run.scheduledTime, ledger.cursor.sinceTime));
  run.releaseTime = isWindow(run) && afterWindow !== undefined ? run.endTime + afterWindow : undefined;
}

/** Ends the run if its time has come, by whichever end came first; otherwise sets the alarm for that. */
export function endByTime(sync: Sync, run: ActiveRun): boolean {
  const { rules, now } = sync;
  recordEnds(sync, run);
  const from = Math.max(run.scheduledTime, countsFrom(sync) - 1);
  const successor = rules && isOpenEnded(sync, run) ? rules.calendar.next(from) : undefined;
  const end = earliest(run.endTime, run.cutoffTime, run.timeoutTime, successor);
  if (!hasCome(end, now)) {
    sync.alarm.set(end);
    return false;
  }
  if (end === run.cutoffTime) {
    const cause =
      rules?.calendar.endTime === end ? 'the endTime came' : rules ? 'an ineligible day began' : 'its time was up';
    endAsPlanned(sync, run, cause);
  } else if (end === run.endTime) {
    endAsPlanned(sync, run, 'its window closed');
  } else if (end === run.timeoutTime) {
    close(sync, run, 'TimedOut', `it did not finish within ${formatDuration(end - run.startTime)}`, false);
  } else {
    endAsPlanned(sync, run, 'the next slot was due');
  }
  return true;
}

/** Ends the runs that the clock, a suspension, an opt-out or the loss of their objects ends. */
export function endOthers(sync: Sync): void {
  const exemption = activeExemption(sync);
  for (const run of sync.ledger.active) {
    if (endByTime(sync, run)) continue;
    const lost = lostKeys(sync, run);
    if (sync.rules?.suspend) interrupt(sync, run, 'the schedule was suspended');
    else if (exemption && isWindow(run) && !run.manual) interrupt(sync, run, `opt-out ${exemption.name} began`);
    else if (lost.length > 0) finish(sync, run, 'Lost', `${someOf(lost)} went before the run had an outcome`);
  }
}
