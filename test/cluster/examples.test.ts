/** Applies the README's first schedule and each file of manifests/examples as it is, and then makes it act. */
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { API_VERSION } from '../../src/api/objects.ts';
import { entriesOf } from '../../src/api/override-values.ts';
import { installation } from '../../src/install/installation.ts';
import { formatKind } from '../../src/install/kind-list.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { openCrd, parseObjects, ROOT, startCluster, until } from './support/index.ts';

const FOLDER = `${ROOT}manifests/examples/`;
const FILES = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((path) => /\.\w+$/.test(path));
const [, FIRST_SCHEDULE] = readFileSync(`${ROOT}README.md`, 'utf8').match(/```yaml\n([\s\S]*?)```/);

/** A JSON example is a hook request, whose parent is applied. */
function objectsIn(path) {
  const text = readFileSync(FOLDER + path, 'utf8');
  if (!path.endsWith('.json')) return parseObjects(text);
  const { apiVersion, kind, metadata, spec } = JSON.parse(text).parent;
  return [{ apiVersion, kind, metadata: { name: metadata.name }, spec }];
}

const custom = (apiVersion, kind) => ({ apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced: true });
const CREATED = [custom('example.com/v1', 'Booking'), custom('litmuschaos.io/v1alpha1', 'ChaosEngine')];
const SCALED = [
  custom('keda.sh/v1alpha1', 'ScaledObject'),
  custom('postgresql.cnpg.io/v1', 'Cluster'),
  custom('rabbitmq.com/v1beta1', 'RabbitmqCluster'),
  { ...custom('karpenter.sh/v1', 'NodePool'), namespaced: false },
  custom('helm.toolkit.fluxcd.io/v2', 'HelmRelease'),
  custom('fleet.cattle.io/v1alpha1', 'Cluster'),
  custom('argoproj.io/v1alpha1', 'Application'),
];
const FOREIGN = [...CREATED, ...SCALED, custom('argoproj.io/v1alpha1', 'ApplicationSet')];
const PARENT_KINDS = [...SCHEDULE_HOOKS.map(({ definition }) => definition.kind), 'ResourceOverride'];

let cluster;
beforeAll(async () => {
  const settings = {
    ...DEFAULT_SETTINGS,
    overrides: true,
    kinds: [...DEFAULT_SETTINGS.kinds, ...CREATED],
    overrideKinds: [...DEFAULT_SETTINGS.overrideKinds, ...SCALED],
  };
  process.env.CRONRESOURCE_TARGET_KINDS = settings.overrideKinds.map(formatKind).join(',');
  cluster = await startCluster({
    overrides: true,
    install: () => [
      ...FOREIGN.map(({ apiVersion, kind, plural, namespaced }) =>
        openCrd(apiVersion, kind, plural, namespaced ? 'Namespaced' : 'Cluster'),
      ),
      ...installation(settings),
    ],
  });
});
afterAll(() => cluster?.stop());

const isReady = (parent) =>
  until(`${parent.kind} ${parent.metadata.name} to be ready`, async () => {
    const { metadata, status } = await cluster.api.get(parent);
    const ready = status?.conditions?.find(({ type }) => type === 'Ready');
    // No Pods run in this cluster, so an environment with a workload gets no further than waiting for them.
    const awaitsPods = ready?.status === 'Unknown' && status.unhealthy && !status.waitingSince;
    if (status?.observedGeneration === metadata.generation && (ready?.status === 'True' || awaitsPods)) return true;
    throw new Error(`Its status is ${JSON.stringify(status)}`);
  });

const annotate = (object, name) =>
  cluster.api.patch(object, { metadata: { annotations: { [`cronresource.io/${name}`]: 'now' } } });

/** Changes the stored spec, which no controller writes. */
const respec = (object, spec) => cluster.api.patch(object, { spec });
const instead = (schedule, other) => ({
  ...Object.fromEntries(Object.keys(schedule).map((key) => [key, null])),
  ...other,
});

/** Waits for an object of each type that `parent` owns. */
async function owns(parent, types) {
  const { uid, namespace } = (await cluster.api.get(parent)).metadata;
  for (const { apiVersion, kind } of types) {
    await until(`a ${kind} of ${parent.metadata.name}`, async () => {
      const found = await cluster.api.list({ apiVersion, kind }, { namespace, labelSelector: `controller-uid=${uid}` });
      return found.length > 0;
    });
  }
}

function templateOf({ spec: { template = {} } }, objects) {
  const shared = objects.find(
    ({ kind, metadata }) => kind === 'CronResourceTemplate' && metadata.name === template.objectReference?.objectName,
  );
  return [template, shared?.spec ?? {}]
    .flatMap(({ state, resources }) => resources ?? state ?? [])
    .filter(({ kind }) => kind);
}

/** Waits until, for each kind that `parent` aims at, some object of the example no longer has what its file says. */
async function changesTargets(parent, objects) {
  for (const { kind } of entriesOf(parent.spec)) {
    const targets = objects.filter((object) => object.kind === kind);
    await until(`a change to a ${kind}`, async () => {
      const stored = await Promise.all(targets.map((target) => cluster.api.get(target)));
      return stored.some(({ metadata, spec }) => {
        const applied = JSON.parse(metadata.annotations['kubectl.kubernetes.io/last-applied-configuration']).spec;
        const differs = (key) => typeof applied[key] === 'number' && applied[key] !== spec[key];
        const isPaused = spec.suspend || spec.paused || spec.syncPolicy?.automated.enabled === false;
        const isPatched = metadata.annotations['cnpg.io/hibernation'] || spec.limits?.cpu !== applied.limits?.cpu;
        return isPaused || isPatched || Object.keys(applied).some(differs);
      });
    });
  }
}

async function runNow(parent, objects) {
  await annotate(parent, 'run-now');
  await owns(parent, templateOf(parent, objects));
}

async function holdNow(parent, objects) {
  const open = { scheduleType: 'Once', startTime: new Date().toISOString(), duration: '1h' };
  await respec(parent, {
    schedule: instead(parent.spec.schedule, open),
    when: 'Inside',
    staggered: null,
  });
  await changesTargets(parent, objects);
}

/** For each kind: makes an object act now, and waits for the effect. */
const ACT = {
  CronResource: runNow,
  ClusterCronResource: runNow,
  MaintenanceWindow: (window) =>
    respec(window, { schedule: { cron: '* * * * *', scheduleWindow: '3h' }, freeze: null }),
  async ScheduledEnvironment(parent, objects) {
    const { schedules = [] } = parent.spec;
    const isWorkflow = ({ type }) => type === 'workflows';
    if (schedules.some(isWorkflow)) {
      const often = (each) => (isWorkflow(each) ? { ...each, schedule: { repeatInterval: '5s' } } : each);
      await respec(parent, { schedules: schedules.map(often) });
      await owns(parent, [{ apiVersion: 'batch/v1', kind: 'Job' }]);
    }
    await annotate(parent, 'redeploy');
    await owns(parent, templateOf(parent, objects));
  },
  ScheduledScaling: holdNow,
  ClusterScheduledScaling: holdNow,
  ResourceOverride: changesTargets,
};

describe.concurrent('runs', () => {
  const namespaces = new Map();
  const workload = objectsIn('scaling-sleep.yaml').find(({ kind }) => kind === 'Deployment');
  const first = [{ ...workload, metadata: { name: 'web' } }, ...parseObjects(FIRST_SCHEDULE)];
  const examples = [['README.md', first], ...FILES.map((path) => [path, objectsIn(path)])];
  test.for(examples)('%s', async ([path, written], { expect }) => {
    const namespace =
      written.map(({ metadata }) => metadata.namespace).find(Boolean) ?? path.toLowerCase().replace(/\W/g, '-');
    if (!namespaces.has(namespace)) namespaces.set(namespace, cluster.namespace(namespace));
    await namespaces.get(namespace);
    // Targets first, or it would depend on timing whether a schedule whose window is open has to wait for their Pods.
    const others = written.filter(({ apiVersion }) => apiVersion !== API_VERSION);
    if (others.length > 0) await cluster.apply(others, { namespace });
    await cluster.apply(written, { namespace });
    const objects = written.map((object) => ({ ...object, metadata: { namespace, ...object.metadata } }));
    const parents = objects.filter(({ apiVersion, kind }) => apiVersion === API_VERSION && PARENT_KINDS.includes(kind));
    expect(Object.keys(ACT)).toEqual(expect.arrayContaining(parents.map(({ kind }) => kind)));
    // No Pod runs here, so no wave becomes ready. An example's window may be open already, depending on the time of day.
    for (const parent of parents.filter(({ kind }) => ACT[kind] === holdNow))
      await respec(parent, { waveTimeout: '1s' });
    for (const parent of parents) await isReady(parent);
    await Promise.all(objects.map((object) => ACT[object.kind]?.(object, objects)));
    for (const parent of parents) await isReady(parent);
  });
});
