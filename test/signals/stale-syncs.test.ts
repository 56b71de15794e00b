import { expect, it } from 'vitest';
import { enabledKinds } from '../../src/api/child-kinds.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { OVERRIDE_KIND } from '../../src/controllers/overrides/api.ts';
import { planScaling } from '../../src/controllers/scaling/plan.ts';
import { conditionOf } from '../../src/kube/conditions.ts';
import { ScalingWorld, SLEEP } from './world.ts';

const contextOf = (w) => ({
  children: structuredClone(w.children.filter(({ kind }) => kind === OVERRIDE_KIND.kind)),
  related: [],
  kinds: enabledKinds([OVERRIDE_KIND]),
  settings: DEFAULT_SETTINGS,
});

it.each([
  ['start', '19:59', '20:00:02', 'Held'],
  ['end', 'Tue 07:59', 'Tue 08:00:02', 'Free'],
])('at the %s of a window, syncs from every cached status write the same status', async (_, before, after, state) => {
  const w = await new ScalingWorld(SLEEP.spec).until(before);
  const versions = [structuredClone(w.parent)];
  w.cluster.watch(({ after }) => after?.kind === SLEEP.kind && versions.push(structuredClone(after)));
  await w.until(after);
  expect(versions.length).toBeGreaterThan(1);

  const statuses = versions.map((parent, index) => {
    const { status } = planScaling({ ...contextOf(w), parent, now: w.simulation.now + index * 2000 });
    return JSON.parse(JSON.stringify(status));
  });
  expect(statuses.at(-1)).toMatchObject({ targetState: state, savings: { sinceTime: expect.any(String) } });
  for (const status of statuses) expect(status).toEqual(statuses.at(-1));
});

it('does not fail a window because a stale sync sees its override restoring the targets', async () => {
  const w = await new ScalingWorld(SLEEP.spec).until('Tue 07:59');
  const context = contextOf(w);
  const [override] = context.children;
  const end = w.simulation.now + 60_000;
  override.metadata.deletionTimestamp = new Date(end).toISOString();
  Object.assign(conditionOf(override), { status: 'Unknown', reason: 'Restoring' });
  const plan = planScaling({ ...context, parent: w.parent, now: end + 1000 });
  expect([plan.status.targetState, conditionOf(plan, 'LastRunSucceeded').status]).toEqual(['Restoring', 'True']);
});
