/** JSON schemas of our kinds, for the YAML language server and kubeconform. */
import type { KindDefinition } from '../api/kind-definition.ts';
import { KINDS } from '../api/kinds.ts';
import { API_VERSION, GROUP, isMap, type JsonMap, VERSION } from '../api/objects.ts';
import { DURATION_HINT, DURATION_PATTERN } from '../api/schema.ts';

const DRAFT = 'http://json-schema.org/draft-07/schema#';

/** The API server drops a field that is null, as an empty value in a Helm template often is. */
function orNull(schema: JsonMap): JsonMap {
  const values = schema.enum as unknown[] | undefined;
  return { ...schema, type: [schema.type, 'null'].flat(), ...(values && { enum: [...values, null] }) };
}

/** Leaves out the keywords that only we or the API server know. */
function standardSchema(schema: object): JsonMap {
  const { properties, items, additionalProperties, hint, crd, ...rest } = schema as JsonMap;
  const result = Object.fromEntries(Object.entries(rest).filter(([keyword]) => !keyword.startsWith('x-kubernetes-')));
  const pattern = (crd as JsonMap | undefined)?.pattern ?? (hint === DURATION_HINT ? DURATION_PATTERN : undefined);
  if (pattern) result.pattern = pattern;
  if (properties) {
    const required = (rest.required ?? []) as string[];
    const fields = Object.entries(properties as Record<string, object>).map(([name, field]) => [
      name,
      required.includes(name) ? standardSchema(field) : orNull(standardSchema(field)),
    ]);
    result.properties = Object.fromEntries(fields);
  }
  if (items) result.items = standardSchema(items);
  result.additionalProperties = isMap(additionalProperties)
    ? standardSchema(additionalProperties)
    : additionalProperties;
  return result;
}

function schemaOf({ kind, description, spec, status }: KindDefinition): JsonMap {
  return {
    $schema: DRAFT,
    title: kind,
    description,
    type: 'object',
    required: ['apiVersion', 'kind', 'metadata', 'spec'],
    additionalProperties: false,
    properties: {
      apiVersion: { const: API_VERSION },
      kind: { const: kind },
      metadata: { type: 'object' },
      spec: standardSchema(spec),
      ...(status && { status: { type: ['object', 'null'], description: 'The controller writes it.' } }),
    },
  };
}

/** This is the layout that kubeconform's `-schema-location` templates can name. */
const pathOf = ({ kind }: KindDefinition): string => `${GROUP}/${kind.toLowerCase()}_${VERSION}.json`;

const whenField = (field: string, value: string, then: JsonMap): JsonMap => ({
  if: { required: [field], properties: { [field]: { const: value } } },
  then,
});

/** An editor takes one schema for a whole file. This one chooses by `kind`, and accepts the objects of other APIs. */
const ANY_KIND = {
  $schema: DRAFT,
  title: 'CronResource',
  ...whenField('apiVersion', API_VERSION, {
    required: ['kind'],
    properties: { kind: { enum: KINDS.map(({ kind }) => kind) } },
    allOf: KINDS.map((definition) => whenField('kind', definition.kind, { $ref: pathOf(definition) })),
  }),
};

/** By their paths in manifests/schemas. */
export const JSON_SCHEMAS: ReadonlyMap<string, JsonMap> = new Map([
  ['all.json', ANY_KIND],
  ...KINDS.map((definition): [string, JsonMap] => [pathOf(definition), schemaOf(definition)]),
]);
