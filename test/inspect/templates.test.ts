import { expect, test } from 'vitest';
import { explainCommand } from '../../src/cli/commands/explain.ts';
import { validateCommand } from '../../src/cli/commands/validate.ts';
import { CONFIG_MAP, cronResource, ours, runTool } from '../cli/run-tool.ts';

const schedule = { cron: '0 9 * * *' };
const misspelt = { ...CONFIG_MAP, dta: {} };
const job = { template: { spec: { containers: [{ name: 'a', comand: [] }] } } };
const workflow = (task) => [{ name: 'w', type: 'workflows', schedule, workflows: { tasks: [{ name: 't', ...task }] } }];
const template = (spec) => ours('CronResourceTemplate', spec);
const user = (reference = {}) =>
  cronResource(schedule, { template: { objectReference: { objectName: 'a', ...reference } } });

async function findings(...objects) {
  const { stdout } = await runTool(validateCommand, objects, '-o', 'json');
  return JSON.parse(stdout).findings.map(({ severity, kind, field }) => `${severity} ${kind} ${field}`);
}

test('a misspelt field is an error at its line in validate, and stops no other command', async () => {
  const object = cronResource(schedule, { template: { state: misspelt } });
  expect(await runTool(validateCommand, object)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(
      'input.yaml:12: error: CronResource a: spec.template.state.dta: unknown field; did you mean data?',
    ),
  });
  expect(await runTool(explainCommand, object)).toMatchObject({ code: 0, stderr: expect.stringContaining('warning') });
});

test.each([
  [ours('ScheduledEnvironment', { template: { resources: [misspelt] } }), 'spec.template.resources[0].dta'],
  [
    ours('ScheduledEnvironment', { schedules: workflow({ job }) }),
    'spec.schedules[0].workflows.tasks[0].job.template.spec.containers[0].comand',
  ],
  [template({ state: misspelt, versions: [{ name: 'a' }, { name: 'b' }] }), 'spec.state.dta'],
  [template({ versions: [{ name: 'a' }, { name: 'b', state: misspelt }] }), 'spec.versions[1].state.dta'],
  [
    template({ versions: [{ name: 'a', schedules: [{ name: 'd', type: 'deploy', schedule: { cron: 'x' } }] }] }),
    'spec.versions[0].schedules[0].schedule.cron',
  ],
  [template({ kinds: ['Secret'], versions: [{ name: 'a', state: CONFIG_MAP }] }), 'spec.kinds'],
  [template({ kinds: ['Secret'], schedules: workflow({ http: { endpoint: 'http://a' } }) }), 'spec.kinds'],
  [template({ kinds: ['configmaps'] }), 'spec.kinds[0]'],
  [template({ versions: [{ name: 1.4 }] }), 'spec.versions[0].name'],
  [template({ versions: [{ name: 'a' }, { name: 'a' }] }), 'spec.versions[1].name'],
])('finds %#', async (object, field) => {
  expect(await findings(object)).toEqual([`error ${object.kind} ${field}`]);
});

test("a shared template's fault is reported once, with the template", async () => {
  expect(await findings(template({ state: misspelt }), user())).toEqual(['error CronResourceTemplate spec.state.dta']);
});

test('a disabled version is a warning, since its user may be an old one, and a missing one an error', async () => {
  const shared = template({ state: CONFIG_MAP, versions: [{ name: 'a', versionState: 'disabled' }] });
  const field = 'CronResource spec.template.objectReference.version';
  expect(await findings(shared, user({ version: 'a' }))).toEqual([`warning ${field}`]);
  expect(await findings(shared, user({ version: 'b' }))).toEqual([`error ${field}`]);
});
