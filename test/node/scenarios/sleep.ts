import { describe, expect, test } from 'vitest';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { quota, refTo, server, sleepSchedule, WAKE, workload } from '../support/objects.ts';
import { notifyOfFailures, waitForNotifications } from '../support/receiver.ts';

describe.concurrent('sleep', () => {
  test('stops the database after the web Pod has stopped, and starts the web tier after the database is ready', async (context) => {
    const namespace = await createNamespace('waves', context);
    const database = await namespace.create(workload('StatefulSet', 'database', server({ startup: 10 })));
    const web = await namespace.create(workload('Deployment', 'web', server({ shutdown: 20 })));
    await Promise.all([namespace.waitForPod('database'), namespace.waitForPod('web')]);

    const night = await namespace.create(sleepSchedule([refTo(database, { wave: 0 }), refTo(web, { wave: 1 })]));
    await namespace.waitForStop('database');
    const webStopped = await namespace.waitForStop('web');
    expect(namespace.pods({ app: 'database' })[0].deletionRequested).toBeGreaterThanOrEqual(webStopped);

    await namespace.patch(night, WAKE);
    const morning = { database: await namespace.waitForPod('database', 2), web: await namespace.waitForPod('web', 2) };
    expect(morning.web.created).toBeGreaterThanOrEqual(morning.database.ready);
  });

  test("is not Ready while a quota refuses the morning's Pods, and is Awake only once they run", async (context) => {
    const namespace = await createNamespace('morning-quota', context);
    const web = await namespace.create(
      workload('Deployment', 'web', { ...server(), resources: { requests: { cpu: '50m' } } }),
    );
    await namespace.waitForPod('web');
    const night = await namespace.create(sleepSchedule([refTo(web)], { notify: notifyOfFailures('/morning-quota') }));
    await namespace.waitForStop('web');

    // The quota leaves room for the notification's Pod.
    const limit = await namespace.create(quota({ 'requests.cpu': '40m' }));
    await namespace.waitForStatus(limit, 'the usage', (status) => status.used);
    const morning = Date.now() + 5000;
    await namespace.patch(night, { spec: { schedule: { endTime: new Date(morning).toISOString() } } });
    expect(await waitForNotifications('/morning-quota')).toMatchObject([{ event: 'Failed' }]);
    const ready = await namespace.waitForCondition(night, 'Ready', 'False');
    expect(ready.message).toContain('web');
    expect(Date.parse(ready.lastTransitionTime)).toBeLessThanOrEqual(morning + 120_000);
    expect(await namespace.events('Awake')).toEqual([]);

    await namespace.delete(limit);
    // The ReplicaSet controller would try again only after its backoff, which is minutes long by now.
    await namespace.kubectl('annotate', 'replicasets', '--all', 'example.com/retry=now');
    await namespace.waitForPod('web', 2);
    await namespace.waitForCondition(night, 'Ready', 'True');
    await waitFor('the Awake Event', async () => (await namespace.events('Awake'))[0]);
  });
});
