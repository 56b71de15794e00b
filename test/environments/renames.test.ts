import { describe, expect, it } from 'vitest';
import { configMap, deploy, destroy, iso, World } from './world.ts';

const version = (a) => ({ template: { state: configMap('a', { a }) } });
const optOut = (world, scheduleName, length, name = 'o') =>
  world.put('ScheduleOptOut', name, {
    targetRef: { kind: 'ScheduledEnvironment', name: 'app' },
    scheduleName,
    ...length,
  });
const phases = (world, ...times) => times.map((time) => world.runTo(time).settle().status.phase);

describe('a renamed destroy schedule', () => {
  const down = (name, more = {}) =>
    destroy(name, '0 22 * * 5', { optOutOptions: { allowOptOut: true, maxAllowedTimes: 1 }, ...more });
  const own = (schedule) => new World({ ...version('1'), schedules: [schedule] }).runTo('Fri 21:00');
  const share = (world, ...schedules) =>
    world.put('CronResourceTemplate', 't', { ...version('1').template, schedules });
  const shared = (schedule) => share(new World({ template: { objectReference: { objectName: 't' } } }), schedule);

  it.each(['Fri 21:30', 'Fri 23:00'])('is put off until its opt-out ends (renamed on %s)', (time) => {
    const world = optOut(own(down('down')), 'down', { duration: '12h' }).runTo(time);
    world.edit({ schedules: [down('weekend')] });
    expect(phases(world, 'Sat 08:59:59', 'Sat 09:00')).toEqual(['Deployed', 'Destroyed']);
  });

  it('keeps the opt-out through a lost status write, a second rename and an edit of its times', () => {
    const world = optOut(own(down('down')), 'down', { duration: '12h' }).settle();
    world.edit({ schedules: [down('weekend')] }).sync({ loseStatus: true });
    world.settle().edit({ schedules: [down('late', { schedule: { cron: '0 23 * * 5' } })] });
    expect(phases(world, 'Sat 08:59:59', 'Sat 09:00')).toEqual(['Deployed', 'Destroyed']);
  });

  it('keeps its stagger, so that a skipped slot stays skipped', () => {
    const staggered = (name) => down(name, { schedule: { cron: '0 22 * * 5', staggered: { maxInterval: '1h' } } });
    const world = optOut(own(staggered('down')), 'down', { slots: 1 }).settle();
    const slot = world.status.nextScheduleTime;
    expect(own(staggered('weekend')).status.nextScheduleTime).not.toBe(slot);
    world.edit({ schedules: [staggered('weekend')] }).settle();
    expect([world.status.nextScheduleTime, ...phases(world, 'Sun 12:00')]).toEqual([slot, 'Deployed']);
  });

  it('does not start counting its opt-outs again, and takes no new one under the old name', () => {
    const world = optOut(own(down('down')), 'down', { duration: '12h' }).settle();
    world.edit({ schedules: [down('weekend')] }).settle();
    optOut(world, 'weekend', { duration: '2d' }, 'p');
    expect(optOut(world, 'down', { duration: '2d' }, 'q').settle().status.optOuts).toMatchObject([
      { state: 'Active' },
      { state: 'Rejected', message: expect.stringContaining('maxAllowedTimes') },
      { state: 'Rejected', message: expect.stringContaining('no schedule named down') },
    ]);
  });

  describe('that a template enforces, and that an opt-out has lifted,', () => {
    const lifted = () =>
      optOut(shared(down('down', { enforced: true })).runTo('Sat 12:00'), 'down', { duration: '4h' }).runTo(
        'Sat 13:00',
      );

    it('stays lifted until the opt-out ends', () => {
      const world = share(lifted(), down('weekend', { enforced: true }));
      expect(phases(world, 'Sat 13:00', 'Sat 15:59:59', 'Sat 16:00')).toEqual(['Deployed', 'Deployed', 'Destroyed']);
    });

    it('destroys nothing by being removed', () => {
      expect(phases(share(lifted()), 'Sat 13:00', 'Sun 12:00')).toEqual(['Deployed', 'Deployed']);
    });
  });
});

describe('a renamed deploy schedule', () => {
  const size = (value) => ({ variables: [{ name: 'size', value }] });
  const night = deploy('night', '0 20 * * *', undefined, size('night'));
  const day = (name, cron = '0 6 * * *', value = 'day') => deploy(name, cron, undefined, size(value));
  const noon = () =>
    new World({ ...version('${vars.size}'), ...size('default'), schedules: [day('day'), night] }).runTo('Tue 12:00');

  it.each([
    ['alone', day('morning')],
    ['with an edit of its times', day('morning', '0 7 * * *')],
  ])('%s keeps its variables in force until the next slot', (_how, renamed) => {
    const world = noon();
    world.flush();
    expect(world.edit({ schedules: [night, renamed] }).runTo('Tue 19:59:59').writes).toEqual([]);
    expect(['Tue 20:00', 'Wed 07:00'].map((time) => world.runTo(time).data('a').a)).toEqual(['night', 'day']);
  });

  it('is told from a new schedule, whose variables wait for its first slot', () => {
    const world = noon().edit({ schedules: [night, day('launch', '0 9 * * 4', 'launch')] });
    expect(['Tue 12:00', 'Thu 09:00'].map((time) => world.runTo(time).data('a').a)).toEqual(['night', 'launch']);
  });
});

describe('a MaintenanceWindow that disappears', () => {
  const nightly = { schedule: { cron: '0 3 * * *', scheduleWindow: '10m' } };
  const paused = { ...nightly, paused: true };
  const always = { schedule: { cron: '0 0 * * *', scheduleWindow: '24h' } };
  const held = (spec) =>
    new World(version('1')).settle().put('MaintenanceWindow', 'old', spec).edit(version('2')).settle();
  const versions = (world, ...times) => times.map((time) => world.runTo(time).settle().data('a').a);

  it.each([paused, nightly])('lets nothing through while Git renames it (%#)', (spec) => {
    const world = held(spec).remove('MaintenanceWindow', 'old').runTo('Mon 12:01');
    expect(world.ready).toMatchObject({ status: 'True', message: expect.stringContaining(iso('Mon 12:05')) });
    expect(versions(world.put('MaintenanceWindow', 'new', spec), 'Mon 23:00')).toEqual(['1']);
    expect(world.status.gate).toMatchObject({ setBy: 'new' });
  });

  it.each([
    ['the last one', (world) => world],
    ['a paused one beside an open one', (world) => world.put('MaintenanceWindow', 'other', always).settle()],
  ])('keeps the gate closed for 5 minutes, if it was %s', (_which, prepare) => {
    const world = prepare(held(paused)).remove('MaintenanceWindow', 'old').redeploy('1');
    expect(versions(world, 'Mon 12:04:59', 'Mon 12:05')).toEqual(['1', '2']);
  });

  it('is noticed although the environment was invalid at that moment', () => {
    const world = held(paused).edit({ template: { objectReference: { objectName: 'renamed' } } });
    world.settle().remove('MaintenanceWindow', 'old').settle().edit(version('2'));
    expect(versions(world, 'Mon 12:04:59', 'Mon 12:05')).toEqual(['1', '2']);
  });

  it('does not cost the window that replaces it its opening', () => {
    const world = held(nightly).runTo('Tue 02:59').remove('MaintenanceWindow', 'old').settle();
    expect(versions(world.put('MaintenanceWindow', 'new', nightly), 'Tue 03:00')).toEqual(['2']);
  });

  it('holds nothing back if the gate was open, or if it was only resumed', () => {
    expect(held(always).remove('MaintenanceWindow', 'old').edit(version('3')).settle().data('a').a).toBe('3');
    expect(held(paused).put('MaintenanceWindow', 'old', always).settle().data('a').a).toBe('2');
  });
});

describe.each([
  ['deleted', (world) => world.remove('HolidayCalendar', 'days')],
  ['given a date that does not exist', (world) => world.put('HolidayCalendar', 'days', { dates: ['2027-02-29'] })],
])('a HolidayCalendar that is %s', (_how, spoil) => {
  const withCalendar = (spec) => new World(spec).put('HolidayCalendar', 'days', { dates: ['2027-03-02'] });
  const excludeCalendars = ['days'];

  it('lets no destroy happen on its holiday, then or once it is back', () => {
    const schedules = [destroy('down', '', { schedule: { cron: '0 22 * * 2', excludeCalendars } })];
    const world = spoil(withCalendar({ ...version('1'), schedules }).settle()).runTo('Wed 12:00');
    expect([world.names(), world.ready.status]).toEqual([['a'], 'False']);
    world.put('HolidayCalendar', 'days', { dates: ['2027-03-02'] }).settle();
    expect([world.names(), world.ready.status]).toEqual([['a'], 'True']);
  });

  it('opens no window', () => {
    const schedule = { cron: '0 3 * * *', scheduleWindow: '10m', excludeCalendars };
    const world = withCalendar(version('1')).settle().put('MaintenanceWindow', 'w', { schedule }).edit(version('2'));
    spoil(world.settle()).settle().jumpTo('Tue 03:05').settle();
    expect([world.data('a').a, world.ready.reason]).toEqual(['1', 'InvalidMaintenanceWindow']);
  });
});
