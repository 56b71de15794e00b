/** A downscaler's rule as our schedules. Its dates cut the future into eras, in each of which all weeks are alike. */
import { SpecError } from '../../api/problems.ts';
import { END_OF_TIME, formatTime, MINUTE } from '../../time/instants.ts';
import { parseZone, type Zone } from '../../time/zone.ts';
import type { Rule } from './downscaler-rules.ts';
import type { Span } from './downscaler-spans.ts';
import { type Timing, timingsOf } from './holds.ts';
import { carried, eachMinute, minuteOfWall, minutesUntil, schedulesOf, type Week } from './week.ts';

const FIELD = 'metadata.annotations';

interface Era {
  from: number;
  to: number;
  down: Week;
}

const recurs = ({ down }: Era): boolean => down.includes(true) && down.includes(false);
const isSame = (one: Week, other: Week): boolean => one.every((value, at) => value === other[at]);

function zoneOf(spans: Span[]): Zone {
  const zones = spans.flatMap(({ weekly }) => (weekly ? parseZone(weekly.timeZone, FIELD) : []));
  const [zone = parseZone(undefined, FIELD)] = zones;
  const other = zones.find(({ name }) => name !== zone.name);
  if (other) throw new SpecError(FIELD, `has spans in ${zone.name} and in ${other.name}, and a schedule has one zone`);
  return zone;
}

/** A minute that decides nothing leaves the workload as it was. It is taken to be up to begin with. */
function settled(decided: (boolean | undefined)[], before: Era | undefined): Week {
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
  return decided.includes(false) ? carried(decided) : eachMinute(() => wasDown);
}

function erasOf({ spans, isDown }: Rule, now: number): { eras: Era[]; yields: boolean } {
  const cuts = spans.flatMap(({ from, to }) => [from, to]).filter((at) => at > now);
  const eras: Era[] = [];
  let yields = false;
  for (const to of [...new Set([...cuts, END_OF_TIME])].sort((a, b) => a - b)) {
    const before = eras.at(-1);
    const from = before?.to ?? now;
    const decided = eachMinute((minute) =>
      isDown((some) => some.some((span) => span.from <= from && from < span.to && (span.weekly?.has(minute) ?? true))),
    );
    const down = settled(decided, before);
    yields ||= down.some((value, at) => value && decided[at] === undefined);
    if (before && isSame(before.down, down)) before.to = to;
    else eras.push({ from, to, down });
  }
  return { eras, yields };
}

/** The longest duration there is. */
const FOR_GOOD = '36525d';

function single(from: number, to: number): Timing {
  const end = to === END_OF_TIME ? { duration: FOR_GOOD } : { endTime: formatTime(to) };
  return { schedule: { scheduleType: 'Once', startTime: formatTime(from), ...end } };
}

/** The weekly windows from `from` to `to`. One that is open at `from` has no slot after it, so it is given apart. */
function bounded({ from, to, down }: Era, zone: Zone, now: number): Timing[] {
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

/** `yields`: some of the time, the downscaler leaves alone what a person scales up. Throws a SpecError. */
export function downTimings(rule: Rule, now: number, isUptime: boolean): { timings: Timing[]; yields: boolean } {
  const zone = zoneOf(rule.spans);
  const { eras, yields } = erasOf(rule, now);
  const [only] = eras as [Era];
  if (eras.length === 1) return { timings: timingsOf(only.down, zone.name, isUptime ? 'Outside' : 'Inside'), yields };
  const isAllDown = ({ down }: Era): boolean => !down.includes(false);
  // Weekly windows go on under a stretch that is all down, so that nothing wakes as one hands over to the other.
  const weekly: Era[] = [];
  eras.forEach((era, index) => {
    const [last, before] = [weekly.at(-1), eras[index - 1]];
    if (!recurs(era)) return;
    if (last && before && last.to === before.from && isAllDown(before) && isSame(last.down, era.down)) last.to = era.to;
    else weekly.push({ ...era });
  });
  const whole = eras.filter(isAllDown).map(({ from, to }) => single(from, to));
  return { timings: [...weekly.flatMap((era) => bounded(era, zone, now)), ...whole], yields };
}
