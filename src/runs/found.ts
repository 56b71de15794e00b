/** What the objects of a run mean when the status has no record of it. */
import { CREATED_AS_ANNOTATION } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import { MINUTE } from '../time/instants.ts';
import { runNowOf } from './annotations.ts';
import { nextBackfillSlot } from './backfill.ts';
import { isSlot, LARGEST_SKEW } from './cursor.ts';
import { perishables } from './keep.ts';
import type { ObservedRun } from './observed.ts';
import { backfillToken } from './run-names.ts';
import { isRunning, type Run, type State } from './state.ts';
import type { Sync } from './sync.ts';

/**
 * `New`        It has started, and the status is behind.
 * `Inherited`  It started before the status did: before a restore, or under a schedule that was removed.
 * `Forgotten`  It has been counted, and its record is gone.
 * `Misdated`   A hook whose clock was far ahead made it.
 */
export type Provenance = 'New' | 'Inherited' | 'Forgotten' | 'Misdated';

/** How far the clock of the replica that asked for an object may be ahead of ours. */
const CLOCK_SKEW = MINUTE;

/** Whether it is a slot that the backfill on record has still to reach. */
export function isOfBackfill({ backfill }: State, found: ObservedRun): boolean {
  if (backfill?.phase !== 'Running' || found.backfill !== backfillToken(backfill.id)) return false;
  return found.scheduledTime - (found.offset ?? 0) > (backfill.slotTime ?? -1);
}

/** Whether it is of the `run-now` value that the parent has now, and the status has not dealt with. */
const isAwaited = (stored: State, { parent }: Sync, { token }: ObservedRun): boolean =>
  token !== stored.runNow && token === runNowOf(parent)?.token;

function isUncounted(stored: State, state: State, sync: Sync, found: ObservedRun): boolean {
  const { timing, bornAt = 0 } = sync;
  const { scheduledTime, token, backfill, attempt, offset } = found;
  const nominal = scheduledTime - (offset ?? 0);
  if (attempt) {
    const isBefore = (run: Run): boolean => run.scheduledTime === scheduledTime && run.backfill === backfill;
    return state.runs.some((run) => isRunning(run) && isBefore(run) && (run.attempt ?? 1) === attempt - 1);
  }
  if (backfill) {
    return isOfBackfill(state, found) && nominal === (timing.calendar && nextBackfillSlot(state, timing.calendar));
  }
  // 0.1.0 did not put the stagger on the objects, so those that it may have counted are told by their time.
  const mayHideStagger = offset === undefined && scheduledTime >= bornAt;
  if (token === undefined) return nominal > ((mayHideStagger ? state.lastScheduleTime : state.cursor.started) ?? -1);
  // Of several values of `run-now` from one second, the first to be taken up says nothing of the others.
  return scheduledTime > (stored.manualTime ?? -1) || isAwaited(stored, sync, found);
}

/** Whether some sync could have asked for these objects. A made-up slot would move the cursor past real ones. */
function isPlausible(
  { cursor }: State,
  { now, timing, parent }: Sync,
  { scheduledTime, createdAt = scheduledTime, token, backfill }: ObservedRun,
): boolean {
  const { calendar } = timing;
  if (scheduledTime > now + CLOCK_SKEW) return false;
  const wasEdited = (parent.metadata.generation ?? 1) > 1 || calendar?.fingerprint !== undefined;
  if (token || backfill || !calendar || wasEdited || Math.min(scheduledTime, createdAt) <= cursor.since) return true;
  return isSlot(calendar, scheduledTime);
}

const isOurs = ({ metadata }: KubeObject): boolean => metadata.annotations?.[CREATED_AS_ANNOTATION] !== undefined;

/**
 * Undefined for objects that are to be left as they are. `stored` is the state that the request brought, and `state`
 * has the earlier runs that this sync has taken up.
 */
export function provenanceOf(stored: State, state: State, sync: Sync, found: ObservedRun): Provenance | undefined {
  const { scheduledTime, createdAt = scheduledTime, objects } = found;
  // A kept object goes on naming the run that made it.
  const isThere = perishables(stored, sync, found).length > 0;
  const ifThere = (provenance: Provenance): Provenance | undefined => (isThere ? provenance : undefined);
  // The API server's stamp on its objects tells, unless our clock has the run's time too and more than kept ones are left.
  const stamp = isThere ? Math.max(sync.now, createdAt) : createdAt;
  if (scheduledTime > stamp + LARGEST_SKEW && [...objects.values()].every(isOurs)) return ifThere('Misdated');
  if (!isPlausible(state, sync, found)) return undefined;
  // An invalid spec does not tell whether a backfill that is not on record is still to be accepted.
  if (found.backfill && !sync.rules && found.backfill !== (state.backfill && backfillToken(state.backfill.id)))
    return undefined;
  // One that is ahead of its backfill waits for its turn, so that no slot before it is passed over.
  if (!isUncounted(stored, state, sync, found)) return isOfBackfill(state, found) ? undefined : ifThere('Forgotten');
  if (scheduledTime < (sync.bornAt ?? 0)) return ifThere('Inherited');
  // A `run-now` that was asked for twice may have left a kept object with the later time.
  return found.token === undefined || isAwaited(stored, sync, found) ? 'New' : ifThere('New');
}
