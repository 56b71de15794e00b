/**
 * Shows that the soak can fail: breaks one rule of the real planners at a time, in a temporary copy, and looks for
 * a seed that catches it. Run with `npx tsx test/soak/mutants.ts`.
 */
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { drawScenario } from './draw.ts';
import { MUTATIONS } from './mutations.ts';
import { play } from './world.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SEEDS = 1000;

async function hunt({ file, kind, from, to }, folder: string): Promise<string | undefined> {
  for (const path of ['package.json', 'src', 'hooks', 'test/soak'])
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  symlinkSync(realpathSync(join(ROOT, 'node_modules')), join(folder, 'node_modules'));
  const source = readFileSync(join(folder, file), 'utf8');
  if (!source.includes(from)) throw new Error(`${file} no longer has: ${from}`);
  writeFileSync(join(folder, file), source.replace(from, to));
  const mutant = await import(join(folder, 'test/soak/world.ts'));
  for (let seed = 1; seed <= SEEDS; seed++) {
    const violation = drawScenario(seed).kind === kind && (await mutant.play(drawScenario(seed)));
    // A crash shows only that the substitution was clumsy, and a seed that fails anyway shows nothing.
    if (violation && violation.rule !== 'throws' && !(await play(drawScenario(seed))))
      return `seed ${seed}, "${violation.rule}"`;
  }
  return undefined;
}

for (const mutation of MUTATIONS) {
  const folder = mkdtempSync(join(tmpdir(), 'cronresource-mutant-'));
  const catcher = await hunt(mutation, folder).finally(() => rmSync(folder, { recursive: true }));
  console.log(`${catcher ? 'caught' : 'MISSED'}  ${mutation.fault}${catcher ? `: ${catcher}` : ''}`);
  if (!catcher) process.exitCode = 1;
}
