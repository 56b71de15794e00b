import type { ChildKind } from '../api/child-kinds.ts';
import { GROUP, groupOf, type KubeObject } from '../api/objects.ts';
import { RELATED_KINDS, type WatchedKind } from './related-kinds.ts';
import type { InstallSettings } from './settings.ts';

export interface PolicyRule {
  apiGroups: string[];
  resources: string[];
  resourceNames?: string[];
  verbs: string[];
}

export interface Right {
  verb: string;
  resource: string;
}

const RBAC_GROUP = 'rbac.authorization.k8s.io';
const READ = ['get', 'list', 'watch'];
const WRITE = ['create', 'update', 'patch', 'delete', 'deletecollection'];
const MANAGE = [...READ, 'create', 'update', 'patch', 'delete'];
const SCHEDULES = ['cronresources', 'scheduledenvironments', 'scheduledscalings', 'resourceoverrides'];

function ourRule(resources: string[], verbs: string[]): PolicyRule {
  return { apiGroups: [GROUP], resources, verbs };
}

function kindRules(kinds: readonly WatchedKind[], verbs: string[]): PolicyRule[] {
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
      [
        ourRule(
          [...authored, 'clustercronresources', 'clusterscheduledscalings', 'holidaycalendars', 'maintenancewindows'],
          READ,
        ),
      ],
      into('view', 'edit', 'admin'),
    ),
    clusterRole('cronresource-edit', [ourRule(authored, [...READ, ...WRITE])], into('edit', 'admin')),
    clusterRole('cronresource-optout-requester', [
      readOptOuts,
      ourRule(['scheduleoptouts'], ['create', 'delete']),
      // `wake` names each override that keeps a workload asleep and has no schedule to opt out of.
      ourRule(['resourceoverrides'], ['list']),
    ]),
    clusterRole('cronresource-optout-approver', [
      readOptOuts,
      ourRule(['scheduleoptouts/status'], ['get', 'update', 'patch']),
    ]),
  ];
}

/** All that `serve-overrides` may do. */
export function overridesRole(name: string, targets: readonly ChildKind[]): KubeObject {
  // A CRD says where its kind keeps the replicas. The group of a custom kind has a dot.
  const resourceNames = targets.flatMap(({ apiVersion, plural }) =>
    apiVersion.includes('.') ? `${plural}.${groupOf(apiVersion)}` : [],
  );
  const crds = {
    apiGroups: ['apiextensions.k8s.io'],
    resources: ['customresourcedefinitions'],
    resourceNames,
    verbs: ['get'],
  };
  return clusterRole(name, [
    ourRule(['resourceoverrides'], READ),
    ourRule(['resourceoverrides/status'], ['patch']),
    // To see whether the Pods of a wave, or of a StatefulSet that was scaled down, have stopped.
    { apiGroups: [''], resources: ['pods'], verbs: ['list'] },
    // A deleted override waits for its targets' Pods only while a schedule and its controller are there to report on it.
    ourRule(['scheduledscalings'], ['get']),
    {
      apiGroups: ['metacontroller.k8s.io'],
      resources: ['compositecontrollers'],
      resourceNames: ['cronresource-scheduledscalings'],
      verbs: ['get'],
    },
    // To pause the targets of MaintenanceWindows, and to record a bypass.
    ourRule(['maintenancewindows', 'holidaycalendars'], ['list', 'watch']),
    ourRule(['maintenancewindows/status'], ['patch']),
    { apiGroups: [''], resources: ['namespaces'], verbs: ['list', 'watch'] },
    { apiGroups: [''], resources: ['events'], verbs: ['create'] },
    // To remove the wake page's EndpointSlices when their Pod is gone. Admission allows no other slice to be deleted.
    { apiGroups: ['discovery.k8s.io'], resources: ['endpointslices'], verbs: ['list', 'delete'] },
    ...kindRules(targets, [...READ, 'patch']),
    ...(resourceNames.length > 0 ? [crds] : []),
  ]);
}

/** The extra rights that creating each RBAC kind needs, if the object grants rights that its creator does not hold. */
export const GRANT_RIGHTS: Record<string, Right[]> = {
  roles: [{ verb: 'escalate', resource: 'roles' }],
  clusterroles: [{ verb: 'escalate', resource: 'clusterroles' }],
  rolebindings: [
    { verb: 'bind', resource: 'roles' },
    { verb: 'bind', resource: 'clusterroles' },
  ],
  clusterrolebindings: [{ verb: 'bind', resource: 'clusterroles' }],
};

export function grantRights(kind: ChildKind): Right[] {
  return (groupOf(kind.apiVersion) === RBAC_GROUP && GRANT_RIGHTS[kind.plural]) || [];
}

const PARENTS = ['clustercronresources', 'clusterscheduledscalings', ...SCHEDULES];

/** What Metacontroller needs whichever kinds are enabled. */
export const METACONTROLLER_RULES: PolicyRule[] = [
  {
    apiGroups: ['metacontroller.k8s.io'],
    resources: ['compositecontrollers', 'decoratorcontrollers', 'controllerrevisions'],
    verbs: READ,
  },
  { apiGroups: ['apiextensions.k8s.io'], resources: ['customresourcedefinitions'], verbs: READ },
  { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
  // For leader election. RBAC cannot limit a create by name.
  { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['create'] },
  {
    apiGroups: ['coordination.k8s.io'],
    resources: ['leases'],
    resourceNames: ['metacontroller'],
    verbs: ['get', 'update'],
  },
  ourRule(PARENTS, READ),
  // A decorator follows each write of a status with an update of the object, which changes nothing.
  ourRule(['scheduleoptouts', 'scheduleoptouts/status'], ['update']),
  ...kindRules(RELATED_KINDS, READ),
  ourRule(['maintenancewindows/status'], ['update']),
  // Metacontroller sets `blockOwnerDeletion`, for which some clusters require `update` on the owner's `finalizers`.
  ourRule(
    PARENTS.flatMap((parent) => [`${parent}/status`, `${parent}/finalizers`]),
    ['update'],
  ),
  ourRule(['scheduledscalings', 'resourceoverrides', 'environmentrevisions'], MANAGE),
];

/** For an operator to bind to Metacontroller, in place of the cluster-admin rights that it comes with. */
export function metacontrollerRole(settings: InstallSettings): KubeObject {
  const { kinds: children, overrideKinds: targets, tlsSecret, tokenSecret } = settings;
  return clusterRole('cronresource-metacontroller', [
    ...METACONTROLLER_RULES,
    // It reads the CA and the token through a cache of all Secrets, so no narrower right will do.
    ...(tlsSecret || tokenSecret ? [{ apiGroups: [''], resources: ['secrets'], verbs: READ }] : []),
    ...kindRules(children, MANAGE),
    // Metacontroller never patches a target. But it creates the overrides of ScheduledScalings, and our admission
    // policy requires `patch` on the targets from whoever creates an override.
    ...kindRules(targets, [...READ, 'patch']),
    ...[...children, ...targets]
      .flatMap(grantRights)
      .map(({ verb, resource }) => ({ apiGroups: [RBAC_GROUP], resources: [resource], verbs: [verb] })),
  ]);
}
