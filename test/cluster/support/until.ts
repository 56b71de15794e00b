import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/**
 * Polls until `probe` gives something truthy, and returns that. What it throws counts as "not yet", and the last such
 * error is the cause of the timeout.
 */
export async function until<T>(what: string, probe: () => T | Promise<T>, timeout = 60_000, interval = 100) {
  const deadline = Date.now() + timeout;
  for (;;) {
    let cause: unknown;
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Waited ${timeout / 1000} s in vain for ${what}`, { cause });
    await sleep(interval);
  }
}
