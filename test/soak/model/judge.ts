/**
 * A judge is shown each hook call and each write to the cluster, and throws a Violation if one breaks an invariant.
 * It imports nothing from the product. The numbered exceptions in this folder are those of docs/guarantees.md.
 */

import { Violation } from '../scenario.ts';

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

/** Whether a run of `status.pending` is due, and has been for longer than a cache is waited for. */
export const isOverdue = ({ requestTime, dueTime, scheduledTime }, now: number): boolean =>
  Date.parse(requestTime ?? dueTime ?? scheduledTime) + CACHE_GRACE < now;

/** Whether a run of `status.active` has lacked an object for as long as a cache is waited for. */
export const hasBeenMissing = (record, now: number): boolean =>
  now >= Date.parse(record?.missingTime) + CACHE_GRACE - SKEW;

/** `rule` names what has gone wrong if the condition does not hold. */
export function check(condition: unknown, rule: string, subject: string): void {
  if (!condition) throw new Violation(rule, subject);
}

/** Whether the request has a spec that its status has not seen yet. */
export const isEdited = ({ metadata, status }): boolean => status?.observedGeneration !== metadata.generation;
