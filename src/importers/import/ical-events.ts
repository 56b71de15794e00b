/** The whole days that the events of an iCalendar file take up. */
import { runInNewContext } from 'node:vm';
import ICAL from 'ical.js';
import { clip, quote, SpecError } from '../../api/problems.ts';
import type { DateRange } from '../../time/dates.ts';
import { DAY, dayOfDate, MINUTE } from '../../time/instants.ts';
import { parseZone, type Zone } from '../../time/zone.ts';

type Component = InstanceType<typeof ICAL.Component>;
type Event = InstanceType<typeof ICAL.Event>;
type Time = InstanceType<typeof ICAL.Time>;

export interface CalendarEvent {
  summary: string;
  description: string;
  /** Its summary, description and categories, to search in. */
  words: string;
  /** Undefined if it takes only part of a day. Throws a SpecError. */
  days(): DateRange[] | undefined;
}

export interface Reading {
  /** The zone of times in UTC, in place of the one that the file names. */
  timeZone?: string;
  /** The days between which a recurring event is written out. */
  from: number;
  to: number;
}

// Publishers often leave VALUE=DATE out.
ICAL.design.strict = false;

/** In milliseconds. ical.js loops forever on a recurrence rule that no day matches. */
const EXPANSION_TIMEOUT = 2000;

const textOf = (component: Component, name: string): string => String(component.getFirstPropertyValue(name) ?? '');

/** Runs a call into ical.js, and reports anything that it throws as a SpecError about the file. */
function reading<T>(field: string, step: () => T, timeout?: number): T {
  try {
    return timeout ? runInNewContext('step()', { step }, { timeout }) : step();
  } catch (error) {
    if (error instanceof SpecError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    const isEndless = code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw new SpecError(field, isEndless ? 'its RRULE gives no next day' : `cannot be read: ${clip(message, 200)}`);
  }
}

/** ical.js would take 30 February for 2 March. */
function checkDates(component: Component, field: string): void {
  if (!component.hasProperty('dtstart')) throw new SpecError(field, 'has no DTSTART');
  for (const name of ['dtstart', 'dtend']) {
    const written = component.getFirstProperty(name)?.jCal[3];
    if (written === undefined) continue;
    const [, year, month, date] = /^([1-9]\d{3})-(\d\d)-(\d\d)(?:T|$)/.exec(written) ?? [];
    if (dayOfDate(Number(year), Number(month), Number(date)) === undefined) {
      throw new SpecError(field, `its ${name.toUpperCase()} is not a date, such as 20271225`);
    }
  }
}

/** True of an event that is on the same dates of every year, from now on. */
function isYearly({ component, startDate }: Event, { first, last }: DateRange, { from }: Reading): boolean {
  const [rule, another] = component.getAllProperties('rrule').map((each) => each.getFirstValue());
  if (!(rule instanceof ICAL.Recur) || another || ['rdate', 'exdate'].some((name) => component.hasProperty(name)))
    return false;
  const own: Record<string, number> = { BYMONTH: startDate.month, BYMONTHDAY: startDate.day };
  const addsNothing = Object.entries(rule.parts).every(([part, values]) => String(values) === String(own[part]));
  // An event that spans the end of February has different dates in leap years.
  const staysInPlace = first === last || (last - first < 28 && startDate.month !== 2);
  return (
    rule.freq === 'YEARLY' &&
    rule.interval === 1 &&
    !rule.isFinite() &&
    addsNothing &&
    staysInPlace &&
    first < from + 366
  );
}

function eventsOf(calendar: Component, options: Reading): CalendarEvent[] {
  let zone: Zone | undefined;
  /** A time in a zone of its own is read by that zone's clock. */
  const wallOf = (time: Time): number => {
    const wall = Date.UTC(time.year, time.month - 1, time.day, time.hour, time.minute, time.second);
    if (time.isDate || time.zone !== ICAL.Timezone.utcTimezone) return wall;
    zone ??= parseZone(options.timeZone ?? textOf(calendar, 'x-wr-timezone'), 'X-WR-TIMEZONE');
    return zone.toWall(wall);
  };
  const components = calendar.getAllSubcomponents('vevent');
  /** Occurrences that were moved or cancelled, by UID. Each is an event of its own. */
  const exceptions = new Map<string, Component[]>();
  for (const component of components.filter((each) => each.hasProperty('recurrence-id'))) {
    const uid = textOf(component, 'uid');
    exceptions.set(uid, [...(exceptions.get(uid) ?? []), component]);
  }

  const daysOf = (component: Component, field: string): DateRange[] | undefined => {
    checkDates(component, field);
    const event = new ICAL.Event(component, { exceptions: [] });
    const [start, end] = [wallOf(event.startDate), wallOf(event.endDate)];
    if (end < start) throw new SpecError(field, 'ends before it starts');
    // Outlook writes a whole day from midnight to midnight, and others to 23:59.
    const isWhole = start % DAY === 0 && (end + MINUTE) % DAY <= MINUTE && (event.startDate.isDate || end > start);
    if (!isWhole) return undefined;
    // The end is the day after the last. Some publishers give one day the same start and end.
    const length = Math.max(1, Math.round((end - start) / DAY));
    const dayOf = (time: Time): number => Math.round(wallOf(time) / DAY);
    const from = (first: number): DateRange => ({ first, last: first + length - 1, yearly: false });
    const once = from(start / DAY);
    if (!event.isRecurring() || event.isRecurrenceException()) return [once];
    const changed = (exceptions.get(event.uid) ?? []).map((each) =>
      dayOf(each.getFirstPropertyValue('recurrence-id') as Time),
    );
    if (changed.length === 0 && isYearly(event, once, options)) return [{ ...once, yearly: true }];
    // Without an RRULE, ical.js gives the RDATEs alone.
    const starts = new Set(component.hasProperty('rrule') ? [] : [once.first]);
    const expand = (): void => {
      const occurrences = event.iterator();
      for (let next = occurrences.next(); next && dayOf(next) < options.to; next = occurrences.next())
        starts.add(dayOf(next));
    };
    reading(field, expand, EXPANSION_TIMEOUT);
    return [...starts].filter((day) => day + length > options.from && !changed.includes(day)).map(from);
  };

  return components
    .filter((component) => textOf(component, 'status').trim().toUpperCase() !== 'CANCELLED')
    .map((component) => {
      const [summary, description] = [textOf(component, 'summary').trim(), textOf(component, 'description')];
      const categories = component.getAllProperties('categories').flatMap((each) => each.getValues());
      const field = `the event ${quote(summary)}`;
      const words = [summary, description, ...categories].join('\n');
      return { summary, description, words, days: () => reading(field, () => daysOf(component, field)) };
    });
}

/** Throws a SpecError. */
export function readCalendar(text: string, options: Reading): { title: string; events: CalendarEvent[] } {
  return reading('VCALENDAR', () => {
    const lines = text
      .replace(/\r\n?/g, '\n')
      .replace(/\n[ \t]/g, '')
      .split('\n');
    const parsed = ICAL.parse(lines.map((line) => line.trim()).join('\n'));
    // A file may hold several.
    const calendars: Component[] = (typeof parsed[0] === 'string' ? [parsed] : parsed).map(
      (each: unknown[]) => new ICAL.Component(each),
    );
    const title = calendars.map((calendar) => textOf(calendar, 'x-wr-calname')).find(Boolean) ?? '';
    return { title, events: calendars.flatMap((calendar) => eventsOf(calendar, options)) };
  });
}
