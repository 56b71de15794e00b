/** Two replicas of `serve-wake` under their own role. Their Pods' addresses are only written into slices. */
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { wakeObjects } from '../../src/install/wake.ts';
import { answers } from './support/daemon.ts';
import { type Cluster, cronresourceCommand, Daemon, freePort, openCrd, startCluster, until } from './support/index.ts';
import { deployment, refTo, scaling } from './support/scaling-objects.ts';

const SYSTEM = 'cronresource-system';
const WAKE_USER = `system:serviceaccount:${SYSTEM}:cronresource-wake`;
const ADDRESSES = ['192.0.2.1', '192.0.2.2'];
const POD = { apiVersion: 'v1', kind: 'Pod' };
const SLICE = { apiVersion: 'discovery.k8s.io/v1', kind: 'EndpointSlice' };
const OPT_OUT = { apiVersion: 'cronresource.io/v1alpha1', kind: 'ScheduleOptOut' };
const MANAGED_BY = 'endpointslice.kubernetes.io/managed-by';
const ROUTE = { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'HTTPRoute' };

let cluster: Cluster;
let servers: Daemon[] = [];
let serverPods;

const setReady = (pod, status, podIP?) =>
  cluster.api.patch(pod, { status: { phase: 'Running', podIP, conditions: [{ type: 'Ready', status }] } }, 'status');
const podsOf = (namespace, count, labelSelector?) =>
  until(`${count} Pods in ${namespace}`, async () => {
    const pods = await cluster.api.list(POD, { namespace, labelSelector });
    return pods.length === count && pods;
  });
const slicesOf = (namespace) =>
  cluster.api.list(SLICE, { namespace, labelSelector: `${MANAGED_BY}=wake.cronresource.io` });

/** Waits until the namespace's slices lead to exactly these addresses, and returns their ports in that order. */
const pagePorts = (namespace, addresses = ADDRESSES) =>
  until(`slices of ${namespace} for [${addresses}]`, async () => {
    const ports = (await slicesOf(namespace))
      .map(({ endpoints, ports }) => [endpoints[0].addresses[0], ports[0].port])
      .sort();
    return `${ports.map(([address]) => address)}` === `${addresses}` && ports.map(([, port]) => port);
  });

async function visit(port, options = {}) {
  const response = await fetch(`http://127.0.0.1:${port}/private?token=hunter2`, {
    headers: { cookie: 'id=hunter2' },
    ...options,
  });
  return { status: response.status, ...(await response.json()) };
}
const press = (port) => visit(port, { method: 'POST', body: 'cronresource-wake=1' });
const shows = (port, state) => until(`the page to be ${state}`, async () => (await visit(port)).state === state);

const ownSlice = (namespace, ready) => ({
  ...SLICE,
  metadata: { name: 'web-own', namespace, labels: { 'kubernetes.io/service-name': 'web', [MANAGED_BY]: 'kubernetes' } },
  addressType: 'IPv4',
  endpoints: [{ addresses: ['192.0.2.100'], conditions: { ready } }],
  ports: [{ name: '', port: 8080 }],
});

/** Creates an application whose Pods are ready, and puts it to sleep. */
async function sleepingApplication(namespace, optOutOptions = {}) {
  await cluster.namespace(namespace);
  const metadata = { name: 'web', namespace };
  const web = await cluster.api.create(deployment('web', { namespace }));
  await cluster.api.create({
    apiVersion: 'v1',
    kind: 'Service',
    metadata,
    spec: { selector: { app: 'web' }, ports: [{ port: 80 }] },
  });
  await cluster.api.create({ ...ROUTE, metadata, spec: { rules: [{ backendRefs: [{ name: 'web', port: 80 }] }] } });
  for (const pod of await podsOf(namespace, 3)) await setReady(pod, 'True');
  await until('ready replicas', async () => (await cluster.api.get(web)).status.readyReplicas === 3);
  const spec = {
    schedule: { startTime: '2020-01-01', endTime: '2099-01-01' },
    targetRefs: [refTo(web)],
    replicas: 0,
    wakeOnVisit: { duration: '2h' },
    optOutOptions: { allowOptOut: true, ...optOutOptions },
  };
  const night = await cluster.api.create(scaling('night', spec, { namespace }));
  await podsOf(namespace, 0);
  return night;
}

async function wakeServer(address) {
  const port = await freePort();
  const launch = async () => ({
    command: await cronresourceCommand('serve-wake', `--port=${port}`, `--pod-ip=${address}`, '--log-level=debug'),
    env: cluster.podEnvironmentFor(await cluster.tokenOf(`${SYSTEM}/cronresource-wake`)),
  });
  return new Daemon('serve-wake', join(cluster.folder, `wake-${address}.log`), launch, () =>
    answers(`http://127.0.0.1:${port}/readyz`),
  );
}

beforeAll(async () => {
  cluster = await startCluster({
    overrides: true,
    controllers: ['deployment', 'replicaset'],
    apiServerFlags: ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement'],
    install: (shipped) => [...shipped, ...Object.values(wakeObjects(DEFAULT_SETTINGS)).flat()],
  });
  serverPods = await podsOf(SYSTEM, 2, 'app.kubernetes.io/component=wake');
  for (const [index, pod] of serverPods.entries()) await setReady(pod, 'True', ADDRESSES[index]);
  servers = await Promise.all(ADDRESSES.map(wakeServer));
  await Promise.all(servers.map((server) => server.start()));
  // The servers have become ready without the Gateway API, and must notice that it is installed.
  await cluster.apply(openCrd(ROUTE.apiVersion, ROUTE.kind, 'httproutes'));
});
afterAll(async () => {
  await Promise.all(servers.map((server) => server.kill()));
  await cluster?.stop();
});

test('the wake server can write only its own slices, and opt-outs for wakeOnVisit', async () => {
  const night = await sleepingApplication('rights');
  await cluster.api.create(
    scaling('other', { ...night.spec, wakeOnVisit: undefined, suspend: true }, { namespace: 'rights' }),
  );
  await pagePorts('rights');
  const [{ metadata, ...ours }] = await slicesOf('rights');
  const slice = (more, body = {}) => ({
    ...ours,
    metadata: { name: 'new', labels: metadata.labels, ownerReferences: metadata.ownerReferences, ...more },
    ...body,
  });
  const optOut = (spec = {}, labels = { 'cronresource.io/wake-page': 'true' }) => ({
    ...OPT_OUT,
    metadata: { name: 'new', labels },
    spec: { targetRef: { kind: 'ScheduledScaling', name: 'night' }, duration: '2h', ...spec },
  });
  const attempt = (args, object?, as = WAKE_USER, namespace = 'rights') =>
    cluster.kubectl([...args, '-n', namespace, '--dry-run=server'], { as, input: JSON.stringify(object) });
  const create = (...args) => attempt(['create', '-f', '-'], ...args);

  await until('the policy to know the schedules', () => create(optOut()));
  await create(slice({}));
  for (const [object, message] of [
    [optOut({ targetRef: { kind: 'ScheduledScaling', name: 'other' } }), 'only of a schedule that has wakeOnVisit'],
    [optOut({ duration: '3h' }), 'only for its duration'],
    [optOut({ duration: undefined, slots: 1 }), 'only for its duration'],
    [optOut({ targetRef: { kind: 'CronResource', name: 'night' } }), 'only of a ScheduledScaling'],
    [optOut({ startTime: '2098-01-01' }), 'only from now on'],
    [optOut({}, {}), 'that have the label'],
    [slice({ labels: {} }), 'that are managed by'],
    [slice({ ownerReferences: undefined }), 'must be owned by'],
    [slice({}, { ports: [{ port: 8080 }] }), 'to a port from 20000'],
  ]) {
    await expect(create(object)).rejects.toThrow(message);
  }
  await expect(create(optOut(), WAKE_USER, 'default')).rejects.toThrow('cronresource-wake-schedules');
  // The policies leave other users alone, also where there is no ScheduledScaling.
  await create(optOut({}, {}), '', 'default');

  await cluster.api.create(ownSlice('rights', false));
  await cluster.apply(optOut({ targetRef: { kind: 'CronResource', name: 'report' } }, {}), { namespace: 'rights' });
  await expect(attempt(['delete', 'scheduleoptout/new'])).rejects.toThrow('that have the label');
  for (const user of [WAKE_USER, `system:serviceaccount:${SYSTEM}:cronresource-overrides`]) {
    await expect(attempt(['delete', 'endpointslice/web-own'], undefined, user)).rejects.toThrow('that are managed by');
  }
});

test('a hook that was not told of the wake server reports that on the schedule', async () => {
  const { status } = await cluster.api.get(scaling('night', {}, { namespace: 'rights' }));
  expect(status.conditions).toContainEqual(
    expect.objectContaining({ type: 'WakePageAvailable', status: 'False', reason: 'NoWakeServer' }),
  );
});

test('presses on both replicas make one opt-out, and the page goes as soon as an endpoint is ready', async () => {
  await sleepingApplication('shop', { approval: { allowSelf: false } });
  const ports = await pagePorts('shop');
  expect(await visit(ports[0])).toMatchObject({ status: 503, state: 'asleep', wakeTime: '2099-01-01T00:00:00Z' });
  const presses = await Promise.all([...ports, ...ports, ...ports].map(press));
  expect(presses.map(({ status }) => status)).toEqual(Array(6).fill(202));
  for (const port of ports) await shows(port, 'awaitingApproval');
  await press(ports[1]);
  const optOuts = await cluster.api.list(OPT_OUT, { namespace: 'shop' });
  expect(optOuts).toMatchObject([{ spec: { duration: '2h', requester: WAKE_USER } }]);

  await cluster.api.patch(optOuts[0], { status: { approval: { approved: true, approver: 'admin' } } }, 'status');
  await podsOf('shop', 3);
  await shows(ports[0], 'waking');
  expect(await pagePorts('shop')).toEqual(ports);
  await cluster.api.create(ownSlice('shop', true));
  await pagePorts('shop', []);
  expect(servers.map((server) => server.log()).join()).not.toMatch(/hunter2|private/);
});

test('a replica deletes its slices when it stops, and replaces them after a crash', async () => {
  await servers[0].kill('SIGTERM');
  expect(await slicesOf('rights')).toHaveLength(1);
  await servers[0].start();
  const [before] = await pagePorts('rights');
  await servers[0].restart();
  const after = await until('a new port', async () => {
    const [port] = await pagePorts('rights');
    return port !== before && port;
  });
  expect(await visit(after)).toMatchObject({ name: 'web', state: 'asleep' });
});

test('without any wake server, the slices of a dead Pod are removed, and the rest go when the application wakes', async () => {
  const night = await sleepingApplication('outage');
  await pagePorts('outage');
  await Promise.all(servers.map((server) => server.kill()));
  // The second Pod is not ready either, but only because it has just started.
  const container = { name: 'wake', image: '', imageID: '', ready: false, restartCount: 1 };
  const containerStatuses = [{ ...container, state: { running: { startedAt: new Date().toISOString() } } }];
  await cluster.api.patch(serverPods[1], { status: { containerStatuses } }, 'status');
  await setReady(serverPods[1], 'False');
  await setReady(serverPods[0], 'False');
  await pagePorts('outage', ADDRESSES.slice(1));
  await setReady(serverPods[1], 'True');

  await cluster.api.patch(night, { spec: { suspend: true } });
  for (const pod of await podsOf('outage', 3)) await setReady(pod, 'True');
  await pagePorts('outage', []);
});
