/** Plans the environment's objects for one sync: which revision they follow, and how far its rollout has got. */

import type { EnvironmentStatus } from '../../api/environment-status.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { Decision } from '../../api/planning.ts';
import { SpecError } from '../../api/problems.ts';
import { conditionOf } from '../../kube/conditions.ts';
import type { Finding } from '../../template/readiness.ts';
import { instantOf } from '../../time/instants.ts';
import { orNone } from '../runs/state.ts';
import type { Environment } from './compile.ts';
import { deployForVariables } from './existence.ts';
import { bypassStatusOf, isBypassed, redeployStatusOf } from './gate-annotations.ts';
import { awaitedFindings, type HealthWait, healthWaits } from './health-deadlines.ts';
import { replicasLeftToKeda } from './ignored-fields.ts';
import { describe, Inventory } from './inventory.ts';
import { renderRevision } from './rendering.ts';
import type { Revision } from './revision-format.ts';
import { planRevisions } from './revisions.ts';
import { chooseRevisions, failureOf } from './rollback.ts';
import { Rollout } from './rollout.ts';
import { sleepingWorkloads } from './sleeping.ts';
import type { ScheduleState } from './slots.ts';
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
  scaledToZero: string[];
  /**
   * True if this sync decided to deploy or destroy. The objects change in the next sync, once the status records the
   * decision.
   */
  isExistenceChanging: boolean;
  /** True if the status names an applied revision that is not among the children. */
  isRevisionLost: boolean;
  decisions: Decision[];
}

function wantedRevision(sync: Sync, { objects, scope }: Environment, all: ScheduleState[]): Revision | undefined {
  const { parent, kinds, stored } = sync;
  if (objects.length > 0)
    return renderRevision(objects, deployForVariables(all, parent)?.schedule.scope ?? scope, parent, kinds);
  if (stored.length === 0 && !parent.status?.appliedRevision) return undefined;
  throw new SpecError('spec.template', 'has no objects any more; to delete them all, delete the environment');
}

function decisionsOf(
  before: EnvironmentStatus,
  { appliedRevision, failedRevision, bypass, exists }: EnvironmentStatus,
): Decision[] {
  const decisions: Decision[] = [];
  if (appliedRevision !== before.appliedRevision) {
    const action = failedRevision?.name === before.appliedRevision && failedRevision ? 'RolledBack' : 'RolledOut';
    const message = exists ? 'its objects are being rolled out' : 'its objects are created at the next deploy';
    decisions.push({ action, subject: appliedRevision, message });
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
  const choice = chooseRevisions(sync, wanted, rollback);
  const { current, followed, healthy, failed } = choice;
  const appliedRevision = followed?.name ?? before.appliedRevision;
  const redeploy = redeployStatusOf(timeline.status.redeploy, gate, wanted?.name === followed?.name);
  const bypass = bypassStatusOf(sync, wanted?.name, current?.name ?? appliedRevision);
  const gateOpen = !suspended && (gate.status.open || Boolean(redeploy?.pending) || isBypassed(sync, bypass));
  const abandoned = failed?.abandoned && !suspended ? failed.name : undefined;
  const inventory = new Inventory(sync, choice);
  const mayRollOut = gateOpen && wanted?.name !== failed?.name;
  const revisions = planRevisions(sync, choice, mayRollOut, inventory.isNextRevisionInstall, abandoned);

  const { findings } = inventory;
  const canRollBack = rollback && healthy !== undefined && healthy !== followed;
  const scaledToZero = appliedRevision === before.healthyRevision ? [] : sleepingWorkloads(inventory);
  const isVerifiedHealthy = findings.length + scaledToZero.length === 0;
  const rollout = new Rollout(inventory, {
    ignored: [...environment.ignored, ...replicasLeftToKeda(followed?.objects ?? [])],
    gateOpen,
    mayPrune:
      !revisions.awaitedRevision &&
      (canRollBack ? isVerifiedHealthy : !findings.some((one) => one.failed && one.isWork)),
    stopping: before.stopping,
    now,
    failedJobs: failed && (abandoned ? 'go' : 'stay'),
  });
  // Objects are created or destroyed only after the stored status records the decision. Otherwise two things could go
  // wrong. One hook replica destroys the objects, and another, whose clock is behind, creates them again. Or the
  // objects are destroyed, the status write is lost, the schedule is edited, and the destroy is forgotten.
  const isExistenceChanging = exists !== (before.exists ?? true);
  const follows = exists && !isExistenceChanging && !suspended && followed !== undefined;
  if (follows) rollout.follow();
  if (!exists && !isExistenceChanging) rollout.destroy();
  if (!exists && !isExistenceChanging && !suspended) rollout.updateKept();
  if (revisions.awaitedRevision) rollout.missing.push(revisions.awaitedRevision);
  alarm.set(instantOf(rollout.stopping?.until));
  const awaited = follows ? awaitedFindings(inventory, rollout) : [];
  const unhealthy = appliedRevision === before.appliedRevision ? before.unhealthy : undefined;
  const waits = healthWaits(sync, inventory, awaited, unhealthy, environment.healthTimeout);
  const failure = waits.find(({ finding, failsRevision }) => finding.failed || (canRollBack && failsRevision))?.finding;

  const isRevisionLost = !followed && appliedRevision !== undefined;
  const isPending = wanted?.name !== appliedRevision && (wanted?.name !== failed?.name || abandoned !== undefined);
  const status = {
    redeploy,
    bypass,
    appliedRevision,
    appliedTime: followed?.spec.takenTime ?? before.appliedTime,
    pendingRevision: isPending ? wanted?.name : undefined,
    pendingChanges: isPending && !isRevisionLost ? inventory.pendingChanges : undefined,
    healthyRevision: follows && isVerifiedHealthy ? appliedRevision : before.healthyRevision,
    failedRevision: failureOf(choice, canRollBack && failure ? describe(failure) : undefined),
    wave: rollout.wave,
    unhealthy: orNone(waits.map(({ record }) => record)),
    stopping: rollout.stopping,
    completedJobs: followed ? inventory.completedJobs : before.completedJobs,
  };
  const decisions = decisionsOf(before, { ...status, exists });
  if (failure && conditionOf(parent)?.reason !== 'RolloutFailed' && !failed) {
    decisions.push({ action: 'RolloutFailed', subject: appliedRevision, message: describe(failure) });
  }
  return {
    status,
    revisions: revisions.children,
    inventory,
    rollout,
    failure,
    waits,
    scaledToZero,
    isExistenceChanging,
    isRevisionLost,
    decisions,
  };
}
