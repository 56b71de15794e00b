import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { KINDS } from '../src/api/kinds.ts';
import { formatFinding } from '../src/documents/findings.ts';
import { parseYaml } from '../src/documents/kubectl-yaml.ts';
import { parseDocuments } from '../src/documents/read.ts';
import { importDocuments } from '../src/importers/import/import.ts';
import { inspect } from '../src/inspect/inspect.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const NOW = Date.parse('2027-03-01T00:00:00Z');
const FENCE = /^( *)```(\w*).*\n([\s\S]*?)^ *```$/gm;

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((file) => join('docs', file));
const PAGES = ['README.md', ...docs.filter((file) => file.endsWith('.md'))];

/** Each block is padded to its place in the page, so that a message has the page's line. */
function yamlBlocks(text) {
  return [...text.matchAll(FENCE)]
    .filter(([, , language]) => /^ya?ml$/.test(language))
    .map(
      ({ 1: indent, 3: body, index }) =>
        '\n'.repeat(text.slice(0, index).split('\n').length) + body.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
    );
}

const schemasIn = (schema) =>
  typeof schema === 'object'
    ? [schema, ...[...Object.values(schema.properties ?? {}), schema.items].flatMap(schemasIn)]
    : [];
const SHAPES = KINDS.flatMap(({ spec, status }) => [spec, status].flatMap(schemasIn));

/** The first field of an excerpt that `schema` does not have. Required fields may be left out of an excerpt. */
function strayField(value, schema) {
  if (Array.isArray(value)) return value.map((item) => strayField(item, schema?.items)).find(Boolean);
  if (typeof value !== 'object' || value === null) return undefined;
  if (!schema?.properties) return schema?.type === 'string' ? Object.keys(value)[0] : undefined;
  return Object.keys(value)
    .map((key) => (key in schema.properties ? strayField(value[key], schema.properties[key]) : key))
    .find(Boolean);
}

function excerptFaults(excerpt, page) {
  const value = excerpt?.spec ?? excerpt;
  const keys = Object.keys(value ?? {});
  const places = SHAPES.filter(({ properties = {} }) => keys.every((key) => key in properties));
  const strays = places.map((schema) => strayField(value, schema));
  // An excerpt that fits nowhere is another program's: a chart's values, say.
  return strays.length > 0 && strays.every(Boolean) ? [`${page}: an excerpt has the unknown field ${strays[0]}`] : [];
}

function yamlFaults(text, page) {
  const documents = [];
  const faults = [];
  for (const block of yamlBlocks(text)) {
    const { documents: parsed, lineAt } = parseYaml(block);
    const [error] = parsed.flatMap(({ errors }) => errors);
    if (error) faults.push(`${page}:${lineAt(error.pos[0])}: ${error.message}`);
    else if (/^apiVersion:/m.test(block)) documents.push(...parseDocuments(block, page));
    else faults.push(...parsed.flatMap((document) => excerptFaults(document.toJS(), page)));
  }
  const findings = [
    ...inspect(documents, { now: NOW, namespace: 'default' }).findings,
    ...importDocuments(documents, { now: NOW }).findings,
  ];
  return [...faults, ...findings.filter(({ severity }) => severity === 'error').map(formatFinding)];
}

function anchorsOf(text) {
  const headings = [...text.replace(FENCE, '').matchAll(/^#+ (.*)$/gm)];
  return headings.map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(text, page) {
  const prose = text.replace(FENCE, '').replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link]) => {
    const [path, anchor] = link.split('#');
    return { link, anchor, target: path ? relative(ROOT, join(ROOT, dirname(page), path)) : page };
  });
}

function brokenLinks(text, page) {
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor && target.endsWith('.md') && !anchorsOf(read(target)).includes(anchor));
  return linksOf(text, page)
    .filter(isBroken)
    .map(({ link }) => link);
}

test.each(PAGES)('%s has valid YAML and links', (page) => {
  expect([...yamlFaults(read(page), page), ...brokenLinks(read(page), page)]).toEqual([]);
});

test('some other page links to each page', () => {
  const linked = PAGES.flatMap((page) =>
    linksOf(read(page), page)
      .map(({ target }) => target)
      .filter((target) => target !== page),
  );
  const reached = new Set(linked.flatMap((target) => [target, join(target, 'README.md')]));
  expect(docs.filter((file) => file.endsWith('.md') && !reached.has(file))).toEqual([]);
});

test('these checks notice a mistake', () => {
  const fenced = (yaml) => `text\n\n\`\`\`yaml\n${yaml}\n\`\`\`\n`;
  const object = 'apiVersion: cronresource.io/v1alpha1\nkind: CronResource\nmetadata: {name: a}\nspec: {}';
  expect(yamlFaults(fenced(object), 'page')).toEqual([expect.stringMatching(/^page:7: error: .*is required/)]);
  expect(yamlFaults(fenced('a: [b'), 'page')).toHaveLength(1);
  expect(yamlFaults(fenced('spec: {schedule: {timezone: UTC}}'), 'page')).toHaveLength(1);
  expect(brokenLinks('[a](nowhere.md) [b](cli.md#nowhere) [c](cli.md#validate)', 'docs/reference/a.md')).toEqual([
    'nowhere.md',
    'cli.md#nowhere',
  ]);
});
