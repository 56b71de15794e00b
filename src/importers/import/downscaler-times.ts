/**
 * Converts a downscaler's rule to schedules. The absolute dates in the rule divide the future into periods, and within
 * a period every week is the same.
 */
import { SpecError } from '../../api/problems.ts';
import { END_OF_TIME, formatTime, MINUTE } from '../../time/instants.ts';
import { parseZone, type Zone } from '../../time/zone.ts';
import type { Rule } from './downscaler-rules.ts';
import type { Span } from './downscaler-spans.ts';
import { type Timing, timingsOf } from './scalings.ts';
import { eachMinute, fillGaps, minuteOfWall, minutesUntil, schedulesOf, type Week } from './week.ts';

const FIELD = 'metadata.annotations';

interface Period {
  from: number;
  to: number;
  down: Week;
}

const recurs = ({ down }: Period): boolean => down.includes(true) && down.includes(false);
const isSame = (one: Week, other: Week): boolean => one.every((value, at) => value === other[at]);

function zoneOf(spans: Span[]): Zone {
  const zones = spans.flatMap(({ weekly }) => (weekly ? parseZone(weekly.timeZone, FIELD) : []));
  const [zone = parseZone(undefined, FIELD)] = zones;
  const other = zones.find(({ name }) => name !== zone.name);
  if (other) throw new SpecError(FIELD, `has spans in ${zone.name} and in ${other.name}, and a schedule has one zone`);
  return zone;
}

/**
 * Fills in the minutes for which the rule says nothing: the workload stays as it was. It is assumed to be up at first.
 */
function settled(decided: (boolean | undefined)[], before: Period | undefined): Week {
  if (!decided.includes(undefined)) return decided as Week;
  if (decided.includes(true) && !decided.includes(false)) {
    throw new SpecError(FIELD, 'scales down at times and never up, which has no counterpart; add an upscale-period');
  }
  const wasDown = before?.down[0] ?? false;
  if (before && (recurs(before) || decided.includes(!wasDown))) {
    throw new SpecError(
      FIELD,
      `leaves the workload as it happens to be on ${formatTime(before.to)}, which has no counterpart`,
    );
  }
  return decided.includes(false) ? fillGaps(decided) : eachMinute(() => wasDown);
}

function periodsOf({ spans, isDown }: Rule, now: number): { periods: Period[]; yields: boolean } {
  const cuts = spans.flatMap(({ from, to }) => [from, to]).filter((at) => at > now);
  const periods: Period[] = [];
  let yields = false;
  for (const to of [...new Set([...cuts, END_OF_TIME])].sort((a, b) => a - b)) {
    const before = periods.at(-1);
    const from = before?.to ?? now;
    const decided = eachMinute((minute) =>
      isDown((some) => some.some((span) => span.from <= from && from < span.to && (span.weekly?.has(minute) ?? true))),
    );
    const down = settled(decided, before);
    yields ||= down.some((value, at) => value && decided[at] === undefined);
    if (before && isSame(before.down, down)) before.to = to;
    else periods.push({ from, to, down });
  }
  return { periods, yields };
}

/** The longest duration that a schedule accepts. */
const MAX_DURATION = '36525d';

function single(from: number, to: number): Timing {
  const end = to === END_OF_TIME ? { duration: MAX_DURATION } : { endTime: formatTime(to) };
  return { schedule: { scheduleType: 'Once', startTime: formatTime(from), ...end } };
}

/** The weekly windows of a period. A window that is already open when the period starts gets a one-time schedule. */
function bounded({ from, to, down }: Period, zone: Zone, now: number): Timing[] {
  const bounds = {
    startTime: from > now ? formatTime(from) : undefined,
    endTime: to < END_OF_TIME ? formatTime(to) : undefined,
  };
  const timings = schedulesOf(down, zone.name).map((schedule) => ({ schedule: { ...schedule, ...bounds } }));
  const wall = Math.floor(zone.toWall(from) / MINUTE) * MINUTE;
  if (from === now || !down[minuteOfWall(wall)]) return timings;
  const closes = zone.toInstant(wall + minutesUntil(down, false, minuteOfWall(wall)) * MINUTE);
  return [...timings, single(from, Math.min(closes, to))];
}

/**
 * `yields` is true if at some times the downscaler leaves a workload that was scaled up by hand. Throws a SpecError.
 */
export function downTimings(rule: Rule, now: number, isUptime: boolean): { timings: Timing[]; yields: boolean } {
  const zone = zoneOf(rule.spans);
  const { periods, yields } = periodsOf(rule, now);
  const [only] = periods as [Period];
  if (periods.length === 1)
    return { timings: timingsOf(only.down, zone.name, isUptime ? 'Outside' : 'Inside'), yields };
  const isAllDown = ({ down }: Period): boolean => !down.includes(false);
  // The weekly windows continue through a period that is down all the time. The schedules then overlap, so the workload
  // does not scale up between the end of one and the start of the next.
  const weekly: Period[] = [];
  periods.forEach((period, index) => {
    const [last, before] = [weekly.at(-1), periods[index - 1]];
    if (!recurs(period)) return;
    if (last && before && last.to === before.from && isAllDown(before) && isSame(last.down, period.down))
      last.to = period.to;
    else weekly.push({ ...period });
  });
  const whole = periods.filter(isAllDown).map(({ from, to }) => single(from, to));
  return { timings: [...weekly.flatMap((period) => bounded(period, zone, now)), ...whole], yields };
}
