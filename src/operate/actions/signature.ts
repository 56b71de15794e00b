/** Puts the user's name on the patches that ask a schedule for something, so that the hook can record who asked. */
import { isMap, type JsonMap, valueAt } from '../../api/objects.ts';
import { ANNOTATED_ACTIONS, REQUEST_ANNOTATION, REQUESTED_BY_ANNOTATION, requestIdOf } from '../../api/user-request.ts';
import type { Cluster, Write } from '../cluster.ts';
import { SCHEDULE_TYPES } from '../schedules.ts';

/** The value of `cronresource.io/request` for a patch. `id` is used where the patch has no annotation to take one from. */
function requestIn(patch: JsonMap, id: string): string | undefined {
  for (const [action, key] of ANNOTATED_ACTIONS) {
    const value = valueAt(patch, ['metadata', 'annotations', key]);
    if (typeof value === 'string') return `${action} ${requestIdOf(value)}`;
    if (value === null && action === 'backfill') return `cancel-backfill ${id}`;
  }
  const spec = isMap(patch.spec) ? patch.spec : {};
  if (!('paused' in spec || 'suspend' in spec)) return undefined;
  return `${spec.paused || spec.suspend ? 'pause' : 'resume'} ${id}`;
}

export async function signed(cluster: Cluster, write: Write, id: string): Promise<Write> {
  if (write.verb !== 'patch' || !SCHEDULE_TYPES.some(({ kind }) => kind === write.type.kind)) return write;
  const request = requestIn(write.patch, id);
  if (!request) return write;
  const annotations = { [REQUEST_ANNOTATION]: request, [REQUESTED_BY_ANNOTATION]: await cluster.user() };
  const metadata = write.patch.metadata as JsonMap;
  const all = { ...(metadata.annotations as JsonMap), ...annotations };
  return { ...write, patch: { ...write.patch, metadata: { ...metadata, annotations: all } } };
}
