/** The ResourceOverrides that users created themselves, as in an emergency. They can outrank a schedule. */
import { type KubeObject, valueAt } from '../api/objects.ts';
import { someOf } from '../api/problems.ts';
import { conditionOf } from '../kube/conditions.ts';
import type { Cluster } from './cluster.ts';
import { listOverrides, type Namespaces } from './reading.ts';
import { isScaling } from './schedules.ts';
import { controllerOf } from './view.ts';

export interface OverrideRow {
  namespace?: string;
  name: string;
  /** The reason of its `Ready` condition. */
  state: string;
  /** What it selects, in words. */
  targets: string;
  endTime?: string;
}

function rowOf(override: KubeObject): OverrideRow {
  const refs = (valueAt(override, ['spec', 'targetRefs']) ?? []) as { kind: string; name?: string; names?: string[] }[];
  const targets = refs.flatMap(({ kind, name, names = [name ?? '*'] }) => names.map((one) => `${kind}/${one}`));
  const { namespace, name } = override.metadata;
  const endTime = valueAt(override, ['spec', 'endTime']) as string | undefined;
  return { namespace, name, state: conditionOf(override)?.reason ?? 'New', targets: someOf(targets), endTime };
}

export async function readOwnOverrides(
  cluster: Cluster,
  wanted: Namespaces,
  labelSelector?: string,
): Promise<{ rows: OverrideRow[]; gaps: readonly string[] }> {
  const { objects, gaps } = await listOverrides(cluster, wanted, labelSelector);
  const isOfSchedule = (override: KubeObject): boolean =>
    isScaling({ ...override, kind: controllerOf(override)?.kind ?? '' });
  return { rows: objects.filter((override) => !isOfSchedule(override)).map(rowOf), gaps };
}
