/** How long the objects and the records of runs that are over stay. */
import { extended } from '../api/extended.ts';
import type { Outcome } from '../api/run-status.ts';
import { earliest, HOUR, hasCome } from '../time/instants.ts';
import { cutoffOf } from './cursor.ts';
import { perishables } from './keep.ts';
import type { Retention } from './rules.ts';
import { isOver, isWindow, type Over, type Run, type State } from './state.ts';
import { activeExemption, type Sync } from './sync.ts';

/** How long the objects of the last run stay, for their logs. */
const AFTER_LAST_RUN = HOUR;
const AT_ONCE = 0;
/** Runs that are remembered although their objects are gone, so that a cache which goes back revives none of them. */
const REMEMBERED = 3;

/** Whether the next run waits for the objects of this one to go, because it was cut short or had no verdict. */
export function holdsUpNext({ timing: { policy, retention } }: Sync, outcome: Outcome): boolean {
  if (policy === 'Allow' || policy === 'Extend' || outcome === 'Succeeded' || outcome === 'Failed') return false;
  return outcome !== 'Ended' || retention?.afterWindow === undefined;
}

/** When a run has ended by this clock too. An end that a clock far ahead has recorded deletes nothing before then. */
export function endedAt({ observed }: Sync, run: Over): number {
  return Math.min(run.finishTime, run.endTime ?? observed.runs.get(run.name)?.endTime ?? run.finishTime);
}

/** When the objects of a run go that no retention count keeps. */
function naturalEnd(run: Over, { afterWindow, ttl }: Retention, runFollows: boolean): number | undefined {
  if (isWindow(run) && afterWindow !== undefined) return run.endTime + afterWindow;
  if (run.superseded) return AT_ONCE;
  return run.endTime ?? (runFollows || ttl !== undefined ? undefined : run.finishTime + AFTER_LAST_RUN);
}

/** The `deleteTime` of each retained run under the spec as it is now, if the spec can tell. */
function deleteTimes({ runs, cursor }: State, sync: Sync, runFollows: boolean): Map<Run, number | undefined> {
  const { retention, calendar } = sync.timing;
  if (!retention || !calendar) return new Map();
  const counts = { successful: retention.successfulRuns, failed: retention.failedRuns, none: 0 };
  const room = { ...counts };
  const retained = runs.filter((run): run is Over => isOver(run) && run.retained).reverse();
  const timeOf = (run: Over): number | undefined => {
    const count = run.outcome === 'Succeeded' ? 'successful' : run.outcome === 'Ended' ? 'none' : 'failed';
    const isCounted = run.superseded ? room[count]-- > 0 : counts[count] > 0;
    const isInWindow = run.outcome !== 'Ended' && (run.endTime ?? 0) > sync.now && !run.manual;
    return earliest(
      sync.rules?.suspend || (isInWindow && activeExemption(sync)) ? AT_ONCE : undefined,
      isCounted ? undefined : naturalEnd(run, retention, runFollows),
      retention.ttl === undefined ? undefined : run.finishTime + retention.ttl,
      cutoffOf(cursor, calendar, run),
    );
  };
  const age = (run: Over): number => (run.backfill ? run.finishTime : run.scheduledTime);
  return new Map(retained.sort((a, b) => age(b) - age(a)).map((run) => [run, timeOf(run)]));
}

/** Releases the retained runs whose time is up, and forgets the released ones whose objects have long been gone. */
export function release(state: State, sync: Sync, runFollows: boolean): State {
  const times = deleteTimes(state, sync, runFollows);
  const runs = state.runs.map((run): Run => {
    if (!isOver(run)) return run;
    const deleteTime = times.has(run) ? times.get(run) : run.deleteTime;
    if (run.retained && !hasCome(deleteTime, sync.now)) return extended(run, { deleteTime });
    // Two syncs in a row must find them gone before the next run starts, since one may be shown nothing at all.
    const going = (holdsUpNext(sync, run.outcome) && perishables(state, sync, run).length > 0) || undefined;
    return extended(run, { retained: false, deleteTime: undefined, going });
  });
  const released = runs.filter((run) => run.stage === 'Done' && !run.retained);
  const forgotten = new Set(released.slice(0, -REMEMBERED).filter((run) => perishables(state, sync, run).length === 0));
  return { ...state, runs: runs.filter((run) => !forgotten.has(run)) };
}
