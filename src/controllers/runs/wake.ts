/** The next instant at which the passing of time alone would change the answer. */
import { APPEARANCE_TIMEOUT } from '../../api/planning.ts';
import type { Calendar } from '../../time/calendar.ts';
import { Alarm, DAY } from '../../time/instants.ts';
import { creationDeadline, plannedEnd } from './ends.ts';
import { expiryOf } from './job-ttl.ts';
import { deadlineOf, runsLeft } from './skip-reasons.ts';
import { isOver, isRunning, isWaiting, type State } from './state.ts';
import { isValid, type Sync } from './sync.ts';

/** A create that meets a taken name fails without an event, so only a timer brings another try. */
function nextTry(requestTime: number, now: number): number {
  return requestTime + APPEARANCE_TIMEOUT * (Math.floor(Math.max(0, now - requestTime) / APPEARANCE_TIMEOUT) + 1);
}

/** When the schedule's next day begins. If that day is excluded, the waiting slots are missed. */
function nextDay({ zone, offset }: Calendar, now: number): number {
  return zone.toInstant((zone.dayOf(now - offset) + 1) * DAY) + offset;
}

export function wakeAt(state: State, sync: Sync): number | undefined {
  const { now, timing, observed } = sync;
  const { calendar } = timing;
  const alarm = new Alarm(now);
  for (const run of state.runs) {
    for (const [key, job] of observed.objectsOf(run)) alarm.set(expiryOf(run, key, job));
    if (isOver(run)) alarm.set(run.deleteTime);
    if (isRunning(run)) alarm.set(plannedEnd(state, sync, run)?.time, creationDeadline(sync, run));
    if (isOver(run) || !isValid(sync)) continue;
    if (isWaiting(run)) alarm.set(run.scheduledTime, deadlineOf(sync, run)?.[0], nextDay(sync.rules.calendar, now));
    alarm.set(run.stage === 'Queued' ? run.dueTime : run.requestTime && nextTry(run.requestTime, now));
  }
  // Even if no more runs can start, a slot may lengthen a window.
  const startsRuns = isValid(sync) && runsLeft(state, sync) > 0;
  const nextSlot = startsRuns || state.runs.some(isRunning) ? calendar?.next(now) : undefined;
  // Without a next slot, the phase turns to `Completed` when the last window closes.
  const lastClose =
    isValid(sync) && (!startsRuns || nextSlot === undefined) ? calendar?.openWindow(now)?.end : undefined;
  const backfillEnd = state.backfill?.phase === 'Running' ? calendar?.endTime : undefined;
  alarm.set(nextSlot, lastClose, backfillEnd, calendar?.lookAgainAt(now), state.unwatchedPods?.stopTime);
  return alarm.at;
}
