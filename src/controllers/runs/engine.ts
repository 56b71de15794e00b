/**
 * One sync of any kind that has runs. It has two halves. The phases decide, and change only the state, which becomes
 * the status. The children then follow the state that the request brought, as children.ts explains.
 */
import type { KubeObject } from '../../api/objects.ts';
import type { Decision } from '../../api/planning.ts';
import { someOf } from '../../api/problems.ts';
import { admit, planNextRun } from './admit.ts';
import { enqueueBackfill, followBackfill } from './backfill.ts';
import { objectsToCreate, objectsToDelete } from './children.ts';
import { applyEdit } from './edits.ts';
import { endRuns } from './ends.ts';
import { enqueueRunNow, enqueueSlots, takeNextRun } from './enqueue.ts';
import { resetFailures, trackHalt } from './halt.ts';
import { adopt, noticeStarts, trackRuns } from './observe.ts';
import { mayHaveObjects } from './outcomes.ts';
import { trackUnwatchedPods } from './pods.ts';
import { enqueueRerun } from './rerun.ts';
import { release } from './retention.ts';
import { isWaiting, type State } from './state.ts';
import { isValid, type Sync, type ValidSync } from './sync.ts';
import { wakeAt } from './wake.ts';

type Phase = (state: State, sync: Sync) => State;

const ifValid =
  (phase: (state: State, sync: ValidSync) => State): Phase =>
  (state, sync) =>
    isValid(sync) ? phase(state, sync) : state;

/**
 * Handles objects that the stored status did not expect. This comes after the slots are enqueued, so that the objects
 * of a first sync, whose status may have been lost, find their run. Only the rest are adopted.
 */
const noticeUnexpectedObjects: Phase = (before, sync) => {
  const state = adopt(noticeStarts(before, sync), sync);
  return state === before ? state : endRuns(trackRuns(state, sync), sync);
};

const PHASES: Phase[] = [
  resetFailures,
  trackUnwatchedPods,
  ifValid(followBackfill),
  takeNextRun,
  noticeStarts,
  trackRuns,
  applyEdit,
  endRuns,
  trackHalt,
  ifValid(enqueueSlots),
  ifValid(enqueueRunNow),
  ifValid(enqueueRerun),
  ifValid(enqueueBackfill),
  noticeUnexpectedObjects,
  ifValid(admit),
  release,
  ifValid(planNextRun),
];

export interface Step {
  /** What this sync has decided, and what it writes to the status. They differ only for an on-time start. */
  state: State;
  stateToStore: State;
  /** The observed children that stay, and the new ones by key. */
  staying: KubeObject[];
  created: Map<string, KubeObject>;
  /** The creates and deletes, for the log. The transitions of `stateToStore` have the other decisions. */
  decisions: Decision[];
  wakeAt?: number;
}

/** The log lines for the runs whose first objects this sync creates. A late run was logged as requested when it was stored. */
function startsOf({ next }: State, state: State, created: Map<string, KubeObject>, now: number): Decision[] {
  return state.runs.flatMap((run) => {
    const keys =
      run.stage === 'Requested' && mayHaveObjects(run, now) ? run.objects.filter((key) => created.has(key)) : [];
    if (keys.length === 0) return [];
    if (run !== next) return { action: 'Creating', subject: run.name, message: `creating ${someOf(keys)}` };
    return {
      action: 'Requested',
      subject: run.name,
      message: `asked for ${someOf(keys)}`,
      lateness: now - run.scheduledTime,
    };
  });
}

/**
 * The objects of an on-time start appear within milliseconds. So unless other runs have news too, the run is left in
 * `next` for now, and the status is written once: when the objects appear, or after 30 s.
 */
function withoutOnTimeStart(stored: State, state: State): State {
  const runs = state.runs.filter((run) => run !== stored.next);
  const hasNews = state.transitions.length > 0 || runs.some(isWaiting) || state.cursor.hash !== stored.cursor.hash;
  return hasNews ? state : { ...state, runs, next: stored.next, cursor: stored.cursor };
}

/** A new parent, which has no status yet, gets its children at once, so that one request shows what the hook would create. */
export function step(stored: State, sync: Sync, isFirstSync: boolean): Step {
  const state = PHASES.reduce((before, phase) => phase(before, sync), stored);
  const created = objectsToCreate(isFirstSync ? state : stored, state, sync);
  const { objects: deleted, decisions } = objectsToDelete(stored, state, sync);
  const starts = startsOf(stored, state, created, sync.now);
  const isOnTime = starts.some(({ action }) => action === 'Requested');
  return {
    state,
    stateToStore: isOnTime ? withoutOnTimeStart(stored, state) : state,
    staying: [...sync.observed.byKey.values()].filter((object) => !deleted.has(object)),
    created,
    decisions: isFirstSync ? decisions : [...starts, ...decisions],
    wakeAt: wakeAt(state, sync),
  };
}
