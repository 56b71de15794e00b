/** JSON merge patches (RFC 7386). */
import { isDeepStrictEqual } from 'node:util';
import { fieldAt } from '../api/field-path.ts';
import { isMap, type JsonMap } from '../api/objects.ts';

export function keysOfBoth(one: JsonMap, other: JsonMap): string[] {
  return [...new Set([...Object.keys(one), ...Object.keys(other)])];
}

export function applyMergePatch<T>(target: T, patch: unknown): T {
  if (!isMap(patch)) return patch as T;
  const entries = new Map(isMap(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) entries.delete(key);
    else entries.set(key, applyMergePatch(entries.get(key), value));
  }
  return Object.fromEntries(entries) as T;
}

export function mergePatchBetween(from: JsonMap, to: JsonMap): JsonMap {
  return Object.fromEntries(
    keysOfBoth(from, to).flatMap((key) => {
      const [before, after] = [fieldAt(from, [key]), fieldAt(to, [key])];
      if (isDeepStrictEqual(before, after)) return [];
      return [[key, isMap(before) && isMap(after) ? mergePatchBetween(before, after) : (after ?? null)]];
    }),
  );
}
