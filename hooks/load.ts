/** Sheds the requests that would make everyone else's late, or exhaust the memory. Ordinary ones are never shed. */
import { LIMITS } from '../src/api/limits.ts';
import { SECOND } from '../src/time/instants.ts';
import { Deferral } from './deferral.ts';

const SMALL_BYTES = 64 * 1024;
/** An ordinary sync takes under a millisecond. The margin is for a pause of the collector, or a throttled CPU. */
const COSTLY = 100;
/** How far a namespace may run ahead of its share, in milliseconds. The syncs of the others wait that long at most. */
const ALLOWANCE = 3 * SECOND;
/** Of the server's time, what the costly syncs of one namespace may take in the long run. */
const SHARE = 0.5;

export class Load {
  #bytes = 0;
  /** By namespace: until when its slow syncs have used up its share of the server's time. */
  readonly #paidAt = new Map<string | undefined, number>();

  /** Reserves memory for a large body before it is read, and returns the function that releases it. */
  reserve(bytes: number): (() => void) | undefined {
    // One past the limit gets a 413, since it would never fit.
    if (bytes <= SMALL_BYTES || bytes > LIMITS.bodyBytes) return undefined;
    if (this.#bytes + bytes > LIMITS.bodyBytes) {
      throw new Deferral('memory', SECOND, 'other large requests are under way');
    }
    this.#bytes += bytes;
    return () => {
      this.#bytes -= bytes;
    };
  }

  admit(namespace: string | undefined, now: number): void {
    const wait = (this.#paidAt.get(namespace) ?? 0) - now - ALLOWANCE / SHARE;
    if (wait > 0) throw new Deferral('cpu', wait, 'costly syncs have used up the share of this namespace');
  }

  charge(namespace: string | undefined, began: number, now: number): void {
    if (now - began < COSTLY) return;
    for (const [other, paidAt] of this.#paidAt) if (paidAt < began) this.#paidAt.delete(other);
    this.#paidAt.set(namespace, (this.#paidAt.get(namespace) ?? began) + (now - began) / SHARE);
  }
}
