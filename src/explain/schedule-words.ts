import cronstrue from 'cronstrue';
import { someOf } from '../api/problems.ts';
import type { Timetable } from '../forecast/timetable.ts';
import { withStepsSpeltOut } from '../text/cron-steps.ts';
import { counted } from '../text/terminal.ts';
import { formatWall, wallClock } from '../text/wall-clock.ts';
import { parseCron } from '../time/cron.ts';
import { cronWords } from '../time/cron-fields.ts';
import { formatDuration, parseDuration, parseDurationOrMinutes } from '../time/duration.ts';
import { everyInterval, expressionsOf } from '../time/slots.ts';
import { parseTime } from '../time/timestamp.ts';

const every = (interval: string): string => `every ${formatDuration(parseDuration(interval, ''))}`;

const MOST_TIMES_LISTED = 8;

/**
 * The times of day, if there are only a few and several share an hour. cronstrue would name that hour as if it were a
 * time.
 */
function timesOfDay(expression: string): string | undefined {
  const { minutes, hours } = parseCron(expression, '').fields;
  if (minutes.length === 1 || minutes.length * hours.length > MOST_TIMES_LISTED) return undefined;
  const times = hours.flatMap((hour) =>
    minutes.map((minute) => [hour, minute].map((part) => String(part).padStart(2, '0')).join(':')),
  );
  return `${times.slice(0, -1).join(', ')} and ${times.at(-1)}`;
}

function fieldsInWords(fields: string[]): string {
  const expression = fields.join(' ').toUpperCase();
  const times = timesOfDay(expression);
  try {
    const worded = times ? expression.replace(/^\S+ \S+/, '0 0') : expression;
    const words = cronstrue.toString(worded, { use24HourTimeFormat: true }).replace('00:00', times ?? '$&');
    const daily = /^At [\d:, and]+$/.test(words) ? ' every day' : '';
    return words.charAt(0).toLowerCase() + words.slice(1).replaceAll(', only ', ', ') + daily;
  } catch {
    // cronstrue knows fewer forms than a schedule takes.
    return `at the times of "${expression}"`;
  }
}

export function cronInWords(expression: string): string {
  const interval = everyInterval(expression);
  if (interval !== undefined) return every(interval);
  const fields = cronWords(expression).map((field, position) =>
    /(^|,)[*?](\/0*1)?(,|$)/.test(field) ? '*' : withStepsSpeltOut(field, position),
  );
  if (!parseCron(expression, '').fields.eitherDay) return fieldsInWords(fields);
  // cronstrue joins a date and a weekday with "and", which reads as if both had to hold.
  return `${fieldsInWords(fields.with(4, '*'))}, and also ${fieldsInWords(fields.with(2, '*'))}`;
}

function slotsInWords({ schedule, calendar }: Timetable, start: number | undefined, createdAt: number): string {
  const { type, zone } = calendar;
  const crons = expressionsOf(schedule).map(([expression]) => cronInWords(expression));
  const recurring = crons.join('; and ') || every(schedule.repeatInterval ?? '1h');
  const origin = start === undefined ? 'its creation' : formatWall(start, zone);
  const { weekday, time } = wallClock(start ?? createdAt, zone);
  const { every: count = 1 } = schedule;
  switch (type) {
    case 'Once':
      return `once, on ${origin}`;
    case 'ImmediatelyOnce':
      return start === undefined ? 'once, when it is created' : `once, on ${origin} or when it is created, if later`;
    case 'Immediately':
      return `when it is created${start === undefined ? '' : ` (not before ${origin})`}, then ${recurring}`;
    case 'Daily':
      return `every ${count > 1 ? `${count} days` : 'day'} at ${time}, counted from ${origin}`;
    case 'Weekly':
      return `every ${count > 1 ? `${count} weeks on ` : ''}${weekday} at ${time}, counted from ${origin}`;
    case 'Cron':
      return start === undefined ? recurring : `${recurring}, from ${origin}`;
    default:
      return `${recurring}, counted from ${origin}`;
  }
}

/** A schedule in sentences, the first of which says when it is due. */
export function scheduleInWords(timetable: Timetable, createdAt: number): string[] {
  const { schedule, calendar, role } = timetable;
  const { zone, endTime, offset, scheduleWindow } = calendar;
  const { startTime, duration, until, eligibleDays, excludeDates, maxCount } = schedule;
  const start = startTime === undefined ? undefined : parseTime(startTime, zone, '');
  const slots = slotsInWords(timetable, start, createdAt);
  const grace = scheduleWindow && formatDuration(scheduleWindow);
  const opensGate = role === 'deploy' || role === 'gate';
  const { maxInterval, enabled = true } = schedule.staggered ?? {};
  const stagger = timetable.gate
    ? enabled && maxInterval && `the gate of each object opens after a delay of its own, below ${maxInterval}`
    : offset && `everything comes ${formatDuration(offset)} later`;
  return [
    `${slots.charAt(0).toUpperCase()}${slots.slice(1)} (${zone.name}).`,
    duration && `Each window lasts ${formatDuration(parseDurationOrMinutes(duration, ''))}.`,
    until && `Each window closes ${cronInWords(until).replace(/^(?=every)/, 'at the next of: ')}.`,
    eligibleDays && `Only on ${eligibleDays.join(', ')}.`,
    excludeDates?.length && `Not on ${someOf(excludeDates, 6)}.`,
    calendar.holidays.length &&
      `Not on the dates of ${someOf(
        calendar.holidays.map(({ name }) => name),
        8,
      )}.`,
    calendar.inside && 'The targets are held between these windows.',
    stagger && `Staggered: ${stagger}.`,
    grace && opensGate && `Each slot lets changes roll out for ${grace}.`,
    grace && !opensGate && role !== 'destroy' && `A slot is missed if it cannot start within ${grace}.`,
    schedule.catchUp === 'All' && 'After an outage, every slot that is not missed runs, oldest first.',
    maxCount && `Stops after ${counted(maxCount, 'run')}.`,
    endTime && `Ends on ${formatWall(endTime, zone)}.`,
  ].filter((sentence): sentence is string => typeof sentence === 'string' && sentence !== '');
}
