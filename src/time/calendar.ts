import { BoundedCache } from '../api/bounded-cache.ts';
import type { Resource } from '../api/objects.ts';
import { quote, SpecError } from '../api/problems.ts';
import type { Schedule, ScheduleType } from '../api/schedule.ts';
import { parseCron } from './cron.ts';
import { DayRules } from './days.ts';
import { optionalDuration, parseDurationOrMinutes } from './duration.ts';
import { END_OF_TIME, earliest } from './instants.ts';
import { between, delayed, type Series } from './series.ts';
import { everyInterval, expressionsOf, immediateSlot, scheduleTypeOf, slotsOf } from './slots.ts';
import { staggerOffset } from './stagger.ts';
import { parseTime } from './timestamp.ts';
import { parseZone, type Zone } from './zone.ts';

/** Whose schedule it is. */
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

/** Comparing two expressions can take a millisecond. */
const sameMeaning = new BoundedCache<string, boolean>(4096);

function parseUntil(schedule: Schedule, until: string, zone: Zone, field: string): Series {
  const refuse = (problem: string): never => {
    throw new SpecError(`${field}.until`, `${quote(until)} ${problem}`);
  };
  if (schedule.duration !== undefined) refuse('cannot be set together with duration');
  if (everyInterval(until) !== undefined) refuse('is an interval; use duration for that');
  const end = parseCron(until, `${field}.until`);
  if (end.neverDue) refuse('is never due, so no window would close');
  for (const [expression, key] of expressionsOf(schedule)) {
    if (everyInterval(expression) !== undefined) continue;
    if (sameMeaning.get(`${expression}\0${until}`, () => parseCron(expression, key).equals(end))) {
      refuse(`means the same as ${key}, so each window would close only as the next opens`);
    }
  }
  return end.in(zone);
}

/** A schedule, checked and ready for questions. It knows nothing of runs, so a cron has slots before the creation. */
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
  readonly #slots: Series;
  readonly #days: DayRules | undefined;
  readonly #duration: number | undefined;
  readonly #until: Series | undefined;

  /** Throws a SpecError, whose field starts with `field`, for a schedule that is wrong. */
  constructor(schedule: Schedule, owner: CalendarOwner, field: string) {
    const zone = parseZone(schedule.timeZone, `${field}.timeZone`);
    const time = (key: 'startTime' | 'endTime'): number | undefined =>
      schedule[key] === undefined ? undefined : parseTime(schedule[key], zone, `${field}.${key}`);
    const origin = { zone, createdAt: owner.createdAt, startTime: time('startTime') };
    const slots = slotsOf(schedule, origin, field);
    this.type = scheduleTypeOf(schedule);
    this.zone = zone;
    this.endTime = time('endTime');
    if (this.endTime !== undefined && this.endTime <= (origin.startTime ?? -1)) {
      throw new SpecError(`${field}.endTime`, `${quote(schedule.endTime)} must be after startTime`);
    }
    this.offset = staggerOffset(schedule.staggered, owner.identity, `${field}.staggered`);
    this.scheduleWindow = optionalDuration(schedule.scheduleWindow, `${field}.scheduleWindow`);
    const immediate = immediateSlot(this.type, origin);
    this.immediateSlot = immediate === undefined ? undefined : immediate + this.offset;
    this.#days = schedule.eligibleDays || schedule.excludeDates ? new DayRules(schedule, zone, field) : undefined;
    this.#slots = between(delayed(this.#days?.filter(slots) ?? slots, this.offset), 0, this.endTime ?? END_OF_TIME);
    const { duration, until } = schedule;
    this.#until = until === undefined ? undefined : delayed(parseUntil(schedule, until, zone, field), this.offset);
    this.#duration = duration === undefined ? undefined : parseDurationOrMinutes(duration, `${field}.duration`);
    this.windowed = until !== undefined || duration !== undefined;
  }

  next(after: number): number | undefined {
    return this.#slots.next(Math.floor(after));
  }

  latest(at: number): number | undefined {
    return this.#slots.latest(Math.floor(at));
  }

  /** The end of a window that opens at `start`, its cutoff included; undefined for a schedule without windows. */
  windowEnd(start: number): number | undefined {
    if (!this.windowed) return undefined;
    const planned = this.#duration === undefined ? this.#until?.next(start) : start + this.#duration;
    return earliest(planned, this.cutoff(start), END_OF_TIME);
  }

  /** The latest window that is open at `at`. Later windows never end sooner, so no earlier one need be asked. */
  openWindow(at: number): { start: number; end: number } | undefined {
    const start = this.windowed ? this.latest(at) : undefined;
    const end = start === undefined ? undefined : this.windowEnd(start);
    return start !== undefined && end !== undefined && end > at ? { start, end } : undefined;
  }

  /** When whatever started at `start` must be gone: at `endTime`, or as an ineligible day begins. */
  cutoff(start: number): number | undefined {
    const midnight = this.#days?.nextIneligible(start - this.offset);
    return earliest(this.endTime, midnight === undefined ? undefined : midnight + this.offset);
  }

  /** Whether `eligibleDays` and `excludeDates` let a run start at this instant. */
  allowsDay(at: number): boolean {
    return this.#days?.allows(at - this.offset) ?? true;
  }
}

/** A schedule in a few words, for a printer column. */
export function summarize(schedule: Schedule): string {
  const { cron, crons, repeatInterval, duration, until, timeZone } = schedule;
  const type = scheduleTypeOf(schedule);
  const slots = cron ?? crons?.join('; ') ?? (repeatInterval && `every ${repeatInterval}`);
  let text = slots === undefined ? type : type === 'Immediately' ? `now, then ${slots}` : slots;
  if (duration !== undefined) text += ` for ${duration}${/^[\d\s]+$/.test(String(duration)) ? 'm' : ''}`;
  if (until !== undefined) text += ` until ${until}`;
  return timeZone ? `${text} (${timeZone})` : text;
}
