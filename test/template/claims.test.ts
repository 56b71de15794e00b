import { describe, expect, it } from 'vitest';
import { healthyStatus } from '../../src/simulator/workloads.ts';
import { API, CONFIG_MAP, cronResource, JOB, named, World, world } from '../support/world.ts';

const keep = (value) => ({ 'cronresource.io/keep': value });
const size = (storage) => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } });
const claim = (name?, annotations?, namespace?) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, annotations, namespace },
  spec: size('1Gi'),
});
const DELETE = { whenDeleted: 'Delete', whenScaled: 'Delete' };
const statefulSet = (name, annotations?, namespace?) => ({
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  metadata: { name, annotations, namespace },
  spec: { persistentVolumeClaimRetentionPolicy: DELETE, volumeClaimTemplates: [{ metadata: { name: 'data' } }] },
});
const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

const WINDOW = { cron: '0 9 * * *', duration: '1h' };
const windowOf = (...resources) => world({ schedule: WINDOW, template: { resources } });
const clusterWindowOf = (...resources) =>
  new World(cronResource({ schedule: WINDOW, template: { resources } }, {}, 'ClusterCronResource'));
const environment = (name, ...resources) =>
  JSON.parse(
    JSON.stringify({
      apiVersion: API,
      kind: 'ScheduledEnvironment',
      metadata: { name },
      spec: {
        schedules: [
          { name: 'up', type: 'deploy', schedule: { cron: '0 9 * * *' } },
          { name: 'down', type: 'destroy', schedule: { cron: '0 10 * * *' } },
        ],
        template: { resources },
      },
    }),
  );
const environmentOf = (...resources) => new World(environment('s', ...resources), { from: '09:00' });

const all = (w, kind = 'PersistentVolumeClaim') => w.cluster.all().filter((object) => object.kind === kind);
const uids = (w, kind?) => all(w, kind).map(({ metadata }) => metadata.uid);
const policyOf = (w) => all(w, 'StatefulSet')[0].spec.persistentVolumeClaimRetentionPolicy;
const edit = (w, ...resources) => w.edit({ template: { resources } });

/** Makes the object look as an earlier release created it. */
function makeOld(w, kind, change = (_object) => {}) {
  const object = structuredClone(all(w, kind)[0]);
  const { metadata } = object;
  metadata.ownerReferences = metadata.ownerReferences.filter(({ controller }) => controller);
  const applied = JSON.parse(metadata.annotations['metacontroller.k8s.io/last-applied-configuration']);
  delete applied.metadata.ownerReferences;
  for (const one of [object, applied]) change(one);
  metadata.annotations['metacontroller.k8s.io/last-applied-configuration'] = JSON.stringify(applied);
  w.cluster.update(object);
}
const withoutKeep = ({ metadata }) => delete metadata.annotations['cronresource.io/keep'];
const withDeletePolicy = (object) => {
  object.spec.persistentVolumeClaimRetentionPolicy = DELETE;
  delete object.metadata.annotations['cronresource.io/claims-retained'];
};

describe.each([
  ['a window', windowOf],
  ['an environment', environmentOf],
])('in %s', (_, worldOf) => {
  const other = named(CONFIG_MAP, 'other');

  it.each([undefined, 'true', 'always', 'yes'])('a named claim with keep: %s outlives everything', async (value) => {
    const w = await worldOf(claim('data', value && keep(value)), other).until('09:30');
    const before = uids(w);
    expect(before).toHaveLength(1);
    await w.until('10:30');
    expect([uids(w), uids(w, 'ConfigMap')]).toEqual([before, []]);
    await w.until('Tue 09:30');
    expect([uids(w), w.condition().status]).toEqual([before, 'True']);
    await edit(w, other);
    await w.until('Wed 10:30');
    await w.remove(w.parent);
    expect(uids(w)).toEqual(before);
  });

  it('a claim with keep: "false" is deleted on schedule', async () => {
    const w = await worldOf(claim('data', keep('false')), other).until('09:30');
    expect(uids(w)).toHaveLength(1);
    expect(uids(await w.until('10:30'))).toEqual([]);
  });

  it.each(['09:30', '10:30', 'Tue 09:30'])('keep: "false" reaches a claim that exists at %s', async (time) => {
    const w = await worldOf(claim('data'), other).until(time);
    const before = uids(w);
    await edit(w, claim('data', keep('false')), other);
    if (time.endsWith('09:30')) expect(uids(w)).toEqual(before);
    expect(uids(await w.until('Tue 10:30'))).toEqual([]);
    await w.until('Wed 09:30');
    expect([uids(w).length, w.condition().status]).toEqual([1, 'True']);
    if (worldOf === windowOf) expect(w.history.filter((entry) => entry.startsWith('09:00'))).toHaveLength(1);
  });

  it('an unknown value keeps any object, and is reported', async () => {
    const w = await worldOf(named(CONFIG_MAP, 'a', keep('yes')), other).until('10:30');
    expect(w.condition('Kept')).toMatchObject({ status: 'False', reason: 'KeepValueUnknown' });
    expect(w.condition('Kept').message).toContain('ConfigMap/a: cronresource.io/keep "yes" is not');
    await w.remove(w.parent);
    expect(all(w, 'ConfigMap').map(({ metadata }) => metadata.name)).toEqual(['a']);
  });

  it('a claim of an earlier release gains its second owner', async () => {
    const w = await worldOf(claim('data'), other).until('09:30');
    const before = uids(w);
    makeOld(w, 'PersistentVolumeClaim');
    await w.settle();
    expect(all(w)[0].spec).toEqual(size('1Gi'));
    await w.remove(w.parent);
    expect(uids(w)).toEqual(before);
  });

  it('a renamed parent goes on with the claim, unless it needs a larger one', async () => {
    const later = named(CONFIG_MAP, 'later', { 'cronresource.io/wave': '1' });
    const w = await worldOf(claim('data'), later).until('09:30');
    await w.setStatus(all(w)[0], { phase: 'Bound' });
    const [before, { apiVersion, kind, spec }] = [uids(w), w.parent];
    await w.remove(w.parent);
    const renamed = await w.apply({ apiVersion, kind, metadata: { name: 'renamed' }, spec });
    const ready = () => w.cluster.get(renamed).status.conditions.find(({ type }) => type === 'Ready');
    await w.until('Tue 09:30');
    expect([uids(w), uids(w, 'ConfigMap').length, ready().status]).toEqual([before, 1, 'True']);
    const template = { resources: [{ ...claim('data'), spec: size('2Gi') }, later] };
    await w.apply({ ...w.cluster.get(renamed), spec: JSON.parse(JSON.stringify({ ...spec, template })) });
    await w.until('Wed 09:30');
    expect(ready()).toMatchObject({ status: 'False', message: expect.stringContaining('controller-uid=') });
  });

  it('a StatefulSet retains its claims, unless it has keep: "false"', async () => {
    const w = await worldOf(statefulSet('db')).until('09:30');
    expect(policyOf(w)).toEqual({ whenDeleted: 'Retain', whenScaled: worldOf === windowOf ? 'Delete' : 'Retain' });
    expect(uids(await w.until('10:30'), 'StatefulSet')).toEqual([]);
    expect(policyOf(await worldOf(statefulSet('db', keep('false'))).until('09:30'))).toEqual(DELETE);
  });
});

describe('a run', () => {
  it.each([undefined, 'data-${run.name}', 'data-${run.date}', 'data-${run.index}'])(
    'deletes a claim named %s, which is scratch space',
    async (name) => {
      const w = await windowOf(claim(name)).until('Tue 10:30');
      expect(w.log).toBe('+09:00 -10:00 +Tue 09:00 -Tue 10:00');
    },
  );

  it('deletes scratch space that an earlier release named after the date', async () => {
    const w = await windowOf(claim('data-${run.date}')).until('09:30');
    makeOld(w, 'PersistentVolumeClaim', withoutKeep);
    expect(uids(await w.until('10:30'))).toEqual([]);
  });

  it('that has only a named claim starts and ends each day', async () => {
    const w = await windowOf(claim('data')).until('Wed 10:30');
    expect([w.log, w.condition().status]).toEqual(['+09:00', 'True']);
  });

  it('with a Job shares a named claim with the next', async () => {
    const w = world({ schedule: { cron: '0 9 * * *' }, template: { resources: [claim('data'), JOB] } });
    for (const time of ['09:30', 'Tue 09:30']) {
      await w.until(time);
      await w.finish(all(w, 'Job').find(({ status }) => !status?.conditions));
    }
    expect([w.history, uids(w).length]).toEqual([['09:00 Succeeded', 'Tue 09:00 Succeeded'], 1]);
  });

  it.each([undefined, 'db-${run.date}'])('leaves the policy of a StatefulSet named %s alone', async (name) => {
    const w = await windowOf(statefulSet(name)).until('09:30');
    expect(policyOf(w)).toEqual(DELETE);
    expect(uids(await w.until('10:30'), 'StatefulSet')).toEqual([]);
  });

  it('does not delete a StatefulSet of an earlier release until its claims would survive', async () => {
    const w = await windowOf(statefulSet('db')).until('09:30');
    makeOld(w, 'StatefulSet', withDeletePolicy);
    await w.until('10:30');
    expect(w.condition('Kept')).toMatchObject({ reason: 'ClaimsNotRetained' });
    const [set] = all(w, 'StatefulSet');
    await w.apply({ ...set, spec: { ...set.spec, persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain' } } });
    expect(uids(await w.until('10:35'), 'StatefulSet')).toEqual([]);
  });
});

describe('an environment', () => {
  it('takes a StatefulSet whose policy it has changed for up to date', async () => {
    const w = await environmentOf(statefulSet('db')).until('09:01');
    const [set] = all(w, 'StatefulSet');
    await w.setStatus(set, healthyStatus(set));
    await w.until('09:30');
    expect([w.condition().status, w.condition('Kept')]).toEqual(['True', undefined]);
  });

  it('changes the policy of an older StatefulSet before a destroy deletes it, and takes no new revision', async () => {
    const w = await environmentOf(statefulSet('db')).until('09:30');
    const { appliedRevision } = w.status;
    makeOld(w, 'StatefulSet', withDeletePolicy);
    let lastPolicy: unknown;
    w.cluster.watch(({ before, after }) => {
      if (before?.kind === 'StatefulSet' && !after) lastPolicy = before.spec.persistentVolumeClaimRetentionPolicy;
    });
    await w.downUntil('10:30');
    await w.until('10:35');
    expect(lastPolicy).toEqual({ whenDeleted: 'Retain', whenScaled: 'Retain' });
    expect(w.status.appliedRevision).toBe(appliedRevision);
  });
});

describe('a Namespace of a ClusterCronResource', () => {
  const names = (w) => all(w, 'Namespace').map(({ metadata }) => metadata.name);

  it.each([
    ['a named claim', claim('data', undefined, 'lab')],
    ['a StatefulSet with claims', statefulSet('db', undefined, 'lab')],
    ['an object that is kept always', { ...CONFIG_MAP, metadata: { namespace: 'lab', annotations: keep('always') } }],
  ])('outlives the window and the parent if it holds %s', async (_, held) => {
    const w = await clusterWindowOf(namespace('lab'), held).until('Tue 10:30');
    expect([names(w), w.condition().status, w.condition('Kept')]).toEqual([['lab'], 'True', undefined]);
    await w.remove(w.parent);
    expect(names(w)).toEqual(['lab']);
  });

  it.each([
    ['holds only scratch space', 'lab', undefined],
    ['is named after its run', '${run.name}', 'data'],
  ])('goes with the window if it %s', async (_, name, claimName) => {
    const w = await clusterWindowOf(namespace(name), claim(claimName, undefined, name)).until('09:30');
    expect(names(w)).toHaveLength(1);
    expect([names(await w.until('10:30')), uids(w)]).toEqual([[], []]);
  });

  it('stays for an object that was annotated by hand, and says how to make it outlive the parent', async () => {
    const w = await clusterWindowOf(namespace('lab'), claim(undefined, undefined, 'lab')).until('09:30');
    const [data] = all(w);
    const annotations = { ...data.metadata.annotations, ...keep('true') };
    await w.apply({ ...data, metadata: { ...data.metadata, annotations } });
    expect(names(await w.until('10:30'))).toEqual(['lab']);
    expect(w.condition('Kept').message).toMatch(/^Namespace\/lab would be deleted .*kubectl patch namespace\/lab/);
  });

  it.each([
    [undefined, undefined, ['lab']],
    [keep('false'), undefined, []],
    [keep('false'), keep('true'), ['lab']],
  ])('annotated %j, with a claim that a person created and annotated %j, leaves %j', async (own, theirs, left) => {
    const w = await clusterWindowOf({ ...namespace('lab'), metadata: { name: 'lab', annotations: own } }).until(
      '09:30',
    );
    await w.apply(claim('mine', theirs, 'lab'));
    expect(names(await w.until('10:30'))).toEqual(left);
    expect(w.condition('Kept')?.message.includes('kubectl patch namespace/lab') ?? false).toBe(left.length > 0);
  });

  it("stays for the claim of someone's environment", async () => {
    const w = await clusterWindowOf(namespace('lab')).until('09:30');
    await w.apply({ ...environment('team', claim('data')), metadata: { name: 'team', namespace: 'lab' } });
    await w.until('10:30');
    expect([names(w), uids(w).length]).toEqual([['lab'], 1]);
  });
});
