import type { ChildKind } from '../../api/child-kinds.ts';
import type { FieldPath } from '../../api/field-path.ts';
import type { LabelSelector } from '../../api/label-selector.ts';
import { API_VERSION, type JsonMap, type KubeObject } from '../../api/objects.ts';
import { RESOURCE_OVERRIDE } from '../../api/override.ts';

export const OVERRIDE_KIND: ChildKind = {
  apiVersion: API_VERSION,
  kind: RESOURCE_OVERRIDE.kind,
  plural: RESOURCE_OVERRIDE.plural,
  namespaced: true,
};

/**
 * What the override controller needs from an API server. `list` and `get` never use a cache. Failures are `ApiError`s.
 */
export interface OverrideApi {
  /** In one namespace or in all; with `label`, only the objects that have that label. */
  list(kind: ChildKind, scope: { namespace?: string; label?: string }): Promise<KubeObject[]>;
  get(kind: ChildKind, namespace: string | undefined, name: string): Promise<KubeObject>;
  /** A JSON merge patch, which fails with 409 unless its `metadata.resourceVersion` is current. Returns the result. */
  patch(kind: ChildKind, namespace: string, name: string, patch: JsonMap, dryRun: boolean): Promise<KubeObject>;
  /**
   * The objects in the watch cache, in one namespace or in all; undefined while the watch is down. They are trimmed
   * and may be stale, so use them only to decide what to read.
   */
  listCached?(kind: ChildKind, namespace?: string): KubeObject[] | undefined;
  /** A whole object as the watch last saw it, if it is still in the cache. It may be stale. */
  getCached?(kind: ChildKind, namespace: string, name: string): KubeObject | undefined;
  /** Tells the `Waker` that this server is syncing this version of an override. False if the watch has another version. */
  noteSync?(override: KubeObject): boolean;
  /** The Pods that a selector matches, except those that have succeeded or failed. */
  unfinishedPods?(namespace: string, selector: LabelSelector): Promise<KubeObject[]>;
  /** Where a custom kind with a scale subresource keeps its replicas. */
  replicasPath?(kind: ChildKind): Promise<FieldPath | undefined>;
}

/** The field manager of our writes. GitOps tools can be told to ignore it. */
export const FIELD_MANAGER = 'cronresource-overrides';
