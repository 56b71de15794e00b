/** What the objects of an active run say of it. */
import { someOf } from '../api/problems.ts';
import { finishOf } from '../template/workload-state.ts';
import type { ActiveRun } from './ledger.ts';
import type { ObservedRun } from './observed.ts';
import type { Sync } from './sync.ts';

export const orNone = (keys: string[]): string[] | undefined => (keys.length > 0 ? keys : undefined);

export const isWindow = <Run extends { endTime?: number }>(run: Run): run is Run & { endTime: number } =>
  run.endTime !== undefined;

function judgedKeys({ criteria, observed }: Sync, run: ActiveRun): string[] {
  return run.objects.filter((key) => criteria?.judges(key, isWindow(run)) && !observed.isReusedBy(key, run.name));
}

/** Adds to a window's list of finished objects, and says whether it grew. */
function noteFinished(run: ActiveRun, own: ObservedRun['objects'] | undefined): boolean {
  const finished = new Set(run.finished);
  const known = finished.size;
  for (const [key, object] of own ?? []) if (finishOf(object)) finished.add(key);
  run.finished = orNone([...finished].sort());
  return finished.size > known;
}

/** Whether nothing but the next slot can end a run. */
export function isOpenEnded(sync: Sync, run: ActiveRun): boolean {
  if (isWindow(run) || run.timeoutTime !== undefined) return false;
  return !judgedKeys(sync, run).some((key) => sync.criteria?.canSucceed(key));
}

/** Brings a run's lists of objects up to date, and returns its outcome if they decide one. */
export function track(sync: Sync, run: ActiveRun): { succeeded: boolean; message: string } | undefined {
  const { observed, criteria, parent } = sync;
  const own = observed.runs.get(run.name)?.objects;
  // A run that was first seen while its template could not be rendered knows only the objects that were in sight.
  const listed = new Set(run.objects);
  const unlisted = [...(own?.keys() ?? [])].filter((key) => !listed.has(key));
  if (unlisted.length > 0) run.objects = [...run.objects, ...unlisted];
  const judged = judgedKeys(sync, run);
  const succeeded = new Set(run.succeeded);
  let failure: string | undefined;
  for (const key of judged) {
    const object = own?.get(key);
    const verdict = object && criteria?.verdict(object, parent);
    if (verdict === 'succeeded') succeeded.add(key);
    else if (verdict) failure ??= `${key} ${verdict.failure}`;
  }
  const isAbsent = (key: string): boolean => !own?.has(key) && !observed.isReusedBy(key, run.name);
  if (isWindow(run)) {
    if (noteFinished(run, own) || succeeded.size > (run.succeeded?.length ?? 0)) sync.unrecorded.add(run.name);
    const finished = new Set(run.finished);
    run.awaited = orNone(run.objects.filter((key) => isAbsent(key) && !finished.has(key) && !succeeded.has(key)));
  } else if (run.awaited) {
    const awaited = run.awaited.filter(isAbsent);
    if (awaited.length < run.awaited.length) sync.unrecorded.add(run.name);
    run.awaited = orNone(awaited);
  }
  run.succeeded = orNone([...succeeded].sort());
  if (!run.awaited) run.requestTime = undefined;
  if (failure) return { succeeded: false, message: failure };
  if (judged.length === 0 || !judged.every((key) => succeeded.has(key))) return undefined;
  return { succeeded: true, message: `${someOf(judged)} succeeded` };
}

/** A Job may finish after its window has closed. If an edit opens that window again, it must not run again. */
export function trackLastWindow({ ledger: { lastWindow: run }, observed, spared }: Sync): void {
  if (run && noteFinished(run, observed.runs.get(run.name)?.objects)) spared.add(run.name);
}

/** The objects whose loss leaves a run that is not a window with no way on. */
export function lostKeys(sync: Sync, run: ActiveRun): string[] {
  if (isWindow(run) || !sync.criteria) return [];
  const { observed } = sync;
  const own = observed.runs.get(run.name)?.objects;
  const settled = new Set([...(run.awaited ?? []), ...(run.succeeded ?? [])]);
  const isGone = (key: string): boolean =>
    !settled.has(key) && (!own?.has(key) || own.get(key)?.metadata.deletionTimestamp !== undefined);
  const judged = judgedKeys(sync, run);
  if (judged.length > 0) return judged.filter(isGone);
  const created = run.objects.filter((key) => !observed.isReusedBy(key, run.name));
  return created.every(isGone) ? created : [];
}
