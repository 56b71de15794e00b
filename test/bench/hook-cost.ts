/** The CPU and memory of `cronresource serve`, beside a bare fastify route that is sent the same bodies. */
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { planFor, readRequest } from '../../hooks/protocol.ts';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { answers } from '../cluster/support/daemon.ts';
import { cronresourceCommand, Daemon, freePort } from '../cluster/support/index.ts';
import recorded from '../fixtures/recorded/job-running.json' with { type: 'json' };
import { cpuSeconds, inParallel, peakMemory } from './figures.ts';

const PARENTS = 2000;
const TURNS = 20;
const ZONES = ['UTC', 'Europe/Berlin', 'America/New_York', 'Asia/Kolkata', 'Australia/Sydney', 'America/Sao_Paulo'];
const [HOUR, DAY] = [3_600_000, 86_400_000];

/** A request recorded from Metacontroller, for a daily schedule of its own that has run for a fortnight. */
async function requestFor(index: number) {
  const body = structuredClone(recorded.request);
  const { parent } = body;
  const [realJob] = Object.values(body.children['Job.batch/v1']);
  const now = Date.now();
  Object.assign(parent.metadata, {
    name: `schedule-${index}`,
    creationTimestamp: new Date(now - 14 * DAY).toISOString(),
  });
  const containers = [{ name: 'main', image: 'busybox:1.37', args: [`task-${index}`, '${run.startTime}'] }];
  parent.spec = {
    schedule: { cron: `${index % 60} ${(index * 7) % 23} * * *`, timeZone: ZONES[index % ZONES.length] },
    template: {
      state: {
        apiVersion: 'batch/v1',
        kind: 'Job',
        spec: { template: { spec: { restartPolicy: 'Never', containers } } },
      },
    },
  };
  parent.status = undefined;
  body.related = { 'ScheduleOptOut.cronresource.io/v1alpha1': {} };
  body.children['Job.batch/v1'] = {};
  const sync = async (time: number, finished: boolean) => {
    const { request: checked, hook } = readRequest(body, SCHEDULE_HOOKS);
    const { status, children } = JSON.parse(JSON.stringify(await planFor(checked, hook, DEFAULT_SETTINGS, time)));
    const jobs = children.map(({ metadata }) => {
      const key = `${metadata.namespace}/${metadata.name}`;
      const annotations = { ...realJob.metadata.annotations, ...metadata.annotations };
      const job = body.children['Job.batch/v1'][key] ?? {
        ...realJob,
        metadata: { ...realJob.metadata, ...metadata, annotations, creationTimestamp: undefined },
      };
      return [key, finished ? { ...job, status: { conditions: [{ type: 'Complete', status: 'True' }] } } : job];
    });
    parent.status = status;
    body.children['Job.batch/v1'] = Object.fromEntries(jobs);
  };
  await sync(now - 14 * DAY, false);
  // In turn: waiting beside its finished Job, running, and due. A due one renders, logs and counts on every request.
  const state = ['waiting', 'running', 'due'][Math.floor(index / ZONES.length) % 3];
  for (
    let slot = Date.parse(parent.status.nextScheduleTime);
    slot <= now;
    slot = Date.parse(parent.status.nextScheduleTime)
  ) {
    const isLast = slot + DAY > now;
    if (isLast && state === 'due') break;
    await sync(slot, false);
    await sync(slot, !(isLast && state === 'running'));
    await sync(Math.min(slot + HOUR, now), false);
  }
  return Buffer.from(JSON.stringify(body));
}

let bodies: Promise<Buffer[]> | undefined;

async function contender(command: (port: string) => Promise<string[]> | string[], all: Buffer[]) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'cronresource-bench-'));
  const server = new Daemon(
    'server',
    join(folder, 'log'),
    async () => ({ command: await command(String(port)) }),
    () => answers(`http://127.0.0.1:${port}/readyz`),
  );
  const agent = new Agent({ keepAlive: true });
  const post = (index: number) =>
    new Promise((resolve, reject) => {
      const options = {
        host: '127.0.0.1',
        port,
        path: '/sync',
        method: 'POST',
        agent,
        headers: { 'content-type': 'application/json' },
      };
      request(options, (response) =>
        response
          .resume()
          .on('end', response.statusCode === 200 ? resolve : () => reject(new Error(`HTTP ${response.statusCode}`))),
      )
        .on('error', reject)
        .end(all[index % PARENTS]);
    });
  const stop = async () => {
    agent.destroy();
    await server.kill();
    rmSync(folder, { recursive: true });
  };
  return { server, post, stop, seconds: 0 };
}

/** The two take turns, a second or so each, because a shared machine's speed drifts by more than they differ. */
export async function hookAndBareCost() {
  bodies ??= Promise.all(Array.from({ length: PARENTS }, (_, index) => requestFor(index)));
  const all = await bodies;
  const both = [
    await contender((port) => cronresourceCommand('serve', '--port', port), all),
    await contender((port) => [process.execPath, 'test/bench/bare-server.js', port], all),
  ];
  try {
    for (const { server, post } of both) {
      await server.start();
      await inParallel(5 * PARENTS, 16, post);
    }
    for (let turn = 0; turn < TURNS; turn++) {
      for (const each of both) {
        const before = cpuSeconds(each.server.pid);
        await inParallel(PARENTS, 16, each.post);
        each.seconds += cpuSeconds(each.server.pid) - before;
      }
    }
    const [hook, bare] = both.map(({ server, seconds }) => ({
      microseconds: (seconds * 1e6) / (TURNS * PARENTS),
      memory: peakMemory(server.pid),
    }));
    return { hook, 'bare route': bare };
  } finally {
    await Promise.all(both.map(({ stop }) => stop()));
  }
}
