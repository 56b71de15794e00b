import type { Calendar } from '../../time/calendar.ts';
import { countingSteps } from '../../time/effort.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import type { OptOutTarget } from './policy.ts';

export interface Span {
  start: number;
  end: number;
}

/**
 * The budget for calendar searches, in steps. `perSync` takes a few milliseconds. `perOptOut` is added for each
 * opt-out, and is more than a usual schedule needs.
 */
const SEARCH_BUDGET = { perSync: 50_000, perOptOut: 100 };

function whyNothingIsCovered(calendar: Calendar, start: number, end: number): string | undefined {
  const slot = calendar.next(start - 1);
  if (start < end && ((slot !== undefined && slot < end) || calendar.openWindow(start))) return undefined;
  return slot === undefined ? 'the schedule has no more slots' : `the next slot is ${formatTime(slot)}`;
}

/**
 * Checks, within one sync, whether each opt-out covers any slot or window. Rejecting one that does not only saves its
 * author from using up `maxAllowedTimes`. So if hundreds of opt-outs exhaust the search budget, the rest are accepted
 * unchecked, and other schedules are not delayed.
 */
export class Coverage {
  #left = SEARCH_BUDGET.perSync;

  refusal(calendar: Calendar, start: number, end: number): string | undefined {
    if (this.#left < 0) return start < end ? undefined : 'it covers no slot and no window; its end has passed';
    const [gap, steps] = countingSteps(() => whyNothingIsCovered(calendar, start, end));
    this.#left += SEARCH_BUDGET.perOptOut - steps;
    return gap && `it covers no slot and no window; ${gap}`;
  }

  /**
   * The span that covers `count` slots, starting with the first at or after `from`. Returns a message if there is no
   * such span.
   */
  ofSlots({ calendar, type }: OptOutTarget, from: number, count: number): Span | string {
    const search = <T>(question: () => T): T => {
      const [answer, steps] = countingSteps(question);
      this.#left -= steps + 1;
      return answer;
    };
    const tooMany = 'the target has too many opt-outs that use spec.slots; delete some, or use spec.duration';
    if (this.#left < 0) return tooMany;
    const first = search(() => calendar.openWindow(from)?.start ?? calendar.next(from - 1));
    if (first === undefined) return 'it covers no slot and no window; the schedule has no more slots';
    let last = first;
    for (let taken = 1; taken < count; taken++) {
      if (this.#left < 0) return tooMany;
      last = search(() => calendar.next(last)) ?? last;
    }
    // A postponed deploy or destroy happens when the opt-out ends, so the opt-out must last until the next slot.
    const end = search(() =>
      type === 'deploy' || type === 'destroy' ? calendar.next(last) : (calendar.windowEnd(last) ?? last + SECOND),
    );
    return end === undefined
      ? `a ${type} can only be postponed until a later slot, and there is none; use spec.duration`
      : { start: Math.max(first, from), end };
  }
}
