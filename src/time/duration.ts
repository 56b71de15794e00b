import { quote, SpecError } from '../api/problems.ts';
import { DURATION_HINT, DURATION_PATTERN } from '../api/schema.ts';
import { DAY, HOUR, MINUTE, SECOND } from './instants.ts';

const UNITS: Record<string, number> = {
  w: 7 * DAY,
  d: DAY,
  h: HOUR,
  m: MINUTE,
  s: SECOND,
  ms: 1,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ns: 1e-6,
};
const WELL_FORMED = new RegExp(DURATION_PATTERN);
const LONGEST = 36_525 * DAY;

/** A duration in milliseconds. */
export function parseDuration(text: string, field: string): number {
  if (!WELL_FORMED.test(text)) {
    const fault = /^\s*[\d.]+\s*$/.test(text) ? 'has no unit' : 'is not a duration';
    throw new SpecError(field, `${quote(text)} ${fault}; ${DURATION_HINT}`);
  }
  let total = 0;
  for (const [, amount, unit] of text.matchAll(/([\d.]+)([^\d. ]+)/g)) {
    total += Number(amount) * (UNITS[unit as string] as number);
  }
  total = Math.round(total);
  if (total < 1 || total > LONGEST) throw new SpecError(field, `${quote(text)} must be from 1ms to 100 years`);
  return total;
}

export function optionalDuration(text: string | undefined, field: string): number | undefined {
  return text === undefined ? undefined : parseDuration(text, field);
}

/** For the fields named `duration`, where a bare number is minutes. */
export function parseDurationOrMinutes(value: string | number, field: string): number {
  const text = String(value).trim();
  return parseDuration(/^\d+$/.test(text) ? `${text}m` : text, field);
}

export function formatDuration(milliseconds: number): string {
  let rest = milliseconds;
  let text = '';
  for (const unit of ['d', 'h', 'm', 's', 'ms']) {
    const size = UNITS[unit] as number;
    if (rest >= size) text += `${Math.floor(rest / size)}${unit}`;
    rest %= size;
  }
  return text || '0s';
}
