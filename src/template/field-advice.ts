/** What the author of an unknown field probably meant. */
import { type FieldType, fieldsOf } from '../kube/built-in-kinds.ts';

/** A map on the way to the field, with its path in the object. */
export interface Level {
  path: string;
  type: FieldType;
}

/** How many letters must be added, dropped, changed or swapped. */
function distance(one: string, other: string): number {
  let [older, last] = [[] as number[], Array.from({ length: other.length + 1 }, (_, index) => index)];
  for (let i = 1; i <= one.length; i++) {
    const row = [i];
    for (let j = 1; j <= other.length; j++) {
      const isSwap = one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1] && i > 1 && j > 1;
      row[j] = Math.min(
        (last[j] as number) + 1,
        (row[j - 1] as number) + 1,
        (last[j - 1] as number) + Number(one[i - 1] !== other[j - 1]),
        isSwap ? (older[j - 2] as number) + 1 : i + j,
      );
    }
    [older, last] = [last, row];
  }
  return last[other.length] as number;
}

function nearestName(key: string, names: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = key.length < 5 ? 2 : 3;
  for (const name of names) {
    if (Math.abs(name.length - key.length) >= least) continue;
    const steps = distance(key.toLowerCase(), name.toLowerCase());
    if (steps < least) [best, least] = [name, steps];
  }
  return best;
}

/** How far down to look for a misplaced field. A match that is further away is probably a coincidence. */
const LEVELS_DOWN = 3;

const join = (path: string, key: string): string => (path ? `${path}.${key}` : key);

/** The nearest map above or below the last of `levels` that has the field. */
function homeOf(key: string, levels: readonly Level[]): Level | undefined {
  let below = levels.slice(-1);
  for (let steps = 1; steps <= Math.max(LEVELS_DOWN, levels.length); steps++) {
    below = (steps > LEVELS_DOWN ? [] : below).flatMap(({ path, type }) =>
      [...(fieldsOf(type) ?? [])].map(([name, inner]) =>
        inner[0] === '['
          ? { path: `${join(path, name)}[]`, type: inner.slice(1) }
          : { path: join(path, name), type: inner },
      ),
    );
    const home = [levels.at(-1 - steps), ...below].find((level) => level && fieldsOf(level.type)?.has(key));
    if (home) return home;
  }
  return undefined;
}

/**
 * Advice for an unknown `key`. `levels` are the maps from the top of the object down to the one that contains the key.
 */
export function adviceFor(key: string, levels: readonly Level[]): string | undefined {
  const names = [...(fieldsOf((levels.at(-1) as Level).type)?.keys() ?? [])];
  const nearest = nearestName(key, names);
  // If a nearby map has a field of this name, wrong indentation is more likely than a typo.
  const home = nearest?.toLowerCase() === key.toLowerCase() ? undefined : homeOf(key, levels);
  if (home) return `check the indentation: it belongs ${home.path ? `under ${home.path}` : 'at the top of the object'}`;
  return nearest && `did you mean ${nearest}?`;
}
