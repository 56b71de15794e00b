/**
 * A judge is shown each hook call and each write to the cluster, and throws a Violation if one breaks an invariant.
 * It imports nothing from the product. The numbered exceptions in this folder are those of docs/guarantees.md.
 */

export type Actor = 'controller' | 'user' | 'cluster';

/** One call of a hook. The writes that follow it are Metacontroller carrying out the answer. */
export interface Sync {
  /** These three are the request. They come from caches, so they may be stale. */
  parent;
  children;
  related;
  /** The status in the answer. */
  answer;
  /** The kinds that are disabled in the install. */
  disabledKinds: string[];
  /** The hook's clock, and the latest time that any clock has shown. They differ only by exception 7. */
  clock: number;
  latestClock: number;
}

/** A moment at which no fault is in force and the controllers have nothing left to do. */
export interface Rest {
  parent;
  objects;
  now: number;
  /** When the last fault ended, or a user last did something. */
  quietSince: number;
}

export interface Judge {
  synced(sync: Sync): void;
  /** The status of the last sync has reached the API server. */
  statusStored(): void;
  changed(change: { before?; after? }, by: Actor, now: number): void;
  atRest(rest: Rest): void;
}

/** How long the product waits for an object that the cache does not show. */
export const CACHE_GRACE = 30_000;
/** The most that two replicas' clocks differ by in a scenario, plus the second that stored times are rounded by. */
export const SKEW = 9000;

/** Whether every wait for a cache that began during the last fault is over. */
export const hasSettled = ({ now, quietSince }: Rest): boolean => now > quietSince + CACHE_GRACE + SKEW;

export const annotationOf = ({ metadata }, name: string) => metadata.annotations?.[`cronresource.io/${name}`];
export const runNameOf = ({ metadata }): string => metadata.labels['cronresource.io/run'];
export const idOf = ({ kind, metadata }): string => `${kind}/${metadata.name}`;
export const isChild = (object): boolean => object.metadata.ownerReferences !== undefined;
export const isKept = (object): boolean => annotationOf(object, 'keep') === 'true';
export const isJob = (object): boolean => object.kind === 'Job';
export const hasFinished = (object): boolean => isJob(object) && object.status !== undefined;
export const hasFailed = (object): boolean => hasFinished(object) && object.status.conditions[0].type === 'Failed';

/** The objects in a parent's own template, or in the shared one that it names. Undefined if that is missing. */
export function resourcesOf({ spec: { template } }, related) {
  const name = template.objectReference?.objectName;
  const shared = related.find(({ kind, metadata }) => kind === 'CronResourceTemplate' && metadata.name === name);
  return (shared?.spec ?? template).resources;
}

/** Whether a change is the delete request for an object, which a finalizer may then keep for a while. */
export function isDeletion({ before, after }: { before?; after? }): boolean {
  if (!before || before.metadata.deletionTimestamp) return false;
  return !after || after.metadata.deletionTimestamp !== undefined;
}
