/**
 * A hub that runs the real Flux holds a HelmRelease for each of two downstream clusters. It runs only if these are set:
 * FLUX_HELM_CONTROLLER and FLUX_SOURCE_CONTROLLER, the programs, and FLUX_CRDS, the folders of their CRDs, joined by `:`.
 */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installation } from '../../src/install/installation.ts';
import { formatKind, parseTargetKinds } from '../../src/install/kind-list.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { controlPlane } from './support/control-plane.ts';
import { answers } from './support/daemon.ts';
import { cronresourceCommand, Daemon, freePort, parseObjects, run, startCluster, until } from './support/index.ts';

const { FLUX_HELM_CONTROLLER, FLUX_SOURCE_CONTROLLER, FLUX_CRDS } = process.env;
const RELEASE = { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease' };
const SOURCE = 'source.toolkit.fluxcd.io/v1';
const CLOSED = { startTime: '2099-01-01T00:00:00Z' };

async function startHub() {
  const crds = FLUX_CRDS.split(':').flatMap((folder) =>
    readdirSync(folder).flatMap((file) => parseObjects(readFileSync(join(folder, file), 'utf8'))),
  );
  const overrideKinds = parseTargetKinds('HelmRelease');
  const hub = await startCluster({
    overrides: true,
    overridesFlags: ['--target-kinds', overrideKinds.map(formatKind).join()],
    install: () => [...crds, ...installation({ ...DEFAULT_SETTINGS, overrides: true, overrideKinds })],
  });
  onTestFinished(hub.stop);
  const storage = `127.0.0.1:${await freePort()}`;
  mkdirSync(join(hub.folder, 'artifacts'));
  const programs = {
    'source-controller': [
      FLUX_SOURCE_CONTROLLER,
      `--storage-path=${join(hub.folder, 'artifacts')}`,
      `--storage-addr=${storage}`,
      `--storage-adv-addr=${storage}`,
    ],
    'helm-controller': [FLUX_HELM_CONTROLLER, '--max-retry-delay=3s', '--requeue-dependency=2s'],
  };
  for (const [name, words] of Object.entries(programs)) {
    const health = `127.0.0.1:${await freePort()}`;
    const launch = {
      command: [...words, `--health-addr=${health}`, '--metrics-addr=0'],
      env: { KUBECONFIG: hub.kubeconfig },
    };
    const daemon = new Daemon(
      name,
      join(hub.folder, `${name}.log`),
      () => launch,
      () => answers(`http://${health}/readyz`),
    );
    onTestFinished(() => daemon.kill());
    await daemon.start();
  }
  return hub;
}

/** A Helm repository with one chart, whose ConfigMap holds the chart's version. */
async function startRepository(folder) {
  const chart = join(folder, 'shop');
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(
    join(chart, 'templates/shop.yaml'),
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}}\ndata: {version: "{{ .Chart.Version }}"}\n',
  );
  const files = new Map();
  const server = createServer(({ url }, response) => response.end(files.get(url))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  const versions = [];
  return {
    url,
    async publish(version) {
      const metadata = { apiVersion: 'v2', name: 'shop', version };
      writeFileSync(join(chart, 'Chart.yaml'), JSON.stringify(metadata));
      await run('helm', ['package', chart, '--destination', folder]);
      const archive = readFileSync(join(folder, `shop-${version}.tgz`));
      files.set(`/${version}.tgz`, archive);
      versions.push({
        ...metadata,
        urls: [`${url}/${version}.tgz`],
        digest: createHash('sha256').update(archive).digest('hex'),
      });
      files.set('/index.yaml', JSON.stringify({ apiVersion: 'v1', entries: { shop: versions } }));
    },
  };
}

/** A control plane, with its HelmRelease and its window on the hub. */
async function startDownstream(hub, name) {
  mkdirSync(join(hub.folder, name));
  const plane = await controlPlane(join(hub.folder, name), {});
  onTestFinished(async () => void (await Promise.all([plane.apiServer.kill(), plane.etcd.kill()])));
  await plane.etcd.start();
  await plane.apiServer.start();
  const api = plane.client(plane.tokens.admin);
  onTestFinished(() => api.close());
  const kubeconfig = JSON.parse(readFileSync(plane.kubeconfigFor(plane.tokens.admin), 'utf8'));
  kubeconfig.clusters[0].cluster = {
    server: plane.server,
    'certificate-authority-data': readFileSync(plane.caFile, 'base64'),
  };
  const metadata = { name, namespace: 'default', labels: { app: 'shop', cluster: name } };
  const chart = {
    spec: { chart: 'shop', version: '*', interval: '2s', sourceRef: { kind: 'HelmRepository', name: 'charts' } },
  };
  const release = {
    ...RELEASE,
    metadata,
    spec: { interval: '5s', releaseName: 'shop', chart, kubeConfig: { secretRef: { name } } },
  };
  await hub.apply([
    { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { value: JSON.stringify(kubeconfig) } },
    release,
  ]);
  const window = {
    apiVersion: 'cronresource.io/v1alpha1',
    kind: 'MaintenanceWindow',
    metadata: { name },
    spec: {
      schedule: { scheduleType: 'Once', scheduleWindow: '1h', ...CLOSED },
      priority: 10,
      targetRefs: [{ ...RELEASE, labelSelector: { matchLabels: { cluster: name } } }],
    },
  };
  const version = async () =>
    (await api.get({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'shop', namespace: 'default' } }))?.data
      .version;
  /** Waits until the window has the phase, and Flux has seen the HelmRelease in the state that follows from it. */
  const settles = (phase, held) =>
    until(
      `${name} to be ${phase}`,
      async () => {
        const [
          {
            status,
            metadata: { generation },
          },
          live,
        ] = await Promise.all([hub.api.get(window), hub.api.get(release)]);
        const isSeen = !held || live.status.observedGeneration === live.metadata.generation;
        return (
          status.targets.observedGeneration === generation &&
          status.targets.phase === phase &&
          status.targets.held === held &&
          isSeen
        );
      },
      120_000,
    );
  return {
    ...{ plane, release, window, version, settles },
    schedule: (schedule) => hub.api.patch(window, { spec: { schedule } }),
    reaches: (wanted) => until(`${name} to have ${wanted}`, async () => (await version()) === wanted, 120_000),
  };
}

test.skipIf(!FLUX_HELM_CONTROLLER || !FLUX_SOURCE_CONTROLLER || !FLUX_CRDS)(
  'a chart reaches each cluster only in its own window',
  { timeout: 15 * 60_000 },
  async () => {
    const hub = await startHub();
    const repository = await startRepository(hub.folder);
    await repository.publish('1.0.0');
    await hub.apply({
      apiVersion: SOURCE,
      kind: 'HelmRepository',
      metadata: { name: 'charts', namespace: 'default' },
      spec: { url: repository.url, interval: '2s' },
    });
    const [europe, asia] = await Promise.all(['europe', 'asia'].map((name) => startDownstream(hub, name)));
    const both = (action) => Promise.all([europe, asia].map(action));
    const now = (scheduleWindow = '1h') => ({ startTime: new Date(Date.now() - 1000).toISOString(), scheduleWindow });
    /** Publishes a version, and waits until Flux has fetched it for both releases. */
    const publish = async (version) => {
      await repository.publish(version);
      await until(`Flux to fetch ${version}`, async () =>
        (await hub.api.list({ apiVersion: SOURCE, kind: 'HelmChart' })).every(
          ({ status }) => status.artifact.revision === version,
        ),
      );
    };
    await both(({ reaches }) => reaches('1.0.0'));

    // The application's own window is always open, and the clusters' windows overrule it.
    await hub.apply([europe.window, asia.window]);
    const targetRefs = [{ ...RELEASE, labelSelector: { matchLabels: { app: 'shop' } } }];
    await hub.apply({
      ...europe.window,
      metadata: { name: 'shop' },
      spec: { schedule: { cron: '* * * * *', scheduleWindow: '1h' }, targetRefs },
    });
    await both(({ settles }) => settles('Closed', 1));
    await expect(
      hub.api.create({ ...asia.release, metadata: { ...asia.release.metadata, name: 'new' } }),
    ).rejects.toThrow('the MaintenanceWindow asia is closed');
    await publish('2.0.0');
    await europe.schedule(now());
    await europe.reaches('2.0.0');
    expect(await asia.version()).toBe('1.0.0');
    await asia.schedule(now());
    await asia.reaches('2.0.0');

    // A freeze holds Europe although its window is open.
    const freeze = {
      ...europe.window,
      metadata: { name: 'freeze' },
      spec: { freeze: { dates: ['01-01..12-31'] }, targetRefs: europe.window.spec.targetRefs },
    };
    await hub.apply(freeze);
    await europe.settles('Open', 1);
    await publish('3.0.0');
    await asia.reaches('3.0.0');
    expect(await europe.version()).toBe('2.0.0');
    const [program, ...args] = await cronresourceCommand('why', 'helmrelease/europe', '--kubeconfig', hub.kubeconfig);
    expect(await run(program, args)).toContain('MaintenanceWindow freeze holds it by a freeze');
    await hub.api.patch(freeze, { spec: { freeze: { dates: ['2020-01-01'] } } });
    await europe.reaches('3.0.0');

    // Asia is down throughout its window, and comes back after it.
    await asia.schedule(CLOSED);
    await asia.settles('Closed', 1);
    await asia.plane.apiServer.kill();
    await publish('4.0.0');
    await asia.schedule(now('20s'));
    await until('Flux to fail on Asia', async () =>
      JSON.stringify((await hub.api.get(asia.release)).status.conditions).includes('connection refused'),
    );
    await asia.settles('Closed', 1);
    await asia.plane.apiServer.start();
    await publish('5.0.0');
    await europe.reaches('5.0.0');
    expect(await asia.version()).toBe('3.0.0');
    await asia.schedule(now());
    await asia.reaches('5.0.0');
  },
);
