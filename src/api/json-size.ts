/** Text that Go writes as it is, a byte for each character. */
const PLAIN = /^[ !#-%'-;=?-[\]-~]*$/;
/** Go writes these as six bytes, such as `\u003c`. Each has the bytes that this adds. */
const ESCAPED = Object.entries({ '<': 5, '>': 5, '&': 5, '\u2028': 3, '\u2029': 3 });
/** A smaller part is quicker to measure again than to remember. */
const WORTH_REMEMBERING = 2048;

function escapedSize(text: string): number {
  let bytes = Buffer.byteLength(JSON.stringify(text));
  for (const [character, more] of ESCAPED) {
    for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) bytes += more;
  }
  return bytes;
}

/**
 * Gives the bytes of a value in JSON as Go writes it, which is how Metacontroller and the API server store it. A
 * variable puts one text, list or map into hundreds of objects, and the returned function measures that once. So what
 * it has seen must not change while it is in use.
 */
export function jsonSizer(): (value: unknown) => number {
  const parts = new Map<object, number>();
  // By length: as keys, long texts of one length would all collide.
  const texts = new Map<number, { text: string; bytes: number }>();
  const ofText = (text: string): number => {
    const known = text.length < WORTH_REMEMBERING ? undefined : texts.get(text.length);
    if (known?.text === text) return known.bytes;
    const bytes = PLAIN.test(text) ? text.length + 2 : escapedSize(text);
    if (text.length >= WORTH_REMEMBERING) texts.set(text.length, { text, bytes });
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
    if (bytes >= WORTH_REMEMBERING) parts.set(part, bytes);
    return Math.max(bytes, 2);
  };
  const sizeOf = (value: unknown): number => {
    if (typeof value === 'string') return ofText(value);
    if (typeof value === 'object' && value !== null) return parts.get(value) ?? ofPart(value);
    return JSON.stringify(value).length;
  };
  return sizeOf;
}
