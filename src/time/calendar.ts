import { digest } from '../api/hash.ts';
import type { KubeObject, Resource } from '../api/objects.ts';
import { quote, SpecError } from '../api/problems.ts';
import type { Schedule, ScheduleType, When } from '../api/schedule.ts';
import { type Cron, parseCron } from './cron.ts';
import { checkCronItems } from './cron-items.ts';
import { DayRules } from './days.ts';
import { optionalDuration, parseDurationOrMinutes } from './duration.ts';
import { findHolidays, type Holidays } from './holidays.ts';
import { END_OF_TIME, earliest } from './instants.ts';
import { between, delayed, type Series } from './series.ts';
import { everyInterval, expressionsOf, immediateSlot, scheduleTypeOf, slotsOf } from './slots.ts';
import { staggerOffset } from './stagger.ts';
import { parseTime } from './timestamp.ts';
import { type Gaps, gapsBetween, type Window, type Windows, windowAt } from './windows.ts';
import { parseZone, type Zone } from './zone.ts';

/** The object that a schedule belongs to. */
export interface CalendarOwner {
  /** What the stagger offset is a hash of. */
  identity: string[];
  createdAt: number;
}

export function ownerOf({ kind, metadata }: Resource, scheduleName?: string): CalendarOwner {
  const identity = [kind, metadata.namespace ?? '', metadata.name];
  if (scheduleName !== undefined) identity.push(scheduleName);
  return { identity, createdAt: Date.parse(metadata.creationTimestamp) };
}

function parseUntil(schedule: Schedule, until: string, field: string): Cron {
  const refuse = (problem: string): never => {
    throw new SpecError(`${field}.until`, `${quote(until)} ${problem}`);
  };
  if (schedule.duration !== undefined) refuse('cannot be set together with duration');
  if (everyInterval(until) !== undefined) refuse('is an interval; use duration for that');
  const end = parseCron(until, `${field}.until`);
  if (end.neverDue) refuse('is never due, so no window would close');
  for (const [expression, key] of expressionsOf(schedule)) {
    if (everyInterval(expression) !== undefined) continue;
    if (parseCron(expression, key).equals(end)) {
      refuse(`means the same as ${key}, so each window would close only as the next opens`);
    }
  }
  return end;
}

/** Where `duration` or `until` ends a window. Undefined for a schedule with neither. */
function plannedEndOf(
  schedule: Schedule,
  zone: Zone,
  offset: number,
  days: DayRules | undefined,
  field: string,
): ((start: number) => number | undefined) | undefined {
  const { duration, until } = schedule;
  if (until !== undefined) {
    const ends = delayed(parseUntil(schedule, until, field).in(zone, days?.working), offset);
    return (start) => ends.next(start);
  }
  if (duration === undefined) return undefined;
  const length = parseDurationOrMinutes(duration, `${field}.duration`);
  return (start) => start + length;
}

function dayRulesOf(schedule: Schedule, holidays: Holidays[], zone: Zone, field: string): DayRules | undefined {
  if (!schedule.eligibleDays && !schedule.excludeDates && holidays.length === 0) return undefined;
  return new DayRules(schedule, zone, field, holidays);
}

function cutoffOf(start: number, days: DayRules | undefined, offset: number, endTime?: number): number | undefined {
  const midnight = days?.nextIneligible(start - offset);
  return earliest(endTime, midnight === undefined ? undefined : midnight + offset);
}

/**
 * How many cron searches may be spent looking for a gap between adjoining windows. It covers one day of one-minute
 * windows.
 */
const SEARCHES_FOR_A_GAP = 1500;

/**
 * A validated schedule that can be searched for slots and windows. It knows nothing about runs, so a cron schedule also
 * has slots before its owner was created.
 */
export class Calendar implements Series {
  readonly type: ScheduleType;
  readonly zone: Zone;
  /** The stagger offset, which every slot and end below includes. */
  readonly offset: number;
  readonly endTime: number | undefined;
  readonly scheduleWindow: number | undefined;
  /** The first slot of `Immediately` and `ImmediatelyOnce`. */
  readonly immediateSlot: number | undefined;
  readonly windowed: boolean;
  /** Those of `excludeCalendars`. */
  readonly holidays: Holidays[];
  /**
   * A hash of what the slots depend on other than the schedule: HolidayCalendars and `when`. Undefined if there is
   * nothing.
   */
  readonly fingerprint: string | undefined;
  /**
   * With `when: Outside`, the windows of the schedule as written. The windows of this calendar are then the gaps
   * between them.
   */
  readonly inside: Windows | undefined;
  readonly #slots: Series;
  readonly #windows: Windows | undefined;
  readonly #gaps: Gaps | undefined;
  readonly #days: DayRules | undefined;
  readonly #startTime: number | undefined;
  /** The slots, extended back to before the schedule started. Few syncs need them, so they are built on first use. */
  readonly #always: () => Series;

  /**
   * Throws a SpecError, whose field starts with `field`, if the schedule is invalid or names a HolidayCalendar that is
   * invalid or missing from `related`. `Outside` applies only to a schedule with windows.
   */
  constructor(
    schedule: Schedule,
    owner: CalendarOwner,
    field: string,
    related: readonly KubeObject[] = [],
    when: When = 'Inside',
  ) {
    if (schedule.crons) checkCronItems([schedule], field);
    const zone = parseZone(schedule.timeZone, `${field}.timeZone`);
    const time = (key: 'startTime' | 'endTime'): number | undefined =>
      schedule[key] === undefined ? undefined : parseTime(schedule[key], zone, `${field}.${key}`);
    const origin = { zone, createdAt: owner.createdAt, startTime: time('startTime') };
    this.holidays = findHolidays(schedule.excludeCalendars ?? [], related, `${field}.excludeCalendars`);
    const days = dayRulesOf(schedule, this.holidays, zone, field);
    const nominal = slotsOf(schedule, origin, field, days);
    const endTime = time('endTime');
    if (endTime !== undefined && endTime <= (origin.startTime ?? -1)) {
      throw new SpecError(`${field}.endTime`, `${quote(schedule.endTime)} must be after startTime`);
    }
    const offset = staggerOffset(schedule.staggered, owner.identity, `${field}.staggered`);
    this.type = scheduleTypeOf(schedule);
    this.zone = zone;
    this.offset = offset;
    this.scheduleWindow = optionalDuration(schedule.scheduleWindow, `${field}.scheduleWindow`);
    const plannedEnd = plannedEndOf(schedule, zone, offset, days, field);
    this.windowed = plannedEnd !== undefined;
    const slots = between(delayed(nominal, offset), 0, endTime ?? END_OF_TIME);
    let always: Series | undefined;
    this.#always = () => (always ??= delayed(slotsOf(schedule, origin, field, days, 0), offset));
    this.#startTime = origin.startTime;
    const windows = plannedEnd && {
      next: slots.next,
      latest: slots.latest,
      endOf: (start: number) =>
        earliest(plannedEnd(start), cutoffOf(start, days, offset, endTime), END_OF_TIME) as number,
    };
    const hashes = this.holidays.map(({ hash }) => hash);
    this.fingerprint = hashes.length > 0 || when === 'Outside' ? digest([hashes, when]) : undefined;
    if (windows && when === 'Outside') {
      // For a single window, `startTime` and `endTime` describe that window. For recurring windows, they limit the
      // whole schedule, including its gaps.
      const recurs = !this.type.endsWith('Once');
      const since = (recurs ? origin.startTime : undefined) ?? owner.createdAt;
      const steps = SEARCHES_FOR_A_GAP / Math.max(1, expressionsOf(schedule).length);
      this.endTime = recurs ? endTime : undefined;
      this.inside = windows;
      this.#slots = this.#windows = this.#gaps = gapsBetween(windows, since + offset, steps, this.endTime);
    } else {
      const immediate = immediateSlot(this.type, origin);
      this.immediateSlot = immediate === undefined ? undefined : immediate + offset;
      this.endTime = endTime;
      this.#slots = slots;
      this.#windows = windows;
      this.#days = days;
    }
  }

  next(after: number): number | undefined {
    return this.#slots.next(Math.floor(after));
  }

  latest(at: number): number | undefined {
    return this.#slots.latest(Math.floor(at));
  }

  /**
   * The slots from `startTime` to `endTime`, including those that an interval would have had before the owner was
   * created.
   */
  get withPast(): Series {
    return between(this.#always(), (this.#startTime ?? 0) + this.offset, this.endTime ?? END_OF_TIME);
  }

  /** The slot before `instant`. Before the first one, it is the slot that an earlier start would have given. */
  previous(instant: number): number | undefined {
    return this.#always().latest(Math.min(instant, this.endTime ?? END_OF_TIME) - 1);
  }

  /** The end of a window that opens at `start`, its cutoff included; undefined for a schedule without windows. */
  windowEnd(start: number): number | undefined {
    return this.#windows?.endOf(start);
  }

  /**
   * The latest window that is open at `at`. A later window never ends sooner, so only the latest needs to be checked.
   */
  openWindow(at: number): Window | undefined {
    const instant = Math.floor(at);
    // If one of the schedule's own windows is open, no gap is. Checking that first avoids searching back to the last
    // gap.
    if (!this.#windows || (this.inside && windowAt(this.inside, instant))) return undefined;
    return windowAt(this.#windows, instant);
  }

  /** With `when: Outside`, if `next` found no gap within its search limit: the time at which to search again. */
  lookAgainAt(now: number): number | undefined {
    return this.#gaps?.gaveUpAt(Math.floor(now));
  }

  /**
   * When the objects of a run that started at `start` must be deleted: at `endTime`, or when an ineligible day begins.
   */
  cutoff(start: number): number | undefined {
    return cutoffOf(start, this.#days, this.offset, this.endTime);
  }

  /** Whether `eligibleDays` and the excluded dates let a run start at this instant. */
  allowsDay(at: number): boolean {
    return this.#days?.allows(at - this.offset) ?? true;
  }
}

/** A schedule in a few words, for a printer column. */
export function summarize(schedule: Schedule): string {
  const { cron, crons, repeatInterval, every = 1, duration, until, timeZone } = schedule;
  const type = scheduleTypeOf(schedule);
  const interval = every > 1 ? `${every} ${type === 'Daily' ? 'days' : 'weeks'}` : repeatInterval;
  const slots = cron ?? crons?.join('; ') ?? (interval && `every ${interval}`);
  let text = slots === undefined ? type : type === 'Immediately' ? `now, then ${slots}` : slots;
  if (duration !== undefined) text += ` for ${duration}${/^[\d\s]+$/.test(String(duration)) ? 'm' : ''}`;
  if (until !== undefined) text += ` until ${until}`;
  return timeZone ? `${text} (${timeZone})` : text;
}
