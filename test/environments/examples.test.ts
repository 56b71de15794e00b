import { describe, expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { readDocuments } from '../../src/documents/read.ts';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { followTimeline, type TimelineEvent } from '../../src/simulator/timeline.ts';
import { at, short } from '../support/world.ts';

/** What the environments of an example write, from `start` until `end`. `change` may alter its documents. */
async function writesOf(name, end, { start = '00:00', change = (objects) => objects } = {}) {
  const documents = await readDocuments([`manifests/examples/environment-${name}.yaml`]);
  const objects = change(documents.map(({ object }) => object));
  const simulation = scenarioOf(objects, { start: at(start), settings: DEFAULT_SETTINGS, jobDuration: 60_000 });
  const events: TimelineEvent[] = [];
  followTimeline(simulation, (event) => events.push(event));
  await simulation.runUntil(at(end));
  return events.filter(({ parent }) => parent);
}

async function linesOf(name, end, options?) {
  return (await writesOf(name, end, options)).map(({ time, action, kind, changes = [] }) =>
    [short(time), action, kind, ...changes.map(({ to }) => JSON.stringify(to))].join(' '),
  );
}

describe('the example', () => {
  it('of a working week is put off on the first Friday by its opt-out, and not on the second', async () => {
    expect(await linesOf('working-week', '2027-03-14T00:00:00Z')).toEqual([
      '00:00 create Deployment',
      '00:00 create PersistentVolumeClaim',
      'Sat 09:00 delete Deployment',
      '2027-03-08T06:00:00Z create Deployment',
      '2027-03-12T22:00:00Z delete Deployment',
    ]);
  });

  it('of a bundle rolls out at 03:05, and without the MaintenanceWindow at 13:30', async () => {
    expect(await linesOf('maintenance-window', 'Wed 00:00')).toEqual([
      '03:05 create ConfigMap',
      '03:05 create Service',
    ]);
    expect(await linesOf('maintenance-window', 'Wed 00:00', { change: (objects) => objects.slice(1) })).toEqual([
      '13:30 create ConfigMap',
      '13:30 create Service',
    ]);
  });

  it('of changes by night holds an edit until midnight in New York', async () => {
    const withEdit = ([environment]) => [
      environment,
      {
        ...environment,
        metadata: { ...environment.metadata, creationTimestamp: '2027-03-01T10:00:00Z' },
        spec: { ...environment.spec, variables: [{ name: 'version', value: '1.28' }] },
      },
    ];
    expect(await linesOf('night-changes', 'Thu 00:00', { change: withEdit })).toEqual([
      '05:00 create Deployment',
      'Tue 05:00 update Deployment "nginx:1.28"',
    ]);
  });

  it('of a yearly deploy changes a number, and changes it back', async () => {
    expect(await linesOf('yearly-variable', '2028-01-06T00:00:00Z', { start: '2027-11-19T00:00:00Z' })).toEqual([
      '2027-11-19T00:00:00Z create Deployment',
      '2027-11-20T05:00:00Z update Deployment 8',
      '2028-01-05T05:00:00Z update Deployment 2',
    ]);
  });

  it('of an HTTP call runs one Job a day', async () => {
    expect(await linesOf('daily-http-call', 'Wed 00:00')).toEqual([
      '02:10 create Job',
      'Tue 02:10 create Job',
      'Tue 02:10 delete Job',
    ]);
  });

  it('of fifty environments spreads their ends and their starts over 20 minutes', async () => {
    const writes = await writesOf('fifty-staggered', 'Tue 09:00', { start: '17:00' });
    for (const [verb, slot] of [
      ['delete', at('18:00')],
      ['create', at('Tue 08:00')],
    ] as const) {
      const delays = writes.filter(({ action }) => action === verb).map(({ time }) => Date.parse(time) - slot);
      const inWindow = delays.filter((delay) => delay >= 0 && delay < 20 * 60_000);
      expect(inWindow).toHaveLength(50);
      expect(new Set(inWindow).size).toBeGreaterThan(40);
    }
    expect(writes).toHaveLength(150);
  });
});
