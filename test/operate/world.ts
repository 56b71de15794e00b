import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { findSchedule } from '../../src/operate/names.ts';
import { readSchedule } from '../../src/operate/reading.ts';
import { operatedCluster } from '../../src/operate/simulated-cluster.ts';
import { overrideHooks } from '../../src/simulator/overrides.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { API, at, CONFIG_MAP, JOB, named } from '../support/world.ts';
import { runVerb } from './run-verb.ts';

export const ours = (kind, name, spec, metadata = {}) => ({
  apiVersion: API,
  kind,
  metadata: { name, ...metadata },
  spec,
});

export const deployment = (name, replicas = 3) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { replicas },
});

export const nightly = (spec = {}, schedule = {}) =>
  ours('CronResource', 'nightly', { schedule: { cron: '0 2 * * *', ...schedule }, template: { state: JOB }, ...spec });

export const ALLOWED = { optOutOptions: { allowOptOut: true, maxAllowedDuration: '24h' } };

/** Asleep from 19:00 to 07:00. */
export const nights = (spec = {}) =>
  ours('ScheduledScaling', 'nights', {
    schedule: { cron: '0 19 * * *', until: '0 7 * * *' },
    replicas: 0,
    targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} }],
    ...ALLOWED,
    ...spec,
  });

/** Up from 08:00, when its gate is open for an hour, to 20:00. */
export const preview = (resources = [named(CONFIG_MAP, 'settings')], spec = {}) =>
  ours('ScheduledEnvironment', 'preview', {
    template: { resources },
    schedules: [
      { name: 'up', type: 'deploy', schedule: { cron: '0 8 * * *', scheduleWindow: '1h' } },
      { name: 'down', type: 'destroy', schedule: { cron: '0 20 * * *' }, ...ALLOWED },
    ],
    ...spec,
  });

/** A simulated cluster that has had these objects since Monday 00:00. `types` are custom kinds that it can scale. */
export async function operate(objects, until = '00:00', { types = [], ...options } = {}) {
  const targetKinds = [...DEFAULT_TARGET_KINDS, ...types];
  const simulation = new Simulation({
    start: at('00:00'),
    jobDuration: 60_000,
    moreHooks: (memory) => overrideHooks(memory, targetKinds),
    ...(types.length > 0 && { otherKinds: targetKinds }),
    ...options,
  });
  for (const object of objects) simulation.apply(object);
  await simulation.runUntil(at(until));
  const cluster = operatedCluster(simulation, types);
  return {
    simulation,
    cluster,
    /** Runs a command line, whose words are split at spaces. */
    cli: (line, ...more) => runVerb([...line.split(' '), ...more], async () => cluster),
    until: (time) => simulation.runUntil(at(time)),
    async apply(object) {
      simulation.apply(object);
      await cluster.sleep(0);
    },
    all: (kind) => simulation.cluster.all().filter((object) => object.kind === kind),
    /** A schedule and its View, as the first two arguments of most functions. */
    async read(name) {
      const schedule = await findSchedule(cluster, name, 'default');
      return [schedule, await readSchedule(cluster, schedule)];
    },
  };
}

/** A new cluster, into which a backup of this one is restored at `time`. The objects have no status and new UIDs. */
export async function restored({ simulation }, time) {
  const world = await operate([], time);
  for (const { status: _, metadata, ...rest } of simulation.cluster.all()) {
    const labels = { ...metadata.labels, 'cronresource.io/restored': 'true' };
    if (labels['controller-uid']) labels['controller-uid'] = 'old';
    world.simulation.apply({ ...rest, metadata: { name: metadata.name, annotations: metadata.annotations, labels } });
  }
  return world;
}
