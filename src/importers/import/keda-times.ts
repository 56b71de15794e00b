/** When a cron trigger of KEDA's is active: while its next `end` comes no later than its next `start`. */
import { quote, SpecError } from '../../api/problems.ts';
import { parseCron } from '../../time/cron.ts';
import { DAY, formatTime } from '../../time/instants.ts';
import { parseZone, UTC } from '../../time/zone.ts';
import { type ImportContext, warnOfClockChanges } from './conversion.ts';
import { type Timing, timingsOf } from './scalings.ts';
import {
  eachMinute,
  fillGaps,
  formatMinute,
  intervalsOf,
  inWeek,
  slotsInWeek,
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
const MAX_WINDOWS_CHECKED = 20_000;

/** KEDA's rule equals `cron` with `until` only if starts and ends alternate. Throws a SpecError if they do not. */
function checkAlternation({ start, end }: CronTrigger, field: string, now: number): void {
  const [starts, ends] = [parseCron(start, `${field}.start`).in(UTC), parseCron(end, `${field}.end`).in(UTC)];
  let opens = starts.next(now);
  if (opens === undefined) throw new SpecError(`${field}.start`, `${quote(start)} is never due`);
  for (let turn = 0; turn < MAX_WINDOWS_CHECKED && opens < now + HORIZON; turn++) {
    const closes = ends.next(opens - 1) ?? Number.POSITIVE_INFINITY;
    const next: number = starts.next(opens) ?? Number.POSITIVE_INFINITY;
    if (closes === opens || closes >= next || (ends.next(closes) as number) < next) {
      const day = formatTime(opens).slice(0, 10);
      throw new SpecError(field, `start and end do not alternate after ${day}; give each start one end`);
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
    checkAlternation(trigger, field, context.now);
    return { timings: asWritten, timeZone: zone.name };
  }
  const isEnd = (at: number): boolean | undefined => (starts[at] || ends[at] ? ends[at] : undefined);
  const active = fillGaps(
    eachMinute((at) => isEnd(inWeek(at + 1))),
    -1,
  );
  const meant = windowsBetween(starts, ends);
  const [odd] = intervalsOf(eachMinute((at) => active[at] !== meant[at]));
  if (!odd && active.includes(false)) return { timings: asWritten, timeZone: zone.name, week: active };
  const stretch = odd
    ? `${active[odd[0]] ? '' : 'not '}active from ${odd.map(formatMinute).join(' to ')}`
    : 'always active';
  context.warn(
    field,
    `start and end do not alternate, so under KEDA the trigger is ${stretch}; the imported schedule does the same`,
  );
  return { timings: timingsOf(active, timezone), timeZone: zone.name, week: active };
}

/**
 * Makes adjacent windows overlap. If one window closed just as the next opened, the first override could end before the
 * second began, and the Pods would be scaled down in between. So the window with fewer replicas is extended over the
 * other.
 */
export function overlapAdjacentWindows(triggers: (Activity & { count: number })[]): (Timing & { count: number })[] {
  return triggers.flatMap(({ timings, timeZone, week, count }) => {
    const edges = week ? intervalsOf(week) : [];
    const touching = triggers.flatMap((other) => {
      if (!other.week || other.count < count || other.timeZone !== timeZone) return [];
      const touches = intervalsOf(other.week).some(([opens, closes]) =>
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
