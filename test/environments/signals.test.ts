import { expect, it } from 'vitest';
import { healthyStatus } from '../../src/simulator/workloads.ts';
import { HTTP, SignalWorld } from '../signals/world.ts';
import { deployment } from './world.ts';

const kind = 'ScheduledEnvironment';
const spec = { template: { state: deployment('web') }, notify: [{ on: ['Failed', 'Recovered'], http: HTTP }] };

it('sends one Event and one notification when Pods stay down, and another when they are back', async () => {
  const world = await new SignalWorld(spec, { kind, from: '08:59' }).until('09:00');
  const web = world.children.find((child) => child.kind === 'Deployment');
  await world.setStatus(web, healthyStatus(web));
  await world.setStatus(web, { ...healthyStatus(web), readyReplicas: 0 });
  await world.until('10:00');
  await world.setStatus(web, healthyStatus(web));
  await world.until('11:00');
  expect(world.told).toEqual(['08:59 RolledOut', '09:10 NotReady!', '10:00 Ready']);
  expect(world.sent).toEqual(['09:10 Failed', '10:10 Recovered']);
});
