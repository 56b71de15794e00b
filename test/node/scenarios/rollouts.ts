import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { helm } from '../support/chart.ts';
import { conditionOf } from '../support/history.ts';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { MISSING_IMAGE, ours, refTo, server, sleepSchedule, WAKE, workload } from '../support/objects.ts';

/** A working Pod gets Kubernetes' default deadline, so that a busy machine does not make it fail. */
const working = (version) =>
  workload(
    'Deployment',
    'web',
    { ...server(), env: [{ name: 'VERSION', value: version }] },
    { progressDeadlineSeconds: 600 },
  );
const broken = workload('Deployment', 'web', { ...server(), image: MISSING_IMAGE }, { progressDeadlineSeconds: 20 });
const specOf = (deployment) => ({ rollback: true, template: { resources: [deployment] } });

/** An environment whose first revision has become healthy. */
async function healthyShop(namespace) {
  const shop = await namespace.create(ours('ScheduledEnvironment', 'shop', specOf(working('1'))));
  return {
    shop,
    firstRevision: await namespace.waitForStatus(shop, 'a healthy revision', (status) => status.healthyRevision),
  };
}

async function expectRollback(namespace, shop, revision, version) {
  await namespace.waitForCondition(shop, 'Ready', 'False', 'RolledBack');
  await waitFor(
    'the Deployment to be put back',
    async () => (await namespace.get(broken)).spec.template.spec.containers[0].image !== MISSING_IMAGE,
  );
  // This fails for as long as the Deployment still shows the broken revision's ProgressDeadlineExceeded.
  await waitFor('the rollback to finish', () =>
    namespace
      .kubectl('rollout', 'status', 'deployment/web', '--watch=false')
      .then((text) => text.includes('successfully')),
  );
  expect(await namespace.kubectl('exec', 'deployment/web', '--', 'sh', '-c', 'echo $VERSION')).toBe(`${version}\n`);
  expect((await namespace.get(shop)).status.healthyRevision).toEqual(revision);
}

/** Writes a chart that holds an environment with the Deployment, and returns its folder. */
function chartOf(deployment, context) {
  const chart = mkdtempSync(join(tmpdir(), 'cronresource-'));
  context.onTestFinished(() => rmSync(chart, { recursive: true }));
  const shop = ours('ScheduledEnvironment', 'shop', { template: { resources: [deployment] } });
  mkdirSync(join(chart, 'templates'));
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
  writeFileSync(join(chart, 'templates/shop.yaml'), JSON.stringify(shop, null, 2));
  return chart;
}

describe.concurrent('an environment', () => {
  test('rolls out a new revision, and rolls a broken one back to it', async (context) => {
    const namespace = await createNamespace('rollback', context);
    const { shop, firstRevision } = await healthyShop(namespace);

    await namespace.patch(shop, { spec: specOf(working('2')) });
    const secondRevision = await namespace.waitForStatus(
      shop,
      'a second healthy revision',
      ({ healthyRevision }) => healthyRevision !== firstRevision && healthyRevision,
    );
    await namespace.waitForStop('web');

    await namespace.patch(shop, { spec: specOf(broken) });
    await expectRollback(namespace, shop, secondRevision, '2');
  });

  test('rolls back in the morning when a broken image rolled out while it was asleep', async (context) => {
    const namespace = await createNamespace('rollback-asleep', context);
    const { shop, firstRevision } = await healthyShop(namespace);
    const night = await namespace.create(sleepSchedule([refTo(broken)]));
    await namespace.waitForStop('web');

    const { metadata } = await namespace.patch(shop, { spec: specOf(broken) });
    await waitFor('the broken image to roll out to no Pods', async () => {
      const { metadata, spec, status } = await namespace.get(broken);
      return (
        spec.template.spec.containers[0].image === MISSING_IMAGE && status.observedGeneration === metadata.generation
      );
    });
    await namespace.waitForStatus(
      shop,
      'the new generation',
      (status) => status.observedGeneration === metadata.generation,
    );

    await namespace.patch(night, WAKE);
    await expectRollback(namespace, shop, firstRevision, '1');
  });

  test('makes `helm install --wait` wait for its Pods', async (context) => {
    const namespace = await createNamespace('helm-ready', context);
    const web = workload('Deployment', 'web', server({ startup: 10 }));

    await helm(namespace.name, 'install', 'shop', chartOf(web, context), '--wait');
    expect((await namespace.get(web)).status.availableReplicas).toBe(1);
  });

  test('is Stalled past a progress deadline, and makes `helm install --wait` fail', async (context) => {
    const namespace = await createNamespace('helm-stalled', context);

    await expect(helm(namespace.name, 'install', 'shop', chartOf(broken, context), '--wait')).rejects.toThrow(
      /status: Failed/,
    );
    const shop = await namespace.get(ours('ScheduledEnvironment', 'shop', {}));
    expect([conditionOf(shop, 'Ready'), conditionOf(shop, 'Stalled')]).toMatchObject([
      { status: 'False' },
      { status: 'True' },
    ]);
  });
});
