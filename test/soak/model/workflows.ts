/** Judges the Jobs of an environment's workflow, whose two tasks are called `first` and `second`. */
import type { Counts } from '../scenario.ts';
import { type Calendar, NEVER } from './calendar.ts';
import {
  type Actor,
  hasFailed,
  hasFinished,
  hasSettled,
  idOf,
  isDeletion,
  isJob,
  type Rest,
  type Sync,
} from './judge.ts';
import { isOverdue, type Run, RunLog } from './run-log.ts';

const taskOf = (job): string => job.spec.template.spec.containers[0].name;
const recordIn = (status) => status?.schedules?.find(({ type }) => type === 'workflows');

export class WorkflowJudge {
  readonly #log: RunLog;
  /** The runs whose first task has succeeded. */
  readonly #pastFirstTask = new Set<string>();
  /** The runs that had Jobs while a request showed the environment destroyed. */
  readonly #destroyed = new WeakSet<Run>();
  #sync: Sync;
  /** The last rest at which the environment existed and no run was unfinished. */
  #idleAt = -NEVER;

  constructor(counts: Counts) {
    this.#log = new RunLog(counts);
  }

  synced(sync: Sync): void {
    const { parent, children, clock } = sync;
    if (this.#sync && this.#sync.parent.metadata.uid !== parent.metadata.uid) this.#log.restored(parent);
    this.#sync = sync;
    const record = recordIn(parent.status);
    const status = parent.status && { ...record?.runs, nextScheduleTime: record?.nextScheduleTime };
    this.#log.synced(status, children.filter(isJob), clock);
    if (parent.status?.exists === false) for (const run of this.#log.live) this.#destroyed.add(run);
  }

  /** `calendar` is that of the workflow in the last request. */
  changed(change, by: Actor, calendar?: Calendar): void {
    const job = change.after ?? change.before;
    const run = this.#log.changed(change, by, () => true);
    const { parent, answer, latestClock } = this.#sync;
    if (taskOf(job) === 'first' && hasFinished(job) && !hasFailed(job)) this.#pastFirstTask.add(run.name);
    if (!change.before) {
      if (parent.spec.suspend || !answer.exists) this.#log.fail('creates while destroyed or suspended', idOf(job));
      const isDue =
        taskOf(job) === 'first'
          ? calendar?.hasSlot(run.slot) && run.scheduledTime <= latestClock
          : this.#pastFirstTask.has(run.name);
      if (!isDue) this.#log.fail('runs a task that is not due', idOf(job));
    }
    const hasEnded = hasFinished(job) || run.isDamaged || this.#destroyed.has(run);
    if (isDeletion(change) && by === 'controller' && !hasEnded) this.#log.fail('deletes early', idOf(job));
  }

  /** `slot` is the latest that is due, if one is. */
  atRest(rest: Rest, slot: number | undefined): void {
    const { status } = rest.parent;
    const record = recordIn(status);
    if (!record) return;
    const { active, pending } = record.runs;
    const runs = [...this.#log.runs.values()];
    const isWaiting = pending?.some(({ scheduledTime }) => Date.parse(scheduledTime) === slot);
    if (slot && !isWaiting && !(Date.parse(record.lastScheduleTime) >= slot))
      this.#log.fail('a slot is lost in silence', record.name);
    const wasDestroyed = Date.parse(status.lastDestroyTime) >= slot;
    const wasFree = !wasDestroyed && this.#idleAt === slot - 1 && hasSettled({ ...rest, now: slot });
    if (wasFree && !runs.some(({ scheduledTime }) => scheduledTime === slot))
      this.#log.fail('a slot is skipped without cause', record.name);
    const isWorking = [...this.#log.live].some(({ objects }) => ![...objects.values()].every(hasFinished));
    if ((active || pending?.some((run) => isOverdue(run, rest.now))) && !isWorking && hasSettled(rest))
      this.#log.fail('waits without cause', record.name);
    if (status.exists && !active && !pending) this.#idleAt = rest.now;
  }
}
