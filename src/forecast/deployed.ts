import { type Occurrence, occurrences } from './occurrences.ts';
import type { Timetable } from './timetable.ts';

/** When the slots alone have the objects exist. */
function* bySlots(
  timetables: Timetable[],
  since: number,
  from: number,
  to: number,
  atFirst: boolean,
): Generator<Occurrence> {
  const changes = timetables
    .filter(({ role }) => role === 'deploy' || role === 'destroy')
    .flatMap((timetable) => {
      const earlier = timetable.calendar.latest(from) ?? from;
      const starts = Array.from(occurrences(timetable, earlier, to), ({ start }) => start);
      return starts
        .filter((at) => at >= since)
        .map((at) => ({ at, exists: timetable.role === 'deploy', by: timetable }));
    })
    .sort((a, b) => a.at - b.at || Number(b.exists) - Number(a.exists));
  let start = atFirst ? Math.max(since, from) : undefined;
  let isEnforced = false;
  for (const { at, exists, by } of [...changes, { at: to, exists: false, by: undefined }]) {
    isEnforced = exists ? isEnforced && by?.source !== 'Template' : isEnforced || by?.enforced === true;
    if (exists && isEnforced) continue;
    if (exists) start ??= Math.max(at, from);
    else {
      if (start !== undefined && start < at) yield { start, end: at };
      start = undefined;
    }
  }
}

/**
 * When an environment's objects exist between `from` and `to`. The latest deploy or destroy since `since` decides, and
 * a destroy wins a tie. Before the first of them, `atFirst` says whether the objects exist. They also exist during an
 * opt-out with `wake`.
 */
export function deployed(
  timetables: Timetable[],
  since: number,
  from: number,
  to: number,
  atFirst = true,
): Occurrence[] {
  const wakes = timetables
    .flatMap(({ exemptions = [] }) => exemptions)
    .filter(({ wake, start, end }) => wake && end > from && start < to)
    .map(({ start, end }) => ({ start: Math.max(start, from), end: Math.min(end, to) }));
  const spans: { start: number; end: number }[] = [];
  for (const { start, end = start } of [...bySlots(timetables, since, from, to, atFirst), ...wakes].sort(
    (a, b) => a.start - b.start,
  )) {
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else spans.push({ start, end });
  }
  return spans;
}
