/**
 * What a controller can know of the past. A hook remembers only through the status, so the model hangs its own
 * memory on each stored status: when a write is lost or a parent is stale, both forget the same syncs.
 */
import { NEVER } from './calendar.ts';
import type { Sight } from './creations.ts';
import { isInForce, leavesOf, NO_OPT_OUTS, type OptOuts, reviewOptOuts } from './opt-outs.ts';
import { slotOf, toSecond } from './referee.ts';
import type { RunSpec } from './run-spec.ts';

/** Slots that a status has reported as not run, newest first. */
export interface Report {
  from: number;
  through: number;
  outcome: string;
  earlier?: Report;
}

export interface RunMemory {
  form: string | undefined;
  isHeld: boolean;
  /** The creation, or the sync that first saw the last edit or resume. */
  since: number;
  /** The stagger offset. */
  delay: number;
  /** For how long after `since` a slot may be an old one: a longer stagger or a slower clock brings it round again. */
  echo: number;
  /** The latest clock of a sync with a valid spec. */
  reached: number;
  /** The end of each window that is open. */
  ends: Map<string, number>;
  /** For each run in sight, the earliest time at which its objects may go. */
  plans: Map<object, number>;
  optOuts: OptOuts;
  sight: Sight;
  reports?: Report;
}

export function firstMemory({ metadata }, { form }: RunSpec, clock: number, hasRuns: boolean): RunMemory {
  const since = metadata.generation > 1 ? toSecond(clock) : Date.parse(metadata.creationTimestamp);
  return {
    form: metadata.generation > 1 && hasRuns ? undefined : form,
    isHeld: false,
    since,
    delay: 0,
    echo: 0,
    reached: -NEVER,
    ends: new Map(),
    plans: new Map(),
    optOuts: NO_OPT_OUTS,
    sight: [],
  };
}

export const isOnLeave = ({ optOuts }: RunMemory): boolean => leavesOf(optOuts).some(isInForce);

const isNotRun = ({ outcome }): boolean => outcome === 'Missed' || outcome === 'Skipped';
const notRun = (status): number => (status?.counts?.missed ?? 0) + (status?.counts?.skipped ?? 0);

function withReports(reports: Report | undefined, before, status, children): Report | undefined {
  const isOld = (entry) => before?.history?.some((old) => old.name === entry.name && old.outcome === entry.outcome);
  // A run that was given up on leaves the counts when its objects appear.
  const names = new Set(children.map(({ metadata }) => metadata.labels['cronresource.io/run']));
  const turnedUp = before?.history?.filter((entry) => isNotRun(entry) && names.has(entry.name)).length ?? 0;
  let all = reports;
  // More may have happened in this sync than the ten entries of a history can tell. Then the counts say it.
  if (status.history?.length === 10 && !status.history.some(isOld) && notRun(status) > notRun(before) - turnedUp) {
    const from = Date.parse(before?.cursor?.slotTime) || -NEVER;
    all = { from, through: Date.parse(status.cursor.slotTime), outcome: 'Missed', earlier: all };
  }
  for (const entry of status.history ?? []) {
    if (!isNotRun(entry) || isOld(entry) || entry.name.includes('-now-')) continue;
    const { scheduledTime, throughTime = scheduledTime, outcome } = entry;
    all = { from: Date.parse(scheduledTime), through: Date.parse(throughTime), outcome, earlier: all };
  }
  return all;
}

export function remember(before: RunMemory, spec: RunSpec, { parent, children, related, clock, status }): RunMemory {
  const isEdited = before.form !== spec.form;
  const memory = {
    ...before,
    ends: new Map(before.ends),
    plans: new Map(),
    reports: withReports(before.reports, parent.status, status, children),
  };
  // An invalid spec has no calendar to say which slots lay between the runs that it finds.
  if (!spec.calendar && status.lastScheduleTime !== parent.status?.lastScheduleTime) {
    const [from, through] = [Date.parse(parent.status?.cursor.slotTime) || -NEVER, Date.parse(status.lastScheduleTime)];
    memory.reports = { from, through, outcome: 'Missed', earlier: memory.reports };
  }
  if (!spec.calendar)
    return { ...memory, form: isEdited ? undefined : spec.form, isHeld: before.isHeld || spec.suspend };
  memory.form = spec.form;
  memory.isHeld = spec.suspend || status.phase === 'Suspended';
  if (isEdited || (before.isHeld && !memory.isHeld)) memory.since = Math.max(before.since, toSecond(clock));
  if (isEdited) {
    const shift = spec.calendar.delay - before.delay;
    const earlierEcho = before.since + before.echo + Math.min(0, shift);
    const passed = Math.max(memory.since, earlierEcho, before.reached, ...children.map(slotOf));
    memory.echo = passed - memory.since + Math.max(0, shift);
    // A run that the status lacks may be of a schedule between this and the recorded one, with any offset.
    const unmet = children.filter((child) => slotOf(child) > (Date.parse(parent.status?.cursor?.slotTime) || -NEVER));
    if (unmet.length > 0 && parent.metadata.generation > (parent.status?.observedGeneration ?? 1) + 1)
      memory.echo = Math.max(memory.echo, Math.max(...unmet.map(slotOf)) + spec.calendar.delay - memory.since);
  }
  memory.delay = spec.calendar.delay;
  memory.reached = Math.max(before.reached, clock);
  memory.optOuts = reviewOptOuts(before.optOuts, related, () => spec, clock);
  return memory;
}
