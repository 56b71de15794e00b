import { describe, expect, it } from 'vitest';
import { OVERRIDDEN_LABEL, RECORD_ANNOTATION } from '../../src/api/override-record.ts';
import { applyMergePatch } from '../../src/kube/merge-patch.ts';
import { all, conditionOf, deployment, object, ref, World } from './world.ts';

const SLEEP = { targetRefs: [all('Deployment'), all('StatefulSet')], replicas: 0 };
const BOTH = { labels: null, annotations: null };
const database = object('StatefulSet', 'db', { replicas: 2 }, { uid: 'db-1' });
const strip = (world, metadata = BOTH) => {
  world.edit('web', { metadata });
  world.edit('db', { metadata }, 'StatefulSet');
};
const both = (world) => [world.get('web'), world.get('db', 'StatefulSet')];

it.each([
  ['both marks', BOTH],
  ['the annotation', { annotations: null }],
  ['the label', { labels: null }],
])('puts back a workload from which a tool has removed %s', async (_, marks) => {
  for (const isSeenInTime of [true, false]) {
    const world = new World(deployment('web'), database);
    await world.start('o', SLEEP);
    strip(world, marks);
    if (isSeenInTime) {
      expect(conditionOf(await world.sync('o')).reason).toBe('Applied');
      expect(world.get('web').metadata.labels[OVERRIDDEN_LABEL]).toBe('replicas-3-to-0');
      expect(world.get('db', 'StatefulSet').metadata.annotations[RECORD_ANNOTATION]).toContain('"original":2');
    }
    expect([(await world.end('o')).finalized, ...both(world)]).toEqual([true, deployment('web'), database]);
  }
});

it('puts back a workload that also lost the label by which it was selected', async () => {
  const world = new World(deployment('web', 3, { labels: { tier: 'web' } }));
  await world.start('o', { targetRefs: [all('Deployment', { tier: 'web' })], replicas: 0 });
  world.edit('web', { metadata: BOTH });
  await world.sync('o');
  expect(world.get('web')).toEqual(deployment('web'));
});

it('puts back a workload whose marks admission removes from every write', async () => {
  const world = new World(deployment('web'));
  world.admit = (next) => applyMergePatch(next, { metadata: BOTH });
  let plan = await world.start('o', SLEEP);
  for (let pass = 0; pass < 30 && conditionOf(plan).status !== 'False'; pass++) {
    world.now = plan.wakeAt;
    plan = await world.sync('o');
  }
  expect([conditionOf(plan).reason, world.replicas()]).toEqual(['ChangedByOthers', 0]);
  expect([(await world.end('o')).finalized, world.get('web')]).toEqual([true, deployment('web')]);
});

it('does not give the original to a new object of the same name, or replace a new value', async () => {
  const world = new World(deployment('web'), database);
  await world.start('o', SLEEP);
  world.put(deployment('web', 5));
  world.put(object('StatefulSet', 'db', { replicas: 0 }, { uid: 'db-2' }));
  await world.end('o');
  expect(both(world).map(({ spec }) => spec.replicas)).toEqual([5, 0]);
});

it('keeps the originals outside the Pod template through a rollback, which replaces the annotations', async () => {
  const world = new World(deployment('web'));
  await world.start('o', { ...SLEEP, patch: { spec: { minReadySeconds: 5 } } });
  world.edit('web', { metadata: { annotations: null } });
  await world.sync('o');
  await world.end('o');
  expect(world.get('web')).toEqual(deployment('web'));
});

it('keeps text that a patch replaced out of its status, and reports its loss until the field is set again', async () => {
  const world = new World(object('Booking', 'room', { password: 'hunter2', seats: 4 }));
  const patch = { spec: { password: 'closed', seats: 0 } };
  const { status } = await world.start('o', { targetRefs: [ref('Booking', 'room')], patch });
  expect(JSON.stringify(status)).not.toContain('hunter2');
  world.edit('room', { metadata: BOTH }, 'Booking');
  for (const _ of [1, 2]) {
    expect(conditionOf(await world.sync('o'))).toMatchObject({
      status: 'False',
      reason: 'RecordLost',
      message: expect.stringMatching(/^Booking.example.com\/room: .* spec.password is lost/),
    });
  }
  world.edit('room', { spec: { password: 'new' } }, 'Booking');
  expect(conditionOf(await world.sync('o')).reason).toBe('Applied');
  await world.end('o');
  expect(world.get('room', 'Booking').spec).toEqual({ password: 'new', seats: 4 });
});

describe('after a deploy of the value that the override has set, and a lost status write,', () => {
  const APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
  const applied = (spec) => ({ metadata: { annotations: { [APPLIED]: JSON.stringify({ spec }) } }, spec });
  const deployed = applyMergePatch(deployment('web'), applied({ replicas: 0 }));
  async function finalize(world, name) {
    world.delete(name);
    for (let pass = 0; pass < 2; pass++) if ((await world.sync(name)).finalized) return;
    throw new Error(`${name} was not finalized`);
  }

  it.each([
    ['during the window', () => {}],
    ['at the end of the window', (world) => world.delete('o')],
  ])('the deployed value stays if the write was lost %s', async (_, prepare) => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    world.edit('web', applied({ replicas: 0 }));
    prepare(world);
    await world.callHook('o');
    await finalize(world, 'o');
    expect(world.get('web')).toEqual(deployed);
  });

  it('the deployed value stays if a second override still has the old copy', async () => {
    const world = new World(deployment('web'));
    await world.start('o', SLEEP);
    await world.start('second', SLEEP);
    world.edit('web', applied({ replicas: 0 }));
    await world.sync('o');
    await world.sync('o');
    await finalize(world, 'second');
    await finalize(world, 'o');
    expect(world.get('web')).toEqual(deployed);
  });

  it('the original of a text field is not reported as lost', async () => {
    const world = new World(object('Booking', 'room', { state: 'open' }));
    await world.start('o', { targetRefs: [ref('Booking', 'room')], patch: { spec: { state: 'closed' } } });
    world.edit('room', applied({ state: 'closed' }), 'Booking');
    await world.callHook('o');
    for (const _ of [1, 2]) expect(conditionOf(await world.sync('o')).reason).toBe('Applied');
    expect(Object.keys(world.get('room', 'Booking').metadata.annotations)).toEqual([APPLIED]);
  });
});
