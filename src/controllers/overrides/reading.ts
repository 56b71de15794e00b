/**
 * Reads what a sync needs, at a cost that depends on its own targets and not on the size of the namespace. The watch
 * cache tells which objects matter. Each is taken from the cache if that has caught up with the override's status, and
 * is otherwise read from the API server. A kind without a watch is listed in full.
 */
import type { ChildKind } from '../../api/child-kinds.ts';
import { type KubeObject, objectKey } from '../../api/objects.ts';
import { namesOf, type TargetRef } from '../../api/override.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { ApiError } from '../../kube/api-error.ts';
import { OVERRIDE_KIND, type OverrideApi } from './api.ts';
import { refersTo } from './claims.ts';
import { compileOverride } from './compile.ts';
import { targetWithRecordCopies } from './record-copy.ts';
import { hasScaledDown, isRetained, sameOrdinals } from './retention.ts';
import { groupKind, isBuiltIn, STATEFUL_SET } from './scalers.ts';
import { autoscalersAmong, type Override, overrideOf, type Snapshot } from './snapshot.ts';
import { holds, isReachable, scaledKey, type Target, type TargetKind, targetOf } from './target.ts';
import { revisionOf } from './tracking.ts';

/**
 * What a sync is about. It comes from the hook's request and is not trusted: it only decides which objects are read.
 */
export interface ReadScope {
  override?: Override['stored'];
  /** Objects that may be targets, whether or not a watch has shown them. */
  objects: readonly KubeObject[];
}

/** One list is cheaper than many gets, as long as it returns at most this many times the objects that are wanted. */
const LIST_FACTOR = 4;

function memoized<Value>(compute: (object: KubeObject, kind: ChildKind) => Value) {
  const values = new WeakMap<KubeObject, Value>();
  return (object: KubeObject, kind = OVERRIDE_KIND): Value => {
    if (!values.has(object)) values.set(object, compute(object, kind));
    return values.get(object) as Value;
  };
}

/** Memoized because every sync in a namespace looks at each cached object. */
export const cachedTargetOf = memoized((object, kind) => targetOf(kind, object));
export const refsOf = memoized(({ spec }): TargetRef[] => {
  const compiled = attempt(() => compileOverride(spec));
  return compiled instanceof SpecError ? [] : compiled.spec.targetRefs;
});

const isMissing = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

async function readNamed(api: OverrideApi, kind: ChildKind, namespace: string, names: string[]): Promise<KubeObject[]> {
  const known = api.listCached?.(kind, namespace);
  if (!known || (names.length > 1 && names.length * LIST_FACTOR >= known.length)) return api.list(kind, { namespace });
  const reads = names.map((name) =>
    api.get(kind, namespace, name).catch((error) => (isMissing(error) ? [] : Promise.reject(error))),
  );
  return (await Promise.all(reads)).flat();
}

/**
 * Whether a sync may use a target from the cache. A write from a stale target is harmless, because it fails on the
 * `resourceVersion`. The danger is a write that is left out: if the cache has not yet seen our change, the target seems
 * to need no restore. So the target must have the record that the override's status says it has.
 */
function hasCaughtUp(target: Target, { metadata, status }: Override['stored']): boolean {
  const entry = status?.tracked?.find((each) => each.target === target.key && each.uid === target.live.metadata.uid);
  // The status write that would have added the entry may have been lost, and the finalizer is about to be removed.
  if (!entry && metadata.deletionTimestamp && status?.observedGeneration !== metadata.generation) return false;
  return entry?.revision === revisionOf(metadata, target);
}

/** The keys of what an override names, selects or holds, with the autoscalers and workloads that go with those. */
function wantedKeys(known: Target[], { override, objects }: ReadScope): Set<string> {
  const refs = override ? refsOf(override) : [];
  const keys = new Set([
    ...objects.map((object) => objectKey(object, object.metadata.namespace)),
    ...(override?.status?.tracked?.map(({ target }) => target) ?? []),
    ...refs.flatMap((ref) => namesOf(ref)?.map((name) => `${groupKind(ref)}/${name}`) ?? []),
  ]);
  const selectors = refs.filter(({ labelSelector }) => labelSelector);
  for (const target of known) {
    const held = override && holds(override.metadata, target);
    if (held || selectors.some((ref) => refersTo(ref, target.base))) keys.add(target.key);
  }
  const pairs = known.flatMap((target) => {
    const workload = scaledKey(target);
    return workload ? { autoscaler: target.key, workload } : [];
  });
  for (const { autoscaler, workload } of pairs) if (keys.has(autoscaler)) keys.add(workload);
  for (const { autoscaler, workload } of pairs) if (keys.has(workload)) keys.add(autoscaler);
  return keys;
}

/**
 * Call this after reading the targets. Otherwise this could happen: we read an override; it is deleted, restores its
 * target and is finalized; we read the target and apply the override again. In the right order, our write fails on the
 * target's `resourceVersion`.
 */
export async function readOverrides(
  api: OverrideApi,
  { namespace, now }: Pick<Snapshot, 'namespace' | 'now'>,
  targets: Target[],
  also: string[],
): Promise<Override[]> {
  const relevant = (api.listCached?.(OVERRIDE_KIND, namespace) ?? []).filter((override) =>
    refsOf(override).some((ref) => targets.some(({ base }) => refersTo(ref, base))),
  );
  const names = new Set([
    ...also,
    ...targets.flatMap(({ record }) => record?.holders.map(({ name }) => name) ?? []),
    ...targets.flatMap(({ record }) => record?.handover?.from ?? []),
    ...relevant.map(({ metadata }) => metadata.name),
  ]);
  const overrides = (await readNamed(api, OVERRIDE_KIND, namespace, [...names])).map((each) => overrideOf(each, now));
  return overrides.sort((one, other) => one.createdAt - other.createdAt || (one.name < other.name ? -1 : 1));
}

/** A StatefulSet whose own replicas are still overridden keeps `Retain` anyway, so its Pods are not listed. */
async function scaledDownAmong(api: OverrideApi, targets: Target[]): Promise<Set<Target>> {
  const candidates = targets.filter((target) => isRetained(target) && sameOrdinals(target.live, target.base));
  const results = await Promise.all(candidates.map(({ live }) => hasScaledDown(api, live)));
  return new Set(candidates.filter((_, index) => results[index]));
}

function namesAmong(keys: Set<string>, kind: ChildKind): string[] {
  const prefix = `${groupKind(kind)}/`;
  return [...keys].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}

/** Reads the targets of one namespace, and remembers the kinds that could not be read. */
class TargetReader {
  readonly unreadable = new Map<ChildKind, ApiError>();
  readonly #api: OverrideApi;
  readonly #namespace: string;

  constructor(api: OverrideApi, namespace: string) {
    this.#api = api;
    this.#namespace = namespace;
  }

  /** The objects with these names, of which those in `known` are not read again. It may return others too. */
  async read(kind: ChildKind, names: string[] = [], known: KubeObject[] = []): Promise<Target[]> {
    try {
      const knownNames = new Set(known.map(({ metadata }) => metadata.name));
      const missing = names.filter((name) => !knownNames.has(name));
      // A list also returns the objects that we already have, in a newer version.
      const versions = [...known, ...(await readNamed(this.#api, kind, this.#namespace, missing))];
      const objects = [...new Map(versions.map((object) => [object.metadata.name, object])).values()];
      const custom = objects.length > 0 && !isBuiltIn(kind);
      const full: TargetKind = custom ? { ...kind, replicasPath: await this.#api.replicasPath?.(kind) } : kind;
      return objects.filter(({ metadata }) => !metadata.deletionTimestamp).map((live) => targetOf(full, live));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // A 404 means that the CRD is gone, and its objects with it.
      if (!isMissing(error)) this.unreadable.set(kind, error);
      return [];
    }
  }

  /** The wanted objects that the cache has in full, by key. `autoscaled` has the keys of workloads with an autoscaler. */
  cached(kinds: TargetKind[], wanted: Set<string>, autoscaled: Set<string | undefined>): Map<string, KubeObject> {
    const entries = kinds.flatMap((kind) =>
      namesAmong(wanted, kind).flatMap((name): [string, KubeObject][] => {
        const key = `${groupKind(kind)}/${name}`;
        // Lowering the autoscaler could delete volume claims, depending on the StatefulSet's present retention policy.
        if (groupKind(kind) === STATEFUL_SET && autoscaled.has(key)) return [];
        const object = this.#api.getCached?.(kind, this.#namespace, name);
        return object ? [[key, object]] : [];
      }),
    );
    return new Map(entries);
  }
}

/** Looks at every enabled kind, because a target that an edit removed from the spec may still have to be restored. */
export async function readSnapshot(
  api: OverrideApi,
  enabled: readonly TargetKind[],
  namespace: string,
  now: number,
  scope: ReadScope,
): Promise<Snapshot> {
  const reader = new TargetReader(api, namespace);
  const kinds = enabled.filter((kind) => isReachable(kind, namespace));
  const cachedByKind = new Map(kinds.map((kind) => [kind, api.listCached?.(kind, namespace)]));
  const watched = kinds.filter((kind) => cachedByKind.get(kind));
  const listed = (await Promise.all(kinds.map((kind) => (watched.includes(kind) ? [] : reader.read(kind))))).flat();
  const known = [
    ...listed,
    ...watched.flatMap((kind) => cachedByKind.get(kind)?.map((object) => cachedTargetOf(object, kind)) ?? []),
  ];
  const wanted = wantedKeys(known, scope);
  const own = scope.override?.metadata;
  const readWanted = async (usable: Map<string, KubeObject>): Promise<[Target[], Override[]]> => {
    const reads = watched.map((kind) => {
      const names = namesAmong(wanted, kind);
      const objects = names.flatMap((name) => usable.get(`${groupKind(kind)}/${name}`) ?? []);
      return reader.read(kind, names, objects);
    });
    const found = [...listed, ...(await Promise.all(reads)).flat()].filter(({ key }) => wanted.has(key));
    return [found, await readOverrides(api, { namespace, now }, found, own ? [own.name] : [])];
  };

  const cached = own ? reader.cached(watched, wanted, new Set(known.map(scaledKey))) : new Map<string, KubeObject>();
  let [found, overrides] = await readWanted(cached);
  // The status in the request comes from Metacontroller's cache, so the one that was just read is compared instead.
  const current = overrides.find(({ uid }) => uid === own?.uid);
  const isBehind = (target: Target): boolean =>
    current !== undefined && target.live === cached.get(target.key) && !hasCaughtUp(target, current.stored);
  if (found.some(isBehind)) {
    const usable = found.filter((target) => !isBehind(target));
    [found, overrides] = await readWanted(new Map(usable.map(({ key, live }) => [key, live])));
  }

  const targets = new Map(
    found.map((target) => [target.key, targetWithRecordCopies(overrides, target.kind, target.live)]),
  );
  const autoscalers = autoscalersAmong(targets.values());
  const scaledDown = await scaledDownAmong(api, [...targets.values()]);
  return { namespace, now, kinds: enabled, overrides, targets, autoscalers, unreadable: reader.unreadable, scaledDown };
}
