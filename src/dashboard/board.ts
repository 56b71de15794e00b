/** The schedules of one cluster as the page lists them, kept up to date by watch. */
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Timetable } from '../forecast/timetable.ts';
import type { Cluster } from '../operate/cluster.ts';
import { despite, OperateError } from '../operate/errors.ts';
import type { Outage } from '../operate/heartbeat.ts';
import { Mirror } from '../operate/mirror.ts';
import type { Namespaces } from '../operate/reading.ts';
import type { Schedule } from '../operate/schedules.ts';
import { timetablesIdOf, timetablesOf } from '../operate/timetables.ts';
import { View } from '../operate/view.ts';
import { SECOND } from '../time/instants.ts';
import { inCluster, parseKey } from './keys.ts';
import { type ClusterStatus, type Frame, HEARTBEAT, type Mark, type Row, type Update } from './protocol.ts';
import { rowOf } from './rows.ts';
import { freezeMarksOf, gateObjectsIn } from './timeline/freezes.ts';
import { Journal } from './timeline/journal.ts';
import { marksOf } from './timeline/lane.ts';

export interface BoardOptions {
  namespaces: Namespaces;
  readOnly: boolean;
  simulated?: boolean;
  /** Further sentences about what the page does not show. */
  gaps?: string[];
  /** The context that the user named. The commands in advice then name it too. */
  context?: string;
  /** The dashboard shows other clusters as well, so keys and messages name the context. */
  isOneOfMany?: boolean;
}

export type RowChanges = Omit<Update, 'standing'>;

interface Item {
  schedule: Schedule;
  row: Row;
  /** The row as it was sent. */
  text: string;
  planId: string;
  timetables?: Timetable[];
}

/**
 * The pause between refreshes: ten times as long as the last one took, so that a busy cluster does not use up the CPU.
 */
const REST = { least: 100, factor: 10 };

const RECONNECT = { first: 2 * SECOND, longest: 30 * SECOND };

export class Board extends EventEmitter<{ update: [RowChanges] }> {
  readonly options: BoardOptions;
  /** Absent until the cluster has answered once. */
  cluster!: Cluster;
  view = new View([], Date.now());
  /** Why there is no cluster yet. */
  #unconnected: Outage = {};
  #isStopped = false;
  #user: string | undefined;
  #mirror: Mirror | undefined;
  #journal = new Journal();
  #items = new Map<string, Item>();
  /** The versions of the HolidayCalendars, MaintenanceWindows and Namespaces, on which any timetable may depend. */
  #shared = '';
  #plan = 0;
  #rest = REST.least;
  #isDue = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: BoardOptions) {
    super();
    this.options = options;
    this.setMaxListeners(0);
  }

  /**
   * Watches a cluster instead of the previous one. The runs that happen during `prelude` are recorded before any is
   * shown.
   */
  async follow(cluster: Cluster, prelude?: () => Promise<unknown>): Promise<this> {
    const journal = new Journal();
    const mirror = new Mirror(cluster, (object) => {
      if (object) journal.note(object);
      if (this.#mirror === mirror && !this.#isDue) this.#refreshIn(this.#rest, true);
    });
    const user = cluster.user().catch(despite(['Forbidden', 'NotFound', 'Unreachable'], () => undefined));
    await mirror.start(this.options.namespaces);
    await prelude?.();
    this.#user = await user;
    this.#mirror?.stop();
    [this.cluster, this.#mirror, this.#journal, this.#shared] = [cluster, mirror, journal, 'another cluster'];
    this.refresh();
    return this;
  }

  /** For one of several clusters: keeps trying until the cluster answers, and shows the last error meanwhile. */
  async followWhenReachable(connect: () => Promise<Cluster>): Promise<void> {
    this.refresh();
    for (let pause = RECONNECT.first; !this.#isStopped; pause = Math.min(2 * pause, RECONNECT.longest)) {
      let cluster: Cluster | undefined;
      try {
        cluster = await connect();
        await this.follow(cluster);
        if (this.#isStopped) this.stop();
        return;
      } catch (error) {
        cluster?.close();
        if (!(error instanceof OperateError)) throw error;
        this.#unconnected = { message: error.message };
        this.refresh();
      }
      await sleep(pause, undefined, { ref: false });
    }
  }

  stop(): void {
    this.#isStopped = true;
    this.#mirror?.stop();
    this.#mirror = undefined;
    clearTimeout(this.#timer);
  }

  get status(): ClusterStatus {
    const name = this.options.context ?? this.cluster.name;
    return { name, user: this.#user, lost: this.#mirror ? this.#mirror.lost : this.#unconnected };
  }

  get clusterInKeys(): string | undefined {
    return this.options.isOneOfMany ? this.options.context : undefined;
  }

  get now(): number {
    return this.#mirror ? this.cluster.now() : Date.now();
  }

  get gaps(): string[] {
    return [...(this.options.gaps ?? []), ...this.view.gaps];
  }

  /** Changes whenever the slots of some schedule do. */
  get plan(): number {
    return this.#plan;
  }

  /** Says which cluster a message is about, if there are several. */
  attribute(message: string): string {
    return this.clusterInKeys ? `${this.clusterInKeys}: ${message}` : message;
  }

  /** The cluster, unless it is known not to answer. */
  reachableCluster(): Cluster {
    const { name, lost } = this.status;
    if (lost) throw new OperateError('Unreachable', lost.message ?? `the cluster ${name} does not answer`);
    return this.cluster;
  }

  /** Gives up on `read` as soon as the cluster is found not to answer, which is sooner than a request times out. */
  async read<T>(read: (cluster: Cluster) => Promise<T>): Promise<T> {
    const cluster = this.reachableCluster();
    let check = (): void => {};
    const lost = new Promise<never>((_, reject) => {
      check = () => {
        const { name, lost } = this.status;
        if (lost) reject(new OperateError('Unreachable', `the cluster ${name} does not answer`));
      };
    });
    this.on('update', check);
    return Promise.race([read(cluster), lost]).finally(() => this.off('update', check));
  }

  get rows(): Row[] {
    return [...this.#items.values()].map(({ row }) => row);
  }

  find(key: string): Schedule | undefined {
    const { kind, namespace, name } = parseKey(key);
    return this.#item(key) ? (this.view.find(kind, namespace, name) as Schedule) : undefined;
  }

  timetables(key: string): Timetable[] {
    const item = this.#item(key);
    if (!item) return [];
    item.timetables ??= timetablesOf(item.schedule, this.view);
    return item.timetables;
  }

  marks(key: string, frame: Frame): Mark[] {
    const schedule = this.find(key);
    if (!schedule) return [];
    const marks = marksOf(schedule, this.timetables(key), this.#journal.pastOf(schedule), frame, this.view.now);
    return [...freezeMarksOf(schedule, this.view, frame), ...marks];
  }

  /** Tells the listeners what has changed, which may be only the time. */
  refresh(): void {
    if (this.#isStopped) return;
    const began = performance.now();
    const view = this.#mirror?.view() ?? new View([], this.now);
    const { schedules } = view;
    const shared = [...view.calendars, ...gateObjectsIn(view)]
      .map(({ metadata }) => `${metadata.uid} ${metadata.generation ?? JSON.stringify(metadata.labels)}`)
      .join();
    const items = new Map<string, Item>();
    const changed: Row[] = [];
    let isReplanned = shared !== this.#shared;
    for (const schedule of schedules) {
      const row = rowOf(schedule, view, this.clusterInKeys);
      const before = this.#items.get(row.key);
      const text = JSON.stringify(row);
      const planId = before?.schedule === schedule ? before.planId : timetablesIdOf(schedule);
      const isSamePlan = planId === before?.planId && shared === this.#shared;
      items.set(row.key, { schedule, row, text, planId, timetables: isSamePlan ? before.timetables : undefined });
      if (text !== before?.text) changed.push(row);
      isReplanned ||= !isSamePlan;
    }
    const removed = [...this.#items.keys()].filter((key) => !items.has(key));
    if (isReplanned || removed.length > 0) this.#plan++;
    this.#journal.keep(schedules);
    [this.view, this.#items, this.#shared] = [view, items, shared];
    this.#rest = Math.min(HEARTBEAT, Math.max(REST.least, (performance.now() - began) * REST.factor));
    this.#refreshIn(HEARTBEAT, false);
    this.emit('update', { changed, removed });
  }

  #refreshIn(delay: number, isDue: boolean): void {
    clearTimeout(this.#timer);
    this.#isDue = isDue;
    this.#timer = setTimeout(() => this.refresh(), delay);
  }

  /** `key` may leave out the cluster. */
  #item(key: string): Item | undefined {
    return this.#items.get(key) ?? this.#items.get(inCluster(key, this.clusterInKeys));
  }
}
