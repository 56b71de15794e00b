/**
 * Objects that outlive their parent: kept claims, and objects with `cronresource.io/keep: always`. The garbage
 * collector keeps an object while any of its owners exists, so each of these objects gets a Namespace as a second
 * owner.
 */
import { isKeptAlways, KEEP_ANNOTATION, LAST_APPLIED_ANNOTATION } from '../api/markers.ts';
import { type KubeObject, type OwnerReference, valueAt } from '../api/objects.ts';
import type { RelatedRule } from '../api/planning.ts';

/** The API server refuses to delete these. One of them is the second owner if the object's own Namespace cannot be. */
export const UNDELETABLE_NAMESPACES = ['kube-system', 'default'];

export interface View {
  parent: KubeObject;
  related?: KubeObject[];
}

export const isNamespace = ({ apiVersion, kind }: { apiVersion: string; kind: string }): boolean =>
  kind === 'Namespace' && apiVersion === 'v1';

/**
 * The Namespaces that can be the second owner of an object of `parent`, best first. A Namespace with the parent's name
 * cannot, because Metacontroller merges owner references by `name` and would combine the two.
 */
export function namespaceOwnerNames({ metadata }: KubeObject): string[] {
  return [metadata.namespace, ...UNDELETABLE_NAMESPACES]
    .filter((name): name is string => name !== undefined && name !== metadata.name)
    .slice(0, 2);
}

/** Whether the unchecked spec, or a template that it refers to, may contain one of `words`. */
export function mayMention(parent: KubeObject, words: string[]): boolean {
  if (valueAt(parent, ['spec', 'template', 'objectReference']) !== undefined) return true;
  // As text, because a variable may hold any part of an object.
  const spec = JSON.stringify(parent.spec ?? null);
  return words.some((word) => spec.includes(word));
}

/**
 * The related-object rule for those Namespaces, if an object may need a second owner. An environment always has the
 * rule, because it can still have a claim that was removed from its template.
 */
export function namespaceOwnerRules(parent: KubeObject): RelatedRule[] {
  const mayNeed =
    parent.kind === 'ScheduledEnvironment' ||
    mayMention(parent, [KEEP_ANNOTATION, 'PersistentVolumeClaim', 'volumeClaimTemplates', '"Namespace"']);
  return mayNeed ? [{ apiVersion: 'v1', resource: 'namespaces', names: namespaceOwnerNames(parent) }] : [];
}

/** An owner reference to the best of those Namespaces that is among the related objects. */
export function availableNamespaceOwner({ parent, related = [] }: View): OwnerReference | undefined {
  for (const name of namespaceOwnerNames(parent)) {
    const uid = related.find((object) => isNamespace(object) && object.metadata.name === name)?.metadata.uid;
    if (uid) return { apiVersion: 'v1', kind: 'Namespace', name, uid };
  }
  return undefined;
}

export function namespaceOwnerOf(object: KubeObject | undefined): OwnerReference | undefined {
  const owners = object?.metadata.ownerReferences;
  return Array.isArray(owners) ? owners.find((owner) => owner && isNamespace(owner)) : undefined;
}

/**
 * `child` with a Namespace as its second owner, if it needs one. Where children are updated in place, call this last on
 * every child of every response, with the `live` object. If one response lists `ownerReferences` and the next does not,
 * Metacontroller removes all owners.
 */
export function withNamespaceOwner(child: KubeObject, view: View, live?: KubeObject): KubeObject {
  const isWanted = isKeptAlways(child) || (live !== undefined && isKeptAlways(live));
  const present = namespaceOwnerOf(live);
  const keeper =
    isWanted && (present && present.name !== view.parent.metadata.name ? present : availableNamespaceOwner(view));
  if (keeper) return { ...child, metadata: { ...child.metadata, ownerReferences: [keeper] } };
  const hadOwners = live?.metadata.annotations?.[LAST_APPLIED_ANNOTATION]?.includes('"ownerReferences":');
  return hadOwners ? { ...child, metadata: { ...child.metadata, ownerReferences: [] } } : child;
}
