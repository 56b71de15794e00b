/** An action is data: it is planned from objects, shown, checked against the user's rights, and only then taken. */
import { randomBytes } from 'node:crypto';
import type { JsonMap, KubeObject } from '../../api/objects.ts';
import type { Cluster, Write } from '../cluster.ts';
import { despite, OperateError } from '../errors.ts';
import { placeOf, type Schedule, titleOf, typeOf } from '../schedules.ts';
import { signed } from './signature.ts';

export interface Action {
  /** `Pause CronResource shop/nightly` */
  title: string;
  /** The schedule whose hook reacts to the writes. `previewOf` asks that hook what the action deletes. */
  schedule?: Schedule;
  /** Empty if there is nothing to change. */
  writes: Write[];
  /** What follows from the action, in sentences. They do not say what is deleted. */
  notes: string[];
}

/** A random suffix for the name of an opt-out, or a value that makes a request differ from the previous one. */
export const newId = (): string => randomBytes(4).toString('hex');

/** The patch carries the object's UID, so that it fails on a later object of the same name. */
export function patchOf(
  object: KubeObject,
  { metadata, ...rest }: JsonMap,
  type = typeOf(object),
): Write & { verb: 'patch' } {
  return {
    verb: 'patch',
    type,
    place: placeOf(object),
    patch: { ...rest, metadata: { ...(metadata as JsonMap), uid: object.metadata.uid } },
  };
}

export const annotate = (object: KubeObject, key: string, value: string | null): Write =>
  patchOf(object, { metadata: { annotations: { [key]: value } } });

export function usageError(object: KubeObject, problem: string): OperateError {
  return new OperateError('Usage', `${titleOf(object)} ${problem}`);
}

/** Why the API server would refuse the action, if it would. A dry run checks both RBAC and admission policies. */
export async function refusalOf(cluster: Cluster, { writes }: Action): Promise<OperateError | undefined> {
  const tries = writes.map((write) => cluster.write(write, true));
  return Promise.all(tries).then(
    () => undefined,
    despite(['Forbidden', 'Refused', 'NotFound'], (error) => error),
  );
}

export async function perform(cluster: Cluster, { writes }: Action): Promise<void> {
  for (const write of writes) await cluster.write(await signed(cluster, write, newId()));
}
