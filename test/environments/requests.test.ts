import { expect, it } from 'vitest';
import { configMap, destroy, World } from './world.ts';

const version = (a) => ({ template: { state: configMap('a', { a }) } });
const destroyed = (world, time) => expect(world.runTo(time).settle().status.phase).toBe('Destroyed');
const nightly = () => new World({ ...version('1'), schedules: [destroy('down', '0 22 * * *')] });

it('does not repeat a redeploy that Git applies again after 49 others', () => {
  const world = nightly().redeploy('git').settle();
  for (let count = 0; count < 49; count++) world.redeploy(`by hand ${count}`).settle();
  destroyed(world.runTo('Mon 23:00').redeploy('git'), 'Mon 23:01');
  expect(world.redeploy('new').settle().status).toMatchObject({ phase: 'Deployed', usedRedeploys: { length: 50 } });
  destroyed(world.runTo('Tue 23:00').redeploy('git'), 'Tue 23:01');
});

it('remembers the redeploy that an earlier release recorded', () => {
  const world = nightly().redeploy('git').settle();
  delete world.status.usedRedeploys;
  destroyed(world.redeploy('by hand').runTo('Mon 23:00').redeploy('git'), 'Mon 23:01');
});

it('lets nothing through for a bypass that Git applies again', () => {
  const world = new World(version('1')).settle().put('MaintenanceWindow', 'w', { paused: true });
  const pass = (a, reason) => world.edit(version(a)).annotate('bypass-gate', reason).settle().data('a').a;
  expect([pass('2', 'git'), pass('3', 'by hand'), pass('4', 'git'), pass('5', 'new')]).toEqual(['2', '3', '3', '5']);
});
