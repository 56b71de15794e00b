/** Decides which waiting runs are requested, wait or are skipped, and stores the run of the next slot. */
import { LIMITS } from '../../api/limits.ts';
import { someOf } from '../../api/problems.ts';
import { slotRepeatedByRestore } from '../../template/restore.ts';
import { wholeSecond } from '../../time/instants.ts';
import { exemptionAt } from '../opt-outs/opt-outs.ts';
import { finishesByItself } from './criteria.ts';
import { passedUntil } from './cursor.ts';
import { endAsPlanned, lengthen, newestWindow, withEnds } from './ends.ts';
import { runForSlot } from './enqueue.ts';
import { haltOf } from './halt.ts';
import { start } from './observe.ts';
import { finish, giveUp, mayHaveObjects } from './outcomes.ts';
import { isOpenEnded, nextWave } from './progress.ts';
import { runsLeft, skipReasonOf } from './skip-reasons.ts';
import { refused, takeSlot } from './slots.ts';
import {
  findRun,
  identityOf,
  isActive,
  isOver,
  isRunning,
  isWaiting,
  isWindow,
  nextIndex,
  orNone,
  type Queued,
  type Requested,
  type Run,
  type Running,
  type State,
  type Waiting,
  withoutRun,
  withRun,
  withTransition,
} from './state.ts';
import type { ValidSync } from './sync.ts';
import { keysToCreate, runAhead, unfinishedRuns, unfinishedWork, waitOf } from './waits.ts';

/** Stops retaining the finished runs that have these objects. */
function releaseHoldersOf(state: State, { observed }: ValidSync, keys: string[]): State {
  const holders = new Set(keys.map((key) => observed.runOf(key)?.name));
  const runs = state.runs.map((run) => (isOver(run) && holders.has(run.name) ? { ...run, retained: false } : run));
  return { ...state, runs };
}

function requested(sync: ValidSync, run: Waiting, requestTime: number): Requested {
  return {
    ...identityOf(run),
    stage: 'Requested',
    delayedBy: run.delayedBy,
    requestTime,
    objects: [...sync.render(run).keys()],
  };
}

const queuedAgain = (run: Requested): Queued => ({ ...identityOf(run), stage: 'Queued', delayedBy: run.delayedBy });

/** A run that creates nothing, because all its objects are kept ones that exist, has no object to wait for. */
function startIfComplete(state: State, sync: ValidSync, run: Requested): State {
  if (keysToCreate(state, sync, run).length > 0 || skipReasonOf(state, sync, run)) return state;
  const running: Running = { ...identityOf(run), stage: 'Running', startTime: run.requestTime, objects: run.objects };
  return start(state, sync, withEnds(state, sync, running));
}

function request(state: State, sync: ValidSync, waiting: Waiting): State {
  const { now } = sync;
  const isRepeated = waiting.stage === 'Requested';
  const numbered = isRepeated ? waiting : { ...waiting, index: nextIndex(state) };
  const run = requested(sync, numbered, isRepeated ? waiting.requestTime : wholeSecond(now));
  if (isRepeated) return startIfComplete(withRun(state, run), sync, run);
  const message = `asked for ${someOf(keysToCreate(state, sync, run)) || 'nothing new'}`;
  const lateness = run.backfill || run.attempt ? undefined : now - Math.max(run.scheduledTime, state.cursor.since);
  return startIfComplete(
    withTransition(withRun(state, run), run, { action: 'Requested', message, lateness }),
    sync,
    run,
  );
}

/** Why no further run can start, if a limit has been reached. */
function limitReached({ runs }: State, { rules }: ValidSync): string | undefined {
  const live = runs.filter((run) => (isOver(run) ? run.retained : run.stage !== 'Queued' && !run.backfill));
  if (live.filter((run) => !isOver(run)).length >= LIMITS.concurrentRuns) {
    return `${LIMITS.concurrentRuns} runs were unfinished, which is the limit`;
  }
  return live.length >= rules.capacity
    ? `${rules.capacity} runs still had objects, which is the limit for runs of this size`
    : undefined;
}

/** Applies the concurrency policy to one run. */
function decide(before: State, sync: ValidSync, run: Waiting): State {
  const { policy, retention } = sync.rules;
  const ahead = runAhead(before, sync, run);
  const isBackfilling = (other: Run): boolean =>
    Boolean(other.backfill) && (isRunning(other) || other.stage === 'Requested');
  // No slot is skipped or overtaken because of a backfill.
  if (ahead && !run.backfill && before.runs.some(isBackfilling))
    return withRun(before, { ...run, delayedBy: 'Backfill' });
  if (ahead || Math.max(run.scheduledTime, run.stage === 'Queued' ? (run.dueTime ?? 0) : 0) > sync.now) return before;
  let state = before;
  const window = policy === 'Extend' && isWindow(run) && !run.attempt && newestWindow(state);
  if (window) {
    state = run.manual ? withoutRun(state, run) : takeSlot(withoutRun(state, run), run);
    return lengthen(state, sync, { ...window, manual: window.manual && run.manual }, run.endTime as number);
  }
  const others = unfinishedRuns(state, sync, run);
  const busy = others.find((other) => !isRunning(other) || !isOpenEnded(state, sync, other));
  const waitsItsTurn = run.delayedBy || run.attempt || run.backfill;
  if (busy && (waitsItsTurn || policy === 'Queue')) return state;
  if (busy && policy !== 'Replace') {
    return giveUp(state, sync, run, refused(`${busy.name} was unfinished, and concurrencyPolicy is ${policy}`));
  }
  // Each kind has its own cache, so the other run's ConfigMap can appear before its Job. If that run were replaced now,
  // only the ConfigMap would be deleted, and the Job would go on beside the new run.
  if (others.some((other) => mayHaveObjects(other, sync.now))) return state;
  for (const other of others) {
    const message = `${run.name} took its place`;
    if (!isRunning(other)) state = giveUp(state, sync, other, { action: 'Replaced', message });
    else if (busy) state = finish(state, sync, other, { outcome: 'Replaced', message });
    else state = endAsPlanned(state, sync, other, message);
  }
  const limit = run.stage === 'Queued' && !run.backfill && !run.attempt && limitReached(state, sync);
  if (limit) return waitsItsTurn ? state : giveUp(state, sync, run, refused(limit));
  // The start of this run would delete the unfinished Jobs of a failed run anyway, unless `retention` keeps them.
  const stopsWork =
    policy === 'Replace' || (policy !== 'Allow' && retention.failedRuns + retention.successfulRuns === 0);
  state = releaseHoldersOf(state, sync, [
    ...keysToCreate(state, sync, run),
    ...(stopsWork ? unfinishedWork(state, sync) : []),
  ]);
  return waitOf(state, sync, run) ? state : request(state, sync, run);
}

/** Skips the oldest of the waiting runs that `counts` picks, until `most` are left. */
function trimQueue(
  before: State,
  sync: ValidSync,
  most: number,
  message: string,
  counts: (run: Queued) => boolean,
): State {
  return before.runs
    .filter((run): run is Queued => run.stage === 'Queued' && !run.attempt && !run.backfill && counts(run))
    .slice(0, -most)
    .reduce((state, run) => giveUp(state, sync, run, refused(message)), before);
}

/** Asks for the next wave of a running run, and for the objects that a window has lost, from the present template. */
function requestAwaited(state: State, sync: ValidSync, before: Running): State {
  const planned = sync.render(before);
  const dropped = new Set(before.awaited?.filter((key) => !planned.has(key) && planned.size > 0));
  const run = { ...before, objects: before.objects.filter((key) => !dropped.has(key)) };
  run.awaited = orNone(run.awaited?.filter((key) => !dropped.has(key)) ?? []);
  // If the template no longer has any object of a window, the window gets the new ones and does not stay empty.
  if (run.objects.length === 0 && isWindow(run)) {
    run.objects = [...planned.keys()];
    // A window that was reopened while its template was missing has had its Jobs already.
    if (before.objects.length === 0) run.finished = orNone(run.objects.filter(finishesByItself).sort());
    run.awaited = orNone(run.objects.filter((key) => !run.finished?.includes(key)));
  }
  const due = [...nextWave(sync, run).objects.keys()];
  const freed = releaseHoldersOf(state, sync, due);
  if (due.length === 0 || waitOf(freed, sync, run)) return withRun(freed, { ...run, requestTime: undefined });
  if (run.requestTime !== undefined) return withRun(freed, run);
  const transition = { action: isWindow(run) ? 'Healing' : 'Continued', message: `asked for ${someOf(due)}` };
  return withTransition(withRun(freed, { ...run, requestTime: wholeSecond(sync.now) }), run, transition);
}

export function admit(before: State, sync: ValidSync): State {
  const { policy, maxQueued = 1 } = sync.rules;
  let state = before;
  for (const run of state.runs.filter(isWaiting)) {
    const reason = skipReasonOf(state, sync, run);
    if (reason) state = giveUp(state, sync, run, reason);
  }
  for (const { name } of state.runs.filter(isWaiting)) {
    // The decision on an earlier run may have removed this one.
    const run = findRun(state, name);
    if (run?.stage === 'Requested' && waitOf(state, sync, run)) state = withRun(state, queuedAgain(run));
    else if (run?.stage === 'Requested' && mayHaveObjects(run, sync.now)) state = startIfComplete(state, sync, run);
    else if (run && isWaiting(run)) state = decide(state, sync, run);
  }
  const isInQueue = (run: Queued): boolean => policy === 'Queue' && !run.manual && !run.delayedBy;
  state = trimQueue(state, sync, maxQueued, `the queue was full: maxQueued is ${maxQueued}`, isInQueue);
  state = trimQueue(
    state,
    sync,
    LIMITS.queuedRuns,
    `${LIMITS.queuedRuns} runs were waiting, which is the limit`,
    () => true,
  );
  return state.runs
    .filter(isActive)
    .reduce((rest, run) => (run.awaited || run.objects.length === 0 ? requestAwaited(rest, sync, run) : rest), state);
}

/**
 * Stores the run of the next slot. If nothing stands in its way, it is stored as requested, and the sync at its time
 * creates its objects at once. Otherwise that sync decides on it, and the objects follow one status write later.
 */
export function planNextRun(state: State, sync: ValidSync): State {
  const { calendar } = sync.rules;
  const hasNext = !haltOf(state, sync) && runsLeft(state, sync) > 0;
  const slot = hasNext ? calendar.next(Math.max(sync.now, passedUntil(state.cursor, calendar))) : undefined;
  if (slot === undefined) return { ...state, next: undefined };
  const run = runForSlot(state, sync, slot);
  const isBlocked =
    state.behind ||
    state.runs.some(isWaiting) ||
    exemptionAt(sync.exemptions, slot) ||
    slot === slotRepeatedByRestore(sync.parent, calendar) ||
    limitReached(state, sync) ||
    waitOf(state, sync, run);
  return { ...state, next: isBlocked ? run : requested(sync, run, slot) };
}
