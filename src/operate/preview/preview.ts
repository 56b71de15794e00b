/**
 * What an action would do, by the answer of the real hooks. They run in the simulator on two copies of the schedule, one
 * with the action's writes and one without. The action deletes the objects that go sooner in the first copy.
 */
import { BadRequest } from '../../../hooks/protocol.ts';
import { API_VERSION, type KubeObject } from '../../api/objects.ts';
import type { OptOutStatus } from '../../api/opt-out.ts';
import { DEFAULT_SETTINGS } from '../../api/planning.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { canFinish, finishOf } from '../../kube/workload-state.ts';
import { Simulation } from '../../simulator/simulation.ts';
import { runWorkloads } from '../../simulator/workloads.ts';
import { earliest, instantOf, MINUTE, SECOND } from '../../time/instants.ts';
import type { Action } from '../actions/action.ts';
import type { Cluster, Write } from '../cluster.ts';
import { type RunRow, runsOf } from '../detail.ts';
import { despite } from '../errors.ts';
import { environmentStatus, isCron, runStatus, type Schedule, titleOf } from '../schedules.ts';
import { operatedCluster } from '../simulated-cluster.ts';
import { controllerOf } from '../view.ts';
import { affectedBy, readingOnce, type Snapshot, snapshotOf } from './snapshot.ts';
import { nameInPreview } from './stand-ins.ts';

export interface Preview {
  /** The existing objects that the action causes to be deleted, as `Kind.group/name`. */
  deletes: string[];
  /** True if all that the action deletes are Jobs or Pods that have succeeded, and new ones take their place. */
  onlyReplacesSucceeded: boolean;
  /** The state that each opt-out would get which the action creates or decides. */
  optOuts: OptOutStatus[];
  /** The schedule's runs as they would be right after the action, newest first. */
  runs: RunRow[];
  /** A sentence for each schedule whose reaction could not be worked out. `deletes` may then be incomplete. */
  doubts: string[];
}

/** How far the copies are followed. Each wave of a deletion or a rollout takes a step, and may wait for Pods to stop. */
const LOOK_AHEAD = { time: 10 * MINUTE, steps: 40 };
/** From this many schedules on, listing the objects of whole namespaces takes fewer requests. */
const MANY = 5;

/** Our own objects come and go unnoticed, and a workload's Pods go with the workload. */
const isWorthNaming = (object: KubeObject): boolean =>
  object.apiVersion !== API_VERSION &&
  (object.kind !== 'Pod' || (controllerOf(object)?.apiVersion ?? API_VERSION) === API_VERSION);

class Copy {
  /** When each object of the snapshot was deleted. */
  readonly deleted = new Map<KubeObject, number>();
  startsWork = false;
  readonly #simulation: Simulation;
  readonly #schedule: Schedule;

  constructor({ schedule, objects, kinds }: Snapshot, start: number) {
    // The install's `defaultScheduleWindow` is not known here. If the gate is closed, that time has passed.
    const defaultScheduleWindow = environmentStatus(schedule).gate?.open === false ? 1 : undefined;
    const simulation = new Simulation({ start, kinds, settings: { ...DEFAULT_SETTINGS, defaultScheduleWindow } });
    const { cluster } = simulation;
    const live = [...objects, schedule].filter(({ metadata }) => !metadata.deletionTimestamp);
    // Nothing would remove a finalizer here. The API server has already accepted or refused each real write.
    const loadable = live.map((one) => ({
      ...one,
      metadata: { resourceVersion: '1', ...one.metadata, finalizers: undefined },
    }));
    cluster.load(structuredClone(loadable));
    const byUid = new Map(live.map((object) => [object.metadata.uid, object]));
    cluster.watch(({ before, after }) => {
      const object = after ? undefined : byUid.get(before?.metadata.uid);
      if (object && isWorthNaming(object)) this.deleted.set(object, simulation.now);
      this.startsWork ||= !before && after !== undefined && canFinish(after);
    });
    // New Jobs succeed and new workloads become healthy. Jobs that are running in the real cluster go on running.
    cluster.watch(runWorkloads(cluster, SECOND, (delay, action) => simulation.at(simulation.now + delay, action)));
    [this.#simulation, this.#schedule] = [simulation, schedule];
  }

  get schedule(): Schedule {
    return (this.#simulation.cluster.get(this.#schedule) ?? this.#schedule) as Schedule;
  }

  async write(writes: Write[]): Promise<void> {
    const cluster = operatedCluster(this.#simulation);
    // A write fails here if the user may change its object but may not read it.
    for (const write of writes) await cluster.write(write).catch(despite(['NotFound', 'Refused'], () => {}));
  }

  async runUntil(end: number): Promise<void> {
    let steps = 0;
    await this.#simulation.runUntil(end, () => steps++ < LOOK_AHEAD.steps);
  }
}

/** Why the copy does not behave like the real schedule, as when the controller is newer or this machine's clock is wrong. */
function mismatchOf(copy: Schedule, real: Schedule): string | undefined {
  const isStopped = (one: Schedule): boolean =>
    runStatus(one).phase === 'Invalid' || conditionOf(one)?.reason === 'ClockWentBack';
  return isStopped(copy) && !isStopped(real) && real.status ? conditionOf(copy)?.message : undefined;
}

interface Reaction extends Pick<Preview, 'optOuts' | 'runs'> {
  deleted: KubeObject[];
  startsWork?: boolean;
  doubt?: string;
}

async function reactionOf(snapshot: Snapshot, writes: Write[], now: number): Promise<Reaction> {
  const changed = new Copy(snapshot, now);
  await changed.write(writes);
  const { optOuts = [], nextScheduleTime } = runStatus(changed.schedule);
  const runs = runsOf(changed.schedule);
  const doubt = mismatchOf(changed.schedule, snapshot.schedule);
  // What a CronResource deletes at its next slot is that slot's doing, even if the action has resumed the schedule.
  const nextSlot = isCron(snapshot.schedule) ? instantOf(nextScheduleTime) : undefined;
  await changed.runUntil(earliest(now + LOOK_AHEAD.time, nextSlot && nextSlot - 1) as number);
  const unchanged = changed.deleted.size > 0 ? new Copy(snapshot, now) : undefined;
  await unchanged?.runUntil(Math.max(...changed.deleted.values()));
  const isSooner = ([object, time]: [KubeObject, number]): boolean =>
    time < (unchanged?.deleted.get(object) ?? Number.POSITIVE_INFINITY);
  return {
    deleted: [...changed.deleted].filter(isSooner).map(([object]) => object),
    startsWork: changed.startsWork,
    optOuts: optOuts.filter(({ name }) => writes.some(({ place }) => place.name === name)),
    runs,
    doubt,
  };
}

async function previewOne(cluster: Cluster, { schedule, writes }: Action, isOneOfMany: boolean): Promise<Preview> {
  const affected = schedule && writes.length > 0 ? await affectedBy(cluster, schedule) : [];
  const reactions = affected.map(async (one): Promise<Reaction> => {
    const snapshot = await snapshotOf(cluster, one, writes, isOneOfMany || affected.length >= MANY);
    const reaction = await reactionOf(snapshot, writes, cluster.now()).catch((error): Reaction => {
      if (error instanceof BadRequest) return { deleted: [], optOuts: [], runs: [], doubt: error.message };
      throw error;
    });
    const doubt = reaction.doubt && `What ${titleOf(one)} would delete cannot be worked out here: ${reaction.doubt}`;
    return { ...reaction, doubt };
  });
  const all = await Promise.all(reactions);
  const deleted = all.flatMap((one) => one.deleted);
  return {
    deletes: [...new Set(deleted.map((object) => nameInPreview(object, schedule?.metadata.namespace)))].sort(),
    onlyReplacesSucceeded: all.some((one) => one.startsWork) && deleted.every((object) => finishOf(object)?.succeeded),
    optOuts: all.flatMap((one) => one.optOuts),
    runs: all.flatMap((one) => one.runs),
    doubts: all.flatMap(({ doubt }) => doubt ?? []),
  };
}

/** A preview for each action, in the same order. It only reads from the cluster. */
export function previewAll(cluster: Cluster, actions: Action[]): Promise<Preview[]> {
  const reader = readingOnce(cluster);
  return Promise.all(actions.map((action) => previewOne(reader, action, actions.length >= MANY)));
}

export const previewOf = async (cluster: Cluster, action: Action): Promise<Preview> =>
  (await previewAll(cluster, [action]))[0] as Preview;
