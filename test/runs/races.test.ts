import { describe, expect, it } from 'vitest';
import { CONFIG_MAP, JOB, MINUTE, named, optOut, world } from '../support/world.ts';

const created = ({ log }) => log.split(' ').filter((event) => event.startsWith('+'));

describe('while no status can be stored', () => {
  it('the Job of a closed window stays, so that an edit cannot run it again', async () => {
    const w = world({ schedule: { cron: '0 9 * * *', duration: '1h' } }, { jobDuration: MINUTE });
    await w.until('08:00');
    w.refuse('updateStatus');
    await w.until('10:30');
    w.allow();
    await w.edit({ schedule: { cron: '0 9 * * *', duration: '2h' } });
    await w.until('12:00');
    expect(created(w)).toEqual(['+09:00']);
    expect(w.names).toEqual([]);
  });

  it('only the run that the status has stored starts, and a run-now waits until it can be stored', async () => {
    const w = await world({ schedule: { cron: '0 * * * *' } }, { from: '00:10', jobDuration: MINUTE }).until('00:20');
    w.refuse('updateStatus');
    await w.until('01:10');
    await w.runNow('1');
    expect(created(await w.until('01:50'))).toEqual(['+01:00']);
    w.allow();
    await w.downUntil('01:55');
    expect([created(w), w.history]).toEqual([['+01:00', '+01:55'], ['01:00 Succeeded']]);
  });

  it('an edit starts no run, and the stored run starts only if its slot is still in the schedule', async () => {
    const w = await world({ schedule: { cron: '0 * * * *' } }, { from: '00:10' }).until('00:20');
    w.refuse('updateStatus');
    await w.edit({ schedule: { cron: '30 * * * *' } });
    expect((await w.until('01:40')).names).toEqual([]);
  });
});

describe('a status from before a window was rejoined, which a sync of a stale parent stores again,', () => {
  const schedule = { cron: '0 9,10 * * *', duration: '90m' };

  async function rejoined(concurrencyPolicy) {
    const w = await world({ schedule, concurrencyPolicy }, { jobDuration: 5 * MINUTE }).until('09:01');
    await w.edit({ suspend: true });
    const left = w.status;
    await w.edit({ suspend: false });
    return { w, left, running: w.status };
  }

  it.each([
    ['Forbid', '-10:30'],
    ['Allow', '+10:00 -10:30 -11:30'],
    ['Extend', '-11:30'],
  ])('does not let the next slot cut it short under %s', async (policy, rest) => {
    const { w, left } = await rejoined(policy);
    await w.until('09:59');
    w.cluster.updateStatus({ ...w.parent, status: left });
    await w.downUntil('10:00');
    expect((await w.until('12:00')).log).toBe(`+09:00 -09:01 +09:01 ${rest}`);
  });

  it('does not bring it back beside the run that has replaced it', async () => {
    const { w, running } = await rejoined('Replace');
    await w.until('10:01');
    const { lastScheduleTime, cursor } = w.status;
    await w.setStatus(w.parent, { ...running, lastScheduleTime, cursor });
    expect((await w.until('12:00')).log).toBe('+09:00 -09:01 +09:01 -10:00 +10:00 -11:30');
  });
});

it('an edit that lengthens a window, and is first seen after the old end, deletes nothing', async () => {
  const schedule = { cron: '0 9,10 * * *', duration: '1h' };
  const w = await world({ schedule, template: { state: CONFIG_MAP } }).until('09:30');
  w.simulation.apply({ ...w.parent, spec: { ...w.parent.spec, schedule: { ...schedule, duration: '90m' } } });
  await w.downUntil('10:00:10');
  expect((await w.until('12:00')).log).toBe('+09:00 -10:30');
});

it('a backfill of a later slot does not keep a window from being rejoined', async () => {
  const w = world({ schedule: { cron: '0 9 * * *' } }, { from: '10:00', jobDuration: MINUTE });
  await w.annotate('backfill', { id: 'a', from: '2027-03-01', to: '2027-03-01' });
  await w.until('10:10');
  await w.edit({ schedule: { cron: '0 8 * * *', duration: '8h' }, template: { state: CONFIG_MAP } });
  await w.until('11:00');
  await w.edit({ suspend: true });
  await w.until('12:00');
  await w.edit({ suspend: false });
  expect((await w.until('17:00')).log).toBe('+10:00 +10:10 -10:10 -11:00 +12:00 -16:00');
});

it('a kept object does not bring back a run-now that has left the history', async () => {
  const kept = named(CONFIG_MAP, 'data', { 'cronresource.io/keep': 'true' });
  const schedule = { cron: '0 * * * *' };
  const w = world({ schedule, template: { resources: [JOB, kept] } }, { from: '00:10', jobDuration: MINUTE });
  await w.runNow('1');
  await w.until('12:30');
  expect(w.status).toMatchObject({ runCount: 13, manualRunCount: 1 });
});

it('a stagger that is lengthened twice does not bring a slot round again', async () => {
  const staggered = (maxInterval) => ({ schedule: { cron: '0 9 * * *', staggered: { enabled: true, maxInterval } } });
  const offsets = [];
  for (const maxInterval of ['1h', '2h', '3h', '5h', '7h', '11h']) {
    const { status } = await world(staggered(maxInterval)).until('00:00');
    offsets.push({ maxInterval, seconds: status.cursor.staggerSeconds });
  }
  offsets.sort((a, b) => a.seconds - b.seconds);
  const w = world({ schedule: { cron: '0 9 * * *' } }, { jobDuration: 1000 });
  await w.until('09:00:05');
  for (const { maxInterval } of offsets) await w.edit(staggered(maxInterval));
  await w.until('Tue 08:00');
  expect(created(w)).toEqual(['+09:00']);
});

it('a run is not kept for having an index that is ahead of the count', async () => {
  const w = world({ schedule: { cron: '0 * * * *' }, concurrencyPolicy: 'Allow' }, { from: '00:10' });
  await w.until('02:10');
  await w.setStatus(w.parent, { ...w.status, runCount: 1 });
  await w.finish(w.children[0]);
  expect(w.names).toEqual(['s-20270301-0200']);
});

describe('a window that opens inside an opt-out', () => {
  const skipped = async () => {
    const schedule = { cron: '0 9 * * *', duration: '1h' };
    const w = world(
      { schedule, template: { state: CONFIG_MAP }, optOutOptions: { allowOptOut: true } },
      { from: '08:30' },
    );
    await w.apply(optOut('morning', { duration: '3h' }));
    return w;
  };

  it('is forgotten as it closes, not at the next sync', async () => {
    const w = await skipped();
    await w.until('09:20');
    await w.apply(optOut('other', { duration: '1m' }));
    await w.until('10:00');
    expect(w.status.cursor.deferredTime).toBeUndefined();
  });

  it('is joined afterwards if an edit has opened it again', async () => {
    const w = await skipped();
    await w.until('10:30');
    await w.edit({ schedule: { cron: '0 9 * * *', duration: '4h' } });
    await w.until('14:00');
    expect(w.log).toBe('+11:30 -13:00');
  });
});

it('does not wait to join a skipped window once an edit has used up maxCount', async () => {
  const schedule = { cron: '0 * * * *', duration: '30m' };
  const w = await world({ schedule, optOutOptions: { allowOptOut: true } }).until('00:40');
  await w.apply(optOut('brief', { duration: '40m' }));
  await w.until('01:10');
  await w.edit({ schedule: { ...schedule, maxCount: 1 } });
  expect(w.status.phase).toBe('Completed');
  expect((await w.until('03:00')).log).toBe('+00:00 -00:30');
});

it('a run-now does not take over a window that closed before the edit that brought it', async () => {
  const schedule = { cron: '0 9 * * *', duration: '8h' };
  const w = await world({ schedule, concurrencyPolicy: 'Extend', template: { state: CONFIG_MAP } }).until('00:10');
  await w.runNow('1');
  await w.until('01:30');
  await w.edit({ schedule: { cron: '0 * * * *', duration: '10m' } });
  expect(w.status.lastScheduleTime).toBeUndefined();
  await w.edit({ schedule });
  expect((await w.until('08:30')).log).toBe('+00:10 -08:10');
});

it('an opt-out leaves the finished Job of a run-now until its window closes', async () => {
  const spec = {
    schedule: { cron: '0 9 * * *', duration: '1h' },
    completionCriteria: { selector: { selectorTerms: [{ matchConditions: [{ type: 'Complete' }] }] } },
    optOutOptions: { allowOptOut: true },
  };
  const w = await world(spec, { jobDuration: MINUTE }).until('01:00');
  await w.runNow('1');
  await w.until('01:10');
  expect(w.status.retained).toMatchObject([{ outcome: 'Succeeded' }]);
  await w.apply(optOut('night', { duration: '3h' }));
  expect((await w.until('03:00')).log).toBe('+01:00 -02:00');
});

it('Replace gives a new Job 30 s to appear before it replaces its run, because the Job may exist', async () => {
  const template = { resources: [JOB, CONFIG_MAP] };
  const w = await world({ schedule: { cron: '0 9 * * *' }, concurrencyPolicy: 'Replace', template }).until('08:00');
  // To the hook, a refused Job looks like one that the cache does not show yet.
  w.refuse('create', ({ kind }) => kind === 'Job');
  await w.until('09:00:10');
  await w.runNow('1');
  expect((await w.until('09:00:50')).log).toBe('+09:00 -09:00:30 +09:00:30');
});

it('a stagger that is turned on and off again leaves no slot out', async () => {
  const hourly = { cron: '0 * * * *' };
  const w = await world({ schedule: hourly }, { from: '00:30', jobDuration: 1000 }).until('01:10');
  await w.edit({ schedule: { ...hourly, staggered: { enabled: true, maxInterval: '10h' } } });
  expect(w.status.cursor.staggerSeconds).toBeGreaterThan(3600);
  await w.edit({ schedule: hourly });
  expect(created(await w.until('03:10'))).toEqual(['+01:00', '+02:00', '+03:00']);
});

it('after an outage, Extend gives no slot to a window that has timed out meanwhile', async () => {
  const w = await world({
    schedule: { cron: '0 * * * *', duration: '90m' },
    concurrencyPolicy: 'Extend',
    completionCriteria: { timeout: '100m' },
    template: { state: CONFIG_MAP },
  }).until('00:10');
  await w.downUntil('03:10');
  expect(w.names).toEqual(['s-20270301-0300']);
});
