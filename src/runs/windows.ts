/** Changes to a window that has started: an edit of the schedule, `Extend`, and a rejoin. */
import type { Calendar } from '../time/calendar.ts';
import { earliest, formatTime, hasCome, latest, wholeSecond } from '../time/instants.ts';
import { endByTime, interrupt, recordEnds } from './ends.ts';
import type { ActiveRun } from './ledger.ts';
import { isWindow, track } from './progress.ts';
import { slotRunName } from './run-names.ts';
import { activeExemption, countsFrom, type ValidSync } from './sync.ts';

/** After an outage, this many links of a chain of windows are checked; a longer chain is taken as unbroken. */
const MOST_LINKS = 16;

/** The open window, or a later one whose slot a replica with its clock ahead has already taken. */
function furthestOpen({ ledger, rules: { calendar }, now }: ValidSync): ReturnType<Calendar['openWindow']> {
  return calendar.openWindow(Math.max(now, ledger.cursor.slotTime ?? 0)) ?? calendar.openWindow(now);
}

/** After an edit, a running window ends with the one that the new schedule has open, or now if it has none. */
export function refitRunning(sync: ValidSync): void {
  const { ledger, rules, now } = sync;
  const { calendar } = rules;
  const open = furthestOpen(sync);
  for (const run of ledger.active) {
    if (run.manual || (isWindow(run) && run.endTime <= now)) continue;
    const ownEnd =
      calendar.latest(run.scheduledTime) === run.scheduledTime ? calendar.windowEnd(run.scheduledTime) : undefined;
    if (ownEnd !== undefined && ownEnd > now && rules.policy !== 'Extend') {
      run.endTime = ownEnd;
    } else if (open && (isWindow(run) || open.start <= run.scheduledTime)) {
      run.endTime = open.end;
      ledger.cursor.slotTime = latest(ledger.cursor.slotTime, open.start);
      ledger.totals.lastScheduleTime = latest(ledger.totals.lastScheduleTime, open.start);
    } else if (isWindow(run)) {
      interrupt(sync, run, 'the edited schedule has no window open');
    }
  }
}

/**
 * After an edit, lets the open window be joined although the cursor has passed its slot. If a run has started
 * since that slot, the window is that run's, so that no edit makes a slot run again.
 */
export function reopen(sync: ValidSync): void {
  const { ledger, parent } = sync;
  const { cursor, totals, lastWindow } = ledger;
  const open = furthestOpen(sync);
  cursor.rejoin = cursor.deferredTime = undefined;
  if (!open) return;
  if (open.start <= (totals.lastScheduleTime ?? -1)) {
    if (!lastWindow) return;
    lastWindow.endTime = open.end;
    cursor.rejoin = true;
    return;
  }
  const name = slotRunName(parent, open.start);
  const refused = ledger.history.some((entry) => entry.name === name && entry.refused);
  if (!refused && !ledger.holds(name) && open.start <= (cursor.slotTime ?? -1)) cursor.deferredTime = open.start;
}

export function lengthen({ ledger }: ValidSync, run: ActiveRun, end: number): void {
  if (end <= (run.endTime ?? end)) return;
  run.endTime = end;
  ledger.decisions.push({ action: 'Extended', subject: run.name, message: `it now ends at ${formatTime(end)}` });
}

/** The running window that a slot would lengthen. */
export function extendable(sync: ValidSync): (ActiveRun & { endTime: number }) | undefined {
  const { ledger, rules } = sync;
  if (rules.policy !== 'Extend' || rules.suspend || activeExemption(sync)) return undefined;
  return ledger.active.findLast(isWindow);
}

/** Under `Extend`, gives the running window every slot that is due and that it overlaps or touches. */
export function extend(sync: ValidSync): void {
  const { ledger, rules, now } = sync;
  const run = extendable(sync);
  if (!run) return;
  recordEnds(sync, run);
  // After an outage the run may be long over, and a later slot needs a run of its own.
  const limit = earliest(run.cutoffTime, run.timeoutTime);
  let end = run.endTime;
  for (let link = 0; link <= MOST_LINKS; link++) {
    const slot = rules.calendar.latest(link === MOST_LINKS ? now : Math.min(now, end));
    if (slot === undefined || (slot <= (ledger.cursor.slotTime ?? -1) && slot !== ledger.cursor.deferredTime)) break;
    const slotEnd = rules.calendar.windowEnd(slot) ?? end;
    const isBygone = slot < countsFrom(sync) && slotEnd <= now;
    if (isBygone || slotEnd <= run.startTime || hasCome(limit, slot)) break;
    end = Math.max(end, slotEnd);
    ledger.cursor.slotTime = latest(ledger.cursor.slotTime, slot);
    ledger.totals.lastScheduleTime = latest(ledger.totals.lastScheduleTime, slot);
    ledger.cursor.deferredTime = run.manual = undefined;
    // The slot is this run's, so no edit may take it for that of an earlier window.
    ledger.lastWindow = ledger.cursor.rejoin = undefined;
  }
  lengthen(sync, run, end);
}

/** Takes up again the window that a suspension, an opt-out or an edit had ended, as the same run. */
export function rejoin(sync: ValidSync): void {
  const { ledger, rules, now } = sync;
  const left = ledger.lastWindow;
  if (!left || !ledger.cursor.rejoin || (left.endTime ?? 0) <= now || activeExemption(sync)) return;
  const busy = sync.silent || ledger.pending.length > 0 || (ledger.active.length > 0 && rules.policy !== 'Allow');
  if (busy) return;
  const run: ActiveRun = { ...left, startTime: wholeSecond(now) };
  ledger.lastWindow = ledger.cursor.rejoin = undefined;
  ledger.retained = ledger.retained.filter(({ name }) => name !== run.name);
  ledger.retract(run.name, 'Ended', 'Replaced');
  ledger.active.push(run);
  ledger.decisions.push({ action: 'Rejoined', subject: run.name, message: 'its window is still open' });
  track(sync, run);
  endByTime(sync, run);
}
