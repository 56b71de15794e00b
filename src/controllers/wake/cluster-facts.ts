/** Keeps the facts of every namespace current, with one watch for each kind. */
import type { Logger } from 'pino';
import type { KubeObject } from '../../api/objects.ts';
import { hasStatus } from '../../kube/api-error.ts';
import type { KubeClient } from '../../kube/client.ts';
import { WatchCache } from '../overrides/watch-cache.ts';
import { joinFacts, type NamespaceFacts, WATCHED_KINDS } from './watched.ts';

const WATCH_SECONDS = 300;

export class ClusterFacts {
  readonly #watches = WATCHED_KINDS.map(({ kind, labelSelector, factsOf }) => ({
    kind,
    options: { labelSelector },
    cache: new WatchCache(kind, ({ apiVersion, kind }, object) => ({
      apiVersion,
      kind,
      metadata: { name: object.metadata.name, namespace: object.metadata.namespace },
      // The items of a list do not say their kind.
      facts: factsOf({ ...object, apiVersion, kind }),
    })),
  }));

  /** False while any watch is down. */
  get isCurrent(): boolean {
    return this.#watches.every(({ cache }) => cache.listCached(''));
  }

  /** The facts of one namespace, or without one those of all. */
  of(namespace?: string): NamespaceFacts {
    return joinFacts(this.#objects(namespace).map(({ facts }) => facts as Partial<NamespaceFacts>));
  }

  namespaces(): Set<string> {
    return new Set(this.#objects().map(({ metadata }) => metadata.namespace as string));
  }

  /** `changed` gets the namespace of a changed object, or nothing when a watch has listed its kind anew. */
  follow(client: KubeClient, signal: AbortSignal, log: Logger, changed: (namespace?: string) => void): void {
    for (const { kind, options, cache } of this.#watches) {
      const source = {
        pages: () => client.pages(kind, options),
        watch: (resourceVersion: string) =>
          client.watch(kind, options, { resourceVersion, seconds: WATCH_SECONDS, signal }),
      };
      void cache.follow(source, signal, {
        started: () => changed(),
        changed: (before, after) => changed((after ?? before)?.metadata.namespace ?? ''),
        failed: (error) => {
          // Many clusters do not have the Gateway API.
          if (!hasStatus(error, 404)) log.warn({ cause: error.message }, `a watch failed for ${kind.plural}`);
        },
      });
    }
  }

  #objects(namespace?: string): KubeObject[] {
    return this.#watches.flatMap(({ cache }) => cache.listCached(namespace) ?? []);
  }
}
