/** What an environment does when its status records a time that is ahead of the hook's clock. */
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { instantOf, latest, SECOND } from '../../time/instants.ts';
import { presentOf, UNSETTLED } from '../runs/cursor.ts';

/** The latest time that the status records as past. */
export function latestRecordedTime({
  schedules = [],
  lastDeployTime,
  lastDestroyTime,
}: EnvironmentStatus = {}): number | undefined {
  const times = schedules.map(({ lastScheduleTime }) => lastScheduleTime);
  const edits = schedules.map(({ countsFrom }) => Date.parse(countsFrom) - SECOND);
  return latest(...edits, ...[...times, lastDeployTime, lastDestroyTime].map(instantOf));
}

/**
 * Resets the status after a wrong clock wrote it, so that every schedule counts as edited now. If the latest deploy or
 * destroy is in the future, both are forgotten, and so the environment is deployed.
 */
export function resetAfterWrongClock(status: EnvironmentStatus, now: number): EnvironmentStatus {
  const isExistenceInPast = !presentOf(now, latestRecordedTime({ ...status, schedules: [] })).wentBack;
  const schedules = status.schedules?.map((record) => {
    const isAhead = presentOf(now, instantOf(record.lastScheduleTime)).wentBack;
    const keepsLastSlot = !isAhead && (isExistenceInPast || record.type === 'workflows');
    const slots = keepsLastSlot ? {} : { lastScheduleTime: undefined, putOff: undefined };
    return { ...record, ...slots, hash: UNSETTLED, nextScheduleTime: undefined };
  });
  return { ...status, schedules, ...(!isExistenceInPast && { lastDeployTime: undefined, lastDestroyTime: undefined }) };
}
