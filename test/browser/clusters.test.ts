/** `status` and the dashboard on two real control planes, and a context whose server is down. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../cluster/support/daemon.ts';
import { type Cluster, startCluster, until } from '../cluster/support/index.ts';
import { runVerb } from '../operate/run-verb.ts';
import { JOB, NEVER, ours } from '../operate/shop.ts';
import { launch } from './chromium.ts';
import { startDashboard } from './command.ts';
import { press, textOf, visitWith } from './reading.ts';

const optOutOptions = { allowOptOut: true, approval: { required: true } };
const REPORT = ours('CronResource', 'report', {
  schedule: NEVER,
  variables: [{ name: 'mode', value: 'daily' }],
  optOutOptions,
  template: { state: JOB },
});
const OPT_OUT = ours('ScheduleOptOut', 'holiday', { targetRef: { kind: 'CronResource', name: 'report' }, slots: 1 });

let east: Cluster;
let west: Cluster;
let browser;
let kubeconfig: string;

async function dashboard(...flags: string[]) {
  const { address, stop } = await startDashboard('--kubeconfig', kubeconfig, ...flags);
  onTestFinished(() => void stop());
  return visitWith(browser, address());
}

/** Stops the API server's process, so that it keeps its connections and answers nothing. */
function freeze({ apiServer }: Cluster) {
  process.kill(apiServer.pid, 'SIGSTOP');
  const thaw = () => void process.kill(apiServer.pid, 'SIGCONT');
  onTestFinished(thaw);
  return thaw;
}

const inBoth = (read) => Promise.all([east, west].map(read));
const rowOf = (page, cluster) => page.locator('.row', { has: page.locator('.place', { hasText: cluster }) });

beforeAll(async () => {
  [east, west, browser] = await Promise.all([startCluster(), startCluster(), launch()]);
  await inBoth(async (cluster) => {
    await cluster.namespace('shop');
    await cluster.apply(REPORT);
    await until('its status', async () => (await cluster.api.get(REPORT)).status?.phase);
  });
  const config = { clusters: [], users: [], contexts: [] };
  const down = `https://127.0.0.1:${await freePort()}`;
  for (const [name, source, server] of [
    ['east', east],
    ['west', west],
    ['down', east, down],
  ]) {
    const { clusters, users } = JSON.parse(readFileSync(source.kubeconfig, 'utf8'));
    config.clusters.push({ name, cluster: { ...clusters[0].cluster, ...(server && { server }) } });
    config.users.push({ ...users[0], name });
    config.contexts.push({ name, context: { cluster: name, user: name, namespace: 'shop' } });
  }
  kubeconfig = join(east.folder, 'all-contexts');
  writeFileSync(kubeconfig, JSON.stringify({ ...config, 'current-context': 'east' }));
}, 400_000);
afterAll(() => Promise.all([browser?.close(), east?.stop(), west?.stop()]));

test('status lists each cluster, and names those that are down or frozen', async () => {
  const status = () => runVerb(['status', '--all-contexts', '--kubeconfig', kubeconfig]);
  const { stdout, stderr, code } = await status();
  expect(stdout).toMatch(/^east +shop +cronresource\/report +Waiting/m);
  expect(stdout).toMatch(/^west +shop +cronresource\/report +Waiting/m);
  expect(stdout).toMatch(/^down +- +- +Unavailable/m);
  expect([code, stderr]).toEqual([5, expect.stringMatching(/^error: down: .*connection refused\n$/)]);
  freeze(east);
  expect((await status()).stdout).toMatch(/^(?=.*\nwest +shop )(?=.*\neast +- +- +Unavailable)/s);
});

test('--as acts with the rights of that user', async () => {
  expect(await runVerb(['pause', 'report', '--as', 'ana', '--kubeconfig', kubeconfig])).toMatchObject({
    code: 4,
    error: expect.stringContaining('ana may not'),
  });
});

test('the dashboard shows every cluster, and an action or an approval goes to its own', async () => {
  const page = await dashboard('--all-contexts');
  await expect.poll(() => page.locator('.row .place').allTextContents()).toEqual(['east', 'west']);
  await expect.poll(textOf(page.locator('.banner.bad'))).toMatch(/no connection to down.*connection refused/);
  expect(await textOf(page.locator('.source .badge'))()).toBe('2 of 3 live');
  await page.getByLabel('Cluster').selectOption('west');
  await expect.poll(() => page.locator('.row .place').allTextContents()).toEqual(['west']);
  await rowOf(page, 'west').getByRole('link').click();
  await press(page, 'Pause…');
  await expect.poll(textOf(page.locator('dialog header'))).toContain('CronResource in shop on west');
  await press(page, 'Pause');
  await expect.poll(() => inBoth(async ({ api }) => (await api.get(REPORT)).spec.paused)).toEqual([undefined, true]);

  await inBoth((cluster) => cluster.apply(OPT_OUT));
  await page.getByRole('link', { name: 'Attention' }).click();
  await expect.poll(() => page.locator('.item').count()).toBe(2);
  await press(page.locator('.item', { hasText: 'on west' }), 'Approve');
  await expect
    .poll(() => inBoth(async ({ api }) => (await api.get(OPT_OUT)).status?.approval?.approved))
    .toEqual([undefined, true]);
});

test('a frozen cluster is shown as waiting, and the other can still be operated', async () => {
  const page = await dashboard('--context', 'east,west');
  await expect.poll(textOf(page.locator('.source .badge'))).toBe('Live');
  const thaw = freeze(east);
  await rowOf(page, 'east').getByRole('link').click();
  await expect.poll(textOf(page.locator('main'))).toContain('Waiting for the cluster');
  await expect.poll(textOf(page.getByRole('alert'))).toMatch(/Waiting for east to answer.*Its data is from/);
  await page.getByRole('link', { name: 'Savings' }).click();
  await expect.poll(textOf(page.locator('main'))).toContain('do not answer: east');
  await page.getByRole('link', { name: 'Timeline' }).click();
  await rowOf(page, 'west').getByRole('link').click();
  await press(page, 'Suspend…');
  await press(page, 'Suspend');
  await expect.poll(async () => (await west.api.get(REPORT)).spec.suspend).toBe(true);
  thaw();
  await expect.poll(textOf(page.locator('.source .badge')), { timeout: 60_000 }).toBe('Live');
});
