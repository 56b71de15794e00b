import { describe, expect, it } from 'vitest';
import { ApiError } from '../../src/kube/api-error.ts';
import { all, conditionOf, deployment, hpa, object, ref, World } from './world.ts';

const MINUTE = 60_000;
const WEB = [ref('Deployment', 'web')];
const QUOTA = {
  type: 'ReplicaFailure',
  status: 'True',
  message: 'pods "web-5d8f-x7k2p" is forbidden: exceeded quota: team, requested: pods=1',
};
const verdictOf = (plan) => `${conditionOf(plan).status} ${conditionOf(plan).reason}`;

class Shop extends World {
  constructor(...others) {
    super(deployment('web', 3, { generation: 1 }), ...others);
    this.report(3, 3);
    this.admit = (next) => ({ ...next, metadata: { ...next.metadata, generation: next.metadata.generation + 1 } });
  }

  report(replicas, ready, more = {}) {
    const { metadata, ...web } = this.get('web');
    const counts = { replicas, updatedReplicas: replicas, readyReplicas: ready, availableReplicas: ready };
    this.put({ ...web, metadata, status: { observedGeneration: metadata.generation, ...counts, ...more } });
  }

  /** Syncs whenever the override asks to be, until it is not Unknown or is gone. Returns the last plan and the time taken. */
  async waitForVerdict() {
    const began = this.now;
    let plan = await this.sync('o');
    while (conditionOf(plan).status === 'Unknown' && !plan.finalized) {
      expect(Date.parse(plan.status.deadline)).toBeGreaterThan(this.now);
      this.now = plan.wakeAt;
      plan = await this.sync('o');
    }
    return [plan, this.now - began];
  }

  /** A night of a ScheduledScaling, up to the first pass of the morning. */
  async wake() {
    const owner = { apiVersion: 'cronresource.io/v1alpha1', kind: 'ScheduledScaling', name: 'sleep', uid: 's' };
    this.put({ kind: owner.kind, metadata: { name: 'sleep', uid: 's' }, status: { phase: 'Waiting' } });
    this.put({ kind: 'CompositeController', metadata: { name: 'cronresource-scheduledscalings' } });
    this.override('o', { targetRefs: WEB, replicas: 0 });
    this.edit('o', { metadata: { ownerReferences: [{ ...owner, controller: true }] } }, 'ResourceOverride');
    expect(verdictOf(await this.sync('o'))).toBe('True Applied');
    this.report(0, 0);
    return this.end('o');
  }
}

describe("a schedule's override that is deleted", () => {
  it('stays until the Pods are ready', async () => {
    const shop = new Shop();
    const plan = await shop.wake();
    expect([shop.replicas(), plan.finalized, verdictOf(plan)]).toEqual([3, false, 'Unknown Restoring']);
    shop.report(3, 2);
    expect(await shop.sync('o')).toMatchObject({ finalized: false, status: JSON.parse(JSON.stringify(plan.status)) });
    shop.report(3, 3);
    expect((await shop.sync('o')).finalized).toBe(true);
  });

  it.each([
    ['a quota', [0, 0, { conditions: [QUOTA] }], MINUTE, 'cannot be created: forbidden: exceeded quota: team'],
    ['Pods that are not created', [1, 1], MINUTE, 'are not being created'],
    ['Pods that do not become ready', [3, 1], 5 * MINUTE, 'see kubectl describe deployment web -n shop'],
  ])('reports %s, and goes once that is over', async (_, status, delay, cause) => {
    const shop = new Shop();
    await shop.wake();
    shop.report(...status);
    const [plan, took] = await shop.waitForVerdict();
    expect([verdictOf(plan), took, plan.finalized]).toEqual(['False PodsNotReady', delay, false]);
    expect(conditionOf(plan).message).toContain(cause);
    shop.report(3, 3);
    expect((await shop.sync('o')).finalized).toBe(true);
  });

  it.each([
    ['a window is open again', (shop) => shop.edit('sleep', { status: { phase: 'Active' } }, 'ScheduledScaling')],
    ['the schedule is gone', (shop) => shop.objects.delete('ScheduledScaling/sleep')],
    ['the schedule is another', (shop) => shop.edit('sleep', { metadata: { uid: 't' } }, 'ScheduledScaling')],
    ['an uninstall has begun', (shop) => shop.objects.delete('CompositeController/cronresource-scheduledscalings')],
    ['the target is being deleted', (shop) => shop.edit('web', { metadata: { deletionTimestamp: 'now' } })],
    ['seven days have passed', (shop) => Object.assign(shop, { now: shop.now + 7 * 24 * 60 * MINUTE })],
  ])('stops waiting when %s', async (_, change) => {
    const shop = new Shop();
    await shop.wake();
    shop.now += 10 * MINUTE;
    expect((await shop.sync('o')).finalized).toBe(false);
    change(shop);
    expect((await shop.sync('o')).finalized).toBe(true);
  });

  it('does not wait for Pods that were not ready before the night', async () => {
    const shop = new Shop();
    shop.report(3, 2);
    await shop.wake();
    shop.report(3, 1);
    expect((await shop.sync('o')).finalized).toBe(false);
    shop.report(3, 2);
    expect((await shop.sync('o')).finalized).toBe(true);
  });
});

it('does not make the deletion of an override that has no schedule wait for Pods', async () => {
  const shop = new Shop();
  await shop.start('o', { targetRefs: WEB, replicas: 0 });
  shop.report(0, 0);
  expect((await shop.end('o')).finalized).toBe(true);
});

describe('an override in force', () => {
  const autoscaler = { ...hpa('auto', 'web'), status: { conditions: [{ type: 'AbleToScale', status: 'True' }] } };
  const minResources = [{ containerName: 'app', resources: { cpu: 64 } }];

  it.each([
    ['a floor whose Pods do not start', [], { minReplicas: 5 }, [5, 3], [5, 5], 'PodsNotReady'],
    ['a floor that its HPA does not act on', [autoscaler], { minReplicas: 5 }, [3, 3], [5, 5], 'PodsNotReady'],
    ['a ceiling that its HPA does not act on', [autoscaler], { maxReplicas: 2 }, [3, 3], [2, 2], 'PodsNotStopped'],
    ['requests that no node can meet', [], { minResources }, [4, 3, { updatedReplicas: 1 }], [3, 3], 'PodsNotReady'],
  ])('reports %s after waveTimeout', async (_, others, effect, stuck, done, reason) => {
    const shop = new Shop(...others);
    await shop.start('o', { targetRefs: WEB, ...effect, waveTimeout: '2m' });
    shop.report(...stuck);
    const [plan, took] = await shop.waitForVerdict();
    expect([verdictOf(plan), took]).toEqual([`False ${reason}`, 2 * MINUTE]);
    shop.report(...done);
    expect(verdictOf(await shop.sync('o'))).toBe('True Applied');
    // What happens to the Pods later is not the override's doing.
    shop.report(...stuck);
    expect(verdictOf(await shop.sync('o'))).toBe('True Applied');
  });

  it.each([
    ['has no replicas', { seats: 4 }, undefined, 'NotApplicable'],
    ['has replicas that its controller ignores', { replicas: 2 }, { replicas: 2 }, 'PodsNotStopped'],
  ])('names a selected object of a custom kind that %s', async (_, spec, status, reason) => {
    const shop = new Shop({ ...object('Booking', 'room', spec, { generation: 1 }), status });
    shop.override('o', { targetRefs: [all('Deployment'), all('Booking')], replicas: 0 });
    const [plan] = await shop.waitForVerdict();
    expect([verdictOf(plan), shop.replicas()]).toEqual([`False ${reason}`, 0]);
    expect(plan.status.problems).toMatchObject([{ target: 'Booking.example.com/room', reason }]);
  });

  it('reports writes that conflict for a minute', async () => {
    const shop = new Shop();
    shop.before = (verb) => verb === 'patch' && Promise.reject(new ApiError(409, 'conflict'));
    shop.override('o', { targetRefs: WEB, replicas: 0 });
    const [plan, took] = await shop.waitForVerdict();
    expect([verdictOf(plan), took, verdictOf(await shop.sync('o'))]).toEqual([
      'False ApiUnavailable',
      MINUTE,
      'False ApiUnavailable',
    ]);
  });

  it('reports a tool that keeps undoing it, until that stops', async () => {
    const shop = new Shop();
    let plan = await shop.start('o', { targetRefs: WEB, replicas: 0 });
    for (let round = 0; round < 10; round++) {
      shop.edit('web', { spec: { replicas: 3 } });
      shop.now += MINUTE;
      plan = await shop.sync('o');
      expect(verdictOf(plan)).toBe(round < 9 ? 'True Applied' : 'False ChangedByOthers');
    }
    shop.now = plan.wakeAt;
    expect(verdictOf(await shop.sync('o'))).toBe('True Applied');
  });
});
