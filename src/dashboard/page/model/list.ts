/** Which rows are listed, in which order, and which of them are in sight. */
import { countBelow } from '../../../api/sorted.ts';
import type { Row } from '../../protocol.ts';
import type { Address } from './address.ts';

export type Filter = Pick<Address, 'search' | 'kind' | 'cluster' | 'namespace' | 'show'>;

/** No namespace can have this name. */
export const CLUSTER_WIDE = 'Cluster-wide';
export const groupOf = ({ namespace }: Row): string => namespace ?? CLUSTER_WIDE;

const inState =
  (...states: string[]) =>
  ({ state }: Row): boolean =>
    states.includes(state);

const SHOWN: Record<Address['show'], (row: Row) => boolean> = {
  all: () => true,
  attention: ({ attention }) => attention.length > 0,
  active: inState('Active', 'Deployed', 'Open'),
  asleep: inState('Asleep', 'Destroyed'),
  stopped: inState('Paused', 'Suspended', 'OptedOut'),
};

/** `tier=t1` does not find `tier=t10`. The prefix of a key may be left out, and `tier=` finds any value. */
function matchesLabel(label: string, word: string): boolean {
  if (!word.includes('=')) return label.includes(word);
  const compared = word.endsWith('=') ? label.replace(/=.*/, '=') : label;
  return compared === word || compared.endsWith(`/${word}`) || (word.startsWith('=') && compared.endsWith(word));
}

/** Each word of the search must be somewhere in the row. `only` holds keys. */
export function filterRows(rows: Row[], { search, kind, cluster, namespace, show }: Filter, only?: Set<string>): Row[] {
  const words = search.normalize('NFKC').toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (row: Row): boolean => {
    const text = [row.key, `${row.kind}/${row.name}`, row.schedule, row.state, row.attention].join(' ').toLowerCase();
    return words.every(
      (word) => text.includes(word) || row.labels?.some((label) => matchesLabel(label.toLowerCase(), word)),
    );
  };
  return rows.filter(
    (row) =>
      (!kind || row.kind === kind) &&
      (!cluster || (row.cluster ?? cluster) === cluster) &&
      (!namespace || groupOf(row) === namespace) &&
      SHOWN[show](row) &&
      (only?.has(row.key) ?? true) &&
      (words.length === 0 || hasWords(row)),
  );
}

export interface Group {
  name: string;
  size: number;
  troubled: number;
  folded: boolean;
}

export type Item = { top: number } & ({ row: Row } | { group: Group });

export interface Layout {
  items: Item[];
  tops: number[];
  height: number;
}

/** `rows` are in the order of `byPlace`. */
export function layOut(rows: Row[], folded: string[], heights: { group: number; row: number }): Layout {
  const items: Item[] = [];
  let group: Group | undefined;
  let top = 0;
  for (const row of rows) {
    if (group?.name !== groupOf(row)) {
      group = { name: groupOf(row), size: 0, troubled: 0, folded: folded.includes(groupOf(row)) };
      items.push({ top, group });
      top += heights.group;
    }
    group.size++;
    if (row.attention.length > 0) group.troubled++;
    if (group.folded) continue;
    items.push({ top, row });
    top += heights.row;
  }
  return { items, tops: items.map((item) => item.top), height: top };
}

/** The indexes of the items in sight and of `margin` or more on each side. They change only every `margin` items. */
export function inSight(
  { tops }: Layout,
  scrolled: number,
  height: number,
  margin: number,
): [from: number, to: number] {
  const [first, last] = [countBelow(tops, scrolled + 1) - 1, countBelow(tops, scrolled + height)];
  return [
    Math.max(0, (Math.floor(first / margin) - 1) * margin),
    Math.min(tops.length, (Math.ceil(last / margin) + 1) * margin),
  ];
}
