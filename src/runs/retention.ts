/** Decides which observed objects stay. */
import { isKept } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import { someOf } from '../api/problems.ts';
import { earliest, HOUR, hasCome } from '../time/instants.ts';
import type { RetainedRun } from './ledger.ts';
import { isWindow } from './progress.ts';
import type { Retention } from './rules.ts';
import { manualToken } from './run-names.ts';
import { hasStarted } from './starts.ts';
import { activeExemption, type Sync, type ValidSync } from './sync.ts';

/** How long the objects of the last run stay, for their logs. */
const AFTER_LAST_RUN = HOUR;
const AT_ONCE = 0;

/** When the objects of a run go that no retention count keeps. */
function naturalEnd(run: RetainedRun, { afterWindow, ttl }: Retention, runFollows: boolean): number | undefined {
  if (isWindow(run) && afterWindow !== undefined) return run.endTime + afterWindow;
  if (run.superseded) return AT_ONCE;
  return run.endTime ?? (runFollows || ttl !== undefined ? undefined : run.finishTime + AFTER_LAST_RUN);
}

/** One that has `Ended` is past its window, whatever this replica's clock says. */
function isInScheduledWindow({ parent, now }: Sync, run: RetainedRun): boolean {
  return run.outcome !== 'Ended' && (run.endTime ?? 0) > now && manualToken(parent, run.name) === undefined;
}

/** Gives each retained run its `deleteTime`, under the spec as it is now. */
export function setDeleteTimes(sync: ValidSync, runFollows: boolean): void {
  const { ledger, rules } = sync;
  const { retention, calendar } = rules;
  const counts = { successful: retention.successfulRuns, failed: retention.failedRuns, none: 0 };
  const room = { ...counts };
  for (const run of ledger.retained) {
    const count = run.outcome === 'Succeeded' ? 'successful' : run.outcome === 'Ended' ? 'none' : 'failed';
    const counted = run.superseded ? room[count]-- > 0 : counts[count] > 0;
    const setAside = rules.suspend || (activeExemption(sync) && isInScheduledWindow(sync, run));
    run.deleteTime = earliest(
      setAside ? AT_ONCE : undefined,
      counted ? undefined : naturalEnd(run, retention, runFollows),
      retention.ttl === undefined ? undefined : run.finishTime + retention.ttl,
      calendar.cutoff(Math.max(run.scheduledTime, ledger.cursor.sinceTime)),
    );
  }
}

/** Forgets the retained runs whose time is up, or that have nothing left to delete. */
export function releaseDue(sync: Sync): void {
  const { ledger, observed, now } = sync;
  ledger.retained = ledger.retained.filter(({ name, unseen, deleteTime }) => {
    const objects = [...(observed.runs.get(name)?.objects.values() ?? [])];
    // A run may end while its objects are still on their way through a cache.
    const stays = !hasCome(deleteTime, now) && (unseen || objects.some((object) => !isKept(object)));
    if (stays) sync.alarm.set(deleteTime);
    return stays;
  });
}

/** The observed children, less those of runs that are known to be over. In doubt, an object stays. */
export function survivors(sync: Sync): KubeObject[] {
  const { ledger, observed } = sync;
  const doomed = new Set<KubeObject>();
  for (const run of observed.runs.values()) {
    if (ledger.holds(run.name) || sync.spared.has(run.name) || !hasStarted(sync, run)) continue;
    const going: string[] = [];
    for (const [key, object] of run.objects) {
      if (isKept(object)) continue;
      doomed.add(object);
      if (!object.metadata.deletionTimestamp) going.push(key);
    }
    if (going.length > 0)
      ledger.decisions.push({ action: 'Deleting', subject: run.name, message: `deleting ${someOf(going)}` });
  }
  return [...observed.byKey.values()].filter((object) => !doomed.has(object));
}
