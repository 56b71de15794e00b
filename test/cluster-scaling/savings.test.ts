import { expect, it } from 'vitest';
import { savingsAt } from '../../src/controllers/scaling/savings.ts';
import { deployment } from '../cluster/support/scaling-objects.ts';
import { at, optOut } from '../support/world.ts';
import { namespace, policyWorld } from './world.ts';

// Each namespace has three replicas of 100m.
it('adds up the nights, less an opt-out, in a status that stands still in between', async () => {
  const world = await policyWorld({}, [namespace('a'), namespace('b')]).until('20:00');
  const writes = world.statusWrites;
  await world.until('23:00');
  expect(world.status.savings).toMatchObject({ cpuMillis: 600, sinceTime: '2027-03-01T19:00:00Z', cpuCoreHours: 0 });
  expect(world.statusWrites).toBe(writes);
  const request = optOut('o', { targetRef: { kind: 'ScheduledScaling', name: 'office' }, duration: '2h' });
  await world.apply({ ...request, metadata: { name: 'o', namespace: 'b' } });
  await world.until('Tue 12:00');
  const hours = Object.fromEntries(
    world.children.map(({ metadata, status }) => [metadata.namespace, status.savings.cpuCoreHours]),
  );
  expect(hours).toEqual({ a: 3.6, b: 3 });
  await world.apply(namespace('a', {}));
  expect(world.status.savings).toMatchObject({ cpuMillis: 0, cpuCoreHours: 6.6 });
});

it('counts staggered targets from when the last has arrived, until the window ends', async () => {
  const world = policyWorld({ staggered: { maxInterval: '1h' } }, [namespace('a')], '12:00', [
    deployment('api', { namespace: 'a' }),
  ]);
  const levels = new Set();
  world.cluster.watch(
    ({ after }) => after?.kind === 'ScheduledScaling' && levels.add(after.status?.savings?.cpuMillis),
  );
  await world.until('Tue 12:00');
  expect([...levels]).toEqual([undefined, 600, 0]);
  expect(world.status.savings.sinceTime).toBe('2027-03-02T07:00:00Z');
});

it('counts no stretch twice under a clock that is behind', () => {
  const level = (cpuMillis) => ({ cpuMillis, memoryBytes: 2 ** 31 });
  const steps = [
    [1000, '10:00'],
    [2000, '09:00'],
    [0, '11:00'],
  ];
  const savings = steps.reduce((before, [millis, time]) => savingsAt(before, level(millis), at(time)), undefined);
  expect(savings).toMatchObject({ cpuCoreHours: 2, memoryGiBHours: 2 });
});
