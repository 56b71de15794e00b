/** One sync of a ScheduledEnvironment: what the time says, then which revision, then the children and the status. */
import type { EnvironmentStatus } from '../api/environment-status.ts';
import { stubOf } from '../api/objects.ts';
import { APPEARANCE_TIMEOUT, type Decision, type Observation, type Plan } from '../api/planning.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { resolveOptOuts } from '../opt-outs/opt-outs.ts';
import type { OptOutTarget } from '../opt-outs/review.ts';
import { earliest, hasCome, wholeSecond } from '../time/instants.ts';
import { instantOf, timeOf } from './clock.ts';
import { compileEnvironment, type Environment } from './compile.ts';
import { decideExistence, type Existence, rulingDeploy } from './existence.ts';
import { decideGate, type Gate } from './gate.ts';
import { readinessOf } from './readiness.ts';
import { renderRevision } from './rendering.ts';
import type { Revision } from './revision-format.ts';
import { heldRevision, planRevisions } from './revisions.ts';
import { destroyObjects, followRevision, holdObjects, inventoryOf } from './rollout.ts';
import { type Progress, progressOf } from './slots.ts';
import { conditionsOf, recordedVerdict, type Sync, syncOf } from './sync.ts';
import { untouched } from './untouched.ts';
import { planWorkflows, workflowVerdict } from './workflows.ts';

/** What follows from the schedules, the opt-outs and the time, whatever the children are. */
interface Timeline {
  all: Progress[];
  gate: Gate;
  status: EnvironmentStatus & Existence['status'];
  decisions: Decision[];
}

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

function timelineOf(sync: Sync, environment: Environment, suspended: boolean): Timeline {
  const { parent, related, now } = sync;
  const { schedules, takenFromTemplate } = environment;
  const scheduleNamed = (name?: string): OptOutTarget | undefined => schedules.find((one) => one.name === name);
  const optOuts = resolveOptOuts(parent, related, scheduleNamed, now);
  const isNew = !parent.status?.phase && sync.children.length === 0;
  const context = { parent, related, exemptions: optOuts.exemptions, isNew, now };
  const all = schedules.map((schedule) => progressOf(schedule, context));
  const nextSlot = earliest(...all.map(({ record }) => instantOf(record.nextScheduleTime)));
  const gate = decideGate(sync, environment, all, now);
  const existence = decideExistence(parent, all, suspended, now);
  sync.alarm.set(nextSlot, optOuts.wakeAt, gate.wakeAt);
  return {
    all,
    gate,
    status: { ...existence.status, nextScheduleTime: timeOf(nextSlot), takenFromTemplate, ...optOuts.status },
    decisions: [...optOuts.decisions, ...existence.decisions],
  };
}

function phaseOf(suspended: boolean, exists: boolean, awaitsFirstRevision: boolean): EnvironmentStatus['phase'] {
  if (suspended) return 'Suspended';
  if (!exists) return 'Destroyed';
  return awaitsFirstRevision ? 'Waiting' : 'Deployed';
}

function validPlan(sync: Sync): Plan<EnvironmentStatus> {
  const { parent, related, kinds, settings, now, alarm } = sync;
  const before = parent.status;
  const environment = compileEnvironment(parent, related, kinds, settings);
  const suspended = environment.spec.suspend ?? false;
  const { all, gate, decisions, status: decided } = timelineOf(sync, environment, suspended);
  const { exists } = decided;

  const wanted = wantedRevision(sync, environment, all);
  const held = heldRevision(parent, sync.stored, wanted);
  const redeploy = settleRedeploy(decided.redeploy, gate, wanted?.name === held?.name);
  const gateOpen = !suspended && (gate.status.open || Boolean(redeploy?.pending));
  const revisions = planRevisions({ parent, observed: sync.revisions, held, wanted, gateOpen, now });
  const appliedRevision = held?.name ?? before?.appliedRevision;
  const isRevised = appliedRevision !== before?.appliedRevision;
  if (isRevised) decisions.push({ action: 'RolledOut', subject: appliedRevision, message: 'it is now in force' });

  // Objects are created or destroyed only once the status in the request agrees. Otherwise a replica whose clock is
  // behind would heal what another has just destroyed, and a lost write followed by an edit would take a slot back.
  const isTurning = exists !== (before?.exists ?? true);
  const holds = isTurning || (exists && (suspended || !held));
  const act = holds ? holdObjects : exists ? followRevision : destroyObjects;
  const rollout = act(inventoryOf(sync.objects, held, kinds), !revisions.taking);
  const jobs = new Map(sync.jobs.map((job) => [job.metadata.name, job]));
  const workflows = planWorkflows(all, before, { ...sync, jobs, exists, suspended, decisions });

  const missing = [...rollout.missing, ...workflows.missing];
  if (revisions.taking) missing.push(`EnvironmentRevision/${wanted?.name}`);
  const awaits = missing.length + rollout.outdated.length + rollout.leftOver.length > 0;
  const since = (isRevised ? undefined : instantOf(before?.waitingSince)) ?? wholeSecond(now);
  const overdueAt = awaits ? since + APPEARANCE_TIMEOUT : undefined;
  alarm.set(overdueAt);
  const status = {
    observedGeneration: parent.metadata.generation,
    phase: phaseOf(suspended, exists, wanted !== undefined && !appliedRevision),
    ...decided,
    redeploy,
    appliedRevision,
    appliedTime: held?.spec.takenTime ?? before?.appliedTime,
    pendingRevision: wanted?.name === appliedRevision ? undefined : wanted?.name,
    waitingSince: awaits ? timeOf(since) : undefined,
    gate: gate.status,
    schedules: workflows.records.length > 0 ? workflows.records : undefined,
  };
  const isRevisionLost = !held && appliedRevision !== undefined;
  const conditions = conditionsOf(sync, {
    Ready: readinessOf({ ...rollout, missing, status, isOverdue: hasCome(overdueAt, now), isTurning, isRevisionLost }),
    LastRunSucceeded: workflowVerdict(workflows.records, recordedVerdict(sync, 'LastRunSucceeded')),
  });
  const children = [...revisions.children, ...rollout.children, ...workflows.children];
  return { status: { ...status, conditions }, children, wakeAt: alarm.at, decisions };
}

export function planEnvironment(observation: Observation<EnvironmentStatus>): Plan<EnvironmentStatus> {
  const sync = syncOf(observation);
  const plan = attempt(() => validPlan(sync));
  return plan instanceof SpecError ? invalidPlan(sync, plan) : plan;
}
