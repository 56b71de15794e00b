/** The phase and `Ready`. Nothing in them may move with the clock, or each sync would cause another. */

import type { Verdict } from '../api/conditions.ts';
import { END_TIME_ANNOTATION, isKeptAlways } from '../api/markers.ts';
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { someOf } from '../api/problems.ts';
import type { RunStatus } from '../api/run-status.ts';
import { handOverAdvice } from '../template/hand-over.ts';
import { startProblemOf } from '../template/pod-start.ts';
import { notReady } from '../template/readiness.ts';
import { formatTime, MINUTE } from '../time/instants.ts';
import { hasReachedMaxCount } from './bars.ts';
import { wantedFor } from './children.ts';
import { isUntaken, passedUntil } from './cursor.ts';
import { reopenedUntil } from './healing.ts';
import { dueOf } from './progress.ts';
import { isRunning, isWaiting, isWindow, type Run, type State } from './state.ts';
import type { ValidSync } from './sync.ts';
import { isStopped } from './transitions.ts';
import { waitOf } from './waits.ts';

export interface Summary {
  phase: NonNullable<RunStatus['phase']>;
  ready: Verdict;
}

const fine = (phase: Summary['phase'], reason: string, message: string): Summary => ({
  phase,
  ready: { status: 'True', reason, message },
});

/** What is wrong with a run under way. `said` is the last message, which a clock that is behind does not take back. */
function troubleOf(state: State, sync: ValidSync, run: Run, said: string | undefined): Verdict | undefined {
  const { parent, observed, now } = sync;
  if (run.stage !== 'Requested' && run.stage !== 'Running') return undefined;
  const unseen = isRunning(run) ? run.objects.filter((key) => !observed.canSee(key)) : [];
  if (unseen.length > 0) {
    const message = `${someOf(unseen)} of run ${run.name} can be neither seen nor deleted. An operator must enable its kind again.`;
    return notReady('KindNotEnabled', message);
  }
  const obstacle = isRunning(run) && run.awaited ? dueOf(sync, run).obstacle : undefined;
  if (obstacle?.failed) {
    return notReady('WaveFailed', `${obstacle.key} of run ${run.name} ${obstacle.why}, so later waves are not made.`);
  }
  const wanted = wantedFor(state, sync, run);
  if (run.requestTime === undefined || wanted.size === 0) return undefined;
  const lasting = [...wanted.values()].filter(isKeptAlways);
  const message =
    `${someOf([...wanted.keys()])} of run ${run.name} did not appear within 30s, and is still asked for. A quota, ` +
    `admission or a name that is taken may be the cause; see \`kubectl describe ${parent.kind.toLowerCase()} ${parent.metadata.name}\`.` +
    (lasting.length > 0 ? ` ${handOverAdvice(parent, lasting)}` : '');
  return now >= run.requestTime + APPEARANCE_TIMEOUT || said === message
    ? notReady('ObjectsMissing', message)
    : undefined;
}

/** How long a workload may be without a started Pod before `Ready` turns false. */
const POD_START_TIMEOUT = 5 * MINUTE;

/** The workloads of running runs that have no started Pod, each with the time from which that is reported. */
function unstartedWorkloads({ runs }: State, { observed, pods }: ValidSync): { time: number; verdict: Verdict }[] {
  return runs.filter(isRunning).flatMap(({ name }) =>
    [...observed.objectsOf({ name })].flatMap(([key, object]) => {
      const problem = startProblemOf(object, pods.of(name, key));
      if (!problem) return [];
      const { kind, metadata } = object;
      const command = `kubectl describe ${kind.toLowerCase()} ${metadata.name} -n ${metadata.namespace}`;
      const message = `${key} of run ${name} has had no started Pod for 5 minutes: ${problem.cause}. See \`${command}\`.`;
      return { time: problem.since + POD_START_TIMEOUT, verdict: notReady('PodsNotStarted', message) };
    }),
  );
}

export const reportTimes = (state: State, sync: ValidSync): number[] =>
  unstartedWorkloads(state, sync).map(({ time }) => time);

/** Why the runs of a state are not as the spec asks, if they are not. */
export function troubleIn(state: State, sync: ValidSync, said?: string): Verdict | undefined {
  return (
    state.runs.map((run) => troubleOf(state, sync, run, said)).find(Boolean) ??
    unstartedWorkloads(state, sync).find(({ time, verdict }) => time <= sync.now || verdict.message === said)?.verdict
  );
}

function summarizeIdle(state: State, sync: ValidSync, next: number | undefined): Summary {
  const { rules, now } = sync;
  const { calendar } = rules;
  const waiting = state.runs.find(isWaiting);
  if (waiting?.stage === 'Queued' && (waiting.dueTime ?? 0) > now) {
    const { name, attempt, dueTime } = waiting;
    const when = formatTime(dueTime as number);
    return attempt
      ? fine('Active', 'Retrying', `Attempt ${attempt} starts at ${when}, as run ${name}.`)
      : fine('Waiting', 'Starting', `Run ${name} waits for its time, ${when}.`);
  }
  if (waiting) {
    return fine(
      'Waiting',
      'Starting',
      `Run ${waiting.name} waits for ${waitOf(state, sync, waiting) ?? 'its objects'}.`,
    );
  }
  if (next !== undefined) return fine('Waiting', 'Scheduled', `The next slot is ${formatTime(next)}.`);
  if (calendar.lookAgainAt(now) !== undefined)
    return fine('Waiting', 'NeverDue', 'No gap between its windows is in sight.');
  const isSpent = hasReachedMaxCount(state, sync);
  const open = calendar.openWindow(now)?.start;
  const mayRejoin = state.runs.some((run) => run.stage === 'Interrupted' && reopenedUntil(state, sync, run));
  const mayJoin =
    open !== undefined &&
    !isSpent &&
    isUntaken(state.cursor, calendar, open) &&
    sync.exemptions.some(({ active }) => active);
  if (mayRejoin || mayJoin) {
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

export function summarize(state: State, sync: ValidSync, next: number | undefined, said?: string): Summary {
  if (sync.rules.suspend) return fine('Suspended', 'Suspended', 'spec.suspend is true.');
  if (isStopped(state, sync)) {
    const message = `${state.failures} runs in a row failed. No more start until the spec or its template changes.`;
    return { phase: 'Suspended', ready: notReady('Paused', message) };
  }
  if (sync.rules.paused) {
    const { phase, ready } = fine('Paused', 'Paused', 'spec.paused is true, so slots are skipped.');
    return { phase, ready: troubleIn(state, sync, said) ?? ready };
  }
  const running = state.runs.filter(isRunning).map(({ name }) => name);
  const { phase, ready } =
    running.length > 0 ? fine('Active', 'Running', `Running: ${someOf(running)}.`) : summarizeIdle(state, sync, next);
  return { phase, ready: troubleIn(state, sync, said) ?? ready };
}

/** The condition `EndTimeCurrent`, for objects that were told another end than their window now has. */
export function outdatedEnds({ runs }: State, { rules, observed }: ValidSync): Verdict | undefined {
  for (const run of runs.filter(isRunning).filter(isWindow)) {
    const end = formatTime(run.endTime);
    const outdated = [...observed.objectsOf(run)].filter(
      ([, { metadata }]) => (metadata.annotations?.[END_TIME_ANNOTATION] ?? end) !== end,
    );
    const keys =
      outdated.length > 0
        ? rules.blueprint.namingTheEnd(run).filter((key) => outdated.some(([one]) => one === key))
        : [];
    if (keys.length === 0) continue;
    const message = `${someOf(keys)} was made with another \${run.endTime}, and the window now ends at ${end}. The objects of a run are not updated: edit it, or delete it to have it made again.`;
    return { status: 'False', reason: 'EndTimeChanged', message };
  }
  return undefined;
}
