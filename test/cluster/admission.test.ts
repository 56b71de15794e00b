import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installation } from '../../src/install/installation.ts';
import { parseKinds } from '../../src/install/kind-list.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { type Cluster, METACONTROLLER_USER, startCluster, until } from './support/index.ts';

const RBAC = 'rbac.authorization.k8s.io';
const OURS = 'cronresource.io';
const namespace = 'shop';
// Enough kinds that the checks are split over two policies.
const widgets = Array.from({ length: 14 }, (_, n) => `Widget${n}.example.com/v1:widget${n}s:Namespaced`).join();

let cluster: Cluster;
let serial = 0;

const rule = (group, resources, verbs) => ({ apiGroups: [group], resources, verbs });
const ALL_OF_OURS = rule(OURS, ['*'], ['*']);

/** A new user with these rules or this ClusterRole, in one namespace or, with null, in all. */
async function user(rights, where: string | null = namespace) {
  const name = `user-${++serial}`;
  const role = typeof rights === 'string' ? rights : name;
  if (role === name) {
    await cluster.api.create({ apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name }, rules: rights });
  }
  await cluster.api.create({
    apiVersion: `${RBAC}/v1`,
    kind: where ? 'RoleBinding' : 'ClusterRoleBinding',
    metadata: { name, namespace: where ?? undefined },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
    subjects: [{ kind: 'User', name }],
  });
  await until(`the rights of ${name}`, () => may(name, `get cronresources.${OURS}`, where ?? namespace));
  return name;
}

const may = (as, what, where = namespace) =>
  cluster.kubectl(['auth', 'can-i', ...what.split(' '), '-n', where], { as }).then(
    () => true,
    (error) => (error.stdout.startsWith('no') ? false : Promise.reject(error)),
  );

const ours = (kind, spec, where = namespace) => ({
  apiVersion: `${OURS}/v1alpha1`,
  kind,
  metadata: { name: `object-${++serial}`, namespace: kind === 'ClusterCronResource' ? undefined : where },
  spec,
});
const create = (as, object, ...flags) =>
  cluster.kubectl(['create', '-f', '-', ...flags], { as, input: JSON.stringify(object) });
const dryRun = (as, object) => create(as, object, '--dry-run=server');
const patch = (as, { kind, metadata }, body, ...flags) =>
  cluster.kubectl(
    ['patch', kind, metadata.name, '-n', namespace, '--type=merge', '-p', JSON.stringify(body), ...flags],
    { as },
  );

const configMap = { apiVersion: 'v1', kind: 'ConfigMap' };
const labels = { app: 'web' };
const pod = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web' }] } };
const deployment = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  spec: { replicas: 3, selector: { matchLabels: labels }, template: pod },
};
const never = { cron: '0 0 30 2 *' };
const now = { scheduleType: 'ImmediatelyOnce' };
const run = (template, schedule: object = never) => ours('CronResource', { schedule, template });
const clusterRun = (template, schedule: object = never) => ours('ClusterCronResource', { schedule, template });
const reference = { objectReference: { objectName: 'shared' } };
const tasks = [{ name: 'ping', http: { endpoint: 'http://shop/warm' } }];
const workflows = [{ name: 'warm', type: 'workflows', schedule: never, workflows: { tasks } }];
const web = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
const override = (effect, target: object = web) => ours('ResourceOverride', { targetRefs: [target], ...effect });
const scaling = (effect, schedule: object = never) =>
  ours('ScheduledScaling', { schedule: { ...schedule, duration: '1h' }, targetRefs: [web], ...effect });

const childrenOf = (parent, type) =>
  cluster.api.list(type, { labelSelector: `cronresource.io/parent=${parent.metadata.name}` });
const appears = (parent, type) => until(`a ${type.kind}`, async () => (await childrenOf(parent, type))[0]);

let tenant: string;
let editor: string;

beforeAll(async () => {
  cluster = await startCluster({
    overrides: true,
    metacontroller: false,
    audit: [{ level: 'Metadata', users: [METACONTROLLER_USER] }],
    apiServerFlags: ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement'],
  });
  // All of this file runs with Metacontroller under the narrow role, bound as docs/security.md says.
  await cluster.kubectl(['delete', 'clusterrolebinding', 'metacontroller']);
  await cluster.kubectl([
    ...['create', 'clusterrolebinding', 'metacontroller', '--clusterrole=cronresource-metacontroller'],
    '--serviceaccount=metacontroller:metacontroller',
  ]);
  await cluster.metacontroller.start();
  await cluster.namespace(namespace);
  tenant = await user([ALL_OF_OURS, rule('', ['configmaps'], ['create'])]);
  editor = await user('edit');
  await until('the policies', () =>
    dryRun(tenant, run({ state: deployment })).then(
      () => false,
      () => true,
    ),
  );
});
afterAll(() => cluster?.stop());

describe('a tenant with every right on our kinds, who may create ConfigMaps alone', () => {
  test('gets a ConfigMap', async () => {
    const parent = run({ state: configMap }, now);
    await create(tenant, parent);
    expect((await appears(parent, configMap)).metadata.namespace).toBe(namespace);
  });

  const revision = { takenTime: '2027-01-01T00:00:00Z', generation: 1, objects: '' };
  test.each([
    ['in state', run({ state: deployment }), 'create deployments.apps in shop'],
    [
      'last of 500 resources',
      run({ resources: [...Array(499).fill(configMap), deployment] }),
      'create deployments.apps',
    ],
    ['by referring to a template', run(reference), 'create secrets in shop'],
    ['by writing a template', ours('CronResourceTemplate', { state: configMap }), 'create secrets in shop'],
    ["through a template's schedules", ours('CronResourceTemplate', { schedules: workflows }), 'create secrets'],
    ['through an environment', ours('ScheduledEnvironment', { template: { state: deployment } }), 'create deployments'],
    ["through an environment's template", ours('ScheduledEnvironment', { template: reference }), 'create secrets'],
    ['through a workflow', ours('ScheduledEnvironment', { schedules: workflows }), 'create jobs.batch in shop'],
    ['by forging a revision', ours('EnvironmentRevision', revision), 'create secrets in shop'],
    ['through an override', override({ patch: { spec: { paused: true } } }), 'patch deployments.apps in shop'],
    ['through another version', override({ replicas: 0 }, { ...web, apiVersion: 'apps/v9' }), 'patch deployments.apps'],
    ['through scaling', scaling({ replicas: 0 }), 'patch deployments.apps in shop'],
  ])('gets nothing else %s', async (_, object, right) => {
    await expect(dryRun(tenant, object)).rejects.toThrow(`you lack the right to ${right}`);
    if (object.kind !== 'EnvironmentRevision') expect(await dryRun(editor, object)).toContain('created');
  });

  test('gets no Job by writing a workflow into the status of an environment', async () => {
    const parent = ours('ScheduledEnvironment', { template: { state: configMap } });
    await create(tenant, parent);
    const status = { takenFromTemplate: { generation: 1, rules: { schedules: workflows } } };
    await expect(patch(tenant, parent, { status }, '--subresource=status')).rejects.toThrow('create jobs.batch');
  });

  test('cannot store a kind that is off, to wait for the day that it is enabled', async () => {
    const state = { apiVersion: `${RBAC}/v1`, kind: 'RoleBinding' };
    await expect(dryRun(tenant, run({ state }))).rejects.toThrow(`RoleBinding.${RBAC}/v1 is not enabled; an operator`);
    await expect(dryRun(tenant, override({ replicas: 0 }, { ...web, kind: 'DaemonSet' }))).rejects.toThrow(
      '--target-kinds',
    );
  });

  test.each([
    ['a key that becomes `kind`', { ...configMap, '${vars.key}': 'Secret' }],
    ['another namespace', { ...configMap, metadata: { namespace: 'default' } }],
    ['a placeholder that becomes another namespace', { ...configMap, metadata: { namespace: '${vars.where}' } }],
  ])('is stopped by the hook with %s', async (_, state) => {
    const variables = [
      { name: 'key', value: 'kind' },
      { name: 'where', value: 'default' },
    ];
    const parent = ours('CronResource', { schedule: now, template: { state }, variables });
    await create(tenant, parent);
    expect(await until('a phase', async () => (await cluster.api.get(parent)).status.phase)).toBe('Invalid');
    expect([
      ...(await childrenOf(parent, configMap)),
      ...(await childrenOf(parent, { ...configMap, kind: 'Secret' })),
    ]).toEqual([]);
  });

  test('uses a template whose kinds are declared, and gets no other kind from it', async () => {
    const shared = ours('CronResourceTemplate', { kinds: ['ConfigMap'], versions: [{ name: 'a', state: configMap }] });
    const refer = (kinds) => run({ objectReference: { objectName: shared.metadata.name, kinds } }, now);
    await create(tenant, shared);
    const parent = refer(['ConfigMap.v1']);
    await create(tenant, parent);
    await appears(parent, configMap);
    await until('the version', async () => (await cluster.api.get(parent)).status.templateVersion.version === 'a');
    await expect(dryRun(tenant, refer(['ConfigMap', 'Secret']))).rejects.toThrow('create secrets in shop');
    await expect(dryRun(tenant, refer(['DaemonSet.apps/v1']))).rejects.toThrow('create daemonsets.apps');
    await expect(dryRun(editor, refer(['RoleBinding']))).rejects.toThrow('RoleBinding, which is not enabled');
    const edit = (as, spec) => patch(as, shared, { spec });
    await expect(edit(tenant, { kinds: null })).rejects.toThrow('create secrets');
    const versions = (state) => ({ versions: [{ name: 'a', state }] });
    await expect(edit(editor, versions({ apiVersion: `${RBAC}/v1`, kind: 'Role' }))).rejects.toThrow('not enabled');

    await edit(editor, { kinds: null, ...versions(deployment) });
    const reason = async () => (await cluster.api.get(parent)).status.conditions[0].reason;
    await until('the refusal', async () => (await reason()) === 'KindNotDeclared');
  });

  test('can edit an environment whose template declares its kinds, and has no workflow', async () => {
    const shared = ours('CronResourceTemplate', { state: configMap });
    const objectReference = { objectName: shared.metadata.name, kinds: ['ConfigMap'] };
    const parent = ours('ScheduledEnvironment', { template: { objectReference } });
    await create(editor, shared);
    await create(tenant, parent);
    await until('its status', async () => (await cluster.api.get(parent)).status?.takenFromTemplate);
    expect(await patch(tenant, parent, { spec: { variables: [] } })).toContain('patched');
  });

  test.each([
    ['CronResource', run(reference)],
    ['ScheduledEnvironment', ours('ScheduledEnvironment', { template: reference })],
  ])("can stop another's %s, but not resume it or change more with it", async (_, parent) => {
    await create(editor, { ...parent, spec: { ...parent.spec, description: 'theirs' } });
    for (const description of ['mine', null]) {
      await expect(patch(tenant, parent, { spec: { suspend: true, description } })).rejects.toThrow('you lack');
    }
    await patch(tenant, parent, { spec: { suspend: true } });
    await expect(patch(tenant, parent, { spec: { suspend: false } })).rejects.toThrow('you lack');
    await expect(patch(tenant, parent, { spec: { suspend: null } })).rejects.toThrow('you lack');
  });

  test("can pause another's CronResource, but not resume it, nor lift a suspension with it", async () => {
    const parent = run({ state: deployment });
    await create(editor, { ...parent, spec: { ...parent.spec, suspend: true } });
    await expect(patch(tenant, parent, { spec: { paused: true, suspend: false } })).rejects.toThrow('you lack');
    await patch(tenant, parent, { spec: { paused: true } });
    for (const paused of [false, null]) {
      await expect(patch(tenant, parent, { spec: { paused } })).rejects.toThrow('you lack');
    }
  });

  test("can label and finalize another's schedule, but not edit or trigger it", async () => {
    const [cron, environment] = [
      run({ state: deployment }),
      ours('ScheduledEnvironment', { template: { state: deployment } }),
    ];
    for (const [parent, trigger] of [
      [cron, 'cronresource.io/run-now'],
      [run({ state: deployment }), 'cronresource.io/backfill'],
      [environment, 'cronresource.io/redeploy'],
    ] as const) {
      const annotate = (as, value) => patch(as, parent, { metadata: { annotations: { [trigger]: value } } });
      await create(editor, parent);
      await expect(patch(tenant, parent, { spec: { variables: [] } })).rejects.toThrow('create deployments.apps');
      await expect(annotate(tenant, '1')).rejects.toThrow('create deployments.apps');
      await annotate(editor, '1');
      await expect(annotate(tenant, '2')).rejects.toThrow('create deployments.apps');
      await patch(tenant, parent, { metadata: { labels, finalizers: ['example.com/hold'] } });
      await patch(tenant, parent, { metadata: { finalizers: null } });
      await annotate(tenant, null);
    }
  });
});

test('scaling up needs the right to patch autoscalers too, and scaling to zero does not', async () => {
  const scaler = await user([ALL_OF_OURS, rule('apps', ['deployments'], ['patch'])]);
  expect(await dryRun(scaler, scaling({ replicas: 0 }))).toContain('created');
  for (const object of [scaling({ minReplicas: 4 }), override({ replicas: 4 }), override({ maxReplicas: 4 })]) {
    await expect(dryRun(scaler, object)).rejects.toThrow('patch horizontalpodautoscalers.autoscaling in shop');
  }
});

test('whoever may patch only HPAs cannot end the override of a Deployment, in any way', async () => {
  const tuner = await user([ALL_OF_OURS, rule('autoscaling', ['horizontalpodautoscalers'], ['patch'])]);
  const hpa = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler', name: 'web' };
  const gone = { apiVersion: 'v1', kind: 'ConfigMap', name: 'gone', uid: 'gone' };
  const refusal = 'patch deployments.apps in shop';
  const remove = (as, { kind, metadata }) => cluster.kubectl(['delete', kind, metadata.name, '-n', namespace], { as });
  const absent = { targetRefs: [{ ...web, name: 'absent' }], replicas: 0 };
  for (const [parent, ...edits] of [[override(absent)], [scaling(absent), { spec: { suspend: true } }]]) {
    await create(editor, parent);
    for (const edit of [
      ...edits,
      { spec: { targetRefs: [hpa] } },
      { metadata: { labels: { 'controller-uid': 'x' } } },
    ]) {
      await expect(patch(tuner, parent, edit)).rejects.toThrow(/you lack the right|mark the copies/);
    }
    await expect(patch(tuner, parent, { metadata: { ownerReferences: [gone] } })).rejects.toThrow(refusal);
    await expect(remove(tuner, parent)).rejects.toThrow(refusal);
    await patch(tuner, parent, { metadata: { labels: { note: 'mine' } } });
    await patch(editor, parent, { spec: { targetRefs: [hpa] } });
    await remove(tuner, parent);
  }
});

describe('a ClusterCronResource', () => {
  test('needs its rights across the cluster', async () => {
    const author = await user([ALL_OF_OURS, rule('', ['configmaps'], ['create'])], null);
    await cluster.kubectl([
      'create',
      'rolebinding',
      `${author}-edit`,
      '--clusterrole=edit',
      `--user=${author}`,
      '-n',
      namespace,
    ]);
    const elsewhere = { metadata: { namespace: 'default' } };
    expect(await dryRun(author, clusterRun({ state: { ...configMap, ...elsewhere } }))).toContain('created');
    await expect(dryRun(author, clusterRun({ state: { ...deployment, ...elsewhere } }))).rejects.toThrow(
      'create deployments.apps across the cluster',
    );
    await expect(dryRun(author, clusterRun({ state: { apiVersion: 'v1', kind: 'Namespace' } }))).rejects.toThrow(
      'create namespaces across the cluster',
    );
  });

  test('refers only to templates that it takes rights across the cluster to write', async () => {
    const from = (objectNamespace) => clusterRun({ objectReference: { objectName: 'shared', objectNamespace } });
    await expect(dryRun(undefined, from(namespace))).rejects.toThrow('objectNamespace is cronresource-system');
    expect(await dryRun(undefined, from('cronresource-system'))).toContain('created');
    const template = ours('CronResourceTemplate', { state: configMap }, 'cronresource-system');
    await expect(dryRun(await user('admin', 'cronresource-system'), template)).rejects.toThrow('across the cluster');
    await expect(dryRun(await user('edit', null), template)).rejects.toThrow('create namespaces across the cluster');
  });
});

describe('the shipped roles', () => {
  test('only an approver approves, and cannot ask', async () => {
    const [requester, approver] = [
      await user('cronresource-optout-requester'),
      await user('cronresource-optout-approver'),
    ];
    const optOut = ours('ScheduleOptOut', { targetRef: { kind: 'CronResource', name: 'nightly' }, duration: '1h' });
    const approve = (as) => patch(as, optOut, { status: { approval: { approved: true } } }, '--subresource=status');
    await expect(create(approver, optOut)).rejects.toThrow('cannot create');
    await create(requester, optOut);
    for (const other of [requester, editor, await user('admin')])
      await expect(approve(other)).rejects.toThrow('Forbidden');
    await approve(approver);
    expect((await cluster.api.get(optOut)).status.approval).toEqual({ approved: true });
  });

  test('view reads and does not write; admin reaches no revision and no status', async () => {
    const [viewer, admin] = [await user('view'), await user('admin')];
    expect(await cluster.kubectl(['get', 'scheduled', '-n', namespace], { as: viewer })).toContain('cronresource');
    expect(await may(viewer, 'create cronresources')).toBe(false);
    expect(await may(admin, 'delete scheduledenvironments')).toBe(true);
    expect(await may(admin, 'get environmentrevisions')).toBe(false);
    expect(await may(admin, 'patch scheduledenvironments --subresource=status')).toBe(false);
  });
});

describe('Metacontroller under its narrow role', () => {
  test('runs a template, an environment and a Namespace, and the garbage collector is not held up', async () => {
    const template = {
      ...ours('CronResourceTemplate', { state: deployment }),
      metadata: { name: 'shared', namespace },
    };
    const [cron, environment] = [run(reference, now), ours('ScheduledEnvironment', { template: reference })];
    for (const object of [template, cron, environment]) await create(editor, object);
    const nightly = clusterRun({ state: { apiVersion: 'v1', kind: 'Namespace' } }, now);
    await create(undefined, nightly);
    await appears(nightly, { apiVersion: 'v1', kind: 'Namespace' });
    await appears(cron, deployment);
    await appears(environment, deployment);

    await patch(editor, template, { spec: { state: { spec: { replicas: 5 } } } });
    await until('the update', async () => (await appears(environment, deployment)).spec.replicas === 5);
    await patch(editor, cron, { spec: { suspend: true } });
    await until('the deletion', async () => (await childrenOf(cron, deployment)).length === 0);
    // Orphaning has the collector, which may create nothing, update the parent and the revision.
    await cluster.api.delete(environment, { propagationPolicy: 'Orphan' });
    await until('the environment to go', async () => !(await cluster.api.get(environment)));
  });

  test('scales a target and puts it back', async () => {
    const target = await cluster.api.create({ ...deployment, metadata: { name: 'web', namespace } });
    const replicasAre = (count) =>
      until(`${count} replicas`, async () => (await cluster.api.get(target)).spec.replicas === count);
    const parent = scaling({ replicas: 1 }, now);
    await create(editor, parent);
    await replicasAre(1);
    await cluster.api.delete(parent, { propagationPolicy: 'Foreground' });
    await replicasAre(3);
    await until('the schedule to go', async () => !(await cluster.api.get(parent)));
  });

  test('puts a target back in mid-window, in the first step of an uninstall', async () => {
    const target = await cluster.api.create({ ...deployment, metadata: { name: 'api', namespace } });
    await create(editor, scaling({ replicas: 0, targetRefs: [{ ...web, name: 'api' }] }, now));
    await until('0 replicas', async () => (await cluster.api.get(target)).spec.replicas === 0);
    await cluster.kubectl(['delete', 'compositecontroller', 'cronresource-scheduledscalings']);
    await cluster.kubectl(['delete', 'resourceoverrides', '--all', '-A']);
    expect((await cluster.api.get(target)).spec).toEqual(target.spec);
    expect(await cluster.kubectl(['get', 'resourceoverrides', '-A', '-o', 'name'])).toBe('');
  });

  test('was refused nothing, and may not grant rights', async () => {
    const own = cluster.audit();
    expect(own.length).toBeGreaterThan(0);
    expect(own.filter((event) => event.responseStatus?.code === 403).map((event) => event.requestURI)).toEqual([]);
    expect(await may(METACONTROLLER_USER, 'create rolebindings')).toBe(false);
  });
});

describe('an edit that removes objects', () => {
  const called = (object, name, annotations?) => ({ ...object, metadata: { name, annotations } });
  const claim = called({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' }, 'data');
  const of = (...resources) => ({ template: { resources } });
  const shared = (more = {}) => ({ objectReference: { objectName: 'shared', kinds: ['Deployment'], ...more } });
  const many = (prefix) => Array.from({ length: 499 }, (_, index) => called(configMap, `${prefix}-${index}`));
  const destroy = { schedules: [{ name: 'down', type: 'destroy', schedule: never }] };
  const variable = (value) => ({ variables: [{ name: 'name', value }] });
  let creator: string;
  beforeAll(async () => {
    const kinds = ['configmaps', 'persistentvolumeclaims'];
    creator = await user([ALL_OF_OURS, rule('', kinds, ['create']), rule('apps', ['deployments'], ['create'])]);
  });
  /** Suspended, so that nothing is created. */
  const stored = async (spec) => {
    const environment = ours('ScheduledEnvironment', { suspend: true, ...spec });
    await cluster.api.create(environment);
    return environment;
  };

  test('is refused to someone who has no right on them', async () => {
    const environment = await stored(of(claim, deployment));
    await expect(patch(tenant, environment, { spec: of(configMap) })).rejects.toThrow('you lack the right to delete');
  });

  test.each([
    ['a removal', of(claim, configMap), of(configMap), 'persistentvolumeclaims'],
    ['a rename', of(called(deployment, 'a')), of(called(deployment, 'b')), 'deployments.apps'],
    ['one unnamed object fewer', of(configMap, configMap), of(configMap, called(configMap, 'a')), 'configmaps'],
    ['keep: "false"', of(claim), of(called(claim, 'data', { 'cronresource.io/keep': 'false' })), 'persistentvolume'],
    ['a first destroy schedule', of(deployment), destroy, 'deployments.apps'],
    ['a variable in a name', { ...of(called(configMap, '${vars.name}')), ...variable('a') }, variable('b'), 'configm'],
    ['another shared template', { template: shared() }, { template: shared({ objectName: 'b' }) }, 'deployments.apps'],
    [
      'a rename by a merge',
      { template: { ...shared(), state: called({}, 'a') } },
      { template: { state: called({}, 'b') } },
      'deployments.apps',
    ],
    ['500 renames', of(...many('a'), claim), of(...many('b'), claim), 'configmaps'],
  ])('needs the right to delete, for %s', async (_, before, spec, resource) => {
    const environment = await stored(before);
    await expect(patch(creator, environment, { spec })).rejects.toThrow(`you lack the right to delete ${resource}`);
    expect(await patch(editor, environment, { spec })).toContain('patched');
  });

  test.each([
    ['a change of an object', of(called(configMap, 'a')), of({ ...called(configMap, 'a'), data: { a: 'b' } })],
    ['another order and a new object', of(claim, deployment), of(configMap, deployment, claim)],
    ['state in place of resources', { template: { state: claim } }, { template: { state: null, resources: [claim] } }],
    ['metadata from a variable', of({ ...configMap, metadata: '${vars.name}' }), { rollback: true }],
    ['a variable of a shared template', { template: shared() }, variable('a')],
    ['an addition to 499 objects', of(...many('a')), of(...many('a').reverse(), claim)],
  ])('is not what %s is', async (_, before, spec) => {
    expect(await patch(creator, await stored(before), { spec })).toContain('patched');
  });

  test('from a shared template needs that right too', async () => {
    const template = ours('CronResourceTemplate', { kinds: ['ConfigMap', 'Deployment'], resources: [deployment] });
    await create(creator, template);
    for (const spec of [{ resources: [configMap] }, { versions: [{ name: 'v2', resources: [configMap] }] }]) {
      await expect(patch(creator, template, { spec })).rejects.toThrow('you lack the right to delete');
    }
  });
});

test('RBAC kinds need bind and escalate, also where the checks fill two policies', async () => {
  const kinds = [...DEFAULT_SETTINGS.kinds, ...parseKinds(`${widgets},Role,RoleBinding`)];
  const policies = installation({ ...DEFAULT_SETTINGS, kinds }).filter(({ kind }) => kind.startsWith('Validating'));
  expect(policies.map(({ metadata }) => metadata.name)).toContain('cronresource-create-2');
  await cluster.apply(policies);
  const named = (kind) => run({ state: { apiVersion: `${RBAC}/v1`, kind } });
  const admin = await user('admin');
  const refusal = (object) => dryRun(admin, object).catch((error) => error.message);
  await until('the second policy', async () => (await refusal(named('Role'))).includes(`escalate roles.${RBAC}`));
  expect(await refusal(named('RoleBinding'))).toContain(`bind roles.${RBAC}`);
  expect(
    await dryRun(await user([ALL_OF_OURS, rule(RBAC, ['*'], ['create', 'bind'])]), named('RoleBinding')),
  ).toContain('created');
  // The most that a policy can cost: every right is checked, after a walk through the largest template.
  const resources = Array(500).fill({ apiVersion: 'example.com/v1', kind: 'Widget13' });
  expect(await dryRun(await user('cluster-admin'), run({ ...reference, resources }))).toContain('created');
});

describe('a Secret with values in a template', () => {
  const secret = (annotations?) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { annotations },
    stringData: { a: 'b' },
  });

  test.each([
    run({ state: secret() }),
    ours('ScheduledEnvironment', { template: { resources: [configMap, secret()] } }),
    ours('CronResourceTemplate', { kinds: ['Secret'], versions: [{ name: 'v1', state: secret() }] }),
  ])('is refused in a $kind', async (object) => {
    await expect(dryRun(await user('edit'), object)).rejects.toThrow('everyone with the view role could read');
  });

  test('is accepted if it is marked as not confidential, and is refused when an edit takes the mark off', async () => {
    const author = await user('edit');
    const object = run({ state: secret({ 'cronresource.io/not-confidential': 'true' }) });
    await create(author, object);
    const unmarked = { spec: { template: { state: { metadata: { annotations: null } } } } };
    await expect(patch(author, object, unmarked)).rejects.toThrow('view role');
  });

  test('does not stop a restore, or an edit of a schedule that has one', async () => {
    const author = await user('edit');
    const object = run({ state: secret() });
    await create(author, {
      ...object,
      metadata: { ...object.metadata, labels: { 'cronresource.io/restored': 'true' } },
    });
    expect(await patch(author, object, { spec: { description: 'edited' } })).toContain('patched');
  });
});
