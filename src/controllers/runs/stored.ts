/** Converts between the state and the form in which a status stores it. */
import type { KubeObject } from '../../api/objects.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import { migrated, STATUS_VERSION } from './migrate.ts';
import { originOf } from './run-names.ts';
import {
  type Backfill,
  type Done,
  isOver,
  isRunning,
  isWaiting,
  type Memory,
  orNone,
  type Run,
  type State,
  type Waiting,
} from './state.ts';

/** A record with each `…Time` in the other form: text in a status, milliseconds in the state. */
type Converted<T, Time> = { [K in keyof T]: K extends `${string}Time` ? Time : T[K] };
type StoredWaiting = NonNullable<RunStatus['pending']>[number];
type StoredDone = NonNullable<RunStatus['retained']>[number];

function convertTimes(record: object, convert: (time: never) => unknown): unknown {
  const converted: Record<string, unknown> = {};
  for (const key in record) {
    const value = record[key as keyof typeof record];
    if (value !== undefined) converted[key] = key.endsWith('Time') ? convert(value) : value;
  }
  return converted;
}

const read = <T extends object>(stored: T): Converted<T, number> => convertTimes(stored, Date.parse) as never;
const write = <T extends object>(record: T): Converted<T, string> => convertTimes(record, formatTime) as never;
const shifted = (time: number | undefined, by: number): number | undefined => (time === undefined ? time : time + by);

function memoryOf(memory: Memory): Memory {
  const { runNow, usedRunNows, usedBackfills, usedReruns, held, behind, failures, failureHash, kept } = memory;
  return { runNow, usedRunNows, usedBackfills, usedReruns, held, behind, failures, failureHash, kept };
}

/** A run's stagger is stored only if it differs from this. */
const usualOffset = ({ manual }: { manual?: boolean }, scheduleOffset: number): number => (manual ? 0 : scheduleOffset);

function readRun<T extends { manual?: boolean; staggerSeconds?: number }>(
  { staggerSeconds, ...run }: T,
  scheduleOffset: number,
): Converted<Omit<T, 'staggerSeconds'>, number> & { offset: number } {
  const offset = staggerSeconds === undefined ? usualOffset(run, scheduleOffset) : staggerSeconds * SECOND;
  return Object.assign(read(run), { offset });
}

function writeRun<T extends Pick<Run, 'stage' | 'manual' | 'offset'>>(
  { stage: _, offset, ...run }: T,
  scheduleOffset: number,
): Converted<Omit<T, 'stage' | 'offset'>, string> {
  return write(offset === usualOffset(run, scheduleOffset) ? run : { ...run, staggerSeconds: offset / SECOND });
}

function readWaiting(stored: StoredWaiting, scheduleOffset: number): Waiting {
  const { requestTime, objects = [], ...run } = readRun(stored, scheduleOffset);
  return requestTime === undefined ? { stage: 'Queued', ...run } : { stage: 'Requested', requestTime, objects, ...run };
}

function readDone(stored: StoredDone, retained: boolean, scheduleOffset: number): Done {
  const { token, backfill, attempt } = originOf(stored.name);
  const run = readRun({ manual: token ? true : undefined, ...stored }, scheduleOffset);
  return { stage: 'Done', index: 0, startTime: run.finishTime, retained, backfill, attempt, ...run };
}

function writeDone(run: Done, scheduleOffset: number): StoredDone {
  const {
    manual: _manual,
    backfill: _backfill,
    attempt: _attempt,
    retained: _retained,
    ...stored
  } = writeRun(run, scheduleOffset);
  return stored;
}

/** Undefined for a status that has no cursor. */
export function decode(given: RunStatus | undefined, parent: KubeObject): State | undefined {
  if (!given?.cursor) return undefined;
  const status = migrated({ ...given, cursor: given.cursor }, parent);
  const { runCount = 0, manualRunCount, lastScheduleTime, active = [], pending = [], retained = [] } = read(status);
  const stored = read(status.cursor);
  const offset = (stored.staggerSeconds ?? 0) * SECOND;
  const { id, phase, hash = '', message = '' } = status.backfill ?? {};
  const backfill = phase === 'Refused' ? stored.backfill : status.backfill;
  return {
    cursor: {
      hash: stored.scheduleHash,
      since: stored.sinceTime,
      offset,
      slot: shifted(stored.slotTime, -offset),
      started: shifted(stored.startedTime ?? lastScheduleTime, -offset),
      refused: shifted(stored.refusedTime, -offset),
      givenUp: shifted(stored.givenUpTime, -offset),
    },
    runs: [
      ...(stored.past ?? []).map((run) => readDone(run, false, offset)),
      ...retained.toReversed().map((run) => readDone(run, true, offset)),
      ...active.map((run): Run => ({ stage: 'Running', ...readRun(run, offset) })),
      ...pending.map((run) => readWaiting(run, offset)),
    ],
    next: stored.next && readWaiting(stored.next, offset),
    runCount,
    manualRunCount,
    lastScheduleTime,
    backfill: backfill && ({ total: 0, succeeded: 0, failed: 0, ...read(backfill) } as Backfill),
    backfillRefusal: phase === 'Refused' ? { id, hash, message } : undefined,
    unwatchedPods: stored.unwatchedPods && read(stored.unwatchedPods),
    transitions: [],
    ...memoryOf(stored),
  };
}

/** The fields of a status that are the engine's memory. */
export function encode(state: State): RunStatus {
  const { cursor, runs, next, runCount, manualRunCount, lastScheduleTime, backfillRefusal, unwatchedPods } = state;
  const { offset } = cursor;
  const backfill = state.backfill && write(state.backfill);
  const over = runs.filter(isOver);
  const retained = over.filter((run) => run.retained).sort((a, b) => a.scheduledTime - b.scheduledTime);
  const startedTime = shifted(cursor.started, offset);
  return write({
    runCount,
    manualRunCount,
    lastScheduleTime,
    pending: orNone(runs.filter(isWaiting).map((run) => writeRun(run, offset))),
    active: orNone(runs.filter(isRunning).map((run) => writeRun(run, offset))),
    retained: orNone(retained.reverse().map((run) => writeDone(run, offset))),
    backfill: backfillRefusal ? { ...backfillRefusal, phase: 'Refused' as const } : backfill,
    cursor: write({
      version: STATUS_VERSION,
      scheduleHash: cursor.hash,
      sinceTime: cursor.since,
      staggerSeconds: offset / SECOND || undefined,
      slotTime: shifted(cursor.slot, offset),
      startedTime: startedTime === lastScheduleTime ? undefined : startedTime,
      refusedTime: shifted(cursor.refused, offset),
      givenUpTime: shifted(cursor.givenUp, offset),
      next: next && writeRun(next, offset),
      past: orNone(over.filter((run) => !run.retained).map((run) => writeDone(run, offset))),
      backfill: backfillRefusal && backfill,
      unwatchedPods: unwatchedPods && write(unwatchedPods),
      ...memoryOf(state),
    }),
  });
}
