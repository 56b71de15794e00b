/** Turns due slots and `run-now` values into waiting runs. admit.ts decides which of them start. */
import { LIMITS } from '../../api/limits.ts';
import { APPEARANCE_TIMEOUT } from '../../api/planning.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { formatDuration } from '../../time/duration.ts';
import { hasCome, wholeSecond } from '../../time/instants.ts';
import { parametersOf, runNowOf } from './annotations.ts';
import { hasNoRun, moved, passedUntil } from './cursor.ts';
import { haltOf } from './halt.ts';
import { runName } from './run-names.ts';
import { runsLeft, skipReasonOf } from './skip-reasons.ts';
import { halted, missed, passOver, waitsForSlot } from './slots.ts';
import {
  findRun,
  isOver,
  isScheduled,
  isWaiting,
  nextIndex,
  type Queued,
  type State,
  slotOf,
  type Waiting,
  withRun,
  withTransition,
  withUsed,
} from './state.ts';
import type { Sync, ValidSync } from './sync.ts';

/** A sync this soon after a slot is on time: the timer of the slot itself, or the one that follows it after 30 s. */
const ON_TIME = 2 * APPEARANCE_TIMEOUT;

export function runForSlot(state: State, { rules: { calendar }, observed }: ValidSync, scheduledTime: number): Queued {
  const identity = { name: observed.nameOf(scheduledTime), scheduledTime, offset: calendar.offset };
  return { stage: 'Queued', ...identity, index: nextIndex(state), endTime: calendar.windowEnd(scheduledTime) };
}

/** After an edit of the stagger, an earlier slot's run may have this slot's time and name. That run then serves for both. */
function withSlotRun(state: State, run: Waiting): State {
  const namesake = findRun(state, run.name);
  const cursor = moved(state.cursor, slotOf(run), namesake && !isWaiting(namesake) ? 'started' : 'slot');
  return namesake ? { ...state, cursor } : withRun({ ...state, cursor }, run);
}

/**
 * Makes the stored request for the next slot a waiting run, if it is on time or has objects already. Otherwise
 * `enqueueSlot` finds that slot in the calendar, like any other that is late.
 */
export function takeNextRun(state: State, { now, observed, rules }: Sync): State {
  const { next } = state;
  if (next?.stage !== 'Requested') return state;
  const isOnTime = rules && next.scheduledTime <= now && now <= next.scheduledTime + ON_TIME;
  return isOnTime || observed.runs.has(next.name) ? withSlotRun({ ...state, next: undefined }, next) : state;
}

/** Enqueues the latest due slot. The earlier ones that have no run share one history entry. */
function enqueueSlot(state: State, sync: ValidSync): State {
  const { calendar } = sync.rules;
  const { cursor } = state;
  const slot = calendar.latest(sync.now);
  if (slot === undefined) return state;
  const isOpen = (calendar.windowEnd(slot) ?? 0) > sync.now;
  // `Immediately` still runs if the first version of the schedule was invalid.
  const countsBeforeEdit = isOpen || (slot === calendar.immediateSlot && cursor.slot === undefined);
  const isNew = slot - calendar.offset > (cursor.slot ?? -1) && (slot >= cursor.since || countsBeforeEdit);
  if (!isNew && !(isOpen && hasNoRun(cursor, calendar, slot))) return state;
  const run = runForSlot(state, sync, slot);
  // A window that was skipped, for example in an opt-out, is joined as soon as nothing forbids that any more.
  const isTaken = state.runs.some(waitsForSlot(slotOf(run)));
  const reason = isNew || isTaken ? undefined : skipReasonOf(state, sync, run);
  if (!isNew && (isTaken || (reason && !reason.refused))) return state;
  const halt = haltOf(state, sync);
  return withSlotRun(passOver(state, sync, calendar, slot - 1, halt && halted(halt.cause)), run);
}

/**
 * Under `catchUp: All`, enqueues the oldest missed slots that are within `scheduleWindow`, as many as can start now.
 * The cursor stays behind, so a sync costs the same however many are left. Undefined if there is nothing to catch up.
 */
function catchUp(before: State, sync: ValidSync): State | undefined {
  const { rules, now } = sync;
  const { calendar, policy } = rules;
  if (!rules.catchesUp || haltOf(before, sync)) return undefined;
  const oldest = (state: State): number | undefined => calendar.next(passedUntil(state.cursor, calendar));
  const first = oldest(before);
  if (!hasCome(first, now)) return undefined;
  const isLate = (run: Waiting): boolean =>
    run.delayedBy === 'Outage' || (run.stage === 'Requested' && isScheduled(run));
  const hasBacklog = before.behind || before.runs.filter(isWaiting).some(isLate);
  if (!hasBacklog && now - first <= ON_TIME && first === calendar.latest(now)) return undefined;
  const waiting = before.runs.filter(isWaiting).filter(isScheduled).length;
  const free = Math.min(LIMITS.concurrentRuns, rules.capacity) - before.runs.filter((run) => !isOver(run)).length;
  let room = Math.min(policy === 'Allow' ? free : 1 - waiting, runsLeft(before, sync) - waiting);
  if (room <= 0) return { ...before, behind: true };
  const window = calendar.scheduleWindow ?? 0;
  const tooLate = missed(`it was not started within the scheduleWindow of ${formatDuration(window)}`);
  let state = passOver(before, sync, calendar, now - window - 1, tooLate);
  for (let slot = oldest(state); hasCome(slot, now) && room-- > 0; slot = oldest(state)) {
    state = withSlotRun(state, { ...runForSlot(state, sync, slot), delayedBy: 'Outage' });
  }
  return { ...state, behind: hasCome(oldest(state), now) || undefined };
}

export function enqueueSlots(state: State, sync: ValidSync): State {
  const caughtUp = { ...state, behind: undefined };
  return runsLeft(state, sync) <= 0 ? caughtUp : (catchUp(state, sync) ?? enqueueSlot(caughtUp, sync));
}

/** Enqueues one extra run for a new value of the `run-now` annotation. */
export function enqueueRunNow(before: State, sync: ValidSync): State {
  const { rules, parent, now } = sync;
  const request = rules.takesRunNow ? runNowOf(parent) : undefined;
  if (!request || before.runNow === request.token || before.usedRunNows?.includes(request.token)) return before;
  const state = { ...before, runNow: request.token, usedRunNows: withUsed(before.usedRunNows, before.runNow) };
  const scheduledTime = wholeSecond(now);
  const name = runName(parent, scheduledTime, request);
  const run = { ...runForSlot(state, sync, scheduledTime), name, offset: 0, manual: true };
  const skip = (cause: string): State =>
    withTransition(state, run, { action: 'Skipped', message: `run-now did nothing, because ${cause}` });
  if (hasCome(rules.calendar.endTime, now)) return skip('the endTime has passed');
  if (findRun(state, name)) return skip('an earlier run had the same value');
  const variables = attempt(() => {
    const parameters = parametersOf(request.variables, 'variables');
    if (parameters) rules.blueprintWith?.(parameters, 'variables');
    return parameters;
  });
  return variables instanceof SpecError
    ? skip(`of a mistake in ${variables.message}`)
    : withRun(state, { ...run, variables });
}
