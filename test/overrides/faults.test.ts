import { afterEach, describe, expect, it, vi } from 'vitest';
import { ApiError } from '../../src/kube/api-error.ts';
import { applyMergePatch } from '../../src/kube/merge-patch.ts';
import { all, conditionOf, deployment, hpa, object, ref, World } from './world.ts';

const WEB = [ref('Deployment', 'web')];
const SLEEP = { targetRefs: [all('Deployment')], replicas: 0 };
const failing = (status, verb, subject) => (requestVerb, kind, name) => {
  if (requestVerb === verb && [kind, name].includes(subject)) throw new ApiError(status, `no, at ${Math.random()}`);
};

afterEach(() => vi.useRealTimers());

describe('killed at every write', () => {
  const originals = [
    deployment('web', 3, {}, { requests: { cpu: '100m' }, limits: { cpu: '1' } }),
    deployment('api', 2),
    hpa('auto', 'api'),
    object('CronJob', 'report', {}),
    object('ScaledObject', 'queue', { minReplicaCount: 1 }),
  ];
  const targetRefs = [all('Deployment'), all('CronJob')];
  const steps = [
    (world) => world.override('a', { targetRefs, replicas: 0 }),
    (world) => world.override('b', { targetRefs, minReplicas: 20 }),
    (world) =>
      world.override('c', { targetRefs: [all('ScaledObject')], patch: { spec: { minReplicaCount: 9, a: {} } } }),
    (world) =>
      world.override('b', { targetRefs: WEB, minResources: [{ containerName: 'app', resources: { cpu: 2 } }] }),
    ...['a', 'c', 'b'].map((name) => (world) => world.delete(name)),
  ];
  const play = async (killAt, moment) => {
    const world = new World(...originals);
    const killed = new Error('killed');
    let dead = false;
    let kills = 0;
    const killIf = (due) => {
      if (due && kills === 0) [dead, kills] = [true, 1];
      if (dead) throw killed;
    };
    world.before = (verb) => killIf(moment === 'before' && verb === 'patch' && world.writes.length === killAt);
    world.after = () => killIf(moment === 'after' && world.writes.length === killAt + 1);
    // Serial, as a kill falls between two writes.
    const { patch } = world.api;
    let last = Promise.resolve();
    world.api.patch = (...args) => {
      last = last.catch(() => {}).then(() => patch(...args));
      return last;
    };
    const syncAll = async () => {
      for (const name of ['a', 'b', 'c']) {
        if (!world.objects.has(`ResourceOverride/${name}`)) continue;
        await world.sync(name).catch((error) => expect(error).toBe(killed));
      }
    };
    for (const step of steps) {
      step(world);
      await syncAll();
      // The controller comes back only after the next change.
      await last.catch(() => {});
      dead = false;
      world.restart();
    }
    await syncAll();
    expect([...world.objects.values()].map(({ kind, metadata }) => world.get(metadata.name, kind))).toEqual(originals);
    return { writes: world.writes.length, kills };
  };

  it.each(['before', 'after'])('just %s it, the controller loses no original', async (moment) => {
    const { writes } = await play(-2, moment);
    expect(writes).toBeGreaterThan(12);
    for (let killAt = 0; killAt < writes; killAt++) expect((await play(killAt, moment)).kills).toBe(1);
  });
});

describe('a conflict', () => {
  const once = (world, act) => {
    world.before = (verb) => {
      if (verb !== 'patch') return;
      world.before = () => {};
      act();
    };
  };

  it('saves the value that won', async () => {
    const world = new World(deployment('web'));
    once(world, () => world.edit('web', { spec: { replicas: 6 } }));
    await world.start('o', SLEEP);
    expect(world.replicas()).toBe(0);
    await world.end('o');
    expect(world.get('web')).toEqual(deployment('web', 6));
  });

  it('does not apply an override that went meanwhile', async () => {
    const world = new World(deployment('web'));
    once(world, () => [world.edit('web', {}), world.delete('o')]);
    await world.start('o', SLEEP);
    expect(world.writes).toEqual([]);
  });

  it('that never ends is tried again soon, and keeps the finalizer', async () => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    world.before = failing(409, 'patch', 'web');
    expect(await world.end('o')).toMatchObject({ finalized: false, wakeAt: world.now + 1000 });
  });
});

describe('a refusal', () => {
  it('is named in a status that stays the same, holds up no other target, and is tried again', async () => {
    const world = new World(deployment('web'), deployment('api'));
    world.before = failing(403, 'patch', 'web');
    const plan = await world.start('o', SLEEP);
    expect(conditionOf(plan)).toMatchObject({ status: 'False', reason: 'TargetRefused' });
    expect([world.replicas('api'), plan.wakeAt]).toEqual([0, world.now + 30_000]);
    expect((await world.sync('o')).status).toEqual(plan.status);
    expect((await world.end('o')).finalized).toBe(true);
  });

  it.each([422, 500])('with %i to be put back is RestoreFailed, and keeps the finalizer', async (status) => {
    const world = new World(deployment('web'), deployment('api'));
    await world.start('o', SLEEP);
    world.before = failing(status, 'patch', 'web');
    const plan = await world.end('o');
    expect([plan.finalized, world.replicas('api')]).toEqual([false, 3]);
    expect(conditionOf(plan)).toMatchObject({
      status: 'False',
      reason: 'RestoreFailed',
      message: expect.stringContaining('Deployment.apps/web'),
    });
    world.before = () => {};
    expect([(await world.sync('o')).finalized, world.replicas()]).toEqual([true, 3]);
  });

  it("of one override's patch holds up no other override", async () => {
    const world = new World(deployment('web'));
    world.admit = (next) => {
      if (next.spec.typo) throw new ApiError(400, 'unknown field "spec.typo"');
      return next;
    };
    await world.start('bad', { targetRefs: WEB, patch: { spec: { typo: 1 } } });
    expect([conditionOf(await world.start('o', SLEEP)).status, world.replicas()]).toEqual(['True', 0]);
    expect(conditionOf(await world.sync('bad')).reason).toBe('TargetRefused');
    expect([(await world.end('o')).finalized, world.get('web')]).toEqual([true, deployment('web')]);
  });
});

describe('what the API server makes of a write is not taken for an original', () => {
  it.each([
    ['a clamp', { replicas: 0 }, (spec) => ({ replicas: Math.max(spec.replicas, 1) }), 'False'],
    ['a default', { patch: { spec: { mode: { a: 1 } } } }, (spec) => (spec.mode ? { mode: { b: 2 } } : {}), 'True'],
    ['a respelling', { patch: { spec: { size: '0.5' } } }, (spec) => (spec.size ? { size: '500m' } : {}), 'True'],
  ])('%s', async (_, effect, alter, ready) => {
    const world = new World(deployment('web'));
    world.admit = (next) => applyMergePatch(next, { spec: alter(next.spec) });
    await world.start('o', { targetRefs: WEB, ...effect });
    world.writes.length = 0;
    expect([conditionOf(await world.sync('o')).status, world.writes]).toEqual([ready, []]);
    await world.end('o');
    expect(world.get('web')).toEqual(deployment('web'));
  });
});

describe('a list that fails', () => {
  it.each([
    [500, 'Deployment', false],
    [403, 'Deployment', false],
    [500, 'ResourceOverride', false],
    [500, 'ScaledObject', false],
    [403, 'ScaledObject', true],
    [404, 'ScaledObject', true],
  ])('with %i for %s: finalized is %s', async (status, kind, finalized) => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    world.override('o', { ...SLEEP, targetRefs: [all('CronJob')] });
    world.seen = undefined;
    world.before = failing(status, 'list', kind);
    const plan = await world.end('o');
    expect(plan.finalized).toBe(finalized);
    expect(conditionOf(plan).reason).toBe(finalized ? 'Restoring' : 'ApiUnavailable');
  });

  it.each(['Deployment', 'HorizontalPodAutoscaler'])(
    'for %s moves no floor, and keeps none that is deleted',
    async (kind) => {
      const world = new World(deployment('web'), hpa('auto', 'web'));
      await world.start('o', { targetRefs: WEB, minReplicas: 5 });
      world.seen = undefined;
      world.before = failing(503, 'list', kind);
      expect([conditionOf(await world.sync('o')).reason, world.writes]).toEqual(['ApiUnavailable', ['auto']]);
      await world.end('o');
      expect(world.writes).toHaveLength(kind === 'Deployment' ? 2 : 1);
    },
  );
});

describe('a slow API server', () => {
  const delay = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const many = (count) => Array.from({ length: count }, (_, index) => deployment(`app-${index}`));
  /** Syncs as Metacontroller would, on fake timers, and checks that no answer takes as long as it waits. */
  const syncUntil = async (world, done) => {
    for (let syncs = 0; syncs < 60; syncs++) {
      let plan;
      let took;
      const began = Date.now();
      world.sync('o').then((answer) => {
        [plan, took] = [answer, Date.now() - began];
      });
      while (!plan) await vi.advanceTimersByTimeAsync(500);
      expect(took).toBeLessThanOrEqual(8000);
      if (done(plan)) return plan;
      expect(plan.wakeAt).toBeDefined();
      world.now += Date.now() - began + 7;
    }
    throw new Error('never done');
  };

  it.each([
    [500, 300],
    [3, 2500],
    [3, 12_000],
  ])('gets through %i targets at %i ms a request', async (count, latency) => {
    vi.useFakeTimers();
    const world = new World(...many(count));
    world.before = () => delay(latency);
    world.override('o', SLEEP);
    await syncUntil(world, ({ status }) => status.applied === count);
    world.delete('o');
    await syncUntil(world, ({ finalized }) => finalized);
    expect(many(count).map(({ metadata }) => world.get(metadata.name))).toEqual(many(count));
    expect(world.writes).toHaveLength(2 * count);
  });

  it('gets past more hanging targets than it writes to at once', async () => {
    vi.useFakeTimers();
    const world = new World(...many(40));
    world.before = (verb, _kind, name) => verb === 'patch' && Number(name.slice(4)) < 20 && new Promise(() => {});
    world.override('o', SLEEP);
    const plan = await syncUntil(world, ({ status }) => status.applied === 20);
    expect(conditionOf(plan)).toMatchObject({ status: 'False', reason: 'ApiUnavailable' });
  });
});
