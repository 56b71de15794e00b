import { describe, expect, it } from 'vitest';
import { keepOverridden, OVERRIDDEN_LABEL, RECORD_ANNOTATION } from '../../src/api/override-record.ts';
import { sweep } from '../../src/controllers/overrides/sweep.ts';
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
    ['another override of it', (world) => world.start('p', { targetRefs: WEB, minReplicas: 1 })],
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
  it('becomes the original, and is answered at once', async () => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    const managedFields = [{ manager: 'argocd-controller', fieldsV1: { 'f:spec': { 'f:replicas': {} } } }];
    world.edit('web', { metadata: { managedFields }, spec: { replicas: 4 } });
    const plan = await world.sync('o');
    expect(conditionOf(plan, 'Contested')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('argocd-controller changed spec.replicas of Deployment.apps/web'),
    });
    expect(world.replicas()).toBe(0);
    world.now = plan.wakeAt;
    expect(conditionOf(await world.sync('o'), 'Contested').status).toBe('False');
    await world.end('o');
    expect(world.replicas()).toBe(4);
  });

  it('is answered ever later in a fight, and at once again after it', async () => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    const secondsToAnswer = async () => {
      const began = world.now;
      world.edit('web', { spec: { replicas: 4 } });
      for (let plan = await world.sync('o'); world.replicas() > 0; plan = await world.sync('o'))
        world.now = plan.wakeAt;
      return (world.now - began) / 1000;
    };
    const delays = [];
    for (let round = 0; round < 12; round++) delays.push(await secondsToAnswer());
    expect(delays).toEqual([0, 0, 0, 0, 0, 2, 4, 8, 16, 32, 60, 60]);
    world.now += 120_000;
    expect([await secondsToAnswer(), await secondsToAnswer()]).toEqual([0, 0]);
  });

  it.each([
    [undefined, 3, 0, 2],
    ['Adopt', 0, 0, 2],
    ['Revert', 3, 0, 3],
    ['Revert', 0, 0, 0],
    ['Yield', 3, 2, 2],
    ['Yield', 0, 2, 2],
  ])(
    'under onChange %s, of %i replicas to 1 and then 2, leaves %i and then %i',
    async (onChange, first, during, after) => {
      const world = new World(deployment('web', first));
      await world.start('o', { ...SLEEP, onChange });
      for (const replicas of [1, 2]) {
        world.edit('web', { spec: { replicas } });
        await world.sync('o');
      }
      world.writes.length = 0;
      const { problems } = (await world.sync('o')).status;
      expect([world.replicas(), world.writes]).toEqual([during, []]);
      expect(problems?.[0].reason).toBe(onChange === 'Yield' ? 'Yielded' : undefined);
      // Where the overridden value stays, the record is removed only after the status has dropped its copy.
      if (!(await world.end('o')).finalized) await world.sync('o');
      expect(world.get('web')).toEqual(deployment('web', after));
    },
  );

  it('under Revert stands above a floor until the end, also if the end is the first to see it', async () => {
    const world = new World(deployment('web'), deployment('api'));
    await world.start('o', { targetRefs: [all('Deployment')], minReplicas: 10, onChange: 'Revert' });
    world.edit('web', { spec: { replicas: 15 } });
    await world.sync('o');
    await world.sync('o');
    expect(world.replicas()).toBe(15);
    world.edit('api', { spec: { replicas: 15 } });
    await world.end('o');
    expect([world.get('web'), world.get('api')]).toEqual([deployment('web'), deployment('api')]);
  });

  it('under Yield frees that field alone, and for that override alone', async () => {
    const world = new World(deployment('web'));
    await world.start('o', { ...SLEEP, ...CPU, onChange: 'Yield' });
    world.edit('web', { spec: { replicas: 1 } });
    await world.sync('o');
    expect(world.get('web').spec).toEqual(deployment('web', 1, {}, { requests: { cpu: '2' } }).spec);
    await world.start('next', { ...SLEEP, onChange: 'Yield' });
    expect(world.replicas()).toBe(0);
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
    ['NotApplicable', 'False', ref('Booking', 'room'), [object('Booking', 'room', {})]],
    ['RecordUnreadable', 'False', DB, [damaged('{')]],
    ['RecordUnreadable', 'False', DB, [damaged(JSON.stringify(forged))]],
  ])('names %s with Ready %s, and holds up no other target', async (reason, ready, target, objects) => {
    const world = new World(...objects, deployment('web', 3, owner('cronresource.io/v1alpha1')));
    const plan = await world.start('o', { targetRefs: [target, ...WEB], replicas: 0 });
    expect([plan.status.problems.map((each) => each.reason), conditionOf(plan).status]).toEqual([[reason], ready]);
    expect(world.writes).toEqual(['web']);
    expect((await world.end('o')).finalized).toBe(true);
  });

  it('says how to enable a kind', async () => {
    const plan = await new World().start('o', {
      targetRefs: [{ apiVersion: 'v1', kind: 'Secret', name: 'key' }],
      replicas: 0,
    });
    expect(conditionOf(plan).message).toContain('`cronresource install --target-kinds`');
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

describe('a record that does not fit', () => {
  const recordOf = (world) => ({ [RECORD_ANNOTATION]: world.get('web').metadata.annotations[RECORD_ANNOTATION] });

  it('is removed from a copy under another name, whose values stay', async () => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    world.put(deployment('copy', 0, { ...world.get('web').metadata, name: 'copy' }));
    await sweep(world.api, KINDS, world.now);
    expect([world.get('copy'), world.replicas()]).toEqual([deployment('copy', 0), 0]);
  });

  it('takes the Pod template of a past window along when a rollback brings both back, and no more', async () => {
    const world = new World(deployment('web'));
    await world.start('o', { targetRefs: WEB, minReplicas: 10, ...CPU });
    const [annotations, { spec }] = [recordOf(world), world.get('web')];
    await world.end('o');
    world.edit('web', { metadata: { annotations }, spec });
    await sweep(world.api, KINDS, world.now);
    expect(world.get('web')).toEqual(deployment('web', 10));
  });

  it('is not one that has only lost its label in mid-window', async () => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    world.edit('web', { metadata: { labels: null } });
    await world.sync('o');
    await world.end('o');
    expect(world.get('web')).toEqual(deployment('web'));
  });
});

it.each([
  ['is restored at once', (world) => world.end('o')],
  ['is taken up first', (world) => world.sync('o').then(() => world.end('o'))],
])('a target with the record of 0.1.0 %s', async (_, end) => {
  const world = new World();
  const { uid } = world.override('o', SLEEP).metadata;
  const record = `{"asked":"46b0b798718c","fields":[{"original":3,"path":["spec","replicas"],"value":0}],"holders":[{"effect":{"replicas":0},"name":"o","uid":"${uid}"}],"kind":"Deployment"}`;
  const marks = { labels: { [OVERRIDDEN_LABEL]: 'replicas-3-to-0' }, annotations: { [RECORD_ANNOTATION]: record } };
  world.put(deployment('web', 0, marks));
  await end(world);
  expect(world.get('web')).toEqual(deployment('web'));
});
