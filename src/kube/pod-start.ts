/** Why none of a workload's Pods has started. */
import { isMap, type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import { clip } from '../api/problems.ts';
import { conditionOf, conditionsOf } from './conditions.ts';
import { podTemplateOf } from './pod-template.ts';
import { finishOf } from './workload-state.ts';

export interface StartProblem {
  /** When the Pod, or else the workload, was created. */
  since: number;
  cause: string;
}

/** The kubelet reports these while all is going well. */
const NORMAL_WAITS = ['ContainerCreating', 'PodInitializing'];
/** The kubelet alternates between these. One message for both keeps the status from changing each time. */
const PULL_FAILURES = ['ErrImagePull', 'ImagePullBackOff'];

const mapsAt = (root: unknown, ...path: string[]): JsonMap[] => {
  const list = valueAt(root, path);
  return Array.isArray(list) ? list.filter(isMap) : [];
};
const createdAt = ({ metadata }: KubeObject): number => Date.parse(metadata.creationTimestamp ?? '');
const described = (reason: unknown, message: unknown): string =>
  clip(message ? `${reason}: ${message}` : String(reason), 300);

/** Undefined for a Pod that has started. One whose init containers are running has, however long they take. */
function podCause(pod: KubeObject): string | undefined {
  if (valueAt(pod, ['status', 'phase']) !== 'Pending') return undefined;
  const containers = [...mapsAt(pod, 'status', 'initContainerStatuses'), ...mapsAt(pod, 'status', 'containerStatuses')];
  for (const { name, image, state } of containers) {
    const reason = valueAt(state, ['waiting', 'reason']);
    if (typeof reason !== 'string' || NORMAL_WAITS.includes(reason)) continue;
    return PULL_FAILURES.includes(reason)
      ? `the image ${clip(String(image), 200)} of container ${name} cannot be pulled (ImagePullBackOff)`
      : `container ${name} cannot start (${described(reason, valueAt(state, ['waiting', 'message']))})`;
  }
  if (containers.some(({ state }) => valueAt(state, ['running']) ?? valueAt(state, ['terminated']))) return undefined;
  const scheduled = conditionOf(pod, 'PodScheduled');
  return scheduled?.status === 'False'
    ? `Pod ${pod.metadata.name} has no node (${described(scheduled.reason, scheduled.message)})`
    : `Pod ${pod.metadata.name} is still pending, for example because a volume cannot be mounted`;
}

/** For a workload none of whose Pods the hook is shown: what its own status says. */
function workloadCause(workload: KubeObject): string | undefined {
  const has = (...fields: string[]): boolean =>
    fields.some((field) => Number(valueAt(workload, ['status', field])) > 0);
  const wanted = valueAt(workload, ['spec', 'replicas']) ?? valueAt(workload, ['status', 'desiredNumberScheduled']);
  if (wanted === 0 || has('ready', 'succeeded', 'failed', 'readyReplicas', 'numberReady')) return undefined;
  if (valueAt(workload, ['spec', 'suspend']) === true) return 'it is suspended';
  if (has('active', 'replicas', 'currentNumberScheduled')) {
    // A Pod that is not ready may have started all the same, if it has init containers or probes.
    const spec = podTemplateOf(workload)?.spec;
    const isProbed = mapsAt(spec, 'containers').some((one) => one.readinessProbe ?? one.startupProbe);
    return isProbed || mapsAt(spec, 'initContainers').length > 0 ? undefined : 'its Pods exist, but none is running';
  }
  const refusal = conditionsOf(workload).find(({ type, status }) => type === 'ReplicaFailure' && status === 'True');
  return refusal
    ? `its Pods are refused (${described(refusal.reason, refusal.message)})`
    : 'it could not create a Pod, which a ResourceQuota, an admission policy or a missing ServiceAccount can prevent';
}

/** `object` is a workload with its `pods`, or a Pod itself. Undefined if a Pod has started, or none is expected to. */
export function startProblemOf(object: KubeObject, pods: KubeObject[]): StartProblem | undefined {
  const isPod = object.apiVersion === 'v1' && object.kind === 'Pod';
  const runsPodsNow = isPod || (podTemplateOf(object) && object.kind !== 'CronJob');
  // An API server gives each of these kinds a status, so an object without one is from a request that was typed by hand.
  if (!runsPodsNow || !object.status || object.metadata.deletionTimestamp || finishOf(object)) return undefined;
  if (!isPod && pods.length === 0) {
    const cause = workloadCause(object);
    return cause ? { since: createdAt(object), cause } : undefined;
  }
  const live = (isPod ? [object] : pods)
    .filter((pod) => !pod.metadata.deletionTimestamp && !finishOf(pod))
    .sort((a, b) => createdAt(a) - createdAt(b) || a.metadata.name.localeCompare(b.metadata.name));
  const [oldest] = live;
  return oldest && live.every(podCause) ? { since: createdAt(oldest), cause: podCause(oldest) as string } : undefined;
}
