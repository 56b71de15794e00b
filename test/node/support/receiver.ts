/** A Pod that logs each HTTP request. It answers a path that ends in /redirect with a 302, and any other with a 200. */
import { api } from './connection.ts';
import { createNamespace, waitFor } from './namespace.ts';
import { IMAGE, workload } from './objects.ts';

const SERVER = `
require('node:http').createServer(async (request, response) => {
  const { method, url, headers } = request;
  console.log(JSON.stringify({ method, url, headers, body: await require('node:stream/consumers').text(request) }));
  if (url.endsWith('/redirect')) response.writeHead(302, { location: url + '/followed' });
  response.end();
}).listen(8080);`;

let logPath: string;

export async function startReceiver() {
  const namespace = await createNamespace('receiver');
  const readinessProbe = { tcpSocket: { port: 8080 }, periodSeconds: 2, timeoutSeconds: 10 };
  await namespace.create(
    workload('Deployment', 'receiver', { name: 'main', image: IMAGE, command: ['node', '-e', SERVER], readinessProbe }),
  );
  await namespace.kubectl('expose', 'deployment/receiver', '--port=80', '--target-port=8080');
  const { object } = await namespace.waitForPod('receiver');
  logPath = `/api/v1/namespaces/receiver/pods/${object.metadata.name}/log`;
}

export const receiverUrl = (path: string) => `http://receiver.receiver.svc${path}`;

/** Waits until there is a request whose path starts with `path`, and returns all such requests. */
export const waitForRequests = (path: string) =>
  waitFor(`a request for ${path}`, async () => {
    const lines: string[] = (await api.request('GET', logPath)).split('\n').filter(Boolean);
    const requests = lines.map((line) => JSON.parse(line)).filter(({ url }) => url.startsWith(path));
    return requests.length > 0 && requests;
  });

export const notifyOfFailures = (path: string) => [{ on: ['Failed'], http: { endpoint: receiverUrl(path) } }];

export const waitForNotifications = async (path: string) =>
  (await waitForRequests(path)).map(({ body }) => JSON.parse(body));
