/** Runs 200 schedules on a real API server while its processes are killed, and judges the audit log. */
import { parseArgs } from 'node:util';
import {
  ApiError,
  type Cluster,
  type Json,
  REAL_METACONTROLLER,
  sleep,
  startCluster,
  until,
} from '../cluster/support/index.ts';
import { judge, type Span, TOLERANCE, uncovered } from './judge.ts';
import { causeOutages } from './outages.ts';
import { NAMESPACE, RUN_TIME_ANNOTATION, workload } from './workload.ts';

const { values } = parseArgs({
  options: { minutes: { type: 'string', default: '10' }, seed: { type: 'string', default: '1' } },
});
const length = Math.round(Number(values.minutes) * 60) * 1000;
if (!(length >= 60_000)) throw new Error(`--minutes must be a number, at least 1, not ${values.minutes}`);

/** After the last kill the schedules go on for this long, so that their `endTime` does not sweep up what leaked. */
const CALM = 60_000;
const JUDGED = [
  { apiVersion: 'v1', kind: 'ConfigMap' },
  { apiVersion: 'v1', kind: 'Secret' },
  { apiVersion: 'batch/v1', kind: 'Job' },
  { apiVersion: 'apps/v1', kind: 'Deployment' },
  { apiVersion: 'cronresource.io/v1alpha1', kind: 'ResourceOverride' },
];
const audit = JUDGED.map(({ apiVersion, kind }) => ({
  level: 'RequestResponse',
  namespaces: [NAMESPACE],
  verbs: kind === 'Deployment' ? ['update', 'patch'] : ['create', 'delete'],
  resources: [{ group: apiVersion.split('/').at(-2) ?? '', resources: [`${kind.toLowerCase()}s`] }],
}));

/** Finishes each Job once it has run for its time. */
function actAsKubelet(cluster: Cluster) {
  const finish = async (job: Json) => {
    const runTime = Number(job.metadata.annotations?.[RUN_TIME_ANNOTATION] ?? 2000);
    await sleep(Math.max(0, Date.parse(job.metadata.creationTimestamp) + runTime - Date.now()), null, { ref: false });
    const isGone = (error: unknown) => error instanceof ApiError && error.status === 404;
    while (!(await cluster.finish(job).catch(isGone))) await sleep(1000, null, { ref: false });
  };
  return cluster.api.watch({ apiVersion: 'batch/v1', kind: 'Job' }, { namespace: NAMESPACE }, (event, job) => {
    if (event === 'ADDED') void finish(job);
  });
}

const cluster = await startCluster({ overrides: true, audit });
try {
  console.log(
    `Seed ${values.seed}, ${values.minutes} min, ${REAL_METACONTROLLER ? 'real Metacontroller' : "the simulator's sync loop"}`,
  );
  await cluster.namespace(NAMESPACE);
  await actAsKubelet(cluster);
  // The head start is for creating the schedules and syncing each once.
  const start = Math.ceil(Date.now() / 1000) * 1000 + 15_000;
  const end = start + length + CALM;
  const { objects, timetables } = workload(values.seed, start, end);
  for (const object of objects) await cluster.api.create(object);
  await sleep(Math.max(0, start - Date.now()));

  console.log(`The first slot is ${new Date(start).toISOString()}`);
  const since = (time: number) => ((time - start) / 1000).toFixed(0).padStart(4);
  const outages = await causeOutages(cluster, values.seed, start + length, ({ victim, from, to }) =>
    console.log(`${since(from)} s to ${since(to)} s: ${victim} was down`),
  );
  await sleep(Math.max(0, end - Date.now()));

  const excused = outages.map(({ from, to }): Span => [from, to]);
  const verdict = async () => {
    const remaining = (
      await Promise.all(JUDGED.map((type) => cluster.api.list(type, { namespace: NAMESPACE })))
    ).flat();
    return judge({ timetables, events: cluster.audit(), remaining, excused, now: Date.now() });
  };
  const isClean = async () => Object.values((await verdict()).faults).flat().length === 0;
  await until('the last objects to go', isClean, 30_000, 3000).catch(() => {});
  const { faults, counts, overstays } = await verdict();
  overstays.sort((a, b) => a - b);
  const overstay = (share: number) => (overstays[Math.ceil(share * overstays.length) - 1] / 1000).toFixed(1);

  for (const fault of Object.values(faults).flat()) console.log(fault);
  const kills = Object.fromEntries(
    outages.map(({ victim }) => [victim, outages.filter((each) => each.victim === victim).length]),
  );
  const durations = cluster
    .audit()
    .map((event) => Date.parse(event.stageTimestamp) - Date.parse(event.requestReceivedTimestamp))
    .sort((a, b) => a - b);
  const strict = uncovered([start, end], excused) / (end - start);
  console.log(`
Kills: ${JSON.stringify(kills)}; lateness was held against it for ${Math.round(strict * 100)}% of the time
${timetables.length} schedules, ${counts.slots} slots, ${counts.runs} runs, ${counts.objects} objects, ${counts.overrides} times a target was scaled
Outages apart, windows ended late by ${overstay(0.5)} s at the median, ${overstay(0.99)} s at the 99th percentile and ${overstay(1)} s at most; ${TOLERANCE / 1000} s are allowed
Writes that a killed API server did not log: ${counts.unlogged}
The median write took ${durations[durations.length >> 1]} ms; hundreds mean a machine too busy to close windows in time

Runs made twice:       ${faults.madeTwice.length}
Windows left open:     ${faults.leftOpen.length}
Objects deleted early: ${faults.deletedEarly.length}
Targets not restored:  ${faults.notRestored.length}`);

  // A run in which nothing happened, or nothing was logged, has no faults either.
  const empty = counts.idleSchedules > 0 || counts.unlogged > counts.objects / 20;
  if (empty) console.log(`Too little to judge: ${counts.idleSchedules} schedules or targets saw no run`);
  if (empty || Object.values(faults).flat().length > 0) process.exitCode = 1;
} finally {
  await cluster.stop();
}
