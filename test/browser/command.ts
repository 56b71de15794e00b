import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { cronresourceCommand } from '../cluster/support/programs.ts';

/** Starts `cronresource dashboard` itself. `address` gives the address of a view. */
export async function startDashboard(...flags: string[]) {
  const [program, ...args] = await cronresourceCommand('dashboard', ...flags);
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  for await (const line of createInterface(child.stdout)) {
    if (!/^http:\/\/127\.0\.0\.1:\d+\/#token=/.test(line)) continue;
    return { address: (query = '') => line.replace('#', `?${query}#`), stop: () => child.kill() };
  }
  throw new Error('The dashboard printed no address');
}
