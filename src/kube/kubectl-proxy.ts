/**
 * Sends requests through `kubectl proxy`, so that credentials, TLS, proxies and impersonation work exactly as in kubectl.
 * The proxy adds the user's credentials to any request. It therefore listens on a Unix socket that only this user can
 * open, and it never outlives this process.
 */
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { Agent, type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { ConnectionError } from './api-error.ts';
import type { HttpRequest, Transport } from './transport.ts';

/** kubectl logs every request that fails or is cancelled. The caller of that request reports the failure already. */
const PROXY_LOG = /(E\d{4} [\d:.]+ +\d+ proxy_server\.go:\d+\]|[\d/]{10} [\d:]{8} httputil:) .*\n/g;

function privateFolder(): string {
  try {
    return mkdtempSync(join(tmpdir(), 'cronresource-'));
  } catch (error) {
    throw new ConnectionError(
      `cannot create a socket for kubectl; set TMPDIR to a writable folder (${(error as Error).message})`,
    );
  }
}

/**
 * No code of ours runs after SIGKILL, so a shell does the cleaning up. It waits for the end of its standard input, which
 * the kernel closes however this process ends. A line of input tells it that kubectl has exited already.
 */
function startCleaner(kubectl: ChildProcess, folder: string): void {
  const script = 'read -r _ || kill "$1"; rm -rf "$2"';
  // It is detached so that Ctrl-C does not reach it.
  const cleaner = spawn('/bin/sh', ['-c', script, 'cronresource', String(kubectl.pid), folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  cleaner.on('error', () => kubectl.kill()).unref();
  cleaner.stdin.on('error', () => {});
  kubectl.on('exit', () => cleaner.stdin.end('\n'));
}

export class KubectlProxy implements Transport {
  readonly #flags: string[];
  readonly #mayPrompt: boolean;
  readonly #pool: Agent;
  readonly #closed = new AbortController();
  #socketPath: Promise<string> | undefined;

  /** `flags` are kubectl's global flags. With `mayPrompt`, kubectl and its credential plugin can read the terminal. */
  constructor(flags: string[], { maxSockets, mayPrompt }: { maxSockets: number; mayPrompt: boolean }) {
    this.#flags = flags;
    this.#mayPrompt = mayPrompt;
    this.#pool = new Agent({ keepAlive: true, maxSockets });
  }

  /** Starts kubectl unless it is running. Resolves to the path of its socket. */
  start(): Promise<string> {
    this.#closed.signal.throwIfAborted();
    this.#socketPath ??= this.#spawn();
    return this.#socketPath;
  }

  async send({ body, isStream, ...options }: HttpRequest): Promise<IncomingMessage> {
    const socketPath = await this.start();
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request({ ...options, socketPath, agent: isStream ? false : this.#pool }, resolve)
        .on('error', reject)
        .end(body);
    });
    // This is how the proxy reports that it could not connect or get credentials. The API server's own errors are JSON.
    if (response.statusCode === 500 && response.headers['content-type']?.startsWith('text/plain')) {
      throw new Error((await text(response)).split('\n')[0]);
    }
    return response;
  }

  close(): void {
    this.#closed.abort();
    this.#pool.destroy();
  }

  #spawn(): Promise<string> {
    const folder = privateFolder();
    const socketPath = join(folder, 'api');
    // The filter protects a TCP port from web pages. Here it would only refuse some names, such as a Pod called `exec`.
    const args = ['proxy', `--unix-socket=${socketPath}`, '--disable-filter', '--append-server-path', ...this.#flags];
    const kubectl = spawn('kubectl', args, {
      stdio: [this.#mayPrompt && isatty(0) ? 'inherit' : 'ignore', 'pipe', 'pipe'],
      signal: this.#closed.signal,
    });
    startCleaner(kubectl, folder);
    for (const event of ['exit', 'error']) {
      kubectl.on(event, () => {
        this.#socketPath = undefined;
      });
    }
    const [stdout, stderr] = [kubectl.stdout, kubectl.stderr] as [Socket, Socket];
    let isServing = false;
    let complaint = '';
    stderr.setEncoding('utf8').on('data', (chunk: string) => {
      // A credential plugin writes its prompts here, and a prompt does not end in a line break.
      if (isServing) process.stderr.write(chunk.replace(PROXY_LOG, ''));
      else complaint += chunk;
    });
    return new Promise((resolve, reject) => {
      stdout.setEncoding('utf8').on('data', (chunk: string) => {
        isServing ||= chunk.includes('Starting to serve');
        // kubectl asks for a user name and a password if the kubeconfig has no credentials.
        if (!isServing) return void process.stderr.write(chunk);
        for (const handle of [kubectl, stdout, stderr]) handle.unref();
        resolve(socketPath);
      });
      kubectl.on('error', (error) => reject(new ConnectionError(`cannot run kubectl: ${error.message}`)));
      kubectl.on('close', () =>
        reject(new ConnectionError(`kubectl cannot connect: ${complaint.replace(/^error: /, '').trim()}`)),
      );
    });
  }
}
