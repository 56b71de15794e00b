import { expect, it } from 'vitest';
import { batcher } from '../../hooks/batches.ts';

async function stepsOf(join, names) {
  const steps = [];
  const handle = async (name) => {
    await join();
    steps.push(name);
    await undefined;
    steps.push(name.toUpperCase());
  };
  await Promise.all([...names].map(handle));
  return steps.join('');
}

it('lets a batch take each step together, and finish before the next begins', async () => {
  expect(await stepsOf(batcher(3), 'abcdefg')).toBe('abcABCdefDEFgG');
});

it('gives later callers a whole new batch', async () => {
  const join = batcher(3);
  expect(await stepsOf(join, 'a')).toBe('aA');
  expect(await stepsOf(join, 'bcde')).toBe('bcdBCDeE');
});
