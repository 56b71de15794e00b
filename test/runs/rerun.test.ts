import { describe, expect, it } from 'vitest';
import { at, CONFIG_MAP, cronResource, JOB, MINUTE, named, short, World, world } from '../support/world.ts';

const DATED = { ...JOB, metadata: { annotations: { work: '${run.date} ${vars.mode}' } } };
const daily = (spec = {}, schedule = {}) => ({
  schedule: { cron: '30 2 * * *', ...schedule },
  variables: [{ name: 'mode', value: 'quick' }],
  template: { state: DATED },
  ...spec,
});
const failing = (pattern) => ({ jobDuration: MINUTE, failing: pattern });
const time = (text) => new Date(at(text)).toISOString();
const rerun = (w, id, ...slots) =>
  w.annotate('rerun', { id, slots: slots.map((slot) => (typeof slot === 'string' ? { time: time(slot) } : slot)) });
const needed = (w) =>
  (w.status.needsRerun ?? []).map(({ scheduledTime, throughTime }) =>
    [scheduledTime, throughTime].filter(Boolean).map(short).join('..'),
  );

/** The annotation `work` of each object that is created from now on. */
function workOf(w) {
  const work = [];
  w.cluster.watch(({ before, after }) => {
    if (!before && after.metadata.annotations?.work) work.push(after.metadata.annotations.work);
  });
  return work;
}

describe('a rerun', () => {
  it('runs a past slot once, with its dates and variables, even if the same request is applied again', async () => {
    const w = await world(daily(), failing(/0301-0230$/)).until('Tue 09:00');
    const work = workOf(w);
    await rerun(w, 'a', { time: time('02:30'), variables: { mode: 'full' } });
    expect(w.status.active[0].name).toMatch(/^s-20270301-0230-rerun-\w{6}$/);
    await w.until('Tue 10:00');
    await rerun(w, 'b', 'Tue 02:30');
    await w.until('Tue 11:00');
    await rerun(w, 'a', '02:30');
    await w.until('Wed 03:00');
    expect(work).toEqual(['2027-03-01 full', '2027-03-02 quick', '2027-03-03 quick']);
  });

  it('keeps the stagger out of the date', async () => {
    const w = await world(daily({}, { cron: '59 23 * * *', staggered: { maxInterval: '5h' } }), failing(/./)).until(
      'Tue 09:00',
    );
    const [{ scheduledTime, staggerSeconds }] = w.status.needsRerun;
    expect(short(scheduledTime)).toMatch(/^Tue/);
    const work = workOf(w);
    await rerun(w, 'a', { time: scheduledTime, staggerSeconds });
    expect(work).toEqual(['2027-03-01 quick']);
  });

  it.each(['Forbid', 'Replace', 'Queue'])(
    'under %s neither overlaps a scheduled run nor costs it its slot',
    async (policy) => {
      const w = await world(daily({ concurrencyPolicy: policy }), { jobDuration: 10 * MINUTE }).until('Tue 02:25');
      await rerun(w, 'a', '02:30');
      await w.until('Tue 02:40');
      await rerun(w, 'b', '02:30');
      await w.until('Tue 04:00');
      expect(w.log.split(' +').map((step) => step.split(' -')[0])).toEqual([
        '+02:30',
        'Tue 02:25',
        'Tue 02:35',
        'Tue 02:45',
      ]);
      expect(w.status.counts).toEqual({ succeeded: 4 });
    },
  );

  it('runs its slots one at a time under Allow, and is not cancelled with a backfill', async () => {
    const w = await world(daily({ concurrencyPolicy: 'Allow' }), { jobDuration: MINUTE }).until('Wed 09:00');
    await rerun(w, 'a', '02:30', 'Tue 02:30');
    await w.annotate('backfill', undefined);
    expect([w.status.active.length, w.status.pending.length]).toEqual([1, 1]);
    await w.until('Wed 10:00');
    expect(w.status.counts).toEqual({ succeeded: 5 });
  });

  it('runs once if a stale sync puts the status from before the request back', async () => {
    const w = await world(daily(), failing(/0230$/)).until('09:00');
    const [work, stale] = [workOf(w), w.status];
    await rerun(w, 'a', '02:30');
    await w.setStatus(w.parent, stale);
    await w.until('09:30');
    await w.setStatus(w.parent, stale);
    await w.until('10:00');
    expect([work, needed(w)]).toEqual([['2027-03-01 quick'], []]);
  });

  it('creates nothing until its run is stored', async () => {
    const w = await world(daily(), failing(/0230$/)).until('09:00');
    const work = workOf(w);
    w.refuse('updateStatus');
    await rerun(w, 'a', '02:30');
    await w.until('09:05');
    expect(work).toEqual([]);
    w.allow();
    await w.until('11:00');
    expect(work).toEqual(['2027-03-01 quick']);
  });

  it('does not run again after a restore', async () => {
    const annotations = { 'cronresource.io/rerun': '{"id": "a", "slots": [{"time": "2027-02-01T02:30:00Z"}]}' };
    const w = await new World(
      cronResource(daily(), { annotations, labels: { 'cronresource.io/restored': 'true' } }),
    ).until('01:00');
    expect(w.log).toBe('');
  });

  it('replaces a run of its slot whose Pods cannot start', async () => {
    const w = await world(daily()).until('02:31');
    await w.setStatus(w.children[0], { startTime: time('02:30') });
    await rerun(w, 'a', '02:30');
    expect(w.history).toEqual(['02:30 Replaced']);
    expect(w.names).toEqual([expect.stringContaining('-rerun-')]);
  });

  it.each([
    ['yesterday', 'is not a JSON object such as'],
    [{ id: 'a', slot: [] }, 'is not a JSON object such as'],
    [{ id: 'a', slots: [{ time: '2030-01-01' }] }, 'is in the future'],
    [{ id: 'a', slots: [{ time: 'noon' }] }, 'slots[0].time'],
    [{ id: 'a', slots: [{ time: '2027-02-01', variables: { mood: 'x' } }] }, '"mood" is not declared'],
  ])('refuses %j, and says so once', async (value, message) => {
    const w = await world(daily()).until('01:00');
    await w.annotate('rerun', value);
    await w.until('02:00');
    expect(w.status.history).toMatchObject([{ outcome: 'Skipped', message: expect.stringContaining(message) }]);
    expect([w.log, needed(w)]).toEqual(['', []]);
  });
});

describe('the alert for a slot', () => {
  const alerts = (w) => ['LastRunSucceeded', 'SlotsSucceeded'].filter((type) => w.condition(type)?.status === 'False');

  it('outlasts other runs, and clears when that slot succeeds', async () => {
    const w = await world(daily(), failing(/0301-0230$/)).until('09:00');
    await w.runNow('a');
    await w.until('10:00');
    expect(alerts(w)).toEqual(['LastRunSucceeded', 'SlotsSucceeded']);
    await w.until('Tue 09:00');
    expect(alerts(w)).toEqual(['SlotsSucceeded']);
    await rerun(w, 'a', '02:30');
    await w.until('Tue 10:00');
    expect(alerts(w)).toEqual([]);
  });

  it('needs the variables of the run that failed', async () => {
    const w = await world(daily(), failing(/-now-/)).until('01:00');
    await w.runNow({ id: 'a', variables: { mode: 'full' } });
    await w.until('01:10');
    await rerun(w, 'a', '01:00');
    await w.until('01:20');
    expect(w.status.needsRerun).toMatchObject([{ variables: { mode: 'full' } }]);
    await rerun(w, 'b', { time: time('01:00'), variables: { mode: 'full' } });
    await w.until('01:30');
    expect(alerts(w)).toEqual([]);
  });

  it('follows each of the slots that an outage missed', async () => {
    const w = await world(daily(), { jobDuration: MINUTE }).until('01:00');
    await w.downUntil('Fri 09:00');
    await w.until('Fri 10:00');
    await rerun(w, 'a', 'Tue 02:30');
    await w.until('Fri 11:00');
    expect(needed(w)).toEqual(['Wed 02:30..Thu 02:30', '02:30']);
    await w.annotate('backfill', { id: 'a', from: '2027-03-01', to: '2027-03-04' });
    await w.until('Fri 12:00');
    expect(alerts(w)).toEqual([]);
  });

  it("covers a backfill's slot, which then counts as a success of the backfill", async () => {
    const w = await world(daily(), failing(/0202-0230-b/)).until('01:00');
    await w.annotate('backfill', { id: 'a', from: '2027-02-01', to: '2027-02-20' });
    await w.until('02:00');
    expect([needed(w), alerts(w)]).toEqual([['2027-02-02T02:30:00Z'], ['SlotsSucceeded']]);
    await rerun(w, 'a', '2027-02-02T02:30:00Z');
    await w.until('02:10');
    expect([alerts(w), w.status.backfill]).toMatchObject([[], { succeeded: 20, failed: 0 }]);
  });

  it('can be dismissed', async () => {
    const w = await world(daily(), failing(/./)).until('09:00');
    await w.annotate('rerun', { id: 'a', dismiss: ['s-20270301-0230'] });
    expect([alerts(w), w.log, w.history]).toEqual([[], '+02:30', ['02:30 Failed']]);
  });

  it('is not raised while a retry is to come, nor for a window, which cannot run again', async () => {
    const retried = await world(daily({ retry: { limit: 1, backoff: '1h' } }), failing(/./)).until('03:00');
    const window = await world(daily({}, { duration: '1h' })).until('01:00');
    await window.downUntil('09:00');
    await window.until('10:00');
    expect([needed(retried), needed(window), window.history]).toEqual([[], [], ['02:30 Missed']]);
  });
});

describe('the latest failed run', () => {
  const FAILED = 's-20270301-0230';

  it('keeps its objects for seven days, or until another run fails', async () => {
    const w = await world(daily(), failing(/0301/)).until('2027-03-08T02:00:00Z');
    expect(w.names).toEqual([FAILED, 's-20270307-0230']);
    await w.until('2027-03-08T03:00:00Z');
    expect(w.names).toEqual(['s-20270308-0230']);
    expect((await world(daily(), failing(/030[12]/)).until('Thu 09:00')).names).toEqual([
      's-20270302-0230',
      's-20270304-0230',
    ]);
  });

  it('is still there in the morning if no run follows', async () => {
    const w = await world(daily({}, { maxCount: 1 }), failing(/./)).until('09:00');
    expect(w.names).toEqual([FAILED]);
  });

  const database = { apiVersion: 'apps/v1', kind: 'Deployment', spec: { template: { spec: { containers: [] } } } };
  it.each([
    ['failedRuns is 0', { retention: { failedRuns: 0 } }],
    ['its ttl is over', { retention: { ttl: '2h' } }],
    ['the next run needs its names', { template: { resources: [JOB, named(CONFIG_MAP, 'settings')] } }],
    ['it has a workload that still runs', { template: { resources: [JOB, database] } }],
  ])('goes if %s', async (_, spec) => {
    const w = await world(daily(spec), failing(/0301/)).until('Tue 03:00');
    expect(w.names).toContain('s-20270302-0230');
    expect(w.names).not.toContain(FAILED);
  });

  it('makes room in a quota for a later run', async () => {
    const w = await world(daily(), failing(/0301/)).until('Tue 09:00');
    w.refuse('create', () => w.names.length >= 2);
    await w.until('Wed 03:00');
    expect(w.history.at(-1)).toBe('Wed 02:30 Succeeded');
  });

  it('stays if a later run has no objects only because the spec is invalid', async () => {
    const w = await world(daily(), failing(/0301/)).until('Tue 09:00');
    w.refuse('create');
    await w.downUntil('Wed 02:40');
    await w.edit({ template: { objectReference: { objectName: 'gone' } } });
    await w.until('Wed 04:00');
    await w.annotate('example.com/touched', 'true');
    await w.until('Wed 04:01');
    expect([w.status.phase, w.status.pending.length, w.names.includes(FAILED)]).toEqual(['Invalid', 1, true]);
  });
});

describe('the cause of a failure', () => {
  const WITH_PODS = { ...JOB, spec: { template: { spec: { containers: [{ name: 'main', image: 'a' }] } } } };
  const exited = (exitCode, reason = 'Error') => ({ terminated: { exitCode, reason, message: 'the log' } });
  const main = (state, lastState?) => ({ containerStatuses: [{ name: 'main', state, lastState }] });

  async function started() {
    const w = await world(daily({ template: { state: WITH_PODS } })).until('02:31');
    const [job] = w.children;
    const metadata = { ...job.spec.template.metadata, name: 'pod' };
    return { w, job, pod: await w.apply({ apiVersion: 'v1', kind: 'Pod', metadata }) };
  }

  it.each([
    [
      { phase: 'Failed', ...main(exited(3)) },
      { container: 'main', exitCode: 3 },
    ],
    [
      { phase: 'Failed', ...main(exited(137, 'OOMKilled')) },
      { container: 'main', exitCode: 137, reason: 'OOMKilled' },
    ],
    [{ phase: 'Failed', reason: 'Evicted', ...main(exited(137)) }, { reason: 'Evicted' }],
    [
      { phase: 'Running', ...main({ waiting: { reason: 'CrashLoopBackOff' } }, exited(3)) },
      { container: 'main', exitCode: 3 },
    ],
    [
      { phase: 'Pending', ...main({ waiting: { reason: 'ErrImagePull' } }) },
      { container: 'main', reason: 'ImagePullBackOff' },
    ],
  ])('outlives a Pod with the status %j', async (status, cause) => {
    const { w, job, pod } = await started();
    await w.setStatus(pod, status);
    await w.remove(pod);
    await w.finish(job, false);
    expect([w.status.history[0].cause, w.status.needsRerun[0].cause]).toEqual([cause, cause]);
    expect(JSON.stringify(w.status)).not.toContain('the log');
  });

  it('is added if the Pod shows it only after the Job has failed', async () => {
    const { w, job, pod } = await started();
    await w.finish(job, false);
    await w.setStatus(pod, { phase: 'Failed', ...main(exited(3)) });
    expect(w.status.history[0].cause).toEqual({ container: 'main', exitCode: 3 });
  });

  it('is not a problem that the Pod has got over', async () => {
    const { w, job, pod } = await started();
    await w.setStatus(pod, { phase: 'Pending', ...main({ waiting: { reason: 'ErrImagePull' } }) });
    await w.setStatus(pod, { phase: 'Running', ...main({ running: {} }) });
    await w.remove(pod);
    await w.finish(job, false);
    expect(w.status.history[0]).not.toHaveProperty('cause');
  });
});

describe('retry.from', () => {
  const step = (object, name, wave) =>
    named(object, `\${run.name}-${name}`, { 'cronresource.io/wave': String(wave), work: name });
  const pipeline = (from, first = step(CONFIG_MAP, 'settings', 0)) =>
    daily({
      retry: { limit: 2, from },
      template: { resources: [first, step(JOB, 'extract', 1), step(JOB, 'transform', 2), step(JOB, 'load', 3)] },
    });

  it.each([
    [undefined, 'settings extract transform settings extract transform load settings extract transform load'],
    ['FailedWave', 'settings extract transform settings transform load settings load'],
  ])('%s creates %s', async (from, expected) => {
    const w = world(pipeline(from), failing(/0230-transform|r2-load/));
    const work = workOf(w);
    await w.until('04:00');
    expect([work.join(' '), w.history.at(-1)]).toEqual([expected, '02:30 Succeeded']);
  });

  it('FailedWave is refused if a later attempt would get an empty claim', async () => {
    const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
    const perRun = await world(pipeline('FailedWave', step(claim, 'data', 0))).until('01:00');
    expect(perRun.condition().message).toContain('would give each attempt a new PersistentVolumeClaim');
    expect((await world(pipeline('FailedWave', named(claim, 'data'))).until('01:00')).status.phase).toBe('Waiting');
  });
});
