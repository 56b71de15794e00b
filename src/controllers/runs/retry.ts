import type { CronResourceSpec } from '../../api/cron-resource.ts';
import { isKept } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import { quote, SpecError } from '../../api/problems.ts';
import type { Outcome } from '../../api/run-status.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { waveOf } from '../../template/waves.ts';
import { optionalDuration } from '../../time/duration.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';
import type { Criteria } from './criteria.ts';
import { type Identity, isWindow, type Running } from './state.ts';

export interface Retry {
  fromFailedWave: boolean;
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
    fromFailedWave: retry.from === 'FailedWave',
    backoffAfter: (attempt, outcome) =>
      attempt <= retry.limit && outcomes.includes(outcome)
        ? Math.min(backoff * 2 ** (attempt - 1), longest)
        : undefined,
  };
}

type Manifests = Map<string, KubeObject>;

/** The lowest wave that has a Job, or another object that decides the outcome, which has not succeeded. */
export function firstUnfinishedWave(
  manifests: Manifests,
  criteria: Criteria | undefined,
  run: Running,
): number | undefined {
  const unfinished = [...manifests].filter(
    ([key]) => criteria?.judges(key, isWindow(run)) && !run.succeeded?.includes(key),
  );
  return unfinished.length > 0 ? Math.min(...unfinished.map(([, object]) => waveOf(object))) : run.fromWave;
}

/** The objects of an attempt, without the Jobs of the waves that earlier attempts have finished. */
export function withoutFinishedWaves(manifests: Manifests, criteria: Criteria, run: Identity): Manifests {
  const { fromWave } = run;
  if (fromWave === undefined) return manifests;
  const judged = [...manifests].filter(([key]) => criteria.judges(key, isWindow(run)));
  const finished = new Set(judged.filter(([, object]) => waveOf(object) < fromWave).map(([key]) => key));
  // An edit of the template may have moved every Job to an earlier wave. The attempt then runs all of them.
  return finished.size === judged.length ? manifests : new Map([...manifests].filter(([key]) => !finished.has(key)));
}

/** A new object of these kinds is as good as the one that an earlier attempt had. */
const STATELESS = ['ConfigMap', 'Secret', 'Service', 'ServiceAccount', 'Role', 'RoleBinding', 'NetworkPolicy'];

/**
 * Each attempt gets new objects, except the kept ones. If a Job filled a claim and a later attempt left that Job out,
 * the next wave would work on an empty claim. Throws a SpecError for a template in which that could happen.
 */
export function checkFromFailedWave(manifests: Manifests, criteria: Criteria): void {
  const judged = [...manifests].filter(([key]) => criteria.judges(key, false));
  const lastWave = Math.max(...judged.map(([, object]) => waveOf(object)));
  const lastSkippable = Math.max(...judged.map(([, object]) => waveOf(object)).filter((wave) => wave < lastWave));
  for (const [key, object] of manifests) {
    const isSafe =
      criteria.judges(key, false) || canFinish(object) || isKept(object) || STATELESS.includes(object.kind);
    if (isSafe || waveOf(object) > lastSkippable) continue;
    throw new SpecError(
      'spec.retry.from',
      `"FailedWave" would give each attempt a new ${object.kind}, without what the earlier waves put in it. Give the ${object.kind} a fixed name and the annotation cronresource.io/keep: "true", or use "Start"`,
    );
  }
}
