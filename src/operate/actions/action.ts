/** An action is data: it is planned from objects, shown, checked against the user's rights, and only then taken. */
import { randomBytes } from 'node:crypto';
import { isKept } from '../../api/markers.ts';
import { type JsonMap, type KubeObject, objectKey } from '../../api/objects.ts';
import type { Cluster, Write } from '../cluster.ts';
import { despite, OperateError } from '../errors.ts';
import { placeOf, type Schedule, titleOf, typeOf } from '../schedules.ts';

export interface Action {
  /** `Pause CronResource shop/nightly` */
  title: string;
  /** Empty if all is as asked already. */
  writes: Write[];
  /** The objects that go because of it, as `Kind.group/name`. Ask the user first if there are any. */
  deletes: string[];
  /** What else follows, in sentences. */
  notes: string[];
}

/** Ends the name of an opt-out, or tells one request from the last. */
export const newId = (): string => randomBytes(4).toString('hex');

/** With its UID, so that it cannot reach a later object of the same name. */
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

/** The keys of those that a schedule may delete. */
export function perishable({ metadata }: Schedule, objects: KubeObject[]): string[] {
  const going = objects.filter((object) => !isKept(object) && !object.metadata.deletionTimestamp);
  return going.map((object) => objectKey(object, metadata.namespace)).sort();
}

export function misfit(object: KubeObject, problem: string): OperateError {
  return new OperateError('Usage', `${titleOf(object)} ${problem}`);
}

/** Why the user may not take the action, if so. It is a dry run, so it has the word of admission too. */
export async function refusalOf(cluster: Cluster, { writes }: Action): Promise<OperateError | undefined> {
  const tries = writes.map((write) => cluster.write(write, true));
  return Promise.all(tries).then(
    () => undefined,
    despite(['Forbidden', 'Refused', 'NotFound'], (error) => error),
  );
}

export async function perform(cluster: Cluster, { writes }: Action): Promise<void> {
  for (const write of writes) await cluster.write(write);
}
