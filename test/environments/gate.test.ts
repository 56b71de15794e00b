import { describe, expect, it } from 'vitest';
import { configMap, deploy, destroy, iso, World } from './world.ts';

const version = (a) => ({ template: { state: configMap('a', { a }) } });
const night = deploy('night', '0 0 * * *', '5h');
/** At version 1 since Tuesday's window, with version 2 waiting since Tuesday noon. */
const held = (schedules = [night]) =>
  new World({ ...version('1'), schedules }).runTo('Tue 12:00').edit(version('2')).settle();
const window = (cron, more = {}) => ({ schedule: { cron, scheduleWindow: '10m' }, ...more });

describe('the gate', () => {
  it('holds the first revision too, unless it is created inside a window', () => {
    const spec = { ...version('1'), schedules: [night] };
    expect(new World(spec).settle().status.phase).toBe('Waiting');
    expect(new World(spec, 'Mon 04:59').settle().status.phase).toBe('Deployed');
  });

  it('holds an edit while the held revision heals, and lets it in at the slot', () => {
    const world = held();
    expect(world.ready).toMatchObject({ reason: 'RolloutHeld', message: expect.stringContaining(iso('Wed 00:00')) });
    world.objects.delete('ConfigMap/a');
    expect(world.runTo('Tue 23:59:59').data('a')).toEqual({ a: '1' });
    expect(world.runTo('Wed 00:00').data('a')).toEqual({ a: '2' });
    expect(world.names('EnvironmentRevision')).toEqual([world.status.appliedRevision]);
  });

  it.each([
    ['Wed 04:59:59', '2'],
    ['Wed 05:00', '1'],
  ])('for a controller that comes back at %s leaves version %s', (time, a) => {
    expect(held().jumpTo(time).settle().data('a')).toEqual({ a });
  });

  it('stays open without a window, unless the operator has set a default', () => {
    expect(held([deploy('night', '0 0 * * *')]).data('a')).toEqual({ a: '2' });
    const world = new World({ ...version('1'), schedules: [deploy('night', '0 0 * * *')] });
    world.settings.defaultScheduleWindow = 3_600_000;
    expect(world.runTo('Tue 01:00').edit(version('2')).settle().data('a')).toEqual({ a: '1' });
  });

  it('is passed once by a redeploy', () => {
    const world = held().redeploy('1').settle();
    expect(world.data('a')).toEqual({ a: '2' });
    expect(world.edit(version('3')).settle().data('a')).toEqual({ a: '2' });
  });

  it("is not passed by a redeploy when it is a MaintenanceWindow's or a template's", () => {
    const maintained = held().put('MaintenanceWindow', 'w', window('5 3 * * *'));
    const templated = held()
      .put('CronResourceTemplate', 't', { schedules: [night] })
      .edit({ schedules: [], template: { ...version('2').template, objectReference: { objectName: 't' } } });
    for (const world of [maintained, templated]) {
      expect(world.redeploy('1').settle().data('a')).toEqual({ a: '1' });
      expect(world.status.redeploy.message).toContain('which a redeploy cannot pass');
    }
  });

  it("is set by a MaintenanceWindow, then the template's override, then its own, then its schedules", () => {
    const override = (cron, tier) => window(cron, { selector: { matchLabels: { tier } } });
    const template = { ...version('1').template, objectReference: { objectName: 't' } };
    const world = new World({ template, schedules: [night] }, 'Mon 12:00', { labels: { tier: 'a' } });
    const gate = () => {
      const { rule, setBy, nextOpenTime } = world.settle().status.gate;
      return [rule, setBy, nextOpenTime];
    };
    world.put('CronResourceTemplate', 't', { targetOverrides: [override('0 9 * * *', 'b')] });
    world.put('MaintenanceWindow', 'elsewhere', window('0 9 * * *', { namespaces: ['other'] }));
    world.put('MaintenanceWindow', 'unlike', override('0 9 * * *', 'b'));
    expect(gate()).toEqual(['Schedules', 'night', iso('Tue 00:00')]);
    world.edit({ targetOverrides: [override('0 1 * * *', 'a'), override('0 9 * * *', 'a')] });
    expect(gate()).toEqual(['TargetOverride', 'spec.targetOverrides[0]', iso('Tue 01:00')]);
    world.put('CronResourceTemplate', 't', { targetOverrides: [override('0 2 * * *', 'a')] });
    expect(gate()).toEqual(['TargetOverride', 'CronResourceTemplate shop/t spec.targetOverrides[0]', iso('Tue 02:00')]);
    world.put('MaintenanceWindow', 'late', window('0 4 * * *')).put('MaintenanceWindow', 'early', window('0 3 * * *'));
    expect(gate()).toEqual(['MaintenanceWindow', 'early, late', iso('Tue 03:00')]);
  });

  it.each([
    ['spec.schedule.cron', window('61 * * * *')],
    ['spec.selector', window('* * * * *', { selector: { matchExpressions: [{ key: 'a', operator: 'In' }] } })],
  ])('is kept closed by a MaintenanceWindow with a wrong %s', (field, spec) => {
    const world = held().put('MaintenanceWindow', 'w', spec).runTo('Wed 01:00');
    expect(world.data('a')).toEqual({ a: '1' });
    expect(world.ready).toMatchObject({
      reason: 'InvalidMaintenanceWindow',
      message: expect.stringContaining(`w ${field}`),
    });
  });

  it('does not keep a deploy from bringing back the held revision', () => {
    const world = held([deploy('up', '0 6 * * *', '1h'), destroy('down', '0 22 * * *')] as never);
    world.put('MaintenanceWindow', 'w', window('0 0 1 1 *'));
    expect(world.runTo('Wed 05:00').data('a')).toBeUndefined();
    expect(world.runTo('Wed 06:00').data('a')).toEqual({ a: '1' });
  });
});

describe('a revision', () => {
  it('is followed only once it is observed', () => {
    const world = held().jumpTo('Wed 00:00');
    world.refused.add(`EnvironmentRevision/${world.status.pendingRevision}`);
    expect(world.runTo('Wed 00:01').data('a')).toEqual({ a: '1' });
    expect(world.ready).toMatchObject({
      reason: 'ObjectsMissing',
      message: expect.stringContaining('EnvironmentRevision.cronresource.io/'),
    });
  });

  it('that was taken as the gate closed is not undone by a lost status', () => {
    const world = held().jumpTo('Wed 04:59:59');
    world.sync({ loseStatus: true });
    world.jumpTo('Wed 05:00:01').sync({ loseStatus: true });
    expect(world.names('EnvironmentRevision')).toHaveLength(2);
    expect(world.edit(version('3')).settle().data('a')).toEqual({ a: '2' });
  });

  it('is not rolled back by a stale parent or stale children', () => {
    const world = new World(version('1')).settle();
    const [parent, children] = [structuredClone(world.parent), [...world.objects.values()]];
    world.edit(version('2')).flush();
    world.sync({ children });
    world.sync({ parent });
    expect(world.flush()).toEqual([]);
  });

  it("keeps a slot's variables against a replica whose clock is behind, and through an edit of the schedule", () => {
    const peak = deploy('peak', '0 6 * * 2', undefined, { variables: [{ name: 'n', value: '8' }] });
    const world = new World({ ...version('${vars.n}'), variables: [{ name: 'n', value: '2' }], schedules: [peak] });
    const parent = world.settle().parent;
    world.runTo('Tue 06:00').flush();
    world.sync({ parent, skew: -3000 });
    world.sync({ skew: -3000 });
    world.edit({ schedules: [{ ...peak, schedule: { cron: '0 7 * * 2' } }] });
    expect([world.flush(), world.data('a')]).toEqual([[], { a: '8' }]);
  });

  it('can be taken again while its first copy is still there', () => {
    const world = new World(version('1')).settle().edit(version('2'));
    world.sync();
    world.sync();
    expect(world.edit(version('1')).settle().data('a')).toEqual({ a: '1' });
  });

  it('is made again if it is deleted, and otherwise reported, with the objects left alone', () => {
    const world = held();
    const key = `EnvironmentRevision/${world.status.appliedRevision}`;
    world.flush();
    world.objects.delete(key);
    expect(world.runTo('Tue 12:00:29').ready.reason).toBe('Progressing');
    expect([world.runTo('Tue 12:00:30').flush(), world.ready.reason]).toEqual([[], 'RevisionLost']);
    expect([world.edit(version('1')).flush(), world.ready.reason]).toEqual([[], 'Deployed']);
    expect(world.objects.has(key)).toBe(true);
  });

  it('that is damaged is ignored', () => {
    const world = held();
    world.flush();
    const spec = { takenTime: iso('Tue 11:00'), generation: 1, objects: 'not gzip' };
    const metadata = { name: 'app-0123456789ab' };
    world.objects.set('EnvironmentRevision/app-0123456789ab', {
      apiVersion: world.parent.apiVersion,
      kind: 'EnvironmentRevision',
      metadata,
      spec,
    });
    expect([world.flush(), world.names('EnvironmentRevision')]).toEqual([[], [world.status.appliedRevision]]);
  });
});

describe('a closed gate', () => {
  const always = { schedule: { cron: '* * * * *', scheduleWindow: '5m' } };
  const of = (...resources) => ({ template: { resources } });
  const paused = (spec = version('1')) =>
    new World(spec)
      .settle()
      .put('MaintenanceWindow', 'open', always)
      .put('MaintenanceWindow', 'freeze', { ...always, paused: true });

  it('is what a paused window gives, whatever the others say, even to a redeploy', () => {
    const world = paused().edit(version('2')).redeploy('1').runTo('Mon 13:00');
    expect([world.data('a'), world.status.gate]).toEqual([
      { a: '1' },
      { open: false, rule: 'MaintenanceWindow', setBy: 'freeze', paused: true, pausedBy: ['freeze'] },
    ]);
    expect(world.put('MaintenanceWindow', 'freeze', always).settle().data('a')).toEqual({ a: '2' });
  });

  it('lists what waits, with no values', () => {
    const kept = configMap('kept', {}, { 'cronresource.io/keep': 'true' });
    const world = paused(of(configMap('same'), configMap('a'), configMap('old'), kept));
    world.edit(of(configMap('same'), configMap('a', { password: 'hunter2' }), configMap('new'))).settle();
    expect(world.status.pendingChanges).toEqual({
      added: ['ConfigMap/new'],
      changed: ['ConfigMap/a'],
      removed: ['ConfigMap/old'],
    });
    expect(JSON.stringify(world.status)).not.toContain('hunter2');
    world.related = [];
    expect(world.runTo('Mon 12:05').status.pendingChanges).toBeUndefined();
  });

  it.each([
    ['after', (world) => world.edit(version('2')).settle().annotate('bypass-gate', 'INC-7')],
    ['before', (world) => world.annotate('bypass-gate', 'INC-7').runTo('Mon 12:59').edit(version('2'))],
  ])('is bypassed for one revision by an annotation %s the edit', (_when, act) => {
    const world = act(paused()).settle();
    expect(world.status.bypass).toMatchObject({
      reason: 'INC-7',
      state: 'Used',
      revision: world.status.appliedRevision,
    });
    expect(world.edit(version('3')).settle().data('a')).toEqual({ a: '2' });
    expect(world.annotate('bypass-gate', 'INC-8').settle().data('a')).toEqual({ a: '3' });
  });

  it('is not bypassed an hour later, nor for another revision than the one that waited', () => {
    const late = paused().annotate('bypass-gate', 'INC-7').runTo('Mon 13:00').edit(version('2')).settle();
    const swapped = paused().edit(version('2')).annotate('bypass-gate', 'INC-7');
    swapped.sync();
    swapped.edit(version('3')).settle();
    for (const world of [late, swapped])
      expect([world.data('a'), world.status.bypass.state]).toEqual([{ a: '1' }, 'Lapsed']);
  });
});
