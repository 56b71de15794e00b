import type { ChildKind } from '../../api/child-kinds.ts';
import type { KubeObject } from '../../api/objects.ts';
import { OVERRIDDEN_LABEL } from '../../api/override-record.ts';
import type { Decision } from '../../api/planning.ts';
import { ApiError } from '../../kube/api-error.ts';
import { OVERRIDE_KIND, type OverrideApi } from './api.ts';
import { cachedTargetOf, readSnapshot } from './reading.ts';
import { WRITE_BUDGET } from './reconcile.ts';
import { homeOf, isStranded, type Target } from './target.ts';
import { planTarget } from './target-plan.ts';
import { movesInWaves } from './waves.ts';
import { applyPlans } from './writes.ts';

export interface SweepResult {
  namespace?: string;
  decision?: Decision;
  /** What could not be listed or put back, and the HTTP status of that. */
  failure?: { subject: string; status: number };
}

/**
 * Restores, in all namespaces, the targets of overrides that disappeared without being finalized, and removes outdated
 * records. This runs on a timer because Metacontroller calls no hook for an object that is gone.
 */
export async function sweep(api: OverrideApi, kinds: readonly ChildKind[], now: number): Promise<SweepResult[]> {
  const results: SweepResult[] = [];
  const recordFailure = (subject: string, namespace?: string) => (error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
    if (error.status !== 404) results.push({ namespace, failure: { subject, status: error.status } });
    return undefined;
  };
  const listAll = async (kind: ChildKind, label?: string): Promise<KubeObject[] | undefined> =>
    api.listCached?.(kind) ?? api.list(kind, { label }).catch(recordFailure(kind.plural));
  const lists = kinds.map(async (kind) => {
    const objects = (await listAll(kind, OVERRIDDEN_LABEL)) ?? [];
    const hasMarks = ({ metadata }: KubeObject): unknown => metadata.annotations ?? metadata.labels?.[OVERRIDDEN_LABEL];
    return objects.filter(hasMarks).map((object) => cachedTargetOf(object, kind));
  });
  const marked = (await Promise.all(lists)).flat();
  const overrides = marked.length > 0 && (await listAll(OVERRIDE_KIND));
  if (!overrides) return results;

  // A record without the label was brought back by `kubectl rollout undo`. It needs cleaning up even if its override
  // still exists.
  const needsCleanupGiven = (uids: ReadonlySet<string | undefined>) => (target: Target) =>
    isStranded(target, uids) || (target.record && !target.live.metadata.labels?.[OVERRIDDEN_LABEL]);
  const stranded = marked.filter(needsCleanupGiven(new Set(overrides.map(({ metadata }) => metadata.uid))));
  for (const namespace of new Set(stranded.map(({ kind, live }) => homeOf(kind, live)))) {
    const objects = stranded.filter(({ kind, live }) => homeOf(kind, live) === namespace).map(({ live }) => live);
    const snapshot = await readSnapshot(api, kinds, namespace, now, { objects }).catch(
      recordFailure(OVERRIDE_KIND.plural, namespace),
    );
    if (!snapshot) continue;
    const targets = [...snapshot.targets.values()].filter(
      needsCleanupGiven(new Set(snapshot.overrides.map(({ uid }) => uid))),
    );
    const plans = targets.map((target) => planTarget(target, snapshot, movesInWaves));
    for (const { plan, decision, error } of await applyPlans(api, plans, snapshot, WRITE_BUDGET)) {
      if (decision) results.push({ namespace, decision });
      if (error) recordFailure(plan.target.key, namespace)(error);
    }
  }
  return results;
}
