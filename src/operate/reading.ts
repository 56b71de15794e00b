/**
 * Reads objects from a cluster into a View. If the user may not read an optional object, that is noted in `View.gaps`.
 */
import { DEFAULT_CHILD_KINDS } from '../api/child-kinds.ts';
import { CRON_RESOURCE_TEMPLATE } from '../api/cron-resource-template.ts';
import { HOLIDAY_CALENDAR } from '../api/holiday-calendar.ts';
import { CONTROLLER_UID_LABEL } from '../api/markers.ts';
import { API_VERSION, isMap, type KubeObject, kindKey, valueAt } from '../api/objects.ts';
import { SCHEDULE_OPT_OUT } from '../api/opt-out.ts';
import { HPA_KIND, RESOURCE_OVERRIDE } from '../api/override.ts';
import { OVERRIDDEN_LABEL } from '../api/override-record.ts';
import { SCHEDULED_SCALING } from '../api/scaling.ts';
import { templateRules } from '../template/resolve.ts';
import { calendarNamesIn } from '../time/holidays.ts';
import { type Cluster, EVENTS, NAMESPACES, ourType, type Scope, type Type } from './cluster.ts';
import { despite, OperateError } from './errors.ts';
import {
  isClusterScaling,
  isCron,
  isEnvironment,
  isScaling,
  namedSchedules,
  SCHEDULE_TYPES,
  type Schedule,
} from './schedules.ts';
import { View } from './view.ts';

export const OPT_OUTS = ourType(SCHEDULE_OPT_OUT);
export const OVERRIDES = ourType(RESOURCE_OVERRIDE);
export const CALENDARS = ourType(HOLIDAY_CALENDAR);

/** `all` is every namespace that the user can see. */
export type Namespaces = string[] | 'all';

/** Collects objects, and what could not be read. */
export class Reading {
  readonly cluster: Cluster;
  readonly gaps: string[] = [];
  /** The kinds that a read was refused for, including the reads that were made quietly. */
  readonly hidden = new Set<string>();
  readonly #lists: KubeObject[][];

  constructor(cluster: Cluster, known: readonly KubeObject[] = []) {
    this.cluster = cluster;
    this.#lists = [[...known]];
  }

  /** With `quietly`, a missing permission is not noted in `gaps`. */
  async list(type: Type, scope: Scope = {}, quietly = false): Promise<KubeObject[]> {
    return this.#add(type, this.cluster.list(type, scope), quietly);
  }

  async get(type: Type, namespace: string | undefined, name: string): Promise<KubeObject | undefined> {
    const found = this.cluster.get(type, { namespace, name }).then((object) => (object ? [object] : []));
    return (await this.#add(type, found, false))[0];
  }

  view(): View {
    return new View(this.#lists.flat(), this.cluster.now(), this.gaps, this.hidden);
  }

  async #add({ kind }: Type, request: Promise<KubeObject[]>, quietly: boolean): Promise<KubeObject[]> {
    const objects = await request.catch(
      despite(['Forbidden', 'NotFound'], ({ obstacle, message }) => {
        if (obstacle === 'Forbidden') this.hidden.add(kind);
        if (obstacle === 'Forbidden' && !quietly) this.gaps.push(message);
        return [];
      }),
    );
    this.#lists.push(objects);
    return objects;
  }
}

export async function requireInstall(cluster: Cluster): Promise<void> {
  if ((await cluster.types(API_VERSION)).length > 0) return;
  throw new OperateError(
    'Unreachable',
    `CronResource is not installed in ${cluster.name}: it does not serve ${API_VERSION}`,
  );
}

/** The namespaces to ask one by one; `undefined` stands for the whole cluster. */
export async function visibleNamespaces(cluster: Cluster, wanted: Namespaces): Promise<(string | undefined)[]> {
  if (wanted !== 'all') return wanted;
  const types = SCHEDULE_TYPES.filter(({ namespaced }) => namespaced);
  const maySee = async (namespace?: string): Promise<boolean> => {
    for (const type of types) if (await cluster.may({ verb: 'list', type, namespace })) return true;
    return false;
  };
  if (await maySee()) return [undefined];
  const all = await cluster.list(NAMESPACES).catch(despite(['Forbidden'], () => []));
  const visible = await Promise.all(all.map(async ({ metadata: { name } }) => ((await maySee(name)) ? [name] : [])));
  return visible.flat().length > 0 ? visible.flat() : [cluster.namespace];
}

/** The ResourceOverrides of these namespaces. A list that is forbidden is noted in the View's `gaps`. */
export async function listOverrides(cluster: Cluster, wanted: Namespaces, labelSelector?: string): Promise<View> {
  const reading = new Reading(cluster);
  const namespaces = await visibleNamespaces(cluster, wanted);
  await Promise.all(namespaces.map((namespace) => reading.list(OVERRIDES, { namespace, labelSelector })));
  return reading.view();
}

/** A message for the user if `visibleNamespaces` gave fewer namespaces than they asked for. */
export function narrowingOf(wanted: Namespaces, visible: (string | undefined)[]): string[] {
  if (wanted !== 'all' || visible[0] === undefined) return [];
  return [`you may not list schedules across the cluster, so only ${visible.join(', ')} is shown`];
}

/** The served types of these apiVersions and kinds, each once. */
export async function typesNamed(cluster: Cluster, named: unknown[]): Promise<Type[]> {
  const wanted = named
    .filter(isMap)
    .map(({ apiVersion, kind }) => ({ apiVersion: String(apiVersion), kind: String(kind) }));
  const keys = new Set(wanted.map(kindKey));
  const served = await Promise.all(
    [...new Set(wanted.map(({ apiVersion }) => apiVersion))].map((one) => cluster.types(one)),
  );
  return served.flat().filter((type) => keys.has(kindKey(type)));
}

/** The types that these schedules override. A workload's autoscaler is changed along with it. */
export function targetTypes(cluster: Cluster, schedules: KubeObject[]): Promise<Type[]> {
  const named = schedules.flatMap((schedule) => valueAt(schedule, ['spec', 'targetRefs']) ?? []);
  return typesNamed(cluster, named.length > 0 ? [...named, HPA_KIND] : []);
}

async function readTargets(
  reading: Reading,
  scalings: KubeObject[],
  namespace: string | undefined,
  quietly: boolean,
): Promise<void> {
  const types = await targetTypes(reading.cluster, scalings);
  await Promise.all([
    scalings.length > 0 && reading.list(OVERRIDES, { namespace }, quietly),
    ...types.map((type) => reading.list(type, { namespace, labelSelector: OVERRIDDEN_LABEL }, quietly)),
  ]);
}

/** Reads only the schedules. Cluster-scoped ones are included if the user may list them. */
export async function listSchedules(cluster: Cluster, wanted: Namespaces, labelSelector?: string): Promise<View> {
  const namespaces = await visibleNamespaces(cluster, wanted);
  const reading = new Reading(cluster);
  const inside = SCHEDULE_TYPES.filter(({ namespaced }) => namespaced).flatMap((type) =>
    namespaces.map((namespace) => reading.list(type, { namespace, labelSelector })),
  );
  const above = SCHEDULE_TYPES.filter(({ namespaced }) => !namespaced).map((type) =>
    reading.list(type, { labelSelector }, true),
  );
  const found = (await Promise.all([...inside, ...above])).flat();
  if (found.length === 0) await requireInstall(cluster);
  if (found.length === 0 && reading.gaps.length === inside.length) {
    throw new OperateError('Forbidden', reading.gaps.sort()[0] as string);
  }
  reading.gaps.push(...narrowingOf(wanted, namespaces));
  return reading.view();
}

/** Reads what `summarize` needs: the schedules, and the overrides and targets of the ScheduledScalings. */
export async function readOverview(cluster: Cluster, wanted: Namespaces, labelSelector?: string): Promise<View> {
  const { schedules, gaps, hidden } = await listSchedules(cluster, wanted, labelSelector);
  const reading = new Reading(cluster, schedules);
  reading.gaps.push(...gaps);
  for (const kind of hidden) reading.hidden.add(kind);
  const scalings = schedules.filter(isScaling);
  const byNamespace = [...new Set(scalings.map(({ metadata }) => metadata.namespace))];
  const isWide = wanted === 'all' && byNamespace.length > 1 && (await cluster.may({ verb: 'list', type: OVERRIDES }));
  await Promise.all([
    reading.list(CALENDARS, {}, true),
    ...(isWide ? [undefined] : byNamespace).map((namespace) => readTargets(reading, scalings, namespace, true)),
  ]);
  return reading.view();
}

/** The objects that a template, or a version of one, spells out. */
export function objectsIn(template: unknown): unknown[] {
  if (!isMap(template)) return [];
  const { state, resources, versions } = template;
  return [state ?? [], resources ?? [], Array.isArray(versions) ? versions.flatMap(objectsIn) : []].flat();
}

/** The types that a schedule's templates name. This also reads its shared template. */
export async function templateTypes(reading: Reading, schedule: Schedule): Promise<Type[]> {
  const [rule] = templateRules(schedule);
  const shared =
    rule && (await reading.get(ourType(CRON_RESOURCE_TEMPLATE), rule.namespace, rule.names?.[0] as string));
  const jobs = namedSchedules(schedule).some(({ workflows }) => workflows)
    ? [{ apiVersion: 'batch/v1', kind: 'Job' }]
    : [];
  return typesNamed(reading.cluster, [...objectsIn(schedule.spec.template), ...objectsIn(shared?.spec), ...jobs]);
}

/** Lists the kinds in a schedule's template. Also lists the default kinds, to find objects of an earlier template. */
export async function readByLabel(reading: Reading, schedule: Schedule, labelSelector: string): Promise<KubeObject[]> {
  const { namespace } = schedule.metadata;
  const named = await templateTypes(reading, schedule);
  const usual = DEFAULT_CHILD_KINDS.filter((kind) => !named.some((type) => kindKey(type) === kindKey(kind)));
  const lists = [...named, ...usual]
    .filter((type) => type.namespaced || namespace === undefined)
    .map((type) => reading.list(type, { namespace, labelSelector }, !named.includes(type)));
  return (await Promise.all(lists)).flat();
}

export function readEvents(reading: Reading, { metadata }: KubeObject): Promise<KubeObject[]> {
  // That is where Kubernetes keeps the Events of an object that has no namespace.
  const { namespace = 'default', uid } = metadata;
  return reading.list(EVENTS, { namespace, fieldSelector: `involvedObject.uid=${uid}` });
}

/**
 * Reads one schedule and its related objects. The View may hold Secrets, whose data `detailOf` and `explain` never
 * show.
 */
export async function readSchedule(cluster: Cluster, schedule: Schedule, known: KubeObject[] = []): Promise<View> {
  const reading = new Reading(cluster, [...known, schedule]);
  const { namespace, uid } = schedule.metadata;
  const labelSelector = `${CONTROLLER_UID_LABEL}=${uid}`;
  await Promise.all([
    readEvents(reading, schedule),
    reading.list(
      CALENDARS,
      {},
      calendarNamesIn({ ...schedule.spec, schedules: namedSchedules(schedule) }).length === 0,
    ),
    namespace && reading.list(OPT_OUTS, { namespace }),
    (isCron(schedule) || isEnvironment(schedule)) && readByLabel(reading, schedule, labelSelector),
    isScaling(schedule) && readTargets(reading, [schedule], namespace, false),
    isClusterScaling(schedule) && reading.list(ourType(SCHEDULED_SCALING), { labelSelector }),
  ]);
  return reading.view();
}

/** Reads what `awaitingApproval` needs: the opt-outs, and the schedules that they may name. */
export async function readOptOuts(cluster: Cluster, wanted: Namespaces, labelSelector?: string): Promise<View> {
  const [{ schedules, gaps }, namespaces] = await Promise.all([
    listSchedules(cluster, wanted),
    visibleNamespaces(cluster, wanted),
  ]);
  const optOuts = await Promise.all(
    namespaces.map((namespace) => cluster.list(OPT_OUTS, { namespace, labelSelector })),
  );
  return new View([...schedules, ...optOuts.flat()], cluster.now(), gaps);
}
