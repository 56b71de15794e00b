/** The CPU and memory requests of the Pods that an override keeps from running. */
import { fieldAt } from '../../api/field-path.ts';
import type { Released } from '../../api/override.ts';
import { parseQuantity } from '../../api/quantity.ts';
import { DAEMON_SET, groupKind, isAutoscaler } from './scalers.ts';
import { mostPods, type Override, type Snapshot, workloadOf } from './snapshot.ts';
import type { Target } from './target.ts';

/** For the record of a DaemonSet or an autoscaler, whose own spec does not say how many Pods there were. */
export function podsBefore(target: Target, snapshot: Snapshot): number | undefined {
  if (groupKind(target.kind) === DAEMON_SET)
    return Number(fieldAt(target.live, ['status', 'desiredNumberScheduled']) ?? 0);
  const workload = workloadOf(target, snapshot);
  return workload && mostPods(workload, workload.base, snapshot);
}

function podsRemoved(target: Target, snapshot: Snapshot): number {
  const [before, now] = [mostPods(target, target.base, snapshot), mostPods(target, target.live, snapshot)];
  const { pods } = target.record ?? {};
  if (now >= before) return 0;
  if (!isAutoscaler(target.kind)) return pods ?? before - now;
  // A workload whose own replicas are held counts for itself.
  const workload = workloadOf(target, snapshot);
  return workload && podsRemoved(workload, snapshot) === 0 ? Math.max((pods ?? 0) - now, 0) : 0;
}

/** As the scheduler counts it, in billionths: sidecars add up, and other init containers run alone. */
function podRequest(pod: unknown, resource: string): bigint {
  const stated = (owner: unknown, side: string): bigint | undefined =>
    parseQuantity(fieldAt(owner, ['resources', side, resource]));
  const request = (container: unknown): bigint => stated(container, 'requests') ?? stated(container, 'limits') ?? 0n;
  const containers = (list: string): unknown[] => [fieldAt(pod, [list]) ?? []].flat();
  let [running, peak] = [0n, 0n];
  for (const container of containers('initContainers')) {
    const needed = running + request(container);
    if (needed > peak) peak = needed;
    if (fieldAt(container, ['restartPolicy']) === 'Always') running = needed;
  }
  for (const container of containers('containers')) running += request(container);
  return stated(pod, 'requests') ?? (running > peak ? running : peak);
}

/**
 * A target with several overrides counts only for the highest-priority one that limits its replicas, so that nothing
 * is counted twice.
 */
export function releasedBy({ name }: Override, targets: Target[], snapshot: Snapshot): Released | undefined {
  let [cpu, memory] = [0n, 0n];
  for (const target of targets) {
    const limiting = target.record?.holders.findLast(
      ({ effect }) => (effect.replicas ?? effect.maxReplicas) !== undefined,
    );
    if (limiting?.name !== name) continue;
    const pod = fieldAt((workloadOf(target, snapshot) ?? target).base, ['spec', 'template', 'spec']);
    const count = BigInt(Math.floor(podsRemoved(target, snapshot)) || 0);
    cpu += count * podRequest(pod, 'cpu');
    memory += count * podRequest(pod, 'memory');
  }
  const whole = (billionths: bigint, unit: bigint): number =>
    Math.min(Number(billionths / unit), Number.MAX_SAFE_INTEGER);
  return cpu + memory > 0n ? { cpuMillis: whole(cpu, 10n ** 6n), memoryBytes: whole(memory, 10n ** 9n) } : undefined;
}
