/** YAML as kubectl reads it: 1.1 booleans and octals, but neither dates nor base 60, which stay text. */
import { type Document, LineCounter, parseAllDocuments, type ScalarTag } from 'yaml';

const scalarTag = (name: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag => ({
  tag: `tag:yaml.org,2002:${name}`,
  default: true,
  test,
  resolve,
});

function integerOf(text: string): number {
  const digits = text.replace(/[-+_]/g, '').replace(/^0(?=[0-7]+$)/, '0o');
  return text.startsWith('-') ? 0 - Number(digits) : Number(digits);
}

const TAGS = [
  scalarTag('null', /^(?:~|null|Null|NULL)?$/, () => null),
  scalarTag('bool', /^(?:y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/, () => true),
  scalarTag('bool', /^(?:n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/, () => false),
  scalarTag('int', /^[-+]?(?:0[xX][\da-fA-F_]+|0[oO][0-7_]+|0[bB][01_]+|\d[\d_]*)$/, integerOf),
  scalarTag('float', /^[-+]?(?:\.\d+|\d[\d_]*(?:\.[\d_]*)?)(?:[eE][-+]?\d{1,2})?$/, (text) =>
    Number(text.replaceAll('_', '')),
  ),
];

/** Of a key that is given twice the last counts, as with kubectl: rendered charts often repeat a label. */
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
