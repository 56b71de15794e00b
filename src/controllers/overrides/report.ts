/** Builds the status of an override, and the time of its next sync, from the result of a sync. */
import { conditionFrom, type Verdict } from '../../api/conditions.ts';
import type { Resource } from '../../api/objects.ts';
import { OVERRIDE_LIMITS, type OverrideStatus } from '../../api/override.ts';
import type { Plan } from '../../api/planning.ts';
import { SpecError, someOf } from '../../api/problems.ts';
import { formatTime, instantOf, MINUTE, SECOND, wholeSecond } from '../../time/instants.ts';
import { type Progress, progressOf, type SyncResult } from './progress.ts';
import { releasedBy } from './released.ts';
import type { Override, Snapshot } from './snapshot.ts';

/** How long writes may take that wait for nothing but the API server. */
const WRITE_TIMEOUT = MINUTE;
/** While Pods or a wave are awaited, the status is written this often, so that a schedule can tell if we have stopped. */
const HEARTBEAT = 30 * SECOND;

const andMore = (first: string, count: number): string => (count > 1 ? `${first} (and ${count - 1} more)` : first);

function readiness(
  { compiled, endedAt, stored }: Override,
  { targets, applied, pending, findings, waves, awaited: workloads }: Progress,
): Verdict {
  const pods = workloads.size > 0 ? `waiting for the Pods of ${someOf([...workloads])}` : undefined;
  const awaited = (waves.awaited ?? pods) ? `; ${waves.awaited ?? pods}` : '';
  const blocking = findings.filter((each) => each.isBlocking);
  if (compiled instanceof SpecError && endedAt === undefined) {
    return { status: 'False', reason: compiled.reason, message: compiled.message };
  }
  if (blocking[0]) {
    const { reason, target, message } = blocking[0];
    return { status: 'False', reason, message: andMore(`${target}: ${message}`, blocking.length) };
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

function contention({ contests }: Progress): Verdict {
  if (!contests[0]) return { status: 'False', reason: 'Undisturbed', message: 'Nothing else changes the fields' };
  const message = `${andMore(contests[0], contests.length)}. The override is applied again`;
  return { status: 'True', reason: 'ChangedByOthers', message };
}

/** The stored deadline is kept until it passes, so that each sync does not change the status. */
function deadlineOf({ deadlines, awaited, waves }: Progress, { stored }: Override, now: number): number {
  const before = instantOf(stored.status?.deadline) ?? now;
  const within = (limit: number): number => (before > now && before <= now + limit ? before : wholeSecond(now) + limit);
  if (deadlines.length === 0) return within(WRITE_TIMEOUT);
  // A stagger can delay a target for hours. Nothing is late before that target's turn, so it needs no heartbeat.
  const heartbeat = awaited.size > 0 || waves.awaited ? within(HEARTBEAT) : Number.POSITIVE_INFINITY;
  return deadlines.reduce((a, b) => Math.min(a, b), heartbeat);
}

export function report(
  override: Override,
  pass: SyncResult,
  snapshot: Snapshot,
): Omit<Plan<OverrideStatus>, 'decisions'> {
  const { outcomes, waves, tracking, delaysDeletion } = pass;
  const { stored } = override;
  const progress = progressOf(override, pass, snapshot);
  const deleted = stored.metadata.deletionTimestamp !== undefined;
  const time = (): string => formatTime(wholeSecond(snapshot.now));
  const problems = progress.findings.slice(0, OVERRIDE_LIMITS.problems).map(({ isBlocking, ...problem }) => problem);
  const released = releasedBy(
    override,
    outcomes.map(({ plan }) => plan.target),
    snapshot,
  );
  const ready = readiness(override, progress);
  const isWaiting = tracking.waits.some(
    ({ required, deadline }) => delaysDeletion || (required && snapshot.now < deadline),
  );
  const deadline = ready.status === 'Unknown' ? deadlineOf(progress, override, snapshot.now) : undefined;
  const wakeTimes = [...progress.wakeTimes, ...progress.deadlines, ...(deadline ? [deadline] : [])];
  const hasWritesLeft = progress.pending > 0 || outcomes.some(({ plan }) => plan.write);
  const status: OverrideStatus = {
    observedGeneration: stored.metadata.generation,
    conditions: [
      conditionFrom('Ready', ready, stored, time),
      conditionFrom('Contested', contention(progress), stored, time),
    ],
    targets: progress.targets,
    applied: progress.applied,
    pending: progress.pending,
    ...(problems.length > 0 && { problems }),
    ...(progress.heldKinds.size > 0 && { heldKinds: [...progress.heldKinds].sort() }),
    ...(waves.current.length > 0 && hasWritesLeft && { waves: waves.current }),
    ...(tracking.entries.length > 0 && { tracked: tracking.entries }),
    ...(deadline && { deadline: formatTime(wholeSecond(deadline)) }),
    ...(released && { released }),
    ...(stored.status?.wokenAt && { wokenAt: stored.status.wokenAt }),
  };
  return {
    status,
    children: [],
    wakeAt: wakeTimes.length > 0 ? wakeTimes.reduce((a, b) => Math.min(a, b)) : undefined,
    ...(deleted && { finalized: !progress.hasUnreadableKind && progress.heldKinds.size === 0 && !isWaiting }),
  };
}

/** For a sync that learnt nothing new: the stored status, with a new `Ready` condition if one is given. */
export function unchangedPlan(
  parent: Resource<unknown, OverrideStatus>,
  now: number,
  wakeAt: number | undefined,
  ready?: Verdict,
): Plan<OverrideStatus> {
  const status = { ...parent.status };
  if (ready) {
    const others = status.conditions?.filter(({ type }) => type !== 'Ready') ?? [];
    status.conditions = [conditionFrom('Ready', ready, parent, () => formatTime(wholeSecond(now))), ...others];
  }
  return { status, children: [], wakeAt, decisions: [] };
}
