import { describe, expect, it } from 'vitest';
import { deployment } from '../cluster/support/scaling-objects.ts';
import { bodyOf, HTTP, ScalingWorld, SLEEP } from './world.ts';

const notify = [{ on: ['Failed', 'Recovered'], http: HTTP }];
/** Asleep from 20:00 to 08:00. */
const nights = (spec = {}) => new ScalingWorld({ ...SLEEP.spec, notify, ...spec });

it('sends nothing for a night that goes well', async () => {
  const w = await nights().until('Tue 12:00');
  expect([w.told, w.sent, w.status.targetState]).toEqual([['20:00 Asleep', 'Tue 08:00 Awake'], [], 'Free']);
});

it.each([
  [undefined, ''],
  [{ allowOptOut: true }, '. To postpone that, run `cronresource wake scheduledscaling/s -n default --for 2h`'],
  [
    { allowOptOut: true, maxAllowedDuration: '90m', approval: { required: true } },
    '. To ask for more time, run `cronresource wake scheduledscaling/s -n default --for 1h30m`',
  ],
])('warns of sleep in local time, with the opt-out options %j', async (optOutOptions, advice) => {
  const schedule = { cron: '0 20 * * *', duration: '12h', timeZone: 'Europe/Berlin' };
  const w = await nights({ schedule, optOutOptions, notify: [{ on: 'EndingSoon', http: HTTP }] }).until('19:00');
  expect(bodyOf(w.notificationJobs[0])).toMatchObject({
    message: `its targets go to sleep at Mon 2027-03-01 20:00 (Europe/Berlin)${advice}`,
    endTime: '2027-03-01T19:00:00Z',
  });
});

describe('while the override controller is down', () => {
  it('at waking time, the schedule fails within two minutes, and is awake only once the targets are back', async () => {
    const w = await nights().until('Tue 07:00');
    w.overrides.areDown = true;
    expect((await w.until('Tue 08:01')).ready).toBe('Unknown Restoring');
    expect((await w.until('Tue 08:02')).ready).toBe('False OverrideNotRestored');
    await w.until('Tue 10:00');
    expect([w.replicas(), w.told, w.sent]).toEqual([
      0,
      ['20:00 Asleep', 'Tue 08:01:30 NotReady!'],
      ['Tue 08:01:30 Failed'],
    ]);
    expect(bodyOf(w.notificationJobs[0]).message).toContain('the override controller does not answer');

    w.overrides.areDown = false;
    await w.until('Tue 11:00');
    expect([w.replicas(), w.ready]).toEqual([3, 'True Scheduled']);
    expect(w.told.slice(2).join()).toMatch(/^Tue 10:\S+ Ready,Tue 10:\S+ Awake$|^Tue 10:\S+ Awake,Tue 10:\S+ Ready$/);
    expect(w.sent.slice(1).join()).toMatch(/^Tue 10:\S+ Recovered$/);
  });

  it('at bedtime, the schedule fails within two minutes, and is asleep only once the targets are', async () => {
    const w = await nights().until('19:00');
    w.overrides.areDown = true;
    expect((await w.until('20:01')).ready).toBe('Unknown Progressing');
    expect((await w.until('21:00')).ready).toBe('False OverrideNotApplied');
    expect([w.replicas(), w.told, w.sent]).toEqual([3, ['20:01:30 NotReady!'], ['20:01:30 Failed']]);
    w.overrides.areDown = false;
    expect([(await w.until('22:00')).replicas(), w.told.filter((one) => /^21:\S+ Asleep/.test(one)).length]).toEqual([
      0, 1,
    ]);
  });

  it('in the middle of waking, the schedule fails within two minutes', async () => {
    const w = await nights().until('Tue 07:00');
    await w.setStatus(deployment('web', { namespace: 'default' }), { observedGeneration: 2, replicas: 0 });
    expect((await w.until('Tue 08:02:30')).ready).toBe('Unknown Restoring');
    w.overrides.areDown = true;
    expect((await w.until('Tue 08:04')).ready).toBe('Unknown Restoring');
    expect((await w.until('Tue 08:04:30')).ready).toBe('False OverrideNotRestored');
  });

  it('an edit that does not reach the targets is reported', async () => {
    const w = await nights().until('22:00');
    w.overrides.areDown = true;
    await w.edit({ replicas: 1 });
    expect([w.ready, (await w.until('22:02')).ready]).toEqual(['Unknown Progressing', 'False OverrideNotApplied']);
  });
});

describe.each([
  ['ScheduledScaling', {}],
  ['ClusterScheduledScaling', { namespaceSelector: {} }],
])('a %s', (kind, more) => {
  it("fails within two minutes if a quota refuses the morning's Pods, and is awake once they are ready", async () => {
    const w = new ScalingWorld({ ...SLEEP.spec, ...more, notify }, { kind });
    const web = () => w.cluster.get(deployment('web', { namespace: 'default' }));
    const report = (status) => w.setStatus(web(), { observedGeneration: web().metadata.generation, ...status });
    const running = { replicas: 3, readyReplicas: 3, availableReplicas: 3, updatedReplicas: 3 };
    await report(running);
    await w.until('20:00');
    await report({ replicas: 0 });
    await w.until('Tue 08:00');
    const message = 'pods "web-1" is forbidden: exceeded quota: compute';
    await report({ replicas: 0, conditions: [{ type: 'ReplicaFailure', status: 'True', message }] });
    expect([w.replicas(), w.condition().status]).toEqual([3, 'Unknown']);

    expect((await w.until('Tue 08:02')).ready).toBe('False PodsNotReady');
    await w.until('Tue 12:00');
    expect([w.ready, w.sent, w.told.join()]).toEqual([
      'False PodsNotReady',
      ['Tue 08:01 Failed'],
      expect.not.stringContaining('Awake'),
    ]);
    expect(bodyOf(w.notificationJobs[0]).message).toContain('exceeded quota: compute');

    await report(running);
    await w.until('Tue 13:00');
    expect([w.condition().status, w.sent.slice(1)]).toEqual(['True', ['Tue 12:10 Recovered']]);
    expect(w.told).toContain('Tue 12:00 Awake');
  });
});

it('gives a ResourceOverride of its own a Warning Event when it is not ready', async () => {
  const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'absent' }];
  const w = await new ScalingWorld({ targetRefs, replicas: 0 }, { kind: 'ResourceOverride' }).until('13:00');
  expect([w.ready, w.told]).toEqual(['False TargetNotFound', ['12:00 NotReady!']]);
});
