/** How late N Jobs are that are due in one instant. Each measurement has a fresh control plane to itself. */
import { type Cluster, type ClusterOptions, sleep, startCluster, until } from '../cluster/support/index.ts';
import { SHIPPED_FLAGS } from '../cluster/support/metacontroller.ts';
import { cpuSeconds, inParallel, metricSum, peakMemory } from './figures.ts';

const JOB = { apiVersion: 'batch/v1', kind: 'Job' };
const JOB_SPEC = {
  template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'busybox:1.37', args: ['true'] }] } },
};

const shippedFlag = (name: string) => SHIPPED_FLAGS.find((flag) => flag.startsWith(`--${name}=`)).split('=')[1];

export async function withCluster<T>(options: ClusterOptions, measure: (cluster: Cluster) => Promise<T>) {
  const cluster = await startCluster(options);
  try {
    // No contender pays for the API server's first Job.
    await cluster.namespace('warm');
    await inParallel(50, 10, (index) =>
      cluster.api.create({ ...JOB, metadata: { name: `j${index}`, namespace: 'warm' }, spec: JOB_SPEC }),
    );
    return await measure(cluster);
  } finally {
    await cluster.stop();
  }
}

/** Watches a new namespace, and gives a function that waits for `count` Jobs and says how many seconds after `slot` each was seen. */
export async function watchJobs(cluster: Cluster, namespace: string, count: number) {
  await cluster.namespace(namespace);
  const seen: number[] = [];
  await cluster.api.watch(JOB, { namespace }, (event) => event === 'ADDED' && seen.push(Date.now()));
  return async (slot: number) => {
    if (Date.now() > slot - 500) throw new Error(`Setting up ${count} schedules took until after their slot`);
    await sleep(slot - Date.now());
    await until(`${count} Jobs`, () => seen.length >= count, 400_000);
    return seen.map((time) => (time - slot) / 1000);
  };
}

export function plainPosts(count: number) {
  return withCluster({ install: false }, async (cluster) => {
    const lateness = await watchJobs(cluster, 'many', count);
    const slot = Date.now() + 3000;
    const post = (index) =>
      cluster.api.create({ ...JOB, metadata: { name: `j${index}`, namespace: 'many' }, spec: JOB_SPEC });
    const [samples] = await Promise.all([
      lateness(slot),
      sleep(slot - Date.now()).then(() => inParallel(count, 64, post)),
    ]);
    return samples;
  });
}

/** Without `workers`, the CronJob controller as clusters ship it; with them, under our rate limit. */
export function cronJobs(count: number, workers?: number) {
  const tuned = [
    `--kube-api-qps=${shippedFlag('client-go-qps')}`,
    `--kube-api-burst=${shippedFlag('client-go-burst')}`,
    `--concurrent-cron-job-syncs=${workers}`,
  ];
  return withCluster(
    { install: false, controllers: ['cronjob'], controllerManagerFlags: workers ? tuned : [] },
    async (cluster) => {
      const lateness = await watchJobs(cluster, 'many', count);
      const slot = new Date(Math.ceil((Date.now() + 2000 + count * 6) / 60_000) * 60_000);
      const spec = {
        schedule: `${slot.getUTCMinutes()} ${slot.getUTCHours()} * * *`,
        timeZone: 'Etc/UTC',
        jobTemplate: { spec: JOB_SPEC },
      };
      await inParallel(count, 32, (index) =>
        cluster.api.create({
          apiVersion: 'batch/v1',
          kind: 'CronJob',
          metadata: { name: `s${index}`, namespace: 'many' },
          spec,
        }),
      );
      return lateness(slot.getTime());
    },
  );
}

async function requestCounts(cluster: Cluster) {
  const text = await cluster.api.request('GET', '/metrics');
  const count = (resource: string, ...labels: string[]) =>
    metricSum(text, 'apiserver_request_total', `,resource="${resource}"`, ...labels);
  return {
    creates: count('jobs', 'verb="POST"'),
    statusWrites: count('cronresources', 'verb="PUT"'),
    reads: count('cronresources', 'verb="GET"'),
    events: count('events', 'verb="POST"'),
  };
}

export const syncCount = async (cluster: Cluster) =>
  metricSum(await (await fetch(`${cluster.hookUrl}/metrics`)).text(), 'cronresource_syncs_total');

/** Waits until the hook has answered `atLeast` syncs and then none for a second, and returns the time of the last. */
export async function settle(cluster: Cluster, atLeast: number) {
  let [count, changed] = [0, Date.now()];
  const isQuiet = async () => {
    const latest = await syncCount(cluster);
    if (latest !== count) [count, changed] = [latest, Date.now()];
    return count >= atLeast && Date.now() - changed > 1000;
  };
  await until('the syncs to settle', isQuiet, 400_000, 250);
  return changed;
}

/** Returns a function that gives the CPU seconds which each process has used since this call. */
export function startCountingCpu({ apiServer, etcd, metacontroller, hook }: Cluster) {
  const starts = Object.entries({ apiServer, etcd, metacontroller, hook }).map(([name, { pid }]) => ({
    name,
    pid,
    start: cpuSeconds(pid),
  }));
  return () => Object.fromEntries(starts.map(({ name, pid, start }) => [name, cpuSeconds(pid) - start]));
}

/** What `during` costs the API server. */
async function requestsOf<T>(cluster: Cluster, during: () => Promise<T>) {
  const before = await requestCounts(cluster);
  const result = await during();
  const after = await requestCounts(cluster);
  return {
    result,
    creates: after.creates - before.creates,
    statusWrites: after.statusWrites - before.statusWrites,
    reads: after.reads - before.reads,
    events: after.events - before.events,
  };
}

export function createSchedules(cluster: Cluster, namespace: string, count: number, slot: number) {
  const spec = {
    schedule: { scheduleType: 'Daily', startTime: new Date(slot).toISOString() },
    template: { state: { ...JOB, spec: JOB_SPEC } },
  };
  return inParallel(count, 32, (index) =>
    cluster.api.create({
      apiVersion: 'cronresource.io/v1alpha1',
      kind: 'CronResource',
      metadata: { name: `s${index}`, namespace },
      spec,
    }),
  );
}

/** What waiting schedules cost: ten quiet seconds, and then a restart of Metacontroller, which syncs them all. */
async function measureWaiting(cluster: Cluster, count: number) {
  const idle = await requestsOf(cluster, () => sleep(10_000));
  const restart = await requestsOf(cluster, async () => {
    const before = await syncCount(cluster);
    await cluster.metacontroller.kill();
    const began = Date.now();
    await cluster.metacontroller.start();
    return ((await settle(cluster, before + count)) - began) / 1000;
  });
  const writes = idle.statusWrites + idle.creates + restart.statusWrites + restart.creates;
  return { writes, idleReadsPerSecond: idle.reads / 10, readsPerPass: restart.reads, settleSeconds: restart.result };
}

export const inSeconds = (seconds: number) => Math.ceil(Date.now() / 1000 + seconds) * 1000;

interface Trial {
  /** Also measures what the schedules cost before their slot. */
  waiting?: boolean;
  /** They follow Metacontroller's shipped flags. */
  flags?: string[];
  /** The time allowed for setting up each schedule. */
  secondsEach?: number;
  hookCommand?: string[];
  hookFlags?: string[];
}

/** CronResource under the shipped manifests and Metacontroller settings. */
export function cronResources(count: number, options: Trial = {}) {
  const { waiting = false, flags, secondsEach = 0.015, hookCommand, hookFlags } = options;
  return withCluster({ metacontroller: { flags }, hookCommand, hookFlags }, async (cluster) => {
    const lateness = await watchJobs(cluster, 'many', count);
    const slot = inSeconds(5 + count * secondsEach + (waiting ? 60 : 0));
    await createSchedules(cluster, 'many', count, slot);
    await settle(cluster, count);
    const idle = waiting ? await measureWaiting(cluster, count) : undefined;
    const { result, ...requests } = await requestsOf(cluster, async () => {
      const before = await syncCount(cluster);
      await sleep(Math.max(0, slot - 1000 - Date.now()));
      const cpuUsed = startCountingCpu(cluster);
      const samples = await lateness(slot);
      const cpu = cpuUsed();
      await settle(cluster, before + 2 * count);
      return { samples, cpu };
    });
    const memory = { hook: peakMemory(cluster.hook.pid), metacontroller: peakMemory(cluster.metacontroller.pid) };
    return { ...result, requests, memory, idle };
  });
}

const withoutWatcher = (shipped) => shipped.filter(({ metadata }) => metadata.name !== 'cronresource-related');

/**
 * The first slot of schedules that are new to Metacontroller, 20 s after the first is applied. `warm`: it has
 * synced another before. `cold`: it starts with all of them there, as in a restore. `unwatched`: the same, without
 * the controller that has it watch the related kinds from the start.
 */
export function firstBurst(count: number, start: 'warm' | 'cold' | 'unwatched') {
  const install = start === 'unwatched' ? withoutWatcher : undefined;
  return withCluster({ metacontroller: false, install }, async (cluster) => {
    const lateness = await watchJobs(cluster, 'many', count);
    if (start === 'warm') {
      await cluster.metacontroller.start();
      await createSchedules(cluster, 'warm', 1, inSeconds(3600));
      await settle(cluster, 1);
    }
    const slot = inSeconds(20);
    await createSchedules(cluster, 'many', count, slot);
    if (start !== 'warm') await cluster.metacontroller.start();
    return lateness(slot);
  });
}

export const leastHook = (count: number) =>
  cronResources(count, { hookCommand: [process.execPath, 'test/bench/least-hook.js'], secondsEach: 0.011 });

export const cannedHook = (count: number) =>
  cronResources(count, { hookCommand: [process.execPath, '--import', 'tsx', 'test/bench/canned-hook.ts'] });
