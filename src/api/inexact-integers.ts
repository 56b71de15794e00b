/**
 * Kubernetes stores 64-bit integers, but a JavaScript number is exact only up to 53 bits. An integer whose digits would
 * change is replaced by NaN when it is parsed. JSON cannot contain NaN, so validation can find these integers and
 * reject them.
 */
import { SpecError } from './problems.ts';

const INT64_END = 2n ** 63n;
/** Written as 16 separate digits, which lets the regular expression engine skip ahead. */
const LONG_DIGITS = new RegExp(`${'\\d'.repeat(16)}+`, 'g');

/** Beyond 64 bits, Kubernetes rounds an integer in the same way as JavaScript, so nothing is lost. */
export function isInexact(integer: bigint): boolean {
  return integer >= -INT64_END && integer < INT64_END && String(Number(integer)) !== String(integer);
}

/**
 * Replaces each large number under `roots` for which `wasRounded` is true by NaN. It uses no recursion, because the
 * depth has not been checked yet.
 */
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

/** The absolute values that the inexact integers in a JSON text are rounded to. */
function roundedIn(text: string): Set<number> {
  const long = [...new Set(text.match(LONG_DIGITS))].filter((digits) => digits.length <= 19);
  return new Set(long.filter((digits) => isInexact(-BigInt(digits))).map(Number));
}

/** Like `JSON.parse`, but inexact integers become NaN. With `partsOf`, only those in the maps that it returns do. */
export function parseMarked(text: string, partsOf?: (value: unknown) => unknown[]): unknown {
  const whole = [JSON.parse(text)];
  if (!partsOf && text.search(LONG_DIGITS) < 0) return whole[0];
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

/** The error for a value that contains an inexact integer. The caller has checked the depth up to that integer. */
export function inexactError(root: unknown, field: string): SpecError {
  return new SpecError(
    `${field}${pathOfMark(root) ?? ''}`.replace(/^\./, ''),
    `is an integer above ${Number.MAX_SAFE_INTEGER} whose last digits would change; use a smaller one, or text if the field takes that`,
  );
}
