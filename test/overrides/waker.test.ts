import { setImmediate as tick } from 'node:timers/promises';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { OVERRIDE_KIND } from '../../src/controllers/overrides/api.ts';
import { Waker } from '../../src/controllers/overrides/waker.ts';
import { WatchCache } from '../../src/controllers/overrides/watch-cache.ts';
import { ApiError } from '../../src/kube/api-error.ts';
import { all, deployment, hpa, KINDS, ref, World } from './world.ts';

const WEB = [ref('Deployment', 'web')];
const HPA = 'HorizontalPodAutoscaler';

afterEach(() => vi.useRealTimers());

/** Follows a world's writes as the watches would. */
async function watching(world) {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const directories = new Map([OVERRIDE_KIND, ...KINDS].map((kind) => [kind, new WatchCache(kind)]));
  const api = {
    listCached: (kind, namespace) => directories.get(kind).listCached(namespace),
    wake: vi.fn(async () => {}),
  };
  const waker = new Waker(api, KINDS, () => {});
  const events = [];
  const put = world.put.bind(world);
  world.put = (object) => {
    events.push({ type: 'MODIFIED', object: put(object) });
    return events.at(-1).object;
  };
  for (const [kind, directory] of directories) {
    const feed = {
      async *pages() {
        yield { items: await world.api.list(kind, {}), resourceVersion: '1' };
      },
      watch: async () =>
        (async function* () {
          for (let next = 0; !stop.signal.aborted; await tick()) {
            while (next < events.length) if (events[next++].object.kind === kind.kind) yield events[next - 1];
          }
        })(),
    };
    const changed = (before, after) => waker.changed(kind, before, after);
    void directory.follow(feed, stop.signal, { started: () => waker.started(), changed, failed() {} });
  }
  const woken = async (milliseconds = 100) => {
    for (let round = 0; round < 3; round++) await tick();
    await vi.advanceTimersByTimeAsync(milliseconds);
    const names = api.wake.mock.calls.map(([, name]) => name).sort();
    api.wake.mockClear();
    return names;
  };
  const awaitWave = async (isSynced = true) => {
    world.edit('sleep', { status: { waves: [{ direction: 'Shrinking' }] } }, 'ResourceOverride');
    await woken();
    if (isSynced) waker.noteSync(world.objects.get('ResourceOverride/sleep'));
  };
  return { woken, events, api, awaitWave };
}

async function shop() {
  const world = new World(deployment('web'), deployment('api', 3, { labels: { tier: 'api' } }), hpa('auto', 'web'));
  await world.start('peak', { targetRefs: WEB, minReplicas: 5 });
  await world.start('sleep', { targetRefs: [all('Deployment', { tier: 'api' })], replicas: 0 });
  const watch = await watching(world);
  expect(await watch.woken()).toEqual(['peak', 'sleep']);
  return { world, ...watch };
}

it.each([
  ['a change of a target', (world) => world.edit('api', { spec: { replicas: 1 } }), ['sleep']],
  ['a replaced target', (world) => world.put(deployment('api')), ['sleep']],
  ['a new target', (world) => world.put(deployment('new', 1, { labels: { tier: 'api' } })), ['sleep']],
  ['the HPA of a target', (world) => world.edit('auto', { spec: { minReplicas: 2 } }, HPA), ['peak']],
  ['a new HPA of a target', (world) => world.put(hpa('other', 'api')), ['sleep']],
  ['a deleted target', (world, events) => events.push({ type: 'DELETED', object: world.get('web') }), ['peak']],
  ['a new manager', (world) => world.edit('api', { metadata: { managedFields: [{ manager: 'helm' }] } }), ['sleep']],
  [
    'our write to a shared target',
    (world) => world.start('more', { targetRefs: WEB, minReplicas: 9 }),
    ['more', 'peak'],
  ],
  ['our write to a target of one', (world) => world.start('peak', { targetRefs: WEB, minReplicas: 9 }), []],
  ['a status', (world) => world.edit('api', { status: { replicas: 0 } }), []],
  ['another object', (world) => world.put(deployment('new')), []],
])('after %s', async (_, act, expected) => {
  const { world, events, woken } = await shop();
  await act(world, events);
  expect(await woken()).toEqual(expected);
});

it('does not wake for the end of a wave while a sync is still to come', async () => {
  const { world, woken, awaitWave } = await shop();
  await awaitWave(false);
  world.edit('api', { status: { replicas: 0 } });
  expect(await woken()).toEqual([]);
});

it('wakes only for the status that completes a wave, of the many that a workload writes', async () => {
  const { world, woken, awaitWave } = await shop();
  await awaitWave();
  const results = [];
  for (const replicas of [2, 1, 0]) {
    world.edit('api', { status: { replicas } });
    results.push(await woken());
  }
  expect(results).toEqual([[], [], ['sleep']]);
});

it.each([
  [503, ['sleep']],
  [404, []],
])('after a %i, tries again for %j', async (status, expected) => {
  const { world, woken, api } = await shop();
  api.wake.mockRejectedValueOnce(new ApiError(status, 'no'));
  world.edit('api', { spec: { replicas: 1 } });
  expect([await woken(), await woken(6000)]).toEqual([['sleep'], expected]);
});
