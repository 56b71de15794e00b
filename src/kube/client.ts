/** Requests to the Kubernetes API, over any transport. Every failure is an `ApiError`. */
import type { IncomingMessage } from 'node:http';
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
  timeoutSeconds?: number;
}

interface StreamLimits {
  stop?: AbortSignal;
  /** How long the response may last once it has started. Absent for no limit. */
  seconds?: number;
}

const JSON_TYPE = 'application/json';
const PAGE_SIZE = '500';
const ATTEMPTS = 5;
const WATCH_GRACE_SECONDS = 15;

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

function noResponse({ message, code }: NodeJS.ErrnoException): never {
  const cause = code === 'ECONNRESET' ? 'the connection was closed' : message || code;
  throw new ApiError(0, `the API server cannot be reached: ${cause}`, { cause });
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
    // If the server has not ended the watch soon after `seconds`, the connection is dead.
    const stream = { stop, seconds: seconds + WATCH_GRACE_SECONDS };
    return this.#eventsOf(await this.#open(pathOf(kind, namespace), { query, accept }, stream));
  }

  /** The text of a response as it arrives, such as a Pod's log. Only the start of the response has a time limit. */
  async *stream(path: string, query: Call['query'], stop?: AbortSignal): AsyncIterable<string> {
    yield* this.#chunksOf(await this.#open(path, { query, accept: `${JSON_TYPE}, */*` }, { stop }));
  }

  /** Any other request, such as discovery or an access review. Returns the parsed body of the response. */
  async request<T>(path: string, call: Call = {}): Promise<T> {
    return (await this.#read(await this.#open(path, call))) as T;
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
    let unfinished = '';
    for await (const chunk of this.#chunksOf(response)) {
      const lines = chunk.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) yield parseBody(200, line) as WatchEvent;
    }
  }

  async *#chunksOf(response: IncomingMessage): AsyncIterable<string> {
    try {
      yield* response.setEncoding('utf8');
    } catch (error) {
      noResponse(error as Error);
    }
  }

  /** Returns a successful response, and retries while the API server is overloaded. */
  async #open(path: string, call: Call, stream?: StreamLimits): Promise<IncomingMessage> {
    const { userAgent, longestPauseSeconds } = this.#options;
    const {
      method = 'GET',
      query = {},
      body,
      accept = JSON_TYPE,
      timeoutSeconds = this.#options.timeoutSeconds,
    } = call;
    const contentType = method === 'PATCH' ? 'application/merge-patch+json' : JSON_TYPE;
    const headers = { accept, 'content-type': contentType, 'user-agent': userAgent };
    const search = new URLSearchParams(
      Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1])),
    );
    const request = { method, path: `${path}?${search}`, headers, body: JSON.stringify(body) };
    for (let attempt = 1; ; attempt++) {
      await this.#pause;
      const response = await this.#send(request, timeoutSeconds, stream).catch(noResponse);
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

  /**
   * One attempt, with its time limits. These are plain timers because Node.js 20 can garbage-collect an
   * `AbortSignal.timeout` that only `AbortSignal.any` refers to, and the timeout then never fires.
   */
  async #send(request: Omit<HttpRequest, 'signal'>, seconds: number, stream?: StreamLimits): Promise<IncomingMessage> {
    stream?.stop?.throwIfAborted();
    const attempt = new AbortController();
    let response: IncomingMessage | undefined;
    const abort = (reason: Error): void => void (response ? response.destroy(reason) : attempt.abort(reason));
    const abortAfter = (limit: number): NodeJS.Timeout =>
      setTimeout(() => abort(new Error(`no answer in ${limit} s`)), limit * 1000).unref();
    const stop = (): void => abort(new Error('the request was cancelled'));
    let timer: NodeJS.Timeout | undefined = abortAfter(seconds);
    stream?.stop?.addEventListener('abort', stop);
    const release = (): void => {
      clearTimeout(timer);
      stream?.stop?.removeEventListener('abort', stop);
    };
    try {
      response = await this.#transport.send({ ...request, signal: attempt.signal, isStream: Boolean(stream) });
    } catch (error) {
      release();
      throw attempt.signal.reason ?? error;
    }
    if (stream && (response.statusCode ?? 0) < 300) {
      clearTimeout(timer);
      timer = stream.seconds === undefined ? undefined : abortAfter(stream.seconds);
    }
    // The reader gets any error, also one that happens before it starts to read.
    return response.on('error', () => {}).on('close', release);
  }

  async #read(response: IncomingMessage): Promise<unknown> {
    return parseBody(response.statusCode ?? 0, await text(response).catch(noResponse));
  }
}
