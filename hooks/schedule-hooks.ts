import { clusterScheduledScalingHook } from './cluster-scheduled-scaling.ts';
import { clusterCronResourceHook, cronResourceHook } from './cron-resource.ts';
import type { Hook } from './hook.ts';
import { withLayers } from './layers.ts';
import { maintenanceWindowHook } from './maintenance-window.ts';
import { scheduledEnvironmentHook } from './scheduled-environment.ts';
import { scheduledScalingHook } from './scheduled-scaling.ts';

/** The hooks that `cronresource serve` answers for. Each is a pure function. */
export const SCHEDULE_HOOKS: readonly Hook[] = [
  ...[
    cronResourceHook,
    clusterCronResourceHook,
    scheduledEnvironmentHook,
    scheduledScalingHook,
    clusterScheduledScalingHook,
  ].map(withLayers),
  maintenanceWindowHook,
];
