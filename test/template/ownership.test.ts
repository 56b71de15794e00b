import { describe, expect, it } from 'vitest';
import { cronResourceHook } from '../../hooks/cron-resource.ts';
import { DEFAULT_CHILD_KINDS, enabledKinds } from '../../src/api/child-kinds.ts';
import { isKept } from '../../src/api/markers.ts';
import { threeWayMerge } from '../../src/simulator/three-way-merge.ts';
import { handOverCommand } from '../../src/template/hand-over.ts';
import { namespaceOwnerRules, withNamespaceOwner } from '../../src/template/keep-always.ts';
import { keepProblem } from '../../src/template/keep-problems.ts';
import { restoreVerdict, unadoptedObjects } from '../../src/template/restore.ts';
import { CONFIG_MAP, cronResource, JOB, named, World, world } from '../support/world.ts';

const ALWAYS = { 'cronresource.io/keep': 'always' };
const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, uid: `uid-${name}` } });
const keeper = (name) => ({ apiVersion: 'v1', kind: 'Namespace', name, uid: `uid-${name}` });
const parent = (metadata = {}, spec = {}) => cronResource(spec, { namespace: 'shop', uid: 'new', ...metadata });
const object = (base, name, metadata = {}) => ({ ...base, metadata: { name, namespace: 'shop', ...metadata } });
const related = ['shop', 'kube-system', 'default'].map(namespace);

describe('keep: always', () => {
  const data = object(CONFIG_MAP, 'data', { annotations: ALWAYS });
  const ownersOf = (...args) => withNamespaceOwner(...args).metadata.ownerReferences;

  it.each(['true', 'always', ' Always '])('%j is kept', (value) => {
    expect(isKept(named(CONFIG_MAP, 'a', { 'cronresource.io/keep': value }))).toBe(true);
  });

  it.each([
    ['a plain template', { template: { state: JOB } }, 0],
    ['a claim', { template: { state: { apiVersion: 'v1', kind: 'PersistentVolumeClaim' } } }, 1],
    ['keep: always', { template: { state: data } }, 1],
    ['a shared template', { template: { objectReference: { objectName: 't' } } }, 1],
    ['a variable', { variables: [{ name: 'a', value: JSON.stringify(ALWAYS) }] }, 1],
  ])('asks to see Namespaces for %s: %#', (_, spec, count) => {
    expect(namespaceOwnerRules(parent({}, spec))).toHaveLength(count);
  });

  it.each([
    ['its Namespace', {}, related, 'shop'],
    ['kube-system while its Namespace is unseen', {}, related.slice(1), 'kube-system'],
    ['kube-system under a cluster-scoped parent', { namespace: undefined }, related, 'kube-system'],
    ['never a namesake of the parent', { name: 'shop' }, related, 'kube-system'],
    ['never a namesake, also in kube-system', { name: 'kube-system', namespace: 'kube-system' }, related, 'default'],
  ])('the second owner is %s', (_, metadata, seen, name) => {
    expect(ownersOf(data, { parent: parent(metadata), related: seen })).toEqual([keeper(name)]);
  });

  it('keeps its second owner when no Namespace is in sight', () => {
    const live = object(CONFIG_MAP, 'data', { ownerReferences: [keeper('shop')] });
    expect(ownersOf(data, { parent: parent(), related: [] }, live)).toEqual([keeper('shop')]);
  });

  it('an update that drops the annotation takes the keeper off, and leaves the parent', () => {
    const view = { parent: parent(), related };
    const controller = { kind: 'CronResource', name: 's', uid: 'new', controller: true };
    const applied = withNamespaceOwner(data, view);
    const annotations = { 'metacontroller.k8s.io/last-applied-configuration': JSON.stringify(applied) };
    const live = object(CONFIG_MAP, 'data', { annotations, ownerReferences: [keeper('shop'), controller] });
    const merged = threeWayMerge(live, applied, withNamespaceOwner(object(CONFIG_MAP, 'data'), view, live));
    expect(merged.metadata.ownerReferences).toEqual([controller]);
  });

  it('says which objects lack a second owner, and how to add one', () => {
    const safe = object(CONFIG_MAP, 'safe', { annotations: ALWAYS, ownerReferences: [keeper('shop')] });
    expect(keepProblem({ parent: parent(), related, children: [safe, object(JOB, 'plain')] })).toBeUndefined();
    const { message } = keepProblem({ parent: parent(), related, children: [safe, data] });
    expect(message).toMatch(/^ConfigMap\/data would be deleted .*kubectl patch -n shop configmap\/data .*"uid-shop"/);
    expect(keepProblem({ parent: parent(), related: [], children: [data] }).message).toContain('--cascade=orphan');
  });
});

describe('a restored parent', () => {
  const restored = parent({ labels: { 'velero.io/restore-name': 'monday' } });
  const labels = { 'cronresource.io/parent': 's', 'controller-uid': 'old' };
  const view = (objects, more = {}) => ({
    ...{ parent: restored, children: [], related: objects, kinds: enabledKinds(DEFAULT_CHILD_KINDS) },
    ...more,
  });
  const ownedBy = (kind) => ({ labels, ownerReferences: [{ kind, name: 's', uid: 'old', controller: true }] });

  it('alone asks for the objects that name it, of the kinds that its controller has', () => {
    const controller = { spec: { childResources: [{ apiVersion: 'batch/v1', resource: 'jobs' }, null] } };
    const ofJobs = (one) => cronResourceHook.customize(one, controller).filter((rule) => rule.resource === 'jobs');
    expect(ofJobs(parent())).toEqual([]);
    expect(ofJobs(restored)).toMatchObject([
      { namespace: 'shop', labelSelector: { matchLabels: { 'cronresource.io/parent': 's' } } },
    ]);
  });

  it('takes no object of another owner, namespace or parent for a stray', () => {
    const adopted = object(JOB, 'adopted', { labels });
    const objects = [
      adopted,
      object(JOB, 'ownerless', { labels }),
      object(JOB, 'of-the-old-parent', ownedBy('CronResource')),
      object(JOB, 'of-a-namesake', ownedBy('ScheduledEnvironment')),
      object(JOB, 'elsewhere', { labels, namespace: 'other' }),
      object(JOB, 'unlabelled'),
    ];
    const found = unadoptedObjects(view(objects, { children: [adopted] }));
    expect(found.map(({ metadata }) => metadata.name)).toEqual(['of-the-old-parent', 'ownerless']);
    expect(unadoptedObjects(view(objects, { parent: parent() }))).toEqual([]);
  });

  it('says once why it does not join the window of Immediately, though later slots have gone by', async () => {
    const schedule = { cron: '0 1 * * *' };
    const w = await new World(cronResource({ schedule, paused: true }, { labels: restored.metadata.labels })).until(
      '02:00',
    );
    await w.edit({ schedule: { cron: '0 9 * * *', scheduleType: 'Immediately', duration: '8h' }, paused: false });
    await w.until('08:00');
    expect([w.names, w.history]).toEqual([[], ['01:00 Skipped', '00:00 Skipped']]);
    expect(w.status.history[0].message).toBe('it ran at the first creation, before the restore');
  });

  it('runs no slot in the second of the restore, which its earlier life may have run', async () => {
    const spec = { schedule: { cron: '0 9,10 * * *' } };
    const logOf = async (metadata) =>
      (await new World(cronResource(spec, metadata), { from: '09:00:00.4' }).until('10:00:01')).log;
    expect(await logOf({})).toMatch(/^\+09:00/);
    expect(await logOf({ labels: restored.metadata.labels })).toBe('+10:00');
  });

  it('names the unadoptedObjects and the command that adopts them', () => {
    expect(restoreVerdict(view([]))).toBeUndefined();
    expect(restoreVerdict(view([object(JOB, 'b', { labels }), object(CONFIG_MAP, 'a', { labels })]))).toMatchObject({
      status: 'False',
      message: expect.stringContaining(
        '`kubectl label --overwrite -n shop configmap/a job.batch/b controller-uid=new`',
      ),
    });
  });
});

it('a name stays one word in the command', () => {
  const role = object({ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role' }, "a'; rm $x");
  expect(handOverCommand(parent(), [role])).toContain(` 'role.rbac.authorization.k8s.io/a'\\''; rm $x' `);
});

describe('the simulated cluster', () => {
  it('spares an object that has a second owner, and takes the dead owner off', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' } }).until('09:00');
    const [job] = w.children;
    const ownerReferences = [...job.metadata.ownerReferences, keeper('default')];
    await w.apply({ ...job, metadata: { ...job.metadata, ownerReferences } });
    await w.remove(w.parent);
    expect(w.cluster.get(job).metadata.ownerReferences).toEqual([keeper('default')]);
  });

  it('adopts by the controller-uid label', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' } }).until('08:00');
    const labelled = (uid) => ({ ...CONFIG_MAP, metadata: { name: 'a', labels: { 'controller-uid': uid } } });
    const stored = await w.apply(labelled(w.parent.metadata.uid));
    expect(w.cluster.get(stored).metadata.ownerReferences).toMatchObject([{ name: 's', controller: true }]);
  });
});
