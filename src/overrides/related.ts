import type { ChildKind } from '../api/child-kinds.ts';
import type { Resource } from '../api/objects.ts';
import { namesOf } from '../api/override.ts';
import type { RelatedRule } from '../api/planning.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { OVERRIDE_KIND } from './api.ts';
import { compileOverride } from './compile.ts';
import { isAutoscaler } from './effects.ts';
import { groupKind } from './scene.ts';

/**
 * The objects whose changes wake an override. A rule that Metacontroller cannot follow fails every sync, so no
 * selector of a user's is passed on, and an override that is being deleted (which is a new generation) names no target.
 */
export function relatedRules(parent: Resource, kinds: readonly ChildKind[]): RelatedRule[] {
  const { namespace, deletionTimestamp } = parent.metadata;
  const rule = ({ apiVersion, plural }: ChildKind): RelatedRule => ({ apiVersion, resource: plural, namespace });
  const compiled = attempt(() => compileOverride(parent.spec));
  if (compiled instanceof SpecError || deletionTimestamp) return [rule(OVERRIDE_KIND)];
  const { targetRefs, replicas, minReplicas } = compiled.spec;
  const targets = kinds.flatMap((kind) => {
    const refs = targetRefs.filter((ref) => groupKind(ref) === groupKind(kind));
    const names = refs.flatMap((ref) => namesOf(ref) ?? []);
    if (refs.some((ref) => ref.labelSelector) || (isAutoscaler(kind) && (replicas || minReplicas))) return rule(kind);
    return names.length > 0 ? { ...rule(kind), names } : [];
  });
  return [rule(OVERRIDE_KIND), ...targets];
}
