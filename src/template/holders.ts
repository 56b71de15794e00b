/**
 * Deleting a Namespace deletes everything in it, and a claim needs its PersistentVolume. So the Namespace and the
 * volume of a kept object are kept too.
 */
import { isClaim, isKept, isKeptAlways, isNamedAfterRun, KEEP_ANNOTATION, keepOf, RUN_LABEL } from '../api/markers.ts';
import { type KubeObject, objectKey, valueAt } from '../api/objects.ts';
import { annotated } from '../kube/annotated.ts';
import { keepsItsClaims } from './claims.ts';

/** The keys of the Namespace that holds the object and, for a claim, of the PersistentVolume that holds its data. */
function namespaceAndVolumeKeys(object: KubeObject): string[] {
  const { namespace } = object.metadata;
  const volume = isClaim(object) && valueAt(object, ['spec', 'volumeName']);
  return [...(namespace ? [`Namespace/${namespace}`] : []), ...(volume ? [`PersistentVolume/${volume}`] : [])];
}

export const isNamespaceOrVolume = ({ apiVersion, kind }: KubeObject): boolean =>
  apiVersion === 'v1' && (kind === 'Namespace' || kind === 'PersistentVolume');

/**
 * The keys of the Namespaces and volumes needed by the objects that `stays` selects, and by the kept claims of
 * StatefulSets.
 */
export function neededNamespacesAndVolumes(objects: KubeObject[], stays: (object: KubeObject) => boolean): Set<string> {
  return new Set(objects.filter((object) => stays(object) || keepsItsClaims(object)).flatMap(namespaceAndVolumeKeys));
}

/**
 * Whether a kept claim among `related` needs this Namespace or volume, whoever created the claim. A claim without the
 * keep annotation does not count if the Namespace or volume is temporary, or if the claim is named after the same run,
 * as a StatefulSet's claims may be.
 */
export function holdsRelatedClaim(holder: KubeObject, related: readonly KubeObject[] = []): boolean {
  const run = holder.metadata.labels?.[RUN_LABEL];
  const isScratch = isNamedAfterRun(holder) || keepOf(holder) === 'false';
  const counts = (claim: KubeObject): boolean =>
    keepOf(claim) !== undefined || !(isScratch || (run !== undefined && claim.metadata.name.includes(run)));
  return related.some(
    (one) => isClaim(one) && namespaceAndVolumeKeys(one).includes(objectKey(holder)) && isKept(one) && counts(one),
  );
}

/**
 * The objects of a run, with each Namespace and volume annotated to be kept for as long as the objects that need it.
 */
export function withNamespacesAndVolumesKept(objects: KubeObject[]): KubeObject[] {
  if (!objects.some(isNamespaceOrVolume)) return objects;
  const [kept, lasting] = [
    neededNamespacesAndVolumes(objects, isKept),
    neededNamespacesAndVolumes(objects, isKeptAlways),
  ];
  return objects.map((object) => {
    const key = objectKey(object);
    if (!kept.has(key) || isKeptAlways(object)) return object;
    return annotated(object, { [KEEP_ANNOTATION]: lasting.has(key) ? 'always' : 'true' });
  });
}
