import { describe, expect, test } from 'vitest';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { job, ONCE, ours, secret, shell } from '../support/objects.ts';
import { receiverUrl, waitForRequests } from '../support/receiver.ts';

const fromSecret = (key) => ({ secretKeyRef: { name: 'api', key } });
const REQUEST = {
  endpointFrom: fromSecret('url'),
  headers: [{ name: 'Authorization', valueFrom: fromSecret('token') }],
};

/** A namespace whose Secret was made with `echo`, so that each value ends in a line break. */
async function namespaceWithSecret(name, path, context) {
  const namespace = await createNamespace(name, context);
  await namespace.create(secret('api', { url: `${receiverUrl(path)}\n`, token: 'Bearer 123\n' }));
  return namespace;
}

describe.concurrent('an http task', () => {
  test.for([
    { name: 'task-sent', path: '/task/ok', outcome: 'Succeeded' },
    { name: 'task-redirected', path: '/task/redirect', outcome: 'Failed' },
  ])('for $path is sent once with its Secrets trimmed, and has $outcome', async ({ name, path, outcome }, context) => {
    const namespace = await namespaceWithSecret(name, path, context);
    await namespace.kubectl('label', 'namespace', name, 'pod-security.kubernetes.io/enforce=restricted');
    const body = '@file $(HEADER_0) $$ `id` "$@"';
    const workflows = { tasks: [{ name: 'call', http: { ...REQUEST, body } }] };
    const schedules = [{ name: 'warm', type: 'workflows', schedule: ONCE, workflows }];
    await namespace.create(ours('ScheduledEnvironment', 'shop', { schedules }));

    const event = await waitFor('an outcome', async () => (await namespace.events('Succeeded', 'Failed'))[0]);
    expect(event.reason).toBe(outcome);
    expect(await waitForRequests(path)).toMatchObject([
      { method: 'POST', url: path, headers: { authorization: 'Bearer 123' }, body },
    ]);
  });
});

describe.concurrent('a notification', () => {
  const failingReport = ours('CronResource', 'report', {
    schedule: ONCE,
    template: { state: job(shell('exit 1')) },
    notify: [{ on: ['Failed'], http: REQUEST }],
  });
  const delivery = (status) => status.notifications.find(({ state }) => state === 'Sent' || state === 'Failed');

  test('is sent once with its Secrets trimmed', async (context) => {
    const namespace = await namespaceWithSecret('notify-sent', '/notify/ok', context);
    const report = await namespace.create(failingReport);

    expect((await namespace.waitForStatus(report, 'a delivery', delivery)).state).toBe('Sent');
    const requests = await waitForRequests('/notify/ok');
    expect(requests).toMatchObject([{ headers: { authorization: 'Bearer 123', 'content-type': 'application/json' } }]);
    expect(JSON.parse(requests[0].body)).toMatchObject({ event: 'Failed', namespace: 'notify-sent', name: 'report' });
  });

  test('has failed if the receiver answers 302, and its log says so', async (context) => {
    const namespace = await namespaceWithSecret('notify-redirected', '/notify/redirect', context);
    const report = await namespace.create(failingReport);

    const notification = await namespace.waitForStatus(report, 'a delivery', delivery);
    expect(notification.state).toBe('Failed');
    await namespace.waitForCondition(report, 'Notified', 'False');
    expect(await namespace.kubectl('logs', `job/${notification.job}`)).toContain('HTTP status: 302');
    expect((await waitForRequests('/notify/redirect')).map(({ url }) => url)).toEqual(
      Array(3).fill('/notify/redirect'),
    );
  });
});
