/** When a schedule acts. The timeline, `explain`, `calendar` and `status` all ask `occurrences`. */
import { closingOf, nextOpening } from '../time/freeze.ts';
import { earliest } from '../time/instants.ts';
import { afterOptOuts, type Run, runsFrom } from './runs.ts';
import type { Timetable } from './timetable.ts';

/** An instant at which something starts, or a time during which a window or a gate is open. */
export type Occurrence = Omit<Run, 'slot'>;

/** The parts of a run's window that no opt-out covers. */
function* outsideOptOuts(timetable: Timetable, run: Run): Generator<Occurrence> {
  if (run.end === undefined) yield { start: run.start };
  const optOutStarts = (timetable.exemptions ?? []).map(({ start }) => start);
  for (let start = afterOptOuts(timetable, run.start); run.end !== undefined && start < run.end; ) {
    const end = Math.min(run.end, ...optOutStarts.filter((at) => at > start));
    yield run.unbroken && end === run.end ? { start, end, unbroken: true } : { start, end };
    start = afterOptOuts(timetable, end);
  }
}

function* ofRuns(timetable: Timetable, from: number, to: number, lookBack?: number): Generator<Occurrence> {
  for (const run of runsFrom(timetable, from, lookBack)) {
    if (run.start >= to) return;
    yield* outsideOptOuts(timetable, run);
  }
}

/** The slots of a gate, a `deploy` or a `destroy`. An opt-out postpones its slots to its end, where they act once. */
function* ofChanges(timetable: Timetable, from: number, to: number): Generator<Occurrence> {
  const { calendar, role } = timetable;
  const length = role === 'destroy' ? undefined : calendar.scheduleWindow;
  for (let slot = calendar.latest(from) ?? calendar.next(from); slot !== undefined && slot < to; ) {
    const start = afterOptOuts(timetable, slot);
    yield length === undefined ? { start } : { start, end: start + length };
    slot = calendar.next(start);
  }
}

/** The windows of a MaintenanceWindow, without their frozen parts. */
function* ofWindow(
  { opener, freezes }: NonNullable<Timetable['gate']>,
  from: number,
  to: number,
): Generator<Occurrence> {
  let start = nextOpening([opener], freezes, opener.slots.latest(from) ?? from);
  while (start !== undefined && start < to) {
    const at = start;
    const end = earliest(closingOf(opener, at), ...freezes.map((freeze) => freeze.startFrom(at))) as number;
    yield { start, end };
    start = nextOpening([opener], freezes, earliest(end, opener.slots.next(at)) as number);
  }
}

/** The occurrences that are open at `from` or start from then on, and that start before `to`. */
export function* occurrences(
  timetable: Timetable,
  from: number,
  to = Number.POSITIVE_INFINITY,
  lookBack?: number,
): Generator<Occurrence> {
  const isChange = ['gate', 'deploy', 'destroy'].includes(timetable.role);
  const all = timetable.gate
    ? ofWindow(timetable.gate, from, to)
    : isChange
      ? ofChanges(timetable, from, to)
      : ofRuns(timetable, from, to, lookBack);
  for (const occurrence of all) {
    const { start, end = start + 1 } = occurrence;
    if (end > from && start < to) yield occurrence;
  }
}
