import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GENERATED_HEADER, generatedFiles, MANIFESTS } from '../../src/install/generated-files.ts';

const read = (path) => readFileSync(new URL(path, MANIFESTS), 'utf8');
const files = generatedFiles();

test('manifests/ is what `npm run generate` writes', () => {
  const stale = [...files].filter(([path, text]) => read(path) !== text).map(([path]) => path);
  expect(stale, 'run `npm run generate`').toEqual([]);
});

test('no generated file outlives its source', () => {
  const marked = readdirSync(MANIFESTS, { recursive: true, encoding: 'utf8' }).filter(
    (path) => path.endsWith('.yaml') && read(path).startsWith(GENERATED_HEADER),
  );
  expect(marked.toSorted()).toEqual([...files.keys()].filter((path) => path.endsWith('.yaml')).toSorted());
});
