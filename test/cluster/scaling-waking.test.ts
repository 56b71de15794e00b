/** Mornings on which something goes wrong, with Kubernetes' own controllers. */
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Cluster, startCluster, until } from './support/index.ts';
import { deployment, override, refTo, scaling } from './support/scaling-objects.ts';

let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster({ overrides: true, controllers: ['deployment', 'replicaset'] });
});
afterAll(() => cluster?.stop());

it('wakes a workload whose label and annotation were removed while the controller was down', async () => {
  const namespace = await cluster.namespace('stripped');
  const web = await cluster.api.create(deployment('web', { namespace }));
  const parent = await cluster.api.create(override('sleep', { targetRefs: [refTo(web)], replicas: 0 }, { namespace }));
  await until('the sleep', async () => (await cluster.api.get(parent)).status.applied === 1);
  await cluster.overrides.kill();
  await cluster.api.patch(web, { metadata: { labels: null, annotations: null } });
  await cluster.api.delete(parent);
  await cluster.overrides.start();
  await until('the end', async () => !(await cluster.api.get(parent)));
  expect((await cluster.api.get(web)).spec.replicas).toBe(3);
});

it('reports the quota, and holds up neither the next sleep nor an uninstall', async () => {
  const namespace = await cluster.namespace('quota');
  const web = await cluster.api.create(deployment('web', { namespace }));
  const replicas = (count) =>
    until(`${count} replicas`, async () => (await cluster.api.get(web)).spec.replicas === count);
  await until('its Pods', async () => (await cluster.api.get(web)).status.replicas === 3);
  const schedule = { startTime: '2020-01-01', endTime: '2099-01-01' };
  const spec = {
    schedule,
    targetRefs: [refTo(web)],
    replicas: 0,
    waveTimeout: '15s',
    optOutOptions: { allowOptOut: true },
  };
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
  const wish = { targetRef: { kind: 'ScheduledScaling', name: 'sleep' }, duration: '2h' };
  const optOut = await cluster.api.create({ ...scaling('awake', wish, { namespace }), kind: 'ScheduleOptOut' });
  const failure = async () => {
    const [child] = await cluster.api.list(override('', {}), { namespace });
    return child.status.conditions.find(({ type, status }) => type === 'Ready' && status === 'False');
  };
  expect(await until('the report', failure)).toMatchObject({
    reason: 'PodsNotReady',
    message: expect.stringMatching(/^Deployment.apps\/web: .*exceeded quota: team/),
  });

  await cluster.api.delete(optOut);
  await replicas(0);

  await cluster.api.patch(parent, { spec: { suspend: true } });
  await until('the next report', failure);
  await cluster.kubectl(['delete', 'compositecontroller', 'cronresource-scheduledscalings']);
  await until('the override to go', async () => (await cluster.api.list(override('', {}), { namespace })).length === 0);
}, 120_000);
