/** Plays the seeds that run.ts sends. */
import { drawScenario } from './draw.ts';
import { play } from './world.ts';

process.on('message', async (seed: number) => {
  const counts = { scenarios: 1 };
  const violation = await play(drawScenario(seed), counts);
  process.send({ seed, counts, rule: violation?.rule });
});
