/**
 * Writes test/fixtures/recorded from a real Metacontroller:
 *   METACONTROLLER_BIN=... npx tsx test/cluster/record-requests.ts
 */
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { freePort, type Json, REAL_METACONTROLLER, ROOT, startCluster, until } from './support/index.ts';
import { readdress } from './support/installation.ts';

if (!REAL_METACONTROLLER) throw new Error('METACONTROLLER_BIN must name a Metacontroller');

const OBJECTS = `
apiVersion: cronresource.io/v1alpha1
kind: CronResourceTemplate
metadata: {name: report, namespace: shop}
spec:
  state:
    apiVersion: batch/v1
    kind: Job
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}}}
---
apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata: {name: report, namespace: shop}
spec:
  schedule: {repeatInterval: 8s, maxCount: 1}
  template: {objectReference: {objectName: report}}
---
apiVersion: cronresource.io/v1alpha1
kind: ClusterCronResource
metadata: {name: nightly}
spec:
  schedule: {repeatInterval: 8s, duration: 4s, maxCount: 1}
  template: {state: {apiVersion: v1, kind: Namespace}}
`;

const calls: { path: string; time: string; request: Json; answer: Json }[] = [];
const cluster = await startCluster({ metacontroller: false });
const port = await freePort();
const proxy = createServer(async (incoming, reply) => {
  const [path, body] = [incoming.url ?? '', await text(incoming)];
  const answer = await (await fetch(cluster.hookUrl + path, { method: 'POST', body })).text();
  calls.push({ path, time: new Date().toISOString(), request: JSON.parse(body), answer: JSON.parse(answer) });
  reply.setHeader('content-type', 'application/json').end(answer);
}).listen(port, '127.0.0.1');

async function record(name: string, kind: string, wanted: (call: (typeof calls)[number]) => unknown) {
  const { answer: _, ...call } = await until(name, () =>
    calls.find((each) => each.request.parent.kind === kind && wanted(each)),
  );
  writeFileSync(`${ROOT}test/fixtures/recorded/${name}.json`, `${JSON.stringify(call)}\n`);
}

try {
  await once(proxy, 'listening');
  mkdirSync(`${ROOT}test/fixtures/recorded`, { recursive: true });
  const hookUrl = `http://127.0.0.1:${port}`;
  for (const controller of await cluster.api.list({
    apiVersion: 'metacontroller.k8s.io/v1alpha1',
    kind: 'CompositeController',
  })) {
    await cluster.api.replace(readdress(controller, { hookUrl, overridesUrl: hookUrl }));
  }
  await cluster.metacontroller.start();
  await cluster.namespace('shop');
  await cluster.apply(OBJECTS);
  await record('customize', 'CronResource', ({ path }) => path === '/customize');
  await record('job-waiting', 'CronResource', ({ answer }) => answer.status?.phase === 'Waiting');
  await record('job-due', 'CronResource', ({ answer }) => answer.children?.length);
  await record('job-running', 'CronResource', ({ request }) => request.parent.status?.phase === 'Active');
  await cluster.finish((await cluster.api.list({ apiVersion: 'batch/v1', kind: 'Job' }))[0]);
  await record('job-finished', 'CronResource', ({ answer }) => answer.status?.history?.length);
  await record('namespace-closing', 'ClusterCronResource', ({ answer }) => answer.status?.history?.length);
} finally {
  await cluster.stop();
  proxy.close();
}
