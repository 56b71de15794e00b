import type { Dice } from './dice.ts';

const WRONG_VALUES = [
  ...[null, true, 0, -1, 1.5, 1e21, 2 ** 53, -1e308, [], {}, [null], [[]], [{}], { name: null }],
  ...[JSON.parse('{"__proto__": {"a": 1}}'), { toString: 1, valueOf: 1 }, { length: 1e9 }],
  ...['', ' ', '\0', '\ud800', '😀', 'x'.repeat(300), '__proto__', 'constructor', '.', '/', '\\', '0', '1e999', 'NaN'],
  ...[
    '${run.name}',
    '${vars.a}',
    '${run.endTime}',
    '${',
    '@every',
    '* * * * * *',
    '*/0 * * * *',
    '0s',
    '999999999999w',
  ],
  ...[
    '0000-01-01T00:00:00Z',
    '1969-12-31T23:59:59Z',
    '9999-12-31T23:59:59-23:59',
    '2027-02-30T00:00:00Z',
    '2027-03-27T24:00:00Z',
  ],
];

function places(value, found = []) {
  if (typeof value !== 'object' || value === null) return found;
  for (const key of Object.keys(value)) {
    found.push([value, key]);
    places(value[key], found);
  }
  return found;
}

/** A copy of a JSON value in which a few parts are removed, renamed, repeated, or replaced by something wrong. */
export function damaged(dice: Dice, original) {
  const copy = JSON.parse(JSON.stringify(original));
  const all = places(copy);
  for (let blows = all.length === 0 ? 0 : 1 + dice.below(2); blows > 0; blows--) {
    const [holder, key] = all[dice.below(all.length)];
    const [otherHolder, otherKey] = all[dice.below(all.length)];
    const blow = dice.below(10);
    const set = (name, value) =>
      Object.defineProperty(holder, name, { value, enumerable: true, configurable: true, writable: true });
    if (blow < 6) set(key, dice.pick(WRONG_VALUES));
    else if (blow === 6) set(key, structuredClone(otherHolder[otherKey]));
    else if (Array.isArray(holder)) holder.splice(Number(key), 1, ...(blow === 7 ? [holder[key], holder[key]] : []));
    else {
      if (blow === 7) set(dice.pick(['__proto__', 'constructor', '', `${key}s`, '${vars.a}']), holder[key]);
      delete holder[key];
    }
  }
  return JSON.parse(JSON.stringify(copy));
}
