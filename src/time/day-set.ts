/** Sets of days, searched a month at a time. Days are counted from 1970-01-01. */
import { spend } from './effort.ts';
import { weekdayOf } from './instants.ts';

export type Direction = 1 | -1;
export type Range = [first: number, last: number];

export interface Month {
  /** Counted from January 1970. */
  index: number;
  /** 1 to 12. */
  number: number;
  firstDay: number;
  firstWeekday: number;
  length: number;
}

/** Some dates of a month, as bits: the lowest is the 1st. */
export type Dates = number;

/** From 1 March of the year 0. */
const DAYS_BEFORE_1970 = 719_468;

/**
 * The first day of a month. Years are counted from March, which puts the leap day last. A search calls this thousands
 * of times, and `Date.UTC` is slow.
 */
function firstDayOf(index: number): number {
  const years = Math.floor((index - 2) / 12);
  const year = 1970 + years;
  const leapDays = Math.floor(year / 4) - Math.floor(year / 100) + Math.floor(year / 400);
  return 365 * year + leapDays + Math.floor((153 * (index - 2 - 12 * years) + 2) / 5) - DAYS_BEFORE_1970;
}

export function monthAt(index: number): Month {
  const firstDay = firstDayOf(index);
  const length = firstDayOf(index + 1) - firstDay;
  return { index, number: (((index % 12) + 12) % 12) + 1, firstDay, firstWeekday: weekdayOf(firstDay), length };
}

const AVERAGE_MONTH = 365.2425 / 12;

export function monthOf(day: number): Month {
  const near = monthAt(Math.floor(day / AVERAGE_MONTH));
  if (day < near.firstDay) return monthAt(near.index - 1);
  return day < near.firstDay + near.length ? near : monthAt(near.index + 1);
}

/**
 * The shape of a month is its number, length and first weekday. There are 91 shapes, and a cron expression is due on
 * the same dates in all months of one shape.
 */
export function shapeOf({ number, firstWeekday, length }: Month): number {
  return (length === 29 ? 0 : number) * 7 + firstWeekday;
}

const TWENTY_EIGHT_YEARS = Array.from({ length: 28 * 12 }, (_, index) => monthAt(index));
export const EACH_SHAPE = [...new Map(TWENTY_EIGHT_YEARS.map((month) => [shapeOf(month), month])).values()];

/** The dates of `month` from the day `first` to the day `last`. */
export function datesBetween({ firstDay, length }: Month, first: number, last: number): Dates {
  const from = Math.max(first - firstDay, 0);
  const to = Math.min(last - firstDay, length - 1);
  return from > to ? 0 : (-1 >>> (31 - to + from)) << from;
}

export function allDates({ length }: Month): Dates {
  return -1 >>> (32 - length);
}

/** Monday to Friday, as bits whose lowest is Sunday. */
const WORKING_WEEK = 0b0111110;
export const hasWorkingWeek = (weekdays: number): boolean => (weekdays & WORKING_WEEK) === WORKING_WEEK;

/** The dates of `month` that fall on `weekdays`, whose lowest bit is Sunday. */
export function onWeekdays(month: Month, weekdays: number): Dates {
  const week = ((weekdays | (weekdays << 7)) >> month.firstWeekday) & 127;
  return (week | (week << 7) | (week << 14) | (week << 21) | (week << 28)) & allDates(month);
}

/** A search gives up after 100 years. The rarest cron expression, a fifth Monday in February, needs 40. */
const SEARCH_MONTHS = 1200;

export class DaySet {
  readonly datesIn: (month: Month) => Dates;
  readonly #atMostIn: (month: Month) => Dates;
  #isAlwaysEmpty: boolean | undefined;
  /** The longest range of months known to have no days in the set. Later searches skip it. */
  #empty: Range = [1, 0];

  /**
   * `atMostIn` returns a superset of `datesIn` that depends only on the shape of the month. It is used to detect an
   * empty set quickly.
   */
  constructor(datesIn: (month: Month) => Dates, atMostIn = datesIn) {
    this.datesIn = datesIn;
    this.#atMostIn = atMostIn;
  }

  has(day: number): boolean {
    const month = monthOf(day);
    return (this.datesIn(month) & (1 << (day - month.firstDay))) !== 0;
  }

  /** Its day that is nearest to `from` in `direction`, `from` included. */
  nearest(from: number, direction: Direction): number | undefined {
    let month: Month | undefined = monthOf(from);
    const rest = direction > 0 ? datesBetween(month, from, from + 31) : datesBetween(month, from - 31, from);
    let dates = this.datesIn(month) & rest;
    if (dates === 0) {
      month = this.#nearestMonth(month.index + direction, direction);
      if (!month) return undefined;
      dates = this.datesIn(month);
    }
    return month.firstDay + 31 - Math.clz32(direction > 0 ? dates & -dates : dates);
  }

  #nearestMonth(from: number, direction: Direction): Month | undefined {
    const [low, high] = this.#empty;
    const inReach = (index: number): boolean => Math.abs(index - from) < SEARCH_MONTHS;
    let index = from;
    for (; inReach(index); index += direction) {
      if (index === from + 12 * direction)
        this.#isAlwaysEmpty ??= EACH_SHAPE.every((month) => this.#atMostIn(month) === 0);
      if (this.#isAlwaysEmpty) return undefined;
      spend(1);
      if (low <= index && index <= high) index = direction > 0 ? high : low;
      else if (this.datesIn(monthAt(index)) !== 0) break;
    }
    const [first, last] = direction > 0 ? [from, index - 1] : [index + 1, from];
    const touches = low <= high && first <= high + 1 && low <= last + 1;
    if (touches) this.#empty = [Math.min(first, low), Math.max(last, high)];
    else if (last - first > high - low) this.#empty = [first, last];
    return inReach(index) ? monthAt(index) : undefined;
  }
}
