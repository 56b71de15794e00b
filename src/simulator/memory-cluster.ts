import type { ChildKind } from '../api/child-kinds.ts';
import { canonicalJson } from '../api/hash.ts';
import { KINDS } from '../api/kinds.ts';
import { API_VERSION, type KubeObject, kindKey, type Metadata } from '../api/objects.ts';
import { formatTime, wholeSecond } from '../time/instants.ts';
import type { ClusterCache, ClusterWriter } from './sync-loop.ts';

/** A refusal, with the HTTP status that an API server would give it. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** One event of a watch. `after` is undefined for a deletion, and `before` for a creation. */
export interface Change {
  before?: KubeObject;
  after?: KubeObject;
}

/** Enough of an object to find it. */
export type Reference = { apiVersion: string; kind: string; metadata: Pick<Metadata, 'name' | 'namespace' | 'uid'> };

const OUR_KINDS = KINDS.map(({ kind, plural, namespaced }) => ({ apiVersion: API_VERSION, kind, plural, namespaced }));

export const NAMESPACE_KIND: ChildKind = {
  apiVersion: 'v1',
  kind: 'Namespace',
  plural: 'namespaces',
  namespaced: false,
};

const placeOf = ({ metadata }: Reference): string => `${metadata.namespace ?? ''}/${metadata.name}`;
const contentOf = (object: KubeObject): string => canonicalJson({ ...object, metadata: undefined, status: undefined });

/**
 * An API server and its garbage collector, without schemas, defaults or admission. A stored object is never
 * changed, only replaced, so whoever holds one holds a snapshot.
 */
export class MemoryCluster implements ClusterCache, ClusterWriter {
  readonly #clock: () => number;
  readonly #kinds: Map<string, ChildKind>;
  readonly #objects = new Map<string, Map<string, KubeObject>>();
  readonly #watchers: ((change: Change) => void)[] = [];
  #version = 0;

  constructor(kinds: readonly ChildKind[], clock: () => number) {
    this.#kinds = new Map(
      [...OUR_KINDS, NAMESPACE_KIND, ...kinds].map((kind) => [`${kind.apiVersion}/${kind.plural}`, kind]),
    );
    this.#clock = clock;
  }

  watch(watcher: (change: Change) => void): void {
    this.#watchers.push(watcher);
  }

  kindOf(apiVersion: string, plural: string): ChildKind {
    const kind = this.#kinds.get(`${apiVersion}/${plural}`);
    if (!kind) throw new Refusal(404, `there is no resource ${plural} in ${apiVersion}`);
    return kind;
  }

  list(type: { apiVersion: string; kind: string }, namespace?: string): KubeObject[] {
    const objects = [...(this.#objects.get(kindKey(type))?.values() ?? [])];
    return namespace === undefined ? objects : objects.filter(({ metadata }) => metadata.namespace === namespace);
  }

  all(): KubeObject[] {
    return [...this.#objects.values()].flatMap((group) => [...group.values()]);
  }

  get(reference: Reference): KubeObject | undefined {
    return this.#objects.get(kindKey(reference))?.get(placeOf(reference));
  }

  /** Loads the result of another cluster's `all()`, and keeps the UIDs. */
  load(objects: KubeObject[]): void {
    this.#version = Math.max(this.#version, ...objects.map(({ metadata }) => Number(metadata.resourceVersion)));
    for (const object of objects) this.#store(undefined, object);
  }

  create(object: KubeObject): KubeObject {
    if (this.get(object)) throw new Refusal(409, `${object.kind} ${placeOf(object)} already exists`);
    const { creationTimestamp = this.time(), generation = 1 } = object.metadata;
    const metadata = { ...object.metadata, uid: `uid-${this.#version + 1}`, creationTimestamp, generation };
    return this.#store(undefined, { ...object, metadata });
  }

  update(object: KubeObject): KubeObject {
    const before = this.#current(object);
    const { uid, creationTimestamp, deletionTimestamp, resourceVersion, generation = 1 } = before.metadata;
    const edited = contentOf(object) !== contentOf(before);
    const metadata = {
      ...object.metadata,
      uid,
      creationTimestamp,
      deletionTimestamp,
      resourceVersion,
      generation: generation + Number(edited),
    };
    const after = { ...object, metadata, status: before.status };
    if (deletionTimestamp && !metadata.finalizers?.length) {
      this.#remove(before);
      return after;
    }
    return edited || canonicalJson(metadata) !== canonicalJson(before.metadata) ? this.#store(before, after) : before;
  }

  updateStatus(object: KubeObject): KubeObject {
    const before = this.#current(object);
    return this.#store(before, { ...before, status: object.status });
  }

  delete(reference: Reference): void {
    const before = this.get(reference);
    if (!before) throw new Refusal(404, `${reference.kind} ${placeOf(reference)} does not exist`);
    const { uid, finalizers, deletionTimestamp, generation = 1 } = before.metadata;
    if ((reference.metadata.uid ?? uid) !== uid)
      throw new Refusal(409, `${reference.kind} ${placeOf(reference)} is another object`);
    if (!finalizers?.length) this.#remove(before);
    else if (!deletionTimestamp) {
      this.#store(before, {
        ...before,
        metadata: { ...before.metadata, deletionTimestamp: this.time(), generation: generation + 1 },
      });
    }
  }

  /** The present, as the API server writes it. */
  time(): string {
    return formatTime(wholeSecond(this.#clock()));
  }

  #current(object: KubeObject): KubeObject {
    const stored = this.get(object);
    if (!stored) throw new Refusal(404, `${object.kind} ${placeOf(object)} does not exist`);
    const { resourceVersion = stored.metadata.resourceVersion } = object.metadata;
    if (resourceVersion === stored.metadata.resourceVersion) return stored;
    throw new Refusal(409, `${object.kind} ${placeOf(object)} has changed`);
  }

  #store(before: KubeObject | undefined, object: KubeObject): KubeObject {
    const after = { ...object, metadata: { ...object.metadata, resourceVersion: String(++this.#version) } };
    const group = this.#objects.get(kindKey(after)) ?? new Map<string, KubeObject>();
    this.#objects.set(kindKey(after), group.set(placeOf(after), after));
    for (const watcher of this.#watchers) watcher({ before, after });
    return after;
  }

  #remove(before: KubeObject): void {
    this.#objects.get(kindKey(before))?.delete(placeOf(before));
    for (const watcher of this.#watchers) watcher({ before });
    const { uid, name } = before.metadata;
    const isNamespace = kindKey(before) === 'Namespace.v1';
    const isInside = ({ metadata }: KubeObject): boolean => isNamespace && metadata.namespace === name;
    const isOwned = ({ metadata }: KubeObject): boolean =>
      Boolean(metadata.ownerReferences?.some((owner) => owner.uid === uid));
    for (const found of this.all().filter((object) => isInside(object) || isOwned(object))) {
      const dependent = this.get(found);
      if (!dependent) continue;
      // The garbage collector spares an object that has another owner, and takes the dead one off its list.
      const ownerReferences = dependent.metadata.ownerReferences?.filter((owner) => owner.uid !== uid) ?? [];
      if (isInside(dependent) || ownerReferences.length === 0) this.delete(dependent);
      else this.#store(dependent, { ...dependent, metadata: { ...dependent.metadata, ownerReferences } });
    }
  }
}
