/** Overrides beside Kubernetes' own Deployment controller, and on kinds that the operator enabled. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { installation } from '../../src/install/installation.ts';
import { formatKind } from '../../src/install/kind-list.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { KINDS, SCALED_OBJECT } from '../overrides/world.ts';
import { type Cluster, openCrd, sleep, startCluster, until } from './support/index.ts';
import { deployment, override, refTo, scaling } from './support/scaling-objects.ts';

const overrideKinds = KINDS.filter(({ kind }) => kind !== 'Booking');
let cluster: Cluster;

function customKinds() {
  const custom = overrideKinds.filter(({ apiVersion }) => apiVersion.includes('.'));
  const crds = custom.map(({ apiVersion, kind, plural }) => openCrd(apiVersion, kind, plural));
  const scale = { specReplicasPath: '.spec.cluster.instances', statusReplicasPath: '.status.instances' };
  Object.assign(crds.find(({ spec }) => spec.names.kind === 'Database').spec.versions[0].subresources, { scale });
  return crds;
}

beforeAll(async () => {
  process.env.CRONRESOURCE_TARGET_KINDS = overrideKinds.map(formatKind).join();
  cluster = await startCluster({
    overrides: true,
    controllers: ['deployment'],
    install: () => [...customKinds(), ...installation({ ...DEFAULT_SETTINGS, overrides: true, overrideKinds })],
  });
});
afterAll(() => cluster?.stop());

const when = (what, object, holds) => until(what, async () => holds(await cluster.api.get(object)));
const remove = (object) => cluster.api.delete(object).then(() => when('a deletion', object, (live) => !live));

it('restores the replicas of a Deployment that was rolled back in mid-window', async () => {
  const namespace = await cluster.namespace('rollback');
  const web = await cluster.api.create(deployment('web', { namespace }));
  const revision = (number) =>
    when(
      `revision ${number}`,
      web,
      ({ metadata }) => metadata.annotations['deployment.kubernetes.io/revision'] === number,
    );
  await revision('1');
  await cluster.kubectl(['set', 'image', 'deployment/web', 'app=app:2', '-n', namespace]);
  await revision('2');
  const parent = await cluster.api.create(
    override('peak', { targetRefs: [refTo(web)], minReplicas: 10 }, { namespace }),
  );
  await when('the floor', web, ({ spec }) => spec.replicas === 10);
  await cluster.kubectl(['rollout', 'undo', 'deployment/web', '-n', namespace]);
  await revision('3');
  await remove(parent);
  const { metadata, spec } = await cluster.api.get(web);
  expect([spec, metadata.labels, Object.keys(metadata.annotations)]).toEqual([
    web.spec,
    undefined,
    ['deployment.kubernetes.io/revision'],
  ]);
});

it('patches the custom resource of the example, and puts it back', async () => {
  const namespace = await cluster.namespace('keda');
  const example = readFileSync(
    new URL('../../manifests/examples/scaling-custom-resource.yaml', import.meta.url),
    'utf8',
  );
  await cluster.apply(example.replace('cron: "0 18 L * *"', 'scheduleType: Once\n    startTime: "2999-01-01"'), {
    namespace,
  });
  const [before] = await cluster.api.list(SCALED_OBJECT, { namespace });
  const [parent] = await cluster.api.list({ ...override('', {}), kind: 'ScheduledScaling' }, { namespace });
  await cluster.api.patch(parent, { spec: { schedule: { startTime: new Date().toISOString() } } });
  await when('the patch', before, ({ spec }) => spec.minReplicaCount === 10 && spec.cooldownPeriod === 1800);
  await remove(parent);
  await when('the restore', before, ({ metadata }) => !metadata.labels);
  const { metadata, spec } = await cluster.api.get(before);
  expect([spec, metadata.annotations]).toEqual([before.spec, before.metadata.annotations]);
});

it("takes a past peak out of what a rollback brings back, and leaves the Deployment's replicas", async () => {
  const namespace = await cluster.namespace('undo');
  const web = await cluster.api.create(deployment('web', { namespace }));
  const revision = (number) =>
    when(
      `revision ${number}`,
      web,
      ({ metadata }) => metadata.annotations?.['deployment.kubernetes.io/revision'] >= number,
    );
  await revision(1);
  const minResources = [{ containerName: 'app', resources: { cpu: 2 } }];
  const parent = await cluster.api.create(
    override('peak', { targetRefs: [refTo(web)], minReplicas: 10, minResources }, { namespace }),
  );
  await revision(2);
  await remove(parent);
  await revision(3);
  await cluster.api.patch(web, { spec: { replicas: 10 } });
  await cluster.kubectl(['rollout', 'undo', 'deployment/web', '-n', namespace]);
  await when('the clean-up', web, ({ metadata }) => Object.keys(metadata.annotations).length === 1 && !metadata.labels);
  expect((await cluster.api.get(web)).spec).toEqual({ ...web.spec, replicas: 10 });
});

it('puts each known kind to sleep, and one with a scale subresource, and wakes them', async () => {
  const namespace = await cluster.namespace('kinds');
  const like = (kind, name, spec) => {
    const { apiVersion } = overrideKinds.find((each) => each.kind === kind);
    return cluster.api.create({ apiVersion, kind, metadata: { name, namespace }, spec });
  };
  const { selector, template } = deployment('other').spec;
  const originals = await Promise.all([
    like('DaemonSet', 'agent', { selector, template }),
    like('ReplicaSet', 'set', { selector, template }),
    like('Rollout', 'canary', { selector, template }),
    like('Database', 'db', { cluster: { instances: 3 } }),
    like('Deployment', 'worker', deployment('worker').spec),
    like('ScaledObject', 'queue', { scaleTargetRef: { name: 'worker' } }),
  ]);
  const targetRefs = originals.slice(0, -1).map(refTo);
  const parent = await cluster.api.create(override('sleep', { targetRefs, replicas: 0 }, { namespace }));
  await when('all', parent, ({ status }) => status.applied === 6);
  expect(await Promise.all(originals.map((each) => cluster.api.get(each)))).toMatchObject([
    { spec: { template: { spec: { nodeSelector: { 'cronresource.io/asleep': 'true' } } } } },
    { spec: { replicas: 0 } },
    { spec: { replicas: 0 } },
    { spec: { cluster: { instances: 0 } } },
    { kind: 'Deployment' },
    { metadata: { annotations: { 'autoscaling.keda.sh/paused-replicas': '0' } } },
  ]);
  const [worker, queue] = originals.slice(-2);
  await cluster.api.patch(worker, { metadata: { annotations: { deployed: 'again' } } });
  await when('the paused number', worker, ({ spec }) => spec.replicas === 0);
  await cluster.api.patch(queue, { metadata: { annotations: { 'autoscaling.keda.sh/paused-replicas': null } } });
  await when('an answer', queue, ({ metadata }) => metadata.annotations['autoscaling.keda.sh/paused-replicas']);
  await remove(parent);
  for (const original of originals) {
    const { spec, metadata } = await cluster.api.get(original);
    expect([spec, metadata.labels]).toEqual([original.spec, undefined]);
  }
  expect(cluster.overrides.log()).not.toContain('a watch failed');
});

it.each(['an opt-out', 'a deletion'])('sleeps and wakes in waves, when %s ends the window', async (end) => {
  const namespace = await cluster.namespace(end.replace(' ', '-'));
  // No controller runs for StatefulSets here, so the test reports their Pods.
  const [db, web] = await Promise.all(
    ['db', 'web'].map((name) => cluster.api.create({ ...deployment(name, { namespace }), kind: 'StatefulSet' })),
  );
  const arrive = async (object) => {
    const { metadata, spec } = await cluster.api.get(object);
    const status = { observedGeneration: metadata.generation, replicas: spec.replicas, readyReplicas: spec.replicas };
    await cluster.api.patch(object, { status }, 'status');
  };
  const expectTurn = async (first, second, replicas) => {
    await when('the first wave', first, ({ spec }) => spec.replicas === replicas);
    await sleep(1500);
    expect((await cluster.api.get(second)).spec.replicas).toBe(3 - replicas);
    await arrive(first);
    await when('the second wave', second, ({ spec }) => spec.replicas === replicas);
    await arrive(second);
  };
  await Promise.all([db, web].map(arrive));
  const spec = {
    schedule: { startTime: '2020-01-01', endTime: '2099-01-01' },
    targetRefs: [refTo(db), { ...refTo(web), wave: 1 }],
    replicas: 0,
    optOutOptions: { allowOptOut: true },
  };
  const parent = await cluster.api.create(scaling('sleep', spec, { namespace }));
  await expectTurn(web, db, 0);
  const overrides = () => cluster.api.list(override('', {}), { namespace });
  await until('the savings', async () => (await overrides())[0].status.released?.cpuMillis === 600);
  const wish = { targetRef: { kind: 'ScheduledScaling', name: 'sleep' }, duration: '2h' };
  if (end === 'a deletion') await cluster.api.delete(parent);
  else await cluster.api.create({ ...scaling('awake', wish, { namespace }), kind: 'ScheduleOptOut' });
  await expectTurn(db, web, 3);
  await until('the end', async () => (await overrides()).length === 0);
});
