import type { Change, MemoryCluster } from '../../src/simulator/memory-cluster.ts';

/** Watch caches. That of each kind may lag by any amount, or go back. */
export class Caches {
  readonly #cluster: MemoryCluster;
  readonly #onEvent: (change: Change) => void;
  readonly #seen = new Map();
  readonly #taken = new Map<string, Change[]>();
  readonly #backlogs = new Map<string, Change[]>();

  constructor(cluster: MemoryCluster, onEvent: (change: Change) => void) {
    this.#cluster = cluster;
    this.#onEvent = onEvent;
  }

  notice(change: Change): void {
    const backlog = this.#backlogs.get((change.after ?? change.before).kind);
    if (backlog) backlog.push(change);
    else this.#take(change);
  }

  lag(kind: string): void {
    if (!this.#backlogs.has(kind)) this.#backlogs.set(kind, []);
  }

  rewind(kind: string, events: number): void {
    this.lag(kind);
    const undone = this.#taken.get(kind)?.splice(-events) ?? [];
    this.#backlogs.get(kind).unshift(...undone);
    for (const { before, after } of undone.toReversed()) this.#show({ before: after, after: before });
  }

  deliver(kind: string, events: number): void {
    for (const change of this.#backlogs.get(kind)?.splice(0, events) ?? []) this.#take(change);
  }

  catchUp(): void {
    for (const kind of this.#backlogs.keys()) this.deliver(kind, Number.POSITIVE_INFINITY);
    this.#backlogs.clear();
  }

  kindOf(apiVersion: string, plural: string) {
    return this.#cluster.kindOf(apiVersion, plural);
  }

  list({ kind }: { kind: string }) {
    return [...(this.#seen.get(kind)?.values() ?? [])];
  }

  #take(change: Change): void {
    const { kind } = change.after ?? change.before;
    this.#taken.set(kind, [...(this.#taken.get(kind) ?? []).slice(-7), change]);
    this.#show(change);
  }

  #show(change: Change): void {
    const { kind, metadata } = change.after ?? change.before;
    if (!this.#seen.has(kind)) this.#seen.set(kind, new Map());
    if (change.after) this.#seen.get(kind).set(metadata.name, change.after);
    else this.#seen.get(kind).delete(metadata.name);
    this.#onEvent(change);
  }
}
