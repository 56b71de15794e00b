import { SpecError } from '../../api/problems.ts';
import { earliest, hasCome, instantOf, MINUTE, SECOND } from '../../time/instants.ts';
import { claimFinding, type Finding, failure, finding, specFindings } from './findings.ts';
import { nextPoll } from './pods.ts';
import { groupKind } from './scalers.ts';
import { type Override, type Scene, workloadOf } from './scene.ts';
import { holds } from './target.ts';
import { lostFightUntil } from './target-plan.ts';
import type { Tracking } from './tracking.ts';
import type { Waves } from './waves.ts';
import type { Outcome } from './writes.ts';

export const RETRY = { unfinished: SECOND, unavailable: 5 * SECOND, refused: 30 * SECOND };
/** Longer than the three to five minutes at which GitOps tools sync, so that the condition does not flap. */
const CONTEST_MEMORY = 10 * MINUTE;

const STATEFUL_SET_UNKNOWN =
  'scales a StatefulSet, which could delete its volume claims when it shrinks; enable StatefulSet as a target kind';

/** What a pass came to. */
export interface Pass {
  outcomes: Outcome[];
  waves: Waves;
  tracking: Tracking;
  /** Whether a deleted override may stay until its waits are over. */
  lingers: boolean;
}

export interface Tally {
  /** Whether a kind that may have targets could not be read. */
  blind: boolean;
  targets: number;
  applied: number;
  pending: number;
  findings: Finding[];
  contests: string[];
  heldKinds: Set<string>;
  wakeTimes: number[];
  /** The ends of the waits that are under way. */
  deadlines: number[];
  /** The workloads whose Pods are waited for. */
  awaited: Set<string>;
  waves: Waves;
}

/** Whether the deadline in the stored status has passed, or the target is already reported as late. */
function isOverdue({ stored: { status } }: Override, key: string, now: number): boolean {
  const isReported = status?.problems?.some(({ target, reason }) => target === key && reason === 'ApiUnavailable');
  return isReported || hasCome(instantOf(status?.deadline), now);
}

function countOutcome(
  tally: Tally,
  { plan, conflicted, error = plan.blockedBy }: Outcome,
  override: Override,
  scene: Scene,
): void {
  const { target } = plan;
  const claim = plan.claims.find((each) => each.override.uid === override.uid);
  const spec = override.compiled instanceof SpecError ? undefined : override.compiled.spec;
  const held = holds(override, target);
  const waits = tally.waves.waiting.has(target.key);
  if (!claim && !held && !waits && !plan.holders.some(({ name }) => name === override.name)) return;
  // All that is left is `whenScaled`, which has its own wait. The sweep restores it if the override goes first.
  if (plan.awaitsScaleDown && !plan.write && !claim && !error) return;
  if (held) tally.heldKinds.add(groupKind(target.kind));
  tally.targets++;

  const contested = held && target.record?.contested;
  if (contested && (plan.reapplyAt || scene.now < Date.parse(contested.time) + CONTEST_MEMORY)) {
    tally.contests.push(`${contested.manager ?? 'Something else'} changed ${contested.field} of ${target.key}`);
    tally.wakeTimes.push(plan.reapplyAt ?? Date.parse(contested.time) + CONTEST_MEMORY);
  }

  const fightEnd = held ? lostFightUntil(target) : undefined;
  if (target.damage) {
    tally.findings.push(finding(target.key, 'RecordUnreadable', `${target.damage.message}; repair or remove it`));
  } else if (error) {
    tally.findings.push(failure(target.key, error, !claim && !waits));
    tally.wakeTimes.push(scene.now + (error.transient ? RETRY.unavailable : RETRY.refused));
  } else if (waits) {
    tally.pending++;
  } else if (plan.awaitsRetain) {
    if (workloadOf(target, scene)) tally.pending++;
    else tally.findings.push(finding(target.key, 'KindNotEnabled', STATEFUL_SET_UNKNOWN));
  } else if (conflicted && isOverdue(override, target.key, scene.now)) {
    tally.findings.push(finding(target.key, 'ApiUnavailable', 'changes so often that each of our writes conflicts'));
    tally.wakeTimes.push(scene.now + RETRY.unavailable);
  } else if (fightEnd !== undefined && scene.now < fightEnd && !plan.write) {
    const { manager = 'something', field } = target.record?.contested ?? {};
    tally.findings.push(
      finding(target.key, 'ChangedByOthers', `${manager} keeps changing ${field}; have it ignore that field`),
    );
    tally.wakeTimes.push(fightEnd);
  } else if (plan.write || plan.reapplyAt || claim?.turnAt) {
    tally.pending++;
    if (plan.write) tally.wakeTimes.push(scene.now + RETRY.unfinished);
    const turnAt = earliest(plan.reapplyAt, claim?.turnAt);
    if (turnAt !== undefined) tally.deadlines.push(turnAt);
  } else {
    const found = claim && spec && claimFinding(plan, claim, spec, scene);
    if (found) tally.findings.push(found);
    else tally.applied++;
  }
}

function countWaits(tally: Tally, { waits }: Tracking, now: number): void {
  for (const { target, reason, message, since, deadline } of waits) {
    tally.wakeTimes.push(reason === 'RecordLost' ? now + RETRY.refused : nextPoll(since, now));
    if (now < deadline) {
      tally.awaited.add(target);
      tally.deadlines.push(deadline);
    } else if (!tally.findings.some((found) => found.target === target && found.reason === reason)) {
      tally.findings.push(finding(target, reason, message));
    }
  }
}

/** A wave that timed out stays in the problems until the override is edited or deleted. */
function countWaves(tally: Tally, { stored: { status, metadata } }: Override): void {
  const { timeoutAt, pollAt, decisions } = tally.waves;
  if (timeoutAt !== undefined) tally.deadlines.push(timeoutAt);
  if (pollAt !== undefined) tally.wakeTimes.push(pollAt);
  const earlier = status?.observedGeneration === metadata.generation ? (status?.problems ?? []) : [];
  const timedOut = new Map([
    ...earlier
      .filter(({ reason }) => reason === 'WaveTimedOut')
      .map(({ target, message }) => [target, message] as const),
    ...decisions.map(({ subject = '', message }) => [subject, message] as const),
  ]);
  for (const [wave, message] of timedOut) tally.findings.push(finding(wave, 'WaveTimedOut', message, false));
}

/** A kind that cannot be listed may hide targets. A refusal says no such thing of a kind that was never used. */
function countUnreadable(tally: Tally, { compiled, stored, endedAt }: Override, scene: Scene): void {
  const named = compiled instanceof SpecError ? [] : compiled.spec.targetRefs.map(groupKind);
  for (const kind of scene.kinds) {
    const [name, error] = [groupKind(kind), scene.unreadable.get(kind)];
    if (!error) continue;
    const held = stored.status?.heldKinds?.includes(name);
    if (held) tally.heldKinds.add(name);
    if (error.transient) tally.wakeTimes.push(scene.now + RETRY.unavailable);
    if (!(held || named.includes(name) || (error.transient && endedAt !== undefined))) continue;
    tally.findings.push(finding(name, 'ApiUnavailable', error.message));
    tally.wakeTimes.push(scene.now + RETRY.refused);
  }
}

/** An error may quote a time or a request's ID. Each new text in status would cause a sync, and that a new text. */
function steadied(found: Finding, { status, metadata }: Override['stored']): Finding {
  const fromServer = ['TargetRefused', 'RestoreFailed', 'ApiUnavailable'].includes(found.reason);
  if (!fromServer || status?.observedGeneration !== metadata.generation) return found;
  const before = status?.problems?.find(({ target, reason }) => target === found.target && reason === found.reason);
  return { ...found, ...before };
}

export function tallyOf(override: Override, { outcomes, waves, tracking }: Pass, scene: Scene): Tally {
  const { compiled, stored, endedAt } = override;
  const lists = { findings: [], contests: [], wakeTimes: [], deadlines: [], awaited: new Set<string>() };
  const tally: Tally = { targets: 0, applied: 0, pending: 0, heldKinds: new Set(), waves, blind: false, ...lists };
  countUnreadable(tally, override, scene);
  tally.blind = tally.findings.length > 0;
  if (endedAt === undefined && !(compiled instanceof SpecError)) {
    tally.findings.push(...specFindings(compiled.spec, scene));
  }
  for (const outcome of outcomes) countOutcome(tally, outcome, override, scene);
  countWaits(tally, tracking, scene.now);
  countWaves(tally, override);
  if (stored.metadata.deletionTimestamp) tally.wakeTimes.push(scene.now + RETRY.refused);
  if (override.endsAt !== undefined) tally.wakeTimes.push(override.endsAt);
  if (outcomes.some(({ plan }) => plan.awaitsRetain)) {
    const wrote = outcomes.some(({ decision }) => decision);
    tally.wakeTimes.push(scene.now + (wrote ? RETRY.unfinished : RETRY.refused));
  }
  tally.findings = tally.findings.map((found) => steadied(found, stored)).sort((a, b) => +b.grave - +a.grave);
  return tally;
}
