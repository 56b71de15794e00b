/** Decides what becomes of the slots that are due. */
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { exemptionAt } from '../opt-outs/opt-outs.ts';
import { formatDuration } from '../time/duration.ts';
import { earliest, formatTime, hasCome, latest } from '../time/instants.ts';
import { admit } from './concurrency.ts';
import type { PendingRun } from './ledger.ts';
import { isWindow } from './progress.ts';
import { slotRunName } from './run-names.ts';
import { nextIndex } from './starts.ts';
import { activeExemption, countsFrom, type ValidSync } from './sync.ts';

export function hasReachedMaxCount({ ledger: { totals }, rules }: ValidSync): boolean {
  return totals.runCount - (totals.manualRunCount ?? 0) >= (rules.maxCount ?? Number.POSITIVE_INFINITY);
}

/** Gives the slots that count, that the cursor has not reached and that come before `slot` one entry in all. */
export function passOverEarlier(sync: ValidSync, slot: number): void {
  const { ledger, rules, parent } = sync;
  const { cursor } = ledger;
  const first = rules.calendar.next(Math.max(cursor.slotTime ?? -1, countsFrom(sync) - 1));
  if (first === undefined || first >= slot) return;
  const last = rules.calendar.latest(slot - 1) ?? first;
  const run = { name: slotRunName(parent, first), scheduledTime: first, throughTime: last > first ? last : undefined };
  const which = last > first ? `the slots from ${formatTime(first)} to ${formatTime(last)} were` : 'it was';
  const exemption = exemptionAt(sync.exemptions, first);
  if (exemption && last < exemption.end) ledger.record(run, 'Skipped', `${which} inside opt-out ${exemption.name}`);
  else ledger.record(run, 'Missed', `${which} not started before a later slot was due`, false);
  cursor.slotTime = last;
}

/** The first instant at which a slot may no longer start, if there is one before the next slot. */
function deadlineOf({ rules }: ValidSync, run: PendingRun): number | undefined {
  const { calendar } = rules;
  const tooLate = calendar.scheduleWindow === undefined ? undefined : run.scheduledTime + calendar.scheduleWindow + 1;
  return earliest(tooLate, run.endTime, calendar.cutoff(run.scheduledTime));
}

/** Why a run that has not started no longer may; undefined if it still may. */
function lapse(sync: ValidSync, run: PendingRun): string | undefined {
  const { calendar } = sync.rules;
  const deadline = deadlineOf(sync, run);
  if (!hasCome(deadline, sync.now)) {
    sync.alarm.set(deadline);
    return isWindow(run) || run.manual || calendar.allowsDay(sync.now) ? undefined : 'before an excluded day began';
  }
  if (deadline === run.endTime) return 'before its window closed';
  if (deadline === calendar.cutoff(run.scheduledTime)) return 'before the endTime or an ineligible day';
  return `within the scheduleWindow of ${formatDuration(calendar.scheduleWindow ?? 0)}`;
}

/** Why a pending run is to be skipped; undefined if it is not. */
function setAside(sync: ValidSync, run: PendingRun): string | undefined {
  if (sync.ledger.cursor.held) return `the schedule was ${sync.rules.suspend ? 'suspended' : 'paused'}`;
  if (run.manual) return undefined;
  const exemption = isWindow(run) ? activeExemption(sync) : exemptionAt(sync.exemptions, run.scheduledTime);
  return exemption && `it is inside opt-out ${exemption.name}`;
}

function skip({ ledger }: ValidSync, run: PendingRun, message: string): void {
  ledger.record(run, 'Skipped', message);
  if (isWindow(run) && !run.manual) ledger.cursor.deferredTime = run.scheduledTime;
}

/** Gives up on the pending runs that may no longer start. */
export function dropLapsed(sync: ValidSync): void {
  const { ledger, rules, now } = sync;
  ledger.pending = ledger.pending.filter((run) => {
    const open = sync.edited && !run.manual ? rules.calendar.openWindow(now) : undefined;
    if (open?.start === run.scheduledTime) run.endTime = open.end;
    const outdated = sync.edited && !run.manual && open?.start !== run.scheduledTime;
    // A manual run may have been asked for just before the slot, and be on its way.
    const grace = run.manual ? run.scheduledTime + APPEARANCE_TIMEOUT : undefined;
    const successor = rules.calendar.next(run.scheduledTime);
    const overtaken = successor === undefined ? undefined : latest(successor, grace);
    sync.alarm.set(overtaken);
    const missed = outdated
      ? 'before the schedule was edited'
      : (lapse(sync, run) ?? (hasCome(overtaken, now) ? 'before the next slot was due' : undefined));
    const skipped = setAside(sync, run);
    if (missed) ledger.record(run, 'Missed', `its objects did not appear ${missed}`, false);
    else if (skipped) skip(sync, run, skipped);
    return !missed && !skipped;
  });
}

/** Puts a request in the status, and moves the cursor past it. */
export function recordRequest(sync: ValidSync, run: PendingRun): void {
  const { cursor, pending } = sync.ledger;
  if (sync.silent === run) sync.silent = undefined;
  pending.push(run);
  cursor.slotTime = latest(cursor.slotTime, run.scheduledTime);
}

function request(sync: ValidSync, run: PendingRun, isFresh: boolean): void {
  const lateness = sync.now - run.scheduledTime;
  sync.ledger.retract(run.name, 'Skipped');
  if (isFresh && lateness < APPEARANCE_TIMEOUT) {
    run.requestTime = run.scheduledTime;
    sync.silent = run;
    return;
  }
  // A silent request leaves no trace but the timer that it sets, so a sync soon after that timer takes it as made.
  const wasNext = sync.parent.status?.nextScheduleTime === formatTime(run.scheduledTime);
  if (isFresh && wasNext && lateness <= 2 * APPEARANCE_TIMEOUT) run.requestTime = run.scheduledTime;
  recordRequest(sync, run);
}

/** Deals with the latest slot that is due. Earlier ones are never walked through, so an outage costs nothing. */
export function takeSlot(sync: ValidSync): void {
  const { ledger, rules, now, parent } = sync;
  const { cursor } = ledger;
  if (hasReachedMaxCount(sync)) return;
  const slot = rules.calendar.latest(now);
  const isNew = slot !== undefined && slot > (cursor.slotTime ?? -1);
  if (slot !== cursor.deferredTime && (cursor.deferredTime ?? 0) < (slot ?? 0)) cursor.deferredTime = undefined;
  if (slot === undefined || (!isNew && slot !== cursor.deferredTime)) return;
  // A first attempt with a wrong schedule must not cost `Immediately` its one "now".
  const counts = slot >= countsFrom(sync) || (slot === rules.calendar.immediateSlot && cursor.slotTime === undefined);
  const endTime = rules.calendar.windowEnd(slot);
  const isOpen = endTime !== undefined && endTime > now;
  if (!isOpen && !(isNew && counts)) {
    cursor.deferredTime = undefined;
    return;
  }
  passOverEarlier(sync, slot);
  const run: PendingRun = { name: slotRunName(parent, slot), scheduledTime: slot, index: nextIndex(sync), endTime };
  const exemption = isOpen ? activeExemption(sync) : exemptionAt(sync.exemptions, slot);
  if (exemption) {
    if (isNew) skip(sync, run, `it is inside opt-out ${exemption.name}`);
    sync.alarm.set(endTime);
    cursor.slotTime = latest(cursor.slotTime, slot);
    return;
  }
  const missed = lapse(sync, run);
  if (missed && isNew) ledger.record(run, 'Missed', `it was not started ${missed}`, false);
  const admission = missed ? 'refused' : admit(sync, run);
  if (admission === 'later') return;
  cursor.deferredTime = undefined;
  if (admission === 'refused') cursor.slotTime = latest(cursor.slotTime, slot);
  else request(sync, run, isNew && slot >= countsFrom(sync));
}
