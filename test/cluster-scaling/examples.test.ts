import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { simulateCommand } from '../../src/cli/commands/simulate.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { runTool } from '../cli/run-tool.ts';
import { short } from '../support/world.ts';

const example = (name) =>
  parseDocuments(readFileSync(`manifests/examples/${name}.yaml`, 'utf8'), name).map(({ object }) => object);
const simulate = (objects, from, length, ...flags) =>
  runTool(simulateCommand, objects, '--from', from, '--for', length, ...flags);

async function updates(objects, from, length) {
  const { stdout, code } = await simulate(objects, from, length, '-o', 'json');
  expect(code).toBe(0);
  return JSON.parse(stdout)
    .filter(({ changes }) => changes)
    .map(({ time, name, changes }) => `${short(time)} ${name} ${changes.map(({ field, to }) => `${field}=${to}`)}`);
}

describe('scaling-sleep', () => {
  it('sleeps over a holiday, databases last and first, and leaves what is always on', async () => {
    const lines = await updates(example('scaling-sleep'), '2027-12-23 12:00', '4d');
    expect(lines.map((line) => line.replace(/^2027-(.{11})\S*/, '$1'))).toEqual([
      '12-23T18:00 web spec.replicas=0',
      '12-23T18:00 reindex spec.suspend=true',
      '12-23T18:00 postgres spec.replicas=0',
      '12-27T06:00 postgres spec.replicas=1',
      '12-27T06:00 web spec.replicas=3',
      '12-27T06:00 reindex spec.suspend=undefined',
    ]);
  });

  // 108 hours of a week are asleep, with 2.5 cores and 7 GiB.
  it('is worth what a week of its requests cost', async () => {
    const week = (...flags) => simulate(example('scaling-sleep'), '2027-03-01 12:00', '7d', ...flags);
    const { stdout } = await week('--cpu-price', '0.04', '--memory-price', '0.005');
    expect(stdout).toMatch(/^ClusterScheduledScaling office-hours +270\.0 +756\.0 +14\.58\n.*not a bill/m);
    const last = JSON.parse((await week('-o', 'json')).stdout).at(-1);
    expect(last).toMatchObject({ reason: 'Savings', name: 'office-hours', cpuCoreHours: 270, memoryGiBHours: 756 });
    await expect(week('--cpu-price', '0,04')).rejects.toThrow('decimal point');
  });

  it('does not let a wave time out on workloads that were read from a cluster', async () => {
    const status = { observedGeneration: 7, replicas: 3, readyReplicas: 3 };
    const objects = example('scaling-sleep').map((each) =>
      each.apiVersion === 'apps/v1' ? { ...each, status } : each,
    );
    const lines = await updates(objects, '2027-03-01 12:00', '1d');
    expect(lines).toEqual(expect.arrayContaining(['18:00 postgres spec.replicas=0', 'Tue 06:00 web spec.replicas=3']));
  });

  it('selects the namespaces of the ApplicationSet', async () => {
    const [{ spec }] = example('argocd/sleeping-namespaces');
    const { labels } = spec.template.spec.syncPolicy.managedNamespaceMetadata;
    const objects = example('scaling-sleep').map((each) =>
      each.kind === 'Namespace' ? { ...each, metadata: { ...each.metadata, labels } } : each,
    );
    expect(await updates(objects, '2027-03-01 20:00', '1h')).toContain('20:00 web spec.replicas=0');
  });
});
