/**
 * `{ ...base, ...more }`, for what every sync does. On Node.js 20 an object that begins as a spread and then gains a key
 * takes ten times as long to make, and leaves garbage that only a full collection frees.
 */
export function extended<Base extends object | undefined, More extends object>(
  base: Base,
  more: More,
): NonNullable<Base> & More {
  return { __proto__: Object.prototype, ...base, ...more } as never;
}
