import { operatedCluster } from '../../src/operate/simulated-cluster.ts';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { formatTime } from '../../src/time/instants.ts';
import { runVerb } from '../operate/run-verb.ts';
import { API, at, short } from '../support/world.ts';

export const RELEASE = { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease' };
export const ALL_RELEASES = { ...RELEASE, labelSelector: {} };

export const release = (name = 'shop', metadata = {}, spec = {}) => ({
  ...RELEASE,
  metadata: { name, namespace: 'default', ...metadata },
  spec: { interval: '1m', ...spec },
});

export const ours = (kind, name, spec) => ({ apiVersion: API, kind, metadata: { name }, spec });

/** A window for all HelmReleases, which without `cron` has no schedule. */
export const window = (name, cron, spec = {}, schedule = {}) =>
  ours('MaintenanceWindow', name, {
    ...(cron && { schedule: { cron, scheduleWindow: '2h', ...schedule } }),
    targetRefs: [ALL_RELEASES],
    ...spec,
  });

/** A simulated cluster that gets these objects on Monday, 1 March 2027, at noon. */
export async function world(...objects) {
  const simulation = scenarioOf(objects, { start: at('12:00'), skipsIdleSyncs: true });
  const { cluster } = simulation;
  const changes = [];
  cluster.watch(({ before, after }) => {
    if (after?.kind !== RELEASE.kind || Boolean(before?.spec.suspend) === Boolean(after.spec.suspend)) return;
    const verb = after.spec.suspend ? 'pause' : 'resume';
    changes.push(`${short(formatTime(simulation.now))} ${verb} ${after.metadata.name}`);
  });
  const operated = operatedCluster(simulation, [{ ...RELEASE, plural: 'helmreleases', namespaced: true }]);
  await simulation.runUntil(simulation.now);
  return {
    simulation,
    operated,
    /** Runs until `time`, and returns each pause and resume since the last call. */
    async until(time) {
      await simulation.runUntil(at(time));
      return changes.splice(0);
    },
    get: (object) => cluster.get(object),
    apply: (object) => simulation.apply(object),
    remove: (object) => cluster.delete(object),
    cli: (line, ...more) => runVerb([...line.split(' '), ...more], async () => operated),
  };
}
