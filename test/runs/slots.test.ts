import { describe, expect, it } from 'vitest';
import { at, CONFIG_MAP, cronResource, JOB, MINUTE, short, World, world } from '../support/world.ts';

const starts = (w) =>
  w.events
    .filter(({ action }) => action === 'create')
    .map(({ time }) => short(time))
    .join(' ');

describe('schedule types, created on Monday at 08:10', () => {
  it.each([
    [{ cron: '0 9,10 * * 1' }, '12:00', '09:00 10:00'],
    [{ crons: ['0 9 * * *', '30 9 * * *', '0 9 * * 1'] }, '12:00', '09:00 09:30'],
    [{ cron: '@every 90m' }, '12:00', '09:40 11:10'],
    [{ repeatInterval: '90m' }, '12:00', '09:40 11:10'],
    [{ repeatInterval: '90m', startTime: '2027-03-01 09:00' }, '12:00', '09:00 10:30 12:00'],
    [{ repeatInterval: '90m', startTime: '2027-03-01 07:00' }, '11:00', '08:30 10:00'],
    [{ scheduleType: 'Repeat' }, '10:30', '09:10 10:10'],
    [{}, '10:30', '09:10 10:10'],
    [{ scheduleType: 'Daily' }, 'Wed 12:00', 'Tue 08:10 Wed 08:10'],
    [{ scheduleType: 'Weekly' }, '2027-03-10', '2027-03-08T08:10:00Z'],
    [{ scheduleType: 'Once', startTime: '2027-03-02T09:00:00+01:00' }, 'Sun 00:00', 'Tue 08:00'],
    [{ scheduleType: 'Once', startTime: '2027-03-01 08:00' }, 'Sun 00:00', ''],
    [{ scheduleType: 'Immediately', cron: '0 * * * *' }, '10:30', '08:10 09:00 10:00'],
    [{ scheduleType: 'Immediately', repeatInterval: '2h' }, '11:00', '08:10 10:10'],
    [{ scheduleType: 'Immediately', startTime: '2027-03-01 09:00' }, '10:30', '09:00 10:00'],
    [{ scheduleType: 'ImmediatelyOnce' }, 'Sun 00:00', '08:10'],
    [{ cron: '0 * * * *', startTime: '2027-03-01 10:00', endTime: '2027-03-01 12:00' }, 'Tue 00:00', '10:00 11:00'],
    [{ cron: '0 * * * *', maxCount: 2 }, 'Tue 00:00', '09:00 10:00'],
    [{ cron: '0 9 * * *', eligibleDays: ['tue', 'FRIDAY'] }, 'Sun 23:00', 'Tue 09:00 Fri 09:00'],
    [{ cron: '0 9 * * *', excludeDates: ['03-01', '2027-03-03..2027-03-06'] }, 'Sun 23:00', 'Tue 09:00 Sun 09:00'],
  ])('%j', async (schedule, until, expected) => {
    expect(starts(await world({ schedule }, { from: '08:10', jobDuration: MINUTE }).until(until))).toBe(expected);
  });

  it('says why a Once in the past did not run', async () => {
    const w = await world({ schedule: { scheduleType: 'Once', startTime: '2027-02-01' } }).until('01:00');
    expect(w.status.phase).toBe('Completed');
    expect(w.condition().message).toContain('before the schedule was created');
  });

  it('sleeps for good on a day that never comes', async () => {
    const w = await world({ schedule: { cron: '0 0 30 2 *' } }).until('2030-01-01');
    expect(w.condition()).toMatchObject({ status: 'True', reason: 'NeverDue' });
    expect(w.statusWrites).toBe(1);
  });
});

describe('after downtime', () => {
  it('runs only the latest slot, with one Missed entry for the rest', async () => {
    const w = await world({ schedule: { cron: '* * * * *' } }, { from: '00:00:30' }).until('00:00:40');
    await w.downUntil('2037-03-01T00:00:20Z');
    expect(w.names).toEqual(['s-20370301-0000']);
    expect(w.status.history).toMatchObject([
      { outcome: 'Missed', scheduledTime: '2027-03-01T00:01:00Z', throughTime: '2037-02-28T23:59:00Z' },
    ]);
    expect(w.condition('LastRunSucceeded')).toMatchObject({ status: 'False', reason: 'Missed' });
  });

  it('gives the latest slot an entry of its own if it is too late as well', async () => {
    const w = await world({ schedule: { cron: '0 * * * *', scheduleWindow: '5m' } }, { from: '00:30' }).until('00:31');
    await w.downUntil('05:10');
    expect(w.status.history).toMatchObject([
      { outcome: 'Missed', message: expect.stringContaining('scheduleWindow of 5m') },
      { outcome: 'Missed', throughTime: '2027-03-01T04:00:00Z' },
    ]);
  });

  it.each([
    ['09:10', '+09:10', []],
    ['09:10:01', '', ['09:00 Missed']],
  ])('starts within scheduleWindow, and no later: back at %s', async (back, log, history) => {
    const w = await world({ schedule: { cron: '0 9 * * *', scheduleWindow: '10m' } }).until('08:00');
    await w.downUntil(back);
    expect([w.log, w.history]).toEqual([log, history]);
  });

  it('counts a late run’s timeout from its own start, and gives it the slot’s times', async () => {
    const state = { ...CONFIG_MAP, data: { at: '${run.startTime}' } };
    const w = await world({
      schedule: { cron: '0 9 * * *' },
      template: { state },
      completionCriteria: { timeout: '30m' },
    }).until('08:00');
    await w.downUntil('11:00');
    expect(w.children[0].data.at).toBe('2027-03-01T09:00:00Z');
    expect(w.condition().status).toBe('True');
    expect((await w.until('12:00')).log).toBe('+11:00 -11:30');
  });

  it('starts nothing on an excluded day', async () => {
    const w = await world({ schedule: { cron: '0 23 * * *', excludeDates: ['03-02'] } }).until('22:00');
    await w.downUntil('Tue 01:00');
    expect([w.log, w.history]).toEqual(['', ['23:00 Missed']]);
  });

  it('does not count missed slots towards maxCount', async () => {
    const w = await world(
      { schedule: { cron: '0 * * * *', maxCount: 2, scheduleWindow: '1m' } },
      { from: '00:30', jobDuration: MINUTE },
    ).until('00:31');
    await w.downUntil('03:30');
    expect(starts(await w.until('09:00'))).toBe('04:00 05:00');
    expect(w.status).toMatchObject({ phase: 'Completed', runCount: 2 });
  });
});

describe('a slot runs once', () => {
  it('inside its scheduleWindow', async () => {
    const w = await world(
      { schedule: { cron: '35 5 * * *', timeZone: 'Etc/GMT-1', scheduleWindow: '2h' }, retention: { ttl: '1m' } },
      { jobDuration: MINUTE },
    ).until('05:00');
    await w.downUntil('05:39');
    expect(w.log).toBe('+04:35 -04:37');
  });

  it('when it is edited to a time that has passed', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' } }, { jobDuration: MINUTE }).until('11:00');
    await w.edit({ schedule: { cron: '0 10 * * *' } });
    expect(starts(await w.until('Tue 12:00'))).toBe('09:00 Tue 10:00');
  });

  it('when a TTL removes its Job', async () => {
    const state = { ...JOB, spec: { ...JOB.spec, ttlSecondsAfterFinished: 0 } };
    const w = await world({ schedule: { cron: '0 9 * * *' }, template: { state } }, { jobDuration: MINUTE }).until(
      '23:00',
    );
    expect([w.log, w.history]).toEqual(['+09:00 -09:01', ['09:00 Succeeded']]);
  });

  it('when staggering is turned on just after it', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' } }, { jobDuration: 1000 }).until('09:00:02');
    await w.edit({ schedule: { cron: '0 9 * * *', staggered: { enabled: true, maxInterval: '10h' } } });
    expect(w.status.cursor.staggerSeconds).toBeGreaterThan(2);
    expect(starts(await w.until('23:59'))).toBe('09:00');
  });

  it('when a shorter stagger gives its instant to the next slot, and does not call the open window skipped', async () => {
    const schedule = { cron: '*/10 * * * *', duration: '5m' };
    const staggered = { maxInterval: '1291s' };
    const w = await world({ schedule: { ...schedule, staggered } }, { from: '00:06' }).until('00:12');
    expect(w.status.cursor.staggerSeconds).toBe(600);
    await w.edit({ schedule });
    expect([w.names, w.history, w.status.counts]).toEqual([['s-20270301-0010'], [], undefined]);
    await w.until('00:21');
    expect([w.log, w.history, w.status.counts]).toEqual(['+00:10 -00:15 +00:20', ['00:10 Ended'], { ended: 1 }]);
  });

  it('while no status can be stored', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' }, retention: { ttl: '1s' } }, { jobDuration: MINUTE }).until(
      '08:00',
    );
    w.refuse('updateStatus');
    await w.until('10:00');
    await w.edit({ suspend: true });
    await w.edit({ suspend: false });
    w.allow();
    await w.until('12:00');
    expect([starts(w), w.history, w.names]).toEqual(['09:00', ['09:00 Succeeded'], []]);
  });

  it('and ImmediatelyOnce still gets its turn once a wrong schedule is put right', async () => {
    const w = await world({ schedule: { scheduleType: 'ImmediatelyOnce', timeZone: 'BST' } }).until('01:00');
    await w.edit({ schedule: { scheduleType: 'ImmediatelyOnce' } });
    await w.edit({ schedule: { scheduleType: 'ImmediatelyOnce', timeZone: 'Europe/London' } });
    expect(w.log).toBe('+01:00');
  });
});

describe('objects that do not appear', () => {
  it('turn Ready unknown after 30 s and false after 35 s, are still asked for, and start the run when they come', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' } }).until('08:00');
    w.refuse('create');
    await w.until('09:00:29');
    expect(w.statusWrites).toBe(1);
    await w.until('09:00:30');
    expect(w.condition()).toMatchObject({ status: 'Unknown', reason: 'ObjectsMissing' });
    await w.until('09:00:35');
    expect(w.condition()).toMatchObject({ status: 'False', reason: 'ObjectsMissing' });
    expect(w.condition().message).toMatch(/Job.batch\/s-20270301-0900.*kubectl describe cronresource s/);
    expect(w.status.runCount).toBe(0);
    w.allow();
    await w.until('09:02');
    expect([w.condition().status, w.status.runCount]).toEqual(['True', 1]);
  });

  it.each([
    [{ cron: '0 9 * * *', scheduleWindow: '10m' }, '09:10', '09:10:01'],
    [{ cron: '0 9 * * *', duration: '1h' }, '09:59:59', '10:00'],
    [{ cron: '0 9,11 * * *' }, '10:59:59', '11:00'],
  ])('are Missed in the end: %j', async (schedule, notYet, missedBy) => {
    const w = world({ schedule });
    w.refuse('create');
    expect((await w.until(notYet)).history).toEqual([]);
    expect((await w.until(missedBy)).history).toEqual(['09:00 Missed']);
  });

  it('leave someone else’s object of that name alone, and take the name when it is free', async () => {
    const w = world({ schedule: { cron: '0 9 * * *' } });
    const theirs = await w.apply({ ...JOB, metadata: { name: 's-20270301-0900' } });
    expect((await w.until('09:05')).condition().reason).toBe('ObjectsMissing');
    await w.remove(theirs);
    expect((await w.until('09:06')).status.phase).toBe('Active');
  });
});

describe('status writes', () => {
  it('are none while waiting, and one to start a run', async () => {
    const w = await world({ schedule: { cron: '0 9 * * 5' } }).until('00:01');
    await w.until('Fri 08:59');
    expect(w.statusWrites).toBe(1);
    await w.until('Fri 09:01');
    expect(w.statusWrites).toBe(2);
  });

  it('are one to start and one to finish each later run', async () => {
    const w = await world({ schedule: { cron: '0 * * * *' } }, { jobDuration: MINUTE }).until('03:30');
    const before = w.statusWrites;
    expect((await w.until('05:30')).statusWrites - before).toBe(4);
  });
});

describe('run-now', () => {
  it('starts one extra run for each new value, outside maxCount', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *', maxCount: 1 } }, { jobDuration: MINUTE }).until('07:00');
    await w.runNow('a');
    await w.until('10:00');
    await w.runNow('a');
    await w.until('10:30');
    await w.runNow('b');
    expect(starts(await w.until('Wed 00:00'))).toBe('07:00 09:00 10:30');
    expect(w.status).toMatchObject({ runCount: 3, manualRunCount: 2, lastScheduleTime: '2027-03-01T09:00:00Z' });
  });

  it.each([
    ['Forbid', '+09:00'],
    ['Replace', '+09:00 -09:10 +09:10'],
    ['Allow', '+09:00 +09:10'],
  ])('follows %s', async (concurrencyPolicy, log) => {
    const w = await world({ schedule: { cron: '0 9 * * *' }, concurrencyPolicy }).until('09:10');
    await w.runNow('a');
    expect(w.log).toBe(log);
  });

  it('does nothing while suspended, nor on the resume', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' }, suspend: true }).until('01:00');
    await w.runNow('a');
    await w.edit({ suspend: false });
    expect([w.log, w.history]).toEqual(['', ['01:00 Skipped']]);
  });

  it('opens a window of the usual length', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *', duration: '1h' } }).until('02:00');
    await w.runNow('a');
    expect((await w.until('11:00')).log).toBe('+02:00 -03:00 +09:00 -10:00');
  });
});

it('gives a ClusterCronResource Namespaces, and objects in any namespace', async () => {
  const resources = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { namespace: 'x' } },
    ...['a', 'b'].map((namespace) => ({ ...CONFIG_MAP, metadata: { name: 'c', namespace } })),
  ];
  const w = await new World(
    cronResource(
      { schedule: { cron: '0 9 * * *', duration: '1h' }, template: { resources } },
      {},
      'ClusterCronResource',
    ),
  ).until('09:30');
  expect(w.children.map(({ metadata }) => metadata.namespace)).toEqual([undefined, 'a', 'b']);
  expect(Date.parse(w.status.active[0].endTime)).toBe(at('10:00'));
  expect((await w.until('10:00')).names).toEqual([]);
});
