import { expect, test } from 'vitest';
import { simulateCommand } from '../../src/cli/commands/simulate.ts';
import { cronResource, ours, runTool } from '../cli/run-tool.ts';

const simulate = (input) => runTool(simulateCommand, input, '--from', '2027-03-01', '--for', '3h');
const schedule = { cron: '0 1 * * *', duration: '1h' };
const HPA = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler' };
const hpa = (spec) => ({
  ...HPA,
  metadata: { name: 'web' },
  spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, maxReplicas: 5, ...spec },
});
const patching = (patch) => ours('ScheduledScaling', { schedule, targetRefs: [{ ...HPA, name: 'web' }], patch });

test('shows an override of annotations, and not our record of it', async () => {
  const { stdout, code } = await simulate([hpa({}), patching({ metadata: { annotations: { 'a.b/mode': 'night' } } })]);
  expect([stdout.split('\n').filter((line) => line.includes('update  Horizontal')), code]).toEqual([
    [
      'Mon 2027-03-01 01:00:00  update  HorizontalPodAutoscaler default/web  metadata.annotations.a.b/mode: (unset) -> "night"',
      'Mon 2027-03-01 02:00:00  update  HorizontalPodAutoscaler default/web  metadata.annotations.a.b/mode: "night" -> (unset)',
    ],
    0,
  ]);
});

test.each([
  [{ minReplicas: 9 }, 'spec.minReplicas, 9, is above maxReplicas, 5'],
  [{ minReplicas: 0 }, 'spec.minReplicas must be a whole number from 1 up, not 0'],
  [{ maxReplicas: null }, 'spec.maxReplicas is required'],
  [{ scaleTargetRef: null }, 'spec.scaleTargetRef.kind is required'],
])('refuses an HPA with %j in a file, a patch and a template', async (spec, fault) => {
  await expect(simulate([hpa(spec), cronResource(schedule)])).rejects.toThrow(`web is invalid: ${fault}`);
  for (const input of [[hpa({}), patching({ spec })], cronResource(schedule, { template: { state: hpa(spec) } })]) {
    const { stdout, code } = await simulate(input);
    expect([stdout, code]).toEqual([expect.stringContaining(fault), 1]);
    expect(stdout).not.toMatch(/(create|update) {2}Horizontal/);
  }
});

test.each([
  { apiVersion: 'v1', kind: 'Service', spec: { type: 'LoadBalancer' } },
  { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', spec: { replicas: 2 } },
])('the next wave follows a $kind', async (first) => {
  const metadata = { name: 'later', annotations: { 'cronresource.io/wave': '1' } };
  const resources = [first, { apiVersion: 'v1', kind: 'ConfigMap', metadata }];
  const { stdout, code } = await simulate([ours('ScheduledEnvironment', { template: { resources } })]);
  expect([stdout, code]).toEqual([expect.stringMatching(/00:00:00 {2}create {2}ConfigMap default\/later/), 0]);
});

test('exits with 1 if an environment is still waiting for an object at the end', async () => {
  const job = { apiVersion: 'batch/v1', kind: 'Job', spec: {} };
  const input = [ours('ScheduledEnvironment', { template: { resources: [job] } })];
  expect((await runTool(simulateCommand, input, '--for', '1h', '--job-duration', '2h')).code).toBe(1);
});
