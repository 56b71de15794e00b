/** Compares the kinds that an install enables with those that the cluster serves, and with those enabled now. */
import type { ChildKind } from '../../api/child-kinds.ts';
import { groupOf, type KubeObject, kindKey } from '../../api/objects.ts';
import { OVERRIDDEN_LABEL } from '../../api/override-record.ts';
import { someOf } from '../../api/problems.ts';
import type { CompositeController } from '../../install/controllers.ts';
import { formatKind } from '../../install/kind-list.ts';
import type { Cluster } from '../cluster.ts';
import { servedType } from '../doctor/controllers.ts';
import { OperateError } from '../errors.ts';
import { titleOf } from '../schedules.ts';

/** Fails if the cluster serves one of the kinds with another plural or scope than the one given. */
export async function servedKinds(cluster: Cluster, kinds: readonly ChildKind[]): Promise<ChildKind[]> {
  const served = kinds.map(async (kind) => {
    const type = (await cluster.types(kind.apiVersion)).find((one) => one.kind === kind.kind);
    if (!type) return [];
    if (formatKind(type) === formatKind(kind)) return [kind];
    throw new OperateError('Usage', `the cluster serves ${formatKind(type)}, and not ${formatKind(kind)}`);
  });
  return (await Promise.all(served)).flat();
}

type Child = CompositeController['spec']['childResources'][number];

const nameOf = ({ apiVersion, resource }: Child): string => `${resource}.${groupOf(apiVersion)}`;

/** The served kinds that the controller `name` lists in `before`, and no longer lists in `after`. */
async function droppedBy(cluster: Cluster, name: string, before: KubeObject[], after: KubeObject[]) {
  const childrenIn = (objects: KubeObject[]): Child[] =>
    (objects.find(({ metadata }) => metadata.name === name) as CompositeController | undefined)?.spec.childResources ??
    [];
  const kept = new Set(childrenIn(after).map(nameOf));
  const dropped = childrenIn(before).filter((child) => !kept.has(nameOf(child)));
  return (await Promise.all(dropped.map((child) => servedType(cluster, child)))).flatMap((type) => type ?? []);
}

/**
 * The kinds that an upgrade turns off. Fails if an object of such a target kind is overridden, because nothing could
 * restore that object afterwards.
 */
export async function kindsTurnedOff(cluster: Cluster, before: KubeObject[], after: KubeObject[]): Promise<string[]> {
  for (const type of await droppedBy(cluster, 'cronresource-overrides-related', before, after)) {
    const overridden = await cluster.list(type, { labelSelector: OVERRIDDEN_LABEL });
    if (overridden.length === 0) continue;
    throw new OperateError(
      'Refused',
      `this would turn off the target kind ${type.kind} while it has overridden objects: ${someOf(overridden.map(titleOf))}. Keep the kind enabled, or end those overrides first`,
    );
  }
  const dropped = await Promise.all(before.map(({ metadata }) => droppedBy(cluster, metadata.name, before, after)));
  return [...new Set(dropped.flat().map(kindKey))];
}
