/** The model imports nothing from the product. It sees what the hooks see, and every write. */

export type Actor = 'controller' | 'user' | 'cluster';

export interface Referee {
  /** A hook has answered this request with `status` and `wanted`, by `clock`. `hidden` kinds are off. The writes follow. */
  sync(sync: { parent; children; related; hidden: string[]; clock: number; now: number; status; wanted }): void;
  /** The status of the last sync was stored, as this object. */
  stored(status: object): void;
  changed(change: { before?; after? }, by: Actor, now: number): void;
  /** No fault is in force, and the controllers have nothing left to do. */
  atRest(state: { parent; objects; now: number; quietSince: number }): void;
}

/** A status that has acted further ahead than this is not followed. */
export const LARGEST_SKEW = 300_000;

export const hasFinished = (object): boolean => object.kind === 'Job' && object.status !== undefined;
export const hasFailed = (object): boolean => hasFinished(object) && object.status.conditions[0].type === 'Failed';
export const isKept = (object): boolean => object.metadata.annotations?.['cronresource.io/keep'] === 'true';
export const slotOf = (object): number => Date.parse(object.metadata.annotations['cronresource.io/scheduled-time']);
export const isChild = (object): boolean => object.metadata.ownerReferences !== undefined;

/** Whether a change is the start of an object's end. */
export function isDeletion({ before, after }: { before?; after? }): boolean {
  return (
    before !== undefined && !before.metadata.deletionTimestamp && (!after || Boolean(after.metadata.deletionTimestamp))
  );
}

export const toSecond = (time: number): number => Math.floor(time / 1000) * 1000;

export const isRestored = ({ metadata }): boolean => metadata.labels?.['cronresource.io/restored'] !== undefined;
/** The first instant whose slot is this parent's. */
export const firstInstantOf = (parent): number =>
  Date.parse(parent.metadata.creationTimestamp) + (isRestored(parent) ? 1000 : 0);
