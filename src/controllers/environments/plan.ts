/**
 * One sync of a ScheduledEnvironment. It evaluates the schedules, chooses the revision, and then builds the children
 * and the status.
 */

import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { isKeptAlways, REDEPLOY_ANNOTATION } from '../../api/markers.ts';
import { type KubeObject, stubOf } from '../../api/objects.ts';
import { APPEARANCE_TIMEOUT, type Observation, type Plan } from '../../api/planning.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { untouched } from '../../kube/untouched.ts';
import { conditionsAt, notReady } from '../../template/readiness.ts';
import { isRestored, restoreVerdict } from '../../template/restore.ts';
import { SCHEMA_CONDITION, schemaVerdict } from '../../template/schema-check.ts';
import { holidayVerdict } from '../../time/holidays.ts';
import { earliest, hasCome, instantOf, timeOf, wholeSecond } from '../../time/instants.ts';
import { LARGEST_SKEW, presentOf } from '../runs/cursor.ts';
import { closedGate } from '../windows/gate.ts';
import { latestRecordedTime, resetAfterWrongClock } from './clock.ts';
import { compileEnvironment, type Environment } from './compile.ts';
import { type Deployment, planDeployment } from './deployment.ts';
import { Inventory, keyOf } from './inventory.ts';
import { withMigratedStatus } from './migrate.ts';
import { hasNamespaceOwner, keptVerdict, protectedChildren } from './owners.ts';
import { healthOf, readinessOf } from './readiness.ts';
import { afterRenames } from './renames.ts';
import { newRedeploy, usedRequests } from './requests.ts';
import { chooseRevisions } from './rollback.ts';
import { type Sync, syncOf } from './sync.ts';
import { timelineOf } from './timeline.ts';
import { jobSpecsOf } from './workflow-jobs.ts';
import { formerJobs, planWorkflow, workflowVerdict } from './workflows.ts';

/**
 * A plan that changes no objects. Even a destroy in progress stops, because the invalid spec may mark objects as kept.
 */
function stoppedPlan(sync: Sync, reason: string, message: string): Plan<EnvironmentStatus> {
  const { parent, now, revisions, jobs, objects, alarm } = sync;
  const inventory = new Inventory(sync, chooseRevisions(sync));
  const conditions = conditionsAt(now, parent, {
    Ready: notReady(reason, message),
    LastRunSucceeded: conditionOf(parent, 'LastRunSucceeded'),
    Healthy: healthOf(inventory, parent.status?.exists ?? true),
  });
  const cleared = {
    nextScheduleTime: undefined,
    waitingSince: undefined,
    gate: closedGate(parent.status?.gate),
    wave: undefined,
    unhealthy: undefined,
  };
  const pending = { pendingRevision: undefined, pendingChanges: undefined };
  const left = [...objects, ...jobs].map((child) => untouched(child, inventory.manifests.get(keyOf(child))));
  return {
    status: {
      ...parent.status,
      ...cleared,
      ...pending,
      phase: 'Invalid',
      observedGeneration: parent.metadata.generation,
      conditions,
    },
    children: [...revisions.map(stubOf), ...protectedChildren(sync, left, hasNamespaceOwner)],
    // The next slot may bring variables with which the objects are valid.
    wakeAt: alarm.at,
    decisions: conditionOf(parent)?.message === message ? [] : [{ action: 'Invalid', message: reason }],
  };
}

function phaseOf(suspended: boolean, exists: boolean, awaitsFirstRevision: boolean): EnvironmentStatus['phase'] {
  if (suspended) return 'Suspended';
  if (!exists) return 'Destroyed';
  return awaitsFirstRevision ? 'Waiting' : 'Deployed';
}

/** When the wait for requested writes began. The wait starts again with each revision and each wave. */
function waitingSince({ parent, now }: Sync, { status, rollout, isRevisionLost }: Deployment): number | undefined {
  if (!isRevisionLost && rollout.missing.length + rollout.outdated.length + rollout.undeleted.length === 0)
    return undefined;
  const { appliedRevision, wave, waitingSince: since } = parent.status ?? {};
  const isSameWait =
    status.appliedRevision === appliedRevision && status.wave === wave && !presentOf(now, instantOf(since)).wentBack;
  return (isSameWait ? instantOf(since) : undefined) ?? wholeSecond(now);
}

/** The keys of the deleted objects that are still there after `timeout`. */
function stuckDeletions({ now, alarm }: Sync, terminating: KubeObject[], timeout: number): string[] {
  const deadlineOf = ({ metadata }: KubeObject): number => Date.parse(metadata.deletionTimestamp ?? '') + timeout;
  alarm.set(...terminating.map(deadlineOf));
  return terminating.filter((object) => hasCome(deadlineOf(object), now)).map(keyOf);
}

function validPlan(sync: Sync, environment: Environment, statusWasLost: boolean): Plan<EnvironmentStatus> {
  const { parent, now, alarm } = sync;
  const suspended = environment.spec.suspend ?? false;
  const timeline = timelineOf(sync, environment, statusWasLost);
  const { all, gate, exists } = timeline;
  const deployment = planDeployment(sync, environment, timeline);
  const { inventory, rollout } = deployment;
  const workflows = environment.workflows.map((schedule) => planWorkflow(schedule, sync, timeline, suspended));
  const decisions = [timeline, deployment, ...workflows].flatMap((part) => part.decisions);
  const records = [...all, ...workflows].map(({ record }) => record);
  const schedules = environment.schedules.flatMap(({ name }) => records.filter((record) => record.name === name));

  const since = waitingSince(sync, deployment);
  const overdueAt = since === undefined ? undefined : since + APPEARANCE_TIMEOUT;
  const holidays = [...environment.schedules, ...environment.overrides].flatMap(({ calendar }) => calendar.holidays);
  const calendars = holidayVerdict([...holidays, ...(gate.holidays ?? [])], now);
  alarm.set(overdueAt, calendars.wakeAt);
  const status = {
    observedGeneration: parent.metadata.generation,
    phase: phaseOf(suspended, exists, inventory.wanted.size > 0 && !deployment.status.appliedRevision),
    ...timeline.status,
    ...deployment.status,
    ...usedRequests(parent),
    waitingSince: timeOf(since),
    gate: gate.status,
    nextScheduleTime: timeOf(earliest(...records.map(({ nextScheduleTime }) => instantOf(nextScheduleTime)))),
    schedules: schedules.length > 0 ? schedules : undefined,
  };
  const outlivesParent = (object: KubeObject): boolean => inventory.isKept(keyOf(object), isKeptAlways);
  const stuck = stuckDeletions(sync, rollout.terminating, environment.healthTimeout);
  const ready = readinessOf({ ...deployment, parent, status, isOverdue: hasCome(overdueAt, now), stuck });
  const trouble = ready.status === 'False' ? undefined : workflows.find((workflow) => workflow.trouble)?.trouble;
  const conditions = conditionsAt(now, parent, {
    Ready: restoreVerdict(sync) ?? trouble ?? ready,
    LastRunSucceeded: workflowVerdict(workflows, conditionOf(parent, 'LastRunSucceeded')),
    Healthy: healthOf(inventory, exists, deployment),
    [SCHEMA_CONDITION]: schemaVerdict(environment.objects, environment.schedules.flatMap(jobSpecsOf)),
    Kept: keptVerdict(sync, outlivesParent),
    CalendarsCurrent: calendars.verdict,
  });
  const jobs = [...workflows.flatMap((workflow) => workflow.children), ...formerJobs(sync, environment, exists)];
  const children = [
    ...deployment.revisions,
    ...protectedChildren(sync, [...rollout.children, ...jobs], outlivesParent),
  ];
  return { status: { ...status, conditions }, children, wakeAt: alarm.at, decisions };
}

/**
 * If the status is far ahead of the clock, only a person can tell which clock was wrong. So the environment stops until
 * someone edits a schedule or redeploys.
 */
function planUnlessClockWentBack(sync: Sync): Plan<EnvironmentStatus> {
  const { parent, related, kinds, settings, now, wentBack } = sync;
  const environment = compileEnvironment(parent, related, kinds, settings);
  const renamed = afterRenames(parent, environment.schedules);
  if (renamed !== parent) return planUnlessClockWentBack({ ...sync, parent: renamed });
  const migrated = withMigratedStatus(parent, environment.schedules);
  const { status } = migrated;
  if (!status || !wentBack) {
    return validPlan({ ...sync, parent: migrated }, environment, isRestored(parent) && status?.exists === undefined);
  }
  const storedHashes = status.schedules?.map(({ hash }) => hash) ?? [];
  if (String(environment.schedules.map(({ hash }) => hash)) !== String(storedHashes) || newRedeploy(parent)) {
    return validPlan({ ...sync, parent: { ...parent, status: resetAfterWrongClock(status, now) } }, environment, true);
  }
  sync.alarm.set(Number(latestRecordedTime(status)) - LARGEST_SKEW);
  return stoppedPlan(
    sync,
    wentBack.reason,
    `${wentBack.message} Setting a new value of the annotation ${REDEPLOY_ANNOTATION} also restarts the schedules.`,
  );
}

export function planEnvironment(observation: Observation<EnvironmentStatus>): Plan<EnvironmentStatus> {
  const sync = syncOf(observation);
  const plan = attempt(() => planUnlessClockWentBack(sync));
  return plan instanceof SpecError ? stoppedPlan(sync, plan.reason, plan.message) : plan;
}
