/** A scenario is plain data, so that it can be shrunk, printed and stored. All lengths are milliseconds. */

export const KINDS = ['CronResource', 'ClusterCronResource', 'ScheduledScaling', 'ScheduledEnvironment'] as const;

export type Step =
  /** Lets the controllers run. */
  | { do: 'wait'; for: number }
  /** Time passes with the controllers down. They come back with current caches and no timers. */
  | { do: 'outage'; for: number }
  /** Ends every fault. Until the next one, all that should happen must happen on time. */
  | { do: 'calm' }
  /** Holds back the watch of one kind. */
  | { do: 'lag'; kind: string }
  /** Lets a watch that lags deliver some of its events. */
  | { do: 'deliver'; kind: string; events: number }
  /** Takes the cache of one kind back by so many events. It then lags. */
  | { do: 'rewind'; kind: string; events: number }
  /** Turns a kind off in the install. */
  | { do: 'hide'; kind: string }
  /** The parent comes back from a backup, with a new UID and no status. Its objects are adopted at the next calm. */
  | { do: 'restore' }
  /** Refuses writes, to one kind or to all. `finalize` leaves deleted objects terminating. */
  | { do: 'refuse'; verb: 'create' | 'update' | 'delete' | 'status' | 'patch' | 'finalize'; kind?: string }
  /** Metacontroller dies after so many more writes, in mid-sync, and restarts. */
  | { do: 'crash'; after: number }
  /** The errors of the replicas' clocks. Each sync goes to one of them. */
  | { do: 'skew'; clocks: number[] }
  /** Replaces fields of the spec; null removes one. */
  | { do: 'edit'; spec: Record<string, unknown> }
  | { do: 'annotate'; key: string; value: string }
  /** Creates an object beside the parent, or replaces its spec. */
  | { do: 'apply'; kind: string; name: string; spec: object }
  | { do: 'approve'; name: string }
  /** Deletes by hand the nth object of a kind. `force` removes its finalizers too. */
  | { do: 'delete'; kind: string; nth: number; force?: boolean };

export interface Scenario {
  seed: number;
  kind: (typeof KINDS)[number];
  start: string;
  spec: Record<string, unknown>;
  /** How long Jobs take; each takes one of these. */
  jobs: number[];
  steps: Step[];
}

/** A broken promise. Shrinking keeps the `rule` the same. */
export class Violation extends Error {
  readonly rule: string;

  constructor(rule: string, detail: string) {
    super(`${rule}: ${detail}`);
    this.rule = rule;
  }
}

export type Counts = Record<string, number>;

export function count(counts: Counts, name: string, amount = 1): void {
  counts[name] = (counts[name] ?? 0) + amount;
}

export const iso = (time: number): string => new Date(time).toISOString().replace('.000', '');
