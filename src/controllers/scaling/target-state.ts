/** `status.targetState`. It follows the overrides and not the clock, so that `Asleep` and `Awake` report what happened. */

import type { Decision } from '../../api/planning.ts';
import { activeRuns } from '../../api/run-status.ts';
import type { ScalingStatus } from '../../api/scaling.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { currentReadyOf, type ObservedOverride } from './readiness.ts';

export function targetStateOf(overrides: ObservedOverride[], stored: ScalingStatus): ScalingStatus['targetState'] {
  const current = overrides.find(({ isLeaving }) => !isLeaving);
  if (current) return stored.targetState === 'Held' || currentReadyOf(current)?.status === 'True' ? 'Held' : 'Applying';
  // An override is gone only once its targets have their values back and their Pods are ready.
  return overrides.length > 0 ? 'Restoring' : 'Free';
}

/** For a schedule that puts its targets to sleep. A status from before `targetState` existed shows no change. */
export function sleepDecisions(
  overrides: ObservedOverride[],
  { targetState: before }: ScalingStatus,
  status: ScalingStatus,
): Decision[] {
  if (before === undefined || before === status.targetState) return [];
  if (status.targetState === 'Held') {
    // The override's message says whether any target is left out, as when another override outranks this one.
    const { object } = overrides.find(({ isLeaving }) => !isLeaving) as ObservedOverride;
    return [{ action: 'Asleep', subject: object.metadata.name, message: String(conditionOf(object)?.message) }];
  }
  if (status.targetState === 'Free' && activeRuns(status).length === 0) {
    return [
      { action: 'Awake', subject: (status.active?.[0] ?? status.history?.[0])?.name, message: 'all targets are back' },
    ];
  }
  return [];
}
