import { describe, expect, it } from 'vitest';
import { API, CONFIG_MAP, JOB, MINUTE, named, world } from '../support/world.ts';

const HOURLY = { cron: '0 * * * *' };
const DAILY = { cron: '0 9 * * *' };
const DONE = { selectorTerms: [{ matchFields: { 'status.state': 'done' } }] };
const KEEP = { 'cronresource.io/keep': 'true' };

describe('outcomes', () => {
  it('a repeating Job waits for the one before it, and a skip is noticed', async () => {
    const w = await world({ schedule: HOURLY }, { jobDuration: 90 * MINUTE }).until('01:10');
    expect(w.condition('LastRunSucceeded')).toMatchObject({ status: 'False', reason: 'Skipped' });
    await w.until('02:10');
    expect([w.log, w.history]).toEqual(['+00:00 +02:00 -02:00', ['01:00 Skipped', '00:00 Succeeded']]);
    expect(w.condition('LastRunSucceeded').status).toBe('True');
    expect(w.status.lastSuccessfulTime).toBe('2027-03-01T01:30:00Z');
  });

  it('needs all replicas to succeed, though one is removed once it has', async () => {
    const w = await world({ schedule: { ...DAILY, replicas: 2 } }).until('09:10');
    await w.finish(w.children[0]);
    await w.remove(w.children[0]);
    expect([w.history, w.names]).toEqual([[], ['s-20270301-0900-1']]);
    await w.finish(w.children[0]);
    expect(w.history).toEqual(['09:00 Succeeded']);
  });

  it('fails on one failure, of a Pod too', async () => {
    const w = await world({
      schedule: DAILY,
      template: { resources: [JOB, { apiVersion: 'v1', kind: 'Pod' }, CONFIG_MAP] },
    }).until('09:10');
    await w.finish(w.children[1], false);
    expect([w.history, w.names.length]).toEqual([['09:00 Failed'], 3]);
  });

  it.each([
    ['done', 'Succeeded'],
    ['broken', 'Failed'],
  ])('judges by selector: %s', async (state, outcome) => {
    const completionCriteria = {
      kind: 'ConfigMap',
      selector: DONE,
      failureSelector: { selectorTerms: [{ matchFields: { 'status.state': 'broken' } }] },
    };
    const w = await world(
      { schedule: DAILY, completionCriteria, template: { resources: [CONFIG_MAP, JOB] } },
      { jobDuration: MINUTE },
    ).until('09:10');
    expect(w.history).toEqual([]);
    await w.setStatus(w.children[0], { state });
    expect(w.history).toEqual([`09:00 ${outcome}`]);
  });

  it('times out, and deletes only once that is recorded', async () => {
    const w = await world({
      schedule: DAILY,
      completionCriteria: { timeout: '10m' },
      retention: { failedRuns: 3 },
    }).until('09:05');
    w.refuse('updateStatus');
    expect((await w.until('09:11')).log).toBe('+09:00');
    w.allow();
    await w.until('09:15');
    expect([w.names, w.history]).toEqual([[], ['09:00 TimedOut']]);
  });

  it('is Lost when a running Job is deleted, and blocks no later run', async () => {
    const w = await world({ schedule: HOURLY }).until('00:10');
    await w.remove(w.children[0]);
    await w.until('01:10');
    expect([w.log, w.history]).toEqual(['+00:00 -00:10 +01:00', ['00:00 Lost']]);
  });

  it('ends a run that cannot finish when its successor is due, or would have been', async () => {
    const w = await world({ schedule: { ...HOURLY, maxCount: 2 }, template: { state: CONFIG_MAP } }).until('09:00');
    expect([w.log, w.history, w.status.phase]).toEqual([
      '+00:00 -01:00 +01:00 -02:00',
      ['00:00 Ended', '01:00 Ended'],
      'Completed',
    ]);
  });

  it('leaves a Once that cannot finish until endTime', async () => {
    const w = world({
      schedule: { scheduleType: 'Once', startTime: '2027-03-01 09:00', endTime: '2027-03-05' },
      template: { state: CONFIG_MAP },
    });
    expect((await w.until('Sun 00:00')).log).toBe('+09:00 -Fri 00:00');
  });

  it('keeps the newest ten in history, and counts them all', async () => {
    const w = await world({ schedule: HOURLY }, { jobDuration: MINUTE }).until('12:30');
    expect([w.history.length, w.status.history[0].name, w.status.counts]).toEqual([
      10,
      's-20270301-1200',
      { succeeded: 13 },
    ]);
  });

  it('pauses after failures in a row, until the spec changes', async () => {
    const w = await world({ schedule: HOURLY, pauseAfterFailures: 2, completionCriteria: { timeout: '5m' } }).until(
      '05:30',
    );
    expect([w.status.runCount, w.status.phase, w.condition().reason]).toEqual([2, 'Suspended', 'Paused']);
    await w.edit({ completionCriteria: { timeout: '6m' } });
    expect((await w.until('06:10')).log).toBe('+00:00 -00:05 +01:00 -01:05 +06:00 -06:06');
  });
});

describe('retention', () => {
  const finished = (spec) => world({ schedule: HOURLY, ...spec }, { jobDuration: MINUTE });

  it.each([
    [{ schedule: { ...HOURLY, maxCount: 1 } }, '+00:00 -01:01'],
    [{ schedule: { ...HOURLY, maxCount: 1 }, retention: { ttl: '2h' } }, '+00:00 -02:01'],
    [
      { schedule: { ...HOURLY, maxCount: 2 }, retention: { ttl: '10m', successfulRuns: 5 } },
      '+00:00 -00:11 +01:00 -01:11',
    ],
    [{ schedule: { ...HOURLY, maxCount: 3 }, retention: { successfulRuns: 1 } }, '+00:00 +01:00 +02:00 -02:00'],
    [
      { schedule: { ...HOURLY, endTime: '2027-03-01 01:30' }, retention: { successfulRuns: 5 } },
      '+00:00 +01:00 -01:30 -01:30',
    ],
    [
      {
        schedule: { cron: '0 0 * * *', duration: '3h' },
        completionCriteria: { selector: { selectorTerms: [{ matchConditions: [{ type: 'Complete' }] }] } },
      },
      '+00:00 -03:00',
    ],
    [{ schedule: { ...HOURLY, maxCount: 2 }, template: { state: named(JOB, 'j') } }, '+00:00 -01:00 +01:00 -02:01'],
  ])('%j', async (spec, log) => {
    expect((await finished(spec).until('12:00')).log).toBe(log);
  });

  it('counts failed and successful runs apart', async () => {
    const w = world({ schedule: HOURLY, retention: { failedRuns: 1 } });
    for (const [hour, succeeded] of [false, false, true, true].entries())
      await (await w.until(`0${hour}:10`)).finish(w.children.at(-1), succeeded);
    expect(w.names).toEqual(['s-20270301-0100', 's-20270301-0300']);
  });

  it('ends with a suspension', async () => {
    const w = await finished({ retention: { successfulRuns: 5 } }).until('02:30');
    await w.edit({ suspend: true });
    expect(w.names).toEqual([]);
  });

  it('spares a kept object at every end, and later runs reuse it', async () => {
    const claim = named({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' }, 'data', KEEP);
    const w = await finished({
      schedule: { ...HOURLY, replicas: 2, endTime: '2027-03-01 05:00' },
      concurrencyPolicy: 'Allow',
      template: { resources: [claim, JOB] },
    }).until('02:30');
    await w.edit({ suspend: true });
    await w.edit({ suspend: false });
    await w.until('09:00');
    expect(w.events.filter(({ name }) => name === 'data').map(({ action }) => action)).toEqual(['create']);
    expect([w.names, w.status.counts]).toEqual([['data'], { succeeded: 5 }]);
  });

  it('starts a run whose only object is kept already', async () => {
    const w = await world({
      schedule: { ...HOURLY, duration: '5m' },
      template: { state: named(CONFIG_MAP, 'c', KEEP) },
    }).until('02:30');
    expect([w.log, w.history]).toEqual(['+00:00', ['00:00 Ended', '01:00 Ended', '02:00 Ended']]);
  });
});

describe('a mistake deletes nothing', () => {
  it.each([
    [{ schedule: { cron: '61 * * * *' } }, 'InvalidSpec'],
    [{ template: { objectReference: { objectName: 'gone' } } }, 'TemplateNotFound'],
    [{ template: { state: { apiVersion: 'x.io/v1', kind: 'X' } } }, 'KindNotEnabled'],
    [{ suspnd: true }, 'InvalidSpec'],
    [{ schedule: undefined }, 'InvalidSpec'],
  ])('%j', async (mistake, reason) => {
    const w = await world({ schedule: HOURLY, template: { state: CONFIG_MAP } }).until('00:30');
    await w.edit(mistake);
    await w.until('Tue 00:00');
    expect([w.log, w.status.phase, w.condition().status, w.condition().reason]).toEqual([
      '+00:00',
      'Invalid',
      'False',
      reason,
    ]);
  });

  it('but ends that were recorded still happen', async () => {
    const w = await world({
      schedule: { ...DAILY, duration: '1h' },
      retention: { afterWindow: '5m' },
      template: { state: CONFIG_MAP },
    }).until('09:30');
    await w.edit({ schedule: { cron: 'soon' } });
    expect((await w.until('Wed 00:00')).log).toBe('+09:00 -10:05');
  });

  it('and an outcome is still seen', async () => {
    const w = await world(
      { schedule: DAILY, completionCriteria: { timeout: '1h' } },
      { jobDuration: 30 * MINUTE },
    ).until('09:10');
    await w.edit({ template: { objectReference: { objectName: 'gone' } } });
    await w.until('12:00');
    expect([w.log, w.history]).toEqual(['+09:00', ['09:00 Succeeded']]);
  });

  it('and the slot runs when its template comes', async () => {
    const w = await world({ schedule: DAILY, template: { objectReference: { objectName: 't' } } }).until('09:10');
    await w.apply({ apiVersion: API, kind: 'CronResourceTemplate', metadata: { name: 't' }, spec: { state: JOB } });
    expect(w.log).toBe('+09:10');
  });
});

describe('children that are not ours', () => {
  it.each([
    ['has no labels', () => ({ labels: {}, annotations: {} })],
    ['is a renamed copy', (real) => real],
    [
      'claims a slot far ahead',
      () => ({
        labels: { 'cronresource.io/run': 's-20990101-0000' },
        annotations: { 'cronresource.io/scheduled-time': '2099-01-01T00:00:00Z' },
      }),
    ],
    [
      'has a time that is no time',
      (real) => ({ labels: real.labels, annotations: { 'cronresource.io/scheduled-time': 'soon' } }),
    ],
  ])('one that %s is neither deleted nor counted', async (_, forge) => {
    const w = await world({ schedule: HOURLY }, { jobDuration: MINUTE }).until('00:30');
    const { labels, annotations } = forge(w.children[0].metadata);
    await w.apply({
      ...CONFIG_MAP,
      metadata: { name: 'other', labels, annotations, ownerReferences: w.children[0].metadata.ownerReferences },
    });
    await w.until('02:30');
    expect([w.names, w.status.counts]).toEqual([['other', 's-20270301-0200'], { succeeded: 3 }]);
  });

  it('is reported if it has the name that a run needs', async () => {
    const w = await world({ schedule: HOURLY, template: { state: named(CONFIG_MAP, 'fixed') } }, { from: '00:30' });
    const labels = { 'cronresource.io/run': 's-20990101-0000', 'controller-uid': w.parent.metadata.uid };
    const annotations = { 'cronresource.io/scheduled-time': '2099-01-01T00:00:00Z' };
    await w.apply({ ...CONFIG_MAP, metadata: { name: 'fixed', labels, annotations } });
    expect((await w.until('01:01')).condition()).toMatchObject({ status: 'False', reason: 'ObjectsMissing' });
  });
});
