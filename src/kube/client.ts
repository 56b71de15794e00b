/** Requests to the Kubernetes API, over any transport. Every failure is an `ApiError`. */
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChildKind } from '../api/child-kinds.ts';
import type { JsonMap, KubeObject } from '../api/objects.ts';
import { ApiError, hasStatus } from './api-error.ts';
import { pathOf } from './paths.ts';
import type { HttpRequest, Transport } from './transport.ts';

export interface ClientOptions {
  userAgent: string;
  /** How long to wait for a response. The default is just above the 34 s after which the API server gives up on a write. */
  timeoutSeconds?: number;
  /** The longest `Retry-After` to obey. */
  longestPauseSeconds?: number;
}

export interface ListOptions {
  /** Absent for all namespaces. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** Fetches only the `metadata` of each object. */
  metadataOnly?: boolean;
}

export interface WriteOptions {
  /** The request passes through authorization and admission, and nothing is stored. */
  dryRun?: boolean;
  fieldManager?: string;
  subresource?: string;
}

export interface ObjectList {
  items: KubeObject[];
  resourceVersion: string;
}

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: KubeObject;
}

interface Call {
  method?: string;
  query?: Record<string, string | undefined>;
  body?: unknown;
  accept?: string;
}

const JSON_TYPE = 'application/json';
const PAGE_SIZE = '500';
const ATTEMPTS = 5;

const metadataAs = (kind: string): string => `${JSON_TYPE};as=${kind};g=meta.k8s.io;v=v1`;

/** Without `Strict`, the API server silently drops a field that is misspelt, or that an older CRD does not have. */
function writeQuery({ fieldManager, dryRun }: WriteOptions): Call['query'] {
  return { fieldManager, fieldValidation: 'Strict', dryRun: dryRun ? 'All' : undefined };
}

function parseBody(status: number, body: string): unknown {
  let value: { message?: string } | null;
  try {
    value = JSON.parse(body);
  } catch {
    // The API server sends this plain text for a group that it does not serve. Any other text comes from a proxy,
    // whose 404 does not mean that the object is gone.
    if (status === 401 || (status === 404 && body.startsWith('404 page not found'))) {
      throw new ApiError(status, `HTTP ${status}`);
    }
    throw new ApiError(502, `the response (HTTP ${status}) is not from an API server`);
  }
  if (status >= 300) throw new ApiError(status, value?.message ?? `HTTP ${status}`);
  return value;
}

export class KubeClient {
  readonly #transport: Transport;
  readonly #options: Required<ClientOptions>;
  /** Pending while the API server has asked for a pause. All requests wait, because they share one queue there. */
  #pause: Promise<unknown> = Promise.resolve();

  constructor(transport: Transport, { userAgent, timeoutSeconds = 35, longestPauseSeconds = 60 }: ClientOptions) {
    this.#transport = transport;
    this.#options = { userAgent, timeoutSeconds, longestPauseSeconds };
  }

  async get(kind: ChildKind, namespace: string | undefined, name: string): Promise<KubeObject> {
    return this.request(pathOf(kind, namespace, name));
  }

  async create(
    kind: ChildKind,
    namespace: string | undefined,
    body: KubeObject,
    options: WriteOptions = {},
  ): Promise<KubeObject> {
    return this.request(pathOf(kind, namespace), { method: 'POST', query: writeQuery(options), body });
  }

  /** `body` is a JSON merge patch. */
  async patch(
    kind: ChildKind,
    namespace: string | undefined,
    name: string,
    body: JsonMap,
    options: WriteOptions = {},
  ): Promise<KubeObject> {
    const path = pathOf(kind, namespace, name, options.subresource);
    return this.request(path, { method: 'PATCH', query: writeQuery(options), body });
  }

  async delete(
    kind: ChildKind,
    namespace: string | undefined,
    name: string,
    options: WriteOptions = {},
  ): Promise<void> {
    await this.request(pathOf(kind, namespace, name), {
      method: 'DELETE',
      query: { dryRun: writeQuery(options)?.dryRun },
    });
  }

  async list(kind: ChildKind, options: ListOptions = {}): Promise<ObjectList> {
    let pages: ObjectList[] = [];
    try {
      for await (const page of this.pages(kind, options)) pages.push(page);
    } catch (error) {
      if (!hasStatus(error, 410)) throw error;
      // The snapshot that the pages came from has expired. That cannot happen to a list without pages.
      pages = [await this.#page(kind, options, {})];
    }
    // The items of a built-in kind have no `apiVersion` or `kind`.
    const items = pages.flatMap(({ items }) =>
      items.map((item) => ({ ...item, apiVersion: kind.apiVersion, kind: kind.kind })),
    );
    return { items, resourceVersion: pages[0]?.resourceVersion ?? '' };
  }

  /** For a list that is too large to hold in memory at once. */
  async *pages(kind: ChildKind, options: ListOptions): AsyncIterable<ObjectList> {
    let next: string | undefined;
    do {
      const page = await this.#page(kind, options, { limit: PAGE_SIZE, continue: next });
      yield page;
      next = page.next;
    } while (next);
  }

  /** Resolves when the API server has accepted the watch. The server ends it after `seconds`. */
  async watch(
    kind: ChildKind,
    { namespace, metadataOnly, ...selectors }: ListOptions,
    { resourceVersion, seconds, signal: stop }: { resourceVersion: string; seconds: number; signal: AbortSignal },
  ): Promise<AsyncIterable<WatchEvent>> {
    const query = {
      ...selectors,
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion,
      timeoutSeconds: String(seconds),
    };
    const accept = metadataOnly ? metadataAs('PartialObjectMetadata') : undefined;
    // If the server has not ended the watch soon after that, the connection is dead.
    const limit = seconds + 15;
    const response = await this.#open(pathOf(kind, namespace), { query, accept }, () => ({
      signal: AbortSignal.any([stop, AbortSignal.timeout(limit * 1000)]),
      isWatch: true,
    }));
    return this.#eventsOf(response);
  }

  /** Any other request, such as discovery or an access review. Returns the parsed body of the response. */
  async request<T>(path: string, call: Call = {}): Promise<T> {
    const timeout = this.#options.timeoutSeconds * 1000;
    return (await this.#read(await this.#open(path, call, () => ({ signal: AbortSignal.timeout(timeout) })))) as T;
  }

  async #page(
    kind: ChildKind,
    { namespace, metadataOnly, ...selectors }: ListOptions,
    paging: Call['query'],
  ): Promise<ObjectList & { next?: string }> {
    const accept = metadataOnly ? metadataAs('PartialObjectMetadataList') : undefined;
    const { items, metadata } = await this.request<{
      items: KubeObject[] | null;
      metadata?: { continue?: string; resourceVersion?: string };
    }>(pathOf(kind, namespace), { query: { ...selectors, ...paging }, accept });
    return { items: items ?? [], resourceVersion: metadata?.resourceVersion ?? '', next: metadata?.continue };
  }

  async *#eventsOf(response: IncomingMessage): AsyncIterable<WatchEvent> {
    try {
      for await (const line of createInterface({ input: response })) yield JSON.parse(line);
    } catch (error) {
      this.#noResponse(error as Error);
    } finally {
      response.destroy();
    }
  }

  /** Returns a successful response, and retries while the API server is overloaded. Each attempt has its own `limits`. */
  async #open(
    path: string,
    { method = 'GET', query = {}, body, accept = JSON_TYPE }: Call,
    limits: () => Pick<HttpRequest, 'signal' | 'isWatch'>,
  ): Promise<IncomingMessage> {
    const { userAgent, longestPauseSeconds } = this.#options;
    const contentType = method === 'PATCH' ? 'application/merge-patch+json' : JSON_TYPE;
    const headers = { accept, 'content-type': contentType, 'user-agent': userAgent };
    const search = new URLSearchParams(
      Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1])),
    );
    const request = { method, path: `${path}?${search}`, body: JSON.stringify(body) };
    for (let attempt = 1; ; attempt++) {
      await this.#pause;
      const response = await this.#transport
        .send({ ...request, headers: { ...headers }, ...limits() })
        .catch((error) => this.#noResponse(error));
      const status = response.statusCode ?? 0;
      if (status < 300) return response;
      const retryAfter = Math.max(Number(response.headers['retry-after']) || 0, 0);
      const isOverloaded = status === 429 || (status >= 500 && retryAfter > 0);
      // Reading the body of an error throws that error.
      if (!isOverloaded) await this.#read(response);
      response.resume();
      const pause = sleep(Math.min(retryAfter || 1, longestPauseSeconds) * 1000);
      this.#pause = Promise.all([this.#pause, pause]).then(() => undefined);
      if (attempt === ATTEMPTS) throw new ApiError(status, `the API server is overloaded (HTTP ${status})`);
    }
  }

  async #read(response: IncomingMessage): Promise<unknown> {
    return parseBody(response.statusCode ?? 0, await text(response).catch((error) => this.#noResponse(error)));
  }

  #noResponse({ name, message, code }: NodeJS.ErrnoException): never {
    const cause = name === 'AbortError' ? `no answer in ${this.#options.timeoutSeconds} s` : message || code;
    throw new ApiError(0, `the API server cannot be reached: ${cause}`, { cause });
  }
}
