import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import lock from '../../package-lock.json' with { type: 'json' };
import { installation } from '../../src/install/installation.ts';
import { packageFile } from '../../src/install/package.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';

// Outside the checkout, as in a Pod, there is no node_modules and no package.json.
const folder = mkdtempSync(join(tmpdir(), 'cronresource-bundles-'));
const start = join(folder, 'start.cjs');
beforeAll(() => {
  execFileSync(process.execPath, ['--import=tsx', packageFile('src/cli/build-bundles.ts'), folder]);
});
afterAll(() => rmSync(folder, { recursive: true }));

const SERVERS = installation({ ...DEFAULT_SETTINGS, overrides: true, wake: true })
  .filter(({ kind }) => kind === 'Deployment')
  .map(({ spec }) => spec.template.spec.containers[0].args[0]);

test.each(SERVERS)('the bundle of %s fits in a ConfigMap, and needs no other file', (command) => {
  expect(statSync(join(folder, `${command}.js.gz`)).size + statSync(start).size).toBeLessThan(2 ** 20);
  const help = execFileSync(process.execPath, [start, command, '--help'], { encoding: 'utf8' });
  expect(help).toContain(`Usage: cronresource ${command} `);
});

test('the bundle of serve answers a sync, and stops at SIGTERM', async () => {
  const server = spawn(process.execPath, [start, 'serve', '--port=0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  try {
    const { address } = JSON.parse(String((await once(server.stdout, 'data'))[0]));
    const body = readFileSync(packageFile('manifests/examples/sync-request.json'));
    const answer = await fetch(`${address}/sync`, { method: 'POST', body: String(body) });
    expect((await answer.json()).children).toMatchObject([{ kind: 'ConfigMap' }]);
  } finally {
    server.kill();
  }
  expect(await exited).toEqual([0, null]);
});

// The bundles are built once, on the builder's architecture, for the images of all architectures.
test('no package in the bundles is made for one platform', () => {
  const bound = Object.entries(lock.packages)
    .filter(([, { dev, cpu, os, libc, hasInstallScript }]) => !dev && (cpu || os || libc || hasInstallScript))
    .map(([path]) => path);
  expect(bound).toEqual([]);
});
