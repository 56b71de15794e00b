import { type Occurrence, occurrences } from './occurrences.ts';
import type { Timetable } from './timetable.ts';

/**
 * When an environment's objects exist between `from` and `to`. The latest deploy or destroy since `since` decides, and
 * a destroy wins a tie. Before the first of them, `atFirst` says whether the objects exist.
 */
export function* deployed(
  timetables: Timetable[],
  since: number,
  from: number,
  to: number,
  atFirst = true,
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
