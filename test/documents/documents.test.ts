import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kindsFor } from '../../src/documents/offline-kinds.ts';
import { parseDocuments, readDocuments } from '../../src/documents/read.ts';
import { cronResource, scratchFolder } from '../cli/run-tool.ts';

const HEAD = 'apiVersion: v1\nkind: Thing\n';
const objectsOf = (text) => parseDocuments(text, 'f.yaml').map(({ object }) => object);

test.each([
  ['on', true],
  ['No', false],
  ['"on"', 'on'],
  ['0644', 420],
  ['089', 89],
  ['0x1F', 31],
  ['1_000', 1000],
  ['1e3', 1000],
  ['0X1F', 31],
  ['12345e123', 1.2345e127],
  ['1e400', '1e400'],
  ['0x', '0x'],
  ['{9007199254740993: a}', { '9007199254740993': 'a' }],
  ['20:00', '20:00'],
  ['2027-03-01', '2027-03-01'],
  ['2027-03-01T09:00:00Z', '2027-03-01T09:00:00Z'],
  ['{<<: {a: 1, b: 1}, b: 2}', { a: 1, b: 2 }],
  ['{a: 1, a: 2}', { a: 2 }],
])('reads %s as kubectl does', (text, value) => {
  expect(objectsOf(`${HEAD}value: ${text}`)[0].value).toEqual(value);
});

test('takes a lone CR for the end of a line', () => {
  expect(objectsOf('# a note\rapiVersion: v1\rkind: Thing\r')).toEqual(objectsOf(HEAD));
});

test('prunes the nulls of our fields, and keeps those of a template', () => {
  const written = cronResource(
    { cron: null },
    { suspend: null, template: { state: { data: null } } },
    { labels: null },
  );
  expect(objectsOf(JSON.stringify(written))).toEqual([cronResource({}, { template: { state: { data: null } } })]);
});

test('unpacks lists, gives each object its line, and passes over other data', () => {
  const text = `---\n# nothing\n---\nreplicas: 2\n---\nkind: List\nitems:\n- {apiVersion: v1, kind: A}\n- {apiVersion: v1, kind: B}\n---\n{"apiVersion": "v1", "kind": "CList", "items": [{}]}`;
  expect(parseDocuments(text, 'f').map(({ line, object }) => `${line} ${object.kind}`)).toEqual(['8 A', '9 B', '11 C']);
});

test.each([
  [`${HEAD}spec:\n  cron: */5 * * * *`, /f.yaml:4: .*needs quotes/],
  [`${HEAD}spec:\n  cron: * * * * *`, /f.yaml:4: .*needs quotes/],
  [`${HEAD}spec:\n  cron: @daily`, /f.yaml:4: .*needs quotes/],
  [`${HEAD}spec:\n\tcron: x`, /f.yaml:4: .*tab/],
  [`${HEAD}spec:\n  {{- if .Values.a }}\n  a: b`, /render it first/],
  [`\`\`\`yaml\n${HEAD}\`\`\``, /f.yaml:1: is a Markdown fence/],
  ['apiVersion:\u00a0v1\nkind: Thing', /f.yaml:1: has a no-break/],
  ['kind: CronResource\nspec: {}', /f.yaml:1: this object has no apiVersion/],
  [`${HEAD}a: .inf`, /f.yaml:3: .inf is not a valid JSON number/],
  [`${HEAD}a: &a [*a]`, /f.yaml:1: /],
])('refuses %j with its line and cause', (text, message) => {
  expect(() => objectsOf(text)).toThrow(message);
});

test('reads a folder in order, with a BOM and CRLF, and leaves hidden and other files', async () => {
  const folder = scratchFolder();
  for (const name of ['deep', '.git']) mkdirSync(join(folder, name));
  for (const name of ['z.yml', 'deep/b.YAML', '.git/c.yaml', 'notes.txt']) {
    writeFileSync(join(folder, name), `\ufeffapiVersion: v1\r\nkind: ${name}\r\n`);
  }
  expect((await readDocuments([folder])).map(({ object }) => object.kind)).toEqual(['deep/b.YAML', 'z.yml']);
});

test('names a file that is missing or is not UTF-8', async () => {
  const file = join(scratchFolder(), 'a.yaml');
  await expect(readDocuments([file])).rejects.toThrow(/a.yaml: no such file/);
  for (const mark of ['\ufeff', '']) {
    writeFileSync(file, Buffer.from(mark + HEAD, 'utf16le'));
    await expect(readDocuments([file])).rejects.toThrow(/a.yaml: is not UTF-8/);
  }
});

test('takes the kinds that templates name as enabled, with the scope of their CRD, but not slips', () => {
  const resources = [
    { apiVersion: 'example.com/v1', kind: 'Policy' },
    { apiVersion: 'example.com/v1', kind: 'Person' },
    { apiVersion: 'v1', kind: 'Job' },
  ];
  const spec = { group: 'example.com', scope: 'Cluster', names: { kind: 'Person', plural: 'people' } };
  const kinds = kindsFor([cronResource({}, { template: { resources } }), { kind: 'CustomResourceDefinition', spec }]);
  expect(kinds.slice(kindsFor([]).length)).toEqual([
    { ...resources[0], plural: 'policies', namespaced: true },
    { ...resources[1], plural: 'people', namespaced: false },
  ]);
});
