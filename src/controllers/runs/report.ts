/** The phase and `Ready` of a valid schedule. Nothing in them may change with the clock, or each sync would cause another. */
import type { Verdict } from '../../api/conditions.ts';
import { END_TIME_ANNOTATION } from '../../api/markers.ts';
import { someOf } from '../../api/problems.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { notReady } from '../../template/readiness.ts';
import { formatTime } from '../../time/instants.ts';
import { hasNoRun, passedUntil } from './cursor.ts';
import { haltOf } from './halt.ts';
import { runsLeft } from './skip-reasons.ts';
import { isActive, isRunning, isWaiting, isWindow, type State, type Waiting } from './state.ts';
import { activeExemption, type ValidSync } from './sync.ts';
import { waitOf } from './waits.ts';

export interface Summary {
  phase: NonNullable<RunStatus['phase']>;
  ready: Verdict;
}

const fine = (phase: Summary['phase'], reason: string, message: string): Summary => ({
  phase,
  ready: { status: 'True', reason, message },
});

function summarizeWaiting(state: State, sync: ValidSync, run: Waiting): Summary {
  const { name, attempt, scheduledTime } = run;
  const dueTime = (run.stage === 'Queued' && run.dueTime) || scheduledTime;
  if (dueTime <= sync.now)
    return fine('Waiting', 'Starting', `Run ${name} waits for ${waitOf(state, sync, run) ?? 'its objects'}.`);
  return attempt
    ? fine('Active', 'Retrying', `Attempt ${attempt} starts at ${formatTime(dueTime)}, as run ${name}.`)
    : fine('Waiting', 'Starting', `Run ${name} waits for its time, ${formatTime(dueTime)}.`);
}

function summarizeIdle(state: State, sync: ValidSync): Summary {
  const { rules, now } = sync;
  const { calendar } = rules;
  if (state.next) return fine('Waiting', 'Scheduled', `The next slot is ${formatTime(state.next.scheduledTime)}.`);
  if (calendar.lookAgainAt(now) !== undefined) {
    return fine('Waiting', 'NeverDue', 'The windows leave no gap, so `when: Outside` never applies.');
  }
  const isSpent = runsLeft(state, sync) <= 0;
  const open = calendar.openWindow(now)?.start;
  const mayJoin = open !== undefined && !isSpent && hasNoRun(state.cursor, calendar, open) && activeExemption(sync);
  if (mayJoin || state.runs.some(isRunning)) {
    return fine('Waiting', 'Scheduled', 'The last window is joined when the opt-out ends, if it is still open.');
  }
  if (isSpent) return fine('Completed', 'Completed', `The maxCount of ${rules.maxCount} runs is reached.`);
  if (calendar.endTime !== undefined) {
    return fine('Completed', 'Completed', `No slot is left before the endTime, ${formatTime(calendar.endTime)}.`);
  }
  const last = calendar.latest(Math.max(now, passedUntil(state.cursor, calendar)));
  if (last === undefined) return fine('Waiting', 'NeverDue', 'The schedule is valid, but no day ever matches it.');
  const neverRan = state.runCount === 0 && last < state.cursor.since;
  const why = neverRan ? ', before the schedule was created, edited or resumed, so it did not run' : '';
  return fine('Completed', 'Completed', `The last slot was ${formatTime(last)}${why}.`);
}

export function summarize(state: State, sync: ValidSync): Summary {
  const level = haltOf(state, sync)?.level;
  if (level === 'Suspended') return fine('Suspended', 'Suspended', 'spec.suspend is true.');
  if (level === 'Paused') return fine('Paused', 'Paused', 'spec.paused is true, so slots are skipped.');
  if (level) {
    const message = `${state.failures} runs in a row failed. No more start until the spec or its template changes.`;
    return { phase: 'Suspended', ready: notReady('Paused', message) };
  }
  const active = state.runs.filter(isActive).map(({ name }) => name);
  if (active.length > 0) return fine('Active', 'Running', `Running: ${someOf(active)}.`);
  const waiting = state.runs.find(isWaiting);
  return waiting ? summarizeWaiting(state, sync, waiting) : summarizeIdle(state, sync);
}

/** The condition `EndTimeCurrent`, for objects whose `${run.endTime}` is no longer the end of their window. */
export function outdatedEnds({ runs }: State, { rules, observed }: ValidSync): Verdict | undefined {
  for (const run of runs.filter(isActive).filter(isWindow)) {
    const end = formatTime(run.endTime);
    const own = observed.objectsOf(run);
    const isOutdated = (key: string): boolean =>
      (own.get(key)?.metadata.annotations?.[END_TIME_ANNOTATION] ?? end) !== end;
    const keys = [...own.keys()].some(isOutdated) ? rules.blueprint.keysUsingEndTime(run).filter(isOutdated) : [];
    if (keys.length === 0) continue;
    const message = `${someOf(keys)} was made with another \${run.endTime}, and the window now ends at ${end}. The objects of a run are not updated: edit it, or delete it to have it made again.`;
    return { status: 'False', reason: 'EndTimeChanged', message };
  }
  return undefined;
}
