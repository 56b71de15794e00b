import { expect, it } from 'vitest';
import { deployment, nights, operate } from './world.ts';

it.each(['pause nights --yes', 'wake nights --for 1h'])('%s fails on a schedule whose spec is wrong', async (line) => {
  const world = await operate([nights(), deployment('web')], '21:00');
  await world.apply(nights({ replicas: 0, schedule: { cron: 'never', duration: '1h' } }));
  const { code, error } = await world.cli(line);
  expect([code === 0, error]).toEqual([false, expect.stringContaining('is invalid')]);
});
