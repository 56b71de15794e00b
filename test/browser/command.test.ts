import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { dashboardCommand } from '../../src/dashboard/command.ts';

const EXAMPLE = 'manifests/examples/nightly-job.yaml';
const run = (...args: string[]) => dashboardCommand().exitOverride().parseAsync(args, { from: 'user' });

test.each([
  [[EXAMPLE, '--context', 'staging'], '--context is for a cluster, not for files', 2],
  [['--fail', 'report'], '--fail is for files, not for a cluster', 2],
  [['nowhere.yaml'], 'nowhere.yaml: no such file or folder', 2],
  [[EXAMPLE, '--now', 'noon'], '--now: "noon" is not a time', undefined],
  [['--kubeconfig', 'nowhere'], 'With no cluster, `cronresource dashboard FILE...` shows a simulation', 5],
])('dashboard %j says what is wrong', async (args, message, exitCode) => {
  const error = await run(...args).catch((error) => error);
  expect([error.message, error.exitCode]).toEqual([expect.stringContaining(message), exitCode]);
});

test('dashboard names a port that is taken', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const { port } = other.address();
  await expect(run(EXAMPLE, '--port', String(port))).rejects.toThrow(`cannot listen on 127.0.0.1:${port}`);
});
