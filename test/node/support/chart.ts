/** Installs the chart with overrides, the wake page, TLS and a token. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT, run } from '../../cluster/support/index.ts';
import { kubectl } from './connection.ts';

export const SYSTEM = 'cronresource-system';

export const helm = (namespace: string, ...args: string[]) =>
  run('helm', [...args, '--namespace', namespace, '--timeout=8m']);

/** Runs the commands that the docs give for making the certificate and the token. */
async function createSecrets() {
  const [, commands] = readFileSync(join(ROOT, 'docs/security.md'), 'utf8').match(
    /## TLS and a token.*?```sh\n(.*?)```/s,
  );
  const folder = mkdtempSync(join(tmpdir(), 'cronresource-'));
  try {
    await run('bash', ['-ec', `cd "$0"\n${commands}`, folder]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function installChart() {
  await kubectl('create', 'namespace', SYSTEM);
  await kubectl('label', 'namespace', SYSTEM, 'pod-security.kubernetes.io/enforce=restricted');
  await createSecrets();
  const values = 'overrides.enabled=true,wake.enabled=true,tlsSecret=cronresource-tls,tokenSecret=cronresource-token';
  await helm(SYSTEM, 'install', 'cronresource', 'manifests/chart', '--set', values, '--wait');
}
