/** The Boards of all the clusters that the dashboard shows. It finds the Board that a key belongs to. */
import { quote } from '../api/problems.ts';
import { OperateError } from '../operate/errors.ts';
import type { Board, RowChanges } from './board.ts';
import { parseKey } from './keys.ts';
import type { BoardStatus, Row, Update } from './protocol.ts';

export class Boards {
  readonly each: readonly [Board, ...Board[]];
  readonly #byCluster: Map<string | undefined, Board>;

  constructor(boards: readonly Board[]) {
    this.each = boards as [Board, ...Board[]];
    this.#byCluster = new Map(boards.map((board) => [board.clusterInKeys, board]));
  }

  get rows(): Row[] {
    return this.each.flatMap(({ rows }) => rows);
  }

  /** The time of the latest data of any cluster. */
  get now(): number {
    return Math.max(...this.each.map(({ view }) => view.now));
  }

  get readOnly(): boolean {
    return this.each[0].options.readOnly;
  }

  find(key: string): Board | undefined {
    return this.#byCluster.get(parseKey(key).cluster);
  }

  /** There is no default cluster: a link from another dashboard must not act on an object of the same name here. */
  of(key: string): Board {
    const board = this.find(key);
    if (board) return board;
    const { cluster } = parseKey(key);
    throw new OperateError(
      'NotFound',
      cluster === undefined
        ? 'this dashboard shows several clusters, and the link names none of them'
        : `the link is from a dashboard that showed ${quote(cluster)} among other clusters`,
    );
  }

  /** Calls `send` with every row, and then with each change. Returns a function that ends this. */
  subscribe(send: (update: Update) => void): () => void {
    const forward = (changes: RowChanges): void => send({ standing: this.status, ...changes });
    forward({ changed: this.rows, removed: [] });
    for (const board of this.each) board.on('update', forward);
    return () => {
      for (const board of this.each) board.off('update', forward);
    };
  }

  get status(): BoardStatus {
    const { namespaces, readOnly, simulated = false } = this.each[0].options;
    return {
      clusters: this.each.map(({ status }) => status),
      namespaces: namespaces === 'all' ? undefined : namespaces,
      simulated,
      readOnly,
      now: this.each[0].now,
      gaps: this.each.flatMap((board) => board.gaps.map((gap) => board.attribute(gap))),
      plan: this.each.reduce((sum, { plan }) => sum + plan, 0),
    };
  }

  stop(): void {
    for (const board of this.each) board.stop();
  }
}
