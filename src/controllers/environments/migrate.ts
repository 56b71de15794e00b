/** Converts the status and the revisions that 0.1.0 stored into the present form. */
import type { RevisionSpec } from '../../api/environment-revision.ts';
import type { ScheduleStatus } from '../../api/environment-status.ts';
import { SECOND } from '../../time/instants.ts';
import type { CompiledSchedule, EnvironmentResource } from './compiled-schedule.ts';

/** 0.1.0 did not record the stagger. If the schedule has not been edited since, its stagger is still the same. */
function withStagger(record: ScheduleStatus, schedules: CompiledSchedule[]): ScheduleStatus {
  if (record.staggerSeconds !== undefined) return record;
  const unedited = schedules.find(({ name, hash }) => name === record.name && hash === record.hash);
  return unedited?.calendar.offset ? { ...record, staggerSeconds: unedited.calendar.offset / SECOND } : record;
}

/** The parent with its status in the present form. A status that is in that form already keeps its meaning. */
export function withMigratedStatus(parent: EnvironmentResource, schedules: CompiledSchedule[]): EnvironmentResource {
  if (!parent.status) return parent;
  const { redeploy, bypass, usedRedeploys, usedBypasses } = parent.status;
  const status = {
    ...parent.status,
    schedules: parent.status.schedules?.map((record) => withStagger(record, schedules)),
    // 0.1.0 remembered only the latest value of each annotation.
    usedRedeploys: usedRedeploys ?? (redeploy && [redeploy.hash]),
    usedBypasses: usedBypasses ?? (bypass && [bypass.hash]),
  };
  return { ...parent, status };
}

/** 0.1.0 did not record the environment's UID. A revision that is older than the environment came from a backup. */
export function migratedRevision(spec: RevisionSpec, { metadata }: EnvironmentResource): RevisionSpec {
  if (spec.environmentUid) return spec;
  const isOlder = Date.parse(spec.takenTime) < Date.parse(metadata.creationTimestamp);
  return { ...spec, environmentUid: isOlder ? 'unknown' : metadata.uid };
}
