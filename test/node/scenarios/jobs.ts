import { describe, expect, test } from 'vitest';
import { conditionOf } from '../support/history.ts';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { job, MISSING_IMAGE, ONCE, ours, quota, shell } from '../support/objects.ts';
import { notifyOfFailures, waitForNotifications } from '../support/receiver.ts';

const cronResource = (state, spec = {}) =>
  ours('CronResource', 'report', { schedule: ONCE, template: { state }, ...spec });
const RUNS = { 'cronresource.io/parent': 'report' };

describe.concurrent('a Job', () => {
  test.for([
    { name: 'missing-image', container: { image: MISSING_IMAGE }, cause: /ErrImagePull|ImagePullBackOff/ },
    // The quota leaves room for the notification's Pod.
    { name: 'over-quota', container: { resources: { requests: { cpu: '200m' } } }, cause: /quota/i },
  ])(
    'that cannot start is reported after five minutes, and is not deleted: $name',
    async ({ name, container, cause }, context) => {
      const namespace = await createNamespace(name, context);
      await namespace.create(quota({ 'requests.cpu': '100m' }));
      const state = job(shell('true', { resources: { requests: { cpu: '1m' } }, ...container }));
      const report = await namespace.create(cronResource(state, { notify: notifyOfFailures(`/${name}`) }));

      const ready = await namespace.waitForCondition(report, 'Ready', 'False', 'PodsNotStarted');
      expect(ready.message).toMatch(cause);
      const [run] = namespace.jobs(RUNS);
      expect(
        Date.parse(ready.lastTransitionTime) - Date.parse(report.metadata.creationTimestamp),
      ).toBeGreaterThanOrEqual(300_000);
      expect(await waitForNotifications(`/${name}`)).toMatchObject([
        { event: 'Failed', message: expect.stringMatching(cause) },
      ]);
      await namespace.expectToRemain(run.object);
    },
  );

  test.for([
    { outcome: 'Succeeded', exitCode: 0, lastRunSucceeded: 'True' },
    { outcome: 'Failed', exitCode: 3, lastRunSucceeded: 'False' },
  ])(
    'that runs to its end has $outcome, and keeps its log',
    async ({ outcome, exitCode, lastRunSucceeded }, context) => {
      const namespace = await createNamespace(`exit-${exitCode}`, context);
      const report = await namespace.create(cronResource(job(shell(`echo this is \${run.name}; exit ${exitCode}`))));

      const run = await namespace.waitForStatus(report, 'an outcome', (status) => status.history[0]);
      expect(run.outcome).toBe(outcome);
      expect(conditionOf(await namespace.get(report), 'LastRunSucceeded').status).toBe(lastRunSucceeded);
      expect(await namespace.kubectl('logs', `job/${run.name}`)).toBe(`this is ${run.name}\n`);
      expect(namespace.pods()).toHaveLength(1);
    },
  );

  test('with ttlSecondsAfterFinished: 0 runs once, has Succeeded, and is then deleted', async (context) => {
    const namespace = await createNamespace('ttl', context);
    const report = await namespace.create(cronResource(job(shell('true'), {}, { ttlSecondsAfterFinished: 0 })));

    const run = await namespace.waitForStatus(report, 'an outcome', (status) => status.history[0]);
    expect(run.outcome).toBe('Succeeded');
    await namespace.waitForDeletion(namespace.jobs()[0].object);
    expect(namespace.pods()).toHaveLength(1);
  });

  test.for([
    { concurrencyPolicy: 'Forbid', completionCriteria: { timeout: '25s' } },
    { concurrencyPolicy: 'Queue', completionCriteria: { timeout: '25s' } },
    { concurrencyPolicy: 'Replace' },
  ])('under $concurrencyPolicy is created only after the Pod of the run before has stopped', async (spec, context) => {
    const namespace = await createNamespace(spec.concurrencyPolicy.toLowerCase(), context);
    const state = job(shell("trap '' TERM; echo started; sleep 3600"), { terminationGracePeriodSeconds: 20 });
    const report = await namespace.create(cronResource(state, { schedule: { repeatInterval: '30s' }, ...spec }));

    // On a busy machine a run can end before its Pod has started. Such a Pod would prove nothing.
    const { pod, nextJob } = await waitFor('a Pod that ran and stopped, and the Job after it', () => {
      const pod = namespace.pods().find(({ ready, stopped }) => ready && stopped);
      const jobs = namespace.jobs();
      const own = jobs.findIndex(({ object }) => object.metadata.uid === pod.object.metadata.ownerReferences[0].uid);
      return jobs[own + 1] && { pod, nextJob: jobs[own + 1] };
    });
    await namespace.delete(report);
    expect(pod.stopped - pod.deletionRequested).toBeGreaterThanOrEqual(19_000);
    expect(nextJob.created).toBeGreaterThanOrEqual(pod.stopped);
  });
});
