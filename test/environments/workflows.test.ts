import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configMap, destroy, World } from './world.ts';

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
      template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'a:app-w-20270301-1300' }] } },
    });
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
    expect([jobWrites(after('Thu 14:00')), lastRun(after('Thu 14:00'))]).toEqual([[], 'False']);
  });

  it('reports a Job that is refused, and gives it up at the next slot', () => {
    const world = new World({ schedules: [workflow()] }).settle().jumpTo('Mon 13:00');
    world.sync();
    world.refused.add(`Job/${record(world).run.tasks[0].job}`);
    expect(world.runTo('Mon 13:01').ready.reason).toBe('ObjectsMissing');
    expect(jobWrites(world.runTo('Tue 13:00'))).toEqual(['create one 0302']);
    expect(record(world).failure).toContain('never appeared');
  });

  it("deletes the last run's Jobs when the next is refused, in case they use up a quota", () => {
    const world = finish(running({ schedules: [workflow(['one'])] }))
      .settle()
      .jumpTo('Tue 13:00');
    world.sync();
    world.refused.add(`Job/${record(world).run.tasks[0].job}`);
    expect(world.runTo('Tue 13:00:29').names('Job')).toHaveLength(1);
    expect(world.runTo('Tue 13:00:30').names('Job')).toEqual([]);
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
