import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect } from '../../src/operate/kube-cluster.ts';
import { Mirror } from '../../src/operate/mirror.ts';
import { runVerb } from '../operate/run-verb.ts';
import { JOB, NEVER, object, ours, RBAC, web } from '../operate/shop.ts';
import { type Cluster, type Json, REAL_METACONTROLLER, ROOT, run, startCluster, until } from './support/index.ts';

const rule = (group, resources, verbs) => ({ apiGroups: [group], resources, verbs });
/** Each has these ClusterRoles and rules, in the namespace shop alone. */
const USERS = {
  nobody: [],
  viewer: ['cronresource-view', rule('apps', ['deployments'], ['get', 'list']), rule('', ['events'], ['list'])],
  requester: ['cronresource-optout-requester'],
  approver: ['cronresource-optout-approver'],
  onCall: ['cronresource-edit'],
  author: [
    'cronresource-edit',
    rule('batch', ['jobs'], ['create']),
    rule('apps', ['deployments'], ['get', 'list', 'patch']),
    rule('', ['secrets', 'configmaps'], ['get', 'list']),
  ],
};

let cluster: Cluster;
const kubeconfigs: Record<string, string> = {};
const cli = (user: keyof typeof USERS | 'admin', line: string) =>
  runVerb([...line.split(' '), '-n', 'shop', '--kubeconfig', kubeconfigs[user]]);
const statusOf = async (parent) => (await cluster.api.get(parent)).status;
const replicasOf = async (name) => (await cluster.api.get(web(name))).spec.replicas;
const jobs = () => cluster.api.list(JOB, { namespace: 'shop' });

async function finishNextJob(outcome?) {
  const job = await until('a Job that runs', async () => (await jobs()).find(({ status }) => !status.conditions));
  await cluster.finish(job, outcome);
  return job;
}

beforeAll(async () => {
  cluster = await startCluster({ overrides: true });
  kubeconfigs.admin = cluster.kubeconfig;
  await cluster.namespace('shop');
  for (const [user, grants] of Object.entries(USERS)) {
    const name = user.toLowerCase();
    await cluster.api.create(object('v1', 'ServiceAccount', name));
    await cluster.api.create(
      object(`${RBAC}/v1`, 'Role', name, { rules: grants.filter((grant) => typeof grant !== 'string') }),
    );
    const roles = [
      ['Role', name],
      ...grants.filter((grant) => typeof grant === 'string').map((role) => ['ClusterRole', role]),
    ];
    for (const [kind, role] of roles) {
      const binding = {
        roleRef: { apiGroup: RBAC, kind, name: role },
        subjects: [{ kind: 'ServiceAccount', name, namespace: 'shop' }],
      };
      await cluster.api.create(object(`${RBAC}/v1`, 'RoleBinding', `${name}-${role}`, binding));
    }
    kubeconfigs[user] = cluster.kubeconfigFor(await cluster.tokenOf(`shop/${name}`));
  }
});
afterAll(() => cluster?.stop());

describe('runs', () => {
  const nightly = ours('CronResource', 'nightly', {
    schedule: NEVER,
    variables: [{ name: 'mode', value: 'daily' }],
    template: { state: JOB },
  });

  beforeAll(async () => {
    await cluster.api.create(nightly);
    await until('its status', async () => (await statusOf(nightly)).phase);
  });

  test('run --wait passes a variable, and exits with the outcome', async () => {
    for (const [outcome, code] of [
      ['Succeeded', 0],
      ['Failed', 1],
    ]) {
      const [result, job] = await Promise.all([
        cli('author', 'run nightly --var mode=full --wait'),
        finishNextJob(outcome),
      ]);
      expect([result.code, job.metadata.annotations.mode], result.error).toEqual([code, 'full']);
    }
    expect((await cli('viewer', 'why nightly')).stdout).toMatch(/The run nightly-now-\w+ of .* failed/);
    expect(await cli('requester', 'status --check')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/nightly +Waiting +Failed/),
    });
  });

  test('backfill lists its slots, and runs each', async () => {
    const finishing = finishNextJob().then(() => finishNextJob());
    const [result] = await Promise.all([
      cli('author', 'backfill nightly --from 2024-01-01 --to 2025-01-01 --wait'),
      finishing,
    ]);
    expect(result).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Mon 2024-01-01 02:00\n +Wed 2025-01-01 02:00\n.*2 of 2 slots succeeded/),
      stderr: expect.stringContaining('#] 2/2'),
    });
  });

  test('whoever may write a schedule can pause it, and only its author resume it', async () => {
    expect((await cli('onCall', 'pause nightly')).code).toBe(0);
    await until('the pause', async () => (await statusOf(nightly)).phase === 'Paused');
    expect(await cli('onCall', 'resume nightly')).toMatchObject({
      code: 4,
      error: expect.stringContaining('you lack the right to create jobs.batch in shop'),
    });
    expect((await cli('author', 'resume nightly')).code).toBe(0);
  });

  test('pause --suspend names what it deletes, also to a user who cannot list it', async () => {
    const result = await cli('author', 'run nightly -o json');
    const { run: name } = JSON.parse(result.stdout);
    expect(await cli('onCall', 'pause nightly --suspend')).toMatchObject({
      code: 2,
      stdout: expect.stringContaining(`Job.batch/${name}\n`),
    });
    expect((await cli('onCall', 'pause nightly --suspend --yes')).code).toBe(0);
    await until('the Jobs to go', async () => (await jobs()).length === 0);
    expect((await cli('author', 'resume nightly')).code).toBe(0);
  });

  test.skipIf(!REAL_METACONTROLLER)("why quotes the API server's refusal (the stand-in writes no Events)", async () => {
    const state = { apiVersion: 'v1', kind: 'ConfigMap', data: { 'no spaces': 'x' } };
    const refused = ours('CronResource', 'refused', {
      schedule: { scheduleType: 'ImmediatelyOnce' },
      template: { state },
    });
    await cluster.api.create(refused);
    await until(
      'the refusal',
      async () => /Metacontroller reported.*a valid config key/.test((await cli('viewer', 'why refused')).stdout),
      30_000,
      500,
    );
    await cluster.api.delete(refused);
  });

  test.each([
    [
      'nobody',
      'status',
      4,
      /shop:nobody may not list cronresources in shop; the ClusterRole cronresource-view allows that/,
    ],
    ['nobody', 'why nightly', 4, /may not get cronresources in shop/],
    ['viewer', 'run nightly', 4, /may not patch cronresources in shop; the ClusterRole cronresource-edit/],
    ['viewer', 'pause nightly --dry-run', 4, /may not patch/],
    ['onCall', 'backfill nightly --from 2024-01-01 --to 2024-01-01', 4, /you lack the right to create jobs/],
    ['viewer', 'status nightlyy', 3, /no schedule "nightlyy" in shop; there is nightly/],
    ['viewer', 'why deploy/absent', 3, /no deploy "absent" in shop/],
    ['viewer', 'status -l a==b==c', 2, /the selector "a==b==c" is refused/],
    ['approver', 'approve absent', 3, /no opt-out "absent" in shop/],
    ['viewer', 'status --context other', 5, /has no context "other"/],
  ])('%s: %s exits with %i', async (user, line, code, message) => {
    expect(await cli(user, line)).toMatchObject({ code, error: expect.stringMatching(message) });
  });

  test('-A shows a user the namespace that they can see', async () => {
    const result = await runVerb(['status', '-A', '--kubeconfig', kubeconfigs.admin]);
    expect(result).toMatchObject({ stdout: expect.stringMatching(/shop +cronresource\/nightly/), stderr: '' });
    await cluster.kubectl(['create', 'clusterrole', 'namespaces', '--verb=list', '--resource=namespaces']);
    await cluster.kubectl([
      'create',
      'clusterrolebinding',
      'namespaces',
      '--clusterrole=namespaces',
      '--serviceaccount=shop:viewer',
    ]);
    const narrow = await until('the right', async () => {
      const answer = await cli('viewer', 'status -A');
      return answer.code === 0 && answer;
    });
    expect(narrow).toMatchObject({
      stdout: expect.stringContaining('cronresource/nightly'),
      stderr: expect.stringContaining('only shop is shown'),
    });
  });

  test('kubectl finds the plugin, and completes its names', async () => {
    const folder = join(cluster.folder, 'bin');
    mkdirSync(folder);
    for (const [name, file] of Object.entries<string>(JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8')).bin)) {
      chmodSync(ROOT + file, 0o755);
      symlinkSync(ROOT + file, join(folder, name));
    }
    const env = { PATH: folder + delimiter + process.env.PATH, KUBECONFIG: kubeconfigs.viewer, TZ: 'Asia/Tokyo' };
    expect(await run('kubectl', ['cronresource', '-n', 'shop', 'status'], { env })).toMatch(
      /NEXT \(Asia\/Tokyo\).*-01-01 11:00/s,
    );
    expect(await run('kubectl', ['__complete', 'cronresource', 'why', '-n', 'shop', 'nigh'], { env })).toBe(
      'nightly\n:4\n',
    );
    await expect(run('kubectl', ['cronresource', 'why', 'absent', '-n', 'shop'], { env })).rejects.toMatchObject({
      code: 3,
    });
  });
});

describe('sleep', () => {
  const nights = ours('ScheduledScaling', 'nights', {
    schedule: { scheduleType: 'ImmediatelyOnce', duration: '12h' },
    replicas: 0,
    targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }],
    optOutOptions: { allowOptOut: true, maxAllowedDuration: '12h', approval: { required: true, allowSelf: false } },
  });
  const waiting = async (): Promise<Json[]> => JSON.parse((await cli('approver', 'approve -o json')).stdout).optOuts;

  beforeAll(async () => {
    await cluster.api.create(web('web'));
    await cluster.api.create(nights);
    await until(
      'the sleep',
      async () => (await replicasOf('web')) === 0 && (await statusOf(nights)).phase === 'Active',
    );
  });

  test('status and why tell what is asleep, as far as the user may see', async () => {
    await expect
      .poll(async () => (await cli('viewer', 'status')).stdout, { timeout: 30_000 })
      .toMatch(/scheduledscaling\/nights +Asleep .* wake .* web/);
    expect((await cli('viewer', 'why web')).stdout).toMatch(
      /spec.replicas is 0 in place of 3.*ScheduledScaling nights holds it.*cronresource wake/s,
    );
    expect(await cli('requester', 'status nights')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('may not list deployments in shop'),
    });
  });

  test('one user asks to wake it, another approves, and declines again', async () => {
    expect(await cli('viewer', 'wake')).toMatchObject({
      code: 4,
      error: expect.stringContaining('cronresource-optout-requester'),
    });
    expect(await cli('requester', 'wake --for 13h')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('maxAllowedDuration'),
    });
    expect((await cli('requester', 'wake --for 1h --reason demo')).code).toBe(6);
    const [{ name, requester }, ...others] = await waiting();
    expect([requester, others]).toEqual(['system:serviceaccount:shop:requester', []]);
    expect(await cli('requester', `approve ${name}`)).toMatchObject({
      code: 4,
      error: expect.stringContaining('cronresource-optout-approver'),
    });
    expect(await cli('approver', `approve ${name}`)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('is Active'),
    });
    await until('the wake', async () => (await replicasOf('web')) === 3);
    expect(await cli('approver', `decline ${name} -m enough`)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('is Rejected'),
    });
    await until('the sleep', async () => (await replicasOf('web')) === 0);
  });

  test('skip --wait waits for the decision', async () => {
    const deciding = (async () => {
      const pending = await until('the request', async () =>
        (await statusOf(nights)).optOuts.find(({ state }) => state === 'Pending'),
      );
      const approval = { approved: true, approver: 'admin' };
      await cluster.api.patch(ours('ScheduleOptOut', pending.name, {}), { status: { approval } }, 'status');
    })();
    const [result] = await Promise.all([cli('requester', 'skip nights --wait --timeout 60s'), deciding]);
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('is Active') });
  });
});

test('adopt hands a Deployment to its environment, and diff shows what waits for the gate', async () => {
  const secret = (password) => {
    const plain = object('v1', 'Secret', 'key', { stringData: { password } });
    return { ...plain, metadata: { ...plain.metadata, annotations: { 'cronresource.io/not-confidential': 'true' } } };
  };
  const schedules = [{ name: 'up', type: 'deploy', schedule: { ...NEVER, scheduleWindow: '1s' } }];
  const preview = ours('ScheduledEnvironment', 'preview', { template: { resources: [web('front'), secret('first')] } });
  const { metadata } = await cluster.api.create(web('front'));
  await cluster.api.create(preview);
  await until('its revision', async () => (await statusOf(preview)).appliedRevision && cluster.api.get(secret('')));
  expect(await cli('viewer', 'adopt preview --yes')).toMatchObject({ code: 4 });
  expect(await cli('author', 'adopt preview --yes')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('adopted 1 object'),
  });
  expect((await cluster.api.get(web('front'))).metadata).toMatchObject({
    uid: metadata.uid,
    ownerReferences: [{ name: 'preview' }],
  });

  await cluster.api.patch(preview, {
    spec: { schedules, template: { resources: [web('front', 'web:2'), secret('second')] } },
  });
  await until('the pending revision', async () => (await statusOf(preview)).pendingRevision);
  const { code, stdout } = await cli('author', 'diff preview');
  expect([code, ...stdout.split('\n').slice(1)]).toEqual([
    1,
    '~ Deployment.apps/front',
    '    ~ spec.template.spec.containers[app].image: "web:1" -> "web:2"',
    '~ Secret/key',
    '    ~ data.password: "(hidden)" -> "(hidden)"',
    '',
  ]);
  expect((await cli('viewer', 'diff preview')).stdout).toMatch(/~ Secret\/key \(.* may not get secrets in shop\)/);
});

describe('doctor', () => {
  const findings = async (user, flags = '') =>
    JSON.parse((await cli(user, `doctor -o json${flags}`)).stdout).findings as Json[];
  const failures = async (flags?) =>
    (await findings('admin', flags)).filter(({ state }) => state === 'failed').map(({ message }) => message);

  test('finds nothing wrong but the Pods, which never run here, and says what a narrow user cannot check', async () => {
    const all = await findings('admin', ' --probe');
    expect(all.filter(({ state }) => state === 'failed').map(({ check }) => check)).toEqual(['Servers', 'Servers']);
    const passed = all.filter(({ state }) => state === 'ok').map(({ check }) => check);
    expect(passed).toEqual(
      expect.arrayContaining(['Kubernetes', 'CRDs', 'Controllers', 'Enabled kinds', 'Probe', 'Policies', 'Records']),
    );
    expect(await findings('viewer')).toContainEqual({
      check: 'Enabled kinds',
      state: 'unknown',
      message: expect.stringContaining('may not list compositecontrollers'),
    });
  });

  test('finds a kind that is not served, a policy that is not bound, and a record whose override is gone', async () => {
    await cluster.overrides.kill();
    const orphan = web('orphan');
    await cluster.api.create({
      ...orphan,
      metadata: { ...orphan.metadata, labels: { 'cronresource.io/overridden': 'replicas-5-to-3' } },
    });
    await cluster.kubectl(['delete', 'validatingadmissionpolicybinding', 'cronresource-create-1']);
    const typo = [
      { op: 'add', path: '/spec/childResources/-', value: { apiVersion: 'apps/v1', resource: 'deploymnets' } },
    ];
    await cluster.kubectl([
      'patch',
      'compositecontroller',
      'cronresource-cronresources',
      '--type=json',
      '-p',
      JSON.stringify(typo),
    ]);
    await cluster.hook.kill();
    expect((await failures(' --probe --timeout 2s')).filter((message) => !message.includes('no ready Pod'))).toEqual([
      expect.stringContaining('does not serve deploymnets in apps/v1. That stops cronresource-cronresources'),
      'A new schedule had no status after 2 s.',
      'Policy cronresource-create-1 has no binding, so it checks nothing.',
      'Overridden by a ResourceOverride that no longer exists: Deployment shop/orphan.',
    ]);
    expect((await cli('viewer', 'status')).stdout).not.toContain('doctor-');
  });
});

test('a Mirror follows by watch, and it and the verbs say when the cluster is gone', async () => {
  const mirror = await new Mirror(await connect({ kubeconfig: kubeconfigs.viewer }), () => {}).start(['shop']);
  const nightly = () => mirror.view().find('CronResource', 'shop', 'nightly');
  try {
    await cluster.api.delete(nightly());
    await until('the deletion', () => !nightly());
    expect(mirror.lost).toBeUndefined();
    expect(await runVerb(['status', '--kubeconfig', cluster.kubeconfigFor('expired')])).toMatchObject({
      code: 5,
      error: expect.stringContaining('log in again'),
    });
    await cluster.apiServer.kill();
    expect((await until('the loss', () => mirror.lost)).message).toContain('cannot reach');
    expect(await cli('viewer', 'status')).toMatchObject({
      code: 5,
      error: expect.stringMatching(/cannot reach https:\/\/127.0.0.1:\d+ .*connection refused/),
    });
  } finally {
    mirror.stop();
  }
});
