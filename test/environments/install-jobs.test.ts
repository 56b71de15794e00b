import { expect, it } from 'vitest';
import { configMap, deploy, deployment, destroy, World } from './world.ts';

const marks = (wave, once) => ({ 'cronresource.io/wave': String(wave), 'cronresource.io/run-once': once });
const job = (name, annotations) => ({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name, annotations }, spec: {} });
const shop = (version, ...more) => ({
  template: {
    resources: [
      ...[
        job('schema', marks(-3, 'install')),
        job('admin', marks(-2, 'install')),
        job('migrate', marks(-1, 'upgrade')),
      ],
      ...[configMap('web', { version }), ...more],
    ],
  },
});
const started = (world) => world.flush().flatMap((write) => /^create Job\/(.*)/.exec(write)?.[1] ?? []);
const installed = (spec = shop('1')) => {
  const world = new World(spec).settle().finish('schema').settle().finish('admin');
  expect(started(world)).toEqual(['schema', 'admin']);
  return world;
};

it('a correction of a failed install repeats only the install Jobs that have not succeeded', () => {
  const world = new World(shop('1')).settle().finish('schema').settle().finish('admin', 'Failed');
  expect(started(world)).toEqual(['schema', 'admin']);
  expect(started(world.edit(shop('2')))).toEqual(['admin']);
  expect(started(world.finish('admin'))).toEqual([]);
  expect([world.ready.reason, world.status.completedJobs]).toEqual([
    'Deployed',
    ['Job.batch/admin', 'Job.batch/schema'],
  ]);
});

it('an install Job that was running when the template changed is not repeated, even if status writes are lost', () => {
  const world = new World(shop('1')).settle().edit(shop('2')).settle().finish('schema');
  for (let syncs = 0; syncs < 3; syncs++) world.sync({ loseStatus: true });
  expect(started(world)).toEqual(['schema', 'admin']);
});

it('the install is over when its Jobs have succeeded, even if the application is not healthy', () => {
  const world = installed(shop('1', deployment('app')));
  expect(world.status.healthyRevision).toBeUndefined();
  expect(started(world.edit(shop('2', deployment('app'))))).toEqual(['migrate']);
});

it('an install Job that is added later does not run, even if no revision has been healthy', () => {
  const world = new World({ template: { resources: [deployment('app')] } }).settle();
  expect(started(world.edit(shop('2')))).toEqual(['migrate']);
});

it('a restored environment does not run its install Jobs', () => {
  const world = new World(shop('1'), 'Mon 12:00', { labels: { 'cronresource.io/restored': 'true' } });
  expect(started(world)).toEqual(['migrate']);
});

it('an upgrade at a wake has the previous revision running beside it', () => {
  const schedules = [deploy('up', '0 12 * * *', '1h'), destroy('down', '0 22 * * *')];
  const world = installed({ ...shop('1'), schedules })
    .runTo('Mon 23:00')
    .edit(shop('2'))
    .settle();
  expect([world.names(), world.status.pendingChanges.changed]).toEqual([[], ['ConfigMap/web', 'Job.batch/migrate']]);
  expect([started(world.runTo('Tue 12:00')), world.data('web')]).toEqual([['migrate'], { version: '1' }]);
  expect(world.finish('migrate').settle().data('web')).toEqual({ version: '2' });
});

it('the next wave waits for a run-once Pod to end, and not only to be ready', () => {
  const pod = { ...job('seed', marks(-1, 'true')), apiVersion: 'v1', kind: 'Pod' };
  const world = new World({ template: { resources: [pod, configMap('web')] } }).settle();
  world.objects.get('Pod/seed').status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  expect(world.settle().names()).toEqual([]);
  world.objects.get('Pod/seed').status = { phase: 'Succeeded' };
  expect(world.settle().names()).toEqual(['web']);
});

it.each([
  [{ 'cronresource.io/run-once': 'first' }, 'must be "true", "false", install or upgrade'],
  [{ 'cronresource.io/install-wave': '1' }, 'install-wave: is for a Job that has'],
  [{ ...marks(0, 'true'), 'cronresource.io/install-wave': 'last' }, 'install-wave: "last" is not a whole number'],
  [{ 'cronresource.io/wait': 'no' }, 'wait: must be "true" or "false"'],
])('refuses %j', (annotations, words) => {
  expect(new World({ template: { resources: [job('a', annotations)] } }).settle().ready.message).toContain(words);
});

it.each([
  [['A=1', 'A=$(A) 2'], 'env[1].value: reads the first of two variables named "A"'],
  [['A=1', 'B=$(A)', 'A=2'], 'env[1].value: reads the first of two variables named "A"'],
  [['A=1', 'A=2', 'B=$(A)'], 'Deployment.apps/app'],
  [['A=1', 'A=$$(A)'], 'Deployment.apps/app'],
  [['A=$(A)'], 'Deployment.apps/app'],
])('a variable may be set twice only if nothing reads its first value: %j', (pairs, words) => {
  const env = pairs.map((pair) => ({ name: pair[0], value: pair.slice(2) }));
  const app = deployment('app', { pod: { containers: [{ name: 'app', env }] } });
  expect(new World({ template: { resources: [app] } }).settle().ready.message).toContain(words);
});
