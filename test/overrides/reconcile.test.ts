import { describe, expect, it } from 'vitest';
import { keepOverridden, OVERRIDDEN_LABEL, RECORD_ANNOTATION } from '../../src/api/override-record.ts';
import { sweep } from '../../src/overrides/sweep.ts';
import { all, conditionOf, deployment, hpa, KINDS, object, ref, World } from './world.ts';

const WEB = [ref('Deployment', 'web')];
const SLEEP = { targetRefs: WEB, replicas: 0 };
const CPU = { minResources: [{ containerName: 'app', resources: { cpu: 2 } }] };
const HPA = 'HorizontalPodAutoscaler';

describe('a target is put back', () => {
  const web = deployment('web', 3, { labels: { tier: 'web' }, annotations: { note: 'mine' } });
  const spec = { targetRefs: [all('Deployment', { tier: 'web' })], replicas: 0 };

  it.each([
    ['its kind leaves the spec', { targetRefs: [all('StatefulSet')] }],
    ['the selector changes', { targetRefs: [all('Deployment', { tier: 'db' })] }],
    ['it is excluded by name', { excludeRefs: [ref('Deployment', 'web')] }],
    ['it is excluded as kubectl spells kinds', { excludeRefs: [{ kind: 'deployments', name: 'web' }] }],
    ['it is one of several excluded names', { excludeRefs: [{ names: ['api', 'web'] }] }],
    ['it is excluded by label', { excludeRefs: [{ labelSelector: { matchLabels: { tier: 'web' } } }] }],
  ])('when %s', async (_, edit) => {
    const world = new World(web);
    await world.start('o', spec);
    expect(world.replicas()).toBe(0);
    expect(conditionOf(await world.start('o', { ...spec, ...edit })).reason).toBe('NoTargets');
    expect(world.get('web')).toEqual(web);
  });

  it('when it loses its label', async () => {
    const world = new World(web);
    await world.start('o', spec);
    world.edit('web', { metadata: { labels: { tier: 'other' } } });
    await world.sync('o');
    expect(world.get('web')).toEqual({ ...web, metadata: { ...web.metadata, labels: { tier: 'other' } } });
  });

  it('not by a patch of the label that selects it', async () => {
    const world = new World(web);
    await world.start('o', { ...spec, patch: { metadata: { labels: { tier: 'asleep' } } } });
    await world.sync('o');
    expect([world.get('web').metadata.labels.tier, world.writes.length]).toEqual(['asleep', 1]);
  });

  it('in a field that leaves the spec', async () => {
    const world = new World(web);
    await world.start('o', { ...spec, ...CPU });
    await world.start('o', spec);
    expect(world.get('web').spec).toEqual({ ...web.spec, replicas: 0 });
  });

  it.each([
    ['the sweep', (world) => sweep(world.api, KINDS, world.now)],
    ['any other override', (world) => world.start('p', { targetRefs: [all('CronJob')], replicas: 0 })],
  ])('by %s after a forced deletion', async (_, act) => {
    const world = new World(web, deployment('api'));
    await world.start('kept', { targetRefs: [ref('Deployment', 'api')], replicas: 0 });
    await world.start('o', spec);
    world.objects.delete('ResourceOverride/o');
    await act(world);
    expect([world.get('web'), world.replicas('api')]).toEqual([web, 0]);
  });

  it.each([null, 'older'])('after a rollback has left the record %s', async (left) => {
    const world = new World(deployment('web', 7));
    await world.start('o', { targetRefs: WEB, minReplicas: 10 });
    const older = world.get('web').metadata.annotations[RECORD_ANNOTATION];
    await world.end('o');
    world.edit('web', { spec: { replicas: 3 } });
    await world.start('o', { targetRefs: WEB, minReplicas: 10 });
    world.edit('web', { metadata: { annotations: { [RECORD_ANNOTATION]: left && older } } });
    await world.end('o');
    expect(world.get('web')).toEqual(deployment('web'));
  });
});

describe("someone else's change", () => {
  it('becomes the original, and is overridden at most once a minute', async () => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    const managedFields = [{ manager: 'argocd-controller', fieldsV1: { 'f:spec': { 'f:replicas': {} } } }];
    world.edit('web', { metadata: { managedFields }, spec: { replicas: 4 } });
    const fought = world.now;
    expect(conditionOf(await world.sync('o'), 'Contested')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('argocd-controller changed spec.replicas of Deployment.apps/web'),
    });
    expect(world.replicas()).toBe(0);
    world.edit('web', { spec: { replicas: 5 } });
    world.now += 59_999;
    expect([(await world.sync('o')).wakeAt, world.replicas()]).toEqual([fought + 60_000, 5]);
    world.now += 1;
    world.now = (await world.sync('o')).wakeAt;
    expect(world.replicas()).toBe(0);
    expect(conditionOf(await world.sync('o'), 'Contested').status).toBe('False');
    await world.end('o');
    expect(world.replicas()).toBe(5);
  });

  it('above a floor is no fight', async () => {
    const world = new World(deployment('web'));
    await world.start('o', { targetRefs: WEB, minReplicas: 10 });
    world.edit('web', { spec: { replicas: 15 } });
    expect(conditionOf(await world.sync('o'), 'Contested').status).toBe('False');
    expect(world.get('web')).toEqual(deployment('web', 15));
  });

  it('beside an overridden field stays, and takes nothing of ours along', async () => {
    const world = new World(deployment('web'));
    await world.start('o', { targetRefs: WEB, ...CPU });
    const containers = (requests) => [{ name: 'proxy' }, { name: 'app', image: 'app:2', resources: { requests } }];
    world.edit('web', { spec: { template: { spec: { containers: containers({ cpu: '2', memory: '1Gi' }) } } } });
    await world.end('o');
    expect(world.get('web').spec.template.spec.containers).toEqual(containers({ memory: '1Gi' }));
  });

  it('of one bound does not leave the bounds crossed', async () => {
    const world = new World(hpa('auto', 'web'));
    await world.start('o', { targetRefs: [ref(HPA, 'auto')], minReplicas: 40 });
    world.edit('auto', { spec: { minReplicas: 30 } }, HPA);
    await world.end('o');
    expect(world.get('auto', HPA)).toEqual(hpa('auto', 'web', 30, 30));
  });
});

it('changes nothing for an invalid spec, while other overrides come and go, and still finalizes', async () => {
  const world = new World(deployment('web'), deployment('api'));
  await world.start('o', SLEEP);
  const plan = await world.start('o', { targetRefs: [all('Deployment')], replicas: 0, patch: { kind: 'Other' } });
  expect(conditionOf(plan)).toMatchObject({ status: 'False', reason: 'InvalidSpec' });
  expect(world.writes).toHaveLength(1);
  await world.start('p', { targetRefs: WEB, replicas: 7 });
  await world.end('p');
  expect([world.replicas(), world.replicas('api')]).toEqual([0, 3]);
  expect((await world.end('o')).finalized).toBe(true);
  expect(world.get('web')).toEqual(deployment('web'));
});

describe('status', () => {
  const owner = (apiVersion) => ({ ownerReferences: [{ apiVersion, kind: 'Boss', name: 'b', controller: true }] });
  const owned = deployment('db', 3, owner('example.com/v1'));
  const damaged = (json) => deployment('db', 3, { annotations: { [RECORD_ANNOTATION]: json } });
  const forged = { kind: 'Deployment', holders: [], asked: '', fields: [{ path: ['metadata', 'finalizers'] }] };
  const DB = ref('Deployment', 'db');

  it.each([
    ['TargetNotFound', 'False', DB, []],
    ['TargetNotFound', 'False', { ...ref('Deployment'), names: ['web', 'db'] }, []],
    ['TargetNotFound', 'True', all('StatefulSet'), []],
    ['KindNotEnabled', 'False', { apiVersion: 'v1', kind: 'Secret', name: 'key' }, []],
    ['TargetOwned', 'False', DB, [owned]],
    ['TargetOwned', 'True', all('Deployment'), [owned]],
    ['NotApplicable', 'False', ref('ScaledObject', 'queue'), [object('ScaledObject', 'queue', {})]],
    ['RecordUnreadable', 'False', DB, [damaged('{')]],
    ['RecordUnreadable', 'False', DB, [damaged(JSON.stringify(forged))]],
  ])('names %s with Ready %s, and holds up no other target', async (reason, ready, target, objects) => {
    const world = new World(...objects, deployment('web', 3, owner('cronresource.io/v1alpha1')));
    const plan = await world.start('o', { targetRefs: [target, ...WEB], replicas: 0 });
    expect([plan.status.problems.map((each) => each.reason), conditionOf(plan).status]).toEqual([[reason], ready]);
    expect(world.writes).toEqual(['web']);
    expect((await world.end('o')).finalized).toBe(true);
  });

  it('names a misspelt container', async () => {
    const minResources = [...CPU.minResources, { containerName: 'porxy', resources: { cpu: 1 } }];
    const plan = await new World(deployment('web')).start('o', { targetRefs: WEB, minResources });
    expect(conditionOf(plan)).toMatchObject({ status: 'False', message: expect.stringContaining('porxy') });
  });

  it('recovers when a missing target appears', async () => {
    const world = new World();
    await world.start('o', SLEEP);
    world.put(deployment('web'));
    expect([conditionOf(await world.sync('o')).status, world.replicas()]).toEqual(['True', 0]);
  });
});

describe('staggering', () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const spec = { targetRefs: [all('Deployment')], replicas: 0, staggered: { maxInterval: '10m' } };

  it('gives each target the same delay going in and coming out', async () => {
    const world = new World(...names.map((name) => deployment(name)));
    const follow = async () => {
      const [began, delays] = [world.now, {}];
      world.after = () => Object.assign(delays, { [world.writes.at(-1)]: world.now - began });
      for (let plan = await world.sync('o'); plan.wakeAt && !plan.finalized; plan = await world.sync('o')) {
        expect(conditionOf(plan).status).toBe('Unknown');
        world.now = plan.wakeAt;
      }
      return delays;
    };
    world.override('o', spec);
    const goingIn = await follow();
    expect(new Set(Object.values(goingIn)).size).toBe(5);
    expect(Math.max(...Object.values(goingIn))).toBeLessThan(600_000);
    world.delete('o');
    expect(await follow()).toEqual(goingIn);
    expect(world.writes).toHaveLength(10);
  });

  it('does not wait for targets that are going away with their namespace', async () => {
    const world = new World(deployment('a'), deployment('b'));
    world.override('o', spec);
    world.now += 600_000;
    await world.sync('o');
    expect((await world.end('o')).finalized).toBe(false);
    world.objects.delete('Deployment/a');
    world.edit('b', { metadata: { deletionTimestamp: '2027-03-05T11:00:00Z' } });
    expect((await world.sync('o')).finalized).toBe(true);
  });
});

describe('a made-up request changes nothing', () => {
  it.each([
    ['another spec', 'sync', { spec: { targetRefs: [all('Deployment')], replicas: 99 } }],
    ['a deletion', 'finalize', { metadata: { deletionTimestamp: '2027-03-05T10:00:00Z' } }],
    ['an override that does not exist', 'sync', { metadata: { uid: 'other' }, spec: { ...SLEEP, replicas: 9 } }],
    ['a path for a namespace', 'sync', { metadata: { namespace: '..' } }],
  ])('%s', async (_, route, lie) => {
    const world = new World(deployment('web'), deployment('api'));
    await world.start('o', SLEEP);
    const stored = world.get('o', 'ResourceOverride');
    const parent = { ...stored, ...lie, metadata: { ...stored.metadata, ...lie.metadata } };
    const plan = await world.hook[route]({ parent, now: world.now, related: [deployment('api', 0)] });
    expect([world.writes, Boolean(plan.finalized)]).toEqual([['web'], false]);
  });
});

it('tells an environment to keep the overridden values of the fields that it sets, and no others', async () => {
  const world = new World(deployment('web'));
  await world.start('o', { ...SLEEP, ...CPU });
  expect(keepOverridden(deployment('web', 5), world.get('web'))).toEqual(deployment('web', 0));
});

it("ignores the copy of a Deployment's record on another kind", async () => {
  const world = new World(deployment('web'));
  await world.start('o', SLEEP);
  const { annotations, labels } = world.get('web').metadata;
  expect(labels).toEqual({ [OVERRIDDEN_LABEL]: 'replicas-3-to-0' });
  world.put(object('StatefulSet', 'copy', { replicas: 0 }, { annotations }));
  await world.end('o');
  expect(world.writes).toEqual(['web', 'web']);
});

it('is woken by its targets, the HPAs that may scale them, and other overrides', () => {
  const world = new World();
  const rules = (spec, metadata) =>
    world.hook
      .customize({ metadata: { namespace: 'shop', ...metadata }, spec })
      .map(({ resource, namespace, names }) => [namespace, resource, ...(names ?? [])].join(' '));
  const targetRefs = [...WEB, all('CronJob', { 'no label': '!' }), { apiVersion: 'v1', kind: 'Nothing', name: 'x' }];
  expect(rules({ targetRefs, minReplicas: 2 })).toEqual([
    'shop resourceoverrides',
    'shop deployments web',
    'shop horizontalpodautoscalers',
    'shop cronjobs',
  ]);
  expect(rules({ targetRefs: 7 })).toEqual(['shop resourceoverrides']);
  expect(rules(SLEEP, { deletionTimestamp: '2027-03-05T10:00:00Z' })).toEqual(['shop resourceoverrides']);
});
