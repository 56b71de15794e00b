import { expect, it, vi } from 'vitest';
import { spend } from '../../src/time/effort.ts';
import { hourlyBackfill } from '../bench/backfill.ts';
import { at, MINUTE, World } from '../support/world.ts';

vi.mock('../../src/time/effort.ts', { spy: true });

/** Every Job fails after a minute, so that the list of failed slots is as long as it gets. */
async function runFor(slots, minutes) {
  const world = new World(hourlyBackfill(slots), { jobDuration: MINUTE, failing: /./ });
  let largest = 0;
  world.cluster.watch(({ after }) => {
    if (after?.kind === 'CronResource') largest = Math.max(largest, JSON.stringify(after.status ?? {}).length);
  });
  await world.until('00:10');
  spend.mockClear();
  await world.until('00:20');
  const steps = spend.mock.calls.reduce((sum, [count]) => sum + count, 0);
  await world.simulation.runUntil(at('00:00') + minutes * MINUTE);
  return { steps, largest, backfill: world.status.backfill };
}

it('a backfill of 10,000 slots searches the calendar no more, and stores no more, than one of 150', async () => {
  const [small, large] = [await runFor(150, 150), await runFor(10_000, 300)];
  expect(small.backfill).toMatchObject({ phase: 'Completed', total: 150, failed: 150 });
  expect(large.backfill).toMatchObject({ phase: 'Running', total: 10_000, failed: 300 });
  expect(small.steps).toBeGreaterThan(0);
  expect(large.steps).toBe(small.steps);
  // Its counts have more digits.
  expect(large.largest - small.largest).toBeLessThanOrEqual(10);
});
