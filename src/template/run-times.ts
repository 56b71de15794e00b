/** The placeholders that say when a run is. Each is worked out only if a template asks for it. */
import type { Calendar } from '../time/calendar.ts';
import { DAY } from '../time/instants.ts';
import type { Scope, Value } from './placeholders.ts';
import { filtered, type Moment } from './time-filters.ts';

class TimeValue implements Value {
  readonly #find: () => Moment;
  #moment: Moment | undefined;
  /** Cached by filters, because every replica asks for the same texts. */
  #texts: Map<string | undefined, string> | undefined;

  constructor(find: () => Moment) {
    this.#find = find;
  }

  withFilters(filters?: string): string {
    this.#moment ??= this.#find();
    this.#texts ??= new Map();
    const text = this.#texts.get(filters) ?? filtered(this.#moment, filters?.split('|'));
    this.#texts.set(filters, text);
    return text;
  }

  get text(): string {
    return this.withFilters();
  }

  get whole(): string {
    return this.text;
  }
}

export interface RunTimes {
  start: number;
  /** The part of `start` that is the stagger. */
  offset: number;
  end?: number;
}

/** Adds the times of a run to `scope`, and returns that. */
export function withRunTimes(scope: Scope, calendar: Calendar, { start, offset, end }: RunTimes): Scope {
  const { zone, type } = calendar;
  scope.set('run.startTime', new TimeValue(() => ({ instant: start, zone })));
  if (end !== undefined) scope.set('run.endTime', new TimeValue(() => ({ instant: end, zone })));
  if (!type.endsWith('Once')) {
    // A schedule that is never due can still be run with `run-now`. Then there is no previous slot, and the start time
    // is used.
    scope.set('run.previousTime', new TimeValue(() => ({ instant: calendar.previous(start) ?? start, zone })));
  }
  return scope.set(
    'run.date',
    new TimeValue(() => ({ instant: zone.toInstant(zone.dayOf(start - offset) * DAY), zone, isDate: true })),
  );
}
