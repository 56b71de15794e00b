import { expect, test } from 'vitest';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { imported, MINUTE, NOW } from './imported.ts';

const workflowSpec = {
  entrypoint: 'main',
  arguments: { parameters: [{ name: 'a', value: '{{workflow.scheduledTime}} ${run.name}' }] },
};
const cronWorkflow = (spec, metadata = { name: 'etl' }) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'CronWorkflow',
  metadata,
  spec: { schedules: ['0 10 * * *'], timezone: 'Asia/Tokyo', workflowSpec, ...spec },
});

test('starts the Workflows that Argo would, and takes their phase for the outcome', async () => {
  const instance = { 'workflows.argoproj.io/controller-instanceid': 'blue' };
  const { objects, findings } = await imported(
    cronWorkflow(
      {
        schedules: ['0 10-12 * * *', '30 12 * * *'],
        concurrencyPolicy: 'Forbid',
        workflowMetadata: { labels: { team: 'data' } },
      },
      { generateName: 'etl-', labels: { ...instance, other: 'a' } },
    ),
  );
  const simulation = scenarioOf(objects, { start: NOW });
  const workflows = [];
  const phases = ['Succeeded', 'Error', 'Running'];
  simulation.cluster.watch(({ before, after }) => {
    if (before || after.kind !== 'Workflow') return;
    const status = { phase: phases[workflows.push(after) - 1] };
    simulation.at(simulation.now + MINUTE, () =>
      simulation.cluster.updateStatus({ ...simulation.cluster.get(after), status }),
    );
  });
  await simulation.runUntil(NOW + 600 * MINUTE);
  expect(workflows.map(({ metadata }) => metadata.annotations['workflows.argoproj.io/scheduled-time'])).toEqual(
    ['01', '02', '03'].map((hour) => `2027-01-01T${hour}:00:00Z`),
  );
  expect([workflows[0].spec, findings]).toEqual([workflowSpec, []]);
  expect(workflows[0].metadata).toMatchObject({ name: 'etl-20270101-0100', labels: { ...instance, team: 'data' } });
  const [{ status }] = simulation.cluster.list(objects[0]);
  expect(status.history.map(({ outcome }) => outcome).sort()).toEqual(['Failed', 'Skipped', 'Succeeded']);
});

test.each([
  [
    { schedules: null, schedule: '0 9 * * *' },
    { schedule: { cron: '0 9 * * *', scheduleWindow: '1m' }, concurrencyPolicy: 'Allow' },
  ],
  [{ startingDeadlineSeconds: 0 }, { schedule: { scheduleWindow: '1m' } }],
  [
    { startingDeadlineSeconds: 600, suspend: true },
    { schedule: { scheduleWindow: '10m' }, paused: true },
  ],
  [{ failedJobsHistoryLimit: 4 }, { retention: { successfulRuns: 3, failedRuns: 4 } }],
])('takes %j', async (spec, expected) => {
  expect((await imported(cronWorkflow(spec))).spec).toMatchObject(expected);
});

test.each([
  [{ concurrencyPolicy: 'Replace' }, /warning: .*terminates and keeps/],
  [{ timezone: null }, /warning: .*spec.timezone: .*UTC is assumed/],
  [{ workflowSpec: { ttlStrategy: { secondsAfterSuccess: 5 } } }, /warning: .*secondsAfterSuccess: .*Lost/],
  [{ when: '{{= true }}' }, /error: .*spec.when: has no counterpart/],
  [{ stopStrategy: { expression: 'cronworkflow.failed >= 3' } }, /error: .*spec.stopStrategy: has no counterpart/],
  [{ schedule: '@daily' }, /error: .*beside schedules/],
  [{ schedules: ['@daily', 'CRON_TZ=UTC @hourly'] }, /error: .*spec.schedules\[1\]: .*one zone/],
])('remarks on %j', async (spec, message) => {
  expect((await imported(cronWorkflow(spec))).findings).toEqual([expect.stringMatching(message)]);
});
