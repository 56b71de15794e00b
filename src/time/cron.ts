/**
 * Searches a cron expression in wall-clock days, and maps the result to an instant. cron-parser's own search is not
 * used: with a zone, its answers near a clock change depend on where it starts.
 */
import { BoundedCache } from '../api/bounded-cache.ts';
import { type CronFields, LAST, parseCronFields, weekdayInWeek } from './cron-fields.ts';
import { DAY, MINUTE, weekdayOf } from './instants.ts';
import type { Series } from './series.ts';
import type { Zone } from './zone.ts';

type Direction = 1 | -1;

/** The rarest day that an expression can name, a fifth Monday in February, comes at least every 40 years. */
const SEARCH_DAYS = 41 * 366;
const MONTH_LENGTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** The item of a sorted list that is nearest to `from` in `direction`, `from` included. */
function nearest(sorted: number[], from: number, direction: Direction): number | undefined {
  return direction > 0 ? sorted.find((value) => value >= from) : sorted.findLast((value) => value <= from);
}

let lastMonth = { number: 1, firstDay: 0, length: 31 };

/** A search asks for one day after another, so the last month is kept. */
function monthOf(day: number): typeof lastMonth {
  if (day >= lastMonth.firstDay && day < lastMonth.firstDay + lastMonth.length) return lastMonth;
  const midnight = new Date(day * DAY);
  const month = midnight.getUTCMonth();
  const firstDay = day - midnight.getUTCDate() + 1;
  lastMonth = { number: month + 1, firstDay, length: midnight.setUTCMonth(month + 1, 1) / DAY - firstDay };
  return lastMonth;
}

export class Cron {
  readonly fields: CronFields;
  /** True for 30 February and the like. */
  readonly neverDue: boolean;

  constructor(fields: CronFields) {
    this.fields = fields;
    const { eitherDay, dates, months } = fields;
    this.neverDue = !eitherDay && months.every((month) => (dates[0] as number) > (MONTH_LENGTHS[month - 1] as number));
  }

  in(zone: Zone): Series {
    return { next: (after) => this.#search(zone, after + 1, 1), latest: (at) => this.#search(zone, at, -1) };
  }

  /** Whether the two are due at the same wall times, however they are spelt. */
  equals(other: Cron): boolean {
    const times = ({ fields }: Cron): string => `${fields.minutes} ${fields.hours}`;
    if (times(this) !== times(other)) return false;
    // Dates and weekdays repeat after 28 years.
    for (let day = 0; day < 28 * 366; day++) {
      if (this.#daysToSkip(day, 1) > 0 !== other.#daysToSkip(day, 1) > 0) return false;
    }
    return true;
  }

  /** The slot nearest to `from` in `direction`, `from` included. */
  #search(zone: Zone, from: number, direction: Direction): number | undefined {
    if (this.neverDue) return undefined;
    const origin = zone.dayOf(from);
    let best: number | undefined;
    let remaining = SEARCH_DAYS;
    // A clock change can carry a slot over midnight, so near one the neighbouring days take part.
    for (let day = origin - (changesNear(zone, origin) ? direction : 0); remaining > 0; ) {
      const skip = this.#daysToSkip(day, direction);
      const slot = skip === 0 ? this.#searchDay(zone, day, from, direction) : undefined;
      if (slot !== undefined) {
        if (best === undefined) remaining = changesNear(zone, day) ? 2 : 1;
        best = nearer(best, slot, direction);
      }
      day += direction * (skip || 1);
      remaining -= skip || 1;
    }
    return best;
  }

  /** 0 if the day matches; otherwise how far the next that might is. */
  #daysToSkip(day: number, direction: Direction): number {
    const { months, dates, weekdays, eitherDay } = this.fields;
    const { number, firstDay, length } = monthOf(day);
    const date = day - firstDay + 1;
    if (!months.includes(number)) return direction > 0 ? length - date + 1 : date;
    const weekday = weekdayOf(day);
    const byDate = dates.includes(date) || (date === length && dates[0] === LAST);
    const byWeekday =
      weekdays.includes(weekdayInWeek(weekday, Math.ceil(date / 7))) ||
      (date + 7 > length && weekdays.includes(weekdayInWeek(weekday, LAST)));
    return (eitherDay ? byDate || byWeekday : byDate && byWeekday) ? 0 : 1;
  }

  #searchDay(zone: Zone, day: number, from: number, direction: Direction): number | undefined {
    const { before, after, change } = zone.offsetsOn(day);
    const start = day * DAY;
    /** Searches the wall times from `low` up to `high`, all of which have the given offset. */
    const within = (low: number, high: number, offset: number): number | undefined => {
      const first = Math.max(low, start);
      const last = Math.min(high, start + DAY) - 1;
      const wall = direction > 0 ? Math.max(from + offset, first) : Math.min(from + offset, last);
      const minute = this.#nearestMinute((direction > 0 ? Math.ceil : Math.floor)((wall - start) / MINUTE), direction);
      if (minute === undefined) return undefined;
      const found = start + minute * MINUTE;
      return found >= first && found <= last ? found - offset : undefined;
    };
    if (before === after) return within(start, start + DAY, before);
    // Every hour: real time, so a repeated hour counts twice and a missing one not at all. Otherwise the old
    // offset lasts through the gap or the first pass, which moves a missing time forward and drops a second pass.
    const realTime = this.fields.hours.length === 24;
    const seam = change + Math.max(before, after);
    const early = within(start, realTime ? change + before : seam, before);
    const late = within(realTime ? change + after : seam, start + DAY, after);
    return late === undefined ? early : nearer(early, late, direction);
  }

  #nearestMinute(minuteOfDay: number, direction: Direction): number | undefined {
    const { hours, minutes } = this.fields;
    const hour = Math.floor(minuteOfDay / 60);
    const minute = hours.includes(hour) ? nearest(minutes, minuteOfDay - hour * 60, direction) : undefined;
    if (minute !== undefined) return hour * 60 + minute;
    const otherHour = nearest(hours, hour + direction, direction);
    return otherHour === undefined ? undefined : otherHour * 60 + (minutes.at(direction > 0 ? 0 : -1) as number);
  }
}

function changesNear(zone: Zone, day: number): boolean {
  const { before, after } = zone.offsetsOn(day);
  return before !== after;
}

function nearer(best: number | undefined, slot: number, direction: Direction): number {
  return best === undefined || (slot - best) * direction < 0 ? slot : best;
}

const crons = new BoundedCache<string, Cron>(10_000);

export function parseCron(expression: string, field: string): Cron {
  return crons.get(expression, () => new Cron(parseCronFields(expression, field)));
}
