/** The checks that an API server makes on apiVersion, kind, metadata and size. */
import { isScalar, visit } from 'yaml';
import { jsonSizer } from '../api/json-size.ts';
import type { KindDefinition } from '../api/kind-definition.ts';
import { KINDS } from '../api/kinds.ts';
import { labelProblem } from '../api/label-syntax.ts';
import { formatBytes, LIMITS } from '../api/limits.ts';
import { API_VERSION, groupOf, type KubeObject } from '../api/objects.ts';
import { clip, quote, SpecError } from '../api/problems.ts';
import { fields, freeForm, mapOf, objectName, optional, shortName, text } from '../api/schema.ts';
import { checkNesting, conform } from '../api/validation.ts';
import type { Warn } from '../documents/findings.ts';
import type { Document } from '../documents/read.ts';

const anything = optional({});
const EnvelopeSchema = fields('', {
  apiVersion: text(),
  kind: text(),
  metadata: fields('', {
    name: objectName(''),
    namespace: optional(shortName('')),
    labels: optional(mapOf('', text('', { maxLength: 63 }))),
    annotations: optional(mapOf('', text())),
    creationTimestamp: optional(text('', { format: 'date-time' })),
    generateName: anything,
    uid: anything,
    resourceVersion: anything,
    generation: anything,
    deletionTimestamp: anything,
    deletionGracePeriodSeconds: anything,
    ownerReferences: anything,
    finalizers: anything,
    managedFields: anything,
    selfLink: anything,
  }),
  spec: freeForm(''),
  status: anything,
});

const isNamed =
  (kind: string) =>
  (definition: KindDefinition): boolean =>
    definition.kind.toLowerCase() === kind.trim().toLowerCase();

/**
 * Whether the object is meant to be one of our kinds, even if its group is mistyped. The kind alone does not decide,
 * because other projects have a MaintenanceWindow and a ResourceOverride too.
 */
export function isMeantAsOurs({ apiVersion, kind }: KubeObject): boolean {
  if (/^\s*cron-?resources?\b/i.test(apiVersion)) return true;
  return KINDS.some(isNamed(kind)) && (/cronresource/i.test(kind) || !groupOf(apiVersion).includes('.'));
}

/** The definition of an object's kind. Throws a SpecError. */
export function checkEnvelope(object: KubeObject): KindDefinition {
  const { apiVersion, kind } = object;
  if (apiVersion !== API_VERSION) throw new SpecError('apiVersion', `must be ${API_VERSION}, not ${quote(apiVersion)}`);
  const definition = KINDS.find(isNamed(kind));
  if (definition?.kind !== kind) {
    const known = definition?.kind ?? `one of ${KINDS.map((each) => each.kind).join(', ')}`;
    throw new SpecError('kind', `must be ${known}, not ${quote(kind)}`);
  }
  conform(EnvelopeSchema, object, '');
  for (const [key, value] of Object.entries(object.metadata.labels ?? {})) {
    const problem = labelProblem(key, value);
    if (problem) throw new SpecError(`metadata.labels.${clip(key, 100)}`, problem);
  }
  checkNesting(object.spec, 'spec');
  const bytes = jsonSizer()(object.spec);
  if (bytes > LIMITS.storedBytes) {
    const limit = formatBytes(LIMITS.storedBytes);
    throw new SpecError('spec', `is ${formatBytes(bytes)} as JSON, and etcd stores no object above ${limit}; split it`);
  }
  return definition;
}

/**
 * A plain `kubectl apply` copies the object into an annotation, whose size is limited. An object with a UID was read
 * from a cluster, so it has been applied already.
 */
export function warnOfSize({ metadata, ...rest }: KubeObject, warn: Warn): void {
  if (metadata.uid) return;
  const sizeOf = jsonSizer();
  const bytes = sizeOf({ ...rest, metadata }) + sizeOf(metadata.annotations ?? {});
  if (bytes <= LIMITS.annotationBytes) return;
  warn('spec', `at ${formatBytes(bytes)}, the object is too large for a plain \`kubectl apply\`; add --server-side`);
}

/** The keys that a map has twice, each with its later line. */
export function repeatedKeys({ source }: Document): { key: string; line: number }[] {
  const repeated: { key: string; line: number }[] = [];
  if (!source) return repeated;
  visit(source.node, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key) || typeof key.value === 'symbol' || key.value === '<<') continue;
        if (seen.has(key.value)) repeated.push({ key: String(key.value), line: source.lineAt(key.range?.[0] ?? 0) });
        seen.add(key.value);
      }
    },
  });
  return repeated;
}
