import { hash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { DEFAULT_CHILD_KINDS, enabledKinds } from '../../src/api/child-kinds.ts';
import { LAST_APPLIED_ANNOTATION } from '../../src/api/markers.ts';
import { RECORD_ANNOTATION } from '../../src/api/override-record.ts';
import { checkEnvironment } from '../../src/controllers/environments/compile.ts';
import { storedForm } from '../../src/controllers/environments/stored-form.ts';
import { untouched } from '../../src/kube/untouched.ts';
import { JOB, named } from '../support/world.ts';
import { configMap, deploy, destroy, KEEP, World } from './world.ts';

const of = (...resources) => ({ template: { resources } });
const deployment = (spec) => ({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec });
function deployed(spec) {
  const world = new World(spec);
  world.flush();
  return world;
}

describe('a rollout', () => {
  it('writes only what changed, and prunes last', () => {
    const world = deployed(of(configMap('same'), configMap('changed'), configMap('dropped')));
    world.edit(of(configMap('changed', { a: '2' }), configMap('same'), configMap('added')));
    expect(world.flush()).toEqual(['update ConfigMap/changed', 'create ConfigMap/added', 'delete ConfigMap/dropped']);
  });

  it('advises deleting, and not adopting, the old Jobs that have the names of new ones', () => {
    const world = new World(of(named(JOB, 'migrate'), named(JOB, 'seed')));
    world.refused.add('Job/migrate').add('Job/seed');
    expect(world.runTo('Mon 12:01').ready.message).toMatch(
      /does not run again if you adopt it.*`kubectl delete -n \S+ job.batch\/migrate job.batch\/seed --ignore-not-found`/,
    );
  });

  it.each([
    ['changed', 'RolloutRefused'],
    ['added', 'ObjectsMissing'],
  ])('prunes nothing while %s is refused, and reports %s after 30 s', (name, reason) => {
    const world = deployed(of(configMap('changed'), configMap('dropped')));
    world.refused.add(`ConfigMap/${name}`);
    world.edit(of(configMap('changed', { a: '2' }), configMap('added')));
    expect(world.runTo('Mon 12:00:29').ready).toMatchObject({ status: 'Unknown', reason: 'Progressing' });
    expect(world.runTo('Mon 12:00:30').ready).toMatchObject({
      status: 'False',
      reason,
      message: expect.stringContaining(name),
    });
    expect(world.names()).toContain('dropped');
    world.refused.clear();
    expect(world.settle().names()).toEqual(['added', 'changed']);
  });

  it('leaves a kept object that the template dropped, unhealed', () => {
    const world = deployed(of(configMap('a'), configMap('data', { a: '1' }, KEEP)));
    expect(world.edit(of(configMap('a'))).flush()).toEqual([]);
    world.data('data').a = 'by hand';
    expect(world.settle().data('data')).toEqual({ a: 'by hand' });
    world.objects.delete('ConfigMap/data');
    expect(world.settle().names()).toEqual(['a']);
  });

  it('neither prunes nor destroys a copy that was adopted, nor obeys its annotations', () => {
    const world = deployed({ ...of(configMap('a')), schedules: [destroy('down', '0 22 * * *')] });
    const copy = structuredClone(world.objects.get('ConfigMap/a'));
    copy.metadata.name = 'backup';
    copy.metadata.annotations[LAST_APPLIED_ANNOTATION] = JSON.stringify({
      ...configMap('x', { a: '2', b: '2' }),
      kind: 'Secret',
    });
    world.objects.set('ConfigMap/backup', copy);
    expect([world.runTo('Tue 00:00').names(), world.data('backup')]).toEqual([['backup'], { a: '1' }]);
  });

  it('keeps the value of an overridden field, and reverts any other change', () => {
    const world = deployed(of(deployment({ replicas: 2, revisionHistoryLimit: 1 })));
    const live = world.objects.get('Deployment/web');
    live.spec = { replicas: 9, revisionHistoryLimit: 9 };
    const fields = [{ path: ['spec', 'replicas'], original: 2, value: 9 }];
    live.metadata.annotations[RECORD_ANNOTATION] = JSON.stringify({
      kind: 'Deployment',
      holders: [],
      fields,
      asked: '',
    });
    world.sync();
    expect(world.objects.get('Deployment/web').spec).toEqual({ replicas: 9, revisionHistoryLimit: 1 });
  });

  it("leaves replicas to an autoscaler, drops a Job's TTL, and names objects after the environment", () => {
    const scaleTargetRef = { kind: 'Deployment', name: 'web' };
    const job = { apiVersion: 'batch/v1', kind: 'Job', spec: { ttlSecondsAfterFinished: 100, backoffLimit: 1 } };
    const autoscaler = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler', spec: { scaleTargetRef } };
    const { objects } = deployed(of(deployment({ replicas: 2 }), autoscaler, job, job));
    expect(['Deployment/web', 'Job/app', 'Job/app-2'].map((key) => objects.get(key).spec)).toEqual([
      {},
      { backoffLimit: 1 },
      { backoffLimit: 1 },
    ]);
  });

  it('creates no object of a held kind that has been turned off', () => {
    const world = deployed({ ...of(configMap('a'), deployment({})), schedules: [deploy('up', '0 12 * * *', '1m')] });
    world
      .jumpTo('Mon 13:00')
      .edit(of(configMap('a')))
      .objects.delete('Deployment/web');
    world.kinds = enabledKinds(DEFAULT_CHILD_KINDS.filter(({ kind }) => kind !== 'Deployment'));
    expect(world.flush()).toEqual([]);
  });
});

describe('a mistake', () => {
  const dns = ['TCP', 'UDP'].map((protocol) => ({ port: 53, protocol }));
  const noise = (seed) => Array.from({ length: 4000 }, (_, n) => hash('sha256', `${seed}${n}`, 'base64')).join('');
  const workflow = {
    name: 'w',
    type: 'workflows',
    schedule: {},
    workflows: { tasks: [{ name: 't', http: { endpoint: 'http://a' } }] },
  };

  it.each([
    ['InvalidSpec', 'spec.schedules[0].schedule.cron', { schedules: [destroy('down', 'soon')] }],
    ['InvalidSpec', 'is defined twice', { schedules: [destroy('a', '@daily'), deploy('a', '@daily')] }],
    ['InvalidSpec', 'however late', { schedules: [{ ...deploy('a', '@daily', '1h'), type: 'destroy' }] }],
    ['InvalidSpec', 'is not allowed with type deploy', { schedules: [{ ...workflow, type: 'deploy' }] }],
    ['InvalidSpec', 'has no objects any more', { template: undefined, schedules: [workflow] }],
    ['InvalidSpec', 'has no objects', of()],
    ['InvalidSpec', 'is also defined by', of(configMap('a'), configMap('a'))],
    ['InvalidSpec', '${vars.x} is not defined', of(configMap('a', { a: '${vars.x}' }))],
    ['InvalidSpec', 'when compressed', of(configMap('a', { a: noise(1) }), configMap('b', { a: noise(2) }))],
    ['InvalidSpec', 'spec.ports[1].port: 53 is in this list twice', of(deployment({ ports: dns }))],
    ['KindNotEnabled', 'Widget', of({ apiVersion: 'example.com/v1', kind: 'Widget' })],
    ['TemplateNotFound', 'shop/absent', { template: { objectReference: { objectName: 'absent' } } }],
    [
      'TemplateNotShared',
      'allowedNamespaces',
      { template: { objectReference: { objectName: 't', objectNamespace: 'hq' } } },
    ],
  ])('changes no object, and says %s: %s', (reason, text, edit) => {
    const world = deployed({
      ...of(configMap('a'), configMap('data', { a: '1' }, KEEP)),
      schedules: [destroy('down', '@daily')],
    });
    world.related.push({ kind: 'CronResourceTemplate', metadata: { name: 't', namespace: 'hq' }, spec: {} });
    expect(world.edit(edit).runTo('Wed 12:00').flush()).toEqual([]);
    expect(world.ready).toMatchObject({ status: 'False', reason, message: expect.stringContaining(text) });
    expect(world.names('EnvironmentRevision')).toHaveLength(1);
  });

  it('is not found in repeats that an update leaves intact', () => {
    const env = ['1', '2'].map((value) => ({ name: 'A', value }));
    const mounts = ['/a', '/b'].map((mountPath) => ({ name: 'volume', mountPath }));
    expect(deployed(of(deployment({ egress: [{ ports: dns }], env, mounts }))).status.phase).toBe('Deployed');
  });

  it('in the name of a field is a warning, which stops nothing', () => {
    const { status } = deployed(of(deployment({ replica: 2 })));
    expect([status.phase, status.conditions.find(({ type }) => type === 'TemplateValid').message]).toEqual([
      'Deployed',
      expect.stringContaining('did you mean replicas?'),
    ]);
  });

  it('cannot make a revision out of a template', () => {
    const world = new World(of({ apiVersion: 'cronresource.io/v1alpha1', kind: 'EnvironmentRevision' }));
    world.kinds = { watched: new Set(['EnvironmentRevision.cronresource.io/v1alpha1']), clusterScoped: new Set() };
    expect(world.settle().ready.message).toContain('is internal');
  });

  it("in a slot's variables is found before the slot by checkEnvironment", () => {
    const variables = (value) => [{ name: 'name', value }];
    const schedules = [deploy('up', '@daily', undefined, { variables: variables('Not A Name') })];
    const { parent, kinds, settings } = new World({
      ...of(configMap('${vars.name}')),
      variables: variables('a'),
      schedules,
    });
    expect(() => checkEnvironment(parent, [], kinds, settings)).toThrow('"Not A Name" is not a name');
  });
});

describe('untouched', () => {
  const applied = deployment({ replicas: 1, containers: [{ name: 'web', image: 'a' }] });
  const spec = {
    replicas: 5,
    defaulted: true,
    containers: [{ name: 'sidecar' }, { name: 'web', image: 'b', pull: 'Always' }],
  };
  const live = (metadata) => ({ ...deployment(spec), metadata: { name: 'web', uid: '1', ...metadata }, status: {} });
  const expected = deployment({ replicas: 5, containers: [{ name: 'web', image: 'b' }] });

  it('gives the fields that were applied, with their present values', () => {
    expect(untouched(live({ annotations: { [LAST_APPLIED_ANNOTATION]: JSON.stringify(applied) } }))).toEqual(expected);
    expect(untouched(live({}), applied)).toEqual(expected);
  });

  it('finds them in managedFields under server-side apply', () => {
    const annotations = { 'cronresource.io/created-as': 'web' };
    const fieldsV1 = {
      'f:metadata': { 'f:annotations': { 'f:cronresource.io/created-as': {} } },
      'f:spec': { 'f:replicas': {} },
    };
    expect(untouched(live({ annotations, managedFields: [{ operation: 'Apply', fieldsV1 }] }))).toEqual({
      ...deployment({ replicas: 5 }),
      metadata: { name: 'web', annotations },
    });
  });
});

describe('storedForm', () => {
  const manifest = deployment({ replicas: 0, paused: false, args: [], emptyDir: {}, requests: { cpu: 0.5 } });

  it('spells values as the API server does', () => {
    const stored = deployment({ replicas: 0, emptyDir: {}, requests: { cpu: '500m' } });
    expect(storedForm(manifest, stored)).toEqual(stored);
  });

  it('still reverts a change to them', () => {
    expect(storedForm(manifest, deployment({ paused: true, args: ['x'], requests: { cpu: '1' } }))).toEqual(manifest);
  });
});
