/** The schedules of one cluster as the page lists them, kept up to date by watch. */
import { EventEmitter } from 'node:events';
import { MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import type { Timetable } from '../forecast/timetable.ts';
import type { Cluster } from '../operate/cluster.ts';
import { despite } from '../operate/errors.ts';
import { Mirror } from '../operate/mirror.ts';
import type { Namespaces } from '../operate/reading.ts';
import type { Schedule } from '../operate/schedules.ts';
import { timetablesIdOf, timetablesOf } from '../operate/timetables.ts';
import type { View } from '../operate/view.ts';
import { parseKey } from './keys.ts';
import { type BoardStatus, type Frame, HEARTBEAT, type Mark, type Row, type Update } from './protocol.ts';
import { rowOf } from './rows.ts';
import { Journal } from './timeline/journal.ts';
import { marksOf } from './timeline/lane.ts';

export interface BoardOptions {
  namespaces: Namespaces;
  readOnly: boolean;
  simulated?: boolean;
  /** Further sentences about what the page does not show. */
  gaps?: string[];
}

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

export class Board extends EventEmitter<{ update: [Update] }> {
  readonly options: BoardOptions;
  cluster!: Cluster;
  view!: View;
  #user: string | undefined;
  #mirror: Mirror | undefined;
  #journal = new Journal();
  #items = new Map<string, Item>();
  /** The generations of the HolidayCalendars and MaintenanceWindows, on which any timetable may depend. */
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

  stop(): void {
    this.#mirror?.stop();
    this.#mirror = undefined;
    clearTimeout(this.#timer);
  }

  /** Every row, for a page that has just connected. */
  get all(): Update {
    return { standing: this.#standing(), changed: this.rows, removed: [] };
  }

  get rows(): Row[] {
    return [...this.#items.values()].map(({ row }) => row);
  }

  find(key: string): Schedule | undefined {
    const { kind, namespace, name } = parseKey(key);
    return this.#items.has(key) ? (this.view.find(kind, namespace, name) as Schedule) : undefined;
  }

  timetables(key: string): Timetable[] {
    const item = this.#items.get(key);
    if (!item) return [];
    item.timetables ??= timetablesOf(item.schedule, this.view);
    return item.timetables;
  }

  marks(key: string, frame: Frame): Mark[] {
    const schedule = this.find(key);
    if (!schedule) return [];
    return marksOf(schedule, this.timetables(key), this.#journal.pastOf(schedule), frame, this.view.now);
  }

  /** Tells the listeners what has changed, which may be only the time. */
  refresh(): void {
    if (!this.#mirror) return;
    const began = performance.now();
    const view = this.#mirror.view();
    const { schedules } = view;
    const shared = [...view.calendars, ...view.ofKind(MAINTENANCE_WINDOW.kind)]
      .map(({ metadata }) => `${metadata.uid} ${metadata.generation}`)
      .join();
    const items = new Map<string, Item>();
    const changed: Row[] = [];
    let isReplanned = shared !== this.#shared;
    for (const schedule of schedules) {
      const row = rowOf(schedule, view);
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
    this.emit('update', { standing: this.#standing(), changed, removed });
  }

  #refreshIn(delay: number, isDue: boolean): void {
    clearTimeout(this.#timer);
    this.#isDue = isDue;
    this.#timer = setTimeout(() => this.refresh(), delay);
  }

  #standing(): BoardStatus {
    const { namespaces, readOnly, simulated = false, gaps = [] } = this.options;
    return {
      cluster: this.cluster.name,
      user: this.#user,
      namespaces: namespaces === 'all' ? undefined : namespaces,
      simulated,
      readOnly,
      now: this.cluster.now(),
      lost: this.#mirror?.lost,
      gaps: [...gaps, ...this.view.gaps],
      plan: this.#plan,
    };
  }
}
