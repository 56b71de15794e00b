import { type ChildKind, DEFAULT_CHILD_KINDS } from '../api/child-kinds.ts';

/** The kinds that `cronresource serve` answers for, by their plurals. */
export const SCHEDULE_CONTROLLERS = [
  'cronresources',
  'clustercronresources',
  'scheduledenvironments',
  'scheduledscalings',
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
  logLevel?: string;
  /** Whether to install the ResourceOverride controller. */
  overrides: boolean;
  overrideKinds: readonly ChildKind[];
  admissionPolicies: boolean;
  networkPolicy: boolean;
  metacontrollerNamespace: string;
  metacontrollerServiceAccount: string;
  monitoringNamespace: string;
}

const DEFAULT_TARGETS = ['Deployment', 'StatefulSet', 'CronJob', 'HorizontalPodAutoscaler'];

export const DEFAULT_SETTINGS: InstallSettings = {
  namespace: 'cronresource-system',
  image: 'cronresource:0.1.0',
  replicas: 2,
  kinds: DEFAULT_CHILD_KINDS,
  controllers: SCHEDULE_CONTROLLERS,
  resyncPeriodSeconds: 600,
  overrides: false,
  overrideKinds: DEFAULT_CHILD_KINDS.filter(({ kind }) => DEFAULT_TARGETS.includes(kind)),
  admissionPolicies: true,
  networkPolicy: true,
  metacontrollerNamespace: 'metacontroller',
  metacontrollerServiceAccount: 'metacontroller',
  monitoringNamespace: 'monitoring',
};
