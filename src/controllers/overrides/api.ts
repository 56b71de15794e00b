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

export { ApiError } from '../../kube/api-error.ts';

/** All that overrides need of an API server. `list` and `get` are never from a cache. Failures are `ApiError`s. */
export interface OverrideApi {
  /** In one namespace or in all; with `label`, only the objects that have that label. */
  list(kind: ChildKind, scope: { namespace?: string; label?: string }): Promise<KubeObject[]>;
  get(kind: ChildKind, namespace: string | undefined, name: string): Promise<KubeObject>;
  /** A JSON merge patch, which fails with 409 unless its `metadata.resourceVersion` is current. Returns the result. */
  patch(kind: ChildKind, namespace: string, name: string, patch: JsonMap, dryRun: boolean): Promise<KubeObject>;
  /**
   * What a watch has seen of a kind, in one namespace or in all; undefined while there is none. The objects are
   * outlines and may be stale, so they only tell what is worth reading.
   */
  listCached?(kind: ChildKind, namespace?: string): KubeObject[] | undefined;
  /** The Pods that a selector matches, except those that have succeeded or failed. */
  unfinishedPods?(namespace: string, selector: LabelSelector): Promise<KubeObject[]>;
  /** Where a custom kind with a scale subresource keeps its replicas. */
  replicasPath?(kind: ChildKind): Promise<FieldPath | undefined>;
}

/** The name under which the API server books our writes, for GitOps tools to ignore. */
export const FIELD_MANAGER = 'cronresource-overrides';
