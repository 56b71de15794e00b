/**
 * How to leave a child unchanged under Metacontroller's `InPlace` strategy. Omitting the child deletes it. Returning
 * only its name removes every field that was applied. Returning the whole live object claims fields that others own.
 * So we return the fields that were last applied, with their live values. That changes nothing, even if someone has
 * tampered with the list of fields.
 */
import { CREATED_AS_ANNOTATION, LAST_APPLIED_ANNOTATION } from '../api/markers.ts';
import { isMap, type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import { checkNesting } from '../api/validation.ts';

/** Whether this controller made the object, rather than adopted it or a copy under another name. */
export function isOurs({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[CREATED_AS_ANNOTATION] === metadata.name;
}

/** The API server leaves such values out of what it stores. */
function isEmpty(value: unknown): boolean {
  return !value || (typeof value === 'object' && Object.values(value).every(isEmpty));
}

const nameOf = (item: unknown): unknown => valueAt(item, ['name']);

function projectList(shape: unknown[], live: unknown[]): unknown[] {
  if (shape.length === live.length && shape.every((item, index) => nameOf(item) === nameOf(live[index]))) {
    return live.map((item, index) => project(shape[index], item));
  }
  const byName = new Map(shape.map((item) => [nameOf(item), item]));
  if (byName.has(undefined) || live.some((item) => nameOf(item) === undefined)) return live;
  // Metacontroller merges such lists item by item, so an injected sidecar stays without being claimed.
  return live.filter((item) => byName.has(nameOf(item))).map((item) => project(byName.get(nameOf(item)), item));
}

function project(shape: unknown, live: unknown): unknown {
  if (live === undefined) return isEmpty(shape) ? shape : undefined;
  if (Array.isArray(shape) && Array.isArray(live)) return projectList(shape, live);
  if (!isMap(shape) || !isMap(live)) return live;
  const entries = Object.entries(shape).map(([key, inner]) => [key, project(inner, valueAt(live, [key]))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function lastApplied({ metadata }: KubeObject): JsonMap | undefined {
  const json = metadata.annotations?.[LAST_APPLIED_ANNOTATION];
  if (json === undefined) return undefined;
  try {
    const shape: unknown = JSON.parse(json);
    checkNesting(shape, LAST_APPLIED_ANNOTATION);
    return isMap(shape) ? shape : undefined;
  } catch {
    return undefined;
  }
}

/** The fields of `managedFields`' notation as a shape. A list becomes `true`, which stands for all of a value. */
function shapeOfFieldSet(fieldSet: unknown): unknown {
  const named = Object.entries(isMap(fieldSet) ? fieldSet : {}).filter(([key]) => key.startsWith('f:'));
  return named.length === 0 || Object.fromEntries(named.map(([key, inner]) => [key.slice(2), shapeOfFieldSet(inner)]));
}

/** What Metacontroller applied under server-side apply, which writes no annotation. */
export function serverSideApplied(live: KubeObject): JsonMap | undefined {
  const entries = valueAt(live, ['metadata', 'managedFields']);
  const mark = ['fieldsV1', 'f:metadata', 'f:annotations', `f:${CREATED_AS_ANNOTATION}`];
  const ours = Array.isArray(entries) && entries.find((entry) => entry?.operation === 'Apply' && valueAt(entry, mark));
  return ours ? (shapeOfFieldSet(ours.fieldsV1) as JsonMap) : undefined;
}

/** The child that changes nothing in `live`. `manifest` is what the held revision says of it, if anything. */
export function untouched(live: KubeObject, manifest?: KubeObject): KubeObject {
  const shape = lastApplied(live) ?? manifest ?? serverSideApplied(live) ?? (isOurs(live) ? live : {});
  const { status: _status, metadata, ...body } = project(shape, live) as JsonMap;
  const { labels, annotations: given, finalizers } = isMap(metadata) ? metadata : ({} as JsonMap);
  const { [LAST_APPLIED_ANNOTATION]: _copy, ...annotations } = isMap(given) ? given : {};
  const textOnly = (map: unknown): Record<string, string> | undefined => {
    const entries = Object.entries(isMap(map) ? map : {}).filter(([, value]) => typeof value === 'string');
    return entries.length > 0 ? (Object.fromEntries(entries) as Record<string, string>) : undefined;
  };
  const { name, namespace } = live.metadata;
  return {
    ...body,
    apiVersion: live.apiVersion,
    kind: live.kind,
    metadata: {
      name,
      namespace,
      labels: textOnly(labels),
      annotations: textOnly(annotations),
      finalizers: Array.isArray(finalizers) ? finalizers : undefined,
    },
  };
}
