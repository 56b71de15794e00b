/**
 * `status.needsRerun`: the slots whose work has not been done. Like the history, it is written from the transitions,
 * and the engine never reads it. An entry stays until its own slot succeeds or a user dismisses it.
 */
import type { Verdict } from '../../api/conditions.ts';
import { LIMITS } from '../../api/limits.ts';
import { someOf } from '../../api/problems.ts';
import type { HistoryEntry, RunStatus } from '../../api/run-status.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import { entryOf } from './history.ts';
import { hasVariables, orNone, type Transition } from './state.ts';
import type { Sync } from './sync.ts';

/** What is left of an entry once the run of `transition` stands for its slot. An entry for several slots is split. */
function withoutSlot(entry: HistoryEntry, transition: Transition, { timing, observed }: Sync): HistoryEntry[] {
  const offset = (entry.staggerSeconds ?? 0) * SECOND;
  const time = transition.scheduledTime - (transition.offset ?? 0) + offset;
  const [first, last] = [Date.parse(entry.scheduledTime), Date.parse(entry.throughTime ?? entry.scheduledTime)];
  if (time < first || time > last || !hasVariables(transition.variables, entry.variables)) return [entry];
  if (first === last) return [];
  const { calendar } = timing;
  if (!calendar) return [entry];
  const shift = calendar.offset - offset;
  const before = Math.max(first, (calendar.previous(time + shift) ?? 0) - shift);
  const after = Math.min(last, (calendar.withPast.next(time + shift) ?? Number.POSITIVE_INFINITY) - shift);
  const part = (from: number, through: number): HistoryEntry => ({
    ...entry,
    name: observed.nameOf(from),
    scheduledTime: formatTime(from),
    throughTime: through > from ? formatTime(through) : undefined,
  });
  return [...(time < last ? [part(after, last)] : []), ...(time > first ? [part(first, before)] : [])];
}

export function updatedNeedsRerun(status: RunStatus, transitions: Transition[], sync: Sync): RunStatus['needsRerun'] {
  // A window that has closed cannot run again, and a run that cannot finish never succeeds.
  const canRerun = !sync.timing.calendar?.windowed && sync.rules?.canFinish !== false;
  let entries = status.needsRerun ?? [];
  for (const transition of transitions) {
    const { action, subject, healthy, needsRerun = healthy === false } = transition;
    const entry = entryOf(transition);
    const others = (): HistoryEntry[] => entries.flatMap((one) => withoutSlot(one, transition, sync));
    if (action === 'Dismissed') entries = entries.filter(({ name }) => name !== subject);
    else if (action === 'Succeeded') entries = others();
    else if (entry && needsRerun && canRerun) entries = [entry, ...others()];
  }
  return orNone(entries.slice(0, LIMITS.failedSlots));
}

/** The condition `SlotsSucceeded`, which is present only while it is false. */
export function slotsVerdict(entries: RunStatus['needsRerun']): Verdict | undefined {
  if (!entries) return undefined;
  const slots = entries.map((one) => `${one.scheduledTime}${one.throughTime ? ` through ${one.throughTime}` : ''}`);
  const message = `These slots have not succeeded: ${someOf(slots)}. Run them again with \`cronresource rerun\`.`;
  return { status: 'False', reason: 'NeedsRerun', message };
}
