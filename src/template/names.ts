import { digest } from '../api/hash.ts';

const HASH_LENGTH = 6;

/**
 * `name` and `suffix` as a name of at most `limit` characters that suits every kind, a Service too. A name that has
 * to be changed for that gains a hash of the original, so different names stay different.
 */
export function deriveName(name: string, suffix: string, limit = 63): string {
  const room = limit - suffix.length;
  if (name.length <= room && /^[a-z][-a-z0-9]*$/.test(name)) return name + suffix;
  const stem = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^(?![a-z])/, 'x');
  return `${stem.slice(0, room - HASH_LENGTH - 1).replace(/-$/, '')}-${digest(name, HASH_LENGTH)}${suffix}`;
}

/** The value of the parent label: a name may have 253 characters, and a label 63. */
export function parentLabel(name: string): string {
  return name.length <= 63 ? name : deriveName(name, '');
}

/** `-20270301-0800` in UTC, with seconds where there are any. */
export function slotSuffix(slot: number): string {
  const time = new Date(slot);
  const date = time.getUTCFullYear() * 10_000 + (time.getUTCMonth() + 1) * 100 + time.getUTCDate();
  const clock = String(1_000_000 + time.getUTCHours() * 10_000 + time.getUTCMinutes() * 100 + time.getUTCSeconds());
  return `-${date}-${clock.slice(1, time.getUTCSeconds() === 0 ? 5 : 7)}`;
}
