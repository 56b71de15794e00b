import { CLUSTER_SCHEDULED_SCALING, type ClusterScalingStatus } from '../src/api/cluster-scaling.ts';
import { planClusterScaling } from '../src/controllers/cluster-scaling/plan.ts';
import { calendarRules } from '../src/time/holidays.ts';
import type { Hook } from './hook.ts';

export const clusterScheduledScalingHook: Hook<ClusterScalingStatus> = {
  definition: CLUSTER_SCHEDULED_SCALING,
  // All namespaces, so that one which no longer matches can be told from one that the cache lacks.
  customize: (parent) => [{ apiVersion: 'v1', resource: 'namespaces', labelSelector: {} }, ...calendarRules(parent)],
  sync: planClusterScaling,
};
