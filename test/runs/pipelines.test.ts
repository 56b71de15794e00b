import { describe, expect, it } from 'vitest';
import { cronResource, JOB, MINUTE, short, World, world } from '../support/world.ts';

const HOURLY = { cron: '0 * * * *' };
const NIGHTLY = { cron: '0 2 * * *' };
const state = { ...JOB, metadata: { labels: { mode: '${vars.mode}' } } };
const WITH_MODE = { template: { state }, variables: [{ name: 'mode', value: 'delta' }] };

/** `0900@09:10` for the run whose name ends so, and that was created then. */
const starts = (w) =>
  w.events
    .filter(({ action, parent }) => parent && action === 'create')
    .map(
      ({ name, time }) =>
        `${name.replace(/^s-(20270301-|2027)?/, '').replace(/-b\w{6}|-\w{8}(?=$|-r)/, '')}@${short(time)}`,
    )
    .join(' ');
const newest = (w) => w.children.at(-1);

describe('paused', () => {
  it('lets the run under way finish, skips the slots in one entry, and deletes nothing', async () => {
    const w = await world({ schedule: HOURLY }, { jobDuration: 30 * MINUTE }).until('00:10');
    await w.edit({ paused: true });
    await w.until('03:30');
    expect([w.log, w.status.phase, w.history]).toEqual(['+00:00', 'Paused', ['00:00 Succeeded', '01:00 Skipped']]);
    expect(w.status.history[0].throughTime).toBe('2027-03-01T03:00:00Z');
    await w.edit({ paused: false });
    expect(starts(await w.until('04:30'))).toBe('0000@00:00 0400@04:00');
  });

  it('leaves an open window to its end, and joins the one that is open at the resume', async () => {
    const w = await world({ schedule: { ...HOURLY, duration: '1h' }, concurrencyPolicy: 'Extend' }).until('00:10');
    await w.edit({ paused: true });
    await w.until('02:30');
    await w.edit({ paused: false });
    expect(w.log).toBe('+00:00 -01:00 +02:30');
  });

  it('still takes a run-now and a backfill', async () => {
    const w = await world({ schedule: NIGHTLY, paused: true }, { jobDuration: MINUTE }).until('01:00');
    await w.runNow('a');
    await w.annotate('backfill', { id: 'x', from: '2027-02-28', to: '2027-02-28' });
    expect(starts(await w.until('03:00'))).toBe('now@01:00 0228-0200@01:01');
  });
});

describe('Queue', () => {
  const slow = (more = {}, schedule = {}) =>
    world(
      { schedule: { cron: '0 0-3 * * *', ...schedule }, concurrencyPolicy: 'Queue', ...more },
      { jobDuration: 150 * MINUTE },
    );

  it.each([
    [{}, {}, '0000@00:00 0200@02:30 0300@05:00', ['01:00 Skipped']],
    [{ maxQueued: 3 }, {}, '0000@00:00 0100@02:30 0200@05:00 0300@07:30', []],
    [{ maxQueued: 3 }, { scheduleWindow: '1h' }, '0000@00:00 0200@02:30', ['01:00 Missed', '03:00 Missed']],
    [{ maxQueued: 3 }, { maxCount: 2 }, '0000@00:00 0100@02:30', ['02:00 Skipped']],
  ])('starts the oldest as each run finishes: %j %j', async (more, schedule, started, others) => {
    const w = await slow(more, schedule).until('12:00');
    expect([starts(w), w.history.filter((entry) => !entry.endsWith('Succeeded'))]).toEqual([started, others]);
  });

  it('counts a timeout from the start, not from the slot', async () => {
    const w = await slow({ completionCriteria: { timeout: '160m' } }).until('12:00');
    expect(w.status.counts).toEqual({ succeeded: 3, skipped: 1 });
  });

  it.each([
    [{ concurrencyPolicy: 'Queue', schedule: { ...HOURLY, duration: '1h' } }, 'spec.concurrencyPolicy'],
    [{ maxQueued: 2 }, 'spec.maxQueued'],
    [{ schedule: { ...HOURLY, catchUp: 'All' } }, 'spec.schedule.catchUp'],
    [{ retry: { limit: 1, backoff: '1h', maxBackoff: '1m' } }, 'spec.retry.maxBackoff'],
  ])('and its relatives refuse %j', async (spec, field) => {
    expect((await world({ schedule: HOURLY, ...spec }).until('00:01')).condition().message).toContain(`${field}: `);
  });
});

describe('catchUp: All, back at 05:10 with a scheduleWindow of 3h30m', () => {
  const back = async (more, schedule = {}) => {
    const spec = { schedule: { ...HOURLY, catchUp: 'All', scheduleWindow: '3h30m', ...schedule }, ...more };
    const w = await world(spec, { jobDuration: 20 * MINUTE }).until('00:30');
    await w.downUntil('05:10');
    return w;
  };
  const IN_TURN = '0000@00:00 0200@05:10 0300@05:30 0400@05:50 0500@06:10 0600@06:30 0700@07:00';

  it.each([
    ['Forbid', IN_TURN],
    ['Replace', IN_TURN],
    ['Queue', IN_TURN],
    ['Allow', '0000@00:00 0200@05:10 0300@05:10 0400@05:10 0500@05:10 0600@06:00 0700@07:00'],
  ])('under %s', async (concurrencyPolicy, started) => {
    const w = await (await back({ concurrencyPolicy })).until('07:10');
    expect([starts(w), w.history.filter((entry) => !entry.endsWith('Succeeded'))]).toEqual([started, ['01:00 Missed']]);
  });

  it.each(['Forbid', 'Replace', 'Queue', 'Allow'])('does the same after refused creates, under %s', async (policy) => {
    const schedule = { ...HOURLY, catchUp: 'All', scheduleWindow: '3h30m' };
    const w = await world({ schedule, concurrencyPolicy: policy }, { jobDuration: 10 * MINUTE }).until('00:30');
    w.refuse('create', ({ kind }) => kind === 'Job');
    await w.until('05:05');
    w.allow();
    await w.until('07:30');
    expect(starts(w).replace(/@\S+/g, '')).toBe('0000 0200 0300 0400 0500 0600 0700');
    expect(w.history.filter((entry) => !entry.endsWith('Succeeded'))).toEqual(['01:00 Missed']);
  });

  it('stops at maxCount', async () => {
    expect((await (await back({ concurrencyPolicy: 'Allow' }, { maxCount: 3 })).until('09:00')).status.runCount).toBe(
      3,
    );
  });

  it('says which slots an edit has dropped', async () => {
    const w = await back({});
    await w.edit({ schedule: HOURLY });
    expect(w.status.history[0]).toMatchObject({ outcome: 'Missed', throughTime: '2027-03-01T05:00:00Z' });
  });
});

describe('retry', () => {
  const failing = async (w, times) => {
    for (const time of times) await (await w.until(time)).finish(newest(w), false);
    return w;
  };

  it('doubles its wait up to maxBackoff, and only the last outcome counts', async () => {
    const retry = { limit: 3, backoff: '1m', maxBackoff: '3m' };
    const w = world({ schedule: { ...NIGHTLY, maxCount: 1 }, retry, pauseAfterFailures: 2 });
    await failing(w, ['02:10', '02:20', '02:30']);
    expect([w.status.phase, w.condition().reason, w.condition('LastRunSucceeded').status]).toEqual([
      'Active',
      'Retrying',
      'Unknown',
    ]);
    await failing(w, ['02:40']);
    expect(starts(await w.until('Tue 12:00'))).toBe('0200@02:00 0200-r2@02:11 0200-r3@02:22 0200-r4@02:33');
    expect([w.status.runCount, w.status.cursor.failures, w.condition('LastRunSucceeded').reason]).toEqual([
      1,
      1,
      'Failed',
    ]);
  });

  it.each([
    [undefined, '0200@02:00 0200-r2@02:05:10'],
    [['Failed'], '0200@02:00'],
  ])('of a timeout follows outcomes: %j', async (outcomes, started) => {
    const w = world({ schedule: NIGHTLY, retry: { limit: 1, outcomes }, completionCriteria: { timeout: '5m' } });
    expect(starts(await w.until('12:00'))).toBe(started);
  });

  it.each([
    ['Forbid', '0000@00:00 0000-r2@01:10'],
    ['Replace', '0000@00:00 0100@01:00'],
    ['Allow', '0000@00:00 0100@01:00 0000-r2@01:10'],
    ['Queue', '0000@00:00 0000-r2@01:10 0100@01:20'],
  ])('leaves the run unfinished between attempts, under %s', async (concurrencyPolicy, started) => {
    const w = await failing(world({ schedule: HOURLY, concurrencyPolicy, retry: { limit: 1, backoff: '20m' } }), [
      '00:50',
    ]);
    await (await w.until('01:20')).finish(newest(w));
    expect(starts(w)).toBe(started);
  });

  it('gives a run-now its variables again', async () => {
    const w = await world({ schedule: NIGHTLY, ...WITH_MODE, retry: { limit: 1 } }).until('00:10');
    await w.runNow({ id: 'a', variables: { mode: 'full' } });
    await w.annotate('run-now', undefined);
    await (await failing(w, ['00:20'])).until('00:21');
    expect([starts(w), newest(w).metadata.labels.mode]).toEqual(['now@00:10 now-r2@00:20:10', 'full']);
  });
});

describe('run-now with parameters', () => {
  const asked = async (...values) => {
    const w = await world({ schedule: NIGHTLY, ...WITH_MODE, concurrencyPolicy: 'Allow' }).until('00:10');
    for (const value of values) await w.runNow(value);
    return w;
  };
  const modes = (w) => w.children.map(({ metadata }) => metadata.labels.mode);

  it('runs once for an id, however it is spelt', async () => {
    expect(
      modes(await asked({ id: 'a', variables: { mode: 7 } }, '{ "variables": {"mode": "7"}, "id": "a" }')),
    ).toEqual(['7']);
  });

  it('takes any other value as a plain one', async () => {
    expect(modes(await asked('{"id": "a", "by": "ci"}', '{not json', '[1]'))).toEqual(['delta', 'delta', 'delta']);
  });

  it('refuses a variable that is not declared', async () => {
    const w = await asked({ id: 'a', variables: { mod: 'full' } });
    expect([w.names, w.status.history[0].message]).toEqual([
      [],
      expect.stringContaining('"mod" is not declared; use mode'),
    ]);
  });
});

describe('a backfill', () => {
  const WEEK = { id: 'feb', from: '2027-02-22', to: '2027-02-25' };
  const filling = async (request, more = {}, jobDuration = 10 * MINUTE) => {
    const w = await world({ schedule: NIGHTLY, ...WITH_MODE, ...more }, { jobDuration }).until('01:00');
    await w.annotate('backfill', request);
    return w;
  };

  it.each([
    [{}, '0222-0200@01:00 0223-0200@01:10 0224-0200@01:20 0225-0200@01:30'],
    [{ maxParallel: 3 }, '0222-0200@01:00 0223-0200@01:00 0224-0200@01:00 0225-0200@01:10'],
    [{ from: '2027-02-22T02:00', to: '2027-02-23 02:00' }, '0222-0200@01:00 0223-0200@01:10'],
  ])('runs each slot of its range, oldest first: %j', async (more, started) => {
    const w = await (await filling({ ...WEEK, ...more, variables: { mode: 'full' } })).until('01:59');
    const total = started.split(' ').length;
    expect([starts(w), newest(w).metadata.labels.mode]).toEqual([started, 'full']);
    expect(w.status.backfill).toMatchObject({ id: 'feb', phase: 'Completed', total, succeeded: total, failed: 0 });
  });

  it('reads its range in the zone of the schedule', async () => {
    const w = await filling(
      { id: 'x', from: '2027-02-22', to: '2027-02-22' },
      { schedule: { cron: '30 0,23 * * *', timeZone: 'Asia/Tokyo' } },
    );
    expect(starts(await w.until('01:59'))).toBe('0221-1530@01:00 0222-1430@01:10');
  });

  it.each(['Forbid', 'Replace', 'Queue'])(
    'lets scheduled slots go first under %s, and costs none',
    async (concurrencyPolicy) => {
      const schedule = { cron: '0,5 2 * * *', scheduleWindow: '1m' };
      const w = await filling(
        { id: 'x', from: '2027-02-22', to: '2027-02-22' },
        { schedule, concurrencyPolicy },
        70 * MINUTE,
      );
      expect(starts(await w.until('09:00'))).toBe('0222-0200@01:00 0200@02:10 0205@03:20 0222-0205@04:30');
      expect(w.status.counts).toEqual({ succeeded: 4 });
    },
  );

  it('names the slots that failed their last attempt, and pauses no schedule for them', async () => {
    const spec = { retry: { limit: 1 }, pauseAfterFailures: 1, completionCriteria: { timeout: '1m' } };
    const w = await (await filling({ ...WEEK, to: '2027-02-23' }, spec)).until('01:30');
    expect(w.status.backfill).toMatchObject({
      failed: 2,
      failedSlots: ['2027-02-22T02:00:00Z', '2027-02-23T02:00:00Z'],
    });
    expect([w.status.counts, w.status.phase]).toEqual([{ timedOut: 4 }, 'Waiting']);
  });

  it('keeps its order where the slots share a name, and counts again after an edit of the schedule', async () => {
    const state = { ...JOB, metadata: { name: 'j', labels: { date: '${run.date}' } } };
    const w = await filling({ ...WEEK, maxParallel: 3 }, { template: { state } });
    expect(newest(w).metadata.labels.date).toBe('2027-02-22');
    await w.edit({ schedule: { cron: '0 2,3 * * *' } });
    expect((await w.until('04:00')).status.backfill).toMatchObject({ phase: 'Completed', total: 6, succeeded: 6 });
  });

  it('names its runs after their slots before the stagger, and starts none before its staggered time', async () => {
    const schedule = { cron: '0 * * * *' };
    const range = { id: 'b', from: '2027-02-28T23:00', to: '2027-03-01T01:00' };
    const w = await filling(range, { schedule, paused: true });
    await w.edit({ schedule: { ...schedule, staggered: { maxInterval: '2h' } } });
    expect(starts(await w.until('04:00'))).toBe('0228-2300@01:00 0000@01:19:45 0100@02:19:45');
    expect(w.status.backfill).toMatchObject({ phase: 'Completed', total: 3, succeeded: 3 });
  });

  it('is cancelled with its annotation, and the same id does not bring it back', async () => {
    const w = await (await filling(WEEK)).until('01:15');
    await w.annotate('backfill', undefined);
    await w.until('01:30');
    await w.annotate('backfill', WEEK);
    expect(starts(await w.until('01:59'))).toBe('0222-0200@01:00 0223-0200@01:10');
    expect(w.status.backfill).toMatchObject({ phase: 'Cancelled', total: 4, succeeded: 2, failed: 0 });
  });

  it.each([
    ['valid', {}],
    ['invalid', { template: { objectReference: { objectName: 'gone' } } }],
  ])('runs no slot twice if a status from before it comes back while the spec is %s', async (_, mistake) => {
    const w = await world({ schedule: NIGHTLY, ...WITH_MODE }, { jobDuration: 10 * MINUTE }).until('01:00');
    const before = w.status;
    await w.annotate('backfill', WEEK);
    await w.edit(mistake);
    await w.setStatus(w.parent, before);
    await w.edit(WITH_MODE);
    expect(starts(await w.until('01:59'))).toBe('0222-0200@01:00 0223-0200@01:10 0224-0200@01:20 0225-0200@01:30');
    expect(w.status.backfill).toMatchObject({ phase: 'Completed', total: 4, succeeded: 4 });
  });

  it('outlasts an earlier run whose record was lost', async () => {
    const spec = { schedule: NIGHTLY, concurrencyPolicy: 'Allow', ...WITH_MODE };
    const w = await world(spec, { jobDuration: 10 * MINUTE }).until('02:01');
    await w.annotate('backfill', { ...WEEK, to: '2027-02-22T03:00' });
    await w.setStatus(w.parent, { ...w.status, active: w.status.active.filter(({ backfill }) => backfill) });
    expect((await w.until('03:00')).names).toEqual([expect.stringMatching(/^s-20270222-0200-b/)]);
  });

  it('is not run again by a parent that is restored with it', async () => {
    const metadata = {
      labels: { 'velero.io/restore-name': 'r' },
      annotations: { 'cronresource.io/backfill': JSON.stringify(WEEK) },
    };
    const w = await new World(cronResource({ schedule: NIGHTLY }, metadata)).until('01:00');
    expect([w.names, w.status.backfill.message]).toEqual([[], expect.stringContaining('restore')]);
  });

  it('goes on where it was once a wrong edit of it is put right', async () => {
    const w = await (await filling(WEEK)).until('01:05');
    await w.annotate('backfill', '{"id": "feb",');
    await w.until('01:20');
    await w.annotate('backfill', WEEK);
    expect(starts(await w.until('01:59'))).toBe('0222-0200@01:00 0223-0200@01:20 0224-0200@01:30 0225-0200@01:40');
  });

  it.each([
    ['march', {}, 'is not a JSON object'],
    [{ id: 'x', from: '2027-02-01' }, {}, '.to: is required'],
    [{ ...WEEK, form: 1 }, {}, '.form: unknown field'],
    [{ ...WEEK, from: '22.02.2027' }, {}, '.from: "22.02.2027" is not a time'],
    [{ ...WEEK, to: '2027-02-01' }, {}, 'is before from'],
    [{ ...WEEK, to: '2027-03-01' }, {}, 'the slot of 2027-03-01T02:00:00Z is in the future'],
    [{ ...WEEK, from: '2027-02-25T03:00' }, {}, 'has no slot'],
    [{ ...WEEK, variables: { size: 1 } }, {}, '"size" is not declared'],
    [{ ...WEEK, from: '1990-01-01' }, {}, 'over 10,000 slots'],
    [WEEK, { schedule: { ...NIGHTLY, duration: '1h' } }, 'has windows'],
    [WEEK, { template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } } }, 'no way to finish'],
  ])('refuses %j %j, and the schedule goes on', async (request, more, cause) => {
    const w = await (await filling(request, more)).until('02:30');
    expect(w.status.backfill).toMatchObject({ phase: 'Refused', message: expect.stringContaining(cause) });
    expect([starts(w), w.condition().status]).toEqual(['0200@02:00', 'True']);
  });
});
