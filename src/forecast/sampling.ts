/** Goes through a timetable for a picture. The cost depends on the picture's width, and not on the number of slots. */
import { type Occurrence, occurrences } from './occurrences.ts';
import { withRunsCounted } from './runs.ts';
import type { Timetable } from './timetable.ts';

export interface Range {
  from: number;
  to: number;
}

export interface Stretch extends Occurrence {
  /** True if it stands for several occurrences that are too close to draw apart. */
  band?: boolean;
}

/** A dense timetable is resumed once for each column of the picture, so each time may look back only a little. */
const LOOK_BACK_ON_RESUMING = 8;

/**
 * The occurrences that touch a range, thinned out. After an occurrence, those that start before `skipTo(start)` are
 * left out. The occurrence then has `passed`, the slot of the last one that was left out.
 */
export function* sample(
  timetable: Timetable,
  { from, to }: Range,
  now: number,
  skipTo: (start: number) => number,
): Generator<Occurrence & { passed?: number }> {
  const counted = withRunsCounted(timetable, now, to);
  const lastSlot = counted.allowance?.left === 0 ? counted.allowance.counted : to;
  let walk = occurrences(counted, from, to);
  for (let current = walk.next().value as Occurrence | undefined; current; ) {
    let next = walk.next().value as Occurrence | undefined;
    const resume = Math.min(skipTo(current.start), to);
    if (!next || next.start >= resume) yield current;
    else {
      yield {
        ...current,
        passed: Math.max(next.start, timetable.calendar.latest(Math.min(resume - 1, lastSlot)) ?? 0),
      };
      walk = occurrences(counted, resume, to, LOOK_BACK_ON_RESUMING);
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
