/** Takes in what the children show: which runs have started, and how the running ones are doing. */
import { LIMITS } from '../../api/limits.ts';
import { APPEARANCE_TIMEOUT } from '../../api/planning.ts';
import { formatTime, MINUTE, wholeSecond } from '../../time/instants.ts';
import { finishesByItself } from './criteria.ts';
import { hasNoRun } from './cursor.ts';
import { deletableObjects, recordKept } from './keep.ts';
import type { ObservedRun } from './observed.ts';
import { countForBackfill, finish } from './outcomes.ts';
import { nextWave, tracked, verdictOf } from './progress.ts';
import { ownWindowEnd, takeSlot, waitsForSlot } from './slots.ts';
import {
  findRun,
  type Identity,
  identityOf,
  isRunning,
  isScheduled,
  isWaiting,
  isWindow,
  nextIndex,
  orNone,
  type Run,
  type Running,
  type State,
  slotOf,
  type Waiting,
  withoutRun,
  withRun,
  withTransition,
  withUsed,
} from './state.ts';
import type { Sync } from './sync.ts';

/** The most runs that one sync adopts. Its status write causes another sync, which adopts the next ones. */
const MOST_AT_ONCE = 50;

/** Adds a running run. Of all the runs that have started, only the last to start is not superseded. */
function withRunning(before: State, sync: Sync, run: Running): State {
  const others = withoutRun(before, run).runs;
  const superseded = others.some((other) => !isWaiting(other) && other.startTime > run.startTime) || undefined;
  const runs = others.map((other): Run => (superseded || isWaiting(other) ? other : { ...other, superseded: true }));
  const state = { ...before, runs };
  return withRun(state, tracked(state, sync, { ...run, superseded }));
}

/** Makes a run `Running`, and counts it unless it is a retry. */
export function start(before: State, sync: Sync, run: Running): State {
  let state = withRunning(before, sync, run);
  if (isScheduled(run)) state = takeSlot(state, run);
  else if (!run.attempt) state = { ...state, manualRunCount: (state.manualRunCount ?? 0) + 1 };
  if (!run.attempt) state = { ...state, runCount: state.runCount + 1 };
  return withTransition(state, run, { action: 'Started', message: 'its objects have appeared' });
}

/** The record of a run that is known from its objects alone. An absent Job may have run already, so none is created. */
function recovered(identity: Identity, { objects, createdAt = identity.scheduledTime }: ObservedRun): Running {
  const keys = [...objects.keys()];
  const finished = isWindow(identity) ? orNone(keys.filter(finishesByItself).sort()) : undefined;
  const startTime = Math.max(identity.scheduledTime, createdAt);
  return { ...identity, stage: 'Running', startTime, objects: keys, finished, recovered: true };
}

function startWaiting(state: State, sync: Sync, waiting: Waiting, found: ObservedRun): State {
  // Two syncs of a stale parent can each give a `run-now` a time of their own. The objects have the one that was used.
  // The record also lacks the end if an edit added a duration after the run was stored, and before its objects were made.
  const recordedEnd = found.scheduledTime === waiting.scheduledTime ? waiting.endTime : undefined;
  const times = { scheduledTime: found.scheduledTime, endTime: recordedEnd ?? found.endTime };
  const isRequested = waiting.stage === 'Requested';
  const run = { ...identityOf(waiting), ...times, index: isRequested ? waiting.index : nextIndex(state) };
  if (run.scheduledTime < (sync.historyLostUntil ?? 0)) return start(state, sync, recovered(run, found));
  const { createdAt = run.scheduledTime } = found;
  const requestTime = isRequested ? waiting.requestTime : run.scheduledTime;
  // Time that the objects spent being refused, for example by a quota, does not count towards the `timeout`.
  const startTime = Math.max(
    run.scheduledTime,
    Math.abs(createdAt - requestTime) < APPEARANCE_TIMEOUT ? requestTime : createdAt,
  );
  const planned = isRequested ? waiting.objects : [...sync.render(run).keys()];
  // Objects that were not planned show that the template was edited meanwhile, and the run keeps what it has.
  const objects = [...found.objects.keys()].every((key) => planned.includes(key)) ? planned : [];
  const firstWave = [...nextWave(sync, { ...run, awaited: objects }).objects.keys()];
  const isWhole = firstWave.every((key) => sync.observed.byKey.has(key));
  const progress = { startTime, objects, awaited: objects, requestTime: isWhole ? undefined : startTime };
  return start(state, sync, { ...run, stage: 'Running', ...progress });
}

/** The end that an edit may have given a window since its objects were made: its own, or that of the window it took over. */
function editedEnd(
  { cursor, runs }: State,
  { timing: { calendar }, observed, now }: Sync,
  run: Identity,
): number | undefined {
  if (!calendar || !isScheduled(run)) return undefined;
  const open = calendar.openWindow(now);
  const isNewest = [...runs, ...observed.runs.values()].every((other) => other.scheduledTime <= run.scheduledTime);
  const hasTakenOver = open && isNewest && open.start <= run.scheduledTime && !hasNoRun(cursor, calendar, open.start);
  return ownWindowEnd(calendar, run) ?? (hasTakenOver ? open.end : undefined);
}

/** Adopts objects whose run has no record, after a restore, a lost status, or a create that was given up too soon. */
function adoptRun(before: State, sync: Sync, found: ObservedRun): State {
  const { name, scheduledTime, offset = 0, token, backfill, attempt } = found;
  const identity = {
    name,
    scheduledTime,
    offset,
    index: nextIndex(before),
    backfill,
    attempt,
    manual: token ? true : undefined,
  };
  const endTime = found.endTime && Math.max(found.endTime, editedEnd(before, sync, identity) ?? 0);
  const run = recovered({ ...identity, endTime }, found);
  // After an edit of the stagger, the slot may be waiting under another name.
  const isUncounted = slotOf(run) > (before.cursor.started ?? -1) || before.runs.some(waitsForSlot(slotOf(run)));
  if (isScheduled(run) && isUncounted) return start(before, sync, run);
  let state = withRunning(before, sync, run);
  if (token !== state.runNow) state = { ...state, usedRunNows: withUsed(state.usedRunNows, token) };
  if (state.backfill?.failedSlots?.includes(formatTime(scheduledTime))) state = countForBackfill(state, run, false, -1);
  return withTransition(state, run, { action: 'Recovered', message: 'its objects were found without a record' });
}

/** The runs whose objects have no record, oldest first. Returns `before` itself if there are none. */
export function adopt(before: State, sync: Sync): State {
  const known = new Set(before.runs.map(({ name }) => name));
  // A kept object goes on naming the run that made it. A slot in the future would move the cursor past real ones.
  const isAdoptable = (found: ObservedRun): boolean =>
    !known.has(found.name) &&
    found.scheduledTime <= wholeSecond(sync.now) + MINUTE &&
    deletableObjects(before, sync, found).length > 0;
  const room = Math.min(sync.rules?.capacity ?? MOST_AT_ONCE, MOST_AT_ONCE, 2 * LIMITS.liveRuns - known.size);
  return [...sync.observed.runs.values()]
    .filter(isAdoptable)
    .sort((a, b) => a.scheduledTime - b.scheduledTime)
    .slice(0, Math.max(0, room))
    .reduce((state, found) => adoptRun(state, sync, found), before);
}

/** A run has started once one of its objects is observed. Returns `before` itself if no run has. */
export function noticeStarts(before: State, sync: Sync): State {
  return before.runs.filter(isWaiting).reduce((state, run) => {
    const found = sync.observed.runs.get(run.name);
    return found && findRun(state, run.name) ? startWaiting(state, sync, run, found) : state;
  }, before);
}

/** Updates each running run from its objects, and finishes those that have succeeded or failed. */
export function trackRuns(before: State, sync: Sync): State {
  const kept = recordKept(before, sync);
  const runs = kept.runs.map((run) => (isRunning(run) ? tracked(kept, sync, run) : run));
  return runs.filter(isRunning).reduce(
    (state, run) => {
      const verdict = verdictOf(state, sync, run);
      return verdict ? finish(state, sync, run, verdict) : state;
    },
    { ...kept, runs } as State,
  );
}
