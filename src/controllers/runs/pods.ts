/**
 * The Pods of a schedule's runs. Metacontroller deletes a workload in the background: the workload is gone at once, and
 * its Pods run on through their grace period. To keep two runs apart, the later one has to wait for those Pods.
 */
import { RUN_LABEL } from '../../api/markers.ts';
import { type KubeObject, objectKey, valueAt } from '../../api/objects.ts';
import { podTemplateOf } from '../../kube/pod-template.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { WORKLOAD_ANNOTATION } from '../../template/pod-labels.ts';
import { latest, SECOND, wholeSecond } from '../../time/instants.ts';
import type { Identity, State } from './state.ts';
import type { Sync, ValidSync } from './sync.ts';

const DEFAULT_GRACE_SECONDS = 30;
/** Time for the garbage collector to delete a Pod, and for the kubelet to kill it. */
const MARGIN = 5 * SECOND;

const hasStopped = (pod: KubeObject): boolean =>
  ['Succeeded', 'Failed'].includes(valueAt(pod, ['status', 'phase']) as string);

/** The Pods of other runs that are still running although their workload has been deleted or has finished. */
export function stoppingPods(sync: ValidSync, run: Identity): Map<string, KubeObject> {
  const { observed, parent, pods } = sync;
  const stopping = pods.all().filter((pod) => {
    const { labels = {}, annotations = {} } = pod.metadata;
    const [name = '', key = ''] = [labels[RUN_LABEL], annotations[WORKLOAD_ANNOTATION]];
    const workload = observed.objectsOf({ name }).get(key);
    const isWanted = workload && !workload.metadata.deletionTimestamp && !finishOf(workload);
    // A cluster-scoped parent is shown the labelled Pods of every namespace, and anyone can label a Pod.
    const isNearby = (): boolean =>
      [...sync.render(run).values()].some(({ metadata }) => metadata.namespace === pod.metadata.namespace);
    return name !== run.name && !isWanted && !hasStopped(pod) && isNearby();
  });
  return new Map(stopping.map((pod) => [objectKey(pod, parent.metadata.namespace), pod]));
}

const graceOf = (workload: KubeObject): number =>
  Number(valueAt(podTemplateOf(workload), ['spec', 'terminationGracePeriodSeconds']) ?? DEFAULT_GRACE_SECONDS);

/**
 * For a schedule whose Pods are not watched: remembers the workloads that have running Pods, and when one of them
 * disappears, sets the time by which its Pods must have stopped.
 */
export function trackUnwatchedPods(state: State, { observed, rules, now }: Sync): State {
  const before = state.unwatchedPods;
  const isNeeded = rules ? rules.policy !== 'Allow' && !rules.watchesPods : before !== undefined;
  if (!isNeeded && !before) return state;
  const running = [...observed.byKey].filter(([, object]) => isNeeded && podTemplateOf(object) && !finishOf(object));
  const hasGone = before?.workloads?.some((key) => !observed.byKey.has(key));
  const gracePeriodEnd = hasGone ? wholeSecond(now) + (before?.graceSeconds ?? 0) * SECOND + MARGIN : undefined;
  const end = latest(before?.stopTime, gracePeriodEnd);
  const stopTime = end !== undefined && end > now ? end : undefined;
  if (running.length === 0) return { ...state, unwatchedPods: stopTime === undefined ? undefined : { stopTime } };
  const workloads = running.map(([key]) => key).sort();
  const graceSeconds = Math.max(...running.map(([, workload]) => graceOf(workload)));
  return { ...state, unwatchedPods: { workloads, graceSeconds, stopTime } };
}
