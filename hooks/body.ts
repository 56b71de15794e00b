import { LIMITS } from '../src/api/limits.ts';
import { checkComplexity } from './complexity.ts';
import { BadRequest } from './protocol.ts';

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
