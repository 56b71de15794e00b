/** Refuses, before it is parsed, a JSON text that would take too long or too much heap to parse. */
import { LIMITS } from '../src/api/limits.ts';

class TooComplex extends Error {
  readonly statusCode = 413;
}

const [QUOTE, BACKSLASH, COMMA, COLON, BRACE, CLOSE, BRACKET] = Buffer.from('"\\,:{}[');
/** Up to this many keys, V8 makes a hidden class for each sequence of keys that it has not met. */
const CLASSED_KEYS = 128;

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

export function checkComplexity(body: Buffer): void {
  const sequences = new Set<number>();
  const outer: OpenMap[] = [];
  let map: OpenMap = { keys: 0, sequence: 1 };
  let values = 0;
  let keysOfLargeMaps = 0;
  let stringStart = 0;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === QUOTE) {
      stringStart = at++;
      while (at < body.length && body[at] !== QUOTE) at += body[at] === BACKSLASH ? 2 : 1;
    } else if (byte === COMMA || byte === BRACKET || byte === BRACE) {
      values++;
      if (values > LIMITS.bodyValues) throw new TooComplex(`the body holds more than ${LIMITS.bodyValues} values`);
      if (byte !== BRACE) continue;
      outer.push(map);
      map = { keys: 0, sequence: 1 };
    } else if (byte === CLOSE) {
      map = outer.pop() ?? map;
    } else if (byte === COLON) {
      map.keys++;
      if (map.keys <= CLASSED_KEYS) {
        map.sequence = hashOn(map.sequence, body, stringStart, at);
        sequences.add(map.sequence >> 1);
      }
      // Colons without keys must not have one string hashed again and again.
      stringStart = at;
      if (map.keys > LIMITS.largeMap) keysOfLargeMaps += map.keys === LIMITS.largeMap + 1 ? map.keys : 1;
      if (keysOfLargeMaps > LIMITS.mapKeys) {
        throw new TooComplex(`the body holds more than ${LIMITS.mapKeys} keys in maps of over ${LIMITS.largeMap}`);
      }
      if (sequences.size > LIMITS.keySequences) {
        throw new TooComplex(
          `the maps of the body begin with more than ${LIMITS.keySequences} different sequences of keys`,
        );
      }
    }
  }
}
