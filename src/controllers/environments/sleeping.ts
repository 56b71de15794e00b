import { fieldAt } from '../../api/field-path.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { overriddenFields } from '../../api/override-record.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { waveOf } from '../../template/waves.ts';
import { REPLICAS } from './ignored-fields.ts';
import type { Inventory } from './inventory.ts';

function isAsleep(object: KubeObject, manifest: KubeObject): boolean {
  // A DaemonSet has no replicas. An override puts it to sleep with a node selector that matches no node.
  if (object.kind === 'DaemonSet') {
    return valueAt(object, ['status', 'desiredNumberScheduled']) === 0 && overriddenFields(object).length > 0;
  }
  return fieldAt(object, REPLICAS) === 0 && fieldAt(manifest, REPLICAS) !== 0;
}

/** The workloads that an override or an autoscaler has scaled to 0. They look healthy even with a broken image. */
export function sleepingWorkloads({ live, manifests }: Inventory): string[] {
  return [...manifests].flatMap(([key, manifest]) => {
    const object = live.get(key);
    return object && isAsleep(object, manifest) ? [key] : [];
  });
}

/**
 * The first workload that an override has scaled to 0 and that a Job of a later wave must wait for. For example, a
 * migration would fail while its database has no Pods. A workload that an autoscaler keeps at 0 blocks nothing, because
 * it may never be scaled up.
 */
export function sleepingWorkloadBeforeJob(inventory: Inventory): { key: string; wave: number } | undefined {
  const { live, manifests } = inventory;
  const jobWaves = [...manifests]
    .filter(([key, manifest]) => canFinish(manifest) && !inventory.hasRun(key) && !inventory.isCurrent(key))
    .map(([, job]) => waveOf(job));
  if (jobWaves.length === 0) return undefined;
  return sleepingWorkloads(inventory)
    .filter((key) => overriddenFields(live.get(key) as KubeObject).length > 0)
    .map((key) => ({ key, wave: waveOf(manifests.get(key) as KubeObject) }))
    .sort((a, b) => a.wave - b.wave)
    .find(({ wave }) => wave < Math.max(...jobWaves));
}
