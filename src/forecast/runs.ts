/**
 * Which slots get a run, and when their windows end. These are the rules of controllers/runs for a cluster in which
 * every run starts on time and no window ends early. test/forecast compares them with the real hooks.
 */
import { exemptionAt } from '../controllers/opt-outs/opt-outs.ts';
import { END_OF_TIME, earliest } from '../time/instants.ts';
import { type Anchor, canJoin, type Timetable } from './timetable.ts';

export interface Run {
  slot: number;
  /** Later than the slot for a window that opens when an opt-out ends. */
  start: number;
  end?: number;
  /** The window goes on past `end`, which is only as far as it was followed. */
  unbroken?: boolean;
}

/** Under `Extend`, windows that always touch would be followed for ever. */
const MOST_EXTENSIONS = 10_000;
/**
 * How many overlapping windows are followed back to find out which of them `Forbid` lets open. That is 13 years of
 * daily slots, or 200 days of hourly ones. Further from an anchor than that, the forecast may pick the wrong slots.
 */
const LOOK_BACK = 5000;
/** If `maxCount` allows more runs than this, the forecast ignores it. */
const MOST_COUNTED = 100_000;

/** `instant`, or the end of the opt-outs that cover it. */
export function afterOptOuts(timetable: Timetable, instant: number): number {
  const exemption = exemptionAt(timetable.exemptions ?? [], instant);
  return exemption ? afterOptOuts(timetable, exemption.end) : instant;
}

/**
 * The first run from `slot` on, if no other run is in its way. An opt-out skips its slots. When it ends, the window of
 * the last of them is opened if that is still possible.
 */
function firstRunFrom(timetable: Timetable, slot: number | undefined, seenAt = slot): Run | undefined {
  if (slot === undefined) return undefined;
  const { calendar } = timetable;
  const start = afterOptOuts(timetable, seenAt ?? slot);
  const last = start === slot ? slot : (calendar.latest(start) as number);
  if (last === start || canJoin(calendar, last, start)) return { slot: last, start, end: calendar.windowEnd(last) };
  return firstRunFrom(timetable, calendar.next(start));
}

/** The latest slot that lengthens a window which ends at `end`. A slot in an opt-out that outlasts the window does not. */
function extendingSlot(timetable: Timetable, end: number, latest = end): number | undefined {
  const slot = timetable.calendar.latest(latest);
  const exemption = slot === undefined ? undefined : exemptionAt(timetable.exemptions ?? [], slot);
  const isSkipped = exemption && afterOptOuts(timetable, exemption.end) > end;
  return isSkipped ? extendingSlot(timetable, end, exemption.start - 1) : slot;
}

function extended(timetable: Timetable, run: Run): Run {
  let end = run.end as number;
  for (let step = 0; step < MOST_EXTENSIONS && end < END_OF_TIME; step++) {
    const slot = extendingSlot(timetable, end);
    const later = slot === undefined ? end : (timetable.calendar.windowEnd(slot) as number);
    if (later <= end) return { ...run, end };
    end = later;
  }
  return { ...run, end, unbroken: true };
}

/** Applies the concurrency policy to a run that has started. Gives that run with its real end, and the next run. */
function applyPolicy(timetable: Timetable, started: Run): [Run, Run | undefined] {
  const { calendar, concurrencyPolicy: policy } = timetable;
  if (started.end === undefined || (policy !== 'Forbid' && policy !== 'Extend')) {
    const next = firstRunFrom(timetable, calendar.next(started.slot));
    const isReplaced = policy === 'Replace' && started.end !== undefined;
    return [isReplaced ? { ...started, end: earliest(started.end, next?.start) } : started, next];
  }
  const run = policy === 'Extend' ? extended(timetable, started) : started;
  const end = run.end as number;
  // The slots inside the window get no run, except the last one if an opt-out postpones it until the window has ended.
  const last = timetable.exemptions?.length ? calendar.latest(end - 1) : undefined;
  const isPostponed = last !== undefined && last > run.slot && afterOptOuts(timetable, last) >= end;
  return [run, firstRunFrom(timetable, isPostponed ? last : calendar.next(Math.max(run.slot, end - 1)))];
}

/**
 * The slot to begin with, so that the runs from `from` on come out the same wherever `from` is. It goes back over the
 * windows that overlap, but over no more than `lookBack` slots, and not past the anchor.
 */
function slotToBeginWith(timetable: Timetable, from: number, floor: number, lookBack: number): number | undefined {
  const { calendar, concurrencyPolicy: policy } = timetable;
  let slot = calendar.latest(from);
  if (slot === undefined) return calendar.next(from);
  if (policy === 'Replace' || (calendar.windowEnd(slot) ?? 0) < from) return slot;
  for (let step = 0; step < lookBack && slot > floor; step++) {
    const before: number | undefined = calendar.latest(slot - 1);
    if (before === undefined || (calendar.windowEnd(before) as number) < (policy === 'Allow' ? from : slot)) break;
    slot = before;
  }
  return slot;
}

function firstRun(timetable: Timetable, anchor: Anchor | undefined, from: number, lookBack: number): Run | undefined {
  const floor = anchor?.end ?? anchor?.slot ?? Number.NEGATIVE_INFINITY;
  const slot = from <= floor ? floor : slotToBeginWith(timetable, from, floor, lookBack);
  if (!anchor || slot === undefined || slot > floor) return firstRunFrom(timetable, slot);
  if (anchor.end !== undefined) return { slot: anchor.slot, start: anchor.slot, end: anchor.end };
  if (!Number.isFinite(anchor.slot)) return undefined;
  // A schedule that is created or edited during an opt-out does not open the current window, though its slot was earlier.
  const seenAt = Math.max(anchor.slot, anchor.earlierEnd);
  return firstRunFrom(timetable, anchor.slot, afterOptOuts(timetable, seenAt) > seenAt ? seenAt : anchor.slot);
}

function* unlimitedRuns(timetable: Timetable, from: number, lookBack: number): Generator<Run> {
  const { anchors = [], calendar, concurrencyPolicy } = timetable;
  // Each anchor decides the runs up to the next anchor. The runs before the first follow from the calendar alone.
  for (const [index, anchor] of [undefined, ...anchors].entries()) {
    const { slot: limit = Number.POSITIVE_INFINITY, earlierEnd = limit } = anchors[index] ?? {};
    const lastEnd = concurrencyPolicy === 'Allow' ? earlierEnd : Math.min(earlierEnd, limit);
    if ((calendar.windowed ? lastEnd : limit) <= from) continue;
    for (let next = firstRun(timetable, anchor, from, lookBack); next && next.slot < limit; ) {
      const [run, following] = applyPolicy(timetable, next);
      yield run.end !== undefined && run.end > lastEnd ? { slot: run.slot, start: run.start, end: lastEnd } : run;
      next = following;
    }
  }
}

/** The runs that are open at `from` or start later, in order. Some that ended earlier may come first. */
export function* runsFrom(timetable: Timetable, from: number, lookBack = LOOK_BACK): Generator<Run> {
  const { allowance, anchors, calendar, concurrencyPolicy } = timetable;
  if (!allowance || allowance.left > MOST_COUNTED) return yield* unlimitedRuns(timetable, from, lookBack);
  const firstCounted = Math.max(anchors?.at(-1)?.slot ?? from, allowance.counted + 1);
  let { left } = allowance;
  for (const run of unlimitedRuns(timetable, left > 0 ? Math.min(from, firstCounted) : from, lookBack)) {
    if (run.slot >= firstCounted && left-- <= 0) return;
    // No run follows the last one that `maxCount` allows, so nothing replaces it.
    const isLast = left <= 0 && run.slot >= allowance.counted;
    yield isLast && concurrencyPolicy === 'Replace' ? { ...run, end: calendar.windowEnd(run.slot) } : run;
  }
}

/** A timetable with the same runs before `to`, in which the runs that `maxCount` allows have been counted already. */
export function withRunsCounted(timetable: Timetable, now: number, to: number): Timetable {
  const { allowance } = timetable;
  if (!allowance || allowance.left > MOST_COUNTED) return timetable;
  let { counted } = allowance;
  for (const { slot, start } of runsFrom(timetable, now)) {
    if (start >= to) return { ...timetable, allowance: undefined };
    counted = Math.max(counted, slot);
  }
  return { ...timetable, allowance: { left: 0, counted } };
}
