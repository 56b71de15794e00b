/** How Metacontroller reaches a server. */
import type { JsonMap } from '../api/objects.ts';
import { SECOND } from '../time/instants.ts';
import type { InstallSettings } from './settings.ts';

export const PORT = 8080;
export const TLS_PORT = 8443;

/**
 * How long Metacontroller waits for an answer, in place of its 10 s. To wait out a stalled server costs less than to give
 * up, since the retry has no timer and queues behind every other failure. This is as long as a Pod that is stopping can
 * go on answering: it has 30 s, of which `preStop` takes 5.
 */
export const HOOK_TIMEOUT = 20 * SECOND;

/** A webhook of Metacontroller, with a `url` that has no path yet. */
export interface Webhook extends JsonMap {
  url: string;
}

export function webhookOf(server: string, { namespace, tlsSecret, tokenSecret }: InstallSettings): Webhook {
  const host = `${server}.${namespace}.svc`;
  const secretRef = (name: string, key: string): JsonMap => ({ secretRef: { name, namespace, key } });
  return {
    url: tlsSecret ? `https://${host}:${TLS_PORT}` : `http://${host}:${PORT}`,
    timeout: `${HOOK_TIMEOUT / SECOND}s`,
    ...(tlsSecret && { caBundle: secretRef(tlsSecret, 'ca.crt') }),
    ...(tokenSecret && { authorization: secretRef(tokenSecret, 'token') }),
  };
}
