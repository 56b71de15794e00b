import type { Hook } from '../../hooks/hook.ts';
import { resourceOverrideHook } from '../../hooks/resource-override.ts';
import type { ChildKind } from '../api/child-kinds.ts';
import { withField } from '../api/field-path.ts';
import { API_VERSION, type KubeObject, valueAt } from '../api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../api/override.ts';
import { entriesOf } from '../api/override-values.ts';
import { DEFAULT_SETTINGS } from '../api/planning.ts';
import type { OverrideApi } from '../controllers/overrides/api.ts';
import { operatorOf } from '../controllers/overrides/operators.ts';
import { groupKind, isAutoscaler, isBuiltIn } from '../controllers/overrides/scalers.ts';
import { withHome } from '../controllers/overrides/target.ts';
import { ApiError } from '../kube/api-error.ts';
import { applyMergePatch } from '../kube/merge-patch.ts';
import { UNPROCESSABLE } from './admission.ts';
import type { MemoryCluster } from './memory-cluster.ts';

type Admit = (object: KubeObject) => string | undefined;

/** No autoscaler or operator runs in a simulation, so an override must not wait for one to scale. */
function withoutStaleStatus(object: KubeObject): KubeObject {
  if (isAutoscaler(object) || operatorOf(object)) return withField(object, ['status'], undefined);
  return isBuiltIn(object) ? object : withField(object, ['status', 'replicas'], undefined);
}

function memoryApi(cluster: MemoryCluster, admit?: Admit): OverrideApi {
  const get = ({ apiVersion, kind, namespaced }: ChildKind, home: string | undefined, name: string): KubeObject => {
    const namespace = namespaced ? home : undefined;
    const object = cluster.get({ apiVersion, kind, metadata: { namespace, name } });
    if (!object) throw new ApiError(404, `${kind} ${name} does not exist`);
    return object;
  };
  return {
    list: async (kind, { namespace, label }) =>
      cluster
        .list(kind, kind.namespaced ? namespace : undefined)
        .filter(({ metadata }) => !label || metadata.labels?.[label] !== undefined)
        .map(withoutStaleStatus),
    get: async (kind, namespace, name) => withoutStaleStatus(get(kind, namespace, name)),
    patch: async (kind, namespace, name, patch, dryRun) => {
      const stored = get(kind, namespace, name);
      const next = applyMergePatch(stored, patch);
      if (next.metadata.resourceVersion !== stored.metadata.resourceVersion) {
        throw new ApiError(409, `${kind.kind} ${name} has changed`);
      }
      const refusal = admit?.(next);
      if (refusal) throw new ApiError(UNPROCESSABLE, refusal);
      return withoutStaleStatus(dryRun ? next : cluster.update(next));
    },
  };
}

export function overrideHooks(
  cluster: MemoryCluster,
  targetKinds: readonly ChildKind[],
  admit?: Admit,
  { systemNamespaces } = DEFAULT_SETTINGS,
): Hook[] {
  return [resourceOverrideHook(memoryApi(cluster, admit), withHome(targetKinds, systemNamespaces[0]))];
}

/**
 * The default target kinds, and the kinds that the objects' `targetRefs` name, as if the operator had enabled them. The
 * in-memory cluster cannot convert between API versions, so each kind gets the version that `objects` use.
 */
export function targetKindsFor(objects: readonly KubeObject[]): ChildKind[] {
  const kinds = new Map(DEFAULT_TARGET_KINDS.map((kind) => [groupKind(kind), kind]));
  const ours = objects.filter(({ apiVersion }) => apiVersion === API_VERSION);
  const clusterScoped = new Set(
    ours.flatMap(({ spec }) => valueAt(spec, [valueAt(spec, ['clusterScoped']) ? 'targetRefs' : 'clusterTargetRefs'])),
  );
  for (const ref of ours.flatMap(({ spec }) => entriesOf(spec))) {
    const [apiVersion, kind] = [valueAt(ref, ['apiVersion']), valueAt(ref, ['kind'])];
    if (typeof apiVersion !== 'string' || typeof kind !== 'string' || apiVersion === API_VERSION) continue;
    const named = { apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced: !clusterScoped.has(ref) };
    if (!kinds.has(groupKind(named))) kinds.set(groupKind(named), named);
  }
  return [...kinds].map(([key, kind]) => ({
    ...kind,
    apiVersion: objects.find((object) => groupKind(object) === key)?.apiVersion ?? kind.apiVersion,
  }));
}
