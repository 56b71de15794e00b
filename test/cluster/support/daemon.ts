import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { ROOT } from './programs.ts';
import { until } from './until.ts';

// The program takes the shell's place, so its process id is the child's. The subshell waits on a pipe from this
// process and ends the group when that closes, so nothing outlives a test run that is killed with SIGKILL.
const TETHER = 'exec 3<&0; (read _ <&3; kill -9 0) & exec "$@" 3<&- </dev/null';

export interface Launch {
  command: string[];
  env?: Record<string, string>;
}

/** A process that can be killed and started again. Its output is appended to one file. */
export class Daemon {
  private child?: ChildProcess;

  constructor(
    readonly name: string,
    readonly logFile: string,
    private readonly launch: () => Launch | Promise<Launch>,
    private readonly isReady: () => Promise<unknown>,
  ) {}

  get running() {
    return this.child !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  get pid() {
    return this.child?.pid;
  }

  /** Resolves once it is ready. Does nothing to one that runs. */
  async start() {
    if (this.running) return;
    const { command, env } = await this.launch();
    const output = openSync(this.logFile, 'a');
    this.child = spawn('sh', ['-c', TETHER, 'sh', ...command], {
      cwd: ROOT,
      detached: true,
      stdio: ['pipe', output, output],
      env: { ...process.env, ...env },
    });
    closeSync(output);
    await until(`${this.name} to be ready`, () => !this.running || this.isReady(), 150_000);
    if (!this.running) throw new Error(`${this.name} ended as it started:\n${this.log().slice(-3000)}`);
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL') {
    if (!this.child || !this.running) return;
    const exit = once(this.child, 'exit');
    this.child.kill(signal);
    await exit;
  }

  async restart(signal?: NodeJS.Signals) {
    await this.kill(signal);
    await this.start();
  }

  log() {
    return readFileSync(this.logFile, 'utf8');
  }
}

/**
 * A free loopback port below the range from which the kernel serves outgoing connections, one of which could
 * otherwise take it while its owner is being restarted.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer().listen(10_000 + Math.floor(Math.random() * 22_000), '127.0.0.1');
    try {
      await once(server, 'listening');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') continue;
      throw error;
    }
    const { port } = server.address() as AddressInfo;
    await once(server.close(), 'close');
    return port;
  }
}

export async function answers(url: string) {
  const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
  await response.arrayBuffer();
  return response.ok;
}
