/** A real cluster, with the user's own kubeconfig and rights. */
import { setTimeout as sleep } from 'node:timers/promises';
import { groupOf, type KubeObject } from '../api/objects.ts';
import { quote } from '../api/problems.ts';
import { KubeClient } from '../kube/client.ts';
import { type Connection, openConnection } from '../kube/connection.ts';
import type { ConnectOptions } from '../kube/kubeconfig.ts';
import { pathOf, rootOf } from '../kube/paths.ts';
import { SECOND } from '../time/instants.ts';
import type { Access, Cluster, LogOptions, Place, Scope, Sighting, Type, Write } from './cluster.ts';
import { despite, OperateError } from './errors.ts';
import { explainConnectionFailure, explainFailure } from './kube-errors.ts';

interface Discovered {
  resources: { name: string; kind: string; namespaced: boolean; shortNames?: string[] }[];
}

const WATCH_SECONDS = 60;
const CONNECTIONS = 16;
const LOGIN_SECONDS = 600;
const PODS: Type = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };

class KubeCluster implements Cluster {
  readonly name: string;
  readonly namespace: string;
  readonly #client: KubeClient;
  readonly #explain: (error: unknown) => never;
  readonly now = Date.now;
  readonly sleep: Cluster['sleep'] = sleep;
  readonly close: () => void;
  readonly #types = new Map<string, Promise<Type[]>>();

  constructor({ context, transport }: Connection) {
    this.name = context.name;
    this.namespace = context.namespace;
    this.close = () => transport.close();
    this.#client = new KubeClient(transport, {
      userAgent: 'kubectl-cronresource',
      longestPauseSeconds: 10,
    });
    const server = `${context.server.replace(/\/$/, '')} (context ${this.name})`;
    this.#explain = (error) => explainFailure(error, server);
  }

  /** The first request runs the credential plugin, which may wait for a password or for a login in a browser. */
  async logIn(): Promise<void> {
    await this.#client.request('/version', { timeoutSeconds: LOGIN_SECONDS }).catch(this.#explain);
  }

  async list(type: Type, scope: Scope = {}): Promise<KubeObject[]> {
    const blame = (error: OperateError): never => {
      throw scope.labelSelector
        ? new OperateError('Usage', `the selector ${quote(scope.labelSelector)} is refused: ${error.message}`)
        : error;
    };
    return (
      await this.#client
        .list(type, scope)
        .catch(this.#explain)
        .catch(despite(['Refused'], blame))
    ).items;
  }

  get(type: Type, { namespace, name }: Place): Promise<KubeObject | undefined> {
    return this.#client
      .get(type, namespace, name)
      .catch(this.#explain)
      .catch(despite(['NotFound'], () => undefined));
  }

  async write(write: Write, dryRun = false): Promise<void> {
    await this.#write(write, dryRun).catch(this.#explain);
  }

  #write(write: Write, dryRun: boolean): Promise<unknown> {
    const {
      type,
      place: { namespace, name },
    } = write;
    if (write.verb === 'create') return this.#client.create(type, namespace, write.object, { dryRun });
    if (write.verb === 'delete') return this.#client.delete(type, namespace, name, { dryRun });
    return this.#client.patch(type, namespace, name, write.patch, { dryRun, subresource: write.subresource });
  }

  async watch(type: Type, scope: Scope, see: (sighting: Sighting) => void, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const { items, resourceVersion } = await this.#client.list(type, scope).catch(this.#explain);
      see({ listed: items });
      try {
        for (let from: string | undefined = resourceVersion; from && !signal.aborted; )
          from = await this.#changes(type, scope, from, see, signal);
      } catch (error) {
        if (!signal.aborted) this.#explain(error);
      }
    }
  }

  async *logs({ namespace, name }: Place, options: LogOptions): AsyncIterable<string> {
    const { container, tailLines, previous, follow, signal } = options;
    const query = {
      container,
      tailLines: tailLines?.toString(),
      previous: previous?.toString(),
      follow: follow?.toString(),
    };
    try {
      yield* this.#client.stream(pathOf(PODS, namespace, name, 'log'), query, signal);
    } catch (error) {
      if (!signal?.aborted) this.#explain(error);
    }
  }

  async may({ verb, type, subresource, namespace, name }: Access): Promise<boolean> {
    const resourceAttributes = {
      verb,
      group: groupOf(type.apiVersion),
      resource: type.plural,
      subresource,
      namespace,
      name,
    };
    const call = { method: 'POST', body: { spec: { resourceAttributes } } };
    const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
    return (await this.#request<{ status: { allowed: boolean } }>(path, call)).status.allowed;
  }

  async user(): Promise<string> {
    const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
    const call = { method: 'POST', body: {} };
    return (await this.#request<{ status: { userInfo: { username: string } } }>(path, call)).status.userInfo.username;
  }

  async version(): Promise<string> {
    return (await this.#request<{ gitVersion: string }>('/version')).gitVersion;
  }

  async types(apiVersion?: string): Promise<Type[]> {
    if (apiVersion === undefined) {
      const { groups } = await this.#request<{ groups: { preferredVersion: { groupVersion: string } }[] }>('/apis');
      const versions = ['v1', ...groups.map(({ preferredVersion }) => preferredVersion.groupVersion)];
      // An aggregated API that is down must not hide the others.
      const found = versions.map((version) => this.types(version).catch(despite(['Unreachable'], () => [])));
      return (await Promise.all(found)).flat();
    }
    const known = this.#types.get(apiVersion) ?? this.#discover(apiVersion);
    this.#types.set(apiVersion, known);
    return known.catch((error) => {
      this.#types.delete(apiVersion);
      return despite(['NotFound'], () => [])(error);
    });
  }

  async #discover(apiVersion: string): Promise<Type[]> {
    // It may come from a template that nothing has checked.
    if (!/^([a-z0-9][-a-z0-9.]*\/)?v\w+$/.test(apiVersion)) return [];
    const { resources } = await this.#request<Discovered>(rootOf(apiVersion));
    return resources
      .filter(({ name }) => !name.includes('/'))
      .map(({ name, kind, namespaced, shortNames }) => ({ apiVersion, kind, plural: name, namespaced, shortNames }));
  }

  #request<T>(path: string, call?: { method: string; body: unknown }): Promise<T> {
    return this.#client.request<T>(path, call).catch(this.#explain);
  }

  /** Reads one watch to its end. Returns the resourceVersion to resume from, or undefined if that has expired. */
  async #changes(
    type: Type,
    scope: Scope,
    from: string,
    see: (sighting: Sighting) => void,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const events = await this.#client.watch(type, scope, { resourceVersion: from, seconds: WATCH_SECONDS, signal });
    let version: string | undefined = from;
    for await (const { type: event, object } of events) {
      version = event === 'ERROR' ? undefined : object.metadata.resourceVersion;
      if (event === 'DELETED') see({ deleted: object });
      else if (event === 'ADDED' || event === 'MODIFIED') see({ changed: object });
    }
    // A server that is shutting down ends each watch at once.
    await sleep(SECOND / 4);
    return version;
  }
}

export async function connect(options: ConnectOptions = {}): Promise<Cluster> {
  const connection = await openConnection(options, CONNECTIONS).catch(explainConnectionFailure);
  const cluster = new KubeCluster(connection);
  if (connection.context.usesCredentialPlugin && !options.unattended) {
    await cluster.logIn().catch((error) => {
      cluster.close();
      throw error;
    });
  }
  return cluster;
}
