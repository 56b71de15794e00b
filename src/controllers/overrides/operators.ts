/**
 * How to tell that an operator has stopped or started the Pods of its object, for operators whose `Ready` condition
 * and `status.replicas` do not show it.
 */
import type { KubeObject } from '../../api/objects.ts';
import { HIBERNATION_ANNOTATION } from '../../api/override-values.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { isNotReady, numberAt } from '../../kube/readiness.ts';
import { CNPG_CLUSTER, groupKind } from './scalers.ts';

export interface Operator {
  hasStopped(object: KubeObject): boolean;
  isRunning(object: KubeObject): boolean;
}

const OPERATORS = new Map<string, Operator>([
  [
    CNPG_CLUSTER,
    {
      // The condition has the same name as the annotation.
      hasStopped: (cluster) => conditionOf(cluster, HIBERNATION_ANNOTATION)?.status === 'True',
      // A hibernated Cluster stays `Ready`, with no instance running.
      isRunning: (cluster) =>
        !isNotReady(cluster) &&
        (numberAt(cluster, 'status', 'readyInstances') ?? 0) >= (numberAt(cluster, 'spec', 'instances') ?? 1),
    },
  ],
  [
    'RabbitmqCluster.rabbitmq.com',
    {
      hasStopped: (cluster) => conditionOf(cluster, 'AllReplicasReady')?.reason === 'ScaledToZero',
      isRunning: (cluster) => conditionOf(cluster, 'AllReplicasReady')?.status === 'True',
    },
  ],
]);

export const operatorOf = (object: KubeObject): Operator | undefined => OPERATORS.get(groupKind(object));
