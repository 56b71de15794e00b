import { LIMITS } from '../src/api/limits.ts';
import { BadRequest } from './protocol.ts';

class TooComplex extends Error {
  readonly statusCode = 413;
}

const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET] = Buffer.from('"\\,{[');

/** An upper bound on the values in a JSON text. */
function countValues(body: Buffer): number {
  let count = 0;
  let inString = false;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === QUOTE) inString = !inString;
    else if (byte === BACKSLASH) at++;
    else if (!inString && (byte === COMMA || byte === BRACE || byte === BRACKET)) count++;
  }
  return count;
}

/** Plain `JSON.parse`: fastify's own parser refuses a key named `constructor`, which a ConfigMap may have. */
export function parseBody(body: Buffer): unknown {
  if (body.length > LIMITS.bodyValues && countValues(body) > LIMITS.bodyValues) {
    throw new TooComplex(`the body holds more than ${LIMITS.bodyValues} values`);
  }
  try {
    return JSON.parse(body.toString());
  } catch {
    // The parser's message quotes the body, which may hold Secrets.
    throw new BadRequest('the body is not JSON');
  }
}
