import { describe, expect, it } from 'vitest';
import { configMap, deploy, destroy, KEEP, World } from './world.ts';

const wave = (number, more = {}) => ({ 'cronresource.io/wave': String(number), ...more });
const ONCE = { 'cronresource.io/run-once': 'true' };
const job = (name, annotations) => ({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name, annotations }, spec: {} });
const schedules = [deploy('up', '0 6 * * *'), destroy('down', '0 22 * * *')];
/** A database, its migration and the web tier. */
const shop = (version, migration = job('migrate', wave(1, ONCE)), ...more) => ({
  template: {
    resources: [configMap('web', { version }, wave(2)), migration, configMap('db', { version }), ...more],
  },
});
function live(spec = {}) {
  const world = new World({ ...shop('1'), schedules, ...spec }).settle().finish('migrate');
  world.flush();
  return world;
}
const failing = (spec = {}, next = shop('2')) => live(spec).edit(next).settle().finish('migrate', 'Failed').settle();
const versions = (world) => ['db', 'web'].map((name) => world.data(name)?.version);

describe('waves', () => {
  it('are made in rising order, each once the one before is healthy, however long that takes', () => {
    const world = new World(shop('1')).runTo('Mon 15:00');
    expect(world.flush()).toEqual(['create ConfigMap/db', 'create Job/migrate']);
    expect([world.status.wave, world.ready.status, world.healthy]).toMatchObject([
      1,
      'False',
      { status: 'False', reason: 'Progressing', message: 'Job.batch/migrate has not finished' },
    ]);
    expect(world.finish('migrate').flush()).toEqual(['create ConfigMap/web']);
    expect([world.ready.reason, world.healthy.status]).toEqual(['Deployed', 'True']);
  });

  it('are destroyed in falling order, each once the one before is gone', () => {
    const world = live();
    const web = world.objects.get('ConfigMap/web');
    const going = { ...web, metadata: { ...web.metadata, deletionTimestamp: '2027-03-01T22:00:00Z' } };
    world.jumpTo('Mon 22:00').sync();
    world.sync();
    world.sync({ children: [...world.objects.values(), going] });
    expect(world.writes).toEqual(['delete ConfigMap/web']);
    expect(world.flush().slice(1)).toEqual(['delete Job/migrate', 'delete ConfigMap/db']);
  });

  it.each([
    ['data', ['a']],
    ['other', []],
  ])('wait for an unbound claim only if no later one mounts it (%s)', (claimName, jobs) => {
    const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' } };
    const spec = { template: { spec: { volumes: [{ name: 'v', persistentVolumeClaim: { claimName } }] } } };
    const world = new World({ template: { resources: [claim, { ...job('a', wave(1)), spec }] } });
    expect(world.settle().names('Job')).toEqual(jobs);
  });

  it('prune only after the last has taken the revision', () => {
    const world = live(shop('1', undefined, configMap('old'))).edit(shop('2'));
    expect(world.settle().names()).toContain('old');
    expect(world.finish('migrate').settle().names()).toEqual(['db', 'web']);
  });

  it('go on healing what is in place while an earlier wave is unwell', () => {
    const world = live();
    world.objects.get('ConfigMap/db').status = { conditions: [{ type: 'Ready', status: 'False' }] };
    world.data('web').version = 'by hand';
    expect([versions(world.settle()), world.ready.status, world.healthy.status]).toEqual([
      ['1', '1'],
      'Unknown',
      'False',
    ]);
  });
});

describe('a failed Job', () => {
  it('fails a rollout that has no waves', () => {
    const { ready, healthy } = new World({ template: { state: job('a', {}) } }).settle().finish('a', 'Failed').settle();
    expect([ready, healthy]).toMatchObject([
      { status: 'False', reason: 'RolloutFailed', message: expect.stringContaining('Job.batch/a has failed') },
      { status: 'False', reason: 'Failed' },
    ]);
  });

  it('leaves later waves at the revision that they had, healed, and through a night', () => {
    const world = failing();
    expect([versions(world), world.ready.reason]).toEqual([['2', '1'], 'RolloutFailed']);
    world.objects.delete('ConfigMap/web');
    expect(versions(world.settle())).toEqual(['2', '1']);
    world.flush();
    expect([versions(world.runTo('Tue 07:00')), world.ready.reason]).toEqual([['2', '1'], 'RolloutFailed']);
    expect(world.writes.filter((write) => write.includes('Job'))).toEqual([]);
  });

  it('runs again once it is deleted', () => {
    const world = failing();
    world.objects.delete('Job/migrate');
    expect(versions(world.settle().finish('migrate').settle())).toEqual(['2', '2']);
  });
});

describe('a run-once Job', () => {
  it('runs for each revision, and not at a wake or after its deletion', () => {
    const world = live();
    world.objects.delete('Job/migrate');
    expect(world.runTo('Tue 07:00').flush()).toEqual([
      'delete ConfigMap/web',
      'delete ConfigMap/db',
      'create ConfigMap/db',
      'create ConfigMap/web',
    ]);
    expect(world.edit(shop('2')).flush()).toEqual(['update ConfigMap/db', 'create Job/migrate']);
  });

  it('is remembered though its revision never became healthy, and though it ended as the destroy came', () => {
    const world = new World({ ...shop('1', undefined, job('slow', wave(3))), schedules }).settle().jumpTo('Mon 22:00');
    world.sync();
    world.finish('migrate').sync({ loseStatus: true });
    expect(world.runTo('Tue 07:00').writes.filter((write) => write === 'create Job/migrate')).toHaveLength(1);
    expect(world.names('Job')).toEqual(['slow']);
  });

  it('is not stopped half-way by the next revision', () => {
    const world = new World(shop('1')).settle();
    world.flush();
    expect(world.edit(shop('2')).runTo('Mon 13:00').flush()).toEqual(['update ConfigMap/db']);
    expect(world.ready.message).toContain('is still running for an earlier revision');
    expect(world.finish('migrate').flush()).toEqual(['delete Job/migrate', 'create Job/migrate']);
  });

  it('that is adopted counts as having run', () => {
    const world = new World(shop('1'));
    world.objects.set('Job/migrate', { ...job('migrate', {}), metadata: { name: 'migrate', namespace: 'shop' } });
    expect(
      world
        .finish('migrate')
        .flush()
        .filter((write) => !write.startsWith('update')),
    ).toEqual(['create ConfigMap/db', 'create ConfigMap/web']);
  });

  it.each([
    [configMap('a', {}, ONCE), 'is for a Job, not a ConfigMap'],
    [job('a', { 'cronresource.io/run-once': 'yes' }), 'must be "true", "false", install or upgrade'],
    [job('a', wave('last')), 'is not a whole number'],
  ])('or a wave that is miswritten is refused (%#)', (state, message) => {
    expect(new World({ template: { state } }).settle().ready.message).toContain(message);
  });
});

describe('rollback', () => {
  const rollback = true;

  it('returns to the last healthy revision, keeps the failed Job, runs nothing, and stays there', () => {
    const world = failing({ rollback }, shop('2', undefined, configMap('new'), configMap('data', {}, KEEP)));
    expect([versions(world), world.names(), world.names('Job')]).toEqual([
      ['1', '1'],
      ['data', 'db', 'web'],
      ['migrate'],
    ]);
    expect(world.ready).toMatchObject({ status: 'False', reason: 'RolledBack' });
    expect([world.healthy.status, world.status.pendingRevision]).toEqual(['True', undefined]);
    world.flush();
    expect([versions(world.runTo('Wed 07:00')), world.ready.reason]).toEqual([['1', '1'], 'RolledBack']);
    expect(world.writes).not.toContain('create Job/migrate');
  });

  it('prunes nothing that it may need until the new revision is healthy', () => {
    const only = (name) => ({ template: { resources: [job(name, {}), configMap(name)] }, rollback });
    const world = new World(only('one')).settle().finish('one').settle();
    world.flush();
    expect(world.edit(only('two')).settle().finish('two', 'Failed').flush()).toEqual([
      'create Job/two',
      'create ConfigMap/two',
      'delete ConfigMap/two',
    ]);
  });

  it('follows an object that has stalled', () => {
    const world = live({ rollback }).edit(shop('2')).settle().finish('migrate');
    world.objects.get('ConfigMap/web').status = { conditions: [{ type: 'Stalled', status: 'True' }] };
    expect([versions(world.settle()), world.ready.reason]).toEqual([['1', '1'], 'RolledBack']);
  });

  it.each([
    ['a corrected template', (world) => world.edit(shop('3')), '3'],
    ['a redeploy', (world) => world.redeploy('1'), '2'],
    ['turning it off', (world) => world.edit({ rollback: false }), '2'],
  ])('ends with %s', (_what, act, version) => {
    const world = act(failing({ rollback })).settle().finish('migrate').settle();
    expect([versions(world), world.ready.reason]).toEqual([[version, version], 'Deployed']);
    expect([world.status.failedRevision, world.names('EnvironmentRevision').length]).toEqual([undefined, 1]);
  });

  it('ends when the template is put back, without a gate or a run', () => {
    const world = failing({ rollback }).put('MaintenanceWindow', 'w', { paused: true });
    world.flush();
    expect([world.edit(shop('1')).flush(), world.ready.reason]).toEqual([['delete Job/migrate'], 'Deployed']);
  });

  it('tries again only through the gate', () => {
    const world = failing({ rollback }).put('MaintenanceWindow', 'w', { paused: true }).redeploy('1').settle();
    expect([versions(world), world.ready.reason]).toEqual([['1', '1'], 'RolloutHeld']);
  });

  it('has nowhere to go from a first revision', () => {
    const world = new World({ ...shop('1'), rollback }).settle().finish('migrate', 'Failed').settle();
    expect([versions(world), world.ready.reason]).toEqual([['1', undefined], 'RolloutFailed']);
  });
});
