import { parseMarked } from '../src/api/inexact-integers.ts';
import { LIMITS } from '../src/api/limits.ts';
import { API_VERSION, valueAt } from '../src/api/objects.ts';
import { checkComplexity } from './complexity.ts';
import { BadRequest } from './protocol.ts';

const valuesOf = (map: unknown): unknown[] => (typeof map === 'object' && map !== null ? Object.values(map) : []);

/** What users wrote for us to pass on. A child is only looked at, so rounding its numbers does no harm. */
function specsOf(body: unknown): unknown[] {
  const objects = [valueAt(body, ['parent']), ...valuesOf(valueAt(body, ['related'])).flatMap(valuesOf)];
  return objects.filter((one) => valueAt(one, ['apiVersion']) === API_VERSION).map((one) => valueAt(one, ['spec']));
}

/** Plain `JSON.parse`: fastify's own parser refuses a key named `constructor`, which a ConfigMap may have. */
export function parseBody(body: Buffer): unknown {
  if (body.length > LIMITS.bodyValues) checkComplexity(body);
  try {
    return parseMarked(body.toString(), specsOf);
  } catch {
    // The parser's message quotes the body, which may hold Secrets.
    throw new BadRequest('the body is not JSON');
  }
}
