import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { drawScenario } from './draw.ts';
import { explainFailure } from './failure.ts';
import { MUTATIONS } from './mutations.ts';
import { KINDS } from './scenario.ts';
import { play } from './world.ts';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const filesIn = (folder) => readdirSync(new URL(folder, import.meta.url));

describe('the fault simulation', () => {
  it.each(KINDS)('breaks no promise of a %s', async (kind) => {
    const counts = { slots: 0 };
    for (let seed = 1; counts.slots < 40 || !counts['faults: syncs of a stale parent']; seed++) {
      const scenario = drawScenario(seed);
      const violation = scenario.kind === kind && (await play(scenario, counts));
      if (violation) expect.fail((await explainFailure(seed, violation.rule)).message);
    }
    expect(counts['objects deleted']).toBeGreaterThan(0);
  });

  it.each(filesIn('regressions'))('no longer fails on %s', async (file) => {
    expect(await play(JSON.parse(read(`regressions/${file}`)))).toBeUndefined();
  });

  it.each(MUTATIONS)('can still put this fault into the product: $fault', ({ file, from }) => {
    expect(read(`../../${file}`)).toContain(from);
  });

  it('has a model that imports nothing from the product', () => {
    const sources = [...filesIn('model').map((file) => `model/${file}`), 'scenario.ts'].map(read);
    const imports = sources.flatMap((source) => [...source.matchAll(/from '(.*)'/g)].map(([, path]) => path));
    expect(new Set(imports.filter((path) => !path.startsWith('./')))).toEqual(
      new Set(['../scenario.ts', 'node:crypto']),
    );
  });
});
