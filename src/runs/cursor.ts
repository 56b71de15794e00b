/** How far a schedule has come. */
import type { Verdict } from '../api/conditions.ts';
import type { Calendar } from '../time/calendar.ts';
import { earliest, formatTime, latest, MINUTE, SECOND, wholeSecond } from '../time/instants.ts';
import type { Window } from '../time/windows.ts';

export interface Cursor {
  /** Identifies the schedule, to notice an edit. */
  hash: string;
  /** The creation, or when the last edit was seen. Earlier slots do not count, though an open window is joined. */
  since: number;
  /** The latest instant at which a sync changed anything. A status of 0.1.0 has none. */
  acted?: number;
  /** The stagger offset. The slots below are nominal, without it, so that no edit of it brings one round again. */
  offset: number;
  /** The latest slot that was dealt with. */
  slot?: number;
  /** The latest slot that a run started for or took over, and the latest that may never start. */
  started?: number;
  refused?: number;
}

/** The hash of a schedule that is not known, so that the first that can be read is an edit. */
export const UNSETTLED = 'unsettled';

/** Clocks that differ by more than this are not both right. */
export const LARGEST_SKEW = 5 * MINUTE;

/** The latest instant that is known to have come. */
export function reachedBy({ acted, slot, since }: Cursor): number {
  return acted ?? Math.max(since, slot ?? since);
}

/**
 * The time of a sync. A replica whose clock is seconds behind would otherwise reopen a window that another has closed.
 * `reached` is not followed further than clocks differ: one of the two was wrong, and nothing tells which.
 */
export function presentOf(clock: number, reached: number | undefined): { now: number; wentBack?: Verdict } {
  if (reached === undefined || reached - clock <= LARGEST_SKEW) return { now: Math.max(clock, reached ?? clock) };
  const message =
    `The status was written at ${formatTime(reached)}, which is ahead of the hook's clock. Nothing starts until then. ` +
    'Put the clock right or, if it was wrong then, edit the schedule to start again from now.';
  return { now: clock, wentBack: { status: 'False', reason: 'ClockWentBack', message } };
}

/** The cursor of a schedule that has just been edited. What a wrong clock has put far ahead comes back to now. */
export function edited(cursor: Cursor, hash: string, offset: number, now: number): Cursor {
  const since = wholeSecond(now);
  if (!presentOf(now, reachedBy(cursor)).wentBack) {
    // A shorter stagger may put a later slot on the very second of the last one, which may have left no run.
    const isTaken = offset < cursor.offset && cursor.slot === since - cursor.offset;
    return { ...cursor, hash, offset, since: Math.max(cursor.since, isTaken ? since + SECOND : since) };
  }
  // Before the last edit the stagger may have been shorter, so any nominal slot up to then may have run.
  const furthest = Math.max(since - cursor.offset, Math.min(cursor.since, since));
  const [slot, started, refused] = [cursor.slot, cursor.started, cursor.refused].map(
    (time) => time && earliest(time, furthest),
  );
  return { hash, offset, since, acted: since, slot, started, refused };
}

/** Moves some of the cursor's marks up to a nominal slot. None ever moves back. */
export function moved(cursor: Cursor, nominal: number, mark: 'slot' | 'started' | 'refused' = 'slot'): Cursor {
  return { ...cursor, slot: latest(cursor.slot, nominal), [mark]: latest(cursor[mark], nominal) };
}

export const isSlot = (calendar: Calendar, time: number): boolean => calendar.latest(time) === time;

/** No slot of `calendar` up to this instant is still to be dealt with. */
export function passedUntil({ slot, since }: Cursor, calendar: Calendar): number {
  return Math.max(since - 1, slot === undefined ? 0 : slot + calendar.offset);
}

/** Whether a slot of `calendar` counts and has not been dealt with. */
export function isUnmet(cursor: Cursor, calendar: Calendar, slot: number): boolean {
  // A first attempt with a wrong schedule must not cost `Immediately` its one "now".
  return slot > passedUntil(cursor, calendar) || (slot === calendar.immediateSlot && cursor.slot === undefined);
}

/** Whether a window that opened at `slot` may still get a run of its own. */
export function isUntaken({ started, refused }: Cursor, calendar: Calendar, slot: number): boolean {
  return slot - calendar.offset > (latest(started, refused) ?? Number.NEGATIVE_INFINITY);
}

/** The window of `calendar` that covers the latest slot that a run has had, if it is open. */
export function takenWindow({ started }: Cursor, calendar: Calendar, now: number): Window | undefined {
  const window = started === undefined ? undefined : calendar.openWindow(Math.min(now, started + calendar.offset));
  return window && window.end > now ? window : undefined;
}

/** When the objects of a run must be gone. No day from before an edit, or before a backfill, cuts it short. */
export function cutoffOf(
  { since }: Cursor,
  calendar: Calendar,
  run: { scheduledTime: number; backfill?: string },
): number | undefined {
  return run.backfill ? calendar.endTime : calendar.cutoff(Math.max(run.scheduledTime, since));
}
