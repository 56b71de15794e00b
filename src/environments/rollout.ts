/** The long-lived objects: following the held revision, staying as they are, or going. */
import type { EnabledKinds } from '../api/child-kinds.ts';
import { isKept } from '../api/markers.ts';
import { type KubeObject, kindKey, objectKey } from '../api/objects.ts';
import { keepOverridden } from '../api/override-record.ts';
import { canFinish } from '../template/workload-state.ts';
import { CONTENT_ANNOTATION } from './rendering.ts';
import type { Revision } from './revision-format.ts';
import { storedForm } from './stored-form.ts';
import { isOurs, untouched } from './untouched.ts';

export interface Rollout {
  children: KubeObject[];
  /** The keys of objects that were asked for and have not appeared, been updated, or gone. */
  missing: string[];
  outdated: string[];
  leftOver: string[];
}

/** The observed objects, and those of the held revision, by key. */
export interface Inventory {
  live: Map<string, KubeObject>;
  manifests: Map<string, KubeObject>;
}

export function inventoryOf(observed: KubeObject[], held: Revision | undefined, kinds: EnabledKinds): Inventory {
  const byKey = (objects: KubeObject[]): Map<string, KubeObject> =>
    new Map(objects.map((object) => [objectKey(object, object.metadata.namespace), object]));
  // An object of a kind that has since been turned off would be created and never seen again.
  const isEnabled = (object: KubeObject): boolean =>
    kinds.watched.has(kindKey(object)) && !kinds.clusterScoped.has(kindKey(object));
  return { live: byKey(observed), manifests: byKey(held?.objects.filter(isEnabled) ?? []) };
}

const contentOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[CONTENT_ANNOTATION];

/** Creates, changes and deletes nothing. */
export function holdObjects({ live, manifests }: Inventory): Rollout {
  const children = [...live].map(([key, object]) => untouched(object, manifests.get(key)));
  return { children, missing: [], outdated: [], leftOver: [] };
}

export function destroyObjects({ live, manifests }: Inventory): Rollout {
  const rollout: Rollout = { children: [], missing: [], outdated: [], leftOver: [] };
  for (const [key, object] of live) {
    const manifest = manifests.get(key);
    // The manifest counts too, in case the update that added `keep` was refused.
    const stays = isKept(object) || (manifest ? isKept(manifest) : !isOurs(object));
    if (stays) rollout.children.push(untouched(object, manifest));
    else if (!object.metadata.deletionTimestamp) rollout.leftOver.push(key);
  }
  return rollout;
}

/** `mayPrune` is false while a further revision is on its way, which may want back what this one dropped. */
export function followRevision({ live, manifests }: Inventory, mayPrune: boolean): Rollout {
  const rollout: Rollout = { children: [], missing: [], outdated: [], leftOver: [] };
  for (const [key, manifest] of manifests) {
    const object = live.get(key);
    if (!object || object.metadata.deletionTimestamp) {
      rollout.missing.push(key);
      rollout.children.push(storedForm(manifest));
      continue;
    }
    const isCurrent = contentOf(object) === contentOf(manifest);
    if (!isCurrent) rollout.outdated.push(key);
    // Undoing what admission added to a Job or Pod would be refused on every sync.
    if (isCurrent && canFinish(object)) rollout.children.push(untouched(object, manifest));
    else rollout.children.push(keepOverridden(storedForm(manifest, object, isCurrent), object));
  }
  // An object whose update was refused may still need one that this revision dropped.
  const prunes = mayPrune && rollout.missing.length === 0 && rollout.outdated.length === 0;
  for (const [key, object] of live) {
    if (manifests.has(key)) continue;
    if (!prunes || isKept(object) || !isOurs(object)) rollout.children.push(untouched(object));
    else if (!object.metadata.deletionTimestamp) rollout.leftOver.push(key);
  }
  return rollout;
}
