/** Decides which PersistentVolumeClaims are temporary, and keeps a StatefulSet from deleting the others. */
import { isClaim, isNamedAfterRun, KEEP_ANNOTATION, keepOf } from '../api/markers.ts';
import { groupOf, type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import { annotated } from '../kube/annotated.ts';
import { mergeOver } from './merge.ts';

/** On a StatefulSet: the fields of its claim retention policy that were changed from `Delete` to `Retain`. */
const RETAINED_ANNOTATION = 'cronresource.io/claims-retained';

const POLICY = 'persistentVolumeClaimRetentionPolicy';
type PolicyField = 'whenDeleted' | 'whenScaled';

/** Every `${run.…}` but the replica's number differs from run to run. `$${` is plain text. */
const RUN_PLACEHOLDER = /(?<!\$)\$\{ *run\.(?!replica\b)/;

/** The `volumeClaimTemplates` of a StatefulSet. Other objects have none. */
export function claimTemplatesOf(object: JsonMap): unknown[] {
  const isStatefulSet = object.kind === 'StatefulSet' && groupOf(String(object.apiVersion)) === 'apps';
  const templates = isStatefulSet && valueAt(object, ['spec', 'volumeClaimTemplates']);
  return Array.isArray(templates) ? templates : [];
}

/** Whether a claim or StatefulSet, with its placeholders still unfilled, gives each run its own claims. */
export function hasClaimsPerRun(source: JsonMap): boolean {
  const nameOf = (object: unknown): unknown => valueAt(object, ['metadata', 'name']);
  const varies = (name: unknown): boolean => typeof name === 'string' && RUN_PLACEHOLDER.test(name);
  const templates = claimTemplatesOf(source);
  return (
    varies(nameOf(source)) ||
    varies(valueAt(source, ['metadata', 'namespace'])) ||
    (templates.length > 0 && templates.map(nameOf).every(varies))
  );
}

/** Whether the object is a StatefulSet whose claims have fixed names, and whose author has not asked for their deletion. */
export function keepsItsClaims(object: KubeObject): boolean {
  const keep = keepOf(object);
  if (keep === undefined ? isNamedAfterRun(object) : keep === 'false') return false;
  return claimTemplatesOf(object).some(
    (claim) => valueAt(claim, ['metadata', 'annotations', KEEP_ANNOTATION]) !== 'false',
  );
}

const deletes = (object: KubeObject, field: PolicyField): boolean =>
  valueAt(object, ['spec', POLICY, field]) === 'Delete';

/**
 * A patch that stops a StatefulSet from deleting claims that are kept, or undefined if it would delete none. It also
 * serves as a JSON merge patch.
 */
export function retentionPatch(
  object: KubeObject,
  fields: PolicyField[] = ['whenDeleted', 'whenScaled'],
): JsonMap | undefined {
  const unsafe = keepsItsClaims(object) ? fields.filter((field) => deletes(object, field)) : [];
  if (unsafe.length === 0) return undefined;
  return {
    metadata: { annotations: { [RETAINED_ANNOTATION]: unsafe.join() } },
    spec: { [POLICY]: Object.fromEntries(unsafe.map((field) => [field, 'Retain'])) },
  };
}

/** The object with `retentionPatch` applied, if there is one. */
export function withClaimsRetained(object: KubeObject, fields?: PolicyField[]): KubeObject {
  const patch = retentionPatch(object, fields);
  return patch ? (mergeOver(object, patch) as KubeObject) : object;
}

/** The kept claims among `objects` that name this StatefulSet as an owner, so that they would be deleted with it. */
export function claimsOwnedBy(set: KubeObject, objects: readonly KubeObject[]): KubeObject[] {
  if (!keepsItsClaims(set)) return [];
  return objects.filter(
    (object) => isClaim(object) && object.metadata.ownerReferences?.some(({ uid }) => uid === set.metadata.uid),
  );
}

/** A merge patch that takes a StatefulSet off the owners of a claim. */
export function disowningPatch(claim: KubeObject, set: KubeObject): JsonMap {
  return {
    metadata: { ownerReferences: claim.metadata.ownerReferences?.filter(({ uid }) => uid !== set.metadata.uid) },
  };
}

/**
 * Whether deleting this live object now would delete claims that are kept. With `whenDeleted: Delete`, a StatefulSet
 * owns its claims. After a change to `Retain`, Kubernetes removes that owner, but only from claims whose Pod is pending
 * or ready. So a StatefulSet that is scaled to 0 still owns its claims, and only the claims in `related` show that.
 */
export function wouldDeleteClaims(live: KubeObject, related: readonly KubeObject[] = []): boolean {
  if (!keepsItsClaims(live)) return false;
  const { annotations, generation = 0 } = live.metadata;
  const observed = valueAt(live, ['status', 'observedGeneration']);
  const isChanging = annotations?.[RETAINED_ANNOTATION] !== undefined && Number(observed) < generation;
  return deletes(live, 'whenDeleted') || isChanging || claimsOwnedBy(live, related).length > 0;
}

/**
 * Applies the claim rules to an object of a run, rendered from `source`. Once a name such as `data-${run.date}` is
 * filled in, nothing shows that the claim is temporary, so the object is annotated `keep: "false"`. A run never scales
 * its StatefulSets, so `whenScaled` is left as it is.
 */
export function withClaimRules(child: KubeObject, source: JsonMap): KubeObject {
  if (!isClaim(child) && !keepsItsClaims(child)) return child;
  if (keepOf(child) === undefined && !isNamedAfterRun(child) && hasClaimsPerRun(source)) {
    return annotated(child, { [KEEP_ANNOTATION]: 'false' });
  }
  return withClaimsRetained(child, ['whenDeleted']);
}
