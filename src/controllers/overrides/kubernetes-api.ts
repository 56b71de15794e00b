/** `OverrideApi` on a real cluster: the shared API client, with the watches that only this controller needs. */
import type { ChildKind } from '../../api/child-kinds.ts';
import type { FieldPath } from '../../api/field-path.ts';
import type { LabelSelector } from '../../api/label-selector.ts';
import { groupOf, type JsonMap, type KubeObject } from '../../api/objects.ts';
import type { ApiError } from '../../kube/api-error.ts';
import { KubeClient } from '../../kube/client.ts';
import type { Transport } from '../../kube/transport.ts';
import { MINUTE } from '../../time/instants.ts';
import { FIELD_MANAGER, OVERRIDE_KIND, type OverrideApi } from './api.ts';
import { RecentObjects } from './recent-objects.ts';
import { hasScaler } from './scalers.ts';
import { Waker } from './waker.ts';
import { trimForCache, WatchCache, type WatchSource } from './watch-cache.ts';

interface CustomResourceDefinition {
  spec: { versions: { name: string; subresources?: { scale?: { specReplicasPath: string } } }[] };
}

const POD_KIND: ChildKind = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };
const WATCH_SECONDS = 300;
const CRD_CACHE_TIME = MINUTE;

function formatSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const expressions = matchExpressions.map(({ key, operator, values }) => {
    if (operator === 'Exists') return key;
    return operator === 'DoesNotExist' ? `!${key}` : `${key} ${operator.toLowerCase()} (${values?.join()})`;
  });
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...expressions].join();
}

export class KubernetesApi implements OverrideApi {
  readonly #client: KubeClient;
  readonly #caches = new Map<ChildKind, WatchCache>();
  readonly #replicasPaths = new Map<ChildKind, { path?: FieldPath; until: number }>();
  #waker: Waker | undefined;

  constructor(transport: Transport, timeoutSeconds?: number) {
    this.#client = new KubeClient(transport, {
      userAgent: FIELD_MANAGER,
      timeoutSeconds,
    });
  }

  /** For the other controller in this process, which pauses the targets of MaintenanceWindows. */
  get client(): KubeClient {
    return this.#client;
  }

  async list(kind: ChildKind, { namespace, label }: { namespace?: string; label?: string }): Promise<KubeObject[]> {
    return (await this.#client.list(kind, { namespace, labelSelector: label })).items;
  }

  async unfinishedPods(namespace: string, selector: LabelSelector): Promise<KubeObject[]> {
    const fieldSelector = 'status.phase!=Succeeded,status.phase!=Failed';
    return (await this.#client.list(POD_KIND, { namespace, labelSelector: formatSelector(selector), fieldSelector }))
      .items;
  }

  get(kind: ChildKind, namespace: string | undefined, name: string): Promise<KubeObject> {
    return this.#client.get(kind, namespace, name);
  }

  patch(kind: ChildKind, namespace: string, name: string, patch: JsonMap, dryRun: boolean): Promise<KubeObject> {
    return this.#client.patch(kind, namespace, name, patch, { fieldManager: FIELD_MANAGER, dryRun });
  }

  delete(kind: ChildKind, namespace: string | undefined, name: string): Promise<void> {
    return this.#client.delete(kind, namespace, name);
  }

  /** If the controller may not read the CRD, it assumes that the kind has no scale subresource. */
  async replicasPath(kind: ChildKind): Promise<FieldPath | undefined> {
    const known = this.#replicasPaths.get(kind);
    if (known && performance.now() < known.until) return known.path;
    const url = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${kind.plural}.${groupOf(kind.apiVersion)}`;
    const crd = await this.#client
      .request<CustomResourceDefinition>(url)
      .catch((error: ApiError) => (error.transient ? Promise.reject(error) : undefined));
    const version = crd?.spec.versions.find(({ name }) => kind.apiVersion.endsWith(`/${name}`));
    const path = version?.subresources?.scale?.specReplicasPath.split('.').slice(1);
    this.#replicasPaths.set(kind, { path, until: performance.now() + CRD_CACHE_TIME });
    return path;
  }

  listCached(kind: ChildKind, namespace?: string): KubeObject[] | undefined {
    return this.#caches.get(kind)?.listCached(namespace);
  }

  getCached(kind: ChildKind, namespace: string, name: string): KubeObject | undefined {
    return this.#caches.get(kind)?.getCached(namespace, name);
  }

  noteSync(override: KubeObject): boolean {
    return this.#waker?.noteSync(override) ?? false;
  }

  wake(namespace: string, name: string): Promise<unknown> {
    const status = { wokenAt: new Date().toISOString() };
    return this.#client.patch(OVERRIDE_KIND, namespace, name, { status }, { subresource: 'status' });
  }

  /** Watches overrides and these kinds. The watches fill `listCached`, and trigger a sync of each override that a change affects. */
  follow(kinds: readonly ChildKind[], signal: AbortSignal, warn: (what: string, error: Error) => void): void {
    const waker = new Waker(this, kinds, (error) => warn('could not trigger a sync of an override', error));
    this.#waker = waker;
    const recent = new RecentObjects();
    for (const kind of [OVERRIDE_KIND, ...kinds]) {
      // Objects of other kinds can be large or secret, so only their metadata is watched.
      const isWhole = kind === OVERRIDE_KIND || hasScaler(kind);
      const cache = new WatchCache(kind, trimForCache, isWhole ? recent : undefined);
      this.#caches.set(kind, cache);
      const options = { metadataOnly: !isWhole };
      const source: WatchSource = {
        pages: () => this.#client.pages(kind, options),
        watch: (resourceVersion) =>
          this.#client.watch(kind, options, { resourceVersion, seconds: WATCH_SECONDS, signal }),
      };
      void cache.follow(source, signal, {
        started: () => waker.started(),
        changed: (before, after) => waker.changed(kind, before, after),
        failed: (error) => warn(`a watch failed for ${kind.plural}`, error),
      });
    }
  }
}
