import { describe, expect, it } from 'vitest';
import { CONFIG_MAP, cronResource, optOut, World } from '../support/world.ts';
import { holidays, namespace, OFFICE_HOURS, SleepWorld } from './world.ts';

const hours = (more) => ({ schedule: { ...OFFICE_HOURS.schedule, ...more } });
const NAMED = hours({ excludeCalendars: ['days-off'] });
const scalingWorld = (spec, from, others?) =>
  new SleepWorld('ScheduledScaling', { ...OFFICE_HOURS, ...spec }, [namespace('default')], from, others);

describe('when: Outside', () => {
  it.each([
    ['in working hours', {}, '12:00', 'Tue 12:00', '19:00 0, Tue 07:00 3'],
    ['at night', {}, '22:00', 'Tue 12:00', '22:00 0, Tue 07:00 3'],
    ['at the weekend', {}, 'Sat 12:00', '2027-03-08T12:00:00Z', 'Sat 12:00 0, 2027-03-08T07:00:00Z 3'],
    ['before a day off', hours({ excludeDates: ['03-02'] }), '12:00', 'Wed 12:00', '19:00 0, Wed 07:00 3'],
    ['before its endTime', hours({ endTime: '2027-03-02 01:00' }), '12:00', 'Thu 12:00', '19:00 0, Tue 01:00 3'],
    [
      'before a single window',
      { schedule: { startTime: '2027-03-02', endTime: '2027-03-03' } },
      '12:00',
      'Sun 12:00',
      '12:00 0, Tue 00:00 3, Wed 00:00 0',
    ],
    [
      'before the clocks go forward',
      hours({ timeZone: 'Europe/Berlin' }),
      '2027-03-26T12:00:00Z',
      '2027-03-29T12:00:00Z',
      '2027-03-26T18:00:00Z 0, 2027-03-29T05:00:00Z 3',
    ],
    [
      'before more windows that touch than one search passes',
      { schedule: { repeatInterval: '1m', duration: '1m', startTime: '2027-03-01', excludeDates: ['03-04'] } },
      '12:00',
      'Fri 00:01',
      'Thu 00:00 0, Fri 00:00 3',
    ],
  ])('created %s', async (_, spec, from, until, sizes) => {
    expect((await scalingWorld(spec, from).until(until)).sizes()).toBe(sizes);
  });

  it.each([
    ['longer hours in the evening', '19:30', hours({ until: '0 21 * * *' }), '19:00 0, 19:30 3, 21:00 0, Tue 07:00 3'],
    ['longer hours at night', '23:00', hours({ until: '0 21 * * *' }), '19:00 0, Tue 07:00 3'],
    ['shorter hours at night', '23:00', hours({ until: '0 17 * * *' }), '19:00 0, Tue 07:00 3'],
    ['shorter hours in the afternoon', '18:00', hours({ until: '0 17 * * *' }), '18:00 0, Tue 07:00 3'],
    ['Inside', '23:00', { when: 'Inside' }, '19:00 0, 23:00 3, Tue 07:00 0'],
  ])('follows an edit to %s', async (_, time, edit, sizes) => {
    const world = await scalingWorld({}, '12:00').until(time);
    await world.edit(edit);
    expect((await world.until('Tue 12:00')).sizes()).toBe(sizes);
  });

  it('says that windows which always touch leave no gap', async () => {
    const world = await scalingWorld({ schedule: { cron: '0 9 * * *', duration: '25h' } }, '12:00').until('Wed 12:00');
    expect([world.sizes(), world.status.phase, world.condition().reason]).toEqual(['', 'Waiting', 'NeverDue']);
  });

  it('wakes for an opt-out, and sleeps again', async () => {
    const world = await scalingWorld({}, '12:00').until('22:00');
    await world.apply(optOut('o', { targetRef: { kind: 'ScheduledScaling', name: 'office' }, duration: '2h' }));
    expect((await world.until('Tue 12:00')).sizes()).toBe('19:00 0, 22:00 3, Tue 00:00 0, Tue 07:00 3');
  });

  it.each(['maxCount', 'scheduleWindow'])('refuses %s', async (key) => {
    const world = await scalingWorld(hours({ [key]: key === 'maxCount' ? 1 : '1h' }), '22:00').until('23:00');
    expect([world.sizes(), world.condition().message]).toEqual([
      '',
      `spec.schedule.${key}: cannot be set together with when: Outside`,
    ]);
  });
});

describe('an edit of a calendar', () => {
  it.each([
    ['tomorrow is added at night', [], '22:00', ['03-02'], '19:00 0, Wed 07:00 3'],
    ['today is added at noon', [], 'Tue 12:00', ['03-02'], '19:00 0, Tue 07:00 3, Tue 12:00 0, Wed 07:00 3'],
    ['today is added in its night', [], 'Tue 22:00', ['03-02'], '19:00 0, Tue 07:00 3, Tue 19:00 0, Wed 07:00 3'],
    ['today is removed at noon', ['03-02'], 'Tue 12:00', [], '19:00 0, Tue 12:00 3, Tue 19:00 0, Wed 07:00 3'],
    ['today is removed in its night', ['03-02'], 'Tue 22:00', [], '19:00 0, Wed 07:00 3'],
  ])('takes effect at once: %s', async (_, before, time, after, sizes) => {
    const world = await scalingWorld(NAMED, '12:00', [holidays(before)]).until(time);
    await world.apply(holidays(after));
    expect((await world.until('Wed 12:00')).sizes()).toBe(sizes);
  });
});

describe('other kinds', () => {
  const schedule = { cron: '0 9 * * *', excludeCalendars: ['days-off'] };
  const template = { state: CONFIG_MAP };
  const down = { name: 'down', type: 'destroy', schedule: { cron: '0 17 * * *' } };
  const parents = [
    cronResource({ schedule: { ...schedule, duration: '8h' }, template }),
    cronResource(
      {
        schedule: { ...schedule, duration: '8h' },
        template: { state: { ...CONFIG_MAP, metadata: { namespace: 'a' } } },
      },
      {},
      'ClusterCronResource',
    ),
    cronResource({ template, schedules: [{ name: 'up', type: 'deploy', schedule }, down] }, {}, 'ScheduledEnvironment'),
  ];

  it.each(parents)(
    'a $kind skips the dates, warns as they run out, and deletes nothing for a missing calendar',
    async (parent) => {
      const world = new World(parent, { from: '09:00' });
      world.simulation.apply(namespace('a'));
      await world.apply(holidays(['2027-03-02']));
      await world.until('Wed 12:00');
      expect(world.log).toBe('+09:00 -17:00 +Wed 09:00');
      expect([world.condition().status, world.condition('CalendarsCurrent').reason]).toEqual([
        'True',
        'DatesRunningOut',
      ]);
      await world.remove(holidays([]));
      await world.until('Wed 16:00');
      expect([world.names.length > 0, world.log, world.condition().reason]).toEqual([
        true,
        '+09:00 -17:00 +Wed 09:00',
        'CalendarNotFound',
      ]);
    },
  );
});
