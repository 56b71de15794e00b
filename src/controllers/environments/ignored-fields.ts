/** `ignoreFields`: what is set when an object is created, and then left to others. */
import type { EnvironmentSpec } from '../../api/environment.ts';
import { type FieldPath, fieldAt, withField } from '../../api/field-path.ts';
import { GROUP, groupOf, type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { isProtected } from '../../api/override-record.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { QUANTITY_MAPS, TEXT_MAPS } from './stored-form.ts';

export interface IgnoredField {
  kind: string;
  name: string | undefined;
  path: FieldPath;
  field: string;
}

/** `["a.b"]`, `[web]` or `[name=web]`, and `.key`. */
const STEP = /^(?:\.?\[(["'])(.+?)\1\]|\[(?:name=)?([^\]"'=*]+)\]|\.([^.[\]/\s]+))/;

function parsePath(text: string, kind: string, field: string): FieldPath {
  const refuse = (problem: string): never => {
    throw new SpecError(field, `${quote(text)} ${problem}`);
  };
  const path: FieldPath[number][] = [];
  for (let rest = text.trim().replace(/^\.?/, '.'); rest; ) {
    const last = String(path.at(-1));
    // The keys of these maps have dots of their own.
    const isLastKey = (TEXT_MAPS.has(last) || QUANTITY_MAPS.has(last) || last === 'stringData') && /^\.[^[]/.test(rest);
    const [step, , quoted, item, key] = isLastKey ? [rest, '', rest.slice(1)] : (STEP.exec(rest) ?? []);
    if (!step) return refuse('is not a path such as spec.replicas or spec.template.spec.containers[web].image');
    if (/^\d+$/.test(item ?? ''))
      refuse('selects a list item by its index; use the name of the item, as in containers[web]');
    path.push(item === undefined ? String(quoted ?? key) : { name: item });
    rest = rest.slice(step.length);
  }
  if (kind === 'Secret' && path[0] === 'stringData') path[0] = 'data';
  const isMark = path[0] === 'metadata' && String(path[2]).startsWith(`${GROUP}/`);
  return isMark || isProtected(path) ? refuse('is managed by the controller, and cannot be ignored') : path;
}

/** Throws a SpecError. */
export function compileIgnoredFields(rules: EnvironmentSpec['ignoreFields'] = []): IgnoredField[] {
  return rules.flatMap(({ kind, name, paths }, rule) =>
    paths.map((text, index) => {
      const field = `spec.ignoreFields[${rule}].paths[${index}]`;
      return { kind, name, path: parsePath(text, kind, field), field };
    }),
  );
}

export const REPLICAS: FieldPath = ['spec', 'replicas'];

/** The replicas of the workloads that a KEDA ScaledObject among `objects` scales. */
export function replicasLeftToKeda(objects: KubeObject[]): IgnoredField[] {
  return objects
    .filter(({ apiVersion, kind }) => kind === 'ScaledObject' && groupOf(apiVersion) === 'keda.sh')
    .map((object) => {
      const [kind = 'Deployment', name] = ['kind', 'name'].map((key) =>
        valueAt(object, ['spec', 'scaleTargetRef', key]),
      );
      return { kind: String(kind), name: String(name), path: REPLICAS, field: 'spec.template' };
    });
}

const selects = ({ kind, name }: IgnoredField, object: KubeObject): boolean =>
  kind === object.kind && (name === undefined || name === object.metadata.name);

/**
 * Rejects an ignored path that the template does not set. Such a field is never updated anyway, so the path is probably
 * a typo. Throws a SpecError.
 */
export function checkIgnoredFields(ignored: IgnoredField[], objects: KubeObject[]): void {
  for (const one of ignored) {
    if (objects.some((object) => selects(one, object) && fieldAt(object, one.path) !== undefined)) continue;
    throw new SpecError(
      one.field,
      `no ${one.kind}${one.name ? ` named ${one.name}` : ''} in the template sets it; correct the path or remove it`,
    );
  }
}

/**
 * Sets a field, and creates the missing maps on the way to it. This keeps a field that was applied before, which
 * Metacontroller would otherwise remove.
 */
function withValue(object: unknown, [step, ...rest]: FieldPath, value: unknown): unknown {
  if (step === undefined) return value;
  const holder = object ?? (typeof step === 'string' ? {} : undefined);
  return withField(holder, [step], withValue(fieldAt(holder, [step]), rest, value));
}

export const dropsReplicas = (desired: KubeObject, live: KubeObject): boolean =>
  fieldAt(desired, REPLICAS) === undefined && fieldAt(live, REPLICAS) !== undefined;

/**
 * `desired`, with the values that `live` has in its ignored fields. Replicas that the template no longer sets, as when
 * an autoscaler is added, count as ignored: Metacontroller would remove the field, and the API server default it to 1.
 */
export function keepIgnored(
  desired: KubeObject,
  live: KubeObject,
  applied: JsonMap,
  ignored: IgnoredField[],
): KubeObject {
  let object = desired;
  const paths = ignored.filter((one) => selects(one, live)).map(({ path }) => path);
  if (dropsReplicas(desired, live)) paths.push(REPLICAS);
  for (const path of paths) {
    const value = fieldAt(live, path);
    // If the path is inside a list item that the revision adds or removes, the whole item is added or removed.
    const item = path.slice(0, path.findLastIndex((step) => typeof step !== 'string') + 1);
    if (fieldAt(live, item) === undefined || fieldAt(object, item) === undefined) continue;
    if (fieldAt(object, path) !== undefined) object = withField(object, path, value);
    else if (value !== undefined && fieldAt(applied, path) !== undefined)
      object = withValue(object, path, value) as KubeObject;
  }
  return object;
}
