/** Times as the user of a terminal reads and types them. */
import { Option } from 'commander';
import type { Span } from '../../operate/past-slots.ts';
import { formatWall, wallClock } from '../../text/wall-clock.ts';
import { formatDuration } from '../../time/duration.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../time/instants.ts';
import { parseTime } from '../../time/timestamp.ts';
import type { Zone } from '../../time/zone.ts';

/** Matches a timestamp. It also matches text in backticks or quotes, so that timestamps inside it can be skipped. */
const INSTANT_OR_QUOTE = /`[^`]*`|"[^"]*"|\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z/g;

/** Converts the RFC 3339 times in a text to local times in `zone`. */
export function inZone(text: string, zone: Zone): string {
  return text.replace(INSTANT_OR_QUOTE, (found) =>
    /^\d/.test(found) && Date.parse(found) >= 0 ? formatWall(Date.parse(found), zone) : found,
  );
}

/** `in 2h5m` or `3d ago`, to its two largest units. */
export function fromNow(time: string, now: number): string {
  const distance = Math.abs(Date.parse(time) - now);
  const unit = distance >= DAY ? HOUR : distance >= HOUR ? MINUTE : SECOND;
  const words = formatDuration(Math.round(distance / unit) * unit);
  return Date.parse(time) > now ? `in ${words}` : `${words} ago`;
}

/** The day, minute or second that a text names. A bare `02:00` is the last time that the clock showed it. */
export function spanOf(given: string, zone: Zone, now: number, flag: string): Span {
  const dateAfter = (days: number): string =>
    new Date(Date.parse(wallClock(now, zone).date) + days * DAY).toISOString().slice(0, 10);
  const days = ['yesterday', 'today', 'tomorrow'];
  const text = given
    .trim()
    // Accept a leading weekday, as in `Mon 2027-03-01 08:00`, which is how the verbs print times.
    .replace(/^(mon|tue|wed|thu|fri|sat|sun) +(?=\d{4})/i, '')
    .replace(/^(yesterday|today|tomorrow)\b/i, (day) => dateAfter(days.indexOf(day.toLowerCase()) - 1));
  const isClock = /^\d\d?:\d\d(:\d\d)?$/.test(text);
  const today = parseTime(isClock ? `${dateAfter(0)} ${text}` : text, zone, flag);
  const from = isClock && today > now ? parseTime(`${dateAfter(-1)} ${text}`, zone, flag) : today;
  if (!text.includes(':')) return { from, to: zone.toInstant(Date.parse(text) + DAY) };
  return { from, to: from + (/(^|[T ])\d\d?:\d\d:\d\d/i.test(text) ? SECOND : MINUTE) };
}

/** The flags that name one run or slot. */
export const slotOptions = (): Option[] => [
  new Option('--run <run>', 'the name of a run, as `status` and `why` show it'),
  new Option('--at <time>', 'a slot or its day: 02:30, "yesterday 02:30" or 2027-03-01').conflicts('run'),
];
