import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatTime } from '../../src/time/instants.ts';
import { type Cluster, startCluster, until } from './support/index.ts';
import { deployment, scaling } from './support/scaling-objects.ts';

const RBAC = 'rbac.authorization.k8s.io';
const ours = (kind, name, spec?, namespace?) => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind,
  metadata: { name, namespace },
  spec,
});
const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} }];
const day = (offset) => formatTime(Date.now() + offset * 86_400_000).slice(0, 10);
const holidays = (dates) => ours('HolidayCalendar', 'days-off', { dates });
const DAYS_OFF = holidays([`${day(-2)}..${day(2)}`]);
// Every day is a working day from end to end, so the calendar alone puts the namespaces to sleep.
const policy = ours('ClusterScheduledScaling', 'office', {
  namespaceSelector: { matchLabels: { env: 'dev' } },
  when: 'Outside',
  schedule: { cron: '0 0 * * *', duration: '24h', excludeCalendars: ['days-off'] },
  replicas: 0,
  targetRefs,
  optOutOptions: { allowOptOut: true },
});

let cluster: Cluster;

const namespaceOf = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
const label = (name, env) => cluster.api.patch(namespaceOf(name), { metadata: { labels: { env } } });
const hasReplicas = (namespace, count) =>
  until(
    `${count} replicas in ${namespace}`,
    async () => (await cluster.api.get(deployment('web', { namespace }))).spec.replicas === count,
  );
const counts = (wanted) =>
  expect
    .poll(async () => (await cluster.api.get(policy)).status?.namespaces, { timeout: 30_000 })
    .toMatchObject(wanted);
const asDeveloper = (command, input?) =>
  cluster.kubectl([...command.split(' '), '-n', 'a'], { as: 'dev', input: JSON.stringify(input) });

beforeAll(async () => {
  cluster = await startCluster({
    overrides: true,
    metacontroller: false,
    apiServerFlags: ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement'],
  });
  for (const command of [
    'delete clusterrolebinding metacontroller',
    'create clusterrolebinding metacontroller --clusterrole=cronresource-metacontroller --serviceaccount=metacontroller:metacontroller',
  ]) {
    await cluster.kubectl(command.split(' '));
  }
  await cluster.metacontroller.start();
  for (const namespace of ['a', 'b', 'c']) {
    await cluster.namespace(namespace);
    await cluster.api.create(deployment('web', { namespace }));
  }
  for (const name of ['a', 'b', 'c', 'kube-public', 'metacontroller', 'cronresource-system']) await label(name, 'dev');
  await cluster.kubectl('create rolebinding dev --clusterrole=admin --user=dev -n a'.split(' '));
  await cluster.apply([DAYS_OFF, policy]);
});
afterAll(() => cluster?.stop());

test("puts its namespaces to sleep, and none of the system's, under Metacontroller's narrow role", async () => {
  await counts({ selected: 3, held: 3 });
  for (const namespace of ['a', 'b', 'c']) await hasReplicas(namespace, 0);
});

test("a namespace's admin can touch neither the copy nor its override, and can opt out", async () => {
  const [override] = await cluster.api.list(ours('ResourceOverride', ''), { namespace: 'a' });
  for (const object of ['scheduledscaling office', `resourceoverride ${override.metadata.name}`]) {
    for (const command of [
      `delete ${object}`,
      `patch ${object} --type=merge -p {"spec":{"replicas":3}}`,
      `label ${object} cronresource.io/policy-`,
    ]) {
      await expect(asDeveloper(command), command).rejects.toThrow('the ClusterScheduledScaling office keeps this');
    }
  }
  const own = (labels) =>
    scaling('own', { schedule: { cron: '0 0 30 2 *', duration: '1h' }, replicas: 0, targetRefs }, { labels });
  await expect(asDeveloper('create -f -', own({ 'controller-uid': 'x' }))).rejects.toThrow('mark the copies');
  await asDeveloper('create -f -', own({ team: 'a' }));
  await asDeveloper('delete scheduledscaling own');

  await asDeveloper(
    'create -f -',
    ours('ScheduleOptOut', 'fix', { targetRef: { kind: 'ScheduledScaling', name: 'office' }, duration: '1h' }),
  );
  await hasReplicas('a', 3);
  await counts({ held: 2, optedOut: 1 });
  await asDeveloper('delete scheduleoptout fix');
  await hasReplicas('a', 0);
});

test('its author needs the rights in all namespaces', async () => {
  const rules = [{ apiGroups: ['cronresource.io'], resources: ['clusterscheduledscalings'], verbs: ['create'] }];
  await cluster.api.create({ apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name: 'policies' }, rules });
  await cluster.kubectl('create clusterrolebinding policies --clusterrole=policies --user=dev'.split(' '));
  const create = () => asDeveloper('create --dry-run=server -f -', { ...policy, metadata: { name: 'mine' } });
  await expect
    .poll(() => create().catch(String), { timeout: 10_000 })
    .toContain('patch deployments.apps across the cluster');
});

test('puts back a namespace that leaves, and lets one be deleted', async () => {
  await label('b', 'prod');
  await cluster.api.delete(namespaceOf('c'));
  await hasReplicas('b', 3);
  await until('the namespace to go', async () => !(await cluster.api.get(namespaceOf('c'))));
  await counts({ selected: 1, held: 1 });
});

test('follows an edit of the calendar at once, both ways, and a missing one wakes nothing', async () => {
  await cluster.apply(holidays([]));
  await hasReplicas('a', 3);
  await cluster.apply(DAYS_OFF);
  await hasReplicas('a', 0);
  await cluster.api.delete(DAYS_OFF);
  for (const object of [policy, ours('ScheduledScaling', 'office', {}, 'a')]) {
    await until(
      'the reason',
      async () => (await cluster.api.get(object)).status.conditions[0].reason === 'CalendarNotFound',
    );
  }
  const overrides = await cluster.api.list(ours('ResourceOverride', ''), { namespace: 'a' });
  expect(overrides.map(({ metadata }) => metadata.deletionTimestamp)).toEqual([undefined]);
});

test('sends a notification with an inline URL from its own namespace, where the team cannot read it', async () => {
  const notify = [{ on: 'OptOutRequested', http: { endpoint: 'https://hooks.example.com/s3cr3t' } }];
  await cluster.api.patch(policy, { spec: { notify } });
  await until('the copy', async () =>
    (await asDeveloper('get scheduledscaling office -o json')).includes('notifyPolicy'),
  );
  const targetRef = { kind: 'ScheduledScaling', name: 'office' };
  await asDeveloper('create -f -', ours('ScheduleOptOut', 'demo', { targetRef, duration: '1h' }));
  const job = await until('the Job', async () => (await cluster.api.list({ apiVersion: 'batch/v1', kind: 'Job' }))[0]);
  expect([job.metadata.namespace, JSON.stringify(job.spec)]).toEqual([
    'cronresource-system',
    expect.stringContaining('s3cr3t'),
  ]);
  expect(await asDeveloper('get scheduledscalings,resourceoverrides,jobs,events -o json')).not.toContain('s3cr3t');
  await expect(asDeveloper('get clusterscheduledscaling office')).rejects.toThrow('forbidden');
  await asDeveloper('wait scheduleoptout demo --for=condition=Ready');
  await cluster.finish(job);
  await cluster.kubectl('wait clusterscheduledscaling office --for=condition=Notified'.split(' '));
  await asDeveloper('delete scheduleoptout demo');
  await hasReplicas('a', 0);
});

test('puts everything back when it is deleted', async () => {
  await cluster.api.delete(policy);
  await hasReplicas('a', 3);
  expect(await cluster.api.list(ours('ScheduledScaling', ''))).toEqual([]);
});
