/** Changes targets wave by wave: a wave waits until the Pods of the previous wave have followed. */
import { fieldAt } from '../../api/field-path.ts';
import { canonicalJson } from '../../api/hash.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { OverrideSpec, WaveStatus } from '../../api/override.ts';
import type { Decision } from '../../api/planning.ts';
import { SpecError, someOf } from '../../api/problems.ts';
import { ApiError } from '../../kube/api-error.ts';
import { earliest, formatTime, wholeSecond } from '../../time/instants.ts';
import type { OverrideApi } from './api.ts';
import { changesBetween } from './changes.ts';
import { entryFor, selects } from './claims.ts';
import type { CompiledOverride } from './compile.ts';
import { type Direction, hasArrived, podOwnerOf } from './pod-progress.ts';
import { nextPoll, podsOf } from './pods.ts';
import { scalerOf } from './scalers.ts';
import { type Override, type Snapshot, workloadOf } from './snapshot.ts';
import { holderOf, type Target, withoutMarks } from './target.ts';
import { planTarget, type TargetPlan } from './target-plan.ts';

export interface Waves {
  current: WaveStatus[];
  /** The keys of the targets that must wait. */
  waiting: Set<string>;
  /** What the waiting targets wait for, as text for the status. */
  awaited?: string;
  timeoutAt?: number;
  /** When to look again at Pods that are stopping. Nothing watches them. */
  pollAt?: number;
  decisions: Decision[];
}

interface Member {
  plan: TargetPlan;
  wave: number;
  /** Set if the override is about to change it. */
  moves?: Direction;
}

/** An autoscaler and its workload go together. */
function waveOf(target: Target, spec: OverrideSpec, snapshot: Snapshot): number | undefined {
  const leader = [workloadOf(target, snapshot), target, snapshot.autoscalers.get(target.key)].find(
    (each) => each && selects(spec, each),
  );
  const ref = leader && entryFor(spec, leader.base);
  return ref && (ref.wave ?? 0);
}

/**
 * Undefined if this override has nothing new for the target. Reapplying a value that someone else changed does not
 * wait for a wave.
 */
function directionOf(
  { target, subject, claims, desired, write }: TargetPlan,
  override: Override,
  { stopsTargets }: CompiledOverride,
): Direction | undefined {
  const effect = claims.find((claim) => claim.override === override && claim.active)?.effect;
  if (!write || canonicalJson(effect ?? {}) === canonicalJson(holderOf(target, override)?.effect ?? {}))
    return undefined;
  if (changesBetween(withoutMarks(target.live), desired).length === 0) return undefined;
  const size = (object: KubeObject): number =>
    scalerOf(subject)
      ?.range(object)
      .reduce((a, b) => a + b) ?? 0;
  const growth = size(desired) - size(target.live);
  // A patch or a change of resources goes with the rest of the override. If that puts targets to sleep, it counts as
  // shrinking when it is applied and as growing when it is removed. Otherwise it is the other way round.
  return (growth === 0 ? Boolean(effect) !== stopsTargets : growth > 0) ? 'Growing' : 'Shrinking';
}

/** Names the workloads that still have a terminating Pod, which their status does not count, or a running Job. */
async function stillStopping(api: OverrideApi, members: Member[], snapshot: Snapshot): Promise<string[]> {
  const workloads = new Set(members.flatMap(({ plan }) => podOwnerOf(plan.target, snapshot) ?? []));
  const names = [...workloads].map(async ({ key, live }) => {
    if (live.kind === 'CronJob')
      return (fieldAt(live, ['status', 'active']) as unknown[] | undefined)?.length ? key : [];
    const pods = await podsOf(api, live);
    if (pods instanceof ApiError) return `${key}, whose Pods cannot be listed (HTTP ${pods.status})`;
    return pods.some(({ metadata }) => metadata.deletionTimestamp) ? key : [];
  });
  return (await Promise.all(names)).flat();
}

async function advance(
  api: OverrideApi,
  waves: Waves,
  direction: Direction,
  members: Member[],
  override: Override,
  timeout: number,
  snapshot: Snapshot,
): Promise<void> {
  const rank = (wave: number): number => (direction === 'Growing' ? wave : -wave);
  const movers = members.filter(({ moves }) => moves === direction);
  if (movers.length === 0) return;
  const last = movers.reduce((most, { wave }) => Math.max(most, rank(wave)), Number.NEGATIVE_INFINITY);
  // The waves before the one in the status have arrived or timed out, and are not waited for a second time.
  const prior = override.stored.status?.waves?.find((front) => front.direction === direction);
  const order = [...new Set(members.map(({ wave }) => wave))].sort((a, b) => rank(a) - rank(b));
  for (const wave of order.filter((each) => !prior || rank(each) >= rank(prior.wave))) {
    const since = prior?.wave === wave ? prior.since : formatTime(wholeSecond(snapshot.now));
    if (rank(wave) < last) {
      const inWave = members.filter((member) => member.wave === wave);
      const moving = inWave.filter(({ plan, moves }) => {
        const hasTurnAhead = plan.claims.some((claim) => claim.override === override && claim.turnAt);
        return moves === direction || hasTurnAhead || !hasArrived(plan.target, direction, snapshot);
      });
      const needsPods = direction === 'Shrinking' && moving.length === 0;
      const late = needsPods ? await stillStopping(api, inWave, snapshot) : moving.map(({ plan }) => plan.target.key);
      if (late.length === 0) continue;
      const names = someOf(late);
      const timeoutAt = Date.parse(since) + timeout;
      if (snapshot.now >= timeoutAt) {
        waves.decisions.push({ action: 'WaveTimedOut', subject: `wave ${wave}`, message: `went on without ${names}` });
        continue;
      }
      for (const mover of movers) if (rank(mover.wave) > rank(wave)) waves.waiting.add(mover.plan.target.key);
      waves.awaited = `waiting for wave ${wave} (${names})`;
      waves.timeoutAt = earliest(timeoutAt, waves.timeoutAt);
      if (needsPods) waves.pollAt = nextPoll(Date.parse(since), snapshot.now);
    }
    waves.current.push({ direction, wave, since });
    return;
  }
}

/** `plans` must cover every target that the override selects, including those that it has already restored. */
export async function orderByWaves(
  api: OverrideApi,
  plans: TargetPlan[],
  override: Override,
  snapshot: Snapshot,
): Promise<{ plans: TargetPlan[]; waves: Waves }> {
  const waves: Waves = { current: [], waiting: new Set(), decisions: [] };
  const { compiled } = override;
  if (compiled instanceof SpecError || !compiled.hasWaves) return { plans, waves };
  const members = plans.flatMap((plan): Member | [] => {
    const wave = waveOf(plan.target, compiled.spec, snapshot);
    return wave === undefined ? [] : { plan, wave, moves: directionOf(plan, override, compiled) };
  });
  for (const direction of ['Growing', 'Shrinking'] as const) {
    await advance(api, waves, direction, members, override, compiled.waveTimeout, snapshot);
  }
  const heldBack = ({ target, frozen }: TargetPlan): TargetPlan =>
    planTarget(target, snapshot, (each) => each.uid === override.uid || frozen(each));
  return { plans: plans.map((plan) => (waves.waiting.has(plan.target.key) ? heldBack(plan) : plan)), waves };
}

/**
 * Only an override's own sync knows which wave is due. Syncs of other overrides therefore keep its effect as the
 * target's record has it.
 */
export function movesInWaves({ compiled }: Override): boolean {
  return !(compiled instanceof SpecError) && compiled.hasWaves;
}
