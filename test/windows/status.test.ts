import { expect, it } from 'vitest';
import { planWindow } from '../../src/controllers/windows/status.ts';
import { at } from '../support/world.ts';
import { window } from './world.ts';

const metadata = { name: 'w', generation: 1, creationTimestamp: '2027-03-01T00:00:00Z' };
const sync = (time, status = undefined, spec = {}) =>
  planWindow({ parent: { ...window('w', '0 2 * * *', spec), metadata, status }, related: [], now: at(time) } as never);
const targets = { observedGeneration: 1, phase: 'Closed', selected: 1, held: 1, pausedByOthers: 0, bypassed: 0 };

it('is not ready if the override controller has not answered for 90 s', () => {
  const first = sync('12:00');
  expect(first.status.conditions[0].status).toBe('Unknown');
  expect(first.wakeAt).toBe(at('12:01:30'));
  const late = sync('12:01:30', first.status);
  expect(late.status.conditions[0]).toMatchObject({ status: 'False', reason: 'TargetsNotUpdated' });
  expect(sync('12:02', late.status).status).toEqual(late.status);
  expect(sync('12:03', { ...late.status, targets }).status.conditions[0].status).toBe('True');
});

it('waits for the override controller again when it opens', () => {
  expect(sync('Tue 02:00', sync('12:00', { targets }).status).status.conditions[0].status).toBe('Unknown');
});

it('needs no override controller for environments', () => {
  expect(sync('12:00', undefined, { targetRefs: undefined }).status.conditions[0].status).toBe('True');
});

it('names a target that cannot be paused', () => {
  const problems = [{ target: 'Deployment.apps/shop/web', reason: 'TargetRefused', message: 'it could not be paused' }];
  expect(sync('12:00', { targets: { ...targets, problems } }).status.conditions[0]).toMatchObject({
    status: 'False',
    message: 'Deployment.apps/shop/web: it could not be paused.',
  });
});
