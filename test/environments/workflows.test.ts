import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configMap, deploy, destroy, World } from './world.ts';

const job = (image = 'busybox') => ({
  ttlSecondsAfterFinished: 0,
  template: { spec: { containers: [{ name: 'main', image }] } },
});
const workflow = (names = ['one', 'two'], schedule = {}, more = {}) => ({
  name: 'w',
  type: 'workflows',
  schedule: { cron: '0 13 * * *', ...schedule },
  workflows: { tasks: names.map((name) => ({ name, job: job() })), ...more },
  optOutOptions: { allowOptOut: true },
});
const running = (spec = {}) => new World({ schedules: [workflow()], ...spec }).runTo('Mon 13:00');
const record = (world) => world.status.schedules[0];
const states = (world) => record(world).run.tasks.map(({ state }) => state);
const lastRun = (world) => world.status.conditions[1].status;
/** `create one 0301`, for each write to a Job. */
const jobWrites = (world) =>
  world.writes
    .filter((write) => write.includes('Job/'))
    .map((write) => write.replace(/Job\/app-w-(\w+)-\w+-2027(\d+)-\d+/, '$1 $2'));
function finish(world, type = 'Complete') {
  for (const object of world.objects.values()) {
    if (object.kind === 'Job') object.status ??= { conditions: [{ type, status: 'True' }] };
  }
  return world;
}

describe('a workflow', () => {
  it('runs its tasks in order, and keeps their Jobs until the next run', () => {
    const world = running();
    expect([states(world), lastRun(world)]).toEqual([['Running', 'Pending'], 'Unknown']);
    expect(states(finish(world).settle())).toEqual(['Succeeded', 'Running']);
    expect(lastRun(finish(world).settle())).toBe('True');
    expect(jobWrites(world.runTo('Tue 13:00'))).toEqual([
      'create one 0301',
      'create two 0301',
      'create one 0302',
      'delete one 0301',
      'delete two 0301',
    ]);
  });

  it('gives a later task the date of its run, though a stagger is added meanwhile', () => {
    const tasks = ['one', 'two'].map((name) => ({ name, job: job('${run.date}') }));
    const schedules = (more) => [workflow([], { cron: '0 0 * * *', ...more }, { tasks })];
    const world = new World({ schedules: schedules({}) }).runTo('Tue 00:00');
    finish(world.edit({ schedules: schedules({ staggered: { maxInterval: '10h' } }) })).settle();
    const jobs = [...world.objects.values()].filter(({ kind }) => kind === 'Job');
    expect(jobs.map(({ spec }) => spec.template.spec.containers[0].image)).toEqual(['2027-03-02', '2027-03-02']);
  });

  it('stops at a failure, which stands until a run succeeds', () => {
    const world = finish(running(), 'Failed').settle();
    expect(states(world)).toEqual(['Failed', 'Skipped']);
    expect(lastRun(world.runTo('Tue 13:00'))).toBe('False');
    expect(lastRun(finish(finish(world).settle()).settle())).toBe('True');
  });

  it('gives a Job no retry and no TTL, and fills in its placeholders', () => {
    const tasks = [{ name: 'one', job: job('${vars.image}:${run.name}') }];
    const world = running({
      schedules: [{ ...workflow([], {}, { tasks }), variables: [{ name: 'image', value: 'a' }] }],
    });
    expect([...world.objects.values()][0].spec).toEqual({
      backoffLimit: 0,
      template: {
        metadata: expect.anything(),
        spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'a:app-w-20270301-1300' }] },
      },
    });
  });

  it('gives a Job and a request the dates of its slot', () => {
    const dates = '${run.date|add:-1d}.${run.previousTime|format:%d%H}';
    const tasks = [
      { name: 'one', job: job(dates) },
      { name: 'two', http: { endpoint: `http://a/${dates}` } },
    ];
    const world = finish(running({ schedules: [workflow([], {}, { tasks })] })).settle();
    const [first, second] = [...world.objects.values()].map(({ spec }) => spec.template.spec.containers[0]);
    expect([first.image, second.args.at(-1)]).toEqual(['2027-02-28.2813', 'http://a/2027-02-28.2813']);
  });

  it('does not create a deleted Job again', () => {
    const world = running();
    world.objects.clear();
    expect(states(world.runTo('Mon 13:01'))).toEqual(['Lost', 'Skipped']);
    expect(jobWrites(world)).toEqual(['create one 0301']);
  });

  it('skips a slot while a run is unfinished, and says so', () => {
    const world = running().runTo('Tue 13:01');
    expect([jobWrites(world), lastRun(world)]).toEqual([['create one 0301'], 'False']);
  });

  it('runs only the latest slot after downtime, and none after its scheduleWindow', () => {
    const after = (time) =>
      new World({ schedules: [workflow(['one'], { scheduleWindow: '1h' })] }).settle().jumpTo(time).settle();
    expect(jobWrites(after('Thu 13:59'))).toEqual(['create one 0304']);
    expect([jobWrites(after('Thu 14:00:01')), lastRun(after('Thu 14:00:01'))]).toEqual([[], 'False']);
  });

  it('reports a Job that is refused, and gives it up at the next slot', () => {
    const world = new World({ schedules: [workflow()] });
    world.refused.add('Job/app-w-one-a17308-20270301-1300');
    expect(world.runTo('Mon 13:01').ready.reason).toBe('ObjectsMissing');
    expect(jobWrites(world.runTo('Tue 13:00'))).toEqual(['create one 0302']);
    expect(record(world).failure).toContain('did not appear');
  });

  it("deletes the last run's Jobs when the next is refused, in case they use up a quota", () => {
    const world = finish(running({ schedules: [workflow(['one'])] }))
      .settle()
      .jumpTo('Tue 13:00');
    world.refused.add('Job/app-w-one-a17308-20270302-1300');
    expect(world.runTo('Tue 13:00:34').names('Job')).toHaveLength(1);
    expect(world.runTo('Tue 13:00:35').names('Job')).toEqual([]);
  });

  it('does not run a task again for a status from the run before', () => {
    const world = new World({ schedules: [workflow(['one'], { cron: undefined, repeatInterval: '5s' })] }).settle();
    world.jumpTo('Mon 12:00:05').sync();
    const { parent } = world;
    finish(world.settle()).runTo('Mon 12:00:10').flush();
    world.sync({ parent });
    expect([world.flush(), states(world)]).toEqual([[], ['Running']]);
  });

  it.each([
    ['its task is edited', { schedules: [workflow([], {}, { tasks: [{ name: 'one', job: job('other') }] })] }],
    ['its time is edited', { schedules: [workflow(undefined, { cron: '0 13,14 * * 2' })] }],
    ['its schedule is renamed', { schedules: [{ ...workflow(), name: 'other' }] }],
    ['the spec is invalid', { schedules: [workflow(undefined, { cron: 'wrong' })] }],
    ['the environment is suspended', { suspend: true }],
  ])('leaves a running Job alone when %s', (_when, edit) => {
    expect(jobWrites(running().edit(edit).runTo('Mon 18:00'))).toEqual(['create one 0301']);
  });

  it('skips slots inside a suspension or an opt-out for good', () => {
    const suspended = new World({ schedules: [workflow()], suspend: true })
      .settle()
      .jumpTo('Mon 14:00')
      .edit({ suspend: false });
    const spec = { targetRef: { kind: 'ScheduledEnvironment', name: 'app' }, scheduleName: 'w', duration: '2h' };
    const optedOut = new World({ schedules: [workflow()] }).put('ScheduleOptOut', 'o', spec);
    for (const world of [suspended, optedOut]) expect(jobWrites(world.runTo('Tue 13:00'))).toEqual(['create one 0302']);
  });

  it.each([
    [false, ['create one 0301', 'delete one 0301']],
    [true, ['create one 0301']],
  ])('at a destroy, with runWhenDestroyed %s, writes %j', (runWhenDestroyed, writes) => {
    const schedules = [workflow(['one'], {}, { runWhenDestroyed }), destroy('down', '0 14 * * 1')];
    expect(jobWrites(running({ template: { state: configMap('a') }, schedules }).runTo('Wed 00:00'))).toEqual(writes);
  });

  it('runs at the very slot of the deploy that brings the environment back', () => {
    const schedules = [workflow(['one']), destroy('down', '30 12 * * 1'), deploy('up', '0 13 * * 2')];
    const world = new World({ template: { state: configMap('a') }, schedules }).runTo('Tue 12:00');
    expect(record(world).message).toContain('the environment was destroyed');
    expect(jobWrites(world.jumpTo('Tue 13:00:02').settle())).toEqual(['create one 0302']);
  });

  it('is not cut off by an ineligible day or the endTime, and keeps its last Jobs', () => {
    const world = running({
      schedules: [workflow(undefined, { eligibleDays: ['Mon'], endTime: '2027-03-01T20:00:00Z' })],
    });
    finish(finish(world.runTo('Tue 02:00')).settle()).runTo('Sun 12:00');
    expect([jobWrites(world), lastRun(world)]).toEqual([['create one 0301', 'create two 0301'], 'True']);
  });

  it.each([[['two']], [['two', 'one']]])('starts no task beside a running one when the tasks become %j', (names) => {
    const world = running()
      .edit({ schedules: [workflow(names)] })
      .runTo('Mon 14:00');
    expect(jobWrites(world)).toEqual(['create one 0301']);
    expect(states(finish(finish(world).settle()).settle())).toEqual(['Succeeded', 'Succeeded']);
  });

  it('starts no further task while suspended, and goes on at the resume', () => {
    const world = finish(running().edit({ suspend: true })).runTo('Mon 14:00');
    expect([jobWrites(world), world.ready.status]).toEqual([['create one 0301'], 'True']);
    expect(states(world.edit({ suspend: false }).settle())).toEqual(['Succeeded', 'Running']);
  });

  it('that is added later does not run for the creation', () => {
    const schedules = [workflow(['one'], { cron: undefined, scheduleType: 'ImmediatelyOnce' })];
    const world = new World({ template: { state: configMap('a') } }).runTo('Mon 13:00').edit({ schedules });
    expect([jobWrites(world.runTo('Tue 13:00')), record(world).lastScheduleTime]).toEqual([[], undefined]);
  });

  it('changes nothing for one sync that is shown no Jobs', () => {
    const world = finish(running()).settle();
    world.sync({ children: [] });
    expect([states(world.runTo('Mon 14:00')), jobWrites(world).length]).toEqual([['Succeeded', 'Running'], 2]);
  });

  it('goes on from an edit after a clock a year ahead', () => {
    const world = new World({ schedules: [workflow(['one'])] }).settle();
    world.sync({ skew: 365 * 86_400_000 });
    expect(finish(world).runTo('Mon 14:00').ready.reason).toBe('ClockWentBack');
    world.edit({ schedules: [workflow(['one'], { cron: '0 15 * * *' })] }).flush();
    expect([jobWrites(world.runTo('Mon 15:00')).at(0), world.ready.status]).toEqual(['create one 0301', 'True']);
  });

  it.each([
    [
      'its first task is asked for',
      (world) => world.refused.add('Job/app-w-one-a17308-20270301-1300') && world.runTo('Mon 13:00'),
    ],
    ['its first task runs', (world) => world.runTo('Mon 13:00')],
    ['its second task runs', (world) => finish(world.runTo('Mon 13:00')).settle()],
    ['it has succeeded', (world) => finish(finish(world.runTo('Mon 13:00')).settle()).settle()],
  ])('goes on from the fields that 0.1.0 stored when %s', (_when, reach) => {
    const world = new World({ schedules: [workflow()] });
    reach(world);
    delete record(world).runs;
    world.refused.clear();
    finish(finish(world.settle()).settle()).runTo('Tue 12:00');
    expect([jobWrites(world), states(world)]).toEqual([
      ['create one 0301', 'create two 0301'],
      ['Succeeded', 'Succeeded'],
    ]);
  });

  it('creates each Job once, with lagging caches, lost writes and skewed clocks', () => {
    const step = fc.record({
      parentLag: fc.nat(3),
      childLag: fc.nat(3),
      skew: fc.integer({ min: -3000, max: 3000 }),
      loseStatus: fc.boolean(),
      wait: fc.constantFrom(0, 0, 1000, 20_000),
      finishes: fc.boolean(),
    });
    let created = 0;
    const property = fc.property(fc.array(step, { minLength: 60, maxLength: 60 }), (steps) => {
      const world = new World({ schedules: [workflow(undefined, { cron: '* * * * *' })] });
      const history = [{ parent: world.parent, children: [] as unknown[] }];
      let [parentAt, childrenAt] = [0, 0];
      for (const { parentLag, childLag, skew, loseStatus, wait, finishes } of steps) {
        // A watch cache lags, but never goes back.
        parentAt = Math.max(parentAt, history.length - 1 - parentLag);
        childrenAt = Math.max(childrenAt, history.length - 1 - childLag);
        world.now += wait;
        world.sync({ parent: history[parentAt]?.parent, children: history[childrenAt]?.children, skew, loseStatus });
        if (finishes) finish(world);
        history.push({ parent: world.parent, children: structuredClone([...world.objects.values()]) });
      }
      const creates = world.writes.filter((write) => write.startsWith('create'));
      created += creates.length;
      expect(creates).toEqual([...new Set(creates)]);
    });
    fc.assert(property, { seed: 4, numRuns: 15 });
    expect(created).toBeGreaterThan(15);
  });
});
