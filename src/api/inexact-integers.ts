/**
 * Kubernetes holds integers of 64 bits, and a number here has 53. One that would be passed on with other digits is
 * read as NaN, which no JSON holds, and whatever checks a spec refuses that.
 */
import { SpecError } from './problems.ts';

const INT64_END = 2n ** 63n;
/** Spelt out, so that the search can skip ahead. */
const LONG_DIGITS = new RegExp(`${'\\d'.repeat(16)}+`, 'g');

/** Beyond 64 bits, Kubernetes rounds just as we do. */
export function isInexact(integer: bigint): boolean {
  return integer >= -INT64_END && integer < INT64_END && String(Number(integer)) !== String(integer);
}

/** Puts NaN for each large number below `roots` that `wasRounded`. It does not recurse: nesting is checked later. */
export function markRounded(roots: unknown[], wasRounded: (size: number) => boolean): void {
  const holders: unknown[] = [roots];
  while (holders.length > 0) {
    const holder = holders.pop() as Record<string, unknown>;
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const value = holder[key];
      if (typeof value === 'object' && value !== null) holders.push(value);
      const size = typeof value === 'number' ? Math.abs(value) : 0;
      if (size > Number.MAX_SAFE_INTEGER && wasRounded(size)) holder[key] = Number.NaN;
    }
  }
}

/** The sizes that the inexact integers of a text are rounded to, whichever their sign. */
function roundedIn(text: string): Set<number> {
  const long = [...new Set(text.match(LONG_DIGITS))].filter((digits) => digits.length <= 19);
  return new Set(long.filter((digits) => isInexact(-BigInt(digits))).map(Number));
}

/** As `JSON.parse`, with the inexact integers marked: all of them, or those in the maps that `partsOf` picks. */
export function parseMarked(text: string, partsOf?: (value: unknown) => unknown[]): unknown {
  const whole = [JSON.parse(text)];
  if (text.search(LONG_DIGITS) < 0) return whole[0];
  let rounded: Set<number> | undefined;
  markRounded(partsOf?.(whole[0]) ?? whole, (size) => {
    rounded ??= roundedIn(text);
    return rounded.has(size);
  });
  return whole[0];
}

function pathOfMark(value: unknown): string | undefined {
  if (typeof value !== 'object' || value === null) return Number.isNaN(value) ? '' : undefined;
  for (const [key, inner] of Object.entries(value)) {
    const rest = pathOfMark(inner);
    if (rest !== undefined) return `${Array.isArray(value) ? `[${key}]` : `.${key}`}${rest}`;
  }
  return undefined;
}

/** For a value at `field` in which a mark was met, with nothing nested too deep before it. */
export function inexactError(root: unknown, field: string): SpecError {
  return new SpecError(
    `${field}${pathOfMark(root) ?? ''}`.replace(/^\./, ''),
    `is an integer above ${Number.MAX_SAFE_INTEGER} whose last digits would change; use a smaller one, or text if the field takes that`,
  );
}
