import fc from 'fast-check';
import { expect, it } from 'vitest';
import { at, CONFIG_MAP, JOB, MINUTE, world } from '../support/world.ts';

const specs = fc.record({
  schedule: fc.record(
    {
      cron: fc.constantFrom('*/20 * * * *', '0 */2 * * *'),
      duration: fc.constantFrom('10m', '20m', '3h'),
      scheduleWindow: fc.constant('5m'),
      maxCount: fc.constant(3),
    },
    { requiredKeys: ['cron'] },
  ),
  template: fc.constantFrom({ state: JOB }, { state: CONFIG_MAP }, { resources: [JOB, CONFIG_MAP] }),
  concurrencyPolicy: fc.constantFrom('Forbid', 'Replace', 'Allow', 'Extend'),
  retention: fc.constantFrom({}, { successfulRuns: 2 }, { ttl: '3m' }),
  completionCriteria: fc.constantFrom({}, { timeout: '25m' }),
});

it('a second sync changes nothing, nor does one at any time between two wake-ups', async () => {
  const property = fc.asyncProperty(
    specs,
    fc.constantFrom(1, 30),
    fc.array(fc.integer({ min: 1, max: 40 * MINUTE }), { minLength: 6, maxLength: 6 }),
    async (spec, minutes, steps) => {
      const w = world(spec, { jobDuration: minutes * MINUTE });
      let now = at('00:00');
      for (const step of steps) {
        now += step;
        await w.simulation.runUntil(now);
        const before = [w.statusWrites, w.events.length];
        w.simulation.resync();
        await w.settle();
        expect([w.statusWrites, w.events.length]).toEqual(before);
      }
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 150 });
});
