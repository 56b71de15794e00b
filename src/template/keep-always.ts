/**
 * Objects that outlive their parent: kept claims, and those with `cronresource.io/keep: always`. The garbage collector
 * spares an object while any of its owners exists, so each gets a Namespace as a second owner, called its keeper here.
 */
import { isKeptAlways, KEEP_ANNOTATION, LAST_APPLIED_ANNOTATION } from '../api/markers.ts';
import { type KubeObject, type OwnerReference, valueAt } from '../api/objects.ts';
import type { RelatedRule } from '../api/planning.ts';

/** The API server refuses to delete these. One is the keeper where the object's own Namespace cannot be. */
export const UNDELETABLE_NAMESPACES = ['kube-system', 'default'];

export interface View {
  parent: KubeObject;
  related?: KubeObject[];
}

export const isNamespace = ({ apiVersion, kind }: { apiVersion: string; kind: string }): boolean =>
  kind === 'Namespace' && apiVersion === 'v1';

/**
 * The Namespaces that can keep an object of `parent`, best first. Metacontroller merges owners by `name`, so an update
 * would melt a keeper and a parent of one name into one owner.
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
 * Shows the hook the keepers, if an object may need one. An environment always asks, because it can still have a
 * claim that was removed from its template.
 */
export function namespaceOwnerRules(parent: KubeObject): RelatedRule[] {
  const mayNeed =
    parent.kind === 'ScheduledEnvironment' ||
    mayMention(parent, [KEEP_ANNOTATION, 'PersistentVolumeClaim', 'volumeClaimTemplates', '"Namespace"']);
  return mayNeed ? [{ apiVersion: 'v1', resource: 'namespaces', names: namespaceOwnerNames(parent) }] : [];
}

/** The owner reference to the best keeper among the related objects. */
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
 * `child` with its keeper, if it is to have one. Where children are updated in place, pass every child of every
 * answer through this, last, with the `live` object: an answer that stops naming owners strips them all.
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
