/** What the objects of a running run say of it. */

import { extended } from '../api/extended.ts';
import type { KubeObject } from '../api/objects.ts';
import { someOf } from '../api/problems.ts';
import { type Finding, findingsOf } from '../template/readiness.ts';
import { waveOf } from '../template/waves.ts';
import { finishOf } from '../template/workload-state.ts';
import { wholeSecond } from '../time/instants.ts';
import { isReused, perishables } from './keep.ts';
import { type Interrupted, isRunning, isWindow, orNone, type Run, type Running, type State } from './state.ts';
import type { Sync } from './sync.ts';

export function judgedKeys(state: State, sync: Sync, run: Running): string[] {
  const { criteria } = sync.timing;
  return run.objects.filter((key) => criteria?.judges(key, isWindow(run)) && !isReused(state, sync, run, key));
}

/** Whether nothing but a later run can end this one. */
export function isOpenEnded(state: State, sync: Sync, run: Running): boolean {
  if (isWindow(run) || run.timeoutTime !== undefined) return false;
  return !judgedKeys(state, sync, run).some((key) => sync.timing.criteria?.canSucceed(key));
}

/** A Job may finish after its window was left, too. It must not run again when the window is rejoined. */
export function withFinished<R extends Running | Interrupted>({ observed }: Sync, run: R): R {
  const finished = [...observed.objectsOf(run)].filter(([, object]) => finishOf(object)).map(([key]) => key);
  return extended(run, { finished: orNone([...new Set([...(run.finished ?? []), ...finished])].sort()) });
}

/** Whether a later run is in sight where a window is not. A stale status brings back a window that has made way for one. */
function hasMadeWay(state: State, sync: Sync, run: Running): boolean {
  const isThere = (other: Run): boolean => perishables(state, sync, other).length > 0;
  if (!sync.rules || sync.rules.policy === 'Allow') return false;
  if (isThere(run) || !run.objects.every((key) => sync.observed.canSee(key))) return false;
  return state.runs.some((other) => isRunning(other) && other.scheduledTime > run.scheduledTime && isThere(other));
}

/** The objects whose loss leaves a run with no way on, if they are gone or going. A window is healed, as a rule. */
export function missingKeys(state: State, sync: Sync, run: Running): string[] {
  const { observed, timing } = sync;
  if (isWindow(run)) return hasMadeWay(state, sync, run) ? run.objects : [];
  if (!timing.criteria) return [];
  const own = observed.objectsOf(run);
  const settled = new Set([...(run.awaited ?? []), ...(run.succeeded ?? [])]);
  const isGone = (key: string): boolean =>
    !settled.has(key) && (own.has(key) ? own.get(key)?.metadata.deletionTimestamp !== undefined : observed.canSee(key));
  const judged = judgedKeys(state, sync, run);
  if (judged.length > 0) return judged.filter(isGone);
  const created = run.objects.filter((key) => !isReused(state, sync, run, key));
  return created.every(isGone) && !sync.lacksKind ? created : [];
}

/** The run with its lists of objects brought up to date. */
export function tracked(state: State, sync: Sync, before: Running): Running {
  const { observed, timing, parent } = sync;
  const own = observed.objectsOf(before);
  // A run that was first seen while its template could not be rendered knows only the objects that were in sight.
  const listed = extended(before, { objects: [...new Set([...before.objects, ...own.keys()])] });
  const run: Running = isWindow(listed) ? withFinished(sync, listed) : listed;
  const succeeded = new Set(run.succeeded);
  for (const key of judgedKeys(state, sync, run)) {
    const object = own.get(key);
    if (object && timing.criteria?.verdict(object, parent) === 'succeeded') succeeded.add(key);
  }
  const [finished, wasAwaited] = [new Set(run.finished), new Set(run.awaited)];
  const isAwaited = (key: string): boolean =>
    !own.has(key) &&
    !isReused(state, sync, run, key) &&
    (wasAwaited.has(key) || (isWindow(run) && !finished.has(key) && !succeeded.has(key) && observed.canSee(key)));
  run.succeeded = orNone([...succeeded].sort());
  run.awaited = orNone(run.objects.filter(isAwaited));
  if (!run.awaited) run.requestTime = undefined;
  run.missingTime = missingKeys(state, sync, run).length > 0 ? (run.missingTime ?? wholeSecond(sync.now)) : undefined;
  return run;
}

/** The outcome that a tracked run's objects decide, if they do. */
export function verdictOf(state: State, sync: Sync, run: Running): ['Succeeded' | 'Failed', string] | undefined {
  const judged = judgedKeys(state, sync, run);
  const own = sync.observed.objectsOf(run);
  for (const key of judged) {
    const verdict = own.has(key) && sync.timing.criteria?.verdict(own.get(key) as KubeObject, sync.parent);
    if (verdict && verdict !== 'succeeded') return ['Failed', `${key} ${verdict.failure}`];
  }
  const succeeded = new Set(run.succeeded);
  const isDone = judged.length > 0 && judged.every((key) => succeeded.has(key));
  return isDone && !sync.lacksKind ? ['Succeeded', `${someOf(judged)} succeeded`] : undefined;
}

export interface Due {
  /** The awaited objects that may be asked for now. */
  objects: Map<string, KubeObject>;
  /** What later waves wait for, if that is an object which exists. */
  obstacle?: Finding;
}

/** Of the objects that a run awaits, those of its lowest wave, once the waves before that are healthy. */
export function dueOf(sync: Sync, run: Running | Omit<Running, 'stage' | 'startTime' | 'objects'>): Due {
  const all = [...sync.render(run)];
  const awaited = new Set(run.awaited);
  const wave = Math.min(...all.filter(([key]) => awaited.has(key)).map(([, object]) => waveOf(object)));
  const own = sync.observed.objectsOf(run);
  const findings = findingsOf(sync.render(run), (key) => (run.succeeded?.includes(key) ? undefined : own.get(key)));
  const obstacle = findings.find((finding) => finding.wave < wave);
  if (obstacle) return { objects: new Map(), obstacle };
  // An object of an earlier wave that is missing was never seen to be healthy.
  if (run.missingTime !== undefined) return { objects: new Map() };
  return { objects: new Map(all.filter(([key, object]) => awaited.has(key) && waveOf(object) === wave)) };
}
