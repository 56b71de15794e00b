/**
 * A renamed `deploy` or `destroy` schedule is still the same schedule: it keeps its latest slot, its stagger and its
 * opt-outs. The status and the opt-outs are rewritten to the new name before the rest of the planner reads them.
 */
import type { EnvironmentStatus, ScheduleStatus } from '../../api/environment-status.ts';
import { withField } from '../../api/field-path.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { SCHEDULE_OPT_OUT } from '../../api/opt-out.ts';
import type { CompiledSchedule, EnvironmentResource } from './compiled-schedule.ts';

type Identity = Pick<ScheduleStatus, 'name' | 'type'>;

const lacks = (list: Identity[], { name, type }: Identity): boolean =>
  !list.some((other) => other.name === name && other.type === type);

/** The new name of each renamed schedule, by its old name. Schedules are matched by their times, or else their variables. */
function findRenames(records: ScheduleStatus[], schedules: CompiledSchedule[]): Map<string, string> {
  const added = new Set(schedules.filter((schedule) => schedule.type !== 'workflows' && lacks(records, schedule)));
  const removed = records.filter((record) => lacks(schedules, record));
  const renames = new Map<string, string>();
  for (const key of ['hash', 'variablesHash'] as const) {
    for (const schedule of added) {
      const record = removed.find(
        (one) =>
          !renames.has(one.name) &&
          one.type === schedule.type &&
          one.source === schedule.source &&
          one[key] === schedule[key],
      );
      if (!record) continue;
      renames.set(record.name, schedule.name);
      added.delete(schedule);
    }
  }
  return renames;
}

/**
 * The parent, with the new names of its schedules in its status. Returns `parent` itself if no schedule was renamed.
 */
export function afterRenames(parent: EnvironmentResource, schedules: CompiledSchedule[]): EnvironmentResource {
  const before = parent.status ?? {};
  const renames = findRenames(before.schedules ?? [], schedules);
  if (renames.size === 0) return parent;
  const renamed = <T extends { scheduleName?: string }>(entry: T): T => ({
    ...entry,
    scheduleName: renames.get(entry.scheduleName ?? '') ?? entry.scheduleName,
  });
  const status: EnvironmentStatus = {
    ...before,
    schedules: before.schedules?.map((record) => {
      const name = renames.get(record.name);
      return name ? { ...record, name, firstName: record.firstName ?? record.name } : record;
    }),
    optOuts: before.optOuts?.map(renamed),
    optOutUses: before.optOutUses?.map(renamed),
  };
  return { ...parent, status };
}

/**
 * An opt-out cannot be edited, so it still has the old name of a renamed schedule. Its entry in the status has the new
 * name.
 */
export function withRenamedOptOuts(related: KubeObject[], { status }: EnvironmentResource): KubeObject[] {
  const names = new Map(status?.optOuts?.map(({ uid, scheduleName }) => [uid, scheduleName]));
  return related.map((object) => {
    const name = object.kind === SCHEDULE_OPT_OUT.kind && object.metadata.uid && names.get(object.metadata.uid);
    const path = ['spec', 'scheduleName'];
    return name && name !== valueAt(object, path) ? withField(object, path, name) : object;
  });
}
