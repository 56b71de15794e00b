/** Overrides beside Kubernetes' own Deployment controller, and on a kind that the operator enabled. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { installation } from '../../src/install/installation.ts';
import { formatKind } from '../../src/install/kind-list.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { SCALED_OBJECT } from '../overrides/world.ts';
import { type Cluster, openCrd, startCluster, until } from './support/index.ts';
import { deployment, override, refTo } from './support/scaling-objects.ts';

const overrideKinds = [...DEFAULT_TARGET_KINDS, SCALED_OBJECT];
let cluster: Cluster;

beforeAll(async () => {
  process.env.CRONRESOURCE_TARGET_KINDS = overrideKinds.map(formatKind).join();
  cluster = await startCluster({
    overrides: true,
    controllers: ['deployment'],
    install: () => [
      openCrd(SCALED_OBJECT.apiVersion, SCALED_OBJECT.kind, SCALED_OBJECT.plural),
      ...installation({ ...DEFAULT_SETTINGS, overrides: true, overrideKinds }),
    ],
  });
});
afterAll(() => cluster?.stop());

const when = (what, object, holds) => until(what, async () => holds(await cluster.api.get(object)));
const remove = (object) => cluster.api.delete(object).then(() => when('a deletion', object, (live) => !live));

it('restores the replicas of a Deployment that was rolled back in mid-window', async () => {
  const namespace = await cluster.namespace('rollback');
  const web = await cluster.api.create(deployment('web', { namespace }));
  const revision = (number) =>
    when(
      `revision ${number}`,
      web,
      ({ metadata }) => metadata.annotations['deployment.kubernetes.io/revision'] === number,
    );
  await revision('1');
  await cluster.kubectl(['set', 'image', 'deployment/web', 'app=app:2', '-n', namespace]);
  await revision('2');
  const parent = await cluster.api.create(
    override('peak', { targetRefs: [refTo(web)], minReplicas: 10 }, { namespace }),
  );
  await when('the floor', web, ({ spec }) => spec.replicas === 10);
  await cluster.kubectl(['rollout', 'undo', 'deployment/web', '-n', namespace]);
  await revision('3');
  await remove(parent);
  const { metadata, spec } = await cluster.api.get(web);
  expect([spec, metadata.labels, Object.keys(metadata.annotations)]).toEqual([
    web.spec,
    undefined,
    ['deployment.kubernetes.io/revision'],
  ]);
});

it('patches the custom resource of the example, and puts it back', async () => {
  const namespace = await cluster.namespace('keda');
  const example = readFileSync(
    new URL('../../manifests/examples/scaling-custom-resource.yaml', import.meta.url),
    'utf8',
  );
  await cluster.apply(example.replace('cron: "0 18 L * *"', 'scheduleType: Once\n    startTime: "2999-01-01"'), {
    namespace,
  });
  const [before] = await cluster.api.list(SCALED_OBJECT, { namespace });
  const [parent] = await cluster.api.list({ ...override('', {}), kind: 'ScheduledScaling' }, { namespace });
  await cluster.api.patch(parent, { spec: { schedule: { startTime: new Date().toISOString() } } });
  await when('the patch', before, ({ spec }) => spec.minReplicaCount === 10 && spec.cooldownPeriod === 1800);
  await remove(parent);
  await when('the restore', before, ({ metadata }) => !metadata.labels);
  const { metadata, spec } = await cluster.api.get(before);
  expect([spec, metadata.annotations]).toEqual([before.spec, before.metadata.annotations]);
});
