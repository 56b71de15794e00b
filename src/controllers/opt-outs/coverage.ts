import type { Calendar } from '../../time/calendar.ts';
import { countingSteps } from '../../time/effort.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import type { OptOutTarget } from './review.ts';

export interface Span {
  start: number;
  end: number;
}

/** In steps of a search: a few milliseconds, and for each opt-out more than any usual schedule needs. */
const ALLOWANCE = { perSync: 50_000, perQuestion: 100 };

function gapIn(calendar: Calendar, start: number, end: number): string | undefined {
  const slot = calendar.next(start - 1);
  if (start < end && ((slot !== undefined && slot < end) || calendar.openWindow(start))) return undefined;
  return slot === undefined ? 'none is to come' : `the next slot is ${formatTime(slot)}`;
}

/**
 * Finds, for one sync, the opt-outs that would set nothing aside. Rejecting them only saves their authors a use. So
 * where hundreds of them each need a long search, the later ones pass unasked, and other schedules are not kept waiting.
 */
export class Coverage {
  #left = ALLOWANCE.perSync;

  refusal(calendar: Calendar, start: number, end: number): string | undefined {
    if (this.#left < 0) return start < end ? undefined : 'it covers no slot and no window; its end has passed';
    const [gap, steps] = countingSteps(() => gapIn(calendar, start, end));
    this.#left += ALLOWANCE.perQuestion - steps;
    return gap && `it covers no slot and no window; ${gap}`;
  }

  /** From the first of `count` slots at `from` or later, until the last is over; or why there is no such span. */
  ofSlots({ calendar, type }: OptOutTarget, from: number, count: number): Span | string {
    const search = <T>(question: () => T): T => {
      const [answer, steps] = countingSteps(question);
      this.#left -= steps + 1;
      return answer;
    };
    const tooMany = 'the target has too many opt-outs to count slots for; delete some, or give a duration';
    if (this.#left < 0) return tooMany;
    const first = search(() => calendar.openWindow(from)?.start ?? calendar.next(from - 1));
    if (first === undefined) return 'it covers no slot and no window; none is to come';
    let last = first;
    for (let taken = 1; taken < count; taken++) {
      if (this.#left < 0) return tooMany;
      last = search(() => calendar.next(last)) ?? last;
    }
    // What is put off happens when the opt-out ends, so that must not be before the next slot.
    const end = search(() =>
      type === 'deploy' || type === 'destroy' ? calendar.next(last) : (calendar.windowEnd(last) ?? last + SECOND),
    );
    return end === undefined
      ? `a ${type} can only be put off, and no later slot follows; give a duration`
      : { start: Math.max(first, from), end };
  }
}
