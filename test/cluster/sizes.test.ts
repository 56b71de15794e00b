import { afterAll, beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../src/api/limits.ts';
import { REAL_METACONTROLLER, startCluster, until } from './support/index.ts';

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

let cluster;
let namespace;
beforeAll(async () => {
  cluster = await startCluster();
  namespace = await cluster.namespace('sizes');
});
afterAll(() => cluster?.stop());

const once = (name, template) => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind: 'CronResource',
  metadata: { name, namespace },
  spec: { schedule: { scheduleType: 'ImmediatelyOnce' }, template },
});
const markup = (bytes) => ({ state: { ...CONFIG_MAP, data: { page: '<&>'.repeat(bytes / 18) } } });
const statusIn = (object, phase) =>
  until(`${object.metadata.name} to be ${phase}`, async () => {
    const { status } = await cluster.api.get(object);
    return status?.phase === phase && JSON.stringify(status);
  });

test('markup just below the limit of an object is created, and above it is refused by the hook', async () => {
  const [below, above] = [
    once('below', markup(LIMITS.objectBytes - 1024)),
    once('above', markup(LIMITS.annotationBytes)),
  ];
  for (const object of [below, above]) await cluster.api.create(object);
  await statusIn(below, 'Active');
  expect(await statusIn(above, 'Invalid')).toContain('the limit for one object is 240 KiB');
});

test('etcd stores what validate takes it to', async () => {
  await cluster.api.create(once('stored', markup(LIMITS.storedBytes - 8192)));
  await expect(cluster.api.create(once('unstored', markup(LIMITS.storedBytes)))).rejects.toThrow(/too large/);
});

// The stand-in rounds such an integer as it reads the parent, so the hook is never sent it.
test.runIf(REAL_METACONTROLLER)('a large integer arrives whole, or is refused', async () => {
  const pod = { restartPolicy: 'Never', containers: [{ name: 'main', image: 'none' }] };
  const state = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    spec: { activeDeadlineSeconds: 'INTEGER', template: { spec: pod } },
  };
  for (const [name, digits] of [
    ['whole', '1700000000000000000'],
    ['changed', '1700000000000000001'],
  ]) {
    await cluster.kubectl(['create', '-f', '-'], {
      input: JSON.stringify(once(name, { state })).replace('"INTEGER"', digits),
    });
  }
  expect(await statusIn(once('changed', {}), 'Invalid')).toContain('spec.activeDeadlineSeconds: is an integer above');
  const deadlines = () => cluster.kubectl(['get', 'jobs', '-n', namespace, '-o', 'jsonpath={..activeDeadlineSeconds}']);
  expect(await until('the Job', deadlines)).toBe('1700000000000000000');
});
