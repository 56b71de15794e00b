import { describe, expect, it } from 'vitest';
import { DEFAULT_CHILD_KINDS } from '../../src/api/child-kinds.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { optOut } from '../support/world.ts';
import { ENVIRONMENT, ScalingWorld, SignalWorld, SLEEP } from './world.ts';

const hourly = (spec = {}, options = {}) =>
  new SignalWorld({ schedule: { cron: '0 * * * *' }, ...spec }, { from: '00:30', ...options });

describe.each([
  ['as syncs come', (w) => w],
  ['with every status write lost once', (w) => w.repeatSyncs()],
])('%s', (_, disturb) => {
  it('tells once of a run that started, succeeded, failed, was skipped or was missed', async () => {
    const w = disturb(hourly({ schedule: { cron: '0 * * * *', scheduleWindow: '5m' } }));
    await (await w.until('01:10')).finishRun(true);
    await (await w.until('03:10')).finishRun(false);
    await w.until('03:20');
    await w.downUntil('04:30');
    await w.until('04:40');
    expect(w.told).toEqual([
      '01:00 Started',
      '01:10 Succeeded',
      '02:00 Started',
      '03:00 Skipped!',
      '03:10 Failed!',
      '04:30 Missed!',
    ]);
  });

  it("tells of an environment's rollouts, sleeps and wakes, day after day", async () => {
    const w = disturb(new SignalWorld(ENVIRONMENT.spec, { kind: ENVIRONMENT.kind, from: '09:00' }));
    await w.until('Tue 21:00');
    expect(w.told).toEqual(['09:00 RolledOut', '20:00 Destroyed', 'Tue 08:00 Deployed', 'Tue 20:00 Destroyed']);
  });

  it('does not say that objects are being rolled out while the environment is destroyed', async () => {
    const w = new SignalWorld(ENVIRONMENT.spec, { kind: ENVIRONMENT.kind, from: '09:00' });
    await w.until('21:00');
    await w.edit({ template: { state: { apiVersion: 'v1', kind: 'ConfigMap', data: { version: '2' } } } });
    await w.until('21:05');
    expect(w.creates.filter(({ reason }) => reason === 'RolledOut').map(({ message }) => message)).toEqual([
      expect.stringContaining('its objects are being rolled out'),
      expect.stringContaining('its objects are created at the next deploy'),
    ]);
  });

  it('tells of each opt-out, and each sleep after it, though they read the same', async () => {
    const w = disturb(new ScalingWorld(SLEEP.spec, { from: '19:00' }));
    for (const time of ['21:00', '23:00']) {
      await w.until(time);
      const request = await w.apply(optOut('o', { duration: '1h', targetRef: { kind: SLEEP.kind, name: 's' } }));
      await w.until(time.replace(':00', ':30'));
      await w.remove(request);
    }
    await w.until('23:40');
    expect(w.told).toEqual([
      ...['20:00 Asleep', '21:00 OptOutActive', '21:00 Awake', '21:30 Asleep'],
      ...['23:00 OptOutActive', '23:00 Awake', '23:30 Asleep'],
    ]);
  });
});

it('names the parent, the run and the reason of a refusal', async () => {
  const w = hourly({ optOutOptions: { allowOptOut: true, maxAllowedDuration: '1h' } });
  await w.apply(optOut('long', { duration: '2h' }));
  const [event] = w.creates.filter(({ kind }) => kind === 'Event');
  expect(event).toMatchObject({
    metadata: { namespace: 'default' },
    involvedObject: { kind: 'CronResource', name: 's', namespace: 'default', uid: w.parent.metadata.uid },
    reason: 'OptOutRejected',
    message: 'long: its duration, 2h, is over the maxAllowedDuration of 1h',
  });
});

it("asks for no Event in the sync that creates a run, and keeps the Event's time", async () => {
  const w = await hourly({ schedule: { cron: '0 * * * *', scheduleWindow: '50m' } }).until('00:40');
  const syncs = [[]];
  w.cluster.watch(({ before, after }) => before || syncs.at(-1).push(after.reason ?? after.kind));
  // Each sync ends by reading its parent.
  const { writer } = w.simulation;
  const get = (object) => syncs.push([]) && writer.get(object);
  const [create, updateStatus] = ['create', 'updateStatus'].map((verb) => (object) => writer[verb](object));
  w.simulation.writer = { get, create, updateStatus };
  await w.downUntil('02:10');
  expect(syncs.filter((one) => one.length > 0)).toEqual([['Job'], ['Missed', 'Started']]);
  expect(w.status.heldEvents).toBeUndefined();
});

it('tells why a run is not ready while its create is still refused', async () => {
  const w = hourly();
  w.refuse('create', ({ kind }) => kind === 'Job');
  expect((await w.until('01:02')).told).toEqual(['01:00:35 NotReady!']);
});

it('costs a run no status write, and goes on when Events are refused', async () => {
  const [on, off, refused] = [hourly(), hourly({}, { settings: DEFAULT_SETTINGS }), hourly()];
  refused.refuse('create', ({ kind }) => kind === 'Event');
  for (const w of [on, off, refused]) await (await w.until('01:10')).finishRun(true);
  expect([on.statusWrites, refused.status]).toEqual([off.statusWrites, off.status]);
  expect([on.told.length, off.told, refused.told]).toEqual([2, [], []]);
});

it('writes none where Event is an enabled kind', async () => {
  const kinds = [...DEFAULT_CHILD_KINDS, { apiVersion: 'v1', kind: 'Event', plural: 'events', namespaced: true }];
  const w = await hourly({}, { kinds }).until('01:10');
  expect([w.status.runCount, w.told]).toEqual([1, []]);
});

it('tells of twenty things at once at most, warnings first', async () => {
  const w = hourly({ optOutOptions: { allowOptOut: true, maxAllowedDuration: '1h' } });
  for (let index = 10; index < 40; index++)
    w.simulation.apply(optOut(`o${index}`, { duration: index < 39 ? '1h' : '2h' }));
  await w.settle();
  expect([w.told.length, w.told[0]]).toEqual([20, '00:30 OptOutRejected!']);
});
