/**
 * Adds up released CPU and memory requests over time. The status stores the current amounts and the hours up to their
 * last change, so it needs no write in between.
 */
import { valueAt } from '../../api/objects.ts';
import type { Released } from '../../api/override.ts';
import type { Savings } from '../../api/savings.ts';
import { formatTime, HOUR, wholeSecond } from '../../time/instants.ts';

export const GIB = 2 ** 30;

/** The sum of the amounts that children report. Their statuses may hold anything, so invalid numbers count as 0. */
export function totalReleased(levels: unknown[]): Released {
  const sum = (key: keyof Released): number => {
    const amounts = levels.map((level) => valueAt(level, [key]));
    const total = amounts.reduce<number>(
      (sum, amount) => sum + (Number.isInteger(amount) ? Math.max(0, amount as number) : 0),
      0,
    );
    return Math.min(total, Number.MAX_SAFE_INTEGER);
  };
  return { cpuMillis: sum('cpuMillis'), memoryBytes: sum('memoryBytes') };
}

/** The hours up to `now`, with those since the level last changed. */
export function hoursUntil(savings: Savings, now: number): Pick<Savings, 'cpuCoreHours' | 'memoryGiBHours'> {
  const hours = Math.max(0, now - Date.parse(savings.sinceTime)) / HOUR;
  const plus = (total: number, level: number): number => Math.round((total + level * hours) * 1e6) / 1e6;
  return {
    cpuCoreHours: plus(savings.cpuCoreHours, savings.cpuMillis / 1000),
    memoryGiBHours: plus(savings.memoryGiBHours, savings.memoryBytes / GIB),
  };
}

/** Undefined until something has been released. */
export function savingsAt(before: Savings | undefined, level: Released, now: number): Savings | undefined {
  if (level.cpuMillis === (before?.cpuMillis ?? 0) && level.memoryBytes === (before?.memoryBytes ?? 0)) return before;
  // `sinceTime` never moves back, or a replica whose clock is behind would count some time twice.
  const since = Math.max(wholeSecond(now), before ? Date.parse(before.sinceTime) : 0);
  const hours = before ? hoursUntil(before, since) : { cpuCoreHours: 0, memoryGiBHours: 0 };
  return { ...level, sinceTime: formatTime(since), ...hours };
}
