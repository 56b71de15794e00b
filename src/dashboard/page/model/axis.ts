/** Which stretch of time is in the picture, and its labels. Time runs evenly, so a day of 25 hours is wider. */
import { wallClock } from '../../../text/wall-clock.ts';
import { DAY, HOUR, MINUTE, weekdayOf } from '../../../time/instants.ts';
import type { Zone } from '../../../time/zone.ts';
import type { Range } from '../../protocol.ts';
import { SPANS, type Span } from './address.ts';

/** The unit to which the left edge is rounded. */
const UNITS: Record<Span, number> = { hour: 5 * MINUTE, '6h': 30 * MINUTE, day: HOUR, week: DAY, month: DAY };
const STEPS = [5 * MINUTE, 10 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR];
const LEAST_GAP = 56;

/** Rounds an instant down to a round time on the wall clock. */
function floor(instant: number, unit: number, zone: Zone): number {
  if (unit === DAY) return zone.toInstant(zone.dayOf(instant) * DAY);
  return instant - (zone.toWall(instant) % unit);
}

/** The range that is shown. Without `from`, about a sixth of it is in the past. */
export function rangeOf(span: Span, from: number | undefined, now: number, zone: Zone): Range {
  const start = Math.max(0, from ?? floor(now - SPANS[span] / 6, UNITS[span], zone));
  const end = start + SPANS[span];
  return { from: start, to: UNITS[span] === DAY ? zone.toInstant(zone.toWall(start) + SPANS[span]) : end };
}

/** The left edge that puts an instant in the middle. */
export const centredOn = (instant: number, span: Span, zone: Zone): number =>
  Math.max(0, floor(instant - SPANS[span] / 2 + UNITS[span] / 2, UNITS[span], zone));

/** The left edge after a step of about half the picture. */
export const stepped = ({ from }: Range, span: Span, direction: 1 | -1, zone: Zone): number =>
  Math.max(
    0,
    floor(
      from + direction * Math.floor(SPANS[span] / 2 / UNITS[span]) * UNITS[span] + UNITS[span] / 2,
      UNITS[span],
      zone,
    ),
  );

/** From 0 at the left edge to 1 at the right. */
export const placeOf = ({ from, to }: Range, instant: number): number => (instant - from) / (to - from);

export interface Day extends Range {
  /** Empty where there is no room. */
  label: string;
  weekend: boolean;
}

export function daysIn(range: Range, zone: Zone, width: number): Day[] {
  const days: Day[] = [];
  for (let day = zone.dayOf(range.from); zone.toInstant(day * DAY) < range.to; day++) {
    const from = Math.max(range.from, zone.toInstant(day * DAY));
    const to = Math.min(range.to, zone.toInstant((day + 1) * DAY));
    const room = (placeOf(range, to) - placeOf(range, from)) * width;
    const { weekday, dayAndMonth } = wallClock(from, zone);
    const [date = ''] = dayAndMonth.split(' ');
    const isSparse = room < 18 && weekdayOf(day) === 1 && range.to - range.from > 8 * DAY;
    const label =
      room >= 84 ? `${weekday} ${dayAndMonth}` : room >= 46 ? `${weekday} ${date}` : room >= 18 || isSparse ? date : '';
    days.push({ from, to, label, weekend: weekdayOf(day) % 6 === 0 });
  }
  return days;
}

/** Times of day, as many as there is room for. Midnight has the day's label. */
export function ticksIn(range: Range, zone: Zone, width: number): { at: number; label: string }[] {
  const step = STEPS.find((one) => (one / (range.to - range.from)) * width >= LEAST_GAP);
  if (!step) return [];
  // Every offset from UTC is a whole number of quarter hours.
  const grain = step % (15 * MINUTE) === 0 ? 15 * MINUTE : 5 * MINUTE;
  const ticks = [];
  for (let at = Math.ceil(range.from / grain) * grain; at < range.to; at += grain) {
    const wall = zone.toWall(at);
    if (wall % step === 0 && wall % DAY !== 0) ticks.push({ at, label: wallClock(at, zone).time });
  }
  return ticks;
}

/** How many marks a lane of this width can keep apart. It is rounded, so that resizing causes few requests. */
export const columnsFor = (width: number): number => Math.min(2000, Math.max(50, Math.round(width / 200) * 50));
