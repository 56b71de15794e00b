/** Kubeconfigs through the real kubectl, against mock servers that show what arrives. No control plane is started. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import net from 'node:net';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../src/operate/kube-cluster.ts';
import { scratchFolder } from '../cli/run-tool.ts';
import { mockServer } from '../kube/mock-server.ts';
import { runVerb } from '../operate/run-verb.ts';
import { freePort } from './support/daemon.ts';
import { cronresourceCommand } from './support/programs.ts';
import { until } from './support/until.ts';

afterEach(() => vi.unstubAllEnvs());

const version = (response) => response.end('{"gitVersion":"v1.34.0"}');

function file(content, name = 'file') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o700 });
  return path;
}

const kubeconfigOf = ({ url, certFile }, user = { token: 'token' }, cluster = {}, name = 'mock', namespace?) =>
  file({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{ name: 'mock', cluster: { server: url, 'certificate-authority': certFile, ...cluster } }],
    users: [{ name: 'mock', user }],
    contexts: [{ name, context: { cluster: 'mock', user: 'mock', namespace } }],
  });

async function open(options) {
  const cluster = await connect(options);
  onTestFinished(() => cluster.close());
  return cluster;
}

/** A credential plugin that runs `script`, which sets `token` and perhaps `expiry`. `runs()` has what each run was told. */
function plugin(script, more = {}) {
  const command = file(
    `#!/bin/sh
echo "$KUBERNETES_EXEC_INFO" >>"$0.runs"
${script}
printf '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"%s}}' "$token" "\${expiry:+,\\"expirationTimestamp\\":\\"$expiry\\"}"`,
  );
  const exec = { apiVersion: 'client.authentication.k8s.io/v1', command, interactiveMode: 'Never', ...more };
  const runs = () =>
    readFileSync(`${command}.runs`, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { user: { exec }, runs };
}

/** An HTTP proxy that leads every CONNECT to the mock. */
async function proxyTo({ port }) {
  const targets = [];
  const proxy = createServer().on('connect', ({ url }, client) => {
    targets.push(url);
    const upstream = net.connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, upstream]) socket.on('error', () => {});
    client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { url: `http://127.0.0.1:${proxy.address().port}`, targets };
}

test.each([
  ['a token file', () => [{ tokenFile: file('from-file') }], { headers: { authorization: 'Bearer from-file' } }],
  ['a password', () => [{ username: 'a', password: 'b' }], { headers: { authorization: 'Basic YTpi' } }],
  [
    'a client certificate',
    ({ certFile, keyFile }) => [{ 'client-certificate': certFile, 'client-key': keyFile }],
    { certificate: 'mock' },
  ],
  [
    'impersonation',
    () => [{ token: 't', as: 'ana', 'as-uid': '7', 'as-groups': ['x', 'y'], 'as-user-extra': { scope: ['view'] } }],
    {
      headers: {
        'impersonate-user': 'ana',
        'impersonate-uid': '7',
        'impersonate-group': 'x, y',
        'impersonate-extra-scope': 'view',
      },
    },
  ],
  [
    'a server with a path, as Rancher has',
    ({ url }) => [undefined, { server: `${url}/k8s/clusters/c-1/` }],
    { line: expect.stringMatching(/^GET \/k8s\/clusters\/c-1\/version\??$/) },
  ],
  ['tls-server-name', () => [undefined, { 'tls-server-name': 'api.invalid' }], {}],
  ['no TLS check', () => [undefined, { 'certificate-authority': '', 'insecure-skip-tls-verify': true }], {}],
])('a kubeconfig with %s', async (_, parts, expected) => {
  const server = await mockServer(version);
  expect(await (await open({ kubeconfig: kubeconfigOf(server, ...parts(server)) })).version()).toBe('v1.34.0');
  expect(server.requests).toMatchObject([expected]);
});

test('an http:// server', async () => {
  const server = await mockServer(version, { tls: false });
  expect(await (await open({ kubeconfig: kubeconfigOf(server, {}) })).version()).toBe('v1.34.0');
});

test.each(['HTTPS_PROXY', 'proxy-url'])('a proxy in %s', async (where) => {
  const server = await mockServer(version);
  const proxy = await proxyTo(server);
  for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '');
  if (where === 'HTTPS_PROXY') vi.stubEnv(where, proxy.url);
  const cluster = { server: 'https://api.invalid', ...(where === 'proxy-url' && { [where]: proxy.url }) };
  expect(await (await open({ kubeconfig: kubeconfigOf(server, undefined, cluster) })).version()).toBe('v1.34.0');
  expect(proxy.targets).toEqual(['api.invalid:443']);
});

test('--as and --as-group', async () => {
  const server = await mockServer((response) => response.writeHead(403).end('{"message":"no"}'));
  const flags = ['--kubeconfig', kubeconfigOf(server), '--as', 'ana', '--as-group', 'x', '--as-group', 'y,z'];
  expect(await runVerb(['status', ...flags])).toMatchObject({ code: 4 });
  expect(server.requests[0].headers).toMatchObject({ 'impersonate-user': 'ana', 'impersonate-group': 'x, y,z' });
  server.requests.length = 0;
  for (const wrong of [['--as='], ['--as-group=x']]) {
    expect(await runVerb(['status', ...flags.slice(0, 2), ...wrong])).toMatchObject({ code: 5 });
  }
  expect(server.requests).toEqual([]);
});

describe('a credential plugin', () => {
  test('gets the cluster, and runs once if its credential has no expiry', async () => {
    const server = await mockServer(version);
    const { user, runs } = plugin('token=sso', { provideClusterInfo: true });
    const cluster = await open({ kubeconfig: kubeconfigOf(server, user) });
    await Promise.all([cluster.version(), cluster.version()]);
    expect(runs()).toMatchObject([{ spec: { cluster: { server: server.url } } }]);
    expect(server.requests.at(-1).headers.authorization).toBe('Bearer sso');
  });

  test('runs once for many requests when its credential has expired', async () => {
    const server = await mockServer(version);
    const { user, runs } = plugin('token=sso; [ -e "$0.renew" ] || expiry=2000-01-01T00:00:00Z');
    const cluster = await open({ kubeconfig: kubeconfigOf(server, user) });
    const before = runs().length;
    writeFileSync(`${user.exec.command}.renew`, '');
    await Promise.all(Array.from({ length: 14 }, () => cluster.version()));
    expect(runs().length - before).toBe(1);
  });

  test('prompts on the terminal, and reads the answer there', async () => {
    const server = await mockServer((response) => response.writeHead(403).end('{"message":"no"}'));
    const { user } = plugin('printf "Password: " >&2; read -r token', { interactiveMode: 'Always' });
    const words = await cronresourceCommand('status', '--kubeconfig', kubeconfigOf(server, user));
    const terminal = spawn('script', ['-qec', words.map((word) => `'${word}'`).join(' '), '/dev/null']);
    onTestFinished(() => void terminal.kill());
    let screen = '';
    terminal.stdout.on('data', (chunk) => {
      screen += chunk;
    });
    await until('the prompt', () => screen.includes('Password: '));
    terminal.stdin.write('typed\n');
    expect((await once(terminal, 'exit'))[0]).toBe(4);
    expect(server.requests[0].headers.authorization).toBe('Bearer typed');
  });

  test('that is missing is named', async () => {
    const { user } = plugin('', { command: 'no-such-plugin' });
    expect(await runVerb(['status', '--kubeconfig', kubeconfigOf(await mockServer(version), user)])).toMatchObject({
      code: 5,
      error: expect.stringContaining('executable no-such-plugin not found'),
    });
  });
});

test('files are merged as in kubectl: the first wins, and a missing or empty file is skipped', async () => {
  const server = await mockServer(version);
  const paths = [kubeconfigOf(server, undefined, {}, 'dev', 'shop'), kubeconfigOf(server, undefined, {}, 'prod')];
  vi.stubEnv('KUBECONFIG', [`${paths[0]}.absent`, file(''), ...paths].join(delimiter));
  expect(await open({})).toMatchObject({ name: 'dev', namespace: 'shop' });
  expect(await open({ context: 'prod' })).toMatchObject({ name: 'prod', namespace: 'default' });
  await expect(connect({ context: 'test' })).rejects.toThrow('has no context "test"; give --context one of dev, prod');
});

test('each problem has a message that names it, and quotes no credential', async () => {
  const failure = async (...flags) => {
    const { code, error, stderr } = await runVerb(['status', ...flags]);
    expect([code, stderr]).toEqual([5, '']);
    return error;
  };
  const broken = file('users:\n- name: u\n  user: {token: hunter2\n');
  vi.stubEnv('KUBECONFIG', `${broken}.absent`);
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '');
  expect(await failure()).toContain('set KUBECONFIG');
  expect(await failure('--kubeconfig', broken)).toMatch(/^cannot read the kubeconfig(?!.*hunter2)/s);
  const down = { url: `https://127.0.0.1:${await freePort()}` };
  expect(await failure('--kubeconfig', kubeconfigOf(down))).toMatch(/^cannot reach https:.*connection refused$/);
  expect(await failure('--kubeconfig', kubeconfigOf({ url: '' }))).toContain('has no cluster with the URL of a server');
  expect(await failure('--kubeconfig', kubeconfigOf({ ...down, certFile: `${broken}.crt` }))).toContain('file.crt');
  const [kubeconfig, empty] = [kubeconfigOf(down), scratchFolder()];
  vi.stubEnv('TMPDIR', join(empty, 'absent'));
  expect(await failure('--kubeconfig', kubeconfig)).toContain('set TMPDIR to a writable folder');
  vi.stubEnv('PATH', empty);
  expect(await failure('--kubeconfig', kubeconfig)).toContain('kubectl is not on your PATH');
});

describe('the proxy', () => {
  test('is private, and ends when the command is killed', async () => {
    const server = await mockServer(() => {});
    const TMPDIR = scratchFolder();
    const [node, ...args] = await cronresourceCommand('status', '--kubeconfig', kubeconfigOf(server));
    const command = spawn(node, args, { env: { ...process.env, TMPDIR }, stdio: 'ignore' });
    onTestFinished(() => void command.kill());
    await until('a request', () => server.requests.length > 0);
    const folder = join(
      TMPDIR,
      readdirSync(TMPDIR).find((name) => name.startsWith('cronresource-')),
    );
    expect(statSync(folder).mode & 0o077).toBe(0);
    const socket = net.connect(join(folder, 'api')).on('error', () => {});
    await once(socket, 'connect');
    command.kill('SIGKILL');
    await new Promise((resolve) => socket.resume().on('close', resolve));
    await until('the folder to be removed', () => !existsSync(folder));
  });

  test('is started again if it dies, for the same context', async () => {
    const [first, second] = [await mockServer(version), await mockServer(version)];
    const kubeconfig = kubeconfigOf(first);
    const bin = join(
      file(`#!/bin/sh\necho $$ >"$0.pid"\nPATH='${process.env.PATH}' exec kubectl "$@"`, 'kubectl'),
      '..',
    );
    vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
    const cluster = await open({ kubeconfig });
    const config = JSON.parse(readFileSync(kubeconfig, 'utf8'));
    config.clusters.push({ name: 'other', cluster: { server: second.url, 'certificate-authority': second.certFile } });
    config.contexts.push({ name: 'other', context: { cluster: 'other', user: 'mock' } });
    writeFileSync(kubeconfig, JSON.stringify({ ...config, 'current-context': 'other' }));
    process.kill(Number(readFileSync(join(bin, 'kubectl.pid'), 'utf8')), 'SIGKILL');
    await until('an answer', () => cluster.version());
    expect([first.requests.length, second.requests.length]).toEqual([1, 0]);
  });
});
