/**
 * Searches cron expressions in wall-clock days, and maps the result to an instant. cron-parser's own search is not used:
 * near a clock change, its answers depend on where it starts.
 */
import { BoundedCache } from '../api/bounded-cache.ts';
import { countBelow } from '../api/sorted.ts';
import { type CronFields, LAST, parseCronFields } from './cron-fields.ts';
import {
  allDates,
  type Dates,
  DaySet,
  type Direction,
  EACH_SHAPE,
  hasWorkingWeek,
  type Month,
  monthOf,
  onWeekdays,
  shapeOf,
} from './day-set.ts';
import type { DayRules } from './days.ts';
import { spend } from './effort.ts';
import { DAY, MINUTE } from './instants.ts';
import type { Series } from './series.ts';
import type { Zone } from './zone.ts';

/** The item of a sorted list that is nearest to `from` in `direction`, `from` included. */
function nearest(sorted: number[], from: number, direction: Direction): number | undefined {
  const before = countBelow(sorted, from);
  return sorted[direction > 0 || sorted[before] === from ? before : before - 1];
}

const sameValues = (one: number[], other: number[]): boolean =>
  one.length === other.length && one.every((value, index) => value === other[index]);

export class Cron {
  readonly fields: CronFields;
  /** As bits. The lowest stands for `LAST`. */
  readonly #dates: number = 0;
  /** The weekdays, as bits, of the last week of a month and then of its first to fifth. */
  readonly #weeks = [0, 0, 0, 0, 0, 0];

  constructor(fields: CronFields) {
    this.fields = fields;
    for (const date of fields.dates) this.#dates |= 1 << date;
    for (const entry of fields.weekdays) (this.#weeks[entry % 6] as number) |= 1 << Math.floor(entry / 6);
  }

  /** True for 30 February and the like. */
  get neverDue(): boolean {
    return EACH_SHAPE.every((month) => this.datesIn(month) === 0);
  }

  /** `working` has the weekend days that count as working days. */
  in(zone: Zone, working?: DaySet): Series {
    return cronSlots([this], zone, undefined, working);
  }

  /** Whether the two are due at the same wall times, however they are spelt. */
  equals(other: Cron): boolean {
    return (
      sameValues(this.fields.minutes, other.fields.minutes) &&
      sameValues(this.fields.hours, other.fields.hours) &&
      EACH_SHAPE.every((month) => this.datesIn(month) === other.datesIn(month))
    );
  }

  /** If the expression names all of Monday to Friday, its weekday field also matches the dates in `working`. */
  datesIn(month: Month, working: Dates = 0): Dates {
    if (!this.fields.months.includes(month.number)) return 0;
    const byDate = ((this.#dates >>> 1) | ((this.#dates & 1) << (month.length - 1))) & allDates(month);
    let byWeekday = working && this.#weeks.slice(1).every(hasWorkingWeek) ? working : 0;
    for (let week = 0; week < 6; week++) {
      const firstDate = week === LAST ? month.length - 7 : (week - 1) * 7;
      byWeekday |= onWeekdays(month, this.#weeks[week] as number) & (127 << firstDate);
    }
    return this.fields.eitherDay ? byDate | byWeekday : byDate & byWeekday;
  }

  /**
   * The slot on `day` that is nearest to `from` in `direction`, `from` included. The caller has checked that the
   * expression is due on that day.
   */
  searchDay(zone: Zone, day: number, from: number, direction: Direction): number | undefined {
    const { before, after, change } = zone.offsetsOn(day);
    const start = day * DAY;
    if (before === after) return this.#within(start, start, start + DAY, before, from, direction);
    // The clocks change on this day. An expression that is due every hour follows elapsed time: it is due twice in a
    // repeated hour, and not at all in a skipped hour. For any other expression, the old offset applies through the
    // skipped hour or the first pass of the repeated hour. So a skipped time moves forward, and a repeated time is due
    // once.
    const realTime = this.fields.hours.length === 24;
    const seam = change + Math.max(before, after);
    const early = this.#within(start, start, realTime ? change + before : seam, before, from, direction);
    const late = this.#within(start, realTime ? change + after : seam, start + DAY, after, from, direction);
    return nearer(early, late, direction);
  }

  /** Searches the wall times from `low` up to `high` on the day that begins at `start`. All have the given offset. */
  #within(
    start: number,
    low: number,
    high: number,
    offset: number,
    from: number,
    direction: Direction,
  ): number | undefined {
    const first = Math.max(low, start);
    const last = Math.min(high, start + DAY) - 1;
    const wall = direction > 0 ? Math.max(from + offset, first) : Math.min(from + offset, last);
    const minutes = (wall - start) / MINUTE;
    const minute = this.#nearestMinute(direction > 0 ? Math.ceil(minutes) : Math.floor(minutes), direction);
    if (minute === undefined) return undefined;
    const found = start + minute * MINUTE;
    return found >= first && found <= last ? found - offset : undefined;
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

function nearer(one: number | undefined, other: number | undefined, direction: Direction): number | undefined {
  return one === undefined || (other !== undefined && (other - one) * direction < 0) ? other : one;
}

/** The search steps charged for finding a day and its UTC offsets, in addition to one step for each expression. */
const STEPS_FOR_A_DAY = 4;

/** The slots of all of `crons`, on the days that `rules` allow. One search finds the day, however many they are. */
export function cronSlots(crons: Cron[], zone: Zone, rules?: DayRules, working = rules?.working): Series {
  const byShape = new Map<number, { each: Dates[]; any: Dates }>();
  const dueIn = (month: Month): { each: Dates[]; any: Dates } => {
    const worked = working?.datesIn(month) ?? 0;
    let due = worked ? undefined : byShape.get(shapeOf(month));
    if (!due) {
      const each = crons.map((cron) => cron.datesIn(month, worked));
      due = { each, any: each.reduce((all, dates) => all | dates) };
      if (!worked) byShape.set(shapeOf(month), due);
    }
    return due;
  };
  const among =
    (others?: DaySet) =>
    (month: Month): Dates =>
      dueIn(month).any & (others?.datesIn(month) ?? -1);
  const days = new DaySet(among(rules?.allowed), working ? allDates : among(rules?.usual));

  const searchDay = (day: number, from: number, direction: Direction): number | undefined => {
    const month = monthOf(day);
    const date = 1 << (day - month.firstDay);
    const { each } = dueIn(month);
    spend(STEPS_FOR_A_DAY + crons.length);
    let best: number | undefined;
    crons.forEach((cron, index) => {
      if ((each[index] as Dates) & date) best = nearer(best, cron.searchDay(zone, day, from, direction), direction);
    });
    return best;
  };

  // A clock change can move a slot past midnight, so near a change the neighbouring days are searched too.
  const search = (from: number, direction: Direction): number | undefined => {
    const origin = zone.dayOf(from);
    let day = days.nearest(changesNear(zone, origin) ? origin - direction : origin, direction);
    for (; day !== undefined; day = days.nearest(day + direction, direction)) {
      const slot = searchDay(day, from, direction);
      if (slot === undefined) continue;
      const rival = changesNear(zone, day) && days.has(day + direction);
      return rival ? nearer(slot, searchDay(day + direction, from, direction), direction) : slot;
    }
    return undefined;
  };
  return { next: (after) => search(after + 1, 1), latest: (at) => search(at, -1) };
}

const parsed = new BoundedCache<string, Cron>(10_000);

export function parseCron(expression: string, field: string): Cron {
  return parsed.get(expression, () => new Cron(parseCronFields(expression, field)));
}
