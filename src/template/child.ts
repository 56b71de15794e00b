import type { EnabledKinds } from '../api/child-kinds.ts';
import { jsonSizer } from '../api/json-size.ts';
import { formatBytes, LIMITS } from '../api/limits.ts';
import { PARENT_LABEL, RUN_LABEL } from '../api/markers.ts';
import { groupOf, isMap, type JsonMap, type KubeObject, kindKey, type Metadata } from '../api/objects.ts';
import { clip, quote, SpecError, someOf } from '../api/problems.ts';
import { LABEL_NAME_PATTERN, NAME_PATTERN } from '../api/schema.ts';
import { withClaimRules } from './claims.ts';
import { clean } from './cleaning.ts';
import { parentLabel } from './names.ts';
import { fill, type KnownTexts, type Scope } from './placeholders.ts';
import type { TemplateObject } from './shared-template.ts';

const NAME = new RegExp(NAME_PATTERN);
const NAMESPACE = new RegExp(LABEL_NAME_PATTERN);

export interface ChildContext {
  parent: KubeObject;
  kinds: EnabledKinds;
  scope: Scope;
  /** For an object that has no `metadata.name`. */
  defaultName: string;
  /** Labels to add to the object, in addition to the parent label. */
  labels?: Record<string, string>;
  texts?: KnownTexts;
}

/** Checks that the object's kind is enabled and allowed for the parent. Returns whether the kind is namespaced. */
function checkKind({ field, object }: TemplateObject, { parent, kinds }: ChildContext): boolean {
  for (const key of ['apiVersion', 'kind']) {
    const value = object[key];
    if (typeof value !== 'string' || value === '') throw new SpecError(`${field}.${key}`, 'is required, as text');
    if (value.includes('${')) throw new SpecError(`${field}.${key}`, `${quote(value)} may not hold a placeholder`);
  }
  const { apiVersion, kind } = object as KubeObject;
  const key = kindKey({ apiVersion, kind });
  const namespaced = !kinds.clusterScoped.has(key);
  if (!namespaced && parent.metadata.namespace !== undefined) {
    throw new SpecError(`${field}.kind`, `${kind} is cluster-scoped; only a ClusterCronResource can create one`);
  }
  if (kinds.watched.has(key)) return namespaced;
  const enabled = [...kinds.watched.keys()];
  const alike = enabled.find((other) => other.toLowerCase().startsWith(`${kind.toLowerCase()}.`));
  throw new SpecError(
    `${field}.kind`,
    `${clip(key, 150)} is not enabled${alike ? ` (${alike} is)` : ''}. An operator enables a kind with ` +
      `\`cronresource install --kinds\` or the chart's values. Enabled: ${someOf(enabled, 16)}`,
    'KindNotEnabled',
  );
}

/**
 * Checks that all values are strings. One label that is not a string would make Metacontroller fail the whole sync,
 * including the status write.
 */
function textMap(value: unknown, field: string): Record<string, string> | undefined {
  if (value === undefined || value === null) return undefined;
  if (!isMap(value)) throw new SpecError(field, `must be a map, not ${quote(value)}`);
  for (const key in value) {
    if (typeof value[key] !== 'string') {
      throw new SpecError(`${field}.${key}`, `must be text, not ${quote(value[key])}; put it in quotes`);
    }
  }
  return value as Record<string, string>;
}

function checkName(name: unknown, apiVersion: string, field: string): string {
  // RBAC names may hold colons and capitals.
  const pattern = groupOf(apiVersion) === 'rbac.authorization.k8s.io' ? /^[^/%]+$/ : NAME;
  if (typeof name === 'string' && name.length <= 253 && pattern.test(name)) return name;
  throw new SpecError(field, `${quote(name)} is not a name: up to 253 lower-case letters, digits, "-" and "."`);
}

function checkNamespace(given: unknown, home: string | undefined, field: string): string {
  const namespace = given || home;
  if (namespace === undefined) throw new SpecError(field, 'is required, because the parent has no namespace');
  if (home !== undefined && namespace !== home) {
    throw new SpecError(
      field,
      `${quote(namespace)} is not ${home}; only a ClusterCronResource can create objects in other namespaces`,
    );
  }
  if (typeof namespace === 'string' && namespace.length <= 63 && NAMESPACE.test(namespace)) return namespace;
  throw new SpecError(field, `${quote(namespace)} is not the name of a namespace`);
}

/**
 * Renders one template object as a child: fills in its placeholders, and sets its name, namespace and labels. Throws a
 * SpecError.
 */
export function childOf(source: TemplateObject, context: ChildContext): KubeObject {
  const { parent, scope, defaultName, labels } = context;
  const namespaced = checkKind(source, context);
  // Admission checked the author's permissions for the kind as written. A placeholder in a key could become `kind` or
  // `apiVersion` and change that.
  const keyWithPlaceholder = Object.keys(source.object).find((key) => key.includes('${'));
  if (keyWithPlaceholder)
    throw new SpecError(source.field, `its top-level key ${quote(keyWithPlaceholder)} may not hold a placeholder`);
  // Clean again, because a JSON variable can reintroduce a field that was removed, such as `ownerReferences`.
  const object = clean(fill(source.object, scope, source.field, context.texts)) as KubeObject;
  const field = `${source.field}.metadata`;
  const given: unknown = object.metadata ?? {};
  if (!isMap(given)) throw new SpecError(field, `must be a map, not ${quote(given)}`);
  const metadata: JsonMap & Metadata = {
    ...given,
    name: checkName(given.name ?? defaultName, object.apiVersion, `${field}.name`),
    // Metacontroller deletes and creates, over and over, a cluster-scoped child that has a namespace.
    namespace: namespaced
      ? checkNamespace(given.namespace, parent.metadata.namespace, `${field}.namespace`)
      : undefined,
    labels: {
      ...textMap(given.labels, `${field}.labels`),
      [PARENT_LABEL]: parentLabel(parent.metadata.name),
      ...labels,
    },
    annotations: textMap(given.annotations, `${field}.annotations`),
  };
  object.metadata = metadata;
  // An environment names its revision after a hash of these manifests, so it protects its claims in a later step
  // (`owners.ts`).
  return labels?.[RUN_LABEL] === undefined ? object : withClaimRules(object, source.object);
}

/** The size of a child in bytes. Throws a SpecError past the limit. Children of one template share a `sizeOf`. */
export function checkedSize(child: KubeObject, field: string, sizeOf = jsonSizer()): number {
  const bytes = sizeOf(child);
  if (bytes <= LIMITS.objectBytes) return bytes;
  throw new SpecError(
    field,
    `is ${formatBytes(bytes)}; the limit for one object is ${formatBytes(LIMITS.objectBytes)}`,
  );
}
