import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, it, vi } from 'vitest';
import { serveOverridesCommand } from '../../src/cli/commands/serve-overrides.ts';

const folder = mkdtempSync(join(tmpdir(), 'cronresource-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function start(kubeconfig, ...flags) {
  const path = join(folder, 'kubeconfig');
  rmSync(path, { force: true });
  if (kubeconfig !== undefined) writeFileSync(path, kubeconfig);
  vi.stubEnv('KUBECONFIG', path);
  return serveOverridesCommand().parseAsync(['--port=0', ...flags], { from: 'user' });
}

it.each([
  ['is missing', undefined, /no credentials: ENOENT/],
  ['has no current cluster', 'clusters: []', /no credentials: found no cluster/],
  ['is not YAML', 'users: [{token: hunter2', /^no credentials: (?!.*hunter2)/s],
])('does not start with a kubeconfig that %s', async (_, kubeconfig, message) => {
  await expect(start(kubeconfig)).rejects.toThrow(message);
});

it.each([
  ['Booking', /--target-kinds: "Booking" is not a well-known kind/],
  ['Namespace', /--target-kinds: Namespace is cluster-scoped/],
])('does not start with the target kind %s', async (kind, message) => {
  await expect(start(undefined, `--target-kinds=${kind}`)).rejects.toThrow(message);
});

it('imports the Kubernetes client library in one place, and only on demand', () => {
  const root = new URL('../../', import.meta.url);
  const loads = ['src', 'hooks']
    .flatMap((top) => readdirSync(new URL(top, root), { recursive: true }).map((file) => `${top}/${file}`))
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) =>
      readFileSync(new URL(file, root), 'utf8')
        .split('\n')
        .filter((line) => line.includes('@kubernetes/') && !line.startsWith('import type'))
        .map((line) => [file, line.includes('await import(')]),
    );
  expect(loads).toEqual([['src/kube/kubeconfig.ts', true]]);
});
