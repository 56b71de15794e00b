import type { ChildKind } from '../api/child-kinds.ts';
import { GROUP, groupOf, type KubeObject } from '../api/objects.ts';

export interface PolicyRule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
}

export const RBAC_GROUP = 'rbac.authorization.k8s.io';
const READ = ['get', 'list', 'watch'];
const WRITE = ['create', 'update', 'patch', 'delete', 'deletecollection'];
const SCHEDULES = ['cronresources', 'scheduledenvironments', 'scheduledscalings', 'resourceoverrides'];

export function ourRule(resources: string[], verbs: string[]): PolicyRule {
  return { apiGroups: [GROUP], resources, verbs };
}

export function kindRules(kinds: readonly ChildKind[], verbs: string[]): PolicyRule[] {
  return kinds.map(({ apiVersion, plural }) => ({ apiGroups: [groupOf(apiVersion)], resources: [plural], verbs }));
}

export function clusterRole(name: string, rules: PolicyRule[], labels?: Record<string, string>): KubeObject {
  return { apiVersion: `${RBAC_GROUP}/v1`, kind: 'ClusterRole', metadata: { name, ...(labels && { labels }) }, rules };
}

/** Binds the ClusterRole `name` to a service account. */
export function clusterRoleBinding(name: string, account: { name: string; namespace: string }): KubeObject {
  return {
    apiVersion: `${RBAC_GROUP}/v1`,
    kind: 'ClusterRoleBinding',
    metadata: { name },
    roleRef: { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', ...account }],
  };
}

/** Roles for people. None reaches an EnvironmentRevision, and only the approver's writes a status. */
export function userRoles(): KubeObject[] {
  const into = (...roles: string[]): Record<string, string> =>
    Object.fromEntries(roles.map((role) => [`${RBAC_GROUP}/aggregate-to-${role}`, 'true']));
  const authored = [...SCHEDULES, 'cronresourcetemplates', 'scheduleoptouts'];
  // An opt-out's state is in the status of its target.
  const readOptOuts = ourRule(['cronresources', 'scheduledenvironments', 'scheduledscalings', 'scheduleoptouts'], READ);
  return [
    clusterRole(
      'cronresource-view',
      [ourRule([...authored, 'clustercronresources', 'maintenancewindows'], READ)],
      into('view', 'edit', 'admin'),
    ),
    clusterRole('cronresource-edit', [ourRule(authored, [...READ, ...WRITE])], into('edit', 'admin')),
    clusterRole('cronresource-optout-requester', [readOptOuts, ourRule(['scheduleoptouts'], ['create', 'delete'])]),
    clusterRole('cronresource-optout-approver', [
      readOptOuts,
      ourRule(['scheduleoptouts/status'], ['get', 'update', 'patch']),
    ]),
  ];
}

/** All that `serve-overrides` may do. */
export function overridesRole(name: string, targets: readonly ChildKind[]): KubeObject {
  return clusterRole(name, [
    ourRule(['resourceoverrides'], ['get', 'list']),
    ...kindRules(targets, ['get', 'list', 'patch']),
  ]);
}
