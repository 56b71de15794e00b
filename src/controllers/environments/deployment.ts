/** Plans the environment's objects for one sync: which revision they follow, and how far its rollout has got. */

import type { EnvironmentStatus } from '../../api/environment-status.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { Decision } from '../../api/planning.ts';
import { SpecError } from '../../api/problems.ts';
import { type Finding, recorded } from '../../template/readiness.ts';
import { instantOf } from '../../time/instants.ts';
import { orNone } from '../runs/state.ts';
import type { Environment } from './compile.ts';
import { rulingDeploy } from './existence.ts';
import { isBypassed, settleBypass, settleRedeploy } from './gate-passes.ts';
import { awaitedFindings, type HealthWait, healthWaits } from './health-deadlines.ts';
import { replicasLeftToKeda } from './ignored-fields.ts';
import { describe, Inventory } from './inventory.ts';
import { renderRevision } from './rendering.ts';
import type { Revision } from './revision-format.ts';
import { planRevisions } from './revisions.ts';
import { courseOf, failureOf } from './rollback.ts';
import { Rollout } from './rollout.ts';
import { sleepingWorkloads } from './sleeping.ts';
import type { Progress } from './slots.ts';
import type { Sync } from './sync.ts';
import type { Timeline } from './timeline.ts';

export interface Deployment {
  status: EnvironmentStatus;
  revisions: KubeObject[];
  inventory: Inventory;
  rollout: Rollout;
  /** The object that caused the rollout to fail. */
  failure: Finding | undefined;
  /** The objects that are not healthy yet. */
  waits: HealthWait[];
  /** The workloads that are scaled to 0. The revision does not count as healthy until they have run. */
  untried: string[];
  /**
   * True if this sync decided to deploy or destroy. The objects change in the next sync, once the status records the
   * decision.
   */
  isTurning: boolean;
  /** True if the status names an applied revision that is not among the children. */
  isRevisionLost: boolean;
  decisions: Decision[];
}

function wantedRevision(sync: Sync, { objects, scope }: Environment, all: Progress[]): Revision | undefined {
  const { parent, kinds, stored } = sync;
  if (objects.length > 0)
    return renderRevision(objects, rulingDeploy(all, parent)?.schedule.scope ?? scope, parent, kinds);
  if (stored.length === 0 && !parent.status?.appliedRevision) return undefined;
  throw new SpecError('spec.template', 'has no objects any more; to delete them all, delete the environment');
}

function decisionsOf(
  before: EnvironmentStatus,
  { appliedRevision, failedRevision, bypass }: EnvironmentStatus,
): Decision[] {
  const decisions: Decision[] = [];
  if (appliedRevision !== before.appliedRevision) {
    const action = failedRevision?.name === before.appliedRevision && failedRevision ? 'RolledBack' : 'RolledOut';
    decisions.push({ action, subject: appliedRevision, message: 'its objects are being rolled out' });
  }
  if (bypass?.state === 'Used' && before.bypass?.state !== 'Used') {
    decisions.push({ action: 'GateBypassed', subject: bypass.revision, message: bypass.reason });
  }
  return decisions;
}

export function planDeployment(sync: Sync, environment: Environment, timeline: Timeline): Deployment {
  const { parent, now, alarm } = sync;
  const before = parent.status ?? {};
  const { suspend: suspended = false, rollback = false } = environment.spec;
  const { all, gate, exists } = timeline;

  const wanted = wantedRevision(sync, environment, all);
  const course = courseOf(sync, wanted, rollback);
  const { held, followed, healthy, failed } = course;
  const appliedRevision = followed?.name ?? before.appliedRevision;
  const redeploy = settleRedeploy(timeline.status.redeploy, gate, wanted?.name === followed?.name);
  const bypass = settleBypass(sync, wanted?.name, held?.name ?? appliedRevision);
  const gateOpen = !suspended && (gate.status.open || Boolean(redeploy?.pending) || isBypassed(sync, bypass));
  const abandoned = failed?.abandoned && !suspended ? failed.name : undefined;
  const revisions = planRevisions(sync, course, gateOpen && wanted?.name !== failed?.name, abandoned);

  const inventory = new Inventory(sync, course);
  const { findings } = inventory;
  const isOnTrial = rollback && healthy !== undefined && healthy !== followed;
  const untried = appliedRevision === before.healthyRevision ? [] : sleepingWorkloads(inventory);
  const isProven = findings.length + untried.length === 0;
  const rollout = new Rollout(inventory, {
    ignored: [...environment.ignored, ...replicasLeftToKeda(followed?.objects ?? [])],
    gateOpen,
    mayPrune: !revisions.taking && (isOnTrial ? isProven : !findings.some((one) => one.failed && one.isWork)),
    stopping: before.stopping,
    now,
    failedJobs: failed && (abandoned ? 'go' : 'stay'),
  });
  // Objects are created or destroyed only after the stored status records the decision. Otherwise two things could go
  // wrong. One hook replica destroys the objects, and another, whose clock is behind, creates them again. Or the
  // objects are destroyed, the status write is lost, the schedule is edited, and the destroy is forgotten.
  const isTurning = exists !== (before.exists ?? true);
  const follows = exists && !isTurning && !suspended && followed !== undefined;
  if (follows) rollout.follow();
  if (!exists && !isTurning) rollout.destroy();
  if (!exists && !isTurning && !suspended) rollout.updateKept();
  if (revisions.taking) rollout.missing.push(revisions.taking);
  alarm.set(instantOf(rollout.stopping?.until));
  const awaited = follows ? awaitedFindings(inventory, rollout) : [];
  const unhealthy = appliedRevision === before.appliedRevision ? before.unhealthy : undefined;
  const waits = healthWaits(sync, inventory, awaited, unhealthy, environment.healthTimeout);
  const failure = waits.find(({ finding, failsRevision }) => finding.failed || (isOnTrial && failsRevision))?.finding;

  const isRevisionLost = !followed && appliedRevision !== undefined;
  const isPending = wanted?.name !== appliedRevision && (wanted?.name !== failed?.name || abandoned !== undefined);
  const status = {
    redeploy,
    bypass,
    appliedRevision,
    appliedTime: followed?.spec.takenTime ?? before.appliedTime,
    pendingRevision: isPending ? wanted?.name : undefined,
    pendingChanges: isPending && !isRevisionLost ? inventory.pendingChanges : undefined,
    healthyRevision: follows && isProven ? appliedRevision : before.healthyRevision,
    failedRevision: failureOf(course, isOnTrial && failure ? describe(failure) : undefined),
    wave: rollout.wave,
    unhealthy: orNone(waits.map(({ record }) => record)),
    stopping: rollout.stopping,
    completedJobs: followed ? inventory.completedJobs : before.completedJobs,
  };
  const decisions = decisionsOf(before, status);
  if (failure && recorded(parent, 'Ready')?.reason !== 'RolloutFailed' && !failed) {
    decisions.push({ action: 'RolloutFailed', subject: appliedRevision, message: describe(failure) });
  }
  return {
    status,
    revisions: revisions.children,
    inventory,
    rollout,
    failure,
    waits,
    untried,
    isTurning,
    isRevisionLost,
    decisions,
  };
}
