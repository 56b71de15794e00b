import type { Verdict } from '../api/conditions.ts';
import { LIMITS } from '../api/limits.ts';
import type { Decision } from '../api/planning.ts';
import type { Outcome, RunStatus } from '../api/run-status.ts';
import { formatTime } from '../time/instants.ts';

/** A record of the status, with each `…Time` as milliseconds. */
type Timed<T> = { [K in keyof T]: K extends `${string}Time` ? number : T[K] };
type Item<K extends keyof RunStatus> = NonNullable<RunStatus[K]> extends (infer T)[] ? T : never;
type StoredCursor = NonNullable<RunStatus['cursor']>;

export type PendingRun = Timed<Item<'pending'>>;
export type ActiveRun = Timed<Item<'active'>>;
export type RetainedRun = Timed<Item<'retained'>>;
export type HistoryEntry = Item<'history'>;
export type Cursor = Timed<Omit<StoredCursor, 'lastWindow'>>;

function convertTimes(record: object, convert: (time: never) => unknown): unknown {
  const converted: Record<string, unknown> = {};
  for (const key in record) {
    const value = record[key as keyof typeof record];
    if (value !== undefined) converted[key] = key.endsWith('Time') ? convert(value) : value;
  }
  return converted;
}

const read = <T extends object>(stored: T): Timed<T> => convertTimes(stored, Date.parse) as Timed<T>;
const write = <T extends object>(record: Timed<T>): T => convertTimes(record, formatTime) as T;
const writeAll = <T extends object>(records: Timed<T>[]): T[] | undefined =>
  records.length > 0 ? records.map((record) => write<T>(record)) : undefined;

const counterOf = (outcome: Outcome): Uncapitalize<Outcome> =>
  (outcome.charAt(0).toLowerCase() + outcome.slice(1)) as Uncapitalize<Outcome>;

/** The status that a request brought, open for one sync to change. It is all the memory that the planner has. */
export class Ledger {
  cursor: Cursor;
  totals: Timed<Pick<RunStatus, 'lastScheduleTime' | 'lastSuccessfulTime'>> & {
    runCount: number;
    manualRunCount?: number;
  };
  pending: PendingRun[];
  active: ActiveRun[];
  retained: RetainedRun[];
  lastWindow: ActiveRun | undefined;
  history: HistoryEntry[];
  /** The new `LastRunSucceeded`, if this sync changes it. */
  lastRun: Verdict | undefined;
  readonly decisions: Decision[] = [];
  readonly #counts: NonNullable<RunStatus['counts']>;

  constructor(status: RunStatus, firstCursor: () => Cursor) {
    const { lastScheduleTime, lastSuccessfulTime, runCount = 0, manualRunCount } = status;
    this.totals = read({ lastScheduleTime, lastSuccessfulTime, runCount, manualRunCount }) as Ledger['totals'];
    this.cursor = status.cursor ? read({ ...status.cursor, lastWindow: undefined }) : firstCursor();
    this.lastWindow = status.cursor?.lastWindow && read(status.cursor.lastWindow);
    this.pending = status.pending?.map(read) ?? [];
    this.active = status.active?.map(read) ?? [];
    this.retained = status.retained?.map(read) ?? [];
    this.history = status.history ?? [];
    this.#counts = { ...status.counts };
  }

  /** Whether a run of this name is pending, active or retained. */
  holds(name: string): boolean {
    const named = (run: { name: string }): boolean => run.name === name;
    return this.active.some(named) || this.retained.some(named) || this.pending.some(named);
  }

  /** Whether the history has lost entries to its limit. */
  get hasForgotten(): boolean {
    return Object.values(this.#counts).reduce((sum, count) => sum + count, 0) > this.history.length;
  }

  /** Adds a history entry. `healthy` becomes `LastRunSucceeded`; undefined leaves that as it is. */
  record(
    run: Timed<Omit<HistoryEntry, 'outcome' | 'message'>>,
    outcome: Outcome,
    message: string,
    healthy?: boolean,
  ): void {
    const { name, scheduledTime, throughTime, refused } = run;
    const entry = write<HistoryEntry>({ name, scheduledTime, throughTime, outcome, message, refused });
    this.history = [entry, ...this.history.slice(0, LIMITS.history - 1)];
    this.#counts[counterOf(outcome)] = (this.#counts[counterOf(outcome)] ?? 0) + 1;
    this.decisions.push({ action: outcome, subject: name, message });
    if (healthy !== undefined)
      this.lastRun = { status: healthy ? 'True' : 'False', reason: outcome, message: `${name}: ${message}` };
  }

  /** Takes back the entry of a run that turns out to be under way after all, so that it is counted once. */
  retract(name: string, ...outcomes: Outcome[]): void {
    const entry = this.history.find((candidate) => candidate.name === name);
    if (!entry || entry.throughTime || !outcomes.includes(entry.outcome)) return;
    this.history = this.history.filter((other) => other !== entry);
    this.#counts[counterOf(entry.outcome)] = Math.max(0, (this.#counts[counterOf(entry.outcome)] ?? 0) - 1);
  }

  /** The fields of the status that are bookkeeping. */
  close(): RunStatus {
    const status: RunStatus = write<RunStatus>(this.totals);
    status.counts = Object.keys(this.#counts).length > 0 ? this.#counts : undefined;
    status.pending = writeAll<Item<'pending'>>(this.pending);
    status.active = writeAll<Item<'active'>>(this.active);
    status.retained = writeAll<Item<'retained'>>(this.retained);
    status.history = this.history.length > 0 ? this.history : undefined;
    status.cursor = write<StoredCursor>(this.cursor);
    status.cursor.lastWindow = this.lastWindow && write<Item<'active'>>(this.lastWindow);
    return status;
  }
}
