export const GROUP = 'cronresource.io';
export const VERSION = 'v1alpha1';
export const API_VERSION = `${GROUP}/${VERSION}`;

export type JsonMap = Record<string, unknown>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  generation?: number;
  resourceVersion?: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  ownerReferences?: OwnerReference[];
  finalizers?: string[];
}

export interface KubeObject extends JsonMap {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
}

/** An object of one of our kinds, as the API server stores it. */
export interface Resource<Spec = unknown, Status = unknown> extends KubeObject {
  metadata: Metadata & { creationTimestamp: string };
  spec: Spec;
  status?: Status;
}

export function isMap(value: unknown): value is JsonMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path of own keys and list indexes, or undefined. */
export function valueAt(root: unknown, path: readonly string[]): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonMap)[key];
  }
  return value;
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** Metacontroller's spelling of a kind: `Job.batch/v1`. */
export function kindKey(type: { apiVersion: string; kind: string }): string {
  return `${type.kind}.${type.apiVersion}`;
}

/**
 * Identifies an object among the children of a parent in `home`: `Job.batch/report`, or
 * `Job.batch/shop/report` where the namespace is another. Statuses store these keys.
 */
export function objectKey(object: KubeObject, home?: string): string {
  const group = groupOf(object.apiVersion);
  const { name, namespace } = object.metadata;
  return `${object.kind}${group && `.${group}`}/${namespace && namespace !== home ? `${namespace}/` : ''}${name}`;
}

/**
 * Only the identity of an existing child. Returning it keeps the child unchanged, but only with the `OnDelete` update
 * method.
 */
export function stubOf({ apiVersion, kind, metadata: { name, namespace } }: KubeObject): KubeObject {
  return { apiVersion, kind, metadata: { name, namespace } };
}
