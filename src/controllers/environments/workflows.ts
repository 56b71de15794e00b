/** Each `workflows` schedule on the run engine: a run under `Forbid`, whose tasks are waves of one Job each. */

import type { Verdict } from '../../api/conditions.ts';
import type { ScheduleStatus } from '../../api/environment-status.ts';
import { LIMITS } from '../../api/limits.ts';
import { isKept, RUN_LABEL } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { Decision } from '../../api/planning.ts';
import { annotated } from '../../kube/annotated.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { untouched } from '../../kube/untouched.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { withPodLabels } from '../../template/pod-labels.ts';
import { notReady, ready, undecided } from '../../template/readiness.ts';
import { unadoptedObjects } from '../../template/restore.ts';
import { WAVE_ANNOTATION } from '../../template/waves.ts';
import { formatTime, hasCome, instantOf, latest, timeOf } from '../../time/instants.ts';
import { Criteria } from '../runs/criteria.ts';
import { passedUntil } from '../runs/cursor.ts';
import { step } from '../runs/engine.ts';
import { wasEdited } from '../runs/first-state.ts';
import { Observed } from '../runs/observed.ts';
import { Pods } from '../runs/pod-index.ts';
import { firstProblem } from '../runs/problems.ts';
import type { Halt, Retention, Rules } from '../runs/rules.ts';
import { isRunning, type State } from '../runs/state.ts';
import { encode } from '../runs/stored.ts';
import { rendererOf } from '../runs/sync.ts';
import type { Environment } from './compile.ts';
import { cursorOf, recordOf } from './cursors.ts';
import type { Sync } from './sync.ts';
import type { Timeline } from './timeline.ts';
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
const RETENTION: Retention = { successfulRuns: 0, failedRuns: 0, yieldsToRefusedRun: true };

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
  return { render, keptCount: 0, keptIn: () => [], keysUsingEndTime: () => [] };
}

/** A destroy deletes the Jobs once the status records it. Until then, and in a suspension, they are left as they are. */
function haltOf(
  { definition }: CompiledWorkflow,
  { parent }: Sync,
  exists: boolean,
  suspended: boolean,
): Halt | undefined {
  if (!exists && !definition.workflows?.runWhenDestroyed) {
    return { level: parent.status?.exists === false ? 'Suspended' : 'Frozen', cause: 'the environment was destroyed' };
  }
  return suspended ? { level: 'Frozen', cause: 'the environment was suspended' } : undefined;
}

/** The Pods of one schedule's runs, whose names differ only in their slot. */
function podsOf({ related }: Sync, anyRun: string): Pods {
  const withoutSlot = (run = ''): string => run.replace(/-\d{8}-\d{4,6}$/, '');
  return new Pods(related.filter(({ metadata }) => withoutSlot(metadata.labels?.[RUN_LABEL]) === withoutSlot(anyRun)));
}

export function planWorkflow(schedule: CompiledWorkflow, sync: Sync, timeline: Timeline, suspended: boolean): Workflow {
  const { parent, kinds, now } = sync;
  const { name, type, source, calendar } = schedule;
  const isOwn = (object: KubeObject): boolean => scheduleOfJob(object) === name;
  const observed = new Observed(parent, sync.jobs.filter(isOwn), kinds, (slot) => runName(parent, name, slot));
  const before = recordOf(schedule, sync);
  const cursor = cursorOf(schedule, sync);
  // An `Immediately` that was added later has missed its moment.
  if ((calendar.immediateSlot ?? cursor.since) < cursor.since) cursor.slot ??= cursor.since - 1 - cursor.offset;
  const halt = haltOf(schedule, sync, timeline.exists, suspended);
  const stored = stateOf(parent, before, cursor, observed.nameOf);
  // A resume counts from the sync that sees it, but a deploy counts from its slot, so a workflow of that same slot runs.
  if (!halt && parent.status?.phase !== 'Suspended') stored.held = undefined;

  const rules: Rules = {
    hash: schedule.hash,
    calendar,
    summary: name,
    blueprint: blueprintOf(schedule, stored, observed),
    criteria: new Criteria(),
    policy: 'Forbid',
    retention: RETENTION,
    optOuts: schedule.policy,
    halt,
    takesRunNow: false,
    watchesPods: kinds.watched.has('Pod.v1'),
    capacity: LIMITS.liveRuns,
    fingerprint: () => '',
  };
  const runSync = {
    parent,
    now,
    observed,
    pods: podsOf(sync, observed.nameOf(0)),
    timing: rules,
    rules,
    exemptions: timeline.exemptions.filter(({ scheduleName }) => scheduleName === name),
    unadoptedObjects: unadoptedObjects(sync).filter(isOwn),
    // A schedule that is removed loses its record, and may come back under the same name.
    historyLostUntil: cursor.since,
    ...rendererOf(rules),
  };
  const {
    stateToStore: state,
    staying,
    created,
    decisions,
    wakeAt,
  } = step(stored, runSync, !parent.status?.phase && !wasEdited(parent));
  const problem = halt ? {} : firstProblem(state, runSync, conditionOf(parent)?.message);
  sync.alarm.set(wakeAt, problem.wakeAt);

  const transitions = state.transitions.map(({ scheduledTime, action, message, lateness, healthy }) => ({
    ...{ action, lateness, healthy, subject: name },
    message: `The slot of ${formatTime(scheduledTime)}: ${action}, ${message}`,
  }));
  const verdict = transitions.findLast(({ healthy }) => healthy !== undefined);
  const { hash, since } = state.cursor;
  const handled =
    state.cursor.slot === undefined ? undefined : calendar.latest(Math.min(now, passedUntil(state.cursor, calendar)));
  const slots = [handled !== undefined && handled >= since ? handled : undefined, state.lastScheduleTime];
  const last = latest(instantOf(before?.lastScheduleTime), ...slots.filter((slot) => hasCome(slot, now)));
  const next = state.next?.scheduledTime ?? calendar.next(Math.max(now, passedUntil(state.cursor, calendar)));
  return {
    record: {
      ...{ name, type, source, hash, countsFrom: formatTime(since) },
      lastScheduleTime: timeOf(last),
      nextScheduleTime: timeOf(next),
      message: transitions.at(-1)?.message ?? before?.message,
      failure: verdict ? (verdict.healthy ? undefined : verdict.message) : before?.failure,
      run: accountOf(before?.run, state, runSync, schedule.tasksFor),
      runs: encode(state),
    },
    children: [
      ...staying.map((job) => untouched(job)),
      ...[...created].map(([key, job]) => inWave(rules.watchesPods ? withPodLabels(job, key) : job)),
    ],
    trouble: problem.verdict,
    decisions: [...transitions, ...decisions.map((decision) => ({ ...decision, subject: name }))],
  };
}

/** The Jobs of schedules that were removed, which may finish unless the environment is destroyed. */
export function formerJobs({ jobs, parent }: Sync, { spec, workflows }: Environment, exists: boolean): KubeObject[] {
  const isOnRecord = (job: KubeObject): unknown =>
    !parent.status?.phase || parent.status.schedules?.some(({ name }) => name === scheduleOfJob(job));
  const isDestroyed = !exists && parent.status?.exists === false;
  return jobs
    .filter((job) => !workflows.some(({ name }) => name === scheduleOfJob(job)))
    .filter((job) => isKept(job) || isOnRecord(job) || (!isDestroyed && (spec.suspend || !finishOf(job))))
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
