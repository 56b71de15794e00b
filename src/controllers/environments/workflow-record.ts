/** The state of a `workflows` schedule as its record stores it, and the task-by-task account that people read there. */
import type { ScheduleStatus } from '../../api/environment-status.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { WorkflowRun } from '../../api/workflow.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { formatTime, instantOf, timeOf } from '../../time/instants.ts';
import { neededObjects } from '../runs/children.ts';
import type { Cursor } from '../runs/cursor.ts';
import { isOver, isRunning, type Run, type State } from '../runs/state.ts';
import { decode } from '../runs/stored.ts';
import type { ValidSync } from '../runs/sync.ts';

type TaskRecord = WorkflowRun['tasks'][number];

export const jobKey = (name: string): string => `Job.batch/${name}`;

/** 0.1.0 stored the account alone. */
function releasedRun(
  { scheduledTime: time, outcome, waitingSince, tasks }: WorkflowRun,
  name: string,
  offset: number,
): Run {
  const scheduledTime = Date.parse(time);
  const run = { name, scheduledTime, offset, index: 1 };
  const keys = (...states: string[]): string[] =>
    tasks.filter(({ state }) => states.includes(state)).map(({ job }) => jobKey(job));
  if (outcome)
    return { ...run, stage: 'Done', startTime: scheduledTime, outcome, finishTime: scheduledTime, retained: true };
  const [succeeded, running, awaited] = [keys('Succeeded'), keys('Running'), keys('Requested', 'Pending')];
  const requestTime = instantOf(waitingSince) ?? scheduledTime;
  if (succeeded.length + running.length === 0) return { ...run, stage: 'Requested', requestTime, objects: awaited };
  const objects = [...succeeded, ...running, ...awaited];
  return { ...run, stage: 'Running', startTime: scheduledTime, objects, succeeded, awaited };
}

export function stateOf(
  parent: KubeObject,
  record: ScheduleStatus | undefined,
  cursor: Cursor,
  nameOf: (slot: number) => string,
): State {
  const state = decode(record?.runs, parent);
  if (state) return { ...state, cursor: { ...state.cursor, hash: cursor.hash } };
  const run = record?.run && releasedRun(record.run, nameOf(Date.parse(record.run.scheduledTime)), cursor.offset);
  const lastScheduleTime = run?.stage === 'Requested' ? undefined : run?.scheduledTime;
  const started = lastScheduleTime && lastScheduleTime - cursor.offset;
  const runs = run ? [run] : [];
  return { cursor: { ...cursor, started }, runs, runCount: started ? 1 : 0, lastScheduleTime, transitions: [] };
}

function taskState({ job, state }: TaskRecord, run: Run, sync: ValidSync, asked: Set<string>): TaskRecord['state'] {
  const live = sync.observed.byKey.get(jobKey(job));
  const finish = live && finishOf(live);
  if (finish || state === 'Succeeded') return finish?.succeeded === false ? 'Failed' : 'Succeeded';
  if (isOver(run)) return run.outcome === 'Lost' && state === 'Running' ? 'Lost' : 'Skipped';
  if (live || state === 'Running') return 'Running';
  if (asked.has(jobKey(job))) return 'Requested';
  return run.stage === 'Running' && !run.objects.includes(jobKey(job)) ? 'Skipped' : 'Pending';
}

/** The latest run. `tasksOf` gives the tasks of one that is new. */
export function accountOf(
  before: WorkflowRun | undefined,
  state: State,
  sync: ValidSync,
  tasksOf: (slot: number) => TaskRecord[],
): WorkflowRun | undefined {
  const run = state.runs
    .filter((one) => one.stage !== 'Queued')
    .sort((a, b) => a.scheduledTime - b.scheduledTime)
    .at(-1);
  // A run that was missed leaves no record in the state.
  const isMissed = before && !before.outcome && Date.parse(before.scheduledTime) > (run?.scheduledTime ?? 0);
  if (isMissed)
    return {
      scheduledTime: before.scheduledTime,
      outcome: 'Missed',
      tasks: before.tasks.map((task) => ({ ...task, state: 'Skipped' })),
    };
  if (!run) return before;
  if (before && Date.parse(before.scheduledTime) > run.scheduledTime && isOver(run)) return before;
  const asked = new Set(sync.rules.halt ? [] : neededObjects(state, sync, run).keys());
  const scheduledTime = formatTime(run.scheduledTime);
  const earlier = before?.scheduledTime === scheduledTime ? before : undefined;
  if (earlier?.outcome && isOver(run)) return earlier;
  const known = run.stage === 'Requested' ? undefined : earlier?.tasks;
  const tasks = (known ?? tasksOf(run.scheduledTime)).map((task) => ({
    ...task,
    state: taskState(task, run, sync, asked),
  }));
  if (!isOver(run)) {
    const since = (isRunning(run) ? run.missingTime : undefined) ?? run.requestTime;
    return { scheduledTime, waitingSince: timeOf(since), tasks };
  }
  const outcome = (['Succeeded', 'Failed', 'Lost', 'Missed'] as const).find((one) => one === run.outcome) ?? 'Ended';
  return { scheduledTime, outcome, tasks };
}
