/** Entries with their own values, and cluster-scoped targets: what admission asks of their authors, and their effect. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installation } from '../../src/install/installation.ts';
import { formatKind } from '../../src/install/kind-list.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { type Cluster, openCrd, startCluster, until } from './support/index.ts';
import { deployment, override, refTo, scaling } from './support/scaling-objects.ts';

const NODE_POOL = { apiVersion: 'karpenter.sh/v1', kind: 'NodePool' };
const POOL = { ...NODE_POOL, metadata: { name: 'dev' }, spec: { limits: { cpu: '400' } } };
const LIMIT = { ...refTo(POOL), patch: { spec: { limits: { cpu: '16' } } } };
const WEB = deployment('web', { namespace: 'shop' });
const schedule = { endTime: '2099-01-01T00:00:00Z' };
const policy = (spec) => ({ ...scaling('night', { schedule, ...spec }), kind: 'ClusterScheduledScaling' });

let cluster: Cluster;
const kubectl = (command, input?, as?) => cluster.kubectl(command.split(' '), { input: JSON.stringify(input), as });
const tryAs = (user, object, namespace = 'shop') =>
  kubectl(`create --dry-run=server -n ${namespace} -f -`, object, user).catch(String);
const hasCpu = (cpu) => until(`a limit of ${cpu}`, async () => (await cluster.api.get(POOL)).spec.limits.cpu === cpu);

beforeAll(async () => {
  const overrideKinds = [...DEFAULT_SETTINGS.overrideKinds, { ...NODE_POOL, plural: 'nodepools', namespaced: false }];
  process.env.CRONRESOURCE_TARGET_KINDS = overrideKinds.map(formatKind).join();
  cluster = await startCluster({
    overrides: true,
    install: () => [
      openCrd(NODE_POOL.apiVersion, 'NodePool', 'nodepools', 'Cluster'),
      ...installation({ ...DEFAULT_SETTINGS, overrides: true, overrideKinds }),
    ],
  });
  await cluster.namespace('shop');
  await cluster.apply([POOL, WEB]);
  for (const command of [
    'create rolebinding owner --clusterrole=cluster-admin --user=owner -n shop',
    'create rolebinding owner --clusterrole=cluster-admin --user=owner -n cronresource-system',
    'create clusterrole author --verb=create,patch --resource=deployments,resourceoverrides,clusterscheduledscalings',
    'create clusterrolebinding author --clusterrole=author --user=author --user=platform',
    'create clusterrole pools --verb=patch --resource=nodepools',
    'create clusterrolebinding pools --clusterrole=pools --user=platform',
  ]) {
    await kubectl(command);
  }
  await until('admission', async () =>
    (await tryAs('author', policy({ clusterTargetRefs: [LIMIT] }))).includes('you lack'),
  );
});
afterAll(() => cluster?.stop());

test('only someone who may patch node pools across the cluster can name one', async () => {
  const lacks = expect.stringContaining('you lack the right to patch nodepools.karpenter.sh across the cluster');
  const own = { targetRefs: [LIMIT], clusterScoped: true };
  expect([
    await tryAs('author', policy({ clusterTargetRefs: [LIMIT] })),
    await tryAs('owner', override('o', own)),
    await tryAs('owner', scaling('s', { schedule, ...own }), 'cronresource-system'),
    await tryAs('platform', policy({ clusterTargetRefs: [LIMIT] })),
  ]).toEqual([lacks, lacks, lacks, expect.stringContaining('created')]);
});

test("an entry's own numbers need the right to patch autoscalers, and some values are needed", async () => {
  const withEntries = (...entries) =>
    tryAs('author', override('o', { targetRefs: entries.map((own) => ({ ...refTo(WEB), ...own })) }));
  expect(await withEntries({ minReplicas: 5 })).toContain('patch horizontalpodautoscalers');
  expect(await withEntries({ replicas: 0 }, {})).toContain('in the spec or in each entry');
  expect(await withEntries({ replicas: 0, maxReplicas: 1 })).toContain('not both');
  expect(await withEntries(...Array(500).fill({ replicas: 0 }))).toContain('created');
});

test('one policy changes a node pool and a namespace, follows an edit, and puts both back', async () => {
  const night = policy({
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'shop' } },
    targetRefs: [{ ...refTo(WEB), replicas: 0 }],
    clusterTargetRefs: [LIMIT],
  });
  await cluster.apply(night);
  await hasCpu('16');
  await until('its status', async () => {
    const { clusterTargets, namespaces } = (await cluster.api.get(night)).status ?? {};
    return clusterTargets === 'Held' && namespaces.held === 1;
  });
  expect((await cluster.api.get(WEB)).spec.replicas).toBe(0);

  await cluster.api.patch(POOL, { spec: { limits: { cpu: '500' } } });
  await hasCpu('16');
  await cluster.api.patch(night, {
    spec: { clusterTargetRefs: [{ ...LIMIT, patch: { spec: { limits: { cpu: '8' } } } }] },
  });
  await hasCpu('8');

  await cluster.api.delete(night);
  await hasCpu('500');
  await until('the Deployment', async () => (await cluster.api.get(WEB)).spec.replicas === 3);
});
