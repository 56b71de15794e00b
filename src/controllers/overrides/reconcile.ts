import type { ChildKind } from '../../api/child-kinds.ts';
import { canonicalJson } from '../../api/hash.ts';
import type { OverrideStatus } from '../../api/override.ts';
import type { Observation, Plan } from '../../api/planning.ts';
import { clip, SpecError } from '../../api/problems.ts';
import { LABEL_NAME_PATTERN } from '../../api/schema.ts';
import { ApiError } from '../../kube/api-error.ts';
import { SECOND } from '../../time/instants.ts';
import type { OverrideApi } from './api.ts';
import { mayDelayDeletion } from './deletion-delay.ts';
import { idlePlan } from './idle-sync.ts';
import { RETRY } from './progress.ts';
import { readSnapshot } from './reading.ts';
import { entryOf } from './record-copy.ts';
import { report, unchangedPlan } from './report.ts';
import { type Override, type Snapshot, withTargets } from './snapshot.ts';
import { holds, isStranded } from './target.ts';
import { planTarget } from './target-plan.ts';
import { track } from './tracking.ts';
import { movesInWaves, orderByWaves } from './waves.ts';
import { applyPlans, type Outcome, type WriteBudget } from './writes.ts';

/** Together with the reads before it, this fits into the 10 s that Metacontroller gives a hook by default. */
export const WRITE_BUDGET: WriteBudget = { begin: 4 * SECOND, finish: 3 * SECOND };

type Request = Pick<Observation<OverrideStatus>, 'parent' | 'related' | 'now'>;

export interface OverridePlan extends Plan<OverrideStatus> {
  /**
   * Only Metacontroller's cache still has the override. Such a plan is not `finalized`, because Metacontroller would
   * fail to remove the finalizer, write a SyncError warning, and retry.
   */
  isGone?: true;
}

const NAMESPACE = new RegExp(LABEL_NAME_PATTERN);

/**
 * Syncs the override that `parent` names. Only the namespace, name and UID in the request are trusted. Everything that
 * is written is computed from what the API server returns.
 */
export async function reconcile(
  api: OverrideApi,
  kinds: readonly ChildKind[],
  request: Request,
  budget = WRITE_BUDGET,
): Promise<OverridePlan> {
  const syncWith = (source: OverrideApi): Promise<OverridePlan> => sync(source, kinds, request, budget);
  return (await idlePlan(api, request.parent.status, syncWith)) ?? syncWith(api);
}

async function sync(
  api: OverrideApi,
  kinds: readonly ChildKind[],
  { parent, related = [], now }: Request,
  budget: WriteBudget,
): Promise<OverridePlan> {
  const { namespace = '', uid } = parent.metadata;
  const gone: OverridePlan = { ...unchangedPlan(parent, now, undefined), isGone: true };
  if (!NAMESPACE.test(namespace)) return gone;
  let snapshot: Snapshot;
  try {
    snapshot = await readSnapshot(api, kinds, namespace, now, { override: parent, objects: related });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // Answer normally. After an HTTP 500, Metacontroller may back off for longer than the window lasts.
    const before = parent.status?.conditions?.find(({ reason }) => reason === 'ApiUnavailable');
    const message = before?.message ?? clip(`The overrides cannot be read: ${error.message}`, 500);
    return unchangedPlan(parent, now, now + RETRY.unavailable, { status: 'False', reason: 'ApiUnavailable', message });
  }
  const override = snapshot.overrides.find((each) => each.uid === uid);
  if (!override) return gone;

  // The request has an older spec than the API server, so the wrong targets may have been read. The edit will trigger
  // another sync.
  if (canonicalJson(override.stored.spec) !== canonicalJson(parent.spec)) {
    return unchangedPlan(parent, now, now + RETRY.unfinished);
  }

  const frozen = (other: Override): boolean => other.uid !== uid && movesInWaves(other);
  const all = [...snapshot.targets.values()].map((target) => planTarget(target, snapshot, frozen));
  const { plans: gated, waves } = await orderByWaves(api, all, override, snapshot);
  const uids = new Set(snapshot.overrides.map((each) => each.uid));
  const plans = gated.filter(
    ({ target, claims, holders }) =>
      holds(override, target) ||
      entryOf(override, target) ||
      holders.some(({ name }) => name === override.name) ||
      waves.waiting.has(target.key) ||
      claims.some((claim) => claim.override === override) ||
      isStranded(target, uids),
  );
  const isInvalid = override.compiled instanceof SpecError && override.endedAt === undefined;
  const applied: Outcome[] = isInvalid
    ? plans.map((plan) => ({ plan: { ...plan, write: undefined, reapplyAt: undefined } }))
    : await applyPlans(api, plans, snapshot, budget, override);
  const outcomes = applied.filter(({ gone }) => !gone);
  const written = outcomes.map(({ plan }) => plan);
  const after = withTargets(
    snapshot,
    written.map(({ target }) => target),
  );
  const tracking = track(override, written, snapshot, after);
  const isDeleted = override.stored.metadata.deletionTimestamp !== undefined;
  const delaysDeletion = isDeleted && tracking.waits.length > 0 && (await mayDelayDeletion(api, override, now));
  const decisions = [...waves.decisions, ...applied.flatMap(({ decision }) => decision ?? [])];
  return { ...report(override, { outcomes, waves, tracking, delaysDeletion }, after), decisions };
}
