import { expect, it } from 'vitest';
import { FIELD_MANAGER } from '../../src/controllers/overrides/api.ts';
import { ApiError } from '../../src/kube/api-error.ts';
import { deployment, ref, World } from './world.ts';

const REPLICAS = { 'f:spec': { 'f:replicas': {} } };
const entry = (manager, operation) => ({
  manager,
  operation,
  apiVersion: 'apps/v1',
  fieldsType: 'FieldsV1',
  fieldsV1: REPLICAS,
});

it.each([
  ['kubectl-create', 'Update'],
  ['helm', 'Apply'],
  ['argocd-controller', 'Apply'],
])(
  'a window that opens before the last has handed its field back to %s keeps the original',
  async (manager, operation) => {
    const world = new World(deployment('web', 3, { managedFields: [entry(manager, operation)] }));
    // As the API server does, this books a change to whoever made it.
    world.admit = (next) =>
      next.spec.replicas === world.replicas()
        ? next
        : { ...next, metadata: { ...next.metadata, managedFields: [entry(FIELD_MANAGER, 'Update')] } };
    const sleep = { targetRefs: [ref('Deployment', 'web')], replicas: 0 };
    await world.start('first', sleep);

    world.before = (verb) => {
      if (verb === 'patch' && world.replicas() === 3) throw new ApiError(503, 'unavailable');
    };
    await world.end('first');
    expect([world.replicas(), world.get('web').metadata.managedFields]).toEqual([3, [entry(FIELD_MANAGER, 'Update')]]);

    world.before = () => {};
    await world.start('second', sleep);
    await world.sync('first');
    await world.sync('second');
    expect(world.replicas()).toBe(0);
    await world.end('second');
    expect(world.replicas()).toBe(3);
    expect(world.get('web').metadata.managedFields).toMatchObject([{ manager, operation, fieldsV1: REPLICAS }]);
  },
);

it('a window that ends before it has lent its field to Helm leaves no label booked to Helm', async () => {
  const world = new World(deployment('web', 3, { managedFields: [entry('helm', 'Apply')] }));
  world.before = (verb) => {
    if (verb === 'patch' && world.replicas() === 0) throw new ApiError(503, 'unavailable');
  };
  await world.start('night', { targetRefs: [ref('Deployment', 'web')], replicas: 0 });
  expect(world.replicas()).toBe(0);

  world.before = () => {};
  await world.end('night');
  expect([world.replicas(), world.get('web').metadata.managedFields]).toEqual([3, [entry('helm', 'Apply')]]);
});
