import { KINDS } from '../api/kinds.ts';
import type { KubeObject } from '../api/objects.ts';
import { type CompositeController, compositeControllers, optOutDecorator } from './controllers.ts';
import { customResourceDefinition } from './crds.ts';
import { webhookOf } from './endpoints.ts';
import { formatKind } from './kind-list.ts';
import { admissionPolicies } from './policies.ts';
import { RELATED_KINDS, watcher } from './related-kinds.ts';
import { clusterRoleBinding, metacontrollerRole, overridesRole, userRoles } from './roles.ts';
import { DEFAULT_SETTINGS, type InstallSettings } from './settings.ts';
import { wakeObjects } from './wake.ts';
import { slicePolicy } from './wake-policies.ts';
import { workload } from './workloads.ts';

const HOOKS = 'cronresource';
const OVERRIDES = 'cronresource-overrides';
const WAKE_SERVER_VARIABLE = { name: 'CRONRESOURCE_WAKE_SERVER', value: 'on' };

function controllersFor(resources: readonly string[], settings: InstallSettings): CompositeController[] {
  return compositeControllers({
    childKinds: settings.kinds,
    hookUrl: webhookOf(HOOKS, settings),
    overridesUrl: webhookOf(OVERRIDES, settings),
    resyncPeriodSeconds: settings.resyncPeriodSeconds,
  }).filter(({ spec }) => resources.includes(spec.parentResource.resource));
}

export function namespaceObject(name: string): KubeObject {
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

/** The objects that install the schedule hooks, grouped by the file that they are written to. */
export function hookObjects(settings: InstallSettings): Record<string, KubeObject[]> {
  const env = {
    CRONRESOURCE_DEFAULT_SCHEDULE_WINDOW: settings.defaultScheduleWindow,
    CRONRESOURCE_CURL_IMAGE: settings.curlImage,
    CRONRESOURCE_SYSTEM_NAMESPACES: `${settings.namespace},${settings.metacontrollerNamespace}`,
    CRONRESOURCE_EVENTS: settings.events ? undefined : 'off',
    CRONRESOURCE_LOG_LEVEL: settings.logLevel,
    [WAKE_SERVER_VARIABLE.name]: settings.wake ? WAKE_SERVER_VARIABLE.value : undefined,
  };
  const { replicas } = settings;
  return {
    policies: settings.admissionPolicies ? admissionPolicies(settings) : [],
    roles: [...userRoles(), metacontrollerRole(settings)],
    workload: workload(
      { name: HOOKS, component: 'hooks', command: 'serve', replicas, hasCredentials: false, env },
      settings,
    ),
    controllers: [
      watcher(`${HOOKS}-related`, RELATED_KINDS),
      ...controllersFor([...settings.controllers, 'maintenancewindows'], settings),
      optOutDecorator(webhookOf(HOOKS, settings), settings.resyncPeriodSeconds),
    ],
  };
}

/** The kustomize patch that tells the hook server that the wake server is installed. */
export const WAKE_SERVER_PATCH = {
  target: { kind: 'Deployment', name: HOOKS },
  patch: JSON.stringify([{ op: 'add', path: '/spec/template/spec/containers/0/env/-', value: WAKE_SERVER_VARIABLE }]),
};

/** The objects that install the ResourceOverride controller, grouped by the file that they are written to. */
export function overrideObjects(settings: InstallSettings): Record<string, KubeObject[]> {
  const env = {
    CRONRESOURCE_TARGET_KINDS: settings.overrideKinds.map(formatKind).join(','),
    CRONRESOURCE_INSTALL_NAMESPACE: settings.namespace,
    CRONRESOURCE_EVENTS: settings.events ? undefined : 'off',
    CRONRESOURCE_LOG_LEVEL: settings.logLevel,
  };
  const { replicas, namespace } = settings;
  return {
    policies: settings.admissionPolicies ? slicePolicy() : [],
    roles: [
      overridesRole(OVERRIDES, settings.overrideKinds),
      clusterRoleBinding(OVERRIDES, { name: OVERRIDES, namespace }),
    ],
    workload: workload(
      { name: OVERRIDES, component: 'overrides', command: 'serve-overrides', replicas, hasCredentials: true, env },
      settings,
    ),
    controllers: [
      watcher(`${OVERRIDES}-related`, settings.overrideKinds),
      ...controllersFor(['resourceoverrides'], settings),
    ],
  };
}

/** Everything except the CRDs and the Namespace, since deleting those deletes users' objects. */
export function removableObjects(settings: InstallSettings): KubeObject[] {
  const parts = [
    hookObjects(settings),
    ...(settings.overrides ? [overrideObjects(settings)] : []),
    ...(settings.wake ? [wakeObjects(settings)] : []),
  ];
  return parts.flatMap((part) => Object.values(part).flat());
}

/** A whole install, in an order that `kubectl apply` can follow. */
export function installation(settings: InstallSettings): KubeObject[] {
  // A namespace of the operator's choice may hold other Pods, which the `restricted` label would lock out.
  const namespace = settings.namespace === DEFAULT_SETTINGS.namespace ? [namespaceObject(settings.namespace)] : [];
  return [...KINDS.map(customResourceDefinition), ...namespace, ...removableObjects(settings)];
}
