/** A calendar by brute force: it tries one minute after another, and asks Intl for the wall time. */
import { createHash } from 'node:crypto';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** Every expression that is drawn is due at least once a week. */
const HORIZON = 9 * DAY;
const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
export const NEVER = Number.POSITIVE_INFINITY;
/** The time zone with which scenarios make a schedule invalid. */
export const WRONG_ZONE = 'Mars/Olympus';

/** Scenarios write every duration in seconds. */
export const lengthOf = (text?: string): number | undefined => text && Number.parseInt(text, 10) * 1000;

const zones = new Map<string, (time: number) => number>();

function offsetsOf(timeZone: string): (time: number) => number {
  if (zones.has(timeZone)) return zones.get(timeZone);
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const known = new Map<number, number>();
  const ask = (time: number): number => {
    if (!known.has(time)) {
      const [, sign, hours = 0, minutes = 0] = /GMT(?:([+-])(\d+):(\d+))?/.exec(format.format(time));
      known.set(time, (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE));
    }
    return known.get(time);
  };
  zones.set(timeZone, (time) => {
    const midnight = time - (time % DAY);
    return ask(midnight) === ask(midnight + DAY) ? ask(midnight) : ask(time - (time % (15 * MINUTE)));
  });
  return zones.get(timeZone);
}

function valuesOf(field: string, size: number): boolean[] {
  const values = new Array(size).fill(false);
  for (const item of field.split(',')) {
    const [range, step = 1] = item.split('/');
    const [from, to = from] = range === '*' ? [0, size - 1] : range.split('-').map(Number);
    for (let value = from; value <= to; value += Number(step)) values[value] = true;
  }
  return values;
}

const weekdayOf = (wall: number): number => (Math.floor(wall / DAY) + 4) % 7;

function cronTest(expression: string, offsetAt: (time: number) => number): (time: number) => boolean {
  const [minute, hour, , , weekday] = expression.split(' ');
  const [minutes, hours, weekdays] = [valuesOf(minute, 60), valuesOf(hour, 24), valuesOf(weekday, 7)];
  const matches = (wall: number): boolean =>
    minutes[(wall / MINUTE) % 60] && hours[Math.floor(wall / HOUR) % 24] && weekdays[weekdayOf(wall)];
  return (time) => {
    const offset = offsetAt(time);
    if (hour === '*') return matches(time + offset);
    const earlier = offsetAt(time - 3 * HOUR);
    const justChanged = offset !== earlier && offsetAt(time - Math.abs(offset - earlier)) === earlier;
    if (!justChanged) return matches(time + offset);
    // A wall time that comes again is not due again, and one that was left out moves forward.
    return offset > earlier && (matches(time + offset) || matches(time + earlier));
  };
}

/** The first instant from `from` on, in a direction, that is on a grid and passes a test. */
function search(from: number, direction: 1 | -1, step: number, anchor: number, test): number {
  const first = anchor + (direction > 0 ? Math.ceil : Math.floor)((from - anchor) / step) * step;
  for (let time = first; Math.abs(time - first) <= HORIZON; time += direction * step) if (test(time)) return time;
  return direction * NEVER;
}

/** Where there is no slot, `next` is Infinity and `latest` is -Infinity. */
export class Calendar {
  readonly windowed: boolean;
  readonly endTime: number;
  readonly delay: number;
  readonly #schedule;
  readonly #offsetAt;
  readonly #until;
  /** Slots before the delay: the one-off slot, and those that recur from `first` on. */
  readonly #once: number | undefined;
  readonly #recurring: { first: number; step: number; anchor: number; test } | undefined;
  #known = { latest: NEVER, next: NEVER };

  constructor(schedule, createdAt: number, identity: string[]) {
    const { scheduleType: type, cron, repeatInterval, startTime, until, staggered } = schedule;
    const start = startTime && Date.parse(startTime);
    this.#schedule = schedule;
    this.#offsetAt = offsetsOf(schedule.timeZone ?? 'UTC');
    this.#until = until && cronTest(until, this.#offsetAt);
    this.windowed = Boolean(until ?? schedule.duration);
    this.endTime = schedule.endTime ? Date.parse(schedule.endTime) : NEVER;
    const hash = () =>
      Number.parseInt(createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 12), 16);
    this.delay = staggered ? (hash() % (lengthOf(staggered.maxInterval) / 1000)) * 1000 : 0;
    const now = type?.startsWith('Immediately') ? Math.max(createdAt, start ?? 0) : undefined;
    this.#once = type === 'Once' ? start : now;
    if (cron) {
      this.#recurring = { first: now ?? start ?? 0, step: MINUTE, anchor: 0, test: cronTest(cron, this.#offsetAt) };
    } else if (repeatInterval) {
      const first = Math.max(now ?? 0, start ?? createdAt + 1);
      this.#recurring = { first, step: lengthOf(repeatInterval), anchor: start ?? createdAt, test: () => true };
    }
  }

  next(after: number): number {
    return this.#around(after).next;
  }

  latest(at: number): number {
    return this.#around(at).latest;
  }

  /** `slot` is given without the stagger. */
  hasSlot(slot: number): boolean {
    return this.latest(slot + this.delay) === slot + this.delay;
  }

  /** The end of the window of a slot that started with a stagger of its own, or -Infinity if it has no window. */
  ownWindowEnd(slot: number, start: number): number {
    if (!this.windowed || !this.hasSlot(slot)) return -NEVER;
    return Math.min(this.windowEnd(slot + this.delay) - this.delay + start - slot, this.endTime);
  }

  /** The slots after `after`, up to `through`. Of very many, those at both ends. */
  slots(after: number, through: number): number[] {
    const slots = [];
    for (let slot = this.next(after); slot <= through && slots.length < 40; slot = this.next(slot)) slots.push(slot);
    if (slots.length < 40) return slots;
    const last = [];
    for (let slot = this.latest(through); slot > slots[39] && last.length < 10; slot = this.latest(slot - 1))
      last.unshift(slot);
    return [...slots, ...last];
  }

  /** When whatever started at `start` must be gone. */
  cutoff(start: number): number {
    if (!this.#schedule.eligibleDays) return this.endTime;
    const beginsBadDay = (time) => !this.#isEligible(time) && this.#dayOf(time) !== this.#dayOf(time - 1);
    return Math.min(this.endTime, search(start - this.delay + 1, 1, 15 * MINUTE, 0, beginsBadDay) + this.delay);
  }

  windowEnd(start: number): number {
    const end = this.#until
      ? search(start - this.delay + 1, 1, MINUTE, 0, this.#until) + this.delay
      : start + lengthOf(this.#schedule.duration);
    return Math.min(end, this.cutoff(start));
  }

  openWindow(at: number): { start: number; end: number } | undefined {
    const start = this.latest(at);
    if (!this.windowed || start === -NEVER) return undefined;
    this.#known.end ??= this.windowEnd(start);
    return this.#known.end > at ? { start, end: this.#known.end } : undefined;
  }

  /** Whether a run may start on the day of this instant. */
  allows(at: number): boolean {
    const time = at - this.delay;
    const isToday = (date: string) => Date.parse(date) / DAY === Math.floor((time + this.#offsetAt(time)) / DAY);
    return this.#isEligible(time) && !this.#schedule.excludeDates?.some(isToday);
  }

  #dayOf(time: number): string {
    return DAYS[weekdayOf(time + this.#offsetAt(time))];
  }

  #isEligible(time: number): boolean {
    return this.#schedule.eligibleDays?.includes(this.#dayOf(time)) ?? true;
  }

  #around(at: number): { latest: number; next: number; end?: number } {
    if (this.#known.latest <= at && at < this.#known.next) return this.#known;
    const last = Math.min(at, this.endTime - 1) - this.delay;
    const from = at + 1 - this.delay;
    let [latest, next] = [-NEVER, NEVER];
    if (this.#recurring) {
      const { first, step, anchor, test } = this.#recurring;
      const isDue = (time) => test(time) && this.allows(time + this.delay);
      if (last >= first) latest = search(last, -1, step, anchor, isDue);
      if (latest < first) latest = -NEVER;
      next = search(Math.max(from, first), 1, step, anchor, isDue);
    }
    if (this.#once !== undefined && this.allows(this.#once + this.delay)) {
      if (this.#once <= last) latest = Math.max(latest, this.#once);
      if (this.#once >= from) next = Math.min(next, this.#once);
    }
    next += this.delay;
    this.#known = { latest: latest + this.delay, next: next < this.endTime ? next : NEVER };
    return this.#known;
  }
}

const calendars = new WeakMap<object, Calendar>();

/** The calendar of a schedule in the spec of `owner`. */
export function calendarOf(schedule, owner, ...names: string[]): Calendar {
  if (!calendars.has(schedule)) {
    const { name, namespace = '', creationTimestamp } = owner.metadata;
    calendars.set(
      schedule,
      new Calendar(schedule, Date.parse(creationTimestamp), [owner.kind, namespace, name, ...names]),
    );
  }
  return calendars.get(schedule);
}
