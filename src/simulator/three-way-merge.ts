import { isMap, type JsonMap } from '../api/objects.ts';
import { mergeKeyOf } from '../kube/merge-keys.ts';

const entriesOf = (value: unknown): Map<string, unknown> => new Map(isMap(value) ? Object.entries(value) : []);

function mergeEntries(
  live: Map<string, unknown>,
  last: Map<string, unknown>,
  wanted: Map<string, unknown>,
): Map<string, unknown> {
  const merged = new Map([...live].filter(([key]) => wanted.has(key) || !last.has(key)));
  for (const [key, value] of wanted) merged.set(key, threeWayMerge(live.get(key), last.get(key), value));
  return merged;
}

/** Metacontroller's update: what is wanted is set, what was applied and is wanted no more goes, and the rest stays. */
export function threeWayMerge(live: unknown, lastApplied: unknown, wanted: unknown): unknown {
  if (isMap(live)) return Object.fromEntries(mergeEntries(entriesOf(live), entriesOf(lastApplied), entriesOf(wanted)));
  if (!Array.isArray(live)) return wanted;
  const lists = [live, lastApplied, wanted].map((list): unknown[] => (Array.isArray(list) ? list : []));
  const key = mergeKeyOf(...lists);
  if (key === undefined) return wanted;
  const byKey = (list: unknown[] = []): Map<string, unknown> =>
    new Map(list.map((item) => [String((item as JsonMap)[key]), item]));
  const merged = mergeEntries(byKey(live), byKey(lists[1]), byKey(lists[2]));
  // A key that the live list has twice stays there twice, and both items become the same.
  const liveKeys = live.map((item) => String(item[key]));
  const added = [...merged.keys()].slice(new Set(liveKeys.filter((one) => merged.has(one))).size);
  return [...liveKeys, ...added].filter((one) => merged.has(one)).map((one) => merged.get(one));
}
