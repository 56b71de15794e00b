/** The state as a status stores it, and back. */
import { extended } from '../api/extended.ts';
import type { Resource } from '../api/objects.ts';
import type { RunStatus } from '../api/run-status.ts';
import { birthOf, isRestored } from '../template/restore.ts';
import { formatTime, latest, SECOND, wholeSecond } from '../time/instants.ts';
import { runNowOf } from './annotations.ts';
import { refusalAfterRestore } from './backfill.ts';
import { UNSETTLED } from './cursor.ts';
import { originOf } from './run-names.ts';
import {
  type Backfill,
  type Identity,
  isOver,
  isRunning,
  isWaiting,
  type Over,
  orNone,
  type Run,
  type State,
} from './state.ts';

/** A record with each `…Time` in the other form. */
type Converted<T, Time> = { [K in keyof T]: K extends `${string}Time` ? Time : T[K] };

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

/** The stagger offset of a run is stored only where it is another than this. */
const usualOffset = ({ manual }: { manual?: boolean }, inForce: number): number => (manual ? 0 : inForce);

function readRun<T extends { manual?: boolean; staggerSeconds?: number }>(
  { staggerSeconds, ...run }: T,
  inForce: number,
): Converted<Omit<T, 'staggerSeconds'>, number> & { offset: number } {
  return extended(read(run), {
    offset: staggerSeconds === undefined ? usualOffset(run, inForce) : staggerSeconds * SECOND,
  });
}

function writeRun<T extends Pick<Identity, 'manual' | 'offset'>>(
  { offset, ...run }: T,
  inForce: number,
): Converted<Omit<T, 'offset'>, string> {
  return write(offset === usualOffset(run, inForce) ? run : { ...run, staggerSeconds: offset / SECOND });
}

/** The state of a parent whose status has no cursor yet. */
export function firstState(parent: Resource<unknown, RunStatus>, hash: string, now: number, hasRuns: boolean): State {
  const { generation = 1 } = parent.metadata;
  // A spec that was edited before any status was stored may have had another schedule, and made runs under it.
  const cursor = {
    hash: generation > 1 && hasRuns ? UNSETTLED : hash,
    since: Math.max(birthOf(parent), generation > 1 && !hasRuns ? wholeSecond(now) : 0),
    acted: wholeSecond(now),
    offset: 0,
  };
  const { runCount = 0, manualRunCount, lastScheduleTime } = read(parent.status ?? {});
  return {
    cursor: { ...cursor, slot: lastScheduleTime, started: lastScheduleTime },
    runs: decodeRuns(parent.status ?? {}),
    ...{ runCount, manualRunCount, lastScheduleTime },
    ...(isRestored(parent) && { runNow: runNowOf(parent)?.token, backfillRefusal: refusalAfterRestore(parent) }),
    transitions: [],
  };
}

function decodeRuns({ cursor, active = [], pending = [], retained = [], runCount = 0 }: RunStatus): Run[] {
  const inForce = (cursor?.staggerSeconds ?? 0) * SECOND;
  const over = new Map<string, Over>();
  for (const stored of [...(cursor?.past ?? []), ...retained.toReversed()]) {
    const { token, backfill, attempt } = originOf(stored.name);
    const origin = { manual: token ? true : undefined, backfill, attempt };
    over.set(stored.name, { stage: 'Done', retained: retained.includes(stored), ...read(stored), ...origin });
  }
  if (cursor?.lastWindow) {
    const window = readRun(cursor.lastWindow, inForce);
    const { endTime = window.startTime } = window;
    const ending = over.get(window.name) ?? { outcome: 'Ended', finishTime: endTime, retained: false };
    over.set(window.name, extended(ending, { left: cursor.rejoin, ...window, endTime, stage: 'Interrupted' as const }));
  }
  const unfinished = [
    ...active.map((run): Run => {
      const superseded = cursor?.actedTime ? run.superseded : run.index < runCount || undefined;
      return extended(readRun(run, inForce), { stage: 'Running' as const, superseded });
    }),
    ...pending.map((stored): Run => {
      const { requestTime, ...run } = readRun(stored, inForce);
      return requestTime === undefined ? { stage: 'Queued', ...run } : { stage: 'Requested', requestTime, ...run };
    }),
  ];
  for (const { name } of unfinished) over.delete(name);
  return [...over.values(), ...unfinished];
}

/** Undefined for a status that has no cursor. */
export function decode(status: RunStatus | undefined): State | undefined {
  if (!status?.cursor) return undefined;
  const stored = read(status.cursor);
  const { runCount = 0, manualRunCount, lastScheduleTime } = read(status);
  const offset = (stored.staggerSeconds ?? 0) * SECOND;
  // 0.1.0 knew its refusals from the history, and kept `echoTime` where a longer stagger now moves the slot.
  const refusal = stored.actedTime
    ? undefined
    : status.history?.find((one) => one.refused && !originOf(one.name).token);
  const cursor = {
    hash: stored.scheduleHash,
    since: stored.sinceTime,
    acted: stored.actedTime,
    offset,
    slot: shifted(latest(stored.slotTime, shifted(stored.echoTime, -1)), -offset),
    started: shifted(stored.startedTime ?? lastScheduleTime, -offset),
    refused: shifted(refusal ? Date.parse(refusal.scheduledTime) : stored.refusedTime, -offset),
  };
  const { runNow, manualTime, held, behind, failures, failureHash, kept, usedRunNows, usedBackfills } = stored;
  const unwatchedPods = stored.unwatchedPods && read(stored.unwatchedPods);
  const { id, phase, hash = '', message = '' } = status.backfill ?? {};
  const latestBackfill = phase === 'Refused' ? stored.backfill : status.backfill;
  const backfill = latestBackfill && ({ total: 0, succeeded: 0, failed: 0, ...read(latestBackfill) } as Backfill);
  const backfillRefusal = phase === 'Refused' ? { id, hash, message } : undefined;
  const memory = { runNow, manualTime, backfill, backfillRefusal, held, behind, failures, failureHash, kept };
  const more = { usedRunNows, usedBackfills, unwatchedPods };
  return {
    cursor,
    runs: decodeRuns(status),
    runCount,
    manualRunCount,
    lastScheduleTime,
    ...memory,
    ...more,
    transitions: [],
  };
}

function encodeOver(run: Over): NonNullable<RunStatus['retained']>[number] {
  const { name, scheduledTime, outcome, finishTime, going } = run;
  const requestTime = run.stage === 'Done' ? run.requestTime : undefined;
  const retention = run.retained && { endTime: run.endTime, superseded: run.superseded, deleteTime: run.deleteTime };
  return write({ name, scheduledTime, outcome, finishTime, going, requestTime, ...retention });
}

function encodeWindow({ runs, cursor }: State): Pick<NonNullable<RunStatus['cursor']>, 'lastWindow' | 'rejoin'> {
  const run = runs.findLast((one) => one.stage === 'Interrupted');
  if (!run) return {};
  const { name, scheduledTime, offset, index, attempt, startTime, endTime, objects, succeeded, finished, left } = run;
  const window = { name, scheduledTime, offset, index, attempt, startTime, endTime, objects, succeeded, finished };
  return { lastWindow: writeRun(window, cursor.offset), rejoin: left };
}

/** The fields of a status that are the planner's memory. */
export function encode(state: State): RunStatus {
  const { cursor, runs, runCount, manualRunCount, lastScheduleTime } = state;
  const { runNow, manualTime, held, behind, failures, failureHash, kept, backfillRefusal } = state;
  const backfill = state.backfill && write(state.backfill);
  const over = runs.filter(isOver);
  const startedTime = shifted(cursor.started, cursor.offset);
  return extended(write({ runCount, manualRunCount, lastScheduleTime }), {
    pending: orNone(runs.filter(isWaiting).map(({ stage: _, ...run }) => writeRun(run, cursor.offset))),
    active: orNone(runs.filter(isRunning).map(({ stage: _, ...run }) => writeRun(run, cursor.offset))),
    retained: orNone(
      over
        .filter((run) => run.retained)
        .sort((a, b) => a.scheduledTime - b.scheduledTime)
        .reverse()
        .map(encodeOver),
    ),
    backfill: backfillRefusal ? { ...backfillRefusal, phase: 'Refused' as const } : backfill,
    cursor: write({
      scheduleHash: cursor.hash,
      sinceTime: cursor.since,
      actedTime: cursor.acted,
      staggerSeconds: cursor.offset / SECOND || undefined,
      slotTime: shifted(cursor.slot, cursor.offset),
      startedTime: startedTime === lastScheduleTime ? undefined : startedTime,
      refusedTime: shifted(cursor.refused, cursor.offset),
      ...{ runNow, manualTime, held, behind, failures, failureHash, kept },
      usedRunNows: state.usedRunNows,
      usedBackfills: state.usedBackfills,
      unwatchedPods: state.unwatchedPods && write(state.unwatchedPods),
      backfill: backfillRefusal && backfill,
      past: orNone(over.filter((run) => !run.retained).map(encodeOver)),
      ...encodeWindow(state),
    }),
  });
}
