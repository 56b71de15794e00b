/** HolidayCalendars: how a schedule asks for them, and what it takes from them. */
import type { Verdict } from '../api/conditions.ts';
import { digest } from '../api/hash.ts';
import { HOLIDAY_CALENDAR, HolidayCalendarSpecSchema } from '../api/holiday-calendar.ts';
import { API_VERSION, type KubeObject, valueAt } from '../api/objects.ts';
import type { RelatedRule } from '../api/planning.ts';
import { attempt, quote, SpecError } from '../api/problems.ts';
import { conformSpec } from '../api/validation.ts';
import { type DateRange, isInRanges, parseDateRange } from './dates.ts';
import { DAY, formatTime, latest } from './instants.ts';

export interface Holidays {
  name: string;
  dates: string[];
  ranges: DateRange[];
  /** The day of each of `workingDates`, by its text. */
  workingDays: Map<string, number>;
  /** Identifies the days. */
  hash: string;
  /** The last day that has a year. Undefined if all recur. */
  lastDay: number | undefined;
}

/** For a parent whose schedules are not all in its own spec. */
export const ALL_CALENDARS: RelatedRule = {
  apiVersion: API_VERSION,
  resource: HOLIDAY_CALENDAR.plural,
  labelSelector: {},
};

/** The calendars that an unchecked spec names, in its `freeze`, its `schedule` or those of its `schedules` and `targetOverrides`. */
export function calendarNamesIn(spec: unknown): string[] {
  const listAt = (holder: unknown, ...path: string[]): unknown[] => {
    const value = valueAt(holder, path);
    return Array.isArray(value) ? value : [];
  };
  return [spec, ...listAt(spec, 'schedules'), ...listAt(spec, 'targetOverrides')]
    .flatMap((holder) => listAt(holder, 'schedule', 'excludeCalendars'))
    .concat(listAt(spec, 'freeze', 'calendars'))
    .filter((name) => typeof name === 'string');
}

/** The rule that makes Metacontroller send the calendars which the parent's spec names. */
export function calendarRules(parent: KubeObject): RelatedRule[] {
  const names = calendarNamesIn({
    schedule: valueAt(parent.spec, ['schedule']),
    freeze: valueAt(parent.spec, ['freeze']),
  });
  return names.length > 0 ? [{ apiVersion: API_VERSION, resource: HOLIDAY_CALENDAR.plural, names }] : [];
}

function parseWorkingDate(text: string, daysOff: DateRange[], field: string): number {
  const range = attempt(() => parseDateRange(text, field));
  if (range instanceof SpecError || range.yearly || range.first !== range.last)
    throw new SpecError(field, `${quote(text)} is not one date with a year, such as 2027-02-20`);
  if (isInRanges(range.first, daysOff)) throw new SpecError(field, `${quote(text)} is also a day off in spec.dates`);
  return range.first;
}

/** Every check of a HolidayCalendar. Throws a SpecError. */
export function compileHolidays({ metadata, spec }: KubeObject): Holidays {
  const { dates, workingDates = [] } = conformSpec(HolidayCalendarSpecSchema, spec);
  const ranges = dates.map((text, index) => parseDateRange(text, `spec.dates[${index}]`));
  return {
    name: metadata.name,
    dates,
    ranges,
    workingDays: new Map(
      workingDates.map((text, index) => [text, parseWorkingDate(text, ranges, `spec.workingDates[${index}]`)]),
    ),
    hash: digest([...dates.toSorted(), ...workingDates.map((text) => `working ${text}`).sort()]),
    lastDay: latest(...ranges.map(({ last, yearly }) => (yearly ? undefined : last))),
  };
}

/** An environment can have dozens of schedules that name the same calendars. */
const compiled = new WeakMap<KubeObject, Holidays | SpecError>();

/** The calendar of this name, or why it cannot be used. `field` is where a schedule names it. */
export function readHolidays(name: string, related: readonly KubeObject[], field = ''): Holidays | SpecError {
  const title = `${HOLIDAY_CALENDAR.kind} ${name}`;
  const object = related.find(({ kind, metadata }) => kind === HOLIDAY_CALENDAR.kind && metadata.name === name);
  if (!object) return new SpecError(field, `${title} does not exist`, 'CalendarNotFound');
  const holidays = compiled.get(object) ?? attempt(() => compileHolidays(object));
  compiled.set(object, holidays);
  return holidays instanceof SpecError
    ? new SpecError(field, `${title} ${holidays.message}`, 'InvalidCalendar')
    : holidays;
}

/** The calendars that `field` names. Throws a SpecError. */
export function findHolidays(names: string[], related: readonly KubeObject[], field: string): Holidays[] {
  return names.map((name, index) => {
    const holidays = readHolidays(name, related, `${field}[${index}]`);
    if (holidays instanceof SpecError) throw holidays;
    return holidays;
  });
}

const EXPIRY_NOTICE = 60 * DAY;

/** From when a calendar is said to run out, and in what words. Undefined for one that never does. */
export function expiryWarningOf({ name, lastDay }: Holidays): { from: number; message: string } | undefined {
  if (lastDay === undefined) return undefined;
  const date = formatTime(lastDay * DAY).slice(0, 10);
  return {
    from: lastDay * DAY - EXPIRY_NOTICE,
    message: `the dates of ${HOLIDAY_CALENDAR.kind} ${name} run out on ${date}`,
  };
}

/** The condition `CalendarsCurrent`, which a schedule has only if it names a calendar, and when it would change. */
export function holidayVerdict(calendars: Holidays[], now: number): { verdict?: Verdict; wakeAt?: number } {
  if (calendars.length === 0) return {};
  const [first] = calendars.flatMap((holidays) => expiryWarningOf(holidays) ?? []).sort((a, b) => a.from - b.from);
  if (first && now >= first.from) {
    return {
      verdict: {
        status: 'False',
        reason: 'DatesRunningOut',
        message: `Add more dates to the calendar: ${first.message}.`,
      },
    };
  }
  const message = 'No calendar runs out of dates within 60 days.';
  return { verdict: { status: 'True', reason: 'DatesLeft', message }, wakeAt: first?.from };
}
