/**
 * How soon healthy schedules run again after a fault, on the real Metacontroller with two replicas.
 *   leader  its leader is killed
 *   pause   the only hook is frozen for 16 s
 *   kill    the only hook is killed, and started again after 16 s
 */
import { parseArgs } from 'node:util';
import { REAL_METACONTROLLER, sleep, startCluster, until } from '../cluster/support/index.ts';
import { leaderOf } from '../cluster/support/metacontroller.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    /** Schedules of another tenant, whose creates a quota refuses. */
    refused: { type: 'string', default: '0' },
    /** The `main.js` of another build, to compare with. */
    hook: { type: 'string' },
  },
});
const OUTAGE = 16_000;
const HEALTHY = 20;
const PERIOD = 5000;
/** For the refused schedules to say so, and for the retries that they booked until then to pass. */
const SETTLING = 115_000;
const PATIENCE = 150_000;

const FAULTS = {
  async leader() {
    const leader = await leaderOf(cluster);
    await leader.kill();
    const from = Date.now();
    void leader.start();
    return from;
  },
  async pause() {
    process.kill(cluster.hook.pid, 'SIGSTOP');
    await sleep(OUTAGE);
    process.kill(cluster.hook.pid, 'SIGCONT');
    return Date.now();
  },
  async kill() {
    await cluster.hook.kill();
    await sleep(OUTAGE);
    await cluster.hook.start();
    return Date.now();
  },
};
if (!REAL_METACONTROLLER) throw new Error('Set METACONTROLLER_BIN: the stand-in has no rate limit and no leader');
if (positionals.length === 0 || positionals.some((name) => !(name in FAULTS))) {
  throw new Error(`Name the faults, from: ${Object.keys(FAULTS).join(', ')}`);
}

const leaderElection = positionals.includes('leader');
const cluster = await startCluster({
  metacontroller: { leaderElection },
  hookCommand: values.hook && [process.execPath, values.hook, 'serve', '--port'],
});
const schedule = (namespace: string, index: number, when: object) =>
  cluster.api.create({
    apiVersion: 'cronresource.io/v1alpha1',
    kind: 'CronResource',
    metadata: { name: `s${index}`, namespace },
    spec: { schedule: when, template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } } },
  });
const failedSyncs = () => cluster.metacontroller.log().split('failed to sync').length - 1;

try {
  if (leaderElection) await cluster.standby.start();
  const lastRun = new Map<string, number>();
  const namespace = await cluster.namespace('healthy');
  await cluster.api.watch({ apiVersion: 'v1', kind: 'ConfigMap' }, { namespace }, (event, { metadata }) => {
    if (event === 'ADDED') lastRun.set(metadata.ownerReferences[0].name, Date.now());
  });
  for (let index = 0; index < HEALTHY; index++) {
    await schedule(namespace, index, {
      repeatInterval: `${PERIOD}ms`,
      startTime: new Date(Math.floor(Date.now() / 1000 + index) * 1000),
    });
  }
  await until('each schedule to run', () => lastRun.size === HEALTHY);

  let refusedAt = Date.now();
  if (Number(values.refused) > 0) {
    const hard = { 'count/configmaps': '0' };
    const metadata = { name: 'full', namespace: await cluster.namespace('refused') };
    const quota = await cluster.api.create({ apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard } });
    await cluster.api.patch(quota, { status: { hard, used: hard } }, 'status');
    // Time to create them, at twenty a second.
    refusedAt = Math.ceil(Date.now() / 1000 + Number(values.refused) / 20) * 1000;
    for (let index = 0; index < Number(values.refused); index++) {
      await schedule('refused', index, { scheduleType: 'Once', startTime: new Date(refusedAt), duration: '1h' });
    }
    await sleep(refusedAt + SETTLING - 30_000 - Date.now());
    const before = failedSyncs();
    await sleep(30_000);
    console.log(
      `${values.refused} refused schedules fail ${((failedSyncs() - before) / 30).toFixed(1)} syncs a second`,
    );
  }

  for (const fault of positionals) {
    // The worst moment: the refused schedules, whose planner asks every 30 s, are about to.
    if (fault !== 'leader') await sleep(30_000 - ((Date.now() - refusedAt + 1000) % 30_000));
    const from = await FAULTS[fault]();
    const waits = new Map<string, number>();
    const allRan = () => {
      // A create that was on its way as the leader died is no recovery.
      const since = fault === 'leader' ? from + 1000 : from;
      for (const [name, at] of lastRun) if (at > since && !waits.has(name)) waits.set(name, (at - from) / 1000);
      return waits.size === HEALTHY;
    };
    await until('each schedule to run again', allRan, PATIENCE).catch(() => {});
    const sorted = [...waits.values()].sort((a, b) => a - b);
    const nth = (place: number) => sorted[place - 1]?.toFixed(1) ?? `over ${PATIENCE / 1000}`;
    const start = fault === 'leader' ? 'the kill' : "the hook's return";
    console.log(
      `${fault}: from ${start} to the next run, ${nth(HEALTHY / 2)} s at the median and ${nth(HEALTHY)} s at most`,
    );
    if (fault === 'leader') await sleep(PERIOD);
  }
} finally {
  await cluster.stop();
}
