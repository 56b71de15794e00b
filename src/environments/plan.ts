import { type Condition, conditionOf, type Verdict } from '../api/conditions.ts';
import type { EnvironmentStatus } from '../api/environment-status.ts';
import { type KubeObject, stubOf } from '../api/objects.ts';
import { APPEARANCE_TIMEOUT, type Decision, type Observation, type Plan } from '../api/planning.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { resolveOptOuts } from '../opt-outs/opt-outs.ts';
import { Alarm, earliest, formatTime, hasCome, wholeSecond } from '../time/instants.ts';
import { instantOf, presentOf, timeOf } from './clock.ts';
import { compileEnvironment, type Environment } from './compile.ts';
import { decideExistence, rulingDeploy } from './existence.ts';
import { decideGate, type Gate } from './gate.ts';
import { readinessOf } from './readiness.ts';
import { renderRevision } from './rendering.ts';
import { isRevision, type Revision } from './revision-format.ts';
import { heldRevision, planRevisions, type StoredRevision, storedRevisions } from './revisions.ts';
import { destroyObjects, followRevision, holdObjects, inventoryOf } from './rollout.ts';
import { type Progress, progressOf } from './slots.ts';
import { untouched } from './untouched.ts';
import { isTaskJob } from './workflow-jobs.ts';
import { planWorkflows, workflowVerdict } from './workflows.ts';

/** An observation with its children sorted, and a `now` that does not go back. */
interface Sync extends Observation<EnvironmentStatus> {
  revisions: KubeObject[];
  stored: StoredRevision[];
  jobs: KubeObject[];
  objects: KubeObject[];
  alarm: Alarm;
}

function syncOf(observation: Observation<EnvironmentStatus>): Sync {
  const groups = { revisions: [] as KubeObject[], jobs: [] as KubeObject[], objects: [] as KubeObject[] };
  for (const child of observation.children) {
    groups[isRevision(child) ? 'revisions' : isTaskJob(child) ? 'jobs' : 'objects'].push(child);
  }
  const stored = storedRevisions(groups.revisions);
  const now = presentOf(observation.now, observation.parent.status, stored[0]?.takenAt);
  return { ...observation, ...groups, stored, now, alarm: new Alarm(now) };
}

function conditionsOf({ parent, now }: Sync, verdicts: Record<string, Verdict | undefined>): Condition[] {
  return Object.entries(verdicts).flatMap(([type, verdict]) =>
    verdict ? [conditionOf(type, verdict, parent, () => formatTime(wholeSecond(now)))] : [],
  );
}

const recordedVerdict = ({ parent }: Sync, type: string): Condition | undefined =>
  parent.status?.conditions?.find((condition) => condition.type === type);

/** Changes nothing, but for a destroy that is already recorded. */
function invalidPlan(sync: Sync, { reason, message }: SpecError): Plan<EnvironmentStatus> {
  const { parent, revisions, stored, jobs, objects, kinds, alarm } = sync;
  const inventory = inventoryOf(objects, heldRevision(parent, stored), kinds);
  const { children } = parent.status?.exists === false ? destroyObjects(inventory) : holdObjects(inventory);
  const conditions = conditionsOf(sync, {
    Ready: { status: 'False', reason, message },
    LastRunSucceeded: recordedVerdict(sync, 'LastRunSucceeded'),
  });
  const outlook = { nextScheduleTime: undefined, waitingSince: undefined, gate: undefined, pendingRevision: undefined };
  return {
    status: {
      ...parent.status,
      ...outlook,
      phase: 'Invalid',
      observedGeneration: parent.metadata.generation,
      conditions,
    },
    children: [...revisions.map(stubOf), ...children, ...jobs.map((job) => untouched(job))],
    // The next slot may bring variables with which the objects are valid.
    wakeAt: alarm.at,
    decisions: recordedVerdict(sync, 'Ready')?.message === message ? [] : [{ action: 'Invalid', message: reason }],
  };
}

function wantedRevision(sync: Sync, { objects, scope }: Environment, all: Progress[]): Revision | undefined {
  const { parent, kinds, stored } = sync;
  if (objects.length > 0) return renderRevision(objects, rulingDeploy(all)?.schedule.scope ?? scope, parent, kinds);
  if (stored.length === 0 && !parent.status?.appliedRevision) return undefined;
  throw new SpecError('spec.template', 'has no objects any more; to delete them all, delete the environment');
}

/** A redeploy stays pending until its revision is held, or turns out to wait for a gate that it may not pass. */
function settleRedeploy(redeploy: EnvironmentStatus['redeploy'], gate: Gate, isHeld: boolean): typeof redeploy {
  if (!redeploy?.pending || (!isHeld && gate.isOwn)) return redeploy;
  const waits = !isHeld && !gate.status.open;
  const message = waits ? `counts as a deploy, but may not pass the gate of ${gate.status.setBy}` : redeploy.message;
  return { ...redeploy, pending: undefined, message };
}

function validPlan(sync: Sync): Plan<EnvironmentStatus> {
  const { parent, related, kinds, settings, now, alarm } = sync;
  const before = parent.status;
  const environment = compileEnvironment(parent, related, kinds, settings);
  const suspended = environment.spec.suspend ?? false;
  const optOuts = resolveOptOuts(
    parent,
    related,
    (name) => environment.schedules.find((one) => one.name === name),
    now,
  );
  const isNew = !before?.phase && sync.children.length === 0;
  const all = environment.schedules.map((schedule) =>
    progressOf(schedule, { parent, related, exemptions: optOuts.exemptions, isNew, now }),
  );
  const nextSlot = earliest(...all.map(({ record }) => instantOf(record.nextScheduleTime)));
  const gate = decideGate(sync, environment, all, now);
  alarm.set(nextSlot, optOuts.wakeAt, gate.wakeAt);

  const existence = decideExistence(parent, all, suspended, now);
  const { exists } = existence.status;
  const decisions: Decision[] = [...optOuts.decisions, ...existence.decisions];
  const wanted = wantedRevision(sync, environment, all);
  const held = heldRevision(parent, sync.stored, wanted);
  const redeploy = settleRedeploy(existence.status.redeploy, gate, wanted?.name === held?.name);
  const gateOpen = !suspended && (gate.status.open || Boolean(redeploy?.pending));
  const revisions = planRevisions({ parent, observed: sync.revisions, held, wanted, gateOpen, now });
  const isRevised = held !== undefined && held.name !== before?.appliedRevision;
  if (isRevised)
    decisions.push({ action: 'RolledOut', subject: held.name, message: 'the objects follow this revision' });

  // Objects are created or destroyed only once the status in the request agrees. Otherwise a replica whose clock is
  // behind would heal what another has just destroyed, and a lost write followed by an edit would take a slot back.
  const isTurning = exists !== (before?.exists ?? true);
  const inventory = inventoryOf(sync.objects, held, kinds);
  const holds = isTurning || (exists && (suspended || !held));
  const rollout = holds
    ? holdObjects(inventory)
    : exists
      ? followRevision(inventory, !revisions.taking)
      : destroyObjects(inventory);
  const jobs = new Map(sync.jobs.map((job) => [job.metadata.name, job]));
  const workflows = planWorkflows(all, before, { ...sync, jobs, exists, suspended, decisions });

  const missing = [...rollout.missing, ...workflows.missing];
  if (revisions.taking) missing.push(`EnvironmentRevision/${wanted?.name}`);
  const awaits = missing.length + rollout.outdated.length + rollout.leftOver.length > 0;
  const waitingSince = awaits
    ? ((isRevised ? undefined : instantOf(before?.waitingSince)) ?? wholeSecond(now))
    : undefined;
  const overdueAt = waitingSince === undefined ? undefined : waitingSince + APPEARANCE_TIMEOUT;
  alarm.set(overdueAt);
  const appliedRevision = held?.name ?? before?.appliedRevision;
  const status = {
    observedGeneration: parent.metadata.generation,
    phase: suspended ? 'Suspended' : !exists ? 'Destroyed' : wanted && !appliedRevision ? 'Waiting' : 'Deployed',
    ...existence.status,
    redeploy,
    nextScheduleTime: timeOf(nextSlot),
    appliedRevision,
    appliedTime: held?.spec.takenTime ?? before?.appliedTime,
    pendingRevision: wanted?.name === appliedRevision ? undefined : wanted?.name,
    waitingSince: timeOf(waitingSince),
    gate: gate.status,
    schedules: workflows.records.length > 0 ? workflows.records : undefined,
    takenFromTemplate: environment.takenFromTemplate,
    ...optOuts.status,
  } satisfies EnvironmentStatus;
  const isRevisionLost = !held && appliedRevision !== undefined;
  const conditions = conditionsOf(sync, {
    Ready: readinessOf({ ...rollout, missing, status, isOverdue: hasCome(overdueAt, now), isTurning, isRevisionLost }),
    LastRunSucceeded: workflowVerdict(workflows.records, recordedVerdict(sync, 'LastRunSucceeded')),
  });
  const children = [...revisions.children, ...rollout.children, ...workflows.children];
  return { status: { ...status, conditions }, children, wakeAt: alarm.at, decisions };
}

/** One sync of a ScheduledEnvironment. */
export function planEnvironment(observation: Observation<EnvironmentStatus>): Plan<EnvironmentStatus> {
  const sync = syncOf(observation);
  const plan = attempt(() => validPlan(sync));
  return plan instanceof SpecError ? invalidPlan(sync, plan) : plan;
}
