/** Builds `status.tracked`: the targets that an override has changed, and the waits for their Pods. */
import { formatPath } from '../../api/field-path.ts';
import { canonicalJson, digest } from '../../api/hash.ts';
import { OVERRIDE_LIMITS, type TargetProblem, type TrackedTarget } from '../../api/override.ts';
import type { RecordCopy } from '../../api/override-record.ts';
import { SpecError, someOf } from '../../api/problems.ts';
import { formatTime, instantOf, MINUTE, timeOf, wholeSecond } from '../../time/instants.ts';
import { DEFAULT_WAVE_TIMEOUT } from './compile.ts';
import { podDelayOf, unreadyPods } from './pod-progress.ts';
import { copyOf, entryOf } from './record-copy.ts';
import { groupKind } from './scalers.ts';
import type { Override, Snapshot } from './snapshot.ts';
import { holderOf, type Target } from './target.ts';
import type { TargetPlan } from './target-plan.ts';

/** A Pod can be missing for a moment, as when a quota still counts others that are terminating. */
const REFUSAL_TIMEOUT = MINUTE;

/** Something that has to happen to a target before the override has done its work. */
export interface Wait extends TargetProblem {
  since: number;
  /** When it becomes a problem. */
  deadline: number;
  /** Whether a deleted override waits for it until the deadline, even if no schedule would report the outcome. */
  required?: boolean;
}

export interface Tracking {
  entries: TrackedTarget[];
  waits: Wait[];
}

const STILL_RETAINED =
  'has not finished scaling down, so whenScaled stays Retain. It goes back to Delete once the extra Pods have stopped';

/** A hash of the overridden values on a target. It changes with them, even if another override's sync wrote them. */
export function revisionOf(override: { name: string }, target: Target): string | undefined {
  return (
    holderOf(target, override) &&
    digest(
      target.record?.fields.map(({ path, value }) => [path, value]),
      8,
    )
  );
}

function lostFields({ key }: Target, copy: RecordCopy | undefined, since: number): Wait | undefined {
  const paths = copy?.omitted?.filter(({ lost }) => lost).map(({ path }) => formatPath(path));
  if (!paths?.length) return undefined;
  const message = `its override record was removed, so the original of ${someOf(paths)} is lost. Set it again, for example with a deploy`;
  return { target: key, reason: 'RecordLost', message, since, deadline: since };
}

function trackTarget(
  override: Override,
  plan: TargetPlan,
  read: Snapshot,
  snapshot: Snapshot,
): [TrackedTarget, Wait?] | undefined {
  const { target } = plan;
  const before = read.targets.get(target.key) ?? target;
  const prior = entryOf(override, target);
  const revision = revisionOf(override, target);
  const hasMoved = revision !== (prior ? prior.revision : undefined) || revision !== revisionOf(override, before);
  if (!prior && !hasMoved) return undefined;

  const copy = copyOf(override, before, target);
  const unready = prior ? prior.unready : unreadyPods(before, read);
  const waitingSince = hasMoved ? undefined : instantOf(prior?.waitingSince);
  const since = waitingSince ?? wholeSecond(snapshot.now);
  const timeout = override.compiled instanceof SpecError ? DEFAULT_WAVE_TIMEOUT : override.compiled.waveTimeout;
  const isWaiting = hasMoved || waitingSince !== undefined;
  const delay = isWaiting ? podDelayOf(target, revision !== undefined, unready ?? 0, snapshot) : undefined;
  const refusedSince = delay?.refused ? (instantOf(prior?.refusedSince) ?? wholeSecond(snapshot.now)) : undefined;
  let wait = lostFields(target, copy, since);
  if (delay) {
    const deadline = Math.min(since + timeout, (refusedSince ?? Number.POSITIVE_INFINITY) + REFUSAL_TIMEOUT);
    wait ??= { target: delay.workload, reason: delay.reason, message: delay.message, since, deadline };
  } else if (plan.awaitsScaleDown && revision) {
    wait ??= {
      target: target.key,
      reason: 'PodsNotStopped',
      message: STILL_RETAINED,
      since,
      deadline: since + timeout,
    };
  }
  if (wait && plan.awaitsScaleDown && revision) wait.required = true;
  if (!copy && !wait) return undefined;
  const entry = {
    target: target.key,
    uid: target.live.metadata.uid,
    revision,
    copy: copy && canonicalJson(copy),
    unready,
    waitingSince: wait && formatTime(since),
    refusedSince: timeOf(refusedSince),
  };
  return [entry, wait];
}

/** `read` is the snapshot from before this sync's writes, and `snapshot` the one after them. */
export function track(override: Override, plans: TargetPlan[], read: Snapshot, snapshot: Snapshot): Tracking {
  const unreadable = [...snapshot.unreadable.keys()].map((kind) => `${groupKind(kind)}/`);
  const unseen = (override.stored.status?.tracked ?? []).filter(({ target }) =>
    unreadable.some((prefix) => target.startsWith(prefix)),
  );
  const tracking: Tracking = { entries: unseen, waits: [] };
  let bytes = JSON.stringify(unseen).length;
  for (const plan of plans.toSorted((one, other) => (one.target.key < other.target.key ? -1 : 1))) {
    const [entry, wait] = trackTarget(override, plan, read, snapshot) ?? [];
    const size = entry ? Buffer.byteLength(JSON.stringify(entry)) : 0;
    if (!entry || bytes + size > OVERRIDE_LIMITS.trackedBytes) continue;
    bytes += size;
    tracking.entries.push(entry);
    if (wait) tracking.waits.push(wait);
  }
  return tracking;
}
