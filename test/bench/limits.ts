/**
 * Sends the requests of test/fuzz/small-cases.ts and limit-cases.ts to `cronresource serve` under a heap of 256 MiB, and
 * fails if one is over its budget or gets the wrong answer. `tsx test/bench/limits.ts [PATTERN]` runs those that match;
 * `small` and `large` name the two groups.
 */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { cronresourceCommand } from '../cluster/support/programs.ts';
import { faultOf, LIMIT_CASES, type LimitCase } from '../fuzz/limit-cases.ts';
import { SMALL_CASES } from '../fuzz/small-cases.ts';
import { median } from './figures.ts';

/** In milliseconds. */
const BUDGETS = { small: 50, large: 1000 };
/** A small request is sent so often, and judged by the median: one pause of the machine is as long as its budget. */
const ROUNDS = 7;
/** Metacontroller gives up then. */
const PATIENCE = 10_000;

async function startServer(): Promise<{ child: ChildProcess; url: string }> {
  const [node, ...args] = await cronresourceCommand('serve', '--host', '127.0.0.1', '--port', '0');
  const child = spawn(node, ['--max-old-space-size=256', ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = await once(createInterface(child.stdout), 'line', { signal: AbortSignal.timeout(60_000) });
  return { child, url: JSON.parse(line).address };
}

async function measure(
  limit: LimitCase,
  url: string,
  body: string,
): Promise<{ time: number; fault?: string; lost?: boolean; retryAfter?: number }> {
  const bytes = Buffer.from(body);
  const { copies = 1 } = limit;
  const began = performance.now();
  try {
    const headers = { 'content-type': 'application/json' };
    const post = async () => {
      const signal = AbortSignal.timeout(PATIENCE * copies);
      const response = await fetch(`${url}/sync`, { method: 'POST', headers, body: bytes, signal });
      return { status: response.status, retry: response.headers.get('retry-after'), text: await response.text() };
    };
    const answers = await Promise.all(Array.from({ length: copies }, post));
    const time = (performance.now() - began) / copies;
    const deferred = answers.find(({ status }) => status === 429);
    if (deferred) return { time, retryAfter: Number(deferred.retry) };
    const fault = answers.map(({ status, text }) => faultOf(limit, status, JSON.parse(text))).find(Boolean);
    return { time, fault };
  } catch (error) {
    const time = performance.now() - began;
    // The server may refuse a body by its declared length, and hang up while it is still being sent.
    if (limit.code === 413 && /EPIPE|ECONNRESET/.test(error.cause?.code) && (await fetch(`${url}/healthz`)).ok)
      return { time };
    return { time, fault: error.name === 'TimeoutError' ? 'no answer' : 'the server died', lost: true };
  }
}

/** On a busy machine this says more than the time on the clock. */
async function cpuTime(url: string): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return 1000 * Number(/^process_cpu_seconds_total (.*)$/m.exec(metrics)?.[1]);
}

const wanted = new RegExp(process.argv[2] ?? '');
let server = await startServer();

async function trial(limit: LimitCase, body: string) {
  const before = await cpuTime(server.url);
  const { time, fault, lost, retryAfter } = await measure(limit, server.url, body);
  // The costly requests before it have used up their namespace's share, which says nothing of this one's cost.
  if (retryAfter !== undefined) return sleep(1000 * retryAfter).then(() => trial(limit, body));
  const cpu = lost ? Number.NaN : ((await cpuTime(server.url)) - before) / (limit.copies ?? 1);
  if (lost) {
    server.child.kill('SIGKILL');
    server = await startServer();
  }
  return { time, cpu, fault, bytes: body.length };
}

async function timeGroup(group: keyof typeof BUDGETS, cases, rounds: number) {
  const budget = BUDGETS[group];
  const times: number[] = [];
  for (const limit of cases.filter(({ name }) => wanted.test(`${group}: ${name}`))) {
    const trials = [];
    for (let round = 0; round < rounds; round++) trials.push(await trial(limit, limit.body(round)));
    const [time, cpu] = ['time', 'cpu'].map((key) => median(trials.map((each) => each[key])));
    const fault = trials.find((each) => each.fault)?.fault ?? (time > budget ? 'too slow' : undefined);
    const ms = (value: number) => `${value.toFixed(0).padStart(5)} ms`;
    const size = `${Math.ceil(trials[0].bytes / 1024)} KiB`.padStart(10);
    const first = rounds > 1 ? ` ${ms(trials[0].time)} at first` : '';
    console.log(`${ms(time)} ${ms(cpu)} CPU${first} ${size}  ${limit.name}${fault ? `  FAILED: ${fault}` : ''}`);
    times.push(time);
    if (fault) process.exitCode = 1;
  }
  if (times.length === 0) return;
  console.log(`The slowest ${group} request took ${Math.max(...times).toFixed(0)} ms; the budget is ${budget} ms.`);
}

try {
  await timeGroup('small', SMALL_CASES, ROUNDS);
  await timeGroup('large', LIMIT_CASES, 1);
} finally {
  server.child.kill('SIGKILL');
}
