/** Change freezes, and the times at which a gate is open in spite of them. */
import { DATES_OR_CALENDARS, type FreezeSpec } from '../api/maintenance-window.ts';
import type { KubeObject } from '../api/objects.ts';
import { SpecError } from '../api/problems.ts';
import { parseDateRange } from './dates.ts';
import { allDates, DaySet } from './day-set.ts';
import { DayRules } from './days.ts';
import { findHolidays, type Holidays } from './holidays.ts';
import { DAY, earliest } from './instants.ts';
import type { Series } from './series.ts';
import { parseZone, type Zone } from './zone.ts';

export class Freeze {
  readonly zone: Zone;
  readonly holidays: Holidays[];
  readonly #free: DaySet;
  readonly #frozen: DaySet;

  /** Throws a SpecError if the freeze is invalid, or names a HolidayCalendar that is invalid or not in `related`. */
  constructor({ dates, calendars, timeZone }: FreezeSpec, field: string, related: readonly KubeObject[]) {
    if (!dates && !calendars) throw new SpecError(field, DATES_OR_CALENDARS);
    this.zone = parseZone(timeZone, `${field}.timeZone`);
    // DayRules would report a wrong date under the name `excludeDates`.
    for (const [index, text] of (dates ?? []).entries()) parseDateRange(text, `${field}.dates[${index}]`);
    this.holidays = findHolidays(calendars ?? [], related, `${field}.calendars`);
    const free = new DayRules({ excludeDates: dates }, this.zone, field, this.holidays).allowed;
    this.#free = free;
    this.#frozen = new DaySet((month) => allDates(month) & ~free.datesIn(month), allDates);
  }

  /** The first instant from `at` on that is frozen. */
  startFrom(at: number): number | undefined {
    return this.#first(this.#frozen, at);
  }

  /** The first instant from `at` on that is not frozen. */
  endFrom(at: number): number | undefined {
    return this.#first(this.#free, at);
  }

  covers(at: number): boolean {
    return this.#frozen.has(this.zone.dayOf(at));
  }

  #first(days: DaySet, at: number): number | undefined {
    const day = days.nearest(this.zone.dayOf(at), 1);
    return day === undefined ? undefined : Math.max(at, this.zone.toInstant(day * DAY));
  }
}

/** A schedule that opens a gate for `length` milliseconds at each of its slots. */
export interface Opener {
  slots: Series;
  length: number;
}

/** When the window that is open at `at` closes. Undefined if none is open. */
export function closingOf({ slots, length }: Opener, at: number): number | undefined {
  const slot = slots.latest(at);
  return slot !== undefined && slot + length > at ? slot + length : undefined;
}

/** If this many windows in a row fall into freezes, the gate is taken never to open again. */
const MOST_FREEZES = 400;

/** The first instant from `from` on at which an opener is open and no freeze applies. Without openers, only freezes count. */
export function nextOpening(openers: Opener[] | undefined, freezes: Freeze[], from: number): number | undefined {
  let at: number | undefined = from;
  for (let count = 0; at !== undefined && count < MOST_FREEZES; count++) {
    const time: number = at;
    const opens: number | undefined = openers
      ? earliest(...openers.map((opener) => (closingOf(opener, time) === undefined ? opener.slots.next(time) : time)))
      : time;
    const freeze = opens === undefined ? undefined : freezes.find((one) => one.covers(opens));
    if (!freeze) return opens;
    at = freeze.endFrom(opens as number);
  }
  return undefined;
}
