import { describe, expect, it } from 'vitest';
import { detailOf } from '../../src/operate/detail.ts';
import { Mirror } from '../../src/operate/mirror.ts';
import { findSchedule } from '../../src/operate/names.ts';
import { readOverview } from '../../src/operate/reading.ts';
import { summarizeAll } from '../../src/operate/summary.ts';
import { ask } from '../../src/operate/why/ask.ts';
import { at, CONFIG_MAP, MINUTE, named, optOut, short } from '../support/world.ts';
import { ALLOWED, deployment, nightly, nights, operate, ours, preview } from './world.ts';

const rows = (view) =>
  summarizeAll(view).map(({ name, state, last, next, asleep, attention }) =>
    [name, state, last?.outcome, next && `${next.action} ${short(next.time)}`, asleep, ...attention]
      .filter(Boolean)
      .join(' | '),
  );
const overview = async ({ cluster }) => rows(await readOverview(cluster, 'all'));

async function why({ cluster }, name, time?) {
  const { sentences, cures } = await ask(cluster, name, 'default', time && { from: at(time), to: at(time) + MINUTE });
  return [...sentences, ...cures].join(' ').replace(/\d{4}-\d\d-\d\dT[\d:]+Z/g, short);
}

const gate = ours('MaintenanceWindow', 'mornings', { schedule: { cron: '0 8 * * *', scheduleWindow: '2h' } });

describe('summaries', () => {
  it('give the state, the last outcome, the next step and what is asleep, for each kind', async () => {
    const world = await operate([nightly(), nights(), preview(), gate, deployment('web'), deployment('api')], '21:00');
    expect(await overview(world)).toEqual([
      'mornings | Closed | open Tue 08:00',
      'nightly | Waiting | Succeeded | run Tue 02:00',
      'nights | Asleep | Ended | wake Tue 07:00 | api, web',
      'preview | Destroyed | Destroyed | deploy Tue 08:00 | all its objects',
    ]);
  });

  it('take opt-outs into the next step', async () => {
    const world = await operate([nightly(ALLOWED), nights(), deployment('web')], '21:00');
    await world.apply(optOut('a', { targetRef: { kind: 'ScheduledScaling', name: 'nights' }, duration: '2h' }));
    await world.apply(optOut('b', { targetRef: { kind: 'CronResource', name: 'nightly' }, slots: 1 }));
    expect(await overview(world)).toEqual([
      'nightly | Waiting | Succeeded | skip Tue 02:00',
      'nights | OptedOut | Ended | sleep 23:00',
    ]);
  });

  it('do not believe the Ready of a schedule that nothing syncs', async () => {
    const world = await operate([nightly()], '01:00');
    world.simulation.outageUntil(at('02:03'));
    expect(await overview(world)).toEqual(['nightly | Stalled | run 02:00 | NotSynced']);
    expect(await why(world, 'nightly')).toContain(
      'its slot of 02:00 has not been acted on. An operator finds the cause with `cronresource doctor`',
    );
  });

  it('notice a morning that was missed, although the next slot is not due until the evening', async () => {
    const world = await operate([nights(), deployment('web')], '18:00');
    await world.until('20:00');
    world.simulation.outageUntil(at('Tue 07:03'));
    expect(await overview(world)).toEqual([expect.stringMatching(/^nights \| Stalled .*NotSynced$/)]);
    expect(await why(world, 'nights')).toContain('its window should have ended at Tue 07:00');
  });

  it('follow the cluster in a Mirror', async () => {
    const world = await operate([nights(), deployment('web')], '12:00');
    const mirror = await new Mirror(world.cluster, () => {}).start('all');
    await world.until('20:00');
    expect(rows(mirror.view())).toEqual(['nights | Asleep | Ended | wake Tue 07:00 | web']);
    await world.until('Tue 08:00');
    expect(rows(mirror.view())).toEqual(['nights | Awake | Ended | sleep Tue 19:00']);
    mirror.stop();
  });

  it("give a target's original values, and nothing of a Secret", async () => {
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData: { a: 'hunter2' } };
    const world = await operate([nights(), deployment('web'), preview([secret])], '19:30');
    expect(detailOf(...(await world.read('nights'))).targets).toEqual([
      { key: 'Deployment.apps/web', fields: [{ path: 'spec.replicas', original: 3, value: 0 }] },
    ]);
    const detail = detailOf(...(await world.read('preview')));
    expect(detail.objects).toMatchObject([{ key: 'Secret/key' }]);
    expect(JSON.stringify(detail)).not.toMatch(/hunter2|aHVudGVyMg/);
  });
});

describe('names', () => {
  it.each(['nightly', 'cres/nightly', 'CronResource/nightly', 'cronresource.cronresource.io/nightly', ' nightly '])(
    'takes %j',
    async (text) => {
      const { cluster } = await operate([nightly()]);
      expect((await findSchedule(cluster, text, 'default')).metadata.name).toBe('nightly');
    },
  );

  it.each([
    ['nights', '"nights" is ambiguous; write cronresource/nights or scheduledscaling/nights'],
    ['night', 'no schedule "night" in default; there is nights'],
    ['shop/nights', '"shop" is not a kind of schedule'],
    ['a/b/c', 'neither NAME nor KIND/NAME'],
  ])('refuses %j', async (text, message) => {
    const { cluster } = await operate([nights(), { ...nightly(), metadata: { name: 'nights' } }]);
    await expect(findSchedule(cluster, text, 'default')).rejects.toThrow(message);
  });
});

describe('why', () => {
  it('says why a Deployment is at 0, and how to wake it', async () => {
    const world = await operate([nights(), deployment('web')], '21:00');
    expect(await why(world, 'web')).toBe(
      'It is overridden: spec.replicas is 0 in place of 3. ScheduledScaling nights holds it by the schedule 0 19 * * * until 0 7 * * *. ' +
        'Next: wake at Tue 07:00. Wake it for a while with `cronresource wake scheduledscaling/nights -n default --for 2h`.',
    );
    await world.until('Tue 08:00');
    expect(await why(world, 'deployment/web')).toBe('No schedule overrides it. Its spec.replicas is 3.');
  });

  it('says why an object of an environment is not there', async () => {
    const world = await operate([preview([deployment('web')])], '21:00');
    expect(await why(world, 'deployment/web')).toMatch(
      /does not exist now.*ScheduledEnvironment default\/preview.*destroyed by its schedule down at 20:00/,
    );
  });

  it("joins a condition with Metacontroller's event", async () => {
    const world = await operate(
      [nightly({ template: { state: named(CONFIG_MAP, 'taken') } }), named(CONFIG_MAP, 'taken')],
      '02:05',
    );
    const [{ metadata }] = await world.read('nightly');
    const event = {
      reason: 'SyncError',
      message: 'Sync error: exceeded quota: tight',
      count: 4,
      involvedObject: metadata,
    };
    await world.apply({ apiVersion: 'v1', kind: 'Event', metadata: { name: 'e' }, ...event });
    expect(await why(world, 'nightly')).toMatch(
      /not ready \(ObjectsMissing\).*reported 4 times, last at 02:05: exceeded quota: tight\..*such as a quota/,
    );
  });

  const holidays = ours('HolidayCalendar', 'public', { dates: ['2027-03-04', '2030-01-01'] });
  const limits = {
    excludeDates: ['2027-03-03'],
    excludeCalendars: ['public'],
    eligibleDays: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'],
  };
  it.each([
    ['Tue 02:00', /^The run nightly-20270302-0200 of Tue 02:00 succeeded/],
    ['Tue 03:00', 'no slot then, as it is read in UTC. The nearest are Tue 02:00 and Fri 02:00.'],
    ['Wed 02:00', 'no slot then: excludeDates leaves that day out'],
    ['Thu 02:00', 'no slot then: that day is a holiday in public'],
    ['Sat 02:00', 'no slot then: eligibleDays allows only Mon, Tue, Wed, Thu, Fri'],
    ['2027-02-26T02:00:00Z', 'was before the creation, at 00:00'],
    ['2027-03-08T02:00:00Z', 'is still to come'],
  ])('at %s: %s', async (time, expected) => {
    expect(await why(await operate([holidays, nightly({}, limits)], 'Sun 12:00'), 'nightly', time)).toMatch(expected);
  });

  it('finds a slot among those that an outage missed, and one that has left the history', async () => {
    const world = await operate([nightly({}, { cron: '0 * * * *' })], '01:30');
    world.simulation.outageUntil(at('05:10'));
    await world.until('05:30');
    expect(await why(world, 'nightly', '03:00')).toMatch(
      /^The slots from 02:00 through 04:00 were missed: .* `cronresource rerun .* --at 03:00`/,
    );
    await world.until('20:30');
    expect(await why(world, 'nightly', '03:00')).toMatch(/^The slots from 02:00 through 04:00 were missed/);
    expect(await why(world, 'nightly', '06:00')).toBe(
      'The slot of 06:00 was due, but the status reaches back only to 11:00.',
    );
  });

  it('does not take a run that was asked for as the answer', async () => {
    const world = await operate([nightly({}, { eligibleDays: ['Tue'] })], '12:00');
    await world.cli('run nightly');
    expect((await world.cli('why nightly --at today')).stdout).toMatch(/eligibleDays allows only Tue.*nightly-now-/s);
  });

  it('takes the time of the cron for a staggered slot', async () => {
    const world = await operate([nightly({}, { staggered: { maxInterval: '3h' } })], '12:00');
    expect(await why(world, 'nightly', '02:00')).toMatch(/of (?!02:00 )\S+ succeeded/);
  });
});
