/** The objects that install the server of the wake page. */
import { GROUP, type JsonMap, type KubeObject } from '../api/objects.ts';
import { WAKE_PORTS } from '../api/wake-on-visit.ts';
import { clusterRole, clusterRoleBinding, type PolicyRule } from './roles.ts';
import type { InstallSettings } from './settings.ts';
import { wakePolicies } from './wake-policies.ts';
import { workload } from './workloads.ts';

const NAME = 'cronresource-wake';
const WATCH = ['list', 'watch'];

/** All that `serve-wake` may do. It edits no object, and admission limits what it creates and deletes. */
export const WAKE_RULES: PolicyRule[] = [
  { apiGroups: [GROUP], resources: ['scheduledscalings', 'resourceoverrides'], verbs: WATCH },
  { apiGroups: [GROUP], resources: ['scheduleoptouts'], verbs: [...WATCH, 'create', 'delete'] },
  { apiGroups: ['discovery.k8s.io'], resources: ['endpointslices'], verbs: [...WATCH, 'create', 'delete'] },
  { apiGroups: [''], resources: ['services'], verbs: WATCH },
  { apiGroups: ['apps'], resources: ['deployments', 'statefulsets'], verbs: WATCH },
  { apiGroups: ['networking.k8s.io'], resources: ['ingresses'], verbs: WATCH },
  { apiGroups: ['gateway.networking.k8s.io'], resources: ['httproutes'], verbs: WATCH },
];

function visitorsRule(namespaces: readonly string[]): JsonMap {
  const from = namespaces.map((name) => ({
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } },
  }));
  return {
    ...(from.length > 0 && { from }),
    ports: [{ port: WAKE_PORTS.first, endPort: WAKE_PORTS.last, protocol: 'TCP' }],
  };
}

/** Grouped by the file that they are written to. */
export function wakeObjects(settings: InstallSettings): Record<string, KubeObject[]> {
  const { replicas, namespace } = settings;
  return {
    policies: settings.admissionPolicies ? wakePolicies() : [],
    roles: [clusterRole(NAME, WAKE_RULES), clusterRoleBinding(NAME, { name: NAME, namespace })],
    workload: workload(
      {
        name: NAME,
        component: 'wake',
        command: 'serve-wake',
        replicas,
        hasCredentials: true,
        env: { CRONRESOURCE_LOG_LEVEL: settings.logLevel },
        visitors: visitorsRule(settings.wakeIngressNamespaces),
      },
      // The certificate and the token are for Metacontroller's calls, and it does not call this server.
      { ...settings, tlsSecret: undefined, tokenSecret: undefined },
    ),
  };
}
