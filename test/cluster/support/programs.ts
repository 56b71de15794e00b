import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import compile from '../../support/compile.ts';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** Resolves to the program's standard output, or rejects with an error whose message has its standard error. */
export function run(program: string, args: string[], options: { input?: string; env?: Record<string, string> } = {}) {
  return new Promise<string>((resolve, reject) => {
    const settings = { cwd: ROOT, env: { ...process.env, ...options.env }, maxBuffer: 256 * 1024 * 1024 };
    const child = execFile(program, args, settings, (error, stdout) =>
      error ? reject(Object.assign(error, { stdout })) : resolve(stdout),
    );
    // A program that ends without reading its input breaks the pipe; its exit code tells more.
    child.stdin?.on('error', () => {}).end(options.input);
  });
}

/** The command line that runs `cronresource`, compiled from the present source. */
export async function cronresourceCommand(...args: string[]) {
  compile();
  return [process.execPath, `${ROOT}dist/src/cli/main.js`, ...args];
}
