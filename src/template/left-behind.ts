/**
 * Claims, and their Namespaces, that have outlived an earlier parent, for example after a rename in Git. The hook
 * cannot adopt them, because that takes a change of their `controller-uid` label. A new parent that needs an object of
 * the same name uses the existing object unchanged.
 */
import { isDeepStrictEqual } from 'node:util';
import { CONTROLLER_UID_LABEL, isClaim, isKept, PARENT_LABEL } from '../api/markers.ts';
import { isMap, type JsonMap, type KubeObject, objectKey, valueAt } from '../api/objects.ts';
import type { RelatedRule } from '../api/planning.ts';
import { parseQuantity } from '../api/quantity.ts';
import { LABEL_NAME_PATTERN } from '../api/schema.ts';
import { isNamespaceOrVolume } from './holders.ts';
import { mayMention, namespaceOwnerOf, type View } from './keep-always.ts';

const CLAIMS = 'persistentvolumeclaims';
const RESOURCES = [CLAIMS, 'namespaces', 'persistentvolumes'];
const NAMESPACE_NAME = new RegExp(LABEL_NAME_PATTERN);

/** The Namespaces whose names are written out in the unchecked template of a parent at cluster scope. */
function namespacesIn(parent: KubeObject): string[] {
  if (parent.metadata.namespace !== undefined) return [];
  const objects = ['state', 'resources'].flatMap((field) => valueAt(parent, ['spec', 'template', field]));
  return objects.flatMap((object) => {
    const name = valueAt(object, ['kind']) === 'Namespace' && valueAt(object, ['metadata', 'name']);
    return typeof name === 'string' && NAMESPACE_NAME.test(name) ? name : [];
  });
}

/**
 * The related-object rules for claims, Namespaces and volumes that other parents created. A parent that creates a
 * Namespace also sees the claims in it. A parent whose StatefulSet may own claims sees all claims in its namespace. The
 * rules name only child kinds, which Metacontroller is certain to have permission to watch.
 */
export function leftBehindRules(parent: KubeObject, controller: unknown): RelatedRule[] {
  const { namespace, uid = '' } = parent.metadata;
  const words = ['PersistentVolumeClaim', ...(namespace === undefined ? ['"Namespace"'] : [])];
  const childResources = valueAt(controller, ['spec', 'childResources']);
  const needsAll = namespace !== undefined && mayMention(parent, ['whenDeleted']);
  if (!Array.isArray(childResources) || !(needsAll || mayMention(parent, words))) return [];
  const matchExpressions = [
    { key: PARENT_LABEL, operator: 'Exists' },
    { key: CONTROLLER_UID_LABEL, operator: 'NotIn', values: [uid] },
  ];
  const rules: RelatedRule[] = [
    ...RESOURCES.map((resource) => ({
      apiVersion: 'v1',
      resource,
      namespace,
      labelSelector: needsAll ? {} : { matchExpressions },
    })),
    ...namespacesIn(parent).map((name) => ({ apiVersion: 'v1', resource: CLAIMS, namespace: name })),
  ];
  return rules.filter(({ resource }) =>
    childResources.some((child) => child?.apiVersion === 'v1' && child.resource === resource),
  );
}

function isLeftBehind(object: KubeObject): boolean {
  const { ownerReferences, deletionTimestamp } = object.metadata;
  if (!(isClaim(object) || isNamespaceOrVolume(object)) || deletionTimestamp || !namespaceOwnerOf(object)) return false;
  return isKept(object) && !ownerReferences?.some((owner) => owner?.controller);
}

/** The objects that no parent controls any more, by their key under `parent`. */
export function leftBehind({ parent, related = [] }: View): Map<string, KubeObject> {
  return new Map(related.filter(isLeftBehind).map((object) => [objectKey(object, parent.metadata.namespace), object]));
}

/**
 * Whether an object that was left behind can be used in place of `manifest`. It cannot if the manifest has `keep:
 * "false"`, which asks for a new object each time, or if the claim is too small, since nothing would enlarge it.
 */
export function canServeAs(object: KubeObject, manifest: KubeObject): boolean {
  if (!isKept(manifest)) return false;
  if (!isClaim(object)) return true;
  const sizeOf = (claim: KubeObject): bigint =>
    parseQuantity(valueAt(claim, ['spec', 'resources', 'requests', 'storage'])) ?? 0n;
  const { resources: _resources, ...fixed } = isMap(manifest.spec) ? manifest.spec : ({} as JsonMap);
  return (
    sizeOf(object) >= sizeOf(manifest) &&
    Object.entries(fixed).every(([field, value]) => isDeepStrictEqual(valueAt(object, ['spec', field]) ?? null, value))
  );
}
