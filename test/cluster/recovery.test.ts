import { afterAll, beforeAll, expect, test } from 'vitest';
import { runVerb } from '../operate/run-verb.ts';
import { JOB, NEVER, object, ours, RBAC } from '../operate/shop.ts';
import { type Cluster, startCluster, until } from './support/index.ts';

const ON_CALL = 'system:serviceaccount:shop:oncall';
const nightly = ours('CronResource', 'nightly', {
  schedule: NEVER,
  variables: [{ name: 'mode', value: 'daily' }],
  template: { state: JOB },
});

let cluster: Cluster;
let onCall: string;
const cli = (line: string, kubeconfig = cluster.kubeconfig) =>
  runVerb([...line.split(' '), '-n', 'shop', '--kubeconfig', kubeconfig]);
const statusOf = async () => (await cluster.api.get(nightly)).status;

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.namespace('shop');
  await cluster.api.create(object('v1', 'ServiceAccount', 'oncall'));
  await cluster.api.create(
    object(`${RBAC}/v1`, 'RoleBinding', 'oncall', {
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'cronresource-edit' },
      subjects: [{ kind: 'ServiceAccount', name: 'oncall', namespace: 'shop' }],
    }),
  );
  onCall = cluster.kubeconfigFor(await cluster.tokenOf('shop/oncall'));
  await cluster.api.create(nightly);
  await until('its status', async () => (await statusOf()).phase);
});
afterAll(() => cluster?.stop());

test('a pause leaves an Event that names the user, and nobody else can use that name', async () => {
  expect((await cli('pause nightly', onCall)).code).toBe(0);
  const event = await until('the Event', async () =>
    (await cluster.api.list({ apiVersion: 'v1', kind: 'Event' }, { namespace: 'shop' })).find(
      ({ reason }) => reason === 'UserRequest',
    ),
  );
  expect(event.message).toBe(`${ON_CALL} paused the schedule`);

  const annotate = (annotations) => cluster.api.patch(nightly, { metadata: { annotations } });
  await expect(annotate({ 'cronresource.io/request': 'resume 1' })).rejects.toThrow('must be your own user name');
  await expect(annotate({ 'cronresource.io/requested-by': 'alice' })).rejects.toThrow('must be your own user name');
  await annotate({ note: 'any other edit passes' });
  expect((await cli('resume nightly')).code).toBe(0);
  await until('the resume', async () => (await statusOf()).requests[0].action === 'resume');
});

test('a rerun needs the right to create the objects', async () => {
  expect(await cli('rerun nightly --at 2025-01-01', onCall)).toMatchObject({
    code: 4,
    error: expect.stringContaining('you lack the right to create jobs.batch in shop'),
  });
});

test('why finds the quota that refuses a rerun, which runs once the quota is gone', async () => {
  const quota = await cluster.api.create(
    object('v1', 'ResourceQuota', 'tight', { spec: { hard: { 'count/jobs.batch': '0' } } }),
  );
  // This control plane runs no quota controller, which would write the status.
  await cluster.api.patch(quota, { status: { hard: quota.spec.hard, used: quota.spec.hard } }, 'status');
  expect((await cli('rerun nightly --at 2025-01-01')).code).toBe(0);
  await until('the refusal', async () =>
    /The API server refuses Job.batch\/nightly-20250101-0200-rerun-.*exceeded quota: tight/.test(
      (await cli('why nightly')).stdout,
    ),
  );

  await cluster.api.delete(quota);
  const job = await until('the Job', async () => (await cluster.api.list(JOB, { namespace: 'shop' }))[0]);
  await cluster.finish(job, 'Failed');
  const [entry] = await until('the failure', async () => (await statusOf()).needsRerun);
  expect(entry).toMatchObject({ scheduledTime: '2025-01-01T02:00:00Z', requestedBy: expect.any(String) });
  expect((await cli('rerun nightly --dismiss')).code).toBe(0);
  expect((await cli('status --check')).code).toBe(0);
});
