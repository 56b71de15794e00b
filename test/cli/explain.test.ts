import { expect, test } from 'vitest';
import { explainCommand } from '../../src/cli/commands/explain.ts';
import { cronInWords } from '../../src/explain/schedule-words.ts';
import { CONFIG_MAP, cronResource, ours, runTool } from './run-tool.ts';

const explain = (input, ...flags) => runTool(explainCommand, input, '--now', '2027-03-01', '--count', '3', ...flags);
async function next(input) {
  const [{ schedules }] = JSON.parse((await explain(input, '-o', 'json')).stdout).objects;
  return schedules[0].next.map(({ start, end }) => [start, end].flatMap((time) => time?.slice(8, 16) ?? []).join(' '));
}
const ALLOWED = { optOutOptions: { allowOptOut: true } };
const optOut = (kind, startTime, duration, scheduleName?) =>
  ours('ScheduleOptOut', { targetRef: { kind, name: 'a' }, startTime, duration, scheduleName });

test('lists slots in their zone and in UTC, across a clock change', async () => {
  const { stdout } = await explain(
    cronResource({ cron: '30 2 * * *', timeZone: 'Europe/Berlin' }),
    '--now',
    '2027-03-27',
  );
  expect(stdout).toBe(`CronResource default/a
  Each run creates a ConfigMap.
  Each run lasts until the next takes its place.
  At 02:30 every day (Europe/Berlin).
    Europe/Berlin          UTC
    Sat 2027-03-27 02:30   Sat 2027-03-27 01:30   in 1h30m
    Sun 2027-03-28 03:30   Sun 2027-03-28 01:30   in 1d1h30m
    Mon 2027-03-29 02:30   Mon 2027-03-29 00:30   in 2d1h
`);
});

test.each([
  ['0 18 1-7 * TUE', 'at 18:00, between day 1 and 7 of the month, and also at 18:00, on Tuesday'],
  ['0 0 */1 * 1', 'at 00:00, on Monday'],
  ['@MIDNIGHT', 'at 00:00 every day'],
  ['@every 90m', 'every 1h30m'],
  ['*/35 * * * *', 'at 0 and 35 minutes past the hour'],
  ['*/35 4 * * 1', 'at 04:00 and 04:35, on Monday'],
  ['*/15 * * * *', 'every 15 minutes'],
  ['0 15/30 * * *', 'at 15:00 every day'],
  ['0 */7 * * *', 'at 00:00, 07:00, 14:00 and 21:00 every day'],
  ['0 0 */14 */5 *', 'at 00:00, on day 1, 15, and 29 of the month, in January, June, and November'],
  ['0 0 * * 1/2', 'at 00:00, on Monday, Wednesday, and Friday'],
  ['0 0 * * 1,', 'at 00:00, on Monday'],
])('words %s as it is meant here', (cron, words) => {
  expect(cronInWords(cron)).toBe(words);
});

test.each([
  ['Daily', 'Every 2 days at 06:00'],
  ['Weekly', 'Every 2 weeks on Tue at 06:00'],
])('words %s with every', async (scheduleType, words) => {
  const { stdout } = await explain(cronResource({ scheduleType, every: 2, startTime: '2027-03-02 06:00' }));
  expect(stdout).toContain(words);
});

const OVERLAPPING = { cron: '0 8,9,12 * * *', duration: '90m' };
const DESTROY = { name: 'down', type: 'destroy', schedule: { cron: '0 22 * * *' }, ...ALLOWED };

test.each([
  ['Forbid', cronResource(OVERLAPPING), ['01T08:00 01T09:30', '01T12:00 01T13:30', '02T08:00 02T09:30']],
  [
    'Extend',
    cronResource(OVERLAPPING, { concurrencyPolicy: 'Extend' }),
    ['01T08:00 01T10:30', '01T12:00 01T13:30', '02T08:00 02T10:30'],
  ],
  [
    'Replace',
    cronResource(OVERLAPPING, { concurrencyPolicy: 'Replace' }),
    ['01T08:00 01T09:00', '01T09:00 01T10:30', '01T12:00 01T13:30'],
  ],
  [
    'windows that always touch',
    cronResource({ cron: '@hourly', duration: '1h' }, { concurrencyPolicy: 'Extend' }),
    ['01T00:00'],
  ],
  ['an interval', cronResource({ repeatInterval: '90m' }), ['01T01:30', '01T03:00', '01T04:30']],
  [
    'a stored creation',
    cronResource({ scheduleType: 'Daily' }, {}, { creationTimestamp: '2026-01-01T05:05:00Z' }),
    ['01T05:05', '02T05:05', '03T05:05'],
  ],
  ['maxCount', { ...cronResource({ cron: '0 8 * * *', maxCount: 5 }), status: { runCount: 4 } }, ['01T08:00']],
  ['suspend', cronResource({ cron: '@daily' }, { suspend: true }), []],
  [
    'a skipped slot',
    [cronResource({ cron: '0 8 * * *' }, ALLOWED), optOut('CronResource', '2027-03-02', '2d')],
    ['01T08:00', '04T08:00', '05T08:00'],
  ],
  [
    'an interrupted window',
    [cronResource({ cron: '0 8 * * *', duration: '8h' }, ALLOWED), optOut('CronResource', '2027-03-01 10:00', '1h')],
    ['01T08:00 01T10:00', '01T11:00 01T16:00', '02T08:00 02T16:00'],
  ],
  [
    'a destroy that is put off',
    [
      ours('ScheduledEnvironment', { template: { state: CONFIG_MAP }, schedules: [DESTROY] }),
      optOut('ScheduledEnvironment', '2027-03-01 21:00', '12h', 'down'),
    ],
    ['02T09:00', '02T22:00', '03T22:00'],
  ],
])('takes account of %s', async (_, input, expected) => {
  expect(await next(input)).toEqual(expected);
});

test('explains the valid objects, reports the others, and keeps text as text', async () => {
  const described = cronResource({ cron: '@daily' }, { description: 'red\u001b[31m\nline' });
  const { stdout, stderr, code } = await explain([cronResource({ cron: 'x' }, {}, { name: 'b' }), described]);
  expect([stdout.split('\n')[1], code]).toEqual(['  red [31m line', 1]);
  expect(stderr).toMatch(/^input.yaml:7: error: CronResource b/);
});

test('points to import when given a CronJob', async () => {
  await expect(explain({ apiVersion: 'batch/v1', kind: 'CronJob' })).rejects.toThrow(/cronresource import/);
});

test('says how long the objects of a window stay after it has closed', async () => {
  const schedule = { cron: '0 9 * * *', duration: '2h' };
  const { stdout } = await explain(cronResource(schedule, { retention: { afterWindow: '5m' } }));
  expect(stdout).toContain('Each run creates a ConfigMap, deleted 5m after its window closes.');
});
