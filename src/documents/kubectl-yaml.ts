/** YAML as kubectl reads it: 1.1 booleans and octals, but neither dates nor base 60, which stay text. */
import { type Document, LineCounter, parseAllDocuments, type ScalarTag } from 'yaml';
import { isInexact, markRounded } from '../api/inexact-integers.ts';
import { plainScalar } from '../api/yaml-scalars.ts';

const resolve: ScalarTag['resolve'] = (text, onError) => {
  const value = plainScalar(text);
  if (typeof value === 'number' && !Number.isFinite(value)) onError(`${text} is not a valid JSON number; quote it`);
  return value;
};

const TAGS: ScalarTag[] = [
  // Each of these tags matches every unquoted scalar except the merge key. All four are defined so that an explicit
  // tag, as in `!!int "3"`, works too.
  ...['null', 'bool', 'int', 'float'].map((name) => ({
    tag: `tag:yaml.org,2002:${name}`,
    default: true,
    test: /^(?!<<$)/,
    resolve,
  })),
  { tag: 'tag:yaml.org,2002:binary', resolve: (text) => Buffer.from(text, 'base64').toString() },
];

/** A document as kubectl sends it, with aliases expanded. Throws if an alias refers to a node that contains it. */
export function jsonOf(document: Document.Parsed): unknown {
  const rounded = new Set<number>();
  const json = JSON.stringify(document.toJS({ maxAliasCount: 10_000 }), (_, value) => {
    if (typeof value !== 'bigint') return value;
    if (isInexact(value)) rounded.add(Math.abs(Number(value)));
    return Number(value);
  });
  const whole = [JSON.parse(json)];
  markRounded(whole, (size) => rounded.has(size));
  return whole[0];
}

/** If a key is given twice, the last value wins, as with kubectl. Rendered charts often repeat a label. */
export function parseYaml(text: string): { documents: Document.Parsed[]; lineAt: (offset: number) => number } {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, {
    schema: 'failsafe',
    customTags: TAGS,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  });
  return { documents: [...documents], lineAt: (offset) => lineCounter.linePos(offset).line };
}
