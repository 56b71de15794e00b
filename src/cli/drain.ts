import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Server } from 'node:net';
import type { FastifyInstance } from 'fastify';

/**
 * Gives what stops an app from taking connections, and resolves once each request under way has its whole answer.
 *
 * `app.close()` would wait for connections and not for requests. Metacontroller keeps its own open after an answer, and
 * dials spare ones that it never uses. It would also answer 503, after which Metacontroller backs off.
 */
export function drainable(app: FastifyInstance): () => Promise<void> {
  const underWay = new Set<ServerResponse>();
  let isDraining = false;
  function forget(this: ServerResponse): void {
    underWay.delete(this);
  }
  const sendAway = (response: ServerResponse): void => {
    if (!response.headersSent) response.setHeader('connection', 'close');
  };
  app.server.prependListener('request', (_, response) => {
    underWay.add(response.on('close', forget));
    if (isDraining) sendAway(response);
  });
  return async () => {
    isDraining = true;
    // The HTTP server's own `close` also cuts off an answer that is complete but not yet sent.
    Server.prototype.close.call(app.server);
    underWay.forEach(sendAway);
    for (const response of underWay) await once(response, 'close');
  };
}
