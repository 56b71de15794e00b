/** MaintenanceWindows that pause Deployments, with the real override controller, admission and field managers. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pauseOnCreatePolicy } from '../../src/install/gate-policies.ts';
import { cronresourceCommand, openCrd, run, startCluster, until } from './support/index.ts';

const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };
const OPEN = { cron: '* * * * *', scheduleWindow: '1h' };
const CLOSED = { scheduleType: 'Once', startTime: '2099-01-01T00:00:00Z', scheduleWindow: '1h' };
const ALWAYS = { dates: ['01-01..12-31'] };

let cluster;
beforeAll(async () => {
  cluster = await startCluster({
    overrides: true,
    overridesFlags: ['--target-kinds', 'Deployment,GitRepo'],
    apiServerFlags: [
      '--feature-gates=MutatingAdmissionPolicy=true',
      '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
    ],
  });
});
afterAll(() => cluster?.stop());

const deployment = (namespace, name = 'web', spec = {}, metadata = {}) => ({
  ...DEPLOYMENT,
  metadata: { name, namespace, ...metadata },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers: [{ name: 'main', image: 'web:1' }] } },
    ...spec,
  },
});

const window = (namespace, spec, name = namespace) => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind: 'MaintenanceWindow',
  metadata: { name },
  spec: { namespaces: [namespace], targetRefs: [{ ...DEPLOYMENT, labelSelector: {} }], ...spec },
});

const reschedule = (object, schedule) =>
  cluster.api.patch(object, { spec: { schedule: { cron: null, scheduleType: null, startTime: null, ...schedule } } });
const isPaused = async (object) => Boolean((await cluster.api.get(object)).spec.paused);
const becomes = (object, paused) =>
  until(`${object.metadata.name} to have paused=${paused}`, async () => (await isPaused(object)) === paused);
const reports = (object, phase, targets = {}) =>
  until(`${object.metadata.name} to be ${phase}`, async () => {
    const { status, metadata } = await cluster.api.get(object);
    expect(status).toMatchObject({ phase, targets: { phase, observedGeneration: metadata.generation, ...targets } });
    expect(status.conditions[0]).toMatchObject({
      type: 'Ready',
      status: 'True',
      observedGeneration: metadata.generation,
    });
    return true;
  });

/** The answer to a dry run: `admitted`, or the message of the refusal. */
const tryCreate = (object, as?) =>
  cluster.kubectl(['create', '--dry-run=server', '-f', '-'], { input: JSON.stringify(object), as }).then(
    () => 'admitted',
    ({ message }) => message,
  );
/** Admission reads the windows from a cache of its own, so an answer may come a moment after the status. */
const answers = (object, text) =>
  until(`the answer "${text}"`, async () => expect(await tryCreate(object)).toContain(text) ?? true);

async function heldDeployment(name, spec = {}) {
  const web = await cluster.api.create(deployment(await cluster.namespace(name)));
  const gate = await cluster.api.create(window(name, { schedule: CLOSED, ...spec }));
  await reports(gate, 'Closed', { held: 1 });
  return { web, gate };
}

const grant = (user, name, rules) =>
  cluster.apply([
    { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name }, rules },
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRoleBinding',
      metadata: { name },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name },
      subjects: [{ kind: 'User', name: user }],
    },
  ]);
const PATCH_DEPLOYMENTS = { apiGroups: ['apps'], resources: ['deployments'], verbs: ['get', 'patch'] };
const cli = async (...words) => {
  const [program, ...args] = await cronresourceCommand(...words, '--kubeconfig', cluster.kubeconfig);
  return run(program, args);
};

describe.concurrent('a window', () => {
  test('opens and closes on time, and puts the field back', async () => {
    const { web, gate } = await heldDeployment('on-time');
    expect(await isPaused(web)).toBe(true);
    expect(await cli('why', 'deployment/web', '-n', 'on-time')).toContain('MaintenanceWindow on-time holds it');
    const seen = [];
    await cluster.api.watch(DEPLOYMENT, { namespace: 'on-time' }, (_, object) =>
      seen.push({ object, time: Date.now() }),
    );
    const start = Math.ceil(Date.now() / 1000) * 1000 + 3000;
    await reschedule(gate, { scheduleType: 'Once', startTime: new Date(start).toISOString(), scheduleWindow: '20s' });
    const resumed = await until('the opening', () => seen.find(({ object }) => !object.spec.paused));
    expect(resumed.time).toBeGreaterThanOrEqual(start);
    expect(resumed.object.spec).toEqual(web.spec);
    expect(resumed.object.metadata.annotations).toBeUndefined();
    const closed = await until('the closing', () =>
      seen.slice(seen.indexOf(resumed)).find(({ object }) => object.spec.paused),
    );
    expect(closed.time).toBeGreaterThanOrEqual(start + 20_000);
  });

  test('refuses to create or resume an object behind its closed gate, unless the object waits', async () => {
    const { web, gate } = await heldDeployment('admission');
    await answers(deployment('admission', 'new'), 'the MaintenanceWindow admission is closed until 2099-01-01');
    await expect(cluster.kubectl(['rollout', 'resume', 'deployment/web', '-n', 'admission'])).rejects.toThrow(
      'must stay paused',
    );
    await cluster.kubectl(['set', 'image', 'deployment/web', 'main=web:2', '-n', 'admission']);
    await cluster.apply(
      deployment('admission', 'new', { paused: true }, { annotations: { 'cronresource.io/held': 'true' } }),
    );
    await cluster.apply(deployment('admission', 'stopped', { paused: true }));
    await reports(gate, 'Closed', { held: 2, pausedByOthers: 1 });
    await reschedule(gate, OPEN);
    await reports(gate, 'Open', { held: 0, pausedByOthers: 1 });
    expect(
      await Promise.all([web, deployment('admission', 'new'), deployment('admission', 'stopped')].map(isPaused)),
    ).toEqual([false, false, true]);
    await answers(deployment('admission', 'another'), 'admitted');
  });

  test('admits by the same rules as the gate: selectors, other windows, priorities and freezes', async () => {
    const namespace = await cluster.namespace('rules');
    await cluster.kubectl(['label', 'namespace', namespace, 'stage=prod']);
    const labelled = (labels) => deployment(namespace, 'new', {}, { labels });
    const targetRefs = (labelSelector) => [{ ...DEPLOYMENT, labelSelector }];
    const matchExpressions = [
      { key: 'tier', operator: 'NotIn', values: ['tools'] },
      { key: 'app', operator: 'Exists' },
    ];
    await cluster.apply([
      window(
        namespace,
        {
          schedule: CLOSED,
          namespaceSelector: { matchLabels: { stage: 'prod' } },
          targetRefs: targetRefs({ matchExpressions }),
        },
        'rules-closed',
      ),
      window(namespace, { schedule: CLOSED, namespaceSelector: { matchLabels: { stage: 'test' } } }, 'rules-elsewhere'),
      window(namespace, { schedule: OPEN, targetRefs: targetRefs({ matchLabels: { app: 'equal' } }) }, 'rules-equal'),
      window(
        namespace,
        { schedule: OPEN, priority: -1, targetRefs: targetRefs({ matchLabels: { app: 'lower' } }) },
        'rules-lower',
      ),
      window(namespace, { freeze: ALWAYS, selector: { matchLabels: { frozen: 'yes' } } }, 'rules-freeze'),
    ]);
    await answers(labelled({ app: 'equal', frozen: 'yes' }), 'rules-freeze is closed');
    await answers(labelled({ app: 'lower' }), 'rules-closed is closed');
    await answers(labelled({ app: 'equal' }), 'admitted');
    await answers(labelled({ app: 'other', tier: 'tools' }), 'admitted');
    await answers(labelled(undefined), 'admitted');
  });

  test('keeps a pause that a server-side apply declares while the object is held, and resumes one whose annotation was removed', async () => {
    const { web, gate } = await heldDeployment('managers');
    await cluster.kubectl(['annotate', 'deployment/web', 'cronresource.io/held-', '-n', 'managers']);
    await until('the record', async () => (await cluster.api.get(web)).metadata.annotations?.['cronresource.io/held']);
    await reschedule(gate, OPEN);
    await becomes(web, false);
    await reschedule(gate, CLOSED);
    await becomes(web, true);
    const input = JSON.stringify(deployment('managers', 'web', { paused: true }));
    await cluster.kubectl(['apply', '--server-side', '--field-manager=git', '-f', '-'], { input });
    await reschedule(gate, OPEN);
    await reports(gate, 'Open', { pausedByOthers: 1 });
    expect(await isPaused(web)).toBe(true);
  });

  test('is bypassed only with the right, and an Event names the user', async () => {
    const { web } = await heldDeployment('bypass');
    await grant('dana', 'dana-deploys', [PATCH_DEPLOYMENTS]);
    const bypass = () =>
      cli('bypass', 'deployment/web', '-n', 'bypass', '--reason', 'INC-4711', '--for', '1h', '--as', 'dana');
    await expect(bypass()).rejects.toThrow('cronresource-gate-bypasser');
    await cluster.kubectl([
      'create',
      'clusterrolebinding',
      'on-call',
      '--clusterrole=cronresource-gate-bypasser',
      '--user=dana',
    ]);
    expect(await until('the right to take effect', bypass)).toContain('Its gate is open.');
    expect(await isPaused(web)).toBe(false);
    const events = await cluster.api.list({ apiVersion: 'v1', kind: 'Event' }, { namespace: 'bypass' });
    expect(events).toMatchObject([
      { reason: 'GateBypassed', involvedObject: { name: 'web' }, message: expect.stringMatching(/^dana .*INC-4711$/) },
    ]);
    const metadata = {
      labels: { 'cronresource.io/bypass-until': `4000000000.${web.metadata.uid}` },
      annotations: { 'cronresource.io/bypassed-by': 'erin' },
    };
    await expect(
      cluster.kubectl(['patch', 'deployment/web', '-n', 'bypass', '--type=merge', '-p', JSON.stringify({ metadata })], {
        as: 'dana',
      }),
    ).rejects.toThrow('your user name, dana');
    await cli('bypass', 'deployment/web', '-n', 'bypass', '--undo', '--as', 'dana');
    await becomes(web, true);
  });

  test('needs an author who may patch its targets', async () => {
    await grant('alex', 'alex-windows', [
      { apiGroups: ['cronresource.io'], resources: ['maintenancewindows'], verbs: ['create'] },
    ]);
    const environments = [{ apiVersion: 'cronresource.io/v1alpha1', kind: 'ScheduledEnvironment', labelSelector: {} }];
    const by = (spec) => tryCreate(window('author', { schedule: CLOSED, ...spec }), 'alex');
    await until('the refusal', async () =>
      (await by({})).includes('you lack the right to patch deployments.apps across the cluster'),
    );
    expect(await by({ targetRefs: undefined })).toBe('admitted');
    expect(await by({ targetRefs: environments })).toBe('admitted');
    expect(
      await by({ targetRefs: [{ apiVersion: 'fleet.cattle.io/v1alpha1', kind: 'Cluster', name: 'a' }] }),
    ).toContain('is not enabled');
    await grant('alex', 'alex-deploys', [PATCH_DEPLOYMENTS]);
    await until('the admission', async () => (await by({})) === 'admitted');
  });

  test('is not ready while a target cannot be paused', async () => {
    const web = await cluster.api.create(deployment(await cluster.namespace('refused')));
    const targetRefs = [{ ...DEPLOYMENT, name: web.metadata.name, patch: { spec: { halted: true } } }];
    const gate = await cluster.api.create(window('refused', { schedule: CLOSED, targetRefs }));
    const ready = await until('the problem', async () =>
      (await cluster.api.get(gate)).status.conditions.find(({ reason }) => reason === 'TargetRefused'),
    );
    expect(ready.message).toMatch(/Deployment.apps\/refused\/web: it could not be paused: .*halted/s);
    // The API server's answer quotes the whole Deployment, and everyone who may view can read a window's status.
    expect(ready.message).toMatch(/could not be paused: strict decoding error/);
  });
});

test('keeps a gate closed if its window is deleted while the override controller is down, and has a way out meanwhile', async () => {
  const [{ web, gate }, urgent] = await Promise.all([heldDeployment('outage'), heldDeployment('urgent')]);
  await cluster.overrides.kill();
  await cluster.api.delete(gate);
  const labels = { 'cronresource.io/bypass-until': `4000000000.${urgent.web.metadata.uid}` };
  await cluster.api.patch(urgent.web, {
    metadata: { labels, annotations: { 'cronresource.io/bypassed-by': 'admin' } },
    spec: { paused: false },
  });
  await cluster.overrides.start();
  await until('the wait for a rename', async () =>
    (await cluster.api.get(web)).metadata.annotations['cronresource.io/held'].includes('holdUntil'),
  );
  await reports(urgent.gate, 'Closed', { bypassed: 1, held: 0 });
  expect([await isPaused(web), await isPaused(urgent.web)]).toEqual([true, false]);
});

test('pauses a new object as it is created, where the cluster has MutatingAdmissionPolicies', async () => {
  const { gate } = await heldDeployment('mutating');
  await cluster.apply(pauseOnCreatePolicy('v1beta1'));
  await answers(deployment('mutating', 'probe'), 'admitted');
  const plain = await cluster.api.create(deployment('mutating', 'plain'));
  expect(plain).toMatchObject({ metadata: { generation: 1 }, spec: { paused: true } });
  const declared = deployment('mutating', 'declared', { paused: false }, { annotations: { note: 'kept' } });
  await cluster.kubectl(['apply', '--server-side', '-f', '-'], { input: JSON.stringify(declared) });
  await reports(gate, 'Closed', { held: 3 });
  await reschedule(gate, OPEN);
  await Promise.all([becomes(plain, false), becomes(declared, false)]);
  expect((await cluster.api.get(declared)).metadata.annotations).toEqual({ note: 'kept' });
});

test("admission knows the pause fields of Flux's, Fleet's and Argo CD's kinds", async () => {
  // Without the admission of authors, because this install has not enabled the kinds.
  await cluster.kubectl(['delete', 'validatingadmissionpolicybinding', 'cronresource-patch-1']);
  const kinds = [
    ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', {}, { suspend: true }],
    ['fleet.cattle.io/v1alpha1', 'Cluster', {}, { paused: true }],
    [
      'argoproj.io/v1alpha1',
      'Application',
      { syncPolicy: { automated: {} } },
      { syncPolicy: { automated: { enabled: false } } },
    ],
    ['argoproj.io/v1alpha1', 'Application', { syncPolicy: {} }, { syncPolicy: {} }],
  ] as const;
  await cluster.apply(
    kinds.slice(0, 3).map(([apiVersion, kind]) => openCrd(apiVersion, kind, `${kind.toLowerCase()}s`)),
  );
  const namespace = await cluster.namespace('tools');
  const targetRefs = kinds.map(([apiVersion, kind]) => ({ apiVersion, kind, labelSelector: {} }));
  await until('the window', () => cluster.api.create(window(namespace, { schedule: CLOSED, targetRefs })));
  for (const [apiVersion, kind, spec, paused] of kinds) {
    const input = JSON.stringify({ apiVersion, kind, metadata: { name: 'a', namespace }, spec });
    await until(`a paused ${kind}`, async () => {
      const stored = JSON.parse(
        await cluster.kubectl(['create', '--dry-run=server', '-o', 'json', '-f', '-'], { input }),
      );
      return expect(stored.spec).toEqual(paused) ?? true;
    });
  }
  const { status } = await cluster.api.get(window(namespace, {}));
  expect(status.targets.problems.map(({ reason }) => reason)).toEqual(Array(3).fill('KindNotEnabled'));
});

test('reports an enabled kind that the cluster does not serve, until it does', async () => {
  const type = { apiVersion: 'fleet.cattle.io/v1alpha1', kind: 'GitRepo' };
  const rules = [{ apiGroups: ['fleet.cattle.io'], resources: ['gitrepos'], verbs: ['list', 'watch'] }];
  await grant('system:serviceaccount:cronresource-system:cronresource-overrides', 'read-gitrepos', rules);
  await cluster.overrides.restart();
  const gate = await cluster.api.create(window('unserved', { schedule: CLOSED, targetRefs: [{ ...type, name: 'a' }] }));
  await until('the problem', async () => (await cluster.api.get(gate)).status.conditions[0].message.includes('404'));
  await cluster.apply(openCrd(type.apiVersion, type.kind, 'gitrepos'));
  await reports(gate, 'Closed');
});
