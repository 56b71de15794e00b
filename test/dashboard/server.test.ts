import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { act } from '../../src/dashboard/actions.ts';
import { attentionOf } from '../../src/dashboard/attention.ts';
import { Board } from '../../src/dashboard/board.ts';
import { Boards } from '../../src/dashboard/boards.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { storable } from '../../src/simulator/storable.ts';
import { followTimeline } from '../../src/simulator/timeline.ts';
import { CONFIG_MAP, cronResource, ours } from '../cli/run-tool.ts';
import { deployment, nightly, nights, operate, preview } from '../operate/world.ts';
import { NOW, open, TOWN } from './world.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const at = (time: string) => Date.parse(`2027-03-${time}Z`);
const frame = (from: string, to: string) => ({ from: at(from), to: at(to), columns: 250 });
const short = (instant: number) => new Date(instant).toISOString().slice(8, 16);
const lines = (marks) =>
  marks
    .toSorted((a, b) => a.start - b.start)
    .map(({ kind, state, start, end, band }) =>
      [kind, state, short(start), end && short(end), band && 'band'].filter(Boolean).join(' '),
    );

async function fresh(input, scene?) {
  const dashboard = await open(input, scene);
  onTestFinished(() => dashboard.app.close());
  return dashboard;
}
const laneOf = async ({ call }, key, from, to) =>
  lines((await call('lanes', { ...frame(from, to), keys: [key] }))[key]);

describe('the town', () => {
  let town;
  beforeAll(async () => {
    town = await open(TOWN);
    return () => town.app.close();
  });

  it.each([
    [
      'past runs by outcome, then coming slots',
      'CronResource/data/invoices',
      ['03T00:00', '04T15:00'],
      ['run Succeeded 03T02:00', 'run Failed 03T14:00', 'run Planned 04T02:00', 'run Planned 04T14:00'],
    ],
    [
      'a retried slot by its last attempt',
      'CronResource/data/orders',
      ['02T00:00', '03T00:00'],
      ['run Succeeded 02T02:00'],
    ],
    [
      'windows that were, are and will be open',
      'CronResource/shop/late-shift',
      ['02T00:00', '05T00:00'],
      ['window Ended 02T16:00 02T23:00', 'window Running 03T16:00 03T23:00', 'window Planned 04T16:00 04T23:00'],
    ],
    [
      "sleep in the namespace's zone, with a holiday and an opt-out",
      'ScheduledScaling/search-dev/office-hours',
      ['04T13:00', '08T13:00'],
      [
        'sleep Planned 05T00:00 06T10:00',
        'holiday Planned 05T05:00 06T05:00',
        'optOut Planned 06T10:00 06T22:00',
        'sleep Planned 06T22:00 08T12:00',
      ],
    ],
    [
      'when an environment exists',
      'ScheduledEnvironment/shop/preview',
      ['02T00:00', '05T00:00'],
      ['deployed Ended 02T08:00 02T22:00', 'deployed Running 03T08:00 03T22:00', 'deployed Planned 04T08:00 04T22:00'],
    ],
    [
      'the gate that a MaintenanceWindow sets for an environment',
      'ScheduledEnvironment/shop/billing',
      ['04T00:00', '05T00:00'],
      ['deployed Planned 04T00:00 05T00:00', 'gate Planned 04T01:00 04T04:00'],
    ],
    ['nothing for an invalid schedule', 'CronResource/data/archive', ['01T00:00', '08T00:00'], []],
  ])('draws %s', async (_, key, [from, to], expected) => {
    expect(await laneOf(town, key, from, to)).toEqual(expected);
  });

  it('remembers more outcomes than a status holds', async () => {
    const marks = await laneOf(town, 'CronResource/data/rates', '01T00:00', '03T20:30');
    expect(marks.filter((line) => line.includes('Succeeded'))).toHaveLength(18);
  });

  it('counts the schedules that start in each minute, and names them', async () => {
    const range = { from: at('04T01:59'), to: at('04T02:06') };
    const minute = at('04T02:00') / MINUTE;
    expect(await town.call('starts', range)).toEqual({ minutes: [minute, minute + 5], counts: [2, 1] });
    expect(await town.call('starts', { ...range, keys: ['CronResource/data/orders'] })).toEqual({
      minutes: [minute],
      counts: [1],
    });
    expect(await town.call('due', { minute })).toEqual(['CronResource/data/orders', 'CronResource/data/invoices']);
  });

  it('lists what needs attention, each with its why', async () => {
    expect(await town.call('attention', {})).toMatchObject({
      approvals: [{ name: 'release-night', target: 'ScheduledEnvironment/shop/preview', requester: 'dev@example.com' }],
      troubles: [
        {
          row: { name: 'archive', attention: ['InvalidSpec'] },
          sentences: [expect.stringContaining('"25" as its hour')],
        },
        {
          row: { name: 'invoices', attention: ['Failed', 'NeedsRerun'] },
          cures: expect.arrayContaining([expect.stringContaining('cronresource rerun')]),
        },
      ],
    });
  });

  it('forecasts what the simulator then releases, for a namespace that is asleep and one that is awake', async () => {
    const { call } = await fresh(
      TOWN.split('---')
        .slice(0, 3)
        .join('---')
        .replace(/ {2}- apiVersion: cronresource[\s\S]*/, ''),
    );
    const before = (await call('savings', {})).namespaces;
    expect(before.map(({ namespace, now, comingWeek }) => [namespace, now.cores, comingWeek.cores])).toEqual([
      ['search-dev', 0, 2 * 120],
      ['shop-dev', 4, 4 * 120],
    ]);
    await call('clock', { by: 7 * DAY });
    const after = (await call('savings', {})).namespaces;
    expect(after.map(({ soFar }, index) => soFar.gibibytes - before[index].soFar.gibibytes)).toEqual(
      before.map(({ comingWeek }) => comingWeek.gibibytes),
    );
  });

  it.each([
    ['awake', '2027-03-03T12:00:00Z'],
    ['held by one', '2027-03-03T20:30:00Z'],
    ['held by both', '2027-03-06T20:30:00Z'],
  ])('counts a workload that two schedules put to sleep once, while it is %s', async (_, now) => {
    const template = { spec: { containers: [{ name: 'a', resources: { requests: { cpu: '1' } } }] } };
    const weekends = {
      ...nights({ schedule: { cron: '0 19 * * 5', until: '0 7 * * 1' } }),
      metadata: { name: 'weekends' },
    };
    const objects = [nights(), weekends, { ...deployment('web'), spec: { replicas: 1, template } }];
    const { call } = await fresh(objects, { now: Date.parse(now) });
    const [before] = (await call('savings', {})).namespaces;
    await call('clock', { by: 7 * DAY });
    const [after] = (await call('savings', {})).namespaces;
    expect([before.comingWeek.cores, after.soFar.cores - before.soFar.cores]).toEqual([108, 108]);
  });

  it('offers what suits a schedule, with the reason against it', async () => {
    expect(await town.call('offers', { key: 'ScheduledScaling/shop-dev/office-hours' })).toEqual([
      { verb: 'wake' },
      { verb: 'skip' },
      { verb: 'pause', refusal: expect.stringContaining('a copy of a ClusterScheduledScaling') },
    ]);
  });

  it.each([
    ['backfill', { from: '2027-03-02', to: '2027-03-01' }, /to: /],
    [
      'backfill',
      { from: '2027-03-01', to: '2027-03-02', maxParallel: 'two' },
      /At a time: "two" is not a whole number/,
    ],
    ['run', { variables: { colour: 'red' } }, /colour/],
    ['wake', {}, /puts nothing to sleep/],
    ['approve', {}, /is not for/],
  ])('refuses %s with %j', async (verb, terms, message) => {
    await expect(town.call('act', { key: 'CronResource/data/orders', verb, terms, confirmed: [] })).rejects.toThrow(
      message,
    );
  });

  describe('a trial', () => {
    const trial = (text) => town.call('trial', { text, ...frame('04T00:00', '07T00:00') });
    const spec = (schedule) => `apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata: {name: a}
spec:
  template: {state: {apiVersion: v1, kind: ConfigMap}}
  schedule:
    ${schedule}
`;

    it("is drawn with the cluster's holidays, and applies nothing", async () => {
      const rows = town.board.rows.length;
      const { problems, schedules } = await trial(spec('{cron: "0 9 * * *", excludeCalendars: [days-off]}'));
      expect([problems, lines(schedules[0].marks), town.board.rows.length]).toEqual([
        [],
        ['run Planned 04T09:00', 'holiday Planned 05T00:00 06T00:00', 'run Planned 06T09:00'],
        rows,
      ]);
    });

    it.each([
      [spec('cron: "0 9 * * *"\n    timeZone: Berlin'), 8, 'did you mean Europe/Berlin?'],
      [spec('cron: */5 * * * *'), 7, 'needs quotes'],
      [spec('cron: "61 * * * *"').replaceAll('\n', '\r\n'), 7, 'spec.schedule.cron'],
      ['apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: a}', 1, '`cronresource import`'],
    ])('puts the error of %j at its line', async (text, line, message) => {
      expect(await trial(text)).toEqual({
        problems: [{ severity: 'error', line, message: expect.stringContaining(message) }],
        schedules: [],
      });
    });

    it.each([
      ['cron: "@every 1s"', ['run Planned 04T00:00 06T23:59 band']],
      [
        '{repeatInterval: 1s, eligibleDays: [Thu, Sat]}',
        ['run Planned 04T00:00 04T23:59 band', 'run Planned 06T00:00 06T23:59 band'],
      ],
      ['{cron: "* 9-16 4 * *"}', ['run Planned 04T09:00 04T16:59 band']],
      ['{cron: "0 9 * * *", maxCount: 2}', ['run Planned 04T09:00', 'run Planned 05T09:00']],
      ['{cron: "* * * * *", maxCount: 300}', ['run Planned 04T00:00 04T01:29 band']],
    ])('draws %s', async (schedule, expected) => {
      expect(lines((await trial(spec(schedule))).schedules[0].marks)).toEqual(expected);
    });
  });
});

describe('actions', () => {
  const key = 'CronResource/default/a';
  const evening = cronResource(
    { cron: '0 16 * * *', duration: '7h' },
    { template: { state: { ...CONFIG_MAP, metadata: { name: 'rota' } } } },
  );

  it('delete only what the user has seen named', async () => {
    const { call, board } = await fresh([evening]);
    const exists = async () => (await board.cluster.list({ ...CONFIG_MAP, namespaced: true })).length > 0;
    for (const confirmed of [[], ['ConfigMap/another']]) {
      expect(await call('act', { key, verb: 'suspend', confirmed })).toMatchObject({
        unconfirmed: { deletes: ['ConfigMap/rota'] },
      });
      expect(await exists()).toBe(true);
    }
    expect(await call('act', { key, verb: 'suspend', confirmed: ['ConfigMap/rota'] })).toMatchObject({ ok: true });
    expect([await exists(), board.rows[0].state]).toEqual([false, 'Suspended']);
  });

  it('report an opt-out that a limit rejects, and leave none behind', async () => {
    const nights = ours('ScheduledScaling', {
      schedule: { cron: '0 19 * * *', until: '0 7 * * *' },
      replicas: 0,
      targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} }],
      optOutOptions: { allowOptOut: true, maxAllowedDuration: '3h' },
    });
    const dashboard = await fresh([nights]);
    const wake = (duration) =>
      dashboard.call('act', { key: 'ScheduledScaling/default/a', verb: 'wake', terms: { duration }, confirmed: [] });
    expect(await wake('4h')).toMatchObject({ ok: false, messages: [expect.stringContaining('Rejected')] });
    expect(dashboard.board.view.ofKind('ScheduleOptOut')).toEqual([]);
    expect(await wake(' 2h ')).toMatchObject({ ok: true });
    await dashboard.call('clock', { by: 12 * HOUR });
    expect(await laneOf(dashboard, 'ScheduledScaling/default/a', '03T12:00', '04T12:00')).toEqual([
      'sleep Ended 03T19:00 03T20:30',
      'optOut Planned 03T20:30 03T22:30',
      'sleep Ended 03T22:30 04T07:00',
    ]);
  });

  it('that are sent twice at once act once', async () => {
    const { call, board } = await fresh([nightly({ concurrencyPolicy: 'Allow' }, { cron: '0 2 1 1 *' })]);
    const request = { key: 'CronResource/default/nightly', verb: 'run', confirmed: [] } as const;
    await Promise.all([act(board.cluster, request), act(board.cluster, request)]);
    expect((await call('schedule', { key: request.key })).detail.runs).toHaveLength(1);
  });

  it("bring an approver's note to the requester", async () => {
    const { call } = await fresh([
      cronResource({ cron: '0 2 * * *' }, { optOutOptions: { allowOptOut: true, approval: { required: true } } }),
    ]);
    await call('act', { key, verb: 'skip', terms: { reason: 'a holiday' }, confirmed: [] });
    const [{ name }] = (await call('attention', {})).approvals;
    await call('act', {
      key: `ScheduleOptOut/default/${name}`,
      verb: 'decline',
      terms: { reason: 'not now' },
      confirmed: [],
    });
    expect((await call('schedule', { key })).detail.optOuts).toMatchObject([
      { state: 'Rejected', reason: 'a holiday', note: 'not now' },
    ]);
  });

  it('make up for a failed slot, which then has the outcome of the backfill', async () => {
    const job = { apiVersion: 'batch/v1', kind: 'Job' };
    const dashboard = await fresh([cronResource({ cron: '0 2 * * *' }, { template: { state: job } })], {
      failing: /0302-0200$/,
    });
    const lane = () => laneOf(dashboard, key, '02T00:00', '03T00:00');
    expect(await lane()).toEqual(['run Failed 02T02:00']);
    await dashboard.call('act', {
      key,
      verb: 'backfill',
      terms: { from: '2027-03-02', to: '2027-03-02' },
      confirmed: ['Job.batch/a-20270303-0200'],
    });
    await dashboard.call('clock', { by: HOUR });
    expect(await lane()).toEqual(['run Succeeded 02T02:00']);
  });

  it('are undone, with the clock, by starting again', async () => {
    const { call, board } = await fresh([evening]);
    await call('act', { key, verb: 'pause', confirmed: [] });
    await call('clock', { by: DAY });
    expect([board.now, board.rows[0].state]).toEqual([NOW + DAY, 'Paused']);
    await call('clock', {});
    expect([board.now, board.rows[0].state]).toEqual([NOW, 'Active']);
  });
});

describe('a dashboard that starts late', () => {
  async function late(objects, until, outageFrom?) {
    const { simulation, cluster, until: runUntil } = await operate(objects, outageFrom ?? until);
    if (outageFrom) simulation.outageUntil(at(`01T${until}`));
    await runUntil(until);
    const board = await new Board({ namespaces: 'all', readOnly: true }).follow(cluster);
    onTestFinished(() => board.stop());
    return board;
  }

  it('marks the slots from before the history as not on record', async () => {
    const board = await late([nightly({}, { cron: '0 * * * *' })], '12:30');
    expect(lines(board.marks('CronResource/default/nightly', frame('01T01:00', '01T04:00')))).toEqual([
      'run Unrecorded 01T01:00',
      'run Unrecorded 01T02:00',
      'run Succeeded 01T03:00',
    ]);
  });

  it('shows the slots that have passed while no controller runs', async () => {
    const { simulation, cluster } = await operate([nightly({}, { cron: '0 * * * *' })], '01:30');
    simulation.now = at('01T03:30');
    const board = await new Board({ namespaces: 'all', readOnly: true }).follow(cluster);
    onTestFinished(() => board.stop());
    expect([
      board.rows[0].state,
      ...lines(board.marks('CronResource/default/nightly', frame('01T01:00', '01T04:30'))),
    ]).toEqual([
      'Stalled',
      'run Succeeded 01T01:00',
      'run Unrecorded 01T02:00',
      'run Unrecorded 01T03:00',
      'run Planned 01T04:00',
    ]);
  });

  it('keeps missed slots in sight after a later success', async () => {
    const board = await late([nightly({}, { cron: '0 * * * *', scheduleWindow: '5m' })], '05:02', '01:30');
    await board.cluster.sleep(5 * MINUTE);
    board.refresh();
    expect(lines(board.marks('CronResource/default/nightly', frame('01T01:30', '01T05:30')))).toEqual([
      'run Missed 01T02:00 01T04:00 band',
      'run Succeeded 01T05:00',
    ]);
    expect(attentionOf(new Boards([board])).troubles).toMatchObject([
      {
        row: { attention: ['NeedsRerun'] },
        sentences: expect.arrayContaining([expect.stringContaining('were missed')]),
      },
    ]);
  });

  it('draws an environment that comes and goes every minute as a band', async () => {
    const schedules = [
      { name: 'up', type: 'deploy', schedule: { cron: '*/2 * * * *' } },
      { name: 'down', type: 'destroy', schedule: { cron: '1-59/2 * * * *' } },
    ];
    const board = await late([preview(undefined, { schedules })], '00:03');
    expect(lines(board.marks('ScheduledEnvironment/default/preview', frame('02T00:00', '30T00:00')))).toEqual([
      'deployed Planned 02T00:00 30T00:00 band',
    ]);
  });
});

describe('files', () => {
  it('go as they would with the hourly syncs that the dashboard leaves out', async () => {
    const eventsWith = async (skipsIdleSyncs) => {
      const objects = storable(parseDocuments(TOWN, 'town.yaml'));
      const simulation = scenarioOf(objects, { start: NOW - 8 * HOUR, jobDuration: MINUTE, skipsIdleSyncs });
      const events = [];
      followTimeline(simulation, ({ time, action, kind, namespace, name }) =>
        events.push([time, action, kind, namespace, name].join()),
      );
      await simulation.runUntil(NOW + 6 * HOUR);
      return events.sort();
    };
    const events = await eventsWith(true);
    expect([events.length > 100, events]).toEqual([true, await eventsWith(false)]);
  });

  it('with a schedule of every second get a short past', async () => {
    const { board } = await fresh([cronResource({ cron: '@every 1s' })]);
    expect(NOW - Date.parse(board.view.schedules[0].metadata.creationTimestamp)).toBeLessThanOrEqual(10 * MINUTE);
  });

  it('that an API server would refuse are refused, with the line', async () => {
    await expect(
      open('# first\napiVersion: cronresource.io/v1alpha1\nkind: CronResource\nmetadata: {name: a}\nspec: {}'),
    ).rejects.toThrow(/^input.yaml:5: error: .* is required/);
  });
});
