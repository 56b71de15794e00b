import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { REAL_METACONTROLLER, ROOT, run, sleep, startCluster, until } from './support/index.ts';
import { metacontrollerDaemon } from './support/metacontroller.ts';

const PAGE = readFileSync(join(ROOT, 'docs/performance.md'), 'utf8');
const SECTION = PAGE.slice(PAGE.indexOf('## Over 10,000 schedules'));
const [, COMMANDS] = SECTION.match(/```sh\n([\s\S]*?)```/);
const [FIRST_FLAG, SECOND_FLAG] = SECTION.match(/--target-label-selector=[^`]+/g);

// The stand-in has no label selectors.
test.runIf(REAL_METACONTROLLER)('the documented split gives each schedule to one Metacontroller', async () => {
  const cluster = await startCluster({ metacontroller: { flags: [FIRST_FLAG] } });
  onTestFinished(cluster.stop);
  const folder = join(cluster.folder, 'second');
  mkdirSync(folder);
  const second = await metacontrollerDaemon(folder, { flags: [SECOND_FLAG] }, async () =>
    cluster.kubeconfigFor(await cluster.tokenOf('metacontroller/metacontroller')),
  );
  onTestFinished(() => second.kill());
  await run('sh', ['-ec', COMMANDS], { env: { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: folder } });

  const namespace = await cluster.namespace('shards');
  const schedule = (name, labels = {}) =>
    cluster.api.create({
      apiVersion: 'cronresource.io/v1alpha1',
      kind: 'CronResource',
      metadata: { name, namespace, labels },
      spec: {
        schedule: { scheduleType: 'ImmediatelyOnce', duration: '1h' },
        template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } },
      },
    });
  const phaseOf = async (parent) => (await cluster.api.get(parent)).status?.phase;
  const runs = (parent) => until(`${parent.metadata.name} to run`, async () => (await phaseOf(parent)) === 'Active');

  // A schedule that runs shows that the first has taken up its selector.
  await runs(await schedule('warm-up'));
  const labelled = await schedule('labelled', { shard: 'b' });
  await runs(await schedule('plain'));
  expect(await phaseOf(labelled)).toBeUndefined();

  await cluster.metacontroller.kill();
  const unlabelled = await schedule('unlabelled');
  await second.start();
  await runs(labelled);
  await sleep(1000);
  expect(await phaseOf(unlabelled)).toBeUndefined();
});
