/** How Metacontroller reaches a server. */
import type { JsonMap } from '../api/objects.ts';
import { SECOND } from '../time/instants.ts';
import type { InstallSettings } from './settings.ts';

export const PORT = 8080;
export const TLS_PORT = 8443;

/**
 * How long Metacontroller waits for a hook's answer (its default is 10 s). Waiting for a slow server is better than
 * failing, because a failed sync is retried behind all other failures. The limit is the time for which a terminating
 * Pod can still answer: its grace period is 30 s, and `preStop` uses 5 s of that.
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
