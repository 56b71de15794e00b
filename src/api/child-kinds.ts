import { kindKey } from './objects.ts';

/** A kind that an operator can enable. */
export interface ChildKind {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

const namespaced = (apiVersion: string, kind: string, plural: string): ChildKind => ({
  apiVersion,
  kind,
  plural,
  namespaced: true,
});

/** Only built-in kinds: if the CRD of one child kind is missing, Metacontroller stops the whole controller. */
export const DEFAULT_CHILD_KINDS: readonly ChildKind[] = [
  namespaced('v1', 'ConfigMap', 'configmaps'),
  namespaced('v1', 'Secret', 'secrets'),
  namespaced('v1', 'Service', 'services'),
  namespaced('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims'),
  namespaced('v1', 'Pod', 'pods'),
  namespaced('apps/v1', 'Deployment', 'deployments'),
  namespaced('apps/v1', 'StatefulSet', 'statefulsets'),
  namespaced('apps/v1', 'DaemonSet', 'daemonsets'),
  namespaced('batch/v1', 'Job', 'jobs'),
  namespaced('batch/v1', 'CronJob', 'cronjobs'),
  namespaced('autoscaling/v2', 'HorizontalPodAutoscaler', 'horizontalpodautoscalers'),
  namespaced('networking.k8s.io/v1', 'Ingress', 'ingresses'),
  { apiVersion: 'v1', kind: 'Namespace', plural: 'namespaces', namespaced: false },
];

/** What one controller may create, as `Kind.apiVersion` keys. */
export interface EnabledKinds {
  watched: Pick<ReadonlySet<string>, 'has' | 'keys'>;
  /**
   * May include kinds that this controller does not watch, so that an error can say that the kind is cluster-scoped.
   */
  clusterScoped: Pick<ReadonlySet<string>, 'has'>;
}

export function enabledKinds(kinds: readonly ChildKind[]): EnabledKinds {
  return {
    watched: new Set(kinds.map(kindKey)),
    clusterScoped: new Set(kinds.filter((kind) => !kind.namespaced).map(kindKey)),
  };
}
