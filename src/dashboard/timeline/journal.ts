/**
 * The past runs of each schedule. A status holds only ten outcomes, so the dashboard remembers all that it has seen.
 */
import { messageWithCause } from '../../api/failure-cause.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { isRerun, originOf } from '../../controllers/runs/run-names.ts';
import { environmentStatus, isEnvironment, isSchedule, runStatus, type Schedule } from '../../operate/schedules.ts';
import { wakeOf } from '../../operate/wakes.ts';
import { instantOf } from '../../time/instants.ts';
import type { MarkState } from '../protocol.ts';

export interface Entry {
  state: MarkState;
  start: number;
  /** The end of a window, or the last of several slots that did not run. */
  end?: number;
  several?: boolean;
  /** True for a `run-now` or backfill run, whose time does not show how far back the history reaches. */
  isExtra?: boolean;
  note?: string;
}

export interface Past {
  runs: Entry[];
  /** When an environment was deployed and destroyed, oldest first. */
  changes: { at: number; exists: boolean }[];
}

interface ScheduleRecord {
  seen?: KubeObject;
  runs: Map<string, Entry>;
  changes: Past['changes'];
}

const MOST_ENTRIES = 200;

function* outcomesIn({ history = [], retained = [], cursor }: RunStatus): Generator<[string, Entry]> {
  const over = [...retained, ...(cursor?.past ?? [])];
  for (const { name, scheduledTime, throughTime, outcome, message, cause } of history.toReversed()) {
    const isUnrun = outcome === 'Missed' || outcome === 'Skipped';
    const end = isUnrun ? throughTime : over.find((run) => run.name === name)?.finishTime;
    const [start, several] = [Date.parse(scheduledTime), throughTime !== undefined];
    const { attempt, token, backfill } = originOf(name);
    const note = [
      backfill && (isRerun({ backfill }) ? 'rerun' : 'backfill'),
      attempt && `attempt ${attempt}`,
      messageWithCause({ message, cause }),
    ]
      .filter(Boolean)
      .join(': ');
    const isExtra = (token ?? backfill) !== undefined;
    // A retry or a backfill takes the place of what the slot had before.
    yield [token ?? scheduledTime, { state: outcome, start, end: instantOf(end), several, isExtra, note }];
  }
}

function* workflowsIn(environment: Schedule): Generator<[string, Entry]> {
  for (const { name, run } of environmentStatus(environment).schedules ?? []) {
    if (!run) continue;
    const state = (run.outcome ?? 'Running') as MarkState;
    yield [`${name} ${run.scheduledTime}`, { state, start: Date.parse(run.scheduledTime), note: name }];
  }
}

function latestChange(environment: Schedule): Past['changes'][number] | undefined {
  const { exists, lastDeployTime, lastDestroyTime } = environmentStatus(environment);
  if (exists === undefined) return undefined;
  const wakeTime = exists ? wakeOf(environment)?.start : wakeOf(environment, 'Expired')?.end;
  if (wakeTime !== undefined) return { at: wakeTime, exists };
  const time = exists ? lastDestroyTime && lastDeployTime : lastDestroyTime;
  return { at: Date.parse(time ?? environment.metadata.creationTimestamp), exists };
}

export class Journal {
  readonly #records = new Map<string | undefined, ScheduleRecord>();

  note(object: KubeObject): void {
    if (!isSchedule(object)) return;
    const record: ScheduleRecord = this.#records.get(object.metadata.uid) ?? { runs: new Map(), changes: [] };
    if (record.seen === object) return;
    record.seen = object;
    this.#records.set(object.metadata.uid, record);
    for (const [name, entry] of isEnvironment(object) ? workflowsIn(object) : outcomesIn(runStatus(object))) {
      // A run stays in the history after its end time has left the status, so an end that was seen earlier is kept.
      const before = record.runs.get(name);
      if (before?.several && entry.isExtra) record.runs.set(`${name} again`, entry);
      else
        record.runs.set(name, { ...entry, end: entry.end ?? (before?.state === entry.state ? before.end : undefined) });
    }
    for (const name of record.runs.keys()) {
      if (record.runs.size <= MOST_ENTRIES) break;
      record.runs.delete(name);
    }
    const change = isEnvironment(object) ? latestChange(object) : undefined;
    const last = record.changes.at(-1);
    if (change && change.exists !== last?.exists) {
      record.changes = [...record.changes.slice(-MOST_ENTRIES), { ...change, at: Math.max(change.at, last?.at ?? 0) }];
    }
  }

  /** Forgets every schedule but these. */
  keep(schedules: Schedule[]): void {
    for (const schedule of schedules) this.note(schedule);
    if (this.#records.size === schedules.length) return;
    const present = new Set(schedules.map(({ metadata }) => metadata.uid));
    for (const uid of this.#records.keys()) if (!present.has(uid)) this.#records.delete(uid);
  }

  pastOf({ metadata }: KubeObject): Past {
    const record = this.#records.get(metadata.uid);
    return { runs: [...(record?.runs.values() ?? [])], changes: record?.changes ?? [] };
  }
}
