/** Plays docs/guides/restore.md. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Cluster, ROOT, sleep, startCluster, until } from './support/index.ts';
import { deployment, refTo, scaling } from './support/scaling-objects.ts';

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ overrides: true });
});
afterAll(() => cluster?.stop());

const inSeconds = (seconds) => new Date(Math.ceil(Date.now() / 1000 + seconds) * 1000).toISOString();
const ours = (kind, name, spec, annotations?) => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind,
  metadata: { name, annotations },
  spec,
});
const core = (kind, name, annotations?) => ({ apiVersion: 'v1', kind, metadata: { name, annotations } });
const placed = (namespace, object) => ({ ...object, metadata: { ...object.metadata, namespace } });
const job = { apiVersion: 'batch/v1', kind: 'Job', spec: { template: deployment('job').spec.template } };
job.spec.template.spec.restartPolicy = 'Never';

const there = (object) => until(`${object.kind} ${object.metadata.name}`, () => cluster.api.get(object));
const gone = (object) => until(`${object.metadata.name} to go`, async () => !(await cluster.api.get(object)));
const conditionOf = (parent, type, holds) =>
  until(`${type} of ${parent.metadata.name}`, async () => {
    const found = (await cluster.api.get(parent)).status.conditions.find((each) => each.type === type);
    return holds(found) && (found ?? true);
  });
const ready = (parent) => conditionOf(parent, 'Ready', ({ status }) => status === 'True');

/** Runs the command that a condition gives. */
function follow({ message }) {
  const words = /`kubectl ((?:label|patch) [^`]+)`/.exec(message)[1].match(/'[^']*'|\S+/g);
  return cluster.kubectl(words.map((word) => word.replaceAll("'", '')));
}

describe.concurrent.each(['velero', 'kubectl'])('a restore by %s', (way) => {
  /** In the order in which Velero restores them. It passes over Jobs that are complete. */
  const KINDS =
    'secrets,configmaps,cronresources,deployments,environmentrevisions,resourceoverrides,scheduledenvironments,scheduledscalings';

  async function loseAndRestore(namespace) {
    const backup = await cluster.kubectl(['get', KINDS, '-n', namespace, '-o', way === 'velero' ? 'json' : 'yaml']);
    // Parents first, or they would heal their objects.
    for (const kinds of ['cronresources,scheduledenvironments,scheduledscalings', `${KINDS},jobs`]) {
      await cluster.kubectl(['delete', kinds, '--all', '-n', namespace]);
    }
    if (way === 'kubectl') {
      const patch =
        '{"metadata":{"uid":null,"resourceVersion":null,"ownerReferences":null,"labels":{"cronresource.io/restored":"true"}}}';
      const flags = ['--local', '-f', '-', '--type', 'merge', '-p', patch, '-o', 'json'];
      const input = await cluster.kubectl(['patch', ...flags], { input: backup });
      await cluster.kubectl(['create', '-f', '-'], { input });
      return;
    }
    for (const { status: _status, metadata, ...object } of JSON.parse(backup).items) {
      const { name, annotations, finalizers } = metadata;
      const labels = { ...metadata.labels, 'velero.io/backup-name': 'b', 'velero.io/restore-name': 'r' };
      await cluster.api.create({ ...object, metadata: { name, namespace, labels, annotations, finalizers } });
    }
  }

  async function start(subject, ...objects) {
    const namespace = await cluster.namespace(`${way}-${subject}`);
    for (const object of objects) await cluster.api.create(placed(namespace, object));
    return { namespace, made: objects.map((object) => placed(namespace, object)) };
  }
  const unowned = (parent) => conditionOf(parent, 'Ready', ({ reason }) => reason === 'ObjectsNotAdopted');
  const shortWindow = () => ({ startTime: inSeconds(-5), endTime: inSeconds(30) });

  it("wakes a sleeping Deployment at the window's end, adopted or not", async () => {
    const schedule = shortWindow();
    const asleep = scaling('night', { schedule, targetRefs: [refTo(deployment('web'))], replicas: 0 });
    const { namespace, made } = await start('sleep', deployment('web'), asleep);
    const [web, parent] = made;
    const replicas = async () => (await cluster.api.get(web)).spec.replicas;
    await until('sleep', async () => (await replicas()) === 0);
    await loseAndRestore(namespace);
    const condition = await unowned(parent);
    if (way === 'velero') await follow(condition).then(() => ready(parent));
    expect(await replicas()).toBe(0);
    await until('the morning', async () => (await replicas()) === 3);
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(schedule.endTime));
  });

  it("deletes a window's Secret when the window ends, once it is adopted", async () => {
    const { startTime } = shortWindow();
    const spec = { schedule: { startTime, duration: '35s' }, template: { state: core('Secret', 'token') } };
    const { namespace, made } = await start('window', ours('CronResource', 'access', spec));
    const secret = placed(namespace, spec.template.state);
    await there(secret);
    await loseAndRestore(namespace);
    const { uid } = (await there(secret)).metadata;
    const condition = await unowned(made[0]);
    expect(condition).toMatchObject({ status: 'False', message: expect.stringContaining('Secret/token') });
    await follow(condition);
    await ready(made[0]);
    expect((await cluster.api.get(secret)).metadata.uid).toBe(uid);
    await gone(secret);
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(startTime) + 35_000);
  });

  it('gives an environment its objects back, which it then updates', async () => {
    const settings = (value) => ({ ...core('ConfigMap', 'settings'), data: { value } });
    const template = (value) => ({ resources: [settings(value), core('Secret', 'key')] });
    const { namespace, made } = await start('app', ours('ScheduledEnvironment', 'app', { template: template('1') }));
    const [parent] = made;
    await ready(parent);
    await loseAndRestore(namespace);
    const restored = await there(placed(namespace, settings('1')));
    await follow(await unowned(parent));
    await ready(parent);
    await cluster.api.patch(parent, { spec: { template: template('2') } });
    await until('the update', async () => (await cluster.api.get(restored)).data.value === '2');
    expect((await cluster.api.get(restored)).metadata.uid).toBe(restored.metadata.uid);
  });

  it('repeats neither ImmediatelyOnce nor the last run-now, and takes a new one', async () => {
    const template = { state: job };
    const { namespace, made } = await start(
      'once',
      ours('CronResource', 'once', { schedule: { scheduleType: 'ImmediatelyOnce' }, template }),
      ours('CronResource', 'asked', { schedule: { cron: '0 0 30 2 *' }, template }, { 'cronresource.io/run-now': '1' }),
    );
    const jobs = () => cluster.api.list(job, { namespace });
    await until('both runs', async () => (await jobs()).length === 2);
    for (const one of await jobs()) await cluster.finish(one);
    await loseAndRestore(namespace);
    for (const parent of made) await ready(parent);
    await sleep(2000);
    expect(await jobs()).toEqual([]);
    await cluster.api.patch(made[1], { metadata: { annotations: { 'cronresource.io/run-now': '2' } } });
    await until('the new run', async () => (await jobs()).length === 1);
  });
});

it("the guide's flags for Velero leave out a running Job and its Pod, and no other Pod", async () => {
  const namespace = await cluster.namespace('velero-pods');
  // The API server adds the labels of a Job's Pods to its template.
  const { template } = (await cluster.api.create({ ...job, metadata: { name: 'report', namespace } })).spec;
  for (const [name, labels] of [
    ['report-1', template.metadata.labels],
    ['web', { app: 'web' }],
  ]) {
    await cluster.api.create({ ...core('Pod', name), metadata: { name, namespace, labels }, spec: template.spec });
  }
  const names = async (...words) => (await cluster.kubectl(['get', ...words, '-n', namespace, '-o', 'name'])).trim();

  const guide = readFileSync(`${ROOT}docs/guides/restore.md`, 'utf8');
  const [, excluded, selector] = /^velero restore .*--exclude-resources (\S+) --selector '(.*?)'/m.exec(guide);
  const kinds = ['jobs', 'pods'].filter((kind) => !excluded.split(',').includes(kind));
  const restored = await names(kinds.join(), '--selector', selector);
  expect(restored).toContain('pod/web');
  expect(restored).not.toContain('report');
});

describe.concurrent('keep: always', () => {
  const kept = core('ConfigMap', 'data', { 'cronresource.io/keep': 'always' });
  const template = { resources: [kept, core('ConfigMap', 'scratch')] };
  const window = { scheduleType: 'ImmediatelyOnce', duration: '1h' };
  const ownersOf = async (object) =>
    (await cluster.api.get(object)).metadata.ownerReferences.map(({ kind, name }) => `${kind}/${name}`);

  it.each([
    ['CronResource', 'background', 'a', 'keep-1'],
    ['CronResource', 'foreground', 'a', 'keep-2'],
    ['ScheduledEnvironment', 'foreground', 'a', 'keep-3'],
    ['ScheduledEnvironment', 'background', 'keep-4', 'keep-4'],
  ])(
    'outlives a %s deleted in the %s, and is handed to the next (%s in %s)',
    async (kind, cascade, name, namespace) => {
      await cluster.namespace(namespace);
      const parent = placed(
        namespace,
        ours(kind, name, { template, ...(kind === 'CronResource' && { schedule: window }) }),
      );
      const [data, scratch] = template.resources.map((object) => placed(namespace, object));
      const keeper = `Namespace/${name === namespace ? 'kube-system' : namespace}`;
      await cluster.api.create(parent);
      const { uid } = (await there(data)).metadata;
      await there(scratch);
      await ready(parent);
      await cluster.kubectl(['delete', kind, name, '-n', namespace, `--cascade=${cascade}`]);
      await gone(scratch);
      await until('the dead owner to be taken off', async () => (await ownersOf(data)).join() === keeper);

      await cluster.api.create(parent);
      await follow(await conditionOf(parent, 'Ready', ({ message }) => message.includes('kubectl label')));
      await ready(parent);
      expect(await ownersOf(data)).toEqual([keeper, `${kind}/${name}`]);
      expect((await cluster.api.get(data)).metadata.uid).toBe(uid);
    },
  );

  it('keeps a Namespace that a ClusterCronResource made', async () => {
    const [lasting, passing] = [core('Namespace', 'lasting', kept.metadata.annotations), core('Namespace', 'passing')];
    const parent = ours('ClusterCronResource', 'a', { schedule: window, template: { resources: [lasting, passing] } });
    await cluster.api.create(parent);
    await Promise.all([there(lasting), there(passing)]);
    await cluster.api.delete(parent);
    await gone(passing);
    expect(await ownersOf(lasting)).toEqual(['Namespace/kube-system']);
  });

  it('says so when it comes too late for an object of a run, with a cure that works', async () => {
    const namespace = await cluster.namespace('keep-late');
    const data = placed(namespace, core('ConfigMap', 'data'));
    const parent = placed(namespace, ours('CronResource', 'a', { schedule: window, template: { state: data } }));
    await cluster.api.create(parent);
    await there(data);
    await cluster.api.patch(parent, { spec: { template: { state: kept } } });
    await follow(await conditionOf(parent, 'Kept', (condition) => condition?.message.includes('kubectl patch')));
    await conditionOf(parent, 'Kept', (condition) => condition?.status !== 'False');
    await cluster.kubectl(['delete', 'cronresource', 'a', '-n', namespace, '--cascade=foreground']);
    expect(await ownersOf(data)).toEqual([`Namespace/${namespace}`]);
  });
});
