/** The status of an override, and when to look again, from what a pass came to. */
import { conditionOf, type Verdict } from '../api/conditions.ts';
import type { Resource } from '../api/objects.ts';
import { OVERRIDE_LIMITS, type OverrideStatus } from '../api/override.ts';
import type { Plan } from '../api/planning.ts';
import { SpecError, someOf } from '../api/problems.ts';
import { earliest, formatTime, hasCome, instantOf, MINUTE, SECOND, wholeSecond } from '../time/instants.ts';
import { claimFinding, type Finding, failure, finding, specFindings } from './findings.ts';
import { nextPoll } from './pods.ts';
import { releasedBy } from './released.ts';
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

/** How long writes may take that wait for nothing but the API server. */
const WRITE_PATIENCE = MINUTE;

/** What a pass came to. */
export interface Pass {
  outcomes: Outcome[];
  waves: Waves;
  tracking: Tracking;
  /** Whether a deleted override may stay until its waits are over. */
  lingers: boolean;
}

interface Tally {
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

const andMore = (first: string, count: number): string => (count > 1 ? `${first} (and ${count - 1} more)` : first);

function readiness(
  { compiled, endedAt, stored }: Override,
  { targets, applied, pending, findings, waves, awaited: workloads }: Tally,
): Verdict {
  const pods = workloads.size > 0 ? `waiting for the Pods of ${someOf([...workloads])}` : undefined;
  const awaited = (waves.awaited ?? pods) ? `; ${waves.awaited ?? pods}` : '';
  const grave = findings.filter((each) => each.grave);
  if (compiled instanceof SpecError && endedAt === undefined) {
    return { status: 'False', reason: compiled.reason, message: compiled.message };
  }
  if (grave[0]) {
    const { reason, target, message } = grave[0];
    return { status: 'False', reason, message: andMore(`${target}: ${message}`, grave.length) };
  }
  if (endedAt !== undefined && targets === 0 && pods) {
    return { status: 'Unknown', reason: 'Restoring', message: `The targets are put back${awaited}` };
  }
  if (endedAt !== undefined && targets === 0 && !stored.metadata.deletionTimestamp) {
    const message = `It ended at ${formatTime(wholeSecond(endedAt))} and its targets are put back. It can be deleted`;
    return { status: 'True', reason: 'Ended', message };
  }
  if (endedAt !== undefined)
    return { status: 'Unknown', reason: 'Restoring', message: `${targets} left to put back${awaited}` };
  const note = findings.length > 0 ? '; see status.problems' : '';
  const message = `${applied} of ${targets} targets have the values asked for${note}`;
  if (pending > 0 || pods) return { status: 'Unknown', reason: 'Progressing', message: message + awaited };
  if (targets === 0) return { status: 'True', reason: 'NoTargets', message: `There is nothing to change${note}` };
  return { status: 'True', reason: 'Applied', message };
}

function contention({ contests }: Tally): Verdict {
  if (!contests[0]) return { status: 'False', reason: 'Undisturbed', message: 'Nothing else changes the fields' };
  const message = `${andMore(contests[0], contests.length)}. The override is applied again`;
  return { status: 'True', reason: 'ChangedByOthers', message };
}

/** An error may quote a time or a request's ID. Each new text in status would cause a sync, and that a new text. */
function steadied(found: Finding, { status, metadata }: Override['stored']): Finding {
  const fromServer = ['TargetRefused', 'RestoreFailed', 'ApiUnavailable'].includes(found.reason);
  if (!fromServer || status?.observedGeneration !== metadata.generation) return found;
  const before = status?.problems?.find(({ target, reason }) => target === found.target && reason === found.reason);
  return { ...found, ...before };
}

/** A deadline that no wait gives is kept until it passes, so that the status stays the same from pass to pass. */
function deadlineOf({ deadlines }: Tally, { stored }: Override, now: number): number {
  if (deadlines.length > 0) return deadlines.reduce((a, b) => Math.min(a, b));
  const before = instantOf(stored.status?.deadline) ?? now;
  return before > now && before <= now + WRITE_PATIENCE ? before : now + WRITE_PATIENCE;
}

export function report(override: Override, pass: Pass, scene: Scene): Omit<Plan<OverrideStatus>, 'decisions'> {
  const { outcomes, waves, tracking, lingers } = pass;
  const { compiled, stored, endedAt } = override;
  const lists = { findings: [], contests: [], wakeTimes: [], deadlines: [], awaited: new Set<string>() };
  const tally: Tally = { targets: 0, applied: 0, pending: 0, heldKinds: new Set(), waves, ...lists };
  countUnreadable(tally, override, scene);
  const blind = tally.findings.length > 0;
  if (endedAt === undefined && !(compiled instanceof SpecError)) {
    tally.findings.push(...specFindings(compiled.spec, scene));
  }
  for (const outcome of outcomes) countOutcome(tally, outcome, override, scene);
  countWaits(tally, tracking, scene.now);
  countWaves(tally, override);
  const deleted = stored.metadata.deletionTimestamp !== undefined;
  if (deleted) tally.wakeTimes.push(scene.now + RETRY.refused);
  if (override.endsAt !== undefined) tally.wakeTimes.push(override.endsAt);
  if (outcomes.some(({ plan }) => plan.awaitsRetain)) {
    const wrote = outcomes.some(({ decision }) => decision);
    tally.wakeTimes.push(scene.now + (wrote ? RETRY.unfinished : RETRY.refused));
  }
  tally.findings = tally.findings.map((found) => steadied(found, stored)).sort((a, b) => +b.grave - +a.grave);

  const time = (): string => formatTime(wholeSecond(scene.now));
  const problems = tally.findings.slice(0, OVERRIDE_LIMITS.problems).map(({ grave, ...problem }) => problem);
  const released = releasedBy(
    override,
    outcomes.map(({ plan }) => plan.target),
    scene,
  );
  const ready = readiness(override, tally);
  const isWaiting = tracking.waits.some(({ required, deadline }) => lingers || (required && scene.now < deadline));
  const wakeTimes = [...tally.wakeTimes, ...tally.deadlines];
  const status: OverrideStatus = {
    observedGeneration: stored.metadata.generation,
    conditions: [conditionOf('Ready', ready, stored, time), conditionOf('Contested', contention(tally), stored, time)],
    targets: tally.targets,
    applied: tally.applied,
    pending: tally.pending,
    ...(problems.length > 0 && { problems }),
    ...(tally.heldKinds.size > 0 && { heldKinds: [...tally.heldKinds].sort() }),
    ...(waves.fronts.length > 0 && { waves: waves.fronts }),
    ...(tracking.entries.length > 0 && { tracked: tracking.entries }),
    ...(ready.status === 'Unknown' && { deadline: formatTime(wholeSecond(deadlineOf(tally, override, scene.now))) }),
    ...(released && { released }),
    ...(stored.status?.wokenAt && { wokenAt: stored.status.wokenAt }),
  };
  return {
    status,
    children: [],
    wakeAt: wakeTimes.length > 0 ? wakeTimes.reduce((a, b) => Math.min(a, b)) : undefined,
    ...(deleted && { finalized: !blind && tally.heldKinds.size === 0 && !isWaiting }),
  };
}

/** For a pass that has nothing to tell: the status as it was, with another `Ready` if one is given. */
export function standstill(
  parent: Resource<unknown, OverrideStatus>,
  now: number,
  wakeAt: number | undefined,
  ready?: Verdict,
): Plan<OverrideStatus> {
  const status = { ...parent.status };
  if (ready) {
    const others = status.conditions?.filter(({ type }) => type !== 'Ready') ?? [];
    status.conditions = [conditionOf('Ready', ready, parent, () => formatTime(wholeSecond(now))), ...others];
  }
  return { status, children: [], wakeAt, decisions: [] };
}
