import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { KINDS } from '../../src/api/kinds.ts';
import { helpTexts, withCurrentHelp } from '../../src/cli/reference/help-blocks.ts';
import { referencePages } from '../../src/cli/reference/pages.ts';

const folder = new URL('../../docs/reference/fields/', import.meta.url);
const pages = referencePages();

test('docs/reference/fields is what `npm run generate` writes', () => {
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

test('docs/reference/cli.md has the current help of every command', async () => {
  const page = readFileSync(new URL('../cli.md', folder), 'utf8');
  const texts = await helpTexts();
  expect(page, 'run `npm run generate`').toBe(withCurrentHelp(page, texts));
  expect([...texts].filter(([, text]) => !page.includes(text)).map(([name]) => name)).toEqual([]);
  expect(texts.has('validate')).toBe(true);
});
