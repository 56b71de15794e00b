import { describe, expect, it } from 'vitest';
import { withKstatus } from '../../hooks/kstatus.ts';
import { namespace, OFFICE_HOURS, policyWorld, SleepWorld } from '../cluster-scaling/world.ts';
import { ENVIRONMENT } from '../signals/world.ts';
import { CONFIG_MAP, cronResource, World, world } from '../support/world.ts';

/** The verdict of kstatus on a custom resource, by the rules of its README. */
function kstatus({ metadata, status }) {
  if (status.observedGeneration !== metadata.generation) return 'InProgress';
  const holds = (type) => status.conditions.some((one) => one.type === type && one.status === 'True');
  if (holds('Reconciling')) return 'InProgress';
  if (holds('Stalled')) return 'Failed';
  return holds('Ready') ? 'Current' : 'InProgress';
}

const NIGHTLY = { schedule: { cron: '0 2 * * *' } };
const IN_DEFAULT = { state: { ...CONFIG_MAP, metadata: { namespace: 'default' } } };
const WORLDS = {
  CronResource: () => world(NIGHTLY),
  ClusterCronResource: () => new World(cronResource({ ...NIGHTLY, template: IN_DEFAULT }, {}, 'ClusterCronResource')),
  ScheduledEnvironment: () => new World(cronResource(ENVIRONMENT.spec, {}, ENVIRONMENT.kind)),
  ScheduledScaling: () => new SleepWorld('ScheduledScaling', OFFICE_HOURS, [namespace('default')], '00:00'),
  ClusterScheduledScaling: () => policyWorld({}, [namespace('a')], '00:00'),
};

describe.each(Object.entries(WORLDS))('a %s', (_, create) => {
  it('is current while it waits, runs and is suspended', async () => {
    const w = create();
    for (const time of ['01:00', '03:00', '12:00', '23:00']) {
      expect(kstatus((await w.until(time)).parent)).toBe('Current');
    }
    await w.edit({ suspend: true });
    expect(kstatus(w.parent)).toBe('Current');
  });

  it('has failed while its spec is wrong, and is current once that is corrected', async () => {
    const w = await create().until('01:00');
    const { schedule, schedules } = w.parent.spec;
    const wrong = { cron: 'never' };
    await w.edit(schedule ? { schedule: wrong } : { schedules: [{ ...schedules[0], schedule: wrong }] });
    expect(kstatus(w.parent)).toBe('Failed');
    expect(w.condition('Stalled')).toEqual({ ...w.condition('Ready'), type: 'Stalled', status: 'True' });
    await w.edit({ schedule, schedules });
    expect([kstatus(w.parent), w.condition('Stalled')]).toEqual(['Current', undefined]);
  });
});

it('is in progress while objects are awaited, and has failed after their deadline', async () => {
  const w = WORLDS.ClusterScheduledScaling();
  w.refuse('create');
  expect((await w.until('00:00:10')).condition('Reconciling')).toMatchObject({ status: 'True', reason: 'Progressing' });
  expect([kstatus((await w.until('00:01')).parent), w.condition('Reconciling')]).toEqual(['Failed', undefined]);
});

it('judges a ResourceOverride too', async () => {
  const spec = { targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }], replicas: 0 };
  const w = await new SleepWorld('ResourceOverride', spec, [namespace('default')]).until('12:01');
  expect(kstatus(w.parent)).toBe('Current');
  await w.edit({ replicas: undefined });
  expect(kstatus(w.parent)).toBe('Failed');
});

it('replaces what it derived before, in a status that a planner kept', () => {
  const conditions = [
    { type: 'Ready', status: 'False' },
    { type: 'Reconciling', status: 'True' },
  ];
  const { status } = withKstatus({ status: { conditions }, children: [], decisions: [] });
  expect(status).toEqual({ conditions: [conditions[0], { type: 'Stalled', status: 'True' }] });
});
