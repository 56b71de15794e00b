/** Which slots and requests become runs. Whether they start is for `admit` to say. */
import { LIMITS } from '../api/limits.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { formatDuration } from '../time/duration.ts';
import { hasCome, wholeSecond } from '../time/instants.ts';
import { parametersOf, runNowOf } from './annotations.ts';
import { barOf, hasReachedMaxCount, runsLeft } from './bars.ts';
import { isUnmet, isUntaken, moved, passedUntil } from './cursor.ts';
import { wasAskedFor } from './reschedule.ts';
import { runName } from './run-names.ts';
import {
  hasStarted,
  isGivenUp,
  isOver,
  isScheduled,
  isWaiting,
  nextIndex,
  noted,
  type Queued,
  type Run,
  type State,
  withoutRun,
  withRun,
  withUsed,
} from './state.ts';
import type { ValidSync } from './sync.ts';
import { missed, passOver } from './transitions.ts';

function queuedFor(state: State, { rules: { calendar }, observed }: ValidSync, slot: number): Queued {
  const identity = { name: observed.nameOf(slot), scheduledTime: slot, offset: calendar.offset };
  return { stage: 'Queued', ...identity, index: nextIndex(state), endTime: calendar.windowEnd(slot) };
}

const namesakeOf = ({ runs }: State, run: Queued): Run | undefined =>
  runs.find((other) => other.name === run.name && !isGivenUp(other));

/**
 * Deals with a slot. After an edit of the stagger, a run on record may have its instant. That run then has the slot, and
 * a window is rejoined for it. A run of a wrong clock has been given another time, and only takes up the name.
 */
function enqueued(before: State, run: Queued): State {
  const namesake = namesakeOf(before, run);
  const mark = namesake && hasStarted(namesake) ? 'started' : 'slot';
  const state = { ...before, cursor: moved(before.cursor, run.scheduledTime - run.offset, mark) };
  if (!namesake) return withRun(withoutRun(state, run), run);
  const hasSlot = namesake.scheduledTime === run.scheduledTime;
  return hasSlot ? state : noted(state, run, 'Skipped', 'an earlier run has its name');
}

/** The latest slot that is due. Earlier ones are never walked through, so an outage costs nothing. */
function enqueueSlot(before: State, sync: ValidSync): State {
  const { rules, now } = sync;
  const { calendar } = rules;
  const { cursor } = before;
  const { offset } = calendar;
  const slot = calendar.latest(now);
  // 0.1.0 recorded nothing while it was held. Those slots get their entry with the next change.
  const isDormant = before.held && cursor.acted === undefined;
  if (slot === undefined || isDormant || hasReachedMaxCount(before, sync)) return before;
  const endTime = calendar.windowEnd(slot);
  const isOpen = endTime !== undefined && endTime > now;
  const isNew = isUnmet(cursor, calendar, slot) || (isOpen && slot - offset > (cursor.slot ?? -1));
  if (!isNew && !(isOpen && isUntaken(cursor, calendar, slot))) return before;
  const run = queuedFor(before, sync, slot);
  if (!isNew && before.runs.some((other) => other.name === run.name && isWaiting(other))) return before;
  // A window that the cursor has passed is joined as soon as nothing bars it. Only a refusal for good is news.
  const bar = !isNew && barOf(before, sync, run);
  if (bar && !bar.refused) return before;
  return enqueued(passOver(before, sync, calendar, slot - 1), run);
}

/**
 * Under `catchUp: All`, the oldest slots that were missed within `scheduleWindow`: as many as may start, and no more.
 * The cursor stays behind, so a sync costs the same however many are left.
 */
function catchUp(before: State, sync: ValidSync): State | undefined {
  const { rules, now } = sync;
  const { calendar, policy } = rules;
  if (!rules.catchesUp || before.held || hasReachedMaxCount(before, sync)) return undefined;
  const oldest = (state: State): number | undefined => calendar.next(passedUntil(state.cursor, calendar));
  const first = oldest(before);
  const hasBacklog = before.runs.some((run) => isWaiting(run) && run.delayedBy === 'Outage');
  if (!hasCome(first, now) || (!hasBacklog && wasAskedFor(sync, first) && first === calendar.latest(now)))
    return undefined;
  const waiting = before.runs.filter(isWaiting).filter(isScheduled).length;
  const free = Math.min(LIMITS.concurrentRuns, rules.capacity) - before.runs.filter((run) => !isOver(run)).length;
  let room = Math.min(policy === 'Allow' ? free : 1 - waiting, runsLeft(before, sync) - waiting);
  if (room <= 0) return { ...before, behind: true };
  const window = calendar.scheduleWindow ?? 0;
  const tooLate = missed(`it was not started within the scheduleWindow of ${formatDuration(window)}`);
  let state = passOver(before, sync, calendar, now - window - 1, tooLate);
  for (let slot = oldest(state); hasCome(slot, now) && room > 0; slot = oldest(state)) {
    const run: Queued = { ...queuedFor(state, sync, slot), delayedBy: 'Outage' };
    if (!namesakeOf(state, run)) room--;
    state = enqueued(state, run);
  }
  return { ...state, behind: hasCome(oldest(state), now) || undefined };
}

/** One extra run for a new value of the `run-now` annotation. */
function enqueueRunNow(before: State, sync: ValidSync): State {
  const { rules, parent, now, observed } = sync;
  const request = rules.takesRunNow ? runNowOf(parent) : undefined;
  if (!request || before.runNow === request.token || before.runNow === request.wholeToken) return before;
  if (before.usedRunNows?.includes(request.token)) return before;
  const state = { ...before, runNow: request.token, usedRunNows: withUsed(before.usedRunNows, before.runNow) };
  // With a time before the last one's, it would pass for an old run.
  const scheduledTime = Math.max(wholeSecond(now), state.manualTime ?? 0);
  const name = runName(parent, scheduledTime, request);
  const endTime = rules.calendar.windowEnd(scheduledTime);
  const run: Queued = {
    stage: 'Queued',
    name,
    scheduledTime,
    offset: 0,
    index: nextIndex(state),
    manual: true,
    endTime,
  };
  const refuse = (cause: string): State => noted(state, run, 'Skipped', `run-now did nothing, because ${cause}`);
  const twin = state.runs.find((other) => other.name === name);
  if (hasCome(rules.calendar.endTime, now)) return refuse('the endTime has passed');
  if (observed.runs.has(name) || (twin && (!isOver(twin) || twin.retained))) {
    return refuse('an earlier run with this value still has objects');
  }
  const variables = attempt(() => {
    const parameters = parametersOf(request.variables, 'variables');
    if (parameters) rules.blueprintWith?.(parameters, 'variables');
    return parameters;
  });
  return variables instanceof SpecError
    ? refuse(`of a mistake in ${variables.message}`)
    : withRun(withoutRun(state, run), { ...run, variables });
}

export function enqueue(state: State, sync: ValidSync): State {
  return enqueueRunNow(catchUp(state, sync) ?? enqueueSlot({ ...state, behind: undefined }, sync), sync);
}
