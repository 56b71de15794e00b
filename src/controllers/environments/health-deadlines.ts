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
  /** Whether it is overdue and a workload whose Pods should be running, so that its revision has failed. */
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
 * The findings that `Ready` waits for: not those of waves whose turn has not come. An unbound claim counts only if a
 * wave waits for it, because it may stay unbound until a Pod mounts it, and that Pod's workload reports any trouble.
 */
export function awaitedFindings(inventory: Inventory, { reached, isHeldUp, sleeper }: Rollout): Finding[] {
  const { findings, live } = inventory;
  return findings.filter(({ key, wave }) => {
    const isReached = wave <= reached;
    const isClaim = live.get(key)?.kind === 'PersistentVolumeClaim';
    return isClaim ? isReached && isHeldUp && !sleeper : isReached || inventory.isCurrent(key);
  });
}

/** `before` are the records of the same revision from the status in the request. `timeout` is in milliseconds. */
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
    // Taking the revision is the first step. Only a new best counts, or a Pod that keeps crashing would look like progress.
    const progress = object ? 1 + podProgress(object) : 0;
    const earlier = records.get(key);
    const isStalled = earlier && progress <= earlier.progress;
    const since = Math.min(wholeSecond(now), isStalled ? Date.parse(earlier.since) : now);
    const record = { object: key, since: formatTime(since), progress: isStalled ? earlier.progress : progress };
    // A Job may be allowed hours for its work, but not for starting.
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
