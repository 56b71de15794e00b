import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { complete, completionCommand, SCRIPTS } from '../../src/cli/verbs/completion.ts';
import { verbCommands } from '../../src/cli/verbs/index.ts';
import { spanOf } from '../../src/cli/verbs/times.ts';
import { checkMetacontroller, checkServers } from '../../src/operate/doctor/workloads.ts';
import { formatTime } from '../../src/time/instants.ts';
import { parseZone } from '../../src/time/zone.ts';
import { runVerb } from './run-verb.ts';
import { nightly, nights, operate, preview } from './world.ts';

it('docs/reference/kubectl-plugin.md names every verb and flag', () => {
  const page = readFileSync('docs/reference/kubectl-plugin.md', 'utf8');
  const words = verbCommands().flatMap((verb) => [`\`${verb.name()}`, ...verb.options.map(({ long }) => long)]);
  expect(words.filter((word) => !page.includes(word))).toEqual([]);
});

it('says so where CronResource is not installed', async () => {
  const { cluster } = await operate([]);
  const bare = async () => ({ ...cluster, types: async () => [], version: async () => 'v1.29.3-eks' });
  for (const words of [['status'], ['why', 'nightly'], ['wake'], ['approve']]) {
    expect(await runVerb(words, bare)).toMatchObject({ code: 5, error: expect.stringContaining('is not installed') });
  }
  expect(await runVerb(['doctor'], bare)).toMatchObject({ code: 1, stdout: expect.stringContaining('3 failed') });
});

it.each([
  ['02:00', '2027-03-28T01:00:00Z', 60],
  ['23:15', '2027-03-27T22:15:00Z', 60],
  [' Yesterday 2:00 ', '2027-03-27T01:00:00Z', 60],
  ['today', '2027-03-27T23:00:00Z', 23 * 3600],
  ['Sat 2027-03-27 02:00', '2027-03-27T01:00:00Z', 60],
  ['2027-03-27T02:00:30+02:00', '2027-03-27T00:00:30Z', 1],
  ['2027-03-27T02:00+02:00', '2027-03-27T00:00:00Z', 60],
])('--at %j, on the day that the clocks go forward, is %s', (text, start, seconds) => {
  const { from, to } = spanOf(text, parseZone('Europe/Berlin', ''), Date.parse('2027-03-28T10:00:00Z'), '--at');
  expect([formatTime(from), (to - from) / 1000]).toEqual([start, seconds]);
});

describe('completion', () => {
  it.each([
    ['d', 'decline diff doctor :4'],
    ['why ', 'nightly nights preview :4'],
    ['run n', 'nightly :4'],
    ['-n other why ', ':4'],
    ['why --namespace=other ', ':4'],
    ['why --namespace = default p', 'preview :4'],
    ['pause scheduledscaling/', 'scheduledscaling/nights :4'],
    ['wake --f', '--for :4'],
    ['wake --for ', ':4'],
    ['status -o ', 'json text yaml :4'],
    ['status --kubeconfig ', ':0'],
    ['completion z', 'zsh :4'],
  ])('completes %j', async (line, expected) => {
    const { cluster } = await operate([nightly(), nights(), preview()]);
    const commands = [...verbCommands(), completionCommand()];
    expect((await complete(commands, line.split(' '), async () => cluster)).join(' ')).toBe(expected);
  });

  it('has a script with which bash passes on the words up to the cursor, and takes each answer as one word', () => {
    const script = `cronresource() { printf '%s\\n' "$*" '$(exit)' :4; }
      ${SCRIPTS.bash}
      COMP_WORDS=(cronresource why ni later) COMP_CWORD=2
      _cronresource
      eval "printf '<%s>' \${COMPREPLY[*]}"`;
    expect(spawnSync('bash', ['-c', script], { encoding: 'utf8' }).stdout).toBe('<__complete why ni><$(exit)>');
  });
});

describe('doctor', () => {
  const workload = (image, args = [], readyReplicas = 1) => ({
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name: 'm', namespace: 'm' },
    spec: { template: { spec: { containers: [{ image, args }] } } },
    status: { readyReplicas },
  });
  const states = (findings) => findings.map(({ state }) => state).join(' ');

  it.each([
    ['ghcr.io/metacontroller/metacontroller:v4.17.2', ['--client-go-qps=1000'], 1, 'ok ok ok'],
    ['registry:5000/metacontroller:v4.15.0@sha256:abc', ['--client-go-qps', '200'], 1, 'ok ok ok'],
    ['metacontroller:v4.9.0', [], 0, 'failed failed warning'],
    [
      'registry:5000/metacontroller@sha256:4.20',
      ['--client-go-qps=1000', '--client-go-qps=5'],
      1,
      'unknown ok warning',
    ],
  ])('judges the version, Pods and rate limit of %s', (image, args, ready, expected) => {
    expect(states(checkMetacontroller([workload(image, args, ready)]))).toBe(expected);
  });

  it('warns of hooks of another version', () => {
    const judged = ['0.1.0', 'v0.1.0', 'latest', '0.2.0'].map((tag) =>
      states(checkServers([workload(`hooks:${tag}`)], '0.1.0')),
    );
    expect(judged).toEqual(['ok', 'ok', 'ok', 'ok warning']);
  });
});
