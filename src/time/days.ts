import { quote, SpecError } from '../api/problems.ts';
import type { Schedule } from '../api/schedule.ts';
import { DAY, dayOfDate, END_OF_TIME, weekdayOf } from './instants.ts';
import type { Series } from './series.ts';
import type { Zone } from './zone.ts';

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** A hop passes barred days that have a slot. This many in a row, for rules that recur, means that no slot is left. */
const MOST_HOPS = 200;
/** Dates and weekdays repeat well within this, so a rare cron need not be followed to the year 9999. */
const HORIZON = 36_525 * DAY;
const LEAP_YEAR = 2000;

type Range = [first: number, last: number];

/** Ranges that touch become one, which a search passes in one hop. */
function joined(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const before = result.at(-1);
    if (before && first <= before[1] + 1) before[1] = Math.max(before[1], last);
    else result.push([first, last]);
  }
  return result;
}

function parseWeekdays(names: string[], field: string): Set<number> {
  return new Set(
    names.flatMap((given, index) => {
      const name = given.trim().toLowerCase();
      if (name === 'everyday') return [...WEEKDAYS.keys()];
      const weekday = WEEKDAYS.findIndex((day) => [day, day.slice(0, 3)].some((form) => form.toLowerCase() === name));
      if (weekday >= 0) return [weekday];
      throw new SpecError(`${field}[${index}]`, `${quote(given)} is not one day; write Mon, Monday or Everyday`);
    }),
  );
}

/** `eligibleDays` and `excludeDates`, in a zone. */
export class DayRules {
  readonly #zone: Zone;
  readonly #weekdays: Set<number> | undefined;
  #dated: Range[] = [];
  /** Excluded days of every year, as days of `LEAP_YEAR`. */
  readonly #yearly = new Set<number>();

  constructor({ eligibleDays, excludeDates = [] }: Schedule, zone: Zone, field: string) {
    this.#zone = zone;
    this.#weekdays = eligibleDays && parseWeekdays(eligibleDays, `${field}.eligibleDays`);
    excludeDates.forEach((text, index) => {
      this.#exclude(text, `${field}.excludeDates[${index}]`);
    });
    this.#dated = joined(this.#dated);
  }

  /** Whether a run may start at this instant. */
  allows(instant: number): boolean {
    return this.#barredAround(this.#zone.dayOf(instant)) === undefined;
  }

  /** The first midnight after `instant` that begins an ineligible day. */
  nextIneligible(instant: number): number | undefined {
    const today = this.#zone.dayOf(instant);
    for (let day = today + 1; this.#weekdays && day <= today + 7; day++) {
      if (!this.#weekdays.has(weekdayOf(day))) return this.#zone.toInstant(day * DAY);
    }
    return undefined;
  }

  /** The slots of `series` that fall on allowed days. */
  filter(series: Series): Series {
    const zone = this.#zone;
    /** The longest stretch of days found to have no such slot, so that no later question walks through it again. */
    let barren: Range = [0, -1];
    const search = (
      first: number | undefined,
      hop: (barred: Range, slot: number) => number | undefined,
    ): number | undefined => {
      let slot = first;
      let passed: Range | undefined;
      for (let hops = 0; slot !== undefined; hops++) {
        const day = zone.dayOf(slot);
        const barred = barren[0] <= day && day <= barren[1] ? barren : this.#barredAround(day);
        if (!barred) break;
        passed = [Math.min(barred[0], passed?.[0] ?? day), Math.max(barred[1], passed?.[1] ?? day)];
        const isHopeless = hops >= MOST_HOPS + this.#dated.length || Math.abs(slot - (first as number)) > HORIZON;
        slot = isHopeless ? undefined : hop(barred, slot);
      }
      if (passed && passed[1] - passed[0] > barren[1] - barren[0]) barren = passed;
      return slot;
    };
    return {
      next: (after) =>
        search(series.next(after), ([, last], slot) =>
          series.next(Math.max(slot, zone.toInstant((last + 1) * DAY) - 1)),
        ),
      latest: (at) =>
        search(series.latest(at), ([first], slot) => series.latest(Math.min(slot, zone.toInstant(first * DAY)) - 1)),
    };
  }

  /** A stretch of barred days that holds `day`, if it is barred. */
  #barredAround(day: number): Range | undefined {
    const range = this.#dated.find(([first, last]) => first <= day && day <= last);
    if (range) return range;
    if (this.#weekdays && !this.#weekdays.has(weekdayOf(day))) return [day, day];
    const recurs = (other: number): boolean => this.#yearly.has(new Date(other * DAY).setUTCFullYear(LEAP_YEAR) / DAY);
    if (this.#yearly.size === 0 || !recurs(day)) return undefined;
    if (this.#yearly.size === 366) return [0, Math.floor(END_OF_TIME / DAY)];
    let [first, last] = [day, day];
    while (day - first < 31 && recurs(first - 1)) first--;
    while (last - day < 31 && recurs(last + 1)) last++;
    return [first, last];
  }

  #exclude(text: string, field: string): void {
    const ends = text.split('..').map((end) => /^(?:([1-9]\d{3})-)?(\d\d)-(\d\d)$/.exec(end.trim()));
    const days = ends.map((end) =>
      end ? dayOfDate(Number(end[1] ?? LEAP_YEAR), Number(end[2]), Number(end[3])) : undefined,
    );
    const [first, last] = [days[0], days.at(-1)];
    const yearly = ends[0]?.[1] === undefined;
    if (first === undefined || last === undefined || ends.length > 2 || yearly !== (ends.at(-1)?.[1] === undefined)) {
      const forms = '2027-12-25, 12-25 (month first) for every year, or 2027-12-24..2028-01-02';
      throw new SpecError(field, `${quote(text)} is not a date; write ${forms}`);
    }
    if (!yearly) {
      if (last < first) throw new SpecError(field, `${quote(text)} ends before it starts`);
      this.#dated.push([first, last]);
      return;
    }
    const newYear = dayOfDate(LEAP_YEAR, 1, 1) as number;
    for (let day = first; day <= (last < first ? last + 366 : last); day++) {
      this.#yearly.add(newYear + ((day - newYear) % 366));
    }
  }
}
