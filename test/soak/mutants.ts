/**
 * `npx tsx test/soak/mutants.ts` shows that the judge can fail. It puts one fault at a time into the product, and
 * looks for a scenario that then breaks the expected rule.
 */
import { readFileSync } from 'node:fs';
import { mutantOf } from '../explore/mutant.ts';
import { drawScenario } from './draw.ts';
import { MUTATIONS } from './mutations.ts';
import { play } from './world.ts';

const SEEDS = 2000;

function* scenariosFor({ kind, regression }: { kind: string; regression?: string }) {
  if (regression) yield JSON.parse(readFileSync(new URL(`regressions/${regression}`, import.meta.url), 'utf8'));
  for (let seed = 1; seed <= SEEDS; seed++) {
    const scenario = drawScenario(seed);
    if (scenario.kind === kind) yield scenario;
  }
}

async function findScenario(mutation): Promise<string | undefined> {
  const mutant = await mutantOf(mutation);
  for (const scenario of scenariosFor(mutation)) {
    const violation = await mutant.play(structuredClone(scenario));
    // A scenario that also fails without the fault shows nothing.
    if (violation?.rule === mutation.breaks && !(await play(scenario)))
      return scenario.seed ? `seed ${scenario.seed}` : mutation.regression;
  }
  return undefined;
}

for (const mutation of MUTATIONS) {
  const found = await findScenario(mutation);
  console.log(found ? `caught  ${mutation.fault}: ${found}, "${mutation.breaks}"` : `MISSED  ${mutation.fault}`);
  if (!found) process.exitCode = 1;
}
