/** `cronresource install` and `uninstall`. No Pod runs here, so the test reports the workloads ready and runs the servers. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installation } from '../../src/install/installation.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { REMOVABLE_KINDS } from '../../src/operate/install/installed.ts';
import { type Cluster, cronresourceCommand, parseObjects, ROOT, run, startCluster, until } from './support/index.ts';
import { METACONTROLLER_CRDS, openCrd } from './support/installation.ts';
import { metacontrollerStatefulSet, writeMetacontrollerFolder } from './support/metacontroller-folder.ts';
import { deployment, refTo, scaling } from './support/scaling-objects.ts';

const SYSTEM = 'cronresource-system';
const BOOKING = 'Booking.example.com/v1:bookings:Namespaced';
/** This version of Kubernetes serves MutatingAdmissionPolicy only behind a feature gate. */
const REMOVABLE = Object.values(REMOVABLE_KINDS)
  .flat()
  .filter((kind) => !kind.startsWith('Mutating'));
const CONTROLLER = { apiVersion: 'metacontroller.k8s.io/v1alpha1', kind: 'CompositeController' };

let cluster: Cluster;
beforeAll(async () => {
  [cluster] = await Promise.all([
    startCluster({ install: false }),
    run(process.execPath, ['--import=tsx', `${ROOT}src/cli/build-bundles.ts`]),
  ]);
});
afterAll(() => cluster?.stop());

async function cronresource(line: string) {
  const [node, ...args] = await cronresourceCommand(...line.split(' '), `--kubeconfig=${cluster.kubeconfig}`);
  return run(node, args, { env: { KUBECACHEDIR: join(cluster.folder, 'kubectl') } });
}
const planned = async (flags = '') => parseObjects(await cronresource(`install --dry-run ${flags}`.trim()));
const namesOf = async (kinds) => (await cluster.kubectl(['get', kinds, '-A', '-o', 'name'])).match(/.*cronresource.*/g);
const resourcesOf = (controller) => controller.spec.childResources.map(({ resource }) => resource);
const controller = (name) => cluster.api.get({ ...CONTROLLER, metadata: { name: `cronresource-${name}` } });

/** Writes the status that our workloads and Metacontroller's would have once their Pods are ready. */
async function reportPodsReady() {
  const workloads = [
    ...(await cluster.api.list({ apiVersion: 'apps/v1', kind: 'Deployment' }, { namespace: SYSTEM })),
    ...(await cluster.api.list({ apiVersion: 'apps/v1', kind: 'StatefulSet' })),
  ];
  for (const workload of workloads.filter(
    ({ metadata, status }) => status.observedGeneration !== metadata.generation,
  )) {
    const counts = ['replicas', 'readyReplicas', 'availableReplicas', 'updatedReplicas', 'currentReplicas'];
    const status = {
      ...Object.fromEntries(counts.map((count) => [count, workload.spec.replicas])),
      observedGeneration: workload.metadata.generation,
      conditions: [
        { type: 'Available', status: 'True' },
        { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' },
      ],
    };
    await cluster.api.replace({ ...workload, status }, 'status');
  }
}

/** Answers the probe in place of Metacontroller, which cannot reach a Service here. */
async function answerProbe() {
  const type = { apiVersion: 'cronresource.io/v1alpha1', kind: 'CronResource' };
  for (const probe of await cluster.api.list(type, { namespace: SYSTEM })) {
    const lastTransitionTime = new Date().toISOString();
    const conditions = [{ type: 'Ready', status: 'True', reason: 'Suspended', message: '', lastTransitionTime }];
    await cluster.api.replace({ ...probe, status: { conditions } }, 'status');
  }
}

async function install(flags = '') {
  let isDone = false;
  const output = cronresource(`install --yes --timeout 1m ${flags}`.trim()).finally(() => (isDone = true));
  const play = () => Promise.allSettled([reportPodsReady(), answerProbe()]).then(() => isDone);
  return (await Promise.all([output, until('the install', play, 170_000, 500)]))[0];
}

test('every kind of a whole install, except those that hold the objects of users, is one that an uninstall deletes', () => {
  const kept = installation({ ...DEFAULT_SETTINGS, overrides: true, wake: true })
    .filter(({ apiVersion, kind }) => !REMOVABLE_KINDS[apiVersion]?.includes(kind))
    .map(({ kind }) => kind);
  expect(new Set(kept)).toEqual(new Set(['CustomResourceDefinition', 'Namespace']));
});

test.each([
  ['', /Give --yes/],
  ['--yes -n elsewhere', /kubectl create namespace elsewhere/],
  ['--yes --tls-secret missing', /the Secret missing does not exist/],
  ['--yes --kinds Gateway.v1:gateways', /must end in its scope/],
  ['--yes --kinds CSIDriver.storage.k8s.io/v1:csidrivers:Namespaced', /serves CSIDriver\S+:Cluster, and not/],
  ['--yes --image a --node-image b', /cannot be used with/],
])('install %s is refused, and changes nothing', async (flags, message) => {
  await expect(cronresource(`install ${flags}`.trim())).rejects.toThrow(message);
  expect(await namesOf('crds')).toBeNull();
});

test('a Metacontroller that is there is refused if it is too old, and otherwise decides the NetworkPolicy', async () => {
  await cluster.namespace('platform');
  const theirs = metacontrollerStatefulSet({ image: 'metacontroller:v4.11.0' });
  theirs.metadata.namespace = 'platform';
  await cluster.apply(theirs);
  await expect(planned()).rejects.toThrow('Version v4.11.0 is too old');

  theirs.spec.template.spec.containers[0].image = 'metacontroller:v4.17.2';
  await cluster.apply(theirs);
  const objects = await planned('--metacontroller /not/read');
  expect(objects.map(({ kind }) => kind)).not.toContain('StatefulSet');
  expect(JSON.stringify(objects.find(({ kind }) => kind === 'NetworkPolicy'))).toContain('"platform"');
  await cluster.api.delete(theirs);
});

test('it installs into an empty cluster, and finishes an install that timed out', async () => {
  await cluster.kubectl(['delete', 'crds', ...METACONTROLLER_CRDS.map(({ metadata }) => metadata.name)]);
  const [folder, wrong] = ['upstream', 'wrong'].map((name) => join(cluster.folder, name));
  writeMetacontrollerFolder(folder, { image: 'metacontroller:v4.17.2' });
  mkdirSync(wrong);
  writeFileSync(join(wrong, 'README.md'), '');
  await expect(planned('--metacontroller nowhere')).rejects.toThrow('nowhere does not exist');
  await expect(planned(`--metacontroller ${wrong}`)).rejects.toThrow('a copy of the folder manifests/production');

  const flags = `--metacontroller ${folder} --kinds ${BOOKING},Lease --target-kinds ReplicaSet --replicas 1`;
  await expect(cronresource(`install --yes ${flags} --timeout 1s`)).rejects.toThrow(
    /does not serve Booking.example.com\/v1, so it is left out.*timed out. StatefulSet metacontroller/s,
  );
  const output = await install();

  expect(output).toContain(`Kept from the earlier install: --kinds ${BOOKING},Lease`);
  expect(output).toMatch(/Booking.example.com\/v1 is left out.*0 failed, 0 warnings/s);
  expect(resourcesOf(await controller('cronresources'))).toContain('leases');
  expect(resourcesOf(await controller('cronresources'))).not.toContain('bookings');
  expect((await cluster.api.get(metacontrollerStatefulSet({}))).spec.replicas).toBe(2);
});

test('running it again changes nothing', async () => {
  const kinds = `crds,statefulsets,${REMOVABLE}`;
  const versions = () =>
    cluster.kubectl(['get', kinds, '-A', '-o', 'custom-columns=:.kind,:.metadata.name,:.metadata.resourceVersion']);
  const before = await versions();
  await install();
  expect(await versions()).toBe(before);
});

test('an upgrade enables a kind whose CRD has come, and deletes what is no longer needed', async () => {
  await cluster.apply(openCrd('example.com/v1', 'Booking', 'bookings'));
  expect(await cronresource('doctor')).toContain('Booking.example.com/v1 was left out of the install');
  expect(await namesOf('configmaps')).toHaveLength(2);

  expect(await install('--image cronresource:test --no-network-policy')).toContain('0 failed, 0 warnings');

  expect(resourcesOf(await controller('cronresources'))).toContain('bookings');
  expect(await namesOf('configmaps,networkpolicies')).toBeNull();
  const [{ spec }] = await cluster.api.list({ apiVersion: 'apps/v1', kind: 'Deployment' }, { namespace: SYSTEM });
  expect(spec.template.spec.volumes).toBeUndefined();
  expect(spec.template.spec.containers[0].command).toBeUndefined();
});

test('where a CRD is removed later, doctor names it, and the next install leaves the kind out', async () => {
  await cluster.kubectl(['delete', 'crd', 'bookings.example.com']);
  await until('doctor to notice', () =>
    cronresource('doctor').then(
      () => false,
      ({ stdout }) => stdout.includes('does not serve bookings in example.com/v1'),
    ),
  );
  const objects = await planned();
  expect(JSON.stringify(objects.filter(({ kind }) => kind === CONTROLLER.kind).map(resourcesOf))).not.toContain('book');
});

test('it refuses to strand an overridden object, to move to another namespace, to downgrade, or to keep an old image', async () => {
  const held = { ...deployment('held', { namespace: 'default' }), kind: 'ReplicaSet' };
  held.metadata.labels = { 'cronresource.io/overridden': 'true' };
  await cluster.api.create(held);
  await expect(planned('--reset')).rejects.toThrow(/target kind ReplicaSet .*default\/held/);
  await cluster.api.delete(held);
  await expect(planned('-n platform')).rejects.toThrow(`runs in the namespace ${SYSTEM}`);

  const crd = await cluster.api.get({ ...METACONTROLLER_CRDS[0], metadata: { name: 'cronresources.cronresource.io' } });
  const record = JSON.parse(crd.metadata.annotations['cronresource.io/install']);
  const setVersion = (version) =>
    cluster.api.patch(crd, {
      metadata: { annotations: { 'cronresource.io/install': JSON.stringify({ ...record, version }) } },
    });
  await setVersion('0.1.0');
  await expect(planned()).rejects.toThrow('version 0.1.0 runs from the image cronresource:test. Give --image');
  await setVersion('10.0.0');
  await expect(planned('--image other')).rejects.toThrow('version 10.0.0, which is newer');
  await setVersion(record.version);
});

test('uninstall removes nothing until the targets are back, and leaves the schedules', async () => {
  for (const { apiVersion, kind, metadata, spec } of await cluster.api.list(CONTROLLER)) {
    await cluster.apply({ apiVersion, kind, metadata: { name: metadata.name }, spec });
  }
  await Promise.all([cluster.hook.start(), cluster.overrides.start(), cluster.metacontroller.start()]);
  const web = await cluster.api.create(deployment('web', { namespace: 'default' }));
  const schedule = { startTime: '2020-01-01', endTime: '2099-01-01' };
  const night = scaling('night', { schedule, targetRefs: [refTo(web)], replicas: 0 }, { namespace: 'default' });
  await cluster.api.create(night);
  await until('the night', async () => (await cluster.api.get(web)).spec.replicas === 0);

  await expect(cronresource('uninstall')).rejects.toThrow('Give --yes');
  await cluster.overrides.kill();
  await expect(cronresource('uninstall --yes --timeout 1s')).rejects.toThrow(/timed out waiting for ResourceOverride/);
  expect(await namesOf('deployments')).toHaveLength(2);

  await cluster.overrides.start();
  await cronresource('uninstall --yes');
  expect((await cluster.api.get(web)).spec).toEqual(web.spec);
  expect(await namesOf(REMOVABLE.join())).toBeNull();
  expect(await cluster.api.get(night)).toBeDefined();
  expect(await cronresource('uninstall')).toContain('is not installed');
  await Promise.all([cluster.metacontroller.kill(), cluster.api.delete(web), cluster.api.delete(night)]);
});

test('it takes over an install from `manifests` only with --reset, and never a Helm release', async () => {
  await cluster.apply(installation({ ...DEFAULT_SETTINGS, curlImage: 'old' }));
  await expect(planned()).rejects.toThrow('installed here in another way');
  await expect(cronresource('uninstall --yes')).rejects.toThrow('did not install CronResource here');
  await install('--reset');
  expect(
    await cluster.kubectl(['get', 'deployment/cronresource', '-n', SYSTEM, '-o', 'jsonpath={.spec}']),
  ).not.toContain('CURL_IMAGE');

  const annotations = { 'meta.helm.sh/release-name': 'cron', 'meta.helm.sh/release-namespace': SYSTEM };
  await cluster.api.patch(await controller('related'), { metadata: { annotations } });
  await expect(planned('--reset')).rejects.toThrow('is the Helm release cron');
});

test('the chart leaves out the kinds that the cluster does not serve, and says so', async () => {
  const values =
    'crds.install=false,extraKinds={Rollout,Lease},overrides.enabled=true,overrides.extraKinds={ScaledObject}';
  const helm = (...args) => run('helm', [...args, 'cron', 'manifests/chart', '-n', SYSTEM, '--set', values]);

  const output = await helm('install', '--dry-run=server', '--take-ownership', `--kubeconfig=${cluster.kubeconfig}`);
  const leftOut = 'Rollout.argoproj.io/v1alpha1,ScaledObject.keda.sh/v1alpha1';
  expect(output).toContain(`because the cluster does not serve them: ${leftOut}`);
  expect(output).toContain(`cronresource.io/left-out-kinds: ${leftOut}`);
  expect(output).toContain('leases');
  expect(output).not.toMatch(/resources?: \[?"?(rollouts|scaledobjects)/);

  // As Argo CD renders it, and as it is rendered without any cluster.
  const told = await helm('template', '--api-versions=v1/Namespace,keda.sh/v1alpha1/ScaledObject');
  expect(told.match(/left-out-kinds: (.*)/)[1]).toBe('Rollout.argoproj.io/v1alpha1');
  expect(told).toMatch(/resource: "?scaledobjects/);
  expect(await helm('template')).toMatch(/resource: "rollouts"/);
});
