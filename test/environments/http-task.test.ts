import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { World } from './world.ts';

const server = createServer(async (request, response) => {
  const { method, url, headers } = request;
  if (url === '/hangs') return;
  const [, status = 200, redirects] = url.match(/^\/status\/(\d+)(\?redirect)?$/) ?? [];
  response.writeHead(Number(status), redirects && { location: '/elsewhere' });
  response.end(JSON.stringify({ method, url, headers, body: await text(request) }));
});
let origin: string;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
afterAll(() => {
  server.closeAllConnections();
  server.close();
});

function worldOf(http, variables?) {
  const workflows = { tasks: [{ name: 'call', http: { endpoint: origin, ...http } }] };
  const schedule = { scheduleType: 'ImmediatelyOnce' };
  return new World({ variables, schedules: [{ name: 'w', type: 'workflows', schedule, workflows }] }).settle();
}

/** Runs the Job's own command, with its arguments expanded as the kubelet expands them. */
async function run(http, variables?, secret = {}) {
  const {
    command,
    args,
    env = [],
  } = [...worldOf(http, variables).objects.values()][0].spec.template.spec.containers[0];
  const values = Object.fromEntries(env.map(({ name, valueFrom }) => [name, secret[valueFrom.secretKeyRef.key]]));
  const expand = (arg) => arg.replace(/\$\$|\$\((\w+)\)/g, (match, name) => (name ? (values[name] ?? match) : '$'));
  const options = { env: { ...values, PATH: process.env.PATH } };
  return (await promisify(execFile)(command[0], args.map(expand), options)).stdout;
}
const received = async (http, variables?, secret?) => JSON.parse(await run(http, variables, secret));
// Secrets need curl 8.3, which .ci/install-tools provides.
const readsSecrets = execFileSync('curl', ['--help', 'all'], { encoding: 'utf8' }).includes('--variable');
const token = { name: 'Authorization', valueFrom: { secretKeyRef: { name: 'api', key: 'token' } } };

describe('an http task', () => {
  it.each(['@package.json', '$(HEADER_0)', '$$(HEADER_0) $ $$', '-o', '--next', '`id`; $HOME', '{a,b}[1-2]', 'größe'])(
    'sends %j as text in the endpoint, a header and the body',
    async (value) => {
      const path = `/${encodeURI(value).replace(/%(7B|7D|5B|5D|60)/g, decodeURIComponent)}`;
      const request = await received(
        {
          endpoint: origin + path,
          headers: [...(readsSecrets ? [token] : []), { name: 'X-Note', value }],
          body: value,
        },
        undefined,
        { token: 'secret' },
      );
      expect(request).toMatchObject({ method: 'POST', url: path, body: value });
      expect(Buffer.from(request.headers['x-note'], 'latin1').toString()).toBe(value);
    },
  );

  it('keeps line breaks in a body, and drops the one that a YAML block adds to an endpoint or header', async () => {
    const headers = [
      { name: 'A', value: 'b\n' },
      { name: 'Empty', value: '' },
    ];
    expect(await received({ endpoint: `${origin}/a\n`, method: 'PUT', headers, body: 'a\r\n\nb\n' })).toMatchObject({
      method: 'PUT',
      url: '/a',
      headers: { a: 'b', empty: '' },
      body: 'a\r\n\nb\n',
    });
  });

  it.runIf(readsSecrets).each(['', '\n', '\r\n', ' \n\n'])('trims Secrets that end in %j', async (end) => {
    const http = { endpoint: undefined, endpointFrom: { secretKeyRef: { name: 'api', key: 'url' } }, headers: [token] };
    const authorization = 'Bearer $(X) {{ENDPOINT}} `id`';
    const request = await received(http, undefined, { url: `${origin}/a${end}`, token: authorization + end });
    expect(request).toMatchObject({ url: '/a', headers: { authorization } });
  });

  it.each(['301?redirect', '302?redirect', '307?redirect', '300', '302', '304'])(
    'fails for the status %s',
    async (answer) => {
      const failure = { code: 22, stderr: expect.stringContaining(`HTTP status: ${answer.slice(0, 3)}`) };
      await expect(run({ endpoint: `${origin}/status/${answer}`, body: 'a' })).rejects.toMatchObject(failure);
    },
  );

  it('succeeds for a 2xx status, whatever the response says', async () => {
    expect(await run({ endpoint: `${origin}/status/204` })).toBe('');
    expect(await run({ endpoint: `${origin}/status/201?redirect`, body: 'HTTP status: 302' })).toContain('302');
  });

  it('sends a json variable as its text', async () => {
    const variables = [{ name: 'order', valueType: 'json', value: '{"a": 1}' }];
    expect((await received({ body: '${vars.order}' }, variables)).body).toBe('{"a":1}');
  });

  it('defaults to GET, and can send HEAD and an empty POST', async () => {
    expect((await received({})).method).toBe('GET');
    expect(await run({ method: 'HEAD' })).toMatch(/^HTTP\/1.1 200/);
    expect((await received({ method: 'POST' })).headers['content-length']).toBe('0');
  });

  it('fails for an error status and at its timeout', async () => {
    await expect(run({ endpoint: `${origin}/status/503` })).rejects.toMatchObject({ code: 22 });
    await expect(run({ endpoint: `${origin}/hangs`, timeout: '200ms' })).rejects.toMatchObject({ code: 28 });
  });

  it.each([
    ['endpoint', { endpoint: '-o' }],
    ['endpoint', { endpoint: '@file' }],
    ['endpoint', { endpoint: 'file:///note.txt' }],
    ['endpoint', { endpoint: 'shop/warm' }],
    ['endpoint', { endpoint: 'http://shop/a\nb' }],
    ['headers[0].name', { headers: [{ name: '@file', value: 'a' }] }],
    ['headers[0].name', { headers: [{ name: 'A\n', value: 'a' }] }],
    ['headers[0].value', { headers: [{ name: 'A', value: 'a\r\nB: b' }] }],
    ['headers[0].value', { headers: [{ name: 'A', value: '${vars.lines}' }] }],
    ['headers[0]', { headers: [{ name: 'A' }] }],
    ['body', { body: 'a\0b' }],
    ['body', { body: 'ö'.repeat(40_000) }],
    ['body', { method: 'HEAD', body: 'a' }],
  ])('is refused for a wrong %s (%#)', (field, http) => {
    const world = worldOf(http, [{ name: 'lines', value: 'a\nb' }]);
    expect(world.ready.message).toContain(`tasks[0].http.${field}: `);
    expect(world.objects.size).toBe(0);
  });
});
