import { afterAll, beforeAll, describe, it } from 'vitest';
import { installation } from '../../src/install/installation.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { isWrite, METACONTROLLER_USER, openCrd, sleep, startCluster, succeeded, until } from './support/index.ts';

const API = 'cronresource.io/v1alpha1';
const BOOKING = { apiVersion: 'example.com/v1', kind: 'Booking', plural: 'bookings', namespaced: true };
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
const JOB = { apiVersion: 'batch/v1', kind: 'Job' };
const job = {
  ...JOB,
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'none' }] } } },
};
const OPEN_WINDOW = { scheduleType: 'ImmediatelyOnce', duration: '1h' };
/** Far more than a sync takes, and far less than the resync period, which would hide a timer that was not set. */
const PROMPTLY = 10_000;

let cluster;
beforeAll(async () => {
  const settings = { ...DEFAULT_SETTINGS, kinds: [...DEFAULT_SETTINGS.kinds, BOOKING] };
  cluster = await startCluster({
    audit: true,
    controllers: ['resourcequota'],
    install: () => [openCrd(BOOKING.apiVersion, BOOKING.kind, BOOKING.plural), ...installation(settings)],
  });
  // The controllers start some time after the process does, and the tests that follow measure lateness.
  const first = await schedule(await cluster.namespace('warm-up'), {
    schedule: OPEN_WINDOW,
    template: { state: CONFIG_MAP },
  });
  await statusWhere(first, ({ phase }) => phase === 'Active');
});
afterAll(() => cluster?.stop());

const iso = (time) => new Date(time).toISOString().replace('.000', '');
const inSeconds = (seconds) => (Math.ceil(Date.now() / 1000) + seconds) * 1000;
const schedule = (namespace, spec, name = 'parent') =>
  cluster.api.create({ apiVersion: API, kind: 'CronResource', metadata: { name, namespace }, spec });
const children = ({ metadata: { namespace, name } }, type = CONFIG_MAP) =>
  cluster.api.list(type, { namespace, labelSelector: `cronresource.io/parent=${name}` });
const childOf = (parent, type) => until('a child', async () => (await children(parent, type))[0]);
const noChildren = (parent, type) => until('no children', async () => (await children(parent, type)).length === 0);
const condition = (status, type) => status.conditions.find((each) => each.type === type);
const statusWhere = (parent, holds, timeout) =>
  until(
    `a status where ${holds}`,
    async () => {
      const { status } = await cluster.api.get(parent);
      if (!holds(status)) throw new Error(`It is ${JSON.stringify(status)}`);
      return status;
    },
    timeout,
  );

/** What Metacontroller wrote in a namespace, refused or not. */
const writesIn = (namespace) =>
  cluster
    .audit()
    .filter((event) => isWrite(event) && event.user.username === METACONTROLLER_USER)
    .filter(({ objectRef }) => objectRef.namespace === namespace)
    .map((event) => ({
      what: [event.verb, event.objectRef.resource, event.objectRef.subresource].filter(Boolean).join(' '),
      time: Date.parse(event.requestReceivedTimestamp),
      done: succeeded(event),
    }));
const timesOf = (what, namespace) =>
  writesIn(namespace)
    .filter((write) => write.done && write.what === what)
    .map(({ time }) => time);

describe.concurrent('on a real API server', () => {
  it('makes a booking at its slot, owned by its parent, and deletes it at its end', async ({ expect }) => {
    const namespace = await cluster.namespace('booking');
    const [slot, end] = [inSeconds(4), inSeconds(10)];
    const spec = { start_at: '${run.startTime}', end_at: '${run.endTime}' };
    const parent = await schedule(namespace, {
      schedule: { scheduleType: 'Once', startTime: iso(slot), duration: `${(end - slot) / 1000}s` },
      template: { state: { apiVersion: BOOKING.apiVersion, kind: BOOKING.kind, spec } },
    });
    const booking = await childOf(parent, BOOKING);
    expect(booking.spec).toEqual({ start_at: iso(slot), end_at: iso(end) });
    expect(booking.metadata.ownerReferences).toMatchObject([{ uid: parent.metadata.uid, controller: true }]);

    await noChildren(parent, BOOKING);
    const status = await statusWhere(parent, ({ phase }) => phase === 'Completed');
    expect(status).toMatchObject({ runCount: 1, history: [{ scheduledTime: iso(slot), outcome: 'Ended' }] });
    const within = (from) => expect.toSatisfy((time) => time >= from && time < from + PROMPTLY);
    expect(timesOf('create bookings', namespace)).toEqual([within(slot)]);
    expect(timesOf('delete bookings', namespace)).toEqual([within(end)]);
  });

  it('starts no Job until the one before it has finished', async ({ expect }) => {
    const namespace = await cluster.namespace('repeating');
    const parent = await schedule(namespace, { schedule: { repeatInterval: '3s' }, template: { state: job } });
    const first = await childOf(parent, JOB);
    const waiting = await statusWhere(parent, ({ counts }) => counts.skipped >= 2);
    expect(timesOf('create jobs', namespace)).toHaveLength(1);
    expect(condition(waiting, 'LastRunSucceeded').status).toBe('False');

    await cluster.finish(first);
    const status = await statusWhere(parent, ({ runCount }) => runCount === 2);
    expect(status.counts.succeeded).toBe(1);
    await until('the first Job to make way', async () => !(await cluster.api.get(first)));
    await cluster.finish(await childOf(parent, JOB), 'Failed');
    await statusWhere(parent, ({ counts }) => counts.failed === 1);
    await cluster.api.delete(parent);
  });

  it('removes the objects while suspended, and rejoins the window as the same run', async ({ expect }) => {
    const parent = await schedule(await cluster.namespace('suspend'), {
      schedule: OPEN_WINDOW,
      template: { state: CONFIG_MAP },
    });
    const { metadata } = await childOf(parent);
    await statusWhere(parent, ({ phase }) => phase === 'Active');
    await cluster.api.patch(parent, { spec: { suspend: true } });
    await statusWhere(parent, ({ phase }) => phase === 'Suspended');
    await noChildren(parent);

    await cluster.api.patch(parent, { spec: { suspend: false } });
    expect((await childOf(parent)).metadata.name).toBe(metadata.name);
    expect((await statusWhere(parent, ({ phase }) => phase === 'Active')).runCount).toBe(1);
  });

  it('removes the objects with their parent', async ({ expect }) => {
    const parent = await schedule(await cluster.namespace('deletion'), {
      schedule: OPEN_WINDOW,
      template: { state: CONFIG_MAP },
    });
    const child = await childOf(parent);
    await cluster.api.delete(parent);
    await noChildren(parent);
    expect(await cluster.api.get(child)).toBeUndefined();
  });

  it('keeps the objects through a mistake in the spec, and heals one that is deleted', async ({ expect }) => {
    const namespace = await cluster.namespace('mistake');
    const parent = await schedule(namespace, { schedule: OPEN_WINDOW, template: { state: CONFIG_MAP } });
    const child = await childOf(parent);
    await statusWhere(parent, ({ phase }) => phase === 'Active');
    await cluster.api.patch(parent, { spec: { schedule: { timeZone: 'Europe/Atlantis' } } });
    const status = await statusWhere(parent, ({ phase }) => phase === 'Invalid');
    expect(condition(status, 'Ready')).toMatchObject({
      status: 'False',
      message: expect.stringContaining('Europe/Atlantis'),
    });
    await cluster.api.patch(parent, { spec: { schedule: { timeZone: null } } });
    await statusWhere(parent, ({ phase }) => phase === 'Active');
    expect((await childOf(parent)).metadata.uid).toBe(child.metadata.uid);

    await cluster.api.delete(child);
    expect((await childOf(parent)).metadata.uid).not.toBe(child.metadata.uid);
  });

  it('makes a Namespace with an object in it from a ClusterCronResource, and deletes both', async ({ expect }) => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'nightly' } };
    const settings = { ...CONFIG_MAP, metadata: { name: 'settings', namespace: 'nightly' } };
    const parent = await cluster.api.create({
      apiVersion: API,
      kind: 'ClusterCronResource',
      metadata: { name: 'nightly' },
      spec: { schedule: { ...OPEN_WINDOW, duration: '15s' }, template: { resources: [namespace, settings] } },
    });
    await until('the ConfigMap', () => cluster.api.get(settings));
    expect((await cluster.api.get(namespace)).metadata.ownerReferences[0].uid).toBe(parent.metadata.uid);
    await until('the Namespace to go', async () => !(await cluster.api.get(namespace)));
    expect(
      cluster
        .audit()
        .filter(
          (event) =>
            succeeded(event) &&
            event.verb === 'create' &&
            event.objectRef.name === 'nightly' &&
            event.objectRef.resource === 'namespaces',
        ),
    ).toHaveLength(1);
  });

  it('waits for a shared template, and uses it only where it is allowed', async ({ expect }) => {
    const [library, guest, stranger] = await Promise.all(['library', 'guest', 'stranger'].map(cluster.namespace));
    const spec = {
      schedule: OPEN_WINDOW,
      variables: [{ name: 'colour', value: 'blue' }],
      template: {
        objectReference: { objectName: 'shared', objectNamespace: library },
        state: { data: { own: 'yes' } },
      },
    };
    const [allowed, refused] = await Promise.all([guest, stranger].map((namespace) => schedule(namespace, spec)));
    await statusWhere(allowed, (status) => condition(status, 'Ready').status === 'False');

    await cluster.api.create({
      apiVersion: API,
      kind: 'CronResourceTemplate',
      metadata: { name: 'shared', namespace: library },
      spec: { allowedNamespaces: [guest], state: { ...CONFIG_MAP, data: { colour: '${vars.colour}' } } },
    });
    expect((await childOf(allowed)).data).toEqual({ colour: 'blue', own: 'yes' });
    await statusWhere(refused, (status) => condition(status, 'Ready').message.includes('allowedNamespaces'));
    expect(await children(refused)).toEqual([]);
  });

  it('shows a refused create in Ready, and keeps asking', async ({ expect }) => {
    const namespace = await cluster.namespace('refused');
    const quota = await cluster.api.create({
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'none', namespace },
      spec: { hard: { configmaps: '0' } },
    });
    await until('the quota to count', async () => (await cluster.api.get(quota)).status.used);
    const parent = await schedule(namespace, { schedule: OPEN_WINDOW, template: { state: CONFIG_MAP } });
    const status = await statusWhere(parent, (status) => condition(status, 'Ready').status === 'False');
    expect(condition(status, 'Ready').message).toContain('kubectl describe');
    expect(status.runCount ?? 0).toBe(0);

    await cluster.api.delete(quota);
    // By now the retries are half a minute apart. An edit brings the next one forward.
    await sleep(500);
    await cluster.api.patch(parent, { metadata: { labels: { touched: 'yes' } } });
    const healed = await statusWhere(parent, (status) => condition(status, 'Ready').status === 'True', 120_000);
    expect(healed).toMatchObject({ phase: 'Active', runCount: 1 });
  });

  it('leaves a window for an opt-out once that is approved, and rejoins it when that is deleted', async ({
    expect,
  }) => {
    const namespace = await cluster.namespace('opt-out');
    const parent = await schedule(namespace, {
      schedule: OPEN_WINDOW,
      optOutOptions: { allowOptOut: true, approval: { required: true } },
      template: { state: CONFIG_MAP },
    });
    await statusWhere(parent, ({ phase }) => phase === 'Active');
    const optOut = await cluster.api.create({
      apiVersion: API,
      kind: 'ScheduleOptOut',
      metadata: { name: 'not-now', namespace },
      spec: { targetRef: { kind: 'CronResource', name: 'parent' }, duration: '10m' },
    });
    await statusWhere(parent, ({ optOuts }) => optOuts[0].state === 'Pending');
    expect(await children(parent)).toHaveLength(1);

    await cluster.api.patch(optOut, { status: { approval: { approved: true } } }, 'status');
    await statusWhere(parent, ({ optOuts }) => optOuts[0].state === 'Active');
    await noChildren(parent);
    await cluster.api.delete(optOut);
    await childOf(parent);
    expect((await statusWhere(parent, ({ phase }) => phase === 'Active')).runCount).toBe(1);
  });

  it('writes nothing while it waits, and starts a run with one create and one status', async ({ expect }) => {
    const namespace = await cluster.namespace('writes');
    const slot = inSeconds(10);
    const parent = await schedule(namespace, {
      schedule: { startTime: iso(slot), repeatInterval: '1h' },
      template: { state: job },
    });
    await statusWhere(parent, ({ phase }) => phase === 'Waiting');
    // An edit of the metadata makes it sync again.
    await cluster.api.patch(parent, { metadata: { labels: { touched: 'yes' } } });
    await statusWhere(parent, ({ phase }) => phase === 'Active');
    await sleep(2000);
    const writes = writesIn(namespace).filter(({ done }) => done);
    expect(writes.filter(({ time }) => time < slot).map(({ what }) => what)).toEqual(['update cronresources status']);
    expect(writes.filter(({ time }) => time >= slot).map(({ what }) => what)).toEqual([
      'create jobs',
      'update cronresources status',
    ]);
  });
});

it('runs nothing twice when the hook and Metacontroller are killed in mid-window', async ({ expect }) => {
  const namespace = await cluster.namespace('restart');
  const window = await schedule(namespace, { schedule: OPEN_WINDOW, template: { resources: [CONFIG_MAP, job] } });
  const once = await schedule(
    namespace,
    { schedule: { scheduleType: 'ImmediatelyOnce' }, template: { state: job } },
    'once',
  );
  await statusWhere(window, ({ phase }) => phase === 'Active');
  const done = await childOf(once, JOB);
  await cluster.finish(done);
  await statusWhere(once, ({ counts }) => counts.succeeded === 1);
  const short = await schedule(
    namespace,
    { schedule: { ...OPEN_WINDOW, duration: '6s' }, template: { state: CONFIG_MAP } },
    'short',
  );
  await childOf(short);

  await Promise.all([cluster.hook.kill(), cluster.metacontroller.kill()]);
  // With its Job gone, only the status says that this slot has run.
  await cluster.api.delete(done);
  await sleep(Math.max(0, Date.parse(short.metadata.creationTimestamp) + 6000 - Date.now()));
  await cluster.metacontroller.start();
  await cluster.hook.start();

  await noChildren(short);
  for (const parent of [window, once]) {
    // A status of the new generation shows that it has been synced since the restart.
    await cluster.api.patch(parent, { spec: { description: 'After the restart' } });
    expect((await statusWhere(parent, ({ observedGeneration }) => observedGeneration === 2)).runCount).toBe(1);
  }
  expect(timesOf('create jobs', namespace)).toHaveLength(2);
  expect(timesOf('create configmaps', namespace)).toHaveLength(2);
  expect(timesOf('delete configmaps', namespace)).toHaveLength(1);
  expect(timesOf('delete jobs', namespace)).toEqual([]);
});
