/** What a schedule has in store, if every run starts on time and no window finishes early. */
import type { ConcurrencyPolicy } from '../api/cron-resource.ts';
import type { Schedule } from '../api/schedule.ts';
import { type Exemption, exemptionAt } from '../controllers/opt-outs/opt-outs.ts';
import type { OptOutPolicy } from '../controllers/opt-outs/policy.ts';
import type { Calendar } from '../time/calendar.ts';
import { END_OF_TIME, earliest } from '../time/instants.ts';

export type Role = 'run' | 'window' | 'scaling' | 'deploy' | 'destroy' | 'workflows' | 'gate';

/** One schedule of one object. */
export interface Timetable {
  /** Only the schedules of environments and templates have names. */
  name?: string;
  role: Role;
  field: string;
  schedule: Schedule;
  calendar: Calendar;
  /** Default: `summarize(schedule)`. */
  summary?: string;
  /** A suspension or a pause keeps it from acting. */
  halted?: boolean;
  /** Who set a schedule of an environment, and whether only that one's `deploy` undoes it. */
  source?: 'Environment' | 'Template';
  enforced?: boolean;
  optOutPolicy?: OptOutPolicy;
  exemptions?: Exemption[];
  concurrencyPolicy?: ConcurrencyPolicy;
  /** The slots up to `counted` are in the stored `runCount`, which leaves `left` under `maxCount`. */
  allowance?: { left: number; counted: number };
}

export interface Occurrence {
  start: number;
  end?: number;
  /** The window goes on past `end`, which is only as far as it was followed. */
  unbroken?: boolean;
}

/** Under `Extend`, windows that always touch would be followed for ever. */
const MOST_EXTENSIONS = 10_000;

function extended(calendar: Calendar, start: number): Occurrence {
  let end = calendar.windowEnd(start) as number;
  for (let step = 0; step < MOST_EXTENSIONS; step++) {
    const later = calendar.openWindow(end)?.end;
    if (later === undefined) return end < END_OF_TIME ? { start, end } : { start, end, unbroken: true };
    end = later;
  }
  return { start, end, unbroken: true };
}

function occurrenceAt({ calendar, role, concurrencyPolicy }: Timetable, start: number): Occurrence {
  if (role === 'gate' || role === 'deploy') {
    return { start, end: calendar.scheduleWindow === undefined ? undefined : start + calendar.scheduleWindow };
  }
  if (!calendar.windowed) return { start };
  if (concurrencyPolicy === 'Extend') return extended(calendar, start);
  const replacedAt = concurrencyPolicy === 'Replace' ? calendar.next(start) : undefined;
  return { start, end: earliest(calendar.windowEnd(start), replacedAt) };
}

/** What opt-outs leave of an occurrence: they skip a run, put off a deploy or a destroy, and interrupt a window. */
function afterOptOuts({ role, calendar, exemptions = [] }: Timetable, whole: Occurrence): Occurrence[] {
  if (exemptions.length === 0) return [whole];
  const freeFrom = (instant: number): number => {
    const exemption = exemptionAt(exemptions, instant);
    return exemption ? freeFrom(exemption.end) : instant;
  };
  let start = freeFrom(whole.start);
  if (role === 'deploy' || role === 'destroy') return [{ start, end: whole.end && whole.end + start - whole.start }];
  if (!calendar.windowed) return start === whole.start ? [whole] : [];
  const pieces: Occurrence[] = [];
  while (start < (whole.end as number)) {
    const end = Math.min(whole.end as number, ...exemptions.map((each) => each.start).filter((at) => at > start));
    pieces.push({ start, end, unbroken: whole.unbroken && end === whole.end });
    start = freeFrom(end);
  }
  return pieces;
}

/** The occurrences that are open at `from` or start from then on, and before `to`. */
export function* occurrences(timetable: Timetable, from: number, to = Number.POSITIVE_INFINITY): Generator<Occurrence> {
  const { calendar, concurrencyPolicy, allowance, exemptions = [] } = timetable;
  const blocksSlots = calendar.windowed && (concurrencyPolicy === 'Forbid' || concurrencyPolicy === 'Extend');
  let left = allowance?.left ?? Number.POSITIVE_INFINITY;
  let previous: number | undefined;
  // The latest slot may still be open, or have been put off.
  for (let slot = calendar.latest(from) ?? calendar.next(from); slot !== undefined && slot < to; ) {
    const whole = occurrenceAt(timetable, slot);
    const pieces = afterOptOuts(timetable, whole).filter(
      ({ start, end = start + 1 }) => end > from && start < to && start !== previous,
    );
    if (allowance && slot > allowance.counted && left <= 0) return;
    if (allowance && slot > allowance.counted && pieces.length > 0) left--;
    yield* pieces;
    previous = pieces.at(-1)?.start;
    // A long opt-out can hold millions of slots, of which only the last can matter.
    const holding = exemptionAt(exemptions, slot);
    const lastHeld = (holding && calendar.latest(holding.end - 1)) ?? slot;
    const blockedUntil = blocksSlots && pieces.length > 0 ? (whole.end as number) - 1 : slot;
    slot = calendar.next(Math.max(slot, blockedUntil, lastHeld - 1));
  }
}
