/**
 * Triggers a sync of an override when one of its targets changes. Metacontroller's related objects could do this, but
 * it tests every change against every rule of every override, which is too slow with a thousand of each.
 */
import type { ChildKind } from '../../api/child-kinds.ts';
import { fieldAt } from '../../api/field-path.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { WaveStatus } from '../../api/override.ts';
import { RECORD_ANNOTATION } from '../../api/override-record.ts';
import { ApiError } from '../../kube/api-error.ts';
import { SECOND } from '../../time/instants.ts';
import { OVERRIDE_KIND, type OverrideApi } from './api.ts';
import { refersTo } from './claims.ts';
import type { Direction } from './pod-progress.ts';
import { cachedTargetOf, refsOf } from './reading.ts';
import { holds, homeOf, isReachable, scaledKey, type Target } from './target.ts';
import type { CachedObject } from './watch-cache.ts';

export interface WakerApi extends Required<Pick<OverrideApi, 'listCached'>> {
  /** Changes the status of an override, which makes Metacontroller sync it. */
  wake(namespace: string, name: string): Promise<unknown>;
}

/** Who changed an object: someone else, this controller, or the object's own controller writing its status. */
type Cause = 'Others' | 'Ours' | 'Status';

interface ObservedChange {
  cause: Cause;
  /** The object before and after. */
  versions: Target[];
  /** For a workload: the directions in which it finished scaling with this change. */
  arrivals?: Direction[];
}

/** `gather` combines the several writes of one deploy into one sync. */
const DELAY = { gather: SECOND / 10, retry: 5 * SECOND };
const CONCURRENCY = 8;

const wavesOf = (override: KubeObject): WaveStatus[] => (fieldAt(override, ['status', 'waves']) ?? []) as WaveStatus[];

function causeOf(kind: ChildKind, before?: CachedObject, after?: CachedObject): Cause {
  if (!before || !after) return 'Others';
  if (before.fingerprint === after.fingerprint) return 'Status';
  const [was, is] = [before, after].map(({ metadata }) => metadata.annotations?.[RECORD_ANNOTATION]);
  // Each of our writes changes the record, and the last removes one that has no holder left.
  const ours =
    is === undefined ? cachedTargetOf(before, kind).record?.holders.length === 0 : is !== was && after.isOurRecord;
  return ours ? 'Ours' : 'Others';
}

export class Waker {
  readonly #api: WakerApi;
  readonly #kinds: readonly ChildKind[];
  readonly #onFailure: (error: Error) => void;
  /** By namespace. */
  #changes = new Map<string, ObservedChange[]>();
  /** As `namespace/name`. */
  readonly #due = new Set<string>();
  /** The versions of overrides that this server has synced. */
  readonly #synced = new WeakSet<KubeObject>();
  #timer: NodeJS.Timeout | undefined;

  constructor(api: WakerApi, kinds: readonly ChildKind[], onFailure: (error: Error) => void) {
    this.#api = api;
    this.#kinds = kinds;
    this.#onFailure = onFailure;
  }

  changed(kind: ChildKind, before?: CachedObject, after?: CachedObject): void {
    const namespace = homeOf(kind, (after ?? before) as CachedObject);
    if (kind === OVERRIDE_KIND || this.#api.listCached(OVERRIDE_KIND, namespace)?.length === 0) return;
    const versions = [before, after].flatMap((cached) => (cached ? cachedTargetOf(cached, kind) : []));
    const changes = this.#changes.get(namespace) ?? [];
    const arrivals = after?.arrivals?.filter((direction) => !before?.arrivals?.includes(direction));
    changes.push({ cause: causeOf(kind, before, after), versions, arrivals });
    this.#changes.set(namespace, changes);
    this.#flushIn(DELAY.gather);
  }

  /**
   * Metacontroller syncs every new version of an override. Until it has, the end of a wave needs no trigger, because
   * that sync will see it. Afterwards only the replica that served the sync sends one.
   */
  noteSync({ metadata: { namespace, uid, resourceVersion } }: KubeObject): boolean {
    const cached = this.#api.listCached(OVERRIDE_KIND, namespace)?.find(({ metadata }) => metadata.uid === uid);
    if (!cached || cached.metadata.resourceVersion !== resourceVersion) return false;
    this.#synced.add(cached);
    return true;
  }

  /** Changes may have been missed while a watch was down, so every override is synced once all the watches are up. */
  started(): void {
    if (!this.#kinds.every((kind) => this.#api.listCached(kind, ''))) return;
    for (const override of this.#api.listCached(OVERRIDE_KIND) ?? []) this.#add(override);
    this.#flushIn(DELAY.gather);
  }

  #add({ metadata }: KubeObject): void {
    this.#due.add(`${metadata.namespace}/${metadata.name}`);
  }

  #flushIn(delay: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#flush().catch(this.#onFailure);
    }, delay).unref();
  }

  async #flush(): Promise<void> {
    const changes = this.#changes;
    this.#changes = new Map();
    for (const [namespace, seen] of changes) this.#consider(namespace, seen);
    const queue = [...this.#due];
    this.#due.clear();
    const work = async (): Promise<void> => {
      for (let key = queue.pop(); key; key = queue.pop()) await this.#wake(key);
    };
    await Promise.all(Array.from({ length: CONCURRENCY }, work));
  }

  async #wake(key: string): Promise<void> {
    try {
      await this.#api.wake(...(key.split('/') as [string, string]));
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return;
      this.#onFailure(error as Error);
      setTimeout(() => {
        this.#due.add(key);
        this.#flushIn(0);
      }, DELAY.retry).unref();
    }
  }

  #consider(namespace: string, changes: ObservedChange[]): void {
    const overrides = this.#api.listCached(OVERRIDE_KIND, namespace) ?? [];
    const inWaves = overrides.filter((override) => wavesOf(override).length > 0 && this.#synced.has(override));
    if (inWaves.length === 0 && changes.every(({ cause }) => cause === 'Status')) return;
    const known = this.#kinds
      .filter((kind) => isReachable(kind, namespace))
      .flatMap((kind) => this.#api.listCached(kind, namespace)?.map((each) => cachedTargetOf(each, kind)) ?? []);
    const byKey = new Map(known.map((target) => [target.key, target]));
    const byWorkload = new Map(known.map((target) => [scaledKey(target), target]));
    for (const { cause, versions, arrivals } of changes) {
      const partners = versions.flatMap(
        (target) => byKey.get(scaledKey(target) ?? '') ?? byWorkload.get(target.key) ?? [],
      );
      // A workload writes its status for each Pod, and only the write that completes a wave matters.
      const mayEndWave = (override: KubeObject): boolean =>
        !arrivals || partners.length > 0 || wavesOf(override).some(({ direction }) => arrivals.includes(direction));
      const concerned = (cause === 'Status' ? inWaves.filter(mayEndWave) : overrides).filter((override) =>
        [...versions, ...partners].some(
          (target) => holds(override.metadata, target) || refsOf(override).some((ref) => refersTo(ref, target.base)),
        ),
      );
      // After our own write, a sync is needed only if another override shares the target.
      if (cause !== 'Ours' || concerned.length > 1) for (const override of concerned) this.#add(override);
    }
  }
}
