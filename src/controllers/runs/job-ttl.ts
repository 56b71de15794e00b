/**
 * A Job's `ttlSecondsAfterFinished`. If Kubernetes deleted the Job while Metacontroller was down, nothing would show that
 * it had run, and it would be created again. So the field moves to an annotation, and the hook deletes the Job itself.
 */
import { type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { annotated } from '../../kube/annotated.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { SECOND } from '../../time/instants.ts';
import { isOver, isRunning, type Run } from './state.ts';

const TTL_ANNOTATION = 'cronresource.io/ttl-seconds-after-finished';

export function withTtlAnnotation(child: KubeObject): KubeObject {
  const isJob = child.apiVersion === 'batch/v1' && child.kind === 'Job';
  if (!isJob || typeof valueAt(child, ['spec', 'ttlSecondsAfterFinished']) !== 'number') return child;
  const { ttlSecondsAfterFinished, ...spec } = child.spec as JsonMap;
  return annotated({ ...child, spec }, { [TTL_ANNOTATION]: String(ttlSecondsAfterFinished) });
}

/** When a finished Job is to be deleted, if it has a TTL and `run` has recorded all that it needs of the Job. */
export function expiryOf(run: Run, key: string, job: KubeObject): number | undefined {
  const seconds = Number(job.metadata.annotations?.[TTL_ANNOTATION]);
  const finish = seconds >= 0 ? finishOf(job) : undefined;
  if (!finish) return undefined;
  // A window's Job that failed must stay while later waves are waiting, because it is what holds them back.
  const isRecorded = isRunning(run)
    ? run.succeeded?.includes(key) || (run.finished?.includes(key) && (!run.awaited || finish.succeeded))
    : isOver(run) && run.retained;
  return isRecorded ? (finish.time ?? 0) + seconds * SECOND : undefined;
}
