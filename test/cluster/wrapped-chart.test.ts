/** A chart's life as an environment. `CHART` and `CHART_FLAGS` play it with another that has a pre-upgrade Job. */
import { afterAll, beforeAll, expect, it } from 'vitest';
import { installation } from '../../src/install/installation.ts';
import { APP_KINDS, KNOWN_KINDS } from '../../src/install/known-kinds.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { healthyStatus } from '../../src/simulator/workloads.ts';
import { waveOf } from '../../src/template/waves.ts';
import { type Cluster, cronresourceCommand, parseObjects, run, startCluster, until } from './support/index.ts';

const { CHART = 'test/fixtures/shop-chart', CHART_FLAGS = '' } = process.env;
const namespace = 'shop';
let cluster: Cluster;

beforeAll(async () => {
  const roles = KNOWN_KINDS.filter(({ kind }) => kind === 'Role' || kind === 'RoleBinding');
  const kinds = [...DEFAULT_SETTINGS.kinds, ...APP_KINDS, ...roles];
  cluster = await startCluster({ install: () => installation({ ...DEFAULT_SETTINGS, kinds }) });
  await cluster.namespace(namespace);
});
afterAll(() => cluster?.stop());

const helm = (...args) => run('helm', [...args, '-n', namespace, '--kubeconfig', cluster.kubeconfig]);
const nameOf = ({ kind, metadata }) => `${kind}/${metadata.name}`;
const runsOnce = ({ metadata }) => metadata.annotations?.['cronresource.io/run-once'];
const find = async ({ apiVersion, kind, metadata }) =>
  (await cluster.api.list({ apiVersion, kind }, { namespace })).find((one) => one.metadata.name === metadata.name);
const existing = async (objects) => (await Promise.all(objects.map(find))).filter(Boolean);
const soon = (name, type, seconds, scheduleWindow?) => {
  const startTime = new Date(Math.ceil(Date.now() / 1000 + seconds) * 1000).toISOString();
  return { name, type, schedule: { scheduleType: 'Once', startTime, scheduleWindow } };
};

/** Writes the statuses that the workload controllers and a kubelet would. */
async function work(objects) {
  for (const live of await existing(objects)) {
    if (live.kind === 'Job' && !live.status.conditions) await cluster.finish(live);
    else if (healthyStatus(live)) await cluster.api.patch(live, { status: healthyStatus(live) }, 'status');
  }
}

it('is adopted, sleeps, wakes in order, is reordered in its window, and stops at a failed migration', {
  timeout: 240_000,
}, async () => {
  await helm('install', 'shop', CHART, '--no-hooks', ...CHART_FLAGS.split(/\s+/).filter(Boolean));
  const input = `${await helm('get', 'manifest', 'shop')}\n${await helm('get', 'hooks', 'shop')}`;
  const [node, ...args] = await cronresourceCommand('wrap', '--name', 'shop', '-n', namespace, '-');
  const environment = parseObjects(await run(node, args, { input })).at(-1);
  const { template } = environment.spec;
  const { resources } = template;
  const web = resources.find(({ kind }) => kind === 'Deployment');
  const migration = resources.findLast((object) => runsOnce(object) && waveOf(object) < waveOf(web));
  const edit = (spec) => cluster.api.patch(environment, { spec });
  const reaches = (what, holds, meanwhile = async () => {}) =>
    until(what, async () => {
      const { status, metadata } = await cluster.api.get(environment);
      const reasons = Object.fromEntries(status.conditions.map(({ type, reason }) => [type, reason]));
      if (status.observedGeneration === metadata.generation && holds({ ...status, ...reasons })) return status;
      await meanwhile();
      throw new Error(JSON.stringify(status.conditions));
    });
  const isWell = ({ Ready, Healthy }) => Ready === 'Deployed' && Healthy === 'Healthy';

  const installed = await existing(resources);
  const { metadata } = await cluster.api.create(environment);
  await cluster.kubectl(['label', '-n', namespace, ...installed.map(nameOf), `controller-uid=${metadata.uid}`]);
  await reaches('the adoption', isWell, () => work(resources));
  const identity = ({ metadata, spec }) => [metadata.name, metadata.uid, spec?.template];
  expect((await existing(installed)).map(identity)).toEqual(installed.map(identity));
  expect(await existing(resources.filter((object) => runsOnce(object) === 'upgrade'))).toEqual([]);

  await edit({ schedules: [soon('down', 'destroy', 2)] });
  await reaches('the destroy', ({ Ready }) => Ready === 'Destroyed');
  const sleepers = resources.filter(({ metadata }) => !metadata.annotations?.['cronresource.io/keep']);
  expect(await existing(sleepers)).toEqual([]);

  await edit({ schedules: [soon('up', 'deploy', 2, '1s')] });
  const waking = sleepers.filter((object) => !runsOnce(object));
  const waves = [...new Set<number>(waking.map(waveOf))].sort((a, b) => a - b);
  expect(waves.length).toBeGreaterThan(1);
  for (const wave of waves) {
    const due = waking.filter((object) => waveOf(object) <= wave);
    await until(`wave ${wave}`, async () => (await existing(due)).length === due.length);
    if (due.some((object) => waveOf(object) === wave && healthyStatus(object))) {
      await reaches(
        `the wait at wave ${wave}`,
        (status) => wave === waves.at(-1) || (status.wave === wave && !status.waitingSince),
      );
      expect((await existing(sleepers)).map(nameOf)).toEqual(due.map(nameOf));
    }
    await work(due);
  }
  await reaches('the wake', (status) => isWell(status) && !status.gate.open);
  expect(await find(migration)).toBeUndefined();

  const pod = web.spec.template.spec;
  const order = ({ initContainers }) => initContainers.map(({ name }) => name);
  const before = await find(web);
  pod.initContainers = [{ name: 'first', image: 'busybox' }, ...pod.initContainers];
  await edit({ template, schedules: [soon('up', 'deploy', 5, '1h')] });
  const { pendingChanges } = await reaches('the hold', ({ Ready }) => Ready === 'RolloutHeld');
  expect(pendingChanges.changed).toContain(`Deployment.apps/${web.metadata.name}`);
  expect((await find(web)).spec).toEqual(before.spec);
  await reaches('the rollout', isWell, () => work(resources));
  const reordered = await find(web);
  expect([reordered.metadata.uid, order(reordered.spec.template.spec)]).toEqual([before.metadata.uid, order(pod)]);

  const succeeded = await find(migration);
  pod.containers[0].image = 'needs-the-new-schema';
  await edit({ template });
  const failing = await until('the next migration', async () => {
    await work(resources.filter((object) => waveOf(object) < waveOf(migration)));
    const job = await find(migration);
    return job?.metadata.uid !== succeeded.metadata.uid && job;
  });
  await cluster.finish(failing, 'Failed');
  await reaches('the failure', ({ Ready, Healthy }) => Ready === 'RolloutFailed' && Healthy === 'Failed');
  expect((await find(web)).metadata.resourceVersion).toBe(reordered.metadata.resourceVersion);
});
