/** Metacontroller adopts an object that has no controller, once its `controller-uid` label is the UID of a parent. */
import { POLICY_LABEL } from '../../api/cluster-scaling.ts';
import { ENVIRONMENT_REVISION } from '../../api/environment-revision.ts';
import { CONTROLLER_UID_LABEL, isKeptAlways, keepOf, PARENT_LABEL, RUN_LABEL } from '../../api/markers.ts';
import { type JsonMap, type KubeObject, type OwnerReference, objectKey, valueAt } from '../../api/objects.ts';
import { SCHEDULED_SCALING } from '../../api/scaling.ts';
import { contentOf } from '../../controllers/environments/rendering.ts';
import { isTaskJob } from '../../controllers/environments/workflow-jobs.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { claimsOwnedBy, disowningPatch, keepsItsClaims, retentionPatch } from '../../template/claims.ts';
import { availableNamespaceOwner, namespaceOwnerNames, namespaceOwnerOf } from '../../template/keep-always.ts';
import { mergeOver } from '../../template/merge.ts';
import { parentLabel } from '../../template/names.ts';
import { type Cluster, NAMESPACES, ourType, type Type, type Write } from '../cluster.ts';
import { OperateError } from '../errors.ts';
import { OVERRIDES, Reading, readByLabel, typesNamed } from '../reading.ts';
import { wantedRevision, withLiveObject } from '../revision.ts';
import {
  environmentStatus,
  isClusterScaling,
  isCron,
  isEnvironment,
  isMaintenanceWindow,
  type Schedule,
  titleOf,
} from '../schedules.ts';
import { controllerOf } from '../view.ts';
import { waitFor } from '../waiting.ts';
import { type Action, patchOf, usageError } from './action.ts';
import { HELM_KEEP, protectFromUninstall, releaseOf } from './helm-release.ts';

const CLAIMS: Type = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  plural: 'persistentvolumeclaims',
  namespaced: true,
};

export type Adoption = Action & { objects: string[] };

/** A CronResource and an environment may share a name, and so the label that names the parent. */
function isOfItsKind(schedule: Schedule, object: KubeObject): boolean {
  const isEnvironments = contentOf(object) !== undefined || isTaskJob(object);
  return isEnvironment(schedule)
    ? isEnvironments
    : !isEnvironments && object.metadata.labels?.[RUN_LABEL] !== undefined;
}

/**
 * The objects that an earlier parent of this name created: those restored from a backup, and those with `keep: Always`.
 */
async function formerObjects(reading: Reading, schedule: Schedule): Promise<KubeObject[]> {
  const { name, namespace } = schedule.metadata;
  const scope = { namespace, labelSelector: `${PARENT_LABEL}=${parentLabel(name)}` };
  if (isClusterScaling(schedule)) {
    return reading.list(ourType(SCHEDULED_SCALING), {
      labelSelector: POLICY_LABEL,
      fieldSelector: `metadata.name=${name}`,
    });
  }
  if (!isCron(schedule) && !isEnvironment(schedule)) return reading.list(OVERRIDES, scope);
  const objects = (await readByLabel(reading, schedule, scope.labelSelector)).filter((object) =>
    isOfItsKind(schedule, object),
  );
  // Few users may read revisions. That is harmless, because an environment without its old revision creates a new one.
  return isEnvironment(schedule)
    ? [...(await reading.list(ourType(ENVIRONMENT_REVISION), scope, true)), ...objects]
    : objects;
}

function notesOnAdoption(schedule: Schedule, objects: KubeObject[]): string[] {
  if (isCron(schedule)) return ['Each object is deleted when its run would have ended, unless it is kept.'];
  if (!isEnvironment(schedule)) return [];
  // A typical one is the migration that Helm ran for the previous version.
  const ranElsewhere = objects.filter((object) => finishOf(object) && !isOfItsKind(schedule, object));
  return [
    'From now on they follow the template, and unless they are kept, are destroyed with the environment and are deleted with it.',
    ...(environmentStatus(schedule).exists === false ? ['The environment is destroyed at present.'] : []),
    ...ranElsewhere.map(
      (object) =>
        `${objectKey(object, schedule.metadata.namespace)} has finished, and will count as having run for this revision. If it has to run again, delete it before you adopt.`,
    ),
  ];
}

/** Whether the template asks for an object to be deleted, where the object has no annotation on that itself. */
const isDiscarded = (object: KubeObject, manifest: KubeObject | undefined): boolean =>
  manifest !== undefined && keepOf(manifest) === 'false' && keepOf(object) === undefined;

/** Undefined if the user may not read the Namespace. The hook then adds the second owner at its next sync. */
async function findKeeper(cluster: Cluster, schedule: Schedule): Promise<OwnerReference | undefined> {
  const reading = new Reading(cluster);
  const namespaces = await Promise.all(
    namespaceOwnerNames(schedule).map((name) => reading.get(NAMESPACES, undefined, name)),
  );
  return availableNamespaceOwner({
    parent: schedule,
    related: namespaces.filter((namespace) => namespace !== undefined),
  });
}

/**
 * The write that hands an object over also protects its data. Otherwise the schedule could be deleted after it has
 * become the only owner, and before the hook has answered.
 */
function adoptionPatch(
  schedule: Schedule,
  object: KubeObject,
  manifest: KubeObject | undefined,
  keeper: OwnerReference | undefined,
): JsonMap {
  const mayKeep = !isDiscarded(object, manifest);
  const lasts = mayKeep && (isKeptAlways(object) || (manifest !== undefined && isKeptAlways(manifest)));
  const added = keeper && lasts && !namespaceOwnerOf(object) ? [keeper] : [];
  const others = object.metadata.ownerReferences?.filter(({ controller }) => !controller) ?? [];
  const metadata = {
    labels: { [CONTROLLER_UID_LABEL]: schedule.metadata.uid },
    ...((controllerOf(object) || added.length > 0) && { ownerReferences: [...others, ...added] }),
    // `helm upgrade` reads this on the live object before it deletes one that has left the chart.
    ...(releaseOf(object) && { annotations: HELM_KEEP }),
  };
  return mergeOver({ metadata }, (mayKeep && retentionPatch(object)) || {}) as JsonMap;
}

/** Takes each StatefulSet off the owners of its claims. Its controller does that only for claims that have a Pod. */
async function releaseClaims(cluster: Cluster, objects: KubeObject[]): Promise<Write[]> {
  const writes = objects.filter(keepsItsClaims).map(async (set) => {
    const claims = await new Reading(cluster).list(CLAIMS, { namespace: set.metadata.namespace });
    return claimsOwnedBy(set, claims).map((claim) => patchOf(claim, disowningPatch(claim, set), CLAIMS));
  });
  return (await Promise.all(writes)).flat();
}

export async function planAdoption(cluster: Cluster, schedule: Schedule): Promise<Adoption> {
  if (isMaintenanceWindow(schedule)) throw usageError(schedule, 'has no objects');
  const { namespace, uid } = schedule.metadata;
  const keyOf = (object: KubeObject): string => objectKey(object, namespace);
  const reading = new Reading(cluster);
  const manifests = isEnvironment(schedule) ? (await wantedRevision(cluster, schedule)).objects : [];
  const [former, named] = await Promise.all([
    formerObjects(reading, schedule),
    Promise.all(manifests.map((manifest) => withLiveObject(cluster, manifest))),
  ]);
  // If only some objects were adopted, the schedule would create the others a second time.
  if (reading.gaps[0]) throw new OperateError('Forbidden', reading.gaps[0]);
  const found = new Map(
    [...former, ...named.flatMap(({ live }) => live ?? [])].map((object) => [keyOf(object), object]),
  );
  const strangers = [...found.values()].filter(
    (object) => controllerOf(object)?.uid !== uid && !object.metadata.deletionTimestamp,
  );
  const isFree = (object: KubeObject): boolean => {
    const { kind = schedule.kind, name = schedule.metadata.name } = controllerOf(object) ?? {};
    return kind === schedule.kind && name === schedule.metadata.name;
  };
  const free = strangers.filter(isFree);
  const wanted = new Map(manifests.map((manifest) => [keyOf(manifest), manifest]));
  const keeper = await findKeeper(cluster, schedule);
  const writes = free.map(async (object) => {
    const [type] = await typesNamed(cluster, [object]);
    return patchOf(object, adoptionPatch(schedule, object, wanted.get(keyOf(object)), keeper), type as Type);
  });
  const keeping = free.filter((object) => !isDiscarded(object, wanted.get(keyOf(object))));
  // Also for objects that were adopted earlier, whose release may still be installed.
  const releases = await protectFromUninstall(cluster, [...found.values()].filter(isFree));
  const taken = strangers
    .filter((object) => !isFree(object))
    .map(
      (object) =>
        `${keyOf(object)} is left alone: ${controllerOf(object)?.kind} ${controllerOf(object)?.name} controls it.`,
    );
  return {
    title: `Hand over to ${titleOf(schedule)}`,
    objects: free.map(keyOf),
    writes: [...releases.writes, ...(await Promise.all(writes)), ...(await releaseClaims(cluster, keeping))],
    schedule,
    notes: [
      ...(free.length > 0
        ? [...free.map((object) => `Takes over ${keyOf(object)}`), ...notesOnAdoption(schedule, free)]
        : ['There is nothing to take over.']),
      ...releases.notes,
      ...taken,
    ],
  };
}

/** Waits until each object is controlled by the schedule or has been deleted. */
export async function waitForAdoption(
  cluster: Cluster,
  schedule: Schedule,
  { writes }: Adoption,
  limit: number,
): Promise<void> {
  let left = writes.filter((write) => write.verb === 'patch' && valueAt(write.patch, ['metadata', 'labels']));
  await waitFor(cluster, schedule, 'the adoption', limit, async () => {
    const objects = await Promise.all(left.map(({ type, place }) => cluster.get(type, place)));
    left = left.filter((_, index) => objects[index] && controllerOf(objects[index])?.uid !== schedule.metadata.uid);
    return left.length === 0 || undefined;
  });
}
