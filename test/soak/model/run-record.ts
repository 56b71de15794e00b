/** What the referee knows of a run, and of the sync that it is judging. */
import type { OptOuts } from './opt-outs.ts';
import type { RunSpec } from './run-spec.ts';

/** How long a request, or an object that is missing, is given. */
export const GRACE = 30_000;

export interface Run {
  name: string;
  slot: number;
  origin: 'slot' | 'run-now' | 'backfill';
  attempt: number;
  /** Its slot before the stagger. */
  nominal: number;
  createdAt: number;
  /** The earliest time from which its timeout may count. */
  startedAt: number;
  /** Its objects that exist, by their place in the template. */
  objects: Map<string, object>;
  hasJobs: boolean;
  /** How many values `run-now` had had when it was made. */
  runNows: number;
  /** For a window: the end that it was made with, the earliest that it may have now, and the latest. */
  madeEnd?: number;
  end?: number;
  latestEnd?: number;
  /** The schedule that `end` is of, and the slot that is sure to lengthen it. */
  form: string;
  extendsAt?: number;
  /** The end that `Extend` has given it since `end`. */
  chainEnd?: number;
  /** An edit has moved its end; `Extend` may have given it a slot. */
  isMoved?: boolean;
  isMerged?: boolean;
  /** The earliest time at which any sync since the last rest could have its objects deleted. */
  goAt: number;
  /** When its Jobs gave it an outcome, or it lost an object. */
  overAt?: number;
  outcome?: 'Succeeded' | 'Failed';
  /** A status that was written in sight of it has been read back. */
  isRecorded?: boolean;
  /** A sync has been shown an object of it, if only a kept one. */
  wasSeen?: boolean;
  /** The most objects of it that a sync has seen, and since when the syncs have been shown fewer. */
  mostSeen?: number;
  hiddenSince?: number;
  /** It may have been taken up with only the objects that were in sight. */
  isPartial?: boolean;
  isRestored?: boolean;
  /** It had no objects at the last restore. */
  hasLeftNothing?: boolean;
  /** A clock that was a year ahead made it. */
  isWild?: boolean;
}

export interface View {
  spec: RunSpec;
  /** The status in the request. */
  status;
  children;
  /** The sync's clock, or the later time that its status has acted on. */
  time: number;
  /** The runs that it was shown objects of, and those that the sync before was. */
  shown: Set<Run>;
  shownBefore: Set<Run>;
  optOuts: OptOuts;
  /** All runs that have been made, oldest first. */
  runs: Run[];
  /** Slots that got a history entry long before they came, through a clock that was far ahead. */
  premature: Set<number>;
  /** Whether a `run-now` or a backfill may be about to start. */
  isAsked: boolean;
  /** The last time at which the spec let slots wait their turn. */
  queuedUntil: number;
  /** The status in the request is of an earlier spec. */
  isEditUnread: boolean;
  /** The most that a clock has been wrong by. */
  skew: number;
}

export const isLive = (object): boolean => !object.metadata.deletionTimestamp;
export const isWindow = (run: Run): boolean => run.end !== undefined;
