import { describe, expect, it } from 'vitest';
import { all, conditionOf, deployment, hpa, object, pod, ref, World } from './world.ts';

const WEB = [ref('Deployment', 'web')];
const HPA = 'HorizontalPodAutoscaler';
const floor = (resources) => ({ minResources: [{ containerName: 'app', resources }] });
const sized = (resources) => deployment('web', 3, {}, resources);
const cronJob = (more) => object('CronJob', 'report', { ...more, jobTemplate: { spec: { template: pod() } } });
const bounds = (world) => [world.get('auto', HPA).spec.minReplicas, world.get('auto', HPA).spec.maxReplicas];

describe('an effect takes one write to go in, none to stay and one to come out', () => {
  const resources = (expected) => ({ template: pod(expected) });
  it.each([
    ['replicas to 0', deployment('web'), { replicas: 0 }, { replicas: 0 }],
    ['replicas up', object('StatefulSet', 'db', { replicas: 1 }), { replicas: 5 }, { replicas: 5 }],
    ['replicas that were absent', object('Deployment', 'web', {}), { replicas: 0 }, { replicas: 0 }],
    ['a floor', deployment('web'), { minReplicas: 8 }, { replicas: 8 }],
    ['a floor from 0', deployment('web', 0), { minReplicas: 2 }, { replicas: 2 }],
    ['a ceiling', deployment('web', 8), { maxReplicas: 4 }, { replicas: 4 }],
    ['a floor and a ceiling', deployment('web', 1), { minReplicas: 2, maxReplicas: 4 }, { replicas: 2 }],
    ['a ReplicaSet', object('ReplicaSet', 'web', {}), { replicas: 0 }, { replicas: 0 }],
    ['a Rollout without replicas', object('Rollout', 'web', {}), { minReplicas: 2 }, { replicas: 2 }],
    [
      'a scale subresource',
      object('Database', 'db', { cluster: { instances: 3 } }),
      { replicas: 0 },
      { cluster: { instances: 0 } },
    ],
    ['a scale subresource that is unset', object('Database', 'db', {}), { replicas: 0 }, { cluster: { instances: 0 } }],
    [
      'a DaemonSet at 0',
      object('DaemonSet', 'agent', { template: pod() }),
      { replicas: 0 },
      { template: { spec: { ...pod().spec, nodeSelector: { 'cronresource.io/asleep': 'true' } } } },
    ],
    ['a CronJob at 0', cronJob({ suspend: false }), { replicas: 0 }, { suspend: true }],
    ['a CronJob without suspend', cronJob(), { replicas: 0 }, { suspend: true }],
    ['a pinned HPA', hpa('auto', 'web'), { replicas: 4 }, { minReplicas: 4, maxReplicas: 4 }],
    ["an HPA's floor", hpa('auto', 'web'), { minReplicas: 6 }, { minReplicas: 6, maxReplicas: 10 }],
    ['a floor above the ceiling', hpa('auto', 'web'), { minReplicas: 40 }, { minReplicas: 40, maxReplicas: 40 }],
    ['requests that were absent', sized({}), floor({ cpu: 0.5 }), resources({ requests: { cpu: '0.5' } })],
    [
      'requests by value, and limits to match',
      sized({ requests: { cpu: '900m', memory: '1Gi' }, limits: { cpu: '1', memory: '1Gi' } }),
      floor({ cpu: 2, memory: '1000M' }),
      resources({ requests: { cpu: '2', memory: '1Gi' }, limits: { cpu: '2', memory: '1Gi' } }),
    ],
    [
      'a device, which needs a limit',
      sized({}),
      floor({ 'example.com/gpu': 1 }),
      resources({ requests: { 'example.com/gpu': '1' }, limits: { 'example.com/gpu': '1' } }),
    ],
    [
      "a CronJob's requests",
      cronJob(),
      floor({ cpu: 1 }),
      { jobTemplate: { spec: resources({ requests: { cpu: '1' } }) } },
    ],
    [
      'a patch that adds, replaces and removes',
      object('ScaledObject', 'queue', { list: [1, 2], gone: { a: 1 }, constructor: 'x' }),
      { patch: { spec: { list: [3], gone: null, constructor: 'y', deep: { er: { on: true } } } } },
      { list: [3], gone: undefined, constructor: 'y', deep: { er: { on: true } } },
    ],
  ])('%s', async (_, original, effect, expected) => {
    const { kind, metadata } = original;
    const world = new World(original);
    const first = await world.start('o', { targetRefs: [ref(kind, metadata.name)], ...effect });
    expect({ ...world.get(metadata.name, kind).spec }).toEqual({ ...original.spec, ...expected });
    expect(conditionOf(first)).toMatchObject({ status: 'True', reason: 'Applied' });
    world.now += 3_600_000;
    expect(await world.sync('o')).toEqual({ ...first, decisions: [], wakeAt: undefined });
    expect((await world.end('o')).finalized).toBe(true);
    expect(JSON.parse(JSON.stringify(world.get(metadata.name, kind)))).toEqual(JSON.parse(JSON.stringify(original)));
    expect(world.writes).toHaveLength(2);
  });
});

it.each([
  ['a floor below the replicas', deployment('web'), { minReplicas: 2 }],
  ['a ceiling above the replicas', deployment('web'), { maxReplicas: 4 }],
  ['a ceiling on what is at 0', deployment('web', 0), { maxReplicas: 4 }],
  ['a DaemonSet above 0', object('DaemonSet', 'agent', { template: pod() }), { replicas: 1 }],
  ['the same replicas', deployment('web'), { replicas: 3 }],
  ['an HPA at 0', hpa('auto', 'web'), { replicas: 0 }],
  ['a CronJob that is suspended anyway', cronJob({ suspend: true }), { replicas: 0 }],
  ['a suspended CronJob above 0', cronJob({ suspend: true }), { replicas: 1 }],
  ['the same request, spelt otherwise', sized({ requests: { memory: '1Gi' } }), floor({ memory: '1024Mi' })],
  ['a limit that stands for a higher request', sized({ limits: { cpu: '4' } }), floor({ cpu: 1 })],
])('%s is not written to', async (_, original, effect) => {
  const world = new World(original);
  const plan = await world.start('o', { targetRefs: [ref(original.kind, original.metadata.name)], ...effect });
  expect(plan.status).toMatchObject({ targets: 1, applied: 1 });
  await world.end('o');
  expect(world.writes).toEqual([]);
});

describe('a workload with an HPA', () => {
  it('gives its floor to the HPA alone', async () => {
    const world = new World(deployment('web'), hpa('auto', 'web'), hpa('other', 'api'));
    await world.start('o', { targetRefs: WEB, minReplicas: 20 });
    expect([bounds(world), world.writes]).toEqual([[20, 20], ['auto']]);
    await world.end('o');
    expect(world.get('auto', HPA)).toEqual(hpa('auto', 'web'));
  });

  it('pins the HPA, which would undo an exact number', async () => {
    const world = new World(deployment('web'), hpa('auto', 'web'));
    await world.start('o', { targetRefs: WEB, replicas: 1 });
    expect([world.replicas(), bounds(world)]).toEqual([1, [1, 1]]);
  });

  it('is woken by a stronger floor', async () => {
    const world = new World(deployment('web'), hpa('auto', 'web'));
    await world.start('sleep', { targetRefs: WEB, replicas: 0 });
    await world.start('peak', { targetRefs: WEB, minReplicas: 5 });
    expect([world.replicas(), bounds(world)]).toEqual([3, [5, 10]]);
    await world.end('peak');
    expect([world.replicas(), bounds(world)]).toEqual([0, [2, 10]]);
  });

  it('is not woken by a floor on the HPA alone, whose author may have no right to patch it', async () => {
    const world = new World(deployment('web'), hpa('auto', 'web'));
    await world.start('sleep', { targetRefs: WEB, replicas: 0 });
    const plan = await world.start('peak', { targetRefs: [ref(HPA, 'auto')], minReplicas: 5, priority: 9 });
    await world.sync('sleep');
    expect([world.replicas(), bounds(world), conditionOf(plan).reason]).toEqual([0, [5, 10], 'NotApplicable']);
  });

  it.each([
    [5, [2, 5]],
    [1, [1, 1]],
    [20, [2, 10]],
  ])('gives a ceiling of %i to the HPA alone', async (maxReplicas, expected) => {
    const world = new World(deployment('web', 8), hpa('auto', 'web'));
    await world.start('o', { targetRefs: WEB, maxReplicas });
    expect([world.replicas(), bounds(world)]).toEqual([8, expected]);
    await world.end('o');
    expect(world.get('auto', HPA)).toEqual(hpa('auto', 'web'));
  });

  const keda = { ownerReferences: [{ ...ref('ScaledObject', 'queue'), uid: 'k', controller: true }] };
  it.each([
    [
      'TargetOwned',
      /ScaledObject queue.*target the ScaledObject/,
      [deployment('web'), hpa('auto', 'web', 2, 10, keda)],
      [],
    ],
    ['NotApplicable', /excludeRefs/, [deployment('web'), hpa('auto', 'web')], [{ name: 'auto' }]],
    ['NotApplicable', /does nothing while/, [deployment('web', 0), hpa('auto', 'web', 5)], []],
  ])('says %s, %s, of a floor that the HPA will not keep', async (reason, message, objects, excludeRefs) => {
    const world = new World(...objects);
    const plan = await world.start('o', { targetRefs: [all('Deployment')], excludeRefs, minReplicas: 5 });
    expect(conditionOf(plan)).toMatchObject({ status: 'False', reason, message: expect.stringMatching(message) });
    expect(world.writes).toEqual([]);
  });
});

describe('a workload that KEDA scales', () => {
  const PAUSED = 'autoscaling.keda.sh/paused-replicas';
  const scaledObject = (more = {}, metadata = {}) =>
    object('ScaledObject', 'queue', { scaleTargetRef: { name: 'web' }, ...more }, metadata);
  const owner = { ownerReferences: [{ ...ref('ScaledObject', 'queue'), uid: 'k', controller: true }] };
  const kedaHpa = hpa('keda-hpa-queue', 'web', 1, 100, owner);

  it.each([
    [{ replicas: 0 }, {}, '0', {}],
    [{ replicas: 4 }, {}, '4', {}],
    [{ minReplicas: 5 }, { minReplicaCount: 2, idleReplicaCount: 0 }, undefined, { minReplicaCount: 5 }],
    [{ minReplicas: 150 }, {}, undefined, { minReplicaCount: 150, maxReplicaCount: 150 }],
    [{ maxReplicas: 2 }, { minReplicaCount: 3 }, undefined, { minReplicaCount: 2, maxReplicaCount: 2 }],
  ])('gets %j through its ScaledObject alone', async (effect, before, paused, during) => {
    const world = new World(deployment('web'), kedaHpa, scaledObject(before));
    const plan = await world.start('o', { targetRefs: [all('Deployment'), all(HPA)], ...effect });
    const { metadata, spec } = world.get('queue', 'ScaledObject');
    expect([metadata.annotations[PAUSED], spec]).toEqual([paused, scaledObject(during).spec]);
    expect([conditionOf(plan).reason, plan.status.problems]).toEqual(['Applied', undefined]);
    await world.end('o');
    expect([world.get('queue', 'ScaledObject'), world.writes]).toEqual([scaledObject(before), ['queue', 'queue']]);
  });

  it.each([
    ['the workload', WEB],
    ['the ScaledObject', [ref('ScaledObject', 'queue')]],
  ])('goes back to 0 after a deploy, when the override names %s', async (_, targetRefs) => {
    const world = new World(deployment('web'), scaledObject());
    await world.start('o', { targetRefs, replicas: 0 });
    // KEDA scales once, when it sees the pause.
    world.edit('web', { spec: { replicas: 0 } });
    await world.sync('o');
    world.edit('web', { spec: { replicas: 3 } });
    expect([conditionOf(await world.sync('o')).reason, world.replicas()]).toEqual(['Applied', 0]);
    await world.end('o');
    expect([world.get('web'), world.get('queue', 'ScaledObject')]).toEqual([deployment('web'), scaledObject()]);
  });

  it.each([
    ['true', { minReplicas: 5 }, 'NotApplicable'],
    ['yes', { maxReplicas: 1 }, 'NotApplicable'],
    ['False', { minReplicas: 5 }, 'Applied'],
    ['true', { replicas: 2 }, 'Applied'],
  ])('with paused: %j, takes %j as %s', async (paused, effect, reason) => {
    const annotations = { 'autoscaling.keda.sh/paused': paused };
    const world = new World(deployment('web'), scaledObject({}, { annotations }));
    expect(conditionOf(await world.start('o', { targetRefs: [all('Deployment')], ...effect })).reason).toBe(reason);
  });

  it('says TargetOwned, and is left alone, where only its HPA is known', async () => {
    const world = new World(deployment('web'), kedaHpa);
    const plan = await world.start('o', { targetRefs: WEB, replicas: 0 });
    expect([conditionOf(plan).status, conditionOf(plan).reason, world.writes]).toEqual(['False', 'TargetOwned', []]);
  });

  it('is not woken by an owner on its HPA, and not fought over once KEDA has woken it', async () => {
    const world = new World(deployment('web'));
    await world.start('o', { targetRefs: WEB, replicas: 0 });
    world.put(kedaHpa);
    expect([conditionOf(await world.sync('o')).reason, world.replicas()]).toEqual(['Applied', 0]);
    world.edit('web', { spec: { replicas: 1 } });
    expect([conditionOf(await world.sync('o')).reason, world.get('web')]).toEqual([
      'TargetOwned',
      deployment('web', 1),
    ]);
  });

  it("has the pause of a weaker override lifted by a floor, and not a person's", async () => {
    const world = new World(deployment('web'), scaledObject());
    await world.start('sleep', { targetRefs: WEB, replicas: 0 });
    await world.start('peak', { targetRefs: WEB, minReplicas: 5 });
    expect(world.get('queue', 'ScaledObject').metadata.annotations[PAUSED]).toBeUndefined();
    await world.end('sleep');
    world.edit('queue', { metadata: { annotations: { [PAUSED]: '1' } } }, 'ScaledObject');
    expect(conditionOf(await world.sync('peak')).message).toContain('is paused at fewer replicas');
  });
});

describe('overlapping overrides', () => {
  const cases = [
    ['the newer wins', { replicas: 0 }, { replicas: 5 }, 5],
    ['the higher priority wins', { replicas: 0, priority: 1 }, { replicas: 5 }, 0],
    ['floors give their maximum', { minReplicas: 9 }, { minReplicas: 5, priority: 7 }, 9],
    ['a stronger floor lifts an exact number', { replicas: 0 }, { minReplicas: 5 }, 5],
    ['a stronger exact number beats a floor', { minReplicas: 9 }, { replicas: 1 }, 1],
    ['a ceiling does not wake a sleeper', { replicas: 0 }, { maxReplicas: 2 }, 0],
    ['they may cancel out', { replicas: 0 }, { replicas: 3 }, 3],
  ];
  describe.each(['a', 'b'])('when %s leaves first', (first) => {
    it.each(cases)('%s', async (_, a, b, together) => {
      const world = new World(deployment('web'));
      await world.start('a', { targetRefs: WEB, ...a });
      await world.start('b', { targetRefs: WEB, ...b });
      expect(world.replicas()).toBe(together);
      const [last, { replicas, minReplicas, maxReplicas }] = first === 'a' ? ['b', b] : ['a', a];
      await world.end(first);
      expect(world.replicas()).toBe(replicas ?? minReplicas ?? maxReplicas);
      await world.end(last);
      expect(world.get('web')).toEqual(deployment('web'));
      expect(world.writes.length).toBeLessThanOrEqual(4);
    });
  });

  it('names the one that wins', async () => {
    const world = new World(deployment('web'));
    await world.start('emergency', { targetRefs: WEB, replicas: 9, priority: 100 });
    const plan = await world.start('sleep', { targetRefs: WEB, replicas: 0 });
    expect(plan.status.problems).toEqual([
      { target: 'Deployment.apps/web', reason: 'Outranked', message: 'follows emergency' },
    ]);
    expect(conditionOf(plan).status).toBe('True');
  });

  it('hands over from one to the next without a dip', async () => {
    const world = new World(deployment('web'));
    await world.start('a', { targetRefs: WEB, replicas: 0 });
    world.override('b', { targetRefs: WEB, replicas: 0 });
    await world.end('a');
    expect(world.replicas()).toBe(0);
  });
});
