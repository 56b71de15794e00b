import { describe, expect, it } from 'vitest';
import { CONFIG_MAP, JOB, MINUTE, named, world } from '../support/world.ts';

const windows = (schedule, from?, more = {}) => world({ schedule, template: { state: CONFIG_MAP }, ...more }, { from });
const NINE_TO_FIVE = { cron: '0 9 * * *', duration: '8h' };

describe('faults that other schedulers have had', () => {
  it.each([
    [
      { cron: '0 2 * * *', timeZone: 'America/Los_Angeles', duration: '30m' },
      '2025-03-09T00:00:00Z',
      '2025-03-10T00:00:00Z',
      '+2025-03-09T10:00:00Z -2025-03-09T10:30:00Z',
    ],
    [
      { cron: '0 2 * * *', timeZone: 'America/New_York', duration: '1h' },
      '2020-03-08T07:01:00Z',
      '2020-03-09T00:00:00Z',
      '+2020-03-08T07:01:00Z -2020-03-08T08:00:00Z',
    ],
    [
      { cron: '0 0 * * *', timeZone: 'America/Sao_Paulo', duration: '1h' },
      '2014-10-18T12:00:00Z',
      '2014-10-19T12:00:00Z',
      '+2014-10-19T03:00:00Z -2014-10-19T04:00:00Z',
    ],
    [{ cron: '0 20 * * 1-5', duration: '10h' }, 'Fri 12:00', '2027-03-08T12:00:00Z', '+Fri 20:00 -Sat 06:00'],
    [
      { cron: '0 6 * * 0-5', timeZone: 'Asia/Jerusalem', duration: '16h30m' },
      '2020-01-28T12:30:00Z',
      '2020-01-28T23:00:00Z',
      '+2020-01-28T12:30:00Z -2020-01-28T20:30:00Z',
    ],
    [
      { cron: '0 6 * * 0-5', timeZone: 'Asia/Jerusalem', duration: '16h30m' },
      '2020-02-01T12:30:00Z',
      '2020-02-01T23:00:00Z',
      '',
    ],
    [
      { cron: '32 21 * * 1-5', timeZone: 'Europe/Paris', duration: '10h28m' },
      '2024-01-29T20:36:43Z',
      '2024-01-30T12:00:00Z',
      '+2024-01-29T20:36:43Z -2024-01-30T07:00:00Z',
    ],
    [{ cron: '0 0 * * *', duration: '10m' }, '15:00', 'Tue 01:00', '+Tue 00:00 -Tue 00:10'],
    [
      { cron: '0 19 * * 1-5', until: '0 7 * * 1-5' },
      'Fri 12:00',
      '2027-03-08T12:00:00Z',
      '+Fri 19:00 -2027-03-08T07:00:00Z',
    ],
  ])('%j from %s', async (schedule, from, until, log) => {
    expect((await windows(schedule, from).until(until)).log).toBe(log);
  });

  it('joins one window after a night of downtime', async () => {
    const w = await windows({ cron: '*/5 * * * *', duration: '2m' }, '17:58').until('17:59');
    await w.downUntil('Tue 08:01');
    await w.until('Tue 08:06');
    expect([w.log, w.history]).toEqual(['+Tue 08:01 -Tue 08:02 +Tue 08:05', ['18:00 Missed', 'Tue 08:00 Ended']]);
  });
});

describe('concurrency', () => {
  it.each([
    ['Forbid', '90m', '+00:00 -01:30 +02:00 -03:30', ['01:00 Skipped', '00:00 Ended', '03:00 Skipped', '02:00 Ended']],
    [
      'Replace',
      '90m',
      '+00:00 -01:00 +01:00 -02:00 +02:00 -03:00 +03:00 -04:30',
      ['00:00 Replaced', '01:00 Replaced', '02:00 Replaced', '03:00 Ended'],
    ],
    [
      'Allow',
      '90m',
      '+00:00 +01:00 -01:30 +02:00 -02:30 +03:00 -03:30 -04:30',
      ['00:00 Ended', '01:00 Ended', '02:00 Ended', '03:00 Ended'],
    ],
    ['Extend', '90m', '+00:00 -04:30', ['00:00 Ended']],
    ['Extend', '1h', '+00:00 -04:00', ['00:00 Ended']],
    [
      'Forbid',
      '1h',
      '+00:00 -01:00 +01:00 -02:00 +02:00 -03:00 +03:00 -04:00',
      ['00:00 Ended', '01:00 Ended', '02:00 Ended', '03:00 Ended'],
    ],
  ])('%s, hourly for %s', async (concurrencyPolicy, duration, log, history) => {
    const w = await windows({ cron: '0 0-3 * * *', duration }, '00:00', { concurrencyPolicy }).until('12:00');
    expect([w.log, w.history]).toEqual([log, history]);
  });

  it('Extend carries a run through downtime only if the windows were unbroken', async () => {
    const [unbroken, broken] = [{ cron: '0 * * * *', duration: '1h' }, NINE_TO_FIVE].map((schedule) =>
      windows(schedule, '09:00', { concurrencyPolicy: 'Extend' }),
    );
    for (const w of [unbroken, broken]) await (await w.until('09:30')).downUntil('Wed 10:30');
    expect([unbroken.log, broken.log]).toEqual(['+09:00', '+09:00 -Wed 10:30 +Wed 10:30']);
  });

  it('Replace starts the new run only when the old objects are gone', async () => {
    const w = await world({
      schedule: { cron: '0 * * * *' },
      concurrencyPolicy: 'Replace',
      template: { state: { ...JOB, metadata: { finalizers: ['slow'] } } },
    }).until('01:04');
    expect([w.names, w.condition().status]).toEqual([['s-20270301-0000'], 'True']);
    expect((await w.until('01:10')).condition()).toMatchObject({ status: 'False', reason: 'RunBlocked' });
    await w.apply({ ...w.children[0], metadata: { ...w.children[0].metadata, finalizers: [] } });
    expect(w.log).toBe('+00:00 -01:10 +01:10');
  });

  it('Allow stops at 100 runs', async () => {
    const w = await world({ schedule: { cron: '* * * * *' }, concurrencyPolicy: 'Allow' }).until('01:42');
    expect([w.names.length, w.status.counts.skipped]).toEqual([100, 3]);
  });

  it('a given name is free before the next run takes it', async () => {
    const w = await windows({ cron: '0 0,1 * * *', duration: '1h' }, '00:00', {
      template: { state: named({ ...CONFIG_MAP, data: { i: '${run.index}' } }, 'c') },
    }).until('01:30');
    expect([w.log, w.children[0].data.i]).toEqual(['+00:00 -01:00 +01:00', '2']);
  });
});

describe('suspension', () => {
  it('removes the objects, and a resume rejoins the same run', async () => {
    const w = await windows({ ...NINE_TO_FIVE, scheduleWindow: '5m' }).until('10:00');
    await w.edit({ suspend: true });
    expect([w.status.phase, w.history, w.status.active[0].held]).toEqual(['Suspended', [], true]);
    await w.until('11:00');
    await w.edit({ suspend: false });
    await w.until('18:00');
    expect([w.log, w.history, w.status.runCount, w.status.counts]).toEqual([
      '+09:00 -10:00 +11:00 -17:00',
      ['09:00 Ended'],
      1,
      { ended: 1 },
    ]);
  });

  it('joins a window that opened meanwhile, but runs no plain slot', async () => {
    const worlds = [NINE_TO_FIVE, { cron: '0 9 * * *' }].map((schedule) =>
      windows(schedule, '00:00', { suspend: true }),
    );
    for (const w of worlds) await (await w.until('Wed 10:00')).edit({ suspend: false });
    expect(worlds.map((w) => [w.log, w.history])).toEqual([
      ['+Wed 10:00', ['09:00 Skipped']],
      ['', ['09:00 Skipped']],
    ]);
    expect(worlds[1].status.history[0]).toMatchObject({
      throughTime: '2027-03-03T09:00:00Z',
      message: 'the schedule was suspended',
    });
  });

  it('does not bring back a Job that had finished', async () => {
    const w = await world(
      { schedule: NINE_TO_FIVE, template: { resources: [JOB, CONFIG_MAP] } },
      { jobDuration: MINUTE },
    ).until('10:00');
    await w.edit({ suspend: true });
    await w.edit({ suspend: false });
    expect(w.children.map(({ kind }) => kind)).toEqual(['ConfigMap']);
  });
});

describe('healing', () => {
  it('creates a deleted object again, from the current template', async () => {
    const w = await windows(NINE_TO_FIVE).until('10:00');
    await w.edit({ template: { resources: [{ ...CONFIG_MAP, data: { a: 'new' } }, JOB] } });
    expect(w.children).toMatchObject([{ data: { a: 'b' } }]);
    await w.remove(w.children[0]);
    expect(w.children).toMatchObject([{ data: { a: 'new' } }]);
    expect(w.status.runCount).toBe(1);
  });

  it('creates a running Job again, but not a finished one', async () => {
    const w = await world({ schedule: NINE_TO_FIVE }).until('10:00');
    await w.remove(w.children[0]);
    await w.finish(w.children[0], false);
    await w.remove(w.children[0]);
    expect((await w.until('18:00')).log).toBe('+09:00 -10:00 +10:00 -10:00');
  });
});

describe('an edit of the schedule at noon', () => {
  it.each([
    ['lengthens', { cron: '0 9 * * *', duration: '10h' }, '+09:00 -19:00'],
    ['moves', { cron: '0 11 * * *', duration: '2h' }, '+09:00 -13:00'],
    ['moves back', { cron: '0 6 * * *', until: '0 14 * * *' }, '+09:00 -14:00'],
    ['ends', { cron: '0 15 * * *', duration: '1h' }, '+09:00 -12:00 +15:00 -16:00'],
  ])('%s the running window', async (_, schedule, log) => {
    const w = await windows(NINE_TO_FIVE).until('12:00');
    await w.edit({ schedule });
    expect((await w.until('23:00')).log).toBe(log);
  });

  it.each([
    ['a later slot, as a new run', { cron: '0 11 * * *', duration: '3h' }, 2],
    ['the same slot, as the same run', { cron: '0 9 * * *', duration: '5h' }, 1],
    ['an earlier slot, as the same run', { cron: '0 8 * * *', duration: '6h' }, 1],
  ])('joins the window of %s', async (_, schedule, runCount) => {
    const w = await windows({ cron: '0 9 * * *', duration: '1h' }).until('12:00');
    await w.edit({ schedule });
    await w.until('23:00');
    expect([w.log, w.status.runCount]).toEqual(['+09:00 -10:00 +12:00 -14:00', runCount]);
  });

  it('joins a window that the old scheduleWindow had barred', async () => {
    const w = await windows({ ...NINE_TO_FIVE, scheduleWindow: '5m' }, '12:00').until('12:00');
    expect([w.log, w.history]).toEqual(['', ['09:00 Missed']]);
    await w.edit({ schedule: NINE_TO_FIVE });
    expect([w.log, w.history]).toEqual(['+12:00', []]);
  });
});

it('an edit that opens a closed window again brings back its objects, but runs no Job twice', async () => {
  const w = await world({
    schedule: { cron: '0 9 * * *', duration: '1h' },
    template: { resources: [JOB, CONFIG_MAP] },
  }).until('12:00');
  await w.edit({ schedule: NINE_TO_FIVE });
  expect([w.children.map(({ kind }) => kind), w.history]).toEqual([['ConfigMap'], []]);
  expect((await w.until('18:00')).status).toMatchObject({ runCount: 1, counts: { ended: 1 } });
});

it('after an outage, a closed window goes only when the open one can be created', async () => {
  const w = await windows(NINE_TO_FIVE, '00:00', { concurrencyPolicy: 'Extend' }).until('10:00');
  w.refuse('updateStatus');
  await w.downUntil('Tue 10:00');
  expect(w.log).toBe('+09:00');
  w.allow();
  await w.downUntil('Tue 10:01');
  expect(w.log).toBe('+09:00 -Tue 10:01 +Tue 10:01');
});

it('an edit of the stagger leaves an open window as it is', async () => {
  const w = await windows(NINE_TO_FIVE).until('12:00');
  await w.edit({ schedule: { ...NINE_TO_FIVE, staggered: { maxInterval: '10h' } } });
  expect((await w.until('Tue 08:00')).log).toBe('+09:00 -17:00');
});

describe('a stagger that is removed before its window has started', () => {
  const editedAt = async (time) => {
    const w = await windows({ ...NINE_TO_FIVE, staggered: { maxInterval: '10h' } }, '03:00').until(time);
    expect(w.status.nextScheduleTime).toBe('2027-03-01T18:19:45Z');
    await w.edit({ schedule: NINE_TO_FIVE });
    return (await w.until('Tue 08:00')).log;
  };

  it('starts the window at once if it is open without the stagger', async () => {
    expect(await editedAt('09:30')).toBe('+09:30 -17:00');
  });

  it('still applies to a window that would have closed without it, so that no slot is lost', async () => {
    expect(await editedAt('17:30')).toBe('+18:19:45 -Tue 02:19:45');
  });
});

it('of two held windows that Allow had let overlap, only one is resumed under Forbid', async () => {
  const w = await windows({ cron: '0 9,10 * * *', duration: '3h' }, '08:00', { concurrencyPolicy: 'Allow' }).until(
    '10:30',
  );
  await w.edit({ suspend: true, concurrencyPolicy: 'Forbid' });
  await w.until('11:00');
  await w.edit({ suspend: undefined });
  expect((await w.until('14:00')).log).toBe('+09:00 +10:00 -10:30 -10:30 +11:00 -12:00 +12:00 -13:00');
});

describe('hard ends', () => {
  it('cut a window at endTime and at an ineligible midnight', async () => {
    const cut = windows({ ...NINE_TO_FIVE, endTime: '2027-03-01 12:00' });
    const weekend = windows({ cron: '0 20 * * *', duration: '10h', eligibleDays: ['Fri'], timeZone: 'Europe/Berlin' });
    expect([(await cut.until('Sun 00:00')).log, (await weekend.until('Sun 00:00')).log]).toEqual([
      '+09:00 -12:00',
      '+Fri 19:00 -Fri 23:00',
    ]);
    expect(cut.status.phase).toBe('Completed');
  });

  it('afterWindow leaves the objects, unhealed and blocking no slot', async () => {
    const w = await windows({ cron: '0 0,1 * * *', duration: '1h' }, '00:00', {
      retention: { afterWindow: '10m' },
    }).until('02:05');
    await w.remove(w.children[0]);
    expect((await w.until('03:00')).log).toBe('+00:00 +01:00 -01:10 -02:05');
  });
});
