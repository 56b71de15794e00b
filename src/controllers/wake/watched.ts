/** The kinds that the wake server watches, and the few fields that it keeps of each object. */
import type { ChildKind } from '../../api/child-kinds.ts';
import { API_VERSION, type KubeObject, objectKey, valueAt } from '../../api/objects.ts';
import { type OptOutStatus, SCHEDULE_OPT_OUT } from '../../api/opt-out.ts';
import type { TrackedTarget } from '../../api/override.ts';
import { readRecord } from '../../api/override-record.ts';
import { SpecError } from '../../api/problems.ts';
import { activeRuns } from '../../api/run-status.ts';
import { SCHEDULED_SCALING, type ScalingStatus } from '../../api/scaling.ts';
import {
  MANAGED_BY_LABEL,
  WAKE_OPT_OUT_LABEL,
  WAKE_PAGE_ANNOTATION,
  WAKE_SLICE_MANAGER,
} from '../../api/wake-on-visit.ts';
import { instantOf } from '../../time/instants.ts';
import { OVERRIDE_KIND } from '../overrides/api.ts';

type Labels = Record<string, string>;

export interface Schedule {
  name: string;
  uid: string;
  /** `wakeOnVisit.duration`. Absent if the schedule has no wake page. */
  duration?: string;
  timeZone?: string;
  /** When the open window ends. */
  endTime?: number;
  /** Whether the next window will lengthen the open one. */
  willExtend?: boolean;
  optOuts: OptOutStatus[];
}

export interface Override {
  name: string;
  uid: string;
  scheduleUid?: string;
  createdAt: number;
  /** Set while it restores its targets and waits for their Pods. */
  deletedAt?: number;
  /** The keys of the targets that it holds, and of those whose Pods it waits for. */
  targets: string[];
}

/** An opt-out that the wake page created. */
export interface OptOut {
  name: string;
  uid: string;
  scheduleName: string;
  createdAt: number;
  isDeclined: boolean;
}

export interface Workload {
  key: string;
  podLabels: Labels;
  replicas: number;
  /** The UIDs of the overrides that set `replicas: 0` on it. */
  stoppedBy: string[];
}

export interface ServicePort {
  name?: string;
  port: number;
  targetPort?: number | string;
  protocol?: string;
  appProtocol?: string;
}

export interface Service {
  name: string;
  /** The value of `WAKE_PAGE_ANNOTATION`, in lower case. */
  annotation?: string;
  selector: Labels;
  ports: ServicePort[];
  /** Empty for a headless or ExternalName Service. */
  clusterIpFamilies: string[];
}

export interface Slice {
  name: string;
  service?: string;
  isReady: boolean;
  /** Only for a slice of the wake page: where it leads. */
  page?: { address?: string; port?: number };
}

/** A port of a Service that an Ingress or an HTTPRoute leads to, by number or name. */
export interface Backend {
  service: string;
  port?: number | string;
}

/** What the server knows of one namespace. */
export interface NamespaceFacts {
  schedules: Schedule[];
  overrides: Override[];
  optOuts: OptOut[];
  workloads: Workload[];
  services: Service[];
  slices: Slice[];
  backends: Backend[];
}

export interface WatchedKind {
  kind: ChildKind;
  labelSelector?: string;
  factsOf(object: KubeObject): Partial<NamespaceFacts>;
}

const kindOf = (apiVersion: string, kind: string, plural: string): ChildKind => ({
  apiVersion,
  kind,
  plural,
  namespaced: true,
});

export const SLICE_KIND = kindOf('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices');
export const OPT_OUT_KIND = kindOf(API_VERSION, SCHEDULE_OPT_OUT.kind, SCHEDULE_OPT_OUT.plural);
export const SERVICE_NAME_LABEL = 'kubernetes.io/service-name';

/** The API server has checked each object against its schema, so the types of its fields are not checked again. */
const at = <T>(root: unknown, path: string): T | undefined => (valueAt(root, path.split('.')) ?? undefined) as T;
const listAt = <T>(root: unknown, path: string): T[] => at<T[]>(root, path) ?? [];

const identityOf = ({ metadata }: KubeObject): Pick<Override, 'name' | 'uid' | 'createdAt'> => ({
  name: metadata.name,
  uid: metadata.uid ?? '',
  createdAt: instantOf(metadata.creationTimestamp) ?? 0,
});

function scheduleOf(object: KubeObject): Schedule {
  const status = object.status as ScalingStatus | undefined;
  const window = activeRuns(status).at(-1);
  const ends = [window?.endTime, window?.cutoffTime].flatMap((time) => instantOf(time) ?? []);
  return {
    ...identityOf(object),
    duration: at(object, 'spec.wakeOnVisit.duration'),
    timeZone: at(object, 'spec.schedule.timeZone'),
    endTime: ends.length > 0 ? Math.min(...ends) : undefined,
    willExtend: window?.willExtend,
    optOuts: status?.optOuts ?? [],
  };
}

function overrideOf(object: KubeObject): Override {
  return {
    ...identityOf(object),
    scheduleUid: object.metadata.ownerReferences?.find(({ controller }) => controller)?.uid,
    deletedAt: instantOf(object.metadata.deletionTimestamp),
    targets: listAt<TrackedTarget>(object, 'status.tracked').map(({ target }) => target),
  };
}

function optOutOf(object: KubeObject): OptOut {
  return {
    ...identityOf(object),
    scheduleName: at(object, 'spec.targetRef.name') ?? '',
    isDeclined: at(object, 'status.approval.approved') === false,
  };
}

function workloadOf(object: KubeObject): Workload {
  const record = readRecord(object);
  const holders = record instanceof SpecError ? [] : (record?.holders ?? []);
  return {
    key: objectKey(object, object.metadata.namespace),
    podLabels: at(object, 'spec.template.metadata.labels') ?? {},
    replicas: at(object, 'spec.replicas') ?? 1,
    stoppedBy: holders.filter(({ effect }) => effect.replicas === 0).map(({ uid }) => uid),
  };
}

function serviceOf(object: KubeObject): Service {
  return {
    name: object.metadata.name,
    annotation: object.metadata.annotations?.[WAKE_PAGE_ANNOTATION]?.trim().toLowerCase(),
    selector: at(object, 'spec.selector') ?? {},
    ports: listAt(object, 'spec.ports'),
    clusterIpFamilies: at(object, 'spec.clusterIP') === 'None' ? [] : listAt(object, 'spec.ipFamilies'),
  };
}

export function sliceOf(object: KubeObject): Slice {
  const { name, labels } = object.metadata;
  const isOurs = labels?.[MANAGED_BY_LABEL] === WAKE_SLICE_MANAGER;
  return {
    name,
    service: labels?.[SERVICE_NAME_LABEL],
    // Kubernetes reads an absent `ready` as true.
    isReady: listAt(object, 'endpoints').some((endpoint) => at(endpoint, 'conditions.ready') !== false),
    page: isOurs ? { address: at(object, 'endpoints.0.addresses.0'), port: at(object, 'ports.0.port') } : undefined,
  };
}

function ingressBackends(ingress: KubeObject): Backend[] {
  const paths = listAt(ingress, 'spec.rules').flatMap((rule) => listAt(rule, 'http.paths'));
  return [at(ingress, 'spec.defaultBackend'), ...paths.map((path) => at(path, 'backend'))].flatMap((backend) => {
    const service = at<string>(backend, 'service.name');
    const port = at<number>(backend, 'service.port.number') || at<string>(backend, 'service.port.name');
    return service ? { service, port } : [];
  });
}

/** A backend in another namespace is left out. Otherwise one tenant could put the page on a port of another. */
function routeBackends(route: KubeObject): Backend[] {
  const home = route.metadata.namespace;
  return listAt(route, 'spec.rules')
    .flatMap((rule) =>
      listAt<{ group?: string; kind?: string; namespace?: string; name: string; port?: number }>(rule, 'backendRefs'),
    )
    .filter(({ group, kind = 'Service', namespace = home }) => !group && kind === 'Service' && namespace === home)
    .map(({ name, port }) => ({ service: name, port }));
}

const workloadFacts: WatchedKind['factsOf'] = (object) => ({ workloads: [workloadOf(object)] });

export const WATCHED_KINDS: readonly WatchedKind[] = [
  {
    kind: kindOf(API_VERSION, SCHEDULED_SCALING.kind, SCHEDULED_SCALING.plural),
    factsOf: (object) => ({ schedules: [scheduleOf(object)] }),
  },
  { kind: OVERRIDE_KIND, factsOf: (object) => ({ overrides: [overrideOf(object)] }) },
  {
    kind: OPT_OUT_KIND,
    labelSelector: `${WAKE_OPT_OUT_LABEL}=true`,
    factsOf: (object) => ({ optOuts: [optOutOf(object)] }),
  },
  { kind: kindOf('apps/v1', 'Deployment', 'deployments'), factsOf: workloadFacts },
  { kind: kindOf('apps/v1', 'StatefulSet', 'statefulsets'), factsOf: workloadFacts },
  { kind: kindOf('v1', 'Service', 'services'), factsOf: (object) => ({ services: [serviceOf(object)] }) },
  { kind: SLICE_KIND, factsOf: (object) => ({ slices: [sliceOf(object)] }) },
  {
    kind: kindOf('networking.k8s.io/v1', 'Ingress', 'ingresses'),
    factsOf: (object) => ({ backends: ingressBackends(object) }),
  },
  {
    kind: kindOf('gateway.networking.k8s.io/v1', 'HTTPRoute', 'httproutes'),
    factsOf: (object) => ({ backends: routeBackends(object) }),
  },
];

/** Joins the facts of single objects. */
export function joinFacts(parts: Partial<NamespaceFacts>[]): NamespaceFacts {
  const all = <K extends keyof NamespaceFacts>(key: K): NamespaceFacts[K] =>
    parts.flatMap((part): unknown[] => part[key] ?? []) as NamespaceFacts[K];
  return {
    schedules: all('schedules'),
    overrides: all('overrides'),
    optOuts: all('optOuts'),
    workloads: all('workloads'),
    services: all('services'),
    slices: all('slices'),
    backends: all('backends'),
  };
}
