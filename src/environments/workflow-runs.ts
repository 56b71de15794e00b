/**
 * The runs of `workflows` schedules. A task runs once because its Job is asked for only while the status in the
 * request says `Requested`, under a name made from the slot, and stays until a Job of a later run is seen.
 * Status alone would not do: a sync of a stale parent can put an earlier one back.
 */
import type { ScheduleStatus } from '../api/environment-status.ts';
import type { KubeObject } from '../api/objects.ts';
import { APPEARANCE_TIMEOUT, type Decision } from '../api/planning.ts';
import type { Task, WorkflowRun } from '../api/workflow.ts';
import { exemptionAt } from '../opt-outs/opt-outs.ts';
import { finishOf } from '../template/workload-state.ts';
import { type Alarm, formatTime, latest, MINUTE, wholeSecond } from '../time/instants.ts';
import type { Progress } from './slots.ts';
import { type JobContext, jobName, scheduleOfJob, slotOfJob, taskJob } from './workflow-jobs.ts';

export interface RunContext extends JobContext {
  /** The observed Jobs of tasks, by name. */
  jobs: Map<string, KubeObject>;
  exists: boolean;
  suspended: boolean;
  now: number;
  alarm: Alarm;
  decisions: Decision[];
}

type TaskRecord = WorkflowRun['tasks'][number];

/** One sync of one schedule. */
export class WorkflowSync {
  readonly record: ScheduleStatus;
  /** The Job to create. */
  request: KubeObject | undefined;
  readonly #progress: Progress;
  readonly #context: RunContext;
  /** The latest slot that has a Job. */
  readonly #startedSlot: number;

  constructor(progress: Progress, context: RunContext) {
    const { message, failure, run } = progress.before ?? {};
    this.record = { ...progress.record, message, failure, run: structuredClone(run) };
    this.#progress = progress;
    this.#context = context;
    const slots = [...context.jobs.values()].filter((job) => scheduleOfJob(job) === this.record.name).map(slotOfJob);
    // Anyone who may edit a Job could date it far ahead, and so end every run. A minute allows for another's clock.
    this.#startedSlot = latest(...slots.filter((slot) => slot <= context.now + MINUTE)) ?? 0;
    if (this.record.run && !this.record.run.outcome) this.#advance(this.record.run);
    if (progress.due !== undefined) this.#takeSlot(progress.due);
  }

  /** Whether the environment is destroyed, and takes this workflow with it. */
  get isDown(): boolean {
    return !this.#context.exists && !this.#progress.schedule.definition.workflows?.runWhenDestroyed;
  }

  /** Whether a later run has started, or is being refused, perhaps by a quota that this Job uses up. */
  hasSuperseded(job: KubeObject): boolean {
    const { run } = this.record;
    const isStuck = this.request && Date.parse(run?.waitingSince ?? '') + APPEARANCE_TIMEOUT <= this.#context.now;
    return slotOfJob(job) < (run && isStuck ? Date.parse(run.scheduledTime) : this.#startedSlot);
  }

  #taskNamed(name: string): Task | undefined {
    return this.#progress.schedule.definition.workflows?.tasks.find((task) => task.name === name);
  }

  #report(action: string, slot: string, what: string, isFailure = false): void {
    const message = `The slot of ${slot} ${what}`;
    this.record.message = message;
    if (isFailure) this.record.failure = message;
    this.#context.decisions.push({ action, subject: this.record.name, message });
  }

  #end(run: WorkflowRun, outcome: NonNullable<WorkflowRun['outcome']>, what: string): void {
    for (const task of run.tasks) {
      if (task.state === 'Pending' || task.state === 'Requested' || task.state === 'Running') task.state = 'Skipped';
    }
    Object.assign(run, { outcome, waitingSince: undefined });
    if (outcome === 'Succeeded') this.record.failure = undefined;
    this.#report(outcome, run.scheduledTime, what, outcome !== 'Succeeded' && outcome !== 'Ended');
  }

  #startNextTask(run: WorkflowRun): void {
    for (const task of run.tasks.filter(({ state }) => state === 'Pending')) {
      // An edit may have removed it.
      task.state = this.#taskNamed(task.name) ? 'Requested' : 'Skipped';
      if (task.state === 'Skipped') continue;
      run.waitingSince = formatTime(wholeSecond(this.#context.now));
      return;
    }
    this.#end(run, 'Succeeded', 'succeeded');
  }

  #advance(run: WorkflowRun): void {
    const task = run.tasks.find(({ state }) => state === 'Requested' || state === 'Running');
    const job = task && this.#context.jobs.get(task.job);
    const finish = job && finishOf(job);
    if (task && finish) task.state = finish.succeeded ? 'Succeeded' : 'Failed';
    if (task?.state === 'Failed') {
      this.#end(run, 'Failed', `failed at task ${task.name}; see Job ${task.job}`);
      return;
    }
    if (!task || finish) this.#startNextTask(run);
    if (run.outcome) return;
    if (this.isDown) this.#end(run, 'Ended', 'ended, because the environment was destroyed');
    else if (task && !job && Date.parse(run.scheduledTime) < this.#startedSlot) {
      this.#end(run, 'Ended', 'ended, because a later run has started');
    } else if (task && !job) this.#awaitJob(run, task);
    else if (task && !finish) {
      task.state = 'Running';
      run.waitingSince = undefined;
    }
  }

  /** A Job that is absent may only be late in Metacontroller's cache, so nothing is concluded at once. */
  #awaitJob(run: WorkflowRun, task: TaskRecord): void {
    const { now, alarm, suspended } = this.#context;
    const { schedule, due } = this.#progress;
    run.waitingSince ??= formatTime(wholeSecond(now));
    const overdueAt = Date.parse(run.waitingSince) + APPEARANCE_TIMEOUT;
    alarm.set(overdueAt);
    if (task.state === 'Running') {
      if (now < overdueAt) return;
      task.state = 'Lost';
      this.#end(run, 'Lost', `was lost: Job ${task.job} was deleted before it finished`);
      return;
    }
    const slot = Date.parse(run.scheduledTime);
    const window = task === run.tasks[0] ? schedule.calendar.scheduleWindow : undefined;
    const closesAt = window === undefined ? undefined : slot + window;
    alarm.set(closesAt);
    const definition = this.#taskNamed(task.name);
    if (now >= overdueAt && (due !== undefined || now >= (closesAt ?? Number.POSITIVE_INFINITY))) {
      this.#end(run, 'Missed', `was missed: Job ${task.job} never appeared`);
    } else if (!definition) {
      this.#end(run, 'Ended', `ended, because task ${task.name} was removed`);
    } else if (!suspended) {
      this.request = taskJob(schedule, definition, slot, this.#context);
    }
  }

  #reasonToSkip(slot: number): string | undefined {
    const { suspended, parent } = this.#context;
    const optOut = exemptionAt(this.#progress.exemptions, slot);
    if (optOut) return `ScheduleOptOut ${optOut.name} covers it`;
    // A resume counts from the sync that first sees it.
    if (suspended || (parent.status as { phase?: string } | undefined)?.phase === 'Suspended') {
      return 'the environment is suspended';
    }
    return this.isDown ? 'the environment is destroyed' : undefined;
  }

  #takeSlot(slot: number): void {
    const { schedule, before } = this.#progress;
    const { parent, now } = this.#context;
    const scheduledTime = formatTime(slot);
    const skip = this.#reasonToSkip(slot);
    const earlier = this.record.run;
    // A Job shows that the slot was taken, in a status that has since been overwritten.
    const isStarted = slot === this.#startedSlot;
    if (skip && !isStarted) {
      this.#report('Skipped', scheduledTime, `was skipped: ${skip}`);
    } else if (earlier && !earlier.outcome && !isStarted) {
      this.#report('Skipped', scheduledTime, `was skipped: the run of ${earlier.scheduledTime} is unfinished`, true);
    } else if (!isStarted && now >= slot + (schedule.calendar.scheduleWindow ?? Number.POSITIVE_INFINITY)) {
      this.#report('Missed', scheduledTime, 'was missed: its scheduleWindow had closed', true);
    } else {
      const expected = before?.nextScheduleTime;
      if (expected && Date.parse(expected) < slot)
        this.#report('Missed', expected, 'was missed: a later one is due', true);
      const tasks = (schedule.definition.workflows?.tasks ?? []).map(
        ({ name }): TaskRecord => ({ name, job: jobName(parent, schedule.name, name, slot), state: 'Pending' }),
      );
      this.record.run = { scheduledTime, tasks };
      this.#report('Requested', scheduledTime, 'is running');
      this.#startNextTask(this.record.run);
    }
  }
}
