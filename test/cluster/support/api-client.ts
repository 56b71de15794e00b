import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { sleep } from './until.ts';

// biome-ignore lint/suspicious/noExplicitAny: tests reach into objects of any kind
export type Json = any;

export interface Type {
  apiVersion: string;
  kind: string;
}

/** An object, or as much of it as names it. */
export interface Ref extends Type {
  metadata: { name: string; namespace?: string };
}

export interface Scope {
  namespace?: string;
  labelSelector?: string;
}

export type WatchListener = (event: 'ADDED' | 'MODIFIED' | 'DELETED', object: Json) => void;

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly reason: string | undefined,
    message: string,
  ) {
    super(message);
  }
}

/** A client of the API server with no rate limit, and no retries except in `watch`. */
export class ApiClient {
  private readonly agent: Agent;
  private readonly resources = new Map<string, Json[]>();
  private readonly watches = new AbortController();

  constructor(
    readonly server: string,
    private readonly token: string,
    ca: string,
  ) {
    // The cap makes a burst reuse connections, where it would otherwise pay for a thousand TLS handshakes.
    this.agent = new Agent({ keepAlive: true, maxSockets: 64, ca });
  }

  async request(method: string, path: string, body?: unknown, contentType = 'application/json'): Promise<Json> {
    const response = await this.open(method, path, { body, contentType });
    const answer = await text(response);
    const value = response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer;
    const code = response.statusCode ?? 0;
    if (code >= 400) throw new ApiError(code, value.reason, value.message ?? answer);
    return value;
  }

  /** The object, or undefined if there is none. */
  async get(ref: Ref) {
    return this.request('GET', await this.pathOf(ref)).catch(undefinedIfMissing);
  }

  async list(type: Type, scope: Scope = {}): Promise<Json[]> {
    return (await this.listing(type, scope)).items;
  }

  async create(object: Json) {
    return this.request('POST', await this.collection(object, object.metadata.namespace), object);
  }

  async replace(object: Json, subresource?: string) {
    return this.request('PUT', await this.pathOf(object, subresource), object);
  }

  /** A merge patch. */
  async patch(ref: Ref, patch: object, subresource?: string) {
    return this.request('PATCH', await this.pathOf(ref, subresource), patch, 'application/merge-patch+json');
  }

  async delete(ref: Ref, options: object = { propagationPolicy: 'Background' }) {
    return this.request('DELETE', await this.pathOf(ref), options).catch(undefinedIfMissing);
  }

  /**
   * Reports what exists as `ADDED`, resolves, and then reports each change until the returned function is called. A
   * dropped watch resumes from the last `resourceVersion`; if that has expired, a new list is compared with the old.
   */
  async watch(type: Type, scope: Scope, listener: WatchListener) {
    const stop = new AbortController();
    const stopped = () => stop.signal.aborted || this.watches.signal.aborted;
    const known = new Map<string, Json>();
    let version: string | undefined;
    const report: WatchListener = (event, object) => {
      if (event === 'DELETED') known.delete(object.metadata.uid);
      else known.set(object.metadata.uid, object);
      listener(event, object);
    };
    const relist = async () => {
      const { items, metadata } = await this.listing(type, scope);
      const present = new Set(items.map((item: Json) => item.metadata.uid));
      for (const [uid, object] of known) if (!present.has(uid)) report('DELETED', object);
      for (const item of items) {
        const before = known.get(item.metadata.uid)?.metadata.resourceVersion;
        if (before !== item.metadata.resourceVersion) report(before ? 'MODIFIED' : 'ADDED', item);
      }
      version = metadata.resourceVersion;
    };
    const follow = async () => {
      const query = `watch=1&allowWatchBookmarks=true&resourceVersion=${version}&${selectorQuery(scope)}`;
      const signal = AbortSignal.any([stop.signal, this.watches.signal]);
      const response = await this.open('GET', `${await this.collection(type, scope.namespace)}?${query}`, { signal });
      for await (const line of createInterface({ input: response })) {
        const { type: event, object, code } = JSON.parse(line);
        if (event === 'ERROR' || response.statusCode !== 200) {
          if ((code ?? object?.code) === 410) version = undefined;
          response.destroy();
          return;
        }
        version = object.metadata.resourceVersion;
        if (event !== 'BOOKMARK') report(event, object);
      }
    };
    await relist();
    void (async () => {
      while (!stopped()) {
        // An API server that is down or restarting is what a watch has to outlast.
        await (version === undefined ? relist() : follow()).catch(() => sleep(200));
        await sleep(10);
      }
    })();
    return () => stop.abort();
  }

  /** The entry of discovery for a kind, or for a plural. */
  async resource(apiVersion: string, kindOrPlural: string) {
    const find = () =>
      this.resources
        .get(apiVersion)
        ?.find(({ kind, name }) => !name.includes('/') && (kind === kindOrPlural || name === kindOrPlural));
    if (!find()) this.resources.set(apiVersion, (await this.request('GET', groupPath(apiVersion))).resources);
    const found = find();
    if (!found) throw new Error(`The API server has no ${kindOrPlural} in ${apiVersion}`);
    return found as { name: string; kind: string; namespaced: boolean };
  }

  close() {
    this.watches.abort();
    this.agent.destroy();
  }

  private async listing({ apiVersion, kind }: Type, scope: Scope) {
    const path = await this.collection({ apiVersion, kind }, scope.namespace);
    const { items, metadata } = await this.request('GET', `${path}?${selectorQuery(scope)}`);
    // The items of a built-in kind's list do not say their type.
    return { metadata, items: items.map((item: Json) => ({ apiVersion, kind, ...item })) };
  }

  private async collection({ apiVersion, kind }: Type, namespace?: string) {
    const { name, namespaced } = await this.resource(apiVersion, kind);
    return `${groupPath(apiVersion)}${namespaced && namespace ? `/namespaces/${namespace}` : ''}/${name}`;
  }

  private async pathOf(ref: Ref, subresource?: string) {
    const path = `${await this.collection(ref, ref.metadata.namespace)}/${ref.metadata.name}`;
    return subresource ? `${path}/${subresource}` : path;
  }

  private open(method: string, path: string, options: { body?: unknown; contentType?: string; signal?: AbortSignal }) {
    const { body, contentType = 'application/json', signal } = options;
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': contentType,
      'content-length': Buffer.byteLength(payload),
    };
    // A watch holds its connection, so it must not take one of the pool's.
    const connection = signal ? { agent: false, ca: this.agent.options.ca, signal } : { agent: this.agent };
    return new Promise<IncomingMessage>((resolve, reject) => {
      request(this.server + path, { method, headers, ...connection }, resolve)
        .on('error', reject)
        .end(payload);
    });
  }
}

function groupPath(apiVersion: string) {
  return `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;
}

function selectorQuery({ labelSelector = '' }: Scope) {
  return new URLSearchParams({ labelSelector });
}

function undefinedIfMissing(error: unknown) {
  if (error instanceof ApiError && error.status === 404) return undefined;
  throw error;
}
