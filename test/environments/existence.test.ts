import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configMap, deploy, destroy, iso, KEEP, World } from './world.ts';

const template = { resources: [configMap('a'), configMap('data', { a: '1' }, KEEP)] };
const up = deploy('up', '0 6 * * 1');
const down = destroy('down', '0 22 * * 5');
const week = (schedules = [up, down]) => new World({ template, schedules }).settle();
const shared = (schedules, own = {}) =>
  new World({ template: { objectReference: { objectName: 't' } }, ...own })
    .put('CronResourceTemplate', 't', { ...template, schedules })
    .settle();

describe('existence', () => {
  it('follows the latest slot, and spares kept objects', () => {
    const world = week();
    expect(world.runTo('Fri 21:59:59').names()).toEqual(['a', 'data']);
    expect(world.runTo('Fri 22:00').names()).toEqual(['data']);
    expect(world.status.phase).toBe('Destroyed');
    expect(world.runTo('Mon 05:59:59 +1').names()).toEqual(['data']);
    expect(world.runTo('Mon 06:00 +1').writes).toEqual([
      'create ConfigMap/a',
      'create ConfigMap/data',
      'delete ConfigMap/a',
      'create ConfigMap/a',
    ]);
  });

  it('ignores a destroy from before the creation', () => {
    expect(new World({ template, schedules: [up, down] }, 'Sat 12:00').settle().status.phase).toBe('Deployed');
  });

  it.each([
    ['Sat 12:00 +50', 'Destroyed'],
    ['Tue 12:00 +50', 'Deployed'],
  ])('after downtime until %s is %s', (time, phase) => {
    expect(week().jumpTo(time).settle().status.phase).toBe(phase);
  });

  it('lets a destroy win a tie', () => {
    expect(week([deploy('up', '0 22 * * 5'), down]).runTo('Sat 00:00').status.phase).toBe('Destroyed');
  });

  it('is changed by no edit of the schedules, whenever it is made and however late it is seen', () => {
    const cron = fc.tuple(fc.nat(23), fc.nat(6)).map(([hour, day]) => `0 ${hour} * * ${day}`);
    const schedule = fc.tuple(fc.constantFrom('up', 'down', 'other'), fc.constantFrom(deploy, destroy), cron);
    const schedules = fc.uniqueArray(schedule, { selector: ([name]) => name });
    const time = fc.constantFrom('Tue 12:00', 'Sat 12:00', 'Tue 12:00 +1', 'Fri 21:00 +1', 'Sun 00:00 +1');
    const property = fc.property(time, schedules, (when, edited) => {
      const world = week().runTo(when);
      world.flush();
      expect(world.edit({ schedules: edited.map(([name, type, text]) => type(name, text)) }).flush()).toEqual([]);
    });
    fc.assert(property, { seed: 4, numRuns: 40 });
  });

  it.each([
    ['edited', [deploy('up', '0 7 * * 1'), down]],
    ['moved to a later day', [deploy('up', '0 7 * * 3'), down]],
    ['renamed', [deploy('start', '0 6 * * 1'), down]],
    ['removed', [down]],
  ])('is not destroyed by a missed destroy when the deploy after it was %s', (_how, schedules) => {
    const world = week().jumpTo('Tue 12:00 +1').edit({ schedules });
    expect(world.runTo('Fri 21:00 +1').writes).not.toContain('delete ConfigMap/a');
    expect(world.runTo('Fri 22:00 +1').status.phase).toBe('Destroyed');
  });

  it('is not destroyed a second time by a slot that a new stagger has moved', () => {
    const staggered = { ...down, schedule: { ...down.schedule, staggered: { maxInterval: '10h' } } };
    const world = week()
      .runTo('Fri 22:00')
      .redeploy('1')
      .settle()
      .edit({ schedules: [up, staggered] });
    expect(world.runTo('Sat 12:00').status.phase).toBe('Deployed');
    expect(world.runTo('Sat 12:00 +1').status.phase).toBe('Destroyed');
  });

  it("is not destroyed early because a workflow's stagger was lengthened", () => {
    const workflows = { tasks: [{ name: 't', http: { endpoint: 'http://a' } }] };
    const work = (more?) => ({ name: 'w', type: 'workflows', schedule: { cron: '59 21 * * 5', ...more }, workflows });
    const world = week([down, work()]).runTo('Fri 21:59:59');
    world.edit({ schedules: [down, work({ staggered: { maxInterval: '4m' } })] });
    expect(world.settle().status.phase).toBe('Deployed');
  });

  it('deletes nothing until the destroy is read back, so a slow replica has nothing to heal', () => {
    const world = week().jumpTo('Fri 22:00');
    world.writes = [];
    world.sync({ loseStatus: true });
    expect(world.writes).toEqual([]);
    world.sync();
    world.sync();
    world.sync({ skew: -5000 });
    expect(world.flush()).toEqual(['delete ConfigMap/a']);
  });

  it('does not destroy what a deploy brought back, given a status from before it', () => {
    const world = week().runTo('Sun 12:00');
    const stale = world.parent;
    world.runTo('Mon 06:00 +1').flush();
    world.sync({ parent: stale });
    expect(world.flush()).toEqual([]);
  });
});

describe('suspend', () => {
  it('neither destroys, heals, reverts nor rolls out, and catches up on resume', () => {
    const world = week().edit({ suspend: true, template: { resources: [configMap('a', { a: '2' }), configMap('b')] } });
    world.objects.delete('ConfigMap/data');
    world.data('a').a = 'by hand';
    world.runTo('Sat 12:00');
    expect([world.status.phase, world.names(), world.data('a')]).toEqual(['Suspended', ['a'], { a: 'by hand' }]);
    expect(world.edit({ suspend: false }).settle().names()).toEqual([]);
  });

  it("does not hold off a template's destroy, but does its deploy", () => {
    const world = shared([up, down]).edit({ suspend: true });
    expect(world.runTo('Tue 12:00 +1').names()).toEqual(['data']);
    expect(world.edit({ suspend: false }).settle().names()).toEqual(['a', 'data']);
  });
});

describe('redeploy', () => {
  it('undoes an own destroy, even in the same second, and only once', () => {
    const world = week([down]).runTo('Fri 22:00');
    expect(world.redeploy('1').settle().status.phase).toBe('Deployed');
    expect(world.runTo('Sat 00:00 +1').status.phase).toBe('Destroyed');
  });

  it("does not undo a template's destroy", () => {
    const { status } = shared([up, down]).runTo('Sat 12:00').redeploy('1').settle();
    expect(status).toMatchObject({
      phase: 'Destroyed',
      redeploy: { message: expect.stringContaining("template's destroy schedule down") },
    });
  });
});

describe("a template's schedules", () => {
  it('cannot be redefined', () => {
    const { ready } = shared([down], { schedules: [destroy('down', '0 0 1 1 *')] });
    expect(ready.message).toBe('spec.schedules[0].name: "down" is set by the template, and cannot be redefined');
  });

  it.each([
    [40, 'Deployed'],
    [41, 'the limit is 100'],
  ])("count towards the limit on cron expressions: with 60 of theirs, %i of its own give '%s'", (own, text) => {
    const crons = (length) => ({ crons: Array.from({ length }, (_, minute) => `${minute} 0 * * *`) });
    const { ready } = shared([{ ...up, schedule: crons(60) }], {
      targetOverrides: [{ selector: {}, schedule: crons(own) }],
    });
    expect(`${ready.reason} ${ready.message}`).toContain(text);
  });

  it('do not count from before they were added', () => {
    const world = shared([]).jumpTo('Sat 12:00');
    expect(world.put('CronResourceTemplate', 't', { ...template, schedules: [down] }).settle().status.phase).toBe(
      'Deployed',
    );
  });

  it.each([
    ['an edit', (world) => world.edit({ description: 'new' })],
    ['a redeploy', (world) => world.redeploy('1')],
    ['its release', (world, spec) => world.put('CronResourceTemplate', 't', { ...spec, versionState: 'active' })],
  ])('are kept while it is a draft, until %s', (_what, act) => {
    const spec = { ...template, versionState: 'draft', schedules: [destroy('down', '0 22 * * 2')] };
    const world = shared([down]).put('CronResourceTemplate', 't', spec).runTo('Wed 12:00');
    expect(world.status).toMatchObject({ phase: 'Deployed', nextScheduleTime: iso('Fri 22:00') });
    expect(act(world, spec).settle().status).toMatchObject({
      phase: 'Deployed',
      nextScheduleTime: iso('Tue 22:00 +1'),
    });
  });
});

describe('an opt-out', () => {
  const optOutOptions = { allowOptOut: true, maxAllowedDuration: '4d' };
  const optOut = (world, scheduleName, duration, status?) =>
    world.put(
      'ScheduleOptOut',
      'o',
      { targetRef: { kind: 'ScheduledEnvironment', name: 'app' }, scheduleName, duration },
      status,
    );
  const friday = (options = {}) =>
    week([up, { ...down, optOutOptions: { ...optOutOptions, ...options } } as typeof down]).runTo('Fri 21:00');

  it('puts a destroy off until it ends, and no longer', () => {
    const world = optOut(friday(), 'down', '12h').runTo('Sat 08:59:59');
    expect(world.status.phase).toBe('Deployed');
    expect(world.status.schedules[1].putOff).toEqual({ scheduledTime: iso('Fri 22:00'), until: iso('Sat 09:00') });
    expect(world.runTo('Sat 09:00').status.phase).toBe('Destroyed');
  });

  it('lets a later slot win over the one that it put off', () => {
    expect(optOut(friday(), 'down', '4d').runTo('Thu 12:00 +1').writes).not.toContain('delete ConfigMap/a');
  });

  it('ends when it is deleted', () => {
    const world = optOut(friday(), 'down', '12h').runTo('Sat 01:00');
    world.related = [];
    expect(world.settle().status.phase).toBe('Destroyed');
  });

  it('undoes nothing when it is approved late', () => {
    const world = optOut(friday({ approval: { required: true } }), 'down', '12h').runTo('Fri 23:00');
    expect(optOut(world, 'down', '12h', { approval: { approved: true } }).settle().status.phase).toBe('Destroyed');
  });

  it('names the limit that it met', () => {
    const { status } = optOut(friday(), 'down', '5d').runTo('Fri 22:00');
    expect(status).toMatchObject({
      phase: 'Destroyed',
      optOuts: [{ message: expect.stringContaining('maxAllowedDuration') }],
    });
  });

  it("is not stretched by a redeploy over a template's destroy", () => {
    const world = optOut(shared([{ ...down, optOutOptions }]).runTo('Fri 21:00'), 'down', '12h');
    expect(world.runTo('Sat 01:00').redeploy('1').runTo('Sat 09:00').status.phase).toBe('Destroyed');
  });

  it('moves the window of a deploy to its end', () => {
    const world = new World({ template, schedules: [deploy('up', '0 13 * * *', '10m', { optOutOptions })] });
    optOut(world, 'up', '3h');
    expect(world.runTo('Mon 14:59').status).toMatchObject({
      phase: 'Waiting',
      gate: { nextOpenTime: iso('Mon 15:00') },
    });
    expect(world.runTo('Mon 15:00').status).toMatchObject({ phase: 'Deployed', gate: { closeTime: iso('Mon 15:10') } });
  });
});

describe("a template's enforced destroy", () => {
  const enforced = { ...down, enforced: true, optOutOptions: { allowOptOut: true } };
  const own = { schedules: [deploy('mine', '0 23 * * *')] };
  const optOut = (world, duration) =>
    world.put('ScheduleOptOut', 'o', {
      targetRef: { kind: 'ScheduledEnvironment', name: 'app' },
      scheduleName: 'down',
      duration,
    });
  const phases = (world, ...times) => times.map((time) => world.runTo(time).settle().status.phase);

  it("is undone by the template's deploy, and not by the environment's, which undoes any other", () => {
    expect(phases(shared([up, enforced], own), 'Sun 23:30', 'Mon 06:00 +1')).toEqual(['Destroyed', 'Deployed']);
    expect(phases(shared([up, down], own), 'Fri 22:30', 'Fri 23:00')).toEqual(['Destroyed', 'Deployed']);
  });

  it.each([
    ['as it is', own],
    ['edited', { schedules: [deploy('mine', '0 1 * * *')] }],
  ])('holds after downtime, with that deploy %s', (_how, edit) => {
    expect(shared([up, enforced], own).jumpTo('Sun 12:00').edit(edit).settle().status.phase).toBe('Destroyed');
  });

  it('is put off by an opt-out, which a deploy does not stretch', () => {
    const world = optOut(shared([up, enforced], own).runTo('Fri 21:00'), '12h');
    expect(phases(world, 'Sat 08:59', 'Sat 09:00')).toEqual(['Deployed', 'Destroyed']);
  });

  it.each([false, true])('is lifted by a later opt-out until that ends (suspended: %s)', (suspend) => {
    const world = optOut(shared([up, enforced], own).runTo('Sat 21:00'), '4h')
      .settle()
      .edit({ suspend });
    expect(['Sun 00:59', 'Sun 01:00'].map((time) => world.runTo(time).names())).toEqual([['a', 'data'], ['data']]);
  });

  it("cannot be an environment's own", () => {
    expect(week([enforced]).ready.message).toContain(
      'enforced: is allowed only on a destroy schedule of a CronResourceTemplate',
    );
  });
});
