/** How the stand-in calls a hook. Unlike Metacontroller, it reads the certificate authority and the token for each call. */
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { HOOK_TIMEOUT } from '../../../src/install/endpoints.ts';
import type { ApiClient, Json } from './api-client.ts';

export function hookCaller(api: ApiClient) {
  async function readSecret({ secretRef: { name, namespace, key } }: Json) {
    const { data } = await api.get({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace } });
    return Buffer.from(data[key], 'base64').toString().trim();
  }

  return async ({ webhook: { url, caBundle, authorization } }: Json, request: object): Promise<Json> => {
    const options = {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(authorization && { authorization: `Bearer ${await readSecret(authorization)}` }),
      },
      ca: caBundle && (await readSecret(caBundle)),
      signal: AbortSignal.timeout(HOOK_TIMEOUT),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const client = url.startsWith('https:') ? https : http;
      client.request(url, options, resolve).on('error', reject).end(JSON.stringify(request));
    });
    const body = await text(response);
    if (response.statusCode === 200) return JSON.parse(body);
    const retryAfter = response.statusCode === 429 ? Number(response.headers['retry-after']) * 1000 : undefined;
    throw Object.assign(new Error(`${url}: ${response.statusCode} ${body}`), { retryAfter });
  };
}
