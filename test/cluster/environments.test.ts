import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { isWrite } from './support/audit-log.ts';
import { type Cluster, METACONTROLLER_USER, sleep, startCluster, until } from './support/index.ts';

const apiVersion = 'cronresource.io/v1alpha1';
let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster({ audit: true, controllers: ['deployment'] });
});
afterAll(() => cluster?.stop());

const secondsAhead = (seconds) => Math.ceil(Date.now() / 1000 + seconds) * 1000;
const once = (time, scheduleWindow?) => ({
  scheduleType: 'Once',
  startTime: new Date(time).toISOString(),
  scheduleWindow,
});
const configMap = (name, data = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});
const readyOf = (status) => status.conditions.find(({ type }) => type === 'Ready');

/** An environment named `app`, in a namespace of its own. */
async function environmentIn(name) {
  const namespace = await cluster.namespace(name);
  const ref = (kind, name, version = 'v1') => ({ apiVersion: version, kind, metadata: { name, namespace } });
  const self = ref('ScheduledEnvironment', 'app', apiVersion);
  const find = async (kind, name, version = 'v1') =>
    (await cluster.api.list({ apiVersion: version, kind }, { namespace })).find(
      ({ metadata }) => metadata.name === name,
    );
  return {
    namespace,
    ref,
    find,
    create: (spec) => cluster.api.create({ ...self, spec }),
    edit: (spec) => cluster.api.patch(self, { spec }),
    status: (what, holds) =>
      until(`${what} in ${namespace}`, async () => {
        const { status, metadata } = await cluster.api.get(self);
        return status.observedGeneration === metadata.generation && holds(status) && status;
      }),
    ready(reason) {
      return this.status(reason, (status) => readyOf(status).reason === reason);
    },
    /** No Pods run in this cluster, so an environment with a workload gets no further than this. */
    applied() {
      return this.status('the revision', (one) => one.appliedRevision && !one.pendingRevision && !one.waitingSince);
    },
    writes: (since) =>
      cluster
        .audit()
        .filter((event) => isWrite(event) && event.user.username === METACONTROLLER_USER)
        .filter(
          (event) => event.objectRef?.namespace === namespace && Date.parse(event.requestReceivedTimestamp) >= since,
        )
        .map(({ verb, objectRef }) => `${verb} ${objectRef?.resource}/${objectRef?.name}`),
  };
}

const web = (labels, config) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: {
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: { containers: [{ name: 'web', image: 'nginx', envFrom: [{ configMapRef: { name: config } }] }] },
    },
  },
});

describe.concurrent('a ScheduledEnvironment', () => {
  it('holds an edit, heals to the held revision meanwhile, and rolls the edit out in its window', async () => {
    const env = await environmentIn('gated');
    const template = (version) => ({
      resources: [
        configMap('settings', { version }),
        configMap(`only-in-${version}`),
        {
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name: 'token', annotations: { 'cronresource.io/not-confidential': 'true' } },
          stringData: { token: version },
        },
        web({ app: 'web' }, 'settings'),
      ],
    });
    await env.create({ template: template('1') });
    await env.applied();
    const opens = secondsAhead(15);
    await env.edit({
      template: template('2'),
      schedules: [{ name: 'window', type: 'deploy', schedule: once(opens, '1m') }],
    });
    const held = await env.status('the hold', ({ pendingRevision }) => pendingRevision);
    expect(held.gate).toMatchObject({ open: false, rule: 'Schedules', setBy: 'window' });

    const first = await env.find('ConfigMap', 'settings');
    await cluster.api.delete(first);
    const healed = await until('the ConfigMap to return', () => env.find('ConfigMap', 'settings'));
    expect(healed.metadata.uid).not.toBe(first.metadata.uid);
    expect(healed.data).toEqual({ version: '1' });

    await sleep(2000);
    const quietFrom = Date.now();
    await cluster.api.patch(healed, { metadata: { labels: { provokes: 'a-sync' } } });
    await sleep(2000);
    expect(env.writes(quietFrom)).toEqual([]);

    const done = await env.applied();
    expect(Date.parse(done.appliedTime)).toBeGreaterThanOrEqual(opens);
    expect(done.appliedRevision).toBe(held.pendingRevision);
    expect(await env.find('ConfigMap', 'settings')).toMatchObject({
      data: { version: '2' },
      metadata: { uid: healed.metadata.uid },
    });
    expect(await env.find('ConfigMap', 'only-in-1')).toBeUndefined();
    await until(
      'the old revision to go',
      async () => !(await env.find('EnvironmentRevision', held.appliedRevision, apiVersion)),
    );
  });

  it('is not written again for values that the API server stores in another form', async () => {
    const env = await environmentIn('respelled');
    const resources = { requests: { cpu: 0.5, memory: '1024Mi' }, limits: {} };
    const container = { name: 'main', image: 'nginx', args: [], env: [{ name: 'EMPTY', value: '' }], resources };
    const tolerations = [{ key: 'spot', operator: 'Exists' }];
    const pod = { hostNetwork: false, nodeSelector: {}, tolerations, containers: [container] };
    const labels = { app: 'db' };
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '0.5Gi' } } };
    const spec = {
      selector: { matchLabels: labels },
      template: { metadata: { labels, creationTimestamp: null }, spec: pod },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
    };
    const job = { template: { spec: { ...pod, restartPolicy: 'Never' } } };
    const objects = [
      { apiVersion: 'apps/v1', kind: 'StatefulSet', spec },
      { apiVersion: 'batch/v1', kind: 'Job', spec: job },
      { apiVersion: 'v1', kind: 'Pod', spec: pod },
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', spec: claim },
      { apiVersion: 'v1', kind: 'Service', spec: { ports: [{ port: 80 }] } },
      configMap('empty'),
    ];
    await env.create({ template: { resources: objects } });
    await env.applied();
    await sleep(2000);
    const quietFrom = Date.now();
    await cluster.api.patch(env.ref('ConfigMap', 'empty'), { metadata: { labels: { provokes: 'a-sync' } } });
    await sleep(2000);
    expect(env.writes(quietFrom)).toEqual([]);
  });

  it('obeys a MaintenanceWindow as soon as it is created or edited', async () => {
    const env = await environmentIn('maintained');
    await env.create({ template: { state: configMap('settings', { version: '1' }) } });
    await env.ready('Deployed');
    const window = await cluster.api.create({
      apiVersion,
      kind: 'MaintenanceWindow',
      metadata: { name: 'rare' },
      spec: { namespaces: [env.namespace], schedule: once(secondsAhead(3600), '1m') },
    });
    await env.status('the window', ({ gate }) => gate.rule === 'MaintenanceWindow');
    await env.edit({ template: { state: configMap('settings', { version: '2' }) } });
    await env.ready('RolloutHeld');
    expect((await env.find('ConfigMap', 'settings')).data.version).toBe('1');
    await cluster.api.patch(window, { spec: { schedule: once(secondsAhead(2), '1m') } });
    await env.ready('Deployed');
    expect((await env.find('ConfigMap', 'settings')).data.version).toBe('2');
  });

  it('passes a paused window once, for someone who has the verb bypass across the cluster', async () => {
    const env = await environmentIn('frozen');
    const inNamespace = (args, as?) => cluster.kubectl(['-n', env.namespace, ...args], { as });
    await inNamespace([
      'create',
      'rolebinding',
      'all',
      '--clusterrole=cluster-admin',
      '--user=tenant',
      '--user=on-call',
    ]);
    await inNamespace([
      'create',
      'clusterrolebinding',
      'on-call',
      '--clusterrole=cronresource-gate-bypasser',
      '--user=on-call',
    ]);
    const template = (version) => ({ state: configMap('settings', { version }) });
    await env.create({ template: template('1') });
    await env.ready('Deployed');
    const spec = { namespaces: [env.namespace], paused: true, schedule: { cron: '* * * * *', scheduleWindow: '5m' } };
    await cluster.api.create({ apiVersion, kind: 'MaintenanceWindow', metadata: { name: 'freeze' }, spec });
    await env.status('the pause', ({ gate }) => gate.paused);
    await env.edit({ template: template('2') });
    expect((await env.ready('RolloutHeld')).pendingChanges).toEqual({ changed: ['ConfigMap/settings'] });

    const annotate = (as, annotation) => inNamespace(['annotate', '--overwrite', 'senv', 'app', annotation], as);
    await expect(annotate('tenant', 'cronresource.io/bypass-gate=please')).rejects.toThrow(/the right to bypass/);
    await annotate('on-call', 'cronresource.io/bypass-gate=INC-7');
    expect((await env.ready('Deployed')).bypass).toMatchObject({ reason: 'INC-7', state: 'Used' });
    await annotate('tenant', 'other=annotation');
    await annotate('tenant', 'cronresource.io/bypass-gate-');
    await env.edit({ template: template('3') });
    await env.ready('RolloutHeld');
    expect((await env.find('ConfigMap', 'settings')).data.version).toBe('2');
  });

  it('is destroyed when an opt-out ends, which an approver can approve and a requester cannot', async () => {
    const env = await environmentIn('opted-out');
    const inNamespace = (args, as?) => cluster.kubectl(['-n', env.namespace, ...args], { as });
    for (const role of ['requester', 'approver']) {
      await inNamespace(['create', 'rolebinding', role, `--clusterrole=cronresource-optout-${role}`, `--user=${role}`]);
    }
    const slot = secondsAhead(20);
    const optOutOptions = { allowOptOut: true, maxAllowedDuration: '1m', approval: { required: true } };
    await env.create({
      template: {
        resources: [configMap('settings'), configMap('data', {}, { annotations: { 'cronresource.io/keep': 'true' } })],
      },
      schedules: [{ name: 'down', type: 'destroy', schedule: once(slot), optOutOptions }],
    });
    const approval = { status: { approval: { approved: true } } };
    const spec = {
      targetRef: { kind: 'ScheduledEnvironment', name: 'app' },
      scheduleName: 'down',
      startTime: new Date(slot - 1000).toISOString(),
      duration: '9s',
    };
    const input = JSON.stringify({ ...env.ref('ScheduleOptOut', 'tonight', apiVersion), spec, ...approval });
    await cluster.kubectl(['create', '-f', '-'], { input, as: 'requester' });
    const approve = ['patch', 'optout', 'tonight', '--type=merge', '-p', JSON.stringify(approval)];
    await expect(inNamespace([...approve, '--subresource=status'], 'requester')).rejects.toThrow(/forbidden/);
    await expect(inNamespace(approve, 'requester')).rejects.toThrow(/forbidden/);
    await env.status('a pending opt-out', ({ optOuts }) => optOuts?.[0].state === 'Pending');
    await inNamespace([...approve, '--subresource=status'], 'approver');

    await env.status('the slot to be put off', ({ schedules }) => schedules[0].putOff);
    expect(await env.find('ConfigMap', 'settings')).toBeDefined();
    await env.ready('Destroyed');
    const deletions = cluster
      .audit()
      .filter(({ verb, objectRef }) => verb === 'delete' && objectRef?.namespace === env.namespace);
    expect(new Set(deletions.map(({ objectRef }) => objectRef?.name))).toEqual(new Set(['settings']));
    const lateness = Date.parse(deletions[0]?.requestReceivedTimestamp ?? '') - (slot + 8000);
    expect(lateness).toBeGreaterThanOrEqual(0);
    // Well below the resync period, so it was the hook's own timer that ended it.
    expect(lateness).toBeLessThan(10_000);

    await sleep(2000);
    const quietFrom = Date.now();
    await cluster.api.patch(env.ref('ConfigMap', 'data'), { data: { written: 'by its user' } });
    await sleep(2000);
    expect(env.writes(quietFrom)).toEqual([]);
  });

  it('is deployed after its destroy by an opt-out with wake, and destroyed again when that ends', async () => {
    const env = await environmentIn('woken');
    await env.create({
      template: { resources: [configMap('settings')] },
      schedules: [
        { name: 'down', type: 'destroy', schedule: once(secondsAhead(5)), optOutOptions: { allowOptOut: true } },
      ],
    });
    await env.ready('Destroyed');
    const spec = { targetRef: { kind: 'ScheduledEnvironment', name: 'app' }, scheduleName: 'down', duration: '15s' };
    const request = (name, more = {}) =>
      cluster.api.create({ ...env.ref('ScheduleOptOut', name, apiVersion), spec: { ...spec, ...more } });

    const late = await request('too-late');
    const unchanged = await env.status('the opt-out without wake', ({ optOuts }) => optOuts?.length === 1);
    expect([readyOf(unchanged).reason, await env.find('ConfigMap', 'settings')]).toEqual(['Destroyed', undefined]);
    await cluster.api.delete(late);

    await request('demo', { wake: true });
    const { optOuts } = await env.ready('Deployed');
    const demo = optOuts.find(({ name }) => name === 'demo');
    expect(demo).toMatchObject({ state: 'Active', wake: true });
    expect(await env.find('ConfigMap', 'settings')).toBeDefined();

    await env.ready('Destroyed');
    expect(await env.find('ConfigMap', 'settings')).toBeUndefined();
    expect(env.writes(Date.parse(demo.endTime))).toContain('delete configmaps/settings');
  });

  it('reports a refused rollout, and prunes only once it has gone through', async () => {
    const env = await environmentIn('refused');
    const template = (app, config) => ({ resources: [web({ app }, config), configMap(config)] });
    await env.create({ template: template('one', 'old') });
    await env.applied();
    await env.edit({ template: template('two', 'new') });
    expect(readyOf(await env.ready('RolloutRefused'))).toMatchObject({
      status: 'False',
      message: expect.stringContaining('Deployment.apps/web'),
    });
    expect(await env.find('ConfigMap', 'old')).toBeDefined();
    await cluster.api.delete(env.ref('Deployment', 'web', 'apps/v1'));
    await env.applied();
    expect(await env.find('ConfigMap', 'old')).toBeUndefined();
  });

  it("puts lists in the template's order, and starts no Pod from half a list", async () => {
    const env = await environmentIn('ordered');
    const labels = { app: 'web' };
    const podOf = (names) => ({
      initContainers: names.map((name) => ({ name, image: 'busybox' })),
      containers: [
        {
          name: 'web',
          image: 'nginx',
          env: names.map((name) => ({ name, value: '1' })),
          volumeMounts: names.toSorted().map((name) => ({ name, mountPath: `/${name}` })),
        },
      ],
      volumes: names.map((name) => ({ name, emptyDir: {} })),
    });
    const kinds = ['Deployment', 'StatefulSet', 'DaemonSet'];
    const template = (names) => ({
      resources: kinds.map((kind) => ({
        apiVersion: 'apps/v1',
        kind,
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podOf(names) } },
      })),
    });
    await env.create({ template: template(['migrate']) });
    await env.applied();
    await env.edit({ template: template(['wait', 'migrate']) });
    await env.applied();
    const [deployment, ...others] = await Promise.all(kinds.map((kind) => env.find(kind, 'app', 'apps/v1')));
    for (const { spec } of [deployment, ...others])
      expect(spec.template.spec).toMatchObject(podOf(['wait', 'migrate']));
    expect(deployment.spec.paused).toBeUndefined();
    expect(others.map(({ spec }) => spec.updateStrategy)).toMatchObject([
      { type: 'RollingUpdate', rollingUpdate: { partition: 0 } },
      { type: 'RollingUpdate' },
    ]);
    const started = await until('the new ReplicaSet', async () => {
      const sets = await cluster.api.list({ apiVersion: 'apps/v1', kind: 'ReplicaSet' }, { namespace: env.namespace });
      const lists = sets.map(({ spec }) => spec.template.spec.initContainers.map(({ name }) => name).join());
      return lists.includes('wait,migrate') && lists;
    });
    expect(started.sort()).toEqual(['migrate', 'wait,migrate']);
  });

  it('removes the defaults that a new value forbids', async () => {
    const env = await environmentIn('defaulted');
    const workload = (kind, spec, pod = {}) => {
      const base = web({ app: kind.toLowerCase() }, 'settings');
      Object.assign(base.spec.template.spec, pod);
      return { ...base, kind, spec: { ...base.spec, ...spec } };
    };
    const service = (name, spec) => ({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: { ports: [{ port: 80 }], ...spec },
    });
    const local = { type: 'LoadBalancer', externalTrafficPolicy: 'Local', sessionAffinity: 'ClientIP' };
    const first = [
      workload('Deployment', {}, { serviceAccountName: 'old', volumes: [{ name: 'data' }] }),
      workload('StatefulSet', {}),
      service('inside', local),
      service('alias', {}),
    ];
    const second = [
      workload(
        'Deployment',
        { strategy: { type: 'Recreate' } },
        { volumes: [{ name: 'data', configMap: { name: 'a' } }] },
      ),
      workload('StatefulSet', { updateStrategy: { type: 'OnDelete' } }),
      service('inside', { type: 'ClusterIP' }),
      service('alias', { type: 'ExternalName', externalName: 'example.com' }),
    ];
    await env.create({ template: { resources: first } });
    await env.applied();
    await env.edit({ template: { resources: second } });
    await env.applied();
    const { spec } = await env.find('Deployment', 'web', 'apps/v1');
    expect([spec.strategy, spec.template.spec.serviceAccountName]).toEqual([{ type: 'Recreate' }, undefined]);
    await env.edit({ template: { resources: first } });
    await env.applied();
  });

  it('keeps the replicas of a Deployment when an autoscaler is added', async () => {
    const env = await environmentIn('autoscaled');
    const six = web({ app: 'web' }, 'settings');
    Object.assign(six.spec, { replicas: 6 });
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
    const hpa = {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      spec: { scaleTargetRef, maxReplicas: 9 },
    };
    await env.create({ template: { resources: [six] } });
    await env.applied();
    await env.edit({ template: { resources: [six, hpa] } });
    await env.applied();
    expect((await env.find('Deployment', 'web', 'apps/v1')).spec.replicas).toBe(6);
  });

  it('is stalled when its Deployment passes the progress deadline', async () => {
    const env = await environmentIn('stalled');
    const slow = web({ app: 'web' }, 'settings');
    Object.assign(slow.spec, { progressDeadlineSeconds: 2 });
    await env.create({ template: { state: slow } });
    const { conditions } = await env.ready('RolloutFailed');
    expect(conditions).toContainEqual(expect.objectContaining({ type: 'Stalled', status: 'True' }));
  });

  it('gives an object that is kept always a second owner behind a closed gate, and leaves it behind', async () => {
    const env = await environmentIn('outlived');
    const template = (annotations?) => ({ resources: [configMap('data', {}, { annotations }), configMap('cache')] });
    await env.create({ template: template() });
    await env.ready('Deployed');
    const schedules = [{ name: 'window', type: 'deploy', schedule: once(secondsAhead(3600), '1m') }];
    await env.edit({ template: template({ 'cronresource.io/keep': 'always' }), schedules });
    await until('the owner', async () => (await env.find('ConfigMap', 'data')).metadata.ownerReferences.length === 2);
    await cluster.api.delete(env.ref('ScheduledEnvironment', 'app', apiVersion));
    await until('the rest to go', async () => !(await env.find('ConfigMap', 'cache')));
    await until('one owner', async () => (await env.find('ConfigMap', 'data')).metadata.ownerReferences.length === 1);
  });

  it('writes to no object while its spec is invalid or its template is missing', async () => {
    const env = await environmentIn('mistaken');
    const service = { apiVersion: 'v1', kind: 'Service', spec: { ports: [{ port: 80 }] } };
    await env.create({
      template: { resources: [web({ app: 'web' }, 'settings'), configMap('settings', { a: '1' }), service] },
    });
    await env.applied();
    await sleep(1000);
    const from = Date.now();
    await env.edit({ schedules: [{ name: 'down', type: 'destroy', schedule: { cron: '61 * * * *' } }] });
    await env.ready('InvalidSpec');
    await env.edit({ schedules: null, template: { resources: null, objectReference: { objectName: 'absent' } } });
    await env.ready('TemplateNotFound');
    expect(new Set(env.writes(from))).toEqual(new Set(['update scheduledenvironments/app']));
  });

  it('runs tasks once and in order, in Pods that the restricted profile admits', async () => {
    const env = await environmentIn('workflow');
    await cluster.kubectl(['label', 'namespace', env.namespace, 'pod-security.kubernetes.io/enforce=restricted']);
    const tasks = [
      { name: 'ping', http: { endpoint: 'http://shop/warm' } },
      { name: 'report', job: { template: { spec: { containers: [{ name: 'main', image: 'busybox' }] } } } },
      { name: 'never', http: { endpoint: 'http://shop/done' } },
    ];
    const schedule = { scheduleType: 'ImmediatelyOnce' };
    await env.create({ schedules: [{ name: 'warm', type: 'workflows', schedule, workflows: { tasks } }] });
    const running = async (index) => {
      const status = await env.status(
        `task ${index}`,
        ({ schedules }) => schedules[0].run.tasks[index].state === 'Running',
      );
      return env.find('Job', status.schedules[0].run.tasks[index].job, 'batch/v1');
    };
    const podOf = (job) => cluster.api.create({ ...env.ref('Pod', job.metadata.name), spec: job.spec.template.spec });
    const ping = await running(0);
    await podOf(ping);
    await cluster.finish(ping);
    const report = await running(1);
    await expect(podOf(report)).rejects.toThrow(/PodSecurity/);
    await cluster.finish(report, 'Failed');
    const status = await env.status('the failure', ({ schedules }) => schedules[0].run.outcome === 'Failed');
    expect(status.schedules[0].run.tasks.map(({ state }) => state)).toEqual(['Succeeded', 'Failed', 'Skipped']);
    expect(new Set(env.writes(0).filter((write) => write.includes('jobs/')))).toEqual(
      new Set([ping, report].map(({ metadata }) => `create jobs/${metadata.name}`)),
    );
  });

  it.each([
    [{ schedules: [{ name: 'a', type: 'deploy', schedule: {} }] }, /template is required/],
    [{ schedules: [{ name: 'a', type: 'workflows', schedule: {} }] }, /workflows is required/],
    [
      { schedules: [{ name: 'a', type: 'workflows', schedule: {}, workflows: { tasks: [{ name: 'b' }] } }] },
      /either job or http/,
    ],
    [
      {
        template: { state: configMap('a') },
        schedules: ['deploy', 'destroy'].map((type) => ({ name: 'a', type, schedule: {} })),
      },
      /Duplicate value/,
    ],
  ])('is refused at apply for a contradiction (%#)', async (spec, message) => {
    const metadata = { name: 'wrong', namespace: 'default' };
    await expect(cluster.api.create({ apiVersion, kind: 'ScheduledEnvironment', metadata, spec })).rejects.toThrow(
      message,
    );
  });
});
