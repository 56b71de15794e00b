/** Notices edits, suspensions and resumes. Each counts from the sync that first sees it. */
import { digest } from '../api/hash.ts';
import { isMap, type Resource, valueAt } from '../api/objects.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { checkNesting } from '../api/validation.ts';
import { latest, SECOND, wholeSecond } from '../time/instants.ts';
import type { Cursor } from './ledger.ts';
import { slotRunName } from './run-names.ts';
import { countsFrom, type Sync, type ValidSync } from './sync.ts';

/** Stands for a schedule that was edited while the spec was invalid, so that the first valid sync sees an edit. */
const UNSETTLED = 'unsettled';

/** Of an unchecked spec. `replicas` says nothing of when. */
export function scheduleHash({ spec }: Resource): string {
  const schedule = valueAt(spec, ['schedule']);
  if (!isMap(schedule) || attempt(() => checkNesting(schedule, '')) instanceof SpecError) return UNSETTLED;
  return digest(schedule.replicas === undefined ? schedule : { ...schedule, replicas: undefined });
}

/** A spec that was edited before any status was stored may have had another schedule, and made runs under it. */
export function firstCursor({ metadata }: Resource, hash: string, now: number, hasRuns: boolean): Cursor {
  const created = Date.parse(metadata.creationTimestamp);
  if ((metadata.generation ?? 1) <= 1) return { scheduleHash: hash, sinceTime: created };
  return hasRuns
    ? { scheduleHash: UNSETTLED, sinceTime: created }
    : { scheduleHash: hash, sinceTime: wholeSecond(now) };
}

export function noteWhileInvalid({ ledger: { cursor }, edited, parent }: Sync): void {
  if (edited) cursor.scheduleHash = UNSETTLED;
  if (valueAt(parent.spec, ['suspend']) === true) cursor.held = true;
}

/** The slot that the last status announced, if it came and nothing has become of it. */
function overlookedSlot({ parent, ledger, now }: ValidSync): { name: string; scheduledTime: number } | undefined {
  const scheduledTime = Date.parse(parent.status?.nextScheduleTime ?? '');
  if (!(scheduledTime <= now && scheduledTime > (ledger.cursor.slotTime ?? -1))) return undefined;
  return { name: slotRunName(parent, scheduledTime), scheduledTime };
}

/** The slot of a run that this sync has found, if it may be of a schedule that no status recorded. */
function slotOfUnknownSchedule({ parent: { metadata, status }, ledger: { cursor } }: ValidSync): number | undefined {
  const { slotTime } = cursor;
  if (slotTime === undefined || (metadata.generation ?? 1) <= (status?.observedGeneration ?? 1) + 1) return undefined;
  const known = [status?.cursor?.slotTime, status?.nextScheduleTime].map((time) => Date.parse(time ?? ''));
  return known.includes(slotTime) ? undefined : slotTime;
}

export function noteEdit(sync: ValidSync, hash: string): void {
  const { ledger, rules, now } = sync;
  const { cursor } = ledger;
  const { calendar } = rules;
  const overlooked = overlookedSlot(sync);
  if (overlooked && !rules.suspend && calendar.openWindow(now)?.start !== overlooked.scheduledTime) {
    ledger.record(overlooked, 'Missed', 'it was not started before the schedule was edited', false);
  }
  // A longer stagger offset would bring round again the slot that has just run.
  const shift = calendar.offset - (cursor.staggerSeconds ?? 0) * SECOND;
  // Where the status is behind, the objects of any slot up to now may be on their way.
  const isBehind = overlooked !== undefined || sync.parent.status?.cursor === undefined;
  const passed = isBehind ? latest(wholeSecond(now), cursor.slotTime) : cursor.slotTime;
  if (shift > 0 && !calendar.windowed && passed !== undefined) {
    // An earlier edit may already have moved that slot.
    cursor.echoTime = Math.max(passed + 1, countsFrom(sync)) + shift;
  } else if (shift < 0 && cursor.echoTime !== undefined) cursor.echoTime += shift;
  // That schedule may have had no offset at all.
  const stray = calendar.offset > 0 && !calendar.windowed ? slotOfUnknownSchedule(sync) : undefined;
  if (stray !== undefined) cursor.echoTime = latest(cursor.echoTime, stray + 1 + calendar.offset);
  cursor.sinceTime = Math.max(cursor.sinceTime, wholeSecond(now));
  cursor.scheduleHash = hash;
}

/** A pause lasts until the spec or its template changes. */
export function forgiveFailures({ ledger: { cursor }, rules }: ValidSync): void {
  if (cursor.failures && cursor.failureHash !== rules.fingerprint()) cursor.failures = cursor.failureHash = undefined;
}

/** Sets `cursor.held`, for a suspension or a pause. */
export function noteHold(sync: ValidSync): void {
  const { ledger, rules, now } = sync;
  const { cursor } = ledger;
  const { calendar } = rules;
  const held = rules.suspend || (cursor.failures ?? 0) >= (rules.pauseAfterFailures ?? Number.POSITIVE_INFINITY);
  const overlooked = held && !cursor.held ? overlookedSlot(sync) : undefined;
  if (overlooked) ledger.record(overlooked, 'Skipped', `the schedule was ${rules.suspend ? 'suspended' : 'paused'}`);
  if (cursor.held && !held) {
    cursor.sinceTime = Math.max(cursor.sinceTime, wholeSecond(now));
    // A slot in the very second of the resume, and the "now" of Immediately, were still inside the suspension.
    const passed = calendar.windowed ? undefined : calendar.latest(now - 1);
    if (passed !== undefined && (passed >= countsFrom(sync) || passed === calendar.immediateSlot)) {
      cursor.slotTime = latest(cursor.slotTime, passed);
    }
  }
  cursor.held = held || undefined;
  cursor.staggerSeconds = calendar.offset / SECOND || undefined;
}
