/** A backfill: a second cursor, over a range of past slots. Only the runs under way are listed, however long the range. */
import { digest } from '../api/hash.ts';
import { LIMITS } from '../api/limits.ts';
import { BACKFILL_ANNOTATION } from '../api/markers.ts';
import { type KubeObject, valueAt } from '../api/objects.ts';
import { attempt, clip, SpecError } from '../api/problems.ts';
import type { Calendar } from '../time/calendar.ts';
import { formatTime, hasCome } from '../time/instants.ts';
import { type BackfillRequest, parseBackfill, parseJson } from './annotations.ts';
import { perishables } from './keep.ts';
import type { Rules } from './rules.ts';
import { backfillToken, runName } from './run-names.ts';
import {
  type Backfill,
  isOver,
  isWaiting,
  nextIndex,
  noted,
  type Queued,
  type State,
  type Waiting,
  withoutRun,
  withRun,
  withUsed,
} from './state.ts';
import { isValid, type Sync, type ValidSync } from './sync.ts';
import { type Bar, giveUp, isStopped } from './transitions.ts';

/** The slot after a nominal one, up to `to`, and nominal too. */
export function backfillSlot(calendar: Calendar, after: number, to: number): number | undefined {
  const slot = calendar.withPast.next(after + calendar.offset);
  return slot === undefined || slot - calendar.offset > to ? undefined : slot - calendar.offset;
}

/** Throws a SpecError if these rules cannot carry out the request at this time. The slots are counted later. */
export function checkBackfill({ from, to, variables }: BackfillRequest, rules: Rules, now: number): void {
  const { calendar } = rules;
  const refuse = (problem: string): never => {
    throw new SpecError(BACKFILL_ANNOTATION, problem);
  };
  if (calendar.windowed) refuse('the schedule has windows, and those of the past are closed');
  if (hasCome(calendar.endTime, now)) refuse('the endTime has passed');
  if (!rules.canFinish) refuse('the runs have no way to finish; they need a Job, a Pod or completionCriteria.selector');
  const future = backfillSlot(calendar, Math.max(from - 1, now - calendar.offset), to);
  if (future !== undefined) refuse(`the slot of ${formatTime(future + calendar.offset)} is in the future`);
  if (backfillSlot(calendar, from - 1, to) === undefined) refuse('the schedule has no slot in that range');
  if (variables) rules.blueprintWith?.(variables, `${BACKFILL_ANNOTATION}.variables`);
}

type Count = Pick<Backfill, 'total' | 'countedTime' | 'toTime'>;

/** Counts up to `budget` more slots. `countedTime` is undefined once there are no more. Throws a SpecError. */
export function countSlots(calendar: Calendar, before: Count, budget = Number.POSITIVE_INFINITY): Count {
  let { countedTime: slot, total } = before;
  while (slot !== undefined && total < before.total + budget && total <= LIMITS.backfillSlots) {
    slot = backfillSlot(calendar, slot, before.toTime);
    if (slot !== undefined) total++;
  }
  if (total > LIMITS.backfillSlots) {
    throw new SpecError(
      BACKFILL_ANNOTATION,
      `it has over ${LIMITS.backfillSlots.toLocaleString('en')} slots; split it`,
    );
  }
  return { total, countedTime: slot, toTime: before.toTime };
}

/** Each expression of the schedule is searched for each slot, so with many the count takes several syncs. */
function counted(backfill: Backfill, { rules, parent }: ValidSync): Backfill {
  const crons = valueAt(parent.spec, ['schedule', 'crons']);
  const budget = (LIMITS.backfillSlots + 1) / (Array.isArray(crons) ? crons.length : 1);
  return { ...backfill, ...countSlots(rules.calendar, backfill, budget) };
}

/** The backfill that a request is for: the one on record, if it has the same `id`. Throws a SpecError. */
function accepted({ backfill }: State, sync: ValidSync, request: BackfillRequest): Backfill {
  const { id, from, to, variables } = request;
  const terms = { variables, maxParallel: request.maxParallel > 1 ? request.maxParallel : undefined };
  if (backfill?.id === id) {
    if (backfill.phase !== 'Running') return backfill;
    if (variables) sync.rules.blueprintWith?.(variables, `${BACKFILL_ANNOTATION}.variables`);
    return counted({ ...backfill, ...terms }, sync);
  }
  checkBackfill(request, sync.rules, sync.now);
  const range = { fromTime: from, toTime: to, countedTime: from - 1 };
  return counted({ id, phase: 'Running', ...range, ...terms, total: 0, succeeded: 0, failed: 0 }, sync);
}

/** After an edit of the schedule, what is left of the range has other slots, which are counted again. */
export function recounted({ backfill, runs }: State): Backfill | undefined {
  if (backfill?.phase !== 'Running') return backfill;
  const underWay = runs.filter((run) => run.backfill === backfillToken(backfill.id) && !isOver(run)).length;
  const total = backfill.succeeded + backfill.failed + underWay;
  return { ...backfill, total, countedTime: backfill.slotTime ?? backfill.fromTime - 1 };
}

/** The next slot of the backfill on record that has not been enqueued. */
export function nextBackfillSlot({ backfill }: State, calendar: Calendar): number | undefined {
  if (backfill?.phase !== 'Running') return undefined;
  return backfillSlot(calendar, backfill.slotTime ?? backfill.fromTime - 1, backfill.toTime);
}

/**
 * Enqueues the slots that there is room for. This comes after `admit`, so that each is on record before it is asked for.
 * Were two asked for unrecorded, and only the second made, the cursor would pass over the first.
 */
export function enqueueBackfill(before: State, sync: ValidSync): State {
  if (before.backfillRefusal || before.backfill?.phase !== 'Running') return before;
  const { parent, rules, now } = sync;
  const { calendar, capacity, retention } = rules;
  const { id, variables, maxParallel = 1 } = before.backfill;
  const token = backfillToken(id);
  const most = Math.min(maxParallel, Math.max(1, capacity - retention.successfulRuns - retention.failedRuns - 2));
  let state = before;
  while (state.backfill?.phase === 'Running' && state.backfill.countedTime === undefined) {
    const { backfill } = state;
    const underWay = state.runs.filter((run) => run.backfill === token && !isOver(run)).length;
    const slotTime =
      calendar.windowed || hasCome(calendar.endTime, now) ? undefined : nextBackfillSlot(state, calendar);
    if (slotTime === undefined && underWay === 0) {
      const message = `${backfill.succeeded} of ${backfill.total} slots succeeded`;
      const done = { ...state, backfill: { ...backfill, phase: 'Completed' as const } };
      return noted(done, { name: id, scheduledTime: backfill.toTime }, 'Backfilled', message);
    }
    if (slotTime === undefined || underWay >= most || isStopped(state, sync)) break;
    const scheduledTime = slotTime + calendar.offset;
    const name = runName(parent, scheduledTime, { backfill: token }, calendar.offset);
    // An `id` may come again after another. The objects of its first time would pass for those of this one.
    const namesake = state.runs.find((other) => other.name === name);
    if (namesake && !isOver(namesake)) break;
    if (namesake && perishables(state, sync, namesake).length > 0)
      return withRun(state, { ...namesake, retained: false });
    // The range was in the past when it was accepted, but the stagger may have grown since.
    const dueTime = scheduledTime > now ? scheduledTime : undefined;
    const slot = { name, scheduledTime, offset: calendar.offset, dueTime };
    const run: Queued = { stage: 'Queued', ...slot, index: nextIndex(state), backfill: token, variables };
    state = { ...withRun(withoutRun(state, run), run), backfill: { ...backfill, slotTime } };
  }
  return state;
}

/** A restored parent may have run all of the backfill that it came with, and nothing says how much. */
export function refusalAfterRestore({ metadata }: KubeObject): State['backfillRefusal'] {
  const value = metadata.annotations?.[BACKFILL_ANNOTATION]?.trim();
  const message = 'It came back with a restore, and may have run already. To run any of it, set the annotation anew.';
  return value ? { hash: digest(value), message } : undefined;
}

const annotationOf = ({ parent, rules }: ValidSync): string | undefined =>
  rules.takesRunNow ? parent.metadata.annotations?.[BACKFILL_ANNOTATION]?.trim() : undefined;

/**
 * Follows the annotation. A wrong value holds up the backfill alone. This comes before `observe`: a sync of a stale
 * parent may have overwritten the status that accepted the backfill, whose runs must then be known as its own.
 */
export function followBackfill(state: State, sync: Sync): State {
  if (!isValid(sync)) return state;
  const value = annotationOf(sync);
  if (!value) {
    const backfill =
      state.backfill?.phase === 'Running' ? { ...state.backfill, phase: 'Cancelled' as const } : state.backfill;
    return { ...state, backfill, backfillRefusal: undefined };
  }
  // A refusal stands until the value changes. What reached into the future must not start by itself one day.
  const hash = digest(value);
  if (hash === state.backfillRefusal?.hash) return state;
  const result = attempt(() => {
    const request = parseBackfill(value, sync.rules.calendar.zone);
    // Git may apply an old annotation again. That neither runs its backfill again nor cancels the present one.
    const isUsed = state.usedBackfills?.includes(backfillToken(request.id));
    return isUsed ? state.backfill && counted(state.backfill, sync) : accepted(state, sync, request);
  });
  if (!(result instanceof SpecError)) {
    const replaced = state.backfill && state.backfill.id !== result?.id ? backfillToken(state.backfill.id) : undefined;
    const usedBackfills = withUsed(state.usedBackfills, replaced);
    return { ...state, backfill: result, backfillRefusal: undefined, usedBackfills };
  }
  const given = valueAt(parseJson(value), ['id']);
  const id = typeof given === 'string' ? clip(given, 63) : undefined;
  // One that was still being counted has run nothing, and may come again with another range.
  const backfill = state.backfill?.countedTime === undefined || state.backfill.slotTime ? state.backfill : undefined;
  const refused = { ...state, backfill, backfillRefusal: { id, hash, message: result.message } };
  return noted(refused, { name: id ?? '', scheduledTime: 0 }, 'BackfillRefused', 'see status.backfill.message');
}

/** Takes out of the queue what is left of a backfill that was cancelled or replaced. */
export function dropCancelled(state: State, sync: ValidSync): State {
  const token = state.backfill?.phase === 'Running' && backfillToken(state.backfill.id);
  const cancelled = state.runs.filter(isWaiting).filter((run) => run.backfill && run.backfill !== token);
  const bar: Bar = { action: 'Skipped', message: 'its backfill was cancelled' };
  // A slot that has not been asked for has not failed.
  const cancel = (rest: State, run: Waiting): State =>
    run.stage === 'Queued' && !run.attempt ? withoutRun(rest, run) : giveUp(rest, sync, run, bar);
  return cancelled.reduce(cancel, state);
}
