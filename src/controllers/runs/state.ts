/**
 * Everything that the engine knows about a schedule. Each phase of a sync takes a state and returns a new one.
 *
 *   Queued ---> Requested ---> Running ---> Done
 *
 * A run that is skipped or missed before it is `Running` leaves only an entry in the history.
 */
import type { FailureCause } from '../../api/failure-cause.ts';
import { LIMITS } from '../../api/limits.ts';
import type { Decision } from '../../api/planning.ts';
import type { Outcome } from '../../api/run-status.ts';
import type { Cursor } from './cursor.ts';

/** Values for variables of the spec, as text. */
export type Parameters = Record<string, string>;

/** What the objects of a run are rendered from, besides the template. */
export interface Identity {
  name: string;
  scheduledTime: number;
  /** The part of `scheduledTime` that is stagger. An edit of the stagger does not change it. */
  offset: number;
  index: number;
  /** True for a run that `run-now` asked for. */
  manual?: boolean;
  /** Identifies the backfill or the rerun that asked for the run. */
  backfill?: string;
  /** 2 or more for a retry. */
  attempt?: number;
  /** For a retry under `from: FailedWave`: the Jobs of earlier waves have succeeded, and are left out. */
  fromWave?: number;
  variables?: Parameters;
  /** Set for a window. */
  endTime?: number;
}

/** Waits for its time or its turn. */
export interface Queued extends Identity {
  stage: 'Queued';
  /** For a retry: when its backoff is over. */
  dueTime?: number;
  /** Set if an outage or a backfill made it late. It then waits for its turn under every concurrency policy. */
  delayedBy?: 'Outage' | 'Backfill';
}

/** Allowed to start. The sync that reads this back from the status creates its objects. */
export interface Requested extends Identity, Pick<Queued, 'delayedBy'> {
  stage: 'Requested';
  requestTime: number;
  objects: string[];
}

/** At least one of its objects has been observed. The status schema in api/run-status.ts describes each field. */
export interface Running extends Identity {
  stage: 'Running';
  startTime: number;
  objects: string[];
  awaited?: string[];
  requestTime?: number;
  succeeded?: string[];
  finished?: string[];
  missingTime?: number;
  cause?: FailureCause;
  /** These four come from the last valid spec, so that the run still ends while the spec is invalid. */
  timeoutTime?: number;
  cutoffTime?: number;
  releaseTime?: number;
  willExtend?: boolean;
  superseded?: boolean;
  recovered?: boolean;
  held?: boolean;
}

export interface Done extends Omit<Identity, 'variables' | 'fromWave'> {
  stage: 'Done';
  startTime: number;
  outcome: Outcome;
  finishTime: number;
  /** False once its objects are to be deleted. */
  retained: boolean;
  deleteTime?: number;
  superseded?: boolean;
}

export type Waiting = Queued | Requested;
export type Run = Waiting | Running | Done;

/** Something that happened in this sync. The history, the counts, Events and the log are written from these. */
export interface Transition extends Decision {
  subject: string;
  scheduledTime: number;
  /** Those of the run, which a rerun needs. */
  offset?: number;
  variables?: Parameters;
  /** Whether the slot is left without a success. Default: whether `healthy` is false. */
  needsRerun?: boolean;
  /** The last slot, if the transition covers several. */
  throughTime?: number;
  /** When a run ended. */
  finishTime?: number;
  /** True if the concurrency policy or a limit skipped the slot, so that its window is not joined later. */
  refused?: boolean;
  /** True if consecutive slots with this message share one history entry. */
  mergeable?: boolean;
}

export interface Backfill {
  id: string;
  phase: 'Running' | 'Completed' | 'Cancelled';
  /** Its range, the latest slot that was enqueued, and the latest that was counted. None includes the stagger. */
  fromTime: number;
  toTime: number;
  slotTime?: number;
  countedTime?: number;
  total: number;
  succeeded: number;
  failed: number;
  failedSlots?: string[];
  variables?: Parameters;
  maxParallel?: number;
}

/** What the engine remembers besides its runs and its cursor. `status.cursor` describes each field. */
export interface Memory {
  runNow?: string;
  usedRunNows?: string[];
  usedBackfills?: string[];
  usedReruns?: string[];
  held?: boolean;
  behind?: boolean;
  failures?: number;
  failureHash?: string;
  kept?: string[];
}

export interface State extends Memory {
  cursor: Cursor;
  /** In the order in which they became known. */
  runs: Run[];
  /** The run of the next slot. It is stored ahead of its time, so that it can start without a status write. */
  next?: Waiting;
  runCount: number;
  manualRunCount?: number;
  lastScheduleTime?: number;
  backfill?: Backfill;
  backfillRefusal?: { id?: string; hash: string; message: string };
  unwatchedPods?: { workloads?: string[]; graceSeconds?: number; stopTime?: number };
  transitions: Transition[];
}

export const isWaiting = (run: Run): run is Waiting => run.stage === 'Queued' || run.stage === 'Requested';
export const isRunning = (run: Run): run is Running => run.stage === 'Running';
export const isOver = (run: Run): run is Done => run.stage === 'Done';
/** Whether it is running and is meant to have objects now. */
export const isActive = (run: Run): run is Running => isRunning(run) && !run.held;
/** Whether its objects are to be deleted. */
export const isReleased = (run: Run): boolean => (isOver(run) ? !run.retained : isRunning(run) && Boolean(run.held));
export const isWindow = <R extends { endTime?: number }>(run: R): run is R & { endTime: number } =>
  run.endTime !== undefined;

/** Whether it is the first attempt at a slot of the schedule. Only those move the cursor. */
export const isScheduled = (run: Pick<Run, 'manual' | 'backfill' | 'attempt'>): boolean =>
  !run.manual && !run.backfill && !run.attempt;

/** The run's slot before the stagger, which identifies it through an edit of the stagger. */
export const slotOf = (run: Pick<Run, 'scheduledTime' | 'offset'>): number => run.scheduledTime - run.offset;

/** Whether a run had all of the `wanted` variables, so that it has done the work of a run with those. */
export const hasVariables = (given: Parameters | undefined, wanted: Parameters = {}): boolean =>
  Object.entries(wanted).every(([name, value]) => given?.[name] === value);

/** An empty list is not stored. */
export const orNone = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** Adds to a list of used ids, which keeps the newest. */
export function withUsed(used: string[] | undefined, token: string | undefined): string[] | undefined {
  return token === undefined || used?.includes(token) ? used : [...(used ?? []), token].slice(-LIMITS.usedIds);
}

export function identityOf(run: Identity): Identity {
  const { name, scheduledTime, offset, index, manual, backfill, attempt, fromWave, variables, endTime } = run;
  return { name, scheduledTime, offset, index, manual, backfill, attempt, fromWave, variables, endTime };
}

export const findRun = ({ runs }: State, name: string): Run | undefined => runs.find((run) => run.name === name);

/** Replaces the run of that name, or adds it at the end. */
export function withRun(state: State, run: Run): State {
  const place = state.runs.findIndex(({ name }) => name === run.name);
  return { ...state, runs: place < 0 ? [...state.runs, run] : state.runs.with(place, run) };
}

export function withoutRun(state: State, { name }: { name: string }): State {
  return { ...state, runs: state.runs.filter((run) => run.name !== name) };
}

export function withTransition(
  state: State,
  run: Pick<Identity, 'name' | 'scheduledTime'> & Partial<Identity>,
  transition: Omit<Transition, 'subject' | 'scheduledTime'>,
): State {
  const { name: subject, scheduledTime, offset, variables } = run;
  return {
    ...state,
    transitions: [...state.transitions, { subject, scheduledTime, offset, variables, ...transition }],
  };
}

export function nextIndex({ runs, runCount }: State): number {
  const underWay = runs.filter((run) => run.stage === 'Requested' || run.stage === 'Running');
  return Math.max(runCount, ...underWay.map(({ index }) => index)) + 1;
}
