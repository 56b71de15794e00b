/** A morning on which a quota refuses the Pods, with Kubernetes' own controllers. */
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Cluster, startCluster, until } from './support/index.ts';
import { deployment, override, refTo, scaling } from './support/scaling-objects.ts';

let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster({ overrides: true, controllers: ['deployment', 'replicaset'] });
});
afterAll(() => cluster?.stop());

it('reports the quota, and is not in the way when the schedule wants its targets asleep again', async () => {
  const namespace = await cluster.namespace('quota');
  const web = await cluster.api.create(deployment('web', { namespace }));
  const replicas = (count) =>
    until(`${count} replicas`, async () => (await cluster.api.get(web)).spec.replicas === count);
  await until('its Pods', async () => (await cluster.api.get(web)).status.replicas === 3);
  const schedule = { startTime: '2020-01-01', endTime: '2099-01-01' };
  const spec = { schedule, targetRefs: [refTo(web)], replicas: 0, waveTimeout: '15s' };
  const parent = await cluster.api.create(scaling('sleep', spec, { namespace }));
  await replicas(0);

  const hard = { pods: '0' };
  const quota = await cluster.api.create({
    apiVersion: 'v1',
    kind: 'ResourceQuota',
    metadata: { name: 'team', namespace },
    spec: { hard },
  });
  await cluster.api.patch(quota, { status: { hard, used: hard } }, 'status');
  await cluster.api.patch(parent, { spec: { suspend: true } });
  const failure = async () => {
    const [child] = await cluster.api.list(override('', {}), { namespace });
    return child.status.conditions.find(({ type, status }) => type === 'Ready' && status === 'False');
  };
  expect(await until('the report', failure)).toMatchObject({
    reason: 'PodsNotReady',
    message: expect.stringMatching(/^Deployment.apps\/web: .*exceeded quota: team/),
  });

  await cluster.api.patch(parent, { spec: { suspend: false } });
  await replicas(0);
}, 120_000);
