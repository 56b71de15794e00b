import { describe, expect, it } from 'vitest';
import { at, configMap, deploy, iso, World } from '../environments/world.ts';
import { ALL_RELEASES } from './world.ts';

const version = (a) => ({ template: { state: configMap('a', { a }) } });
const ENVIRONMENTS = { apiVersion: 'cronresource.io/v1alpha1', kind: 'ScheduledEnvironment', labelSelector: {} };
const window = (cron, more = {}) => ({ schedule: { cron, scheduleWindow: '2h' }, ...more });
const today = iso('Mon 12:00').slice(0, 10);

/** An environment that has deployed version 1, and whose windows and version 2 arrive on Monday at noon. */
function edited(windows, spec = {}) {
  const world = new World({ ...version('1'), ...spec }, 'Mon 12:00', { uid: 'app-uid' }).settle();
  for (const [name, one] of Object.entries(windows)) world.put('MaintenanceWindow', name, one);
  return world.edit(version('2')).settle();
}

describe('an environment', () => {
  it('is held by a window with targetRefs only if they name its kind', () => {
    expect(edited({ w: window('0 2 * * *', { targetRefs: [ALL_RELEASES] }) }).data('a')).toEqual({ a: '2' });
    expect(edited({ w: window('0 2 * * *', { targetRefs: [ENVIRONMENTS] }) }).data('a')).toEqual({ a: '1' });
  });

  it('follows only the windows of the highest priority', () => {
    const world = edited({ cluster: window('0 2 * * *', { priority: 1 }), application: window('0 12 * * *') });
    expect(world.status.gate).toMatchObject({ open: false, setBy: 'cluster', nextOpenTime: iso('Tue 02:00') });
    expect(world.runTo('Tue 02:00').data('a')).toEqual({ a: '2' });
  });

  it('is held by a freeze, also against a redeploy, and then has its own gate again', () => {
    const schedules = [deploy('noon', '0 12 * * *', '1h')];
    const world = edited({ freeze: { freeze: { dates: [today] } } }, { schedules });
    expect(world.redeploy('1').settle().data('a')).toEqual({ a: '1' });
    expect(world.ready.message).toContain('is frozen');
    expect(world.runTo('Tue 11:59').data('a')).toEqual({ a: '1' });
    expect(world.runTo('Tue 12:00').data('a')).toEqual({ a: '2' });
  });

  it('notices the start of a freeze by itself', () => {
    const world = edited({ freeze: { freeze: { dates: [iso('Tue 12:00').slice(0, 10)] } } });
    expect(world.status.gate).toMatchObject({ open: true, closeTime: iso('Tue 00:00') });
    expect(world.runTo('Tue 00:00').status.gate).toMatchObject({ open: false, frozen: true });
  });

  it.each([
    ['matches', { stage: 'prod' }, { open: true, rule: 'MaintenanceWindow' }],
    ['does not match', {}, { open: true, rule: 'None' }],
    ['is not in the request', undefined, { open: false, rule: 'MaintenanceWindow' }],
  ])('has the right gate if its Namespace %s', (_, labels, gate) => {
    const world = edited({ w: window('0 12 * * *', { namespaceSelector: { matchLabels: { stage: 'prod' } } }) });
    if (labels) world.related.push({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels } });
    expect(world.runTo('Mon 12:10').status.gate).toMatchObject(gate);
  });

  it('takes every change during a bypass, but none by a label that was copied from another object', () => {
    const world = edited({ w: window('0 2 * * *', { paused: true }) });
    const label = (uid) => ({ 'cronresource.io/bypass-until': `${at('Mon 12:30') / 1000}.${uid}` });
    world.parent.metadata.labels = label('other-uid');
    expect(world.settle().data('a')).toEqual({ a: '1' });
    world.parent.metadata.labels = label('app-uid');
    expect(world.settle().edit(version('3')).settle().data('a')).toEqual({ a: '3' });
    expect(world.runTo('Mon 12:30').edit(version('4')).settle().data('a')).toEqual({ a: '3' });
  });
});
