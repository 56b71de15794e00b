import { afterAll, beforeAll, expect, test } from 'vitest';
import { METACONTROLLER_USER, startCluster, succeeded, until } from './support/index.ts';

const JOB = { apiVersion: 'batch/v1', kind: 'Job' };
const DAYS = Array.from({ length: 30 }, (_, index) => `2024-03-${String(index + 2).padStart(2, '0')}`);
/** The first attempt fails on one day, and every attempt on another. */
const FAILING = ['2024-03-08 1', '2024-03-20 1', '2024-03-20 2', '2024-03-20 3'];

let cluster;
beforeAll(async () => {
  cluster = await startCluster({ audit: true });
});
afterAll(() => cluster?.stop());

const argsOf = (job) => job.spec.template.spec.containers[0].args;
const attemptOf = (job) => argsOf(job).slice(0, 2).join(' ');

test('a backfill of 30 days makes each attempt once, though Metacontroller is killed twice', async () => {
  const namespace = await cluster.namespace('backfill');
  const args = ['${run.date}', '${run.attempt}', '${vars.mode}', '${run.previousTime}', '${run.startTime}'];
  const pod = { restartPolicy: 'Never', containers: [{ name: 'main', image: 'none', args }] };
  const request = { id: 'march', from: DAYS[0], to: DAYS.at(-1), variables: { mode: 'full' }, maxParallel: 3 };
  const parent = await cluster.api.create({
    apiVersion: 'cronresource.io/v1alpha1',
    kind: 'CronResource',
    metadata: { name: 'load', namespace, annotations: { 'cronresource.io/backfill': JSON.stringify(request) } },
    spec: {
      schedule: { cron: '30 2 * * *', timeZone: 'Europe/Berlin' },
      // So that the test may run at 02:30 too.
      paused: true,
      retry: { limit: 2, backoff: '1s' },
      variables: [{ name: 'mode', value: 'incremental' }],
      template: { state: { ...JOB, spec: { template: { spec: pod } } } },
    },
  });

  // One Job succeeds and one fails while nothing watches.
  const killedAt = new Set(['2024-03-12 1', '2024-03-20 2']);
  const finished = new Set();
  let mostAtOnce = 0;
  const status = await until(
    'the backfill to complete',
    async () => {
      const jobs = (await cluster.api.list(JOB, { namespace })).filter(({ metadata }) => !finished.has(metadata.uid));
      mostAtOnce = Math.max(mostAtOnce, jobs.length);
      // None finishes before three have been seen together, or a quick poll might never find so many.
      for (const job of mostAtOnce < 3 ? [] : jobs) {
        const isKilled = killedAt.delete(attemptOf(job));
        if (isKilled) await cluster.metacontroller.kill();
        await cluster.finish(job, FAILING.includes(attemptOf(job)) ? 'Failed' : 'Succeeded');
        finished.add(job.metadata.uid);
        if (isKilled) await cluster.metacontroller.start();
      }
      const { status } = await cluster.api.get(parent);
      if (status.backfill.phase !== 'Completed') throw new Error(`Its status is ${JSON.stringify(status)}`);
      return status;
    },
    150_000,
  );

  expect([...killedAt]).toEqual([]);
  expect(status.backfill).toMatchObject({
    id: 'march',
    total: 30,
    succeeded: 29,
    failed: 1,
    failedSlots: ['2024-03-20T01:30:00Z'],
  });
  const created = cluster
    .audit()
    .filter((event) => event.verb === 'create' && event.objectRef.resource === 'jobs' && succeeded(event))
    .filter(({ user }) => user.username === METACONTROLLER_USER)
    .map(({ requestObject }) => requestObject);
  const attempts = [...DAYS.map((day) => `${day} 1`), '2024-03-08 2', '2024-03-20 2', '2024-03-20 3'];
  expect(created.map(attemptOf).sort()).toEqual(attempts.sort());
  expect(mostAtOnce).toBe(3);
  expect(new Set(created.map((job) => argsOf(job)[2]))).toEqual(new Set(['full']));

  // The ranges of the days join, up to the one on which 02:30 does not exist.
  const ranges = DAYS.map((day) => argsOf(created.find((job) => attemptOf(job) === `${day} 1`)).slice(3));
  expect(ranges.slice(1).map(([from]) => from)).toEqual(ranges.slice(0, -1).map(([, to]) => to));
  expect([ranges[0][0], ranges.at(-1)[1]]).toEqual(['2024-03-01T01:30:00Z', '2024-03-31T01:30:00Z']);
}, 180_000);
