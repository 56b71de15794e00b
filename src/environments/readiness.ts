/** The conditions `Ready` and `Healthy` of a valid environment. */

import type { Verdict } from '../api/conditions.ts';
import type { EnvironmentStatus, GateStatus } from '../api/environment-status.ts';
import { REDEPLOY_ANNOTATION } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import { someOf } from '../api/problems.ts';
import { handOverAdvice } from '../template/hand-over.ts';
import { notReady, ready, undecided } from '../template/readiness.ts';
import type { Deployment } from './deployment.ts';
import { describe, type Inventory, keyOf } from './inventory.ts';
import { REORDER_ANNOTATION } from './update.ts';

export interface Situation extends Deployment {
  parent: KubeObject;
  status: EnvironmentStatus & { gate: GateStatus };
  /** Whether what is awaited has had its time to happen. */
  isOverdue: boolean;
}

const EVENTS = 'The events in `kubectl describe` give any refusal';

const progressing = (message: string): Verdict => undecided('Progressing', message);

function untilGate({ rule, setBy, paused, nextOpenTime }: GateStatus): string {
  const when = nextOpenTime ? `opens at ${nextOpenTime}` : paused ? 'is paused' : 'is not due to open again';
  return `the gate (${rule}: ${setBy}), which ${when}`;
}

function failureVerdict({
  status: { exists, failedRevision, healthyRevision },
  failure,
}: Situation): Verdict | undefined {
  if (exists && failedRevision && !failedRevision.abandoned) {
    return notReady(
      'RolledBack',
      `Revision ${failedRevision.name} is rolled back to ${healthyRevision}, because ${failedRevision.message}. ` +
        `Correct the template, or try again with a new value of the annotation ${REDEPLOY_ANNOTATION}`,
    );
  }
  const cure = failure?.isWork ? 'Correct the template, or delete it to run it again' : 'Correct it or the template';
  return failure && notReady('RolloutFailed', `${describe(failure)}. ${cure}`);
}

function awaitedVerdict({ parent, rollout, inventory, isOverdue, isTurning }: Situation): Verdict | undefined {
  const { outdated, leftOver, isHeldUp } = rollout;
  const [ailing] = inventory.findings;
  const missing = rollout.missing.map(keyOf);
  const awaited = [...outdated, ...missing, ...leftOver].sort();
  const failed = (reason: string, keys: string[], what: string, advice = ''): Verdict =>
    notReady(reason, `${someOf(keys.toSorted())}: ${what}. ${EVENTS}${advice && `. ${advice}`}`);
  if (awaited.length === 0) {
    if (isHeldUp && ailing) return progressing(`The rollout is at wave ${ailing.wave}, where ${describe(ailing)}`);
    return isTurning ? progressing('Waiting for the next sync') : undefined;
  }
  if (!isOverdue) return progressing(`Waiting for ${someOf(awaited)}`);
  if (outdated.length > 0) return failed('RolloutRefused', outdated, 'not updated, as when a field is immutable');
  if (missing.length > 0)
    return failed(
      'ObjectsMissing',
      missing,
      'not created; a quota, admission or a name in use',
      handOverAdvice(parent, rollout.missing),
    );
  return failed('DeletionRefused', leftOver, 'not deleted');
}

export function readinessOf(situation: Situation): Verdict {
  const { phase, exists, gate, appliedRevision, pendingRevision, lastDestroyTime } = situation.status;
  const trouble = failureVerdict(situation) ?? awaitedVerdict(situation);
  if (trouble) return trouble;
  if (phase === 'Suspended') return ready('Suspended', `spec.suspend is true${exists ? '' : ', and it is destroyed'}`);
  if (situation.isRevisionLost) {
    if (!situation.isOverdue) return progressing(`Waiting for EnvironmentRevision/${appliedRevision}`);
    return notReady(
      'RevisionLost',
      `EnvironmentRevision ${appliedRevision} is gone, so nothing heals until ${untilGate(gate)}`,
    );
  }
  if (gate.problem && !gate.open) return notReady('InvalidMaintenanceWindow', gate.problem);
  if (phase === 'Destroyed') return ready('Destroyed', `Destroyed by the slot of ${lastDestroyTime}`);
  if (phase === 'Waiting') return ready('Waiting', `The first revision waits for ${untilGate(gate)}`);
  const { misordered } = situation.rollout;
  if (misordered.length > 0) {
    return notReady(
      'OutOfOrder',
      `${someOf(misordered)}: not in the template's order. Delete the object to have it made anew. A workload is put ` +
        `right while the gate is open, and another kind if the template annotates it ${REORDER_ANNOTATION}: "true"`,
    );
  }
  if (pendingRevision) return ready('RolloutHeld', `Revision ${pendingRevision} waits for ${untilGate(gate)}`);
  return ready(
    'Deployed',
    appliedRevision ? `All objects are at revision ${appliedRevision}` : 'It has workflows alone',
  );
}

/** Undefined for an environment of workflows alone. */
export function healthOf({ manifests, wanted, findings }: Inventory, exists: boolean): Verdict | undefined {
  if (manifests.size + wanted.size === 0) return undefined;
  if (!exists) return undecided('Destroyed', 'It is destroyed');
  if (manifests.size === 0) return undecided('Waiting', 'No revision is held');
  const first = findings.find(({ failed }) => failed) ?? findings[0];
  if (!first) return ready('Healthy', 'All objects are healthy');
  return notReady(first.failed ? 'Failed' : 'Progressing', describe(first));
}
