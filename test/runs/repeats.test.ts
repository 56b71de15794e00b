import { describe, expect, it } from 'vitest';
import { JOB, MINUTE, world } from '../support/world.ts';

const withTtl = (ttlSecondsAfterFinished) => ({ state: { ...JOB, spec: { ...JOB.spec, ttlSecondsAfterFinished } } });

describe('a Job with ttlSecondsAfterFinished', () => {
  it.each([
    [{}, '09:00 Succeeded'],
    [{ duration: '1h' }, '09:00 Ended'],
  ])('runs once though it ends during an outage: %j', async (window, outcome) => {
    const w = world({ schedule: { cron: '0 9 * * *', ...window }, template: withTtl(0) }, { jobDuration: 5000 });
    await w.until('09:00:01');
    await w.downUntil('09:01:13');
    expect([(await w.until('12:00')).log, w.history]).toEqual(['+09:00 -09:01:13', [outcome]]);
  });

  it.each([{}, { duration: '1h' }])('is deleted that long after it finished: %j', async (window) => {
    const w = world({ schedule: { cron: '0 9 * * *', ...window }, template: withTtl(600) }, { jobDuration: MINUTE });
    expect((await w.until('12:00')).log).toBe('+09:00 -09:11');
  });

  it('stays until its outcome is stored', async () => {
    const w = await world({ schedule: { cron: '0 9 * * *' }, template: withTtl(0) }).until('09:01');
    w.refuse('updateStatus');
    await w.finish(w.children[0]);
    expect((await w.until('09:30')).log).toBe('+09:00');
  });
});

describe('an annotation that Git applies again', () => {
  const nightly = () => world({ schedule: { cron: '0 2 * * *' } }, { from: '03:00', jobDuration: MINUTE });
  const later = (w) => w.simulation.runUntil(w.simulation.now + 5 * MINUTE);

  it('starts no run for any of the last 50 run-now values', async () => {
    const w = nightly();
    for (const value of ['git', ...Array.from({ length: 50 }, (_, index) => `verb-${index}`), 'git', 'verb-0']) {
      await w.runNow(value);
      await later(w);
    }
    expect(w.status.runCount).toBe(51);
  });

  it('neither runs a backfill again nor cancels the one under way', async () => {
    const w = nightly();
    const inGit = { id: 'git', from: '2027-02-01', to: '2027-02-02' };
    await w.annotate('backfill', inGit);
    await later(w);
    await w.annotate('backfill', { id: 'verb', from: '2027-02-10', to: '2027-02-15', maxParallel: 2 });
    await w.annotate('backfill', inGit);
    await later(w);
    expect(w.status).toMatchObject({ runCount: 8, backfill: { id: 'verb', phase: 'Completed', succeeded: 6 } });
  });
});
