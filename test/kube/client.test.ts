import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { afterEach, expect, it, vi } from 'vitest';
import { KubeClient } from '../../src/kube/client.ts';
import { EVENTS } from '../../src/operate/cluster.ts';
import { connect } from '../../src/operate/kube-cluster.ts';
import { enterPod, mockServer } from './mock-server.ts';

afterEach(() => vi.useRealTimers());

async function clientOf(answer, timeoutSeconds?) {
  const server = await mockServer(answer);
  const { transport, tokenFile } = enterPod(server);
  return { ...server, tokenFile, client: new KubeClient(transport, { userAgent: 'test', timeoutSeconds }) };
}

const watch = (client) =>
  client.watch(EVENTS, {}, { resourceVersion: '1', seconds: 60, signal: new AbortController().signal });

async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

it('a watch that goes silent fails at its time limit, also after a garbage collection', async () => {
  const { client } = await clientOf((response) => response.flushHeaders());
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const outcome = collect(await watch(client)).catch((error) => error);
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  vi.advanceTimersByTime(75_000);
  expect(await outcome).toMatchObject({ status: 0, cause: 'no answer in 75 s' });
});

it('a watch that is never accepted fails as soon as any other request would', async () => {
  const { client } = await clientOf(() => {}, 0.05);
  await expect(watch(client)).rejects.toMatchObject({ status: 0, cause: 'no answer in 0.05 s' });
});

it('a watch event may be split anywhere, even inside a character', async () => {
  const bytes = Buffer.from('{"type":"ADDED","object":"é"}\n{"type":"DELETED"}\n');
  const middle = bytes.indexOf('é') + 1;
  const { client } = await clientOf((response) =>
    response.write(bytes.subarray(0, middle), () => setTimeout(() => response.end(bytes.subarray(middle)), 10)),
  );
  expect(await collect(await watch(client))).toEqual([{ type: 'ADDED', object: 'é' }, { type: 'DELETED' }]);
});

it('uses the new token once the kubelet has replaced it', async () => {
  const { client, requests, tokenFile } = await clientOf((response) => response.end('{}'));
  await client.request('/version');
  writeFileSync(tokenFile, 'rotated\n');
  await client.request('/version');
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer token', 'Bearer rotated']);
});

it("does not send the token to a server that the Pod's CA did not sign", async () => {
  const [server, other] = [await mockServer((response) => response.end('{}')), await mockServer(() => {})];
  const client = new KubeClient(enterPod({ ...server, ca: other.ca }).transport, { userAgent: 'test' });
  await expect(client.request('/version')).rejects.toThrow(/certificate/);
  expect(server.requests).toEqual([]);
});

it('a verb in a Pod needs no kubectl, and follows a log for longer than a request may take', async () => {
  let log;
  const { requests } = await clientOf((response) => {
    log = response;
    response.write('one\n');
  });
  vi.stubEnv('PATH', '');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const stop = new AbortController();
  const options = { container: 'app', follow: true, tailLines: 0, signal: stop.signal };
  const pieces = [];
  for await (const piece of (await connect()).logs({ namespace: 'shop', name: 'job-1' }, options)) {
    vi.advanceTimersByTime(3_600_000);
    if (pieces.push(piece) === 1) log.write('two\n');
    else stop.abort();
  }
  expect(pieces).toEqual(['one\n', 'two\n']);
  expect(requests[0].line).toBe('GET /api/v1/namespaces/shop/pods/job-1/log?container=app&tailLines=0&follow=true');
});
