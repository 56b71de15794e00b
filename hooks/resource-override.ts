import type { ChildKind } from '../src/api/child-kinds.ts';
import { type OverrideStatus, RESOURCE_OVERRIDE } from '../src/api/override.ts';
import type { Observation, Plan } from '../src/api/planning.ts';
import { OVERRIDE_KIND, type OverrideApi } from '../src/controllers/overrides/api.ts';
import { RETRY } from '../src/controllers/overrides/progress.ts';
import { type OverridePlan, reconcile, WRITE_BUDGET } from '../src/controllers/overrides/reconcile.ts';
import { relatedRules } from '../src/controllers/overrides/related.ts';
import { unchangedPlan } from '../src/controllers/overrides/report.ts';
import { earliest, SECOND } from '../src/time/instants.ts';
import type { Hook } from './hook.ts';

/** `answer` is below Metacontroller's timeout, even its default of 10 s, after which it backs off and arms no timer. */
const TIMING = { answer: 8 * SECOND, writes: WRITE_BUDGET };

const SLOW = { status: 'Unknown', reason: 'Progressing', message: 'Waiting for the API server' } as const;

/**
 * The ResourceOverride controller. A pass that outlasts its request goes on, and the next request waits for it, so
 * that the work completes however slow the API server is.
 */
export function resourceOverrideHook(
  api: OverrideApi,
  kinds: readonly ChildKind[],
  timing = TIMING,
): Hook<OverrideStatus> {
  const passes = new Map<string, Promise<OverridePlan>>();

  const isWatching = (): boolean => [OVERRIDE_KIND, ...kinds].every((kind) => api.listCached?.(kind, ''));

  /** The `Waker` wakes only an override that it knows, and only while it sees the targets. */
  const watched = (plan: OverridePlan, { parent, now }: Observation, missesWave: boolean): Plan<OverrideStatus> => {
    if (!api.listCached || plan.finalized || plan.isGone) return plan;
    const { namespace, uid, generation = 0 } = parent.metadata;
    const known = api.listCached(OVERRIDE_KIND, namespace)?.find(({ metadata }) => metadata.uid === uid);
    if (isWatching() && (known?.metadata.generation ?? -1) >= generation && !(missesWave && plan.status.waves))
      return plan;
    return { ...plan, wakeAt: earliest(plan.wakeAt, now + (isWatching() ? RETRY.unfinished : RETRY.refused)) };
  };

  const sync = async (observation: Observation<OverrideStatus>): Promise<Plan<OverrideStatus>> => {
    const { parent, now } = observation;
    const { namespace, uid, generation } = parent.metadata;
    const key = `${namespace}/${uid}`;
    const missesWave = parent.status?.waves !== undefined && api.noteSync?.(parent) === false;
    const earlier = passes.get(key);
    const pass = earlier ?? reconcile(api, kinds, observation, timing.writes).finally(() => passes.delete(key));
    passes.set(key, pass);

    let timer: NodeJS.Timeout | undefined;
    const overdue = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), timing.answer);
    });
    const plan = await Promise.race([pass, overdue]).finally(() => clearTimeout(timer));
    if (plan && !earlier) return watched(plan, observation, missesWave);
    // An earlier pass may have missed what caused this request.
    const soon = now + RETRY.unfinished;
    if (plan && plan.status.observedGeneration === generation) return { ...plan, wakeAt: soon };
    const current = parent.status?.observedGeneration === generation;
    return { ...unchangedPlan(parent, now, soon, current ? undefined : SLOW), decisions: plan?.decisions ?? [] };
  };

  return {
    definition: RESOURCE_OVERRIDE,
    customize: (parent) => (isWatching() ? [] : relatedRules(parent, kinds)),
    sync: async (observation) => ({ ...(await sync(observation)), finalized: undefined }),
    finalize: async (observation) => ({ finalized: false, ...(await sync(observation)) }),
  };
}
