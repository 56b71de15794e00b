import type { Json } from '../cluster/support/api-client.ts';
import type { AuditEvent } from '../cluster/support/audit-log.ts';
import { type Life, livesOf, overridesOf } from './history.ts';
import { ORIGINAL_REPLICAS, type Timetable } from './workload.ts';

export type Span = [from: number, to: number];

export interface Evidence {
  timetables: Timetable[];
  events: AuditEvent[];
  /** The children and the Deployments that exist at `now`, after every schedule has ended. */
  remaining: Json[];
  /** When a process was down, so that lateness is nobody's fault. */
  excused: Span[];
  now: number;
}

/** How long something may outstay its window, outages apart. It is all the time that a recovery gets. */
export const TOLERANCE = 10_000;

/** The length of what `others` leave uncovered of a span. */
export function uncovered([from, to]: Span, others: Span[]) {
  let length = 0;
  let reached = from;
  for (const [start, end] of others.toSorted((a, b) => a[0] - b[0])) {
    length += Math.max(0, Math.min(start, to) - reached);
    reached = Math.max(reached, end);
  }
  return length + Math.max(0, to - reached);
}

function slotsOf({ start, period, end }: Timetable) {
  return Array.from({ length: Math.ceil((end - start) / period) }, (_, index) => start + index * period);
}

function windowsOf(timetable: Timetable): Span[] {
  return slotsOf(timetable).map((slot) => [slot, Math.min(slot + (timetable.window ?? 0), timetable.end)]);
}

/** An environment's objects name no slot. They belong to the latest, or to the first if they came before it. */
function slotOf(life: Life, { start, period }: Timetable) {
  return life.slot ?? start + Math.max(0, Math.floor((life.created - start) / period)) * period;
}

function earliestDelete(life: Life, timetable: Timetable) {
  const { window, period, runTime, end, leavesObjects } = timetable;
  const slot = slotOf(life, timetable);
  if (window !== undefined) return Math.min(slot + window, end);
  // A Job runs from its creationTimestamp, which is cut to the second.
  const finished = Math.floor(life.created / 1000) * 1000 + (runTime ?? 0);
  return leavesObjects ? finished : Math.min(Math.max(slot + period, finished), end);
}

const at = (time: number) => new Date(time).toISOString();

/** The four faults, each as a list of sentences, and the counts that show how much was judged. */
export function judge({ timetables, events, remaining, excused, now }: Evidence) {
  const faults = {
    madeTwice: [] as string[],
    leftOpen: [] as string[],
    deletedEarly: [] as string[],
    notRestored: [] as string[],
  };
  /** By how much each window and each override outstayed, outages apart. */
  const overstays: number[] = [];
  const isLate = (span: Span, allowed: Span[]) => {
    const overstay = uncovered(span, allowed);
    overstays.push(overstay);
    return overstay > TOLERANCE;
  };
  const { lives, unadoptedObjects, unlogged } = livesOf(events, remaining);
  const counts = { slots: 0, runs: 0, objects: 0, overrides: 0, unlogged, idleSchedules: 0 };

  for (const timetable of timetables) {
    const slots = slotsOf(timetable);
    const made = new Set<string>();
    const ran = new Set<number>();
    for (const life of lives.filter(({ owner }) => owner === timetable.name)) {
      const slot = slotOf(life, timetable);
      const what = `${life.resource}/${life.name} of ${timetable.name}, slot ${at(slot)},`;
      const again = made.has(`${life.resource}/${slot}`);
      if (again || (!timetable.fixedName && unadoptedObjects.includes(`${life.resource}/${life.name}`))) {
        faults.madeTwice.push(`${what} was made more than once, one time at ${at(life.created)}`);
      } else if (!slots.includes(slot)) faults.madeTwice.push(`${what} was made for a slot that does not exist`);
      made.add(`${life.resource}/${slot}`);
      ran.add(slot);
      counts.objects++;

      const due = earliestDelete(life, timetable);
      if (life.deleted !== undefined && life.deleted < due) {
        faults.deletedEarly.push(`${what} was deleted at ${at(life.deleted)}, before ${at(due)}`);
      }
      if (life.remains && !timetable.leavesObjects) faults.leftOpen.push(`${what} is still there`);
      else if (timetable.window !== undefined && life.deleted !== undefined) {
        const allowed = [...excused, ...(timetable.spansWindows ? windowsOf(timetable) : [])];
        if (isLate([Math.max(due, life.created), life.deleted], allowed)) {
          faults.leftOpen.push(`${what} stayed until ${at(life.deleted)}, though its window closed at ${at(due)}`);
        }
      }
    }
    counts.slots += slots.length;
    counts.runs += ran.size;
    if (ran.size === 0) counts.idleSchedules++;
  }

  for (const name of new Set(timetables.flatMap(({ target }) => target ?? []))) {
    const target = remaining.find(({ kind, metadata }) => kind === 'Deployment' && metadata.name === name);
    if (!target) {
      faults.notRestored.push(`${name} is gone`);
      continue;
    }
    const marks = Object.keys({ ...target.metadata.labels, ...target.metadata.annotations });
    if (target.spec.replicas !== ORIGINAL_REPLICAS || marks.length > 0) {
      faults.notRestored.push(`${name} ends with ${target.spec.replicas} replicas and the marks [${marks}]`);
      continue;
    }
    const allowed = [...excused, ...timetables.filter((each) => each.target === name).flatMap(windowsOf)];
    const overrides = overridesOf(events, target);
    counts.overrides += overrides.length;
    if (overrides.length === 0) counts.idleSchedules++;
    for (const { from, to = now } of overrides) {
      if (isLate([from, to], allowed)) {
        faults.notRestored.push(`${name} stayed scaled from ${at(from)} to ${at(to)}, well past its windows`);
      }
    }
  }
  return { faults, counts, overstays };
}
