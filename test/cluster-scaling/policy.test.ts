import { describe, expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { planClusterScaling } from '../../src/controllers/cluster-scaling/plan.ts';
import { API, optOut } from '../support/world.ts';
import { holidays, namespace, OFFICE_HOURS, policyWorld } from './world.ts';

const NIGHT = '19:00 0, Tue 07:00 3';
const counts = (some) => ({ held: 0, free: 0, optedOut: 0, inTrouble: 0, pending: 0, ...some });
const planOf = ({ parent, children, simulation }, related) =>
  planClusterScaling({ parent, children, related, settings: DEFAULT_SETTINGS, now: simulation.now });

describe('namespaces', () => {
  it('are those selected, less the excluded and those of the system', async () => {
    const names = ['a', 'b', 'kube-system', 'kube-x', 'cronresource-system', 'metacontroller'];
    const all = [...names.map((name) => namespace(name)), namespace('prod', { env: 'prod' })];
    const world = await policyWorld({ excludeNamespaces: ['b'] }, all).until('Tue 12:00');
    expect(world.homes).toEqual(['a']);
    expect([world.sizes('a'), world.sizes('b'), world.sizes('prod')]).toEqual([NIGHT, '', '']);
    expect(world.condition()).toMatchObject({ status: 'True', reason: 'InForce' });
  });

  it('are followed as they come, leave and go, in the middle of the night', async () => {
    const world = await policyWorld({}, [namespace('leaves'), namespace('goes'), namespace('joins', {})]).until(
      '22:00',
    );
    world.add(namespace('new'));
    await world.apply(namespace('leaves', { env: 'prod' }));
    await world.apply(namespace('joins'));
    await world.remove(namespace('goes'));
    await world.until('Tue 12:00');
    const late = '22:00 0, Tue 07:00 3';
    expect(['leaves', 'joins', 'new'].map((name) => world.sizes(name))).toEqual(['19:00 0, 22:00 3', late, late]);
    expect(world.status.namespaces).toEqual(counts({ selected: 2, free: 2 }));
  });

  it('keep their copies when the cache lacks them', async () => {
    const world = await policyWorld({}, [namespace('a')]).until('22:00');
    expect(planOf(world, []).children).toMatchObject([{ metadata: { namespace: 'a' }, spec: world.children[0].spec }]);
  });

  it('are put back when the policy is deleted', async () => {
    const world = await policyWorld({}, [namespace('a')]).until('22:00');
    await world.remove(world.parent);
    expect(world.sizes('a')).toBe('19:00 0, 22:00 3');
  });

  it('past the limit get no copy, and take none from another', async () => {
    const world = await policyWorld({}, [namespace('z')]).until('22:00');
    const many = Array.from({ length: 2000 }, (_, index) => namespace(`n${1000 + index}`));
    const { children, status } = planOf(world, [...many, namespace('z')]);
    expect([children.length, children.at(-1).metadata.namespace]).toEqual([2000, 'z']);
    expect(status.problems).toMatchObject([{ namespace: 'n2999', reason: 'TooManyNamespaces' }]);
  });
});

describe('timeZoneFromNamespace', () => {
  const zoned = (zone) => namespace('a', undefined, zone);

  it('sets the zone of one namespace, and only when asked for', async () => {
    const sizes = async (spec) => {
      const world = await policyWorld(spec, [zoned(' america/new_york '), namespace('b')], '13:00').until('Tue 13:00');
      return [world.sizes('a'), world.sizes('b')];
    };
    expect(await sizes({ timeZoneFromNamespace: true })).toEqual(['Tue 00:00 0, Tue 12:00 3', NIGHT]);
    expect(await sizes({})).toEqual([NIGHT, NIGHT]);
  });

  it('reports a wrong zone, which wakes and stops nothing', async () => {
    const all = [zoned('America/New_York'), namespace('b'), namespace('c', undefined, 'PST')];
    const world = await policyWorld({ timeZoneFromNamespace: true }, all, '13:00').until('Tue 08:00');
    await world.apply(zoned('New York'));
    await world.until('Tue 13:00');
    expect(['a', 'b', 'c'].map((name) => world.sizes(name))).toEqual(['Tue 00:00 0, Tue 12:00 3', NIGHT, '']);
    expect(world.status.namespaces).toEqual(counts({ selected: 3, free: 1, inTrouble: 2 }));
    expect(world.condition()).toMatchObject({
      status: 'False',
      reason: 'InvalidTimeZone',
      message: expect.stringMatching(/^Namespace a .*cronresource.io\/time-zone.*did you mean America\/New_York/),
    });
  });
});

it.each([
  [{ schedule: { cron: '0 25 * * *', until: '0 19 * * *' } }, 'InvalidSpec', 'spec.schedule.cron'],
  [{ namespaceSelector: { matchLabels: { env: 'dev,test' } } }, 'InvalidSpec', 'spec.namespaceSelector.matchLabels'],
  [{ namespaceSelector: undefined }, 'InvalidSpec', 'spec.namespaceSelector'],
  [{ excludeNamespaces: ['pay-*'] }, 'InvalidSpec', 'spec.excludeNamespaces[0]'],
  [
    { schedule: { ...OFFICE_HOURS.schedule, excludeCalendars: ['x'] } },
    'CalendarNotFound',
    'spec.schedule.excludeCalendars[0]',
  ],
])('goes on under the last valid spec after the edit %j', async (edit, reason, field) => {
  const world = await policyWorld({}, [namespace('a')]).until('22:00');
  await world.edit(edit);
  await world.until('Tue 20:00');
  expect(world.sizes('a')).toBe(`${NIGHT}, Tue 19:00 0`);
  expect(world.condition()).toMatchObject({ status: 'False', reason, message: expect.stringContaining(`${field}: `) });
});

it('can be paused and resumed while its spec is wrong', async () => {
  const world = await policyWorld({}, [namespace('a')]).until('22:00');
  await world.edit({ replicas: -1, suspend: true });
  await (await world.until('23:00')).edit({ suspend: undefined });
  expect(world.sizes('a')).toBe('19:00 0, 22:00 3, 23:00 0');
});

it('hands an edit to every copy, a removed field too', async () => {
  const world = await policyWorld({ suspend: true }, [namespace('a')]).until('22:00');
  await world.edit({ suspend: undefined, replicas: 1 });
  expect([world.sizes('a'), world.status.phase]).toEqual(['22:00 1', 'Active']);
});

it('holds back an answer that only counts, and none that adds or deletes a copy', async () => {
  const world = await policyWorld({}, [namespace('a')]).until('22:00');
  const views = [
    [namespace('a')],
    [namespace('a'), namespace('b')],
    [namespace('a', {})],
    [namespace('a', {}), namespace('b')],
  ];
  expect(views.map((related) => planOf(world, related).pause)).toEqual([4, undefined, undefined, undefined]);
});

describe('the status', () => {
  it('counts the namespaces that are held, opted out and in trouble', async () => {
    const world = await policyWorld(
      {},
      ['a', 'b', 'c'].map((name) => namespace(name)),
    ).until('12:00');
    world.refuse('create', ({ metadata }) => metadata.namespace === 'c');
    await world.until('22:00');
    const request = optOut('late', { targetRef: { kind: 'ScheduledScaling', name: 'office' }, duration: '1h' });
    await world.apply({ ...request, metadata: { name: 'late', namespace: 'b' } });
    expect(world.status.namespaces).toEqual(counts({ selected: 3, held: 1, optedOut: 1, inTrouble: 1 }));
    expect(world.status.problems).toMatchObject([{ namespace: 'c', reason: 'ObjectsMissing' }]);
  });

  it('says after 30 s that a name is taken, and does not take it back when others come', async () => {
    const squatter = {
      apiVersion: API,
      kind: 'ScheduledScaling',
      metadata: { name: 'office', namespace: 'a' },
      spec: OFFICE_HOURS,
    };
    const world = await policyWorld({}, [namespace('a')], '12:00', [squatter]).until('12:00:29');
    expect(world.condition()).toMatchObject({ status: 'Unknown', reason: 'Progressing' });
    await world.until('12:00:30');
    await world.apply(namespace('b'));
    expect(world.condition()).toMatchObject({ status: 'False', reason: 'CopyMissing' });
  });

  it('is not ready while a copy refuses an edit', async () => {
    const world = await policyWorld({}, [namespace('a')]).until('12:00');
    world.refuse('update');
    await world.edit({ replicas: 1 });
    await world.until('12:01');
    expect(world.condition()).toMatchObject({ status: 'False', reason: 'CopyNotCurrent' });
  });

  it('warns 60 days before a calendar runs out, and is otherwise quiet', async () => {
    const schedule = { ...OFFICE_HOURS.schedule, excludeCalendars: ['days-off'] };
    const world = await policyWorld({ schedule }, [namespace('a')], '20:00', [holidays(['2027-05-01'])]).until('20:01');
    expect(world.condition('CalendarsCurrent').status).toBe('True');
    const writes = world.statusWrites;
    await world.until('Tue 06:00');
    expect(world.statusWrites - writes).toBe(1);
    expect(world.condition('CalendarsCurrent')).toMatchObject({
      reason: 'DatesRunningOut',
      lastTransitionTime: '2027-03-02T00:00:00Z',
    });
  });
});
