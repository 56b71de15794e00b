/** Finds out from the input which workloads KEDA scales. */
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { isScaledObject } from '../../controllers/overrides/scalers.ts';

/** The name of the ScaledObject that `object` is, or that owns it as KEDA's HPA. Undefined for any other object. */
export function scaledObjectNameOf(object: KubeObject): string | undefined {
  if (isScaledObject(object)) return object.metadata.name;
  const { ownerReferences } = object.metadata;
  const owners = object.kind === 'HorizontalPodAutoscaler' && Array.isArray(ownerReferences) ? ownerReferences : [];
  return owners.find((owner) => owner?.kind === 'ScaledObject')?.name;
}

/** The name of the ScaledObject that scales `workload`, if `input` has the ScaledObject or its HPA. */
export function scaledObjectOf({ kind, metadata }: KubeObject, input: KubeObject[]): string | undefined {
  const scalesIt = (object: KubeObject): boolean =>
    object.metadata.namespace === metadata.namespace &&
    valueAt(object, ['spec', 'scaleTargetRef', 'name']) === metadata.name &&
    (valueAt(object, ['spec', 'scaleTargetRef', 'kind']) || 'Deployment') === kind;
  return input.filter(scalesIt).map(scaledObjectNameOf).find(Boolean);
}
