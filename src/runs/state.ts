/** All that a planner knows of a schedule. Each phase takes a state and returns a new one. */
import { LIMITS } from '../api/limits.ts';
import type { Decision } from '../api/planning.ts';
import type { Outcome } from '../api/run-status.ts';
import type { Parameters } from './annotations.ts';
import type { Cursor } from './cursor.ts';

/** What the objects of a run are made from, beside the template. */
export interface Identity {
  name: string;
  scheduledTime: number;
  /** The stagger in `scheduledTime`, whatever the schedule's has become since. */
  offset: number;
  index: number;
  /** `run-now` asked for it. */
  manual?: boolean;
  /** Identifies the backfill that asked for it. */
  backfill?: string;
  /** From 2, for a retry. */
  attempt?: number;
  variables?: Parameters;
  /** Set for a window. */
  endTime?: number;
}

interface Progress extends Identity {
  startTime: number;
  objects: string[];
  succeeded?: string[];
  /** The Jobs and Pods of a window that are never created again. */
  finished?: string[];
  /** A later run has started. */
  superseded?: boolean;
}

interface Ending {
  outcome: Outcome;
  finishTime: number;
  /** False once its objects are to go. */
  retained: boolean;
  deleteTime?: number;
  /** Objects of it that hold up the next run were in sight at the last look. */
  going?: boolean;
}

export interface Queued extends Identity {
  stage: 'Queued';
  /** For a retry, or the slot of a backfill that is still to come: when its wait is over. */
  dueTime?: number;
  /** It is late through no fault of its own, so it waits its turn whatever the policy, and no slot overtakes it. */
  delayedBy?: 'Outage' | 'Backfill';
}

export interface Requested extends Identity {
  stage: 'Requested';
  delayedBy?: Queued['delayedBy'];
  requestTime: number;
}

export interface Running extends Progress {
  stage: 'Running';
  /** Its objects that are still to appear, and since when they have been asked for. */
  awaited?: string[];
  requestTime?: number;
  /** Since when an object that it cannot do without has been missing. */
  missingTime?: number;
  /** Its ends under the last spec that could tell. They stand while the spec cannot. */
  timeoutTime?: number;
  cutoffTime?: number;
  releaseTime?: number;
  willExtend?: boolean;
  /** It was taken up from its objects alone, so later attempts may have come and gone. */
  recovered?: boolean;
}

/** The newest scheduled window, if it ended without a verdict. It is rejoined whenever it is open. */
export interface Interrupted extends Progress, Ending {
  stage: 'Interrupted';
  endTime: number;
  /** It was left before `endTime`, which still holds. */
  left?: boolean;
}

export interface Done extends Omit<Identity, 'offset' | 'index' | 'variables'>, Ending {
  stage: 'Done';
  superseded?: boolean;
  /** Set if it was asked for and given up, so that its objects may yet appear. */
  requestTime?: number;
}

export type Waiting = Queued | Requested;
export type Over = Interrupted | Done;
export type Run = Waiting | Running | Over;

/** Something that happened in this sync. The history, the counts and the log are written from these. */
export interface Transition extends Decision {
  subject: string;
  scheduledTime: number;
  /** The last slot, where it concerns several. */
  throughTime?: number;
  /** What `LastRunSucceeded` becomes; undefined leaves it. */
  healthy?: boolean;
  refused?: boolean;
  /** Slots that follow each other with this message share one history entry. */
  continues?: boolean;
}

export interface Backfill {
  id: string;
  phase: 'Running' | 'Completed' | 'Cancelled';
  /** Its range, the latest slot that was enqueued and, until all are, the latest that was counted. All are nominal. */
  fromTime: number;
  toTime: number;
  slotTime?: number;
  countedTime?: number;
  total: number;
  succeeded: number;
  failed: number;
  failedSlots?: string[];
  variables?: Parameters;
  /** Absent for 1. */
  maxParallel?: number;
}

export interface State {
  cursor: Cursor;
  /** In the order in which they became known. */
  runs: Run[];
  runCount: number;
  manualRunCount?: number;
  lastScheduleTime?: number;
  /** The latest `run-now`: the value that was dealt with, and the time of the run that started. */
  runNow?: string;
  manualTime?: number;
  backfill?: Backfill;
  backfillRefusal?: { id?: string; hash: string; message: string };
  /** True while slots are skipped: suspended, paused, or paused for failures. */
  held?: boolean;
  /** True while slots that `catchUp: All` is to run have not been enqueued. */
  behind?: boolean;
  failures?: number;
  failureHash?: string;
  /** Objects that lack the `keep` annotation, which the template has since gained. */
  kept?: string[];
  /** Identify the earlier `run-now` values and backfills, oldest first, so that none of them runs again. */
  usedRunNows?: string[];
  usedBackfills?: string[];
  unwatchedPods?: { workloads?: string[]; graceSeconds?: number; stopTime?: number };
  transitions: Transition[];
}

export const isWaiting = (run: Run): run is Waiting => run.stage === 'Queued' || run.stage === 'Requested';
export const isRunning = (run: Run): run is Running => run.stage === 'Running';
export const isOver = (run: Run): run is Over => run.stage === 'Interrupted' || run.stage === 'Done';
export const isGivenUp = (run: Run): run is Done & { requestTime: number } =>
  run.stage === 'Done' && run.requestTime !== undefined;
export const hasStarted = (run: Run): run is Running | Over => !isWaiting(run) && !isGivenUp(run);
export const isWindow = <R extends { endTime?: number }>(run: R): run is R & { endTime: number } =>
  run.endTime !== undefined;

/** Whether it is the first attempt at a slot of the schedule. Those alone move the cursor. */
export const isScheduled = (run: Pick<Run, 'manual' | 'backfill' | 'attempt'>): boolean =>
  !run.manual && !run.backfill && !run.attempt;

/** An empty list is not stored. */
export const orNone = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** Adds to a list of used ids, which keeps the newest. */
export function withUsed(used: string[] | undefined, token: string | undefined): string[] | undefined {
  return token === undefined || used?.includes(token) ? used : [...(used ?? []), token].slice(-LIMITS.usedIds);
}

export function identityOf(run: Identity): Identity {
  const { name, scheduledTime, offset, index, manual, backfill, attempt, variables, endTime } = run;
  return { name, scheduledTime, offset, index, manual, backfill, attempt, variables, endTime };
}

/** Puts `run` in the place of the one with its name, or last. */
export function withRun(state: State, run: Run): State {
  const place = state.runs.findIndex(({ name }) => name === run.name);
  return { ...state, runs: place < 0 ? [...state.runs, run] : state.runs.with(place, run) };
}

export function withoutRun(state: State, { name }: { name: string }): State {
  return { ...state, runs: state.runs.filter((run) => run.name !== name) };
}

export function noted(
  state: State,
  { name, scheduledTime }: { name: string; scheduledTime: number },
  action: string,
  message: string,
  more?: Partial<Transition>,
): State {
  return { ...state, transitions: [...state.transitions, { action, subject: name, scheduledTime, message, ...more }] };
}

export function nextIndex({ runs, runCount }: State): number {
  const underWay = runs.filter((run) => run.stage === 'Requested' || run.stage === 'Running');
  return Math.max(runCount, ...underWay.map(({ index }) => index)) + 1;
}
