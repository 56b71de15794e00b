/** From what a user typed, `KIND/NAME` or a bare name, to an object. */
import type { KubeObject } from '../api/objects.ts';
import { quote, someOf } from '../api/problems.ts';
import { kubectlName } from '../template/hand-over.ts';
import { type Cluster, isCalled, type Type } from './cluster.ts';
import { despite, OperateError } from './errors.ts';
import { listSchedules, Reading, requireInstall } from './reading.ts';
import { isClusterScaling, policyOf, SCHEDULE_TYPES, type Schedule } from './schedules.ts';

/** Takes `kubectl get -o name` too, which gives `cronresource.cronresource.io/nightly`. */
export function splitName(text: string): { kind?: string; name: string } {
  const [, kind, name] = /^(?:([^/]+)\/)?([^/]+)$/.exec(text.trim()) ?? [];
  if (name === undefined) throw new OperateError('Usage', `${quote(text)} is neither NAME nor KIND/NAME`);
  return { kind, name };
}

/** The objects of this name among `types`. Fails if none is found and a missing permission may be the cause. */
export async function objectsNamed(
  cluster: Cluster,
  types: readonly Type[],
  namespace: string,
  name: string,
): Promise<KubeObject[]> {
  const readings = types.map((type) => ({ type, reading: new Reading(cluster) }));
  const found = await Promise.all(
    readings.map(
      async ({ type, reading }) => (await reading.get(type, type.namespaced ? namespace : undefined, name)) ?? [],
    ),
  );
  // Few users may read cluster-scoped objects, so that refusal is reported only if the user named such a kind.
  const [gap] = readings
    .filter(({ type }) => type.namespaced || types.length === 1)
    .flatMap(({ reading }) => reading.gaps);
  if (found.flat().length === 0 && gap) throw new OperateError('Forbidden', gap);
  return found.flat();
}

export function onlyMatch(found: KubeObject[], name: string): KubeObject | undefined {
  if (found.length <= 1) return found[0];
  const choices = found.map((object) => kubectlName({ ...object, apiVersion: '' }));
  throw new OperateError('Usage', `${quote(name)} is ambiguous; write ${choices.join(' or ')}`);
}

/** If schedules of several kinds have the name, those that `suits` accepts are preferred. */
export async function findSchedule(
  cluster: Cluster,
  text: string,
  namespace: string,
  suits: (schedule: Schedule) => boolean = () => true,
): Promise<Schedule> {
  const { kind, name } = splitName(text);
  const types = SCHEDULE_TYPES.filter((type) => kind === undefined || isCalled(type, kind));
  if (types.length === 0) {
    const kinds = SCHEDULE_TYPES.map((type) => type.kind.toLowerCase()).join(', ');
    throw new OperateError('Usage', `${quote(kind)} is not a kind of schedule: ${kinds}. A namespace goes after -n`);
  }
  const named = (await objectsNamed(cluster, types, namespace, name)) as Schedule[];
  // A ClusterScheduledScaling and its copies share a name. The copy is chosen, because acting on it affects one
  // namespace.
  const found = named.some(policyOf) ? named.filter((one) => !isClusterScaling(one)) : named;
  const schedule = onlyMatch(found.some(suits) ? found.filter(suits) : found, name);
  if (schedule) return schedule as Schedule;
  await requireInstall(cluster);
  const others = await listSchedules(cluster, [namespace]).catch(despite(['Forbidden'], () => undefined));
  const names = [...new Set(others?.schedules.map(({ metadata }) => metadata.name))].sort();
  const where = types.some(({ namespaced }) => namespaced) ? ` in ${namespace}` : '';
  const hint = names.length > 0 ? `; there is ${someOf(names, 5)}` : '; `cronresource status -A` lists them all';
  throw new OperateError('NotFound', `no ${kind ? types[0]?.kind : 'schedule'} ${quote(name)}${where}${hint}`);
}
