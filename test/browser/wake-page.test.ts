/** The wake page in Chromium, behind a small proxy that stands in for an ingress with a path prefix. */
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { PagePorts } from '../../src/controllers/wake/page-ports.ts';
import { launch, openPage } from './chromium.ts';

const ports = new PagePorts('127.0.0.1', { answered() {}, failed: expect.unreachable });
const WAKING = { state: 'waking', step: 1 };
const MORNING = Date.now() + 10_000_000;
let browser;

beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

async function visit(options, fragment = '') {
  const site = { backend: 'page', phase: { state: 'asleep' }, works: true, presses: 0, errors: 0, requests: [] };
  const { port, close } = await ports.open('shop', {
    state: () => ({ name: 'a'.repeat(63), durations: ['2h'], scheduledWake: { time: MORNING }, ...site.phase }),
    async press() {
      site.presses++;
      if (site.works) site.phase = WAKING;
      return site.works;
    },
  });
  const ingress = createServer((incoming, response) => {
    const { method, url, headers } = incoming;
    if (!url.startsWith('/shop/')) return response.writeHead(404).end();
    if (site.backend === 'none') {
      // Traefik answers 502 while it still has the stopped server's address, and then 404.
      return response.writeHead(site.errors++ ? 404 : 502, { 'content-length': 19 }).end('404 page not found\n');
    }
    if (site.backend === 'application') {
      site.requests.push(`${method} ${url}`);
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>The shop</h1>');
    }
    const forward = request({ host: '127.0.0.1', port, method, path: url.slice('/shop'.length), headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forward.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(ingress, 'listening');
  const url = `http://127.0.0.1:${ingress.address().port}/shop/cart?token=once${fragment}`;
  const { page, faults } = await openPage(browser, url, { viewport: { width: 320, height: 568 }, ...options });
  onTestFinished(async () => {
    await page.close();
    ingress.close();
    close();
  });
  const shows = (name) => page.getByRole('heading', { name }).waitFor();
  return {
    site,
    page,
    faults,
    url,
    shows,
    press: () => page.getByRole('button', { name: 'Wake it for 2 hours' }).click(),
  };
}

const withoutHead = (requests) => requests.filter((each) => each !== 'HEAD /shop/cart');

test('wakes, waits out a restart of the server, and opens the whole address once', async () => {
  const { site, page, faults, url, shows, press } = await visit({}, '#item-2');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await press();
  await shows('is waking up');
  site.backend = 'none';
  await expect.poll(() => site.errors).toBeGreaterThan(2);
  await shows('is waking up');
  site.backend = 'application';
  await shows('The shop');
  expect([page.url(), withoutHead(site.requests), site.presses, faults]).toEqual([
    url,
    ['GET /shop/cart?token=once'],
    1,
    [],
  ]);
});

test('works without JavaScript, and does not post the form again', async () => {
  const { site, page, faults, url, shows, press } = await visit({ javaScriptEnabled: false });
  await press();
  await shows('is waking up');
  site.backend = 'application';
  await shows('The shop');
  expect([page.url(), site.requests, site.presses, faults]).toEqual([url, ['GET /shop/cart?token=once'], 1, []]);
});

test('a button that is pressed after the application has woken posts nothing to it', async () => {
  const { site, shows, press } = await visit({});
  site.backend = 'application';
  await press();
  await shows('The shop');
  expect(withoutHead(site.requests)).toEqual(['GET /shop/cart?token=once']);
});

test('a press that fails can be repeated', async () => {
  const { site, page, shows, press } = await visit({});
  site.works = false;
  await press();
  await page.getByRole('alert').waitFor();
  site.works = true;
  await press();
  await shows('is waking up');
});
