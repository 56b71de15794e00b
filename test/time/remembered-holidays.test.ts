import { describe, expect, it } from 'vitest';
import { holidays, namespace, OFFICE_HOURS, policyWorld, SleepWorld } from '../cluster-scaling/world.ts';
import { deployment, nights, operate, ours } from '../operate/world.ts';
import { CONFIG_MAP, cronResource, World } from '../support/world.ts';

const excludeCalendars = ['days-off'];
const schedule = { ...OFFICE_HOURS.schedule, excludeCalendars };
const WEDNESDAY_OFF = holidays(['2027-03-03', '2030-01-01']);
const DAILY = { cron: '0 9 * * *', excludeCalendars };
const template = { state: CONFIG_MAP };
const down = { name: 'down', type: 'destroy', schedule: { cron: '0 17 * * *' } };
const environment = (up) =>
  cronResource(
    { template, schedules: [{ name: 'up', type: 'deploy', schedule: up }, down] },
    {},
    'ScheduledEnvironment',
  );

describe.each([
  ['is deleted', 'CalendarNotFound', (w) => w.remove(WEDNESDAY_OFF)],
  ['gets a wrong date', 'InvalidCalendar', (w) => w.apply(holidays(['2027-02-29']))],
])('when its calendar %s', (_, reason, damage) => {
  it.each([
    [
      'ScheduledScaling',
      () =>
        new SleepWorld('ScheduledScaling', { ...OFFICE_HOURS, schedule }, [namespace('default')], '12:00', [
          WEDNESDAY_OFF,
        ]),
    ],
    ['ClusterScheduledScaling', () => policyWorld({ schedule }, [namespace('default')], '12:00', [WEDNESDAY_OFF])],
  ])('a %s goes on with the last valid dates, and is not ready until it is repaired', async (_, create) => {
    const w = await create().until('22:00');
    await damage(w);
    expect((await w.until('Thu 12:00')).sizes()).toBe('19:00 0, Tue 07:00 3, Tue 19:00 0, Thu 07:00 3');
    expect(w.condition()).toMatchObject({ status: 'False', reason, message: expect.stringContaining('days-off') });
    await w.apply(WEDNESDAY_OFF);
    expect([w.condition().status, w.condition('CalendarsCurrent').status]).toEqual(['True', 'True']);
  });

  it.each([cronResource({ schedule: { ...DAILY, duration: '8h' }, template }), environment(DAILY)])(
    'so does a $kind',
    async (parent) => {
      const w = new World(parent, { from: '09:00' });
      await w.apply(WEDNESDAY_OFF);
      await damage(await w.until('12:00'));
      expect((await w.until('Thu 12:00')).log).toBe('+09:00 -17:00 +Tue 09:00 -Tue 17:00 +Thu 09:00');
      expect(w.condition()).toMatchObject({ status: 'False', reason });
    },
  );

  it("a MaintenanceWindow's gate stays closed, even if the environment remembers the dates", async () => {
    const w = new World(environment(DAILY), { from: '09:00' });
    w.simulation.apply(ours('MaintenanceWindow', 'days', { schedule: { ...DAILY, scheduleWindow: '6h' } }));
    await w.apply(WEDNESDAY_OFF);
    await damage(await w.until('10:00'));
    await w.edit({ template: { state: { ...CONFIG_MAP, data: { a: 'changed' } } } });
    const { data } = (await w.until('11:00')).children.find(({ kind }) => kind === 'ConfigMap');
    expect([data, w.condition().status]).toEqual([CONFIG_MAP.data, 'False']);
  });
});

it('wakes and pauses a schedule whose calendar is gone', async () => {
  const world = await operate([WEDNESDAY_OFF, nights({ when: 'Outside', schedule }), deployment('web')], '21:00');
  const replicas = () => world.all('Deployment')[0].spec.replicas;
  world.simulation.cluster.delete(WEDNESDAY_OFF);
  await world.until('21:10');
  expect([(await world.cli('wake nights --for 1h')).code, replicas()]).toEqual([0, 3]);
  await world.until('23:00');
  expect([replicas(), (await world.cli('status --check')).code]).toEqual([0, 1]);
  expect((await world.cli('pause nights --yes')).code).toBe(0);
  await world.until('23:01');
  expect(replicas()).toBe(3);
});

it('remembers the yearly and the next dates of a long calendar, and forgets one that is no longer named', async () => {
  const everyOtherDay = Array.from({ length: 900 }, (_, index) => new Date(Date.UTC(2025, 0, 1 + 2 * index)));
  const dates = [...everyOtherDay.map((day) => day.toISOString().slice(0, 10)).reverse(), '12-25'];
  const w = new World(cronResource({ schedule: DAILY }));
  await w.apply(holidays(dates));
  const [{ dates: remembered }] = w.status.calendars;
  expect(remembered).toHaveLength(100);
  expect(remembered).toEqual(expect.arrayContaining(['12-25', '2027-03-02', '2027-07-02']));
  await w.edit({ schedule: { cron: '0 9 * * *' } });
  expect(w.status.calendars).toBeUndefined();
});
