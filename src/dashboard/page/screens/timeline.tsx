/** Every schedule, of which only those in sight are in the document and have their marks fetched. */
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { MINUTE } from '../../../time/instants.ts';
import type { Mark, Row } from '../../protocol.ts';
import { usePage, useSettled, useSize } from '../context.ts';
import { filterRows, type Group, inSight, layOut } from '../model/list.ts';
import { counted, numberOf, spaced } from '../model/words.ts';
import { Badge, Empty, Failure, Icon, Link, toSchedule } from '../parts/basics.tsx';
import { useCall } from '../server.ts';
import { Axis, frameOf, Grid, RangeButtons, type Scale, useRange } from '../timeline/axis.tsx';
import { Collisions } from '../timeline/collisions.tsx';
import { Filters, NO_FILTER } from '../timeline/filters.tsx';
import { Lane } from '../timeline/lane.tsx';
import { Legend } from '../timeline/legend.tsx';

/** As in the style sheet: up to this width a row's name stands above its lane. */
const NARROW = '(max-width: 720px)';
const HEIGHTS = { wide: { group: 30, row: 42 }, narrow: { group: 30, row: 60 } };
/** Rows beyond those in sight: the few that are drawn, and the many whose marks are at hand. */
const [DRAWN, FETCHED] = [4, 24];

/** For coming back from another screen. */
let lastScrolled = 0;

function GroupLine({ group: { name, size, troubled, folded }, top }: { group: Group; top: number }): VNode {
  const { address, go } = usePage();
  const toggle = (): void =>
    go({ folded: folded ? address.folded.filter((one) => one !== name) : [...address.folded, name] });
  return (
    <h2 class="group" style={{ top: `${top}px` }}>
      <button type="button" class="plain" aria-expanded={!folded} onClick={toggle}>
        <Icon name={folded ? 'right' : 'down'} />
        {name}
        <span class="muted">{numberOf(size)}</span>
        {troubled > 0 && <span class="trouble">{numberOf(troubled)} to look at</span>}
      </button>
    </h2>
  );
}

function RowLine({ row, top, marks, range, width }: Scale & { row: Row; top: number; marks?: Mark[] }): VNode {
  const { key, kind, name, schedule, state, attention } = row;
  return (
    <div class="line row" style={{ top: `${top}px` }}>
      <div class="label">
        <Link class="name" to={toSchedule(key)} title={`${kind} ${name}`}>
          {name}
        </Link>
        <Badge word={state} />
        <span class="about" title={schedule}>
          {attention.length > 0 ? (
            <span class="trouble">
              <Icon name="alert" />
              {attention.map(spaced).join(', ')}
            </span>
          ) : (
            schedule || kind
          )}
        </span>
      </div>
      <Lane row={row} marks={marks} range={range} width={width} />
    </div>
  );
}

/** Up and down go to the same place in the next row. */
function moveFocus(event: KeyboardEvent): void {
  const side = ({ ArrowDown: 'nextElementSibling', ArrowUp: 'previousElementSibling' } as const)[
    event.key as 'ArrowUp'
  ];
  const target = event.target as Element;
  const line = side && target.closest('.row, .group')?.[side];
  const next = line?.querySelector<HTMLElement>(target.matches('.lane') ? '.lane, button' : 'a, button');
  if (!next) return;
  event.preventDefault();
  next.focus();
}

export function TimelineScreen(): VNode {
  const { rows, address, version, standing, go, link } = usePage();
  const { search, kind, namespace, show, at, folded } = address;
  const [scroller, { height }] = useSize<HTMLDivElement>();
  const [ruler, { width }] = useSize<HTMLDivElement>();
  const scale = { range: useRange(), width };
  const heights = matchMedia(NARROW).matches ? HEIGHTS.narrow : HEIGHTS.wide;

  const due = useCall('due', at === undefined ? undefined : { minute: Math.floor(at / MINUTE) }, standing.plan);
  const matching = useMemo(() => filterRows(rows, address), [rows, search, kind, namespace, show]);
  const listed = useMemo(
    () => (at === undefined || !due.settled ? matching : filterRows(matching, NO_FILTER, new Set(due.data))),
    [matching, at, due.settled, due.data],
  );
  const layout = useMemo(() => layOut(listed, folded, heights), [listed, folded.join(), heights]);

  const [scrolled, setScrolled] = useState(lastScrolled);
  lastScrolled = scrolled;
  useLayoutEffect(() => scroller.current?.scrollTo(0, scrolled), []);
  const position = Math.max(0, Math.min(scrolled, layout.height - height));
  const itemsWith = (margin: number) =>
    layout.items.slice(...inSight(layout, position, height + 2 * heights.row, margin));
  const frame = frameOf(scale);
  const keys = itemsWith(FETCHED).flatMap((item) => ('row' in item ? item.row.key : []));
  const lanes = useCall('lanes', frame && { ...frame, keys }, version);

  const chosen = useMemo(
    () => (matching.length === rows.length ? '' : JSON.stringify(matching.map(({ key }) => key))),
    [matching],
  );
  const counting = useSettled(chosen, 150);
  const countedKeys = useMemo((): string[] | undefined => (counting ? JSON.parse(counting) : undefined), [counting]);
  // The lanes come first: the server counts for every schedule.
  const starts = useCall('starts', lanes.data && { ...scale.range, keys: countedKeys }, standing.plan);

  return (
    <main class="timeline">
      <h1 class="unseen">Timeline</h1>
      <div class="toolbar">
        <Filters />
        <RangeButtons />
      </div>
      {link === 'open' && <Failure message={lanes.error ?? starts.error ?? due.error} />}
      <div
        class="scroller"
        ref={scroller}
        onScroll={({ currentTarget }) => setScrolled(Math.floor(currentTarget.scrollTop / heights.row) * heights.row)}
      >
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
        {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes the focus between its rows */}
        <div class="rows" style={{ height: `${layout.height}px` }} onKeyDown={moveFocus}>
          <Grid {...scale} />
          {itemsWith(DRAWN).map((item) =>
            'row' in item ? (
              <RowLine key={item.row.key} {...item} marks={lanes.data?.[item.row.key]} {...scale} />
            ) : (
              <GroupLine key={item.group.name} {...item} />
            ),
          )}
        </div>
        {rows.length === 0 && (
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
