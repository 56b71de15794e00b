/** What the children show: which runs have appeared, and how those under way are doing. */
import { LIMITS } from '../api/limits.ts';
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { wholeSecond } from '../time/instants.ts';
import { parametersOf, runNowOf } from './annotations.ts';
import { finishesByItself } from './criteria.ts';
import { isSlot } from './cursor.ts';
import { isOfBackfill, type Provenance, provenanceOf } from './found.ts';
import { noteKept } from './keep.ts';
import type { ObservedRun } from './observed.ts';
import { dueOf, tracked, verdictOf, withFinished } from './progress.ts';
import { rewound } from './rewind.ts';
import {
  hasStarted,
  isGivenUp,
  isOver,
  isRunning,
  isScheduled,
  isWaiting,
  nextIndex,
  noted,
  orNone,
  type Run,
  type Running,
  type State,
  withRun,
  withUsed,
} from './state.ts';
import type { Sync } from './sync.ts';
import { finish, passOver, start, superseding, tally } from './transitions.ts';

/** Runs without a record that one sync takes up. Its status brings on the next sync. */
const MOST_AT_ONCE = 50;

/** The stagger offset of a found run. 0.1.0 did not put it on the objects. */
const offsetOf = ({ cursor }: State, found: ObservedRun): number =>
  found.offset ?? (cursor.acted === undefined && !found.token ? cursor.offset : 0);

/** The end of a found window: the one that it was made with, or the one that an edit has given it since. */
function endOf({ timing: { calendar }, now }: Sync, found: ObservedRun): number | undefined {
  const { scheduledTime, endTime, token, attempt } = found;
  // A retry has the end of the attempt before it, which `Extend` may have moved.
  if (endTime === undefined || token || attempt || !calendar || !isSlot(calendar, scheduledTime)) return endTime;
  const own = calendar.windowEnd(scheduledTime) ?? endTime;
  return endTime <= now ? Math.max(endTime, own) : own;
}

/** The record that a found run would have, with the objects that are in sight. */
function recordOf(state: State, sync: Sync, found: ObservedRun, request: Run | undefined): Running {
  const { name, scheduledTime, token, backfill, attempt, createdAt = scheduledTime } = found;
  // A stale status makes a `run-now` be asked for again, with a later time than its objects have.
  const asked = request && isWaiting(request) && request.scheduledTime === scheduledTime ? request : undefined;
  const askedAt = asked?.stage === 'Requested' ? asked.requestTime : !request && !attempt ? scheduledTime : createdAt;
  // A request may wait long, for a quota or for another run. That is not taken from the run's `timeout`.
  const startTime = createdAt - askedAt < APPEARANCE_TIMEOUT ? askedAt : createdAt;
  return {
    stage: 'Running',
    name,
    scheduledTime,
    offset: offsetOf(state, found),
    index: request && isWaiting(request) ? request.index : nextIndex(state),
    manual: token === undefined ? undefined : true,
    backfill,
    attempt,
    variables: request && isWaiting(request) ? request.variables : undefined,
    // The request on record may be older than the edit that the objects were made under.
    endTime: endOf(sync, found) ?? asked?.endTime,
    startTime: Math.max(scheduledTime, wholeSecond(startTime)),
    // With no schedule to ask, the next slot may be one that lengthens it.
    willExtend: (sync.timing.policy === 'Extend' && !sync.timing.calendar) || undefined,
    objects: [...found.objects.keys()],
  };
}

/**
 * Takes up a run whose record is gone, or that ran before a restore. The objects are the record. What is absent may
 * have run already, so none of its Jobs is asked for.
 */
function recovered(state: State, sync: Sync, run: Running): Running {
  const isLater = ({ scheduledTime, name }: ObservedRun): boolean =>
    scheduledTime === run.scheduledTime ? name > run.name : scheduledTime > run.scheduledTime;
  // A backfill's run may have started after it, with an earlier slot.
  const isNewest = (other: Run): boolean =>
    Boolean(other.backfill) && (isRunning(other) || (isOver(other) && other.retained)) && !other.superseded;
  const superseded = [...sync.observed.runs.values()].some(isLater) || state.runs.some(isNewest) || undefined;
  const finished = run.endTime === undefined ? undefined : orNone(run.objects.filter(finishesByItself).sort());
  return { ...run, superseded, finished, recovered: true };
}

function takeUp(before: State, sync: Sync, found: ObservedRun, provenance: Provenance, request?: Run): State {
  const { timing, parent } = sync;
  const run = recordOf(before, sync, found, request);
  if (provenance === 'Forgotten' || provenance === 'Misdated') {
    const record = recovered(before, sync, run);
    const isPassed = (other: Run): boolean =>
      provenance === 'Forgotten' && !record.superseded && other.scheduledTime < run.scheduledTime;
    const state = noted(
      withRun(superseding(before, isPassed), record),
      run,
      'Recovered',
      'its objects were found without a record',
    );
    return provenance === 'Misdated' ? rewound(state, sync, record) : state;
  }
  const runNow = runNowOf(parent);
  let state = request && isGivenUp(request) ? tally(before, run, false, -1) : before;
  if (isScheduled(run) && timing.calendar && timing.hash === state.cursor.hash) {
    state = passOver(state, sync, timing.calendar, found.scheduledTime - 1);
  } else if (found.token && found.token === runNow?.token) {
    const earlier = state.runNow === found.token ? undefined : state.runNow;
    state = { ...state, runNow: found.token, usedRunNows: withUsed(state.usedRunNows, earlier) };
    const variables = attempt(() => parametersOf(runNow.variables, ''));
    if (!(variables instanceof SpecError)) run.variables ??= variables;
  } else if (state.backfill && isOfBackfill(state, found)) {
    state = { ...state, backfill: { ...state.backfill, slotTime: run.scheduledTime - run.offset } };
  }
  if (provenance === 'Inherited') return start(state, sync, recovered(state, sync, run));
  // Without its request, nothing says which variables the rest would need.
  const isKnown = (request && isWaiting(request)) || isScheduled(run) || (found.token && found.token === runNow?.token);
  const planned = isKnown ? sync.render(run) : new Map();
  // Objects that the template would not make show that it was edited meanwhile, and the run keeps what it has.
  const objects = run.objects.every((key) => planned.has(key)) ? [...planned.keys()] : run.objects;
  const firstWave = [...dueOf(sync, { ...run, awaited: objects }).objects.keys()];
  const requestTime = firstWave.every((key) => sync.observed.byKey.has(key)) ? undefined : run.startTime;
  return start(state, sync, { ...run, objects, awaited: objects, requestTime });
}

/** A run has started once an object of it is observed, whatever the status says: the status may be stale. */
function noticeStarts(before: State, sync: Sync): State {
  const known = new Map(before.runs.map((run) => [run.name, run]));
  // The status has no room for any number. Those that are left out stay as they are, and have their turn later.
  let room = Math.min(sync.rules?.capacity ?? MOST_AT_ONCE, MOST_AT_ONCE, 2 * LIMITS.liveRuns - before.runs.length);
  let state = before;
  for (const found of [...sync.observed.runs.values()].sort((a, b) => a.scheduledTime - b.scheduledTime)) {
    const record = known.get(found.name);
    if (record && !hasStarted(record)) state = takeUp(state, sync, found, 'New', record);
    const provenance = !record && room > 0 && provenanceOf(before, state, sync, found);
    if (provenance) [state, room] = [takeUp(state, sync, found, provenance), room - 1];
  }
  return state;
}

export function observe(before: State, sync: Sync): State {
  let state = noteKept(noticeStarts(before, sync), sync);
  const runs = state.runs.map((run) => {
    if (isRunning(run)) return tracked(state, sync, run);
    return run.stage === 'Interrupted' ? withFinished(sync, run) : run;
  });
  state = { ...state, runs };
  for (const run of runs.filter(isRunning)) {
    const [outcome, message = ''] = verdictOf(state, sync, run) ?? [];
    if (outcome) state = finish(state, sync, run, { outcome, message, healthy: outcome === 'Succeeded' });
  }
  return state;
}
