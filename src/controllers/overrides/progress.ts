import { SpecError } from '../../api/problems.ts';
import { earliest, hasCome, instantOf, MINUTE, SECOND } from '../../time/instants.ts';
import { claimFinding, type Finding, failure, finding, specFindings } from './findings.ts';
import { nextPoll } from './pods.ts';
import { groupKind } from './scalers.ts';
import { type Override, type Snapshot, workloadOf } from './snapshot.ts';
import { holds } from './target.ts';
import { contestedUntil } from './target-plan.ts';
import type { Tracking } from './tracking.ts';
import type { Waves } from './waves.ts';
import type { Outcome } from './writes.ts';

export const RETRY = { unfinished: SECOND, unavailable: 5 * SECOND, refused: 30 * SECOND };
/**
 * How long `Contested` stays true. GitOps tools sync every three to five minutes, and the condition must not flap
 * between their syncs.
 */
const CONTESTED_FOR = 10 * MINUTE;

const STATEFUL_SET_UNKNOWN =
  'scales a StatefulSet, which could delete its volume claims when it shrinks; enable StatefulSet as a target kind';

/** The result of one sync. */
export interface SyncResult {
  outcomes: Outcome[];
  waves: Waves;
  tracking: Tracking;
  /** Whether a deleted override may stay until its waits are over. */
  delaysDeletion: boolean;
}

export interface Progress {
  /** Whether a kind that may have targets could not be read. The override must not be finalized then. */
  hasUnreadableKind: boolean;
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
  progress: Progress,
  { plan, conflicted, error = plan.blockedBy }: Outcome,
  override: Override,
  snapshot: Snapshot,
): void {
  const { target } = plan;
  const claim = plan.claims.find((each) => each.override.uid === override.uid);
  const spec = override.compiled instanceof SpecError ? undefined : override.compiled.spec;
  const held = holds(override, target);
  const waits = progress.waves.waiting.has(target.key);
  if (!claim && !held && !waits && !plan.holders.some(({ name }) => name === override.name)) return;
  // All that is left is `whenScaled`, which has its own wait. The sweep restores it if the override goes first.
  if (plan.awaitsScaleDown && !plan.write && !claim && !error) return;
  if (held) progress.heldKinds.add(groupKind(target.kind));
  progress.targets++;

  const contested = held && target.record?.contested;
  if (contested && (plan.reapplyAt || snapshot.now < Date.parse(contested.time) + CONTESTED_FOR)) {
    progress.contests.push(`${contested.manager ?? 'Something else'} changed ${contested.field} of ${target.key}`);
    progress.wakeTimes.push(plan.reapplyAt ?? Date.parse(contested.time) + CONTESTED_FOR);
  }

  const contestEnd = held ? contestedUntil(target) : undefined;
  if (target.damage) {
    progress.findings.push(finding(target.key, 'RecordUnreadable', `${target.damage.message}; repair or remove it`));
  } else if (error) {
    progress.findings.push(failure(target.key, error, !claim && !waits));
    progress.wakeTimes.push(snapshot.now + (error.transient ? RETRY.unavailable : RETRY.refused));
  } else if (waits) {
    progress.pending++;
  } else if (plan.awaitsRetain) {
    if (workloadOf(target, snapshot)) progress.pending++;
    else progress.findings.push(finding(target.key, 'KindNotEnabled', STATEFUL_SET_UNKNOWN));
  } else if (conflicted && isOverdue(override, target.key, snapshot.now)) {
    progress.findings.push(finding(target.key, 'ApiUnavailable', 'changes so often that each of our writes conflicts'));
    progress.wakeTimes.push(snapshot.now + RETRY.unavailable);
  } else if (contestEnd !== undefined && snapshot.now < contestEnd && !plan.write) {
    const { manager = 'something', field } = target.record?.contested ?? {};
    progress.findings.push(
      finding(target.key, 'ChangedByOthers', `${manager} keeps changing ${field}; have it ignore that field`),
    );
    progress.wakeTimes.push(contestEnd);
  } else if (plan.write || plan.reapplyAt || claim?.turnAt) {
    progress.pending++;
    if (plan.write) progress.wakeTimes.push(snapshot.now + RETRY.unfinished);
    const turnAt = earliest(plan.reapplyAt, claim?.turnAt);
    if (turnAt !== undefined) progress.deadlines.push(turnAt);
  } else {
    const found = claim && spec && claimFinding(plan, claim, spec, snapshot);
    if (found) progress.findings.push(found);
    else progress.applied++;
  }
}

function countWaits(progress: Progress, { waits }: Tracking, now: number): void {
  for (const { target, reason, message, since, deadline } of waits) {
    progress.wakeTimes.push(reason === 'RecordLost' ? now + RETRY.refused : nextPoll(since, now));
    if (now < deadline) {
      progress.awaited.add(target);
      progress.deadlines.push(deadline);
    } else if (!progress.findings.some((found) => found.target === target && found.reason === reason)) {
      progress.findings.push(finding(target, reason, message));
    }
  }
}

/** A wave that timed out stays in the problems until the override is edited or deleted. */
function countWaves(progress: Progress, { stored: { status, metadata } }: Override): void {
  const { timeoutAt, pollAt, decisions } = progress.waves;
  if (timeoutAt !== undefined) progress.deadlines.push(timeoutAt);
  if (pollAt !== undefined) progress.wakeTimes.push(pollAt);
  const earlier = status?.observedGeneration === metadata.generation ? (status?.problems ?? []) : [];
  const timedOut = new Map([
    ...earlier
      .filter(({ reason }) => reason === 'WaveTimedOut')
      .map(({ target, message }) => [target, message] as const),
    ...decisions.map(({ subject = '', message }) => [subject, message] as const),
  ]);
  for (const [wave, message] of timedOut) progress.findings.push(finding(wave, 'WaveTimedOut', message, false));
}

/**
 * A kind that cannot be listed may contain targets. That is reported if the override names or has changed the kind, or
 * if it has ended and the error is temporary.
 */
function countUnreadable(progress: Progress, { compiled, stored, endedAt }: Override, snapshot: Snapshot): void {
  const named = compiled instanceof SpecError ? [] : compiled.spec.targetRefs.map(groupKind);
  for (const kind of snapshot.kinds) {
    const [name, error] = [groupKind(kind), snapshot.unreadable.get(kind)];
    if (!error) continue;
    const held = stored.status?.heldKinds?.includes(name);
    if (held) progress.heldKinds.add(name);
    if (error.transient) progress.wakeTimes.push(snapshot.now + RETRY.unavailable);
    if (!(held || named.includes(name) || (error.transient && endedAt !== undefined))) continue;
    progress.findings.push(finding(name, 'ApiUnavailable', error.message));
    progress.wakeTimes.push(snapshot.now + RETRY.refused);
  }
}

/**
 * Keeps the stored message of an API error. The error may contain a time or a request ID, and each new message would
 * trigger a sync that stores another.
 */
function withStoredMessage(found: Finding, { status, metadata }: Override['stored']): Finding {
  const fromServer = ['TargetRefused', 'RestoreFailed', 'ApiUnavailable'].includes(found.reason);
  if (!fromServer || status?.observedGeneration !== metadata.generation) return found;
  const before = status?.problems?.find(({ target, reason }) => target === found.target && reason === found.reason);
  return { ...found, ...before };
}

export function progressOf(
  override: Override,
  { outcomes, waves, tracking }: SyncResult,
  snapshot: Snapshot,
): Progress {
  const { compiled, stored, endedAt } = override;
  const lists = { findings: [], contests: [], wakeTimes: [], deadlines: [], awaited: new Set<string>() };
  const progress: Progress = {
    targets: 0,
    applied: 0,
    pending: 0,
    heldKinds: new Set(),
    waves,
    hasUnreadableKind: false,
    ...lists,
  };
  countUnreadable(progress, override, snapshot);
  progress.hasUnreadableKind = progress.findings.length > 0;
  if (endedAt === undefined && !(compiled instanceof SpecError)) {
    progress.findings.push(...specFindings(compiled.spec, snapshot));
  }
  for (const outcome of outcomes) countOutcome(progress, outcome, override, snapshot);
  countWaits(progress, tracking, snapshot.now);
  countWaves(progress, override);
  if (stored.metadata.deletionTimestamp) progress.wakeTimes.push(snapshot.now + RETRY.refused);
  if (override.endsAt !== undefined) progress.wakeTimes.push(override.endsAt);
  if (outcomes.some(({ plan }) => plan.awaitsRetain)) {
    const wrote = outcomes.some(({ decision }) => decision);
    progress.wakeTimes.push(snapshot.now + (wrote ? RETRY.unfinished : RETRY.refused));
  }
  progress.findings = progress.findings
    .map((found) => withStoredMessage(found, stored))
    .sort((a, b) => +b.isBlocking - +a.isBlocking);
  return progress;
}
