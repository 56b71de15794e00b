/** How far each schedule has come: its record in the status as the cursor that all kinds share. */
import { CRON_RESOURCE_TEMPLATE } from '../../api/cron-resource-template.ts';
import type { EnvironmentStatus, ScheduleStatus } from '../../api/environment-status.ts';
import { slotsCountFrom } from '../../template/restore.ts';
import { instantOf, latest, SECOND, wholeSecond } from '../../time/instants.ts';
import { type Cursor, presentOf, UNSETTLED } from '../runs/cursor.ts';
import type { CompiledSchedule } from './compile.ts';
import type { Sync } from './sync.ts';

/** Its record in the request, if it had this name and type. */
export function recordOf({ name, type }: CompiledSchedule, { parent }: Sync): ScheduleStatus | undefined {
  return parent.status?.schedules?.find((record) => record.name === name && record.type === type);
}

/** The slot of this very second may have come before the edit. */
export const afterEdit = (now: number): number => wholeSecond(now) + SECOND;

/** From when a schedule that has no record is known to have stood as it does. */
function unchangedSince({ source }: CompiledSchedule, { parent, related, children }: Sync): number | undefined {
  const bornAt = slotsCountFrom(parent);
  if ((parent.metadata.generation ?? 1) > 1) return undefined;
  if (source === 'Environment' || (!parent.status?.phase && children.length === 0)) return bornAt;
  const template = related.find(({ kind }) => kind === CRON_RESOURCE_TEMPLATE.kind)?.metadata;
  return template?.generation === 1 ? latest(bornAt, instantOf(template.creationTimestamp)) : undefined;
}

/** The cursor as the request has it, before any edit is taken in. */
export function cursorOf(schedule: CompiledSchedule, sync: Sync): Cursor {
  const record = recordOf(schedule, sync);
  const hash = record?.hash ?? schedule.hash;
  // 0.1.0 did not record the stagger.
  const known = hash === schedule.hash ? schedule.calendar.offset : 0;
  const offset = record?.staggerSeconds === undefined ? known : record.staggerSeconds * SECOND;
  const last = instantOf(record?.lastScheduleTime);
  const since = instantOf(record?.countsFrom) ?? unchangedSince(schedule, sync) ?? afterEdit(sync.now);
  return { hash, since, offset, slot: last === undefined ? undefined : last - offset };
}

/** The latest instant that a status takes to have come. */
export function reachedIn({
  schedules = [],
  lastDeployTime,
  lastDestroyTime,
}: EnvironmentStatus = {}): number | undefined {
  const times = schedules.flatMap((record) => [record.lastScheduleTime, record.runs?.cursor?.actedTime]);
  const edits = schedules.map(({ countsFrom }) => Date.parse(countsFrom) - SECOND);
  return latest(...edits, ...[...times, lastDeployTime, lastDestroyTime].map(instantOf));
}

/** A status in which every schedule has been edited. If the wrong clock decided on existence, the environment exists. */
export function startedOver(status: EnvironmentStatus, now: number): EnvironmentStatus {
  const isDecided = !presentOf(now, reachedIn({ ...status, schedules: [] })).wentBack;
  const schedules = status.schedules?.map((record) => {
    const isAhead = presentOf(now, instantOf(record.lastScheduleTime)).wentBack;
    const stands = !isAhead && (isDecided || record.type === 'workflows');
    const slots = stands ? {} : { lastScheduleTime: undefined, putOff: undefined };
    return { ...record, ...slots, hash: UNSETTLED, nextScheduleTime: undefined };
  });
  return { ...status, schedules, ...(!isDecided && { lastDeployTime: undefined, lastDestroyTime: undefined }) };
}
