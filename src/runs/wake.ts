/** When the clock alone would next change a state. */
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import type { Calendar } from '../time/calendar.ts';
import { Alarm, DAY } from '../time/instants.ts';
import { latestCreation, plannedEnd } from './advance.ts';
import { deadlineOf, hasReachedMaxCount } from './bars.ts';
import { passedUntil, takenWindow } from './cursor.ts';
import { expiryOf } from './job-ttl.ts';
import { reportTimes } from './report.ts';
import { endedAt } from './retention.ts';
import { isGivenUp, isRunning, isWaiting, type State } from './state.ts';
import { isValid, type Sync, type ValidSync } from './sync.ts';

/** The next slot that is still to be dealt with, unless `maxCount` is reached. */
export function nextSlot(state: State, sync: ValidSync): number | undefined {
  const { calendar } = sync.rules;
  if (hasReachedMaxCount(state, sync)) return undefined;
  return calendar.next(Math.max(sync.now, passedUntil(state.cursor, calendar)));
}

/** A create that meets a taken name fails without an event, so only a timer brings another try. */
function nextTry(requestTime: number, now: number): number {
  return requestTime + APPEARANCE_TIMEOUT * (Math.floor(Math.max(0, now - requestTime) / APPEARANCE_TIMEOUT) + 1);
}

/** When the schedule's next day begins. If that is excluded, the slots that wait are missed. */
function nextDay({ zone, offset }: Calendar, now: number): number {
  return zone.toInstant((zone.dayOf(now - offset) + 1) * DAY) + offset;
}

export function wakeAt(state: State, sync: Sync): number | undefined {
  const { now, timing } = sync;
  const { calendar } = timing;
  const alarm = new Alarm(now);
  const mayRejoin = state.runs.some((run) => run.stage === 'Interrupted');
  alarm.set(state.unwatchedPods?.stopTime, ...(isValid(sync) ? reportTimes(state, sync) : []));
  for (const run of state.runs) {
    for (const [key, job] of sync.observed.objectsOf(run)) alarm.set(expiryOf(run, key, job));
    if (isRunning(run)) alarm.set(plannedEnd(state, sync, run)?.time, latestCreation(sync, run));
    else if (isGivenUp(run)) alarm.set(run.requestTime + APPEARANCE_TIMEOUT);
    else if (!isWaiting(run))
      alarm.set(run.deleteTime, endedAt(sync, run), run.stage === 'Interrupted' && run.left ? run.endTime : undefined);
    else if (isValid(sync)) alarm.set(deadlineOf(sync, run)?.[0], run.stage === 'Queued' ? run.dueTime : undefined);
    const isAsking = isValid(sync) && (isRunning(run) || run.stage === 'Requested');
    if (isAsking && run.requestTime !== undefined) alarm.set(nextTry(run.requestTime, now));
  }
  if (isValid(sync) && state.runs.some(isWaiting)) alarm.set(nextDay(sync.rules.calendar, now));
  // A slot that starts no run may still lengthen a window, or open again the one that the stagger has moved.
  const isIdle = !isValid(sync) || hasReachedMaxCount(state, sync);
  const next = isIdle && !state.runs.some(isRunning) && !(isValid(sync) && mayRejoin) ? undefined : calendar?.next(now);
  // Without a next slot, the phase turns to `Completed` as the last window closes.
  alarm.set(next, isValid(sync) && (isIdle || next === undefined) ? calendar?.openWindow(now)?.end : undefined);
  if (calendar && mayRejoin) alarm.set(takenWindow(state.cursor, calendar, now)?.end);
  alarm.set(calendar?.lookAgainAt(now), state.backfill?.phase === 'Running' ? calendar?.endTime : undefined);
  return alarm.at;
}
