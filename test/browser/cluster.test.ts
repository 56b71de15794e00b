import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Cluster, startCluster, until } from '../cluster/support/index.ts';
import { JOB, NEVER, object, ours, RBAC, web } from '../operate/shop.ts';
import { launch } from './chromium.ts';
import { startDashboard } from './command.ts';
import { button, names, press, region, textOf, visitWith } from './reading.ts';
import { relayTo } from './relay.ts';

const optOutOptions = { allowOptOut: true, approval: { required: true } };
const yearly = (name, namespace = 'shop') => ({
  ...ours('CronResource', name, {
    schedule: NEVER,
    variables: [{ name: 'mode', value: 'daily' }],
    optOutOptions,
    template: { state: JOB },
  }),
  metadata: { name, namespace },
});
const fromNow = { scheduleType: 'ImmediatelyOnce', duration: '30d' };

const REPORT = yearly('report');
const SECRET = object('v1', 'Secret', 'door', { stringData: { code: 'hunter2' } });
SECRET.metadata.annotations = { 'cronresource.io/not-confidential': 'true' };
const OPEN = ours('CronResource', 'open', { schedule: fromNow, template: { state: SECRET } });
const WEB = web('web', 'web:1', { resources: { requests: { cpu: '2' } } });
const ASLEEP = ours('ScheduledScaling', 'asleep', {
  schedule: fromNow,
  replicas: 0,
  targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }],
  optOutOptions,
});

let cluster: Cluster;
let browser;
let admin;
let requester;
const dashboards = [];

async function dashboard(kubeconfig: string, ...flags: string[]) {
  const started = await startDashboard('--kubeconfig', kubeconfig, ...flags);
  dashboards.push(started);
  return started.address;
}

const visit = (url, options?) => visitWith(browser, url, options);

const of = ({ kind, metadata }) => `screen=schedule&key=${kind}/${metadata.namespace}/${metadata.name}`;
const live = (ref) => cluster.api.get(ref);
const replicas = async () => (await live(WEB)).spec.replicas;
const jobs = () => cluster.api.list(JOB, { namespace: 'shop' });

beforeAll(async () => {
  [cluster, browser] = await Promise.all([startCluster({ overrides: true }), launch()]);
  await Promise.all(['shop', 'bank'].map(cluster.namespace));
  const subjects = [{ kind: 'ServiceAccount', name: 'dev', namespace: 'shop' }];
  const grant = (binding, name) =>
    object(`${RBAC}/v1`, binding, `dev-${name}`, { roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name }, subjects });
  await cluster.apply([
    ...[REPORT, OPEN, WEB, ASLEEP, yearly('ledger', 'bank'), object('v1', 'ServiceAccount', 'dev')],
    object(`${RBAC}/v1`, 'ClusterRole', 'namespaces', {
      rules: [{ apiGroups: [''], resources: ['namespaces'], verbs: ['list'] }],
    }),
    grant('ClusterRoleBinding', 'namespaces'),
    grant('RoleBinding', 'cronresource-view'),
    grant('RoleBinding', 'cronresource-optout-requester'),
  ]);
  const limited = cluster.kubeconfigFor(await cluster.tokenOf('shop/dev'));
  [admin, requester] = await Promise.all([dashboard(cluster.kubeconfig), dashboard(limited)]);
  await until('the sleep', async () => (await replicas()) === 0);
});
afterAll(async () => {
  for (const { stop } of dashboards) stop();
  await Promise.all([browser?.close(), cluster?.stop()]);
});

test('the timeline follows the cluster with no reload', async () => {
  const page = await visit(admin());
  await expect.poll(names(page)).toEqual(['ledger', 'asleep', 'open', 'report']);
  await cluster.api.create(yearly('audit', 'bank'));
  await expect.poll(names(page)).toContain('audit');
  await cluster.api.delete(yearly('audit', 'bank'));
  await expect.poll(names(page)).not.toContain('audit');
});

test('a run takes a variable, and its failure comes to attention; a backfill starts, and is cancelled', async () => {
  const page = await visit(admin(of(REPORT)));
  await press(page, 'Run now…');
  await page.getByLabel('Variable mode').fill('full');
  await press(page, 'Run now');
  const job = await until('the Job', async () => (await jobs())[0]);
  expect(job.metadata.annotations.mode).toBe('full');
  await cluster.finish(job, 'Failed');
  await expect.poll(region(page, 'Runs')).toContain('Failed');
  await expect.poll(region(page, 'Events')).toContain('Warning: Failed');
  await expect.poll(textOf(page.locator('.count'))).toBe('1');

  await press(page, 'Backfill…');
  await page.getByLabel('From').fill('2020-01-01');
  await page.getByLabel('To, included').fill('2021-06-01');
  await expect.poll(textOf(page.locator('.slots'))).toBe('Wed 1 Jan 2020 02:00 Fri 1 Jan 2021 02:00');
  await press(page, 'Backfill');
  await cluster.finish(
    await until('its first Job', async () => (await jobs()).find(({ metadata }) => metadata.name.includes('2020'))),
  );
  await expect.poll(region(page, 'Backfill')).toContain('1 of 2 slots');
  await press(page, 'Cancel backfill…');
  await press(page, 'Cancel backfill');
  await expect.poll(async () => (await live(REPORT)).status.backfill.phase).toBe('Cancelled');
});

test('pause and resume reach the spec', async () => {
  const page = await visit(admin(of(REPORT)));
  for (const [label, paused] of [
    ['Pause', true],
    ['Resume', undefined],
  ]) {
    await press(page, `${label}…`);
    await press(page, label);
    await expect.poll(async () => (await live(REPORT)).spec.paused).toBe(paused);
  }
});

test('a user of one namespace sees that alone, and why an action is not theirs', async () => {
  const page = await visit(requester());
  await expect.poll(names(page)).toEqual(['asleep', 'open', 'report']);
  expect(await page.locator('.gaps').textContent()).toContain('so only shop is shown');
  await page.getByRole('link', { name: 'report' }).click();
  await expect
    .poll(textOf(page.locator('.refusal')))
    .toMatch(
      /Run now, Backfill, Pause, Suspend: .*dev may not patch cronresources in shop; the ClusterRole cronresource-edit/,
    );
  expect([await button(page, 'Pause…').isDisabled(), await button(page, 'Skip…').isDisabled()]).toEqual([true, false]);
  await page.goto(requester(of(ASLEEP)));
  await expect.poll(region(page, 'Targets')).toMatch(/^Targets You may not see all of its targets: .* list Deployment/);
  expect(await region(page, 'Events')()).toBe('Events You may not see its Events: you have no right to list them.');
  await page.goto(requester(of(yearly('ledger', 'bank'))));
  await expect.poll(textOf(page.locator('main'))).toContain('may not get cronresources in bank');
});

test('one user asks to wake and to skip, and another approves and declines', async () => {
  const [asking, deciding] = [await visit(requester(of(ASLEEP))), await visit(admin('screen=savings'))];
  await expect.poll(region(deciding, 'Released now')).toContain('6 cores');
  await deciding.getByRole('link', { name: 'Attention' }).click();
  await press(asking, 'Wake for 2 hours');
  await expect.poll(textOf(asking.locator('.toast'))).toContain('waits for approval');
  await asking.getByRole('link', { name: 'Attention' }).click();
  await expect.poll(textOf(asking.locator('.refusal'))).toContain('cronresource-optout-approver');
  await press(deciding, 'Approve');
  await expect.poll(replicas).toBe(3);
  // Now that it is awake, the forecast comes from the workload itself: six cores, for a week less the two hours.
  await asking.goto(requester(of(REPORT)));
  await deciding.getByRole('link', { name: 'Savings' }).click();
  await expect.poll(region(deciding, 'Released now')).toContain('0 cores');
  await expect.poll(region(deciding, 'The coming week')).toMatch(/ 996(\.\d)? core hours/);

  await deciding.getByRole('link', { name: 'Attention' }).click();
  await press(asking, 'Skip…');
  await asking.getByLabel('Reason').fill('a holiday');
  await press(asking, 'Skip');
  await expect
    .poll(textOf(deciding.locator('.item')))
    .toMatch(/report for 1 slot.*system:serviceaccount:shop:dev.*a holiday/);
  await press(deciding, 'Decline…');
  await deciding.getByLabel('Note').fill('not this year');
  await press(deciding, 'Decline');
  await expect.poll(region(asking, 'Opt-outs')).toMatch(/Rejected .*not this year/);
});

test('suspending names the Secret, deletes it once that is confirmed, and never sends its data', async () => {
  const page = await visit(admin('screen=savings'));
  const answers = [];
  page.on('requestfinished', (request) =>
    answers.push(
      request
        .response()
        .then((response) => response.text())
        .catch(String),
    ),
  );
  await page.getByRole('link', { name: 'Timeline' }).click();
  await page.getByRole('link', { name: 'open' }).click();
  await press(page, 'Suspend…');
  await expect.poll(textOf(page.locator('.deletes'))).toBe('Secret/door');
  expect(await live(SECRET)).toBeDefined();
  await press(page, 'Suspend and delete 1 object');
  await expect.poll(() => live(SECRET)).toBeUndefined();
  const sent = (await Promise.all(answers)).join();
  expect([sent.includes('Secret/door'), /hunter|aHVudGVy/.test(sent)]).toEqual([true, false]);
});

test('the timeline catches up after its watches have died in silence', async () => {
  const { kubeconfig, silence } = await relayTo(cluster);
  const page = await visit((await dashboard(kubeconfig, '-n', 'bank'))());
  await expect.poll(names(page)).toEqual(['ledger']);
  // This arrives by the watch, which proves that the watch is open.
  const audit = await cluster.api.create(yearly('audit', 'bank'));
  await expect.poll(names(page)).toEqual(['audit', 'ledger']);
  silence();
  await cluster.api.delete(audit);
  await expect.poll(names(page), { timeout: 200_000 }).toEqual(['ledger']);
}, 300_000);

test('--read-only and -n narrow it, and it says when the API server is lost and when it is back', async () => {
  const page = await visit((await dashboard(cluster.kubeconfig, '--read-only', '-n', 'bank'))());
  await expect.poll(names(page)).toEqual(['ledger']);
  await page.getByRole('link', { name: 'ledger' }).click();
  await expect.poll(textOf(page.locator('.refusal'))).toContain('--read-only');
  await cluster.apiServer.kill();
  await expect.poll(textOf(page.locator('.banner.bad'))).toMatch(/connection to the cluster is lost.*Cannot reach/);
  expect(await textOf(page.locator('.source .badge'))()).toBe('Read-only Stale');
  await cluster.apiServer.start();
  await expect.poll(textOf(page.locator('.source .badge')), { timeout: 60_000 }).toBe('Read-only Live');
});
