/** Goes through a timetable at a cost that follows the picture, and not the number of slots. */

import type { Range } from '../dashboard/protocol.ts';
import { type Occurrence, occurrences, type Timetable } from './timetable.ts';

export interface Stretch extends Occurrence {
  band?: boolean;
}

/** Beyond this many runs, the end that `maxCount` sets is not looked for. */
const MOST_COUNTED = 100_000;

/** The first instant at which `maxCount` lets nothing start, or `to`. */
function usedUpAt(timetable: Timetable, now: number, to: number): number {
  const { allowance } = timetable;
  if (!allowance || allowance.left > MOST_COUNTED) return to;
  let last = allowance.counted;
  for (const { start } of occurrences(timetable, now, to)) last = start;
  return Math.min(to, last + 1);
}

/**
 * The occurrences that touch a range. After one that starts at `start`, those before `skipTo(start)` are passed over,
 * and the one is then given with `passed`, the last of their slots.
 */
export function* sample(
  timetable: Timetable,
  { from, to }: Range,
  now: number,
  skipTo: (start: number) => number,
): Generator<Occurrence & { passed?: number }> {
  const end = usedUpAt(timetable, now, to);
  const unlimited = { ...timetable, allowance: undefined };
  let walk = occurrences(unlimited, from, end);
  for (let current = walk.next().value as Occurrence | undefined; current; ) {
    let next = walk.next().value as Occurrence | undefined;
    const resume = Math.min(skipTo(current.start), end);
    if (!next || next.start >= resume) yield current;
    else {
      yield { ...current, passed: Math.max(next.start, timetable.calendar.latest(resume - 1) ?? 0) };
      walk = occurrences(unlimited, resume, end);
      do next = walk.next().value as Occurrence | undefined;
      while (next && next.start < resume);
    }
    current = next;
  }
}

/** Occurrences that start less than `grain` apart become one band. */
export function stretchesOf(timetable: Timetable, range: Range, now: number, grain: number): Stretch[] {
  const stretches: Stretch[] = [];
  let lastStart = Number.NEGATIVE_INFINITY;
  for (const { start, end, passed } of sample(timetable, range, now, (at) => Math.ceil(at + grain))) {
    const reach = passed === undefined ? end : Math.max(end ?? 0, timetable.calendar.windowEnd(passed) ?? passed);
    const last = stretches.at(-1);
    if (last && start - lastStart < grain) Object.assign(last, { end: reach ?? start, band: true });
    else stretches.push({ start, end: reach, band: passed === undefined ? undefined : true });
    lastStart = passed ?? start;
  }
  return stretches;
}
