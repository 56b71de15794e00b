/** The conditions `Ready` and `Healthy` of a valid environment. */

import type { Verdict } from '../../api/conditions.ts';
import type { EnvironmentStatus, GateStatus } from '../../api/environment-status.ts';
import { REDEPLOY_ANNOTATION } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { handOverAdvice, kubectlTargets, MAX_OBJECTS_IN_COMMAND } from '../../template/hand-over.ts';
import { notReady, ready, undecided } from '../../template/readiness.ts';
import type { Deployment } from './deployment.ts';
import { describe, type Inventory, keyOf } from './inventory.ts';
import { REORDER_ANNOTATION } from './update.ts';

export interface ReadinessInput extends Deployment {
  parent: KubeObject;
  status: EnvironmentStatus & { gate: GateStatus };
  /** Whether the requested writes have taken longer than `APPEARANCE_TIMEOUT`. */
  isOverdue: boolean;
  /** The keys of the deleted objects that have not gone within `healthTimeout`. */
  stuck: string[];
}

const EVENTS = 'If the API server rejected a request, the events in `kubectl describe` say why';

const progressing = (message: string): Verdict => undecided('Progressing', message);

function describeGate({ rule, setBy, paused, frozen, nextOpenTime, holdUntil }: GateStatus): string {
  if (holdUntil) return `the gate, which stays closed until ${holdUntil} because ${rule} ${setBy} was deleted`;
  const when = nextOpenTime ? `opens at ${nextOpenTime}` : paused ? 'is paused' : 'is not due to open again';
  return `the gate (${rule}: ${setBy}), which ${frozen ? 'is frozen and ' : ''}${when}`;
}

function failureVerdict({
  status: { exists, failedRevision, healthyRevision },
  failure,
}: ReadinessInput): Verdict | undefined {
  if (exists && failedRevision && !failedRevision.abandoned) {
    return notReady(
      'RolledBack',
      `Revision ${failedRevision.name} was rolled back to ${healthyRevision}, because ${failedRevision.message}. ` +
        `Correct the template, or try again with a new value of the annotation ${REDEPLOY_ANNOTATION}`,
    );
  }
  const advice = failure?.isWork
    ? 'Correct the template, or delete the failed object to run it again'
    : 'Correct the object or the template';
  return failure && notReady('RolloutFailed', `${describe(failure)}. ${advice}`);
}

/** Helm leaves its finished migration Job behind. If the user adopted that Job, the next upgrade would skip its migration. */
function oldJobAdvice(missing: KubeObject[]): string {
  const jobs = missing.filter(canFinish).slice(0, MAX_OBJECTS_IN_COMMAND);
  return jobs[0]
    ? `A finished ${jobs[0].kind} does not run again if you adopt it, so delete any that are left from an earlier version: \`kubectl delete ${kubectlTargets(jobs)} --ignore-not-found\`. `
    : '';
}

/** For objects that were asked for, and that the API server has not created, updated or deleted. */
function writesVerdict({ parent, rollout, isOverdue }: ReadinessInput): Verdict | undefined {
  const { outdated, undeleted } = rollout;
  const missing = rollout.missing.map(keyOf);
  const awaited = [...outdated, ...missing, ...undeleted].sort();
  const failed = (reason: string, keys: string[], what: string, advice = ''): Verdict =>
    notReady(reason, `${someOf(keys.toSorted())}: ${what}. ${EVENTS}${advice && `. ${advice}`}`);
  if (awaited.length === 0) return undefined;
  if (!isOverdue) return progressing(`Waiting for ${someOf(awaited)}`);
  if (outdated.length > 0)
    return failed('RolloutRefused', outdated, 'not updated. A common cause is a change to an immutable field');
  if (missing.length > 0)
    return failed(
      'ObjectsMissing',
      missing,
      'not created. Common causes are a quota, an admission policy and a name that is already in use',
      `${oldJobAdvice(rollout.missing)}${handOverAdvice(parent, rollout.missing)}`,
    );
  return failed('DeletionRefused', undeleted, 'not deleted');
}

function healthVerdict({ waits, rollout }: ReadinessInput): Verdict | undefined {
  const overdue = waits.find(({ isOverdue }) => isOverdue)?.finding;
  if (overdue) {
    return notReady(
      'NotHealthy',
      `${describe(overdue)}. Look for the cause with \`kubectl describe\` on the object and its Pods`,
    );
  }
  const first = waits[0]?.finding;
  if (!first) return undefined;
  return progressing(
    rollout.isBlocked ? `The rollout is at wave ${first.wave}, where ${describe(first)}` : describe(first),
  );
}

function deletionVerdict({ rollout: { terminating, stopping }, stuck }: ReadinessInput): Verdict | undefined {
  if (stuck.length > 0) {
    return notReady(
      'DeletionRefused',
      `${someOf(stuck)}: still terminating after healthTimeout. Check \`metadata.finalizers\` for what blocks the deletion`,
    );
  }
  if (terminating.length > 0) return progressing(`Waiting for the deletion of ${someOf(terminating.map(keyOf))}`);
  return stopping && progressing(`Waiting for the Pods of wave ${stopping.wave} to stop`);
}

/** Problems that are not about a rollout or a deletion in progress. */
function idleVerdict({
  status,
  rollout: { misordered },
  isRevisionLost,
  isOverdue,
}: ReadinessInput): Verdict | undefined {
  const { phase, gate, appliedRevision } = status;
  if (phase === 'Suspended') return undefined;
  if (isRevisionLost) {
    if (!isOverdue) return progressing(`Waiting for EnvironmentRevision/${appliedRevision}`);
    return notReady(
      'RevisionLost',
      `EnvironmentRevision ${appliedRevision} was deleted, so changed or missing objects are not repaired. The current spec waits for ${describeGate(gate)}`,
    );
  }
  if (gate.problem && !gate.open) return notReady('InvalidMaintenanceWindow', gate.problem);
  if (phase === 'Waiting' && !(gate.open || gate.nextOpenTime || gate.paused || gate.holdUntil)) {
    return notReady(
      'GateNeverOpens',
      `The first revision waits for ${describeGate(gate)}. Correct the schedule that opens the gate`,
    );
  }
  if (misordered.length === 0) return undefined;
  return notReady(
    'OutOfOrder',
    `${someOf(misordered)}: the items are not in the template's order. To fix that now, delete the object, and it is ` +
      'created again. Otherwise a workload is reordered when the gate is open, and an object of another kind only if ' +
      `the template annotates it with ${REORDER_ANNOTATION}: "true"`,
  );
}

const CHECKS = [failureVerdict, writesVerdict, healthVerdict, deletionVerdict, idleVerdict];

export function readinessOf(input: ReadinessInput): Verdict {
  const { phase, exists, gate, appliedRevision, pendingRevision, lastDestroyTime } = input.status;
  const verdicts = CHECKS.flatMap((check) => check(input) ?? []);
  // Work that is in progress must not hide something else that is wrong.
  const trouble = verdicts.find(({ status }) => status === 'False') ?? verdicts[0];
  if (trouble) return trouble;
  if (input.isExistenceChanging) return progressing('Waiting for the next sync');
  if (phase === 'Suspended')
    return ready('Suspended', `spec.suspend is true${exists ? '' : ', and the environment is destroyed'}`);
  if (phase === 'Destroyed')
    return ready('Destroyed', `The environment was destroyed on schedule at ${lastDestroyTime}`);
  if (phase === 'Waiting') return ready('Waiting', `The first revision waits for ${describeGate(gate)}`);
  const { sleepingWorkload } = input.rollout;
  if (sleepingWorkload)
    return ready(
      'RolloutHeld',
      `A Job of revision ${appliedRevision} waits for ${sleepingWorkload}, which an override has scaled to 0`,
    );
  if (pendingRevision) return ready('RolloutHeld', `Revision ${pendingRevision} waits for ${describeGate(gate)}`);
  return ready(
    'Deployed',
    appliedRevision
      ? `All objects are at revision ${appliedRevision}`
      : 'The environment has only workflows, and no objects to deploy',
  );
}

/**
 * The `Healthy` condition. Undefined if the environment has only workflows. `deployment` is undefined if the spec is
 * invalid.
 */
export function healthOf(
  { manifests, wanted, findings }: Inventory,
  exists: boolean,
  deployment?: Deployment,
): Verdict | undefined {
  if (manifests.size + wanted.size === 0) return undefined;
  if (!exists) return undecided('Destroyed', 'The environment is destroyed');
  if (manifests.size === 0) return undecided('Waiting', 'The environment has no revision to check its objects against');
  const sleepingWorkload = deployment?.rollout.sleepingWorkload;
  const first = findings.find(({ failed }) => failed) ?? (sleepingWorkload ? undefined : findings[0]);
  if (first) return notReady(first.failed ? 'Failed' : 'Progressing', describe(first));
  const asleep = sleepingWorkload ? [sleepingWorkload] : (deployment?.scaledToZero ?? []);
  if (asleep.length > 0)
    return undecided('Asleep', `${someOf(asleep)}: scaled to 0, so the health of the revision is not known yet`);
  return ready('Healthy', 'All objects are healthy');
}
