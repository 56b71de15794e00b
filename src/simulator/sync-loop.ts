/** One sync of a CompositeController, step for step as Metacontroller does it, over any cluster. */
import type { HookRequest, ObjectGroups, SyncAnswer } from '../../hooks/protocol.ts';
import type { ChildKind } from '../api/child-kinds.ts';
import { canonicalJson } from '../api/hash.ts';
import { type LabelSelector, selectsLabels } from '../api/label-selector.ts';
import { CONTROLLER_UID_LABEL, LAST_APPLIED_ANNOTATION } from '../api/markers.ts';
import { type JsonMap, type KubeObject, kindKey, type OwnerReference, objectKey } from '../api/objects.ts';
import type { RelatedRule } from '../api/planning.ts';
import type { CompositeController } from '../install/controllers.ts';
import { threeWayMerge } from './three-way-merge.ts';

type Awaitable<T> = T | Promise<T>;

/** What the watches have seen so far, which may be stale. */
export interface ClusterCache {
  /** Throws for a resource that the cluster does not have. */
  kindOf(apiVersion: string, plural: string): ChildKind;
  list(kind: ChildKind, namespace?: string): KubeObject[];
}

/** The API server. A refusal is an error with the HTTP status in `status`. */
export interface ClusterWriter {
  get(object: KubeObject): Awaitable<KubeObject | undefined>;
  create(object: KubeObject): Awaitable<unknown>;
  /** Guarded by `metadata.resourceVersion`. Returns what is stored. */
  update(object: KubeObject): Awaitable<KubeObject>;
  updateStatus(object: KubeObject): Awaitable<unknown>;
  /** Guarded by `metadata.uid`, with background propagation. */
  delete(object: KubeObject): Awaitable<unknown>;
}

export interface SyncJob {
  controller: CompositeController;
  /** From the cache. */
  parent: KubeObject;
  /** The answer of the customize hook. */
  rules: RelatedRule[];
  cache: ClusterCache;
  writer: ClusterWriter;
  /** The sync hook, or the finalize hook if the request is `finalizing`. If it throws, so does the sync. */
  callHook(request: HookRequest): Awaitable<SyncAnswer>;
}

export interface SyncResult {
  resyncAfterSeconds: number;
  /** Writes that were refused. Metacontroller then syncs again, with a back-off. */
  errors: Error[];
}

export function ownerUid({ metadata }: KubeObject): string | undefined {
  return metadata.ownerReferences?.find((owner) => owner.controller)?.uid;
}

/** The UID of the parent that is synced when the object changes: its owner, or the parent that would adopt it. */
export function claimantUid(object: KubeObject): string | undefined {
  return ownerUid(object) ?? object.metadata.labels?.[CONTROLLER_UID_LABEL];
}

export function ruleMatches(rule: RelatedRule, kind: ChildKind, object: KubeObject): boolean {
  const { name, namespace, labels } = object.metadata;
  return (
    object.kind === kind.kind &&
    object.apiVersion === kind.apiVersion &&
    (!rule.namespace || !kind.namespaced || rule.namespace === namespace) &&
    (!rule.names?.length || rule.names.includes(name)) &&
    selectsLabels((rule.labelSelector ?? {}) as LabelSelector, labels)
  );
}

function addGroup(groups: ObjectGroups, kind: ChildKind, objects: KubeObject[]): void {
  const group = groups[kindKey(kind)] ?? {};
  groups[kindKey(kind)] = group;
  for (const object of objects) {
    const { name, namespace } = object.metadata;
    group[namespace ? `${namespace}/${name}` : name] = object;
  }
}

function withLastApplied(object: KubeObject, applied: KubeObject): KubeObject {
  const annotations = { ...object.metadata.annotations, [LAST_APPLIED_ANNOTATION]: canonicalJson(applied) };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

function controllerReference({ apiVersion, kind, metadata: { name, uid = '' } }: KubeObject): OwnerReference {
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

/** The parent's children among `objects`. Adopts those that have the parent's label and no owner. */
async function claim({ writer }: SyncJob, parent: KubeObject, objects: KubeObject[]): Promise<KubeObject[]> {
  const { uid, deletionTimestamp } = parent.metadata;
  const claimed: KubeObject[] = [];
  for (const object of objects.filter((one) => claimantUid(one) === uid)) {
    if (ownerUid(object) === undefined) {
      const fresh = deletionTimestamp || object.metadata.deletionTimestamp ? undefined : await writer.get(object);
      if (!fresh || fresh.metadata.uid !== object.metadata.uid) continue;
      const others = (fresh.metadata.ownerReferences ?? []).filter((owner) => owner.uid !== uid);
      const ownerReferences = [...others, controllerReference(parent)];
      await writer.update({ ...fresh, metadata: { ...fresh.metadata, ownerReferences } });
    }
    // The hook gets the cached copy, so an object that was just adopted still appears without its owner.
    claimed.push(object);
  }
  return claimed;
}

function applyChild(
  { writer }: SyncJob,
  parent: KubeObject,
  wanted: KubeObject,
  live: KubeObject | undefined,
  inPlace: boolean,
): Awaitable<unknown> {
  if (!live) {
    const child = withLastApplied(wanted, wanted);
    child.metadata.ownerReferences = [...(wanted.metadata.ownerReferences ?? []), controllerReference(parent)];
    return writer.create(child);
  }
  if (!inPlace || live.metadata.deletionTimestamp) return undefined;
  const lastApplied: unknown = JSON.parse(live.metadata.annotations?.[LAST_APPLIED_ANNOTATION] ?? '{}');
  const merged = withLastApplied(
    { ...(threeWayMerge(live, lastApplied, wanted) as KubeObject), status: live.status },
    wanted,
  );
  return canonicalJson(merged) === canonicalJson(live) ? undefined : writer.update(merged);
}

/** Metacontroller ignores these errors (not found, already exists, conflict), because a watch event will follow. */
const IGNORED_STATUSES = [404, 409];

async function setFinalizer(
  { writer, controller }: SyncJob,
  parent: KubeObject,
  present: boolean,
): Promise<KubeObject> {
  const finalizer = `metacontroller.io/compositecontroller-${controller.metadata.name}`;
  if ((parent.metadata.finalizers ?? []).includes(finalizer) === present) return parent;
  const fresh = await writer.get(parent);
  if (!fresh || fresh.metadata.uid !== parent.metadata.uid || (present && fresh.metadata.deletionTimestamp))
    return parent;
  const others = (fresh.metadata.finalizers ?? []).filter((other) => other !== finalizer);
  return writer.update({
    ...fresh,
    metadata: { ...fresh.metadata, finalizers: present ? [...others, finalizer] : others },
  });
}

export async function syncParent(job: SyncJob): Promise<SyncResult> {
  const { controller, cache, writer } = job;
  const finalizes = controller.spec.hooks.finalize !== undefined;
  const parent = finalizes ? await setFinalizer(job, job.parent, true) : job.parent;
  const { uid, namespace, generation, deletionTimestamp } = parent.metadata;

  const children: ObjectGroups = {};
  const observed = new Map<string, KubeObject>();
  const inPlace = new Set<string>();
  for (const { apiVersion, resource, updateStrategy } of controller.spec.childResources) {
    const kind = cache.kindOf(apiVersion, resource);
    const owned = await claim(job, parent, cache.list(kind, namespace));
    addGroup(children, kind, owned);
    for (const object of owned) observed.set(objectKey(object), object);
    if (updateStrategy.method === 'InPlace') inPlace.add(kindKey(kind));
  }
  const related: ObjectGroups = {};
  for (const rule of job.rules) {
    const kind = cache.kindOf(rule.apiVersion, rule.resource);
    addGroup(
      related,
      kind,
      cache
        .list(kind, kind.namespaced ? rule.namespace : undefined)
        .filter((object) => ruleMatches(rule, kind, object)),
    );
  }

  const answer = await job.callHook({
    controller,
    parent,
    children,
    related,
    finalizing: finalizes && Boolean(deletionTimestamp),
  });
  if (answer.finalized) await setFinalizer(job, parent, false);
  const desired = new Map<string, KubeObject>();
  for (const child of answer.children) {
    const labels = { [CONTROLLER_UID_LABEL]: uid ?? '', ...child.metadata.labels };
    const placed = { ...child, metadata: { ...(namespace && { namespace }), ...child.metadata, labels } };
    desired.set(objectKey(placed), placed);
  }

  const errors: Error[] = [];
  const attempt = async (write: () => Awaitable<unknown>, ignored = IGNORED_STATUSES): Promise<void> => {
    try {
      await write();
    } catch (error) {
      if (!ignored.includes((error as { status?: number }).status ?? 0)) errors.push(error as Error);
    }
  };
  if (!deletionTimestamp || finalizes) {
    for (const [key, live] of observed) {
      if (!desired.has(key) && !live.metadata.deletionTimestamp) await attempt(() => writer.delete(live));
    }
    for (const [key, wanted] of desired) {
      const live = observed.get(key);
      // A create whose namespace is missing is answered 404, and is tried again.
      await attempt(
        () => applyChild(job, parent, wanted, live, inPlace.has(kindKey(wanted))),
        live ? IGNORED_STATUSES : [409],
      );
    }
  }
  // The status is overwritten, however stale the parent that it was made from.
  const status = { ...(answer.status as JsonMap), observedGeneration: generation };
  await attempt(async () => {
    const fresh = await writer.get(parent);
    if (!fresh || fresh.metadata.uid !== uid || canonicalJson(fresh.status) === canonicalJson(status)) return;
    await writer.updateStatus({ ...fresh, status });
  });
  return { resyncAfterSeconds: answer.resyncAfterSeconds, errors };
}
