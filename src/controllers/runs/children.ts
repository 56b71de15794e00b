/**
 * The children of the answer. Metacontroller creates and deletes before it writes the status, and that write can be
 * lost. So an object is created or deleted only if the status in the request already says so. What this sync has
 * learned can withhold a create or a delete, and never adds one.
 */
import type { KubeObject } from '../../api/objects.ts';
import type { Decision } from '../../api/planning.ts';
import { someOf } from '../../api/problems.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { highestWave } from '../../template/readiness.ts';
import { hasCome } from '../../time/instants.ts';
import { creationDeadline } from './ends.ts';
import { expiryOf } from './job-ttl.ts';
import { deletableObjects, wasCompared } from './keep.ts';
import { nextWave } from './progress.ts';
import { skipReasonOf } from './skip-reasons.ts';
import { findRun, isActive, isOver, isReleased, isRunning, type Run, type State } from './state.ts';
import { isValid, type Sync, type ValidSync } from './sync.ts';
import { keysToCreate, waitOf } from './waits.ts';

/** The objects that a run needs now, by key. */
export function neededObjects(state: State, sync: ValidSync, run: Run): Map<string, KubeObject> {
  if (isActive(run) && run.requestTime !== undefined && !hasCome(creationDeadline(sync, run), sync.now)) {
    return nextWave(sync, run).objects;
  }
  if (run.stage !== 'Requested' || run.scheduledTime > sync.now) return new Map();
  // After an edit of the template, the request has to be stored again with its new list of objects.
  const isCurrent = [...sync.render(run).keys()].join() === run.objects.join();
  if (!isCurrent || skipReasonOf(state, sync, run) || waitOf(state, sync, run)) return new Map();
  return nextWave(sync, { ...run, awaited: keysToCreate(state, sync, run) }).objects;
}

/** `stored` is the state that the request brought, and `state` is the one that this sync has made of it. */
export function objectsToCreate(stored: State, state: State, sync: Sync): Map<string, KubeObject> {
  if (!isValid(sync) || sync.rules.halt?.level === 'Frozen') return new Map();
  const created = state.runs.flatMap((run) => {
    const record = stored.next?.name === run.name ? stored.next : findRun(stored, run.name);
    if (!record || !(record.stage === 'Requested' || isActive(record))) return [];
    const listed = new Set(record.objects);
    return [...neededObjects(state, sync, run)].filter(([key]) => listed.has(key) && !sync.observed.byKey.has(key));
  });
  return new Map(created);
}

/** Whether the stored record of a run says that it has no objects now. */
function isEmptyByNow({ runs }: State, { observed, now }: Sync, record: Run): boolean {
  if (isOver(record)) return !record.retained || hasCome(record.deleteTime, now);
  // After an outage the next window may be open already. The old one then stays until the new one can be created, or
  // sleeping workloads would wake in between.
  const hasClosed = hasCome(record.endTime, now) && !runs.some(({ stage }) => stage === 'Requested');
  if (!isRunning(record) || !(record.held || hasClosed)) return false;
  // A resume or an edit can bring a window's objects back. A Job must be on record as finished first, or it would run again.
  return [...observed.objectsOf(record)].every(([key, object]) => !finishOf(object) || record.finished?.includes(key));
}

export function objectsToDelete(
  stored: State,
  state: State,
  sync: Sync,
): { objects: Set<KubeObject>; decisions: Decision[] } {
  const objects = new Set<KubeObject>();
  const decisions: Decision[] = [];
  if (sync.rules?.halt?.level === 'Frozen') return { objects, decisions };
  const released = new Set(state.runs.filter(isReleased).map(({ name }) => name));
  for (const record of stored.runs.filter(wasCompared(stored, sync))) {
    const deletable = deletableObjects(state, sync, record);
    const going =
      released.has(record.name) && isEmptyByNow(state, sync, record)
        ? highestWave(deletable)
        : deletable.filter(([key, job]) => hasCome(expiryOf(record, key, job), sync.now));
    for (const [, object] of going) objects.add(object);
    const keys = going.filter(([, { metadata }]) => !metadata.deletionTimestamp).map(([key]) => key);
    if (keys.length > 0)
      decisions.push({ action: 'Deleting', subject: record.name, message: `deleting ${someOf(keys)}` });
  }
  return { objects, decisions };
}
