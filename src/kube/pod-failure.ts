/** Why a Pod failed or cannot start. It never reads a termination message, which can hold the container's log. */
import type { FailureCause } from '../api/failure-cause.ts';
import { isMap, type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import { clip } from '../api/problems.ts';
import { conditionOf } from './conditions.ts';

/** A container that waits for one of these reasons is starting normally, or has a last state that says more. */
const NO_START_PROBLEM = ['ContainerCreating', 'PodInitializing', 'CrashLoopBackOff'];

const mapsAt = (pod: KubeObject, ...path: string[]): JsonMap[] => {
  const list = valueAt(pod, path);
  return Array.isArray(list) ? list.filter(isMap) : [];
};
const wordOf = (value: unknown): string | undefined => (typeof value === 'string' ? clip(value, 63) : undefined);

/** The statuses of a Pod's containers, with its init containers first. */
export const containerStatusesOf = (pod: KubeObject): JsonMap[] => [
  ...mapsAt(pod, 'status', 'initContainerStatuses'),
  ...mapsAt(pod, 'status', 'containerStatuses'),
];

function containerCause({ name, state, lastState }: JsonMap): FailureCause | undefined {
  const container = wordOf(name);
  const waitReason = wordOf(valueAt(state, ['waiting', 'reason']));
  if (waitReason && !NO_START_PROBLEM.includes(waitReason)) {
    // The kubelet alternates between these two reasons. Using one keeps the status from changing each time.
    return { container, reason: waitReason === 'ErrImagePull' ? 'ImagePullBackOff' : waitReason };
  }
  const end = valueAt(state, ['terminated']) ?? valueAt(lastState, ['terminated']);
  const exitCode = valueAt(end, ['exitCode']);
  if (!Number.isInteger(exitCode) || exitCode === 0) return undefined;
  const reason = wordOf(valueAt(end, ['reason']));
  return { container, exitCode: exitCode as number, ...(reason && reason !== 'Error' && { reason }) };
}

export function failureCauseOf(pod: KubeObject): FailureCause | undefined {
  const phase = valueAt(pod, ['status', 'phase']);
  if (phase === 'Succeeded') return undefined;
  // An eviction or a deadline kills the containers, so their exit codes are an effect and not the cause.
  const podReason = phase === 'Failed' && wordOf(valueAt(pod, ['status', 'reason']));
  if (podReason) return { reason: podReason };
  // The kubelet stops a sidecar with a signal after the main containers have ended, so sidecars are looked at last.
  const sidecars = mapsAt(pod, 'spec', 'initContainers').filter(({ restartPolicy }) => restartPolicy === 'Always');
  const isSidecar = (status: JsonMap): number => Number(sidecars.some(({ name }) => name === status.name));
  const statuses = containerStatusesOf(pod).sort((a, b) => isSidecar(a) - isSidecar(b));
  const isUnschedulable = conditionOf(pod, 'PodScheduled')?.reason === 'Unschedulable';
  return statuses.map(containerCause).find(Boolean) ?? (isUnschedulable ? { reason: 'Unschedulable' } : undefined);
}

export const newestFirst = ({ metadata: a }: KubeObject, { metadata: b }: KubeObject): number =>
  (b.creationTimestamp ?? '').localeCompare(a.creationTimestamp ?? '') || b.name.localeCompare(a.name);
