/**
 * When Metacontroller updates a child, it merges a list by a key that all items have, such as `name`. Items with
 * the same value then become one: of a Deployment and a CronJob that are both called `web`, one would be dropped.
 */

import { isMap } from '../../api/objects.ts';
import { type Effect, type ExcludeRef, namesOf, type OverrideSpec } from '../../api/override.ts';
import { SpecError } from '../../api/problems.ts';
import { mergeKeyOf } from '../../kube/merge-keys.ts';

function repeatedKey(list: readonly unknown[]): string | undefined {
  if (!list.every(isMap)) return undefined;
  const key = mergeKeyOf(list);
  return key && new Set(list.map((item) => String(item[key]))).size < list.length ? key : undefined;
}

function unmergeable<Ref extends ExcludeRef>(refs: Ref[]): Ref[] {
  if (!repeatedKey(refs)) return refs;
  return refs.map(({ name, ...ref }) => ({ ...ref, names: namesOf({ ...ref, name }) }) as Ref);
}

function checkLists(value: unknown, field: string): void {
  const key = Array.isArray(value) && repeatedKey(value);
  if (key)
    throw new SpecError(
      field,
      `two items have the same ${key}, and Metacontroller would merge them into one; use patchText`,
    );
  if (typeof value !== 'object' || value === null) return;
  for (const [step, inner] of Object.entries(value)) checkLists(inner, `${field}.${step}`);
}

/** Text is never merged. A merge patch stays a map, which is easier to read. */
function withUnmergeablePatch<Holder extends Effect>(holder: Holder, field: string): Holder {
  const { patch, ...rest } = holder;
  if (patch && (holder.patchType ?? 'Merge') !== 'Merge')
    return { ...rest, patchText: JSON.stringify(patch) } as Holder;
  checkLists(patch, `${field}.patch`);
  return holder;
}

/** The same override, written so that it survives as a child that is updated in place. Throws a SpecError. */
export function asChildSpec<Spec extends OverrideSpec>(spec: Spec): Spec {
  const { targetRefs, excludeRefs } = spec;
  return {
    ...withUnmergeablePatch(spec, 'spec'),
    targetRefs: unmergeable(targetRefs.map((ref, index) => withUnmergeablePatch(ref, `spec.targetRefs[${index}]`))),
    ...(excludeRefs && { excludeRefs: unmergeable(excludeRefs) }),
  };
}
