import { LIMITS } from '../src/api/limits.ts';
import { BadRequest } from './protocol.ts';

class TooComplex extends Error {
  readonly statusCode = 413;
}

const [QUOTE, BACKSLASH, COMMA, COLON, BRACE, CLOSE, BRACKET] = Buffer.from('"\\,:{}[');

/** Refuses a JSON text that would take too long or too much heap to parse. */
function checkComplexity(body: Buffer): void {
  let values = 0;
  let keys = 0;
  const outerKeys: number[] = [];
  let inString = false;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === QUOTE) inString = !inString;
    else if (byte === BACKSLASH) at++;
    else if (inString) continue;
    else if (byte === CLOSE) keys = outerKeys.pop() ?? 0;
    else if (byte === COLON && ++keys > LIMITS.mapKeys) {
      throw new TooComplex(`a map in the body holds more than ${LIMITS.mapKeys} keys`);
    } else if ((byte === COMMA || byte === BRACE || byte === BRACKET) && ++values > LIMITS.bodyValues) {
      throw new TooComplex(`the body holds more than ${LIMITS.bodyValues} values`);
    } else if (byte === BRACE) {
      outerKeys.push(keys);
      keys = 0;
    }
  }
}

/** Plain `JSON.parse`: fastify's own parser refuses a key named `constructor`, which a ConfigMap may have. */
export function parseBody(body: Buffer): unknown {
  if (body.length > LIMITS.bodyValues) checkComplexity(body);
  try {
    return JSON.parse(body.toString());
  } catch {
    // The parser's message quotes the body, which may hold Secrets.
    throw new BadRequest('the body is not JSON');
  }
}
