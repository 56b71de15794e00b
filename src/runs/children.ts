/** The children that a state asks for. Metacontroller deletes every observed one that is left out. */
import { extended } from '../api/extended.ts';
import type { KubeObject } from '../api/objects.ts';
import type { Decision } from '../api/planning.ts';
import { someOf } from '../api/problems.ts';
import { highestWave } from '../template/readiness.ts';
import { hasCome, latest } from '../time/instants.ts';
import { latestCreation } from './advance.ts';
import { finishesByItself } from './criteria.ts';
import { expiryOf } from './job-ttl.ts';
import { perishables, wasCompared } from './keep.ts';
import { dueOf } from './progress.ts';
import { endedAt } from './retention.ts';
import { isGivenUp, isOver, type Over, type Run, type State } from './state.ts';
import { isValid, type Sync } from './sync.ts';
import { keysToCreate, waitOf } from './waits.ts';

/**
 * Whether the objects of a released run may go, given its record in the request. This sync's status may never be
 * stored. Were the objects deleted first, the next sync would find neither them nor their end, and make them again.
 */
function isSafeToDelete({ observed, now }: Sync, run: Over, recorded: Run | undefined): boolean {
  // The record of a request that was given up does not say that it ran.
  if (recorded && isOver(recorded) && !isGivenUp(recorded)) {
    return (
      run.stage !== 'Interrupted' ||
      recorded.stage !== 'Interrupted' ||
      run.finished?.length === recorded.finished?.length
    );
  }
  // A scheduled window that has closed does not come back, unless by an edit, and then only a Job would mind.
  // One that an edit has closed before its time is open again if the edit is taken back.
  const end = latest(run.endTime, recorded?.endTime ?? observed.runs.get(run.name)?.endTime);
  const hasClosed = run.outcome === 'Ended' && hasCome(end, now) && run.name === observed.nameOf(run.scheduledTime);
  return hasClosed && ![...observed.objectsOf(run).keys()].some(finishesByItself);
}

/** The objects to create for a run. */
export function wantedFor(state: State, sync: Sync, run: Run): Map<string, KubeObject> {
  if (!isValid(sync)) return new Map();
  if (run.stage === 'Requested' && !waitOf(state, sync, run)) {
    return dueOf(sync, extended(run, { awaited: keysToCreate(state, sync, run) })).objects;
  }
  const isAsking = run.stage === 'Running' && run.awaited && !hasCome(latestCreation(sync, run), sync.now);
  return isAsking ? dueOf(sync, run).objects : new Map();
}

/**
 * The objects to create, by key. `admitted` is the state before `concluded`, which may take the objects of another run
 * for gone on this sync's word alone.
 */
export function wantedOf(admitted: State, sync: Sync): Map<string, KubeObject> {
  return new Map(admitted.runs.flatMap((run) => [...wantedFor(admitted, sync, run)]));
}

/** The observed children that stay. In doubt, an object does. `stored` is the state that the request brought. */
export function stayingOf(stored: State, state: State, sync: Sync): { staying: KubeObject[]; decisions: Decision[] } {
  const recorded = new Map(stored.runs.map((run) => [run.name, run]));
  const doomed = new Set<KubeObject>();
  const decisions: Decision[] = [];
  for (const run of state.runs.filter(isOver).filter(wasCompared(stored, sync))) {
    if (run.retained || endedAt(sync, run) > sync.now || !isSafeToDelete(sync, run, recorded.get(run.name))) continue;
    const wave = highestWave(perishables(state, sync, run));
    for (const [, object] of wave) doomed.add(object);
    const keys = wave.filter(([, { metadata }]) => !metadata.deletionTimestamp).map(([key]) => key);
    if (keys.length > 0) decisions.push({ action: 'Deleting', subject: run.name, message: `deleting ${someOf(keys)}` });
  }
  for (const run of stored.runs) {
    for (const [key, job] of perishables(state, sync, run))
      if (hasCome(expiryOf(run, key, job), sync.now)) doomed.add(job);
  }
  return { staying: [...sync.observed.byKey.values()].filter((object) => !doomed.has(object)), decisions };
}
