import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { serviceAccountTransport } from '../../src/kube/service-account.ts';
import { scratchFolder } from '../cli/run-tool.ts';
import { podEnvironment } from '../support/service-account.ts';

/** A server on loopback that records its requests. Its certificate is also valid for the name `api.invalid`. */
export async function mockServer(answer, { tls = true } = {}) {
  const folder = scratchFolder();
  const [certFile, keyFile] = [join(folder, 'tls.crt'), join(folder, 'tls.key')];
  const how = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock';
  const names = 'subjectAltName=IP:127.0.0.1,DNS:api.invalid';
  execFileSync('openssl', [...how.split(' '), '-addext', names, '-out', certFile, '-keyout', keyFile], {
    stdio: 'pipe',
  });
  const ca = readFileSync(certFile, 'utf8');
  const requests = [];
  const listener = async (request, response) => {
    const { method, url, headers } = request;
    const certificate = request.socket.getPeerCertificate?.().subject?.CN;
    requests.push({ line: `${method} ${url}`, headers, certificate, body: await text(request), at: performance.now() });
    answer(response, request);
  };
  const server = tls
    ? https.createServer(
        { cert: ca, key: readFileSync(keyFile), requestCert: true, rejectUnauthorized: false },
        listener,
      )
    : http.createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`, port, ca, certFile, keyFile, folder, requests };
}

/** Gives this process the environment of a Pod whose API server is the mock, for the length of the test. */
export function enterPod({ url, ca, folder }) {
  const env = podEnvironment(folder, { server: url, ca, token: 'token' });
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { transport: serviceAccountTransport(4), tokenFile: join(env.CRONRESOURCE_SERVICE_ACCOUNT_DIR, 'token') };
}
