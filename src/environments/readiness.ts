/** The `Ready` condition of a valid environment. */
import type { Verdict } from '../api/conditions.ts';
import type { EnvironmentStatus, GateStatus } from '../api/environment-status.ts';
import { someOf } from '../api/problems.ts';
import type { Rollout } from './rollout.ts';

export interface Situation extends Omit<Rollout, 'children'> {
  status: EnvironmentStatus & { gate: GateStatus };
  /** Whether what is awaited has had its time to happen. */
  isOverdue: boolean;
  /** Whether a deploy or destroy is decided, and waits for its status to be read back. */
  isTurning: boolean;
  isRevisionLost: boolean;
}

const EVENTS = 'The events in `kubectl describe` give any refusal';

function untilGate({ rule, setBy, nextOpenTime }: GateStatus): string {
  return `the gate (${rule}: ${setBy}), which ${nextOpenTime ? `opens at ${nextOpenTime}` : 'is not due to open again'}`;
}

function awaitedVerdict({ missing, outdated, leftOver, isOverdue, isTurning }: Situation): Verdict | undefined {
  const awaited = [...outdated, ...missing, ...leftOver].sort();
  const failed = (reason: string, keys: string[], what: string): Verdict => ({
    status: 'False',
    reason,
    message: `${someOf(keys.toSorted())}: ${what}. ${EVENTS}`,
  });
  if (awaited.length === 0 && !isTurning) return undefined;
  if (!isOverdue || awaited.length === 0) {
    return { status: 'Unknown', reason: 'Progressing', message: `Waiting for ${someOf(awaited) || 'the next sync'}` };
  }
  if (outdated.length > 0) return failed('RolloutRefused', outdated, 'not updated, as when a field is immutable');
  if (missing.length > 0) return failed('ObjectsMissing', missing, 'not created; a quota, admission or a name in use');
  return failed('DeletionRefused', leftOver, 'not deleted');
}

export function readinessOf(situation: Situation): Verdict {
  const { phase, exists, gate, appliedRevision, pendingRevision, lastDestroyTime } = situation.status;
  const ready = (reason: string, message: string): Verdict => ({ status: 'True', reason, message });
  const awaited = awaitedVerdict(situation);
  if (awaited) return awaited;
  if (phase === 'Suspended') return ready('Suspended', `spec.suspend is true${exists ? '' : ', and it is destroyed'}`);
  if (situation.isRevisionLost) {
    const message = `EnvironmentRevision ${appliedRevision} is gone, so nothing heals until ${untilGate(gate)}`;
    return { status: 'False', reason: 'RevisionLost', message };
  }
  if (gate.problem && !gate.open) return { status: 'False', reason: 'InvalidMaintenanceWindow', message: gate.problem };
  if (phase === 'Destroyed') return ready('Destroyed', `Destroyed by the slot of ${lastDestroyTime}`);
  if (phase === 'Waiting') return ready('Waiting', `The first revision waits for ${untilGate(gate)}`);
  if (pendingRevision) return ready('RolloutHeld', `Revision ${pendingRevision} waits for ${untilGate(gate)}`);
  return ready(
    'Deployed',
    appliedRevision ? `All objects are at revision ${appliedRevision}` : 'It has workflows alone',
  );
}
