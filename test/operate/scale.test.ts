import { describe, expect, it } from 'vitest';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { OperateError } from '../../src/operate/errors.ts';
import { overrideHooks } from '../../src/simulator/overrides.ts';
import { deployment, nights, operate, ours } from './world.ts';

const replicasOf = (world) => world.all('Deployment').map(({ spec }) => spec.replicas);

describe('scale', () => {
  it('outranks sleep for the time that it is given', async () => {
    const world = await operate([deployment('web'), nights()], '20:00');
    const { code, stdout } = await world.cli('scale deployment/web --min 20 --for 2h');
    expect([code, replicasOf(world)]).toEqual([0, [20]]);
    expect(stdout).toContain('Scale Deployment default/web to at least 20 replicas');
    await world.until('21:59');
    expect(replicasOf(world)).toEqual([20]);
    await world.until('22:01');
    expect(replicasOf(world)).toEqual([0]);
  });

  it('replaces what it set before, also after that has ended, and undoes it', async () => {
    const world = await operate([deployment('web')]);
    await world.cli('scale deployment/web --min 20 --for 1h');
    await world.until('02:00');
    await world.cli('scale deployments.apps/web --replicas 1');
    await world.until('12:00');
    expect([replicasOf(world), world.all('ResourceOverride').length]).toEqual([[1], 1]);
    expect((await world.cli('scale deployment/web --undo')).code).toBe(0);
    expect([replicasOf(world), world.all('ResourceOverride')]).toEqual([[3], []]);
    expect(await world.cli('scale deployment/web --undo')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('has not changed it'),
    });
  });

  it('fails if a stronger override wins', async () => {
    const spec = { targetRefs: nights().spec.targetRefs, replicas: 1, priority: 5000 };
    const world = await operate([deployment('web'), ours('ResourceOverride', 'freeze', spec)]);
    expect(await world.cli('scale deployment/web --min 20')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('follows freeze'),
    });
  });

  it.each([
    ['deployment/web', 2, 'give --min, --max, --replicas or --undo'],
    ['web --min 2', 2, 'give the kind too'],
    ['deployment/wbe --min 2', 3, 'no Deployment "wbe" in default'],
    ['deployment/web --min 5 --max 2', 2, '--min must not be above --max'],
    ['deployment/web --min 2 --for 2', 2, '--for'],
    ['deployment/web --min 9 --dry-run', 0, 'dry run'],
  ])('changes nothing for %s', async (words, code, message) => {
    const world = await operate([deployment('web')]);
    const result = await world.cli(`scale ${words}`);
    expect([result.code, result.error ?? result.stdout]).toEqual([code, expect.stringContaining(message)]);
    expect(world.all('ResourceOverride')).toEqual([]);
  });
});

describe('wake without a name', () => {
  const custom = (apiVersion, kind) => ({ apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced: true });
  const [CLUSTER, PAUSABLE, RELEASE] = [
    custom('postgresql.cnpg.io/v1', 'Cluster'),
    custom('example.com/v1', 'Database'),
    custom('helm.toolkit.fluxcd.io/v2', 'HelmRelease'),
  ];
  const otherKinds = [...DEFAULT_TARGET_KINDS, CLUSTER, PAUSABLE, RELEASE];

  /** At night, with a second schedule that patches one object. */
  function patching({ apiVersion, kind }, patch) {
    const { spec } = nights({ replicas: undefined, targetRefs: [{ apiVersion, kind, name: 'db' }], patch });
    const objects = [
      deployment('web'),
      { apiVersion, kind, metadata: { name: 'db' }, spec: {} },
      nights(),
      ours('ScheduledScaling', 'second', spec),
    ];
    return operate(objects, '20:00', { otherKinds, moreHooks: (memory) => overrideHooks(memory, otherKinds) });
  }

  it('wakes a database that a second schedule has hibernated', async () => {
    const world = await patching(CLUSTER, { metadata: { annotations: { 'cnpg.io/hibernation': 'on' } } });
    expect((await world.cli('wake')).code).toBe(0);
    expect([replicasOf(world), world.all('Cluster')[0].metadata.annotations]).toEqual([[3], undefined]);
  });

  it('names a schedule whose patch may mean sleep, and wakes the rest', async () => {
    const world = await patching(PAUSABLE, { spec: { pause: true } });
    const { code, stderr } = await world.cli('wake');
    expect([code, replicasOf(world), stderr]).toEqual([
      1,
      [3],
      expect.stringContaining('`cronresource wake scheduledscaling/second -n default`'),
    ]);
    await world.cli('wake scheduledscaling/second');
    expect([(await world.cli('wake')).code, world.all('Database')[0].spec]).toEqual([0, {}]);
  });

  it('leaves a paused rollout paused', async () => {
    const world = await patching(RELEASE, { spec: { suspend: true } });
    expect([(await world.cli('wake')).code, world.all('HelmRelease')[0].spec]).toEqual([0, { suspend: true }]);
  });

  it('names an override that has no schedule', async () => {
    const world = await operate([deployment('web')]);
    await world.cli('scale deployment/web --replicas 0');
    const { code, stdout, stderr } = await world.cli('wake');
    expect([code, stdout, stderr]).toEqual([
      1,
      '',
      expect.stringContaining('End it with `cronresource scale deployment/web -n default --undo`'),
    ]);
  });

  /** Makes the cluster refuse to list one kind, as it does for a user who lacks that permission. */
  function forbidListing({ cluster }, kind) {
    const { list } = cluster;
    cluster.list = (type, scope) =>
      type.kind === kind
        ? Promise.reject(new OperateError('Forbidden', `you may not list ${type.plural} in default`))
        : list(type, scope);
  }

  it('wakes the rest and exits with 1 if the user may not list overrides, and status says so too', async () => {
    const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'cart' }];
    const world = await operate([deployment('web'), deployment('cart'), nights({ targetRefs })], '20:00');
    await world.cli('scale deployment/web --replicas 0');
    forbidListing(world, 'ResourceOverride');
    const { code, stderr } = await world.cli('wake -n default');
    expect([code, replicasOf(world).sort()]).toEqual([1, [0, 3]]);
    expect(stderr).toMatch(/may not list resourceoverrides in default.*not allowed to list ResourceOverride objects/s);
    expect((await world.cli('status')).stderr).toContain('may not list resourceoverrides in default');
  });

  it.each([
    ['ScheduledScaling', 1, ''],
    ['ScheduledEnvironment', 1, ''],
    ['CronResource', 0, expect.stringContaining('Nothing')],
  ])('for a user who may not list the kind %s exits with %i', async (kind, code, stdout) => {
    const world = await operate([deployment('web'), nights()], '12:00');
    forbidListing(world, kind);
    expect(await world.cli('wake')).toMatchObject({ code, stdout });
  });
});
