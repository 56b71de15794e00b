/** Where many schedules start in the same minute. */
import { MINUTE } from '../../../time/instants.ts';
import type { Range, Starts } from '../../protocol.ts';
import { placeOf } from './axis.ts';

export interface Peak {
  bin: number;
  at: number;
  count: number;
}

/**
 * The busiest minute of each of `bins` equal parts of the range; the first on a tie. Past minutes are left
 * out, because the schedules may have been different then.
 */
export function peaksOf({ minutes, counts }: Starts, range: Range, bins: number, now: number): Peak[] {
  const peaks = new Map<number, Peak>();
  minutes.forEach((minute, index) => {
    const bin = Math.floor(placeOf(range, minute * MINUTE) * bins);
    const peak = { bin, at: minute * MINUTE, count: counts[index] as number };
    if (peak.at + MINUTE > now && bin >= 0 && bin < bins && peak.count > (peaks.get(bin)?.count ?? 0))
      peaks.set(bin, peak);
  });
  return [...peaks.values()];
}

/** The first of the busiest minutes. A single start is not a collision. */
export const busiestOf = (peaks: Peak[]): Peak | undefined =>
  peaks.filter(({ count }) => count > 1).sort((a, b) => b.count - a.count)[0];
