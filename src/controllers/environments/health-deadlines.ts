/**
 * How long each unhealthy object is waited for. Kubernetes has a deadline only for a Deployment, and only while its
 * Pod template is being rolled out: none applies when it is scaled up in the morning, or when its Pods fail later.
 */
import type { Unhealthy } from '../../api/environment-status.ts';
import { groupOf, type KubeObject, valueAt } from '../../api/objects.ts';
import { podProgress } from '../../kube/health.ts';
import { startProblemOf } from '../../kube/pod-start.ts';
import type { Finding } from '../../template/readiness.ts';
import { formatDuration } from '../../time/duration.ts';
import { formatTime, SECOND, wholeSecond } from '../../time/instants.ts';
import type { Inventory } from './inventory.ts';
import type { Rollout } from './rollout.ts';
import type { Sync } from './sync.ts';

export interface HealthWait {
  finding: Finding;
  record: Unhealthy;
  isOverdue: boolean;
  /** Whether the object is an overdue workload whose Pods should be running, which fails its revision. */
  failsRevision: boolean;
}

function ownDeadline(object: KubeObject | undefined): number | undefined {
  const field = object?.kind === 'Deployment' ? 'progressDeadlineSeconds' : 'activeDeadlineSeconds';
  const seconds = valueAt(object, ['spec', field]);
  return typeof seconds === 'number' ? seconds * SECOND : undefined;
}

const shouldRunPods = (object: KubeObject): boolean =>
  groupOf(object.apiVersion) === 'apps' && valueAt(object, ['spec', 'paused']) !== true;

/**
 * The unhealthy objects that `Ready` waits for. Objects in waves that have not started are left out. An unbound claim
 * counts only if a wave waits for it, because it may stay unbound until a Pod mounts it, and that Pod's workload
 * reports any problem.
 */
export function awaitedFindings(inventory: Inventory, { reached, isBlocked, sleepingWorkload }: Rollout): Finding[] {
  const { findings, live } = inventory;
  return findings.filter(({ key, wave }) => {
    const isReached = wave <= reached;
    const isClaim = live.get(key)?.kind === 'PersistentVolumeClaim';
    return isClaim ? isReached && isBlocked && !sleepingWorkload : isReached || inventory.isCurrent(key);
  });
}

/** `before` holds the stored records, if they are of the same revision. `timeout` is in milliseconds. */
export function healthWaits(
  { now, alarm }: Sync,
  inventory: Inventory,
  findings: Finding[],
  before: Unhealthy[] | undefined,
  timeout: number,
): HealthWait[] {
  const records = new Map(before?.map((record) => [record.object, record]));
  return findings.map((finding) => {
    const { key, why } = finding;
    const object = inventory.isCurrent(key) ? inventory.live.get(key) : undefined;
    // Being updated to the revision scores 1. Only a higher score than before counts as progress, so that a Pod in a
    // crash loop does not keep resetting the deadline.
    const progress = object ? 1 + podProgress(object) : 0;
    const earlier = records.get(key);
    const isStalled = earlier && progress <= earlier.progress;
    const since = Math.min(wholeSecond(now), isStalled ? Date.parse(earlier.since) : now);
    const record = { object: key, since: formatTime(since), progress: isStalled ? earlier.progress : progress };
    // A Job's own deadline may allow hours for its work, but the Job must start within `timeout`.
    const noStart = object?.kind === 'Job' && record.progress === 1 ? startProblemOf(object, []) : undefined;
    const limit = noStart ? timeout : (ownDeadline(object) ?? timeout);
    alarm.set(since + limit);
    const isOverdue = now >= since + limit;
    const problem = noStart
      ? `has not started: ${noStart.cause}`
      : `${why}, and has made no progress for ${formatDuration(limit)}`;
    return {
      finding: isOverdue ? { ...finding, why: problem } : finding,
      record,
      isOverdue,
      failsRevision: isOverdue && object !== undefined && shouldRunPods(object),
    };
  });
}
