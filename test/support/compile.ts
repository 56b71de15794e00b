import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/**
 * Compiles the project into dist/, unless this process or its parent has done so. vitest calls it before it starts its
 * workers, because a worker that compiled would rewrite the files of a server that another worker is starting.
 */
export default function compile() {
  if (process.env.CRONRESOURCE_COMPILED) return;
  execFileSync('node_modules/.bin/tsc', { cwd: fileURLToPath(new URL('../..', import.meta.url)), stdio: 'inherit' });
  process.env.CRONRESOURCE_COMPILED = 'true';
}
