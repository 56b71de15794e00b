/**
 * The CPU time that one sync of a deployed ScheduledEnvironment takes, from the request's JSON to the answer's.
 * Usage: tsx test/bench/environment.ts [OBJECTS...]
 */
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { answerOf, type HookRequest, type ObjectGroups, planFor, readRequest } from '../../hooks/protocol.ts';
import { scheduledEnvironmentHook } from '../../hooks/scheduled-environment.ts';
import { DEFAULT_CHILD_KINDS } from '../../src/api/child-kinds.ts';
import { API_VERSION, kindKey } from '../../src/api/objects.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { Simulation } from '../../src/cli/simulator/simulation.ts';

/** A Monday morning. */
export const DEPLOYED_AT = Date.parse('2027-03-01T06:30:00Z');

/** Deployments, Services and ConfigMaps in turn. */
function objectAt(index: number): object {
  const name = `app-${Math.floor(index / 3)}`;
  const [metadata, labels] = [{ name }, { app: name }];
  if (index % 3 === 1)
    return { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [{ port: 80 }] } };
  if (index % 3 === 2) return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { version: '${vars.version}' } };
  const resources = { requests: { cpu: '100m', memory: '64Mi' } };
  const containers = [
    { name: 'web', image: 'nginx:${vars.version}', envFrom: [{ configMapRef: { name } }], resources },
  ];
  const spec = {
    replicas: 2,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers } },
  };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec };
}

/** The request for an environment whose `count` objects are all in place at `now`. */
export async function environmentRequest(count: number, now = DEPLOYED_AT): Promise<HookRequest> {
  const simulation = new Simulation({ start: now });
  const parent = simulation.apply({
    apiVersion: API_VERSION,
    kind: 'ScheduledEnvironment',
    metadata: { name: 'bench' },
    spec: {
      variables: [{ name: 'version', value: '1.27' }],
      template: { resources: Array.from({ length: count }, (_, index) => objectAt(index)) },
      schedules: [
        { name: 'up', type: 'deploy', schedule: { cron: '0 6 * * 1', timeZone: 'Europe/London' } },
        { name: 'down', type: 'destroy', schedule: { cron: '0 22 * * 5', timeZone: 'Europe/London' } },
      ],
    },
  });
  await simulation.runUntil(now);
  const children: ObjectGroups = Object.fromEntries(DEFAULT_CHILD_KINDS.map((kind) => [kindKey(kind), {}]));
  for (const child of simulation.cluster.all().filter(({ metadata }) => metadata.ownerReferences)) {
    children[kindKey(child)] = { ...children[kindKey(child)], [child.metadata.name]: child };
  }
  return { parent: simulation.cluster.get(parent) ?? assert.fail(), children, related: {}, finalizing: false };
}

async function sync(body: string): Promise<string> {
  const { request, hook } = readRequest(JSON.parse(body), [scheduledEnvironmentHook]);
  return JSON.stringify(answerOf(await planFor(request, hook, DEFAULT_SETTINGS, DEPLOYED_AT), DEPLOYED_AT));
}

async function measure(count: number): Promise<object> {
  const request = await environmentRequest(count);
  const body = JSON.stringify(request);
  const answer = JSON.parse(await sync(body));
  assert.deepEqual([answer.children.length, answer.status], [count + 1, JSON.parse(body).parent.status]);
  const times: number[] = [];
  for (let round = 0; round < 600; round++) {
    const before = process.cpuUsage();
    await sync(body);
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
  }
  // The first half warms the compiler up.
  const median = times.slice(300).sort((a, b) => a - b)[150] as number;
  return {
    objects: count,
    'request (KiB)': Math.round(body.length / 1024),
    'median CPU (ms)': +median.toFixed(2),
    'per object (µs)': Math.round((1000 * median) / count),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const rows = [];
  for (const count of process.argv.length > 2 ? process.argv.slice(2) : [20, 200])
    rows.push(await measure(Number(count)));
  console.table(rows);
}
