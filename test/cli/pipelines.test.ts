import { describe, expect, test } from 'vitest';
import { explainCommand } from '../../src/cli/commands/explain.ts';
import { simulateCommand } from '../../src/cli/commands/simulate.ts';
import { validateCommand } from '../../src/cli/commands/validate.ts';
import { JOB } from '../support/world.ts';
import { CONFIG_MAP, cronResource, ours, runTool } from './run-tool.ts';

const NOW = '2027-03-10';
const WEEK = { id: 'week', from: '2027-03-01', to: '2027-03-07' };
const annotated = (name, value) => ({
  annotations: { [`cronresource.io/${name}`]: typeof value === 'string' ? value : JSON.stringify(value) },
});
const pipeline = (metadata = {}, { schedule = { cron: '0 2 * * *' }, ...spec } = {}) =>
  cronResource(schedule, { template: { state: JOB }, variables: [{ name: 'mode', value: 'a' }], ...spec }, metadata);
const backfilled = (request = {}, spec = {}) => pipeline(annotated('backfill', { ...WEEK, ...request }), spec);
const SHARED = { template: { objectReference: { objectName: 'elsewhere' } } };

describe('validate', () => {
  const findings = async (input) =>
    JSON.parse((await runTool(validateCommand, input, '--now', NOW, '-o', 'json')).stdout)
      .findings.filter(({ field }) => !field.includes('objectReference'))
      .map(({ severity, field, message }) => `${severity} ${field.replace(/^metadata.*io\//, '@')}: ${message}`);

  test.each([
    [pipeline(annotated('backfill', "{id: 'week'}")), /^error @backfill: is not a JSON object/],
    [backfilled({ form: '2027-03-01' }), /^error @backfill.form: unknown field/],
    [backfilled({ to: '07.03.2027' }), /^error @backfill.to: .*is not a time/],
    [backfilled({ to: '2027-03-10' }), /^error @backfill: .*2027-03-10T02:00:00Z is in the future/],
    [backfilled({ variables: { mood: 'b' } }), /^error @backfill.variables: "mood" is not declared/],
    [
      backfilled({ variables: { size: 'many' } }, { variables: [{ name: 'size', value: '1', valueType: 'json' }] }),
      /^error @backfill.variables.size: has valueType json, and "many" is not JSON/,
    ],
    [backfilled({}, { schedule: { cron: '* * * * *' } }), /^error @backfill: .*over 10,000 slots/],
    [backfilled({}, { schedule: { cron: '@daily', duration: '1h' } }), /^error @backfill: .*windows/],
    [backfilled({}, { template: { state: CONFIG_MAP } }), /^error @backfill: .*no way to finish/],
    [backfilled({ from: 'March' }, SHARED), /^error @backfill.from/],
    [pipeline(annotated('run-now', { id: 'x', variables: { mood: 'b' } })), /^error @run-now.variables: "mood"/],
    [pipeline(annotated('run-now', { id: 'x', vars: { mode: 'b' } })), /^warning @run-now: .*gets no variables/],
    [pipeline(annotated('run-now', '{"id": "x", ')), /^warning @run-now: .*gets no variables/],
    [ours('HolidayCalendar', { dates: ['12-25'] }, annotated('backfill', WEEK)), /^warning @backfill: does nothing/],
    [pipeline({}, { schedule: { catchUp: 'All' } }), /^error spec.schedule.catchUp: .*needs scheduleWindow/],
    [pipeline({}, { maxQueued: 2 }), /^error spec.maxQueued/],
  ])('finding %#: $1', async (input, expected) => {
    expect(await findings(input)).toEqual([expect.stringMatching(expected)]);
  });

  test.each([
    backfilled({ variables: { mode: 'b' } }),
    backfilled({ variables: { theirs: 'b' } }, SHARED),
    pipeline(annotated('run-now', { id: 'x', variables: { mode: 'b' } })),
    pipeline(annotated('run-now', '1700000000')),
    { ...backfilled({ variables: { gone: 'b' } }), status: { backfill: { id: 'week', phase: 'Completed' } } },
  ])('finds nothing in %#', async (input) => {
    expect(await findings(input)).toEqual([]);
  });

  test('points to the line of the annotation', async () => {
    const { stdout, code } = await runTool(validateCommand, backfilled({ to: 'soon' }), '--now', NOW);
    expect([stdout.split(' ')[0], code]).toEqual(['input.yaml:6:', 1]);
  });
});

describe('explain', () => {
  const explain = async (input) => (await runTool(explainCommand, input, '--now', NOW, '--count', '1')).stdout;

  test('words the queue, retries, catching up, a pause and a backfill', async () => {
    const spec = {
      schedule: { cron: '0 2 * * *', timeZone: 'Asia/Tokyo', catchUp: 'All', scheduleWindow: '2d' },
      concurrencyPolicy: 'Queue',
      maxQueued: 3,
      retry: { limit: 3, backoff: '4m' },
      paused: true,
    };
    expect(await explain(backfilled({ maxParallel: 2, variables: { mode: 'b' } }, spec))).toBe(`CronResource default/a
  Each run creates a Job.
  A slot that finds a run unfinished waits, and starts when that has finished (Queue).
  Up to 3 slots may wait; past that, the oldest is skipped.
  A run that fails or times out gets up to 3 more attempts, after a wait of 4m, doubling up to 10m.
  It is paused: slots are skipped, but run-now and a backfill still run.
  The backfill week runs 7 slots from Mon 2027-03-01 00:00 to Sun 2027-03-07 23:59:59, 2 at a time, with its own mode.
  At 02:00 every day (Asia/Tokyo).
  A slot is missed if it cannot start within 2d.
  After an outage, every slot that is not missed runs, oldest first.
  Nothing is due while it is paused.
`);
  });

  test('does not count the runs of a backfill against maxCount', async () => {
    const status = { runCount: 8, manualRunCount: 7 };
    const text = await explain({ ...pipeline({}, { schedule: { cron: '0 2 * * *', maxCount: 2 } }), status });
    expect(text).toContain('2027-03-10 02:00');
  });
});

describe('simulate', () => {
  async function simulate(input, ...flags) {
    const { stdout, code } = await runTool(
      simulateCommand,
      input,
      '--from',
      NOW,
      '--for',
      '1h',
      '-o',
      'json',
      ...flags,
    );
    const events = JSON.parse(stdout).filter(({ action }) => action === 'note');
    return { notes: events.map(({ time, reason }) => `${time.slice(11, 19)} ${reason}`), last: events.at(-1), code };
  }

  test('runs a backfill from before the creation, and fails the Jobs that it is told to', async () => {
    const input = backfilled({ to: '2027-03-02' }, { schedule: { scheduleType: 'Daily' }, retry: { limit: 1 } });
    const { notes, last, code } = await simulate(input, '--fail', '20270302');
    expect(notes).toEqual(['00:01:00 Succeeded', '00:02:00 Failed', '00:03:10 Failed', '00:03:10 BackfillFailed']);
    expect([last.message, code]).toEqual([expect.stringContaining('week: 1 of 2 slots succeeded, and 1 failed'), 0]);
  });

  test('says why a backfill is refused', async () => {
    const { notes, last, code } = await simulate(backfilled({ to: '2028-01-01' }));
    expect([notes, code]).toEqual([['00:00:00 BackfillRefused'], 1]);
    expect(last.message).toContain('is in the future');
  });
});
