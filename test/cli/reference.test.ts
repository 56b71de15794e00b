import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { KINDS } from '../../src/api/kinds.ts';
import { referencePages } from '../../src/cli/reference/pages.ts';

const folder = new URL('../../docs/reference/', import.meta.url);
const pages = referencePages();

test('docs/reference is what `npm run generate` writes', () => {
  expect(readdirSync(folder).toSorted(), 'run `npm run generate`').toEqual([...pages.keys()].toSorted());
  const stale = [...pages.keys()].filter((file) => readFileSync(new URL(file, folder), 'utf8') !== pages.get(file));
  expect(stale, 'run `npm run generate`').toEqual([]);
});

function fieldNames(schema) {
  if (typeof schema !== 'object') return [];
  const own = Object.entries(schema.properties ?? {}).flatMap(([name, field]) => [name, ...fieldNames(field)]);
  return [...own, ...fieldNames(schema.items), ...fieldNames(schema.additionalProperties)];
}

test.each(KINDS)('the page of $kind has a row for each field, however deep', ({ kind, spec, status }) => {
  const page = pages.get(`${kind.toLowerCase()}.md`);
  expect([spec, status].flatMap(fieldNames).filter((name) => !page.includes(`\n| \`${name}\``))).toEqual([]);
});
