/** The kinds that the commands treat as schedules, and functions that read their specs and statuses. */
import { CLUSTER_SCHEDULED_SCALING, type ClusterScalingStatus, POLICY_LABEL } from '../api/cluster-scaling.ts';
import { CLUSTER_CRON_RESOURCE, CRON_RESOURCE } from '../api/cron-resource.ts';
import { SCHEDULED_ENVIRONMENT } from '../api/environment.ts';
import type { NamedSchedule, ScheduleRules } from '../api/environment-schedules.ts';
import type { EnvironmentStatus } from '../api/environment-status.ts';
import { KINDS } from '../api/kinds.ts';
import { MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import { type JsonMap, type KubeObject, type Resource, valueAt } from '../api/objects.ts';
import type { OptOutStatus } from '../api/opt-out.ts';
import { limitsTargets } from '../api/override-values.ts';
import type { RunStatus } from '../api/run-status.ts';
import { SCHEDULED_SCALING, type ScalingStatus } from '../api/scaling.ts';
import { shellWord } from '../text/commands.ts';
import { MINUTE } from '../time/instants.ts';
import { ourType, type Place, type Type } from './cluster.ts';

/** An object of one of `SCHEDULE_TYPES`. The API server has validated its spec and status. */
export type Schedule = Resource<JsonMap>;

export const SCHEDULE_TYPES: readonly Type[] = [
  CRON_RESOURCE,
  SCHEDULED_ENVIRONMENT,
  SCHEDULED_SCALING,
  CLUSTER_CRON_RESOURCE,
  CLUSTER_SCHEDULED_SCALING,
  MAINTENANCE_WINDOW,
].map(ourType);

const OUR_TYPES = new Map(KINDS.map((definition) => [definition.kind, ourType(definition)]));

/** For an object of one of our kinds. */
export const typeOf = ({ kind }: { kind: string }): Type => OUR_TYPES.get(kind) as Type;
export const placeOf = ({ metadata: { name, namespace } }: KubeObject): Place => ({ name, namespace });

export const isSchedule = (object: KubeObject): object is Schedule =>
  SCHEDULE_TYPES.some(({ apiVersion, kind }) => kind === object.kind && apiVersion === object.apiVersion);
export const isCron = ({ kind }: KubeObject): boolean =>
  kind === CRON_RESOURCE.kind || kind === CLUSTER_CRON_RESOURCE.kind;
export const isScaling = ({ kind }: KubeObject): boolean => kind === SCHEDULED_SCALING.kind;
export const isEnvironment = ({ kind }: KubeObject): boolean => kind === SCHEDULED_ENVIRONMENT.kind;
export const isClusterScaling = ({ kind }: KubeObject): boolean => kind === CLUSTER_SCHEDULED_SCALING.kind;
export const isMaintenanceWindow = ({ kind }: KubeObject): boolean => kind === MAINTENANCE_WINDOW.kind;

export const runStatus = (schedule: Schedule): RunStatus => schedule.status ?? {};
export const scalingStatus = (schedule: Schedule): ScalingStatus => schedule.status ?? {};
export const environmentStatus = (schedule: Schedule): EnvironmentStatus => schedule.status ?? {};
export const policyStatus = (schedule: Schedule): ClusterScalingStatus => schedule.status ?? {};

/** The name of the ClusterScheduledScaling that this ScheduledScaling is a copy of, if it is one. */
export const policyOf = ({ metadata }: KubeObject): string | undefined =>
  metadata.labels?.[POLICY_LABEL] === undefined ? undefined : metadata.name;

/** Whether a scaling takes capacity away, as opposed to adding it or patching. */
export const reducesCapacity = ({ spec }: Schedule): boolean => limitsTargets(spec);

export const optOutsIn = (schedule: Schedule, ...states: OptOutStatus['state'][]): OptOutStatus[] =>
  (runStatus(schedule).optOuts ?? []).filter(({ state }) => states.includes(state));

/** An environment's schedules, including its template's, which are read from the environment's status. */
export function namedSchedules(environment: Schedule): NamedSchedule[] {
  const shared = environmentStatus(environment).takenFromTemplate?.rules as ScheduleRules | undefined;
  return [...(shared?.schedules ?? []), ...((environment.spec as ScheduleRules).schedules ?? [])];
}

export function isCurrent(object: KubeObject): boolean {
  return Number(valueAt(object, ['status', 'observedGeneration'])) >= (object.metadata.generation ?? 1);
}

/**
 * How long a status may lag. After a start on time, the hook may wait a minute for the objects before it writes the
 * status.
 */
const SYNC_TIMEOUT = 2 * MINUTE;

/**
 * The evidence that no controller syncs a schedule, if there is any. The schedule's conditions are then out of date.
 */
export function whyNotSynced(schedule: Schedule, now: number): string | undefined {
  if (isMaintenanceWindow(schedule)) return undefined;
  const { nextScheduleTime, conditions, active = [] } = runStatus(schedule);
  const isOverdue = (time: string | undefined): boolean => Date.parse(time ?? '') + SYNC_TIMEOUT < now;
  if (!conditions) return isOverdue(schedule.metadata.creationTimestamp) ? 'it has never been synced' : undefined;
  if (isOverdue(nextScheduleTime)) return `its slot of ${nextScheduleTime} has not been acted on`;
  // What was not woken in the morning has no slot until the evening, so the end of a window counts too.
  const unended = active.find(({ endTime, willExtend }) => !willExtend && isOverdue(endTime));
  if (unended) return `its window should have ended at ${unended.endTime}`;
  const writes = (valueAt(schedule, ['metadata', 'managedFields']) ?? []) as { time?: string; subresource?: string }[];
  const edits = writes.filter(({ subresource }) => !subresource);
  const isLeft = !isCurrent(schedule) && edits.length > 0 && edits.every(({ time }) => isOverdue(time));
  return isLeft ? 'its latest edit has not been synced' : undefined;
}

/** `CronResource shop/nightly` */
export function titleOf({ kind, metadata: { namespace, name } }: KubeObject): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** A command line for a verb on this object, in backticks. */
export function commandFor(verb: string, { kind, metadata }: KubeObject, ...flags: string[]): string {
  const namespace = metadata.namespace ? ['-n', metadata.namespace] : [];
  const words = [verb, `${kind.toLowerCase()}/${metadata.name}`, ...namespace, ...flags];
  return `\`cronresource ${words.map(shellWord).join(' ')}\``;
}
