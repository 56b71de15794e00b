/** An iCalendar file as a HolidayCalendar. */
import { parse } from 'node:path';
import { Scalar } from 'yaml';
import { HOLIDAY_CALENDAR } from '../../api/holiday-calendar.ts';
import { attempt, clip, quote, SpecError, someOf } from '../../api/problems.ts';
import { MOST_DATES } from '../../api/schedule.ts';
import { type Finding, findingAt } from '../../documents/findings.ts';
import { STANDARD_INPUT, type Text } from '../../documents/read.ts';
import { inspect } from '../../inspect/inspect.ts';
import { counted, printable } from '../../text/terminal.ts';
import type { DateRange } from '../../time/dates.ts';
import { DAY, formatTime } from '../../time/instants.ts';
import { convertedObject } from './conversion.ts';
import { type CalendarEvent, readCalendar } from './ical-events.ts';
import type { Imported } from './import.ts';

export interface HolidayOptions {
  now: number;
  name?: string;
  timeZone?: string;
  /** Events with one of these in their text are left out. */
  except?: string[];
}

/** How many years of dates are listed for an event whose date changes, such as the last Monday of May. */
const YEARS_AHEAD = 5;

export function isCalendarFile({ file, text }: Text): boolean {
  return /^\s*BEGIN:VCALENDAR/i.test(text) || /\.ics$/i.test(file);
}

function nameFrom(...titles: string[]): string {
  const names = titles.map((title) =>
    title
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 63)
      .replace(/^-|-$/g, ''),
  );
  return names.find(Boolean) ?? 'holidays';
}

function spell({ first, last, yearly }: DateRange): string {
  const ends = [...new Set([first, last])].map((day) => formatTime(day * DAY).slice(yearly ? 5 : 0, 10));
  return ends.join('..');
}

/** The names of the events, by their dates. Throws a SpecError. */
function datesOf(events: CalendarEvent[], today: number, warn: (message: string) => void): Map<string, string[]> {
  const read = events.map(({ summary, days }) => ({ summary, ranges: days() }));
  const partial = read.filter(({ ranges }) => !ranges).map(({ summary }) => quote(summary));
  if (partial.length > 0) warn(`left out ${counted(partial.length, 'event')} with a time of day: ${someOf(partial)}`);
  const all = read.flatMap(({ summary, ranges = [] }) =>
    ranges.map((range) => ({ summary, range, text: spell(range) })),
  );
  const isCrowded = new Set(all.map(({ text }) => text)).size > MOST_DATES;
  if (isCrowded) warn(`left out the past, since a calendar holds ${MOST_DATES} dates`);
  const dates = new Map<string, string[]>();
  for (const { summary, range, text } of all.sort((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)))) {
    if (isCrowded && !range.yearly && range.last < today) continue;
    dates.set(text, [...new Set([...(dates.get(text) ?? []), summary])].slice(0, 5));
  }
  if (dates.size === 0) throw new SpecError('VEVENT', 'no event of whole days is left to import');
  return dates;
}

export function importCalendar({ file, text }: Text, { now, name, timeZone, except = [] }: HolidayOptions): Imported {
  const stem = file === STANDARD_INPUT ? '' : parse(file).name;
  const object = convertedObject(HOLIDAY_CALENDAR.kind, { name: name ?? nameFrom(stem) }, {});
  const findings: Finding[] = [];
  const advice: string[] = [];
  const report = (severity: Finding['severity'], field: string, message: string): void => {
    findings.push(findingAt({ file, object }, severity, field, message));
  };
  const names = attempt(() => {
    if (!/^\s*BEGIN:VCALENDAR/i.test(text)) {
      throw new SpecError(
        'VCALENDAR',
        'the file does not start with BEGIN:VCALENDAR; is it a web page, and not the calendar?',
      );
    }
    const year = new Date(now).getUTCFullYear();
    const [from, to] = [Date.UTC(year, 0) / DAY, Date.UTC(year + YEARS_AHEAD + 1, 0) / DAY];
    const { title, events } = readCalendar(text, { timeZone, from, to });
    // Google publishes days such as Valentine's beside the public holidays.
    const daysOff = events.filter(({ description }) => !/^Observance(\n|$)/.test(description));
    if (daysOff.length < events.length)
      advice.push(`${file}: left out ${counted(events.length - daysOff.length, 'observance')}, which are working days`);
    const has = (words: string, part: string): boolean => words.toLowerCase().includes(part.toLowerCase());
    for (const part of except.filter((each) => !events.some(({ words }) => has(words, each)))) {
      report('warning', '--except', `no event has ${quote(part)}`);
    }
    const wanted = daysOff.filter(({ words }) => !except.some((part) => has(words, part)));
    const dates = datesOf(wanted, Math.floor(now / DAY) - 1, (message) => report('warning', 'VEVENT', message));
    object.metadata.name = name ?? nameFrom(stem, title);
    object.spec = { ...(title && { description: clip(title, 200) }), dates: [...dates.keys()] };
    return dates;
  });
  if (names instanceof SpecError) report('error', names.field, names.problem);
  else findings.push(...inspect([{ file, object }], { now, namespace: 'default' }).findings);
  if (names instanceof SpecError || findings.some(({ severity }) => severity === 'error'))
    return { objects: [], findings, advice };
  // In YAML each date has the names of its events beside it, for the reader to check.
  const dates = [...names].map(([date, summaries]) =>
    Object.assign(new Scalar(date), {
      comment: ` ${clip(printable(summaries.join('; ')), 120)}`.trimEnd() || undefined,
    }),
  );
  advice.push('to use a HolidayCalendar, name it in the excludeCalendars of a schedule');
  return { objects: [{ ...object, spec: { ...(object.spec as object), dates } }], findings, advice };
}
