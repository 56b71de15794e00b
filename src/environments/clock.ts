import type { EnvironmentStatus } from '../api/environment-status.ts';
import { formatTime, latest, MINUTE } from '../time/instants.ts';

export function instantOf(time: string | undefined): number | undefined {
  return time === undefined ? undefined : Date.parse(time);
}

export function timeOf(instant: number | undefined): string | undefined {
  return instant === undefined ? undefined : formatTime(instant);
}

/** A recorded time that is further ahead than this came from a broken clock, and is not followed. */
const LARGEST_SKEW = 5 * MINUTE;

/**
 * The present, but no earlier than anything that has been recorded as past. Without this a replica whose clock is
 * seconds behind would choose the variables of the slot before, and roll back what another has rolled out.
 */
export function presentOf(now: number, status: EnvironmentStatus | undefined, takenAt: number[]): number {
  const slots = status?.schedules?.map(({ lastScheduleTime }) => instantOf(lastScheduleTime)) ?? [];
  const past = [...takenAt, ...slots].filter((instant) => instant !== undefined && instant - now <= LARGEST_SKEW);
  return latest(now, ...past) ?? now;
}
