/** The server acts with a user's credentials, and any page in their browser can send it requests. */
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';

export const LOOPBACK = '127.0.0.1';

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** Any port is accepted, so that tunnels work. Other host names are refused, to prevent DNS rebinding. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

export const newToken = (): string => randomBytes(24).toString('base64url');

function isSame(given: string, wanted: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(wanted)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/**
 * The token travels in a header, since a cookie would also go to every other port of this machine. `isOpen` names the
 * routes that need none: the page's own files, which hold nothing of the cluster.
 */
export function guard(app: FastifyInstance, token: string, isOpen: (route: string) => boolean): void {
  app.addHook('onRequest', async ({ headers: { host = '', origin, authorization = '' }, routeOptions }, reply) => {
    reply.headers(HEADERS);
    if (!OWN_HOST.test(host))
      return reply.code(403).send({ message: `open the dashboard as ${LOOPBACK} or localhost` });
    if (origin !== undefined && origin !== `http://${host}`)
      return reply.code(403).send({ message: 'the dashboard answers only its own page' });
    if (!isOpen(routeOptions.url ?? '') && !isSame(authorization, `Bearer ${token}`))
      return reply.code(401).send({ message: 'open the whole address that `cronresource dashboard` printed' });
  });
}
