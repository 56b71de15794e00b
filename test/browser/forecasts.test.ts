/** What the timeline and Savings say about the future, where schedules or their windows overlap. */
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readPage } from '../../src/dashboard/app.ts';
import { DAY } from '../../src/time/instants.ts';
import { simulated } from '../dashboard/world.ts';
import { deployment, nightly, nights } from '../operate/world.ts';
import { CONFIG_MAP } from '../support/world.ts';
import { launch, served } from './chromium.ts';
import { names, press, region, textOf, visitWith } from './reading.ts';

let browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

/** A view of a simulation at 20:30 on Wednesday 3 March. */
async function open(objects, query) {
  const { app, board } = await simulated(objects, { files: await readPage() });
  onTestFinished(() => app.close());
  return { board, page: await visitWith(browser, (await served(app))(query)) };
}

const renamed = (object, name) => ({ ...object, metadata: { name } });

/** The days of the month on which the only row plans a window, read from its tooltips with the arrow keys. */
async function plannedDays(page) {
  const lane = page.locator('.row .lane');
  const days = new Set<number>();
  await lane.press('Escape');
  for (let step = 0; step < 8; step++) {
    await lane.press('ArrowRight');
    const [, day] = /planned \w+ (\d+) Mar 09:00/.exec(await textOf(page.getByRole('tooltip'))()) ?? [];
    if (day) days.add(Number(day));
  }
  return [...days];
}

test('windows of 30 hours under Forbid are planned on the days on which they then open, also after paging', async () => {
  const spec = { concurrencyPolicy: 'Forbid', template: { state: CONFIG_MAP } };
  const { page, board } = await open([nightly(spec, { cron: '0 9 * * *', duration: '30h' })], 'span=week');
  await expect.poll(() => plannedDays(page)).toEqual([4, 6, 8]);
  for (const [label, days] of [
    ['Later', [4, 6, 8, 10]],
    ['Later', [8, 10, 12, 14]],
    ['Earlier', [4, 6, 8, 10]],
  ] as const) {
    await press(page, label);
    await expect.poll(() => plannedDays(page)).toEqual(days);
  }

  const opened = new Set<number>();
  for (let day = 4; day <= 14; day++) {
    await board.cluster.sleep(DAY);
    for (const { metadata } of await board.cluster.list(CONFIG_MAP))
      opened.add(new Date(metadata.creationTimestamp).getUTCDate());
  }
  expect([...opened]).toEqual([4, 6, 8, 10, 12, 14]);
});

test('the busiest minute on Saturday lists as many schedules as it counts', async () => {
  // The window that opens on Friday lasts until Monday, so this schedule starts nothing on Saturday.
  const weekdays = nights({ schedule: { cron: '0 19 * * *', until: '0 7 * * 1-5' } });
  const jobs = ['export', 'report'].map((name) => renamed(nightly({}, { cron: '0 19 * * *' }), name));
  const { page } = await open([weekdays, ...jobs], 'span=day&from=2027-03-05T00:00:00Z');
  await page.getByRole('link', { name: 'Most: 3, on Fri 5 Mar 19:00' }).waitFor();
  await page.getByLabel('Go to date').fill('2027-03-06');
  await expect.poll(names(page)).toEqual(['export', 'nights', 'report']);
  await page.getByRole('link', { name: 'Most: 2, on Sat 6 Mar 19:00' }).click();
  await expect.poll(names(page)).toEqual(['export', 'report']);
});

test('Savings counts a core that two schedules put to sleep once, and reads a price in cents', async () => {
  const template = { spec: { containers: [{ name: 'app', resources: { requests: { cpu: '1' } } }] } };
  const weekends = renamed(nights({ schedule: { cron: '0 19 * * 5', until: '0 7 * * 1' } }), 'weekends');
  const web = { ...deployment('web'), spec: { replicas: 1, template } };
  const { page } = await open([nights(), weekends, web], 'screen=savings');
  // Four nights of 12 hours, and a weekend of 60.
  await expect.poll(region(page, 'The coming week')).toMatch(/ 108(\.0)? core hours/);
  await page.getByLabel('Price of a core hour').fill('4¢');
  await expect.poll(region(page, 'The coming week')).toMatch(/^The coming week 4\.32 /);
});
