/**
 * Expands the recurrence rules of RFC 5545 for events of whole days. The iterator of ical.js is not used, because it
 * gives wrong days for several valid rules, and never returns for a rule that no day matches.
 */
import { quote, SpecError } from '../../api/problems.ts';
import { monthAt, monthOf } from '../../time/day-set.ts';
import { weekdayOf } from '../../time/instants.ts';

const WEEKDAYS = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA'];
const FREQUENCIES = ['DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'] as const;
type Frequency = (typeof FREQUENCIES)[number];

/** The parts that are lists of numbers, each with its largest value. In all but BYMONTH, -1 means the last. */
const NUMBER_PARTS = { BYMONTH: 12, BYMONTHDAY: 31, BYYEARDAY: 366, BYWEEKNO: 53, BYSETPOS: 366 };
type NumberPart = keyof typeof NUMBER_PARTS;
const TIME_PARTS = ['BYHOUR', 'BYMINUTE', 'BYSECOND'];
const OTHER_PARTS = ['FREQ', 'INTERVAL', 'COUNT', 'UNTIL', 'WKST', 'BYDAY'];

export interface Rule extends Partial<Record<NumberPart, number[]>> {
  frequency: Frequency;
  interval: number;
  count?: number;
  /** As it is written, such as `20271231` or `20271231T230000Z`. */
  until?: string;
  /** 0 is Sunday. */
  weekStart: number;
  /** `place` is 2 for the second such weekday, -1 for the last, and 0 for all of them. */
  BYDAY?: { weekday: number; place: number }[];
}

/** Reads the value of an RRULE. Throws a SpecError for `field`. */
export function parseRule(text: string, field: string): Rule {
  const parts = new Map<string, string>();
  const refuse = (name: string, problem: string): never => {
    throw new SpecError(field, `its RRULE has ${quote(`${name}=${parts.get(name) ?? ''}`)}, which ${problem}`);
  };
  for (const part of text.toUpperCase().replace(/\s/g, '').split(';').filter(Boolean)) {
    const [name = '', ...value] = part.split('=');
    if (parts.has(name)) refuse(name, 'is set twice');
    parts.set(name, value.join('='));
    if (TIME_PARTS.includes(name)) {
      if (!/^0+$/.test(value.join())) refuse(name, 'is a time of day');
    } else if (!OTHER_PARTS.includes(name) && !Object.hasOwn(NUMBER_PARTS, name)) refuse(name, 'is not supported');
  }
  const positive = (name: string): number | undefined => {
    const value = parts.get(name);
    if (value !== undefined && !/^0*[1-9]\d{0,8}$/.test(value)) refuse(name, 'must be a whole number from 1 up');
    return value === undefined ? undefined : Number(value);
  };
  const frequency =
    FREQUENCIES.find((known) => known === parts.get('FREQ')) ?? refuse('FREQ', `must be ${FREQUENCIES.join(', ')}`);
  const weekStart = WEEKDAYS.indexOf(parts.get('WKST') ?? 'MO');
  if (weekStart < 0) refuse('WKST', 'must be a weekday, such as MO');
  const until = parts.get('UNTIL');
  if (until !== undefined && !/^\d{4}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(T\d{6}Z?)?$/.test(until))
    refuse('UNTIL', 'must be a date, such as 20271225');
  const rule: Rule = { frequency, interval: positive('INTERVAL') ?? 1, count: positive('COUNT'), until, weekStart };
  for (const [name, most] of Object.entries(NUMBER_PARTS)) {
    const isInRange = (item: string): boolean =>
      (name === 'BYMONTH' ? /^\d+$/ : /^[-+]?\d+$/).test(item) && Number(item) !== 0 && Math.abs(Number(item)) <= most;
    const items = parts.get(name)?.split(',');
    if (items && !items.every(isInRange)) refuse(name, `must be from 1 to ${most}`);
    rule[name as NumberPart] = items?.map(Number);
  }
  rule.BYDAY = parts
    .get('BYDAY')
    ?.split(',')
    .map((item) => {
      const [, place = '0', day = ''] = /^([-+]?0?(?:[1-9]|[1-4]\d|5[0-3]))?([A-Z]{2})$/.exec(item) ?? [];
      if (!WEEKDAYS.includes(day)) refuse('BYDAY', 'must be weekdays, such as MO or -1MO');
      return { weekday: WEEKDAYS.indexOf(day), place: Number(place) };
    });
  // RFC 5545 forbids these combinations, and calendar programs disagree about their meaning.
  const hasPlaces = rule.BYDAY?.some(({ place }) => place !== 0);
  const forbidden = {
    BYWEEKNO: frequency !== 'YEARLY' || hasPlaces,
    BYYEARDAY: frequency !== 'YEARLY',
    BYMONTHDAY: frequency === 'WEEKLY',
    BYDAY: hasPlaces && (frequency === 'DAILY' || frequency === 'WEEKLY'),
  };
  for (const [name, isForbidden] of Object.entries(forbidden)) {
    if (isForbidden && parts.has(name)) refuse(name, 'cannot be combined with the rest of the rule');
  }
  // They also disagree about these two: some take the missing part from DTSTART, and others mean all its values.
  if (rule.BYWEEKNO && !rule.BYDAY && !rule.BYMONTHDAY && !rule.BYYEARDAY) refuse('BYWEEKNO', 'needs a BYDAY');
  if (frequency === 'YEARLY' && rule.BYMONTHDAY && !rule.BYMONTH && !rule.BYWEEKNO && !rule.BYYEARDAY && !rule.BYDAY)
    refuse('BYMONTHDAY', 'needs a BYMONTH');
  return rule;
}

/** Days from `first` up to, and not including, `end`. They are counted from 1970-01-01. */
interface Span {
  first: number;
  end: number;
}

const monthsFrom = (index: number, count: number): Span => ({
  first: monthAt(index).firstDay,
  end: monthAt(index + count).firstDay,
});
const januaryOf = (day: number): number => Math.floor(monthOf(day).index / 12) * 12;
const weekStartOf = (day: number, { weekStart }: Rule): number => day - ((weekdayOf(day) - weekStart + 7) % 7);

/** The day, week, month or year that is `steps` after the one that contains `day`. */
function periodAt(rule: Rule, day: number, steps: number): Span {
  if (rule.frequency === 'YEARLY') return monthsFrom(januaryOf(day) + 12 * steps, 12);
  if (rule.frequency === 'MONTHLY') return monthsFrom(monthOf(day).index + steps, 1);
  const [first, length] = rule.frequency === 'WEEKLY' ? [weekStartOf(day, rule), 7] : [day, 1];
  return { first: first + steps * length, end: first + (steps + 1) * length };
}

/** Whether `day` is at one of `places` in the span, counting in steps of `step` days from its start or from its end. */
function isAt(places: number[] | undefined, day: number, { first, end }: Span, step = 1): boolean {
  const [fromStart, fromEnd] = [Math.floor((day - first) / step) + 1, -Math.floor((end - 1 - day) / step) - 1];
  return places === undefined || places.includes(fromStart) || places.includes(fromEnd);
}

function matches(rule: Rule, day: number): boolean {
  const { index, number } = monthOf(day);
  if (rule.BYMONTH && !rule.BYMONTH.includes(number)) return false;
  const [month, year] = [monthsFrom(index, 1), monthsFrom(januaryOf(day), 12)];
  const placesAreIn = rule.frequency === 'MONTHLY' || rule.BYMONTH ? month : year;
  // A week belongs to the year that has at least four of its days.
  const middleOfWeek = weekStartOf(day, rule) + 3;
  return (
    isAt(rule.BYMONTHDAY, day, month) &&
    isAt(rule.BYYEARDAY, day, year) &&
    isAt(rule.BYWEEKNO, middleOfWeek, monthsFrom(januaryOf(middleOfWeek), 12), 7) &&
    (rule.BYDAY?.some(
      ({ weekday, place }) => weekday === weekdayOf(day) && (place === 0 || isAt([place], day, placesAreIn, 7)),
    ) ??
      true)
  );
}

/** A rule that names no days takes them from the event's first day. */
export function withDaysOf(start: number, rule: Rule): Rule {
  if (rule.BYDAY || rule.BYMONTHDAY || rule.BYYEARDAY || rule.frequency === 'DAILY') return rule;
  if (rule.frequency === 'WEEKLY') return { ...rule, BYDAY: [{ weekday: weekdayOf(start), place: 0 }] };
  const { number, firstDay } = monthOf(start);
  const BYMONTH = rule.BYMONTH ?? (rule.frequency === 'YEARLY' ? [number] : undefined);
  return { ...rule, BYMONTH, BYMONTHDAY: [start - firstDay + 1] };
}

/**
 * The days on which an event starts, from `from` to `last`, both included. Its first day, `start`, is always the first
 * occurrence. The caller applies `until` through `last`.
 */
export function occurrencesOf(given: Rule, start: number, from: number, last: number): number[] {
  const rule = withDaysOf(start, given);
  const days = [start];
  const most = rule.count ?? Number.POSITIVE_INFINITY;
  for (let steps = 0; days.length < most; steps += rule.interval) {
    const { first, end } = periodAt(rule, start, steps);
    if (first > last) break;
    // The past matters only if its occurrences are counted.
    if (end <= from && rule.count === undefined) continue;
    const matching = Array.from({ length: end - first }, (_, at) => first + at).filter((day) => matches(rule, day));
    const chosen = matching.filter((_, at) => isAt(rule.BYSETPOS, at, { first: 0, end: matching.length }));
    days.push(...chosen.filter((day) => day > start && day <= last));
  }
  return days.slice(0, most).filter((day) => day >= from);
}
