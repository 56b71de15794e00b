/** The phases of one sync, in their order. Every kind that has runs goes through them. */
import type { Decision } from '../api/planning.ts';
import { wholeSecond } from '../time/instants.ts';
import { admit } from './admit.ts';
import { advance } from './advance.ts';
import { dropCancelled, enqueueBackfill, followBackfill } from './backfill.ts';
import { hasReachedMaxCount } from './bars.ts';
import { passedUntil } from './cursor.ts';
import { enqueue } from './enqueue.ts';
import { rejoinInSight } from './healing.ts';
import { observe } from './observe.ts';
import { trackUnwatchedPods } from './pods.ts';
import { forgiveFailures, noteHold, reschedule } from './reschedule.ts';
import { release } from './retention.ts';
import { isWaiting, type State, type Transition } from './state.ts';
import { isValid, type Sync, type ValidSync } from './sync.ts';

/** Takes in what has happened, a window's rejoining included, and ends what is over. Nothing new is asked for. */
export function settled(stored: State, sync: Sync): State {
  const phases = [
    forgiveFailures,
    trackUnwatchedPods,
    followBackfill,
    rejoinInSight,
    observe,
    reschedule,
    advance,
    noteHold,
  ];
  return phases.reduce((state, phase) => phase(state, sync), stored);
}

/** Starts what is due. */
export function started(before: State, sync: Sync): State {
  if (!isValid(sync)) return before;
  return [enqueue, dropCancelled, admit, enqueueBackfill].reduce((state, phase) => phase(state, sync), before);
}

/** Lets go of what is no longer retained. Returns `stored` itself if the whole sync has changed nothing. */
export function concluded(stored: State, before: State, sync: Sync): State {
  const hasSlots = (valid: ValidSync): boolean =>
    !hasReachedMaxCount(before, valid) &&
    valid.rules.calendar.next(passedUntil(before.cursor, valid.rules.calendar)) !== undefined;
  const runFollows = !isValid(sync) || before.held || before.runs.some(isWaiting) || hasSlots(sync);
  const state = release(before, sync, runFollows);
  if (state.transitions.length === 0 && JSON.stringify(state) === JSON.stringify(stored)) return stored;
  const acted = Math.max(state.cursor.acted ?? 0, wholeSecond(sync.now));
  return { ...state, cursor: { ...state.cursor, acted } };
}

export function decisionOf({ action, subject, message, lateness, healthy }: Transition): Decision {
  return { action, subject, message, lateness, healthy };
}
