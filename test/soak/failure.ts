import { drawScenario } from './draw.ts';
import { shrink } from './shrink.ts';
import { play } from './world.ts';

/** Shrinks the scenario of a seed that fails, and says what happened in the form of a regression test. */
export async function explainFailure(seed: number, rule: string): Promise<{ json: string; message: string }> {
  const scenario = await shrink(drawScenario(seed), rule);
  const { steps, ...head } = scenario;
  const lines = steps.map((step) => JSON.stringify(step)).join(',\n');
  const json = `${JSON.stringify(head).slice(0, -1)},"steps":[\n${lines}\n]}\n`;
  return { json, message: `Seed ${seed}: ${(await play(scenario))?.message}\n${json}` };
}
