/**
 * Each tool has its own rules for when something is on. An importer evaluates them for every minute of a week in local
 * time, and this file converts the result to schedules.
 */
import type { Schedule } from '../../api/schedule.ts';
import { parseCron } from '../../time/cron.ts';
import { WEEKDAYS } from '../../time/days.ts';
import { DAY, MINUTE, weekdayOf } from '../../time/instants.ts';

export const DAY_MINUTES = 24 * 60;
export const WEEK_MINUTES = 7 * DAY_MINUTES;

/** Whether something is on, for each minute from Sunday 00:00. */
export type Week = boolean[];

export const inWeek = (minute: number): number => ((minute % WEEK_MINUTES) + WEEK_MINUTES) % WEEK_MINUTES;

export function eachMinute<T>(valueAt: (minute: number) => T): T[] {
  return Array.from({ length: WEEK_MINUTES }, (_, minute) => valueAt(minute));
}

export function minuteOfWall(wall: number): number {
  return weekdayOf(Math.floor(wall / DAY)) * DAY_MINUTES + Math.floor((wall % DAY) / MINUTE);
}

const partsOf = (minute: number): [minute: number, hour: number, weekday: number] => [
  minute % 60,
  Math.floor(minute / 60) % 24,
  Math.floor(minute / DAY_MINUTES),
];

export function formatMinute(minute: number): string {
  const [minutes, hours, weekday] = partsOf(inWeek(minute));
  return `${WEEKDAYS[weekday]?.slice(0, 3)} ${[hours, minutes].map((part) => String(part).padStart(2, '0')).join(':')}`;
}

/** The minutes at which an expression is due; undefined if they differ from week to week. Throws a SpecError. */
export function slotsInWeek(expression: string, field: string): Week | undefined {
  const { minutes, hours, dates, months, weekdays, eitherDay } = parseCron(expression, field).fields;
  const days = new Set(weekdays.map((entry) => Math.floor(entry / 6)));
  const isWeekly = dates.filter(Boolean).length === 31 && months.length === 12 && weekdays.length === 5 * days.size;
  if (!isWeekly || weekdays.some((entry) => entry % 6 === 0)) return undefined;
  return eachMinute((at) => {
    const [minute, hour, weekday] = partsOf(at);
    return (eitherDay || days.has(weekday)) && hours.includes(hour) && minutes.includes(minute);
  });
}

/** Fills each undefined minute with the nearest earlier value, or with the nearest later value if `direction` is -1. */
export function fillGaps(values: (boolean | undefined)[], direction: 1 | -1 = 1): Week {
  const week = eachMinute(() => false);
  let value = false;
  for (let step = 0; step < 2 * WEEK_MINUTES; step++) {
    const at = inWeek(step * direction);
    value = values[at] ?? value;
    week[at] = value;
  }
  return week;
}

/** The minutes in which a schedule with `cron` (starts) and `until` (ends) has an open window. */
export function windowsBetween(starts: Week, ends: Week): Week {
  return fillGaps(eachMinute((at) => (starts[at] || ends[at] ? starts[at] : undefined)));
}

/** How many minutes after `from` a week next has `value`. It must have it somewhere. */
export function minutesUntil(week: Week, value: boolean, from: number): number {
  let minutes = 1;
  while (week[inWeek(from + minutes)] !== value) minutes++;
  return minutes;
}

export function minutesOf(week: Week): number[] {
  return week.flatMap((isOn, at) => (isOn ? at : []));
}

export function intervalsOf(week: Week): [start: number, end: number][] {
  return minutesOf(week)
    .filter((at) => !week[inWeek(at - 1)])
    .map((start) => [start, inWeek(start + minutesUntil(week, false, start))]);
}

function grouped<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

function spell(values: number[], all: number): string {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  if (sorted.length === all) return '*';
  const runs = grouped(sorted, (value) => String(value - sorted.indexOf(value)));
  return runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join())).join();
}

const fieldsOf = (minutes: number[]): string[] =>
  [60, 24, 7].map((all, place) =>
    spell(
      minutes.map((at) => partsOf(at)[place] as number),
      all,
    ),
  );

const cronOf = (minutes: number[]): string => fieldsOf(minutes).toSpliced(2, 0, '*', '*').join(' ');

/**
 * Groups minutes so that one cron expression can describe each group, by merging groups that differ in only one field.
 */
function byExpression(minutes: number[]): number[][] {
  return [2, 0, 1].reduce(
    (sets, place) => grouped(sets, (set) => fieldsOf(set).with(place, '').join(' ')).map((group) => group.flat()),
    minutes.map((at) => [at]),
  );
}

/**
 * Schedules whose windows cover the minutes that are on. The week must be neither always on nor always off. A schedule
 * has only one `until`, so several schedules may be needed.
 */
export function schedulesOf(week: Week, timeZone: string): Schedule[] {
  const startOf = new Map(intervalsOf(week).map(([start, end]) => [end, start]));
  return byExpression([...startOf.keys()]).map((ends) => {
    const crons = byExpression(ends.map((end) => startOf.get(end) as number)).map(cronOf);
    return { ...(crons.length > 1 ? { crons } : { cron: crons[0] }), until: cronOf(ends), timeZone };
  });
}
