import { expect, type TestContext } from 'vitest';
import { type Json, until } from '../../cluster/support/index.ts';
import { api, kubectl } from './connection.ts';
import { conditionOf, history } from './history.ts';
import { EVENT } from './objects.ts';

/** Longer than the longest deadline that a scenario waits out, which is five minutes, with room for a busy machine. */
const PATIENCE = 9 * 60_000;

export const waitFor = <T>(what: string, probe: () => T | Promise<T>) => until(what, probe, PATIENCE, 1000);

/** A namespace for one scenario. If `test` fails, the namespace's objects and Events are printed. */
export async function createNamespace(name: string, test?: TestContext) {
  const inside = (object: Json) => ({ ...object, metadata: { ...object.metadata, namespace: name } });
  const get = (object: Json) => api.get(inside(object));

  await api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  await waitFor('the service account', () =>
    get({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } }),
  );
  test?.onTestFailed(async () => {
    const ours = await kubectl('get', 'scheduled', '--namespace', name, '--output=yaml');
    console.log(`The namespace ${name}:\n${ours}${await kubectl('get', 'all,events', '--namespace', name)}`);
  });

  return {
    name,
    get,
    create: (object: Json) => api.create(inside(object)),
    patch: (object: Json, patch: object) => api.patch(inside(object), patch),
    delete: (object: Json) => api.delete(inside(object)),
    kubectl: (...args: string[]) => kubectl('--namespace', name, ...args),
    pods: (labels?: Record<string, string>) => history('Pod', name, labels),
    jobs: (labels?: Record<string, string>) => history('Job', name, labels),
    /** The Events of our own kinds that have one of the reasons. */
    events: async (...reasons: string[]) =>
      (await api.list(EVENT, { namespace: name })).filter(
        ({ reason, involvedObject }) =>
          reasons.includes(reason) && involvedObject.apiVersion?.startsWith('cronresource.io/'),
      ),

    /** Fails if the object has been deleted or replaced since it was read, or is being deleted. */
    async expectToRemain(object: Json) {
      const { uid, deletionTimestamp } = (await get(object))?.metadata ?? {};
      expect({ uid, deletionTimestamp }, `${object.kind} ${object.metadata.name}`).toEqual({
        uid: object.metadata.uid,
      });
    },

    waitForDeletion: (object: Json) =>
      waitFor(`${object.metadata.name} to be deleted`, async () => !(await get(object))),

    /** Waits until `read` finds something in the object's status, and returns that. */
    waitForStatus: (object: Json, what: string, read: (status: Json) => Json) =>
      waitFor(`${what} of ${object.metadata.name}`, async () => read((await get(object)).status)),

    /** Waits until the object's condition has the status, and the reason if one is given, and returns the condition. */
    waitForCondition: (object: Json, type: string, status: 'True' | 'False', reason?: string) =>
      waitFor(`${object.metadata.name} to be ${type}=${status} ${reason ?? ''}`, async () => {
        const condition = conditionOf(await get(object), type);
        return condition.status === status && (!reason || condition.reason === reason) && condition;
      }),

    /** Waits until the workload `app` has had `count` Pods and the last of them is ready, and returns that Pod. */
    waitForPod: (app: string, count = 1) =>
      waitFor(`Pod ${count} of ${app} to be ready`, () => {
        const pod = history('Pod', name, { app })[count - 1];
        return pod?.ready && pod;
      }),

    /** Waits until the first Pod of the workload `app` has stopped, and returns the time at which it did. */
    waitForStop: (app: string) => waitFor(`the Pod of ${app} to stop`, () => history('Pod', name, { app })[0].stopped),
  };
}
