import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installation } from '../../src/install/installation.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { type Cluster, REAL_METACONTROLLER, ROOT, run, startCluster, until } from './support/index.ts';
import { leaderOf } from './support/metacontroller.ts';
import { deployment, refTo, scaling } from './support/scaling-objects.ts';

const PAGE = readFileSync(join(ROOT, 'docs/security.md'), 'utf8');
const [CREATE, RENEW, ROTATE] = [...PAGE.split('## TLS and a token')[1].matchAll(/```sh\n([\s\S]*?)```/g)].map(
  ([, commands]) => commands.replace('subjectAltName=', 'subjectAltName=IP:127.0.0.1,'),
);
const namespace = 'default';
const objects = installation({
  ...DEFAULT_SETTINGS,
  // Without Secret, whose rights would hide a lack in the narrow role.
  kinds: DEFAULT_SETTINGS.kinds.filter(({ kind }) => kind === 'ConfigMap'),
  overrides: true,
  tlsSecret: 'cronresource-tls',
  tokenSecret: 'cronresource-token',
});

// The stand-in has no TLS, no token and no leader.
describe.runIf(REAL_METACONTROLLER)('with TLS, a token, two Metacontrollers and the narrow role', () => {
  let cluster: Cluster;
  let folder: string;
  const pods = objects.filter(({ kind }) => kind === 'Deployment').map(({ spec }) => spec.template.spec);

  /** Runs commands of the page, and then fills the Pods' volumes as a kubelet would. */
  async function follow(commands) {
    const env = { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: join(folder, 'cache') };
    await run('bash', ['-ec', `cd ${folder}\n${commands}`], { env });
    const [{ volumes, containers }] = pods;
    for (const { name, mountPath } of containers[0].volumeMounts) {
      const metadata = {
        name: volumes.find((one) => one.name === name).secret.secretName,
        namespace: DEFAULT_SETTINGS.namespace,
      };
      const { data } = await cluster.api.get({ apiVersion: 'v1', kind: 'Secret', metadata });
      for (const key in data) {
        const path = join(folder, mountPath, key);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, Buffer.from(data[key], 'base64'));
      }
    }
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'cronresource-'));
    const [hookFlags, overridesFlags] = pods.map(({ containers }) =>
      containers[0].args.filter((flag) => flag.includes('=/')).map((flag) => flag.replace('=/', `=${folder}/`)),
    );
    cluster = await startCluster({
      install: false,
      hookFlags,
      overridesFlags,
      metacontroller: { leaderElection: true },
    });
    await cluster.apply(objects);
    await follow(CREATE);
    await cluster.kubectl(['delete', 'clusterrolebinding', 'metacontroller']);
    const binding = [
      'metacontroller',
      '--clusterrole=cronresource-metacontroller',
      '--serviceaccount=metacontroller:metacontroller',
    ];
    await cluster.kubectl(['create', 'clusterrolebinding', ...binding]);
    await Promise.all([cluster.hook, cluster.overrides, cluster.metacontroller].map((each) => each.start()));
    await leaderOf(cluster);
    await cluster.standby.start();
  });
  afterAll(async () => {
    await cluster?.stop();
    rmSync(folder, { recursive: true });
  });

  const schedule = (name, when) =>
    cluster.api.create({
      apiVersion: 'cronresource.io/v1alpha1',
      kind: 'CronResource',
      metadata: { name, namespace },
      spec: { schedule: when, template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } } },
    });
  const reloaded = (what) =>
    until(`a new ${what}`, () =>
      [cluster.hook, cluster.overrides].every((server) => server.log().includes(`reloaded the ${what}`)),
    );

  test('both servers and the decorator are reached', async () => {
    const web = await cluster.api.create(deployment('web', { namespace }));
    const window = { startTime: '2020-01-01', endTime: '2099-01-01' };
    const night = await cluster.api.create(
      scaling('night', { schedule: window, targetRefs: [refTo(web)], replicas: 0 }, { namespace }),
    );
    await until('the night', async () => (await cluster.api.get(web)).spec.replicas === 0);
    const spec = { targetRef: { kind: 'ScheduledScaling', name: 'other' }, duration: '1h' };
    const optOut = await cluster.api.create({
      ...night,
      kind: 'ScheduleOptOut',
      metadata: { name: 'a', namespace },
      spec,
      status: undefined,
    });
    await until('the state of the opt-out', async () => (await cluster.api.get(optOut)).status);
    await cluster.api.delete(night);
    await until('the morning', async () => (await cluster.api.get(web)).spec.replicas === 3);
    for (const url of [cluster.hookUrl, cluster.overridesUrl]) {
      expect((await fetch(`${url}/sync`, { method: 'POST' })).status).toBe(404);
      expect(await (await fetch(`${url}/metrics`)).text()).toContain('request_errors_total{code="401"} 0');
    }
  });

  test('schedules go on through a new certificate, a new token and the death of the leader', async () => {
    const created = [];
    await cluster.api.watch({ apiVersion: 'v1', kind: 'ConfigMap' }, { namespace }, (event, { metadata }) => {
      if (event === 'ADDED') created.push(metadata.name);
    });
    const runsAgain = (count = created.length) => until('two more runs', () => created.length >= count + 2);
    await schedule('tick', { repeatInterval: '2s' });
    await follow(RENEW + ROTATE);
    await Promise.all([reloaded('certificate'), reloaded('token')]);
    await runsAgain();
    expect(cluster.standby.log()).not.toContain('Starting CompositeController');

    // The standby reads the new token as it takes over, and shakes hands with the new certificate.
    await cluster.metacontroller.kill();
    rmSync(join(folder, 'etc/cronresource/token/previous-token'));
    await runsAgain();
    expect(await leaderOf(cluster)).toBe(cluster.standby);
    expect(created).toEqual([...new Set(created)]);
    expect(cluster.standby.log()).not.toContain('forbidden');
  });

  test('a token that the server does not know is an Event of the schedule', async () => {
    writeFileSync(join(folder, 'etc/cronresource/token/token'), 'another');
    const events = () => cluster.kubectl(['events', '--for=cronresource/tick']);
    await until('the Event', async () => /401.*the bearer token is not the server's/.test(await events()));
  });
});
