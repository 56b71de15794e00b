/** The page's HTTP, on real sockets. */
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { PagePorts, VISIT_LIMITS } from '../../src/controllers/wake/page-ports.ts';

const PRESS = { method: 'POST', body: 'cronresource-wake=1' };
const ports = new PagePorts('127.0.0.1', { answered() {}, failed: expect.unreachable });

afterEach(() => vi.useRealTimers());

async function openPage(name, { namespace = name, works = true } = {}) {
  const press = vi.fn(async () => works);
  const scheduledWake = { time: Date.parse('2027-03-02T07:00:00Z') };
  const state = () => ({ name, state: 'asleep', durations: ['2h'], scheduledWake });
  const { port, close } = await ports.open(namespace, { state, press });
  onTestFinished(close);
  async function visit({ body = '', ...options } = {}) {
    const [response] = await once(request({ host: '127.0.0.1', port, agent: false, ...options }).end(body), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  return { port, press, visit };
}

test('answers 503 with Retry-After, as JSON unless HTML is accepted, and closes the connection', async () => {
  const { visit } = await openPage('web');
  const { status, headers, body } = await visit({ headers: { accept: '*/*', connection: 'keep-alive' } });
  expect(status).toBe(503);
  expect(headers).toMatchObject({ 'retry-after': '60', 'cache-control': 'no-store', connection: 'close' });
  expect(JSON.parse(body)).toMatchObject({ name: 'web', state: 'asleep', wakeTime: '2027-03-02T07:00:00Z' });
  expect((await visit({ headers: { accept: 'text/html,*/*' } })).body).toContain('<h1>web is asleep</h1>');
});

test('only the button wakes it', async () => {
  const { visit, press } = await openPage('web');
  for (const other of [
    { path: '/?cronresource-wake=1' },
    { path: '/%zz', method: 'HEAD' },
    { method: 'POST' },
    { method: 'POST', body: 'user=ana&password=12' },
    { method: 'POST', body: `${PRESS.body}&more=1` },
    { method: 'POST', body: 'x'.repeat(900_000) },
    { ...PRESS, method: 'PUT' },
    { ...PRESS, headers: { 'sec-fetch-site': 'cross-site' } },
    { headers: { connection: 'upgrade', upgrade: 'websocket' } },
  ]) {
    expect((await visit(other)).status, JSON.stringify(other).slice(0, 99)).toBe(503);
  }
  expect(press).not.toHaveBeenCalled();
  const { status, body } = await visit(PRESS);
  expect([status, JSON.parse(body).state, press.mock.calls.length]).toEqual([202, 'waking', 1]);
});

test('a press that failed says so, and keeps the button', async () => {
  const { visit } = await openPage('web', { works: false });
  const { status, body } = await visit({ ...PRESS, headers: { accept: 'text/html' } });
  expect(status).toBe(503);
  expect(body).toMatch(/<form.*role="alert">The request could not be sent/s);
});

test('the port decides whose page it is, and nothing of the request is repeated', async () => {
  const [shop, blog] = [await openPage('shop'), await openPage('blog')];
  const headers = { host: 'shop.example', 'x-forwarded-host': 'shop.example', cookie: 'id=shop', accept: 'text/html' };
  const response = await blog.visit({ ...PRESS, path: '/shop?token=shop', headers });
  expect(JSON.stringify(response)).not.toContain('shop');
  expect([shop.press.mock.calls.length, blog.press.mock.calls.length]).toEqual([0, 1]);
});

test('a port that was closed is not the next to be used', async () => {
  const first = await ports.open('shop', {});
  first.close();
  expect((await openPage('blog')).port).not.toBe(first.port);
});

test('takes large cookies, and refuses headers over the limit', async () => {
  const { visit } = await openPage('web');
  const statusWith = async (size) => (await visit({ headers: { cookie: 'x'.repeat(size) } })).status;
  expect([await statusWith(60_000), await statusWith(66_000)]).toEqual([503, 431]);
});

test("a namespace's requests are limited, and do not count against another", async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const [web, api, blog] = [await openPage('web'), await openPage('api', { namespace: 'web' }), await openPage('blog')];
  for (let n = 0; n < VISIT_LIMITS.requestsPerSecondPerNamespace; n++) expect((await web.visit()).status).toBe(503);
  expect([(await api.visit(PRESS)).status, (await blog.visit()).status]).toEqual([429, 503]);
  vi.setSystemTime(Date.now() + 1000);
  expect((await api.visit(PRESS)).status).toBe(202);
});

test("a namespace's connections are limited, and idle ones are closed", async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const [web, blog] = [await openPage('web'), await openPage('blog')];
  const idle = Array.from({ length: VISIT_LIMITS.connectionsPerNamespace }, () => connect(web.port, '127.0.0.1'));
  await Promise.all(idle.map((socket) => once(socket, 'connect')));
  await expect(web.visit()).rejects.toThrow();
  expect((await blog.visit()).status).toBe(503);
  vi.advanceTimersByTime(VISIT_LIMITS.connectionMilliseconds);
  await Promise.all(idle.map((socket) => once(socket.resume(), 'close')));
  expect((await web.visit()).status).toBe(503);
});
