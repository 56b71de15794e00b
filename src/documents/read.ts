/** The one place where commands read their input. */
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isNode, isSeq, isMap as isYamlMap, type Node, type YAMLError } from 'yaml';
import { KINDS } from '../api/kinds.ts';
import { API_VERSION, isMap, type JsonMap, type KubeObject } from '../api/objects.ts';
import { quote } from '../api/problems.ts';
import { UsageError } from './errors.ts';
import { jsonOf, parseYaml } from './kubectl-yaml.ts';

export interface Document {
  file: string;
  line?: number;
  object: KubeObject;
  /** The parsed YAML of `object`, for finding the line of a field. */
  source?: { node: Node; lineAt: (offset: number) => number };
}

export interface Text {
  file: string;
  text: string;
}

export const STANDARD_INPUT = '<stdin>';

const READ_ERRORS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'is not UTF-8 text; save it as UTF-8',
};

async function reading<T>(file: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new UsageError(`${file}: ${READ_ERRORS[code] ?? message}`);
  }
}

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await reading(folder, () => readdir(folder, { withFileTypes: true }));
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) files.push(...(await filesUnder(join(folder, entry.name))));
    else if (/\.(ya?ml|json)$/i.test(entry.name)) files.push(join(folder, entry.name));
  }
  return files;
}

/** Drops the nulls that the API server prunes: those of fields in `schema`, but none inside a free-form value. */
function withoutNulls(value: unknown, schema: unknown): unknown {
  if (!isMap(schema) || schema['x-kubernetes-preserve-unknown-fields']) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, schema.items));
  if (!isMap(value)) return value;
  const known = (schema.properties ?? {}) as JsonMap;
  const fields = Object.entries(value).flatMap(([key, field]) => {
    const fieldSchema = Object.hasOwn(known, key) ? known[key] : schema.additionalProperties;
    return field === null && fieldSchema ? [] : [[key, withoutNulls(field, fieldSchema)]];
  });
  return Object.fromEntries(fields);
}

/** A deep copy without the fields that are undefined. */
export function defined<T>(value: T): T {
  if (Array.isArray(value)) return value.map(defined) as T;
  if (!isMap(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(fields.map(([key, field]) => [key, defined(field)])) as T;
}

function asStored(object: JsonMap): KubeObject {
  const ours = KINDS.find(({ kind }) => kind === object.kind && object.apiVersion === API_VERSION);
  const properties = { metadata: { additionalProperties: {} }, ...(ours && { spec: ours.spec, status: {} }) };
  return { metadata: {}, ...(withoutNulls(object, { properties }) as JsonMap) } as KubeObject;
}

function syntaxProblem({ code, message }: YAMLError, line: string): string {
  if (line.includes('{{')) return `${message}; if this is a Helm template, render it first`;
  if (/^\s*[^\s:]+: +[*@]|^\s*- +[*@]/.test(line)) return 'a value that starts with "*" or "@" needs quotes';
  if (/[\u00a0\u3000]/.test(line)) return 'has a no-break or wide space, as pasted text may; use plain spaces';
  if (line.startsWith('```')) return 'is a Markdown fence; remove the lines of backticks';
  return code === 'TAB_AS_INDENT' ? 'is indented with a tab; use spaces' : message;
}

/** The Kubernetes objects in a text, with Lists unpacked. Other data, such as a chart's values, is passed over. */
export function parseDocuments(written: string, file: string): Document[] {
  // In YAML a lone CR ends a line, but the parser does not know that, and would read a file that starts with a comment
  // as one long comment.
  const text = written.replace(/\r\n?/g, '\n');
  if (text.includes('\0')) throw new UsageError(`${file}: ${READ_ERRORS.ERR_ENCODING_INVALID_ENCODED_DATA}`);
  const { documents, lineAt } = parseYaml(text);
  const found: Document[] = [];
  const refuse = (offset: number, problem: string): UsageError =>
    new UsageError(`${file}:${lineAt(offset)}: ${problem}`);

  // YAML reads a JSON comment as text, and so may take the whole object for one long string or key.
  const comment = /^\s*(\/\/|\/\*)(?=[\s\S]*"apiVersion"\s*:)/.exec(text);
  if (comment) throw refuse(comment[0].length, 'has a comment, which JSON does not allow; remove it');

  const collect = (value: unknown, node: Node): void => {
    const offset = node.range?.[0] ?? 0;
    const isList =
      isMap(value) && typeof value.kind === 'string' && value.kind.endsWith('List') && Array.isArray(value.items);
    if (isList || Array.isArray(value)) {
      const list = isYamlMap(node) ? node.get('items', true) : node;
      ((isList ? value.items : value) as unknown[]).forEach((item, index) => {
        const itemNode = isSeq(list) ? list.items[index] : undefined;
        // The items of a typed list, as the API server sends it, have no kind of their own.
        const type = isList && value.kind !== 'List' && { apiVersion: value.apiVersion, kind: kindOfItems(value) };
        collect(isMap(item) ? { ...type, ...item } : item, isNode(itemNode) ? itemNode : node);
      });
      return;
    }
    if (!isMap(value)) return;
    const missing = ['apiVersion', 'kind'].filter((key) => typeof value[key] !== 'string');
    if (missing.length > 0) {
      const looksLikeAnObject = 'metadata' in value || 'spec' in value;
      if (looksLikeAnObject) throw refuse(offset, `this object has no ${missing.join(' and no ')}`);
      return;
    }
    const object = asStored(value);
    if (!isMap(object.metadata)) throw refuse(offset, 'metadata must be a map, with a name in it');
    for (const key of ['name', 'namespace'] as const) {
      const given = object.metadata[key];
      if (typeof given === 'object') throw refuse(offset, `metadata.${key} must be text, not ${quote(given)}`);
    }
    found.push({ file, line: lineAt(offset), object, source: { node, lineAt } });
  };

  for (const document of documents) {
    const [error] = document.errors;
    if (error) throw refuse(error.pos[0], syntaxProblem(error, text.split('\n')[lineAt(error.pos[0]) - 1] ?? ''));
    if (!document.contents) continue;
    let value: unknown;
    try {
      value = jsonOf(document);
    } catch (error) {
      const alias = /^Unresolved alias.*: (.*)$/.exec((error as Error).message)?.[1];
      if (!alias) throw refuse(document.range[0], (error as Error).message.split('\n')[0] as string);
      const offset = text.indexOf(`*${alias}`, document.range[0]);
      throw refuse(offset, `*${alias} is read as an alias; a value that starts with "*" needs quotes`);
    }
    collect(value, document.contents);
  }
  return found;
}

function kindOfItems(list: JsonMap): string {
  return String(list.kind).slice(0, -'List'.length);
}

/** Reads files, folders (with all below them) and, for `-`, standard input. */
export async function readTexts(paths: string[]): Promise<Text[]> {
  const files: string[] = [];
  for (const path of paths) {
    const isFolder = path !== '-' && (await reading(path, () => stat(path))).isDirectory();
    files.push(...(isFolder ? await filesUnder(path) : [path]));
  }
  const texts: Text[] = [];
  for (const path of new Set(files)) {
    const file = path === '-' ? STANDARD_INPUT : path;
    const text = await reading(file, async () =>
      new TextDecoder('utf-8', { fatal: true }).decode(await (path === '-' ? buffer(process.stdin) : readFile(path))),
    );
    texts.push({ file, text });
  }
  return texts;
}

export async function readDocuments(paths: string[]): Promise<Document[]> {
  return (await readTexts(paths)).flatMap(({ text, file }) => parseDocuments(text, file));
}
