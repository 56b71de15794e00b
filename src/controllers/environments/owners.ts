/**
 * The last step in planning an environment's children. It protects kept objects and the claims of StatefulSets from
 * garbage collection.
 */

import type { Verdict } from '../../api/conditions.ts';
import { isKeptAlways, KEEP_ANNOTATION, keepOf } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import { annotated } from '../../kube/annotated.ts';
import { untouched } from '../../kube/untouched.ts';
import { retentionPatch, withClaimsRetained } from '../../template/claims.ts';
import { namespaceOwnerOf, withNamespaceOwner } from '../../template/keep-always.ts';
import { keepProblem } from '../../template/keep-problems.ts';
import { leftBehind } from '../../template/left-behind.ts';
import { mergeOver } from '../../template/merge.ts';
import { keyOf } from './inventory.ts';
import { contentOf } from './rendering.ts';
import type { Sync } from './sync.ts';

/** Whether a live object must outlive the environment, even if its own annotations do not say so. */
type OutlivesParent = (object: KubeObject) => boolean;

export const hasNamespaceOwner: OutlivesParent = (object) => namespaceOwnerOf(object) !== undefined;

/**
 * If someone changes `keep` on the live object to save it, reconciling does not reset it to the template's `"false"`.
 */
function withKeepByHand(child: KubeObject, live: KubeObject): KubeObject {
  const isOverruled = keepOf(child) === 'false' && keepOf(live) !== undefined && contentOf(live) === contentOf(child);
  return isOverruled ? annotated(child, { [KEEP_ANNOTATION]: live.metadata.annotations?.[KEEP_ANNOTATION] }) : child;
}

/**
 * An existing object is protected by an update that changes nothing else. If other changes were included, the API
 * server could reject them (for example, shrinking a claim that was enlarged by hand), and the object would stay
 * unprotected.
 */
function protectedChild(
  sync: Sync,
  child: KubeObject,
  live: KubeObject | undefined,
  outlivesParent: OutlivesParent,
): KubeObject {
  if (!live) return withNamespaceOwner(withClaimsRetained(child), sync);
  const wanted = withKeepByHand(child, live);
  const marked = outlivesParent(live) ? annotated(live, { [KEEP_ANNOTATION]: 'always' }) : live;
  const whole = withNamespaceOwner(withClaimsRetained(wanted), sync, marked);
  const lacksKeeper = isKeptAlways(marked) && !hasNamespaceOwner(live) && hasNamespaceOwner(whole);
  // With `keep: "false"`, the StatefulSet's claim retention policy stays as its author wrote it.
  const retention = keepOf(wanted) === 'false' ? undefined : retentionPatch(live);
  if (!lacksKeeper && !retention) return whole;
  return withNamespaceOwner(mergeOver(untouched(live), retention ?? {}) as KubeObject, sync, marked);
}

/**
 * Protects every child that is updated in place. Also adds the copies that users made in other namespaces, unchanged.
 */
export function protectedChildren(sync: Sync, children: KubeObject[], outlivesParent: OutlivesParent): KubeObject[] {
  const observed = new Map([...sync.objects, ...sync.jobs].map((object) => [keyOf(object), object]));
  const left = leftBehind(sync);
  const own = children.flatMap((child) => {
    const live = observed.get(keyOf(child));
    // A claim that an earlier parent left exists already, so creating it could only fail.
    return !live && left.has(keyOf(child)) ? [] : protectedChild(sync, child, live, outlivesParent);
  });
  return [...own, ...sync.copies.map((copy) => untouched(copy))];
}

export function keptVerdict(sync: Sync, outlivesParent: OutlivesParent): Verdict | undefined {
  return keepProblem({ ...sync, children: sync.objects }, outlivesParent);
}
