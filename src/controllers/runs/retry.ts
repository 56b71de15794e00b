import type { CronResourceSpec } from '../../api/cron-resource.ts';
import { quote, SpecError } from '../../api/problems.ts';
import type { Outcome } from '../../api/run-status.ts';
import { optionalDuration } from '../../time/duration.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';

export interface Retry {
  /** How long to wait after an attempt that ended so; undefined if no other follows. */
  backoffAfter(attempt: number, outcome: Outcome): number | undefined;
}

/** Throws a SpecError. */
export function compileRetry(retry: CronResourceSpec['retry']): Retry | undefined {
  if (!retry) return undefined;
  const backoff = optionalDuration(retry.backoff, 'spec.retry.backoff') ?? 10 * SECOND;
  const longest = optionalDuration(retry.maxBackoff, 'spec.retry.maxBackoff') ?? Math.max(backoff, 10 * MINUTE);
  if (longest < backoff && retry.backoff !== undefined) {
    throw new SpecError('spec.retry.maxBackoff', `${quote(retry.maxBackoff)} is shorter than backoff`);
  }
  const outcomes: readonly Outcome[] = retry.outcomes ?? ['Failed', 'TimedOut'];
  return {
    backoffAfter: (attempt, outcome) =>
      attempt <= retry.limit && outcomes.includes(outcome)
        ? Math.min(backoff * 2 ** (attempt - 1), longest)
        : undefined,
  };
}
