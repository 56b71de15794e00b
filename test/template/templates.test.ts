import { describe, expect, it } from 'vitest';
import { DEFAULT_CHILD_KINDS, enabledKinds } from '../../src/api/child-kinds.ts';
import { compileRules } from '../../src/controllers/runs/rules.ts';
import { mergeOver } from '../../src/template/merge.ts';
import { deriveName, parentLabel } from '../../src/template/names.ts';
import { API, at, CONFIG_MAP, cronResource, JOB, named } from '../support/world.ts';

const shared = (spec, namespace = 'shop') => ({
  apiVersion: API,
  kind: 'CronResourceTemplate',
  metadata: { name: 't', namespace },
  spec,
});

function render(spec, { related = [], kind = 'CronResource' } = {}) {
  const metadata = {
    namespace: kind === 'CronResource' ? 'shop' : undefined,
    creationTimestamp: '2027-01-01T00:00:00Z',
  };
  const rules = compileRules(
    cronResource({ schedule: {}, ...spec }, metadata, kind),
    related,
    enabledKinds(DEFAULT_CHILD_KINDS),
  );
  const objects = rules.blueprint.render({ name: 'r', scheduledTime: at('09:00'), index: 4 });
  return JSON.parse(JSON.stringify([...objects.values()]));
}
const state = (object, more = {}) => ({ template: { state: object }, ...more });

describe('merging', () => {
  it.each([
    [{ a: { b: 1, c: 2 } }, { a: { b: null, d: { e: null } } }, { a: { c: 2, d: {} } }],
    [
      [{ name: 'a', x: 1 }, { name: 'b' }],
      [{ name: 'c' }, { name: 'a', y: 2 }],
      [{ name: 'a', x: 1, y: 2 }, { name: 'b' }, { name: 'c' }],
    ],
    [
      [
        { name: 'v', at: 1 },
        { name: 'v', at: 2 },
      ],
      [{ name: 'v' }, { name: 'v', at: 3 }],
      [
        { name: 'v', at: 1 },
        { name: 'v', at: 3 },
      ],
    ],
    [[1, 2], [3], [3]],
    [[{ name: 'a' }], [], []],
    [
      { constructor: 'a', z: 1 },
      { constructor: 'b', z: 2 },
      { constructor: 'b', z: 2 },
    ],
  ])('%j under %j', (base, patch, merged) => {
    const before = JSON.stringify([base, patch]);
    expect([JSON.stringify(mergeOver(base, patch)), JSON.stringify([base, patch])]).toEqual([
      JSON.stringify(merged),
      before,
    ]);
  });

  it('lays resources over those of the same kind and name, and variables over the defaults', () => {
    const variables = [
      { name: 'x', value: 'theirs' },
      { name: 'y', value: 'default' },
    ];
    const related = [
      shared({
        variables,
        resources: [named({ ...CONFIG_MAP, data: { x: '${vars.x}', y: '${vars.y}' } }, 'a'), named(CONFIG_MAP, 'b')],
      }),
    ];
    const resources = [
      { kind: 'ConfigMap', metadata: { name: 'b' }, data: { a: null, c: 'd' } },
      named(CONFIG_MAP, 'c'),
    ];
    const objects = render(
      { variables: [{ name: 'x', value: 'ours' }], template: { objectReference: { objectName: 't' }, resources } },
      { related },
    );
    expect(objects.map(({ data }) => data)).toEqual([{ x: 'ours', y: 'default' }, { c: 'd' }, { a: 'b' }]);
  });

  it('reaches into another namespace only if the template allows it', () => {
    const spec = { template: { objectReference: { objectName: 't', objectNamespace: 'lib' } } };
    const from = (allowedNamespaces) => () =>
      render(spec, { related: [shared({ state: JOB, allowedNamespaces }, 'lib')] });
    expect([from(['shop'])().length, from(['*'])().length]).toEqual([1, 1]);
    expect(from(['other'])).toThrow('does not list shop in spec.allowedNamespaces');
  });
});

describe('placeholders', () => {
  const variables = [
    { name: 'text', value: '", "x": "${run.name} $&' },
    { name: 'n', value: '3', valueType: 'json' },
    { name: 'list', value: '[1, "a"]', valueType: 'json' },
  ];
  it.each([
    ['${run.name}/${run.index}/${run.replica} at ${run.startTime}', 'r/4/0 at 2027-03-01T09:00:00Z'],
    ['${run.index}', '4'],
    ['${vars.text}!', '", "x": "${run.name} $&!'],
    ['${vars.n}', 3],
    ['${vars.list}', [1, 'a']],
    ['n=${vars.n} ${vars.list}', 'n=3 [1,"a"]'],
    ['$${run.name} $${HOME} ${HOME} {{ x }} $(X)', '${run.name} $${HOME} ${HOME} {{ x }} $(X)'],
  ])('%s', (value, filled) => {
    expect(render(state({ ...CONFIG_MAP, data: { value } }, { variables }))[0].data).toEqual({ value: filled });
  });

  it('cannot bring in owners, or the label that ties a child to its parent', () => {
    const value = JSON.stringify({ name: 'c', ownerReferences: [{ uid: 'x' }], labels: { 'controller-uid': 'x' } });
    const [{ metadata }] = render(
      state({ ...CONFIG_MAP, metadata: '${vars.m}' }, { variables: [{ name: 'm', value, valueType: 'json' }] }),
    );
    expect([metadata.name, metadata.ownerReferences, metadata.labels['controller-uid']]).toEqual([
      'c',
      undefined,
      undefined,
    ]);
  });
});

describe('names', () => {
  it('numbers several of one kind', () => {
    const objects = render({ schedule: { replicas: 2 }, template: { resources: [JOB, CONFIG_MAP, JOB] } });
    expect(objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual([
      'Job r-0',
      'ConfigMap r-0',
      'Job r-1',
      'Job r-2',
      'ConfigMap r-1',
      'Job r-3',
    ]);
  });

  it('are valid and distinct for awkward parents', () => {
    const parents = [
      `${'a'.repeat(200)}x`,
      `${'a'.repeat(200)}y`,
      'a.b',
      'a-b',
      '9lives',
      `${'a'.repeat(26)}-${'b'.repeat(30)}`,
    ];
    const names = parents.map((parent) => deriveName(parent, '-20270301-0900', 48));
    expect(new Set(names).size).toBe(parents.length);
    for (const name of names) expect(name).toMatch(/^[a-z][-a-z0-9]{0,46}[0-9]$/);
    expect(parents.map(parentLabel).filter((label) => label.length > 63)).toEqual([]);
  });
});

describe('a pasted object', () => {
  const server = { uid: 'u', resourceVersion: '1', creationTimestamp: 't', managedFields: [], ownerReferences: [{}] };

  it('loses what the cluster gave a Job', () => {
    const labels = { 'controller-uid': 'u', 'batch.kubernetes.io/controller-uid': 'u', 'job-name': 'j', app: 'a' };
    const spec = { selector: { matchLabels: labels }, template: { metadata: { labels } } };
    const [job] = render(state({ ...JOB, metadata: { ...server, name: 'j', labels }, spec, status: { active: 1 } }));
    expect([Object.keys(job.metadata).sort(), Object.keys(job.metadata.labels), job.spec, job.status]).toEqual([
      ['annotations', 'labels', 'name', 'namespace'],
      ['app', 'cronresource.io/parent', 'cronresource.io/run'],
      {
        template: {
          metadata: {
            labels: { app: 'a', 'cronresource.io/parent': 's', 'cronresource.io/run': 'r' },
            annotations: { 'cronresource.io/workload': 'Job.batch/j' },
          },
        },
      },
      undefined,
    ]);
  });

  it.each([
    [server, '10.0.0.1', undefined],
    [server, 'None', 'None'],
    [{}, '10.0.0.1', '10.0.0.1'],
  ])('loses an address that was allocated to a Service', (metadata, clusterIP, kept) => {
    expect(render(state({ apiVersion: 'v1', kind: 'Service', metadata, spec: { clusterIP } }))[0].spec.clusterIP).toBe(
      kept,
    );
  });
});

const big = (kilobytes) => ({ ...CONFIG_MAP, data: { a: 'x'.repeat(kilobytes * 1024) } });
const nested = (depth) => (depth === 0 ? {} : { a: nested(depth - 1) });

it.each([
  [{ template: {} }, 'spec.template: has no objects'],
  [state({ kind: 'Job' }), 'spec.template.state.apiVersion: is required'],
  [state({ ...JOB, kind: '${vars.k}' }), 'may not hold a placeholder'],
  [state({ ...CONFIG_MAP, '${vars.k}': 'Secret' }, { variables: [{ name: 'k', value: 'kind' }] }), 'top-level key'],
  [state({ ...JOB, apiVersion: 'v1' }), 'Job.v1 is not enabled (Job.batch/v1 is). An operator enables'],
  [state({ apiVersion: 'x.io/v1', kind: 'X' }), 'enables a kind with `cronresource install --kinds`'],
  [state({ apiVersion: 'v1', kind: 'Namespace' }), 'only a ClusterCronResource can create one'],
  [state({ ...JOB, metadata: { namespace: 'kube-system' } }), '"kube-system" is not shop'],
  [state({ ...JOB, metadata: { labels: { version: 2 } } }), 'labels.version: must be text, not 2; put it in quotes'],
  [state(named(JOB, 'My Job')), '"My Job" is not a name'],
  [
    state({ ...CONFIG_MAP, data: { a: ['${run.nmae}'] } }),
    'spec.template.state.data.a[0]: ${run.nmae} is not defined; use run.name',
  ],
  [state({ ...CONFIG_MAP, data: { a: '${run.endTime}' } }), 'it needs schedule.duration'],
  [state({ ...CONFIG_MAP, data: { a: '${vars.x}' } }), 'define it in spec.variables'],
  [{ variables: [{ name: 'a', value: 'x', valueType: 'json' }] }, '"x" is not JSON'],
  [{ variables: [{ name: 'a', value: 2 }] }, 'put it in quotes'],
  [{ template: { resources: [named(JOB, 'j'), named(JOB, 'j')] } }, 'resources[1].metadata.name: is that of another'],
  [state(named(JOB, 'j'), { concurrencyPolicy: 'Allow' }), 'must vary, because of concurrencyPolicy Allow'],
  [state(named(JOB, 'j'), { retention: { failedRuns: 1 } }), 'must vary, because of spec.retention'],
  [state(named(JOB, '${run.name}'), { schedule: { replicas: 2 } }), 'put ${run.replica} in it'],
  [{ concurrencyPolicy: 'forbid' }, '"forbid" is not one of Forbid, Replace, Allow, Extend'],
  [{ concurrencyPolicy: 'Extend' }, 'needs schedule.duration'],
  [{ completionCriteria: { timeout: 60 } }, 'a number with a unit'],
  [{ completionCriteria: { kind: 'Pod' } }, '"Pod" is not in the template; use one of Job'],
  [
    {
      template: { resources: [JOB, CONFIG_MAP] },
      completionCriteria: { selector: { selectorTerms: [{ matchLabels: { a: 'b' } }] } },
    },
    'kind: is required, because the template mixes kinds',
  ],
  [{ schedule: { replicas: 501 } }, 'must be at most 500'],
  [
    { schedule: { replicas: 300 }, template: { resources: [JOB, JOB] } },
    'makes 600 objects in a run; the limit is 500',
  ],
  [state(big(241)), 'the limit for one object is 240 KiB'],
  [state(big(200), { schedule: { replicas: 11 } }), 'in a run; the limit is 2 MiB'],
  [state(big(200), { retention: { successfulRuns: 50 } }), 'spec.retention: keeps 50 runs, but'],
  [state({ ...CONFIG_MAP, data: nested(70) }), 'nested more than 64 levels'],
])('refuses case %# with its cause', (spec, message) => {
  expect(() => render(spec)).toThrow(message);
});

it('asks a cluster parent where a namespaced object goes, and takes no opt-outs there', () => {
  expect(() => render({}, { kind: 'ClusterCronResource' })).toThrow('metadata.namespace: is required');
  expect(() => render({ optOutOptions: {} }, { kind: 'ClusterCronResource' })).toThrow(
    'spec.optOutOptions: unknown field',
  );
});
