/** The time spans of kube-downscaler and of GoKubeDownscaler, which look alike and are not always read alike. */
import { quote, SpecError } from '../../api/problems.ts';
import { WEEKDAYS } from '../../time/days.ts';
import { END_OF_TIME } from '../../time/instants.ts';
import { parseTime } from '../../time/timestamp.ts';
import { UTC } from '../../time/zone.ts';
import { DAY_MINUTES } from './week.ts';

export const DOWNSCALERS = ['kube-downscaler', 'gokubedownscaler'] as const;
export type Downscaler = (typeof DOWNSCALERS)[number];

/** The time from `from` up to `to`. With `weekly`, only certain minutes of each week in that time. */
export interface Span {
  from: number;
  to: number;
  weekly?: { timeZone: string; has(minute: number): boolean };
}

export const ALWAYS: Span = { from: 0, to: END_OF_TIME };

/** The downscaler itself would reject the annotation, which suggests that it was written for the other downscaler. */
export class RejectedByTool extends SpecError {}

export interface SpanReading {
  tool: Downscaler;
  field: string;
  /** The controller's `DEFAULT_TIMEZONE`. */
  defaultZone?: string;
}

const WEEKLY = /^(?:([a-z]{3})-([a-z]{3})\s+)?(\d\d):([0-5]\d)-(\d\d):([0-5]\d)(?:\s+([\w/+-]+))?$/i;
const INSTANT = String.raw`(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))`;
const ABSOLUTE = new RegExp(`^${INSTANT} *- *${INSTANT}$`);
const OPEN = new RegExp(`^(from|until) *-? *${INSTANT}$`);

const weekdayNamed = (name = ''): number =>
  WEEKDAYS.findIndex((day) => day.slice(0, 3).toLowerCase() === name.toLowerCase());

function weeklySpan(text: string, { tool, field, defaultZone }: SpanReading): Span | undefined {
  const [, firstName, lastName, ...rest] = WEEKLY.exec(text) ?? [];
  if (rest.length === 0) return undefined;
  const timeZone = rest[4] ?? defaultZone;
  if (!firstName)
    throw new SpecError(field, `${quote(text)} leaves its days to DEFAULT_WEEKFRAME; write them, as in Mon-Fri`);
  if (!timeZone)
    throw new SpecError(field, `${quote(text)} leaves its zone to DEFAULT_TIMEZONE; give that as --time-zone`);
  const [first, last] = [weekdayNamed(firstName), weekdayNamed(lastName)];
  const [start, end] = [0, 2].map((at) => Number(rest[at]) * 60 + Number(rest[at + 1])) as [number, number];
  if (first < 0 || last < 0 || Math.max(start, end) >= 25 * 60) return undefined;
  const has = (minute: number): boolean => {
    const [day, time] = [Math.floor(minute / DAY_MINUTES), minute % DAY_MINUTES];
    if ((day - first + 7) % 7 > (last - first + 7) % 7) return false;
    // A span such as 20:00-06:00 never continues into the next day. GoKubeDownscaler reads it as the evening and the
    // morning of the same day, and kube-downscaler as empty.
    return start > end ? tool === 'gokubedownscaler' && (time >= start || time < end) : time >= start && time < end;
  };
  return { ...ALWAYS, weekly: { timeZone, has } };
}

function spanOf(text: string, reading: SpanReading): Span | undefined {
  const instant = (time: string): number => parseTime(time, UTC, reading.field);
  const [, from, to] = ABSOLUTE.exec(text) ?? [];
  if (from && to) return { from: instant(from), to: instant(to) };
  const [, side, time] = OPEN.exec(text) ?? [];
  if (time && reading.tool === 'gokubedownscaler')
    return { ...ALWAYS, [side === 'from' ? 'from' : 'to']: instant(time) };
  return weeklySpan(text, reading);
}

/** Throws a SpecError. */
export function parseSpans(value: string, reading: SpanReading): Span[] {
  return value.split(',').flatMap((item) => {
    const text = item.trim();
    if (/^(always|true)$/i.test(text)) return ALWAYS;
    if (/^(never|false)$/i.test(text)) return [];
    const span = spanOf(text, reading);
    if (span) return span;
    const forms = '"Mon-Fri 07:30-20:30 Europe/Berlin" or "2027-03-01T00:00:00+00:00-2027-03-02T00:00:00+00:00"';
    throw new RejectedByTool(reading.field, `${quote(text)} is not a time span, such as ${forms}`);
  });
}
