/** Boils the OpenAPI document of an API server down to src/kube/built-in-schemas.ts. */
export const SCHEMAS_FILE = new URL('../../src/kube/built-in-schemas.ts', import.meta.url);

const SCALARS = { string: 's', integer: 'i', number: 'n', boolean: 'b' };

/** The stable kinds that can be created and listed, with the name of each one's definition. */
function kindsIn({ paths }) {
  return Object.entries(paths).flatMap(([path, { get, post }]) => {
    const { group, version, kind } = post?.['x-kubernetes-group-version-kind'] ?? {};
    const body = post?.parameters?.find((parameter) => parameter.in === 'body')?.schema.$ref;
    if (get?.['x-kubernetes-action'] !== 'list' || !/^v\d+$/.test(version) || !body?.includes('/io.k8s.')) return [];
    const scope = path.includes('{namespace}') ? 'Namespaced' : 'Cluster';
    return [{ words: `${kind}.${group && `${group}/`}${version} ${path.split('/').at(-1)} ${scope}`, body }];
  });
}

export function digestOf(document): string {
  const names = new Map();
  const lines = [];
  const definedType = (reference) => {
    const id = reference.split('/').at(-1);
    const schema = document.definitions[id];
    // The document calls it a string, but the API server takes a number too.
    if (id.endsWith('.Quantity')) return 'q';
    if (!schema.properties) return typeOf(schema);
    if (names.has(id)) return names.get(id);
    const short = id.split('.').at(-1);
    const name = [...names.values()].includes(short) ? id.split('.').slice(-3).join('.') : short;
    names.set(id, name);
    // A status is dropped from a template before it is checked.
    const isObject = 'metadata' in schema.properties;
    const fields = Object.entries(schema.properties).map(
      ([field, inner]) => `${field}:${isObject && field === 'status' ? '*' : typeOf(inner)}`,
    );
    lines.push(`${name} ${fields.join(' ')}`);
    return name;
  };
  const typeOf = (schema) => {
    if (schema.$ref) return definedType(schema.$ref);
    if (schema.format === 'int-or-string') return 'q';
    if (schema.items) return `[${typeOf(schema.items)}`;
    if (schema.additionalProperties) return `{${typeOf(schema.additionalProperties)}`;
    return SCALARS[schema.type] ?? '*';
  };
  const kinds = kindsIn(document)
    .sort((one, other) => (one.words < other.words ? -1 : 1))
    .map(({ words, body }) => `${words} ${definedType(body)}`);
  const release = /\d+\.\d+/.exec(document.info.version)[0];
  return `// Written by \`npm run generate:schemas\`. Do not edit.
// The names and types of fields, from the OpenAPI document that Kubernetes ${release} serves.
// Kubernetes is copyright The Kubernetes Authors, under the Apache License 2.0.

export const KUBERNETES_RELEASE = '${release}';

/** A line for each kind: its key, plural, scope and type. */
export const KIND_LINES: string = \`${kinds.join('\n')}\`;

/** A line for each type: its name, then \`field:type\`. built-in-kinds.ts explains the notation. */
export const TYPE_LINES: string = \`\n${lines.sort().join('\n')}\n\`;
`;
}
