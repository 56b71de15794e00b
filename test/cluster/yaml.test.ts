import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocuments } from '../../src/documents/read.ts';
import { yamlStream } from '../../src/install/yaml-stream.ts';
import { run } from './support/index.ts';

const THING = { apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'a' } };

const textsOf = (parts) =>
  fc.sample(fc.string({ unit: fc.constantFrom(...parts), minLength: 1, maxLength: 5 }), { seed: 1, numRuns: 3000 });
const NUMERIC = [
  ...textsOf('0 0 1 7 9 123 400 _ . e E x X o b F + - :3'.split(' ')).filter((text) => text !== '-'),
  ...'0X1F 12345e123 y oN Off ~ 2027-03-01 18446744073709551615 0b-1'.split(' '),
];
const AWKWARD = textsOf([...'a \n\t\r\x85\u2028\ufeff\x7f\0é#:-"\'\\?|', '---', '<<']);

async function readByBoth(input) {
  const json = await run('kubectl', ['label', '--local', '-f', '-', 'a=b', '-o', 'json'], { input });
  return { kubectl: JSON.parse(json).values, ours: parseDocuments(input, 'input')[0].object.values };
}

test('bare scalars mean what they do to kubectl', async () => {
  const { kubectl, ours } = await readByBoth(`${yamlStream([THING])}values:\n- ${NUMERIC.join('\n- ')}\n`);
  // As text, in which -0 is 0.
  expect(ours.map((value) => JSON.stringify(value))).toEqual(kubectl.map((value) => JSON.stringify(value)));
});

test('the text that we write is that text to kubectl, as a key and as a value', async () => {
  const values = [...NUMERIC, ...AWKWARD, '.inf', '<<'].map((text) => ({ [text]: text }));
  expect(await readByBoth(yamlStream([{ ...THING, values }]))).toEqual({ kubectl: values, ours: values });
});
