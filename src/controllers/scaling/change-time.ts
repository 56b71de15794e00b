/**
 * The time that a ScheduledScaling's status gives to the start or the end of a window.
 *
 * Metacontroller syncs a parent from its cache, and writes the result whenever it differs from the live status. If the
 * status took its times from the clock, a lagging cache would cause this:
 *
 * 1. Two syncs read the same cached status. One writes A with the time 20:00:01, and the other B with 20:00:02.
 * 2. The cache delivers A. The sync keeps A's time, which differs from the live B, so it writes A.
 * 3. The cache delivers B. That sync writes B, and so on for as long as the cache lags.
 *
 * So the time comes from the override or from the window's end, which are the same for every sync.
 */
import type { Condition } from '../../api/conditions.ts';
import type { Resource } from '../../api/objects.ts';
import type { ScalingStatus } from '../../api/scaling.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { formatTime, MINUTE } from '../../time/instants.ts';
import { currentReadyOf, type ObservedOverride } from './readiness.ts';

/** An older event is not the cause of a change that is seen now. */
const RECENT = MINUTE;

function latestEvent(overrides: ObservedOverride[], status: ScalingStatus): string | undefined {
  const current = overrides.find(({ isLeaving }) => !isLeaving);
  if (!current) return status.lastSuccessfulTime;
  const ready = currentReadyOf(current);
  const { generation, creationTimestamp } = current.object.metadata;
  if (ready?.status === 'True') return ready.lastTransitionTime;
  // An edit leaves no time on the override.
  return generation === 1 ? creationTimestamp : undefined;
}

/** When the override was created or became ready, or when the window ended. Undefined unless that was just now. */
export function changeTimeOf(overrides: ObservedOverride[], status: ScalingStatus, now: number): number | undefined {
  const time = Date.parse(latestEvent(overrides, status) ?? '');
  return Math.abs(now - time) < RECENT ? time : undefined;
}

/**
 * Gives a condition the time of the change. `Ready` goes through `Unknown` at each end of a window, and a sync from an
 * older status may not have seen that step, so its time moves even if it was `True` before.
 */
export function withChangeTime(
  condition: Condition,
  parent: Resource<unknown, ScalingStatus>,
  time: number,
): Condition {
  const before = conditionOf(parent, condition.type);
  if (!before) return condition;
  const followsWindow =
    condition.type === 'Ready'
      ? before.status !== 'False' && condition.status !== 'False'
      : condition.type === 'LastRunSucceeded' && before.status !== 'True' && condition.status === 'True';
  if (!followsWindow) return condition;
  return { ...condition, lastTransitionTime: formatTime(Math.max(time, Date.parse(before.lastTransitionTime) || 0)) };
}
