import { expect, it } from 'vitest';
import { all, deployment, hpa, World } from './world.ts';

const DRIFT = 'helm.toolkit.fluxcd.io/driftDetection';
const OF_RELEASE = { 'helm.toolkit.fluxcd.io/name': 'shop' };
const driftOf = (world, name, kind?) => world.get(name, kind).metadata.labels?.[DRIFT];

it("turns off Flux's drift detection for the objects of a release that it changes, and only while it does", async () => {
  const labels = OF_RELEASE;
  const objects = [
    deployment('web', 3, { labels }),
    deployment('idle', 0, { labels }),
    deployment('plain'),
    deployment('exempt', 3, { labels: { ...labels, [DRIFT]: 'disabled' } }),
  ];
  const world = new World(...objects);
  await world.start('o', { targetRefs: [all('Deployment')], replicas: 0 });
  expect(objects.map(({ metadata }) => driftOf(world, metadata.name))).toEqual([
    'disabled',
    undefined,
    undefined,
    'disabled',
  ]);
  await world.end('o');
  expect(objects.map(({ metadata }) => world.get(metadata.name))).toEqual(objects);
});

it('does so on the HPA that gets a floor, and not on its workload', async () => {
  const world = new World(
    deployment('web', 3, { labels: OF_RELEASE }),
    hpa('auto', 'web', 2, 10, { labels: OF_RELEASE }),
  );
  await world.start('o', { targetRefs: [all('Deployment')], minReplicas: 5 });
  expect([driftOf(world, 'web'), driftOf(world, 'auto', 'HorizontalPodAutoscaler')]).toEqual([undefined, 'disabled']);
});

it('keeps it off through an upgrade in the window, whose value comes back', async () => {
  const world = new World(deployment('web', 3, { labels: OF_RELEASE }));
  await world.start('o', { targetRefs: [all('Deployment')], replicas: 0 });
  world.edit('web', { spec: { replicas: 5 } });
  await world.sync('o');
  expect([world.replicas(), driftOf(world, 'web')]).toEqual([0, 'disabled']);
  await world.end('o');
  expect(world.get('web')).toEqual(deployment('web', 5, { labels: OF_RELEASE }));
});
