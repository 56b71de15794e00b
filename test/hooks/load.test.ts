import { expect, it } from 'vitest';
import { Load } from '../../hooks/load.ts';
import { LIMITS } from '../../src/api/limits.ts';

const shed = (cause, retryAfter) => expect.objectContaining({ cause, retryAfter });

it('sheds a large body while others fill the room, and never a small one', () => {
  const load = new Load();
  const release = load.reserve(LIMITS.bodyBytes);
  expect(() => load.reserve(100_000)).toThrow(shed('memory', 1));
  expect(load.reserve(60_000)).toBeUndefined();
  release();
  expect(load.reserve(100_000)).toBeTypeOf('function');
});

it('gives the costly syncs of a namespace half of the time, and leaves the others alone', () => {
  const load = new Load();
  let spent = 0;
  for (let now = 0; now < 100_000; now += 500) {
    load.admit('other', now);
    try {
      load.admit('costly', now);
    } catch (error) {
      expect(error).toEqual(shed('cpu', 1));
      continue;
    }
    load.charge('costly', now, now + 500);
    spent += 500;
  }
  // Half of 100 s, and the allowance.
  expect(spent).toBe(50_000 + 3000);
});

it('never sheds ordinary syncs, however many', () => {
  const load = new Load();
  for (let now = 0; now < 100_000; now += 50) load.charge('busy', now, now + 50);
  expect(() => load.admit('busy', 100_000)).not.toThrow();
});
