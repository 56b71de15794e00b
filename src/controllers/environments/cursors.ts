/** Converts the status record of an environment's schedule into the `Cursor` that the run engine uses. */
import { CRON_RESOURCE_TEMPLATE } from '../../api/cron-resource-template.ts';
import type { ScheduleStatus } from '../../api/environment-status.ts';
import { slotsCountFrom } from '../../template/restore.ts';
import { instantOf, latest, SECOND, wholeSecond } from '../../time/instants.ts';
import type { Cursor } from '../runs/cursor.ts';
import type { CompiledSchedule } from './compiled-schedule.ts';
import type { Sync } from './sync.ts';

/** The schedule's record in the stored status. Undefined if the schedule is new or has changed its type. */
export function recordOf({ name, type }: CompiledSchedule, { parent }: Sync): ScheduleStatus | undefined {
  return parent.status?.schedules?.find((record) => record.name === name && record.type === type);
}

/**
 * The time from which the slots of an edited schedule count. A slot in the current second may have come before the
 * edit.
 */
export const afterEdit = (now: number): number => wholeSecond(now) + SECOND;

/** For a schedule that has no record: the time since which it is known to be unedited, if there is one. */
function unchangedSince({ source }: CompiledSchedule, { parent, related, children }: Sync): number | undefined {
  const bornAt = slotsCountFrom(parent);
  if ((parent.metadata.generation ?? 1) > 1) return undefined;
  if (source === 'Environment' || (!parent.status?.phase && children.length === 0)) return bornAt;
  const template = related.find(({ kind }) => kind === CRON_RESOURCE_TEMPLATE.kind)?.metadata;
  return template?.generation === 1 ? latest(bornAt, instantOf(template.creationTimestamp)) : undefined;
}

/** The cursor from the stored status, before any edit of the schedule is applied to it. */
export function cursorOf(schedule: CompiledSchedule, sync: Sync): Cursor {
  const record = recordOf(schedule, sync);
  const hash = record?.hash ?? schedule.hash;
  const offset = record ? (record.staggerSeconds ?? 0) * SECOND : schedule.calendar.offset;
  const last = instantOf(record?.lastScheduleTime);
  const since = instantOf(record?.countsFrom) ?? unchangedSince(schedule, sync) ?? afterEdit(sync.now);
  return { hash, since, offset, slot: last === undefined ? undefined : last - offset };
}
