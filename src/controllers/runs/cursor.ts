/** How far a schedule has come. The cursor is what keeps a slot from running twice after its run is forgotten. */
import type { Verdict } from '../../api/conditions.ts';
import type { Calendar } from '../../time/calendar.ts';
import { earliest, formatTime, latest, MINUTE, SECOND, wholeSecond } from '../../time/instants.ts';

export interface Cursor {
  /** Identifies the schedule, to notice an edit. */
  hash: string;
  /** The creation, or when the last edit was seen. Earlier slots do not run, though an open window is joined. */
  since: number;
  /** The stagger. The slots below do not include it, so an edit of the stagger repeats no slot. */
  offset: number;
  /** The latest slot that was enqueued, skipped or missed. */
  slot?: number;
  /** The latest slot that a run started for, or that lengthened a window. */
  started?: number;
  /** The latest slot that the concurrency policy or a limit skipped. */
  refused?: number;
  /** The latest slot whose window was requested, and given up because no object appeared. */
  givenUp?: number;
}

/** The hash of a schedule that cannot be read, so that the first readable one counts as an edit. */
export const UNSETTLED = 'unsettled';

/** If two clocks differ by more than this, one of them is wrong. */
export const LARGEST_SKEW = 5 * MINUTE;

/** The latest instant that the cursor shows to have come. After a restore, `since` is a second ahead of the creation. */
export const reachedBy = ({ slot, since }: Cursor): number => Math.max(since - SECOND, slot ?? 0);

/**
 * The time of a sync. Another replica, whose clock is a few seconds ahead, may have written the status, and this one
 * then uses that replica's time. A status that is further ahead was written by a wrong clock, or this clock is wrong.
 */
export function presentOf(clock: number, reached: number | undefined): { now: number; wentBack?: Verdict } {
  if (reached === undefined || reached - clock <= LARGEST_SKEW) return { now: Math.max(clock, reached ?? clock) };
  const message =
    `The status records ${formatTime(reached)} as past, which is ahead of the hook's clock, so nothing starts or ends ` +
    "until then. Correct the clock of the hook's node. If that clock is right, edit the schedule to start again from now.";
  return { now: clock, wentBack: { status: 'False', reason: 'ClockWentBack', message } };
}

/** The cursor after an edit of the schedule. If a wrong clock had moved it far ahead, it starts again from now. */
export function edited(cursor: Cursor, hash: string, offset: number, now: number): Cursor {
  const since = wholeSecond(now);
  if (!presentOf(now, reachedBy(cursor)).wentBack) {
    // A window that was given up may have objects under its old name, so a new stagger does not give it another run.
    const started = offset === cursor.offset ? cursor.started : latest(cursor.started, cursor.givenUp);
    return { ...cursor, hash, offset, started, since: Math.max(cursor.since, since) };
  }
  return { hash, offset, since, slot: cursor.slot && earliest(cursor.slot, since - cursor.offset) };
}

type Mark = 'slot' | 'started' | 'refused' | 'givenUp';

/** Moves the cursor up to a slot before its stagger. It never moves back. */
export function moved(cursor: Cursor, slot: number, mark: Mark = 'slot'): Cursor {
  return { ...cursor, slot: latest(cursor.slot, slot), [mark]: latest(cursor[mark], slot) };
}

/** Whether `calendar` has this slot, which is given before the stagger. */
export const hasSlot = (calendar: Calendar, slot: number): boolean =>
  calendar.latest(slot + calendar.offset) === slot + calendar.offset;

/** Every slot of `calendar` up to this instant has been handled, or does not count. */
export function passedUntil({ slot, since }: Cursor, calendar: Calendar): number {
  return Math.max(since - 1, slot === undefined ? 0 : slot + calendar.offset);
}

/**
 * Whether the window that `calendar` opened at `start` has had no run, and may still have one. The cursor has only the
 * latest refusal, which a replica whose clock is ahead may have made for a later slot.
 */
export function hasNoRun({ started = -1, refused }: Cursor, calendar: Calendar, start: number): boolean {
  const slot = start - calendar.offset;
  return slot > started && !(refused !== undefined && refused >= slot && hasSlot(calendar, refused));
}

/** When `endTime` or an ineligible day ends a run. Days before the last edit do not count, nor do any for a backfill. */
export function cutoffOf(
  { since }: Cursor,
  calendar: Calendar,
  run: { scheduledTime: number; backfill?: string },
): number | undefined {
  return run.backfill ? calendar.endTime : calendar.cutoff(Math.max(run.scheduledTime, since));
}
