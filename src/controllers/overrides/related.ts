import type { Resource } from '../../api/objects.ts';
import { namesOf } from '../../api/override.ts';
import type { RelatedRule } from '../../api/planning.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { compileOverride } from './compile.ts';
import { groupKind, isAutoscaler, isBuiltIn } from './scalers.ts';
import { isReachable, type TargetKind } from './target.ts';

/**
 * The related objects that trigger a sync of an override when no `Waker` runs: in a simulation, and while the watches
 * are down. A rule that Metacontroller cannot resolve fails every sync. So users' selectors are never passed on, and a
 * custom kind is listed only if the spec names it and the override is not being deleted.
 */
export function relatedRules(parent: Resource, kinds: readonly TargetKind[]): RelatedRule[] {
  const { namespace, deletionTimestamp } = parent.metadata;
  const compiled = attempt(() => compileOverride(parent.spec));
  if (compiled instanceof SpecError) return [];
  const { targetRefs } = compiled.spec;
  const setsNumbers = [...compiled.effects.values()].some(
    (each) => each.replicas || each.minReplicas || each.maxReplicas,
  );
  return kinds.flatMap((kind) => {
    if (!isReachable(kind, namespace) || (deletionTimestamp && !isBuiltIn(kind))) return [];
    const rule = { apiVersion: kind.apiVersion, resource: kind.plural, ...(kind.namespaced && { namespace }) };
    const refs = targetRefs.filter((ref) => groupKind(ref) === groupKind(kind));
    const names = refs.flatMap((ref) => namesOf(ref) ?? []);
    const viaAutoscaler = isAutoscaler(kind) && isBuiltIn(kind) && setsNumbers;
    if (viaAutoscaler || refs.some((ref) => ref.labelSelector)) return rule;
    return names.length > 0 ? { ...rule, names } : [];
  });
}
