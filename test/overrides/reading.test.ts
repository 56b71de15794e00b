import { describe, expect, it } from 'vitest';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { sweep } from '../../src/controllers/overrides/sweep.ts';
import { WatchCache } from '../../src/controllers/overrides/watch-cache.ts';
import { ApiError } from '../../src/kube/api-error.ts';
import { all, deployment, hpa, KINDS, ref, World } from './world.ts';

const WEB = [ref('Deployment', 'web')];

it.each([
  ['by name', (name) => ref('Deployment', name)],
  ['by label', (name) => all('Deployment', { team: name })],
])('reads only its own target %s, its HPA and itself, among fifty others', async (_, refOf) => {
  const world = new World();
  for (let index = 0; index < 50; index++) {
    const name = `app-${index}`;
    world.put(deployment(name, 3, { labels: { team: name } }));
    world.put(hpa(`auto-${index}`, name));
    await world.start(`peak-${index}`, { targetRefs: [refOf(name)], minReplicas: 5 });
  }
  const requests = [];
  world.before = (verb, _kind, name) => requests.push(`${verb} ${name}`);
  await world.end('peak-7');
  expect(requests).toEqual(['get app-7', 'get auto-7', 'get peak-7', 'patch auto-7']);
});

describe('a watch that lags', () => {
  it('hides no target that is named, or that Metacontroller has seen', async () => {
    const world = new World(deployment('web'), deployment('api'));
    world.seen = new Map();
    world.override('o', { targetRefs: [...WEB, all('Deployment')], replicas: 0 });
    expect((await world.sync('o', [deployment('api')])).wakeAt).toBe(world.now + 1000);
    expect([world.replicas(), world.replicas('api')]).toEqual([0, 0]);
  });

  it('brings back no override that has gone, and loses none that holds the target', async () => {
    const world = new World(deployment('web'));
    await world.start('gone', { targetRefs: WEB, replicas: 9, priority: 9 });
    world.seen = new Map(world.objects);
    await world.end('gone');
    await world.start('new', { targetRefs: WEB, replicas: 5, priority: 5 });
    await world.start('o', { targetRefs: WEB, replicas: 0 });
    expect(world.replicas()).toBe(5);
  });

  it('does not make the sweep put back the target of an override that it has not shown yet', async () => {
    const world = new World(deployment('web'));
    await world.start('o', { targetRefs: WEB, replicas: 0 });
    world.seen = new Map([...world.objects].filter(([key]) => key !== 'ResourceOverride/o'));
    expect([await sweep(world.api, KINDS, world.now), world.replicas()]).toEqual([[], 0]);
  });
});

it("is woken by Metacontroller's related objects while the watches are down, by rules that it can follow", async () => {
  const world = new World(deployment('web'));
  const rules = (spec, metadata = {}) =>
    world.hook
      .customize({ metadata: { namespace: 'shop', ...metadata }, spec })
      .map(({ resource, namespace, names = [] }) => [namespace, resource, ...names].join(' '));
  const unknown = { apiVersion: 'v1', kind: 'Nothing', name: 'x' };
  const spec = { targetRefs: [...WEB, all('Rollout', { 'no label': '!' }), unknown], minReplicas: 2 };
  expect(rules(spec)).toEqual([]);
  world.seen = undefined;
  expect(rules(spec)).toEqual(['shop deployments web', 'shop horizontalpodautoscalers', 'shop rollouts']);
  expect(rules(spec, { deletionTimestamp: '2027-03-05T10:00:00Z' })).not.toContain('shop rollouts');
  expect(rules({ targetRefs: 7 })).toEqual([]);
  expect((await world.start('o', spec)).wakeAt).toBe(world.now + 30_000);
});

it('keeps outlines from a list and its watches, and none from a watch that has expired', async () => {
  const versioned = (name, resourceVersion) => deployment(name, 3, { resourceVersion, annotations: { large: '…' } });
  const directory = new WatchCache(DEFAULT_TARGET_KINDS[0]);
  const names = () => directory.listCached('shop')?.map(({ metadata }) => metadata.name);
  const [stop, log] = [new AbortController(), []];
  const watches = [
    [
      { type: 'ADDED', object: versioned('c', '2') },
      { type: 'DELETED', object: versioned('a', '3') },
      { type: 'BOOKMARK', object: { metadata: { resourceVersion: '9' } } },
    ],
    [{ type: 'ERROR', object: { code: 410, message: 'too old' } }],
  ];
  const feed = {
    async *pages() {
      for (const name of ['a', 'b']) yield { items: [versioned(name, '1')], resourceVersion: '1' };
    },
    async watch(version) {
      log.push([version, names()], JSON.stringify(directory.listCached() ?? []).includes('large'));
      return watches.shift();
    },
  };
  const error = await new Promise((resolve) =>
    directory.follow(feed, stop.signal, { started() {}, changed() {}, failed: resolve }),
  );
  stop.abort();
  expect(log).toEqual([['1', undefined], false, ['9', ['b', 'c']], false]);
  expect([error, names()]).toEqual([new ApiError(410, 'too old'), undefined]);
});
