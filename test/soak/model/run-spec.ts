/** Reads the spec of a CronResource, a ClusterCronResource or a ScheduledScaling, as far as scenarios vary it. */
import { calendarOf, WRONG_ZONE } from './calendar.ts';
import { isKept, resourcesOf } from './objects.ts';

export type RunSpec = ReturnType<typeof runSpecOf>;

export function runSpecOf(parent, related, disabledKinds: string[] = []) {
  const { spec } = parent;
  const { schedule, retention = {} } = spec;

  const resources = spec.targetRefs ? [{ kind: 'ResourceOverride', metadata: {} }] : resourcesOf(parent, related);
  const policy: string = spec.targetRefs ? 'Extend' : (spec.concurrencyPolicy ?? 'Forbid');
  const retainedRuns = (retention.successfulRuns ?? 0) + (retention.failedRuns ?? 0);
  const deletable = resources?.filter((object) => !isKept(object)) ?? [];
  const hasWrongSchedule =
    schedule.timeZone === WRONG_ZONE ||
    schedule.endTime <= schedule.startTime ||
    ((schedule.duration ?? schedule.until)
      ? policy === 'Queue' || schedule.catchUp
      : policy === 'Extend' || retention.afterWindow);
  const hasWrongObjects =
    !resources ||
    resources.some(({ kind }) => disabledKinds.includes(kind)) ||
    (spec.targetRefs && (spec.replicas === undefined) === (spec.minReplicas === undefined)) ||
    (deletable.some(({ metadata }) => metadata.name) && (policy === 'Allow' || retainedRuns > 0));
  return {
    ...spec,
    isValid: !hasWrongSchedule && !hasWrongObjects,
    calendar: hasWrongSchedule ? undefined : calendarOf(schedule, parent),
    policy,
    retainsRuns: retainedRuns > 0 || retention.afterWindow !== undefined,
    keepsObjects: resources?.some(isKept),
    /** The kind of each object of a run, except the kept ones. */
    kinds: deletable.flatMap(({ kind }) => new Array(schedule.replicas ?? 1).fill(kind)),
  };
}
