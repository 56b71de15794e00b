import { expect, it } from 'vitest';
import { CONFIG_MAP, MINUTE, optOut, world } from '../support/world.ts';

const ALLOWED = { allowOptOut: true };
const NEEDS_APPROVAL = { ...ALLOWED, approval: { required: true } };
const APPROVED = { approval: { approved: true } };
const hourly = (optOutOptions) =>
  world(
    { schedule: { cron: '0 * * * *' }, optOutOptions, retention: { ttl: '1s' } },
    { from: '00:30', jobDuration: MINUTE },
  );
const office = () =>
  world({ schedule: { cron: '0 9 * * *', duration: '8h' }, template: { state: CONFIG_MAP }, optOutOptions: ALLOWED });
const states = (w) => w.status.optOuts.map(({ state }) => state);

it('skips the slots inside it, without an alarm', async () => {
  const w = hourly(ALLOWED);
  await w.apply(optOut('o', { startTime: '2027-03-01 02:00', duration: '2h' }));
  expect(states(w)).toEqual(['Scheduled']);
  expect([states(await w.until('03:30')), w.condition('LastRunSucceeded').status]).toEqual([['Active'], 'True']);
  await w.until('04:30');
  expect([states(w), w.history]).toEqual([
    ['Expired'],
    ['01:00 Succeeded', '02:00 Skipped', '03:00 Skipped', '04:00 Succeeded'],
  ]);
});

it('counts from its creation, though the controller was down throughout', async () => {
  const w = await hourly(ALLOWED).until('00:40');
  w.simulation.apply(optOut('o', { duration: 90 }));
  await w.downUntil('02:30');
  expect(w.log).toBe('');
  expect(w.status.counts.missed).toBeUndefined();
});

it('leaves an open window, and rejoins it as the same run', async () => {
  const w = await office().until('10:00');
  await w.apply(optOut('o', { duration: '2h' }));
  await w.until('18:00');
  expect([w.log, w.status.runCount, w.history]).toEqual(['+09:00 -10:00 +12:00 -17:00', 1, ['09:00 Ended']]);
});

it('joins a window that opened inside it, when it is deleted', async () => {
  const w = await office().until('08:00');
  const request = await w.apply(optOut('o', { duration: '12h' }));
  expect((await w.until('11:00')).history).toEqual(['09:00 Skipped']);
  await w.remove(request);
  expect([w.log, w.history]).toEqual(['+11:00', []]);
});

it('counts from its approval, which does not move its end', async () => {
  const w = hourly(NEEDS_APPROVAL);
  const request = await w.apply(optOut('o', { duration: '3h' }));
  expect(states(await w.until('01:30'))).toEqual(['Pending']);
  await w.setStatus(request, APPROVED);
  expect(w.status.optOuts).toMatchObject([
    { state: 'Active', startTime: '2027-03-01T01:30:00Z', endTime: '2027-03-01T03:30:00Z' },
  ]);
  await w.until('02:30');
  await w.setStatus(request, {});
  expect((await w.until('03:30')).history).toEqual(['01:00 Succeeded', '02:00 Skipped', '03:00 Succeeded']);
  expect(states(w)).toEqual(['Expired']);
});

it.each([
  [undefined, { duration: '1h' }, 'allowOptOut is not true'],
  [
    { ...ALLOWED, maxAllowedDuration: '2h' },
    { duration: '121m' },
    'its duration, 2h1m, is over the maxAllowedDuration of 2h',
  ],
  [ALLOWED, { duration: '30m' }, 'covers no slot and no window; the next slot is 2027-03-01T01:00:00Z'],
  [ALLOWED, { duration: 'a while' }, 'spec.duration: "a while" is not a duration'],
  [ALLOWED, { duration: '1h', scheduleName: 'x' }, 'no schedule named x'],
])('under %j rejects %j, and does not count it', async (options, spec, message) => {
  const w = hourly(options);
  await w.apply(optOut('o', spec));
  await w.until('01:30');
  expect(w.status.optOuts).toMatchObject([{ state: 'Rejected', message: expect.stringContaining(message) }]);
  expect([w.status.optOutUses, w.status.runCount]).toEqual([undefined, 1]);
});

it('gives no use back for a deletion, but does after resetPeriod', async () => {
  const w = hourly({ ...ALLOWED, maxAllowedTimes: 1, resetPeriod: '1d' });
  await w.remove(await w.apply(optOut('first', { duration: '1h' })));
  await w.apply(optOut('second', { duration: '1h' }));
  await w.until('Tue 00:30');
  await w.apply(optOut('third', { duration: '1h' }));
  expect(states(w)).toEqual(['Rejected', 'Active']);
  expect(w.status.optOuts[0].message).toBe('maxAllowedTimes is 1, and 1 has been used within the resetPeriod of 1d');
});

it('ignores one for another target', async () => {
  const w = hourly(ALLOWED);
  await w.apply(optOut('o', { duration: '1h', targetRef: { kind: 'ScheduledScaling', name: 's' } }));
  expect([(await w.until('01:30')).status.optOuts, w.status.runCount]).toEqual([undefined, 1]);
});
