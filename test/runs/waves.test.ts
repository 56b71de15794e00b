import { expect, it } from 'vitest';
import { CONFIG_MAP, JOB, MINUTE, named, world } from '../support/world.ts';

const inWave = (object, name, wave) => named(object, name, { 'cronresource.io/wave': String(wave) });
const template = { resources: [inWave(JOB, 'load', 2), inWave(JOB, 'extract', 1), inWave(CONFIG_MAP, 'settings', -1)] };
const writes = ({ events }) =>
  events
    .filter(({ parent, action }) => parent && ['create', 'delete'].includes(action))
    .map(({ action, name }) => `${action} ${name}`);

it('makes each wave once the one before is healthy, and deletes them in falling order', async () => {
  const spec = { schedule: { cron: '0 9 * * *', scheduleWindow: '1m' }, template, retention: { ttl: '1h' } };
  const w = await world(spec, { jobDuration: 10 * MINUTE }).until('09:05');
  expect([w.names, w.condition().status]).toEqual([['extract', 'settings'], 'True']);
  await w.until('12:00');
  expect([w.log, w.history]).toEqual(['+09:00 +09:00 +09:10 -10:20 -10:20 -10:20', ['09:00 Succeeded']]);
  expect(writes(w).slice(3)).toEqual(['delete load', 'delete extract', 'delete settings']);
});

it('stops at a Job that fails', async () => {
  const w = await world({ schedule: { cron: '0 9 * * *' }, template }).until('09:05');
  await w.finish(
    w.children.find(({ kind }) => kind === 'Job'),
    false,
  );
  expect([(await w.until('10:00')).names, w.history]).toEqual([['extract', 'settings'], ['09:00 Failed']]);
});

it('says so in a window, which goes on', async () => {
  const w = await world({ schedule: { cron: '0 9 * * *', duration: '1h' }, template }).until('09:05');
  await w.finish(
    w.children.find(({ kind }) => kind === 'Job'),
    false,
  );
  expect(w.condition()).toMatchObject({ status: 'False', reason: 'WaveFailed' });
  expect((await w.until('11:00')).condition('LastRunSucceeded').message).toContain('Job.batch/load never appeared');
});

it('reports a wave that has waited for 10 minutes for an object that is not a Job', async () => {
  const resources = [inWave({ apiVersion: 'apps/v1', kind: 'Deployment' }, 'db', 0), inWave(JOB, 'load', 1)];
  const w = await world({ schedule: { cron: '0 9 * * *' }, template: { resources } }).until('09:09:59');
  expect(w.condition().status).toBe('True');
  expect((await w.until('09:10')).condition()).toMatchObject({
    reason: 'WaveNotReady',
    message: expect.stringContaining('Deployment.apps/db'),
  });
});

it('reports a failed Job of a window that has no later wave', async () => {
  const w = await world({ schedule: { cron: '0 9 * * *', duration: '1h' } }).until('09:05');
  await w.finish(w.children[0], false);
  expect(w.condition()).toMatchObject({ status: 'False', reason: 'ObjectFailed' });
});

it.each([{}, { duration: '1h' }])('makes no later wave for a Job that was deleted unfinished: %j', async (window) => {
  const w = await world({ schedule: { cron: '0 9 * * *', ...window }, template }).until('09:05');
  await w.remove(w.children.find(({ kind }) => kind === 'Job'));
  expect((await w.until('09:30')).names).not.toContain('load');
});
