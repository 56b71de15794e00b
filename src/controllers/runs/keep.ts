/** Which objects of runs are kept. The live object or the template can say so, and either is enough. */
import { isClaim, isKept, KEEP_ANNOTATION, keepOf } from '../../api/markers.ts';
import { type KubeObject, objectKey, stubOf } from '../../api/objects.ts';
import { annotated } from '../../kube/annotated.ts';
import { untouched } from '../../kube/untouched.ts';
import { wouldDeleteClaims } from '../../template/claims.ts';
import { holdsRelatedClaim, isNamespaceOrVolume, neededNamespacesAndVolumes } from '../../template/holders.ts';
import { withNamespaceOwner } from '../../template/keep-always.ts';
import { canServeAs, leftBehind } from '../../template/left-behind.ts';
import type { Observed, ObservedRun } from './observed.ts';
import { type Identity, isOver, isReleased, isRunning, type Run, type State } from './state.ts';
import type { Sync } from './sync.ts';

/** The most kept objects that a sync makes from the template, to compare them with those of runs. */
const MOST_COMPARED = 1000;

const keptSets = new WeakMap<string[], Set<string>>();
const neededBySync = new WeakMap<Observed, { kept: State['kept']; holders: Set<string> }>();

/** Whether a child is kept itself, and not only because it holds a kept object. */
function keepsItself({ kept }: State, { timing, parent, related }: Sync, object: KubeObject): boolean {
  if (isKept(object) || wouldDeleteClaims(object, related) || timing.keptKinds?.has(object.kind)) return true;
  if (kept && !keptSets.has(kept)) keptSets.set(kept, new Set(kept));
  return Boolean(kept && keptSets.get(kept)?.has(objectKey(object, parent.metadata.namespace)));
}

/** Whether a Namespace or a PersistentVolume holds a kept child, or a claim that someone else created. */
function holdsKept(state: State, sync: Sync, key: string, holder: KubeObject): boolean {
  const known = neededBySync.get(sync.observed);
  const needed =
    known && known.kept === state.kept
      ? known.holders
      : neededNamespacesAndVolumes([...sync.observed.byKey.values()], (child) => keepsItself(state, sync, child));
  neededBySync.set(sync.observed, { kept: state.kept, holders: needed });
  return needed.has(key) || holdsRelatedClaim(holder, sync.related);
}

/** Whether the observed object of this key is kept. */
function keeps(state: State, sync: Sync, key: string): boolean {
  const object = sync.observed.byKey.get(key);
  if (!object) return false;
  return keepsItself(state, sync, object) || (isNamespaceOrVolume(object) && holdsKept(state, sync, key, object));
}

/** The objects of a run that its end would delete. */
export function deletableObjects(state: State, sync: Sync, run: { name: string }): [string, KubeObject][] {
  return [...sync.observed.objectsOf(run)].filter(([key]) => !keeps(state, sync, key));
}

/** Whether `key` is a kept object that a run takes over instead of creating it. */
export function isReused(state: State, sync: Sync, run: Identity, key: string): boolean {
  const { observed } = sync;
  if (!observed.byKey.has(key)) {
    const left = leftBehind(sync).get(key);
    const manifest = left && sync.render(run).get(key);
    return Boolean(left && manifest && canServeAs(left, manifest));
  }
  const isGoing = observed.byKey.get(key)?.metadata.deletionTimestamp;
  return keeps(state, sync, key) && !isGoing && observed.runOf(key)?.name !== run.name;
}

/** How many runs one sync compares with the template. */
export const comparedAtOnce = ({ rules }: Sync): number => Math.ceil(MOST_COMPARED / (rules?.blueprint.keptCount ?? 0));

/** The runs that this sync compares: those whose objects are to go, and then the newest. */
function comparedRuns(state: State, sync: Sync): Run[] {
  const isLive = ([, { metadata }]: [string, KubeObject]): boolean => !metadata.deletionTimestamp;
  const runs = state.runs.filter((run) => deletableObjects(state, sync, run).some(isLive));
  const others = runs.filter((run) => !isReleased(run)).reverse();
  return [...runs.filter(isReleased), ...others].slice(0, comparedAtOnce(sync));
}

/** Whether this sync has compared a run with the template. Only then may its objects be deleted. `stored` is the state that the request brought. */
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
 * annotation. The status has to remember them, because the template may be missing when their run ends.
 */
export function recordKept(state: State, sync: Sync): State {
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

/**
 * Whether the template has gained `keep: "false"` for a claim that was kept by default. While a later run uses the
 * claim, that has to wait.
 */
function isDiscarded(state: State, sync: Sync, claim: KubeObject): boolean {
  const key = objectKey(claim, sync.parent.metadata.namespace);
  const found = sync.observed.runOf(key);
  if (!found || keepOf(claim) !== undefined || !isKept(claim)) return false;
  if (state.runs.some((run) => run.name !== found.name && !isOver(run) && run.stage !== 'Queued')) return false;
  const { name, scheduledTime, offset = 0, endTime = scheduledTime } = found;
  const manifest = sync.render({ name, scheduledTime, offset, endTime, index: 0 }).get(key);
  return manifest !== undefined && keepOf(manifest) === 'false';
}

/**
 * The answer for a child that exists and stays. Claims are the only objects of runs that are updated in place, and only
 * so that they can gain a second owner or the keep annotation later. For the others a stub is enough.
 */
export function stayingChild(state: State, sync: Sync, child: KubeObject): KubeObject {
  if (!isClaim(child)) return stubOf(child);
  const marks = isDiscarded(state, sync, child) ? { [KEEP_ANNOTATION]: 'false' } : {};
  const isKeptByTemplate = state.kept?.includes(objectKey(child, sync.parent.metadata.namespace));
  const live = annotated(child, isKeptByTemplate ? { [KEEP_ANNOTATION]: 'true' } : marks);
  return withNamespaceOwner(annotated(untouched(child), marks), sync, live);
}
