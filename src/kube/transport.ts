/** How a request reaches the API server: the address, TLS and credentials. `client.ts` decides what is requested. */
import http from 'node:http';
import https from 'node:https';
import type { KubeConfig } from '@kubernetes/client-node';

export interface HttpRequest {
  method: string;
  /** Includes the query string. */
  path: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** A watch keeps its connection for minutes, so it must not take one from a limited pool. */
  isWatch?: boolean;
}

export interface Transport {
  /** Resolves when the response's headers have arrived, whatever its status. */
  send(request: HttpRequest): Promise<http.IncomingMessage>;
}

/**
 * Connects to the current context of a kubeconfig. The official client library supplies only credentials, TLS and
 * proxies, because its typed calls drop the fields that they do not know.
 */
export function kubeconfigTransport(config: KubeConfig, maxSockets: number): Transport {
  const cluster = config.getCurrentCluster();
  const server = cluster?.server.replace(/\/$/, '') ?? '';
  const protocol = server.startsWith('http:') ? http : https;
  // The library creates an agent for each request, which costs a TLS handshake. Only its agent can use a proxy.
  const pool = cluster?.proxyUrl ? undefined : new protocol.Agent({ keepAlive: true, maxSockets });
  return {
    async send({ method, path, headers, body, signal, isWatch }) {
      const options: https.RequestOptions = { method, headers, signal };
      // This is repeated for each request because tokens rotate.
      await config.applyToHTTPSOptions(options);
      if (pool && !isWatch) options.agent = pool;
      return new Promise((resolve, reject) => {
        protocol.request(`${server}${path}`, options, resolve).on('error', reject).end(body);
      });
    },
  };
}
