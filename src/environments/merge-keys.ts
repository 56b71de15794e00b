import { isMap } from '../api/objects.ts';
import { quote, SpecError } from '../api/problems.ts';

/** Metacontroller pairs the items of a list by the first of these that they all have. */
const MERGE_KEYS = ['containerPort', 'port', 'mountPath', 'name', 'uid', 'ip', 'path'];

/**
 * Refuses a list with two items that Metacontroller would take for one, such as port 53 for both TCP and UDP. It
 * would create the object as written, and on the next sync overwrite the first item with the second.
 */
export function checkMergeKeys(value: unknown, field: string): void {
  if (isMap(value)) {
    for (const [key, inner] of Object.entries(value)) {
      // Of two environment variables of one name the last counts anyway.
      if (typeof inner === 'object' && key !== 'env') checkMergeKeys(inner, `${field}.${key}`);
    }
  }
  if (!Array.isArray(value) || !value.every(isMap)) return;
  // Any other list is replaced whole, and all that is in it.
  const mergeKey = MERGE_KEYS.find((key) => value.every((item) => Object.hasOwn(item, key)));
  if (!mergeKey) return;
  const seen = new Map<unknown, unknown>();
  value.forEach((item, index) => {
    const identity = item[mergeKey];
    if (seen.has(identity) && JSON.stringify(seen.get(identity)) !== JSON.stringify(item)) {
      throw new SpecError(
        `${field}[${index}].${mergeKey}`,
        `${quote(identity)} is in this list twice, and Metacontroller's updates would make the two items one. ` +
          'Drop one, or move it to an object of its own',
      );
    }
    seen.set(identity, item);
    checkMergeKeys(item, `${field}[${index}]`);
  });
}
