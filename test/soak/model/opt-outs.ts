import { lengthOf } from './calendar.ts';

/**
 * Whether one of these objects is an opt-out that asks for some of the time between two instants. Approvals and quotas
 * are not judged here, so such an opt-out may hold a schedule but need not.
 */
export function hasOptOut(objects, from: number, through = from): boolean {
  return objects.some(({ kind, metadata, spec }) => {
    if (kind !== 'ScheduleOptOut') return false;
    const start = Date.parse(spec.startTime ?? metadata.creationTimestamp);
    return start <= through && from < start + lengthOf(spec.duration);
  });
}

/** Whether a status says that an opt-out is in force. */
export const isOptedOut = (status): boolean => status.optOuts?.some(({ state }) => state === 'Active') ?? false;
