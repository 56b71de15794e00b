import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { KINDS } from '../../src/api/kinds.ts';
import { type Cluster, parseObjects, ROOT, startCluster, until } from './support/index.ts';

let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster({ install: false });
  await cluster.kubectl(['apply', '-k', 'manifests/crds']);
  await cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
  for (const { kind } of KINDS) await until(kind, () => cluster.api.resource('cronresource.io/v1alpha1', kind));
});
afterAll(() => cluster?.stop());

const ours = (kind, spec, name = 'sample') => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind,
  metadata: { name },
  spec,
});
const send = (object, ...flags) => cluster.kubectl(['apply', '-f', '-', ...flags], { input: JSON.stringify(object) });
const dryRun = (object) => send(object, '--dry-run=server');

const template = { state: { apiVersion: 'v1', kind: 'ConfigMap' } };
const cron = '0 8 * * *';
const run = (schedule, more = {}) => ours('CronResource', { schedule, template, ...more });
const environment = (...schedules) => ours('ScheduledEnvironment', { template, schedules });
const up = { name: 'up', type: 'deploy', schedule: { cron } };
const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }];
const optOut = { targetRef: { kind: 'CronResource', name: 'sample' }, duration: '1h' };

test.each([
  ['a misspelt field', run({ cron, timezone: 'UTC' }), 'unknown field "spec.schedule.timezone"'],
  ['a missing spec', ours('CronResource', undefined), 'spec: Required value'],
  ['a duration without a unit', run({ cron, scheduleWindow: '30' }), 'a duration is a number with a unit'],
  ['a duration of zero', run({ repeatInterval: '0s' }), 'a duration is a number with a unit'],
  ['a duration in words', run({ cron, duration: '2 hours' }), 'spec.schedule.duration'],
  ['negative minutes', run({ cron, duration: -5 }), 'spec.schedule.duration'],
  ['Daily with cron', run({ scheduleType: 'Daily', cron }), 'need scheduleType Cron or Immediately'],
  ['cron with repeatInterval', run({ cron, repeatInterval: '1h' }), 'set only one of'],
  ['Once with no time', run({ scheduleType: 'Once' }), 'Once needs startTime'],
  ['duration with until', run({ cron, duration: '1h', until: '0 9 * * *' }), 'duration or until, not both'],
  ['Extend with no window', run({ cron }, { concurrencyPolicy: 'Extend' }), 'Extend needs'],
  ['an unknown policy', run({ cron }, { concurrencyPolicy: 'forbid' }), 'supported values: "Forbid"'],
  ['an empty template', run({ cron }, { template: {} }), 'set state, resources or objectReference'],
  ['two schedules of one name', environment(up, up), 'Duplicate value'],
  ['a workflow with no tasks', environment({ ...up, type: 'workflows' }), 'workflows is required'],
  ['scaling with no window', ours('ScheduledScaling', { schedule: { cron }, targetRefs, replicas: 0 }), 'duration'],
  [
    'a needless scheduleName',
    ours('ScheduleOptOut', { ...optOut, scheduleName: 'up' }),
    'scheduleName is required for',
  ],
])('kubectl apply refuses %s', async (_, object, message) => {
  await expect(dryRun(object)).rejects.toThrow(message);
});

test('a spec is stored as it was written: minutes, scalars of any type, and nulls in a template', async () => {
  const selectorTerms = [{ matchFields: { 'status.ready': true, 'status.count': 3, 'status.phase': 'Done' } }];
  const object = run(
    { cron, duration: 120 },
    {
      template: { state: { ...template.state, data: { gone: null } } },
      completionCriteria: { selector: { selectorTerms } },
    },
  );
  const stored = await cluster.api.create({ ...object, metadata: { name: 'stored', namespace: 'default' } });
  expect(stored.spec).toEqual(object.spec);
  expect((await cluster.api.get(stored)).status).toEqual({ observedGeneration: -1 });
});

test('an opt-out cannot be edited, and cannot be created approved', async () => {
  const object = { ...ours('ScheduleOptOut', optOut), status: { approval: { approved: true } } };
  expect(JSON.parse(await send(object, '-o', 'json')).status).toEqual({ observedGeneration: -1 });
  await expect(send({ ...object, spec: { ...optOut, duration: '9h' } })).rejects.toThrow('cannot be edited');
});

test('kubectl get knows the short names, the category and the columns', async () => {
  await send({ ...run({ cron }), metadata: { name: 'listed' } });
  expect(await cluster.kubectl(['get', 'cres', 'listed'])).toMatch(
    /^NAME +SCHEDULE +PHASE +READY +NEXT +LAST +OUTCOME +AGE\n/,
  );
  expect(await cluster.kubectl(['get', 'scheduled', '-o', 'name'])).toContain('cronresource.cronresource.io/listed');
});

test('every example passes its CRD', async () => {
  const folder = `${ROOT}manifests/examples/`;
  const items = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.yaml'))
    .flatMap((path) => parseObjects(readFileSync(folder + path, 'utf8')))
    .filter(({ apiVersion }) => apiVersion?.startsWith('cronresource.io/'))
    .map((object, index) => ({ ...object, metadata: { name: `${object.metadata.name}-${index}` } }));
  const accepted = await dryRun({ apiVersion: 'v1', kind: 'List', items });
  expect(accepted.trim().split('\n')).toHaveLength(items.length);
});
