import { expect, it } from 'vitest';
import { casesOf } from './cases.ts';
import { mutantOf } from './mutant.ts';
import { MUTATIONS } from './mutations.ts';
import { explore } from './search.ts';

const CASES = casesOf(2);
const PATIENCE = 300_000;

const RERUN = {
  ...CASES.find(({ name }) => name === 'Forbid, with a backfill'),
  name: 'Forbid, with a rerun',
  annotations: { 'cronresource.io/rerun': '{"id": "r", "slots": [{"time": "2027-02-28T00:01"}]}' },
};

it.each([...CASES, RERUN])(
  'finds nothing in two slots with one fault: $name',
  (theCase) => {
    const { worlds, violation, path } = explore(theCase, 1);
    expect(violation?.message, path?.join('\n')).toBeUndefined();
    expect(worlds).toBeGreaterThan(1000);
  },
  PATIENCE,
);

it.each(MUTATIONS)(
  'finds that $fault',
  async (mutation) => {
    const mutant = await mutantOf(mutation);
    const theCase = CASES.find(({ name }) => name === mutation.world);
    expect(mutant.explore(theCase, 1).violation?.rule).toBe(mutation.breaks);
  },
  PATIENCE,
);
