/** The CPU and memory requests that each namespace has released, and will release in the coming week. */
import { API_VERSION, type KubeObject, kindKey, valueAt } from '../api/objects.ts';
import { RESOURCE_OVERRIDE, type Released } from '../api/override.ts';
import { allValuesOf } from '../api/override-values.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { compileScaling } from '../controllers/scaling/rules.ts';
import { GIB, hoursUntil, totalReleased } from '../controllers/scaling/savings.ts';
import { occurrences } from '../forecast/occurrences.ts';
import type { Type } from '../operate/cluster.ts';
import { Reading, targetTypes } from '../operate/reading.ts';
import { isScaling, policyStatus, type Schedule } from '../operate/schedules.ts';
import { scenarioOf } from '../simulator/scenario.ts';
import { DAY, HOUR, MINUTE } from '../time/instants.ts';
import type { Board } from './board.ts';
import { keyOfObject } from './keys.ts';
import { pacer } from './pacing.ts';
import type { Amount, Saving, SavingsPage } from './protocol.ts';

/** Workloads are not watched, so a forecast is made again after this long. */
const FORECAST_LASTS = 5 * MINUTE;
const NOTHING: Amount = { cores: 0, gibibytes: 0 };

const amountOf = ({ cpuMillis, memoryBytes }: Released, hours = 1): Amount => ({
  cores: (cpuMillis / 1000) * hours,
  gibibytes: (memoryBytes / GIB) * hours,
});
const sum = (a: Amount, b: Amount): Amount => ({ cores: a.cores + b.cores, gibibytes: a.gibibytes + b.gibibytes });
const limitsReplicas = ({ spec }: Schedule): boolean =>
  allValuesOf(spec).some(({ replicas, maxReplicas }) => (replicas ?? maxReplicas) !== undefined);
const releasedNow = (schedule: Schedule): Released => totalReleased([policyStatus(schedule).savings]);
const isReleasing = (schedule: Schedule): boolean => Object.values(releasedNow(schedule)).some(Boolean);

/** What a window would release. It runs the override controller in the simulator, on a copy of the workloads. */
async function simulateRelease(scaling: Schedule, workloads: KubeObject[], { view }: Board): Promise<Released> {
  const rules = attempt(() => compileScaling(scaling, view.calendars));
  if (rules instanceof SpecError || workloads.length === 0) return totalReleased([]);
  const metadata = { name: 'forecast', namespace: scaling.metadata.namespace };
  const override = { apiVersion: API_VERSION, kind: RESOURCE_OVERRIDE.kind, metadata, spec: rules.override };
  const simulation = scenarioOf([...workloads, override], { start: view.now, jobDuration: MINUTE });
  const released = (): unknown => valueAt(simulation.cluster.get(override), ['status', 'released']);
  await simulation.runUntil(view.now + HOUR);
  return totalReleased([released()]);
}

async function readWorkloads(reading: Reading, scalings: Schedule[]): Promise<Map<unknown, KubeObject[]>> {
  const { cluster } = reading;
  const byNamespace = new Map(
    scalings.map(({ metadata }): [string | undefined, KubeObject[]] => [metadata.namespace, []]),
  );
  const list = async (type: Type): Promise<KubeObject[]> => {
    const isWide = byNamespace.size > 1 && (await cluster.may({ verb: 'list', type }));
    const lists = (isWide ? [undefined] : [...byNamespace.keys()]).map((namespace) =>
      reading.list(type, { namespace }),
    );
    return (await Promise.all(lists)).flat();
  };
  const types = (await targetTypes(cluster, scalings)).filter((type) => kindKey(type) !== 'Secret.v1');
  for (const object of (await Promise.all(types.map(list))).flat())
    byNamespace.get(object.metadata.namespace)?.push(object);
  return byNamespace;
}

function hoursHeld(board: Board, key: string): number {
  const [from, to] = [board.view.now, board.view.now + 7 * DAY];
  let held = 0;
  for (const timetable of board.timetables(key).filter(({ halted }) => !halted)) {
    for (const { start, end = start } of occurrences(timetable, from, to))
      held += Math.min(end, to) - Math.max(start, from);
  }
  return held / HOUR;
}

export class SavingsEstimator {
  readonly #board: Board;
  #latest?: { id: string; at: number; result: Promise<{ levels: Map<string, Released>; gaps: string[] }> };

  constructor(board: Board) {
    this.#board = board;
  }

  async page(): Promise<SavingsPage> {
    const board = this.#board;
    const { now, schedules } = board.view;
    const scalings = schedules.filter((one) => isScaling(one) && (limitsReplicas(one) || policyStatus(one).savings));
    const { levels, gaps } = await this.#levels(scalings.filter((one) => !isReleasing(one) && limitsReplicas(one)));
    const namespaces = new Map<string, Saving>();
    for (const scaling of scalings) {
      const [key, { namespace = '' }, { savings }] = [keyOfObject(scaling), scaling.metadata, policyStatus(scaling)];
      const hours = savings && hoursUntil(savings, now);
      const before = namespaces.get(namespace) ?? { schedules: [], now: NOTHING, soFar: NOTHING, comingWeek: NOTHING };
      namespaces.set(namespace, {
        namespace,
        schedules: [...before.schedules, key],
        now: sum(before.now, amountOf(releasedNow(scaling))),
        soFar: sum(before.soFar, hours ? { cores: hours.cpuCoreHours, gibibytes: hours.memoryGiBHours } : NOTHING),
        comingWeek: sum(before.comingWeek, amountOf(levels.get(key) ?? releasedNow(scaling), hoursHeld(board, key))),
      });
    }
    return { namespaces: [...namespaces.values()], gaps };
  }

  /** Estimates what the scalings will release that are awake now, because their status then has no such figure. */
  #levels(awake: Schedule[]): Promise<{ levels: Map<string, Released>; gaps: string[] }> {
    const board = this.#board;
    const id = awake.map(({ metadata }) => `${metadata.uid} ${metadata.generation}`).join();
    if (this.#latest?.id === id && Math.abs(board.view.now - this.#latest.at) < FORECAST_LASTS)
      return this.#latest.result;
    const result = (async () => {
      const reading = new Reading(board.cluster);
      const workloads = await readWorkloads(reading, awake);
      const levels = new Map<string, Released>();
      const pace = pacer();
      for (const scaling of awake) {
        levels.set(
          keyOfObject(scaling),
          await simulateRelease(scaling, workloads.get(scaling.metadata.namespace) ?? [], board),
        );
        await pace();
      }
      return { levels, gaps: [...new Set(reading.gaps)] };
    })();
    this.#latest = { id, at: board.view.now, result };
    result.catch(() => {
      this.#latest = undefined;
    });
    return result;
  }
}
