/** Connects to the cluster of the Pod that this process runs in, as the Pod's service account. */
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { ConnectionError } from './api-error.ts';
import type { Transport } from './transport.ts';

export function readServiceAccount(file: 'token' | 'ca.crt' | 'namespace'): string {
  const folder = process.env.CRONRESOURCE_SERVICE_ACCOUNT_DIR || '/var/run/secrets/kubernetes.io/serviceaccount';
  try {
    return readFileSync(join(folder, file), 'utf8').trim();
  } catch (error) {
    throw new ConnectionError(`cannot read the Pod's service account: ${(error as Error).message}`);
  }
}

export function serviceAccountTransport(maxSockets: number): Transport {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  // Given `ca` instead, an agent would parse the certificate again for each connection.
  const secureContext = createSecureContext({ ca: readServiceAccount('ca.crt') });
  const pool = new Agent({ secureContext, keepAlive: true, maxSockets });
  const streams = new Agent({ secureContext });
  return {
    send: ({ headers, body, isStream, ...rest }) =>
      new Promise((resolve, reject) => {
        // The kubelet replaces the token before it expires, so the file is read for each request.
        const authorization = `Bearer ${readServiceAccount('token')}`;
        request(
          { ...rest, host, port, headers: { ...headers, authorization }, agent: isStream ? streams : pool },
          resolve,
        )
          .on('error', reject)
          .end(body);
      }),
    close() {
      pool.destroy();
      streams.destroy();
    },
  };
}
