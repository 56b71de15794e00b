import { describe, expect, test } from 'vitest';
import { SYSTEM } from '../support/chart.ts';
import { api, kubectl } from '../support/connection.ts';
import { ingressAddress, ingressTo, launchBrowser } from '../support/ingress.ts';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { POD, refTo, server, shell, sleepSchedule, workload } from '../support/objects.ts';

const SLICE = { apiVersion: 'discovery.k8s.io/v1', kind: 'EndpointSlice' };
const OPT_OUT = { apiVersion: 'cronresource.io/v1alpha1', kind: 'ScheduleOptOut' };
const WAKE_SLICES = 'endpointslice.kubernetes.io/managed-by=wake.cronresource.io';
const WAKE_PODS = 'app.kubernetes.io/component=wake';

const WEB = shell(
  `trap 'exit 0' TERM; echo '<h1>The cart</h1>' >/tmp/cart.html; httpd -p 8080 -h /tmp; sleep 3600 & wait`,
  { readinessProbe: server().readinessProbe },
);

const service = (app, port) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: app },
  spec: { selector: { app }, ports: [{ port, targetPort: 8080 }] },
});

/** Puts a web tier and its database to sleep, and opens the web tier's URL in a browser. */
async function visitSleepingShop(name, context, optOutOptions = {}) {
  const [namespace] = await Promise.all([createNamespace(name, context), ingressAddress()]);
  const database = await namespace.create(workload('StatefulSet', 'database', server({ startup: 5 })));
  const web = await namespace.create(workload('Deployment', 'web', WEB));
  for (const object of [service('database', 5432), service('web', 80), ingressTo('web', `${name}.test`)]) {
    await namespace.create(object);
  }
  await Promise.all([namespace.waitForPod('database'), namespace.waitForPod('web')]);
  const schedule = await namespace.create(
    sleepSchedule([refTo(database, { wave: 0 }), refTo(web, { wave: 1 })], {
      // Long enough for both tiers to start on a busy machine, and short enough to wait out.
      wakeOnVisit: { duration: '2m' },
      optOutOptions: { allowOptOut: true, ...optOutOptions },
    }),
  );
  const browser = await launchBrowser();
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(240_000);
  context.onTestFailed(async () => {
    console.log(await kubectl('logs', '--namespace', SYSTEM, '--selector', WAKE_PODS, '--tail=30'));
  });
  const url = `http://${name}.test/cart.html?item=7#total`;
  const slices = () => api.list(SLICE, { namespace: name, labelSelector: WAKE_SLICES });
  const optOuts = () => api.list(OPT_OUT, { namespace: name });
  const shows = (text) => page.getByRole('heading', { name: text }).waitFor();
  const openAsleep = () =>
    waitFor('the wake page', async () => {
      await page.goto('about:blank');
      const response = await page.goto(url);
      return response.status() === 503 && (await page.title()) === 'web is asleep';
    });

  await namespace.waitForStop('database');
  await openAsleep();
  expect(new Set((await slices()).map(({ metadata }) => metadata.labels['kubernetes.io/service-name']))).toEqual(
    new Set(['web']),
  );
  expect(await optOuts()).toEqual([]);
  expect((await api.get(schedule)).status.conditions.map(({ reason }) => reason)).not.toContain('NoWakeServer');

  return {
    ...{ slices, optOuts, shows },
    press: () => page.getByRole('button', { name: 'Wake it for 2 minutes' }).click(),

    async expectToWakeAndSleepAgain() {
      await shows('The cart');
      expect(page.url()).toBe(url);
      const awake = { database: await namespace.waitForPod('database', 2), web: await namespace.waitForPod('web', 2) };
      expect(awake.web.created).toBeGreaterThanOrEqual(awake.database.ready);
      await waitFor('the slices to go', async () => (await slices()).length === 0);

      const [optOut, ...others] = await optOuts();
      expect(others).toEqual([]);
      const end = await namespace.waitForStatus(
        optOut,
        'the end',
        ({ state, endTime }) => state === 'Expired' && endTime,
      );
      await openAsleep();
      expect(namespace.pods({ app: 'web' })[1].deletionRequested).toBeGreaterThanOrEqual(Date.parse(end));
      await waitFor('the database to stop again', () => namespace.pods({ app: 'database' })[1].stopped);
    },
  };
}

describe.concurrent('the wake page', () => {
  /** The second test stops every wake server for a moment, which must not be when the first presses its button. */
  let firstPress: Promise<unknown> = Promise.resolve();

  test('wakes a two-tier application from its URL in order, and it sleeps again when the opt-out ends', async (context) => {
    const waking = visitSleepingShop('wake', context).then(async (shop) => {
      await shop.press();
      await shop.shows('web is waking up');
      return shop;
    });
    firstPress = Promise.allSettled([waking]);
    await (await waking).expectToWakeAndSleepAgain();
  });

  test('waits for an approval, also while every wake server is replaced', async (context) => {
    const shop = await visitSleepingShop('wake-approval', context, { approval: { allowSelf: false } });
    await shop.press();
    await shop.shows('web is waiting for approval');

    await firstPress;
    const addressesOf = async () => (await shop.slices()).map(({ endpoints }) => endpoints[0].addresses[0]).sort();
    const old = await addressesOf();
    await kubectl('delete', 'pods', '--namespace', SYSTEM, '--selector', WAKE_PODS);
    await waitFor('slices for the new Pods, and no others', async () => {
      const pods = await api.list(POD, { namespace: SYSTEM, labelSelector: WAKE_PODS });
      const addresses = pods.map(({ status }) => status.podIP).sort();
      return pods.length === 2 && `${await addressesOf()}` === `${addresses}` && `${addresses}` !== `${old}`;
    });
    await shop.shows('web is waiting for approval');

    const [optOut] = await shop.optOuts();
    const approval = { approved: true, approver: 'system:serviceaccount:default:tests' };
    await api.patch(optOut, { status: { approval } }, 'status');
    await shop.expectToWakeAndSleepAgain();
  });
});
