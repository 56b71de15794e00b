import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readPage } from '../../src/dashboard/app.ts';
import { simulated } from '../dashboard/world.ts';
import { ALLOWED, deployment, nightly, nights, ours, preview } from '../operate/world.ts';
import { CONFIG_MAP, named } from '../support/world.ts';
import { launch, served } from './chromium.ts';
import { button, press, region, textOf, visitWith } from './reading.ts';

const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
const NEVER = { cron: '0 2 1 1 *' };
const approval = (more = {}) => ({ optOutOptions: { allowOptOut: true, approval: { required: true, ...more } } });
const request = (name, spec = {}) =>
  ours('ScheduleOptOut', name, { targetRef: { kind: 'CronResource', name: 'nightly' }, slots: 1, ...spec });
const lateShift = (spec) =>
  nightly(
    { template: { resources: [named(CONFIG_MAP, 'rota'), named(CLAIM, 'data')] }, ...spec },
    { cron: '0 16 * * *', duration: '7h' },
  );

let browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

/** The screen of the first object, or another `screen`, in a simulation at 20:30 on a Wednesday. */
async function open(objects, { screen = 'schedule', ...scene } = {}) {
  const { app, board } = await simulated(objects, { files: await readPage(), ...scene });
  onTestFinished(() => app.close());
  const [{ kind, metadata }] = objects;
  const page = await visitWith(browser, (await served(app))(`screen=${screen}&key=${kind}/default/${metadata.name}`));
  const states = () => board.view.schedules[0].status.optOuts?.map(({ state }) => state);
  return { page, states };
}

/** Clicks the place where a button is, as a hand does, whatever is there by then. */
async function clickRepeatedly(page, locator, times) {
  await locator.click({ trial: true });
  const { x, y, width, height } = await locator.boundingBox();
  for (let click = 0; click < times; click++) {
    await page.mouse.click(x + width / 2, y + height / 2);
    await page.waitForTimeout(300);
  }
}

test('a second Run now names the objects of the first, and asks', async () => {
  const { page } = await open([nightly({ template: { resources: [CONFIG_MAP, CLAIM] } }, NEVER)]);
  await press(page, 'Run now…');
  await press(page, 'Run now');
  await expect.poll(region(page, 'Objects')).toContain('ConfigMap/');
  const first = await page.getByRole('region', { name: 'Objects' }).locator('code').allInnerTexts();
  await press(page, 'Run now…');
  await expect.poll(() => page.locator('.deletes li').allInnerTexts()).toEqual(first);
  await press(page, 'Run now and delete 2 objects');
  await expect.poll(region(page, 'Objects')).not.toContain(first[0]);
});

test('two clicks on Approve approve one request, and the approval can be taken back', async () => {
  const { page, states } = await open([nightly(approval()), request('first'), request('second')], {
    screen: 'attention',
  });
  await expect.poll(() => button(page, 'Approve').count()).toBe(2);
  const second = page.getByRole('article', { name: 'second' });
  const place = await second.boundingBox();
  await clickRepeatedly(page, button(page, 'Approve').first(), 2);
  await button(page, 'Take approval back…').waitFor();
  expect([states(), await second.boundingBox()]).toEqual([['Scheduled', 'Pending'], place]);
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'nightly' }).first().click();
  await page.getByRole('region', { name: 'Opt-outs' }).getByRole('button', { name: 'Take approval back…' }).click();
  await press(page, 'Take approval back');
  await expect.poll(states).toEqual(['Rejected', 'Pending']);
});

test('a destroyed environment is woken for two hours', async () => {
  const { page } = await open([preview()]);
  await press(page, 'Wake for 2 hours');
  await expect.poll(region(page, 'Schedule')).toContain('destroy on Wed 3 Mar 22:30');
  for (const state of ['Deployed', 'Destroyed']) {
    const clock = await textOf(page.getByLabel('Simulated clock'))();
    await press(page, '+1 hour');
    await expect.poll(textOf(page.getByLabel('Simulated clock'))).not.toBe(clock);
    await expect.poll(textOf(page.locator('h1'))).toBe(`preview ${state}`);
  }
});

test('three clicks on Wake make one opt-out', async () => {
  const { page, states } = await open([nights(), deployment('web')]);
  for (const _ of [1, 2, 3]) await press(page, 'Wake for 2 hours');
  await expect.poll(textOf(page.locator('.toast'))).toContain('asked for already');
  expect(states()).toEqual(['Active']);
});

test.each([
  ['Skip…', [lateShift(ALLOWED)], 'schedule'],
  ['Approve', [lateShift(approval()), request('day-off')], 'attention'],
])('%s on a window with a kept claim lists only what it deletes', async (label, objects, screen) => {
  const { page } = await open(objects, { screen });
  await press(page, label);
  await expect.poll(textOf(page.locator('.deletes'))).toBe('ConfigMap/rota');
});

test('a schedule that its failures have stopped can be resumed', async () => {
  const { page } = await open([nightly({ pauseAfterFailures: 1 })], { failing: /./ });
  await press(page, 'Resume…');
  await press(page, 'Resume');
  await expect.poll(textOf(page.locator('h1'))).toBe('nightly Waiting');
});

test.each([
  ['Wake…', [nights({ optOutOptions: { allowOptOut: true, maxAllowedTimes: 0 } })], 'schedule', 'maxAllowedTimes is 0'],
  ['Backfill…', [lateShift({})], 'schedule', 'the schedule has windows'],
  ['Run now…', [lateShift({})], 'schedule', 'the run would be skipped'],
  [
    'Approve',
    [nightly(approval({ allowSelf: false })), request('mine', { requester: 'you' })],
    'attention',
    'another approver',
  ],
])('%s is disabled where it is certain to be refused', async (label, objects, screen, reason) => {
  const { page } = await open(objects, { screen });
  await expect.poll(textOf(page.locator('.refusal'))).toContain(reason);
  expect(await button(page, label).isDisabled()).toBe(true);
});

test('a wake that may last an hour is not offered for two', async () => {
  const { page, states } = await open([nights({ optOutOptions: { allowOptOut: true, maxAllowedDuration: '1h' } })]);
  await press(page, 'Wake…');
  await expect.poll(textOf(page.getByRole('dialog').getByRole('alert'))).toContain('over the maxAllowedDuration of 1h');
  expect(await button(page, 'Wake for 2 hours').count()).toBe(0);
  await page.getByLabel('For', { exact: true }).fill('1h');
  await press(page, 'Wake');
  await expect.poll(states).toEqual(['Active']);
});

test('a failed slot is run again from Attention, and another is dismissed', async () => {
  const { page } = await open([nightly()], { screen: 'attention', failing: /-2027030[23]-0200$/ });
  await press(page, 'Rerun…');
  await page.getByLabel('Slot').selectOption({ label: 'Tue 2 Mar 02:00, failed' });
  await expect.poll(textOf(page.getByRole('dialog'))).toContain('The slot of Tue 2 Mar 02:00 runs again.');
  await press(page, 'Rerun');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await press(page, '+10 min');
  await page.getByRole('link', { name: 'nightly' }).click();
  await expect.poll(region(page, 'Runs')).toMatch(/Succeeded Tue 2 Mar 02:00 nightly-20270302-0200-rerun-/);
  expect(await region(page, 'Slots that need a rerun')()).toMatch(/Cause Failed Wed 3 Mar 02:00 \S+ failed$/);
  expect(await region(page, 'Who did what')()).toContain('you rerun');
  await press(page, 'Dismiss…');
  await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).click();
  await expect.poll(() => page.locator('.count').count()).toBe(0);
});
