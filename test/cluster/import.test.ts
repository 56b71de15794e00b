import { afterAll, beforeAll, expect, test } from 'vitest';
import { cronresourceCommand, run, sleep, startCluster, until } from './support/index.ts';

const MINUTE = 60_000;
const JOB = { apiVersion: 'batch/v1', kind: 'Job' };

let cluster;
beforeAll(async () => {
  cluster = await startCluster({ controllers: ['cronjob'] });
});
afterAll(() => cluster?.stop());

const jobTemplate = {
  metadata: { labels: { team: 'data' }, annotations: { note: 'on' } },
  spec: {
    backoffLimit: 2,
    template: {
      metadata: { labels: { app: 'report' } },
      spec: {
        restartPolicy: 'OnFailure',
        containers: [{ name: 'main', image: 'none', args: ['${run.name}', '${HOME}', '0644'] }],
      },
    },
  },
};

const without = (map, pattern) => Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => !pattern.test(key)));

/** A Job without its name, and without the marks of whichever controller made it. */
function essence({ metadata, spec: { selector, template, ...spec } }) {
  const marks = /kubernetes\.io|cronresource\.io|metacontroller|^controller-uid$|^job-name$/;
  const slot =
    metadata.annotations['cronresource.io/scheduled-time'] ??
    metadata.annotations['batch.kubernetes.io/cronjob-scheduled-timestamp'];
  return {
    slot: Date.parse(slot),
    labels: without(metadata.labels, marks),
    annotations: without(metadata.annotations, marks),
    spec: { ...spec, podLabels: without(template.metadata.labels, marks), pod: template.spec },
  };
}

test('imported CronJobs give the same Jobs at the same times as the CronJob controller', async () => {
  const namespace = await cluster.namespace('moving');
  // The originals and their copies must be created in one minute, with time to spare.
  const left = MINUTE - (Date.now() % MINUTE);
  if (left < 20_000) await sleep(left + 500);
  const first = Math.ceil(Date.now() / MINUTE) * MINUTE;
  const second = first + MINUTE;
  const kathmandu = new Date(second + 345 * MINUTE);
  const inKathmandu = `${kathmandu.getUTCMinutes()} ${kathmandu.getUTCHours()} * * *`;
  const cases = {
    allow: [{}, [first, second]],
    forbid: [{ concurrencyPolicy: 'Forbid' }, [first]],
    replace: [{ concurrencyPolicy: 'Replace' }, [second]],
    suspended: [{ suspend: true }, []],
    zoned: [{ schedule: inKathmandu, timeZone: 'Asia/Kathmandu', startingDeadlineSeconds: 30 }, [second]],
    'date-or-weekday': [
      { schedule: `* * 30 2,${new Date(first).getUTCMonth() + 1},${new Date(second).getUTCMonth() + 1} 0-6` },
      [first, second],
    ],
  };
  await cluster.apply(
    Object.entries(cases).map(([name, [spec]]) => ({
      apiVersion: 'batch/v1',
      kind: 'CronJob',
      metadata: { name, namespace },
      spec: { schedule: '* * * * *', timeZone: 'UTC', jobTemplate, ...spec },
    })),
  );
  const input = await cluster.kubectl(['get', 'cronjobs', '-n', namespace, '-o', 'yaml']);
  const [program, ...args] = await cronresourceCommand('import', '-');
  await cluster.kubectl(['apply', '-f', '-'], { input: await run(program, args, { input }) });
  expect(Date.now()).toBeLessThan(first);

  await sleep(second - Date.now());
  const jobsOf = (jobs, kind, name) =>
    jobs
      .filter(
        ({
          metadata: {
            ownerReferences: [owner],
          },
        }) => owner.kind === kind && owner.name === name,
      )
      .toSorted((a, b) => essence(a).slot - essence(b).slot);
  const hasAll = (jobs, kind) =>
    Object.entries(cases).every(
      ([name, [, slots]]) =>
        jobsOf(jobs, kind, name)
          .map((job) => essence(job).slot)
          .at(-1) === slots.at(-1),
    );
  await until('the Jobs of the second minute', async () => {
    const jobs = await cluster.api.list(JOB, { namespace });
    return hasAll(jobs, 'CronJob') && hasAll(jobs, 'CronResource');
  });
  // Time for a Job that neither should have made.
  await sleep(3000);

  const jobs = await cluster.api.list(JOB, { namespace });
  for (const [name, [, slots]] of Object.entries(cases)) {
    const [theirs, ours] = ['CronJob', 'CronResource'].map((kind) => jobsOf(jobs, kind, name));
    expect(
      theirs.map((job) => essence(job).slot),
      name,
    ).toEqual(slots);
    expect(ours.map(essence), name).toEqual(theirs.map(essence));
    for (const job of ours) {
      const lateness = Date.parse(job.metadata.creationTimestamp) - essence(job).slot;
      expect(lateness >= 0 && lateness < 15_000, `${name} came ${lateness} ms after its slot`).toBe(true);
    }
  }
}, 240_000);
