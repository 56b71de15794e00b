import { expect, it } from 'vitest';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { overrideHooks } from '../../src/simulator/overrides.ts';
import { deployment, nights, operate, ours, restored } from './world.ts';

it.each(['pause nights --yes', 'wake nights --for 1h'])('%s fails on a schedule whose spec is wrong', async (line) => {
  const world = await operate([nights(), deployment('web')], '21:00');
  await world.apply(nights({ replicas: 0, schedule: { cron: 'never', duration: '1h' } }));
  const { code, error } = await world.cli(line);
  expect([code === 0, error]).toEqual([false, expect.stringContaining('is invalid')]);
});

it('names a selected target on which replicas has no effect, and does not count it as asleep', async () => {
  const database = { apiVersion: 'example.com/v1', kind: 'Database' };
  const otherKinds = [...DEFAULT_TARGET_KINDS, { ...database, plural: 'databases', namespaced: true }];
  const { spec } = nights();
  const targetRefs = [...spec.targetRefs, { ...database, labelSelector: {} }];
  const policy = ours('ClusterScheduledScaling', 'nights', { ...spec, namespaceSelector: {}, targetRefs });
  const objects = [policy, deployment('web'), { ...database, metadata: { name: 'orders' }, spec: { instances: 2 } }];
  const world = await operate(objects, '21:00', {
    otherKinds,
    moreHooks: (memory) => overrideHooks(memory, otherKinds),
  });

  expect(world.all('ClusterScheduledScaling')[0].status).toMatchObject({
    namespaces: { held: 0, inTrouble: 1 },
    problems: [
      {
        namespace: 'default',
        reason: 'NotApplicable',
        message: expect.stringContaining('Database.example.com/orders'),
      },
    ],
  });
  const ofPolicy = await world.cli('status csscale/nights --check');
  expect([ofPolicy.code, ofPolicy.stdout]).toEqual([1, expect.stringMatching(/State +FailedToSleep/)]);
  const { stdout } = await world.cli('status sscale/nights');
  expect(stdout).toMatch(
    /State +FailedToSleep\n.*Asleep +web\n.*Problems with targets\n +Database.example.com\/orders +NotApplicable/s,
  );
});

it('does not call a schedule asleep that no override controller has acted on', async () => {
  const world = await operate([nights(), deployment('web')], '21:00', { moreHooks: undefined });
  const { code, stdout } = await world.cli('status --check');
  expect([code, stdout]).toEqual([1, expect.stringMatching(/nights +FailedToSleep .* - +OverrideNotApplied/)]);
});

it('asks for attention to a MaintenanceWindow that never opens again', async () => {
  const schedule = { scheduleType: 'Once', startTime: '2027-03-01 08:00', scheduleWindow: '2h' };
  const world = await operate([ours('MaintenanceWindow', 'launch', { schedule })], '09:00');
  expect((await world.cli('status --check')).code).toBe(0);
  await world.until('11:00');
  expect(await world.cli('status --check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('GateNeverOpens'),
  });
});

const policyOf = (spec = {}) => ({ ...nights({ namespaceSelector: {}, ...spec }), kind: 'ClusterScheduledScaling' });

it.each([
  ['12:00', {}, { action: 'sleep', time: '2027-03-01T19:00:00Z' }],
  ['21:00', {}, { action: 'wake', time: '2027-03-02T07:00:00Z' }],
  ['12:00', { when: 'Outside' }, { action: 'wake', time: '2027-03-01T19:00:00Z' }],
  ['12:00', { replicas: 5 }, { action: 'hold', time: '2027-03-01T19:00:00Z' }],
  ['12:00', { suspend: true }, undefined],
  ['12:00', { namespaceSelector: { matchLabels: { env: 'none' } } }, undefined],
])('gives the same next step of a policy in a namespace without a copy, at %s with %j', async (time, spec, next) => {
  const world = await operate([policyOf(spec), deployment('web')], time);
  for (const namespace of ['default', 'other']) {
    const { schedules } = JSON.parse((await world.cli(`status -n ${namespace} -o json`)).stdout);
    expect(schedules.find(({ kind }) => kind === 'ClusterScheduledScaling').next).toEqual(next);
  }
});

it.each([
  [0, /nights +Asleep +- +wake Mon 2027-03-01 07:00 +web +ObjectsNotAdopted/],
  [5, /nights +Active +- +release Mon 2027-03-01 07:00 +- +ObjectsNotAdopted/],
])('shows that the override of a restored schedule holds %i replicas before it is adopted', async (replicas, row) => {
  const world = await restored(await operate([nights({ replicas }), deployment('web')], '03:00'), '03:30');
  await world.until('03:31');
  expect((await world.cli('status --time-zone UTC')).stdout).toMatch(row);
  await world.until('07:01');
  expect((await world.cli('status')).stdout).toMatch(/nights +(Awake|Waiting) /);
});
