/** What the objects of a running run say about it. */
import type { KubeObject } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { type Finding, findingsOf } from '../../template/readiness.ts';
import { waveOf } from '../../template/waves.ts';
import { latest, wholeSecond } from '../../time/instants.ts';
import { causeOf } from './causes.ts';
import { isReused } from './keep.ts';
import type { End } from './outcomes.ts';
import { type Identity, isWindow, orNone, type Running, type State } from './state.ts';
import type { Sync } from './sync.ts';

/** The objects whose success or failure decides the outcome. */
export function judgedKeys(state: State, sync: Sync, run: Running): string[] {
  const { criteria } = sync.timing;
  return run.objects.filter((key) => criteria?.judges(key, isWindow(run)) && !isReused(state, sync, run, key));
}

/** Whether only a later run can end this one, as with a ConfigMap that has no window and no criteria. */
export function isOpenEnded(state: State, sync: Sync, run: Running): boolean {
  if (isWindow(run) || run.timeoutTime !== undefined) return false;
  return !judgedKeys(state, sync, run).some((key) => sync.timing.criteria?.canSucceed(key));
}

/** The objects that a plain run cannot finish without, and that are gone or terminating. A window recreates its own. */
export function missingKeys(state: State, sync: Sync, run: Running): string[] {
  const { observed, timing } = sync;
  if (isWindow(run) || !timing.criteria) return [];
  const own = observed.objectsOf(run);
  const notExpected = new Set([...(run.awaited ?? []), ...(run.succeeded ?? [])]);
  const isGone = (key: string): boolean =>
    !notExpected.has(key) && (own.has(key) ? Boolean(own.get(key)?.metadata.deletionTimestamp) : observed.canSee(key));
  const judged = judgedKeys(state, sync, run);
  if (judged.length > 0) return judged.filter(isGone);
  const created = run.objects.filter((key) => !isReused(state, sync, run, key));
  return created.every(isGone) ? created : [];
}

/** The run with its lists of objects brought up to date. */
export function tracked(state: State, sync: Sync, before: Running): Running {
  const { observed, timing, parent } = sync;
  const own = observed.objectsOf(before);
  const run = { ...before, objects: [...new Set([...before.objects, ...own.keys()])] };
  const [succeeded, finished, wasAwaited] = [new Set(run.succeeded), new Set(run.finished), new Set(run.awaited)];
  for (const key of judgedKeys(state, sync, run)) {
    const object = own.get(key);
    if (object && timing.criteria?.verdict(object, parent) === 'succeeded') succeeded.add(key);
  }
  for (const [key, object] of own) if (isWindow(run) && finishOf(object)) finished.add(key);
  const isRecreated = (key: string): boolean =>
    isWindow(run) && !finished.has(key) && !succeeded.has(key) && observed.canSee(key);
  const isAwaited = (key: string): boolean =>
    !run.held && !own.has(key) && !isReused(state, sync, run, key) && (wasAwaited.has(key) || isRecreated(key));
  run.succeeded = orNone([...succeeded].sort());
  run.finished = orNone([...finished].sort());
  run.awaited = orNone(run.objects.filter(isAwaited));
  // A Job that has succeeded has got over its failures, and its Pods are no longer looked at.
  run.cause = causeOf(sync, succeeded.size > (before.succeeded?.length ?? 0) ? { name: run.name } : run);
  if (!run.awaited) run.requestTime = undefined;
  run.missingTime = missingKeys(state, sync, run).length > 0 ? (run.missingTime ?? wholeSecond(sync.now)) : undefined;
  return run;
}

/** The outcome that the objects of a tracked run have decided, if they have. */
export function verdictOf(state: State, sync: Sync, run: Running): End | undefined {
  const judged = judgedKeys(state, sync, run);
  const own = sync.observed.objectsOf(run);
  const timeOf = (key: string): number | undefined =>
    own.has(key) ? finishOf(own.get(key) as KubeObject)?.time : undefined;
  for (const key of judged) {
    const verdict = own.has(key) && sync.timing.criteria?.verdict(own.get(key) as KubeObject, sync.parent);
    if (!verdict || verdict === 'succeeded') continue;
    return { outcome: 'Failed', message: `${key} ${verdict.failure}`, healthy: false, time: timeOf(key) };
  }
  const succeeded = new Set(run.succeeded);
  if (judged.length === 0 || !judged.every((key) => succeeded.has(key))) return undefined;
  const time = latest(...judged.map((key) => timeOf(key) ?? sync.now));
  return { outcome: 'Succeeded', message: `${someOf(judged)} succeeded`, healthy: true, time };
}

export interface NextWave {
  /** The awaited objects that may be created now. */
  objects: Map<string, KubeObject>;
  /** The unhealthy object of an earlier wave that they wait for. */
  obstacle?: Finding;
}

/** The lowest wave of the objects that a run awaits, once the waves before it are healthy. */
export function nextWave(sync: Sync, run: Identity & Pick<Running, 'awaited' | 'succeeded' | 'missingTime'>): NextWave {
  const manifests = sync.render(run);
  const awaited = new Set(run.awaited);
  const absent = [...manifests].filter(([key]) => awaited.has(key));
  const wave = Math.min(...absent.map(([, object]) => waveOf(object)));
  const own = sync.observed.objectsOf(run);
  const findings = findingsOf(manifests, (key) => (run.succeeded?.includes(key) ? undefined : own.get(key)));
  const obstacle = findings.find((finding) => finding.wave < wave);
  // An object of an earlier wave that has gone missing was never seen to be healthy.
  if (obstacle || run.missingTime !== undefined) return { objects: new Map(), obstacle };
  return { objects: new Map(absent.filter(([, object]) => waveOf(object) === wave)) };
}
