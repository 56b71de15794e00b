/** `OverrideApi` over HTTP. The client library supplies the credentials, and is loaded by the caller. */
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeConfig } from '@kubernetes/client-node';
import type { ChildKind } from '../api/child-kinds.ts';
import type { JsonMap, KubeObject } from '../api/objects.ts';
import { SECOND } from '../time/instants.ts';
import { ApiError, FIELD_MANAGER, type OverrideApi } from './api.ts';

interface Answer {
  status: number;
  retryAfter: number;
  body: string;
}

interface Page {
  items: KubeObject[] | null;
  metadata?: { continue?: string };
}

const PAGE_SIZE = 500;
/** The API server gives up on a write after 34 s, admission included. */
const REQUEST_TIMEOUT = 35 * SECOND;
const ATTEMPTS = 5;
const LONGEST_PAUSE = 60;

function pathOf({ apiVersion, plural }: ChildKind, namespace?: string, name?: string): string {
  const scope = namespace === undefined ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  const object = name === undefined ? '' : `/${encodeURIComponent(name)}`;
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}${scope}/${plural}${object}`;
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

export class KubernetesApi implements OverrideApi {
  readonly #config: KubeConfig;
  readonly #server: string;
  readonly #transport: typeof http | typeof https;
  /** The library makes an agent for each request, and so a TLS handshake. A proxy needs the library's. */
  readonly #agent: http.Agent | undefined;
  readonly #timeout: number;
  /** Pending while the API server has asked for a pause. All requests wait, since they share one queue there. */
  #pause: Promise<unknown> = Promise.resolve();

  constructor(config: KubeConfig, timeout = REQUEST_TIMEOUT) {
    const cluster = config.getCurrentCluster();
    this.#config = config;
    this.#server = cluster?.server.replace(/\/$/, '') ?? '';
    this.#transport = this.#server.startsWith('http:') ? http : https;
    this.#agent = cluster?.proxyUrl ? undefined : new this.#transport.Agent({ keepAlive: true, maxSockets: 128 });
    this.#timeout = timeout;
  }

  async list(kind: ChildKind, { namespace, label }: { namespace?: string; label?: string }): Promise<KubeObject[]> {
    const path = pathOf(kind, namespace);
    const selector: Record<string, string> = label ? { labelSelector: label } : {};
    let items: KubeObject[] = [];
    try {
      let token = '';
      do {
        const query = { ...selector, limit: String(PAGE_SIZE), ...(token && { continue: token }) };
        const page = (await this.#request('GET', path, query)) as Page;
        items = items.concat(page.items ?? []);
        token = page.metadata?.continue ?? '';
      } while (token);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 410)) throw error;
      // The snapshot that the pages came from has expired. A list in one piece cannot.
      items = ((await this.#request('GET', path, selector)) as Page).items ?? [];
    }
    // The items of a built-in kind do not say their type.
    return items.map((item) => ({ ...item, apiVersion: kind.apiVersion, kind: kind.kind }));
  }

  get(kind: ChildKind, namespace: string, name: string): Promise<KubeObject> {
    return this.#request('GET', pathOf(kind, namespace, name), {}) as Promise<KubeObject>;
  }

  patch(kind: ChildKind, namespace: string, name: string, patch: JsonMap, dryRun: boolean): Promise<KubeObject> {
    // Without Strict, a misspelt field in a patch is dropped in silence.
    const query = { fieldManager: FIELD_MANAGER, fieldValidation: 'Strict', ...(dryRun && { dryRun: 'All' }) };
    return this.#request('PATCH', pathOf(kind, namespace, name), query, JSON.stringify(patch)) as Promise<KubeObject>;
  }

  async #request(method: string, path: string, query: Record<string, string>, body?: string): Promise<unknown> {
    const url = `${this.#server}${path}?${new URLSearchParams(query)}`;
    for (let attempt = 1; ; attempt++) {
      await this.#pause;
      const answer = await this.#exchange(method, url, body).catch((error: Error) => {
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

  async #exchange(method: string, url: string, body?: string): Promise<Answer> {
    const headers = { accept: 'application/json', 'user-agent': FIELD_MANAGER };
    const options: https.RequestOptions = {
      method,
      headers: body ? { ...headers, 'content-type': 'application/merge-patch+json' } : headers,
      signal: AbortSignal.timeout(this.#timeout),
    };
    // For each request, because tokens rotate.
    await this.#config.applyToHTTPSOptions(options);
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      this.#transport
        .request(url, { ...options, agent: this.#agent ?? options.agent }, resolve)
        .on('error', reject)
        .end(body);
    });
    const retryAfter = Math.max(Number(response.headers['retry-after']) || 0, 0);
    return { status: response.statusCode ?? 0, retryAfter, body: await text(response) };
  }
}
