import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Server } from 'node:net';
import type { FastifyInstance } from 'fastify';

/**
 * Returns a function that stops `app` from accepting connections, and resolves when every request in flight has been
 * answered in full.
 *
 * `app.close()` does not do for this. It waits for connections to close, and Metacontroller keeps idle connections
 * open. It also answers new requests with 503, which makes Metacontroller back off.
 */
export function drainable(app: FastifyInstance): () => Promise<void> {
  const inFlight = new Set<ServerResponse>();
  let isDraining = false;
  function forget(this: ServerResponse): void {
    inFlight.delete(this);
  }
  const closeAfterResponse = (response: ServerResponse): void => {
    if (!response.headersSent) response.setHeader('connection', 'close');
  };
  app.server.prependListener('request', (_, response) => {
    inFlight.add(response.on('close', forget));
    if (isDraining) closeAfterResponse(response);
  });
  return async () => {
    isDraining = true;
    // The HTTP server's own `close` also cuts off an answer that is complete but not yet sent.
    Server.prototype.close.call(app.server);
    inFlight.forEach(closeAfterResponse);
    for (const response of inFlight) await once(response, 'close');
  };
}
