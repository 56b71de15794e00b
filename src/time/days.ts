import { BoundedCache } from '../api/bounded-cache.ts';
import { quote, SpecError } from '../api/problems.ts';
import type { Schedule } from '../api/schedule.ts';
import { countBelow } from '../api/sorted.ts';
import { type DateRange, LEAP_YEAR, parseDateRange } from './dates.ts';
import {
  allDates,
  type Dates,
  DaySet,
  type Direction,
  datesBetween,
  hasWorkingWeek,
  type Month,
  monthAt,
  onWeekdays,
  type Range,
} from './day-set.ts';
import { spend } from './effort.ts';
import type { Holidays } from './holidays.ts';
import { DAY, HOUR, weekdayOf } from './instants.ts';
import type { Series } from './series.ts';
import type { Zone } from './zone.ts';

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/**
 * If this many slots of an interval in a row fall on excluded weekdays or yearly dates, the schedule is assumed to have
 * no more slots.
 */
const MAX_HOPS = 200;
/** A search also gives up this far from where it started. */
const HORIZON = 36_525 * DAY;
/** The search steps charged for one hop. Most of the cost is looking up the UTC offset of a new day. */
const STEPS_FOR_A_HOP = 40;
/** How far from UTC a zone has been, since 1970. */
const [MOST_AHEAD, MOST_BEHIND] = [14 * HOUR, 12 * HOUR];
const EVERY_WEEKDAY = 127;

const LEAP_MONTHS = Array.from({ length: 12 }, (_, month) => monthAt((LEAP_YEAR - 1970) * 12 + month));

/** Sorted, with ranges that touch made one. */
function joined(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const before = result.at(-1);
    if (before && first <= before[1] + 1) before[1] = Math.max(before[1], last);
    else result.push([first, last]);
  }
  return result;
}

/** Gives the dates of a month that lie in any of `ranges`. */
function covering(ranges: Range[]): (month: Month) => Dates {
  const all = joined(ranges);
  const ends = all.map(([, last]) => last);
  return (month) => {
    let dates = 0;
    for (let index = countBelow(ends, month.firstDay); index < all.length; index++) {
      const range = all[index] as Range;
      if (range[0] >= month.firstDay + month.length) break;
      dates |= datesBetween(month, range[0], range[1]);
    }
    return dates;
  };
}

/** As bits, the lowest being Sunday. */
function parseWeekdays(names: string[], field: string): number {
  return names.reduce((bits, given, index) => {
    const name = given.trim().toLowerCase();
    if (name === 'everyday') return EVERY_WEEKDAY;
    const weekday = WEEKDAYS.findIndex((day) => [day, day.slice(0, 3)].some((form) => form.toLowerCase() === name));
    if (weekday >= 0) return bits | (1 << weekday);
    throw new SpecError(`${field}[${index}]`, `${quote(given)} is not one day; write Mon, Monday or Everyday`);
  }, 0);
}

interface Exclusions {
  dated: (month: Month) => Dates;
  /** For each month of any year. */
  yearly: Dates[];
}

/** The schedules of an environment share the ranges of a HolidayCalendar. */
const sorted = new WeakMap<DateRange[], Exclusions>();

function exclusionsOf(ranges: DateRange[]): Exclusions {
  const known = sorted.get(ranges);
  if (known) return known;
  const dated: Range[] = [];
  const recurring: Range[] = [];
  for (const { first, last, yearly } of ranges) {
    if (first <= last) (yearly ? recurring : dated).push([first, last]);
    else recurring.push([first, last + 366], [first - 366, last]);
  }
  const exclusions = { dated: covering(dated), yearly: LEAP_MONTHS.map(covering(recurring)) };
  sorted.set(ranges, exclusions);
  return exclusions;
}

/**
 * One step of a search, from a slot on an excluded day to the next candidate. For an allowed slot, `to` is the slot
 * itself. `counts` says whether the step counts towards `MAX_HOPS`.
 */
interface Hop {
  to: number | undefined;
  counts: boolean;
}

/** `eligibleDays`, `excludeDates` and the dates of HolidayCalendars, in a zone. */
export class DayRules {
  /** The days on which a run may start. */
  readonly allowed: DaySet;
  /** The allowed days, plus the days that are excluded only by a date with a year. */
  readonly usual: DaySet;
  /** The `workingDates` of the calendars. Undefined if they have none. */
  readonly working: DaySet | undefined;
  readonly #zone: Zone;
  readonly #weekdays: number;

  constructor({ eligibleDays, excludeDates = [] }: Schedule, zone: Zone, field: string, holidays: Holidays[] = []) {
    const weekdays = eligibleDays ? parseWeekdays(eligibleDays, `${field}.eligibleDays`) : EVERY_WEEKDAY;
    const own = excludeDates.map((text, index) => parseDateRange(text, `${field}.excludeDates[${index}]`));
    const lists = [own, ...holidays.map(({ ranges }) => ranges)].map(exclusionsOf);
    const worked = holidays.flatMap(({ workingDays }) => [...workingDays.values()].map((day): Range => [day, day]));
    this.working = worked.length > 0 ? new DaySet(covering(worked), allDates) : undefined;
    const added = hasWorkingWeek(weekdays) ? this.working : undefined;
    const eligible = (month: Month): Dates => onWeekdays(month, weekdays) | (added?.datesIn(month) ?? 0);
    const usual = (month: Month): Dates =>
      lists.reduce((dates, { yearly }) => dates & ~(yearly[month.number - 1] as Dates), eligible(month));
    this.usual = new DaySet(usual);
    this.allowed = new DaySet(
      (month) => lists.reduce((dates, { dated }) => dates && dates & ~dated(month), usual(month)),
      added ? allDates : usual,
    );
    this.#zone = zone;
    this.#weekdays = weekdays;
  }

  /** Whether a run may start at this instant. */
  allows(instant: number): boolean {
    return this.allowed.has(this.#zone.dayOf(instant));
  }

  /** The first midnight after `instant` that begins an ineligible day. */
  nextIneligible(instant: number): number | undefined {
    if (this.#weekdays === EVERY_WEEKDAY) return undefined;
    const isEligible = (day: number): boolean =>
      (this.#weekdays & (1 << weekdayOf(day))) !== 0 || (hasWorkingWeek(this.#weekdays) && !!this.working?.has(day));
    let day = this.#zone.dayOf(instant) + 1;
    while (isEligible(day)) day++;
    return this.#zone.toInstant(day * DAY);
  }

  /** The slots of `series` that fall on allowed days. From a slot that does not, it hops to the nearest such day. */
  filter(series: Series): Series {
    const zone = this.#zone;
    // A slot that is well beyond the day needs no question to the zone, which is slow.
    const forward = this.#search(1, (slot, day) => {
      const rough = series.next(Math.max(slot, day * DAY - MOST_AHEAD - 1));
      if (rough === undefined || rough >= day * DAY + MOST_BEHIND) return rough;
      return series.next(Math.max(slot, zone.toInstant(day * DAY) - 1));
    });
    const backward = this.#search(-1, (slot, day) => {
      const rough = series.latest(Math.min(slot - 1, (day + 1) * DAY + MOST_BEHIND));
      if (rough === undefined || rough < (day + 1) * DAY - MOST_AHEAD) return rough;
      return series.latest(Math.min(slot, zone.toInstant((day + 1) * DAY)) - 1);
    });
    return { next: (after) => forward(series.next(after)), latest: (at) => backward(series.latest(at)) };
  }

  /** Each hop is remembered, since the searches of one sync soon share a path. */
  #search(
    direction: Direction,
    resume: (slot: number, day: number) => number | undefined,
  ): (first: number | undefined) => number | undefined {
    const hops = new BoundedCache<number, Hop>(8192);
    const hopFrom = (slot: number, day: number): Hop => {
      spend(STEPS_FOR_A_HOP);
      const allowed = this.allowed.nearest(day, direction);
      if (allowed === day) return { to: slot, counts: false };
      return { to: allowed === undefined ? undefined : resume(slot, allowed), counts: !this.usual.has(day) };
    };
    const start = (slot: number): Hop => hopFrom(slot, this.#zone.dayOf(slot));
    const goOn = (slot: number): Hop => hopFrom(slot, this.#zone.uncachedDayOf(slot));
    return (first) => {
      for (let slot = first, count = 0; slot !== undefined && count <= MAX_HOPS; ) {
        const { to, counts } = hops.get(slot, slot === first ? start : goOn);
        if (to === slot) return slot;
        slot = Math.abs(slot - (first as number)) > HORIZON ? undefined : to;
        if (counts) count++;
        spend(0.25);
      }
      return undefined;
    };
  }
}
