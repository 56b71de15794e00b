/** Strategic merge patches, as `kubectl patch` applies them to built-in kinds, except that a new item goes last. */

import { isMap, type JsonMap } from '../api/objects.ts';
import { strategicKeyOf } from './merge-keys.ts';

function mergeList(target: unknown, patch: JsonMap[], key: string, path: string[]): unknown[] {
  const replaces = (item: JsonMap): boolean => item.$patch === 'replace' && !(key in item);
  let list: unknown[] = Array.isArray(target) && !patch.some(replaces) ? target : [];
  for (const item of patch.filter((each) => !replaces(each))) {
    const index = list.findIndex((each) => isMap(each) && each[key] === item[key]);
    const merged = item.$patch === 'delete' ? [] : [applyStrategicPatch(list[index], item, path)];
    list = index < 0 ? [...list, ...merged] : list.toSpliced(index, 1, ...merged);
  }
  return list;
}

export function applyStrategicPatch<T>(target: T, patch: unknown, path: string[] = []): T {
  const key = Array.isArray(patch) && strategicKeyOf(path);
  if (key) return mergeList(target, patch, key, path) as T;
  if (!isMap(patch)) return patch as T;
  const { $patch, ...fields } = patch;
  if ($patch === 'delete') return {} as T;
  const entries = new Map(isMap(target) && $patch !== 'replace' ? Object.entries(target) : []);
  for (const [name, value] of Object.entries(fields)) {
    const merged = applyStrategicPatch(entries.get(name), value, [...path, name]);
    // The API server stores no empty list.
    if (merged === null || (Array.isArray(merged) && merged.length === 0)) entries.delete(name);
    else entries.set(name, merged);
  }
  return Object.fromEntries(entries) as T;
}
