import { type ChildKind, DEFAULT_CHILD_KINDS } from '../api/child-kinds.ts';
import { DEFAULT_TARGET_KINDS } from '../api/override.ts';
import { VERSION } from './package.ts';

/** The kinds that `cronresource serve` answers for, by their plurals. */
export const SCHEDULE_CONTROLLERS = [
  'cronresources',
  'clustercronresources',
  'scheduledenvironments',
  'scheduledscalings',
  'clusterscheduledscalings',
] as const;

/** What an operator can choose. The chart's values mirror these. */
export interface InstallSettings {
  namespace: string;
  image: string;
  replicas: number;
  kinds: readonly ChildKind[];
  controllers: readonly string[];
  resyncPeriodSeconds: number;
  defaultScheduleWindow?: string;
  curlImage?: string;
  events: boolean;
  logLevel: string;
  /** Whether to install the ResourceOverride controller. */
  overrides: boolean;
  overrideKinds: readonly ChildKind[];
  /** Whether to install the server of the wake page. It needs `overrides`. */
  wake: boolean;
  /** The namespaces that the NetworkPolicy admits to the wake page. Empty: any caller. */
  wakeIngressNamespaces: readonly string[];
  admissionPolicies: boolean;
  /** Where, beside `namespace`, the templates of ClusterCronResources may be. */
  clusterTemplateNamespaces: readonly string[];
  networkPolicy: boolean;
  metacontrollerNamespace: string;
  monitoringNamespace: string;
  /** A Secret in `namespace` with `tls.crt`, `tls.key` and `ca.crt`. */
  tlsSecret?: string;
  /** A Secret in `namespace` with `token`, and during a rotation `previous-token`. */
  tokenSecret?: string;
}

export const DEFAULT_SETTINGS: InstallSettings = {
  namespace: 'cronresource-system',
  image: `cronresource:${VERSION}`,
  replicas: 2,
  kinds: DEFAULT_CHILD_KINDS,
  controllers: SCHEDULE_CONTROLLERS,
  resyncPeriodSeconds: 600,
  events: true,
  logLevel: 'info',
  overrides: false,
  overrideKinds: DEFAULT_TARGET_KINDS,
  wake: false,
  wakeIngressNamespaces: [],
  admissionPolicies: true,
  clusterTemplateNamespaces: [],
  networkPolicy: true,
  metacontrollerNamespace: 'metacontroller',
  monitoringNamespace: 'monitoring',
};
