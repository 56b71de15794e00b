/**
 * A restore from a backup gives a parent a new UID and no status, so it no longer owns the objects that were restored
 * with it.
 */
import type { Verdict } from '../api/conditions.ts';
import { CONTROLLER_UID_LABEL, PARENT_LABEL, RESTORED_LABELS } from '../api/markers.ts';
import { type KubeObject, kindKey, objectKey, valueAt } from '../api/objects.ts';
import type { Observation, RelatedRule } from '../api/planning.ts';
import { someOf } from '../api/problems.ts';
import type { Calendar } from '../time/calendar.ts';
import { SECOND } from '../time/instants.ts';
import { handOverCommand } from './hand-over.ts';
import { parentLabel } from './names.ts';

type View = Pick<Observation, 'parent' | 'children' | 'related' | 'kinds'>;

export function isRestored({ metadata }: KubeObject): boolean {
  return RESTORED_LABELS.some((label) => metadata.labels?.[label] !== undefined);
}

/**
 * The time from which the slots of a parent count. A slot in the same second as a restore may already have run, so it
 * is left out.
 */
export function slotsCountFrom(parent: KubeObject): number {
  return Date.parse(parent.metadata.creationTimestamp ?? '') + (isRestored(parent) ? SECOND : 0);
}

/**
 * The `Immediately` slot that exists only because a restore created the parent again. It already ran when the parent
 * was first created.
 */
export function slotRepeatedByRestore(parent: KubeObject, { immediateSlot, offset }: Calendar): number | undefined {
  const isAtCreation = immediateSlot === Date.parse(parent.metadata.creationTimestamp ?? '') + offset;
  return isAtCreation && isRestored(parent) ? immediateSlot : undefined;
}

/**
 * For a restored parent, the related-object rules for objects that have its name in their parent label but that it does
 * not own. The rules name only the controller's child kinds, because a kind that the cluster does not know would fail
 * every sync.
 */
export function restoreRules(parent: KubeObject, controller: unknown): RelatedRule[] {
  const childResources = valueAt(controller, ['spec', 'childResources']);
  if (!isRestored(parent) || !Array.isArray(childResources)) return [];
  const { name, namespace, uid = '' } = parent.metadata;
  const labelSelector = {
    matchLabels: { [PARENT_LABEL]: parentLabel(name) },
    matchExpressions: [{ key: CONTROLLER_UID_LABEL, operator: 'NotIn', values: [uid] }],
  };
  return childResources.flatMap((child) => {
    const [apiVersion, resource] = [valueAt(child, ['apiVersion']), valueAt(child, ['resource'])];
    if (typeof apiVersion !== 'string' || typeof resource !== 'string') return [];
    return [{ apiVersion, resource, namespace, labelSelector }];
  });
}

/** Whether the object has no controller, or names as its controller an earlier parent of this kind and name. */
function isAdoptableBy(parent: KubeObject, { metadata: { ownerReferences } }: KubeObject): boolean {
  const owner = Array.isArray(ownerReferences) ? ownerReferences.find((one) => one?.controller) : undefined;
  return !owner || (owner.kind === parent.kind && owner.name === parent.metadata.name);
}

/** The objects that a restored parent created before the backup and has not adopted yet, sorted by key. */
export function unadoptedObjects({ parent, children, related, kinds }: View): KubeObject[] {
  if (!isRestored(parent)) return [];
  const { name, namespace } = parent.metadata;
  const label = parentLabel(name);
  // The two lists are read one after the other, so an object that was just adopted can be in both.
  const own = new Set(children.map((child) => objectKey(child)));
  return related
    .filter(
      (object) =>
        object.metadata.labels?.[PARENT_LABEL] === label &&
        kinds.watched.has(kindKey(object)) &&
        (namespace === undefined || object.metadata.namespace === namespace) &&
        isAdoptableBy(parent, object) &&
        !own.has(objectKey(object)),
    )
    .sort((one, other) => (objectKey(one) < objectKey(other) ? -1 : 1));
}

/** The `Ready` condition of a restored parent that has objects to adopt. Undefined if it has none. */
export function restoreVerdict(view: View): Verdict | undefined {
  const { parent } = view;
  const found = unadoptedObjects(view);
  if (found.length === 0) return undefined;
  const names = someOf(found.map((object) => objectKey(object, parent.metadata.namespace)));
  return {
    status: 'False',
    reason: 'ObjectsNotAdopted',
    message:
      `This ${parent.kind} was restored from a backup, and no longer owns ${names}. To adopt them, run ` +
      `\`${handOverCommand(parent, found)}\`. Or delete them.`,
  };
}
