/** Judges the Jobs of an environment's workflow. */
import { type Counts, count, iso, Violation } from '../scenario.ts';
import { calendarOf, lengthOf, NEVER } from './calendar.ts';
import type { Creations } from './creations.ts';
import type { EnvironmentMemory, EnvironmentView } from './environment-memory.ts';
import { holds, leavesOf } from './opt-outs.ts';
import { type Actor, hasFailed, hasFinished, isDeletion, LARGEST_SKEW, slotOf } from './referee.ts';

interface Task {
  createdAt: number;
  hasSucceeded?: boolean;
  endedAt?: number;
  /** Its run had no record, and is from before the schedule's, or of a clock that was a year ahead. */
  isRecovered?: boolean;
}

const taskOf = (job): string => job.spec.template.spec.containers[0].name;
const keyOf = (job): string => `${slotOf(job)} ${taskOf(job)}`;
const workflowOf = ({ spec }) => spec.schedules.find(({ type }) => type === 'workflows');

export class WorkflowReferee {
  readonly #counts: Counts;
  readonly #creations: Creations;
  /** The slots that were due and not set aside. */
  readonly #dueSlots = new Set<number>();
  /** Those with a Job that was deleted by hand. Such a run may be over while another of its Jobs is unfinished. */
  readonly #spoiltSlots = new Set<number>();
  readonly #tasks = new Map<string, Task>();
  #checked = -NEVER;

  constructor(counts: Counts, creations: Creations) {
    this.#counts = counts;
    this.#creations = creations;
  }

  /** For a sync that may act. */
  sync({ parent, children, time, before, memory }: EnvironmentView): void {
    const workflow = workflowOf(parent);
    if (!workflow) return;
    const { name, schedule } = workflow;
    const { countsFrom } = before.schedules.get(name) ?? memory.schedules.get(name);
    const recorded = Date.parse(parent.status?.schedules?.find((each) => each.name === name)?.run?.scheduledTime);
    for (const job of children.filter(({ kind }) => kind === 'Job')) {
      if (slotOf(job) < countsFrom && slotOf(job) !== recorded) this.#tasks.get(keyOf(job)).isRecovered = true;
    }
    if (parent.spec.suspend || !memory.exists) return;
    const { last } = memory.schedules.get(name);
    const { last: earlier, next: announced } = before.schedules.get(name) ?? {};
    // The announced slot may have been asked for without a trace, and is asked for again though the next has come.
    const isAskedFor =
      announced <= time &&
      time - announced <= 60_000 &&
      calendarOf(schedule, parent, name).latest(announced) === announced;
    for (const slot of [last > -NEVER && last !== earlier && last, isAskedFor && announced].filter(Boolean)) {
      const isLate = time > slot + (lengthOf(schedule.scheduleWindow) ?? NEVER);
      if (!isLate && !leavesOf(memory.optOuts, name).some((leave) => holds(leave, slot))) this.#dueSlots.add(slot);
    }
  }

  changed(change, by: Actor, now: number, { parent, before, isWild }: EnvironmentView): void {
    const job = change.after ?? change.before;
    const key = keyOf(job);
    const fail = (rule: string): never => {
      throw new Violation(rule, `${job.metadata.name} at ${iso(now)}`);
    };
    if (!change.before) {
      // The exception: the slot of a clock that was a year ahead runs again when it comes.
      this.#creations.created(slotOf(job) > now + LARGEST_SKEW ? `${key} ahead` : key, job, false);
      this.#tasks.set(key, { createdAt: now, isRecovered: isWild });
      if (!this.#dueSlots.has(slotOf(job))) fail('runs a workflow that is not due');
      if (parent.spec.suspend) fail('creates or changes while destroyed or suspended');
      if (taskOf(job) === 'first') count(this.#counts, 'runs');
      else if (!this.#tasks.get(`${slotOf(job)} first`)?.hasSucceeded) fail('runs a task out of turn');
    } else if (isDeletion(change)) {
      this.#creations.deleted(job, by);
      // A destroy ends the run, and a Job of it that the cache shows late goes then, even after the next deploy.
      const isDestroyed = !before.exists || before.destroy > Math.min(slotOf(job), this.#tasks.get(key).createdAt);
      if (by === 'user') this.#spoiltSlots.add(slotOf(job));
      const isOver = isDestroyed || this.#spoiltSlots.has(slotOf(job));
      if (by === 'controller' && !hasFinished(job) && !isOver) fail('deletes early');
      this.#tasks.get(key).endedAt ??= now;
    } else if (hasFinished(job) && !hasFinished(change.before)) {
      Object.assign(this.#tasks.get(key), { hasSucceeded: !hasFailed(job), endedAt: now });
    }
  }

  /** A slot that came in peace has run on the dot, unless the last run was unfinished. Each success starts the next task. */
  atRest(parent, memory: EnvironmentMemory, now: number, quietSince: number, fail): void {
    const checked = this.#checked;
    this.#checked = now;
    const workflow = workflowOf(parent);
    if (!workflow) return;
    const { name, schedule } = workflow;
    const { last, spent, delay } = memory.schedules.get(name);
    const record = parent.status.schedules.find((each) => each.name === name);
    const isTold = last <= (Date.parse(record.lastScheduleTime) || -NEVER) || record.run?.scheduledTime === iso(last);
    if (!isTold) fail('a slot is lost in silence', iso(last));
    // A Job that was deleted by hand is given 30 s to turn up.
    if (!memory.exists || checked < quietSince + 45_000) return;
    for (const slot of calendarOf(schedule, parent, name).slots(checked, now)) {
      const isBusy = [...this.#tasks.values()].some(
        ({ createdAt, endedAt = NEVER }) => createdAt <= slot && endedAt > slot,
      );
      const isAside = leavesOf(memory.optOuts, name).some((leave) => holds(leave, slot));
      // The exception: a longer stagger does not bring a slot round again.
      if (slot <= last && slot - delay > spent && !isBusy && !isAside && !this.#tasks.has(`${slot} first`))
        fail('a slot does not start on time', iso(slot));
    }
    const slot = Date.parse(record.run?.scheduledTime);
    const first = this.#tasks.get(`${slot} first`);
    const isDue = first?.hasSucceeded && !first.isRecovered && first.endedAt > quietSince && !record.run.outcome;
    if (isDue && !this.#tasks.has(`${slot} second`)) fail('a task does not follow a success', iso(slot));
  }
}
