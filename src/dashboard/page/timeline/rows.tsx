/** The list, of which only the rows in sight are in the document and have their marks fetched. */
import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Mark, Row } from '../../protocol.ts';
import { usePage } from '../context.ts';
import { isLost } from '../model/clusters.ts';
import { type Group, inSight, type Layout } from '../model/list.ts';
import { numberOf, spaced } from '../model/words.ts';
import { Badge, Icon, Link, toSchedule } from '../parts/basics.tsx';
import { useCall } from '../server.ts';
import { frameOf, Grid, type Scale } from './axis.tsx';
import { Lane } from './lane.tsx';

/** How many rows outside the viewport are rendered, and for how many the marks are fetched. */
const [DRAWN, FETCHED] = [4, 24];

/** How many pixels of scrolling call for another look at what is in sight. */
const STEP = 160;

/** The scroll position, which is restored after a visit to another screen. */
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
        {troubled > 0 && <span class="badge bad">{numberOf(troubled)} to look at</span>}
      </button>
    </h2>
  );
}

type RowProps = Scale & { row: Row; top: number; marks?: Mark[]; isStale: boolean };

function RowBody({ row, top, marks, isStale, range, width }: RowProps): VNode {
  const { key, cluster, kind, name, schedule, state, attention } = row;
  return (
    <div class="line row" style={{ top: `${top}px` }}>
      <div class="label">
        {cluster && (
          <span class={isStale ? 'place stale' : 'place'} title={isStale ? `${cluster} does not answer` : cluster}>
            {cluster}
          </span>
        )}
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

/** Scrolling then renders only the rows that come into sight. */
const RowLine = (props: RowProps): VNode => useMemo(() => <RowBody {...props} />, Object.values(props));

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

interface Props extends Scale {
  layout: Layout;
  scroller: RefObject<HTMLElement | null>;
  /** The height of the scrolling element. */
  height: number;
  /** Called when the first marks arrive, and on any error. */
  onMarks(outcome: { error?: string }): void;
}

export function Rows({ layout, scroller, height, range, width, onMarks }: Props): VNode {
  const [scrolled, setScrolled] = useState(lastScrolled);
  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    element.scrollTo(0, lastScrolled);
    element.onscroll = () => {
      lastScrolled = element.scrollTop;
      setScrolled(lastScrolled - (lastScrolled % STEP));
    };
  }, []);
  const position = Math.max(0, Math.min(scrolled, layout.height - height));
  const itemsWith = (margin: number) => layout.items.slice(...inSight(layout, position, height + STEP, margin));
  const frame = frameOf({ range, width });
  const keys = itemsWith(FETCHED).flatMap((item) => ('row' in item ? item.row.key : []));
  const { version, standing } = usePage();
  const { data, error } = useCall('lanes', frame && { ...frame, keys }, version);
  useEffect(() => void ((data ?? error) && onMarks({ error })), [data === undefined, error]);
  const grid = useMemo(() => <Grid range={range} width={width} />, [range, width]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only passes the focus between its rows
    <div class="rows" style={{ height: `${layout.height}px` }} onKeyDown={moveFocus}>
      {grid}
      {itemsWith(DRAWN).map((item) =>
        'row' in item ? (
          <RowLine
            key={item.row.key}
            {...item}
            marks={data?.[item.row.key]}
            isStale={isLost(standing, item.row.key)}
            range={range}
            width={width}
          />
        ) : (
          <GroupLine key={item.group.name} {...item} />
        ),
      )}
    </div>
  );
}
