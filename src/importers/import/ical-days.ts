/** The whole days that one event of an iCalendar file takes up. */
import ICAL from 'ical.js';
import { SpecError } from '../../api/problems.ts';
import type { DateRange } from '../../time/dates.ts';
import { monthOf } from '../../time/day-set.ts';
import { DAY, dayOfDate, MINUTE } from '../../time/instants.ts';
import { parseZone, type Zone } from '../../time/zone.ts';
import { occurrencesOf, parseRule, type Rule, withDaysOf } from './recurrence.ts';

export type Component = InstanceType<typeof ICAL.Component>;
type Property = InstanceType<typeof ICAL.Property>;
type Time = InstanceType<typeof ICAL.Time>;

export interface Reading {
  /** The zone of times in UTC, in place of the one that the file names. */
  timeZone?: string;
  /** The days between which a recurring event is written out. */
  from: number;
  to: number;
}

export interface EventSource {
  /** The event without its RRULEs. */
  component: Component;
  rules: string[];
  /** The RECURRENCE-IDs of the event's occurrences that were moved or cancelled. */
  changed: Property[];
  /** Whether this event is itself such an occurrence. */
  isException: boolean;
  /** Whether an event with a time of day counts as the whole day on which it starts. */
  roundsToDay: boolean;
  field: string;
}

/** Gives the local date and time of a value, as milliseconds since 1970-01-01 on that clock. */
export type WallClock = (time: Time) => number;

const asWritten: WallClock = (time) =>
  Date.UTC(time.year, time.month - 1, time.day, time.hour, time.minute, time.second);
const isUtc = (time: Time): boolean => !time.isDate && time.zone === ICAL.Timezone.utcTimezone;

/** A time in UTC is read in the zone `name`. Any other time is read as it is written. */
export function wallClock(name: string): WallClock {
  let zone: Zone | undefined;
  return (time) => {
    if (!isUtc(time)) return asWritten(time);
    zone ??= parseZone(name, 'X-WR-TIMEZONE');
    return zone.toWall(asWritten(time));
  };
}

/** ical.js would take 30 February for 2 March. */
function checkDates({ component, changed, field }: EventSource): void {
  if (!component.hasProperty('dtstart')) throw new SpecError(field, 'has no DTSTART');
  const dates = ['dtstart', 'dtend', 'rdate', 'exdate'].flatMap((name) => component.getAllProperties(name));
  for (const { name, jCal } of [...dates, ...changed]) {
    for (const written of jCal.slice(3)) {
      const [, year, month, date] =
        (typeof written === 'string' && /^([1-9]\d{3})-(\d\d)-(\d\d)(?:T|$)/.exec(written)) || [];
      if (dayOfDate(Number(year), Number(month), Number(date)) === undefined)
        throw new SpecError(field, `its ${name.toUpperCase()} is not a date, such as 20271225`);
    }
  }
  if (component.hasProperty('exrule')) throw new SpecError(field, 'has an EXRULE, which is not supported');
  if (changed.some((id) => id.getParameter('range')))
    throw new SpecError(field, 'was changed from one occurrence onwards (RANGE=THISANDFUTURE), which is not supported');
}

/** The days of the event's first occurrence. Undefined if it takes only part of a day. */
function firstOccurrence({ component, field, roundsToDay }: EventSource, wallOf: WallClock): DateRange | undefined {
  const { startDate, endDate } = new ICAL.Event(component, { exceptions: [] });
  const [start, end] = [wallOf(startDate), wallOf(endDate)];
  // An event that starts on a date takes whole days, even if its end has a time. The end is the day after the last.
  const days = Math.round((end - start) / DAY);
  if (startDate.isDate ? days < 0 : end < start) throw new SpecError(field, 'ends before it starts');
  // Outlook writes a whole day from midnight to midnight, and others to 23:59.
  const isWhole = startDate.isDate || (start % DAY === 0 && (end + MINUTE) % DAY <= MINUTE && end > start);
  if (!isWhole && roundsToDay) return { first: Math.floor(start / DAY), last: Math.floor(start / DAY), yearly: false };
  // Some publishers give one day the same start and end.
  return isWhole ? { first: start / DAY, last: start / DAY + Math.max(1, days) - 1, yearly: false } : undefined;
}

/** Whether the rule puts the event on the same dates of every year, from now on. */
function isYearly(given: Rule, { first, last }: DateRange, { from }: Reading): boolean {
  const { frequency, interval, weekStart: _, BYMONTH, BYMONTHDAY, ...rest } = withDaysOf(first, given);
  const { number, firstDay } = monthOf(first);
  // An event that spans the end of February has different dates in leap years.
  const staysInPlace = first === last || (last - first < 28 && number !== 2);
  return (
    `${frequency} ${interval} ${BYMONTH} ${BYMONTHDAY}` === `YEARLY 1 ${number} ${first - firstDay + 1}` &&
    Object.values(rest).every((part) => part === undefined) &&
    staysInPlace &&
    first < from + 366
  );
}

/** The last day, in the zone of `start`, on which the rule's UNTIL lets an occurrence begin. */
function lastDayOf({ until }: Rule, start: Time, wallOf: WallClock): number {
  if (until === undefined) return Number.POSITIVE_INFINITY;
  const time = ICAL.Property.fromString(`DTSTART:${until}`).getFirstValue() as Time;
  if (time.isDate) return asWritten(time) / DAY;
  const hasZone = !start.isDate && start.zone !== ICAL.Timezone.localTimezone;
  const end = hasZone ? asWritten(time.convertToZone(start.zone)) : wallOf(time);
  return Math.floor((end - (asWritten(start) % DAY)) / DAY);
}

/** Undefined if the event takes only part of a day. Throws a SpecError, or an error of ical.js. */
export function daysOf(source: EventSource, wallOf: WallClock, options: Reading): DateRange[] | undefined {
  const { component, changed, field } = source;
  checkDates(source);
  const once = firstOccurrence(source, wallOf);
  if (!once) return undefined;
  const start = component.getFirstPropertyValue('dtstart') as Time;
  // A midnight that is given in UTC may be some hours off.
  const toDay = wallOf(start) % DAY === 0 ? Math.round : Math.floor;
  const daysIn = (properties: Property[]): number[] =>
    properties.flatMap((each) => each.getValues()).map((time) => toDay(wallOf(time) / DAY));
  const rules = source.rules.map((text) => parseRule(text, field));
  const added = daysIn(component.getAllProperties('rdate'));
  if (source.isException || rules.length + added.length === 0) return [once];
  const removed = new Set(daysIn([...component.getAllProperties('exdate'), ...changed]));
  // A rule counts days in the zone of DTSTART. If that is UTC, midnight in the calendar's zone may be a day earlier.
  const shift = once.first - Math.floor(asWritten(start) / DAY);
  const [rule, another] = rules;
  if (rule && !another && shift === 0 && added.length + removed.size === 0 && isYearly(rule, once, options))
    return [{ ...once, yearly: true }];
  const extent = once.last - once.first;
  const from = options.from - extent;
  const expanded = rules.flatMap((each) => {
    const last = Math.min(lastDayOf(each, start, wallOf), options.to);
    return occurrencesOf(each, once.first - shift, from - shift, last).map((day) => day + shift);
  });
  return [...new Set([once.first, ...added, ...expanded])]
    .filter((day) => day >= from && day < options.to && !removed.has(day))
    .map((first) => ({ first, last: first + extent, yearly: false }));
}
