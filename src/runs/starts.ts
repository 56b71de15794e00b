/** A run has started once an object of it is observed, whatever the status says: the status may be stale. */
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { latest, MINUTE, wholeSecond } from '../time/instants.ts';
import type { PendingRun } from './ledger.ts';
import type { ObservedRun } from './observed.ts';
import { runNowToken } from './run-names.ts';
import type { Sync } from './sync.ts';

/** How far another replica's clock may be ahead of ours. */
const CLOCK_SKEW = MINUTE;

export function nextIndex({ ledger }: Sync): number {
  return Math.max(ledger.totals.runCount, ...[...ledger.pending, ...ledger.active].map((run) => run.index)) + 1;
}

/** Whether the status says that these objects' run has started. If it holds the run no more, the run is over. */
export function hasStarted({ ledger, parent }: Sync, { name, scheduledTime, token }: ObservedRun): boolean {
  const entry = ledger.history.find(
    (candidate) =>
      candidate.name === name ||
      (candidate.throughTime !== undefined &&
        token === undefined &&
        Date.parse(candidate.scheduledTime) <= scheduledTime &&
        scheduledTime <= Date.parse(candidate.throughTime)),
  );
  // A slot is given up on while its objects may still be on their way through a cache.
  if (entry?.outcome === 'Missed' || (entry?.outcome === 'Skipped' && token === undefined)) return false;
  if (token === undefined) return scheduledTime <= (ledger.totals.lastScheduleTime ?? -1);
  const { manualTime = -1 } = ledger.cursor;
  if (scheduledTime !== manualTime) return scheduledTime < manualTime;
  // Two values may come in one second. The entry tells them apart, but a `keep` object outlasts it.
  const isNewValue = token !== ledger.cursor.runNow && token === runNowToken(parent);
  const wasRecorded = Date.parse(parent.status?.cursor?.manualTime ?? '') === manualTime;
  return entry !== undefined || (ledger.hasForgotten && wasRecorded && !isNewValue);
}

/** Whether some sync could have asked for these objects. A made-up slot would move the cursor past real ones. */
function isPlausible({ now, rules, edited, ledger, parent }: Sync, { scheduledTime, token }: ObservedRun): boolean {
  if (scheduledTime > now + CLOCK_SKEW) return false;
  if (token !== undefined || !rules || edited || scheduledTime <= ledger.cursor.sinceTime + CLOCK_SKEW) return true;
  // An edit that was taken back before any status recorded it may have had this slot.
  if ((parent.metadata.generation ?? 1) > 2 && scheduledTime <= now) return true;
  return rules.calendar.latest(scheduledTime) === scheduledTime;
}

/** The request that a sync must have made for objects which the status knows nothing of. */
function inferRequest(sync: Sync, found: ObservedRun): PendingRun {
  const { name, scheduledTime, token, createdAt = scheduledTime } = found;
  const calendar = sync.edited || scheduledTime < sync.ledger.cursor.sinceTime ? undefined : sync.rules?.calendar;
  const isOfCalendar = calendar && (token !== undefined || calendar.latest(scheduledTime) === scheduledTime);
  return {
    name,
    scheduledTime,
    index: nextIndex(sync),
    manual: token === undefined ? undefined : true,
    endTime: isOfCalendar ? calendar.windowEnd(scheduledTime) : found.endTime,
    requestTime: createdAt - scheduledTime < APPEARANCE_TIMEOUT ? scheduledTime : createdAt,
  };
}

/** Makes a requested run active. */
export function start(sync: Sync, request: PendingRun): void {
  const { ledger, observed, rules, now } = sync;
  const { cursor, totals } = ledger;
  const found = observed.runs.get(request.name);
  const seen = [...(found?.objects.keys() ?? [])];
  const canRender = rules && rules.calendar.windowed === (request.endTime !== undefined);
  const planned = canRender ? rules.blueprint.render(request) : new Map<string, unknown>();
  // Objects that the template would not make show that it was edited meanwhile, and the run keeps what it has.
  const objects = seen.every((key) => planned.has(key)) ? [...planned.keys()] : seen;
  const startTime = request.requestTime ?? wholeSecond(now);
  ledger.pending = ledger.pending.filter((run) => run !== request);
  ledger.active.push({ ...request, startTime, requestTime: startTime, objects, awaited: objects });
  ledger.active.sort((a, b) => a.scheduledTime - b.scheduledTime);
  ledger.retract(request.name, 'Missed', 'Skipped');
  ledger.decisions.push({ action: 'Started', subject: request.name, message: 'its objects have appeared' });
  sync.unrecorded.add(request.name);
  // Objects that were slow to appear may be those of an earlier slot than the last run's.
  const isLatest = request.manual || request.scheduledTime >= (totals.lastScheduleTime ?? -1);
  if (isLatest) for (const run of ledger.retained) run.superseded = true;
  totals.runCount++;
  if (request.manual) {
    totals.manualRunCount = (totals.manualRunCount ?? 0) + 1;
    cursor.manualTime = latest(cursor.manualTime, request.scheduledTime, found?.scheduledTime);
    if (found?.token !== undefined && found.token === runNowToken(sync.parent)) cursor.runNow = found.token;
    if (rules?.policy === 'Replace') cursor.rejoin = undefined;
    return;
  }
  totals.lastScheduleTime = latest(totals.lastScheduleTime, request.scheduledTime);
  cursor.slotTime = latest(cursor.slotTime, request.scheduledTime);
  if (cursor.deferredTime === request.scheduledTime) cursor.deferredTime = undefined;
  cursor.rejoin = undefined;
  ledger.lastWindow = undefined;
}

/** Starts each run whose objects have appeared. `beforeSlot` is told of a slot that the status had not reached. */
export function noticeStarts(sync: Sync, beforeSlot: (slot: number) => void): void {
  const { ledger, observed } = sync;
  for (const found of [...observed.runs.values()].sort((a, b) => a.scheduledTime - b.scheduledTime)) {
    const request = ledger.pending.find(({ name }) => name === found.name);
    if (request) {
      // A stale status makes a `run-now` be asked for again, with a later time than its objects have.
      if (found.scheduledTime < request.scheduledTime)
        Object.assign(request, inferRequest(sync, found), { index: request.index });
      start(sync, request);
    } else if (!ledger.holds(found.name) && !hasStarted(sync, found) && isPlausible(sync, found)) {
      if (found.token === undefined) beforeSlot(found.scheduledTime);
      start(sync, inferRequest(sync, found));
    }
  }
}
