import type { ChildKind } from '../api/child-kinds.ts';
import { OVERRIDDEN_LABEL } from '../api/override-record.ts';
import type { Decision } from '../api/planning.ts';
import { ApiError, OVERRIDE_KIND, type OverrideApi } from './api.ts';
import { isStranded, WRITE_BUDGET } from './reconcile.ts';
import { readScene } from './scene.ts';
import { planTarget } from './target-plan.ts';
import { settleAll } from './writes.ts';

export interface SweepResult {
  namespace?: string;
  decision?: Decision;
  /** What could not be listed or put back, and the HTTP status of that. */
  failure?: { subject: string; status: number };
}

/**
 * Puts back, in all namespaces, what overrides left that went without being finalized. Metacontroller calls no hook
 * for an object that is gone.
 */
export async function sweep(api: OverrideApi, kinds: readonly ChildKind[], now: number): Promise<SweepResult[]> {
  const results: SweepResult[] = [];
  const noting = (subject: string, namespace?: string) => (error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
    if (error.status !== 404) results.push({ namespace, failure: { subject, status: error.status } });
    return undefined;
  };
  const lists = kinds.map((kind) => api.list(kind, { label: OVERRIDDEN_LABEL }).catch(noting(kind.plural)));
  const marked = (await Promise.all(lists)).flatMap((objects) => objects ?? []);
  const overrides = marked.length > 0 && (await api.list(OVERRIDE_KIND, {}).catch(noting(OVERRIDE_KIND.plural)));
  if (!overrides) return results;

  const everywhere = new Set(overrides.map(({ metadata }) => metadata.uid));
  const stranded = marked.filter((object) => isStranded(object, everywhere));
  for (const namespace of new Set(stranded.map(({ metadata }) => metadata.namespace ?? ''))) {
    const scene = await readScene(api, kinds, namespace, now).catch(noting(OVERRIDE_KIND.plural, namespace));
    if (!scene) continue;
    const uids = new Set(scene.overrides.map(({ uid }) => uid));
    const targets = [...scene.targets.values()].filter(({ live }) => isStranded(live, uids));
    const plans = targets.map((target) => planTarget(target, scene));
    for (const { plan, decision, error } of await settleAll(api, plans, scene, WRITE_BUDGET)) {
      if (decision) results.push({ namespace, decision });
      if (error) noting(plan.target.key, namespace)(error);
    }
  }
  return results;
}
