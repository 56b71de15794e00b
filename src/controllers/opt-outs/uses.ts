import { LIMITS } from '../../api/limits.ts';
import type { OptOutUse } from '../../api/opt-out.ts';
import { countBelow } from '../../api/sorted.ts';

/** The opt-outs that count towards `maxAllowedTimes`. */
export class Uses {
  readonly #all: OptOutUse[] = [];
  readonly #uids = new Set<string>();
  /** The sorted start times of the uses of each schedule. */
  readonly #starts = new Map<string | undefined, number[]>();

  constructor(stored: OptOutUse[] = []) {
    for (const use of stored) this.add(use);
  }

  has({ uid }: OptOutUse): boolean {
    return this.#uids.has(uid);
  }

  add(use: OptOutUse): void {
    const start = Date.parse(use.startTime);
    const starts = this.#starts.get(use.scheduleName) ?? [];
    starts.splice(countBelow(starts, start), 0, start);
    this.#starts.set(use.scheduleName, starts);
    this.#uids.add(use.uid);
    this.#all.push(use);
  }

  /** How many uses of the same schedule start less than `period` before or after `use`. */
  near(use: OptOutUse, period = Number.POSITIVE_INFINITY): number {
    const start = Date.parse(use.startTime);
    const starts = this.#starts.get(use.scheduleName) ?? [];
    return countBelow(starts, start + period) - countBelow(starts, start - period + 1);
  }

  /** `maxAllowedTimes` is at most `LIMITS.optOutUses`, so only that many uses of each schedule need to be stored. */
  toStore(): OptOutUse[] | undefined {
    const counts = new Map<string | undefined, number>();
    const kept = this.#all.toReversed().filter(({ scheduleName }) => {
      counts.set(scheduleName, (counts.get(scheduleName) ?? 0) + 1);
      return (counts.get(scheduleName) as number) <= LIMITS.optOutUses;
    });
    return kept.length > 0 ? kept.reverse() : undefined;
  }
}
