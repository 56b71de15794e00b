import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { OperateError } from '../../src/operate/errors.ts';
import { Mirror } from '../../src/operate/mirror.ts';
import { withContext } from '../../src/text/commands.ts';
import { scratchFolder } from '../cli/run-tool.ts';
import { runVerb } from './run-verb.ts';
import { deployment, nightly, nights, operate } from './world.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

const never = () => new Promise(() => {});

describe('status for several contexts', () => {
  let clusters;
  const cli = (line, ...more) => runVerb([...line.split(' '), ...more], async ({ context }) => clusters[context]);
  const firstColumns = (text) =>
    text
      .trimEnd()
      .split('\n')
      .map((line) => line.split(/ +/).slice(0, 4).join(' '));

  beforeEach(async () => {
    const [east, west] = [await operate([nightly()]), await operate([deployment('web'), nights()], '20:00')];
    clusters = {
      east: east.cluster,
      west: west.cluster,
      frozen: { ...east.cluster, types: never, list: never },
      'a,b': east.cluster,
    };
    // The unit tests do not need kubectl, so a script prints what `kubectl config view` would.
    const bin = scratchFolder();
    const contexts = Object.keys(clusters).map((name) => ({ name, context: {} }));
    writeFileSync(join(bin, 'kubectl'), `#!/bin/sh\necho '${JSON.stringify({ contexts })}'`, { mode: 0o700 });
    vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
  });

  it.each(['west,east', ' west , east,west,'])('lists %j in that order', async (list) => {
    const { stdout, code } = await cli('status --context', list);
    expect([code, ...firstColumns(stdout)]).toEqual([
      0,
      'CLUSTER NAMESPACE NAME STATE',
      'west default scheduledscaling/nights Asleep',
      'east default cronresource/nightly Waiting',
    ]);
  });

  it('prints the others before a slow cluster has answered', async () => {
    const { list } = clusters.east;
    const isPrinted = () => process.stdout.write.mock.calls.join().includes('scheduledscaling/nights');
    clusters.east = { ...clusters.east, list: (...args) => vi.waitUntil(isPrinted, 50_000).then(() => list(...args)) };
    const { stdout, code } = await cli('status --context east,west');
    expect([code, ...firstColumns(stdout).map((line) => line.split(' ')[0])]).toEqual([0, 'CLUSTER', 'west', 'east']);
  });

  it('shows a cluster that does not answer, in text and in JSON, and exits with 5', async () => {
    const { stdout, stderr, code } = await cli('status --context frozen,east --timeout 1s');
    expect(firstColumns(stdout)).toContain('frozen - - Unavailable');
    expect([code, stderr]).toEqual([5, 'error: frozen: no answer in 1 s\n']);
    expect(JSON.parse((await cli('status --all-contexts --timeout 1s -o json')).stdout)).toMatchObject({
      clusters: [{ name: 'east' }, { name: 'west' }, { name: 'frozen', error: 'no answer in 1 s' }, { name: 'a,b' }],
      schedules: [{ cluster: 'east', name: 'nightly' }, { cluster: 'west', name: 'nights' }, { cluster: 'a,b' }],
    });
  });

  it('shows one schedule in each cluster, and says where it is missing', async () => {
    const { stdout, code } = await cli('status nightly --context east,west');
    expect(stdout).toMatch(/^=== Cluster east\nCronResource default\/nightly\n.*=== Cluster west\nNotFound\n/s);
    expect(code).toBe(3);
  });

  it('--check covers every cluster', async () => {
    expect((await cli('status --check --context east,west')).code).toBe(0);
    clusters.west = (await operate([nightly({}, { cron: '0 25 * * *' })])).cluster;
    expect((await cli('status --check --context east,west')).code).toBe(1);
  });

  it('takes a context that has a comma in its name as one', async () => {
    expect((await cli('status --context a,b')).stdout).toMatch(/^NAME /);
  });

  it.each([
    ['status --context east,wset', 5, 'has no context "wset"'],
    ['status --context ,', 2, 'names no context'],
    ['status --context east --all-contexts', 2, 'cannot be used with'],
    ['pause --all --context east,west', 2, 'only status and dashboard take several contexts'],
  ])('refuses %s', async (line, code, message) => {
    expect(await cli(line)).toMatchObject({ code, stdout: '', error: expect.stringContaining(message) });
  });

  it('advice names the context that was asked about', async () => {
    expect((await cli('why deployment/web --context west')).stdout).toMatch(/`cronresource wake [^`]* --context west`/);
  });
});

it.each([
  ['`kubectl get pods` or `spec.paused`', 'eu', '`kubectl get pods --context eu` or `spec.paused`'],
  ['`cronresource manifests | kubectl apply -f -`', 'eu', '`cronresource manifests | kubectl apply -f - --context eu`'],
  ['`kubectl exec a -- ls`', 'eu', '`kubectl exec a --context eu -- ls`'],
  ['`cronresource doctor`', "it's $&", "`cronresource doctor --context 'it'\\''s $&'`"],
])('adds the context to %s', (text, context, expected) => {
  expect(withContext(text, context)).toBe(expected);
});

it('a Mirror notices a frozen API server within 8 s, and gives the time of its last answer', async () => {
  const { cluster } = await operate([nightly()]);
  vi.useFakeTimers({ now: 0 });
  const version = vi.fn(async () => 'v1');
  const mirror = await new Mirror({ ...cluster, now: Date.now, version }, () => {}).start('all');
  onTestFinished(() => mirror.stop());
  await vi.advanceTimersByTimeAsync(60_000);
  expect(mirror.lost).toBeUndefined();
  const timeout = new OperateError('Unreachable', 'no answer');
  version.mockImplementationOnce(() => new Promise((_, reject) => setTimeout(reject, 35_000, timeout)));
  await vi.advanceTimersByTimeAsync(8000);
  expect(mirror.lost).toEqual({ since: 60_000 });
  await vi.advanceTimersByTimeAsync(30_000);
  expect(mirror.lost).toEqual({ since: 60_000, message: 'no answer' });
  await vi.advanceTimersByTimeAsync(15_000);
  expect(mirror.lost).toBeUndefined();
});
