import { BoundedCache } from '../api/bounded-cache.ts';
import { quote, SpecError } from '../api/problems.ts';
import { DAY, SECOND } from './instants.ts';

/**
 * How the wall clock of one day maps to instants. A wall time is written as the instant at which UTC would show
 * it. Where the clocks change, `before` is the offset until the instant `change`, and `after` from it on.
 */
export interface DayOffsets {
  before: number;
  after: number;
  change: number;
}

/** Names without a slash that the tz database has. Intl knows more, and takes BST for Dhaka. */
export const BARE_NAMES = new Set(
  `cet cst6cdt cuba eet egypt eire est est5edt gb gb-eire gmt gmt+0 gmt-0 gmt0 greenwich hongkong hst iceland iran
  israel jamaica japan kwajalein libya met mst mst7mdt navajo nz nz-chat poland portugal prc pst8pdt roc rok singapore
  turkey uct universal utc w-su wet zulu`.split(/\s+/),
);

const ABBREVIATIONS: [RegExp, string][] = [
  [/^bst$/, 'Europe/London'],
  [/^(cest|mesz|mez)$/, 'Europe/Berlin'],
  [/^eest$/, 'Europe/Athens'],
  [/^a[sd]t$/, 'America/Halifax'],
  [/^ed?t$/, 'America/New_York'],
  [/^c[sd]?t$/, 'America/Chicago'],
  [/^md?t$/, 'America/Denver'],
  [/^p[sd]?t$/, 'America/Los_Angeles'],
  [/^jst$/, 'Asia/Tokyo'],
  [/^kst$/, 'Asia/Seoul'],
  [/^sgt$/, 'Asia/Singapore'],
  [/^ae[sd]?t$/, 'Australia/Sydney'],
  [/^nz[sd]t$/, 'Pacific/Auckland'],
];

export class Zone {
  readonly name: string;
  readonly #format: Intl.DateTimeFormat | undefined;
  readonly #days = new BoundedCache<number, DayOffsets>(1024);

  constructor(name: string, format?: Intl.DateTimeFormat) {
    this.name = name;
    this.#format = format;
  }

  /** The offsets that matter to a wall day, counted from 1970-01-01. */
  offsetsOn(day: number): DayOffsets {
    return this.#format ? this.#days.get(day, this.#measureDay) : NO_OFFSET;
  }

  toWall(instant: number): number {
    const { before, after, change } = this.offsetsOn(Math.floor(instant / DAY));
    return instant + (instant < change ? before : after);
  }

  dayOf(instant: number): number {
    return Math.floor(this.toWall(instant) / DAY);
  }

  /** As `dayOf`, at less than half the cost for a day that is asked about only once. */
  uncachedDayOf(instant: number): number {
    return Math.floor((instant + this.#measure(instant)) / DAY);
  }

  /** A wall time that does not exist moves forward by the gap; one that occurs twice is its first pass. */
  toInstant(wall: number): number {
    const { before, after, change } = this.offsetsOn(Math.floor(wall / DAY));
    return wall - (wall < change + Math.max(before, after) ? before : after);
  }

  /** No offset reaches a day, and no zone changes its clocks twice within these three. */
  readonly #measureDay = (day: number): DayOffsets => {
    let low = (day - 1) * DAY;
    let high = (day + 2) * DAY;
    const before = this.#measure(low);
    const after = this.#measure(high);
    while (before !== after && high - low > SECOND) {
      const middle = low + Math.floor((high - low) / 2 / SECOND) * SECOND;
      if (this.#measure(middle) === before) low = middle;
      else high = middle;
    }
    return { before, after, change: high };
  };

  #measure(instant: number): number {
    return this.#format ? offsets.get(this.#format.format(instant), parseOffset) : 0;
  }
}

/** By what a zone's format writes, which is a weekday's letter and an offset. */
const offsets = new BoundedCache<string, number>(1024);

function parseOffset(text: string): number {
  const [, sign, hours, minutes, seconds] = /GMT([+-])(\d\d):(\d\d)(?::(\d\d))?/.exec(text) ?? [];
  if (!sign) return 0;
  return (sign === '-' ? -SECOND : SECOND) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds ?? 0));
}

const NO_OFFSET: DayOffsets = { before: 0, after: 0, change: 0 };
export const UTC = new Zone('UTC');
const zones = new BoundedCache<string, Zone>(700);

function suggestionFor(name: string): string {
  const place = `/${name.replace(/.*\//, '').replaceAll(' ', '_')}`;
  const likely =
    ABBREVIATIONS.find(([pattern]) => pattern.test(name))?.[1] ??
    Intl.supportedValuesOf('timeZone').find((known) => known.toLowerCase().endsWith(place));
  return likely ? `did you mean ${likely}?` : 'use one such as Europe/Berlin, or UTC';
}

export function parseZone(text: string | undefined, field: string): Zone {
  const given = text?.trim() ?? '';
  const name = given.toLowerCase();
  if (name === '' || name === 'utc') return UTC;
  return zones.get(given, () => {
    const timeZone = name === 'ist' ? 'Asia/Kolkata' : given;
    if ((timeZone.includes('/') && !name.startsWith('systemv/')) || BARE_NAMES.has(name)) {
      try {
        // With no other field Intl adds the whole date, which is slower.
        const options = { timeZone, timeZoneName: 'longOffset', weekday: 'narrow' } as const;
        return new Zone(timeZone, new Intl.DateTimeFormat('en-US', options));
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
      }
    }
    throw new SpecError(field, `${quote(given)} is not a name in the tz database; ${suggestionFor(name)}`);
  });
}
