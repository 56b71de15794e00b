/** A trimmed copy of every object of one kind, kept current by a watch. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { ChildKind } from '../../api/child-kinds.ts';
import { fieldAt } from '../../api/field-path.ts';
import { digest } from '../../api/hash.ts';
import type { JsonMap, KubeObject, Metadata } from '../../api/objects.ts';
import { RECORD_ANNOTATION } from '../../api/override-record.ts';
import { ApiError } from '../../kube/api-error.ts';
import type { ObjectList, WatchEvent } from '../../kube/client.ts';
import { SECOND } from '../../time/instants.ts';
import { OVERRIDE_KIND } from './api.ts';
import { hasForeignRecord } from './field-managers.ts';
import { arrivalsOf, type Direction } from './pod-progress.ts';
import type { RecentObjects } from './recent-objects.ts';

/** One kind in all namespaces. Failures are `ApiError`s. */
export interface WatchSource {
  pages(): AsyncIterable<ObjectList>;
  /** Resolves once the API server has accepted the watch, which it ends after some minutes. */
  watch(resourceVersion: string): Promise<AsyncIterable<WatchEvent>>;
}

const PAUSE = { first: SECOND, longest: 60 * SECOND };

export interface CachedObject extends KubeObject {
  /** A hash that changes when anything except the status does. */
  fingerprint?: string;
  isOurRecord?: boolean;
  /** For a workload: the directions in which its status says that it has finished scaling. */
  arrivals?: Direction[];
}

export interface Listener {
  /** The watch has begun, or begun again. */
  started(): void;
  changed(before: CachedObject | undefined, after: CachedObject | undefined): void;
  failed(error: Error): void;
}

type Namespaces = Map<string, Map<string, CachedObject>>;

/**
 * For some kinds the watch delivers only metadata. A few kinds have no generation, so their resourceVersion is used.
 */
function fingerprintOf({ metadata, spec }: KubeObject): string {
  const { resourceVersion, managedFields = [], ...rest } = metadata as { managedFields?: JsonMap[] } & Metadata;
  const writers = managedFields.filter(({ subresource }) => subresource !== 'status');
  return digest(JSON.stringify([rest, writers, spec ?? rest.generation ?? resourceVersion]));
}

/** Keeps only the fields that tell whether an object affects an override. */
export function trimForCache({ apiVersion, kind }: ChildKind, object: KubeObject): CachedObject {
  const { name, namespace, uid, generation, resourceVersion, labels, annotations } = object.metadata;
  if (kind === OVERRIDE_KIND.kind) {
    const status = { waves: fieldAt(object, ['status', 'waves']) };
    return {
      apiVersion,
      kind,
      metadata: { name, namespace, uid, generation, resourceVersion },
      spec: object.spec,
      status,
    };
  }
  const record = annotations?.[RECORD_ANNOTATION];
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations: record ? { [RECORD_ANNOTATION]: record } : undefined },
    spec: { scaleTargetRef: fieldAt(object, ['spec', 'scaleTargetRef']) },
    fingerprint: fingerprintOf(object),
    isOurRecord: Boolean(record) && !hasForeignRecord(object),
    arrivals: arrivalsOf({ ...object, apiVersion, kind }),
  };
}

export class WatchCache {
  readonly #kind: ChildKind;
  readonly #trim: typeof trimForCache;
  readonly #recent: RecentObjects | undefined;
  /** Undefined while the watch is down. */
  #namespaces: Namespaces | undefined;

  /** With `recent`, the watch must deliver whole objects, which are stored there. */
  constructor(kind: ChildKind, trim = trimForCache, recent?: RecentObjects) {
    this.#kind = kind;
    this.#trim = trim;
    this.#recent = recent;
  }

  getCached(namespace: string, name: string): KubeObject | undefined {
    return this.#namespaces?.get(namespace)?.has(name) ? this.#recent?.get(this.#kind, namespace, name) : undefined;
  }

  listCached(namespace?: string): KubeObject[] | undefined {
    if (!this.#namespaces) return undefined;
    const groups =
      namespace === undefined || !this.#kind.namespaced
        ? [...this.#namespaces.values()]
        : [this.#namespaces.get(namespace)];
    return groups.flatMap((objects) => [...(objects?.values() ?? [])]);
  }

  /** Lists and watches until the signal aborts, and starts again after any failure. */
  async follow(source: WatchSource, signal: AbortSignal, listener: Listener): Promise<void> {
    for (let pause = PAUSE.first; !signal.aborted; pause = Math.min(2 * pause, PAUSE.longest)) {
      try {
        await this.#listAndWatch(source, listener);
      } catch (error) {
        if (this.#namespaces?.size) pause = PAUSE.first;
        // A kind whose CRD is missing has no objects.
        const [wasDown, missing] = [!this.#namespaces, error instanceof ApiError && error.status === 404];
        this.#namespaces = missing ? new Map() : undefined;
        if (wasDown && missing) listener.started();
        if (!signal.aborted) listener.failed(error as Error);
      }
      await sleep(pause, undefined, { ref: false });
    }
  }

  async #listAndWatch(source: WatchSource, listener: Listener): Promise<never> {
    const namespaces: Namespaces = new Map();
    let version = '';
    for await (const { items, resourceVersion } of source.pages()) {
      for (const object of items) this.#note(namespaces, { type: 'ADDED', object });
      version = resourceVersion;
    }
    for (;;) {
      const events = await source.watch(version);
      if (this.#namespaces !== namespaces) {
        this.#namespaces = namespaces;
        listener.started();
      }
      for await (const event of events) {
        if (event.type === 'ERROR') throw new ApiError(Number(event.object.code), String(event.object.message));
        if (event.type !== 'BOOKMARK') listener.changed(...this.#note(namespaces, event));
        version = event.object.metadata.resourceVersion ?? version;
      }
      // Without this pause, a proxy that closes every watch at once would cause a busy loop.
      await sleep(PAUSE.first / 10, undefined, { ref: false });
    }
  }

  #note(namespaces: Namespaces, { type, object }: WatchEvent): [CachedObject | undefined, CachedObject | undefined] {
    const { namespace = '', name } = object.metadata;
    const objects = namespaces.get(namespace) ?? new Map<string, CachedObject>();
    const before = objects.get(name);
    if (type === 'DELETED') objects.delete(name);
    else objects.set(name, this.#trim(this.#kind, object));
    this.#recent?.[type === 'DELETED' ? 'delete' : 'set'](this.#kind, object);
    if (objects.size > 0) namespaces.set(namespace, objects);
    else namespaces.delete(namespace);
    return [before, objects.get(name)];
  }
}
