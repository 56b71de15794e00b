/** Which waiting runs start, wait or are skipped. */
import { extended } from '../api/extended.ts';
import { LIMITS } from '../api/limits.ts';
import { someOf } from '../api/problems.ts';
import { wholeSecond } from '../time/instants.ts';
import { endAsPlanned, lengthen, newestWindow, withEnds } from './advance.ts';
import { barOf } from './bars.ts';
import { complete, rejoin } from './healing.ts';
import { isOpenEnded } from './progress.ts';
import { wasAskedFor } from './reschedule.ts';
import {
  identityOf,
  isOver,
  isRunning,
  isScheduled,
  isWaiting,
  isWindow,
  nextIndex,
  noted,
  type Queued,
  type Run,
  type Running,
  type State,
  type Waiting,
  withoutRun,
  withRun,
} from './state.ts';
import type { ValidSync } from './sync.ts';
import { finish, giveUp, start, takeSlot } from './transitions.ts';
import { freeNames, keysToCreate, rivalsOf, runAhead, unfinishedWork, waitOf } from './waits.ts';

function request(state: State, sync: ValidSync, waiting: Waiting): State {
  if (waiting.stage === 'Requested' && keysToCreate(state, sync, waiting).length > 0) return state;
  const { now } = sync;
  const { scheduledTime } = waiting;
  const requestTime =
    isScheduled(waiting) && wasAskedFor(sync, scheduledTime)
      ? scheduledTime
      : Math.max(scheduledTime, wholeSecond(now));
  const run = extended(identityOf(waiting), { index: nextIndex(withoutRun(state, waiting)), requestTime });
  const keys = keysToCreate(state, sync, run);
  const lateness = waiting.backfill || waiting.attempt ? undefined : now - Math.max(scheduledTime, state.cursor.since);
  const asked = noted(state, run, 'Requested', `asked for ${someOf(keys) || 'nothing new'}`, { lateness });
  if (keys.length > 0) return withRun(asked, { stage: 'Requested', delayedBy: waiting.delayedBy, ...run });
  const running: Running = { ...run, stage: 'Running', startTime: requestTime, objects: [...sync.render(run).keys()] };
  return start(asked, sync, withEnds(asked, sync, running));
}

/** Applies the concurrency policy to one run. */
function decide(before: State, sync: ValidSync, run: Waiting): State {
  const { rules } = sync;
  const { policy } = rules;
  const ahead = runAhead(before, sync, run);
  // No slot is skipped or overtaken for a backfill's run.
  const isFilling = (other: Run): boolean =>
    Boolean(other.backfill) && (isRunning(other) || other.stage === 'Requested');
  if (ahead && !run.backfill && before.runs.some(isFilling)) return withRun(before, { ...run, delayedBy: 'Backfill' });
  const isEarly = run.stage === 'Queued' && (run.dueTime ?? 0) > sync.now;
  if (ahead || isEarly) return before;
  let state = before;
  const refuse = (message: string): State =>
    giveUp(state, sync, run, { action: 'Skipped', message, healthy: false, refused: true });
  const window = policy === 'Extend' && isWindow(run) && !run.attempt && newestWindow(state);
  if (window) {
    state = withoutRun(state, run);
    if (!run.manual) state = takeSlot(state, run.scheduledTime, run.offset);
    return lengthen(state, sync, { ...window, manual: window.manual && run.manual }, run.endTime as number);
  }
  const rivals = rivalsOf(state, sync, run);
  const unfinished = rivals.find((rival) => !isRunning(rival) || !isOpenEnded(state, sync, rival));
  const waitsItsTurn = run.delayedBy || run.attempt || run.backfill;
  if (unfinished && (waitsItsTurn || policy === 'Queue')) return state;
  if (unfinished && policy !== 'Replace') {
    return refuse(`${unfinished.name} was unfinished, and concurrencyPolicy is ${policy}`);
  }
  for (const rival of rivals) {
    const message = `${run.name} took its place`;
    if (!isRunning(rival)) state = giveUp(state, sync, rival, { action: 'Replaced', message });
    else if (unfinished) state = finish(state, sync, rival, { outcome: 'Replaced', message });
    else state = endAsPlanned(state, sync, rival, message);
  }
  if (run.stage === 'Queued' && !run.backfill && !run.attempt) {
    const live = state.runs.filter((other) =>
      isOver(other) ? other.retained : other.stage !== 'Queued' && !other.backfill,
    );
    const excess =
      live.filter((other) => !isOver(other)).length >= LIMITS.concurrentRuns
        ? `${LIMITS.concurrentRuns} runs were unfinished, which is the limit`
        : live.length >= rules.capacity &&
          `${rules.capacity} runs still had objects, which is the limit for runs of this size`;
    if (excess) return waitsItsTurn ? state : refuse(excess);
  }
  // The start of this run would delete that work in any case, unless `retention` keeps it.
  const { failedRuns, successfulRuns } = rules.retention;
  const work = policy === 'Replace' || failedRuns + successfulRuns === 0 ? unfinishedWork(state, sync) : [];
  state = freeNames(state, sync, [...keysToCreate(state, sync, run), ...(policy === 'Allow' ? [] : work)]);
  return waitOf(state, sync, run) ? state : request(state, sync, run);
}

/** Skips the oldest of the runs that wait, past the limit of the queue. */
function trimQueue(before: State, sync: ValidSync): State {
  const { policy, maxQueued = 1 } = sync.rules;
  const skip =
    (most: number, message: string, counts: (run: Queued) => boolean) =>
    (state: State): State =>
      state.runs
        .filter((run): run is Queued => run.stage === 'Queued' && !run.attempt && !run.backfill && counts(run))
        .slice(0, -most)
        .reduce(
          (rest, run) => giveUp(rest, sync, run, { action: 'Skipped', message, healthy: false, refused: true }),
          state,
        );
  const slots = skip(
    maxQueued,
    `the queue was full: maxQueued is ${maxQueued}`,
    (run) => policy === 'Queue' && !run.manual && !run.delayedBy,
  );
  const all = skip(LIMITS.queuedRuns, `${LIMITS.queuedRuns} runs were waiting, which is the limit`, () => true);
  return all(slots(before));
}

export function admit(before: State, sync: ValidSync): State {
  let state = before;
  for (const run of state.runs.filter(isWaiting)) {
    const bar = barOf(state, sync, run);
    if (bar) state = giveUp(state, sync, run, bar);
  }
  for (const { name } of state.runs.filter(isWaiting)) {
    // An earlier decision may have taken it out.
    const run = state.runs.find((other) => other.name === name);
    if (run && isWaiting(run)) state = decide(state, sync, run);
  }
  state = rejoin(trimQueue(state, sync), sync);
  for (const run of state.runs.filter(isRunning)) if (run.awaited) state = complete(state, sync, run);
  return state;
}
