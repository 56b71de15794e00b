/** Limits how much replicas and JSON variables can enlarge a template. The check runs before anything is rendered. */
import { SpecError } from '../api/problems.ts';
import { placeholdersIn, type Scope } from './placeholders.ts';

/** An object of 400 values, in each of 500 replicas. */
const MAX_REPLICATED_VALUES = 200_000;
const MAX_FILLED_VALUES = 50_000;

/** Counts `value` and all the values inside it, and calls `onText` with each string and key. */
function countValues(value: unknown, onText?: (text: string) => void): number {
  if (typeof value === 'string') onText?.(value);
  if (typeof value !== 'object' || value === null) return 1;
  if (onText && !Array.isArray(value)) for (const key in value) onText(key);
  return Object.values(value).reduce((count: number, inner) => count + countValues(inner, onText), 1);
}

/** A part of a spec, and the variables that fill it. */
type Part = [template: unknown, scope: Scope];

/**
 * Throws a SpecError past a limit. A single replica with no map or list among its variables cannot grow, and is not
 * counted.
 */
export function checkExpansion(parts: Part[], field: string, replicas = 1): void {
  const sizes = new Map<unknown, number>();
  for (const scope of new Set(parts.map(([, scope]) => scope))) {
    for (const { whole } of scope.values()) {
      if (typeof whole === 'object' && !sizes.has(whole)) sizes.set(whole, countValues(whole));
    }
  }
  if (replicas === 1 && sizes.size === 0) return;
  let [values, filled] = [0, 0];
  for (const [template, scope] of parts) {
    values += countValues(template, (text) => {
      for (const name of placeholdersIn(text)) filled += sizes.get(scope.get(name)?.whole) ?? 1;
    });
  }
  if (replicas > 1 && values * replicas > MAX_REPLICATED_VALUES) {
    throw new SpecError(
      field,
      `has ${values} values in each of ${replicas} replicas; the limit is ${MAX_REPLICATED_VALUES} in all`,
    );
  }
  if (filled * replicas <= MAX_FILLED_VALUES) return;
  throw new SpecError(
    field,
    `its placeholders fill in ${filled * replicas} values, counting each replica and all that a JSON variable holds; ` +
      `the limit is ${MAX_FILLED_VALUES}`,
  );
}
