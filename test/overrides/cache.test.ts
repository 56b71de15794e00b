import { expect, it } from 'vitest';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { RecentObjects } from '../../src/controllers/overrides/recent-objects.ts';
import { all, conditionOf, deployment, World } from './world.ts';

const SLEEP = { targetRefs: [all('Deployment')], replicas: 0 };

/** A world whose watches deliver whole objects. */
function watched(...objects) {
  const world = new World(...objects);
  world.api.getCached = ({ kind }, _namespace, name) => structuredClone(world.seen.get(`${kind}/${name}`));
  const requests = [];
  world.before = (verb, kind) => requests.push(`${verb} ${kind}`);
  return { world, requests };
}

it('reads no target, reads the override once before it writes, and needs no request to change nothing', async () => {
  const { world, requests } = watched(deployment('web'), deployment('api'));
  const edge = ['get ResourceOverride', 'patch Deployment', 'patch Deployment'];
  await world.start('o', SLEEP);
  expect(requests.splice(0)).toEqual(edge);
  expect([conditionOf(await world.sync('o')).reason, requests]).toEqual(['Applied', []]);
  expect([(await world.end('o')).finalized, requests, world.replicas()]).toEqual([true, edge, 3]);
});

it('reads no target when Metacontroller sends the override as it was before the last sync', async () => {
  const { world, requests } = watched(deployment('web'), deployment('api'));
  const parent = world.override('o', SLEEP);
  const { status } = await world.sync('o');
  requests.length = 0;
  const again = await world.hook.sync({ parent, related: [], now: world.now });
  expect([again.status, requests]).toEqual([status, ['get ResourceOverride']]);
});

it('does not ask Metacontroller to remove the finalizer of an override that is gone', async () => {
  const { world } = watched(deployment('web'));
  await world.start('o', SLEEP);
  world.delete('o');
  const parent = world.get('o', 'ResourceOverride');
  expect((await world.sync('o')).finalized).toBe(true);
  const again = await world.hook.finalize({ parent, related: [], now: world.now });
  expect([again.finalized, again.wakeAt]).toEqual([false, undefined]);
});

it.each([
  ['was stored', () => {}],
  ['was lost', (world) => world.edit('o', { status: null }, 'ResourceOverride')],
])('restores a target whose change the watch has not seen, if the status %s', async (_, disturb) => {
  const { world } = watched(deployment('web'));
  world.seen = new Map(world.objects);
  await world.start('o', SLEEP);
  disturb(world);
  expect([(await world.end('o')).finalized, world.replicas()]).toEqual([true, 3]);
});

it('does not apply an override again that only the watch still has', async () => {
  const { world } = watched(deployment('web'));
  const parent = world.override('o', SLEEP);
  await world.sync('o');
  await world.end('o');
  world.seen = new Map([...world.objects, ['ResourceOverride/o', parent]]);
  await world.hook.sync({ parent, related: [], now: world.now });
  expect(world.replicas()).toBe(3);
});

it('records the value that the API server has, and not the one in the cache', async () => {
  const { world } = watched(deployment('web'));
  world.seen = new Map(world.objects);
  world.edit('web', { spec: { replicas: 8 } });
  await world.start('o', SLEEP);
  await world.end('o');
  expect(world.replicas()).toBe(8);
});

it('drops the objects that were used longest ago when the cache is full', () => {
  const [kind] = DEFAULT_TARGET_KINDS;
  const recent = new RecentObjects(2.5 * JSON.stringify(deployment('a')).length);
  for (const name of ['a', 'b', 'b']) recent.set(kind, deployment(name));
  recent.get(kind, 'shop', 'a');
  recent.set(kind, deployment('c'));
  expect(['a', 'b', 'c'].map((name) => recent.get(kind, 'shop', name))).toEqual([
    deployment('a'),
    undefined,
    deployment('c'),
  ]);
});
