import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { namespace, OFFICE_HOURS, SleepWorld } from '../cluster-scaling/world.ts';

describe.each([
  ['ScheduledScaling', {}],
  ['ClusterScheduledScaling', { namespaceSelector: { matchLabels: { env: 'dev' } } }],
])('a %s with wakeOnVisit', (kind, more) => {
  const atNight = (settings) => {
    const spec = { ...OFFICE_HOURS, ...more, wakeOnVisit: { duration: '2h' } };
    return new SleepWorld(kind, spec, [namespace('default')], '12:00', [], settings).until('22:00');
  };

  test('says that there is no wake server until it is installed, and sleeps all the same', async () => {
    const settings = { ...DEFAULT_SETTINGS, wakeServer: false };
    const world = await atNight(settings);
    expect(world.condition('WakePageAvailable')).toMatchObject({
      status: 'False',
      reason: 'NoWakeServer',
      message: expect.stringContaining('--wake'),
      lastTransitionTime: '2027-03-01T12:00:00Z',
    });
    expect(world.condition().status).toBe('True');

    settings.wakeServer = true;
    await world.until('Tue 12:00');
    expect(world.condition('WakePageAvailable')).toBeUndefined();
    expect(world.sizes()).toBe('19:00 0, Tue 07:00 3');
  });

  test('stops saying so when wakeOnVisit is removed', async () => {
    const world = await atNight({ ...DEFAULT_SETTINGS, wakeServer: false });
    await world.edit({ wakeOnVisit: undefined });
    await world.until('22:01');
    expect(world.condition('WakePageAvailable')).toBeUndefined();
  });
});
