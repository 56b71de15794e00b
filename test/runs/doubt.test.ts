import { describe, expect, it } from 'vitest';
import { blind, leap, turnOff } from '../support/distortions.ts';
import { API, at, CONFIG_MAP, cronResource, JOB, MINUTE, named, World, world } from '../support/world.ts';

const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
const KEEP = { 'cronresource.io/keep': 'true' };
const DISCARD = { 'cronresource.io/keep': 'false' };
const NINE_TO_FIVE = { cron: '0 9 * * *', duration: '8h' };
const SLOW_JOB = { ...JOB, metadata: { finalizers: ['slow'] } };
const YEAR = 365 * 24 * 60 * MINUTE;

const shared = (state) => ({ apiVersion: API, kind: 'CronResourceTemplate', metadata: { name: 't' }, spec: { state } });
const byReference = { objectReference: { objectName: 't' } };
const letGo = (w, object) => w.apply({ ...object, metadata: { ...object.metadata, finalizers: [] } });
const without = (w, field) => w.setStatus(w.parent, { ...w.status, [field]: undefined });

describe('a kind that is turned off and on again', () => {
  const week = () =>
    world({
      schedule: { cron: '0 9 * * *', duration: '1h' },
      template: { state: CLAIM },
      retention: { afterWindow: '3d' },
    }).until('Wed 12:00');

  it('keeps what retention held, which goes when it would have', async () => {
    const w = await week();
    const turnOn = await turnOff(w, CLAIM.kind);
    expect((await w.until('Wed 15:00')).condition().reason).toBe('KindNotEnabled');
    await turnOn();
    expect(w.names).toHaveLength(3);
    expect((await w.until('Thu 12:00')).log).toBe('+09:00 +Tue 09:00 +Wed 09:00 +Thu 09:00 -Thu 10:00');
  });

  it('deletes on its return what expired meanwhile, and nothing else', async () => {
    const w = await week();
    const turnOn = await turnOff(w, CLAIM.kind);
    await w.until('Fri 08:00');
    await turnOn();
    expect(w.names).toEqual(['s-20270302-0900', 's-20270303-0900']);
  });

  it('neither loses nor times out a Job that it cannot see', async () => {
    const spec = { schedule: { cron: '0 9 * * *' }, completionCriteria: { timeout: '1h' } };
    const w = await world(spec, { jobDuration: 30 * MINUTE }).until('09:10');
    const turnOn = await turnOff(w, 'Job');
    await w.edit({ template: { state: CONFIG_MAP } });
    await w.until('12:00');
    expect([w.history, w.condition().reason]).toEqual([[], 'KindNotEnabled']);
    await turnOn();
    expect(w.history).toEqual(['09:00 Succeeded']);
  });

  it('does not take a window that it cannot see for one that has made way for the next', async () => {
    const schedule = { cron: '0 9,10 * * *', duration: '3h' };
    const w = await world({ schedule, concurrencyPolicy: 'Allow', template: { state: CLAIM } }).until('09:30');
    await w.edit({ template: { state: CONFIG_MAP } });
    await w.until('10:30');
    await w.edit({ concurrencyPolicy: 'Forbid' });
    const turnOn = await turnOff(w, CLAIM.kind);
    await w.until('11:00');
    await turnOn();
    expect((await w.until('14:00')).log).toBe('+09:00 +10:00 -12:00 -13:00');
  });

  describe('before any sync has seen the Job of a run', () => {
    const POD = { apiVersion: 'v1', kind: 'Pod', spec: { restartPolicy: 'Never' } };
    async function unseen(other, more = {}) {
      const spec = { schedule: { cron: '0 9,10 * * *' }, template: { resources: [JOB, other] }, ...more };
      const w = await world(spec).until('08:59');
      const before = w.status;
      await w.until('09:00:05');
      const turnOn = await turnOff(w, 'Job');
      await w.setStatus(w.parent, before);
      return { w, turnOn, object: w.children.find(({ kind }) => kind === other.kind) };
    }

    it.each([
      ['is deleted', CONFIG_MAP, (w, object) => w.remove(object)],
      ['succeeds', POD, (w, object) => w.setStatus(object, { phase: 'Succeeded' })],
    ])('leaves the run unfinished when the rest of it %s', async (_, other, act) => {
      const { w, turnOn, object } = await unseen(other);
      await act(w, object);
      await w.until('09:30');
      await turnOn();
      expect((await w.until('10:05')).history).toEqual(['10:00 Skipped']);
    });

    it('does not time out a Job that finished in time', async () => {
      const { w, turnOn } = await unseen(CONFIG_MAP, { completionCriteria: { timeout: '10m' } });
      await w.finish(w.children.find(({ kind }) => kind === 'Job'));
      await w.until('09:30');
      await turnOn();
      expect([w.history, w.children.length]).toEqual([['09:00 Succeeded'], 2]);
    });
  });

  it.each([
    ['TimedOut', ['09:00 TimedOut'], () => {}],
    ['Succeeded', ['09:00 Succeeded'], (w) => w.finish(w.children.find(({ kind }) => kind === 'Job'))],
  ])(
    'ends a run as %s by a Job in sight, if its ConfigMap is off past the timeout',
    async (outcome, meanwhile, act) => {
      const spec = { template: { resources: [JOB, CONFIG_MAP] }, completionCriteria: { timeout: '10m' } };
      const w = await world({ schedule: { cron: '0 9 * * *' }, ...spec }).until('09:05');
      const turnOn = await turnOff(w, 'ConfigMap');
      await act(w);
      const { history } = await w.until('09:30');
      await turnOn();
      expect([history, w.history]).toEqual([meanwhile, [`09:00 ${outcome}`]]);
    },
  );
});

describe('a cache that goes back', () => {
  it('for one sync changes nothing', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' } }).until('09:00:05');
    const { active } = w.status;
    await (await blind(w, 1))();
    await w.until('10:00');
    expect([w.log, w.history, w.status.active]).toEqual(['+09:00', [], active]);
  });

  it('makes a slot wait for the answer', async () => {
    const w = await world({ schedule: { cron: '0 * * * *' } }).until('00:59:50');
    const recover = await blind(w);
    await w.until('01:00:10');
    expect(w.history).toEqual([]);
    await recover();
    expect([w.log, w.history]).toEqual(['+00:00', ['01:00 Skipped']]);
  });

  it('is believed after 30 s, and the slot that waited then starts', async () => {
    const w = await world({ schedule: { cron: '0 * * * *' } }).until('00:59:50');
    await w.remove(w.children[0]);
    await w.until('01:05');
    expect([w.log, w.history]).toEqual(['+00:00 -00:59:50 +01:00:20', ['00:00 Lost']]);
  });

  it('for one sync does not pass for the end of a slow deletion', async () => {
    const spec = { schedule: { cron: '0 * * * *' }, concurrencyPolicy: 'Replace', template: { state: SLOW_JOB } };
    const w = await world(spec).until('01:10');
    await (await blind(w, 1))();
    expect(w.names).toEqual(['s-20270301-0000']);
  });
});

it('an edit in a sync that is shown nothing starts no slot beside the window that it replaces', async () => {
  const schedule = { cron: '0 9,10 * * *', duration: '90m' };
  const w = await world({ schedule, concurrencyPolicy: 'Replace' }).until('09:59');
  w.simulation.apply({ ...w.parent, spec: { ...w.parent.spec, schedule: { ...schedule, duration: '2h' } } });
  w.simulation.outageUntil(at('10:00'));
  await (await blind(w, 1))();
  expect((await w.until('10:01')).log).toBe('+09:00 -10:00 +10:00');
});

describe('keep, added to the template in mid-window,', () => {
  it.each([
    ['named', named(CLAIM, 'data', KEEP), named(CLAIM, 'data', DISCARD), '+09:00'],
    ['unnamed', named(CLAIM, undefined, KEEP), CLAIM, '+09:00 +Tue 09:00'],
  ])('saves a claim that is %s', async (_, kept, plain, log) => {
    const w = await world({ schedule: NINE_TO_FIVE, template: { state: plain } }).until('10:00');
    await w.edit({ template: { state: kept } });
    expect((await w.until('Tue 18:00')).log).toBe(log);
    expect(w.history).toEqual(['09:00 Ended', 'Tue 09:00 Ended']);
  });

  it('saves it though the same edit makes the spec invalid, and lets the rest go', async () => {
    const w = await world({
      schedule: NINE_TO_FIVE,
      template: { resources: [named(CLAIM, 'data', DISCARD), CONFIG_MAP] },
    });
    await w.until('10:00');
    await w.edit({ template: { resources: [named(CLAIM, 'data', KEEP), CONFIG_MAP] }, schedule: { cron: 'soon' } });
    expect((await w.until('18:00')).names).toEqual(['data']);
  });

  it('saves it after the shared template that said so is gone', async () => {
    const w = world({ schedule: NINE_TO_FIVE, template: byReference });
    await w.apply(shared(named(CLAIM, 'data', DISCARD)));
    await w.until('10:00');
    await w.remove(await w.apply(shared(named(CLAIM, 'data', KEEP))));
    expect((await w.until('18:00')).names).toEqual(['data']);
  });

  it('saves it no more once it is taken out again', async () => {
    const w = await world({ schedule: NINE_TO_FIVE, template: { state: named(CLAIM, 'data', DISCARD) } }).until(
      '10:00',
    );
    await w.edit({ template: { state: named(CLAIM, 'data', KEEP) } });
    await w.edit({ template: { state: named(CLAIM, 'data', DISCARD) } });
    expect((await w.until('18:00')).log).toBe('+09:00 -17:00');
  });
});

describe('keep, added to the template when a run is over,', () => {
  it.each([
    ['data-${run.index}', 'data-1'],
    ['v2${run.index}.${run.index}', 'v21.1'],
    ['data-${run.date}', 'data-2027-03-01'],
  ])('saves a retained claim named %s, and no other', async (name, made) => {
    const template = (annotations) => ({ resources: [named(CLAIM, name, annotations), named(CLAIM, `old-${name}`)] });
    const schedule = { cron: '0 9 * * 1', duration: '1h' };
    const w = await world({ schedule, template: template(), retention: { afterWindow: '1d' } }).until('12:00');
    await w.edit({ template: template({ 'cronresource.io/keep': 'always' }) });
    expect((await w.until('Wed 12:00')).names).toEqual([made]);
    await w.remove(w.parent);
    expect(w.cluster.all().map(({ metadata }) => metadata.name)).toEqual([made]);
  });
});

it('saves the claims of more runs than one sync compares with the template, and lets the rest go', async () => {
  const claim = (annotations) => named(CLAIM, 'data-${run.name}', annotations);
  const w = world({
    schedule: { cron: '0 9-14 * * 1', duration: '30m' },
    template: { resources: [claim(), CONFIG_MAP] },
    retention: { afterWindow: '1d' },
  });
  const claims = (await w.until('15:00')).names.filter((name) => name.startsWith('data'));
  const more = Array.from({ length: 498 }, (_, index) => named(CONFIG_MAP, `c${index}`, KEEP));
  await w.edit({ suspend: true, template: { resources: [claim(KEEP), CONFIG_MAP, ...more] } });
  expect([claims.length, w.names]).toEqual([6, claims]);
});

describe('an invalid spec', () => {
  const extending = async (cron) => {
    const w = world({ schedule: { cron, duration: '90m' }, concurrencyPolicy: 'Extend', template: byReference });
    const template = await w.apply(shared(CLAIM));
    return [await w.until('00:30'), template];
  };

  it('ends a window when its schedule does, Extend included', async () => {
    const [w, template] = await extending('0 0-3 * * *');
    await w.remove(template);
    expect((await w.until('12:00')).log).toBe('+00:00 -04:30');
  });

  it.each([
    ['0 0-3 * * *', '+00:00'],
    ['0 0 * * *', '+00:00 -01:30'],
  ])('with no schedule to ask ends %s only if no slot would have extended it', async (cron, log) => {
    const [w] = await extending(cron);
    await w.edit({ schedule: { cron: 'soon', duration: '90m' } });
    expect((await w.until('12:00')).log).toBe(log);
  });

  it('follows a duration that the same edit lengthened', async () => {
    const w = await world({ schedule: NINE_TO_FIVE, template: { state: CLAIM } }).until('10:00');
    await w.edit({ schedule: { ...NINE_TO_FIVE, duration: '10h' }, template: byReference });
    expect((await w.until('23:00')).log).toBe('+09:00 -19:00');
  });
});

describe('objects whose record is gone', () => {
  it.each([
    [{ schedule: NINE_TO_FIVE }, '10:00', 'active', '+09:00 -17:00'],
    [
      { schedule: { cron: '0 0-3 * * *', duration: '90m' }, concurrencyPolicy: 'Extend' },
      '02:10',
      'active',
      '+00:00 -04:30',
    ],
    [{ schedule: NINE_TO_FIVE, retention: { afterWindow: '2h' } }, '18:00', 'retained', '+09:00 -19:00'],
  ])('end when they would have: %j', async (spec, time, field, log) => {
    const w = await world({ ...spec, template: { state: CLAIM } }).until(time);
    await w.setStatus(w.parent, {
      ...w.status,
      [field]: undefined,
      cursor: { ...w.status.cursor, lastWindow: undefined },
    });
    await w.until('23:00');
    expect([w.log, w.status.runCount, w.status.counts]).toEqual([log, 1, { ended: 1 }]);
  });

  it('run on, and hold up the next slot', async () => {
    const w = await world({ schedule: { cron: '0 * * * *' } }).until('00:30');
    await without(w, 'active');
    await w.until('01:30');
    expect([w.log, w.history, w.status.runCount]).toEqual(['+00:00', ['01:00 Skipped'], 1]);
  });
});

it.each([
  ['of this release', (annotations) => annotations],
  ['of 0.1.0', ({ 'cronresource.io/created-in': _, ...annotations }) => annotations],
])('a copy in another namespace of an object %s outlives its run', async (_, asMade) => {
  const state = { ...CONFIG_MAP, metadata: { namespace: 'a' } };
  const w = new World(cronResource({ schedule: NINE_TO_FIVE, template: { state } }, {}, 'ClusterCronResource'));
  const [original] = (await w.until('10:00')).children;
  const metadata = { ...original.metadata, annotations: asMade(original.metadata.annotations) };
  await w.apply({ ...original, metadata });
  await w.apply({ ...original, metadata: { ...metadata, namespace: 'b' } });
  expect((await w.until('18:00')).children.map(({ metadata }) => metadata.namespace)).toEqual(['b']);
});

describe('the history decides nothing', () => {
  const flood = async (w) => {
    for (let value = 0; value < 11; value++) await w.runNow(`v${value}`);
  };

  it('Replace waits for a terminating Job, however many entries come after it', async () => {
    const spec = { schedule: { cron: '* * * * *' }, concurrencyPolicy: 'Replace', template: { state: SLOW_JOB } };
    const w = await world(spec).until('00:20:10');
    expect(w.names).toEqual(['s-20270301-0000']);
    await letGo(w, w.children[0]);
    expect(w.names).toEqual(['s-20270301-0020']);
  });

  it('a slot that Forbid refused never starts', async () => {
    const schedule = { cron: '0 9,10 * * *', duration: '90m' };
    const w = await world({ schedule, template: { state: CONFIG_MAP } }).until('10:05');
    await flood(w);
    await w.until('10:45');
    await w.edit({ schedule: { ...schedule, scheduleWindow: '2h' } });
    expect((await w.until('12:00')).log).toBe('+09:00 -10:30');
  });
});

it('under Forbid, a Job that timed out is gone before the next is asked for', async () => {
  const spec = { schedule: { cron: '*/10 * * * *' }, completionCriteria: { timeout: '10m' } };
  const w = await world({ ...spec, template: { state: SLOW_JOB } }).until('00:12');
  expect(w.names).toEqual(['s-20270301-0000']);
  await letGo(w, w.children[0]);
  expect(w.log).toBe('+00:00 -00:12 +00:12');
});

describe('a create that is refused', () => {
  const refused = async (schedule, more = {}, when = undefined) => {
    const w = await world({ schedule: { cron: '0 9 * * *', ...schedule }, ...more }).until('08:00');
    w.refuse('create', when);
    return w;
  };

  it.each(['09:00:10', '09:05'])('is still waited for after scheduleWindow is lengthened at %s', async (time) => {
    const w = await (await refused({ scheduleWindow: '10m' })).until(time);
    await w.edit({ schedule: { cron: '0 9 * * *', scheduleWindow: '2h' } });
    await w.until('10:30');
    w.allow();
    expect([(await w.until('10:31')).names, w.history]).toEqual([['s-20270301-0900'], []]);
  });

  it.each(['10m', '5s'])('is named in the Missed entry, with a scheduleWindow of %s', async (scheduleWindow) => {
    const w = await (await refused({ scheduleWindow })).until('10:00');
    expect(w.status.history).toMatchObject([
      {
        outcome: 'Missed',
        message: expect.stringContaining('Job.batch/s-20270301-0900 had been asked for, and did not appear'),
      },
    ]);
  });

  it('fails a run that has only its other objects, when scheduleWindow is over', async () => {
    const template = { resources: [CONFIG_MAP, JOB] };
    const w = await refused({ scheduleWindow: '10m' }, { template }, ({ kind }) => kind === 'Job');
    expect((await w.until('09:10')).history).toEqual([]);
    await w.until('09:10:01');
    w.allow();
    await w.until('10:00');
    expect([w.log, w.status.history]).toMatchObject([
      '+09:00',
      [{ outcome: 'Failed', message: 'Job.batch/s-20270301-0900 did not appear within the scheduleWindow of 10m' }],
    ]);
  });
});

describe('one sync with a clock a year ahead', () => {
  it.each([
    [{ cron: '0 * * * *' }, JOB],
    [{ cron: '0 * * * *', duration: '45m' }, CONFIG_MAP],
  ])('is reported, and an edit starts %j again from now', async (schedule, state) => {
    const w = await world({ schedule, template: { state } }, { jobDuration: MINUTE }).until('00:30');
    await leap(w, YEAR);
    await w.until('03:10');
    expect(w.condition()).toMatchObject({ status: 'False', reason: 'ClockWentBack' });
    await w.edit({ schedule: { ...schedule, timeZone: 'UTC' } });
    await w.until('05:10');
    expect([w.condition().status, w.names]).toEqual(['True', ['s-20270301-0500']]);
    expect(w.status.lastScheduleTime).toBe('2027-03-01T05:00:00Z');
  });

  it('is not what a clock some minutes ahead causes', async () => {
    const w = await world({ schedule: { cron: '0 * * * *' } }, { jobDuration: MINUTE }).until('00:58');
    await leap(w, 4 * MINUTE);
    expect(w.condition().status).toBe('True');
    expect((await w.until('02:30')).history).toEqual(['00:00 Succeeded', '01:00 Succeeded', '02:00 Succeeded']);
  });
});

it('says which objects were told an end that an edit has moved', async () => {
  const booking = named({ ...CONFIG_MAP, data: { until: '${run.endTime}' } }, 'booking');
  const w = await world({ schedule: NINE_TO_FIVE, template: { resources: [booking, JOB] } }).until('10:00');
  expect(w.condition('EndTimeCurrent')).toBeUndefined();
  await w.edit({ schedule: { ...NINE_TO_FIVE, duration: '10h' } });
  expect(w.condition('EndTimeCurrent').message).toMatch(
    /^ConfigMap\/booking was made .* now ends at 2027-03-01T19:00:00Z/,
  );
  await w.remove(w.children.find(({ kind }) => kind === 'ConfigMap'));
  expect(w.condition('EndTimeCurrent')).toBeUndefined();
});

it('leaves the objects of a window that an edit closes for as long as afterWindow says', async () => {
  const spec = { schedule: NINE_TO_FIVE, template: { state: CLAIM }, retention: { afterWindow: '2h' } };
  const w = await world(spec).until('11:00');
  await w.edit({ schedule: { cron: '0 20 * * *', duration: '1h' } });
  expect((await w.until('19:00')).log).toBe('+09:00 -13:00');
});

it.each([
  [{ endTime: '2027-03-01T23:00:00Z' }, '-23:00'],
  [{ eligibleDays: ['Mon'] }, '-Tue 00:00'],
])(
  'deletes the objects of a run-now whose window an edit cuts short by %j, whatever afterWindow says',
  async (cut, end) => {
    const schedule = { cron: '0 9 * * 3', duration: '8h' };
    const w = await world({ schedule, template: { state: CLAIM }, retention: { afterWindow: '2h' } }).until('20:00');
    await w.runNow('1');
    await w.edit({ schedule: { ...schedule, ...cut } });
    expect((await w.until('Tue 12:00')).log).toBe(`+20:00 ${end}`);
  },
);
