import { expect, it } from 'vitest';
import { readDocuments } from '../../src/documents/read.ts';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { followTimeline } from '../../src/simulator/timeline.ts';
import { at, MINUTE, short } from '../support/world.ts';

async function run(example, until, prepare = (_simulation) => {}) {
  const documents = await readDocuments([`manifests/examples/${example}.yaml`]);
  const simulation = scenarioOf(
    documents.map(({ object }) => object),
    { start: at('00:30'), jobDuration: MINUTE },
  );
  const [lines, created] = [[], []];
  followTimeline(simulation, ({ time, action, kind, reason }) =>
    lines.push(`${short(time)} ${reason ?? `${action} ${kind}`}`),
  );
  simulation.cluster.watch(({ before, after }) => before || created.push(after));
  prepare(simulation);
  await simulation.runUntil(at(until));
  return { lines, created };
}

it('booking', async () => {
  const { lines, created } = await run('booking', '23:00');
  expect(lines).toEqual(['09:00 create Booking', '11:05 delete Booking']);
  expect(created[0].spec).toMatchObject({ start_at: '2027-03-01T09:00:00Z', end_at: '2027-03-01T11:00:00Z' });
});

it('chaos-experiment', async () => {
  const { lines } = await run('chaos-experiment', '05:00', (simulation) =>
    simulation.at(at('02:35'), () => {
      const [engine] = simulation.cluster.list({ apiVersion: 'litmuschaos.io/v1alpha1', kind: 'ChaosEngine' });
      simulation.cluster.updateStatus({ ...engine, status: { engineStatus: 'completed' } });
    }),
  );
  expect(lines).toEqual([
    '02:30 create ChaosEngine',
    '02:35 Succeeded',
    '04:30 create ChaosEngine',
    '04:30 delete ChaosEngine',
    '04:45 TimedOut',
    '04:45 delete ChaosEngine',
  ]);
});

it('nightly-job, over the night that has no 02:30', async () => {
  const { created } = await run('nightly-job', '2027-03-15T12:00:00Z');
  expect(created.slice(-3).map(({ spec }) => spec.template.spec.containers[0].args[1])).toEqual([
    'report 13, for 2027-03-13T07:30:00Z',
    'report 14, for 2027-03-14T07:30:00Z',
    'report 15, for 2027-03-15T06:30:00Z',
  ]);
});

it('office-hours', async () => {
  const days = ['', 'Tue ', 'Wed ', 'Thu ', 'Fri '];
  expect((await run('office-hours', 'Sun 23:00')).lines).toEqual(
    days.flatMap((day) => [`${day}07:00 create Deployment`, `${day}18:00 delete Deployment`]),
  );
});

it('shared-template', async () => {
  const { created } = await run('shared-template', 'Sun 00:30');
  expect(created.slice(-2).map(({ spec }) => spec.template.spec.containers)).toEqual([
    [{ name: 'backup', image: 'busybox:1.37', args: ['echo', 'backing up orders'] }],
    [{ name: 'backup', image: 'alpine:3.22', args: ['echo', 'backing up users'] }],
  ]);
});

it('nightly-namespace', async () => {
  const { lines, created } = await run('nightly-namespace', '23:00');
  expect(lines).toEqual([
    '01:00 create Namespace',
    '01:00 create ConfigMap',
    '05:00 delete ConfigMap',
    '05:00 delete Namespace',
  ]);
  expect(created[1].metadata.namespace).toBe(created[0].metadata.name);
});
