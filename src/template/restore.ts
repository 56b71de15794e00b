/** A restore gives a parent a new UID and no status, so the objects that came back with it are no longer its own. */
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

/** From when slots are the parent's own. One in the second of a restore came before it, and may have run. */
export function slotsCountFrom(parent: KubeObject): number {
  return Date.parse(parent.metadata.creationTimestamp ?? '') + (isRestored(parent) ? SECOND : 0);
}

/** The slot that `Immediately` has only because a restore created the parent again. It ran at the first creation. */
export function slotRepeatedByRestore(parent: KubeObject, { immediateSlot, offset }: Calendar): number | undefined {
  const isAtCreation = immediateSlot === Date.parse(parent.metadata.creationTimestamp ?? '') + offset;
  return isAtCreation && isRestored(parent) ? immediateSlot : undefined;
}

/**
 * Shows the hook of a restored parent the objects that name it and are not its own. The kinds are the controller's
 * child kinds: any other might be unknown to the cluster, which fails every sync.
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
function isFreeFor(parent: KubeObject, { metadata: { ownerReferences } }: KubeObject): boolean {
  const owner = Array.isArray(ownerReferences) ? ownerReferences.find((one) => one?.controller) : undefined;
  return !owner || (owner.kind === parent.kind && owner.name === parent.metadata.name);
}

/** The objects that a restored parent made in its earlier life and has not adopted, in a fixed order. */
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
        isFreeFor(parent, object) &&
        !own.has(objectKey(object)),
    )
    .sort((one, other) => (objectKey(one) < objectKey(other) ? -1 : 1));
}

/** `Ready` for a parent that has unadoptedObjects, or undefined. */
export function restoreVerdict(view: View): Verdict | undefined {
  const { parent } = view;
  const found = unadoptedObjects(view);
  if (found.length === 0) return undefined;
  const names = someOf(found.map((object) => objectKey(object, parent.metadata.namespace)));
  return {
    status: 'False',
    reason: 'ObjectsNotAdopted',
    message:
      `This ${parent.kind} was restored, and does not own ${names} from before. Setting their ${CONTROLLER_UID_LABEL} ` +
      `label adopts them: \`${handOverCommand(parent, found)}\`. Or delete them.`,
  };
}
