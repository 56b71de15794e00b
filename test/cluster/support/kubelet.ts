import type { ApiClient, Ref } from './api-client.ts';

/**
 * Writes the status that a Job or Pod has once it has run, since nothing runs in these clusters. Where the Job
 * controller is on, finish a Job's Pod and not the Job.
 */
export function finish(api: ApiClient, object: Ref, outcome: 'Succeeded' | 'Failed' = 'Succeeded') {
  if (object.kind === 'Pod') return api.patch(object, { status: { phase: outcome } }, 'status');
  const now = new Date().toISOString();
  const conditions = (reason: string, ...types: string[]) =>
    types.map((type) => ({ type, status: 'True', reason, lastProbeTime: now, lastTransitionTime: now }));
  // The API server accepts a terminal condition only together with the interim one that the Job controller sets first.
  const result =
    outcome === 'Succeeded'
      ? {
          succeeded: 1,
          completionTime: now,
          conditions: conditions('CompletionsReached', 'SuccessCriteriaMet', 'Complete'),
        }
      : { failed: 1, conditions: conditions('BackoffLimitExceeded', 'FailureTarget', 'Failed') };
  return api.patch(object, { status: { startTime: now, active: 0, ready: 0, ...result } }, 'status');
}
