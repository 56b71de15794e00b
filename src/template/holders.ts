/** Deleting a Namespace deletes all that is in it, and a claim needs its volume. So both stay with a kept object. */
import { isClaim, isKept, isKeptAlways, isNamedAfterRun, KEEP_ANNOTATION, keepOf, RUN_LABEL } from '../api/markers.ts';
import { type KubeObject, objectKey, valueAt } from '../api/objects.ts';
import { annotated } from '../kube/annotated.ts';
import { keepsItsClaims } from './claims.ts';

/** The keys of the Namespace that holds the object and, for a claim, of the PersistentVolume that holds its data. */
export function namespaceAndVolumeKeys(object: KubeObject): string[] {
  const { namespace } = object.metadata;
  const volume = isClaim(object) && valueAt(object, ['spec', 'volumeName']);
  return [...(namespace ? [`Namespace/${namespace}`] : []), ...(volume ? [`PersistentVolume/${volume}`] : [])];
}

export const isNamespaceOrVolume = ({ apiVersion, kind }: KubeObject): boolean =>
  apiVersion === 'v1' && (kind === 'Namespace' || kind === 'PersistentVolume');

/** The keys of the holders of the objects that `stays` picks, and of the claims of StatefulSets. */
export function neededNamespacesAndVolumes(objects: KubeObject[], stays: (object: KubeObject) => boolean): Set<string> {
  return new Set(objects.filter((object) => stays(object) || keepsItsClaims(object)).flatMap(namespaceAndVolumeKeys));
}

/**
 * Whether the holder has a kept claim among `related`, whoever created it. A claim without the annotation does not count
 * if the holder is scratch space, or if the claim is named after the holder's run, as a StatefulSet's may be.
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

/** The objects of a run, with each holder annotated to stay for as long as what it holds. */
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
