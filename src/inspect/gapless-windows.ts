import type { Warn } from '../documents/findings.ts';
import type { Timetable } from '../forecast/timetable.ts';
import { formatTime } from '../time/instants.ts';

/** More than a week of hourly windows. */
const WINDOWS_TRIED = 200;

/** The next slot, if each of the next WINDOWS_TRIED windows is still open when the following one starts. */
function startOfGaplessWindows({ calendar }: Timetable, now: number): number | undefined {
  const first = calendar.next(now);
  for (let slot = first, tried = 0; tried < WINDOWS_TRIED; tried++) {
    const next: number | undefined = slot === undefined ? undefined : calendar.next(slot);
    if (next === undefined || next > (calendar.windowEnd(slot as number) as number)) return undefined;
    slot = next;
  }
  return first;
}

/**
 * Warns of windows that leave no gap because the schedule repeats hourly by default, or that `Extend` joins into one
 * that never ends. Returns whether it has warned.
 */
export function warnOfGaplessWindows(timetable: Timetable, now: number, warn: Warn): boolean {
  const { schedule, calendar, concurrencyPolicy, field } = timetable;
  const isHourlyByDefault = calendar.type === 'Hourly' && schedule.scheduleType === undefined;
  if (!calendar.windowed || calendar.inside || !(isHourlyByDefault || concurrencyPolicy === 'Extend')) return false;
  const start = startOfGaplessWindows(timetable, now);
  if (start === undefined) return false;
  const once = schedule.startTime === undefined ? 'ImmediatelyOnce' : 'Once';
  const fix = isHourlyByDefault
    ? `it repeats hourly by default, so for a single window set scheduleType: ${once}`
    : 'shorten them, or open them less often';
  warn(field, `its windows leave no gap from ${formatTime(start)} on; ${fix}`);
  return true;
}
