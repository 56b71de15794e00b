import { expect, it } from 'vitest';
import { resourceOverrideHook } from '../../hooks/resource-override.ts';
import { sweep } from '../../src/controllers/overrides/sweep.ts';
import { ApiError } from '../../src/kube/api-error.ts';
import { conditionOf, KINDS, object, podOf, ref, World } from './world.ts';

const HPA = 'HorizontalPodAutoscaler';
const DB = ref('StatefulSet', 'db');
const SPEC = {
  replicas: 3,
  selector: { matchLabels: { app: 'db' } },
  persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete', whenDeleted: 'Retain' },
};
const hpa = object(HPA, 'auto', { scaleTargetRef: DB, minReplicas: 3, maxReplicas: 4 });
const scaledObject = object('ScaledObject', 'auto', { scaleTargetRef: DB, minReplicaCount: 3, maxReplicaCount: 4 });

/** After each of our writes, the autoscaler and the StatefulSet controller act at once. Pods stop only when told to. */
class Database extends World {
  deletedClaims = new Set();

  constructor(...others) {
    super(object('StatefulSet', 'db', SPEC), ...others);
    this.after = () => this.runControllers();
    this.runControllers();
  }

  get spec() {
    return this.get('db', 'StatefulSet').spec;
  }

  get policy() {
    return this.spec.persistentVolumeClaimRetentionPolicy.whenScaled;
  }

  get wanted() {
    return Array.from({ length: this.spec.replicas }, (_, index) => `db-${index + (this.spec.ordinals?.start ?? 0)}`);
  }

  runControllers() {
    const autoscaler = this.objects.get(`${HPA}/auto`) ?? this.objects.get('ScaledObject/auto');
    if (autoscaler) {
      const { minReplicas, maxReplicas, minReplicaCount, maxReplicaCount } = autoscaler.spec;
      const paused = autoscaler.metadata.annotations?.['autoscaling.keda.sh/paused-replicas'];
      const raised = Math.max(this.spec.replicas, minReplicas ?? minReplicaCount);
      const replicas = Number(paused ?? Math.min(raised, maxReplicas ?? maxReplicaCount));
      if (replicas !== this.spec.replicas) this.edit('db', { spec: { replicas } }, 'StatefulSet');
    }
    const names = new Set([...this.pods.map(({ metadata }) => metadata.name), ...this.wanted]);
    this.pods = [...names].map((name) => podOf('StatefulSet/db', 'db', name));
    for (const name of names) if (this.policy === 'Delete' && !this.wanted.includes(name)) this.deletedClaims.add(name);
  }

  stopPods() {
    this.pods = this.pods.filter(({ metadata }) => this.wanted.includes(metadata.name));
  }

  async settle() {
    for (let pass = 0; pass < 4 && this.objects.has('ResourceOverride/o'); pass++) await this.sync('o');
  }
}

it.each([
  ['replicas: 0', [], { targetRefs: [DB], replicas: 0 }, 0],
  ['a ceiling', [], { targetRefs: [DB], maxReplicas: 1 }, 1],
  ['a patch of the replicas', [], { targetRefs: [DB], patch: { spec: { replicas: 1 } } }, 1],
  ['a patch of the ordinals', [], { targetRefs: [DB], patch: { spec: { ordinals: { start: 2 } } } }, 3],
  ['the end of a floor', [], { targetRefs: [DB], minReplicas: 5 }, 5],
  ['a ceiling that goes to its HPA', [hpa], { targetRefs: [DB], maxReplicas: 1 }, 1],
  ['a ceiling on its HPA alone', [hpa], { targetRefs: [ref(HPA, 'auto')], maxReplicas: 1 }, 1],
  ['the end of a floor on its HPA', [hpa], { targetRefs: [ref(HPA, 'auto')], minReplicas: 6 }, 6],
  ['a pause that goes to its ScaledObject', [scaledObject], { targetRefs: [DB], replicas: 0 }, 0],
  ['a pause of its ScaledObject alone', [scaledObject], { targetRefs: [ref('ScaledObject', 'auto')], replicas: 0 }, 0],
])('keeps the claims of a StatefulSet through %s, and restores its policy', async (_, others, spec, replicas) => {
  const world = new Database(...others);
  world.override('o', spec);
  await world.settle();
  expect([world.spec.replicas, world.policy, conditionOf(await world.sync('o')).reason]).toEqual([
    replicas,
    'Retain',
    'Applied',
  ]);
  world.delete('o');
  await world.settle();
  world.stopPods();
  await world.settle();
  expect([...world.deletedClaims]).toEqual([]);
  expect([world.policy, world.objects.has('ResourceOverride/o')]).toEqual(['Delete', false]);
  expect(world.get('db', 'StatefulSet').metadata).toEqual({ name: 'db', namespace: 'shop' });
});

it('keeps Retain while the status still counts a Pod that has gone', async () => {
  const world = new Database();
  await world.start('o', { targetRefs: [DB], minReplicas: 5 });
  await world.end('o');
  world.stopPods();
  world.edit('db', { status: { replicas: 4 } }, 'StatefulSet');
  await world.settle();
  expect(world.policy).toBe('Retain');
});

it('lets a deleted override go after waveTimeout if a Pod does not stop, and leaves Retain to the sweep', async () => {
  const world = new Database();
  await world.start('o', { targetRefs: [DB], minReplicas: 5 });
  expect((await world.end('o')).finalized).toBe(false);
  world.now += 300_000;
  const plan = await world.sync('o');
  expect([plan.finalized, conditionOf(plan).reason, world.policy]).toEqual([true, 'PodsNotStopped', 'Retain']);
  world.stopPods();
  await sweep(world.api, KINDS, world.now);
  expect([world.spec, [...world.deletedClaims]]).toEqual([SPEC, []]);
});

it('keeps the claims when the sweep puts back what a vanished override left', async () => {
  const world = new Database();
  await world.start('o', { targetRefs: [DB], minReplicas: 5 });
  world.objects.delete('ResourceOverride/o');
  for (const _ of [1, 2]) await sweep(world.api, KINDS, world.now);
  expect([world.spec.replicas, world.policy]).toEqual([3, 'Retain']);
  world.stopPods();
  await sweep(world.api, KINDS, world.now);
  expect([world.spec, [...world.deletedClaims]]).toEqual([SPEC, []]);
});

it('sets Retain again at once under a capped HPA, however often someone undoes that', async () => {
  const world = new Database(hpa);
  world.override('o', { targetRefs: [ref(HPA, 'auto')], maxReplicas: 1 });
  await world.settle();
  for (let round = 0; round < 8; round++) {
    world.edit('db', { spec: { ...SPEC, replicas: 1 } }, 'StatefulSet');
    await world.sync('o');
    expect(world.policy).toBe('Retain');
  }
});

it('does not lower an HPA while its StatefulSet refuses Retain', async () => {
  const world = new Database(hpa);
  world.before = (verb, kind) => verb === 'patch' && kind === 'StatefulSet' && Promise.reject(new ApiError(403, 'no'));
  const plan = await world.start('o', { targetRefs: [ref(HPA, 'auto')], maxReplicas: 1 });
  await world.settle();
  expect([conditionOf(plan).status, conditionOf(plan).message, world.writes]).toEqual([
    'False',
    'StatefulSet.apps/db: no',
    [],
  ]);
});

it('does not lower the HPA of a StatefulSet that it may not read', async () => {
  const world = new Database(hpa);
  world.hook = resourceOverrideHook(
    world.api,
    KINDS.filter(({ kind }) => kind === HPA),
  );
  const plan = await world.start('o', { targetRefs: [ref(HPA, 'auto')], maxReplicas: 1 });
  expect([conditionOf(plan).reason, world.writes]).toEqual(['KindNotEnabled', []]);
});

it('leaves the policy alone under an override that does not scale', async () => {
  const world = new Database();
  await world.start('o', { targetRefs: [DB], patch: { spec: { minReadySeconds: 5 } } });
  expect(world.policy).toBe('Delete');
});
