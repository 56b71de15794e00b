import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { serveCommand } from '../../src/cli/commands/serve.ts';
import { readTokens } from '../../src/cli/secret-files.ts';
import { freePort } from '../cluster/support/daemon.ts';
import { until } from '../cluster/support/until.ts';
import { podEnvironment } from '../support/service-account.ts';

const folder = mkdtempSync(join(tmpdir(), 'cronresource-'));
afterAll(() => rmSync(folder, { recursive: true }));
function file(name, content) {
  if (content !== undefined) writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function keyPair(name) {
  const [cert, key] = [file(`${name}.crt`), file(`${name}.key`)];
  const how = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...how.split(' '), '-subj', `/CN=${name}`, '-out', cert, '-keyout', key], { stdio: 'pipe' });
  return {
    cert,
    key,
    ca: readFileSync(cert),
    flags: [`--tls-cert-file=${cert}`, `--tls-key-file=${key}`, '--tls-port=0'],
  };
}

const BODIES = {
  serve: readFileSync('manifests/examples/sync-request.json'),
  'serve-overrides': JSON.stringify({
    parent: { apiVersion: 'cronresource.io/v1alpha1', kind: 'ResourceOverride', metadata: { name: 'a' }, spec: {} },
  }),
};

async function start(command, ...flags) {
  // An API server that is down, which the override controller goes on trying to watch.
  const pod = podEnvironment(folder, { server: `https://127.0.0.1:${await freePort()}`, ca: '', token: 'token' });
  const server = spawn(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', command, '--port=0', ...flags], {
    env: { ...process.env, ...pod },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  const lines = [];
  createInterface(server.stdout).on('line', (line) => lines.push(JSON.parse(line)));
  const logged = (message) => until(message, () => lines.find(({ msg }) => msg === message), 50_000, 20);
  return { server, lines, logged, exit: once(server, 'exit'), ...(await logged('listening')) };
}

const open = (url, { headers, ...options } = {}) =>
  (url.startsWith('https') ? https : http).request(url, {
    method: 'POST',
    agent: false,
    headers: { 'content-type': 'application/json', ...headers },
    ...options,
  });

async function answerTo(request, body) {
  const [response] = await once(request.end(body), 'response');
  return { code: response.statusCode, headers: response.headers, body: await text(response) };
}

/** A request whose headers the server has taken, and whose body is still to come. */
async function begun(url, length, options) {
  const request = open(url, { ...options, headers: { expect: '100-continue', 'content-length': length } });
  await once(request, 'continue');
  return request;
}

describe.each([
  ['serve', false],
  ['serve-overrides', false],
  ['serve', true],
])('%s (TLS: %s)', (command, isTls) => {
  it('answers what is under way at SIGTERM, and exits while keep-alive connections are open', async () => {
    const { ca, flags = [] } = isTls ? keyPair('drain') : {};
    const { server, address, logged, exit } = await start(command, ...flags);
    const [url, body] = [`${address}/sync`, BODIES[command]];
    const kept = () => ({ agent: new (isTls ? https : http).Agent({ keepAlive: true, ca }) });
    expect((await answerTo(open(url, kept()), body)).headers.connection).toBe('keep-alive');
    const unused = connect(new URL(address).port, '127.0.0.1').on('error', () => {});
    await once(unused, 'connect');
    const slow = await begun(url, Buffer.byteLength(body), kept());

    server.kill('SIGTERM');
    await logged('stopping');
    await expect(answerTo(open(url, { ca }), body)).rejects.toThrow('ECONNREFUSED');
    expect(await answerTo(slow, body)).toMatchObject({ code: 200, headers: { connection: 'close' } });
    await logged('stopped');
    expect(await exit).toEqual([0, null]);
  });
});

it('exits even if a request never ends', async () => {
  const { server, address, exit } = await start('serve');
  const cut = once(await begun(`${address}/sync`, 100), 'error');
  server.kill('SIGTERM');
  expect([await exit, (await cut)[0].code]).toEqual([[0, null], 'ECONNRESET']);
});

it('sheds a large request while another is read, until that one is broken off', async () => {
  const { address } = await start('serve');
  const [url, body] = [`${address}/sync`, String(BODIES.serve).padEnd(100_000)];
  const huge = (await begun(url, 32 * 1024 * 1024)).on('error', () => {});
  const agent = new http.Agent({ keepAlive: true });
  expect(await answerTo(open(url, { agent }), body)).toMatchObject({ code: 429, headers: { 'retry-after': '1' } });
  expect((await answerTo(open(url, { agent }), BODIES.serve)).code).toBe(200);
  huge.destroy();
  await until('room', async () => (await answerTo(open(url, { agent }), body)).code === 200);
  expect(await (await fetch(`${address}/metrics`)).text()).toMatch(
    /cronresource_deferrals_total{cause="memory"} [1-9]/,
  );
});

it('under TLS and a token, keeps probes plain and open, and takes up new files', async () => {
  const [first, second] = [keyPair('first'), keyPair('second')];
  const tokenFlags = [`--token-file=${file('token', 'one\n')}`, `--previous-token-file=${file('previous')}`];
  const { address, probes, logged, lines } = await start('serve', ...first.flags, ...tokenFlags);
  const codeOf = async (token, ca, path = '/sync') =>
    (await answerTo(open(address + path, { ca, headers: token && { authorization: `Bearer ${token}` } }), BODIES.serve))
      .code;

  expect([await codeOf('one', first.ca), await codeOf('two', first.ca)]).toEqual([200, 401]);
  for (const path of ['/sync', '/finalize', '/customize', '/decorate', '/decorate/customize']) {
    expect(await codeOf(undefined, first.ca, path)).toBe(401);
    expect((await answerTo(open(probes + path), BODIES.serve)).code).toBe(404);
  }
  for (const path of ['/healthz', '/readyz']) expect((await fetch(probes + path)).status).toBe(200);
  const metrics = await (await fetch(`${probes}/metrics`)).text();
  expect(metrics).toContain('cronresource_request_errors_total{code="401"} 6');
  expect(Number(/^cronresource_certificate_expiry_time_seconds (\d+)/m.exec(metrics)[1])).toBeGreaterThan(
    Date.now() / 1000,
  );

  renameSync(second.cert, first.cert);
  file('token', '');
  await Promise.all([logged('kept the old certificate'), logged('kept the old token')]);
  expect(await codeOf('one', first.ca)).toBe(200);

  renameSync(second.key, first.key);
  file('previous', 'one');
  file('token', 'two');
  await Promise.all([logged('reloaded the certificate'), logged('reloaded the token')]);
  expect([await codeOf('one', second.ca), await codeOf('two', second.ca)]).toEqual([200, 200]);
  await expect(codeOf('two', first.ca)).rejects.toThrow('self-signed certificate');

  rmSync(file('previous'));
  await until('the old token to be refused', async () => (await codeOf('one', second.ca)) === 401);
  expect(JSON.stringify(lines)).not.toMatch(/PRIVATE KEY|\btwo\b/);
});

it.each(['abc\n', 'abc\r\n', ' abc ', '\uFEFFabc'])('reads the token in %j', (content) => {
  expect(readTokens(file('saved', content))).toEqual(['abc']);
});

it('does not start with files that would leave it open or unreachable', async () => {
  const [one, other] = [keyPair('one'), keyPair('other')];
  for (const [flags, message] of [
    [[`--tls-cert-file=${one.cert}`], 'needs both'],
    [[...one.flags, `--tls-key-file=${other.key}`], 'not a PEM certificate and its key: key values mismatch'],
    [[...one.flags, `--tls-cert-file=${file('empty', '')}`], 'not a PEM certificate'],
    [[`--token-file=${file('nowhere')}`], 'nowhere: ENOENT'],
    [[`--token-file=${file('empty')}`], 'must hold one token'],
    [[`--token-file=${file('lines', 'a\nb\n')}`], 'must hold one token'],
    [[`--previous-token-file=${file('lines')}`], 'needs --token-file'],
  ]) {
    await expect(serveCommand().parseAsync(['--port=0', ...flags], { from: 'user' })).rejects.toThrow(message);
  }
});
