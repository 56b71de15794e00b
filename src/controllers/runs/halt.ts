/** Pauses and suspensions of a whole schedule. */
import type { Halt } from './rules.ts';
import { halted, passOver } from './slots.ts';
import type { State } from './state.ts';
import { isValid, type Sync } from './sync.ts';

/** Why the schedule skips its slots now, if it does. */
export function haltOf({ failures = 0 }: State, { timing: { halt }, rules }: Sync): Halt | undefined {
  const hasFailedTooOften = failures >= (rules?.pauseAfterFailures ?? Number.POSITIVE_INFINITY);
  if (!hasFailedTooOften || (halt && halt.level !== 'Paused')) return halt;
  return { level: 'Stopped', cause: 'the schedule was paused' };
}

/** Whether no run at all may start. Under `Paused`, a `run-now`, a backfill and a retry still may. */
export const isStopped = (state: State, sync: Sync): boolean => (haltOf(state, sync)?.level ?? 'Paused') !== 'Paused';

/** `pauseAfterFailures` starts counting again when the spec or its template changes. */
export function resetFailures(state: State, { rules }: Sync): State {
  const hasChanged = rules && state.failures && state.failureHash !== rules.fingerprint();
  return hasChanged ? { ...state, failures: undefined, failureHash: undefined } : state;
}

/** A resume counts from the sync that sees it, so the slots before that sync are skipped, except an open window. */
export function trackHalt(state: State, sync: Sync): State {
  if (haltOf(state, sync)) return { ...state, held: true };
  if (!state.held || !isValid(sync)) return state;
  const { calendar } = sync.rules;
  const through = (calendar.openWindow(sync.now)?.start ?? sync.now) - 1;
  const resumed = passOver(state, sync, calendar, through, halted('the schedule was suspended or paused'));
  return { ...resumed, held: undefined };
}
