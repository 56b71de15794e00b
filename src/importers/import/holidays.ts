/** An iCalendar file as a HolidayCalendar. */
import { parse } from 'node:path';
import { Scalar } from 'yaml';
import { HOLIDAY_CALENDAR } from '../../api/holiday-calendar.ts';
import type { JsonMap } from '../../api/objects.ts';
import { attempt, clip, SpecError } from '../../api/problems.ts';
import { MOST_DATES } from '../../api/schedule.ts';
import { type Finding, findingAt, hasErrors } from '../../documents/findings.ts';
import { STANDARD_INPUT, type Text } from '../../documents/read.ts';
import { inspect } from '../../inspect/inspect.ts';
import { shellWord } from '../../text/commands.ts';
import { counted, printable } from '../../text/terminal.ts';
import type { DateRange } from '../../time/dates.ts';
import { DAY, formatTime } from '../../time/instants.ts';
import { convertedObject } from './conversion.ts';
import { type EventChoice, namesOf, sortEvents } from './holiday-events.ts';
import { type CalendarEvent, readCalendar } from './ical-events.ts';
import type { Imported } from './import.ts';

export interface HolidayOptions extends EventChoice {
  now: number;
  name?: string;
  timeZone?: string;
}

type Report = (severity: Finding['severity'], field: string, message: string) => void;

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

/** The names of the events, by their dates. */
type NamedDates = Map<string, string[]>;

/** Reports each event that cannot be read, so that one run names them all. */
function rangesOf(
  events: CalendarEvent[],
  report: Report,
  roundsToDay = false,
): { summary: string; range: DateRange }[] {
  const read = events.map((event) => ({ event, ranges: attempt(() => event.days(roundsToDay)) }));
  const partial = read.filter(({ ranges }) => !ranges).map(({ event }) => event);
  if (partial.length > 0)
    report('warning', 'VEVENT', `left out ${counted(partial.length, 'event')} with a time of day: ${namesOf(partial)}`);
  return read.flatMap(({ event: { summary }, ranges = [] }) => {
    if (!(ranges instanceof SpecError)) return ranges.map((range) => ({ summary, range }));
    const advice = summary && `. To import the other events, add --except ${shellWord(clip(printable(summary), 200))}`;
    report('error', ranges.field, ranges.problem + advice);
    return [];
  });
}

function namedDates(ranges: ReturnType<typeof rangesOf>, today: number, report: Report): NamedDates {
  const all = ranges.map((each) => ({ ...each, text: spell(each.range) }));
  const isCrowded = new Set(all.map(({ text }) => text)).size > MOST_DATES;
  if (isCrowded) report('warning', 'VEVENT', `left out the past, since a calendar holds ${MOST_DATES} dates`);
  const dates: NamedDates = new Map();
  for (const { summary, range, text } of all.sort((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)))) {
    if (isCrowded && !range.yearly && range.last < today) continue;
    dates.set(text, [...new Set([...(dates.get(text) ?? []), summary])].slice(0, 5));
  }
  return dates;
}

/** `workingDates` has single days with a year. A yearly event stays as it is, and the calendar's own check refuses it. */
function singleDays(ranges: ReturnType<typeof rangesOf>): ReturnType<typeof rangesOf> {
  return ranges.flatMap(({ summary, range }) => {
    const length = range.yearly ? 1 : Math.min(range.last - range.first + 1, MOST_DATES + 1);
    const days = Array.from({ length }, (_, at) => range.first + at);
    return days.map((day) => ({ summary, range: { ...range, first: day, last: day } }));
  });
}

/** In YAML each date has the names of its events beside it, for the reader to check. */
function commented(dates: NamedDates): Scalar[] {
  return [...dates].map(([date, summaries]) =>
    Object.assign(new Scalar(date), {
      comment: ` ${clip(printable(summaries.join('; ')), 120)}`.trimEnd() || undefined,
    }),
  );
}

export function importCalendar({ file, text }: Text, options: HolidayOptions): Imported {
  const { now, name, timeZone } = options;
  const stem = file === STANDARD_INPUT ? '' : parse(file).name;
  const object = convertedObject(HOLIDAY_CALENDAR.kind, { name: name ?? nameFrom(stem) }, {});
  const findings: Finding[] = [];
  const refused: Imported = { objects: [], findings, advice: [] };
  const report: Report = (severity, field, message) => {
    findings.push(findingAt({ file, object }, severity, field, message));
  };
  if (text.trim() === '') {
    report('error', 'VCALENDAR', 'the file is empty; did the download fail?');
    return refused;
  }
  if (!/^\s*BEGIN:VCALENDAR/i.test(text)) {
    report(
      'error',
      'VCALENDAR',
      'the file does not start with BEGIN:VCALENDAR; is it a web page, and not the calendar?',
    );
    return refused;
  }
  const year = new Date(now).getUTCFullYear();
  const [from, to] = [Date.UTC(year, 0) / DAY, Date.UTC(year + YEARS_AHEAD + 1, 0) / DAY];
  const calendar = attempt(() => readCalendar(text, { timeZone, from, to }));
  if (calendar instanceof SpecError) {
    report('error', calendar.field, calendar.problem);
    return refused;
  }
  const { title, events } = calendar;
  object.metadata.name = name ?? nameFrom(stem, title);
  const sorted = sortEvents(events, options, (field, message) => report('warning', field, message));
  const today = Math.floor(now / DAY) - 1;
  const dates = namedDates(rangesOf(sorted.daysOff, report), today, report);
  // A working day is often published with its office hours.
  const working = namedDates(singleDays(rangesOf(sorted.workingDays, report, true)), today, report);
  if (dates.size === 0 && !hasErrors(findings)) report('error', 'VEVENT', 'no event of whole days is left to import');
  if (hasErrors(findings)) return refused;

  const specWith = (listOf: (named: NamedDates) => unknown[]): JsonMap => ({
    ...(title && { description: clip(title, 200) }),
    dates: listOf(dates),
    ...(working.size > 0 && { workingDates: listOf(working) }),
  });
  const plain = { ...object, spec: specWith((named) => [...named.keys()]) };
  findings.push(...inspect([{ file, object: plain }], { now, namespace: 'default' }).findings);
  if (hasErrors(findings)) return refused;
  const { observances } = sorted;
  const skipped = `${file}: left out ${counted(observances.length, 'observance')}, which are not days off: ${namesOf(observances)}`;
  const usage = 'to use a HolidayCalendar, name it in the excludeCalendars of a schedule';
  const advice = observances.length > 0 ? [skipped, usage] : [usage];
  return { objects: [{ ...object, spec: specWith(commented) }], findings, advice };
}
