import { type KubeObject, valueAt } from '../api/objects.ts';
import { conditionsOf } from './conditions.ts';

/** Whether objects of this kind finish by themselves. */
export function canFinish({ apiVersion, kind }: { apiVersion?: unknown; kind?: unknown }): boolean {
  return (apiVersion === 'batch/v1' && kind === 'Job') || (apiVersion === 'v1' && kind === 'Pod');
}

/** How a Job or Pod ended; undefined while it runs, and for any other kind. */
export function finishOf(object: KubeObject): { succeeded: boolean; reason?: string; time?: number } | undefined {
  if (!canFinish(object)) return undefined;
  const reasonIn = (holder: unknown): string | undefined => {
    const reason = valueAt(holder, ['reason']);
    return typeof reason === 'string' ? reason.slice(0, 100) : undefined;
  };
  if (object.kind === 'Pod') {
    const phase = valueAt(object, ['status', 'phase']);
    // Deleting a running Pod also puts it in a last phase, which says nothing of its work.
    if (object.metadata.deletionTimestamp || (phase !== 'Succeeded' && phase !== 'Failed')) return undefined;
    return { succeeded: phase === 'Succeeded', reason: reasonIn(object.status) };
  }
  const last = conditionsOf(object).find(
    ({ type, status }) => status === 'True' && (type === 'Complete' || type === 'Failed'),
  );
  const time = Date.parse(String(last?.lastTransitionTime)) || undefined;
  return last && { succeeded: last.type === 'Complete', reason: reasonIn(last), time };
}
