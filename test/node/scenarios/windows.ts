import { describe, expect, test } from 'vitest';
import type { Json } from '../../cluster/support/index.ts';
import { api } from '../support/connection.ts';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { ours, refTo, server, workload } from '../support/objects.ts';

const CLOSED = { scheduleType: 'Once', startTime: '2099-01-01T00:00:00Z', scheduleWindow: '1h' };

/** A window that opens a few seconds from now. */
function soon() {
  const start = Math.ceil(Date.now() / 1000) * 1000 + 5000;
  return { start, spec: { schedule: { startTime: new Date(start).toISOString() } } };
}

describe.concurrent('maintenance windows', () => {
  test('roll a change out to each Deployment only in its own window, and not in a freeze', async (context) => {
    const namespace = await createNamespace('windows', context);
    const names = ['europe', 'asia'];
    const [europe, asia] = await Promise.all(
      names.map((name) => namespace.create(workload('Deployment', name, server()))),
    );
    await Promise.all(names.map((name) => namespace.waitForPod(name)));
    const window = (name: string, targets: Json[], spec: object) =>
      api.create(
        ours('MaintenanceWindow', name, {
          namespaces: [namespace.name],
          targetRefs: targets.map((one) => refTo(one)),
          ...spec,
        }),
      );
    const reports = (object: Json, phase: string, held: number) =>
      waitFor(`${object.metadata.name} to be ${phase}`, async () => {
        const { targets } = (await api.get(object)).status;
        return targets.phase === phase && targets.held === held;
      });
    const europeWindow = await window('europe', [europe], { schedule: CLOSED, priority: 10 });
    const asiaWindow = await window('asia', [asia], { schedule: CLOSED, priority: 10 });
    const application = await window('shop', [europe, asia], { schedule: { cron: '* * * * *', scheduleWindow: '1h' } });
    const freeze = await window('freeze', [asia], { freeze: { dates: ['01-01..12-31'] } });
    await reports(application, 'Open', 2);
    await namespace.kubectl('set', 'env', 'deployment', '--all', 'VERSION=2');

    const first = soon();
    await Promise.all([europeWindow, asiaWindow].map((one) => api.patch(one, { spec: first.spec })));
    expect((await namespace.waitForPod('europe', 2)).created).toBeGreaterThanOrEqual(first.start);
    await reports(asiaWindow, 'Open', 1);

    // Asia's window passes in the freeze, so its change waits for the next window.
    await api.patch(asiaWindow, { spec: { schedule: { scheduleWindow: '1s' } } });
    await api.patch(freeze, { spec: { freeze: { dates: ['2020-01-01'] } } });
    await reports(freeze, 'Open', 1);
    const second = soon();
    await api.patch(asiaWindow, { spec: { schedule: { ...second.spec.schedule, scheduleWindow: '1h' } } });
    expect((await namespace.waitForPod('asia', 2)).created).toBeGreaterThanOrEqual(second.start);
    await Promise.all([europeWindow, asiaWindow, application, freeze].map((one) => api.delete(one)));
  });
});
