import { expect, test } from 'vitest';
import { helm, SYSTEM } from '../support/chart.ts';
import { api, kubectl } from '../support/connection.ts';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { ours, POD, refTo, server, sleepSchedule, workload } from '../support/objects.ts';

test('`helm uninstall` wakes what is asleep, removes the controllers, and keeps schedules and their objects', async (context) => {
  const namespace = await createNamespace('uninstall', context);
  const web = await namespace.create(workload('Deployment', 'web', server()));
  const template = { resources: [workload('Deployment', 'shop', server())] };
  const shop = await namespace.create(ours('ScheduledEnvironment', 'shop', { template }));
  const [, shopPod] = await Promise.all([namespace.waitForPod('web'), namespace.waitForPod('shop')]);
  const night = await namespace.create(sleepSchedule([refTo(web)]));
  await namespace.waitForStop('web');

  await helm(SYSTEM, 'uninstall', 'cronresource');

  await namespace.waitForPod('web', 2);
  expect((await namespace.get(web)).metadata.labels ?? {}).toEqual({});
  expect(
    await kubectl(
      'get',
      'resourceoverrides,compositecontrollers,decoratorcontrollers',
      '--all-namespaces',
      '--output=name',
    ),
  ).toBe('');
  await waitFor("the servers' Pods to go", async () => (await api.list(POD, { namespace: SYSTEM })).length === 0);
  // The applications of the wake page's scenario were asleep too.
  const wakeSlices = ['endpointslices', '--selector=endpointslice.kubernetes.io/managed-by=wake.cronresource.io'];
  await waitFor(
    "the wake page's slices to go",
    async () => !(await kubectl('get', ...wakeSlices, '--all-namespaces', '--output=name')),
  );
  for (const object of [night, shop, shopPod.object]) await namespace.expectToRemain(object);
});
