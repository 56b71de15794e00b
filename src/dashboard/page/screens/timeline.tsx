import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { MINUTE } from '../../../time/instants.ts';
import { usePage, useSettled, useSize } from '../context.ts';
import { filterRows, layOut } from '../model/list.ts';
import { counted, numberOf } from '../model/words.ts';
import { Empty, Failure, Link } from '../parts/basics.tsx';
import { useCall } from '../server.ts';
import { Axis, RangeButtons, useRange } from '../timeline/axis.tsx';
import { Collisions } from '../timeline/collisions.tsx';
import { Filters, NO_FILTER } from '../timeline/filters.tsx';
import { Legend } from '../timeline/legend.tsx';
import { Rows } from '../timeline/rows.tsx';

/** As in the style sheet: up to this width a row's name stands above its lane. */
const NARROW = '(max-width: 720px)';
const HEIGHTS = { wide: { group: 30, row: 42 }, narrow: { group: 30, row: 60 } };

export function TimelineScreen(): VNode {
  const { rows, address, standing, go, link } = usePage();
  const { search, kind, cluster, namespace, show, at, folded } = address;
  const [scroller, { height }] = useSize<HTMLDivElement>();
  const [ruler, { width }] = useSize<HTMLDivElement>();
  const scale = { range: useRange(), width };
  const heights = matchMedia(NARROW).matches ? HEIGHTS.narrow : HEIGHTS.wide;

  const due = useCall('due', at === undefined ? undefined : { minute: Math.floor(at / MINUTE) }, standing.plan);
  const matching = useMemo(() => filterRows(rows, address), [rows, search, kind, cluster, namespace, show]);
  const listed = useMemo(
    () => (at === undefined || !due.settled ? matching : filterRows(matching, NO_FILTER, new Set(due.data))),
    [matching, at, due.settled, due.data],
  );
  const layout = useMemo(() => layOut(listed, folded, heights), [listed, folded.join(), heights]);

  const [lanes, setLanes] = useState<{ error?: string } | undefined>(undefined);
  const chosen = useMemo(
    () => (matching.length === rows.length ? '' : JSON.stringify(matching.map(({ key }) => key))),
    [matching],
  );
  const counting = useSettled(chosen, 150);
  const countedKeys = useMemo((): string[] | undefined => (counting ? JSON.parse(counting) : undefined), [counting]);
  // Load the lanes first, because counting the starts of all schedules keeps the server busy.
  const starts = useCall('starts', lanes && { ...scale.range, keys: countedKeys }, standing.plan);

  return (
    <main class={standing.clusters.length > 1 ? 'timeline several' : 'timeline'}>
      <h1 class="unseen">Timeline</h1>
      <div class="toolbar">
        <Filters />
        <RangeButtons />
      </div>
      {link === 'open' && <Failure message={lanes?.error ?? starts.error ?? due.error} />}
      <div class="scroller" ref={scroller}>
        <div class="head">
          <div class="line">
            <div class="label total" role="status">
              {listed.length < rows.length && `${numberOf(listed.length)} of `}
              {counted(rows.length, 'schedule')}
            </div>
            <div ref={ruler}>
              <Axis {...scale} />
            </div>
          </div>
          {rows.length > 0 && <Collisions starts={starts.data} {...scale} />}
        </div>
        <Rows layout={layout} scroller={scroller} height={height} onMarks={setLanes} {...scale} />
        {rows.length === 0 && standing.clusters.some(({ lost }) => !lost) && (
          <Empty
            icon="clock"
            title={
              standing.gaps.length > 0
                ? 'No schedules that you may see'
                : `No schedules ${standing.namespaces ? `in ${standing.namespaces.join(', ')}` : 'yet'}`
            }
          >
            Each appears here as it is applied. <Link to={{ screen: 'try' }}>Try one out</Link> first, if you like.
          </Empty>
        )}
        {rows.length > 0 && listed.length === 0 && (
          <Empty icon="search" title="No schedule matches">
            <button type="button" onClick={() => go(NO_FILTER)}>
              Show all
            </button>
          </Empty>
        )}
      </div>
      <Legend />
    </main>
  );
}
