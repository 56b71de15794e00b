/** Matches text that Go's JSON encoder writes unchanged, with one byte for each character. */
const PLAIN = /^[ !#-%'-;=?-[\]-~]*$/;
/** Go escapes these characters as six bytes, such as `\u003c`. The number is the bytes that the escape adds. */
const ESCAPED = Object.entries({ '<': 5, '>': 5, '&': 5, '\u2028': 3, '\u2029': 3 });
/** A smaller part is quicker to measure again than to remember. */
const MIN_CACHED_BYTES = 2048;

function escapedSize(text: string): number {
  let bytes = Buffer.byteLength(JSON.stringify(text));
  for (const [character, more] of ESCAPED) {
    for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) bytes += more;
  }
  return bytes;
}

/**
 * Returns a function that measures a value as Go's JSON encoder writes it, which is how Metacontroller and the API
 * server store it. A variable can put the same text, list or map into hundreds of objects, so the function caches
 * sizes. Do not modify a value after measuring it.
 */
export function jsonSizer(): (value: unknown) => number {
  const parts = new Map<object, number>();
  // Keyed by length, because long strings of equal length would all collide as Map keys.
  const texts = new Map<number, { text: string; bytes: number }>();
  const ofText = (text: string): number => {
    const known = text.length < MIN_CACHED_BYTES ? undefined : texts.get(text.length);
    if (known?.text === text) return known.bytes;
    const bytes = PLAIN.test(text) ? text.length + 2 : escapedSize(text);
    if (text.length >= MIN_CACHED_BYTES) texts.set(text.length, { text, bytes });
    return bytes;
  };
  const ofPart = (part: object): number => {
    // The opening bracket, and after each entry a comma or the closing one.
    let bytes = 1;
    if (Array.isArray(part)) {
      for (const item of part) bytes += sizeOf(item ?? null) + 1;
    } else {
      for (const key of Object.keys(part)) {
        const value = (part as Record<string, unknown>)[key];
        if (value !== undefined) bytes += ofText(key) + sizeOf(value) + 2;
      }
    }
    if (bytes >= MIN_CACHED_BYTES) parts.set(part, bytes);
    return Math.max(bytes, 2);
  };
  const sizeOf = (value: unknown): number => {
    if (typeof value === 'string') return ofText(value);
    if (typeof value === 'object' && value !== null) return parts.get(value) ?? ofPart(value);
    return JSON.stringify(value).length;
  };
  return sizeOf;
}
