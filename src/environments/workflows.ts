/** Each `workflows` schedule on the run engine: a run under `Forbid`, whose tasks are waves of one Job each. */

import type { Verdict } from '../api/conditions.ts';
import type { ScheduleStatus } from '../api/environment-status.ts';
import { LIMITS } from '../api/limits.ts';
import { isKept, RUN_LABEL } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import { APPEARANCE_TIMEOUT, type Decision } from '../api/planning.ts';
import { stayingOf, wantedOf } from '../runs/children.ts';
import { Criteria } from '../runs/criteria.ts';
import { passedUntil } from '../runs/cursor.ts';
import { concluded, decisionOf, settled, started } from '../runs/engine.ts';
import { Observed } from '../runs/observed.ts';
import { Pods } from '../runs/pods.ts';
import { troubleIn } from '../runs/report.ts';
import type { Rules } from '../runs/rules.ts';
import { hasStarted, isOver, isRunning, type State } from '../runs/state.ts';
import { encode } from '../runs/stored.ts';
import { rendererOf } from '../runs/sync.ts';
import { nextSlot, wakeAt } from '../runs/wake.ts';
import { annotated } from '../template/annotated.ts';
import { withPodLabels } from '../template/pod-labels.ts';
import { notReady, ready, recorded, undecided } from '../template/readiness.ts';
import { strays } from '../template/restore.ts';
import { WAVE_ANNOTATION } from '../template/waves.ts';
import { finishOf } from '../template/workload-state.ts';
import { DAY, formatTime, hasCome, instantOf, latest, timeOf, wholeSecond } from '../time/instants.ts';
import type { Environment } from './compile.ts';
import { cursorOf, recordOf } from './cursors.ts';
import type { Sync } from './sync.ts';
import type { Timeline } from './timeline.ts';
import { untouched } from './untouched.ts';
import { type CompiledWorkflow, runName, scheduleOfJob } from './workflow-jobs.ts';
import { accountOf, jobKey, stateOf } from './workflow-record.ts';

export interface Workflow {
  record: ScheduleStatus;
  children: KubeObject[];
  /** Why `Ready` is false, if this workflow makes it so. */
  trouble: Verdict | undefined;
  decisions: Decision[];
}

/** The Jobs of a run stay until the next starts, even if none ever does. */
const RETENTION = { successfulRuns: 0, failedRuns: 0, ttl: 36_500 * DAY };

const inWave = (job: KubeObject, wave?: number): KubeObject => annotated(job, { [WAVE_ANNOTATION]: wave?.toString() });

/** A run that is under way keeps its order through an edit, and waits for a Job whose task was removed. */
function blueprintOf(schedule: CompiledWorkflow, { runs }: State, observed: Observed): Rules['blueprint'] {
  const render: Rules['blueprint']['render'] = ({ name, scheduledTime, offset }) => {
    const planned = new Map(schedule.jobsFor(scheduledTime, offset).map((job) => [jobKey(job.metadata.name), job]));
    const keys = runs.filter(isRunning).find((run) => run.name === name)?.objects ?? [...planned.keys()];
    return new Map(
      keys.flatMap((key, wave) => {
        const job = planned.get(key) ?? observed.byKey.get(key);
        return job ? [[key, inWave(job, wave)] as const] : [];
      }),
    );
  };
  return { render, keptCount: 0, keptIn: () => [], namingTheEnd: () => [] };
}

/** Lets the last run's Jobs go when the next one's is refused, perhaps by a quota that they use up. */
function makeRoom(state: State, now: number): State {
  if (!state.runs.some((run) => run.stage === 'Requested' && now >= run.requestTime + APPEARANCE_TIMEOUT)) return state;
  return { ...state, runs: state.runs.map((run) => (isOver(run) ? { ...run, retained: false } : run)) };
}

export function planWorkflow(schedule: CompiledWorkflow, sync: Sync, timeline: Timeline, suspended: boolean): Workflow {
  const { parent, kinds, now } = sync;
  const { name, type, source, calendar, definition } = schedule;
  const isOwn = (object: KubeObject): boolean => scheduleOfJob(object) === name;
  const observed = new Observed(parent, sync.jobs.filter(isOwn), kinds, (slot) => runName(parent, name, slot));
  const withoutSlot = (run = ''): string => run.replace(/-\d{8}-\d{4,6}$/, '');
  const isOwnRun = (run?: string): boolean => withoutSlot(run) === withoutSlot(observed.nameOf(0));
  const before = recordOf(schedule, sync);
  const cursor = cursorOf(schedule, sync);
  // Only a record of 0.1.0 goes without.
  if (!before) cursor.acted = wholeSecond(now);
  // An `Immediately` that was added later has missed its moment.
  if ((calendar.immediateSlot ?? cursor.since) < cursor.since) cursor.slot ??= cursor.since - 1 - cursor.offset;
  const stored = stateOf(before, cursor, observed.nameOf);

  const isDown = !timeline.exists && !definition.workflows?.runWhenDestroyed;
  const watchesPods = kinds.watched.has('Pod.v1');
  const rules: Rules = {
    hash: schedule.hash,
    calendar,
    summary: name,
    blueprint: blueprintOf(schedule, stored, observed),
    criteria: new Criteria(),
    policy: 'Forbid',
    retention: RETENTION,
    optOuts: schedule.policy,
    // The engine's suspension ends runs and deletes their objects, as a destroy does. Its pause only skips slots.
    suspend: isDown && parent.status?.exists === false,
    pauseAfterFailures: isDown || suspended ? 0 : undefined,
    takesRunNow: false,
    watchesPods,
    capacity: LIMITS.liveRuns,
    fingerprint: () => '',
  };
  const run = {
    parent,
    now,
    observed,
    pods: new Pods(sync.related.filter(({ metadata }) => isOwnRun(metadata.labels?.[RUN_LABEL]))),
    timing: rules,
    rules,
    announced: instantOf(before?.nextScheduleTime),
    exemptions: timeline.exemptions.filter(({ scheduleName }) => scheduleName === name),
    strays: strays(sync).filter(isOwn),
    // A schedule that is removed loses its record, and may come back under the same name.
    bornAt: cursor.since,
    ...rendererOf(rules),
  };
  // A resume counts from the sync that sees it, but a deploy from its slot: a workflow of that very slot runs.
  const woken = isDown || suspended || parent.status?.phase === 'Suspended' ? stored : { ...stored, held: undefined };
  const admitted = makeRoom(started(settled(woken, run), run), now);
  const state = concluded(stored, admitted, run);
  const { staying } = stayingOf(stored, state, run);
  const asked = new Map(state.held ? [] : wantedOf(admitted, run));
  sync.alarm.set(wakeAt(state, run));

  const hold = `the environment was ${isDown ? 'destroyed' : 'suspended'}`;
  const told = state.transitions.map((transition) => {
    const what = transition.message.replace(/the schedule was (suspended|paused)/, hold);
    const message = `The slot of ${formatTime(transition.scheduledTime)}: ${transition.action}, ${what}`;
    return { ...decisionOf(transition), subject: name, message };
  });
  const verdict = told.findLast(({ healthy }) => healthy !== undefined);
  const { hash, since } = state.cursor;
  const dealt = calendar.latest(Math.min(now, passedUntil(state.cursor, calendar)));
  // The newest run may be of a replica whose clock is ahead.
  const ran = state.runs.filter(hasStarted).map(({ scheduledTime }) => scheduledTime);
  const slots = [dealt !== undefined && dealt >= since ? dealt : undefined, state.lastScheduleTime, ...ran];
  const last = latest(instantOf(before?.lastScheduleTime), ...slots.filter((slot) => hasCome(slot, now)));
  return {
    record: {
      ...{ name, type, source, hash, countsFrom: formatTime(since) },
      lastScheduleTime: timeOf(last),
      nextScheduleTime: timeOf(nextSlot(state, run)),
      message: told.at(-1)?.message ?? before?.message,
      failure: verdict ? (verdict.healthy ? undefined : verdict.message) : before?.failure,
      run: accountOf(before?.run, state, run, schedule.tasksFor, new Set(asked.keys())),
      runs: encode(state),
    },
    children: [
      ...(suspended && !rules.suspend ? [...observed.byKey.values()] : staying).map((job) => untouched(job)),
      ...[...asked]
        .filter(([key]) => !observed.byKey.has(key))
        .map(([key, job]) => inWave(watchesPods ? withPodLabels(job, key) : job)),
    ],
    trouble: state.held ? undefined : troubleIn(state, run, recorded(parent, 'Ready')?.message),
    decisions: told,
  };
}

/** The Jobs of schedules that were removed, which may finish unless the environment is destroyed. */
export function formerJobs({ jobs, parent }: Sync, { spec, workflows }: Environment, exists: boolean): KubeObject[] {
  const isDestroyed = !exists && parent.status?.exists === false;
  return jobs
    .filter((job) => !workflows.some(({ name }) => name === scheduleOfJob(job)))
    .filter((job) => isKept(job) || (!isDestroyed && (spec.suspend || !finishOf(job))))
    .map((job) => untouched(job));
}

/** The `LastRunSucceeded` condition; undefined without workflows. */
export function workflowVerdict(workflows: Workflow[], before: Verdict | undefined): Verdict | undefined {
  const records = workflows.map(({ record }) => record);
  if (records.length === 0) return undefined;
  const failing = records.find(({ failure }) => failure);
  if (failing) return notReady('WorkflowFailed', `${failing.name}: ${failing.failure}`);
  return before?.status === 'True' || records.some(({ run }) => run?.outcome === 'Succeeded')
    ? ready('Succeeded', 'No workflow has failed since it last succeeded')
    : undecided('NoRunYet', 'No workflow has finished yet');
}
