/** Whether the Pods of a target have followed a change, as far as the status of its workload tells. */
import { fieldAt, isWithin } from '../../api/field-path.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { TargetProblem, WaveStatus } from '../../api/override.ts';
import { conditionsOf } from '../../kube/conditions.ts';
import { isNotReady, isStatusStale, numberAt, podCountsOf } from '../../kube/readiness.ts';
import { operatorOf } from './operators.ts';
import { DAEMON_SET, groupKind, isAutoscaler, scalerOf, WORKLOADS } from './scalers.ts';
import { type Snapshot, subjectOf, workloadOf } from './snapshot.ts';
import type { Target } from './target.ts';

export type Direction = WaveStatus['direction'];

/** The target itself, or the workload that it scales if it is an autoscaler. */
export const podOwnerOf = (target: Target, snapshot: Snapshot): Target | undefined =>
  isAutoscaler(target.kind) ? workloadOf(target, snapshot) : target;

const isStale = ({ live }: Target): boolean => isStatusStale(live, 0);

const countsItsPods = ({ kind }: Target): boolean => [...WORKLOADS, DAEMON_SET].includes(groupKind(kind));

const isRunning = ({ live }: Target): boolean => operatorOf(live)?.isRunning(live) ?? !isNotReady(live);

/** How many Pods of a target exist and are not ready, if any. A custom kind that is not `Ready` counts as one. */
export function unreadyPods(target: Target, snapshot: Snapshot): number | undefined {
  const workload = podOwnerOf(target, snapshot);
  if (!workload) return undefined;
  if (!countsItsPods(workload)) return isRunning(workload) ? undefined : 1;
  const { created, ready } = podCountsOf(workload.live);
  return Math.max(created - ready, 0) || undefined;
}

/**
 * Whether the workload has finished scaling in this direction. That is true if it reports no status, because there is
 * then nothing to wait for. Up to `tolerated` Pods count as ready as soon as they exist.
 */
export function hasArrived(target: Target, direction: Direction, snapshot: Snapshot, tolerated = 0): boolean {
  const workload = podOwnerOf(target, snapshot);
  if (workload?.live.status === undefined) return true;
  const { kind } = workload;
  const { desired, created, ready } = podCountsOf(workload.live);
  const count = (field: string): number => numberAt(workload.live, 'status', field) ?? 0;
  const toleratedPods = Math.min(tolerated, unreadyPods(target, snapshot) ?? 0);
  const stale = isStale(workload);
  const growing = direction === 'Growing';
  if (groupKind(kind) === DAEMON_SET) {
    return !stale && (growing ? ready + toleratedPods >= desired : count('numberMisscheduled') === 0);
  }
  const rangeOf = (each: Target): number[] => scalerOf(subjectOf(each, snapshot))?.range(each.live) ?? [];
  const [least = 0, most = Number.POSITIVE_INFINITY] = rangeOf(target);
  if (!WORKLOADS.includes(groupKind(kind))) {
    const operator = operatorOf(workload.live);
    if (operator && most === 0) return growing || operator.hasStopped(workload.live);
    return growing ? toleratedPods > 0 || isRunning(workload) : created <= most;
  }
  if (stale) return false;
  if (!growing) return created + count('terminatingReplicas') <= most;
  // An HPA does nothing while its workload is at 0.
  const isHpaIdle = subjectOf(workload, snapshot).scaledBy === 'Hpa' && rangeOf(workload)[0] === 0;
  return isHpaIdle || ready + toleratedPods >= least;
}

/** What `hasArrived` says of a workload that has no autoscaler. Undefined for other kinds. */
export function arrivalsOf(object: KubeObject): Direction[] | undefined {
  if (!WORKLOADS.includes(groupKind(object)) || object.status === undefined) return undefined;
  if (isStatusStale(object, 0)) return [];
  const { desired, created, ready } = podCountsOf(object);
  const remaining = created + (numberAt(object, 'status', 'terminatingReplicas') ?? 0);
  return [...(ready >= desired ? ['Growing'] : []), ...(remaining <= desired ? ['Shrinking'] : [])] as Direction[];
}

/**
 * Why a workload's Pods have not followed a change yet. The message has no counts, because each new text costs a
 * status write.
 */
export interface PodDelay extends Pick<TargetProblem, 'reason' | 'message'> {
  workload: string;
  /** Whether Pods are not even created, so that waiting longer is unlikely to help. */
  refused?: boolean;
}

function whyNotReady(workload: Target): Pick<PodDelay, 'message' | 'refused'> {
  const { kind, metadata, spec } = workload.live;
  const see = `see kubectl describe ${kind.toLowerCase()} ${metadata.name} -n ${metadata.namespace}`;
  const failure = conditionsOf(workload.live).find(({ type, status }) =>
    status === 'True' ? type === 'ReplicaFailure' : type === 'Ready',
  );
  if (failure?.type === 'ReplicaFailure') {
    // The Pod's name is left out, because it changes with each attempt.
    const cause = String(failure.message).replace(/^pods ".*?" is /, '');
    return { message: `its Pods cannot be created: ${cause}`, refused: true };
  }
  if (failure) return { message: `its Ready condition is not true (${failure.reason}); ${see}` };
  // A StatefulSet has no such condition. It creates the next Pod at once when all that exist are available.
  const { created, available } = podCountsOf(workload.live);
  const isShort = !isStale(workload) && created < Number(fieldAt(spec, ['replicas']));
  const refused = isShort && created === available;
  const what = refused ? 'its Pods are not being created, as when a quota refuses them' : 'its Pods are not all ready';
  return { message: `${what}; ${see}`, refused };
}

/** Whether any controller has reported on the object. If none ever has, nothing would tell when its Pods have followed. */
function isReportedOn(target: Target): boolean {
  if (isAutoscaler(target.kind)) return conditionsOf(target.live).length > 0;
  return fieldAt(target.live, countsItsPods(target) ? ['status', 'observedGeneration'] : ['status']) !== undefined;
}

/** What has yet to happen to the Pods of a target that an override has changed (`isHeld`) or put back. */
export function podDelayOf(
  target: Target,
  isHeld: boolean,
  tolerated: number,
  snapshot: Snapshot,
): PodDelay | undefined {
  const workload = podOwnerOf(target, snapshot);
  if (!workload || !isReportedOn(workload) || !isReportedOn(target)) return undefined;
  const scaler = scalerOf(subjectOf(target, snapshot));
  const [[least, most], [leastBefore, mostBefore]] = [
    scaler?.range(target.live) ?? [1, 1],
    scaler?.range(target.base) ?? [1, 1],
  ];
  const isCustom = !countsItsPods(workload);
  // Built-in workloads scale down reliably, and waiting for each one would double the requests at the start of a
  // window.
  if ((isCustom || workload !== target) && most < mostBefore && !hasArrived(target, 'Shrinking', snapshot)) {
    const controller = isCustom ? 'its controller' : `the controller of ${target.key}`;
    const message = `has more replicas than asked for; check that ${controller} is running`;
    return { workload: workload.key, reason: 'PodsNotStopped', message };
  }
  // A patch may put a custom kind to sleep, and it is then not Ready on purpose.
  if (least === 0 || (isCustom && isHeld && least <= leastBefore)) return undefined;
  const delay = { workload: workload.key, reason: 'PodsNotReady' } as const;
  if (!hasArrived(target, 'Growing', snapshot, tolerated)) return { ...delay, ...whyNotReady(workload) };
  const hasNewTemplate = target.ours.some(({ path }) => isWithin(path, ['spec', 'template']));
  const rollsOut = hasNewTemplate && !isCustom && target.kind.kind !== 'ReplicaSet';
  const { updated, created } = podCountsOf(workload.live);
  const isRolledOut = updated >= created;
  return rollsOut && !isRolledOut
    ? {
        ...delay,
        message: `still has Pods with the old template; see kubectl rollout status ${workload.key.toLowerCase()}`,
      }
    : undefined;
}
