import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sweep } from '../../src/controllers/overrides/sweep.ts';
import { ApiError } from '../../src/kube/api-error.ts';
import { all, conditionOf, deployment, hpa, KINDS, object, podOf, ref, World } from './world.ts';

const NAMES = ['db', 'api', 'web'];
const TIMEOUT = 300_000;
const IN_WAVES = NAMES.map((name, wave) => ({ ...ref('Deployment', name), wave }));
const SLEEP = { targetRefs: IN_WAVES, replicas: 0 };
const running = (name, count = 3) => ({
  ...deployment(name, count),
  status: { replicas: count, readyReplicas: count },
});

class Shop extends World {
  constructor() {
    super(...NAMES.map((name) => running(name)));
  }

  get sizes() {
    return NAMES.map((name) => this.replicas(name)).join(' ');
  }

  /** The Pods of a Deployment follow its spec. */
  arrive(name, count = this.replicas(name)) {
    this.edit(name, { status: { replicas: count, readyReplicas: count } });
  }

  async sleep() {
    await this.start('o', SLEEP);
    for (const name of NAMES.toReversed()) {
      this.arrive(name);
      await this.sync('o');
    }
    return this;
  }
}

it('shrinks from the highest wave down, as the Pods of each go', async () => {
  const shop = new Shop();
  const plan = await shop.start('o', SLEEP);
  expect([shop.sizes, plan.status]).toMatchObject(['3 3 0', { targets: 3, applied: 1, pending: 2 }]);
  expect(conditionOf(plan)).toMatchObject({
    status: 'Unknown',
    message: expect.stringContaining('wave 2 (Deployment.apps/web)'),
  });
  shop.now += 10_000;
  expect([(await shop.sync('o')).status, shop.sizes]).toEqual([plan.status, '3 3 0']);
  shop.arrive('web');
  await shop.sync('o');
  expect(shop.sizes).toBe('3 0 0');
  shop.arrive('api');
  expect([conditionOf(await shop.sync('o')).reason, shop.sizes]).toEqual(['Applied', '0 0 0']);
});

describe('a wave whose workloads report no replicas', () => {
  const terminating = { deletionTimestamp: '2027-03-05T10:00:21Z' };
  const stopWeb = async (...pods) => {
    const shop = new Shop();
    for (const name of NAMES) shop.edit(name, { spec: { selector: { matchLabels: { app: name } } } });
    await shop.start('o', SLEEP);
    shop.arrive('web');
    return Object.assign(shop, { pods });
  };

  it('holds up the next until its terminating Pods have gone', async () => {
    const shop = await stopWeb(podOf('ReplicaSet/web-5d8f', 'web', 'web-5d8f-a', terminating));
    const plan = await shop.sync('o');
    expect([shop.sizes, plan.wakeAt - shop.now]).toEqual(['3 3 0', 2000]);
    shop.pods = [];
    await shop.sync('o');
    expect(shop.sizes).toBe('3 0 0');
  });

  it('does not wait for the Pods of another workload with the same labels', async () => {
    const owners = ['ReplicaSet/web-canary-5d8f', 'Job/web'];
    const shop = await stopWeb(...owners.map((owner) => podOf(owner, 'web', 'other', terminating)));
    await shop.sync('o');
    expect(shop.sizes).toBe('3 0 0');
  });

  it('waits out its timeout if the Pods cannot be listed', async () => {
    const shop = await stopWeb();
    shop.before = (_verb, kind) => kind === 'Pod' && Promise.reject(new ApiError(403, 'no'));
    expect(conditionOf(await shop.sync('o')).message).toContain('whose Pods cannot be listed (HTTP 403)');
    expect(shop.sizes).toBe('3 3 0');
    shop.now += TIMEOUT;
    await shop.sync('o');
    expect([shop.sizes, (await shop.sync('o')).status.problems]).toMatchObject([
      '3 0 0',
      [{ target: 'wave 2', reason: 'WaveTimedOut' }],
    ]);
  });

  it('has its Pods listed only while a later wave waits', async () => {
    const shop = await stopWeb();
    let lists = 0;
    shop.before = (_verb, kind) => kind === 'Pod' && lists++;
    for (const name of ['web', 'web', 'api', 'db', 'db']) {
      shop.arrive(name);
      await shop.sync('o');
    }
    expect([shop.sizes, lists]).toEqual(['0 0 0', 2]);
  });
});

it('waits for the running Job of a CronJob before it stops an earlier wave', async () => {
  const shop = new Shop();
  shop.put({ ...object('CronJob', 'backup', {}), status: { active: [{ name: 'backup-1' }] } });
  await shop.start('o', {
    targetRefs: [ref('Deployment', 'db'), { ...ref('CronJob', 'backup'), wave: 1 }],
    replicas: 0,
  });
  await shop.sync('o');
  expect(shop.sizes).toBe('3 3 3');
  shop.edit('backup', { status: { active: null } }, 'CronJob');
  await shop.sync('o');
  expect(shop.sizes).toBe('0 3 3');
});

it.each([
  ['a deletion', (shop) => shop.delete('o'), '3'],
  ['its endTime', (shop) => shop.override('o', { ...SLEEP, endTime: new Date(shop.now).toISOString() }), '3'],
  ['an edit', (shop) => shop.override('o', { ...SLEEP, replicas: 2 }), '2'],
])('grows from the lowest wave up after %s, as each is ready', async (_, end, n) => {
  const shop = await new Shop().sleep();
  end(shop);
  for (const [index, name] of NAMES.entries()) {
    const expected = NAMES.map((_, other) => (other <= index ? n : 0)).join(' ');
    await shop.sync('o');
    if (name === 'web') return expect(shop.sizes).toBe(expected);
    shop.arrive(name, 1);
    expect([(await shop.sync('o')).finalized ?? false, shop.sizes]).toEqual([false, expected]);
    shop.arrive(name);
  }
});

it.each([
  [undefined, TIMEOUT],
  ['20s', 20_000],
])('gives each wave waveTimeout %s, counted from its own turn', async (waveTimeout, timeout) => {
  const shop = await new Shop().sleep();
  await shop.start('o', { ...SLEEP, waveTimeout });
  shop.delete('o');
  shop.now += 3_600_000;
  const [began, times] = [shop.now, []];
  shop.after = () => times.push(shop.now - began);
  for (let plan = await shop.sync('o'); !plan.finalized; plan = await shop.sync('o')) shop.now = plan.wakeAt;
  expect([times, shop.sizes]).toEqual([[0, timeout, 2 * timeout], '3 3 3']);
});

it('takes the wave of a name before that of a selector', async () => {
  const shop = new Shop();
  await shop.start('o', { targetRefs: [{ ...all('Deployment'), wave: 1 }, ref('Deployment', 'db')], replicas: 0 });
  expect(shop.sizes).toBe('3 0 0');
});

it("waits for the Pods that an HPA's floor asks for", async () => {
  const shop = new Shop();
  shop.put(hpa('auto', 'db'));
  await shop.start('o', { targetRefs: IN_WAVES, minReplicas: 5 });
  await shop.sync('o');
  expect(shop.writes).toEqual(['auto']);
  shop.edit('db', { spec: { replicas: 5 }, status: { readyReplicas: 5 } });
  await shop.sync('o');
  expect(shop.writes).toEqual(['auto', 'api']);
});

it("does not take a status from before the write for the wave's arrival", async () => {
  const shop = new Shop();
  await shop.start('o', SLEEP);
  shop.edit('web', { metadata: { generation: 2 }, status: { observedGeneration: 1, replicas: 0 } });
  await shop.sync('o');
  expect(shop.sizes).toBe('3 3 0');
});

it("answers someone's change without waiting", async () => {
  const shop = await new Shop().sleep();
  for (const name of NAMES)
    shop.put({ ...shop.get(name), ...{ spec: running(name).spec, status: running(name).status } });
  await shop.sync('o');
  expect(shop.sizes).toBe('0 0 0');
});

it('hands over from one window to the next without a dip', async () => {
  const shop = await new Shop().sleep();
  shop.override('next', SLEEP);
  expect([(await shop.end('o')).finalized, shop.sizes]).toEqual([true, '0 0 0']);
});

it('keeps its order through refusals, lost statuses, restarts, other overrides and the sweep', async () => {
  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.constantFrom('sync', 'sync', 'lose status', 'other', 'sweep', 'restart', 'lag', 'catch up'),
    },
    { weight: 2, arbitrary: fc.constantFrom(...NAMES.map((name) => `arrive ${name}`)) },
    fc.constantFrom(...NAMES.map((name) => `refuse ${name}`), 'allow', 'wait 7', 'wait 200'),
  );
  const steps = fc.array(step, { minLength: 10, maxLength: 30 });
  const seen = { arrived: 0, timedOut: 0 };
  const property = fc.asyncProperty(steps, steps, async (goingIn, comingOut) => {
    const shop = new Shop();
    const other = { targetRefs: [all('Deployment')], patch: { metadata: { annotations: { note: 'x' } } } };
    shop.override('other', other);
    const act = {
      sync: () => shop.objects.has('ResourceOverride/o') && shop.sync('o'),
      async lose() {
        const stored = shop.objects.get('ResourceOverride/o');
        await act.sync();
        if (shop.objects.has('ResourceOverride/o')) shop.put(stored);
      },
      other: () => shop.sync('other'),
      sweep: () => sweep(shop.api, KINDS, shop.now),
      restart: () => shop.restart(),
      lag: () => Object.assign(shop, { seen: new Map(shop.objects) }),
      catch: () => Object.assign(shop, { seen: shop.objects }),
      arrive: (name) => shop.arrive(name),
      refuse: (name) => {
        shop.before = (verb, _kind, target) =>
          verb === 'patch' && target === name && Promise.reject(new ApiError(403, 'no'));
      },
      allow: () => Object.assign(shop, { before: () => {} }),
      wait: (seconds) => Object.assign(shop, { now: shop.now + seconds * 1000 }),
    };
    const play = async (order, size, script) => {
      const [began, moved, arrived] = [shop.now, new Map(), new Set()];
      const hasArrived = (name) => shop.replicas(name) === size && shop.get(name).status.replicas === size;
      shop.after = () => {
        const name = shop.writes.at(-1);
        if (moved.has(name) || shop.replicas(name) !== size) return;
        moved.set(name, shop.now);
        const late = order.slice(0, order.indexOf(name)).filter((each) => !arrived.has(each) && !hasArrived(each));
        // Each wave that never arrived has had a whole timeout to itself.
        expect(shop.now - began).toBeGreaterThanOrEqual(late.length * TIMEOUT);
        if (name !== order[0]) seen[late.length > 0 ? 'timedOut' : 'arrived']++;
      };
      const calm = NAMES.flatMap(() => ['sync', ...NAMES.map((name) => `arrive ${name}`)]);
      for (const [verb, argument] of [...script, 'allow', ...calm, 'sync'].map((line) => line.split(' '))) {
        await act[verb](argument);
        for (const name of order.filter(hasArrived)) arrived.add(name);
      }
      expect(shop.sizes).toBe(`${size} ${size} ${size}`);
    };
    shop.override('o', SLEEP);
    await play(NAMES.toReversed(), 0, goingIn);
    shop.delete('o');
    await play(NAMES, 3, comingOut);
    await shop.end('other');
    expect([...shop.objects.keys()].map((key) => shop.get(key.split('/')[1]))).toEqual(
      NAMES.map((name) => running(name)),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.WAVE_RUNS ?? 60) });
  expect(Math.min(seen.arrived, seen.timedOut)).toBeGreaterThan(0);
});
