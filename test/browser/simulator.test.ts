import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readPage } from '../../src/dashboard/app.ts';
import { cronResource, ours } from '../cli/run-tool.ts';
import { simulated, TOWN } from '../dashboard/world.ts';
import { deployment, nights } from '../operate/world.ts';
import { launch, openPage, served } from './chromium.ts';
import { button, names, press, region, textOf, visitWith } from './reading.ts';

let browser;
let town;
const closers = [];

async function dashboardOf(input, scene = {}) {
  const { app } = await simulated(input, { files: await readPage(), ...scene });
  closers.push(() => app.close());
  return { app, address: await served(app) };
}

const visit = (url, options?) => visitWith(browser, url, options);

beforeAll(async () => {
  [browser, town] = await Promise.all([launch(), dashboardOf(TOWN)]);
});
afterAll(() => Promise.all([browser?.close(), ...closers.map((close) => close())]));

const rowOf = (page, name) => page.locator('.row', { has: page.getByRole('link', { name, exact: true }) });
const looksOf = (row) => () =>
  row.locator('.lane path').evaluateAll((paths) => paths.map((path) => path.getAttribute('class')));
const schedule = (key) => `screen=schedule&key=${key}`;

describe('Timeline', () => {
  test('goes to a date, and copies a link that shows the same view in any zone', async () => {
    const options = { timezoneId: 'Asia/Tokyo', permissions: ['clipboard-read', 'clipboard-write'] };
    const page = await visit(town.address('span=day'), options);
    await page.getByLabel('Go to date').fill('2027-04-01');
    await expect.poll(textOf(page.locator('.range .title'))).toBe('Thu 1 Apr 00:00 – Fri 2 Apr 00:00');
    await press(page, 'Copy link');
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toMatch(/\/\?span=day&from=2027-03-31T15:00:00Z&zone=Asia\/Tokyo$/);
  });

  test('zooms around the chosen minute', async () => {
    const page = await visit(town.address('at=2027-03-06T02:00:00Z'));
    await press(page, 'Hour');
    await expect.poll(textOf(page.locator('.range .title'))).toBe('Sat 6 Mar 01:30 – 02:30');
  });

  test('offers zones under their present names', async () => {
    const page = await visit(town.address());
    for (const zone of ['Europe/Kyiv', 'Asia/Kolkata']) await page.getByLabel('Time zone').selectOption(zone);
    await expect.poll(textOf(page.getByLabel('Simulated clock'))).toContain('Thu 4 Mar 02:00');
  });

  test('scrolls to its rows in a low window', async () => {
    const page = await visit(town.address(), { viewport: { width: 667, height: 375 } });
    await expect.poll(names(page)).toContain('archive');
    await page.mouse.move(300, 20);
    await page.mouse.wheel(0, 400);
    const isOnTop = (link) => {
      const { x, y } = link.getBoundingClientRect();
      return document.elementFromPoint(x + 2, y + 2) === link;
    };
    await expect.poll(() => page.getByRole('link', { name: 'archive' }).evaluate(isOnTop)).toBe(true);
  });

  test('has a row for each schedule by namespace, with its past and its future', async () => {
    const page = await visit(town.address());
    await expect.poll(looksOf(rowOf(page, 'invoices'))).toEqual(['glyph planned', 'glyph succeeded', 'glyph failed']);
    expect(await looksOf(rowOf(page, 'heartbeat'))()).toContain('bar run planned band');
    expect((await page.locator('.group').allInnerTexts()).slice(0, 3).map((text) => text.split('\n')[0])).toEqual([
      'Cluster-wide',
      'data',
      'search-dev',
    ]);
    await rowOf(page, 'invoices').locator('.glyph.failed').hover({ force: true });
    await expect.poll(textOf(page.getByRole('tooltip'))).toMatch(/Run: failed Wed 3 Mar 14:00/);
  });

  test('zooms, filters and changes its zone, and the address keeps all that but not the token', async () => {
    const page = await visit(town.address());
    await page.getByLabel('Time zone').selectOption('Asia/Tokyo');
    await press(page, 'Day');
    await press(page, 'Later');
    await page.getByLabel('Namespace').selectOption('data');
    await page.getByLabel('Search').fill('team=finance');
    expect(new URL(page.url()).search + new URL(page.url()).hash).toBe(
      '?span=day&from=2027-03-04T04:00:00Z&zone=Asia/Tokyo&search=team%3Dfinance&namespace=data',
    );
    await page.reload();
    await expect.poll(names(page)).toEqual(['orders']);
    expect(await page.locator('.range .title').innerText()).toBe('Thu 4 Mar 13:00 – Fri 5 Mar 13:00');
    await page.getByLabel('Search').fill('nothing like it');
    await press(page, 'Show all');
    await expect.poll(textOf(page.locator('.total'))).toBe('13 schedules');
  });

  test('finds a label by its whole value', async () => {
    const labelled = (tier) => cronResource({ cron: '0 2 * * *' }, {}, { name: `of-${tier}`, labels: { tier } });
    const page = await visit((await dashboardOf(['t1', 't10'].map(labelled))).address());
    await expect.poll(names(page)).toEqual(['of-t1', 'of-t10']);
    await page.getByLabel('Search').fill('tier=t1');
    await expect.poll(names(page)).toEqual(['of-t1']);
  });

  test('leads from a collision to the schedules in it, and back', async () => {
    const page = await visit(town.address('namespace=data'));
    await page.getByRole('link', { name: 'Most: 2, on Thu 4 Mar 02:00' }).click();
    await expect.poll(names(page)).toEqual(['invoices', 'orders']);
    expect(await textOf(page.locator('.collisions button'))()).toBe('Only Thu 4 Mar 02:00');
    await page.goBack();
    await expect.poll(names(page)).toHaveLength(5);
  });

  test('works by keyboard alone', async () => {
    const page = await visit(town.address());
    await expect.poll(names(page)).toContain('invoices');
    await page.keyboard.press('/');
    await page.keyboard.type('cronresource/data');
    await expect.poll(names(page)).toHaveLength(5);
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (let tabs = 0; (await focused()) !== 'archive' && tabs < 30; tabs++) await page.keyboard.press('Tab');
    for (const key of ['ArrowDown', 'ArrowDown', 'Tab', 'ArrowLeft', 'ArrowLeft']) await page.keyboard.press(key);
    await expect.poll(textOf(page.getByRole('tooltip'))).toMatch(/Run: succeeded Wed 3 Mar 02:00/);
    for (const key of ['Shift+Tab', 'Enter']) await page.keyboard.press(key);
    await expect.poll(textOf(page.locator('h1'))).toBe('invoices Waiting');
  });

  test('draws only what is in sight of a long list, down to its end', async () => {
    const many = Array.from({ length: 80 }, (_, index) =>
      cronResource({ cron: '0 9 5 3 *' }, {}, { name: `s${1000 + index}` }),
    );
    const page = await visit((await dashboardOf(many)).address());
    await expect.poll(names(page)).toContain('s1000');
    await page.locator('.scroller').evaluate((element) => element.scrollTo(0, 1e6));
    await expect.poll(looksOf(rowOf(page, 's1079'))).toEqual(['glyph planned']);
    expect((await names(page)()).length).toBeLessThan(40);
  });
});

test('Attention says why, and approves with one click', async () => {
  const page = await visit(town.address('screen=attention'));
  const card = (name) => textOf(page.getByRole('article', { name }));
  await expect.poll(card('archive')).toMatch(/Invalid spec.*"25" as its hour.*Correct the field/);
  expect(await card('invoices')()).toMatch(/Failed.*of Wed 3 Mar 14:00 failed/);
  expect(await card('release-night')()).toMatch(
    /preview \(evening\) for 6h.*dev@example.com 25 min ago.*tested tonight/,
  );
  await press(page, 'Approve');
  await expect.poll(textOf(page.locator('.toast'))).toMatch(/release-night is Active: .* until Thu 4 Mar 02:05/);
  await expect.poll(textOf(page.locator('.count'))).toBe('2');
});

describe('One schedule', () => {
  test('shows its words, attempts and objects, and a backfill from its preview to its end', async () => {
    const page = await visit(town.address(schedule('CronResource/data/orders')));
    await expect
      .poll(region(page, 'Schedule'))
      .toMatch(/At 02:00 every day \(UTC\).*run on Thu 4 Mar 02:00, in 5 h 30 min/);
    expect(await region(page, 'Runs')()).toMatch(/Succeeded ?attempt 2 Tue 2 Mar 02:00.*Failed Tue 2 Mar 02:00/);
    expect(await region(page, 'Objects')()).toContain('Job.batch/orders-20270303-0200');
    await press(page, 'Backfill…');
    await page.getByLabel('From').fill('last week');
    await expect.poll(textOf(page.getByRole('dialog').getByRole('alert'))).toContain('"last week" is not a time');
    const advice = await page.getByRole('dialog').getByRole('alert').innerText();
    const examples = [...advice.split('write')[1].matchAll(/"(.*?)"/g)].map(([, example]) => example);
    expect(examples).toEqual(['2027-03-01T09:00:00Z', '2027-03-01 09:00', '2027-03-01']);
    await page.getByLabel('From').fill('2027-03-01');
    await expect.poll(() => page.locator('.slots li').allInnerTexts()).toEqual(['Mon 1 Mar 02:00', 'Tue 2 Mar 02:00']);
    await press(page, 'Backfill and delete 1 object');
    await expect.poll(region(page, 'Backfill')).toContain('Running 0 of 2 slots');
    await press(page, '+10 min');
    await expect.poll(region(page, 'Backfill')).toContain('Completed 2 of 2 slots');
    await press(page, 'Reset');
    await expect.poll(textOf(page.getByLabel('Simulated clock'))).toContain('Wed 3 Mar 20:30');
  });

  test('shows original values, and wakes with one click', async () => {
    const page = await visit(town.address(schedule('ScheduledScaling/shop-dev/office-hours')));
    await expect.poll(region(page, 'Targets')).toContain('Deployment.apps/web spec.replicas 4 0');
    await press(page, 'Wake for 2 hours');
    await expect.poll(region(page, 'Targets')).toContain('It holds none now.');
    expect(await region(page, 'Opt-outs')()).toContain('Active');
    await press(page, 'Reset');
    await expect.poll(textOf(page.locator('h1'))).toBe('office-hours Asleep');
  });

  test("shows pending changes, without a Secret's values", async () => {
    const page = await visit(town.address(schedule('ScheduledEnvironment/shop/billing')));
    await expect
      .poll(region(page, 'Pending changes'))
      .toMatch(/data.release "1.4" "1.5" Secret\/billing changed data.key "\(hidden\)"/);
  });

  test('names what an action deletes, and does nothing if the question is closed', async () => {
    const page = await visit(town.address(schedule('CronResource/shop/late-shift')));
    await press(page, 'Suspend…');
    await expect.poll(textOf(page.getByRole('dialog'))).toMatch(/deletes 2 objects: ConfigMap\/rota Secret\/door/);
    await page.keyboard.press('Escape');
    await page.reload();
    await expect.poll(region(page, 'Objects')).toContain('ConfigMap/rota');
  });

  test('says so if there is none of that name', async () => {
    const page = await visit(town.address(schedule('CronResource/data/gone')));
    await expect.poll(textOf(page.locator('main'))).toContain('There is no CronResource data/gone.');
  });
});

test('a MaintenanceWindow with only a freeze shows its days, also on the environments that it selects', async () => {
  const selected = { namespaceSelector: { matchLabels: { env: 'prod' } } };
  const environment = (namespace) =>
    ours(
      'ScheduledEnvironment',
      { template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } } },
      { name: namespace, namespace },
    );
  const { address } = await dashboardOf([
    ...['prod', 'dev'].map((name) => ({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name, labels: { env: name } },
    })),
    ...['prod', 'dev'].map(environment),
    ours('MaintenanceWindow', { freeze: { dates: ['2027-03-03', '2027-03-04'] }, ...selected }, { name: 'launch' }),
  ]);
  const page = await visit(address());
  for (const name of ['launch', 'prod']) await expect.poll(looksOf(rowOf(page, name))).toContain('bar freeze planned');
  expect(await looksOf(rowOf(page, 'dev'))()).not.toContain('bar freeze planned');
  await page.getByRole('link', { name: 'launch' }).click();
  await expect.poll(textOf(page.locator('h1'))).toBe('launch Frozen');
  await expect
    .poll(region(page, 'Schedule'))
    .toMatch(/in namespaces with env=prod. Nothing rolls out on 2027-03-03.*open on Fri 5 Mar 00:00/);
});

test("a MaintenanceWindow's screen counts its targets", async () => {
  const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} }];
  const window = ours('MaintenanceWindow', { schedule: { cron: '0 1 * * *', scheduleWindow: '1h' }, targetRefs });
  const paused = { ...deployment('cart'), spec: { paused: true } };
  const { address } = await dashboardOf([window, deployment('web'), paused]);
  const page = await visit(address(schedule('MaintenanceWindow//a')));
  await expect.poll(region(page, 'Targets')).toMatch(/Selected 2 Paused by a closed gate 1 Paused by someone else 1 /);
});

test('a ClusterScheduledScaling of one namespace says "1 namespace"', async () => {
  const policy = { ...nights({ namespaceSelector: {} }), kind: 'ClusterScheduledScaling' };
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } };
  const { address } = await dashboardOf([namespace, policy, deployment('web')]);
  const page = await visit(address(schedule('ClusterScheduledScaling//nights')));
  await expect.poll(textOf(page.locator('main'))).toMatch(/1 of 1 namespace\b/);
  expect(await textOf(page.locator('main'))()).not.toContain('1 namespaces');
});

test('Savings gives hours by namespace, and their worth at the prices that are set', async () => {
  const page = await visit(town.address('screen=savings'));
  await expect.poll(region(page, 'By namespace')).toContain('shop-dev 144.0 288.0 480.0 960.0');
  await page.getByLabel('Price of a core hour').fill('0,04');
  await page.getByLabel('Price of a GiB hour').fill('0.005');
  await expect.poll(region(page, 'By namespace')).toContain('shop-dev 144.0 288.0 7.20 480.0 960.0 24.00');
  await page.getByLabel('Price of a GiB hour').fill('cheap');
  await expect.poll(textOf(page.locator('.prices'))).toContain('Write a number');
  expect(await region(page, 'By namespace')()).not.toContain('Worth');
});

test('Try draws what is typed, marks an error at its line, and copies the text', async () => {
  const page = await visit(town.address('screen=try'), { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.locator('.cm-content').waitFor();
  await page.getByLabel('Start from an example').selectOption('A nightly Job');
  await expect.poll(region(page, 'report')).toContain('At 02:30 every day (America/New_York).');
  expect(await looksOf(page)()).toEqual(['glyph planned']);
  await page.locator('.cm-line', { hasText: 'timeZone' }).click();
  await page.keyboard.press('End');
  await page.keyboard.type('x');
  await expect
    .poll(textOf(page.getByLabel('Problems')))
    .toMatch(/^Error in line 8 spec.schedule.timeZone: "America\/New_Yorkx"/);
  await expect.poll(textOf(page.locator('.cm-lintRange-error'))).toBe('timeZone: America/New_Yorkx');
  await press(page, 'Copy');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('New_Yorkx\n  template:');
});

test('Try keeps its text through a reload, and says when a schedule is due after the picture', async () => {
  const page = await visit(town.address('screen=try'));
  await page.locator('.cm-content').click();
  for (const key of ['ControlOrMeta+a', 'Backspace']) await page.keyboard.press(key);
  await page.keyboard.insertText(JSON.stringify(cronResource({ cron: '0 9 1 6 *' })));
  const lane = textOf(page.locator('.lane .idle'));
  await expect.poll(lane).toBe('Next: slot Tue 1 Jun 09:00');
  await page.reload();
  await expect.poll(textOf(page.locator('.cm-content'))).toContain('0 9 1 6 *');
});

test('every screen fits a narrow window, and is dark when the system is', async () => {
  const page = await visit(town.address(), { viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
  const views = [
    ['', '.lane path'],
    ['screen=attention', '.buttons button'],
    [schedule('CronResource/data/orders'), 'td'],
    ['screen=savings', '.tile'],
    ['screen=try', '.lane path'],
  ];
  for (const [query, content] of views) {
    await page.goto(town.address(query));
    await page.locator(content).first().waitFor({ state: 'attached' });
    const widths = await page.locator('html, main').evaluateAll((all) => all.map(({ scrollWidth }) => scrollWidth));
    expect([query, Math.max(...widths)]).toEqual([query, 360]);
  }
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(15, 18, 24)');
});

test('with no schedules, each screen says so', async () => {
  const page = await visit((await dashboardOf([ours('HolidayCalendar', { dates: ['01-01'] })])).address());
  for (const [tab, words] of [
    ['Timeline', 'No schedules yet'],
    ['Attention', 'Nothing needs attention'],
    ['Savings', 'Nothing is put to sleep'],
  ]) {
    await page.getByRole('link', { name: tab }).click();
    await expect.poll(textOf(page.locator('.empty h2'))).toBe(words);
  }
});

describe('guards', () => {
  test('without the token the page shows nothing, until it is given', async () => {
    const page = await visit(town.address().replace(/#.*/, '#token=stale'));
    await expect.poll(textOf(page.locator('body'))).toMatch(/^This page needs its token/);
    await page.goto(town.address());
    await expect.poll(names(page)).toContain('orders');
  });

  test('the browser enforces the policy', async () => {
    const { page } = await openPage(browser, town.address());
    onTestFinished(() => page.close());
    await expect(page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<b>a</b>'))).rejects.toThrow(
      /TrustedHTML/,
    );
    await expect(page.addStyleTag({ content: 'body { color: red }' })).rejects.toThrow(/Content Security Policy/);
  });

  test('markup in a reason, a name or a message stays text', async () => {
    const markup = '<img src=x onerror=alert(1)></p><b>bold';
    const optOutOptions = { allowOptOut: true, approval: { required: true } };
    const { address } = await dashboardOf([
      cronResource({ cron: '0 2 * * *' }, { optOutOptions, description: markup }),
      cronResource({ cron: markup }, {}, { name: 'b' }),
      ours('ScheduleOptOut', {
        targetRef: { kind: 'CronResource', name: 'a' },
        slots: 1,
        reason: markup,
        requester: markup,
      }),
    ]);
    const page = await visit(address());
    for (const query of [
      'screen=attention',
      schedule('CronResource/default/a'),
      schedule('CronResource/default/b'),
      schedule(`CronResource/default/${encodeURIComponent(markup)}`),
    ]) {
      await page.goto(address(query));
      await expect.poll(textOf(page.locator('main'))).toContain(markup);
      expect(await page.locator('main img, main b').count()).toBe(0);
    }
  });

  test('--read-only disables each button and says why, and a server that is gone is noticed', async () => {
    const { app, address } = await dashboardOf([cronResource({ cron: '0 2 * * *' })], { readOnly: true });
    const page = await visit(address(schedule('CronResource/default/a')));
    await expect
      .poll(textOf(page.locator('.refusal')))
      .toBe('Run now, Backfill, Skip, Pause, Suspend: the dashboard was started with --read-only');
    expect(await button(page, 'Pause…').isDisabled()).toBe(true);
    await app.close();
    await expect.poll(textOf(page.getByRole('alert'))).toMatch(/does not answer. What you see is from Wed 3 Mar 20:30/);
    expect(await region(page, 'Runs')()).toContain('a-20270303-0200');
  });
});
