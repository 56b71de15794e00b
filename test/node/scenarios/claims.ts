/** Each scenario writes to a database's volume, takes the database away, brings it back, and reads the volume. */
import { describe, expect, test } from 'vitest';
import { api } from '../support/connection.ts';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { ours, refTo, server, sleepSchedule, WAKE, workload } from '../support/objects.ts';

const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data-database-0' } };
const CONTAINER = { ...server(), volumeMounts: [{ name: 'data', mountPath: '/data' }] };

/** Makes a volume for the namespace by hand, since no provisioner runs, and returns the spec of a claim for it. */
async function createVolume({ name }) {
  const common = { storageClassName: name, accessModes: ['ReadWriteOnce'] };
  const hostPath = { path: `/var/lib/cronresource-tests/${name}`, type: 'DirectoryOrCreate' };
  const spec = { ...common, capacity: { storage: '1Mi' }, hostPath };
  await api.create({ apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name }, spec });
  return { ...common, resources: { requests: { storage: '1Mi' } } };
}

const databaseWithPolicy = (claimSpec, persistentVolumeClaimRetentionPolicy) =>
  workload('StatefulSet', 'database', CONTAINER, {
    persistentVolumeClaimRetentionPolicy,
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec }],
  });

async function expectDataToSurvive(namespace, { takeAway, bringBack }) {
  const { object: pod } = await namespace.waitForPod('database');
  await namespace.kubectl('exec', 'database-0', '--', 'touch', '/data/orders');
  const claim = await namespace.get(CLAIM);

  await takeAway();
  await namespace.waitForDeletion(pod);
  await bringBack();
  await waitFor('the next Pod', () => namespace.pods()[1]);
  await namespace.expectToRemain(claim);
  await namespace.waitForPod('database', 2);
  expect(await namespace.kubectl('exec', 'database-0', '--', 'ls', '/data')).toBe('orders\n');
}

describe.concurrent('a volume claim', () => {
  test('of a StatefulSet with `whenScaled: Delete` survives sleep, and the policy is restored', async (context) => {
    const namespace = await createNamespace('claim-asleep', context);
    const database = await namespace.create(
      databaseWithPolicy(await createVolume(namespace), { whenScaled: 'Delete' }),
    );
    const night = sleepSchedule([refTo(database)]);

    await expectDataToSurvive(namespace, {
      takeAway: () => namespace.create(night),
      bringBack: () => namespace.patch(night, WAKE),
    });
    const policy = async () => (await namespace.get(database)).spec.persistentVolumeClaimRetentionPolicy;
    await waitFor('the retention policy to be restored', async () => (await policy()).whenScaled === 'Delete');
  });

  test("of a StatefulSet with `whenDeleted: Delete` survives its environment's destroy", async (context) => {
    const namespace = await createNamespace('claim-destroyed', context);
    const template = { resources: [databaseWithPolicy(await createVolume(namespace), { whenDeleted: 'Delete' })] };
    const shop = await namespace.create(ours('ScheduledEnvironment', 'shop', { template }));
    // Slots count only from when the hook first sees a schedule, so a single slot could be missed on a busy machine.
    const schedule = (type) =>
      namespace.patch(shop, { spec: { schedules: [{ name: type, type, schedule: { repeatInterval: '5s' } }] } });

    await expectDataToSurvive(namespace, { takeAway: () => schedule('destroy'), bringBack: () => schedule('deploy') });
  });

  test('with a fixed name survives the deletion of its environment, and serves the next one', async (context) => {
    const namespace = await createNamespace('claim-renamed', context);
    const database = workload('StatefulSet', 'database', CONTAINER);
    database.spec.template.spec.volumes = [{ name: 'data', persistentVolumeClaim: { claimName: CLAIM.metadata.name } }];
    const template = { resources: [{ ...CLAIM, spec: await createVolume(namespace) }, database] };
    const shop = await namespace.create(ours('ScheduledEnvironment', 'shop', { template }));

    await expectDataToSurvive(namespace, {
      takeAway: () => namespace.delete(shop),
      bringBack: () => namespace.create(ours('ScheduledEnvironment', 'store', { template })),
    });
  });
});
