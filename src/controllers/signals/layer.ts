/**
 * What Events and notifications share. Each wraps a planner, and hides its own status fields and children from that
 * planner.
 */

import type { ClusterScalingStatus } from '../../api/cluster-scaling.ts';
import type { Condition } from '../../api/conditions.ts';
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { digest } from '../../api/hash.ts';
import type { Decision, Observation, Plan } from '../../api/planning.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { conditionOf } from '../../kube/conditions.ts';

/** The status of any kind of schedule. */
export type Status = Omit<RunStatus, 'phase'> &
  Omit<EnvironmentStatus, 'phase'> &
  Pick<ClusterScalingStatus, 'forwarded'>;
export type Planner = (observation: Observation<Status>) => Plan<Status>;

export const conditionIn = (status: Status | undefined, type: string): Condition | undefined =>
  conditionOf({ status }, type);

/**
 * Whether the plan creates a run. Metacontroller creates kinds in any order, so an Event or notification in the same
 * response could delay the run.
 */
export const asksForRun = ({ decisions }: Plan): boolean =>
  decisions.some(({ action }) => action === 'Requested' || action === 'Creating');

/** What happens to a run once at most. */
const ONCE = new Set(['Started', 'Succeeded', 'Failed', 'TimedOut', 'Lost', 'Replaced', 'Missed', 'Skipped']);

/**
 * A stable ID for the event that a decision reports. A sync of a stale parent repeats the decision later, perhaps from
 * another status, and must get the same ID. So the ID uses only the decision and the fields that distinguish two real
 * occurrences.
 */
export function identityOf(
  { action, subject, message }: Decision,
  { parent }: Observation<Status>,
  status: Status,
): string {
  const { uid, generation } = parent.metadata;
  const schedule = status.schedules?.find(({ name }) => name === subject);
  const circumstances = (): unknown => {
    if (ONCE.has(action)) return schedule?.lastScheduleTime;
    if (action.startsWith('OptOut')) return status.optOuts?.find(({ name }) => name === subject)?.uid;
    if (action.endsWith('Ready')) return conditionIn(parent.status, 'Ready')?.lastTransitionTime;
    const { optOutUses, appliedTime, lastDeployTime, lastDestroyTime } = status;
    return [
      generation,
      optOutUses?.at(-1)?.uid,
      appliedTime,
      lastDeployTime,
      lastDestroyTime,
      schedule?.lastScheduleTime,
    ];
  };
  return digest([uid, action, subject, message, circumstances()]);
}
