import { expect, test } from 'vitest';
import { wrapCommand } from '../../src/cli/commands/wrap.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { runTool } from '../cli/run-tool.ts';
import { World } from '../support/world.ts';

const VERSIONS = { Job: 'batch/v1', Deployment: 'apps/v1', StatefulSet: 'apps/v1' };
const object = (kind, name, metadata = {}, body = {}) => ({
  apiVersion: VERSIONS[kind] ?? 'v1',
  kind,
  metadata: { name, ...metadata },
  ...body,
});
const hook = (name, events, weight?, kind = 'Job') =>
  object(kind, name, { annotations: { 'helm.sh/hook': events, 'helm.sh/hook-weight': weight } });
const argoHook = (events, more = {}) =>
  object('Job', 'x', { annotations: { 'argocd.argoproj.io/hook': events, ...more } });
const web = object('Deployment', 'web');

async function wrap(objects, ...flags) {
  const result = await runTool(wrapCommand, objects, '--name', 'shop', ...flags);
  const environment = parseDocuments(result.stdout, '').at(-1)?.object;
  const resources = environment?.spec.template.resources ?? [];
  const marks = (key) =>
    Object.fromEntries(
      resources.map(({ metadata }) => [metadata.name, metadata.annotations?.[`cronresource.io/${key}`]]),
    );
  return { ...result, environment, resources, marks };
}

test('hooks become waves in the order of their weights, and their Jobs run once', async () => {
  const { marks, stdout, stderr } = await wrap([
    web,
    hook('second', 'pre-install, pre-upgrade', '10'),
    hook('first', 'pre-install,pre-upgrade', '9'),
    hook('account', 'pre-install,pre-upgrade', '-5', 'ConfigMap'),
    hook('notify', 'post-install,post-upgrade'),
  ]);
  expect(marks('wave')).toEqual({ account: '-3', first: '-2', second: '-1', notify: '1' });
  expect(marks('run-once')).toEqual({ first: 'true', second: 'true', notify: 'true' });
  expect(stdout).not.toContain('helm.sh');
  expect(stderr).not.toContain('warning');
});

test('a migration that only upgrades comes after the database and before the web tier', async () => {
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const { marks, stderr } = await wrap([
    ...[
      web,
      object('ConfigMap', 'settings'),
      object('StatefulSet', 'db', {}, { spec: { template: { spec: { volumes } } } }),
    ],
    ...[object('PersistentVolumeClaim', 'data'), object('PersistentVolumeClaim', 'uploads')],
    ...[hook('migrate', 'post-install,pre-upgrade'), hook('keys', 'pre-install')],
  ]);
  expect(marks('wave')).toEqual({ keys: '-3', settings: '-2', db: '-2', data: '-2', migrate: '-1' });
  expect(marks('install-wave')).toEqual({ migrate: '1' });
  expect(stderr).toContain('Job migrate: metadata.name: the environment starts or updates StatefulSet db before this');
});

test('claims are kept unless they say otherwise, and so is what Helm, Argo CD or Flux would keep', async () => {
  const { marks } = await wrap([
    object('PersistentVolumeClaim', 'data'),
    object('PersistentVolumeClaim', 'cache', { annotations: { 'cronresource.io/keep': 'false' } }),
    object('ConfigMap', 'key', { annotations: { 'helm.sh/resource-policy': 'keep' } }),
    object('ConfigMap', 'argo', { annotations: { 'argocd.argoproj.io/sync-options': 'Validate=false, Delete=false' } }),
    object('ConfigMap', 'flux', { labels: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } }),
  ]);
  expect(marks('keep')).toEqual({ data: 'always', cache: 'false', key: 'always', argo: 'always', flux: 'always' });
});

test('Secrets are written before the environment, and not in it', async () => {
  const stringData = { password: 'open-${vars.sesame}' };
  const input = [web, { ...hook('key', 'pre-install', '1', 'Secret'), stringData }];
  const { stdout, environment } = await wrap(input, '-n', 'blue');
  const metadata = { namespace: 'blue', annotations: { 'cronresource.io/keep': 'always' } };
  const items = [object('Secret', 'key', metadata, { stringData }), environment];
  expect(parseDocuments(stdout, '').map((document) => document.object)).toEqual(items);
  expect(environment.spec.template.resources).toEqual([web]);
  const json = await runTool(wrapCommand, input, '--name', 'shop', '-n', 'blue', '-o', 'json');
  expect(JSON.parse(json.stdout)).toEqual({ apiVersion: 'v1', kind: 'List', items });
});

test('an environment that was wrapped with its Secret inside does not delete it after a new wrap', async () => {
  const secret = object('Secret', 'key', { namespace: 'default' });
  const { stdout, environment } = await wrap([web, secret]);
  const w = await new World({ ...environment, spec: { template: { resources: [web, secret] } } }).until('00:01');
  const live = w.cluster.get(secret);
  const { annotations } = parseDocuments(stdout, '')[0].object.metadata;
  await w.apply({
    ...live,
    metadata: { ...live.metadata, annotations: { ...live.metadata.annotations, ...annotations } },
  });
  await w.edit(environment.spec);
  await w.remove(w.parent);
  expect(w.cluster.get(secret).metadata.uid).toBe(live.metadata.uid);
});

test.each([
  [hook('x', 'test'), 'an environment has no test'],
  [hook('x', 'pre-delete'), 'an environment has no pre-delete'],
  [hook('x', 'pre-install,crd-install'), '"crd-install" is not a hook that Helm knows'],
  [argoHook('PostDelete'), 'an environment has no PostDelete'],
  [argoHook('SyncFail, PreDelete'), 'an environment has no SyncFail or PreDelete'],
  [argoHook('PostDelete', { 'helm.sh/hook': 'post-install' }), 'an environment has no PostDelete'],
  [argoHook('Skip'), 'Argo CD does not apply it either'],
  [argoHook('presync'), '"presync" is not a hook that Argo CD knows'],
  [object('ConfigMap', 'kube-root-ca.crt'), 'Kubernetes or Helm creates it'],
  [object('Secret', 'x', {}, { type: 'helm.sh/release.v1' }), 'Kubernetes or Helm creates it'],
  [{ ...object('IngressClass', 'x'), apiVersion: 'networking.k8s.io/v1' }, 'it is cluster-scoped'],
  [object('Secret', 'x', { namespace: 'other' }), 'it is not in shop'],
  [object('Pod', 'x', { ownerReferences: [{ name: 'web-1', controller: true }] }), 'its owner "web-1" creates it'],
  [web, 'input.yaml:6 defines it again'],
])('says what it leaves out: %#', async (other, why) => {
  const { resources, stderr, code } = await wrap([other, web], '-n', 'shop', '--strict');
  expect([resources, code]).toEqual([[web], 1]);
  expect(stderr).toContain(`left out: ${why}`);
});

test('the environment makes what the manifests say, with text that looks like a placeholder', async () => {
  const data = { '${vars.key}': '${vars.a} $${run.name} ${HOME} ${run.', empty: '' };
  const { environment } = await wrap(object('ConfigMap', 'a', { labels: null }, { data: { ...data, unset: null } }));
  const { cluster } = await new World(environment).until('00:01');
  expect(cluster.list({ apiVersion: 'v1', kind: 'ConfigMap' }).map((made) => made.data)).toEqual([data]);
});

test('takes its name and namespace from the objects, and its schedules from the flags', async () => {
  const labelled = object('Deployment', 'web', { namespace: 'blue', labels: { 'app.kubernetes.io/instance': 'rel' } });
  const flags = ['--deploy', '0 7 * * *', '--destroy', '0 20 * * *', '--time-zone', 'Europe/Oslo', '-o', 'json'];
  expect(JSON.parse((await runTool(wrapCommand, labelled, ...flags)).stdout)).toMatchObject({
    metadata: { name: 'rel', namespace: 'blue' },
    spec: { schedules: [{ type: 'deploy' }, { schedule: { cron: '0 20 * * *', timeZone: 'Europe/Oslo' } }] },
  });
});

test('names the kinds to enable, and the command that adopts', async () => {
  const { stderr } = await wrap([
    object('ServiceAccount', 'a'),
    object('LimitRange', 'a'),
    { ...object('Booking', 'a'), apiVersion: 'example.com/v1' },
  ]);
  expect(stderr).toContain('install --app-kinds --kinds LimitRange,Booking.example.com/v1:bookings:Namespaced\n');
  expect(stderr).toMatch(/and then run: cronresource adopt \S+\n/);
});

test('a mistake is reported at its manifest, and nothing is written', async () => {
  const { stdout, stderr, code } = await wrap([web, object('ConfigMap', 'a', { labels: { version: 2 } })]);
  expect([stdout, code]).toEqual(['', 1]);
  expect(stderr).toMatch(/^input.yaml:11: error: ConfigMap a: metadata.labels.version: must be text/);
});

test('refuses an object without a name, as Kubernetes would', async () => {
  const { stdout, stderr } = await wrap([web, object('ConfigMap', undefined)]);
  expect([stdout, stderr]).toEqual([
    '',
    expect.stringContaining('error: ConfigMap (no name): metadata.name: is required'),
  ]);
  const generated = await wrap([object('ConfigMap', undefined, { generateName: 'seed-' })]);
  expect(generated.resources).toEqual([object('ConfigMap', 'seed')]);
});

test.each([
  [[web], [], 'give the environment a --name'],
  [[web], ['--deploy', '0 25 * * *'], '--deploy: '],
  [['a', 'b'].map((namespace) => object('Secret', 'a', { namespace })), [], 'choose one with --namespace'],
  [{ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' }, [], 'kustomize build'],
  ['# nothing\n', [], 'holds no object'],
])('refuses what is unclear: %#', async (input, flags, message) => {
  await expect(runTool(wrapCommand, input, ...flags)).rejects.toThrow(message);
});
