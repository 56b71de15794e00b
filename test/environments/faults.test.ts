import { describe, expect, it } from 'vitest';
import { DEFAULT_CHILD_KINDS, enabledKinds } from '../../src/api/child-kinds.ts';
import { configMap, deploy, destroy, iso, KEEP, World } from './world.ts';

const of = (...resources) => ({ template: { resources } });
const claim = (annotations: object = { 'cronresource.io/keep': 'false' }) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data', annotations },
});
const schedules = [deploy('up', '0 6 * * *'), destroy('down', '0 22 * * *')];
function deployed(spec) {
  const world = new World({ schedules, ...spec });
  world.flush();
  return world;
}
const freeze = (world) => world.put('MaintenanceWindow', 'freeze', { paused: true });
const claims = (world) => world.names('PersistentVolumeClaim');

describe('keep', () => {
  it.each([
    ['the present spec, behind a closed gate', (world) => freeze(world).edit(of(claim(KEEP)))],
    [
      'the held revision, whose update is refused',
      (world) => world.edit(of(claim(KEEP))).refused.add('PersistentVolumeClaim/data'),
    ],
    [
      'the live object',
      (world) => Object.assign(world.objects.get('PersistentVolumeClaim/data').metadata.annotations, KEEP),
    ],
  ])('counts in %s', (_where, act) => {
    const world = deployed(of(claim()));
    world.server = (object) => object;
    act(world);
    expect([claims(world.runTo('Mon 23:00')), world.status.phase]).toEqual([['data'], 'Destroyed']);
  });

  it('counts in a spec that has a mistake too, once the destroy is decided', () => {
    const world = deployed(of(claim())).jumpTo('Mon 22:00');
    world.sync();
    expect(claims(world.edit(of(claim(KEEP), configMap('Wrong Name'))).settle())).toEqual(['data']);
  });

  it.each(['Mon 13:00', 'Mon 23:00'])('lets an object take a later revision, at %s', (time) => {
    const world = deployed(of(configMap('a', { a: '1' }, KEEP), configMap('b'))).runTo(time);
    expect(
      world
        .edit(of(configMap('a', { a: '2' }, KEEP), configMap('b')))
        .settle()
        .data('a'),
    ).toEqual({ a: '2' });
  });
});

describe('a kind that is turned off and on', () => {
  it.each([
    ['still has it', of(configMap('a'), claim())],
    ['has dropped it, behind a closed gate', of(configMap('a'))],
  ])('loses no object when the spec %s', (_how, spec) => {
    const world = freeze(deployed(of(configMap('a'), claim()))).edit(spec);
    const hidden = world.objects.get('PersistentVolumeClaim/data');
    world.objects.delete('PersistentVolumeClaim/data');
    world.kinds = enabledKinds(DEFAULT_CHILD_KINDS.filter(({ kind }) => kind !== 'PersistentVolumeClaim'));
    expect(world.runTo('Mon 14:00').healthy.message).toContain('its kind is not enabled');
    world.objects.set('PersistentVolumeClaim/data', hidden);
    world.kinds = enabledKinds(DEFAULT_CHILD_KINDS);
    expect([world.flush(), world.ready.status]).toEqual([[], 'True']);
  });
});

describe('a cache that goes back', () => {
  it('to no children, or to any one kind missing, changes nothing and raises no alarm', () => {
    for (const hidden of [/./, /Revision/, /ConfigMap/]) {
      const world = freeze(deployed(of(configMap('a'), claim()))).edit(of(configMap('b')));
      const before = structuredClone([...world.settle().objects]);
      world.sync({ children: [...world.objects.values()].filter(({ kind }) => !hidden.test(kind)) });
      expect(world.ready.status).not.toBe('False');
      expect([...world.settle().objects]).toEqual(before);
    }
  });

  it('to an earlier revision, with the status that names it, does not prune what the later one added', () => {
    const world = deployed(of(configMap('a')));
    const [{ status }, children] = [world.parent, [...world.objects.values()]];
    freeze(world.edit(of(configMap('a'), claim())).settle()).flush();
    children.push(world.objects.get('PersistentVolumeClaim/data'));
    world.sync({ parent: { ...world.parent, status }, children });
    expect(world.flush()).toEqual([]);
  });
});

describe('a copy', () => {
  it('in another namespace is neither destroyed nor taken for the original', () => {
    const world = deployed(of(claim()));
    const original = world.objects.get('PersistentVolumeClaim/data');
    original.metadata.namespace = 'backup';
    expect(
      claims(
        world
          .jumpTo('Mon 22:00')
          .edit(of(configMap('a')))
          .runTo('Mon 23:00'),
      ),
    ).toEqual(['data']);
  });

  it('of a revision is neither followed nor deleted', () => {
    const world = deployed(of(configMap('a')));
    const copy = structuredClone(world.objects.get(`EnvironmentRevision/${world.status.appliedRevision}`));
    copy.metadata.name = 'aaa-backup';
    world.objects.set('EnvironmentRevision/aaa-backup', copy);
    expect([world.settle().status.appliedRevision, 'aaa-backup'].sort()).toEqual(world.names('EnvironmentRevision'));
  });
});

describe('one sync with a clock a year ahead', () => {
  const YEAR = 365 * 86_400_000;
  function fooled() {
    const world = deployed(of(claim()));
    world.sync({ skew: YEAR + 11 * 3_600_000 });
    return world.runTo('Mon 13:00');
  }

  it('destroys nothing, and is reported', () => {
    const world = fooled();
    expect([world.writes, world.ready]).toMatchObject([[], { status: 'False', reason: 'ClockWentBack' }]);
  });

  it.each([
    ['an edit of a schedule', (world) => world.edit({ schedules: [deploy('up', '1 6 * * *'), schedules[1]] })],
    ['a redeploy', (world) => world.redeploy('1')],
  ])('is forgotten at %s', (_what, act) => {
    const world = act(fooled()).runTo('Mon 21:59');
    expect([world.writes, world.ready.status, world.status.nextScheduleTime]).toEqual([[], 'True', iso('Mon 22:00')]);
    expect([claims(world.runTo('Mon 22:00')), claims(world.runTo('Tue 06:01'))]).toEqual([[], ['data']]);
  });
});

describe('keep: always', () => {
  const ALWAYS = { 'cronresource.io/keep': 'always' };
  const owners = (world) =>
    world.objects.get('PersistentVolumeClaim/data').metadata.ownerReferences?.map(({ name }) => name);
  const kept = (world) => world.status.conditions.find(({ type }) => type === 'Kept');
  function inSight(world) {
    world.related.push({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', uid: 'ns' } });
    return world;
  }

  it('gives an owner from the start, which a destroy and a mistake leave', () => {
    const world = inSight(new World({ ...of(claim(ALWAYS)), schedules })).runTo('Mon 23:00');
    expect(world.edit(of(configMap('Wrong Name'))).flush()).toEqual(['create PersistentVolumeClaim/data']);
    expect(owners(world)).toEqual(['shop']);
  });

  it('gives one at once from behind a closed gate, or says that it cannot', () => {
    const world = freeze(deployed(of(claim())))
      .edit(of(claim(ALWAYS)))
      .settle();
    expect(kept(world)).toMatchObject({ status: 'False', reason: 'KeepNotSet' });
    expect([owners(inSight(world).settle()), kept(world)]).toEqual([['shop'], undefined]);
    expect(owners(world.edit(of(claim(ALWAYS), configMap('Wrong Name'))).settle())).toEqual(['shop']);
  });
});

describe('a restore', () => {
  const size = (value) => [{ name: 'size', value }];
  const once = (type, more = {}) => ({ name: type, type, schedule: { scheduleType: 'ImmediatelyOnce' }, ...more });
  const sized = (version) => ({ ...of(configMap('a', { version, size: '${vars.size}' })), variables: size('small') });

  /** The parent comes back alone at `time`. `adopt` hands its objects over. */
  function restore(old, time) {
    const { annotations } = old.parent.metadata;
    const world = new World(old.parent.spec, time, {
      uid: 'new',
      annotations,
      labels: { 'velero.io/restore-name': 'r' },
    });
    const unadoptedObjects = [...old.objects.values()];
    world.related = [...old.related, ...unadoptedObjects];
    world.refused = new Set(old.objects.keys());
    const watched = [...world.kinds.watched.keys(), 'EnvironmentRevision.cronresource.io/v1alpha1'];
    world.kinds = { ...world.kinds, watched: new Set(watched) };
    const adopt = () => Object.assign(world, { related: old.related, refused: new Set(), objects: old.objects });
    return { world: world.settle(), adopt };
  }

  it('names the cure, and after adoption goes on with the same variables and takes edits', () => {
    const old = new World({
      ...sized('1'),
      schedules: [deploy('up', '0 13 * * *', undefined, { variables: size('large') })],
    });
    for (const version of ['2', '3']) old.runTo('Mon 14:00').edit(sized(version)).settle();
    const { world, adopt } = restore(old, 'Tue 09:00');
    expect(world.ready).toMatchObject({
      status: 'False',
      reason: 'ObjectsNotAdopted',
      message: expect.stringMatching(/configmap\/a environmentrevision\S+ controller-uid=new/),
    });
    expect([adopt().flush(), world.ready.reason]).toEqual([[], 'Deployed']);
    expect(world.edit(sized('4')).settle().data('a')).toEqual({ version: '4', size: 'large' });
  });

  it('repeats no immediate slot, redeploy or bypass', () => {
    const tasks = [{ name: 'seed', http: { endpoint: 'http://a' } }];
    const schedule = { scheduleType: 'ImmediatelyOnce', scheduleWindow: '10m' };
    const schedules = [
      once('deploy', { schedule, variables: size('large') }),
      once('workflows', { workflows: { tasks } }),
    ];
    const old = new World({ ...sized('1'), schedules }).redeploy('1').annotate('bypass-gate', 'INC-7').settle();
    old.finish(old.names('Job')[0]).runTo('Mon 14:00').edit(sized('2')).settle();
    const { world, adopt } = restore(old, 'Tue 09:00');
    expect([adopt().runTo('Tue 10:00').flush(), world.data('a').version]).toEqual([[], '1']);
    expect(world.redeploy('2').settle().data('a')).toEqual({ version: '2', size: 'large' });
  });

  it('of the parent alone is deployed by an immediate slot, and not destroyed by one', () => {
    const schedules = [
      once('deploy', { schedule: { scheduleType: 'ImmediatelyOnce', scheduleWindow: '1m' } }),
      once('destroy'),
    ];
    expect(restore(new World({ ...sized('1'), schedules }), 'Tue 09:00').world.names()).toEqual(['a']);
  });
});
