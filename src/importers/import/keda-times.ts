/** When a cron trigger of KEDA's is active: while its next `end` comes no later than its next `start`. */
import { quote, SpecError } from '../../api/problems.ts';
import { parseCron } from '../../time/cron.ts';
import { DAY, formatTime } from '../../time/instants.ts';
import { parseZone, UTC } from '../../time/zone.ts';
import { type ImportContext, warnOfClockChanges } from './conversion.ts';
import { type Timing, timingsOf } from './holds.ts';
import {
  carried,
  eachMinute,
  formatMinute,
  inWeek,
  slotsInWeek,
  stretchesOf,
  type Week,
  windowsBetween,
} from './week.ts';

interface CronTrigger {
  timezone: string;
  start: string;
  end: string;
}

export interface Activity {
  timings: Timing[];
  timeZone: string;
  /** Undefined unless all weeks are alike. */
  week?: Week;
}

/** Dates fall on the same weekdays again after 28 years. */
const HORIZON = 28 * 366 * DAY;
const MOST_TURNS = 20_000;

/** Where starts and ends take turns, KEDA's rule and ours agree. Throws a SpecError where they do not. */
function checkTurns({ start, end }: CronTrigger, field: string, now: number): void {
  const [starts, ends] = [parseCron(start, `${field}.start`).in(UTC), parseCron(end, `${field}.end`).in(UTC)];
  let opens = starts.next(now);
  if (opens === undefined) throw new SpecError(`${field}.start`, `${quote(start)} is never due`);
  for (let turn = 0; turn < MOST_TURNS && opens < now + HORIZON; turn++) {
    const closes = ends.next(opens - 1) ?? Number.POSITIVE_INFINITY;
    const next: number = starts.next(opens) ?? Number.POSITIVE_INFINITY;
    if (closes === opens || closes >= next || (ends.next(closes) as number) < next) {
      const day = formatTime(opens).slice(0, 10);
      throw new SpecError(field, `start and end do not take turns after ${day}; give each start one end`);
    }
    opens = next;
  }
}

/** Throws a SpecError. */
export function activityOf(trigger: CronTrigger, field: string, context: ImportContext): Activity {
  const { start, end, timezone } = trigger;
  const zone = parseZone(timezone, `${field}.timezone`);
  const [starts, ends] = (['start', 'end'] as const).map((key) => {
    warnOfClockChanges(trigger[key], zone, `${field}.${key}`, context);
    return slotsInWeek(trigger[key], `${field}.${key}`);
  });
  if (start === end) throw new SpecError(`${field}.end`, 'is the same as start, which KEDA refuses');
  const asWritten = [{ schedule: { cron: start, until: end, timeZone: timezone } }];
  if (!starts || !ends) {
    checkTurns(trigger, field, context.now);
    return { timings: asWritten, timeZone: zone.name };
  }
  const isEnd = (at: number): boolean | undefined => (starts[at] || ends[at] ? ends[at] : undefined);
  const active = carried(
    eachMinute((at) => isEnd(inWeek(at + 1))),
    -1,
  );
  const meant = windowsBetween(starts, ends);
  const [odd] = stretchesOf(eachMinute((at) => active[at] !== meant[at]));
  if (!odd && active.includes(false)) return { timings: asWritten, timeZone: zone.name, week: active };
  const stretch = odd
    ? `${active[odd[0]] ? '' : 'not '}active from ${odd.map(formatMinute).join(' to ')}`
    : 'always active';
  context.warn(field, `start and end do not take turns, so under KEDA it is ${stretch}, and so is this`);
  return { timings: timingsOf(active, timezone), timeZone: zone.name, week: active };
}

/**
 * Where one window closes as another opens, the first override may go before the second has come, and the Pods with it.
 * So of two that touch, the one with fewer replicas goes on under the other.
 */
export function withoutSeams(triggers: (Activity & { count: number })[]): (Timing & { count: number })[] {
  return triggers.flatMap(({ timings, timeZone, week, count }) => {
    const edges = week ? stretchesOf(week) : [];
    const touching = triggers.flatMap((other) => {
      if (!other.week || other.count < count || other.timeZone !== timeZone) return [];
      const touches = stretchesOf(other.week).some(([opens, closes]) =>
        edges.some(([start, end]) => start === closes || end === opens),
      );
      return touches ? [other.week] : [];
    });
    const joined = (at: number): boolean => [week, ...touching].some((each) => each?.[at]);
    return (touching.length > 0 ? timingsOf(eachMinute(joined), timeZone) : timings).map((timing) => ({
      ...timing,
      count,
    }));
  });
}
