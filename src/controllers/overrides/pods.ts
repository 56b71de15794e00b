/** What the Pods of a workload show that its status does not. Pods are listed on demand, and never watched. */
import { fieldAt } from '../../api/field-path.ts';
import type { LabelSelector } from '../../api/label-selector.ts';
import type { KubeObject } from '../../api/objects.ts';
import { ApiError } from '../../kube/api-error.ts';
import { SECOND } from '../../time/instants.ts';
import type { OverrideApi } from './api.ts';

const POLL = { shortest: 2 * SECOND, longest: 30 * SECOND };

/** When to look at Pods again, in a wait that began at `since`. The pauses grow with the length of the wait. */
export function nextPoll(since: number, now: number): number {
  return now + Math.min(Math.max(Math.round((now - since) / 3), POLL.shortest), POLL.longest);
}

/** A selector can also match the Pods of other workloads. A Deployment names its ReplicaSets `NAME-HASH`. */
function belongsTo(pod: KubeObject, workload: KubeObject): boolean {
  const owner = pod.metadata.ownerReferences?.find(({ controller }) => controller);
  if (!owner) return false;
  if (owner.kind === workload.kind) return owner.name === workload.metadata.name;
  return owner.kind === 'ReplicaSet' && owner.name.replace(/-[^-]+$/, '') === workload.metadata.name;
}

/** The Pods of a workload that are pending, running or terminating. A workload without a label selector has none. */
export async function podsOf(api: OverrideApi, workload: KubeObject): Promise<KubeObject[] | ApiError> {
  const selector = fieldAt(workload, ['spec', 'selector']) as LabelSelector | undefined;
  if (!api.unfinishedPods || !(selector?.matchLabels ?? selector?.matchExpressions)) return [];
  try {
    const pods = await api.unfinishedPods(workload.metadata.namespace ?? '', selector as LabelSelector);
    return pods.filter((pod) => belongsTo(pod, workload));
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}
