/** Claims under the real garbage collector, StatefulSet controller, admission and Helm. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runVerb } from '../operate/run-verb.ts';
import { type Cluster, cronresourceCommand, parseObjects, run, startCluster, until } from './support/index.ts';

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ controllers: ['statefulset-controller'] });
});
afterAll(() => cluster?.stop());

const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
const storage = (size) => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage: size } } });
const claim = (namespace, size = '1Gi') => ({ ...CLAIM, metadata: { name: 'data', namespace }, spec: storage(size) });
const witness = (namespace) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'witness', namespace } });
const labels = { app: 'db' };
const database = (namespace) => ({
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  metadata: { name: 'db', namespace },
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: 'db', image: 'db' }] } },
    volumeClaimTemplates: [{ metadata: { name: 'files' }, spec: storage('1Gi') }],
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete', whenScaled: 'Delete' },
  },
});
const files = (namespace) => ({ ...CLAIM, metadata: { name: 'files-db-0', namespace } });
const OPEN = { scheduleType: 'ImmediatelyOnce', duration: '1h' };
const parentOf = (kind, name, namespace, resources) => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind,
  metadata: { name, namespace },
  spec: { schedule: kind === 'ScheduledEnvironment' ? undefined : OPEN, template: { resources } },
});

const get = (object) => cluster.api.get(object);
const appears = (object) => until(`${object.kind} ${object.metadata.name}`, () => get(object));
const goes = (object) => until(`the end of ${object.metadata.name}`, async () => !(await get(object)));
const ownersOf = async (object) => ((await get(object)).metadata.ownerReferences ?? []).map(({ kind }) => kind);
const hasOwners = (object, ...kinds) =>
  until(`the owners ${kinds}`, async () => String((await ownersOf(object)).sort()) === String(kinds.sort()));
async function expectIntact(live) {
  const { uid, deletionTimestamp } = (await get(live)).metadata;
  expect([uid, deletionTimestamp]).toEqual([live.metadata.uid, undefined]);
}
const adopt = (namespace, ...flags) =>
  runVerb(['adopt', 'shop', '--yes', '-n', namespace, '--kubeconfig', cluster.kubeconfig, ...flags]);
async function wrap(input, namespace, ...flags) {
  const [node, ...args] = await cronresourceCommand('wrap', '--name', 'shop', '-n', namespace, ...flags, '-');
  return parseObjects(await run(node, args, { input }));
}

it.each(['ScheduledEnvironment', 'CronResource'])(
  'a claim outlives a renamed %s, and serves the new one',
  async (kind) => {
    const namespace = await cluster.namespace(`renamed-${kind.toLowerCase()}`);
    const resources = [claim(namespace), witness(namespace)];
    const old = await cluster.api.create(parentOf(kind, 'old', namespace, resources));
    const [data] = await Promise.all(resources.map(appears));
    await cluster.api.patch(data, { status: { phase: 'Bound' } }, 'status');
    await cluster.api.delete(old, { propagationPolicy: 'Foreground' });
    await goes(old);
    await hasOwners(data, 'Namespace');
    const later = {
      ...witness(namespace),
      metadata: { name: 'later', namespace, annotations: { 'cronresource.io/wave': '1' } },
    };
    const renamed = await cluster.api.create(parentOf(kind, 'new', namespace, [claim(namespace), later]));
    await appears(later);
    await until('Ready', async () =>
      (await get(renamed)).status.conditions.some(({ type, status }) => type === 'Ready' && status === 'True'),
    );
    await expectIntact(data);
  },
);

it("a run's claim that has no second owner, as earlier releases created it, gains one and is then left alone", async () => {
  const namespace = await cluster.namespace('upgraded');
  const parent = await cluster.api.create(parentOf('CronResource', 'old', namespace, [claim(namespace)]));
  const data = await appears(claim(namespace));
  const ownerReferences = data.metadata.ownerReferences.filter(({ controller }) => controller);
  const key = 'metacontroller.k8s.io/last-applied-configuration';
  const applied = JSON.parse(data.metadata.annotations[key]);
  delete applied.metadata.ownerReferences;
  await cluster.api.patch(data, { metadata: { ownerReferences, annotations: { [key]: JSON.stringify(applied) } } });
  await hasOwners(data, 'CronResource', 'Namespace');
  const { spec, metadata } = await get(data);
  expect([spec, metadata.labels]).toEqual([data.spec, data.metadata.labels]);
  await cluster.api.delete(parent);
  await hasOwners(data, 'Namespace');
});

it('a Namespace outlives its ClusterCronResource while it holds a claim', async () => {
  const lab = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'lab' } };
  const parent = await cluster.api.create(
    parentOf('ClusterCronResource', 'lab', undefined, [lab, claim('lab'), witness('lab')]),
  );
  const [live, data] = await Promise.all([lab, claim('lab'), witness('lab')].map(appears));
  await cluster.api.delete(parent);
  await Promise.all([goes(witness('lab')), hasOwners(lab, 'Namespace'), hasOwners(data, 'Namespace')]);
  await Promise.all([live, data].map(expectIntact));
});

it('a Namespace outlives its window while it holds a claim that a person created', async () => {
  const sandbox = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'sandbox' } };
  const parent = await cluster.api.create(
    parentOf('ClusterCronResource', 'sandbox', undefined, [sandbox, witness('sandbox')]),
  );
  const [live] = await Promise.all([sandbox, witness('sandbox')].map(appears));
  await cluster.api.create(claim('sandbox'));
  await until('Kept', async () => (await get(parent)).status.conditions.some(({ type }) => type === 'Kept'));
  await cluster.api.patch(parent, { spec: { schedule: { duration: '1s' } } });
  await goes(witness('sandbox'));
  await expectIntact(live);
});

describe('the claims of a wrapped StatefulSet with whenDeleted: Delete', () => {
  const schedules = [{ name: 'destroy', type: 'destroy', schedule: { repeatInterval: '2s' } }];
  /** The StatefulSet exists, and owns its claim, before the environment does. */
  async function installed(name, replicas) {
    const namespace = await cluster.namespace(name);
    const set = await cluster.api.create(database(namespace));
    const data = await appears(files(namespace));
    await hasOwners(data, 'StatefulSet');
    await cluster.api.patch(set, {
      spec: { replicas, persistentVolumeClaimRetentionPolicy: { whenScaled: 'Retain' } },
    });
    await until('the Pods', async () => (await get(set)).status.replicas === replicas);
    const [wrapped] = await wrap(JSON.stringify(await get(set)), namespace, '--destroy', '0 0 30 2 *');
    return { namespace, set, data, environment: await cluster.api.create(wrapped) };
  }

  it.each([1, 0])('survive adopt and a destroy, at %i replicas', async (replicas) => {
    const { namespace, set, data, environment } = await installed(`adopted-${replicas}`, replicas);
    expect((await adopt(namespace)).code).toBe(0);
    await cluster.api.patch(environment, { spec: { schedules } });
    await goes(set);
    expect(await ownersOf(data)).toEqual([]);
    await expectIntact(data);
  });

  it('hold up its deletion while it owns them, and Kept says how to release them', async () => {
    const { set, data, environment } = await installed('asleep', 0);
    await cluster.api.patch(set, { metadata: { labels: { 'controller-uid': environment.metadata.uid } } });
    await cluster.api.patch(environment, { spec: { schedules } });
    const [, command, patch] = await until('the command', async () => {
      const { phase, conditions } = (await get(environment)).status;
      const { message } = conditions.find(({ type }) => type === 'Kept');
      return phase === 'Destroyed' && /run `kubectl (patch .*) '(.*)'`/.exec(message);
    });
    await expectIntact(set);
    await cluster.kubectl([...command.split(' '), patch]);
    await goes(set);
    await expectIntact(data);
  });
});

it.each(['adopt', 'the label'])(
  'a claim that was enlarged by hand, and handed over by %s, outlives the environment',
  async (way) => {
    const namespace = await cluster.namespace(way === 'adopt' ? 'enlarged' : 'labelled');
    const data = await cluster.api.create(claim(namespace, '5Gi'));
    const environment = await cluster.api.create(
      parentOf('ScheduledEnvironment', 'shop', namespace, [claim(namespace)]),
    );
    if (way === 'adopt') {
      await cluster.hook.kill();
      await adopt(namespace).finally(() => cluster.hook.start());
      expect(await ownersOf(data)).toContain('Namespace');
    } else await cluster.api.patch(data, { metadata: { labels: { 'controller-uid': environment.metadata.uid } } });
    await hasOwners(data, 'Namespace', 'ScheduledEnvironment');
    await cluster.api.delete(environment);
    await hasOwners(data, 'Namespace');
    await expectIntact(data);
  },
);

it('helm uninstall deletes nothing of a release that was adopted', async () => {
  const namespace = await cluster.namespace('released');
  const chart = join(cluster.folder, 'chart');
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
  writeFileSync(join(chart, 'templates/claim.yaml'), JSON.stringify(claim(namespace)));
  const secret =
    'apiVersion: v1\nkind: Secret\nmetadata:\n  name: key\n  annotations:\nstringData: {password: sesame}\n';
  writeFileSync(join(chart, 'templates/secret.yaml'), secret);
  const helm = (...args) => run('helm', [...args, '-n', namespace, '--kubeconfig', cluster.kubeconfig]);
  await helm('install', 'shop', chart);
  const [key, environment] = await wrap(await helm('get', 'manifest', 'shop'), namespace);
  expect(JSON.stringify(environment)).not.toContain('sesame');
  await cluster.api.create(environment);
  const installed = await Promise.all([claim(namespace), key].map(get));
  expect((await adopt(namespace)).code).toBe(0);
  await helm('uninstall', 'shop');
  await Promise.all(installed.map(expectIntact));
});
