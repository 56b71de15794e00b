import { expect, it } from 'vitest';
import { checkComplexity } from '../../hooks/complexity.ts';
import { LIMITS } from '../../src/api/limits.ts';

const check = (text) => () => checkComplexity(Buffer.from(text));
const keys = Array.from({ length: 100 }, (_, index) => `"k${index}":0`);
const maps = (keysOf) => {
  const count = LIMITS.bodyKeys / 50;
  return `[${Array.from({ length: count }, (_, index) => `{${keysOf(index)}}`)}]`;
};

it('counts maps with the same keys once, so that many like objects pass', () => {
  expect(check(maps(() => keys))).not.toThrow();
});

it('counts the same keys anew after another first key', () => {
  expect(check(maps((index) => [`"first${index}":0`, ...keys]))).toThrow(/more than 200000 keys/);
});

it('counts nothing inside a string, also after an escaped quote', () => {
  expect(check(JSON.stringify({ text: `"${'{:,'.repeat(LIMITS.bodyValues)}\\` }))).not.toThrow();
});

it('counts the keys of like maps anew beyond the first 2,000', () => {
  const like = (size) => JSON.stringify(Array(50).fill(Object.fromEntries(Array(size).fill(0).entries())));
  expect(check(like(5000))).not.toThrow();
  expect(check(like(7000))).toThrow(/more than 200000 keys/);
});
