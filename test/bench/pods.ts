/**
 * `npm run bench:pods -- [--jobs 1000] [--rounds 3]`: what it costs that each schedule watches its Pods. It compares
 * the default install with one that has Pod turned off, where no schedule has a related-object rule for Pods.
 * The real Job controller creates the Pods. There is no kubelet, so this program updates their status.
 */
import { parseArgs } from 'node:util';
import { installation } from '../../src/install/installation.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { table } from '../../src/text/terminal.ts';
import { type Cluster, REAL_METACONTROLLER, sleep, until } from '../cluster/support/index.ts';
import { median, peakMemory, percentile } from './figures.ts';
import { createSchedules, inSeconds, settle, startCountingCpu, syncCount, watchJobs, withCluster } from './lateness.ts';

if (!REAL_METACONTROLLER) throw new Error('This measures the real Metacontroller: set METACONTROLLER_BIN');

const { values: options } = parseArgs({
  options: { jobs: { type: 'string', default: '1000' }, rounds: { type: 'string', default: '3' } },
});
const count = Number(options.jobs);
const namespace = 'many';

/** Takes each new Pod through three updates, a second apart, as a kubelet would for a short Job. */
function runPods({ api }: Cluster) {
  const statuses = [
    { conditions: [{ type: 'PodScheduled', status: 'True' }] },
    { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
    { phase: 'Succeeded', conditions: [{ type: 'Ready', status: 'False' }] },
  ];
  return api.watch({ apiVersion: 'v1', kind: 'Pod' }, { namespace }, async (event, pod) => {
    if (event !== 'ADDED') return;
    for (const status of statuses) {
      await sleep(1000);
      await api.patch(pod, { status }, 'status');
    }
  });
}

/** The set fills with the names of the schedules whose status says that their run has succeeded. */
async function watchSuccesses({ api }: Cluster) {
  const names = new Set<string>();
  await api.watch(
    { apiVersion: 'cronresource.io/v1alpha1', kind: 'CronResource' },
    { namespace },
    (_, { metadata, status }) => {
      if (status?.counts?.succeeded) names.add(metadata.name);
    },
  );
  return names;
}

function measure(watchesPods: boolean) {
  const kinds = DEFAULT_SETTINGS.kinds.filter(({ kind }) => watchesPods || kind !== 'Pod');
  const setup = {
    install: () => installation({ ...DEFAULT_SETTINGS, kinds }),
    controllers: ['job'],
    // At its default of 20 requests a second, the Job controller would spread the Pods over minutes and hide their cost.
    controllerManagerFlags: ['--kube-api-qps=1000', '--kube-api-burst=2000', '--concurrent-job-syncs=50'],
  };
  return withCluster(setup, async (cluster) => {
    const lateness = await watchJobs(cluster, namespace, count);
    const successes = await watchSuccesses(cluster);
    await runPods(cluster);
    const slot = inSeconds(15 + count * 0.04);
    await createSchedules(cluster, namespace, count, slot);
    await settle(cluster, count);

    const syncsBefore = await syncCount(cluster);
    const cpuUsed = startCountingCpu(cluster);
    const samples = await lateness(slot);
    await until(`${count} successes`, () => successes.size === count, 900_000);
    const lastSuccess = Date.now();
    await settle(cluster, syncsBefore);
    return {
      'Lateness of the Jobs, p99 s': percentile(samples, 0.99),
      'From the slot to the last recorded success, s': (lastSuccess - slot) / 1000,
      'Syncs for each run': ((await syncCount(cluster)) - syncsBefore) / count,
      ...Object.fromEntries(Object.entries(cpuUsed()).map(([name, seconds]) => [`CPU s: ${name}`, seconds])),
      'Peak MiB: metacontroller': peakMemory(cluster.metacontroller.pid),
    };
  });
}

const rounds = { on: [], off: [] };
for (let round = 0; round < Number(options.rounds); round++) {
  // The two take turns at going first, so that a drift in the machine's speed favours neither.
  for (const pods of round % 2 === 0 ? ['on', 'off'] : ['off', 'on']) {
    rounds[pods].push(await measure(pods === 'on'));
    console.error(`Pods ${pods}: ${JSON.stringify(rounds[pods].at(-1))}`);
  }
}
const rows = Object.keys(rounds.on[0]).map((figure) => {
  const [on, off] = [rounds.on, rounds.off].map((results) => median(results.map((result) => result[figure])));
  return [figure, ...[on, off, on / off].map((value) => value.toFixed(2))];
});
console.log(table([[`${count} Jobs due, medians`, 'Pods watched', 'Pod turned off', 'Ratio'], ...rows]).join('\n'));
