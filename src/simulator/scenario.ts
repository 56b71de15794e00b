import { CLUSTER_SCHEDULED_SCALING } from '../api/cluster-scaling.ts';
import { API_VERSION, type KubeObject, kindKey } from '../api/objects.ts';
import { SCHEDULE_OPT_OUT } from '../api/opt-out.ts';
import { isNamespace } from '../controllers/cluster-scaling/policy.ts';
import { kindsFor } from '../documents/offline-kinds.ts';
import { refusalOf, withAdmission } from './admission.ts';
import { overrideHooks, targetKindsFor } from './overrides.ts';
import { Simulation, type SimulationOptions } from './simulation.ts';
import { holdTargetsIn } from './windows.ts';

/** Removes what `kubectl get` output has from its original cluster, such as the UID, finalizers and our status. */
function detached(object: KubeObject, start: number): KubeObject {
  const { uid, generation, finalizers, deletionTimestamp, ...metadata } = object.metadata;
  const isOurs = object.apiVersion === API_VERSION;
  return {
    ...object,
    // An object that was created before the simulation starts gets generation 2. The hook then treats it as just
    // edited: intervals count from its creation, but it does not catch up on earlier slots.
    metadata: { ...metadata, generation: Date.parse(metadata.creationTimestamp ?? '') < start ? 2 : undefined },
    status: isOurs && object.kind !== SCHEDULE_OPT_OUT.kind ? undefined : object.status,
  };
}

/** The Namespace objects that the files use but do not define. A ClusterScheduledScaling needs them to select from. */
function impliedNamespaces(objects: KubeObject[]): KubeObject[] {
  if (!objects.some(({ kind }) => kind === CLUSTER_SCHEDULED_SCALING.kind)) return [];
  const targetKinds = new Set(
    targetKindsFor(objects)
      .filter(({ namespaced }) => namespaced)
      .map(kindKey),
  );
  const targets = objects.filter((object) => targetKinds.has(kindKey(object)));
  const names = new Set(targets.map(({ metadata }) => metadata.namespace || 'default'));
  for (const { metadata } of objects.filter(isNamespace)) names.delete(metadata.name);
  return [...names].map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }));
}

/**
 * A simulation of some documents, which has not run yet. One with a `creationTimestamp` after the start is applied
 * at that time, as an edit if an object of its name exists by then.
 */
export function scenarioOf(
  objects: KubeObject[],
  options: Pick<SimulationOptions, 'start' | 'settings' | 'jobDuration' | 'failing' | 'skipsIdleSyncs'>,
): Simulation {
  const targetKinds = targetKindsFor(objects);
  const simulation = new Simulation({
    ...options,
    kinds: kindsFor(objects),
    otherKinds: targetKinds,
    moreHooks: (cluster) => overrideHooks(cluster, targetKinds, refusalOf, options.settings),
  });
  simulation.writer = withAdmission(simulation.cluster);
  holdTargetsIn(simulation, targetKinds);
  for (const object of [...impliedNamespaces(objects), ...objects]) {
    const time = Date.parse(object.metadata.creationTimestamp ?? '');
    const apply = (): unknown => simulation.apply(detached(object, options.start));
    if (time > options.start) simulation.at(time, apply);
    else apply();
  }
  return simulation;
}
