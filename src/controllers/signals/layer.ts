/** What Events and notifications share. Each is a layer around a planner, which never sees what the layer keeps. */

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

/** Metacontroller creates the kinds of an answer in any order, so whatever else is in it may delay the run. */
export const asksForRun = ({ decisions }: Plan): boolean => decisions.some(({ action }) => action === 'Requested');

/** What happens to a run once at most. */
const ONCE = new Set(['Started', 'Succeeded', 'Failed', 'TimedOut', 'Lost', 'Replaced', 'Missed', 'Skipped']);

/**
 * Identifies what a decision tells of. A sync of a stale parent repeats a decision, later and perhaps from another
 * status, and must come to the same name. So beside the words it takes only what tells one such event from the next.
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
