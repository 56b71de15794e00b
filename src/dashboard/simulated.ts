/** A board over the simulator, and the clock that moves it. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { KINDS } from '../api/kinds.ts';
import { API_VERSION, type KubeObject } from '../api/objects.ts';
import { SCHEDULE_OPT_OUT } from '../api/opt-out.ts';
import { attempt } from '../api/problems.ts';
import { conformSpec } from '../api/validation.ts';
import { EXIT_INVALID, UsageError } from '../documents/errors.ts';
import { findingAt, formatFinding } from '../documents/findings.ts';
import { kindsFor } from '../documents/offline-kinds.ts';
import type { Document } from '../documents/read.ts';
import { occurrences } from '../forecast/occurrences.ts';
import { inspect } from '../inspect/inspect.ts';
import { operatedCluster } from '../operate/simulated-cluster.ts';
import { targetKindsFor } from '../simulator/overrides.ts';
import { scenarioOf } from '../simulator/scenario.ts';
import type { Simulation, SimulationOptions } from '../simulator/simulation.ts';
import { storable } from '../simulator/storable.ts';
import { DAY, formatTime, HOUR, MINUTE, SECOND } from '../time/instants.ts';
import { Board } from './board.ts';

export interface Clock {
  /** Returns a message if the clock stopped early. */
  advance(milliseconds: number): Promise<string | undefined>;
  restart(): Promise<undefined>;
  /** A simulation does one thing at a time. */
  inTurn<T>(work: () => Promise<T>): Promise<T>;
}

export interface Scene extends Pick<SimulationOptions, 'jobDuration' | 'failing' | 'settings'> {
  now: number;
  readOnly: boolean;
}

/** How long before the present the files are applied: the longest of these that has few enough slots. */
const LEADS = [3 * DAY, 2 * DAY, DAY, 6 * HOUR, HOUR, 10 * MINUTE, MINUTE];
const MOST_PAST_SLOTS = 300;
/** How much work one move of the clock may take, and how long it may keep the server from answering. */
const [SYNC_TIMEOUT, SLICE] = [20 * SECOND, 50];

/** The simulator does not validate schemas, but the dashboard relies on valid objects, so they are checked here. */
function requireSchemas(documents: Document[]): void {
  for (const document of documents.filter(({ object }) => object.apiVersion === API_VERSION)) {
    const schema = KINDS.find(({ kind }) => kind === document.object.kind)?.spec;
    const fault = schema && attempt(() => void conformSpec(schema, document.object.spec));
    if (fault)
      throw new UsageError(formatFinding(findingAt(document, 'error', fault.field, fault.problem)), EXIT_INVALID);
  }
}

function leadOf(documents: Document[], now: number): number {
  const { valid } = inspect(documents, { now: now - Math.max(...LEADS), namespace: 'default' });
  const hasFewSlots = (lead: number): boolean => {
    let slots = 0;
    for (const { object, timetables } of valid) {
      const from = Math.max(now - lead, Date.parse(object.metadata.creationTimestamp));
      for (const timetable of timetables) {
        for (const _ of occurrences(timetable, from, now)) if (++slots > MOST_PAST_SLOTS) return false;
      }
    }
    return true;
  };
  return LEADS.find(hasFewSlots) ?? 0;
}

async function run(simulation: Simulation, end: number, patience: number): Promise<string | undefined> {
  const began = process.cpuUsage();
  while (process.cpuUsage(began).user / 1000 < patience) {
    const slice = performance.now();
    if (await simulation.runUntil(end, () => performance.now() - slice < SLICE)) return undefined;
    await nextTurn();
  }
  return `The clock stopped at ${formatTime(simulation.now)}: these schedules have too many slots to go further at once.`;
}

export async function simulate(documents: Document[], scene: Scene): Promise<{ board: Board; clock: Clock }> {
  const { now, readOnly, ...options } = scene;
  // An opt-out that was asked for days ago would be over before anyone saw it.
  const objects = storable(documents).map(
    (object): KubeObject =>
      object.kind === SCHEDULE_OPT_OUT.kind
        ? { ...object, metadata: { creationTimestamp: formatTime(now), ...object.metadata } }
        : object,
  );
  requireSchemas(documents);
  const start = now - leadOf(documents, now);
  const types = [...targetKindsFor(objects), ...kindsFor(objects)];
  const board = new Board({ namespaces: 'all', readOnly, simulated: true });
  let simulation: Simulation;
  let queue: Promise<unknown> = Promise.resolve();
  const clock: Clock = {
    advance: (milliseconds) =>
      run(simulation, simulation.now + milliseconds, SYNC_TIMEOUT).finally(() => board.refresh()),
    async restart() {
      simulation = scenarioOf(objects, { ...options, start, skipsIdleSyncs: true });
      await board.follow(operatedCluster(simulation, types), () => run(simulation, now, Number.POSITIVE_INFINITY));
    },
    inTurn(work) {
      const result = queue.then(work);
      queue = result.catch(() => {});
      return result;
    },
  };
  await clock.restart();
  return { board, clock };
}
