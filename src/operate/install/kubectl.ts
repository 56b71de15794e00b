import { execFile } from 'node:child_process';
import type { KubeObject } from '../../api/objects.ts';
import { OperateError } from '../errors.ts';

/** Runs kubectl, with `objects` as its input, and returns its output. */
export function kubectl(args: string[], objects: KubeObject[] = []): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile('kubectl', args, { maxBuffer: Number.POSITIVE_INFINITY }, (error, stdout, stderr) => {
      if (error) reject(new OperateError('Refused', `kubectl ${args[0]} failed: ${stderr.trim() || error.message}`));
      else resolve(stdout);
    });
    // If kubectl exits without reading its input, its own message says more than the broken pipe does.
    child.stdin?.on('error', () => {}).end(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
  });
}
