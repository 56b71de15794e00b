/** Refuses, before it is parsed, a JSON text that would take too long or too much heap to parse. */
import { LIMITS } from '../src/api/limits.ts';

class TooComplex extends Error {
  readonly statusCode = 413;
}

const [QUOTE, BACKSLASH, COMMA, COLON, BRACE, CLOSE, BRACKET] = Buffer.from('"\\,:{}[');

/** A map that is being read: how many keys it has so far, and a hash of them. */
interface OpenMap {
  keys: number;
  sequence: number;
}

function hashOn(hash: number, body: Buffer, from: number, to: number): number {
  let next = hash;
  for (let at = from; at < to; at++) next = Math.imul(next ^ (body[at] as number), 0x1000193);
  return next;
}

/** What a map's latest key adds to the count of keys in maps of over `size`. */
const beyond = (size: number, { keys }: OpenMap): number => (keys <= size ? 0 : keys === size + 1 ? keys : 1);

function refuseOver(limit: number, count: number, what: string): void {
  if (count > limit) throw new TooComplex(`the body holds more than ${limit} ${what}`);
}

const IN_LONG_MAPS = `keys in maps of over ${LIMITS.shortMap}`;
const IN_LARGE_MAPS = `keys in maps of over ${LIMITS.largeMap}`;

export function checkComplexity(body: Buffer): void {
  const sequences = new Set<number>();
  const outer: OpenMap[] = [];
  let map: OpenMap = { keys: 0, sequence: 1 };
  let values = 0;
  let keysOfLongMaps = 0;
  let keysOfLargeMaps = 0;
  let stringStart = 0;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === QUOTE) {
      stringStart = at++;
      while (at < body.length && body[at] !== QUOTE) at += body[at] === BACKSLASH ? 2 : 1;
    } else if (byte === COMMA || byte === BRACKET || byte === BRACE) {
      values++;
      refuseOver(LIMITS.bodyValues, values, 'values');
      if (byte !== BRACE) continue;
      outer.push(map);
      map = { keys: 0, sequence: 1 };
    } else if (byte === CLOSE) {
      map = outer.pop() ?? map;
    } else if (byte === COLON) {
      map.keys++;
      if (map.keys <= LIMITS.shortMap) {
        map.sequence = hashOn(map.sequence, body, stringStart, at);
        sequences.add(map.sequence >> 1);
      }
      // Colons without keys must not have one string hashed again and again.
      stringStart = at;
      keysOfLongMaps += beyond(LIMITS.shortMap, map);
      keysOfLargeMaps += beyond(LIMITS.largeMap, map);
      refuseOver(LIMITS.keySequences, sequences.size, 'different sequences of keys');
      refuseOver(LIMITS.longMapKeys, keysOfLongMaps, IN_LONG_MAPS);
      refuseOver(LIMITS.mapKeys, keysOfLargeMaps, IN_LARGE_MAPS);
    }
  }
}
