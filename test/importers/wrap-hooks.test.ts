/** The order in which a wrapped application's objects and hooks really start, on the simulated cluster. */
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { wrapCommand } from '../../src/cli/commands/wrap.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { ours, runTool } from '../cli/run-tool.ts';
import { at, World } from '../environments/world.ts';

const pod = (image, more = {}) => ({ template: { spec: { containers: [{ name: 'main', image }], ...more } } });
const workload = (kind, name, annotations = {}, spec = pod(name)) => ({
  apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1',
  kind,
  metadata: { name, annotations },
  spec,
});
const helm = (name, events, weight?) =>
  workload('Job', name, { 'helm.sh/hook': events, 'helm.sh/hook-weight': weight });
const argo = (name, events, wave?) =>
  workload('Job', name, { 'argocd.argoproj.io/hook': events, 'argocd.argoproj.io/sync-wave': wave });
const web = (version = 1) => workload('Deployment', 'web', {}, pod(`web:${version}`));
const NIGHTLY = ['--deploy', '0 7 * * *', '--destroy', '0 20 * * *'];

async function wrap(objects, ...flags) {
  const result = await runTool(wrapCommand, objects, '--name', 'shop', ...flags);
  return { ...result, spec: parseDocuments(result.stdout, '').at(-1)?.object.spec };
}
const worldOf = async (objects, ...flags) => new World((await wrap(objects, ...flags)).spec).settle();

/** The creates and updates, as groups that each start when the group before has become healthy. */
function play(world) {
  // A new spec makes a workload unhealthy until it has rolled out.
  world.server = (object) => {
    const before = world.objects.get(`${object.kind}/${object.metadata.name}`);
    return isDeepStrictEqual(before?.spec, object.spec) ? object : { ...object, status: undefined };
  };
  const groups = [];
  for (;;) {
    const keys = world.flush().flatMap((write) => /^(?:create|update) (.*)/.exec(write)?.[1] ?? []);
    if (keys.length === 0) return groups;
    groups.push([...new Set(keys.map((key) => key.split('/')[1]))].sort().join(' '));
    for (const key of keys) key.startsWith('Job/') ? world.finish(key.slice(4)) : world.report(key);
  }
}

test('Helm hooks of one weight run one at a time, by name', async () => {
  const chart = [web(), helm('b', 'pre-install'), helm('a', 'pre-install'), helm('z', 'pre-install', '-1')];
  expect(play(await worldOf(chart))).toEqual(['z', 'a', 'b', 'web']);
});

test('the second hook does not start if the first fails', async () => {
  const world = await worldOf([web(), helm('b', 'pre-install'), helm('a', 'pre-install')]);
  expect(world.finish('a', 'Failed').flush()).toEqual(['create Job/a']);
  expect(world.ready.reason).toBe('RolloutFailed');
});

test('a post-install Job starts once the objects exist, and under --wait once they are healthy', async () => {
  const chart = [web(), helm('schema', 'post-install'), helm('users', 'post-install')];
  expect(play(await worldOf(chart))).toEqual(['schema web', 'users']);
  expect(play(await worldOf(chart, '--wait'))).toEqual(['web', 'schema', 'users']);
  const waiting = (await worldOf(chart)).finish('schema').settle().finish('users').settle();
  expect(waiting.ready).toMatchObject({ status: 'Unknown', message: expect.stringContaining('Deployment.apps/web') });
});

test('the first rollout runs the install hooks, later ones the upgrade hooks, and a wake runs none', async () => {
  const chart = (version) => [
    web(version),
    ...[helm('setup', 'pre-install'), helm('backup', 'pre-upgrade', '-1'), helm('check', 'pre-install,pre-upgrade')],
    ...[helm('migrate', 'post-install,pre-upgrade'), helm('clean', 'post-upgrade')],
  ];
  const world = await worldOf(chart(1), '--wait', ...NIGHTLY);
  expect(play(world.runTo('Tue 07:00'))).toEqual(['check', 'setup', 'web', 'migrate']);
  expect(play(world.runTo('Wed 07:00'))).toEqual(['web']);
  world.edit((await wrap(chart(2), '--wait', ...NIGHTLY)).spec);
  expect(play(world)).toEqual(['backup', 'check', 'migrate', 'web', 'clean']);
  world.edit((await wrap(chart(1), '--wait', ...NIGHTLY)).spec);
  expect(play(world)).toEqual(['backup', 'check', 'migrate', 'web', 'clean']);
});

test('a StatefulSet with the image of the migration is updated after it, and a database before it', async () => {
  const chart = (version) => [
    workload('StatefulSet', 'app', {}, pod(`registry:5000/shop:${version}`)),
    workload('StatefulSet', 'db', {}, pod(`postgres:${version}`)),
    workload('Job', 'migrate', { 'helm.sh/hook': 'pre-upgrade' }, pod(`registry:5000/shop:${version}-tools`)),
  ];
  const world = await worldOf(chart(1));
  expect(play(world)).toEqual(['db', 'app']);
  expect(play(world.edit((await wrap(chart(2))).spec))).toEqual(['db', 'migrate', 'app']);
});

test("Argo CD's hooks run at every revision, in the order of phases and sync waves, and wait for health", async () => {
  const app = (version) => [
    web(version),
    workload('StatefulSet', 'db', { 'argocd.argoproj.io/sync-wave': '-2' }),
    ...[argo('smoke', 'PostSync', '-9'), argo('migrate', 'Sync', '-1')],
    ...[argo('a', 'PreSync', '5'), argo('b', 'PreSync', '5')],
  ];
  const { stdout, stderr, spec } = await wrap(app(1));
  expect(stdout + stderr).not.toMatch(/argocd|warning/);
  const world = new World(spec);
  expect(play(world)).toEqual(['a b', 'db', 'migrate', 'web', 'smoke']);
  expect(play(world.edit((await wrap(app(2))).spec))).toEqual(['a b', 'migrate', 'web', 'smoke']);
});

test('--installed leaves out the hook Jobs, and a later wrap runs only the upgrade hooks', async () => {
  const chart = (version) => [web(version), helm('setup', 'pre-install'), helm('migrate', 'pre-upgrade')];
  const world = await worldOf(chart(1), '--installed');
  expect(play(world)).toEqual(['web']);
  expect(play(world.edit((await wrap(chart(2))).spec))).toEqual(['migrate', 'web']);
});

test('--installed says how to delete the hooks that have run, whose names the next upgrade needs', async () => {
  const chart = [web(), helm('migrate', 'pre-upgrade'), argo('smoke', 'PostSync'), helm('check', 'test')];
  const { stderr } = await wrap(chart, '--installed', '-n', 'shop');
  expect(stderr).toContain('kubectl delete job/migrate job/smoke -n shop --ignore-not-found\n');
  expect(stderr).not.toContain('with --installed');
  expect((await wrap(chart)).stderr).not.toContain('kubectl delete');
  expect((await wrap([web()], '--installed')).stderr).not.toContain('kubectl delete');
});

const annotatedWeb = (annotations) => workload('Deployment', 'other', annotations);
const waiter = workload(
  'Deployment',
  'api',
  {},
  pod('api', { initContainers: [{ name: 'w', args: ['job-wr', 'x'] }] }),
);
test.each([
  [
    [helm('x', 'pre-install,post-install,post-delete')],
    'runs it at pre-install, but not at post-install or post-delete',
  ],
  [[helm('x', 'pre-install', 'first')], 'hook-weight: is not a whole number, so it counts as 0'],
  [[workload('Job', 'x', { 'helm.sh/hook': 'pre-upgrade', 'argocd.argoproj.io/hook': 'Sync' })], 'hook: is ignored'],
  [[annotatedWeb({ 'argocd.argoproj.io/hook': 'PreSync' })], 'only a Job or a Pod can run as a hook'],
  [[annotatedWeb({ 'argocd.argoproj.io/sync-options': 'Force=true,Replace=true' })], 'Replace=true is not converted'],
  [[annotatedWeb({ 'kapp.k14s.io/change-rule': 'upsert after upserting db' })], 'change-rule: is not converted'],
  [[annotatedWeb({ 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' })], 'ssa: is not converted'],
  [[workload('Job', 'seed')], 'runs again at each deploy'],
  [[argo('bootstrap', 'Sync'), helm('x', 'pre-upgrade')], 'a hook only for Argo CD'],
  [[waiter, helm('x', 'post-install')], 'Deployment api seems to wait for this Job'],
])('names what works differently: %#', async (objects, words) => {
  const { stderr, code } = await wrap([web(), ...objects], '--strict', ...NIGHTLY);
  expect([stderr, code]).toEqual([expect.stringContaining(words), 1]);
});

test('a workload that is asleep is wrapped with its original values', async () => {
  const awake = { ...web(), metadata: { name: 'web', labels: { app: 'web' } }, spec: { replicas: 3, ...pod('web') } };
  const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }];
  const simulation = scenarioOf([awake, ours('ResourceOverride', { targetRefs, replicas: 0 })], {
    start: at('Mon 00:00'),
  });
  await simulation.runUntil(at('Mon 00:01'));
  const [asleep] = simulation.cluster.list(awake);
  expect(asleep.spec.replicas).toBe(0);
  expect((await wrap([asleep])).spec.template.resources).toEqual([awake]);
  const annotations = { 'cronresource.io/override-record': '{' };
  const damaged = await wrap([{ ...asleep, metadata: { ...asleep.metadata, annotations } }]);
  expect(damaged).toMatchObject({ stdout: '', code: 1, stderr: expect.stringContaining('values is damaged') });
});
