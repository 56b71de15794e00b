/** `cronresource.io/keep`, on the live object or in the template. Either is enough. */
import { isKept } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import type { ObservedRun } from './observed.ts';
import { isOver, isRunning, type Run, type State } from './state.ts';
import type { Sync } from './sync.ts';

/** The most kept objects that a sync makes from the template, to compare them with those of runs. */
const MOST_COMPARED = 1000;

const keptSets = new WeakMap<string[], Set<string>>();

/** Whether the observed object of this key is kept. */
export function keeps({ kept }: State, { observed, timing }: Sync, key: string): boolean {
  const object = observed.byKey.get(key);
  if (!object) return false;
  if (kept && !keptSets.has(kept)) keptSets.set(kept, new Set(kept));
  return isKept(object) || Boolean(kept && keptSets.get(kept)?.has(key)) || Boolean(timing.keptKinds?.has(object.kind));
}

/** The objects of a run that its end would delete. */
export function perishables(state: State, sync: Sync, run: { name: string }): [string, KubeObject][] {
  return [...sync.observed.objectsOf(run)].filter(([key]) => !keeps(state, sync, key));
}

/** Whether `key` is a kept object that a run takes over instead of creating it. */
export function isReused(state: State, sync: Sync, run: { name: string }, key: string): boolean {
  const { observed } = sync;
  const isGoing = observed.byKey.get(key)?.metadata.deletionTimestamp;
  return keeps(state, sync, key) && !isGoing && observed.runOf(key)?.name !== run.name;
}

/** How many runs one sync compares with the template. */
export const comparedAtOnce = ({ rules }: Sync): number => Math.ceil(MOST_COMPARED / (rules?.blueprint.keptCount ?? 0));

const isReleased = (run: Run): boolean => isOver(run) && !run.retained;

/** The runs that this sync compares: those whose objects are to go, and then the newest. */
function comparedRuns(state: State, sync: Sync): Run[] {
  const isLive = ([, { metadata }]: [string, KubeObject]): boolean => !metadata.deletionTimestamp;
  const runs = state.runs.filter((run) => perishables(state, sync, run).some(isLive));
  const others = runs.filter((run) => !isReleased(run)).reverse();
  return [...runs.filter(isReleased), ...others].slice(0, comparedAtOnce(sync));
}

/** Whether this sync has compared a run, so that its objects may go. `stored` is the state that the request brought. */
export function wasCompared(stored: State, sync: Sync): (run: Run) => boolean {
  if (sync.observed.runs.size <= comparedAtOnce(sync)) return () => true;
  const compared = comparedRuns(stored, sync).filter(isReleased);
  return (run) => compared.some(({ name }) => name === run.name);
}

/** The observed objects of a run that the template keeps as it is now, each with its manifest. */
export function keptByTemplate({ runs }: State, sync: Sync, found: ObservedRun): [string, KubeObject][] {
  if (!sync.rules?.blueprint.keptCount) return [];
  const run = runs.find(({ name }) => name === found.name);
  if (!run || !isRunning(run) || !run.variables) return sync.rules.blueprint.keptIn(found);
  return [...sync.render(run)].filter(([key, manifest]) => found.objects.has(key) && isKept(manifest));
}

/**
 * Records the objects that only the template keeps. A run's objects are never updated, so they cannot gain the
 * annotation, and the template may be missing when their run ends.
 */
export function noteKept(state: State, sync: Sync): State {
  const { rules, observed } = sync;
  if (!rules) return state;
  if (!rules.blueprint.keptCount) return state.kept ? { ...state, kept: undefined } : state;
  const kept = new Set(state.kept?.filter((key) => observed.byKey.has(key) || !observed.canSee(key)));
  for (const run of comparedRuns(state, sync)) {
    const found = observed.runs.get(run.name) as ObservedRun;
    for (const [key] of keptByTemplate(state, sync, found)) {
      if (!isKept(found.objects.get(key) as KubeObject)) kept.add(key);
    }
  }
  return { ...state, kept: kept.size > 0 ? [...kept].sort() : undefined };
}
