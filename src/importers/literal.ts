import { isMap } from '../api/objects.ts';
import { escapePlaceholders } from '../template/placeholders.ts';

/**
 * Prepares another tool's YAML for use in a template. It escapes text that looks like one of our placeholders, and
 * removes nulls: they mean "unset" in the source, but Metacontroller would update an object at every sync to write them.
 */
export function literal(value: unknown): unknown {
  if (typeof value === 'string') return escapePlaceholders(value);
  if (Array.isArray(value)) return value.map(literal);
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null && inner !== undefined);
  return Object.fromEntries(entries.map(([key, inner]) => [escapePlaceholders(key), literal(inner)]));
}
