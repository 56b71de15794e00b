/** How a request reaches the API server: the address, TLS and credentials. `client.ts` decides what is requested. */
import type { IncomingMessage } from 'node:http';

export interface HttpRequest {
  method: string;
  /** Includes the query string. */
  path: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** A watch or a log keeps its connection for minutes, so it must not take one from a limited pool. */
  isStream?: boolean;
}

export interface Transport {
  /** Resolves when the response's headers have arrived, whatever its status. */
  send(request: HttpRequest): Promise<IncomingMessage>;
  /** Ends the connections, and any process that the transport started. */
  close(): void;
}
