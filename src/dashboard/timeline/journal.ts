/** What has happened to each schedule. A status holds ten outcomes, so the dashboard keeps those that it sees go by. */
import type { KubeObject } from '../../api/objects.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { originOf } from '../../controllers/runs/run-names.ts';
import { environmentStatus, isEnvironment, isSchedule, runStatus, type Schedule } from '../../operate/schedules.ts';
import { instantOf } from '../../time/instants.ts';
import type { MarkState } from '../protocol.ts';

export interface Entry {
  state: MarkState;
  start: number;
  /** Of a window, or the last slot of several that did not run. */
  end?: number;
  several?: boolean;
  /** Someone asked for it, so it says nothing of how far back the record reaches. */
  isExtra?: boolean;
  note?: string;
}

export interface Past {
  runs: Entry[];
  /** When an environment came and went, oldest first. */
  changes: { at: number; exists: boolean }[];
}

interface Page {
  seen?: KubeObject;
  runs: Map<string, Entry>;
  changes: Past['changes'];
}

const MOST_ENTRIES = 200;

function* outcomesIn({ history = [], retained = [], cursor }: RunStatus): Generator<[string, Entry]> {
  const over = [...retained, ...(cursor?.past ?? [])];
  for (const { name, scheduledTime, throughTime, outcome, message } of history.toReversed()) {
    const isUnrun = outcome === 'Missed' || outcome === 'Skipped';
    const end = isUnrun ? throughTime : over.find((run) => run.name === name)?.finishTime;
    const [start, several] = [Date.parse(scheduledTime), throughTime !== undefined];
    const { attempt, token, backfill } = originOf(name);
    const note = [backfill && 'backfill', attempt && `attempt ${attempt}`, message].filter(Boolean).join(': ');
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
  const time = exists ? lastDestroyTime && lastDeployTime : lastDestroyTime;
  return { at: Date.parse(time ?? environment.metadata.creationTimestamp), exists };
}

export class Journal {
  readonly #pages = new Map<string | undefined, Page>();

  note(object: KubeObject): void {
    if (!isSchedule(object)) return;
    const page: Page = this.#pages.get(object.metadata.uid) ?? { runs: new Map(), changes: [] };
    if (page.seen === object) return;
    page.seen = object;
    this.#pages.set(object.metadata.uid, page);
    for (const [name, entry] of isEnvironment(object) ? workflowsIn(object) : outcomesIn(runStatus(object))) {
      // The status forgets when a run ended sooner than it forgets the run.
      const before = page.runs.get(name);
      if (before?.several && entry.isExtra) page.runs.set(`${name} again`, entry);
      else
        page.runs.set(name, { ...entry, end: entry.end ?? (before?.state === entry.state ? before.end : undefined) });
    }
    for (const name of page.runs.keys()) {
      if (page.runs.size <= MOST_ENTRIES) break;
      page.runs.delete(name);
    }
    const change = isEnvironment(object) ? latestChange(object) : undefined;
    const last = page.changes.at(-1);
    if (change && change.exists !== last?.exists) {
      page.changes = [...page.changes.slice(-MOST_ENTRIES), { ...change, at: Math.max(change.at, last?.at ?? 0) }];
    }
  }

  /** Forgets every schedule but these. */
  keep(schedules: Schedule[]): void {
    for (const schedule of schedules) this.note(schedule);
    if (this.#pages.size === schedules.length) return;
    const present = new Set(schedules.map(({ metadata }) => metadata.uid));
    for (const uid of this.#pages.keys()) if (!present.has(uid)) this.#pages.delete(uid);
  }

  pastOf({ metadata }: KubeObject): Past {
    const page = this.#pages.get(metadata.uid);
    return { runs: [...(page?.runs.values() ?? [])], changes: page?.changes ?? [] };
  }
}
