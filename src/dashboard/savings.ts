/** The CPU and memory requests that each namespace has released, and will release in the coming week. */
import { type KubeObject, kindKey } from '../api/objects.ts';
import type { Released } from '../api/override.ts';
import { allValuesOf } from '../api/override-values.ts';
import { targetOf } from '../controllers/overrides/target.ts';
import { GIB, hoursUntil, totalReleased } from '../controllers/scaling/savings.ts';
import type { Type } from '../operate/cluster.ts';
import { Reading, targetTypes } from '../operate/reading.ts';
import { isScaling, policyStatus, runStatus, type Schedule } from '../operate/schedules.ts';
import { MINUTE } from '../time/instants.ts';
import type { Board } from './board.ts';
import { groupsInWeek, idOfGroup, simulateRelease } from './coming-week.ts';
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
const releasedNow = (scalings: Schedule[]): Released => totalReleased(scalings.map((one) => policyStatus(one).savings));

/** The workloads by namespace, as they are without any override. */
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
    return (await Promise.all(lists)).flat().map((live) => targetOf(type, live).base);
  };
  const types = (await targetTypes(cluster, scalings)).filter((type) => kindKey(type) !== 'Secret.v1');
  for (const object of (await Promise.all(types.map(list))).flat())
    byNamespace.get(object.metadata.namespace)?.push(object);
  return byNamespace;
}

/** The workloads of some namespaces as they were at one time, and what has been worked out from them. */
interface Estimates {
  id: string;
  at: number;
  reading: Reading;
  workloads?: Promise<Map<unknown, KubeObject[]>>;
  levels: Map<string, Promise<Released>>;
}

export class SavingsEstimator {
  readonly #board: Board;
  #latest?: Estimates;

  constructor(board: Board) {
    this.#board = board;
  }

  async page(): Promise<SavingsPage> {
    const board = this.#board;
    const { now, schedules } = board.view;
    const all = schedules.filter(isScaling);
    const saving = all.filter((one) => limitsReplicas(one) || policyStatus(one).savings);
    const estimates = this.#estimatesFor(all);
    const pace = pacer();
    const namespaces: Saving[] = [];
    for (const namespace of new Set(saving.map(({ metadata }) => metadata.namespace as string))) {
      const isHere = ({ metadata }: Schedule): boolean => metadata.namespace === namespace;
      const scalings = saving.filter(isHere);
      // A schedule that only raises replicas saves nothing, but it may outrank one that does.
      const groups = groupsInWeek(all.filter(isHere), (one) => board.timetables(keyOfObject(one)), now);
      let comingWeek = NOTHING;
      for (const group of groups.filter((one) => one.scalings.some(limitsReplicas))) {
        const level = await this.#levelOf(group.scalings, all.filter(isHere), estimates, saving);
        comingWeek = sum(comingWeek, amountOf(level, group.hours));
        await pace();
      }
      const hours = scalings
        .flatMap((one) => policyStatus(one).savings ?? [])
        .map((savings) => hoursUntil(savings, now));
      namespaces.push({
        namespace,
        schedules: scalings.map(keyOfObject),
        now: amountOf(releasedNow(scalings)),
        soFar: hours.map((one) => ({ cores: one.cpuCoreHours, gibibytes: one.memoryGiBHours })).reduce(sum, NOTHING),
        comingWeek,
      });
    }
    return { namespaces, gaps: [...new Set(estimates.reading.gaps)] };
  }

  #estimatesFor(scalings: Schedule[]): Estimates {
    const { cluster, view } = this.#board;
    const id = idOfGroup(scalings);
    if (this.#latest?.id !== id || Math.abs(view.now - this.#latest.at) >= FORECAST_LASTS)
      this.#latest = { id, at: view.now, reading: new Reading(cluster), levels: new Map() };
    return this.#latest;
  }

  /** The statuses say what a group releases if just that group is open now. Any other group is simulated. */
  async #levelOf(
    group: Schedule[],
    neighbours: Schedule[],
    estimates: Estimates,
    saving: Schedule[],
  ): Promise<Released> {
    const id = idOfGroup(group);
    const stated = releasedNow(group);
    const isOpenNow = id === idOfGroup(neighbours.filter((one) => runStatus(one).phase === 'Active'));
    if (isOpenNow && Object.values(stated).some(Boolean)) return stated;
    estimates.workloads ??= readWorkloads(estimates.reading, saving).catch((error) => {
      this.#latest = undefined;
      throw error;
    });
    const workloads = (await estimates.workloads).get(group[0]?.metadata.namespace) ?? [];
    if (workloads.length === 0) return stated;
    if (!estimates.levels.has(id)) estimates.levels.set(id, simulateRelease(group, workloads, this.#board.view));
    return estimates.levels.get(id) as Promise<Released>;
  }
}
