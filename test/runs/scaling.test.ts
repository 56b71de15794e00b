import { expect, it } from 'vitest';
import { cronResource, World } from '../support/world.ts';

const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }];
const scaling = (schedule, more = {}) =>
  new World(cronResource({ schedule, targetRefs, replicas: 0, ...more }, {}, 'ScheduledScaling'));
const EVENING = { cron: '0 19 * * *', duration: '2h' };

it.each([
  [EVENING, '+19:00 -21:00'],
  [{ cron: '0 19,20 * * 1', duration: '1h' }, '+19:00 -21:00'],
  [{ startTime: '2027-03-01 03:00', endTime: '2027-03-01 22:00' }, '+03:00 -22:00'],
  [{ endTime: '2027-03-01 22:00' }, '+00:00 -22:00'],
  [{ startTime: '2027-03-01 03:00', duration: '18h' }, '+03:00 -21:00'],
  [{ startTime: '2027-03-01 03:00', until: '0 21 * * *' }, '+03:00 -21:00'],
])('has one override while a window of %j is open', async (schedule, log) => {
  expect((await scaling(schedule).until('23:00')).log).toBe(log);
});

it('passes edits on at once, and a patch as it is', async () => {
  const patch = { metadata: { annotations: { note: '${run.name}' } } };
  const w = await scaling(EVENING, { patch }).until('20:00');
  await w.edit({ replicas: 2 });
  expect([w.log, w.children[0].spec]).toEqual([
    '+19:00',
    { targetRefs, replicas: 2, patch, endTime: '2027-03-01T21:00:00Z' },
  ]);
});

it('leaves the override as it is while the spec is wrong, and still ends it', async () => {
  const w = await scaling(EVENING).until('20:00');
  await w.edit({ replicas: -1 });
  expect([w.status.phase, w.children[0].spec.replicas, w.children[0].metadata.generation]).toEqual(['Invalid', 0, 1]);
  expect((await w.until('23:00')).log).toBe('+19:00 -21:00');
});

it('is ready only if its override is', async () => {
  const w = await scaling(EVENING).until('19:01:29');
  expect(w.condition().status).toBe('Unknown');
  expect((await w.until('19:01:30')).condition().reason).toBe('OverrideNotApplied');
  await w.setStatus(w.children[0], {
    conditions: [{ type: 'Ready', status: 'False', reason: 'TargetNotFound', message: 'no web' }],
  });
  expect(w.condition()).toMatchObject({
    status: 'False',
    reason: 'TargetNotFound',
    message: expect.stringContaining('no web'),
  });
});

it.each([
  [{ cron: '0 19 * * *' }, 'needs duration or until'],
  [{ cron: '0 19 * * *', endTime: '2028-01-01' }, 'needs duration or until'],
  [{ ...EVENING, replicas: 3 }, 'goes beside schedule'],
])('refuses %j', async (schedule, message) => {
  expect((await scaling(schedule).until('00:01')).condition().message).toContain(message);
});

it('counts a window as a success only if its targets had their values', async () => {
  const [applied, ignored] = [await scaling(EVENING).until('20:00'), await scaling(EVENING).until('20:00')];
  await applied.setStatus(applied.children[0], { conditions: [{ type: 'Ready', status: 'True', reason: 'Applied' }] });
  for (const w of [applied, ignored]) await w.until('22:00');
  expect([applied, ignored].map((w) => w.condition('LastRunSucceeded').status)).toEqual(['True', 'False']);
});

it('is not ready after its window, until a target that was refused is back', async () => {
  const w = await scaling(EVENING).until('20:00');
  const held = (finalizers) => w.apply({ ...w.children[0], metadata: { ...w.children[0].metadata, finalizers } });
  await held(['restoring']);
  await w.until('21:10');
  const refused = { type: 'Ready', status: 'False', reason: 'RestoreFailed', message: 'Deployment.apps/web: quota' };
  await w.setStatus(w.children[0], { conditions: [refused] });
  expect(w.condition()).toMatchObject({ reason: 'RestoreFailed', message: expect.stringContaining('web') });
  await held([]);
  expect(w.condition().status).toBe('True');
});
