import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'cronresource-tool-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs a command in this process on one file, `input.yaml`, which holds a text or some objects. */
export async function runTool(command, input, ...flags) {
  const folder = scratchFolder();
  const text =
    typeof input === 'string'
      ? input
      : [input]
          .flat()
          .map((object) => stringify(object, { compat: 'yaml-1.1' }))
          .join('---\n');
  writeFileSync(join(folder, 'input.yaml'), text);
  const written = { stdout: '', stderr: '' };
  const spies = ['stdout', 'stderr'].map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((chunk) => {
      written[name] += chunk.replaceAll(`${folder}/`, '');
      return true;
    }),
  );
  try {
    await command()
      .exitOverride()
      .parseAsync([join(folder, 'input.yaml'), ...flags], { from: 'user' });
    return { ...written, code: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

export const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

export const ours = (kind, spec, metadata = {}) => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind,
  metadata: { name: 'a', ...metadata },
  spec,
});

export const cronResource = (schedule, spec = {}, metadata = {}) =>
  ours('CronResource', { schedule, template: { state: CONFIG_MAP }, ...spec }, metadata);
