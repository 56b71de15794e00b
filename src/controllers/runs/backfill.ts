/** A backfill runs a range of past slots. It keeps its own position, so the status lists only the runs under way. */
import { digest } from '../../api/hash.ts';
import { LIMITS } from '../../api/limits.ts';
import { BACKFILL_ANNOTATION } from '../../api/markers.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { attempt, clip, SpecError } from '../../api/problems.ts';
import type { Calendar } from '../../time/calendar.ts';
import { formatTime, hasCome } from '../../time/instants.ts';
import { type BackfillRequest, parseBackfill, parseJson } from './annotations.ts';
import { isStopped } from './halt.ts';
import { countForBackfill, giveUp } from './outcomes.ts';
import type { Rules } from './rules.ts';
import { backfillToken, isRerun, runName } from './run-names.ts';
import {
  type Backfill,
  findRun,
  isOver,
  isWaiting,
  nextIndex,
  type State,
  withoutRun,
  withRun,
  withTransition,
  withUsed,
} from './state.ts';
import type { ValidSync } from './sync.ts';

/** The slot after `after`, up to `to`. None of the three includes the stagger. */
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

/** Counting costs one search for each slot and cron expression, so a schedule with many expressions needs several syncs. */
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

/** After an edit of the schedule, the rest of the range may have other slots, so they are counted again. */
export function recounted({ backfill, runs }: State): Backfill | undefined {
  if (backfill?.phase !== 'Running') return backfill;
  const underWay = runs.filter((run) => run.backfill === backfillToken(backfill.id) && !isOver(run)).length;
  const total = backfill.succeeded + backfill.failed + underWay;
  return { ...backfill, total, countedTime: backfill.slotTime ?? backfill.fromTime - 1 };
}

/** Takes out of the queue what is left of a backfill that was cancelled or replaced. */
function dropCancelled(before: State, sync: ValidSync): State {
  const token = before.backfill?.phase === 'Running' && backfillToken(before.backfill.id);
  const cancelled = before.runs
    .filter(isWaiting)
    .filter((run) => run.backfill && run.backfill !== token && !isRerun(run));
  return cancelled.reduce((state, run) => {
    // A slot that has never been requested has not failed.
    if (run.stage === 'Queued' && !run.attempt) return withoutRun(state, run);
    return giveUp(state, sync, run, { action: 'Skipped', message: 'its backfill was cancelled' });
  }, before);
}

/** Enqueues the slots that `maxParallel` has room for, and completes the backfill after the last. */
export function enqueueBackfill(before: State, sync: ValidSync): State {
  const { parent, rules, now } = sync;
  const { calendar, capacity, retention } = rules;
  const room = Math.max(1, capacity - retention.successfulRuns - retention.failedRuns - 2);
  let state = dropCancelled(before, sync);
  while (!state.backfillRefusal && state.backfill?.phase === 'Running' && state.backfill.countedTime === undefined) {
    const { backfill } = state;
    const { id, variables, maxParallel = 1, fromTime, toTime } = backfill;
    const token = backfillToken(id);
    const underWay = state.runs.filter((run) => run.backfill === token && !isOver(run)).length;
    const canRun = !calendar.windowed && !hasCome(calendar.endTime, now);
    const slotTime = canRun ? backfillSlot(calendar, backfill.slotTime ?? fromTime - 1, toTime) : undefined;
    if (slotTime === undefined && underWay === 0) {
      // A recount misses a run that had no record at the time, and was adopted afterwards.
      const total = Math.max(backfill.total, backfill.succeeded + backfill.failed);
      const failures =
        backfill.failed > 0 ? `, and ${backfill.failed} failed; \`cronresource rerun --failed\` runs them again` : '';
      const message = `${backfill.succeeded} of ${total} slots succeeded${failures}`;
      const action = failures ? 'BackfillFailed' : 'Backfilled';
      const done: State = { ...state, backfill: { ...backfill, total, phase: 'Completed' } };
      return withTransition(done, { name: id, scheduledTime: toTime }, { action, message });
    }
    if (slotTime === undefined || isStopped(state, sync)) break;
    const [scheduledTime, offset] = [slotTime + calendar.offset, calendar.offset];
    const name = runName(parent, scheduledTime, { backfill: token }, offset);
    // If the status that enqueued this slot was lost, the slot's objects have been adopted.
    const adopted = findRun(state, name);
    if (!adopted && underWay >= Math.min(maxParallel, room)) break;
    state = { ...state, backfill: { ...backfill, slotTime } };
    if (adopted && isOver(adopted)) state = countForBackfill(state, adopted, adopted.outcome === 'Succeeded');
    const index = nextIndex(state);
    if (!adopted)
      state = withRun(state, { stage: 'Queued', name, scheduledTime, offset, index, backfill: token, variables });
  }
  return state;
}

/** A restored parent may have run all of the backfill that it came with, and nothing says how much. */
export function refusalAfterRestore({ metadata }: KubeObject): State['backfillRefusal'] {
  const value = metadata.annotations?.[BACKFILL_ANNOTATION]?.trim();
  const message =
    'The annotation came back with a restore, so the backfill may have run already. To run it, set the annotation again with a new id.';
  return value ? { hash: digest(value), message } : undefined;
}

const annotationOf = ({ parent, rules }: ValidSync): string | undefined =>
  rules.takesRunNow ? parent.metadata.annotations?.[BACKFILL_ANNOTATION]?.trim() : undefined;

/** Starts, cancels or refuses a backfill as its annotation says. A wrong value does not hold up the schedule itself. */
export function followBackfill(state: State, sync: ValidSync): State {
  const value = annotationOf(sync);
  if (!value) {
    const backfill =
      state.backfill?.phase === 'Running' ? { ...state.backfill, phase: 'Cancelled' as const } : state.backfill;
    return { ...state, backfill, backfillRefusal: undefined };
  }
  // A refusal lasts until the value changes. Otherwise a range that was in the future would start by itself one day.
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
  // A backfill that was refused while it was being counted has run nothing, so its id may be used with another range.
  const backfill = state.backfill?.countedTime === undefined || state.backfill.slotTime ? state.backfill : undefined;
  const refused = { ...state, backfill, backfillRefusal: { id, hash, message: result.message } };
  const transition = { action: 'BackfillRefused', message: 'see status.backfill.message' };
  return withTransition(refused, { name: id ?? '', scheduledTime: 0 }, transition);
}
