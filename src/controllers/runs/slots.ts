/** How runs relate to the slots of the calendar, and what becomes of slots that get no run. */

import type { Calendar } from '../../time/calendar.ts';
import { formatTime, latest } from '../../time/instants.ts';
import { exemptionAt } from '../opt-outs/opt-outs.ts';
import { hasSlot, moved, passedUntil } from './cursor.ts';
import {
  type Identity,
  isScheduled,
  isWaiting,
  type Run,
  type State,
  slotOf,
  type Transition,
  withTransition,
} from './state.ts';
import type { Sync } from './sync.ts';

/** Why a slot, or a run that is waiting, does not start. */
export interface SkipReason extends Pick<Transition, 'message' | 'healthy' | 'refused' | 'mergeable'> {
  action: 'Missed' | 'Skipped' | 'Replaced';
}

export const missed = (message: string): SkipReason => ({ action: 'Missed', message, healthy: false });
export const refused = (message: string): SkipReason => ({ action: 'Skipped', message, healthy: false, refused: true });
export const halted = (cause: string): SkipReason => ({ action: 'Skipped', message: cause, mergeable: true });

/** When `calendar` has the run's slot. That differs from `scheduledTime` after an edit of the stagger. */
export const timeIn = (calendar: Calendar, run: Identity): number =>
  run.manual ? run.scheduledTime : slotOf(run) + calendar.offset;

/** The end of the run's own window in `calendar`, with the run's own stagger. Undefined if it has none there. */
export function ownWindowEnd(calendar: Calendar, run: Identity): number | undefined {
  const end = !run.manual && hasSlot(calendar, slotOf(run)) ? calendar.windowEnd(timeIn(calendar, run)) : undefined;
  return end === undefined || end === calendar.endTime ? end : end - calendar.offset + run.offset;
}

export const waitsForSlot =
  (slot: number) =>
  (run: Run): boolean =>
    isWaiting(run) && isScheduled(run) && slotOf(run) === slot;

/** Records that a slot has a run: its own, or a window that it lengthens. No other run then starts for that slot. */
export function takeSlot(state: State, taken: Pick<Identity, 'scheduledTime' | 'offset'>): State {
  const slot = slotOf(taken);
  return {
    ...state,
    cursor: moved(state.cursor, slot, 'started'),
    runs: state.runs.filter((run) => !waitsForSlot(slot)(run)),
    next: state.next && slotOf(state.next) > slot ? state.next : undefined,
    lastScheduleTime: latest(state.lastScheduleTime, taken.scheduledTime),
  };
}

/**
 * Moves the cursor over the slots up to `through`, with one history entry for all of them. It looks at the first and the
 * last only, so a long outage costs no more than a short one.
 */
export function passOver(state: State, sync: Sync, calendar: Calendar, through: number, reason?: SkipReason): State {
  const first = calendar.next(passedUntil(state.cursor, calendar));
  if (first === undefined || first > through) return state;
  const last = calendar.latest(through) ?? first;
  const which = last > first ? `the slots from ${formatTime(first)} to ${formatTime(last)} were` : 'it was';
  const exemption = exemptionAt(sync.exemptions, first);
  const usual: SkipReason =
    exemption && last < exemption.end
      ? { action: 'Skipped', message: `${which} inside opt-out ${exemption.name}` }
      : missed(`${which} not started before a later slot was due`);
  return withTransition(
    { ...state, cursor: moved(state.cursor, last - calendar.offset) },
    { name: sync.observed.nameOf(first), scheduledTime: first, offset: calendar.offset },
    { ...(reason ?? usual), throughTime: last > first ? last : undefined },
  );
}
