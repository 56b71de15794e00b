/**
 * How long one ClusterScheduledScaling takes to put many namespaces to sleep and to wake them, on a real API server,
 * beside plain PATCHes of the same objects. Each namespace has a StatefulSet, a Deployment and a CronJob.
 * It also prints how many API requests each namespace costs, which the load of the machine changes little.
 * Usage: tsx test/bench/sleep.ts [NAMESPACES=1000] [waves|flat]
 */
import assert from 'node:assert/strict';
import { API_VERSION } from '../../src/api/objects.ts';
import { DAY, MINUTE, SECOND } from '../../src/time/instants.ts';
import { REAL_METACONTROLLER, sleep, startCluster, until } from '../cluster/support/index.ts';
import { cronJob, deployment } from '../cluster/support/scaling-objects.ts';
import { cpuSeconds, inParallel, peakMemory } from './figures.ts';

const count = Number(process.argv[2] ?? 1000);
const hasWaves = process.argv[3] !== 'flat';
const PATIENCE = 400_000;
/** The default limit of both servers, in MiB. */
const MEMORY_LIMIT = 512;
const WIDTH = 50;
const TIME_TO_PREPARE = Math.ceil(15 + count / 12) * SECOND;
const NIGHT = Math.ceil(20 + count / 5) * SECOND;

const cluster = await startCluster({ overrides: true, controllerManagerFlags: ['--kube-api-qps=500'] });
const { api } = cluster;
const daemons = { hooks: cluster.hook, overrides: cluster.overrides, metacontroller: cluster.metacontroller };
const measured = { ...daemons, apiServer: cluster.apiServer, etcd: cluster.etcd };

const workloadsOf = (namespace: string, index: number) => {
  const sized = (object, kind: string) => ({ ...object, kind, spec: { ...object.spec, replicas: 1 + (index % 5) } });
  const job = cronJob('report');
  return [
    sized(deployment('db', { namespace }), 'StatefulSet'),
    sized(deployment('web', { namespace }), 'Deployment'),
    { ...job, metadata: { ...job.metadata, namespace } },
  ];
};
const KINDS = workloadsOf('', 0).map(({ apiVersion, kind }) => ({ apiVersion, kind }));
const keyOf = ({ kind, metadata }) => `${kind}/${metadata.namespace}`;
const isAsleep = ({ spec }) => spec.replicas === 0 || spec.suspend === true;
const contentOf = ({ spec, metadata: { labels, annotations } }) => ({ spec, labels, annotations });

const asleep = new Set<string>();
let lastChange = 0;

/** What the API server has answered so far, by verb and resource. */
async function requestCounts() {
  const counts: Record<string, number> = {};
  for (const line of (await api.request('GET', '/metrics')).split('\n')) {
    if (!line.startsWith('apiserver_request_total{')) continue;
    const label = (name: string) => new RegExp(`[{,]${name}="(.*?)"`).exec(line)[1];
    const key = ['verb', 'resource', 'subresource', 'dry_run', 'code'].map(label).filter(Boolean).join(' ');
    counts[key] = (counts[key] ?? 0) + Number(line.split(' ').at(-1));
  }
  return counts;
}

/** Leaves out what this benchmark itself does: it writes the workloads' statuses, and lists the policy. */
const isOurRequest = (key: string) =>
  / (pods|deployments|statefulsets|cronjobs|events|resourceoverrides|(cluster)?scheduledscalings) /.test(key) &&
  !/^WATCH|^PATCH (deployments|statefulsets) status|^LIST clusterscheduledscalings/.test(key);

/** Times one edge of the night, and prints the requests that it took for each namespace. */
async function edge(began: number, wanted: boolean, settled: (began: number) => Promise<number>) {
  assert(began - Date.now() > 2 * SECOND, 'the previous step took too long; run this on a quiet machine');
  await sleep(began - 2 * SECOND - Date.now());
  const before = await requestCounts();
  await sleep(began - Date.now());
  const row = { ...(await timed(began, wanted)), 'in its status': await settled(began) };
  const shares = Object.entries(await requestCounts()).map(
    ([key, total]) => [key, (total - (before[key] ?? 0)) / count] as const,
  );
  const ours = shares.filter(([key]) => isOurRequest(key));
  console.log(`Requests for each namespace, going ${wanted ? 'in' : 'out'}:`);
  for (const [key, share] of ours) if (share >= 0.1) console.log(`${share.toFixed(1).padStart(6)} ${key}`);
  return { ...row, requests: +ours.reduce((sum, [, share]) => sum + share, 0).toFixed(1) };
}

/** From `began` until the watch has seen every workload in that state. */
async function timed(began: number, wanted: boolean, cause?: () => Promise<unknown>) {
  const before = Object.values(measured).map(({ pid }) => cpuSeconds(pid));
  await cause?.();
  await until('the workloads', () => asleep.size === (wanted ? 3 * count : 0), PATIENCE);
  const cpu = Object.entries(measured).map(([name, { pid }], index) => [
    `${name} CPU`,
    +(cpuSeconds(pid) - before[index]).toFixed(1),
  ]);
  return { seconds: +((lastChange - began) / 1000).toFixed(1), ...Object.fromEntries(cpu) };
}

/** No Pod runs here. As a workload's controller would, this reports its replicas ready, for the next wave to follow. */
function reportReady(object) {
  const { kind, metadata, spec, status } = object;
  if (kind === 'CronJob' || status.observedGeneration === metadata.generation) return;
  const replicas = ['replicas', 'readyReplicas', 'availableReplicas', 'updatedReplicas'].map((key) => [
    key,
    spec.replicas,
  ]);
  const ready = { ...Object.fromEntries(replicas), observedGeneration: metadata.generation };
  api.patch(object, { status: ready }, 'status').catch((error) => console.error(String(error)));
}

const report = (what: string, row: object) =>
  console.log(
    `${what}: ${Object.entries(row)
      .map((entry) => entry.join(' '))
      .join(', ')}`,
  );

try {
  const originals = [];
  await inParallel(count, WIDTH, async (index) => {
    const name = `team-${index}`;
    await api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { env: 'dev' } } });
    for (const workload of workloadsOf(name, index)) originals.push(await api.create(workload));
  });
  const requested = originals.reduce((sum, { spec }) => sum + 100 * (spec.replicas ?? 0), 0);
  for (const kind of KINDS) {
    await api.watch(kind, {}, (_, object) => {
      if (!object.metadata.namespace.startsWith('team-')) return;
      if (isAsleep(object) !== asleep.has(keyOf(object))) lastChange = Date.now();
      asleep[isAsleep(object) ? 'add' : 'delete'](keyOf(object));
      if (hasWaves) reportReady(object);
    });
  }
  const patchAll = async (wanted: boolean) => {
    const patches = () =>
      inParallel(originals.length, WIDTH, (index) => {
        const { kind, spec } = originals[index];
        const change = kind === 'CronJob' ? { suspend: wanted } : { replicas: wanted ? 0 : spec.replicas };
        return api.patch(originals[index], { spec: change });
      });
    const row = await timed(Date.now(), wanted, patches);
    await sleep(2000);
    return row;
  };
  await sleep(2000);
  report('PATCHes, in', await patchAll(true));
  report('PATCHes, out', await patchAll(false));

  // The working day lasts from `morning` until `evening` on the next day, so the only night is the one that is measured.
  const created = Date.now();
  const morning = Math.ceil((created + TIME_TO_PREPARE + NIGHT) / MINUTE) * MINUTE;
  const evening = morning - NIGHT;
  const cron = `${new Date(morning).getUTCMinutes()} ${new Date(morning).getUTCHours()} * * *`;
  const spec = {
    namespaceSelector: { matchLabels: { env: 'dev' } },
    when: 'Outside',
    schedule: { cron, duration: `${(DAY - NIGHT) / SECOND}s` },
    replicas: 0,
    targetRefs: KINDS.map((kind, index) => ({
      ...kind,
      labelSelector: {},
      wave: hasWaves ? Math.min(index, 1) : undefined,
    })),
  };
  const policy = { apiVersion: API_VERSION, kind: 'ClusterScheduledScaling', metadata: { name: 'office-hours' }, spec };
  const counted = async (state: string, began: number) => {
    await until(
      `the count of ${state}`,
      async () => (await api.list(policy))[0].status?.namespaces?.[state] === count,
      PATIENCE,
      250,
    );
    return +((Date.now() - began) / 1000).toFixed(1);
  };
  await api.create(policy);
  console.log(`Every copy was ready ${await counted('free', created)} s after the policy was created`);
  report('policy, in', await edge(evening, true, (began) => counted('held', began)));
  await until(
    'the savings',
    async () => (await api.get(policy)).status.savings?.cpuMillis === requested,
    PATIENCE,
    250,
  );
  report('policy, out', await edge(morning, false, (began) => counted('free', began)));

  const overrides = { apiVersion: API_VERSION, kind: 'ResourceOverride' };
  await until('the overrides to go', async () => (await api.list(overrides)).length === 0, PATIENCE);
  const now = new Map(
    (await Promise.all(KINDS.map((kind) => api.list(kind)))).flat().map((each) => [keyOf(each), each]),
  );
  for (const original of originals) assert.deepEqual(contentOf(now.get(keyOf(original))), contentOf(original));

  const events = await api.list({ apiVersion: 'v1', kind: 'Event' });
  const warnings = events.filter(({ type }) => type === 'Warning');
  console.log(`Warning Events: ${warnings.length}`);
  for (const text of new Set(warnings.map(({ reason, message }) => `${reason}: ${message}`))) console.log(`  ${text}`);

  const engine = REAL_METACONTROLLER ? 'the real Metacontroller' : 'a stand-in for Metacontroller';
  console.log(`${count} namespaces, ${hasWaves ? 'two waves' : 'no waves'}, ${engine}. Every value is back.`);
  const peaks = Object.entries(daemons).map(([name, { pid }]) => [name, Math.round(peakMemory(pid))] as const);
  console.log(`Peak memory in MiB: ${peaks.map((peak) => peak.join(' ')).join(', ')}`);
  console.log('Savings:', (await api.get(policy)).status.savings);
  assert(peaks.every(([name, peak]) => name === 'metacontroller' || peak < MEMORY_LIMIT));
} finally {
  await cluster.stop();
}
