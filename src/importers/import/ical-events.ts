/** Reads an iCalendar file one event at a time, so that a mistake in one event does not make the others unreadable. */
import ICAL from 'ical.js';
import { clip, quote, SpecError } from '../../api/problems.ts';
import type { DateRange } from '../../time/dates.ts';
import { type Component, daysOf, type Reading, type WallClock, wallClock } from './ical-days.ts';

export interface CalendarEvent {
  summary: string;
  description: string;
  categories: string[];
  /** Undefined if it takes only part of a day, unless `roundsToDay` counts that as the day. Throws a SpecError. */
  days(roundsToDay: boolean): DateRange[] | undefined;
}

// Publishers often leave VALUE=DATE out.
ICAL.design.strict = false;

/** Runs a call into ical.js, and reports anything that it throws as a SpecError. */
function reading<T>(field: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (error instanceof SpecError) throw error;
    throw new SpecError(field, `cannot be read: ${clip((error as Error).message, 200)}`);
  }
}

/** The lines of one VCALENDAR without its events, and the lines inside each event without its alarms. */
interface CalendarLines {
  own: string[];
  events: string[][];
}

/** A file may hold several calendars. */
function splitCalendars(text: string): CalendarLines[] {
  const unfolded = text.replace(/\r\n?/g, '\n').replace(/\n[ \t]/g, '');
  const calendars: CalendarLines[] = [];
  const open: string[] = [];
  for (const line of unfolded.split('\n').flatMap((each) => each.trim() || [])) {
    const [, edge, name = ''] = /^(BEGIN|END):(.*)$/.exec(line.toUpperCase()) ?? [];
    if (edge === 'BEGIN') open.push(name);
    const isMisplaced = edge === 'BEGIN' ? name === 'VEVENT' && open.length !== 2 : edge && name !== open.at(-1);
    if (open[0] !== 'VCALENDAR' || isMisplaced) throw new Error(`${quote(line)} is out of place; is an END missing?`);
    if (edge === 'BEGIN' && open.length === 1) calendars.push({ own: [], events: [] });
    const { own, events } = calendars.at(-1) as CalendarLines;
    if (open[1] !== 'VEVENT') own.push(line);
    else if (open.length === 2 && edge === 'BEGIN') events.push([]);
    else if (open.length === 2 && !edge) events.at(-1)?.push(line);
    if (edge === 'END') open.pop();
  }
  if (open.length > 0) throw new Error(`it ends before END:${open.at(-1)}; was the download cut short?`);
  return calendars;
}

const textOf = (component: Component, name: string): string => String(component.getFirstPropertyValue(name) ?? '');

/** The calendar is the parent, because it has the definitions of the time zones. */
const eventFrom = (lines: string[], calendar: Component): Component =>
  new ICAL.Component(ICAL.parse(['BEGIN:VEVENT', ...lines, 'END:VEVENT'].join('\n')), calendar);

const TEXT_LINE = /^(SUMMARY|DESCRIPTION|CATEGORIES|STATUS|UID)(;[^:]*)?:/i;
const RULE_LINE = /^RRULE(;[^:]*)?:/i;

function eventsOf(events: string[][], calendar: Component, wallOf: WallClock, options: Reading): CalendarEvent[] {
  const all = events.map((lines) => {
    const texts = lines.filter((line) => TEXT_LINE.test(line));
    const changes = lines.filter((line) => /^RECURRENCE-ID[;:]/i.test(line));
    return { lines, changes, about: eventFrom(texts, calendar) };
  });
  /** The RECURRENCE-ID lines of the occurrences that were moved or cancelled, by UID. Each is an event of its own. */
  const exceptions = new Map<string, string[]>();
  for (const { about, changes } of all.filter(({ changes }) => changes.length > 0)) {
    const uid = textOf(about, 'uid');
    exceptions.set(uid, [...(exceptions.get(uid) ?? []), ...changes]);
  }
  return all
    .filter(({ about }) => textOf(about, 'status').trim().toUpperCase() !== 'CANCELLED')
    .map(({ lines, changes, about }) => {
      const summary = textOf(about, 'summary').trim();
      const field = `the event ${quote(summary)}`;
      const days = (roundsToDay: boolean): DateRange[] | undefined => {
        const component = eventFrom(
          lines.filter((line) => !RULE_LINE.test(line)),
          calendar,
        );
        const rules = lines.filter((line) => RULE_LINE.test(line)).map((line) => line.replace(RULE_LINE, ''));
        const changed = eventFrom(exceptions.get(textOf(about, 'uid')) ?? [], calendar);
        const isException = changes.length > 0;
        return daysOf(
          { component, rules, changed: changed.getAllProperties(), isException, roundsToDay, field },
          wallOf,
          options,
        );
      };
      return {
        summary,
        description: textOf(about, 'description'),
        categories: about.getAllProperties('categories').flatMap((each) => each.getValues()),
        days: (roundsToDay) => reading(field, () => days(roundsToDay)),
      };
    });
}

/** Throws a SpecError. */
export function readCalendar(text: string, options: Reading): { title: string; events: CalendarEvent[] } {
  return reading('VCALENDAR', () => {
    const calendars = splitCalendars(text).map(({ own, events }) => {
      const calendar = new ICAL.Component(ICAL.parse(own.join('\n')));
      const wallOf = wallClock(options.timeZone ?? textOf(calendar, 'x-wr-timezone'));
      return { title: textOf(calendar, 'x-wr-calname'), events: eventsOf(events, calendar, wallOf, options) };
    });
    return {
      title: calendars.find(({ title }) => title)?.title ?? '',
      events: calendars.flatMap(({ events }) => events),
    };
  });
}
