import { hash } from 'node:crypto';
import { isMap } from './objects.ts';

/** JSON with sorted keys, so that equal values have equal text. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isMap(value)) return JSON.stringify(value) ?? 'null';
  let text = '';
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) text += `${text && ','}${JSON.stringify(key)}:${canonicalJson(value[key])}`;
  }
  return `{${text}}`;
}

/**
 * Hex digits that identify a value. Stored names, stagger offsets and statuses depend on the result, so it must never
 * change.
 */
export function digest(value: unknown, length = 12): string {
  return hash('sha256', canonicalJson(value)).slice(0, length);
}
