import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { serveOverridesCommand } from '../../src/cli/commands/serve-overrides.ts';
import { scratchFolder } from './run-tool.ts';

afterEach(() => vi.unstubAllEnvs());

function start(host, ...flags) {
  const empty = scratchFolder();
  vi.stubEnv('KUBECONFIG', join(empty, 'absent'));
  vi.stubEnv('PATH', empty);
  vi.stubEnv('CRONRESOURCE_SERVICE_ACCOUNT_DIR', empty);
  vi.stubEnv('KUBERNETES_SERVICE_HOST', host);
  return serveOverridesCommand().parseAsync(['--port=0', ...flags], { from: 'user' });
}

it.each([
  ['in a Pod without a service account', '127.0.0.1', /no credentials: cannot read the Pod's service account: ENOENT/],
  ['outside a Pod without kubectl', '', /no credentials: kubectl is not on your PATH/],
])('does not start %s', async (_, host, message) => {
  await expect(start(host)).rejects.toThrow(message);
});

it.each([
  ['Booking', /--target-kinds: "Booking" is not a well-known kind/],
  ['Booking.example.com/v1:bookings:Global', /must end in its scope/],
])('does not start with the target kind %s', async (kind, message) => {
  await expect(start('', `--target-kinds=${kind}`)).rejects.toThrow(message);
});
