/** The differences between two versions of an object, field by field, and how to undo them. */
import { isDeepStrictEqual } from 'node:util';
import { type FieldPath, fieldAt, withField } from '../../api/field-path.ts';
import { isMap, type KubeObject } from '../../api/objects.ts';
import type { Change } from '../../api/override-record.ts';
import { parseQuantity } from '../../api/quantity.ts';
import { itemNames, undoInList } from '../../kube/lists.ts';
import { keysOfBoth } from '../../kube/merge-patch.ts';

/** The API server respells quantities: `0.5` is stored as `500m`. */
export function sameValue(path: FieldPath, one: unknown, other: unknown): boolean {
  if (isDeepStrictEqual(one, other)) return true;
  if (path.at(-2) !== 'requests' && path.at(-2) !== 'limits') return false;
  const quantity = parseQuantity(one);
  return quantity !== undefined && quantity === parseQuantity(other);
}

function keepsOrder(before: string[], after: string[]): boolean {
  const shared = (one: string[], other: string[]): string[] => one.filter((name) => other.includes(name));
  return isDeepStrictEqual(shared(before, after), shared(after, before));
}

/**
 * Each change is as small as possible, so that a restore does not undo what someone else changed next to an overridden
 * field.
 */
export function changesBetween(original: unknown, value: unknown, path: FieldPath = [], newParents = 0): Change[] {
  if (sameValue(path, original, value)) return [];
  const inside = (step: FieldPath[number], made = 0): Change[] =>
    changesBetween(fieldAt(original, [step]), fieldAt(value, [step]), [...path, step], made);
  if (isMap(original) && isMap(value)) {
    return keysOfBoth(original, value)
      .sort()
      .flatMap((key) => inside(key));
  }
  if (original === undefined && isMap(value) && Object.keys(value).length > 0) {
    return Object.keys(value)
      .sort()
      .flatMap((key) => inside(key, newParents + 1));
  }
  const [before, after] = [itemNames(original), itemNames(value)];
  if (before && after && keepsOrder(before, after)) {
    return [...new Set([...before, ...after])].flatMap((name, index) => {
      const [step, item] = [{ name }, (list: unknown): unknown => fieldAt(list, [{ name }])];
      if (before.includes(name) && after.includes(name)) return inside(step);
      return {
        path: [...path, step],
        original: item(original),
        value: item(value),
        ...(index < before.length && { index }),
      };
    });
  }
  return [{ path, original, value, newParents: newParents || undefined }];
}

export function isIntact(object: KubeObject, { path, value }: Change): boolean {
  return sameValue(path, fieldAt(object, path), value);
}

export function withoutIfEmpty(object: KubeObject, path: FieldPath): KubeObject {
  const value = fieldAt(object, path);
  return isMap(value) && Object.keys(value).length === 0 ? withField(object, path, undefined) : object;
}

/** The lower and the upper bound, where `path` is one of a pair. */
function boundsAround(path: FieldPath): [FieldPath, FieldPath] | undefined {
  const sibling = (depth: number, key: string): FieldPath => path.with(-depth, key);
  if (path.at(-1) === 'minReplicas' || path.at(-1) === 'maxReplicas') {
    return [sibling(1, 'minReplicas'), sibling(1, 'maxReplicas')];
  }
  if (path.at(-2) === 'requests' || path.at(-2) === 'limits') return [sibling(2, 'requests'), sibling(2, 'limits')];
  return undefined;
}

/**
 * Keeps a restored bound from crossing its counterpart. For example, someone may have lowered `maxReplicas` below the
 * original `minReplicas` during the window. The API server would reject that restore every time.
 */
function withOrderedBounds(object: KubeObject, restored: FieldPath): KubeObject {
  const bounds = boundsAround(restored);
  if (!bounds) return object;
  const [low, high] = bounds.map((path) => parseQuantity(fieldAt(object, path)));
  if (low === undefined || high === undefined || low <= high) return object;
  const theirs = isDeepStrictEqual(bounds[0], restored) ? bounds[1] : bounds[0];
  return withField(object, restored, fieldAt(object, theirs));
}

function withOriginal(object: KubeObject, { path, original, index }: Change): KubeObject {
  const list = fieldAt(object, path.slice(0, -1));
  if (!Array.isArray(list) || original === undefined || fieldAt(object, path) !== undefined) {
    return withField(object, path, original);
  }
  return withField(object, path.slice(0, -1), list.toSpliced(index ?? list.length, 0, original));
}

/** The object with the originals of these changes, whatever their fields hold now. */
export function undo(changed: KubeObject, changes: readonly Change[]): KubeObject {
  let object = changes.reduce(withOriginal, changed);
  for (const { path, newParents = 0 } of changes) {
    for (let up = 1; up <= newParents && up < path.length; up++) object = withoutIfEmpty(object, path.slice(0, -up));
  }
  return changes.reduce((result, { path }) => withOrderedBounds(result, path), object);
}

export const addsItem = ({ path, original }: Change): boolean =>
  typeof path.at(-1) !== 'string' && original === undefined;

/**
 * For a field that someone else has edited since we changed it: the part that is still ours, with an original value
 * that includes their edit. Undefined if they replaced the whole field.
 */
export function remainder(live: KubeObject, change: Change): Change | undefined {
  const now = fieldAt(live, change.path);
  // An item that we added stays ours after an edit. `kubectl set env`, for example, edits every container, including
  // one that we added.
  if (addsItem(change)) return now === undefined ? undefined : change;
  const { original = [], value } = change;
  if (!Array.isArray(now) || !Array.isArray(value) || !Array.isArray(original)) return undefined;
  const list = undoInList(now, value, original);
  return list && { ...change, original: list.length === 0 && change.original === undefined ? undefined : list };
}
