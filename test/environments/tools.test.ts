import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { calendarCommand } from '../../src/cli/commands/calendar.ts';
import { explainCommand } from '../../src/cli/commands/explain.ts';
import { simulateCommand } from '../../src/cli/commands/simulate.ts';
import { validateCommand } from '../../src/cli/commands/validate.ts';
import { runTool } from '../cli/run-tool.ts';
import { configMap, deploy, destroy, iso } from './world.ts';

const document = (kind, spec) =>
  JSON.stringify({ apiVersion: 'cronresource.io/v1alpha1', kind, metadata: { name: 'a' }, spec });
const bound = (...schedules) =>
  [
    document('CronResourceTemplate', { state: configMap('a'), schedules }),
    document('ScheduledEnvironment', {
      template: { objectReference: { objectName: 'a' } },
      schedules: [deploy('mine', '0 23 * * *')],
    }),
  ].join('\n---\n');

it("draws an environment as down until the template's deploy, if its destroy is enforced", async () => {
  const input = bound(deploy('up', '0 6 * * 4'), destroy('down', '0 22 * * 1', { enforced: true }));
  const { rows } = JSON.parse((await runTool(calendarCommand, input, '--from', '2027-03-01', '-o', 'json')).stdout);
  expect(rows.find(({ type }) => type === 'deployed').occurrences.map(({ start }) => start)).toEqual([
    iso('Mon 00:00'),
    iso('Thu 06:00'),
  ]);
});

it('refuses an enforced deploy', async () => {
  const { stdout, stderr } = await runTool(
    validateCommand,
    bound(deploy('up', '@daily', undefined, { enforced: true })),
  );
  expect(stdout + stderr).toContain('is allowed only on a destroy schedule');
});

it('explains that a paused window never opens', async () => {
  const input = document('MaintenanceWindow', { paused: true, schedule: { cron: '@daily', scheduleWindow: '1h' } });
  expect((await runTool(explainCommand, input)).stdout).toContain('Nothing is due while it is paused.');
});

it('simulates the example of docs/reference/rollouts.md wave by wave, and a workload as healthy', async () => {
  const [, example] = readFileSync(new URL('../../docs/reference/rollouts.md', import.meta.url), 'utf8').match(
    /```yaml\n(.*?)```/s,
  );
  const created = async (input) =>
    (await runTool(simulateCommand, input, '--from', iso('Mon 00:00'), '--for', '1h')).stdout.match(
      /(Job|Deployment)\b/g,
    );
  expect(await created(example)).toEqual(['Job', 'Deployment']);
  expect(await created(example.replace('wave: "1"', 'wave: "-1"'))).toEqual(['Deployment', 'Job']);
});
