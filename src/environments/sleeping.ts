import { fieldAt } from '../api/field-path.ts';
import { type KubeObject, valueAt } from '../api/objects.ts';
import { overriddenFields } from '../api/override-record.ts';
import { REPLICAS } from './ignored-fields.ts';
import type { Inventory } from './inventory.ts';

function isAsleep(object: KubeObject, manifest: KubeObject): boolean {
  // A DaemonSet has no replicas. An override puts it to sleep with a node selector that matches no node.
  if (object.kind === 'DaemonSet') {
    return valueAt(object, ['status', 'desiredNumberScheduled']) === 0 && overriddenFields(object).length > 0;
  }
  return fieldAt(object, REPLICAS) === 0 && fieldAt(manifest, REPLICAS) !== 0;
}

/** The workloads that an override or an autoscaler keeps without Pods. They look healthy even with a broken image. */
export function sleepingWorkloads({ live, manifests }: Inventory): string[] {
  return [...manifests].flatMap(([key, manifest]) => {
    const object = live.get(key);
    return object && isAsleep(object, manifest) ? [key] : [];
  });
}
