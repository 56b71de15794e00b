/** Judges the Jobs of an environment's workflow, whose two tasks are called `first` and `second`. */
import type { Counts } from '../scenario.ts';
import { type Calendar, NEVER } from './calendar.ts';
import { type Actor, check, hasBeenMissing, hasSettled, isOverdue, type Rest, type Sync } from './judge.ts';
import { hasFailed, hasFinished, idOf, isDeletion } from './objects.ts';
import { type Run, RunLog, recordOf } from './run-log.ts';

const taskOf = (job): string => job.spec.template.spec.containers[0].name;
const recordIn = (status) => status?.schedules?.find(({ type }) => type === 'workflows');

export class WorkflowJudge {
  readonly #log: RunLog;
  /** The runs whose first task has succeeded. */
  readonly #pastFirstTask = new Set<string>();
  /** The runs that had Jobs while a request showed the environment destroyed, or that were `Lost` under exception 3. */
  readonly #cutShort = new WeakSet<Run>();
  #sync: Sync;
  /** The last rest at which the environment existed and no run was unfinished. */
  #idleAt = -NEVER;

  constructor(counts: Counts) {
    this.#log = new RunLog(counts);
  }

  synced(sync: Sync): void {
    const { parent, children, latestClock } = sync;
    this.#sync = sync;
    const record = recordIn(parent.status);
    const status = parent.status && { ...record?.runs, nextScheduleTime: record?.nextScheduleTime };
    this.#log.synced(sync, status);
    for (const run of this.#log.live) {
      const isHidden = [...run.objects.keys()].some((uid) => !children.some(({ metadata }) => metadata.uid === uid));
      const isLost = isHidden && hasBeenMissing(recordOf(status?.active, run.name), latestClock);
      if (parent.status?.exists === false || isLost) this.#cutShort.add(run);
    }
  }

  /** `calendar` is that of the workflow in the last request. */
  changed(change, by: Actor, calendar?: Calendar): void {
    const job = change.after ?? change.before;
    const run = this.#log.changed(change, by, () => true);
    const { parent, answer, latestClock } = this.#sync;
    if (taskOf(job) === 'first' && hasFinished(job) && !hasFailed(job)) this.#pastFirstTask.add(run.name);
    if (!change.before) {
      check(answer.exists && !parent.spec.suspend, 'creates while destroyed or suspended', idOf(job));
      const isDue =
        taskOf(job) === 'first'
          ? calendar?.hasSlot(run.slot) && run.scheduledTime <= latestClock
          : this.#pastFirstTask.has(run.name);
      check(isDue, 'runs a task that is not due', idOf(job));
    }
    const hasEnded = hasFinished(job) || run.hasObjectDeletedByUser || this.#cutShort.has(run);
    if (isDeletion(change) && by === 'controller') check(hasEnded, 'deletes early', idOf(job));
  }

  /** `slot` is the latest that is due, if one is. */
  atRest(rest: Rest, slot: number | undefined): void {
    const { status } = rest.parent;
    const record = recordIn(status);
    if (!record) return;
    const { active, pending } = record.runs;
    const runs = [...this.#log.runs.values()];
    const isWaiting = pending?.some(({ scheduledTime }) => Date.parse(scheduledTime) === slot);
    check(!slot || isWaiting || Date.parse(record.lastScheduleTime) >= slot, 'a slot is lost in silence', record.name);
    const wasDestroyed = !status.exists || Date.parse(status.lastDestroyTime) >= slot;
    const wasFree = !wasDestroyed && this.#idleAt === slot - 1 && hasSettled({ ...rest, now: slot });
    check(!wasFree || runs.some((run) => run.scheduledTime === slot), 'a slot is skipped without cause', record.name);
    const isWorking = [...this.#log.live].some(({ objects }) => ![...objects.values()].every(hasFinished));
    const isUnfinished = active || pending?.some((run) => isOverdue(run, rest.now));
    check(isWorking || !isUnfinished || !hasSettled(rest), 'waits without cause', record.name);
    if (status.exists && !active && !pending) this.#idleAt = rest.now;
  }
}
