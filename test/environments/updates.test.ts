import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkEnvironment } from '../../src/controllers/environments/compile.ts';
import { healthyStatus } from '../../src/simulator/workloads.ts';
import { configMap, World } from './world.ts';

const named = (names) => [...names].map((name) => ({ name }));
const namesOf = (list) => list.map(({ name }) => name).join('');
const workload = (pod, spec = {}, kind = 'Deployment') => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name: 'web' },
  spec: { ...spec, template: { spec: { containers: named('w'), ...pod } } },
});
const of = (state) => ({ template: { state } });
const web = (world) => [...world.objects.values()].find(({ metadata }) => metadata.name === 'web');
const podOf = (world) => web(world).spec.template.spec;
const isStill = ({ spec }) =>
  spec.paused || spec.updateStrategy?.type === 'OnDelete' || spec.updateStrategy?.rollingUpdate?.partition > 100;

/** `admit` may change an object, or refuse it by returning false. `started` gains each Pod spec that could have run. */
function merged(spec, admit: (object) => unknown = () => true) {
  const world = Object.assign(new World(spec), { started: new Set<string>() });
  world.server = (object) => {
    if (object.metadata.name !== 'web') return object;
    if (admit(object) === false) return undefined;
    if (object.spec?.template && !isStill(object)) world.started.add(JSON.stringify(object.spec.template.spec));
    return { ...object, status: { ...healthyStatus(object), observedGeneration: 1 } };
  };
  world.flush();
  return world;
}

describe('the order of a list', () => {
  const order = fc.shuffledSubarray([...'abcd'], { minLength: 1 });
  const pod = fc.record({ init: order, env: order, volumes: order, containers: order }).map((orders) => {
    const volumeMounts = orders.volumes.toSorted().map((name) => ({ mountPath: `/${name}`, name }));
    const containers = [...orders.containers].map((name) => ({ name, env: named(orders.env), volumeMounts }));
    return { containers, initContainers: named(orders.init), volumes: named(orders.volumes) };
  });
  const isValid = ({ spec }) => {
    const { containers, volumes } = spec.template.spec;
    const mounts = containers.flatMap(({ volumeMounts }) => volumeMounts);
    return containers.length > 0 && mounts.every(({ name }) => namesOf(volumes).includes(name));
  };

  it.each(['Deployment', 'StatefulSet', 'DaemonSet'])(
    "is the template's in a %s, and no Pod starts from a step",
    (kind) => {
      const property = fc.property(pod, pod, fc.boolean(), (first, second, isAdopted) => {
        const world = merged(of(workload(first, {}, kind)), isValid);
        // What adoption leaves: the same lists in another order, and no record of what was applied.
        const next = isAdopted ? { ...first, initContainers: first.initContainers.toReversed() } : second;
        if (isAdopted) delete web(world).metadata.annotations;
        world.edit(of(workload(next, {}, kind))).settle();
        expect([web(world).spec, world.ready.reason]).toEqual([workload(next, {}, kind).spec, 'Deployed']);
        for (const started of world.started) expect([first, next]).toContainEqual(JSON.parse(started));
      });
      fc.assert(property, { seed: 15, numRuns: 40 });
    },
  );

  const init = (names) => workload({ initContainers: named(names) });

  it('takes one update for an item at the end, and leaves an injected one and a pause by hand', () => {
    const world = merged(of(init('m')));
    expect(world.edit(of(init('mx'))).flush()).toEqual(['update Deployment/web']);
    podOf(world).initContainers.unshift({ name: 'i' });
    web(world).spec.paused = true;
    world.edit(of(init('wmx'))).settle();
    expect([namesOf(podOf(world).initContainers), web(world).spec.paused]).toEqual(['iwmx', true]);
  });

  it('is healed with an item that was deleted, whatever the gate, and alone only through the gate', () => {
    const world = merged(of(init('abc'))).put('MaintenanceWindow', 'w', { paused: true });
    podOf(world).initContainers.shift();
    expect(namesOf(podOf(world.settle()).initContainers)).toBe('abc');
    podOf(world).initContainers.reverse();
    world.flush();
    expect([namesOf(podOf(world).initContainers), world.ready.reason]).toEqual(['cba', 'OutOfOrder']);
    world.related = [];
    expect([namesOf(podOf(world.runTo('Mon 12:05')).initContainers), world.ready.reason]).toEqual(['abc', 'Deployed']);
  });

  it('is given up, and reported, where admission insists on another', () => {
    const sorts = ({ spec }) => spec.template.spec.initContainers.sort((a, b) => (a.name < b.name ? -1 : 1));
    const world = merged(of(init('ba')), sorts);
    expect([world.flush(), world.ready.reason]).toEqual([[], 'OutOfOrder']);
  });

  it.each([
    [undefined, 'ab', 'OutOfOrder'],
    [{ 'cronresource.io/reorder': 'true' }, 'ba', 'Deployed'],
  ])('in a custom resource annotated %j is %s', (annotations, names, reason) => {
    const route = (order) => ({
      apiVersion: 'a.io/v1',
      kind: 'R',
      metadata: { name: 'web', annotations },
      spec: { http: named(order) },
    });
    const world = merged(of(configMap('a')));
    world.kinds = { watched: new Set(['R.a.io/v1']), clusterScoped: new Set() };
    world
      .edit(of(route('ab')))
      .settle()
      .edit(of(route('ba')))
      .settle();
    expect([namesOf(web(world).spec.http), world.ready.reason]).toEqual([names, reason]);
  });
});

describe('a default that a new value forbids', () => {
  function server({ spec }) {
    spec.strategy ??= { type: 'RollingUpdate' };
    if (spec.strategy.type === 'RollingUpdate') spec.strategy.rollingUpdate ??= { maxSurge: '25%' };
    const pod = spec.template.spec;
    for (const volume of pod.volumes ?? []) if (Object.keys(volume).length === 1) volume.emptyDir = {};
    pod.serviceAccount = pod.serviceAccountName ??= pod.serviceAccount;
    if (!pod.serviceAccount) for (const key of ['serviceAccount', 'serviceAccountName']) delete pod[key];
    const hasTwoSources = pod.volumes?.some((volume) => Object.keys(volume).length > 2);
    return !hasTwoSources && !(spec.strategy.type === 'Recreate' && spec.strategy.rollingUpdate);
  }

  it.each([
    ['rollingUpdate', workload({}), workload({}, { strategy: { type: 'Recreate' } })],
    [
      'emptyDir',
      workload({ volumes: named('a') }),
      workload({ volumes: [{ name: 'a', secret: { secretName: 's' } }] }),
    ],
    ['serviceAccount', workload({ serviceAccountName: 'old' }), workload({})],
  ])('is removed: %s', (_field, first, second) => {
    const world = merged(of(first), server).edit(of(second)).settle();
    expect([web(world).spec, world.ready.reason]).toEqual([web(merged(of(second), server)).spec, 'Deployed']);
    world.edit(of(first)).settle();
    expect(web(world).spec).toEqual(web(merged(of(first), server)).spec);
  });
});

describe('ignoreFields', () => {
  const image = 'spec.template.spec.containers[w].image';
  const app = (version, spec: object = { replicas: version }) =>
    workload({ containers: [{ name: 'w', image: `v${version}`, args: [`${version}`] }] }, spec);
  const ignoring = (paths, kind = 'Deployment', name = 'web') => ({ ignoreFields: [{ kind, name, paths }] });

  it('are set at creation, and by neither healing, a rollout nor their removal from the template', () => {
    const world = merged({ ...of(app(1)), ...ignoring(['spec.replicas', image]) });
    web(world).spec.replicas = 7;
    Object.assign(podOf(world).containers[0], { image: 'mine', args: ['mine'] });
    const state = () => [web(world.settle()).spec.replicas, ...Object.values(podOf(world).containers[0])].flat();
    expect(state()).toEqual([7, 'w', 'mine', '1']);
    world.edit(of(app(2)));
    expect(state()).toEqual([7, 'w', 'mine', '2']);
    world.edit(of(app(3, {})));
    expect(state()).toEqual([7, 'w', 'mine', '3']);
    world
      .edit(of(app(4)))
      .settle()
      .objects.delete('Deployment/web');
    expect(state()).toEqual([4, 'w', 'v4', '4']);
  });

  it.each(['data.app.yaml', '.data["app.yaml"]', "data['app.yaml']", ' data '])('may be written %j', (path) => {
    const world = merged({ ...of(configMap('web', { 'app.yaml': 'a' })), ...ignoring([path], 'ConfigMap') });
    world.data('web')['app.yaml'] = 'mine';
    expect(world.settle().data('web')).toEqual({ 'app.yaml': 'mine' });
  });

  it.each([
    ['/spec/replicas', 'is not a path such as'],
    ['spec.template.spec.containers[0].image', 'use the name of the item'],
    ['metadata.annotations', 'cannot be ignored'],
    ['metadata.annotations.cronresource.io/content-hash', 'cannot be ignored'],
    ['spec.replica', 'no Deployment named web in the template sets it'],
  ])('refuses %s', (path, message) => {
    const { parent, kinds, settings } = new World({ ...of(app(1)), ...ignoring([path]) });
    expect(() => checkEnvironment(parent, [], kinds, settings)).toThrow(message);
  });
});
