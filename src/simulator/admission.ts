/** The part of an API server that the simulator copies: the replica counts that schedules change, and one default. */
import { withField } from '../api/field-path.ts';
import { type KubeObject, valueAt } from '../api/objects.ts';
import { quote } from '../api/problems.ts';
import { groupKind } from '../controllers/overrides/scalers.ts';
import { Refusal } from './memory-cluster.ts';
import type { ClusterWriter } from './sync-loop.ts';

export const UNPROCESSABLE = 422;

function countFault({ spec }: KubeObject, key: string, least: number, otherwise?: number): string | undefined {
  const count = valueAt(spec, [key]) ?? otherwise;
  if (count === undefined) return `spec.${key} is required`;
  if (Number.isInteger(count) && (count as number) >= least && (count as number) < 2 ** 31) return undefined;
  return `spec.${key} must be a whole number from ${least} up, not ${quote(count)}`;
}

function autoscalerFault(hpa: KubeObject): string | undefined {
  const missing = ['kind', 'name'].find((key) => !valueAt(hpa.spec, ['scaleTargetRef', key]));
  if (missing) return `spec.scaleTargetRef.${missing} is required`;
  const [least, most] = ['minReplicas', 'maxReplicas'].map((key) => Number(valueAt(hpa.spec, [key]) ?? 1));
  const order = Number(least) > Number(most) ? `spec.minReplicas, ${least}, is above maxReplicas, ${most}` : undefined;
  return countFault(hpa, 'minReplicas', 1, 1) ?? countFault(hpa, 'maxReplicas', 1) ?? order;
}

/** Why the API server would reject the object, or undefined if it passes these checks. */
export function refusalOf(object: KubeObject): string | undefined {
  const kind = groupKind(object);
  const isWorkload = /^(Deployment|StatefulSet|ReplicaSet)\.apps$/.test(kind);
  const fault =
    kind === 'HorizontalPodAutoscaler.autoscaling'
      ? autoscalerFault(object)
      : isWorkload && countFault(object, 'replicas', 0, 1);
  return fault ? `${object.kind} ${object.metadata.name} is invalid: ${fault}` : undefined;
}

/** The API server gives each Service a cluster IP, and a LoadBalancer Service is not healthy without one. */
function withClusterIp(object: KubeObject): KubeObject {
  const isLoadBalancer = object.kind === 'Service' && valueAt(object, ['spec', 'type']) === 'LoadBalancer';
  const needsIp = isLoadBalancer && !valueAt(object, ['spec', 'clusterIP']);
  return needsIp ? withField(object, ['spec', 'clusterIP'], '10.96.0.2') : object;
}

export function withAdmission(writer: ClusterWriter): ClusterWriter {
  const admitted = (object: KubeObject): KubeObject => {
    const refusal = refusalOf(object);
    if (refusal) throw new Refusal(UNPROCESSABLE, refusal);
    return withClusterIp(object);
  };
  return {
    get: (object) => writer.get(object),
    create: (object) => writer.create(admitted(object)),
    update: (object) => writer.update(admitted(object)),
    updateStatus: (object) => writer.updateStatus(object),
    delete: (object) => writer.delete(object),
  };
}
