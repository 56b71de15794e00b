/**
 * Asks the API server for its version every few seconds. A watch is silent both when nothing changes and when the API
 * server has frozen, so the watches alone cannot tell whether their data is current.
 */
import { SECOND } from '../time/instants.ts';
import type { Cluster } from './cluster.ts';
import { OperateError } from './errors.ts';

export interface Outage {
  /** Absent while a request is still waiting for its answer. */
  message?: string;
  /** When the API server last answered. Absent if it never has. */
  since?: number;
}

const INTERVAL = 3 * SECOND;
/** A request that fails may run a credential plugin, so failures are retried more and more slowly. */
const LONGEST_INTERVAL = 15 * SECOND;
const OVERDUE_AFTER = 5 * SECOND;

export class Heartbeat {
  /** Set from when a request is overdue or fails, until one is answered. */
  outage: Outage | undefined;
  lastAnswer: number;
  readonly #cluster: Cluster;
  readonly #onChange: () => void;
  readonly #stop: AbortSignal;

  /** Starts at once. `onChange` is called when `outage` changes. */
  constructor(cluster: Cluster, onChange: () => void, stop: AbortSignal) {
    this.#cluster = cluster;
    this.#onChange = onChange;
    this.#stop = stop;
    this.lastAnswer = cluster.now();
    this.#askIn(INTERVAL);
  }

  /** Notes that data has arrived by some other request. */
  answered(): void {
    this.lastAnswer = this.#cluster.now();
    this.#report(undefined);
  }

  #askIn(delay: number): void {
    setTimeout(() => this.#stop.aborted || this.#ask(delay), delay).unref();
  }

  async #ask(lastDelay: number): Promise<void> {
    const overdue = setTimeout(() => this.#report(this.outage ?? { since: this.lastAnswer }), OVERDUE_AFTER).unref();
    const error = await this.#cluster.version().catch((error: unknown) => error);
    clearTimeout(overdue);
    // A refusal is an answer too.
    if (error instanceof OperateError && error.obstacle === 'Unreachable') {
      this.#report({ message: error.message, since: this.lastAnswer });
      this.#askIn(Math.min(1.5 * lastDelay, LONGEST_INTERVAL));
    } else {
      this.answered();
      this.#askIn(INTERVAL);
    }
  }

  #report(outage: Outage | undefined): void {
    const hasChanged = outage !== this.outage;
    this.outage = outage;
    if (hasChanged && !this.#stop.aborted) this.#onChange();
  }
}
