import type { ChildKind } from '../api/child-kinds.ts';
import { CLUSTER_KINDS_ANNOTATION, isClaim } from '../api/markers.ts';
import { API_VERSION, type KubeObject, kindKey } from '../api/objects.ts';
import type { Webhook } from './endpoints.ts';

export interface HookEndpoint {
  version: 'v2';
  webhook: Webhook;
}

export interface CompositeController extends KubeObject {
  spec: {
    generateSelector: true;
    resyncPeriodSeconds: number;
    parentResource: { apiVersion: string; resource: string };
    childResources: { apiVersion: string; resource: string; updateStrategy: { method: 'OnDelete' | 'InPlace' } }[];
    hooks: { sync: HookEndpoint; customize: HookEndpoint; finalize?: HookEndpoint };
  };
}

export interface ControllerOptions {
  childKinds: readonly ChildKind[];
  /** The address of `cronresource serve`, without a path. */
  hookUrl: string | Webhook;
  /** The address of `cronresource serve-overrides`. Without it there is no ResourceOverride controller. */
  overridesUrl?: string | Webhook;
  resyncPeriodSeconds: number;
}

function endpoint(server: string | Webhook, path: string): HookEndpoint {
  const webhook = typeof server === 'string' ? { url: server } : server;
  return { version: 'v2', webhook: { ...webhook, url: webhook.url + path } };
}

/** The controller that writes the state of each opt-out. hooks/decorator.ts says why it is a DecoratorController. */
export function optOutDecorator(server: Webhook, resyncPeriodSeconds: number): KubeObject {
  return {
    apiVersion: 'metacontroller.k8s.io/v1alpha1',
    kind: 'DecoratorController',
    metadata: { name: 'cronresource-scheduleoptouts' },
    spec: {
      resyncPeriodSeconds,
      resources: [{ apiVersion: API_VERSION, resource: 'scheduleoptouts' }],
      hooks: { sync: endpoint(server, '/decorate'), customize: endpoint(server, '/decorate/customize') },
    },
  };
}

/** One CompositeController for each kind that has a hook, so that one can be left out or fail alone. */
export function compositeControllers(options: ControllerOptions): CompositeController[] {
  const { childKinds, hookUrl, overridesUrl, resyncPeriodSeconds } = options;
  const clusterKinds = childKinds.filter((kind) => !kind.namespaced).map(kindKey);
  const namespaced = childKinds.filter((kind) => kind.namespaced);
  const ours = (plural: string): Pick<ChildKind, 'apiVersion' | 'plural'> => ({ apiVersion: API_VERSION, plural });
  const children = (
    kinds: readonly Pick<ChildKind, 'apiVersion' | 'plural'>[],
    method: 'OnDelete' | 'InPlace',
  ): CompositeController['spec']['childResources'] =>
    kinds.map(({ apiVersion, plural }) => ({ apiVersion, resource: plural, updateStrategy: { method } }));
  // OnDelete freezes the objects of a run, and lets the hook return a stub for one that exists. A claim is updated in
  // place, so that it can gain the second owner that lets it outlive its parent.
  const ofRuns = (kinds: readonly ChildKind[]): CompositeController['spec']['childResources'] =>
    kinds.flatMap((kind) => children([kind], isClaim(kind) ? 'InPlace' : 'OnDelete'));
  const controller = (
    resource: string,
    childResources: CompositeController['spec']['childResources'],
    url = hookUrl,
  ): CompositeController => ({
    apiVersion: 'metacontroller.k8s.io/v1alpha1',
    kind: 'CompositeController',
    metadata: { name: `cronresource-${resource}`, annotations: { [CLUSTER_KINDS_ANNOTATION]: clusterKinds.join(',') } },
    spec: {
      generateSelector: true,
      resyncPeriodSeconds,
      parentResource: { apiVersion: API_VERSION, resource },
      childResources,
      hooks: { sync: endpoint(url, '/sync'), customize: endpoint(url, '/customize') },
    },
  });
  const notificationJobs = children(
    namespaced.filter((kind) => kindKey(kind) === 'Job.batch/v1'),
    'OnDelete',
  );
  const controllers = [
    controller('cronresources', ofRuns(namespaced)),
    controller('clustercronresources', ofRuns(childKinds)),
    controller('scheduledenvironments', [
      ...children(namespaced, 'InPlace'),
      ...children([ours('environmentrevisions')], 'OnDelete'),
    ]),
    controller('scheduledscalings', [...children([ours('resourceoverrides')], 'InPlace'), ...notificationJobs]),
    controller('clusterscheduledscalings', [...children([ours('scheduledscalings')], 'InPlace'), ...notificationJobs]),
    controller('maintenancewindows', []),
  ];
  if (overridesUrl === undefined) return controllers;
  const overrides = controller('resourceoverrides', [], overridesUrl);
  overrides.spec.hooks.finalize = endpoint(overridesUrl, '/finalize');
  return [...controllers, overrides];
}
