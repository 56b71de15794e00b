import { BoundedCache } from '../api/bounded-cache.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The last instant that RFC 3339 can spell. */
export const END_OF_TIME = Date.UTC(9999, 11, 31, 23, 59, 59);

const dates = new BoundedCache<number, string>(1024);
const dateText = (day: number): string => new Date(day * DAY).toISOString().slice(0, 11);
const twoDigits = (value: number): string => (value < 10 ? '0' : '') + Math.floor(value);

/** RFC 3339 in UTC, with a fraction only where there is one. A status has dozens, and `toISOString` is slow. */
export function formatTime(instant: number): string {
  const time = Math.min(instant, END_OF_TIME);
  if (time % SECOND !== 0) return new Date(time).toISOString();
  const day = Math.floor(time / DAY);
  const rest = time - day * DAY;
  return `${dates.get(day, dateText)}${twoDigits(rest / HOUR)}:${twoDigits((rest % HOUR) / MINUTE)}:${twoDigits((rest % MINUTE) / SECOND)}Z`;
}

/**
 * The form in which a status records the present. Two syncs of one stale parent then nearly always write the
 * same status, where two that differed would each provoke another.
 */
export function wholeSecond(instant: number): number {
  return Math.floor(instant / SECOND) * SECOND;
}

export function earliest(...instants: (number | undefined)[]): number | undefined {
  let least: number | undefined;
  for (const instant of instants) {
    if (instant !== undefined && (least === undefined || instant < least)) least = instant;
  }
  return least;
}

export function latest(...instants: (number | undefined)[]): number | undefined {
  let most: number | undefined;
  for (const instant of instants) {
    if (instant !== undefined && (most === undefined || instant > most)) most = instant;
  }
  return most;
}

/** Whether `instant` exists and has come. */
export function hasCome(instant: number | undefined, now: number): instant is number {
  return instant !== undefined && instant <= now;
}

/** Collects the instants at which an answer would change, and keeps the first that is still to come. */
export class Alarm {
  readonly #now: number;
  at: number | undefined;

  constructor(now: number) {
    this.#now = now;
  }

  set(...instants: (number | undefined)[]): void {
    for (const instant of instants) {
      if (instant !== undefined && instant > this.#now) this.at = earliest(this.at, instant);
    }
  }
}

/** The weekday, Sunday being 0, of a day counted from 1970-01-01, which was a Thursday. */
export function weekdayOf(day: number): number {
  return (((day + 4) % 7) + 7) % 7;
}

/** The day, counted from 1970-01-01, of a date; undefined if the month has no such day. */
export function dayOfDate(year: number, month: number, date: number): number | undefined {
  const midnight = Date.UTC(year, month - 1, date);
  const exists = month >= 1 && month <= 12 && date >= 1 && (date <= 28 || midnight < Date.UTC(year, month));
  return exists ? midnight / DAY : undefined;
}

/** For a field of a status that may be absent, and back. */
export const instantOf = (time: string | undefined): number | undefined =>
  time === undefined ? time : Date.parse(time);
export const timeOf = (instant: number | undefined): string | undefined =>
  instant === undefined ? instant : formatTime(instant);
