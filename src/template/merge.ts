import { isMap, type JsonMap } from '../api/objects.ts';

function isNamedList(value: unknown): value is (JsonMap & { name: string })[] {
  return (
    Array.isArray(value) && value.length > 0 && value.every((item) => isMap(item) && typeof item.name === 'string')
  );
}

/**
 * `patch` over `base`, changing neither: maps merge, null deletes, lists whose items all have a `name` merge by it,
 * and anything else replaces.
 */
export function mergeOver(base: unknown, patch: unknown): unknown {
  if (isMap(patch)) {
    // A Map, because a ConfigMap may have a key named __proto__.
    const merged = new Map(isMap(base) ? Object.entries(base) : []);
    for (const [key, value] of Object.entries(patch)) {
      if (value === null) merged.delete(key);
      else merged.set(key, mergeOver(merged.get(key), value));
    }
    return Object.fromEntries(merged);
  }
  if (!isNamedList(base) || !isNamedList(patch)) return patch;
  // A name may come twice, as when one volume is mounted at two paths: the nth of each list go together.
  const merged: unknown[] = [...base];
  const places = new Map<string, number[]>();
  base.forEach(({ name }, place) => {
    places.get(name)?.push(place) ?? places.set(name, [place]);
  });
  for (const item of patch) {
    const place = places.get(item.name)?.shift() ?? merged.length;
    merged[place] = mergeOver(merged[place], item);
  }
  return merged;
}
