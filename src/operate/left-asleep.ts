/** What `wake` without a name does not wake, although it is or may be asleep. */
import { SCHEDULED_ENVIRONMENT } from '../api/environment.ts';
import { groupOf, type KubeObject, valueAt } from '../api/objects.ts';
import type { Effect } from '../api/override.ts';
import { entriesOf, stopsTargets, valuesOf } from '../api/override-values.ts';
import { SCHEDULED_SCALING } from '../api/scaling.ts';
import { isBuiltIn } from '../controllers/overrides/scalers.ts';
import { conditionOf } from '../kube/conditions.ts';
import type { Cluster } from './cluster.ts';
import { adviceOnOwnOverride } from './override-advice.ts';
import { listOverrides, type Namespaces } from './reading.ts';
import { commandFor, isScaling, reducesCapacity, runStatus, type Schedule, titleOf } from './schedules.ts';
import { controllerOf, type View } from './view.ts';

/** A patch on the objects of these tools pauses rollouts, and stops no Pod. */
const GITOPS_GROUPS = /(^|\.)(fluxcd\.io|argoproj\.io|fleet\.cattle\.io)$/;

/** The kind of an operator's object that a spec only patches. Nothing tells us whether such a patch stops its Pods. */
function patchedOperatorKind(spec: unknown): string | undefined {
  return entriesOf(spec).find((entry) => {
    const { patch, patchText, replicas, minReplicas } = valuesOf(spec as Effect, entry);
    const isOperators = !isBuiltIn(entry) && !GITOPS_GROUPS.test(groupOf(entry.apiVersion));
    return isOperators && (patch ?? patchText) !== undefined && (replicas ?? minReplicas) === undefined;
  })?.kind;
}

const hasTargets = (override: KubeObject): boolean => valueAt(override, ['status', 'targets']) !== 0;

function ofSchedule(schedule: Schedule, view: View): string[] {
  if (!isScaling(schedule) || reducesCapacity(schedule) || runStatus(schedule).phase !== 'Active') return [];
  const kind = view.overridesOf(schedule).every(hasTargets) && patchedOperatorKind(schedule.spec);
  return kind
    ? [`${titleOf(schedule)} patches ${kind} objects. If that keeps them asleep, run ${commandFor('wake', schedule)}`]
    : [];
}

function ofOverride(override: KubeObject, view: View): string[] {
  const isOver = override.metadata.deletionTimestamp || conditionOf(override)?.reason === 'Ended';
  if (controllerOf(override) || isOver || !hasTargets(override) || !stopsTargets(override.spec)) return [];
  return [
    `${titleOf(override)} keeps its targets asleep, and has no schedule to opt out of. ${adviceOnOwnOverride(override, view)}`,
  ];
}

const ofHiddenKind = (kind: string): string =>
  `You are not allowed to list ${kind} objects, and one of them could be keeping workloads asleep. Ask someone who can list them to run this command`;

/**
 * A sentence for each schedule or override, with the command that wakes its targets, and for each kind of them that the
 * user may not list.
 */
export async function leftAsleep(
  cluster: Cluster,
  view: View,
  wanted: Namespaces,
  labelSelector?: string,
): Promise<string[]> {
  const overrides = await listOverrides(cluster, wanted, labelSelector);
  const hiddenSchedules = [SCHEDULED_SCALING.kind, SCHEDULED_ENVIRONMENT.kind].filter((kind) => view.hidden.has(kind));
  return [
    ...view.schedules.flatMap((schedule) => ofSchedule(schedule, view)),
    ...overrides.objects.flatMap((override) => ofOverride(override, view)),
    ...overrides.gaps,
    ...[...hiddenSchedules, ...overrides.hidden].map(ofHiddenKind),
  ];
}
