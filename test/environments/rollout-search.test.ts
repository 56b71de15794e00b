/** A seeded search of waves, run-once Jobs and rollback under faults. `ROLLOUT_SEEDS=5000` plays more. */
import { expect, it } from 'vitest';
import { Random } from '../soak/random.ts';
import { configMap, deploy, destroy, KEEP, World } from './world.ts';

const SEEDS = Number(process.env.ROLLOUT_SEEDS ?? 25);
const CACHES = ['parent', 'ConfigMap', 'Job', 'EnvironmentRevision'];
const wave = (number) => ({ 'cronresource.io/wave': String(number) });
const versionOf = (object) => object && Number(object.data.version);
/** What is wrong with a version, if anything. */
const flawOf = (version) => [undefined, undefined, 'Job', undefined, 'web'][version % 5];

function templateOf(number) {
  const data = { version: String(number) };
  const annotations = { ...wave(1), 'cronresource.io/run-once': 'true' };
  const migrate = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'migrate', annotations }, data };
  const others = [configMap('data', data, KEEP), configMap(`only-${number}`, data)];
  return { resources: [configMap('db', data), migrate, configMap('web', data, wave(2)), ...others] };
}

function play(seed, met: Set<string>) {
  const random = new Random(seed);
  const rollback = random.chance(60);
  const schedules = [deploy('up', '0 * * * *'), destroy('down', '40 * * * *')];
  const world = new World({ template: templateOf(0), schedules, rollback });
  const live = (name) => world.objects.get(`${name === 'migrate' ? 'Job' : 'ConfigMap'}/${name}`);
  /** Such as `db 3`: it has worked at that version. */
  const worked = new Set<string>();
  /** The version whose migration the hook has last been shown to have succeeded. */
  let migrated: number | undefined;
  let [version, uids] = [0, 0];

  world.server = (object) => {
    const { name } = object.metadata;
    const before = world.objects.get(`${object.kind}/${name}`);
    if (object.kind === 'EnvironmentRevision') migrated = undefined;
    else if (versionOf(before) !== versionOf(object)) {
      const earlier = { migrate: 'db', web: 'migrate' }[name];
      if (earlier)
        expect(worked, `${name} ${versionOf(object)} is out of turn`).toContain(`${earlier} ${versionOf(object)}`);
      if (name === 'migrate')
        expect([before, versionOf(object) === migrated], 'a migration runs again').toEqual([undefined, false]);
      object.metadata.generation = (before?.metadata.generation ?? 0) + 1;
      object.status ??= { observedGeneration: 0 };
    }
    object.metadata.uid ??= `${++uids}`;
    return object;
  };
  function work(name) {
    const object = live(name);
    if (!object) return;
    const isFlawed = flawOf(versionOf(object)) === (name === 'migrate' ? 'Job' : name);
    const type = name === 'migrate' ? (isFlawed ? 'Failed' : 'Complete') : isFlawed ? 'Stalled' : 'Ready';
    object.status = { observedGeneration: object.metadata.generation, conditions: [{ type, status: 'True' }] };
    if (!isFlawed) worked.add(`${name} ${versionOf(object)}`);
  }
  const workAll = () => [...world.names(), 'migrate'].forEach(work);

  const snapshot = () => structuredClone({ parent: world.parent, objects: [...world.objects.values()] });
  const history = [snapshot()];
  const seen = Object.fromEntries(CACHES.map((cache) => [cache, 0]));
  function faultySync() {
    for (const cache of CACHES) seen[cache] = Math.max(seen[cache], history.length - 1 - random.pick(0, 0, 0, 1, 4));
    const hidden = random.maybe(6, () => random.pick(/./, /Job/, /Revision/, /ConfigMap/));
    const children = CACHES.flatMap((cache) =>
      history[seen[cache]].objects.filter(({ kind }) => kind === cache && !hidden?.test(kind)),
    );
    const shown = (name) => children.find(({ metadata }) => metadata.name === name);
    const { parent } = history[seen.parent];
    const [writes, { spec, metadata }] = [world.writes.length, world.parent];
    world.sync({ parent, children, skew: random.int(-2000, 2000), loseStatus: random.chance(15) });
    Object.assign(world.parent, { spec, metadata });
    if (world.writes.slice(writes).includes('delete ConfigMap/db'))
      expect(shown('web'), 'db goes before web').toBeUndefined();
    if (parent.status?.completedJobs && parent.status.appliedRevision === world.status.appliedRevision) {
      migrated = shown('migrate')?.status.conditions?.[0].type === 'Complete' ? versionOf(shown('migrate')) : migrated;
    }
    met.add(world.status?.conditions[0].reason);
  }

  for (let step = 0; step < 150; step++) {
    random.weighted<unknown>([
      [60, faultySync],
      [25, workAll],
      [4, () => work(random.pick('db', 'migrate', 'web'))],
      [3, () => world.edit({ template: templateOf(++version) })],
      [2, () => Object.assign(world, { now: world.now + random.pick(1, 31, 1200, 1200) * 1000 })],
      [1, () => world.objects.delete(`ConfigMap/${random.pick('db', 'web')}`)],
      [1, () => world.redeploy(String(step))],
      [
        2,
        () =>
          Object.assign(world, {
            refused: new Set(random.maybe(40, () => [random.pick('ConfigMap/db', 'Job/migrate')])),
          }),
      ],
    ]);
    history.push(snapshot());
  }

  world.refused.clear();
  world.now = (Math.ceil(world.now / 3_600_000) + 1) * 3_600_000 + 60_000;
  for (let round = 0; round < 10; round++) world.settle() && workAll();
  world.flush();
  const { ready, status } = world;
  const [db, web] = [versionOf(live('db')), versionOf(live('web'))];
  const goesBack = flawOf(version) && rollback && status.healthyRevision;
  met.add(`at rest ${ready.reason}`);
  expect(world.healthy.status).toBe(flawOf(version) && !goesBack ? 'False' : 'True');
  if (goesBack)
    expect([ready.reason, db, flawOf(web), world.names()]).toEqual([
      'RolledBack',
      web,
      undefined,
      ['data', 'db', `only-${web}`, 'web'],
    ]);
  else if (flawOf(version) === 'Job')
    expect([ready.reason, db, web === version]).toEqual(['RolloutFailed', version, false]);
  else
    expect([ready.reason, db, web, world.names()]).toEqual([
      flawOf(version) ? 'RolloutFailed' : 'Deployed',
      version,
      version,
      ['data', 'db', `only-${web}`, 'web'],
    ]);
  expect(world.names('EnvironmentRevision').length).toBeLessThanOrEqual(flawOf(version) ? 2 : 1);
  expect(live('data').metadata.uid, 'what is kept is made again').toBe(
    history.flatMap(({ objects }) => objects).find(({ metadata }) => metadata.name === 'data')?.metadata.uid ??
      live('data').metadata.uid,
  );
}

it('keeps the order of waves, runs a migration once, and settles where it should', {
  timeout: 60_000 + SEEDS * 1000,
}, () => {
  const met = new Set<string>();
  for (let seed = 0; seed < SEEDS; seed++) {
    try {
      play(seed, met);
    } catch (cause) {
      throw new Error(`Seed ${seed} fails`, { cause });
    }
  }
  expect([...met]).toEqual(
    expect.arrayContaining(['Destroyed', 'at rest Deployed', 'at rest RolledBack', 'at rest RolloutFailed']),
  );
});
