/** Stretches of time that begin at the slots of a series, and the gaps between them. */
import { BoundedCache } from '../api/bounded-cache.ts';
import { DAY, END_OF_TIME } from './instants.ts';
import type { Series } from './series.ts';

export interface Windows extends Series {
  /** The end of one that opens at `start`. A later window never ends sooner. */
  endOf(start: number): number;
}

export interface Window {
  start: number;
  end: number;
}

/** The latest window that is open at `at`. */
export function windowAt(windows: Windows, at: number): Window | undefined {
  const start = windows.latest(at);
  const end = start === undefined ? undefined : windows.endOf(start);
  return start !== undefined && end !== undefined && end > at ? { start, end } : undefined;
}

export interface Gaps extends Windows {
  /** Where the search of `next` stopped, if windows still touched there. */
  gaveUpAt(after: number): number | undefined;
}

/** Far enough to find a yearly holiday. */
const MAX_SEARCH_SPAN = 400 * DAY;

/**
 * The stretches in which none of `windows` is open, before `endTime`. A gap begins where a window closes with no other
 * open, or at `origin` if no window has opened by then. Windows may touch for ever, so a search passes at most `steps`
 * of them, and no more than `MAX_SEARCH_SPAN`; what it then fails to find, one that starts nearer does.
 */
export function gapsBetween(windows: Windows, origin: number, steps: number, endTime = END_OF_TIME): Gaps {
  const first = windows.latest(origin) === undefined && origin < endTime ? origin : undefined;
  const ahead = remembered((after): { gap?: number; gaveUpAt?: number } => {
    if (first !== undefined && after < first) return { gap: first };
    const from = windowAt(windows, after)?.end ?? windows.next(after) ?? endTime;
    for (let at = from, step = 0; at < endTime; step++) {
      const open = windowAt(windows, at);
      if (!open) return { gap: at };
      if (step >= steps || at - from >= MAX_SEARCH_SPAN) return { gaveUpAt: at };
      at = open.end;
    }
    return {};
  });
  const latest = (until: number): number | undefined => {
    let at = Math.min(until, endTime - 1);
    for (let step = 0; step < steps && Math.min(until, endTime) - at < MAX_SEARCH_SPAN; step++) {
      const start = windows.latest(at);
      if (start === undefined) return first !== undefined && first <= at ? first : undefined;
      const end = windows.endOf(start);
      if (end <= at) return end;
      at = start - 1;
    }
    return undefined;
  };
  // After an edit, a gap may have begun inside what is now a window. It is over.
  const endOf = (start: number): number =>
    windowAt(windows, start) ? start : Math.min(windows.next(start) ?? endTime, endTime);
  return {
    next: (after) => ahead(after).gap,
    latest: remembered(latest),
    endOf,
    gaveUpAt: (after) => ahead(after).gaveUpAt,
  };
}

/** A sync asks the same question several times, and each may be a long walk. */
function remembered<T>(search: (instant: number) => T): typeof search {
  const answers = new BoundedCache<number, [T]>(16);
  return (instant) => answers.get(instant, () => [search(instant)])[0];
}
