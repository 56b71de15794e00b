import { type ChildKind, DEFAULT_CHILD_KINDS } from '../api/child-kinds.ts';

type Row = [apiVersion: string, kind: string, plural: string];

const NAMESPACED: Row[] = [
  ['v1', 'LimitRange', 'limitranges'],
  ['v1', 'ResourceQuota', 'resourcequotas'],
  ['v1', 'ServiceAccount', 'serviceaccounts'],
  ['apps/v1', 'ReplicaSet', 'replicasets'],
  ['coordination.k8s.io/v1', 'Lease', 'leases'],
  ['networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies'],
  ['policy/v1', 'PodDisruptionBudget', 'poddisruptionbudgets'],
  ['rbac.authorization.k8s.io/v1', 'Role', 'roles'],
  ['rbac.authorization.k8s.io/v1', 'RoleBinding', 'rolebindings'],
  ['argoproj.io/v1alpha1', 'Rollout', 'rollouts'],
  ['keda.sh/v1alpha1', 'ScaledObject', 'scaledobjects'],
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'helmreleases'],
  ['kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'kustomizations'],
  ['argoproj.io/v1alpha1', 'Application', 'applications'],
  ['fleet.cattle.io/v1alpha1', 'GitRepo', 'gitrepos'],
];

const CLUSTER_SCOPED: Row[] = [
  ['v1', 'PersistentVolume', 'persistentvolumes'],
  ['rbac.authorization.k8s.io/v1', 'ClusterRole', 'clusterroles'],
  ['rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', 'clusterrolebindings'],
  ['scheduling.k8s.io/v1', 'PriorityClass', 'priorityclasses'],
  ['storage.k8s.io/v1', 'StorageClass', 'storageclasses'],
];

const kindsOf = (rows: Row[], namespaced: boolean): ChildKind[] =>
  rows.map(([apiVersion, kind, plural]) => ({ apiVersion, kind, plural, namespaced }));

/** The kinds that can be enabled by name alone. */
export const KNOWN_KINDS: readonly ChildKind[] = [
  ...DEFAULT_CHILD_KINDS,
  ...kindsOf(NAMESPACED, true),
  ...kindsOf(CLUSTER_SCOPED, false),
];

/**
 * Nearly every chart has these kinds. They are off by default, because a user of a shared template that does not list
 * its `kinds` needs the right to create every enabled kind.
 */
export const APP_KINDS: readonly ChildKind[] = KNOWN_KINDS.filter(({ kind }) =>
  ['ServiceAccount', 'NetworkPolicy', 'PodDisruptionBudget'].includes(kind),
);
