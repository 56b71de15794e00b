import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { KINDS } from '../../src/api/kinds.ts';
import { type Cluster, cronresourceCommand, parseObjects, ROOT, run, startCluster, until } from './support/index.ts';
import { shippedManifests } from './support/installation.ts';
import { deployment, refTo, scaling } from './support/scaling-objects.ts';

const CHART = 'manifests/chart';
const NAMESPACE = 'cronresource-system';

const render = async (values, namespace = NAMESPACE) =>
  parseObjects(
    await run('helm', ['template', 'any', CHART, '-n', namespace, '-f', '-'], { input: JSON.stringify(values) }),
  );
const kustomize = async (folder) => parseObjects(await run('kubectl', ['kustomize', folder]));
async function written(flags) {
  const [node, ...args] = await cronresourceCommand('manifests', ...flags.split(/\s+/).filter(Boolean));
  return parseObjects(await run(node, args));
}

/** By kind and name, without what is Helm's own business: the release's namespace, its hooks, and keeping CRDs. */
function comparable(objects) {
  const entries = objects
    .filter(({ kind, metadata }) => kind !== 'Namespace' && !metadata.annotations?.['helm.sh/hook'])
    .map((object) => [
      `${object.kind}/${object.metadata.name}`,
      object.kind === 'CustomResourceDefinition' ? object.spec : object,
    ]);
  expect(new Map(entries).size).toBe(entries.length);
  return Object.fromEntries(entries);
}

const booking = { apiVersion: 'example.com/v1', kind: 'Booking', plural: 'bookings', scope: 'Namespaced' };

describe('the chart agrees', () => {
  test('with the kustomize base, with its component, and with the command', async () => {
    const base = await kustomize('manifests');
    expect(comparable(await render({}))).toEqual(comparable(base));
    expect(comparable(await written(''))).toEqual(comparable(base));
    expect(comparable(await render({ overrides: { enabled: true } }))).toEqual(
      comparable([...base, ...(await kustomize('manifests/overrides'))]),
    );
  });

  test('with the command when everything is changed', async () => {
    const widgets = Array.from({ length: 20 }, (_, n) => ({
      ...booking,
      kind: `W${n}`,
      plural: `w${n}s`,
      scope: 'Cluster',
    }));
    const values = {
      image: { repository: 'registry.example.com/cron', tag: '1.10' },
      replicas: 3,
      extraKinds: ['Role', 'RoleBinding', 'ClusterRoleBinding', 'Job', booking, ...widgets],
      controllers: { clusterscheduledscalings: false, clustercronresources: false, scheduledenvironments: false },
      overrides: { enabled: true, kinds: ['Deployment'], extraKinds: [{ ...booking, scope: undefined }] },
      defaultScheduleWindow: '2h',
      curlImage: 'registry.example.com/curl:8',
      resyncPeriodSeconds: 1_209_600,
      logLevel: 'warn',
      admissionPolicies: { clusterTemplateNamespaces: ['platform'] },
      networkPolicy: { metacontrollerNamespace: 'on', monitoringNamespace: '123' },
    };
    const flags = `-n 007 --image registry.example.com/cron:1.10 --replicas 3
      --kinds Role,RoleBinding,ClusterRoleBinding,Job,Booking.example.com/v1:bookings:Namespaced
      ${widgets.map(({ kind, plural }) => `${kind}.example.com/v1:${plural}:Cluster`).join()}
      --controllers cronresources,scheduledscalings --overrides --target-kinds Booking.example.com/v1:bookings
      --without-target-kinds StatefulSet,HorizontalPodAutoscaler,CronJob --default-schedule-window 2h
      --curl-image registry.example.com/curl:8 --resync-period 2w --log-level warn
      --cluster-template-namespaces platform --metacontroller-namespace on --monitoring-namespace 123`;
    expect(comparable(await render(values, '007'))).toEqual(comparable(await written(flags)));
  });

  test('with the command when the kinds of applications are on', async () => {
    const rendered = await render({ appKinds: true });
    expect(comparable(rendered)).toEqual(comparable(await written('--app-kinds')));
    const { spec } = rendered.find(({ metadata }) => metadata.name === 'cronresource-scheduledenvironments');
    expect(spec.childResources.map(({ resource }) => resource)).toEqual(
      expect.arrayContaining(['serviceaccounts', 'networkpolicies', 'poddisruptionbudgets']),
    );
  });

  test.each([
    [{ tlsSecret: '123' }, '--tls-secret 123'],
    [{ tokenSecret: 'on' }, '--token-secret on'],
    [{ tlsSecret: 'a.b', tokenSecret: 'c' }, '--tls-secret a.b --token-secret c'],
  ])('with the command under %j', async (values, flags) => {
    expect(comparable(await render({ ...values, overrides: { enabled: true } }, '007'))).toEqual(
      comparable(await written(`-n 007 --overrides ${flags}`)),
    );
  });

  test('with the component and the command when the wake page is on', async () => {
    const values = { overrides: { enabled: true }, wake: { enabled: true } };
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cronresource-kustomize-')));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    expect(comparable(await render(values))).toEqual(comparable(await shippedManifests(folder, ['overrides', 'wake'])));
    const narrow = { ...values, wake: { enabled: true, ingressNamespaces: ['traefik', '123'] }, tlsSecret: 'a' };
    expect(comparable(await render(narrow, '007'))).toEqual(
      comparable(await written('-n 007 --wake --wake-ingress-namespaces traefik,123 --tls-secret a')),
    );
    await expect(render({ wake: { enabled: true } })).rejects.toThrow('wake.enabled needs overrides.enabled');
  });

  test('with the command when the policies are off', async () => {
    const values = { admissionPolicies: { enabled: false }, networkPolicy: { enabled: false } };
    expect(comparable(await render(values))).toEqual(
      comparable(await written('--no-admission-policies --no-network-policy')),
    );
  });

  test('with manifests/monitoring', async () => {
    const wanted = { enabled: true, labels: { release: 'prometheus' } };
    const rendered = await render({ serviceMonitor: wanted, prometheusRule: wanted });
    const shipped = await kustomize('manifests/monitoring');
    for (const { metadata } of shipped) metadata.labels.release = 'prometheus';
    expect(comparable(rendered.filter(({ apiVersion }) => apiVersion.startsWith('monitoring')))).toEqual(
      comparable(shipped),
    );
  });

  test("with the package's version", () => {
    const { version } = JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8'));
    expect(parse(readFileSync(`${ROOT}${CHART}/Chart.yaml`, 'utf8'))).toMatchObject({ version, appVersion: version });
  });
});

test('the values that only the chart has reach both Pods', async () => {
  const placement = {
    nodeSelector: { pool: 'system' },
    tolerations: [{ operator: 'Exists' }],
    priorityClassName: 'high',
  };
  const digest = `sha256:${'0'.repeat(64)}`;
  const objects = await render({
    ...placement,
    image: { digest },
    podLabels: { team: 'platform' },
    podSecurityContext: { runAsUser: null },
    overrides: { enabled: true },
    crds: { install: false },
  });
  const pods = objects.filter(({ kind }) => kind === 'Deployment').map(({ spec }) => spec.template);
  const pod = {
    metadata: { labels: { team: 'platform' } },
    spec: { ...placement, containers: [{ image: `cronresource@${digest}` }] },
  };
  expect(pods).toMatchObject([pod, pod]);
  expect(pods[0].spec.securityContext).not.toHaveProperty('runAsUser');
  expect(objects.map(({ kind }) => kind)).not.toContain('CustomResourceDefinition');
});

test.each([
  [{ replica: 3 }, /replica/],
  [{ tlsSecret: 'certs/tls' }, /tlsSecret/],
  [{ defaultScheduleWindow: '30' }, /defaultScheduleWindow/],
  [{ defaultScheduleWindow: '0s' }, /defaultScheduleWindow/],
  [{ extraKinds: ['Booking'] }, /"Booking" is not a well-known kind/],
  [{ extraKinds: [{ ...booking, scope: undefined }] }, /scope/],
  [{ extraKinds: [{ ...booking, plural: "it's" }] }, /plural/],
  [{ extraKinds: [booking, { ...booking, apiVersion: 'example.com/v2' }] }, /Booking is enabled twice/],
  [{ extraKinds: [{ ...booking, apiVersion: 'cronresource.io/v1alpha1' }] }, /cannot be enabled/],
])('the chart refuses %j', async (values, message) => {
  await expect(render(values)).rejects.toThrow(message);
});

describe('on an API server', () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await startCluster({ install: false });
  });
  afterAll(() => cluster?.stop());

  const helm = (...args) => run('helm', [...args, '-n', NAMESPACE, `--kubeconfig=${cluster.kubeconfig}`]);
  const installed = (kinds) => cluster.kubectl(['get', kinds, '-A', '-o', 'name']);
  const schedule = (name, state) => ({
    apiVersion: 'cronresource.io/v1alpha1',
    kind: 'CronResource',
    metadata: { name, namespace: 'default' },
    spec: { schedule: { scheduleType: 'ImmediatelyOnce' }, template: { state: { ...state, metadata: { name } } } },
  });
  const childOf = ({ spec, metadata }) => cluster.api.get({ ...spec.template.state, metadata });
  // Applied over Helm's, with the hook's address on this machine. Metacontroller runs only while they have that one.
  const readdress = async () =>
    cluster.apply(
      parseObjects(await helm('get', 'manifest', 'cron')).filter(({ kind }) => kind === 'CompositeController'),
    );

  /** Does what the Pod of a Job would, as its service account. */
  async function playJob(name) {
    const metadata = { name, namespace: NAMESPACE };
    const job = await until('the Job', () => cluster.api.get({ apiVersion: 'batch/v1', kind: 'Job', metadata }));
    const { serviceAccountName, containers } = job.spec.template.spec;
    const KUBECONFIG = cluster.kubeconfigFor(await cluster.tokenOf(`${NAMESPACE}/${serviceAccountName}`));
    const [node, ...args] = await cronresourceCommand(...containers[0].args);
    await run(node, args, { env: { KUBECONFIG } });
    await cluster.finish(job);
  }

  test("it installs, upgrades, uninstalls and installs again, and users' objects stay", async () => {
    await helm('install', 'cron', CHART, '--create-namespace');
    await readdress();
    await Promise.all([cluster.hook.start(), cluster.metacontroller.start()]);
    const first = schedule('first', { apiVersion: 'v1', kind: 'ConfigMap' });
    await cluster.apply(first);
    const { metadata } = await until('the ConfigMap', () => childOf(first));

    const second = schedule('second', { apiVersion: 'v1', kind: 'ServiceAccount' });
    await expect(cluster.apply(second)).rejects.toThrow('ServiceAccount.v1 is not enabled');
    await cluster.metacontroller.kill();
    // Helm would refuse to take back the addresses that this test changed.
    await cluster.kubectl(['delete', 'compositecontrollers', '--all']);
    await helm('upgrade', 'cron', CHART, '--set', 'extraKinds={ServiceAccount},overrides.enabled=true');
    await readdress();
    await cluster.metacontroller.start();
    await until('the new kind to be admitted', () => cluster.apply(second).then(() => true));
    await until('the ServiceAccount', () => childOf(second));
    expect(await installed('deployments')).toContain('cronresource-overrides');

    await cluster.overrides.start();
    const web = await cluster.api.create(deployment('web', { namespace: 'default' }));
    const night = {
      schedule: { startTime: '2020-01-01', endTime: '2099-01-01' },
      targetRefs: [refTo(web)],
      replicas: 0,
    };
    await cluster.api.create(scaling('night', night, { namespace: 'default' }));
    await until('the night', async () => (await cluster.api.get(web)).spec.replicas === 0);
    await Promise.all([helm('uninstall', 'cron'), playJob('cronresource-uninstall')]);
    expect([(await cluster.api.get(web)).spec, await installed('resourceoverrides')]).toEqual([web.spec, '']);
    await Promise.all([cluster.overrides.kill(), cluster.api.delete(web)]);
    expect(await installed('deployments,compositecontrollers,validatingadmissionpolicies,clusterroles')).not.toContain(
      'cronresource',
    );
    expect((await installed('crds')).match(/cronresource\.io/g)).toHaveLength(KINDS.length);

    await cluster.metacontroller.kill();
    await helm('install', 'cron', CHART);
    expect((await cluster.api.get(first)).status.runCount).toBe(1);
    expect((await childOf(first)).metadata.uid).toBe(metadata.uid);
    await helm('uninstall', 'cron');
  });

  test('kustomize installs Pods that meet the restricted profile, and its uninstall leaves the CRDs and the namespace', async () => {
    await cluster.kubectl(['apply', '-k', 'manifests']);
    await cluster.kubectl(['apply', '-k', 'manifests/overrides']);
    const deployments = await cluster.api.list({ apiVersion: 'apps/v1', kind: 'Deployment' }, { namespace: NAMESPACE });
    expect(deployments).toHaveLength(2);
    const podOf = ({ metadata: { name }, spec }, more = {}) =>
      cluster.api.create({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name, namespace: NAMESPACE },
        spec: { ...spec.template.spec, ...more },
      });
    await expect(podOf(deployments[0], { securityContext: {} })).rejects.toThrow('violates PodSecurity "restricted');
    const [hooks, overrides] = [await podOf(deployments[0]), await podOf(deployments[1])];
    expect(hooks.spec.volumes).toBeUndefined();
    expect(overrides.spec.volumes).toMatchObject([{ name: expect.stringContaining('kube-api-access') }]);

    // The second way finds nothing left, and must not mind.
    const page = readFileSync(`${ROOT}docs/install.md`, 'utf8').split('## Uninstall')[1];
    const lines = page.match(/(?<=^ {3})(for|cronresource) .*/gm);
    expect(lines).toHaveLength(3);
    const tool = (await cronresourceCommand()).join(' ');
    for (const line of lines) {
      const env = { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: `${cluster.folder}/kubectl` };
      await run('sh', ['-c', line.replace(/^cronresource/, tool)], { env });
    }
    expect(await installed('compositecontrollers')).toBe('');
    expect(await cluster.kubectl(['get', 'namespace', NAMESPACE])).toContain('Active');
    expect((await installed('crds')).match(/cronresource\.io/g)).toHaveLength(KINDS.length);
  });
});
