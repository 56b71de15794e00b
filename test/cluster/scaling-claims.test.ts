/** Overrides beside Kubernetes' own StatefulSet controller and garbage collector. The tests act as the kubelet. */
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Cluster, startCluster, until } from './support/index.ts';
import { deployment, override, refTo } from './support/scaling-objects.ts';

let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster({ overrides: true, controllers: ['statefulset'] });
});
afterAll(() => cluster?.stop());

const list = (kind, namespace) => cluster.api.list({ apiVersion: 'v1', kind }, { namespace });
const podCount = (namespace, count) =>
  until(`${count} Pods`, async () => (await list('Pod', namespace)).length === count);
const policyOf = async (set) => (await cluster.api.get(set)).spec.persistentVolumeClaimRetentionPolicy.whenScaled;

/** The UIDs of the claims that are not being deleted. */
async function claimsIn(namespace) {
  const claims = await list('PersistentVolumeClaim', namespace);
  return claims.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ metadata }) => metadata.uid);
}

/** Three Pods with a claim each. A finalizer keeps a Pod terminating until `stopPods`. */
async function database(name) {
  const namespace = await cluster.namespace(name);
  const { apiVersion, metadata, spec } = deployment('db', { namespace });
  spec.template.metadata.finalizers = ['example.com/stopping'];
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const set = await cluster.api.create({
    apiVersion,
    kind: 'StatefulSet',
    metadata,
    spec: {
      ...spec,
      podManagementPolicy: 'Parallel',
      persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
    },
  });
  await podCount(namespace, 3);
  return { namespace, set };
}

const terminating = (namespace, count) =>
  until(`${count} terminating Pods`, async () => {
    const pods = (await list('Pod', namespace)).filter(({ metadata }) => metadata.deletionTimestamp);
    return pods.length === count && pods;
  });

async function stopPods(namespace, count) {
  for (const pod of await terminating(namespace, count)) {
    await cluster.api.patch({ ...pod, apiVersion: 'v1', kind: 'Pod' }, { metadata: { finalizers: null } });
  }
}

it('keeps the claims of a StatefulSet that sleeps, which the same scale-down by hand deletes', async () => {
  const { namespace, set } = await database('sleep');
  const claims = await claimsIn(namespace);
  const parent = await cluster.api.create(override('sleep', { targetRefs: [refTo(set)], replicas: 0 }, { namespace }));
  await stopPods(namespace, 3);
  await podCount(namespace, 0);
  await cluster.api.delete(parent);
  await until('the end', async () => !(await cluster.api.get(parent)));
  await podCount(namespace, 3);
  expect([claims.length, await claimsIn(namespace), await policyOf(set)]).toEqual([3, claims, 'Delete']);

  await cluster.api.patch(set, { spec: { replicas: 0 } });
  await stopPods(namespace, 3);
  await until('the claims to go', async () => (await claimsIn(namespace)).length === 0);
});

it('restores whenScaled: Delete only after the Pods that a floor added have stopped', async () => {
  const { namespace, set } = await database('floor');
  const parent = await cluster.api.create(
    override('peak', { targetRefs: [refTo(set)], minReplicas: 5 }, { namespace }),
  );
  await podCount(namespace, 5);
  const claims = await claimsIn(namespace);
  await cluster.api.delete(parent);
  await terminating(namespace, 2);
  expect(await policyOf(set)).toBe('Retain');
  await stopPods(namespace, 2);
  await until('the end', async () => !(await cluster.api.get(parent)));
  expect([claims.length, await claimsIn(namespace), await policyOf(set)]).toEqual([5, claims, 'Delete']);
});
