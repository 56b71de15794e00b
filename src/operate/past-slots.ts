/** What the status of a CronResource says about its past slots, and which of them a user means. */
import { RUN_LABEL } from '../api/markers.ts';
import { type KubeObject, valueAt } from '../api/objects.ts';
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { hasVariables } from '../controllers/runs/state.ts';
import { conditionOf } from '../kube/conditions.ts';
import { startProblemOf } from '../kube/pod-start.ts';
import type { Calendar } from '../time/calendar.ts';
import { SECOND } from '../time/instants.ts';
import { hasOutcome, objectsOf, type RunRow, runsOf } from './detail.ts';
import { runStatus, type Schedule } from './schedules.ts';
import type { View } from './view.ts';

/** From `from`, up to but not including `to`: the minute or the day that someone named. */
export interface Span {
  from: number;
  to: number;
}

export type Slot = Pick<RunRow, 'scheduledTime' | 'staggerSeconds' | 'variables'>;

/** A time of a row without its stagger, which identifies a slot. */
export const beforeStagger = (slot: Slot, time = slot.scheduledTime): number =>
  Date.parse(time) - (slot.staggerSeconds ?? 0) * SECOND;

/** Whether a row is for this slot, or stands for several slots that include it. */
export const covers = (row: RunRow, slot: Slot): boolean =>
  beforeStagger(row) <= beforeStagger(slot) && beforeStagger(slot) <= beforeStagger(row, row.throughTime);

/** The newest run that does the work of the slot, with the same variables. */
export const latestRunOf = (schedule: Schedule, slot: Slot): RunRow | undefined =>
  runsOf(schedule).find((row) => covers(row, slot) && hasVariables(row.variables, slot.variables));

/** Whether the backfill that is under way has yet to reach the slot. */
export function awaitsBackfill(schedule: Schedule, slot: Slot): boolean {
  const { phase, fromTime = '', toTime = '', slotTime, variables } = runStatus(schedule).backfill ?? {};
  const time = beforeStagger(slot);
  const isAhead = slotTime ? time > Date.parse(slotTime) : time >= Date.parse(fromTime);
  return phase === 'Running' && isAhead && time <= Date.parse(toTime) && hasVariables(variables, slot.variables);
}

/** The first `most` slots in a span, also from before the schedule was created. The span may be with or without the stagger. */
export function slotsIn(calendar: Calendar, { from, to }: Span, most: number): number[] {
  const between = (start: number, end: number): number[] => {
    const slots: number[] = [];
    for (
      let slot = calendar.withPast.next(start - 1);
      slot !== undefined && slot < end;
      slot = calendar.withPast.next(slot)
    ) {
      if (slots.push(slot) === most) break;
    }
    return slots;
  };
  const nominal = between(from + calendar.offset, to + calendar.offset);
  return nominal.length > 0 ? nominal : between(from, to);
}

export const objectsOfRun = (schedule: Schedule, view: View, run: string): KubeObject[] =>
  objectsOf(schedule, view).filter(({ metadata }) => metadata.labels?.[RUN_LABEL] === run);

/** The Jobs of a run that have had time to create a Pod, and have none. */
export function jobsWithoutPods(schedule: Schedule, view: View, run: string): KubeObject[] {
  return objectsOfRun(schedule, view, run).filter((job) => {
    const isEmpty = job.kind === 'Job' && !valueAt(job, ['status', 'active']) && !valueAt(job, ['spec', 'suspend']);
    const problem = isEmpty && startProblemOf(job, []);
    return problem && view.now >= problem.since + APPEARANCE_TIMEOUT / 3;
  });
}

/** Whether a run is under way, but its Pods cannot start. A rerun of its slot replaces such a run. */
export function isStuck(schedule: Schedule, view: View, row: RunRow): boolean {
  if (hasOutcome(row) || row.state === 'Pending') return false;
  const ready = conditionOf(schedule);
  const isReported = ready?.reason === 'PodsNotStarted' && ready.message.includes(`of run ${row.name} `);
  const isWaiting =
    row.cause && row.cause.exitCode === undefined && (row.cause.container ?? row.cause.reason === 'Unschedulable');
  return Boolean(isReported || isWaiting) || jobsWithoutPods(schedule, view, row.name).length > 0;
}
