import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { activeRuns } from '../../src/api/run-status.ts';
import { occurrences } from '../../src/forecast/occurrences.ts';
import { timetablesOf } from '../../src/operate/timetables.ts';
import { View } from '../../src/operate/view.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { DAY, formatTime, HOUR, MINUTE } from '../../src/time/instants.ts';
import { at, CONFIG_MAP, cronResource, JOB, optOut } from '../support/world.ts';

const END = at('Mon 00:00') + 9 * DAY;

/**
 * Runs a CronResource through the real hooks. Gives the timetable as it could be read at `askedAt`, and what then
 * happened: the times during which each run was active, and for a run without a window only its start.
 */
async function play({ schedule, policy, createdAt, askedAt, optOuts = [] }) {
  const simulation = new Simulation({ start: createdAt, jobDuration: MINUTE, skipsIdleSyncs: true });
  const windowed = Boolean(schedule.duration ?? schedule.until);
  const parent = simulation.apply(
    cronResource({
      schedule,
      concurrencyPolicy: policy,
      template: { state: windowed ? CONFIG_MAP : JOB },
      optOutOptions: { allowOptOut: true, maxAllowedDuration: '100h' },
    }),
  );
  for (const [index, { start, length }] of optOuts.entries()) {
    simulation.apply(optOut(`o${index}`, { startTime: formatTime(createdAt + start), duration: `${length / HOUR}h` }));
  }
  const happened = [];
  const open = new Map();
  simulation.cluster.watch(({ after }) => {
    if (after?.metadata.uid !== parent.metadata.uid) return;
    const names = activeRuns(after.status).map(({ name }) => name);
    for (const [name, span] of open) {
      if (names.includes(name)) continue;
      if (windowed) span.end = simulation.now;
      open.delete(name);
    }
    for (const name of names.filter((one) => !open.has(one))) {
      open.set(name, windowed ? { start: simulation.now, end: END } : { start: simulation.now });
      happened.push(open.get(name));
    }
  });
  await simulation.runUntil(askedAt);
  const stored = simulation.cluster.get(parent);
  expect(stored.status.phase).not.toBe('Invalid');
  const [timetable] = timetablesOf(stored, new View([stored], askedAt));
  await simulation.runUntil(END);
  return { timetable, happened };
}

/** The parts of the spans between `from` and `to`, as text. */
function within(spans, from, to) {
  return [...spans]
    .filter(({ start, end = start + 1 }) => start < to && end > Math.max(start, from))
    .map(({ start, end }) => [Math.max(start, from), ...(end ? [Math.min(end, to)] : [])].map(formatTime).join(' to '))
    .sort();
}

/** Compares the whole future, and then each page of it as if no other page had been asked for. */
async function expectAgreement(scenario) {
  const { timetable, happened } = await play(scenario);
  const first = scenario.askedAt + MINUTE;
  const pages = [[first, END]];
  for (let from = first; from < END; from += 17 * HOUR) pages.push([from, Math.min(END, from + 17 * HOUR)]);
  for (const [from, to] of pages) {
    expect(within(occurrences(timetable, from, to), from, to)).toEqual(within(happened, from, to));
  }
  return { windows: within(happened, first, END), optOuts: timetable.exemptions.length };
}

const hours = (min, max) => fc.integer({ min, max }).map((count) => count * HOUR);
const sometimes = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary, weight: 1 });

const scenarios = fc
  .record({
    cron: fc.constantFrom('0 9 * * *', '0 19 * * *', '0 */8 * * *', '0 9,11,20 * * *', '0 6 * * 1,2,5'),
    window: fc.oneof(
      fc.constantFrom({}, { until: '0 7 * * 1-5' }, { until: '0 10,22 * * *' }),
      fc.constantFrom('2h', '8h', '11h', '24h', '30h', '50h').map((duration) => ({ duration })),
    ),
    policy: fc.constantFrom('Forbid', 'Allow', 'Replace', 'Extend'),
    limits: fc.record({
      maxCount: sometimes(fc.integer({ min: 1, max: 5 })),
      scheduleWindow: sometimes(fc.constantFrom('1h', '5h')),
      eligibleDays: sometimes(fc.constant(['Mon', 'Tue', 'Thu', 'Fri'])),
      staggered: sometimes(fc.constant({ maxInterval: '30m' })),
      timeZone: sometimes(fc.constant('Asia/Kolkata')),
    }),
    created: hours(0, 72),
    asked: hours(0, 96),
    optOuts: fc.array(fc.record({ start: hours(0, 120), length: hours(1, 40) }), { maxLength: 2 }),
  })
  .filter(({ window, policy }) => policy !== 'Extend' || Object.keys(window).length > 0)
  .map(({ cron, window, policy, limits, created, asked, optOuts }) => ({
    schedule: { cron, ...window, ...limits },
    policy,
    createdAt: at('Mon 00:00') + created,
    askedAt: at('Mon 00:10') + created + asked,
    optOuts,
  }));

describe('the forecast agrees with the hooks', () => {
  it.each(['Mon 08:00', 'Tue 12:00', 'Tue 20:00'])('on windows of 30 hours under Forbid, asked on %s', async (time) => {
    const schedule = { cron: '0 9 * * *', duration: '30h' };
    const { windows } = await expectAgreement({
      schedule,
      policy: 'Forbid',
      createdAt: at('00:00'),
      askedAt: at(time),
    });
    expect(windows).toContain('2027-03-04T09:00:00Z to 2027-03-05T15:00:00Z');
  });

  it.each(['Forbid', 'Extend'])('on a night that lasts the weekend under %s', async (policy) => {
    const schedule = { cron: '0 19 * * *', until: '0 7 * * 1-5' };
    const { windows } = await expectAgreement({ schedule, policy, createdAt: at('00:00'), askedAt: at('Wed 12:00') });
    expect(windows).toContain('2027-03-05T19:00:00Z to 2027-03-08T07:00:00Z');
  });

  it('on random schedules, policies and opt-outs', { timeout: 120_000 }, async () => {
    let acceptedOptOuts = 0;
    const agrees = fc.asyncProperty(scenarios, async (scenario) => {
      acceptedOptOuts += (await expectAgreement(scenario)).optOuts;
    });
    await fc.assert(agrees, { seed: 26, numRuns: 30 });
    expect(acceptedOptOuts).toBeGreaterThan(5);
  });
});
