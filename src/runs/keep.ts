/** `cronresource.io/keep`, on the live object or in the template. Either is enough. */
import { isKept } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import type { ObservedRun } from './observed.ts';
import { isRunning, type State } from './state.ts';
import type { Sync } from './sync.ts';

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

/** The observed objects of a run that the template keeps as it is now, each with its manifest. */
export function keptByTemplate({ runs }: State, sync: Sync, found: ObservedRun): [string, KubeObject][] {
  if (!sync.rules?.blueprint.keepsAny) return [];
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
  if (!rules.blueprint.keepsAny) return state.kept ? { ...state, kept: undefined } : state;
  const kept = new Set(state.kept?.filter((key) => observed.byKey.has(key) || !observed.canSee(key)));
  for (const run of state.runs) {
    const found = observed.runs.get(run.name);
    if (!found || perishables(state, sync, run).length === 0) continue;
    for (const [key] of keptByTemplate(state, sync, found)) {
      if (!isKept(found.objects.get(key) as KubeObject)) kept.add(key);
    }
  }
  return { ...state, kept: kept.size > 0 ? [...kept].sort() : undefined };
}
