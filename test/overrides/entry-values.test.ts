import { describe, expect, it } from 'vitest';
import { asChildSpec } from '../../src/controllers/overrides/child-spec.ts';
import { compileOverride } from '../../src/controllers/overrides/compile.ts';
import { all, conditionOf, deployment, hpa, object, ref, World } from './world.ts';

const HIBERNATE = { metadata: { annotations: { 'cnpg.io/hibernation': 'on' } } };
const HPA = 'HorizontalPodAutoscaler';

it('gives an entry its own values in place of all those of the spec, and prefers the entry that names an object', async () => {
  const world = new World(deployment('web'), deployment('api'), deployment('cache'));
  const patch = { spec: { minReadySeconds: 5 } };
  const targetRefs = [
    all('Deployment'),
    { ...ref('Deployment', 'api'), maxReplicas: 1 },
    { ...ref('Deployment', 'cache'), patch },
  ];
  expect(conditionOf(await world.start('o', { targetRefs, replicas: 0 })).reason).toBe('Applied');
  expect(['web', 'api', 'cache'].map((name) => world.replicas(name))).toEqual([0, 1, 3]);
  expect(world.get('cache').spec.minReadySeconds).toBe(5);
  await world.end('o');
  expect(['web', 'api', 'cache'].map((name) => world.get(name).spec)).toEqual(Array(3).fill(deployment('').spec));
});

it("passes a workload's own numbers to its HPA, even if another entry selects that", async () => {
  const world = new World(deployment('web'), hpa('auto', 'web'));
  await world.start('o', { targetRefs: [all(HPA), { ...ref('Deployment', 'web'), maxReplicas: 4 }], replicas: 0 });
  expect([world.replicas(), world.get('auto', HPA).spec.maxReplicas]).toEqual([3, 4]);
});

it("applies the spec's priority to an entry's own values", async () => {
  const world = new World(deployment('web'));
  await world.start('strong', { targetRefs: [{ ...ref('Deployment', 'web'), replicas: 7 }], priority: 5 });
  await world.start('weak', { targetRefs: [ref('Deployment', 'web')], replicas: 0 });
  expect(world.replicas()).toBe(7);
});

it.each([
  [{ replicas: 1, minReplicas: 2 }, 'spec.targetRefs[1].minReplicas: set replicas or minReplicas'],
  [{ patch: { status: {} } }, 'spec.targetRefs[1].patch.status: a patch may not touch'],
  [{ patchText: '{' }, 'spec.targetRefs[1].patchText: is not JSON'],
  [{ patch: { spec: {} }, patchType: 'Strategic' }, 'spec.targetRefs[1].patchType: Strategic is for built-in kinds'],
  [{}, 'spec: set replicas'],
])('refuses the entry %j', (own, message) => {
  const targetRefs = [
    { ...all('Deployment'), replicas: 0 },
    { ...all('Database'), ...own },
  ];
  expect(() => compileOverride({ targetRefs })).toThrow(message);
});

it("writes an entry's JSON patch as text, which Metacontroller does not merge", () => {
  const patch = [{ op: 'remove', path: '/spec/size' }];
  const [entry] = asChildSpec({ targetRefs: [{ ...ref('Database', 'db'), patchType: 'JSON', patch }] }).targetRefs;
  expect(entry).toEqual({ ...ref('Database', 'db'), patchType: 'JSON', patchText: JSON.stringify(patch) });
});

const condition = (type, status, reason?) => ({ type, status, reason });
const READY = condition('Ready', 'True');

// The statuses are those that the operators' source writes.
describe.each([
  {
    kind: 'Cluster',
    spec: { instances: 2 },
    own: { patch: HIBERNATE },
    running: { readyInstances: 2, conditions: [READY] },
    stopped: { conditions: [READY, condition('cnpg.io/hibernation', 'True', 'Hibernated')] },
    starting: { readyInstances: 1, conditions: [READY] },
  },
  {
    kind: 'RabbitmqCluster',
    spec: { replicas: 3 },
    own: { replicas: 0 },
    running: { conditions: [condition('AllReplicasReady', 'True', 'AllPodsAreReady')] },
    stopped: { conditions: [condition('AllReplicasReady', 'False', 'ScaledToZero')] },
    starting: { conditions: [condition('AllReplicasReady', 'False', 'NotAllPodsReady')] },
  },
])("an operator's $kind", ({ kind, spec, own, running, stopped, starting }) => {
  const original = object(kind, 'db', spec);
  const targetRefs = [
    { ...all(kind), ...own, wave: 0 },
    { ...all('Deployment'), wave: 1 },
  ];
  const report = (world, status) => world.put({ ...world.get('db', kind), status });

  it('stops after the application, and is running again before the application starts', async () => {
    const world = new World({ ...original, status: running }, { ...deployment('web'), status: { replicas: 3 } });
    await world.start('o', { targetRefs, replicas: 0 });
    expect(world.writes).toEqual(['web']);
    world.edit('web', { status: { replicas: 0 } });
    expect([conditionOf(await world.sync('o')).status, world.writes]).toEqual(['Unknown', ['web', 'db']]);
    report(world, stopped);
    expect(conditionOf(await world.sync('o')).reason).toBe('Applied');

    await world.end('o');
    for (const status of [stopped, starting]) {
      report(world, status);
      await world.sync('o');
      expect(world.replicas()).toBe(0);
    }
    report(world, running);
    await world.sync('o');
    expect([world.replicas(), world.get('db', kind)]).toEqual([3, { ...original, status: running }]);
  });

  it('is reported if its operator does not stop it, and its own workloads are no problem', async () => {
    const ownerReferences = [{ apiVersion: original.apiVersion, kind, name: 'db', controller: true }];
    const world = new World({ ...original, status: running }, deployment('pooler', 1, { ownerReferences }));
    await world.start('o', { targetRefs, replicas: 0 });
    await world.sync('o');
    world.now += 301_000;
    expect((await world.sync('o')).status.problems.map(({ reason }) => reason)).toEqual(['PodsNotStopped']);
  });
});

it('orders the patch of an unknown operator with the rest of a policy that puts targets to sleep', async () => {
  const world = new World(object('Booking', 'db', {}), { ...deployment('web'), status: { replicas: 3 } });
  const targetRefs = [
    { ...all('Booking'), patch: { spec: { pause: true } } },
    { ...all('Deployment'), wave: 1 },
  ];
  await world.start('o', { targetRefs, replicas: 0 });
  expect(world.writes).toEqual(['web']);
  world.edit('web', { status: { replicas: 0 } });
  await world.sync('o');
  world.edit('db', { status: { conditions: [condition('Ready', 'False')] } }, 'Booking');
  await world.end('o');
  await world.sync('o');
  expect([world.writes, world.replicas()]).toEqual([['web', 'db', 'db'], 0]);
});
