/** `OverrideApi` over HTTP. The client library supplies the credentials, and is loaded by the caller. */
import http from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeConfig } from '@kubernetes/client-node';
import type { ChildKind } from '../../api/child-kinds.ts';
import type { FieldPath } from '../../api/field-path.ts';
import type { LabelSelector } from '../../api/label-selector.ts';
import { groupOf, type JsonMap, type KubeObject } from '../../api/objects.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';
import { ApiError, FIELD_MANAGER, OVERRIDE_KIND, type OverrideApi } from './api.ts';
import { Directory, type Feed, type WatchEvent } from './directory.ts';
import { isAutoscaler } from './scalers.ts';
import { Waker } from './waker.ts';

interface Answer {
  status: number;
  retryAfter: number;
  body: string;
}

interface Page {
  items: KubeObject[] | null;
  metadata?: { continue?: string; resourceVersion?: string };
}

interface CustomResourceDefinition {
  spec: { versions: { name: string; subresources?: { scale?: { specReplicasPath: string } } }[] };
}

type Query = Record<string, string>;

const POD_KIND: ChildKind = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };
const PAGE_SIZE = 500;
/** The API server gives up on a write after 34 s, admission included. */
const REQUEST_TIMEOUT = 35 * SECOND;
/** A watch that the API server has not ended by then is on a dead connection. */
const WATCH_LENGTH = 5 * MINUTE;
const CRD_MEMORY = MINUTE;
const JSON_TYPE = 'application/json';
const ATTEMPTS = 5;
const LONGEST_PAUSE = 60;

function pathOf({ apiVersion, plural }: ChildKind, namespace?: string, name?: string): string {
  const scope = namespace === undefined ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  const object = name === undefined ? '' : `/${encodeURIComponent(name)}`;
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}${scope}/${plural}${object}`;
}

function formatSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const expressions = matchExpressions.map(({ key, operator, values }) => {
    if (operator === 'Exists') return key;
    return operator === 'DoesNotExist' ? `!${key}` : `${key} ${operator.toLowerCase()} (${values?.join()})`;
  });
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...expressions].join();
}

function parsed({ status, body }: Answer): unknown {
  let value: { message?: string };
  try {
    value = JSON.parse(body);
  } catch {
    // A proxy answered, whose 404 does not mean that the object is gone. The API server's for a missing CRD does.
    const known = status === 404 && body.startsWith('404 page not found');
    throw new ApiError(known ? status : 502, `the answer (HTTP ${status}) is not from an API server`);
  }
  if (status >= 300) throw new ApiError(status, value?.message ?? `HTTP ${status}`);
  return value;
}

async function answerOf(response: http.IncomingMessage): Promise<Answer> {
  const retryAfter = Math.max(Number(response.headers['retry-after']) || 0, 0);
  return { status: response.statusCode ?? 0, retryAfter, body: await text(response) };
}

async function* eventsOf(response: http.IncomingMessage): AsyncIterable<WatchEvent> {
  try {
    for await (const line of createInterface({ input: response })) yield JSON.parse(line);
  } finally {
    response.destroy();
  }
}

export class KubernetesApi implements OverrideApi {
  readonly #config: KubeConfig;
  readonly #server: string;
  readonly #transport: typeof http | typeof https;
  /** The library makes an agent for each request, and so a TLS handshake. A proxy needs the library's. */
  readonly #agent: http.Agent | undefined;
  readonly #timeout: number;
  /** Pending while the API server has asked for a pause. All requests wait, since they share one queue there. */
  #pause: Promise<unknown> = Promise.resolve();
  readonly #directories = new Map<ChildKind, Directory>();
  readonly #replicasPaths = new Map<ChildKind, { path?: FieldPath; until: number }>();

  constructor(config: KubeConfig, timeout = REQUEST_TIMEOUT) {
    const cluster = config.getCurrentCluster();
    this.#config = config;
    this.#server = cluster?.server.replace(/\/$/, '') ?? '';
    this.#transport = this.#server.startsWith('http:') ? http : https;
    this.#agent = cluster?.proxyUrl ? undefined : new this.#transport.Agent({ keepAlive: true, maxSockets: 128 });
    this.#timeout = timeout;
  }

  list(kind: ChildKind, { namespace, label }: { namespace?: string; label?: string }): Promise<KubeObject[]> {
    return this.#list(kind, namespace, label ? { labelSelector: label } : {});
  }

  unfinishedPods(namespace: string, selector: LabelSelector): Promise<KubeObject[]> {
    const fieldSelector = 'status.phase!=Succeeded,status.phase!=Failed';
    return this.#list(POD_KIND, namespace, { labelSelector: formatSelector(selector), fieldSelector });
  }

  async #list(kind: ChildKind, namespace: string | undefined, selector: Query): Promise<KubeObject[]> {
    const path = pathOf(kind, namespace);
    let items: KubeObject[] = [];
    try {
      for await (const page of this.#pages(path, selector)) items = items.concat(page.items);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 410)) throw error;
      // The snapshot that the pages came from has expired. A list in one piece cannot.
      items = ((await this.#request('GET', path, selector)) as Page).items ?? [];
    }
    // The items of a built-in kind do not say their type.
    return items.map((item) => ({ ...item, apiVersion: kind.apiVersion, kind: kind.kind }));
  }

  get(kind: ChildKind, namespace: string | undefined, name: string): Promise<KubeObject> {
    return this.#request('GET', pathOf(kind, namespace, name), {}) as Promise<KubeObject>;
  }

  patch(kind: ChildKind, namespace: string, name: string, patch: JsonMap, dryRun: boolean): Promise<KubeObject> {
    // Without Strict, a misspelt field in a patch is dropped in silence.
    const query = { fieldManager: FIELD_MANAGER, fieldValidation: 'Strict', ...(dryRun && { dryRun: 'All' }) };
    return this.#request('PATCH', pathOf(kind, namespace, name), query, JSON.stringify(patch)) as Promise<KubeObject>;
  }

  async delete(kind: ChildKind, namespace: string | undefined, name: string): Promise<void> {
    await this.#request('DELETE', pathOf(kind, namespace, name), {});
  }

  /** Where the operator has not let us read the CRD, a kind is taken to have no scale subresource. */
  async replicasPath(kind: ChildKind): Promise<FieldPath | undefined> {
    const known = this.#replicasPaths.get(kind);
    if (known && performance.now() < known.until) return known.path;
    const url = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${kind.plural}.${groupOf(kind.apiVersion)}`;
    const crd = (await this.#request('GET', url, {}).catch((error: ApiError) =>
      error.transient ? Promise.reject(error) : undefined,
    )) as CustomResourceDefinition | undefined;
    const version = crd?.spec.versions.find(({ name }) => kind.apiVersion.endsWith(`/${name}`));
    const path = version?.subresources?.scale?.specReplicasPath.split('.').slice(1);
    this.#replicasPaths.set(kind, { path, until: performance.now() + CRD_MEMORY });
    return path;
  }

  listCached(kind: ChildKind, namespace?: string): KubeObject[] | undefined {
    return this.#directories.get(kind)?.listCached(namespace);
  }

  wake(namespace: string, name: string): Promise<unknown> {
    const body = JSON.stringify({ status: { wokenAt: new Date().toISOString() } });
    return this.#request('PATCH', `${pathOf(OVERRIDE_KIND, namespace, name)}/status`, {}, body);
  }

  /** Starts the watches behind `listCached`, of these kinds and of overrides, and wakes the overrides by them. */
  follow(kinds: readonly ChildKind[], signal: AbortSignal, warn: (what: string, error: Error) => void): void {
    const waker = new Waker(this, kinds, (error) => warn('an override could not be woken', error));
    for (const kind of [OVERRIDE_KIND, ...kinds]) {
      const directory = new Directory(kind);
      this.#directories.set(kind, directory);
      void directory.follow(this.#feed(kind, signal), signal, {
        started: () => waker.started(),
        changed: (before, after) => waker.changed(kind, before, after),
        failed: (error) => warn(`a watch failed, of ${kind.plural}`, error),
      });
    }
  }

  #feed(kind: ChildKind, stop: AbortSignal): Feed {
    const path = pathOf(kind);
    const needsSpec = kind === OVERRIDE_KIND || isAutoscaler(kind);
    const accept = (as: string): string => (needsSpec ? JSON_TYPE : `${JSON_TYPE};as=${as};g=meta.k8s.io;v=v1`);
    return {
      pages: () => this.#pages(path, {}, accept('PartialObjectMetadataList')),
      watch: async (resourceVersion) => {
        const timeoutSeconds = String(WATCH_LENGTH / SECOND);
        const url = this.#url(path, { watch: 'true', allowWatchBookmarks: 'true', resourceVersion, timeoutSeconds });
        const response = await this.#open(
          'GET',
          url,
          { accept: accept('PartialObjectMetadata') },
          WATCH_LENGTH + this.#timeout,
        );
        if (response.statusCode !== 200) parsed(await answerOf(response));
        return eventsOf(addAbortSignal(stop, response));
      },
    };
  }

  async *#pages(path: string, query: Query, accept?: string): ReturnType<Feed['pages']> {
    let token = '';
    do {
      const paging = { limit: String(PAGE_SIZE), ...(token && { continue: token }) };
      const { items, metadata } = (await this.#request(
        'GET',
        path,
        { ...query, ...paging },
        undefined,
        accept,
      )) as Page;
      yield { items: items ?? [], resourceVersion: metadata?.resourceVersion ?? '' };
      token = metadata?.continue ?? '';
    } while (token);
  }

  #url(path: string, query: Query): string {
    return `${this.#server}${path}?${new URLSearchParams(query)}`;
  }

  async #request(method: string, path: string, query: Query, body?: string, accept = JSON_TYPE): Promise<unknown> {
    const headers = { accept, ...(body && { 'content-type': 'application/merge-patch+json' }) };
    for (let attempt = 1; ; attempt++) {
      await this.#pause;
      const answer = await this.#open(method, this.#url(path, query), headers, this.#timeout, body)
        .then(answerOf)
        .catch((error: Error) => {
          const cause = error.name === 'AbortError' ? `no answer in ${this.#timeout / SECOND} s` : error.message;
          throw new ApiError(0, `the API server cannot be reached: ${cause}`);
        });
      const { status, retryAfter } = answer;
      if (status !== 429 && !(status >= 500 && retryAfter > 0)) return parsed(answer);
      const pause = sleep(Math.min(retryAfter || 1, LONGEST_PAUSE) * SECOND);
      this.#pause = Promise.all([this.#pause, pause]).then(() => undefined);
      if (attempt === ATTEMPTS) throw new ApiError(status, `the API server is overloaded (HTTP ${status})`);
    }
  }

  async #open(
    method: string,
    url: string,
    headers: Query,
    timeout: number,
    body?: string,
  ): Promise<http.IncomingMessage> {
    const options: https.RequestOptions = {
      method,
      headers: { ...headers, 'user-agent': FIELD_MANAGER },
      signal: AbortSignal.timeout(timeout),
    };
    // For each request, because tokens rotate.
    await this.#config.applyToHTTPSOptions(options);
    return new Promise((resolve, reject) => {
      this.#transport
        .request(url, { ...options, agent: this.#agent ?? options.agent }, resolve)
        .on('error', reject)
        .end(body);
    });
  }
}
