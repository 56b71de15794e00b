/**
 * How long one ResourceOverride takes to scale many Deployments to 0 and back, on a real API server.
 * Usage: tsx test/bench/overrides.ts [TARGETS=500] [ROUNDS=3]
 */
import assert from 'node:assert/strict';
import { isWrite } from '../cluster/support/audit-log.ts';
import { REAL_METACONTROLLER, sleep, startCluster, until } from '../cluster/support/index.ts';
import { deployment, override } from '../cluster/support/scaling-objects.ts';

const [count = 500, rounds = 3] = process.argv.slice(2).map(Number);
const namespace = 'bench';
const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} }];
const cluster = await startCluster({ overrides: true, audit: true });
const { api } = cluster;

const writes = () =>
  cluster.audit().filter((event) => isWrite(event) && event.user.username.endsWith(':cronresource-overrides')).length;

async function seconds(act: () => Promise<unknown>, done: () => Promise<boolean>) {
  const began = performance.now();
  await act();
  await until('the override', done, 300_000);
  return +((performance.now() - began) / 1000).toFixed(2);
}

try {
  await cluster.namespace(namespace);
  const names = Array.from({ length: count }, (_, index) => `app-${index}`);
  const originals = await Promise.all(names.map((name) => api.create(deployment(name, { namespace }))));
  const rows = [];
  for (let round = 1; round <= rounds; round++) {
    const parent = override(`round-${round}`, { targetRefs, replicas: 0 }, { namespace });
    const before = writes();
    const goingIn = await seconds(
      () => api.create(parent),
      async () => (await api.get(parent)).status?.applied === count,
    );
    assert((await api.list(originals[0], { namespace })).every(({ spec }) => spec.replicas === 0));
    await sleep(2000);
    const comingOut = await seconds(
      () => api.delete(parent),
      async () => !(await api.get(parent)),
    );
    const restored = await api.list(originals[0], { namespace });
    assert(restored.every(({ spec, metadata }) => spec.replicas === 3 && !metadata.annotations && !metadata.labels));
    rows.push({ 'going in (s)': goingIn, 'coming out (s)': comingOut, writes: writes() - before });
  }

  const metrics = await (await fetch(`${cluster.overridesUrl}/metrics`)).text();
  const metric = (pattern: string) => Number(new RegExp(`^${pattern} (.+)$`, 'm').exec(metrics)?.[1]);
  const syncs = metric('cronresource_syncs_total.*');
  const inTime = metric('cronresource_sync_duration_seconds_bucket.*le="10".*');
  console.log(
    `${count} Deployments, ${REAL_METACONTROLLER ? 'the real Metacontroller' : 'a stand-in for Metacontroller'}`,
  );
  console.table(rows);
  console.log(`${inTime} of ${syncs} hook calls were answered within 10 s`);
  console.log(`Resident memory: ${Math.round(metric('process_resident_memory_bytes') / 2 ** 20)} MiB`);
  assert.equal(inTime, syncs);
} finally {
  await cluster.stop();
}
