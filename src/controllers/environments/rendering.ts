import type { EnabledKinds } from '../../api/child-kinds.ts';
import { withField } from '../../api/field-path.ts';
import { digest } from '../../api/hash.ts';
import { jsonSizer } from '../../api/json-size.ts';
import { formatBytes, LIMITS } from '../../api/limits.ts';
import { CREATED_AS_ANNOTATION } from '../../api/markers.ts';
import { API_VERSION, groupOf, isMap, type KubeObject, objectKey, valueAt } from '../../api/objects.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { annotated } from '../../kube/annotated.ts';
import { checkedSize, childOf } from '../../template/child.ts';
import { checkExpansion } from '../../template/expansion.ts';
import { deriveName } from '../../template/names.ts';
import type { Scope } from '../../template/placeholders.ts';
import type { TemplateObject } from '../../template/shared-template.ts';
import { checkWave } from '../../template/waves.ts';
import { checkMergeKeys } from './list-order.ts';
import { packedIfLarge, type Revision, revisionName } from './revision-format.ts';
import { checkRunOnce, runsOnce } from './run-once.ts';

/**
 * A hash of the manifest. It is written together with the rest of the object, so it shows whether the API server
 * accepted an update.
 */
export const CONTENT_ANNOTATION = 'cronresource.io/content-hash';

export const contentOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[CONTENT_ANNOTATION];

const CRON_JOB_NAME_LIMIT = 52;

/** The API server stores `stringData` as `data`, so Metacontroller would find it missing, and write, on every sync. */
function encodeStringData(secret: KubeObject, field: string): void {
  if (!isMap(secret.stringData)) return;
  const encoded = Object.entries(secret.stringData).map(([key, value]) => {
    if (typeof value === 'string') return [key, Buffer.from(value).toString('base64')];
    throw new SpecError(`${field}.stringData.${key}`, 'must be text; put it in quotes');
  });
  secret.data = { ...(isMap(secret.data) ? secret.data : {}), ...Object.fromEntries(encoded) };
  delete secret.stringData;
}

function scaleTargetOf(object: KubeObject): string[] {
  if (object.kind !== 'HorizontalPodAutoscaler') return [];
  const [kind, name] = ['kind', 'name'].map((key) => valueAt(object, ['spec', 'scaleTargetRef', key]));
  return typeof kind === 'string' && typeof name === 'string' ? [`${kind}/${name}`] : [];
}

/** Removes or converts the fields that Metacontroller and the cluster would otherwise keep changing back and forth. */
function withoutContestedFields(object: KubeObject, field: string, autoscaled: Set<string>): KubeObject {
  const { apiVersion, kind, metadata } = object;
  if (apiVersion === 'v1' && kind === 'Secret') encodeStringData(object, field);
  // If a TTL deleted the finished Job, the next sync would create it and run it again.
  const isJob = apiVersion === 'batch/v1' && kind === 'Job';
  const withoutTtl = isJob ? withField(object, ['spec', 'ttlSecondsAfterFinished'], undefined) : object;
  return autoscaled.has(`${kind}/${metadata.name}`)
    ? withField(withoutTtl, ['spec', 'replicas'], undefined)
    : withoutTtl;
}

/**
 * Renders the objects of a template as children of `parent`, and names the revision after their hash. Throws a
 * SpecError.
 */
export function renderRevision(
  sources: TemplateObject[],
  scope: Scope,
  parent: KubeObject,
  kinds: EnabledKinds,
): Revision {
  if (sources.length > LIMITS.objectsPerRun) {
    throw new SpecError('spec.template', `has ${sources.length} objects; the limit is ${LIMITS.objectsPerRun}`);
  }
  checkExpansion(
    sources.map(({ object }) => [object, scope]),
    'spec.template',
  );
  const unnamed = new Map<unknown, number>();
  const defaultNameOf = ({ object }: TemplateObject): string => {
    if (valueAt(object, ['metadata', 'name'])) return '';
    const number = (unnamed.get(object.kind) ?? 0) + 1;
    unnamed.set(object.kind, number);
    // The first object of a kind has no number, so that adding a second does not rename it.
    const limit = object.kind === 'CronJob' ? CRON_JOB_NAME_LIMIT : undefined;
    return deriveName(parent.metadata.name, number === 1 ? '' : `-${number}`, limit);
  };
  const fields = new Map<string, string>();
  let bytes = 0;
  const sizeOf = jsonSizer();
  const rendered = sources.map((source) => {
    const { field } = source;
    const object = childOf(source, { parent, kinds, scope, defaultName: defaultNameOf(source) });
    if (groupOf(object.apiVersion) === groupOf(API_VERSION) && object.kind === 'EnvironmentRevision') {
      throw new SpecError(`${field}.kind`, 'EnvironmentRevision is internal, and cannot be in a template');
    }
    const key = objectKey(object, parent.metadata.namespace);
    if (fields.has(key)) throw new SpecError(field, `${quote(key)} is also defined by ${fields.get(key)}`);
    fields.set(key, field);
    bytes += checkedSize(object, field, sizeOf);
    if (bytes > LIMITS.runBytes) {
      throw new SpecError('spec.template', `its objects are over the limit of ${formatBytes(LIMITS.runBytes)} in all`);
    }
    return { object, field };
  });
  const autoscaled = new Set(rendered.flatMap(({ object }) => scaleTargetOf(object)));
  const hashed = rendered.map(({ object: given, field }) => {
    const encodes = given.stringData !== undefined;
    for (const check of [checkMergeKeys, checkWave, checkRunOnce]) check(given, field);
    const object = withoutContestedFields(given, field, autoscaled);
    if (encodes) checkedSize(object, field);
    return annotated(object, { [CREATED_AS_ANNOTATION]: object.metadata.name, [CONTENT_ANNOTATION]: digest(object) });
  });
  const hash = digest(hashed.map(contentOf).sort());
  // A `run-once` Job gets the hash of the whole revision, so that it runs again for each revision even if its own
  // fields are unchanged.
  const objects = hashed.map((one) => (runsOnce(one) ? annotated(one, { [CONTENT_ANNOTATION]: hash }) : one));
  return { name: revisionName(parent, hash), objects, packed: packedIfLarge(objects, bytes) };
}
