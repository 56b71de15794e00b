/**
 * Each test produces a fault that needs a real API server, does what `why` advises, and finds the fault gone. The other
 * causes are in test/operate/advice.test.ts.
 */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../../src/operate/kube-cluster.ts';
import { MINUTE } from '../../src/time/instants.ts';
import { runVerb } from '../operate/run-verb.ts';
import { type Cluster, type Daemon, type Json, startCluster, until } from './support/index.ts';
import { deployment, refTo, scaling } from './support/scaling-objects.ts';

const SYSTEM = 'cronresource-system';
const ADMISSION = 'admissionregistration.k8s.io/v1';

let cluster: Cluster;
let manifests: Json[];

/** Runs a command line. With `later`, the command's clock is that far ahead, which saves waiting. */
const cli = (line: string, later = 0) =>
  runVerb(line.split(' '), async () =>
    Object.assign(await connect({ kubeconfig: cluster.kubeconfig }), { now: () => Date.now() + later }),
  );

async function why(question: string, later?: number) {
  const { sentences, cures } = JSON.parse((await cli(`why ${question} -o json`, later)).stdout);
  return { cause: sentences.join(' '), advice: cures.join(' ') };
}

const whyOnce = (question: string, reason: string) =>
  until(
    `${reason} in the answer to "why ${question}"`,
    async () => {
      const answer = await why(question);
      expect(answer.cause).toContain(`(${reason})`);
      return answer;
    },
    150_000,
    1000,
  );

const commandIn = (text: string, program: string) => new RegExp(`\`${program} ([^\`]*)\``).exec(text)?.[1];

/** No Pod runs in this cluster, so this does the work of the kubelet for the Deployment of one of our servers. */
async function scaleServer(name: string, replicas: number) {
  const daemon: Daemon = { cronresource: cluster.hook, 'cronresource-overrides': cluster.overrides }[name];
  const server = deployment(name, { namespace: SYSTEM });
  await daemon.kill();
  if (replicas > 0) await daemon.start();
  await cluster.api.patch(server, { spec: { replicas } });
  await cluster.api.patch(server, { status: { replicas, readyReplicas: replicas } }, 'status');
}

/** Runs the command of the advice, and then the command of its first failed check. Returns the server that they name. */
async function findStoppedServer(advice: string, later?: number) {
  const { findings } = JSON.parse((await cli(`${commandIn(advice, 'cronresource')} -o json`, later)).stdout);
  const { cure } = findings.find(({ state }) => state === 'failed');
  const description = await cluster.kubectl(commandIn(cure, 'kubectl').split(' '));
  expect(description).toMatch(/^Replicas: +0 desired/m);
  return /^Name: +(\S+)/.exec(description)[1];
}

/** A namespace with the Deployment `web`, and the ScheduledScaling `nights`, which is suspended until `sleep`. */
async function shop(name: string) {
  const namespace = await cluster.namespace(name);
  const web = await cluster.api.create(deployment('web', { namespace }));
  const schedule = { startTime: '2020-01-01', endTime: '2099-01-01' };
  const spec = { schedule, targetRefs: [refTo(web)], replicas: 0, suspend: true };
  const nights = await cluster.api.create(scaling('nights', spec, { namespace }));
  return {
    namespace,
    aboutSchedule: `nights -n ${namespace}`,
    aboutWorkload: `deployment/web -n ${namespace}`,
    sleep: () => cluster.api.patch(nights, { spec: { suspend: false } }),
    wake: () => cluster.api.patch(nights, { spec: { suspend: true } }),
    /** Waits until the Deployment has this size, and `why` reports no fault. */
    settlesAt: (replicas: number) =>
      until(
        `${replicas} replicas and no fault in ${namespace}`,
        async () => {
          const { spec, metadata } = await cluster.api.get(web);
          const status = { observedGeneration: metadata.generation, replicas: spec.replicas };
          const ready = {
            readyReplicas: spec.replicas,
            availableReplicas: spec.replicas,
            updatedReplicas: spec.replicas,
          };
          await cluster.api.patch(web, { status: { ...status, ...ready } }, 'status');
          const { cause } = await why(`nights -n ${namespace}`);
          return (
            spec.replicas === replicas && cause.startsWith(replicas ? 'It is suspended' : 'Its sleep window is open')
          );
        },
        150_000,
        500,
      ),
  };
}

/** Adds an admission policy that refuses every change of the replicas in a namespace. */
async function forbidScaling(namespace: string) {
  const metadata = { name: `fixed-size-${namespace}` };
  const matchConstraints = {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
    resourceRules: [{ apiGroups: ['apps'], apiVersions: ['*'], operations: ['UPDATE'], resources: ['deployments'] }],
  };
  const validations = [{ expression: 'object.spec.replicas == oldObject.spec.replicas' }];
  const binding = { policyName: metadata.name, validationActions: ['Deny'] };
  await cluster.apply([
    { apiVersion: ADMISSION, kind: 'ValidatingAdmissionPolicy', metadata, spec: { matchConstraints, validations } },
    { apiVersion: ADMISSION, kind: 'ValidatingAdmissionPolicyBinding', metadata, spec: binding },
  ]);
  const dryRun = `patch deployment web -n ${namespace} --dry-run=server -p {"spec":{"replicas":1}}`;
  await until('the policy', () => cluster.kubectl(dryRun.split(' ')).then(() => false, Boolean));
}

async function removeWhatRefuses({ cause, advice }) {
  expect(advice).toContain('Remove what refuses the write');
  await cluster.kubectl(['delete', 'validatingadmissionpolicybinding', /with binding '(.*?)'/.exec(cause)[1]]);
}

beforeAll(async () => {
  cluster = await startCluster({
    overrides: true,
    install: (shipped) => {
      manifests = shipped;
      return shipped;
    },
  });
  const status = { replicas: 1, readyReplicas: 1 };
  for (const name of ['cronresource', 'cronresource-overrides'])
    await cluster.api.patch(deployment(name, { namespace: SYSTEM }), { status }, 'status');
});
afterAll(() => cluster?.stop());

test('TargetRefused: the workload sleeps once the policy that is named is removed', async () => {
  const team = await shop('refused');
  await forbidScaling(team.namespace);
  await team.sleep();
  await removeWhatRefuses(await whyOnce(team.aboutSchedule, 'TargetRefused'));
  await team.settlesAt(0);
});

test('RestoreFailed: the workload wakes once the policy that is named is removed', async () => {
  const team = await shop('unrestored');
  await team.sleep();
  await team.settlesAt(0);
  await forbidScaling(team.namespace);
  await team.wake();
  const { advice } = await whyOnce(team.aboutSchedule, 'RestoreFailed');
  const answer = await why(team.aboutWorkload);
  expect(answer.advice).toBe(advice);
  await removeWhatRefuses(answer);
  await team.settlesAt(3);
});

test('ApiUnavailable: the workload sleeps once the role of the override controller is applied again', async () => {
  const team = await shop('forbidden');
  const role = manifests.find(({ kind, metadata }) => kind === 'ClusterRole' && metadata.name.endsWith('-overrides'));
  const rules = role.rules.filter(({ resources }) => !resources.includes('deployments'));
  await cluster.apply({ ...role, rules });
  // A watch that is already open would go on working.
  await scaleServer('cronresource-overrides', 1);
  await team.sleep();
  const { cause, advice } = await whyOnce(team.aboutSchedule, 'ApiUnavailable');
  expect(cause).toContain('is forbidden');
  expect(advice).toMatch(/forbidden.*apply .* all the manifests again/);
  await cluster.apply(manifests);
  await team.settlesAt(0);
});

test('OverrideNotApplied and OverrideNotRestored: doctor leads to the override controller', async () => {
  const [evening, morning] = [await shop('evening'), await shop('morning')];
  await morning.sleep();
  await morning.settlesAt(0);
  await scaleServer('cronresource-overrides', 0);
  await Promise.all([evening.sleep(), morning.wake()]);
  const answers = [
    await whyOnce(evening.aboutSchedule, 'OverrideNotApplied'),
    await whyOnce(morning.aboutSchedule, 'OverrideNotRestored'),
    await why(morning.aboutWorkload),
  ];
  const servers = [];
  for (const { advice } of answers) servers.push(await findStoppedServer(advice));
  expect(servers).toEqual(answers.map(() => 'cronresource-overrides'));
  await scaleServer(servers[0], 1);
  await evening.settlesAt(0);
  await morning.settlesAt(3);
}, 400_000);

test('NotSynced: doctor leads to the hooks', async () => {
  await scaleServer('cronresource', 0);
  const team = await shop('unsynced');
  await team.sleep();
  const { cause, advice } = await why(team.aboutSchedule, 3 * MINUTE);
  expect(cause).toContain('No controller is syncing it');
  await scaleServer(await findStoppedServer(advice, 3 * MINUTE), 1);
  await team.settlesAt(0);
  expect((await why(team.aboutSchedule, 10 * MINUTE)).advice).not.toContain('doctor');
});
