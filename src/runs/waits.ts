/** What a run has to wait for: other runs, and objects that must be gone first. */
import { isKept, RUN_LABEL } from '../api/markers.ts';
import { objectKey } from '../api/objects.ts';
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { someOf } from '../api/problems.ts';
import { canFinish, finishOf } from '../template/workload-state.ts';
import { isReused, perishables } from './keep.ts';
import { stoppingPods } from './pods.ts';
import { holdsUpNext } from './retention.ts';
import {
  type Identity,
  isGivenUp,
  isOver,
  isRunning,
  isWaiting,
  isWindow,
  type Queued,
  type Run,
  type Running,
  type State,
} from './state.ts';
import type { ValidSync } from './sync.ts';
import { isStopped } from './transitions.ts';

/** The keys of the objects that a run would create. */
export function keysToCreate(state: State, sync: ValidSync, run: Identity): string[] {
  return [...sync.render(run).keys()].filter((key) => !isReused(state, sync, run, key));
}

/** Whether the policy keeps these two runs apart. Those of one backfill go side by side as far as it says. */
const excludes = ({ rules }: ValidSync, run: Identity, other: Run): boolean =>
  rules.policy !== 'Allow' && other.name !== run.name && !(run.backfill && other.backfill);

/** A run that is ahead in the queue, or of which it is not yet known whether it is under way. */
export function runAhead(state: State, sync: ValidSync, run: Identity): Run | undefined {
  const place = state.runs.findIndex((other) => other.name === run.name && isWaiting(other));
  const isAskedFor = state.runs[place]?.stage === 'Requested';
  return state.runs.find((other, index) => {
    if (isGivenUp(other) && other.name !== run.name && (excludes(sync, run, other) || isWindow(run))) {
      return sync.now < other.requestTime + APPEARANCE_TIMEOUT;
    }
    if (!excludes(sync, run, other) || isOver(other)) return false;
    if (isRunning(other)) return other.missingTime !== undefined || Boolean(run.backfill ?? other.backfill);
    if (other.stage === 'Requested') return !isAskedFor || index < place;
    // Scheduled slots go before a backfill's. A retry is unfinished, which is for the policy to answer.
    if (isAskedFor || other.backfill) return false;
    return Boolean(run.backfill) || (!other.attempt && !run.attempt && (place < 0 || index < place));
  });
}

/** The Jobs and Pods that are still running although their run is over, as when another Job of it has failed. */
export function unfinishedWork(state: State, sync: ValidSync): string[] {
  return state.runs
    .filter((run) => isOver(run) && !isWindow(run))
    .flatMap((run) => perishables(state, sync, run))
    .filter(([, object]) => canFinish(object) && !finishOf(object))
    .map(([key]) => key);
}

/** The objects that must be gone first. None of a run starts before all can: a new Job must not mount an old ConfigMap. */
function blockersOf(state: State, sync: ValidSync, run: Identity): string[] {
  const { observed, rules, strays, parent } = sync;
  const waiting = state.runs.filter(isWaiting);
  // The slots of a backfill go side by side, so an earlier one may be asking for the same name.
  const earlier = run.backfill
    ? waiting.slice(
        0,
        waiting.findIndex(({ name }) => name === run.name),
      )
    : [];
  // An object that no run on record answers for will never go. Its name is taken, as if by a stranger, and is reported so.
  const willGo = (key: string, holder: string): boolean =>
    state.runs.some(({ name }) => name === holder) || Boolean(observed.byKey.get(key)?.metadata.deletionTimestamp);
  const namesakes = keysToCreate(state, sync, run).filter((key) => {
    const holder = observed.runOf(key)?.name ?? run.name;
    const isAskedFor = (other: Run): boolean => other.stage === 'Requested' && sync.render(other).has(key);
    return (holder !== run.name && willGo(key, holder)) || earlier.some(isAskedFor);
  });
  const leftOver = state.runs.filter(isOver).flatMap((other) => {
    if (other.name === run.name || other.retained) return [];
    const keys = holdsUpNext(sync, other.outcome) ? perishables(state, sync, other).map(([key]) => key) : [];
    return keys.length === 0 && other.going ? [`the objects of ${other.name}`] : keys;
  });
  const unadopted = strays.flatMap((stray) => {
    const key = objectKey(stray, parent.metadata.namespace);
    const isItsOwn = stray.metadata.labels?.[RUN_LABEL] === run.name;
    const isUnfinished = rules.policy !== 'Allow' && canFinish(stray) && !finishOf(stray);
    return isItsOwn || isUnfinished || (sync.render(run).has(key) && !isKept(stray)) ? [key] : [];
  });
  if (rules.policy === 'Allow' || rules.policy === 'Extend') return [...new Set([...namesakes, ...unadopted])];
  // Objects of the run itself show that it has had its turn.
  const isFirst = observed.objectsOf(run).size === 0 && !(run.backfill && state.runs.some(isRunning));
  const pods = isFirst ? [...unfinishedWork(state, sync), ...stoppingPods(sync, run).keys()] : [];
  if (isFirst && state.unwatchedPods?.stopTime !== undefined) pods.push('the Pods of the last run');
  return [...new Set([...namesakes, ...leftOver, ...unadopted, ...pods])];
}

/** The unfinished runs that the policy must deal with first: those that are running, or between two attempts. */
export function rivalsOf(state: State, sync: ValidSync, run: Identity): (Running | Queued)[] {
  const isBetweenAttempts = (other: Run): boolean =>
    other.stage === 'Queued' && !other.backfill && Boolean(other.attempt) && !run.attempt;
  return state.runs.filter(
    (other): other is Running | Queued => excludes(sync, run, other) && (isRunning(other) || isBetweenAttempts(other)),
  );
}

/** What a waiting run waits for; undefined if its objects can be asked for. */
export function waitOf(state: State, sync: ValidSync, run: Identity): string | undefined {
  if (run.backfill && isStopped(state, sync)) return 'the schedule to be resumed';
  const ahead = runAhead(state, sync, run) ?? rivalsOf(state, sync, run)[0];
  if (ahead) return `run ${ahead.name}`;
  const blockers = blockersOf(state, sync, run);
  return blockers.length > 0 ? `${someOf(blockers.sort())} to go` : undefined;
}

/** Retains no longer the runs whose objects hold names that are needed. */
export function freeNames(state: State, { observed }: ValidSync, keys: string[]): State {
  const holders = new Set(keys.map((key) => observed.runOf(key)?.name));
  const runs = state.runs.map((run) =>
    isOver(run) && run.retained && holders.has(run.name) ? { ...run, retained: false } : run,
  );
  return { ...state, runs };
}
