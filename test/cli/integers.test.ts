import { describe, expect, test } from 'vitest';
import { parseBody } from '../../hooks/body.ts';
import { attempt } from '../../src/api/problems.ts';
import { checkNesting } from '../../src/api/validation.ts';
import { importCommand } from '../../src/cli/commands/import.ts';
import { validateCommand } from '../../src/cli/commands/validate.ts';
import { wrapCommand } from '../../src/cli/commands/wrap.ts';
import { cronResource, ours, runTool } from './run-tool.ts';

const withInteger = (value, digits) =>
  JSON.stringify(value).replaceAll('"INTEGER"', digits).replaceAll('INTEGER', digits);
const THING = { apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'a' }, spec: { ids: ['INTEGER'] } };
const schedule = { cron: '@daily', duration: '1h' };
const parent = cronResource(schedule, { template: { state: THING } });
const variables = [{ name: 'id', valueType: 'json', value: '[INTEGER]' }];
const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }];
const REFUSAL = /is an integer above/;

describe.each([
  ['9007199254740993', true],
  ['-9007199254740993', true],
  ['9223372036854775807', true],
  ['9007199254740992', false],
  ['1700000000000000000', false],
  ['100000000000000000001', false],
])('%s is refused: %s', (digits, isRefused) => {
  test.each([
    ['a template', validateCommand, parent, []],
    ['a variable', validateCommand, cronResource(schedule, { variables }), []],
    [
      'patchText',
      validateCommand,
      ours('ScheduledScaling', { schedule, targetRefs, patchText: '{"spec":{"a":INTEGER}}' }),
      [],
    ],
    ['wrap', wrapCommand, THING, ['--name', 'a']],
    [
      'import',
      importCommand,
      {
        ...THING,
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'CronWorkflow',
        spec: { schedule: '@daily', workflowSpec: THING.spec },
      },
      [],
    ],
  ])('in %s', async (_, command, input, flags) => {
    const { stdout, stderr, code } = await runTool(command, withInteger(input, digits), ...flags);
    expect([REFUSAL.test(stdout + stderr), code]).toEqual([isRefused, Number(isRefused)]);
  });

  test('in a request, but for its children', () => {
    const objects = { kind: { a: parent } };
    const body = parseBody(Buffer.from(withInteger({ parent, related: objects, children: objects }, digits)));
    const refuses = ({ spec }) =>
      /^spec.template.state.spec.ids\[0\]: is an/.test(attempt(() => checkNesting(spec, 'spec'))?.message);
    expect([body.parent, body.related.kind.a, body.children.kind.a].map(refuses)).toEqual([
      isRefused,
      isRefused,
      false,
    ]);
  });
});
