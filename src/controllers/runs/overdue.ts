/**
 * When a run's objects count as refused. That they are overdue is not enough. Metacontroller can be so busy that the
 * sync which first asks for them comes over 30 s after the request was stored, and then they are missing only because
 * nobody has asked yet. So the first sync that finds them overdue stores `Ready=Unknown`, and a later one draws the
 * conclusion. Metacontroller has tried that first sync's creates before it stores the condition.
 */
import { APPEARANCE_TIMEOUT } from '../../api/planning.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { hasCome, SECOND } from '../../time/instants.ts';
import { isOver, type Run } from './state.ts';
import type { Sync } from './sync.ts';

export const OBJECTS_MISSING = 'ObjectsMissing';
/** How long an object that was just created may take to reach Metacontroller's cache. */
const CACHE_DELAY = 5 * SECOND;

/** When the objects that a run has asked for are overdue. */
export function overdueAt(run: Run): number | undefined {
  const requestTime = run.stage === 'Queued' || isOver(run) ? undefined : run.requestTime;
  return requestTime === undefined ? undefined : requestTime + APPEARANCE_TIMEOUT;
}

/** From when overdue objects count as refused. If the stored `Ready` condition is already false, they count at once. */
export function refusedFrom({ parent, now }: Sync): number {
  const ready = conditionOf(parent);
  if (ready?.reason !== OBJECTS_MISSING) {
    return ready?.status === 'False' && ready.observedGeneration === parent.metadata.generation ? 0 : now + CACHE_DELAY;
  }
  return ready.status === 'False' ? 0 : Date.parse(ready.lastTransitionTime) + CACHE_DELAY;
}

export function isRefused(sync: Sync, run: Run): boolean {
  return hasCome(overdueAt(run), sync.now) && sync.now >= refusedFrom(sync);
}
