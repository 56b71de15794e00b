/** The field reference, written from the same schemas as the CRDs and the hooks' checks. */
import type { KindDefinition } from '../../api/kind-definition.ts';
import { KINDS } from '../../api/kinds.ts';
import { API_VERSION } from '../../api/objects.ts';
import { type CelRule, DURATION_HINT } from '../../api/schema.ts';

interface Schema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  additionalProperties?: Schema | boolean;
  enum?: string[];
  format?: string;
  hint?: string;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  crd?: { 'x-kubernetes-validations'?: CelRule[] };
}

const NOTICE = '<!-- Written by `npm run generate` from src/api. Do not edit. -->';

/** Larger bounds only keep a number within 32 bits, and tell a reader nothing. */
const LARGEST_BOUND_SHOWN = 1_000_000;

const cell = (text: string): string => text.replaceAll('|', '\\|');
const anchorOf = (path: string): string => path.toLowerCase().replace(/[^a-z0-9]/g, '');

function scalarType({ type, enum: values, format, hint, minimum, maximum }: Schema): string {
  if (values) return values.map((value) => `\`${value}\``).join(', ');
  if (hint === DURATION_HINT) return 'duration';
  if (format === 'date-time') return 'time';
  if (type === 'object') return 'free-form map';
  const [least, most] = [minimum, maximum].map((bound) =>
    Math.abs(bound ?? 1e9) > LARGEST_BOUND_SHOWN ? undefined : bound,
  );
  const range = least === undefined ? '' : most === undefined ? `, at least ${least}` : `, ${least} to ${most}`;
  return [type].flat().join(' or ') + range;
}

function sectionsOf(root: Schema, rootPath: string): string[] {
  const sections: string[] = [];
  // A shape that occurs twice, such as a label selector, is described once.
  const described = new Map<string, string>();
  const waiting: [Schema, string][] = [[root, rootPath]];

  const typeOf = (schema: Schema, path: string): string => {
    const { items, properties, additionalProperties, maxItems } = schema;
    if (items) return `list of ${typeOf(items, `${path}[]`)}${maxItems ? `, at most ${maxItems}` : ''}`;
    if (typeof additionalProperties === 'object') return `map of ${typeOf(additionalProperties, `${path}.*`)}`;
    if (!properties) return scalarType(schema);
    const shape = JSON.stringify(properties);
    if (!described.has(shape)) {
      described.set(shape, path);
      waiting.push([schema, path]);
    }
    return `[object](#${anchorOf(described.get(shape) as string)})`;
  };

  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const [{ description, properties = {}, required = [], crd }, path] = next;
    const later = waiting.splice(0);
    const rows = Object.entries(properties).map(([name, field]) => {
      const mark = required.includes(name) && rootPath === 'spec' ? ' (required)' : '';
      return `| \`${name}\`${mark} | ${cell(typeOf(field, `${path}.${name}`))} | ${cell(field.description ?? '')} |`;
    });
    waiting.push(...later);
    const rules = crd?.['x-kubernetes-validations']?.map(({ message }) => `- ${message}`) ?? [];
    sections.push(
      `${path === rootPath ? '##' : '###'} \`${path}\``,
      ...(description ? [description] : []),
      ['| Field | Type | Meaning |', '|---|---|---|', ...rows].join('\n'),
      ...(rules.length > 0 ? ['Checked at `kubectl apply`:', rules.join('\n')] : []),
    );
  }
  return sections;
}

function pageOf({ kind, plural, shortNames, namespaced, description, spec, status }: KindDefinition): string[] {
  const names = [plural, ...shortNames].map((name) => `\`${name}\``).join(', ');
  return [
    `# ${kind} fields`,
    description,
    `\`apiVersion: ${API_VERSION}\`. ${namespaced ? 'Namespaced' : 'Cluster-scoped'}. For kubectl: ${names}.`,
    ...sectionsOf(spec as Schema, 'spec'),
    ...(status ? sectionsOf(status as Schema, 'status') : []),
  ];
}

/** The text of each page, by its name in docs/reference/fields. */
export function referencePages(): Map<string, string> {
  const fileOf = ({ kind }: KindDefinition): string => `${kind.toLowerCase()}.md`;
  const rows = KINDS.map((kind) => `| [${kind.kind}](${fileOf(kind)}) | ${cell(kind.description)} |`);
  const index = [
    '# Field reference',
    'Every field of every kind. In a cluster, `kubectl explain cronresource.spec` shows the same text.',
    ['| Kind | What it is |', '|---|---|', ...rows].join('\n'),
    `In the tables, ${DURATION_HINT}. A time in a status is RFC 3339, in UTC.`,
  ];
  const pages: [string, string[]][] = [
    ['README.md', index],
    ...KINDS.map((kind): [string, string[]] => [fileOf(kind), pageOf(kind)]),
  ];
  return new Map(pages.map(([file, blocks]) => [file, `${[NOTICE, ...blocks].join('\n\n')}\n`]));
}
