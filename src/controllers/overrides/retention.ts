/**
 * Keeps the volume claims of a StatefulSet that has `persistentVolumeClaimRetentionPolicy.whenScaled: Delete`.
 *
 * Under that policy, the StatefulSet controller makes each Pod whose ordinal is out of range the owner of its claims,
 * and the garbage collector deletes the claims when the Pod is gone. The controller does this whenever it sees such a
 * Pod, even a terminating one. So the policy must be `Retain` before or together with any scale-down that an override
 * causes, and until the last Pod that is out of range has gone. Claims that have no Pod are never touched.
 */
import { isDeepStrictEqual } from 'node:util';
import { type FieldPath, fieldAt, isWithin } from '../../api/field-path.ts';
import type { KubeObject } from '../../api/objects.ts';
import { ApiError } from '../../kube/api-error.ts';
import type { OverrideApi } from './api.ts';
import { podsOf } from './pods.ts';
import { groupKind, STATEFUL_SET } from './scalers.ts';
import type { Target } from './target.ts';

export const WHEN_SCALED: FieldPath = ['spec', 'persistentVolumeClaimRetentionPolicy', 'whenScaled'];

export const deletesClaims = (object: KubeObject): boolean =>
  groupKind(object) === STATEFUL_SET && fieldAt(object, WHEN_SCALED) === 'Delete';

/** Whether the policy is `Retain` only because of an override. */
export const isRetained = ({ ours }: Target): boolean => ours.some(({ path }) => isWithin(path, WHEN_SCALED));

/** The first ordinal of a StatefulSet's Pods, and the one after the last. */
function ordinalsOf(set: KubeObject): [start: number, end: number] {
  const start = Number(fieldAt(set, ['spec', 'ordinals', 'start']) ?? 0);
  return [start, start + Number(fieldAt(set, ['spec', 'replicas']) ?? 1)];
}

export const sameOrdinals = (one: KubeObject, other: KubeObject): boolean =>
  isDeepStrictEqual(ordinalsOf(one), ordinalsOf(other));

/**
 * Whether a StatefulSet has no Pod that is out of range. Its status is checked as well as its Pods, because the
 * controller works from a cache, which can still hold a Pod that the API server no longer has.
 */
export async function hasScaledDown(api: OverrideApi, set: KubeObject): Promise<boolean> {
  const [start, end] = ordinalsOf(set);
  const { observedGeneration = Number.POSITIVE_INFINITY, replicas = 0 } = (set.status ?? {}) as Record<string, number>;
  if (observedGeneration < (set.metadata.generation ?? 0) || replicas > end - start) return false;
  const pods = await podsOf(api, set);
  if (pods instanceof ApiError) return false;
  const ordinals = pods.map(({ metadata }) => Number(metadata.name.split('-').at(-1)));
  return ordinals.every((ordinal) => ordinal >= start && ordinal < end);
}
