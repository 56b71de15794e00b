/**
 * Sends each request of test/fuzz/limit-cases.ts to `cronresource serve` under a heap of 256 MiB, and fails if one
 * takes over a second or gets the wrong answer. `tsx test/bench/limits.ts [PATTERN]` runs the cases that match.
 */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { faultOf, LIMIT_CASES, type LimitCase } from '../fuzz/limit-cases.ts';

const BUDGET = 1000;
/** Metacontroller gives up then. */
const PATIENCE = 10_000;
const MAIN = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url));

async function startServer(): Promise<{ child: ChildProcess; url: string }> {
  const args = ['--max-old-space-size=256', '--import', 'tsx', MAIN, 'serve', '--host', '127.0.0.1', '--port', '0'];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = await once(createInterface(child.stdout), 'line', { signal: AbortSignal.timeout(60_000) });
  return { child, url: JSON.parse(line).address };
}

async function measure(
  limit: LimitCase,
  url: string,
  body: string,
): Promise<{ time: number; fault?: string; lost?: boolean }> {
  const bytes = Buffer.from(body);
  const { copies = 1 } = limit;
  const began = performance.now();
  try {
    const headers = { 'content-type': 'application/json' };
    const post = async () => {
      const signal = AbortSignal.timeout(PATIENCE * copies);
      const response = await fetch(`${url}/sync`, { method: 'POST', headers, body: bytes, signal });
      return { status: response.status, text: await response.text() };
    };
    const answers = await Promise.all(Array.from({ length: copies }, post));
    const time = (performance.now() - began) / copies;
    const fault = answers.map(({ status, text }) => faultOf(limit, status, JSON.parse(text))).find(Boolean);
    return { time, fault: fault ?? (time > BUDGET ? 'too slow' : undefined) };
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
let slowest = 0;
try {
  for (const limit of LIMIT_CASES.filter(({ name }) => wanted.test(name))) {
    const body = limit.body();
    const before = await cpuTime(server.url);
    const { time, fault, lost } = await measure(limit, server.url, body);
    const cpu = lost ? '?' : (((await cpuTime(server.url)) - before) / (limit.copies ?? 1)).toFixed(0);
    const size = `${Math.ceil(body.length / 1024)} KiB`;
    console.log(
      `${time.toFixed(0).padStart(6)} ms ${cpu.padStart(6)} ms CPU ${size.padStart(10)}  ${limit.name}${fault ? `  FAILED: ${fault}` : ''}`,
    );
    slowest = Math.max(slowest, time);
    if (fault) process.exitCode = 1;
    if (!lost) continue;
    server.child.kill('SIGKILL');
    server = await startServer();
  }
  console.log(`The slowest answer took ${slowest.toFixed(0)} ms; the budget is ${BUDGET} ms.`);
} finally {
  server.child.kill('SIGKILL');
}
