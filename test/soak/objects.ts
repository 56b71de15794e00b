import { DEFAULT_CHILD_KINDS } from '../../src/api/child-kinds.ts';
import { API_VERSION } from '../../src/api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';

export const NAME = 'soak';
export const NAMESPACE = 'shop';
/** A finalizer that the cluster removes at once, unless a fault holds it. */
export const HOLD = 'example.com/hold';

export const CHILD_KINDS = DEFAULT_CHILD_KINDS.filter(({ kind }) =>
  ['ConfigMap', 'Secret', 'Job', 'Pod'].includes(kind),
);
export const TARGET_KINDS = DEFAULT_TARGET_KINDS.filter(({ kind }) =>
  ['Deployment', 'HorizontalPodAutoscaler'].includes(kind),
);

/** An object of the one namespace that a scenario has, or of the cluster. */
export function objectOf(kind: string, name: string, spec?: object) {
  const apiVersion = [...CHILD_KINDS, ...TARGET_KINDS].find((each) => each.kind === kind)?.apiVersion ?? API_VERSION;
  const namespace = kind === 'ClusterCronResource' || kind === 'MaintenanceWindow' ? undefined : NAMESPACE;
  return { apiVersion, kind, metadata: { name, namespace }, spec };
}
