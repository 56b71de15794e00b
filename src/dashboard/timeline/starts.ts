/** Counts how many schedules start in each minute, to show where many start together. */

import { sample } from '../../forecast/sampling.ts';
import type { Timetable } from '../../forecast/timetable.ts';
import { MINUTE } from '../../time/instants.ts';
import { pacer } from '../pacing.ts';
import type { Range, Starts } from '../protocol.ts';

/** A cache key that is equal for timetables with the same starts. Thousands of schedules share a few dozen keys. */
function patternOf(timetable: Timetable): string {
  const { role, schedule, calendar, concurrencyPolicy, exemptions, allowance, anchors } = timetable;
  // Only the latest anchor decides the starts that are still to come.
  const { slot, end } = anchors?.at(-1) ?? {};
  const dependsOnCreation =
    calendar.type !== 'Cron' || calendar.inside || /@every/i.test(`${schedule.cron} ${schedule.crons}`);
  const first = dependsOnCreation && calendar.next(0);
  const { offset, fingerprint } = calendar;
  return JSON.stringify([
    role,
    schedule,
    offset,
    fingerprint,
    concurrencyPolicy,
    exemptions,
    allowance,
    first,
    slot,
    end,
  ]);
}

/** The minutes that have a start, counted from the first minute of the range. A range has fewer than 2¹⁶ minutes. */
function minutesOf(timetable: Timetable, range: Range, now: number): Uint16Array {
  const minuteOf = (instant: number): number => Math.floor(instant / MINUTE);
  const minutes: number[] = [];
  for (const { start } of sample(timetable, range, now, (at) => (minuteOf(at) + 1) * MINUTE)) {
    if (start >= range.from) minutes.push(minuteOf(start) - minuteOf(range.from));
  }
  return Uint16Array.from(minutes);
}

/** Leaves out gates, because nothing starts when a gate opens. */
const starting = (timetables: Timetable[]): Timetable[] =>
  timetables.filter(({ role, halted }) => !halted && role !== 'gate');

export function startsIn(timetables: Timetable[], minute: number, now: number): boolean {
  const range = { from: minute * MINUTE, to: (minute + 1) * MINUTE };
  return starting(timetables).some((timetable) => minutesOf(timetable, range, now).length > 0);
}

export class StartCounter {
  #range = '';
  #patterns = new Map<string, Uint16Array>();

  /** Each item is the timetables of one schedule. A schedule that starts several times in a minute counts once. */
  async count(schedules: Iterable<Timetable[]>, range: Range, now: number, signal?: AbortSignal): Promise<Starts> {
    const id = `${range.from} ${range.to}`;
    if (id !== this.#range) [this.#range, this.#patterns] = [id, new Map()];
    const known = this.#patterns;
    const pace = pacer();
    const groups = new Map<string, { lists: Uint16Array[]; size: number }>();
    for (const timetables of schedules) {
      const patterns = starting(timetables).map((timetable) => {
        const pattern = patternOf(timetable);
        if (!known.has(pattern)) known.set(pattern, minutesOf(timetable, range, now));
        return pattern;
      });
      const group = groups.get(patterns.join()) ?? {
        lists: patterns.map((one) => known.get(one) as Uint16Array),
        size: 0,
      };
      group.size++;
      groups.set(patterns.join(), group);
      await pace();
      signal?.throwIfAborted();
    }
    const counts = new Uint32Array(Math.ceil((range.to - range.from) / MINUTE) + 1);
    for (const { lists, size } of groups.values()) {
      const minutes = lists.length === 1 ? (lists[0] as Uint16Array) : new Set(lists.flatMap((list) => [...list]));
      for (const minute of minutes) counts[minute] = (counts[minute] as number) + size;
    }
    const busy = [...counts.keys()].filter((minute) => counts[minute]);
    const first = Math.floor(range.from / MINUTE);
    return { minutes: busy.map((minute) => first + minute), counts: busy.map((minute) => counts[minute] as number) };
  }
}
