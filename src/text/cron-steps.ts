/**
 * Steps in cron fields. A step starts again with each hour, day or month, so it is often not a regular interval: a step
 * of 45 minutes is due at :00 and :45.
 */
import { parseCron } from '../time/cron.ts';

const FIELDS = [
  { key: 'minutes', unit: 'minute', cycle: 'hour', first: 0, last: 59 },
  { key: 'hours', unit: 'hour', cycle: 'day', first: 0, last: 23 },
  { key: 'dates', unit: 'day', cycle: 'month', first: 1, last: 31 },
  { key: 'months', unit: 'month', cycle: 'year', first: 1, last: 12 },
  { key: 'weekdays', unit: 'weekday', cycle: 'week', first: 0, last: 6 },
] as const;

export interface Step {
  unit: (typeof FIELDS)[number]['unit'];
  cycle: string;
  size: number;
  values: number[];
  /** Whether all its values are `size` apart, including from the last of one cycle to the first of the next. */
  isInterval: boolean;
  /** Whether it has an explicit range that is narrower than the field, as in `9-17/2`. */
  isBounded: boolean;
}

/** The step of one item in the field at `position` of a valid expression; undefined if it has none above 1. */
export function stepOf(item: string, position: number): Step | undefined {
  const [, range = '', digits] = /^(.*)\/(\d+)$/.exec(item) ?? [];
  const size = Number(digits);
  if (!(size > 1)) return undefined;
  const { key, unit, cycle, first, last } = FIELDS[position] as (typeof FIELDS)[number];
  const valuesOf = (text: string): number[] => {
    const values = parseCron(['*', '*', '*', '*', '*'].with(position, text).join(' '), '').fields[key];
    return key === 'weekdays' ? [...new Set(values.map((entry) => Math.floor(entry / 6)))] : values;
  };
  const values = valuesOf(item);
  const span = last - first + 1;
  const isInterval = key !== 'dates' && values.length * size === span;
  return { unit, cycle, size, values, isInterval, isBounded: range.includes('-') && valuesOf(range).length < span };
}

/**
 * Replaces each step in a field by the list of its values. A step that really means "every n minutes" or "every n
 * hours" stays.
 */
export function withStepsSpeltOut(field: string, position: number): string {
  const items = field.split(',');
  const spelt = items.map((item) => {
    const step = stepOf(item, position);
    const isPlain = items.length === 1 && position < 2 && /^[*?0]\//.test(item) && step?.isInterval;
    return !step || (isPlain && step.values.length > 1) ? item : step.values.join();
  });
  return [...new Set(spelt.join().split(','))].join();
}
