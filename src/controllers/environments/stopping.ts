/**
 * Metacontroller deletes in the background, so a workload is gone at once while its Pods are still stopping. The hook
 * does not see those Pods, so the lower waves wait out their termination grace period.
 */
import type { Stopping } from '../../api/environment-status.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { podTemplateOf } from '../../kube/pod-template.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { waveOf } from '../../template/waves.ts';
import { earliest, instantOf, SECOND, timeOf, wholeSecond } from '../../time/instants.ts';

const DEFAULT_GRACE_SECONDS = 30;
/** For the garbage collector to reach the Pods, and for the kubelet to kill them after their grace period. */
const MARGIN_SECONDS = 5;
const LONGEST_GRACE_SECONDS = 2 ** 31 - 1 - MARGIN_SECONDS;

/** How long the Pods of an object may outlive it. A custom resource without a Pod template may have Pods too. */
function secondsToStop(object: KubeObject): number {
  const podSpec = podTemplateOf(object)?.spec ?? valueAt(object, ['spec', 'template', 'spec']);
  const isCustom = /\..*\//.test(object.apiVersion) && !object.apiVersion.includes('.k8s.io/');
  if (finishOf(object) || !(podSpec || isCustom)) return 0;
  const grace = valueAt(podSpec, ['terminationGracePeriodSeconds']);
  const seconds = Number.isInteger(grace) ? Math.min(Number(grace), LONGEST_GRACE_SECONDS) : DEFAULT_GRACE_SECONDS;
  return seconds + MARGIN_SECONDS;
}

/**
 * Whether `going`, the highest remaining wave, may be deleted now, and what to store in `status.stopping`. `before` is
 * the stored value. A wave is deleted only after the status records its grace period, because that cannot be read once
 * the objects are gone.
 */
export function paceDeletion(
  going: KubeObject[],
  hasLowerWaves: boolean,
  before: Stopping | undefined,
  now: number,
): { mayDelete: boolean; stopping?: Stopping } {
  const [first] = going;
  if (!first) return { mayDelete: true };
  const wave = waveOf(first);
  if (before && before.wave > wave) {
    const until = earliest(instantOf(before.until), wholeSecond(now) + before.seconds * SECOND) as number;
    if (now < until) return { mayDelete: false, stopping: { ...before, until: timeOf(until) } };
  }
  const recorded = before?.wave === wave ? before.seconds : 0;
  const seconds = hasLowerWaves ? Math.max(recorded, ...going.map(secondsToStop)) : 0;
  return { mayDelete: seconds <= recorded, stopping: seconds > 0 ? { wave, seconds } : undefined };
}
