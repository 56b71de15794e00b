import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { overrideHooks, targetKindsFor } from '../../src/cli/simulator/overrides.ts';
import { Simulation } from '../../src/cli/simulator/simulation.ts';
import { followTimeline } from '../../src/cli/simulator/timeline.ts';

const MONDAY = Date.parse('2027-03-01T12:00:00Z');
const day = (count) => MONDAY + count * 86_400_000;
const read = (path) =>
  parseAllDocuments(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')).map((each) => each.toJS());
const example = (name) => read(`manifests/examples/${name}.yaml`);

/** Each update of a target until `end`, by when every one must be as it began. */
async function timeline(objects, end, prepare = (_simulation) => {}) {
  const otherKinds = targetKindsFor(objects);
  const simulation = new Simulation({
    start: MONDAY,
    otherKinds,
    moreHooks: (cluster) => overrideHooks(cluster, otherKinds),
  });
  const targets = objects
    .map((each) => simulation.apply(each))
    .filter((each) => !each.apiVersion.startsWith('cronresource'));
  const lines = [];
  followTimeline(simulation, ({ time, action, namespace, name, changes, message }) => {
    if (action === 'note' && !message.includes('opt')) lines.push(message);
    if (action !== 'update') return;
    const values = changes.map(({ field, from, to }) => `${field.split('.').slice(-2).join('.')} ${from}>${to}`);
    lines.push(`${time.slice(5, 16)} ${namespace === 'default' ? '' : `${namespace}/`}${name} ${values.join(', ')}`);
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

it('puts a namespace to sleep on five evenings, and wakes its database first', async () => {
  const nights = [1, 2, 3, 4, 5].flatMap((evening) => {
    const morning = evening === 5 ? 8 : evening + 1;
    return [
      `03-0${evening}T18:0x web spec.replicas 3>0`,
      `03-0${evening}T18:15 postgres spec.replicas 1>0`,
      `03-0${morning}T05:45 postgres spec.replicas 0>1`,
      `03-0${morning}T06:0x web spec.replicas 0>3`,
    ];
  });
  const lines = (await timeline(example('scaling-sleep'), day(7))).map((line) => line.replace(/:0[0-4] /, ':0x '));
  expect(lines.filter((line) => !line.includes('reindex'))).toEqual(nights);
  expect(lines.filter((line) => line.includes('reindex'))).toEqual(
    nights
      .filter((line) => line.includes('web'))
      .map((line) => line.replace('web spec.replicas', 'reindex spec.suspend'))
      .map((line) => line.replace('3>0', 'undefined>true').replace('0>3', 'true>undefined')),
  );
});

it('wakes that namespace for two hours on request', async () => {
  const optOut = {
    apiVersion: 'cronresource.io/v1alpha1',
    kind: 'ScheduleOptOut',
    metadata: { name: 'late-fix' },
    spec: { targetRef: { kind: 'ScheduledScaling', name: 'sleep-databases' }, duration: '2h' },
  };
  const lines = await timeline(example('scaling-sleep'), day(1), (simulation) =>
    simulation.at(Date.parse('2027-03-01T21:00:00Z'), () => simulation.apply(optOut)),
  );
  expect(lines.filter((line) => line.includes('postgres'))).toEqual([
    '03-01T18:15 postgres spec.replicas 1>0',
    '03-01T21:00 postgres spec.replicas 0>1',
    '03-01T23:00 postgres spec.replicas 1>0',
    '03-02T05:45 postgres spec.replicas 0>1',
  ]);
});

it('spreads the forty namespaces of the ApplicationSet over five minutes', async () => {
  const [{ spec }] = example('argocd/sleeping-namespaces');
  const [teams, stages] = spec.generators[0].matrix.generators.map(({ list }) => list.elements);
  const { source, destination } = spec.template.spec;
  const namespaces = teams.flatMap(({ team }) =>
    stages.map(({ stage }) => destination.namespace.replace('{{.team}}', team).replace('{{.stage}}', stage)),
  );
  const contents = read(`${source.path}/${source.directory.include}`);
  const objects = namespaces.flatMap((namespace) =>
    contents.map((each) => ({ ...each, metadata: { ...each.metadata, namespace } })),
  );
  const lines = await timeline(objects, day(1));
  const wakings = lines.filter((line) => line.endsWith('/web spec.replicas 0>3'));
  expect([new Set(namespaces).size, wakings.length, lines.length]).toEqual([40, 40, 40 * 6]);
  expect([...new Set(wakings.map((line) => line.slice(6, 11)))]).toEqual(['06:00', '06:01', '06:02', '06:03', '06:04']);
});

it('patches a custom resource at the end of the month', async () => {
  expect(await timeline(example('scaling-custom-resource'), day(35))).toEqual([
    '03-31T18:00 invoices spec.minReplicaCount 1>10, spec.cooldownPeriod undefined>1800',
    '04-01T06:00 invoices spec.minReplicaCount 10>1, spec.cooldownPeriod 1800>undefined',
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
