/** Reads what the hooks would be shown of a schedule, as far as the user's rights allow. */
import { SCHEDULE_HOOKS } from '../../../hooks/schedule-hooks.ts';
import { type ChildKind, DEFAULT_CHILD_KINDS } from '../../api/child-kinds.ts';
import { SCHEDULED_ENVIRONMENT } from '../../api/environment.ts';
import { KINDS } from '../../api/kinds.ts';
import { CONTROLLER_UID_LABEL } from '../../api/markers.ts';
import { NOTIFICATION_LABEL } from '../../api/notify.ts';
import { type KubeObject, kindKey, objectKey, valueAt } from '../../api/objects.ts';
import { windowsOfEnvironment } from '../../controllers/windows/compile.ts';
import { ruleMatches } from '../../simulator/sync-loop.ts';
import { type Cluster, ourType, type Write } from '../cluster.ts';
import { OVERRIDES, Reading, readByLabel, templateTypes } from '../reading.ts';
import {
  environmentStatus,
  isCron,
  isEnvironment,
  isMaintenanceWindow,
  isScaling,
  type Schedule,
} from '../schedules.ts';
import { View } from '../view.ts';
import { withStandIns } from './stand-ins.ts';

export interface Snapshot {
  schedule: Schedule;
  /** The schedule's children, the related objects of its hook, and the objects that the action changes. */
  objects: KubeObject[];
  kinds: ChildKind[];
}

const TYPES = [...DEFAULT_CHILD_KINDS, ...KINDS.map(ourType)];
const ALL_CHILD_KINDS = {
  spec: { childResources: DEFAULT_CHILD_KINDS.map(({ apiVersion, plural }) => ({ apiVersion, resource: plural })) },
};

/** A cluster that answers a repeated read from memory. The schedules of one namespace need many of the same lists. */
export function readingOnce(cluster: Cluster): Cluster {
  const answers = new Map<string, Promise<unknown>>();
  const once =
    <Args extends unknown[], T>(read: (...args: Args) => Promise<T>) =>
    (...args: Args): Promise<T> => {
      const key = JSON.stringify([read.name, ...args]);
      if (!answers.has(key)) answers.set(key, read.apply(cluster, args));
      return answers.get(key) as Promise<T>;
    };
  const [now, types] = [() => cluster.now(), cluster.types.bind(cluster)];
  return { ...cluster, now, types, list: once(cluster.list), get: once(cluster.get) };
}

/** The schedules whose hooks react to a change of `schedule`. For a MaintenanceWindow, those that wait for its gate. */
export async function affectedBy(cluster: Cluster, schedule: Schedule): Promise<Schedule[]> {
  if (!isMaintenanceWindow(schedule)) return [schedule].filter((one) => isCron(one) || one.metadata.namespace);
  const environments = (await new Reading(cluster).list(ourType(SCHEDULED_ENVIRONMENT))) as Schedule[];
  return environments.filter(
    (one) => environmentStatus(one).pendingRevision && windowsOfEnvironment(one, [schedule]).length > 0,
  );
}

/** The objects that the hook's own rules for related objects select. */
async function readRelated(reading: Reading, schedule: Schedule, isOneOfMany: boolean): Promise<KubeObject[]> {
  const hook = SCHEDULE_HOOKS.find(({ definition }) => definition.kind === schedule.kind);
  const reads = (hook?.customize(schedule, ALL_CHILD_KINDS) ?? []).map(async (rule) => {
    const type = TYPES.find((one) => one.apiVersion === rule.apiVersion && one.plural === rule.resource);
    if (!type) return [];
    const namespace = type.namespaced ? rule.namespace : undefined;
    const labels = Object.entries(valueAt(rule.labelSelector, ['matchLabels']) ?? {});
    const labelSelector = labels.map(([key, value]) => (isOneOfMany ? key : `${key}=${value}`)).join() || undefined;
    const found = rule.names
      ? await Promise.all(rule.names.map((name) => reading.get(type, namespace, name)))
      : await reading.list(type, { namespace, labelSelector });
    return found.filter((object) => object !== undefined).filter((object) => ruleMatches(rule, type, object));
  });
  return (await Promise.all(reads)).flat();
}

/** With `isOneOfMany`, children are listed for the whole namespace, so that `readingOnce` can share the lists. */
export async function snapshotOf(
  cluster: Cluster,
  schedule: Schedule,
  writes: Write[],
  isOneOfMany: boolean,
): Promise<Snapshot> {
  const { namespace, uid } = schedule.metadata;
  const labelSelector = isOneOfMany ? CONTROLLER_UID_LABEL : `${CONTROLLER_UID_LABEL}=${uid}`;
  const [own, related] = [new Reading(cluster), new Reading(cluster)];
  const [types, listed, ...others] = await Promise.all([
    templateTypes(related, schedule),
    isCron(schedule) || isEnvironment(schedule) ? readByLabel(own, schedule, labelSelector) : [],
    isScaling(schedule) ? related.list(OVERRIDES, { namespace }) : [],
    readRelated(related, schedule, isOneOfMany),
    ...writes.map(({ verb, type, place }) =>
      verb === 'create' ? undefined : related.get(type, place.namespace, place.name),
    ),
  ]);
  const children = listed.filter(
    ({ metadata: { labels = {} } }) => labels[CONTROLLER_UID_LABEL] === uid && labels[NOTIFICATION_LABEL] === undefined,
  );
  const view = new View(
    others.flatMap((found) => found ?? []),
    cluster.now(),
    [],
    related.hidden,
  );
  const filled = withStandIns(schedule, children, view, own.hidden);
  const objects = new Map([...view.objects, ...filled.objects].map((object) => [objectKey(object), object]));
  objects.delete(objectKey(schedule));
  const kinds = new Map([...DEFAULT_CHILD_KINDS, ...types].map((type) => [kindKey(type), type]));
  return { schedule: filled.schedule, objects: [...objects.values()], kinds: [...kinds.values()] };
}
