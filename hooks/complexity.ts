/** Refuses, before it is parsed, a JSON text that would take too long or too much heap to parse. */
import { LIMITS } from '../src/api/limits.ts';

class TooComplex extends Error {
  readonly statusCode = 413;
}

const [QUOTE, BACKSLASH, COMMA, COLON, BRACE, CLOSE, BRACKET] = Buffer.from('"\\,:{}[');

/** The keys of a map beyond these always count, since they are slow to parse every time. */
const ROOMIEST_MAP = 2000;

/** Counts values, and keys. Maps that begin with the same keys count those once: like objects are cheap to parse. */
export function checkComplexity(body: Buffer): void {
  const keys = new Set<number>();
  /** The map that is being read: a hash of its keys so far, and their number. */
  let map = { hash: 1, size: 0 };
  const outer: (typeof map)[] = [];
  let values = 0;
  let keyStart = 0;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === QUOTE) {
      keyStart = at++;
      while (at < body.length && body[at] !== QUOTE) at += body[at] === BACKSLASH ? 2 : 1;
    } else if (byte === COMMA || byte === BRACKET || byte === BRACE) {
      if (++values > LIMITS.bodyValues) throw new TooComplex(`the body holds more than ${LIMITS.bodyValues} values`);
      if (byte !== BRACE) continue;
      outer.push(map);
      map = { hash: 1, size: 0 };
    } else if (byte === CLOSE) {
      map = outer.pop() ?? map;
    } else if (byte === COLON) {
      for (; keyStart < at; keyStart++) map.hash = Math.imul(map.hash ^ (body[keyStart] as number), 0x1000193);
      keys.add(++map.size > ROOMIEST_MAP ? -at : map.hash >>> 2);
      if (keys.size <= LIMITS.bodyKeys) continue;
      throw new TooComplex(`the body holds more than ${LIMITS.bodyKeys} keys, counting maps with the same keys once`);
    }
  }
}
