/** Metacontroller adopts an ownerless object whose `controller-uid` label is the UID of a parent. */

import { CONTROLLER_UID_LABEL } from '../api/markers.ts';
import { groupOf, type KubeObject } from '../api/objects.ts';
import { shellWord } from '../text/commands.ts';

/** Enough of an object to name it in a command. */
export interface Named {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
}

/** More objects would make the message of a condition too long to read. */
export const MAX_OBJECTS_IN_COMMAND = 20;

/** `job.batch/report` */
export function kubectlName({ apiVersion, kind, metadata }: Named): string {
  const group = groupOf(apiVersion);
  return `${kind.toLowerCase()}${group && `.${group}`}/${metadata.name}`;
}

/** `-n shop job.batch/report secret/token`, for objects that are all in one namespace. */
export function kubectlTargets(objects: readonly Named[]): string {
  const namespace = objects[0]?.metadata.namespace;
  return [...(namespace ? ['-n', namespace] : []), ...objects.map(kubectlName)].map(shellWord).join(' ');
}

/**
 * The command that makes `parent` adopt `objects`. It names only those in the namespace of the first, up to the limit.
 */
export function handOverCommand(parent: KubeObject, objects: readonly Named[]): string {
  const together = objects.filter(({ metadata }) => metadata.namespace === objects[0]?.metadata.namespace);
  const label = shellWord(`${CONTROLLER_UID_LABEL}=${parent.metadata.uid ?? 'UID'}`);
  return `kubectl label --overwrite ${kubectlTargets(together.slice(0, MAX_OBJECTS_IN_COMMAND))} ${label}`;
}

/**
 * Advice for objects that were requested and have not appeared. The hook cannot see whether their names are already in
 * use.
 */
export function handOverAdvice(parent: KubeObject, objects: readonly Named[]): string {
  const [they, them] = objects.length === 1 ? ['it exists', 'it'] : ['they exist', 'them'];
  const command = handOverCommand(parent, objects);
  return `If ${they} already, for example from an earlier ${parent.kind} of this name, adopt ${them} with \`${command}\`.`;
}
