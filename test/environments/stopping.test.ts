import { describe, expect, it } from 'vitest';
import { configMap, deploy, deployment, destroy, World } from './world.ts';

const schedules = [deploy('up', '0 6 * * *'), destroy('down', '0 22 * * *')];
const db = deployment('db');
const web = (grace?) => deployment('web', { wave: 1, pod: { terminationGracePeriodSeconds: grace } });
function running(...resources) {
  const world = new World({ template: { resources }, schedules }).settle().report('Deployment/db').settle();
  return world.report('Deployment/web').settle();
}
const left = (world, ...times) => times.map((time) => world.runTo(time).settle().names('Deployment').join());

describe('a lower wave', () => {
  it.each([
    [undefined, 'Mon 22:00:34', 'Mon 22:00:35'],
    [600, 'Mon 22:10:04', 'Mon 22:10:05'],
  ])('is destroyed after the grace period (%s) of the wave before', (grace, before, after) => {
    const world = running(db, web(grace));
    expect(left(world, 'Mon 22:00', before)).toEqual(['db', 'db']);
    expect(world.ready).toMatchObject({ status: 'Unknown', message: 'Waiting for the Pods of wave 1 to stop' });
    expect([left(world, after), world.ready.reason]).toEqual([[''], 'Destroyed']);
  });

  it('is pruned after it too', () => {
    const world = running(db, web(), configMap('a')).edit({ template: { state: configMap('a') } });
    expect(left(world, 'Mon 12:00:34', 'Mon 12:00:35')).toEqual(['db', '']);
  });

  it.each([0, 1, 2, 3])('waits although status write %i of the destroy is lost', (lost) => {
    const world = running(db, web()).jumpTo('Mon 22:00');
    for (let sync = 0; sync < 4; sync++) world.sync({ loseStatus: sync === lost });
    expect(left(world, 'Mon 22:00:34', 'Mon 22:00:35')).toEqual(['db', '']);
  });

  it('stays if a deploy comes meanwhile, and waits again at the next destroy', () => {
    const world = running(db, web()).runTo('Mon 22:00:10').redeploy('1');
    expect(left(world, 'Mon 22:01', 'Tue 22:00:34', 'Tue 22:00:35')).toEqual(['db,web', 'db', '']);
  });
});
