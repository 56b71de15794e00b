/** Undoes our changes to a list that others may have edited since. */
import { canonicalJson } from '../api/hash.ts';

/** Undefined unless each item has a name of its own. */
export function itemNames(list: unknown): string[] | undefined {
  if (!Array.isArray(list)) return undefined;
  const names = list.map((item) => item?.name);
  return names.every((name) => typeof name === 'string') && new Set(names).size === names.length ? names : undefined;
}

/** Equal items are told apart by their order. */
function byContent(list: unknown[]): Map<string, unknown> {
  const counts = new Map<string, number>();
  return new Map(
    list.map((item) => {
      const json = canonicalJson(item);
      counts.set(json, (counts.get(json) ?? 0) + 1);
      return [`${counts.get(json)} ${json}`, item];
    }),
  );
}

const byName = (list: unknown[]): Map<string, unknown> =>
  new Map(list.map((item) => [(item as { name: string }).name, item]));

/**
 * `live` with the change from `original` to `ours` undone. Undefined if `live` shows no trace of that change, which
 * means that someone has replaced the whole list.
 */
export function undoInList(live: unknown[], ours: unknown[], original: unknown[]): unknown[] | undefined {
  const index = [live, ours, original].every(itemNames) ? byName : byContent;
  const [now, after, before] = [index(live), index(ours), index(original)];
  const added = [...after.keys()].filter((key) => !before.has(key));
  const removed = [...before.keys()].filter((key) => !after.has(key));
  const traced =
    added.length > 0
      ? added.some((key) => now.has(key))
      : [...after.keys()].every((key) => now.has(key)) && !removed.some((key) => now.has(key));
  if (!traced) return undefined;

  const keys = [...now.keys()].filter((key) => !added.includes(key));
  let place = 0;
  for (const key of before.keys()) {
    if (!keys.includes(key) && removed.includes(key)) keys.splice(place, 0, key);
    if (keys.includes(key)) place = keys.indexOf(key) + 1;
  }
  const isOurs = (key: string): boolean => canonicalJson(now.get(key)) === canonicalJson(after.get(key));
  return keys.map((key) => (before.has(key) && isOurs(key) ? before : now).get(key));
}
