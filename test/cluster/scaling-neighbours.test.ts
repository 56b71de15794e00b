/** Overrides beside Helm, kubectl and GitOps tools: whose a field is, and whose value comes back. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { canonicalJson } from '../../src/api/hash.ts';
import { OVERRIDDEN_LABEL, RECORD_ANNOTATION } from '../../src/api/override-record.ts';
import { applyStrategicPatch } from '../../src/kube/strategic-patch.ts';
import { type Cluster, run, sleep, startCluster, until } from './support/index.ts';
import { deployment, override, refTo, scaling } from './support/scaling-objects.ts';

const WEB = [refTo(deployment('web'))];
const SLEEP = { targetRefs: WEB, replicas: 0 };
const PEAK = {
  targetRefs: WEB,
  minReplicas: 10,
  minResources: [{ containerName: 'app', resources: { cpu: 2, memory: '1Gi' } }],
};
let cluster: Cluster;
let chart: string;

beforeAll(async () => {
  cluster = await startCluster({ overrides: true });
  chart = join(cluster.folder, 'shop');
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
  const template = JSON.stringify(deployment('web'))
    .replace('"replicas":3', '"replicas": {{ .Values.replicas }} ')
    .replace('"image"', '"ports":[{"containerPort":80}],"image"');
  writeFileSync(join(chart, 'templates/web.yaml'), `# Not JSON until it is rendered.\n${template}`);
});
afterAll(() => cluster?.stop());

const managersOf = ({ metadata }) =>
  Object.fromEntries(
    metadata.managedFields.map(({ manager, operation, fieldsV1 }) => [`${manager} ${operation}`, fieldsV1]),
  );
const essence = (live) => [live.metadata.labels, live.metadata.annotations, live.spec, managersOf(live)];
const recordOf = ({ metadata }) => JSON.parse(metadata.annotations?.[RECORD_ANNOTATION] ?? 'null');
const condition = (live) => live?.status?.conditions?.find(({ type }) => type === 'Ready');
const podOf = ({ spec }) => spec.template.spec;

/** A namespace with the tools that deploy `web` into it. */
async function shop(namespace) {
  await cluster.api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  const web = deployment('web', { namespace });
  const parent = override('window', {}, { namespace });
  const kubectl = (line, object?) =>
    cluster.kubectl([...line.split(' '), '-n', namespace], { input: object && JSON.stringify(object) });
  const apply = (flags) => (replicas) => kubectl(`apply ${flags}-f -`, { ...web, spec: { ...web.spec, replicas } });
  const when = (what, holds, object = web) =>
    until(`${what} in ${namespace}`, async () => {
      const live = await cluster.api.get(object);
      return holds(live) && (live ?? true);
    });
  return {
    ...{ web, parent, kubectl, when },
    get: () => cluster.api.get(web),
    helm: (replicas) =>
      run('helm', [
        'upgrade',
        '-i',
        'shop',
        chart,
        `--set=replicas=${replicas}`,
        '-n',
        namespace,
        `--kubeconfig=${cluster.kubeconfig}`,
      ]),
    'kubectl apply --server-side': apply('--server-side '),
    'kubectl apply': apply(''),
    argo: apply('--server-side --force-conflicts --field-manager=argocd-controller '),
    /** Resolves once the override has answered the last change, in both of its writes. */
    held: (replicas) =>
      when(`${replicas} held`, (live) => {
        const { handover, lent = [] } = recordOf(live) ?? { handover: true };
        const marks = Object.keys(live.metadata.labels ?? {}).filter((key) => key.includes('lent'));
        return live.spec.replicas === replicas && !handover && marks.length === lent.length;
      }),
    async open(spec) {
      await cluster.api.create({ ...parent, spec });
      await when('Applied', (live) => condition(live)?.reason === 'Applied', parent);
    },
    async close() {
      await cluster.api.delete(parent);
      await when('the end', (live) => !live, parent);
      return cluster.api.get(web);
    },
  };
}

describe.concurrent.each(['helm', 'kubectl apply --server-side', 'kubectl apply'])('%s', (tool) => {
  const name = tool.replace(/\W+/g, '-');

  it('deploys in and after a window, which leaves no trace', async () => {
    const team = await shop(`${name}-same`);
    await team[tool](3);
    const before = await team.get();
    await team.open(PEAK);
    expect(essence(await team.close())).toEqual(essence(before));

    await team.open(PEAK);
    for (const replicas of [3, 5]) {
      await team[tool](replicas);
      expect(podOf(await team.held(10)).containers[0].resources.requests).toEqual({ cpu: '2', memory: '1Gi' });
    }
    const after = await team.close();
    expect([after.spec, managersOf(after)]).toEqual([{ ...before.spec, replicas: 5 }, managersOf(before)]);
    await team[tool](4);
    expect((await team.get()).spec.replicas).toBe(4);
  });

  it('is heard when it asks for the very value that the override holds', async () => {
    const team = await shop(`${name}-zero`);
    await team[tool](3);
    await team.open(SLEEP);
    // The time of an apply is kept in whole seconds.
    await sleep(1000);
    await team[tool](0);
    await team.when('no record', (live) => !recordOf(live));
    expect((await team.close()).spec.replicas).toBe(0);
    await team[tool](2);
  });
});

describe.concurrent('is no wish for the held value:', () => {
  it('an apply of the live value by Argo CD, for which the field is ours until the end', async () => {
    const team = await shop('argo');
    await team.argo(3);
    const before = await team.get();
    await team.open(SLEEP);
    expect(managersOf(await team.get())['cronresource-overrides Update']['f:spec']).toEqual({ 'f:replicas': {} });
    await team.argo(0);
    expect(essence(await team.close())).toEqual(essence(before));
  });

  it.each(['apply', 'apply --server-side'])('kubectl get, piped into kubectl %s', async (verb) => {
    const team = await shop(`piped-${verb.length}`);
    await team[`kubectl ${verb}`](3);
    await team.open(SLEEP);
    await sleep(1000);
    await team.kubectl(`${verb} -f -`, JSON.parse(await team.kubectl('get deployment web -o json')));
    expect((await team.close()).spec.replicas).toBe(3);
  });

  it.each(['create', 'apply', 'apply --server-side'])('a restore from a backup with kubectl %s', async (verb) => {
    const [team, restored] = [await shop(`backup-${verb.length}`), await shop(`restored-${verb.length}`)];
    await team.helm(3);
    await team.open(SLEEP);
    const { metadata, spec } = await team.get();
    const { labels, annotations } = metadata;
    await cluster.api.create({ ...restored.parent, spec: SLEEP });
    await restored.kubectl(`${verb} -f -`, { ...restored.web, metadata: { name: 'web', labels, annotations }, spec });
    await restored.when(
      'a new holder',
      (live) => recordOf(live).holders[0].uid !== recordOf({ metadata }).holders[0].uid,
    );
    await cluster.api.patch(restored.parent, { spec: { endTime: new Date(Date.now() + 1500).toISOString() } });
    await restored.when('Ended', (live) => condition(live)?.reason === 'Ended', restored.parent);
    expect((await restored.get()).spec.replicas).toBe(3);
  });
});

describe.concurrent('a window', () => {
  it.each([
    ['Adopt', 0, 1],
    ['Revert', 0, 3],
    ['Yield', 1, 1],
  ])('under onChange %s meets kubectl scale with %i, and ends with %i', async (onChange, during, after) => {
    const team = await shop(onChange.toLowerCase());
    await team.helm(3);
    await team.open({ ...SLEEP, onChange });
    await team.kubectl('scale deployment/web --replicas=1');
    await team.when('an answer', (live) => recordOf(live).contested || recordOf(live).holders[0].overruled);
    await team.held(during);
    const live = await team.close();
    expect(live.spec.replicas).toBe(after);
    expect('f:replicas' in managersOf(live)['helm Apply']['f:spec']).toBe(onChange === 'Revert');
  });

  it('of a schedule takes its container and tolerations out again, and leaves those of others', async () => {
    const team = await shop('lists');
    await team.helm(3);
    const before = await team.get();
    const { namespace } = team.web.metadata;
    const toleration = (key) => ({ op: 'add', path: '/spec/template/spec/tolerations/-', value: { key } });
    const schedule = { startTime: '2020-01-01', endTime: '2099-01-01' };
    const containers = [
      { name: 'app', ports: [{ containerPort: 9090 }] },
      { name: 'proxy', image: 'proxy:1' },
    ];
    const sidecar = { spec: { template: { spec: { containers } } } };
    const parent = await cluster.api.create(
      scaling('spot', { schedule, targetRefs: WEB, patchType: 'JSON', patch: [toleration('spot')] }, { namespace }),
    );
    await team.open({ targetRefs: WEB, patchType: 'Strategic', patch: sidecar });
    await cluster.api.patch(parent, { spec: { patch: [toleration('spot'), toleration('arm')] } });
    await team.when('both', (live) => podOf(live).tolerations?.length === 2 && !recordOf(live).handover);
    await team.helm(3);
    await team.kubectl(`patch deployment web --type=json -p ${JSON.stringify([toleration('theirs')])}`);
    expect(podOf(await team.get()).containers.map(({ name }) => name)).toEqual(['app', 'proxy']);
    await cluster.api.delete(parent);
    await team.close();
    const after = await team.when('the end', (live) => !recordOf(live));
    expect(podOf(after)).toEqual({ ...podOf(before), tolerations: [{ key: 'theirs' }] });
    expect(managersOf(after)['helm Apply']).toEqual(managersOf(before)['helm Apply']);
  });

  it('that 0.1.0 opened is closed, and leaves the field free for Helm', async () => {
    const team = await shop('released');
    await team.helm(3);
    const holders = [{ effect: { replicas: 0 }, name: 'window', uid: 'gone' }];
    const fields = [{ original: 3, path: ['spec', 'replicas'], value: 0 }];
    const annotations = {
      [RECORD_ANNOTATION]: JSON.stringify({ asked: '46b0b798718c', fields, holders, kind: 'Deployment' }),
    };
    const patch = {
      metadata: { labels: { [OVERRIDDEN_LABEL]: 'replicas-3-to-0' }, annotations },
      spec: { replicas: 0 },
    };
    await team.kubectl(
      `patch deployment web --field-manager=cronresource-overrides --type=merge -p ${JSON.stringify(patch)}`,
    );
    await team.open(SLEEP);
    expect((await team.close()).spec.replicas).toBe(3);
    await team.helm(4);
  });

  it.each([
    ['values', 'object.spec.replicas == 0', 0],
    ['managers', `'${OVERRIDDEN_LABEL}' in object.metadata.labels`, 3],
  ])('whose %s may not go back says RestoreFailed, and heals', async (what, expression, replicas) => {
    const team = await shop(`refused-${what}`);
    await team.helm(3);
    const before = await team.get();
    await team.open(SLEEP);
    const { namespace } = team.web.metadata;
    const head = (kind) => ({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name: namespace } });
    const matchConstraints = {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
      resourceRules: [{ apiGroups: ['apps'], apiVersions: ['*'], operations: ['UPDATE'], resources: ['deployments'] }],
    };
    await cluster.api.create({
      ...head('ValidatingAdmissionPolicy'),
      spec: { matchConstraints, validations: [{ expression }] },
    });
    const binding = await cluster.api.create({
      ...head('ValidatingAdmissionPolicyBinding'),
      spec: { policyName: namespace, validationActions: ['Deny'] },
    });
    const probe = JSON.stringify({ metadata: { labels: { [OVERRIDDEN_LABEL]: null } }, spec: { replicas: 1 } });
    await until('the policy', () =>
      team.kubectl(`patch deployment web --dry-run=server -p ${probe}`).then(() => false, Boolean),
    );
    await cluster.api.delete(team.parent);
    const failed = await team.when('the refusal', (live) => condition(live).reason === 'RestoreFailed', team.parent);
    expect([condition(failed).message, (await team.get()).spec.replicas]).toEqual([
      expect.stringContaining('Deployment.apps/web'),
      replicas,
    ]);
    await cluster.api.delete(binding);
    await team.when('the end', (live) => !live, team.parent);
    expect(essence(await team.get())).toEqual(essence(before));
  });
});

it('merges the lists of a strategic patch by the keys that the API server does', async () => {
  const team = await shop('strategic');
  const pod = (n) => ({
    containers: [
      {
        name: 'app',
        env: [{ name: `E${n}`, value: 'x' }],
        ports: [{ containerPort: 80 + n, protocol: 'TCP' }],
        volumeMounts: [{ name: `v${n}`, mountPath: `/${n}` }],
        args: [`${n}`],
      },
    ],
    volumes: [{ name: `v${n}`, emptyDir: {} }],
    tolerations: [{ key: `t${n}` }],
    imagePullSecrets: [{ name: `s${n}` }],
    schedulingGates: [{ name: `g${n}` }],
    hostAliases: [{ ip: `10.0.0.${n}` }],
    topologySpreadConstraints: [{ topologyKey: `k${n}`, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }],
  });
  const [first, second] = [1, 2].map((n) => ({ spec: { template: { spec: pod(n) } } }));
  const live = await cluster.api.create(applyStrategicPatch(team.web, first));
  const theirs = JSON.parse(await team.kubectl(`patch deployment web -o json -p ${JSON.stringify(second)}`));
  const unordered = (value) =>
    JSON.parse(JSON.stringify(value), (_, list) =>
      Array.isArray(list) ? list.map((item) => canonicalJson(item)).sort() : list,
    );
  expect(unordered(applyStrategicPatch(live, second).spec)).toEqual(unordered(theirs.spec));
});
