import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { overrideHooks, targetKindsFor } from '../../src/simulator/overrides.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { followTimeline } from '../../src/simulator/timeline.ts';
import { autoscaler, deployment, override, refTo } from '../cluster/support/scaling-objects.ts';

const MONDAY = Date.parse('2027-03-01T12:00:00Z');
const day = (count) => MONDAY + count * 86_400_000;
const read = (path) =>
  parseAllDocuments(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')).map((each) => each.toJS());
const example = (name) => read(`manifests/examples/${name}.yaml`);

function simulationOf(objects) {
  const otherKinds = targetKindsFor(objects);
  return new Simulation({ start: MONDAY, otherKinds, moreHooks: (cluster) => overrideHooks(cluster, otherKinds) });
}

/** Each update of a target until `end`, by when every one must be as it began. */
async function timeline(objects, end, prepare = (_simulation) => {}) {
  const simulation = simulationOf(objects);
  const targets = objects
    .map((each) => simulation.apply(each))
    .filter((each) => !each.apiVersion.startsWith('cronresource'));
  const lines = [];
  followTimeline(simulation, ({ time, action, namespace, name, changes, message }) => {
    if (action === 'note' && !message.includes('opt')) lines.push(message);
    if (action !== 'update') return;
    const values = changes.map(({ field, from, to }) => `${field.split('.').slice(-2).join('.')} ${from}>${to}`);
    lines.push(
      `${time.slice(5, 16)} ${(namespace ?? 'default') === 'default' ? '' : `${namespace}/`}${name} ${values.join(', ')}`,
    );
  });
  prepare(simulation);
  await simulation.runUntil(end);
  const essence = ({ metadata: { labels, annotations }, spec }) => ({ labels, annotations, spec });
  expect(targets.map((each) => essence(simulation.cluster.get(each)))).toEqual(targets.map(essence));
  return lines;
}

it("raises an HPA's floor for the broadcast", async () => {
  expect(await timeline(example('scaling-broadcast'), day(7))).toEqual([
    '03-05T10:45 checkout spec.minReplicas 4>40',
    '03-05T13:45 checkout spec.minReplicas 40>4',
  ]);
});

it('enlarges a Deployment once for the load test', async () => {
  expect(await timeline(example('scaling-load-test'), day(30))).toEqual([
    '03-10T13:00 search spec.replicas 3>12, requests.cpu 500m>2, requests.memory 1Gi>4Gi, limits.memory 2Gi>4Gi',
    '03-10T15:30 search spec.replicas 12>3, requests.cpu 2>500m, requests.memory 4Gi>1Gi, limits.memory 4Gi>2Gi',
  ]);
});

it('patches a custom resource at the end of the month', async () => {
  expect(await timeline(example('scaling-custom-resource'), day(35))).toEqual([
    '03-31T18:00 invoices spec.minReplicaCount 1>10, spec.cooldownPeriod undefined>1800',
    '04-01T06:00 invoices spec.minReplicaCount 10>1, spec.cooldownPeriod 1800>undefined',
  ]);
});

it('stops the database and the broker after the application, and starts them before it', async () => {
  const lines = await timeline(example('scaling-sleep-operators'), day(1));
  expect(lines.map((line) => line.split(' ').slice(0, 2).join(' '))).toEqual([
    ...['web', 'queue', 'db'].map((name) => `03-01T18:00 shop-test/${name}`),
    ...['db', 'queue', 'web'].map((name) => `03-02T06:00 shop-test/${name}`),
  ]);
});

it("lowers a node pool's limit at night", async () => {
  expect(await timeline(example('scaling-node-pool'), day(1))).toEqual([
    '03-01T18:00 dev limits.cpu 400>16',
    '03-02T06:00 dev limits.cpu 16>400',
  ]);
});

it('holds an emergency override until it is deleted', async () => {
  const objects = example('override-emergency');
  const incident = { ...objects[0], metadata: { name: 'incident', namespace: 'default' } };
  const lines = await timeline(objects, day(3), (simulation) =>
    simulation.at(day(2), () => simulation.cluster.delete(incident)),
  );
  expect(lines).toEqual(['03-01T12:00 mailer spec.replicas 2>20', '03-03T12:00 mailer spec.replicas 20>2']);
});

it('does not wait in a simulation for an HPA that was saved with its status', async () => {
  const simulation = simulationOf([]);
  const status = { observedGeneration: 1, replicas: 3, readyReplicas: 3, conditions: [{ type: 'AbleToScale' }] };
  for (const each of [deployment('web'), autoscaler('auto', 'web')]) {
    simulation.cluster.updateStatus({ ...simulation.apply(each), status });
  }
  const peak = simulation.apply(override('peak', { targetRefs: [refTo(deployment('web'))], minReplicas: 5 }));
  await simulation.runUntil(day(1));
  expect(simulation.cluster.get(peak).status.conditions[0]).toMatchObject({ type: 'Ready', status: 'True' });
});

it("names a selected object that has no replicas in a policy's problems", async () => {
  const booking = { apiVersion: 'example.com/v1', kind: 'Booking' };
  const objects = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'dev', labels: { env: 'dev' } } },
    { ...booking, metadata: { name: 'room', namespace: 'dev' }, spec: { seats: 4 } },
    {
      apiVersion: 'cronresource.io/v1alpha1',
      kind: 'ClusterScheduledScaling',
      metadata: { name: 'nights' },
      spec: {
        namespaceSelector: { matchLabels: { env: 'dev' } },
        schedule: { cron: '0 19 * * *', duration: '12h' },
        targetRefs: [{ ...booking, labelSelector: {} }],
        replicas: 0,
      },
    },
  ];
  const simulation = simulationOf(objects);
  const [, , policy] = objects.map((each) => simulation.apply(each));
  await simulation.runUntil(day(0.5));
  expect(simulation.cluster.get(policy).status.problems).toMatchObject([
    { namespace: 'dev', reason: 'NotApplicable', message: expect.stringContaining('Booking.example.com/room') },
  ]);
});
