import type { ComponentChildren, RefObject, VNode } from 'preact';
import type { Mark, Row } from '../../protocol.ts';
import { Axis, Grid, RangeButtons, type Scale } from './axis.tsx';
import { Lane } from './lane.tsx';
import { Legend } from './legend.tsx';

interface Props {
  /** For the element whose width the lanes have. */
  ruler: RefObject<HTMLDivElement | null>;
  scale: Scale;
  lanes: { row: Row; marks?: Mark[] }[];
  named?: boolean;
  children?: ComponentChildren;
}

/** A few lanes across the whole width of a card. */
export function Chart({ ruler, scale, lanes, named, children }: Props): VNode {
  return (
    <section class="card chart" aria-label="Timeline">
      <RangeButtons />
      <div ref={ruler}>
        <Axis {...scale} />
      </div>
      <div class="lanes">
        <Grid {...scale} />
        {lanes.map(({ row, marks }, index) => (
          <div key={`${index} ${row.key}`}>
            {named && <span class="name">{row.name}</span>}
            <Lane row={row} marks={marks} {...scale} />
          </div>
        ))}
      </div>
      {children}
      <Legend only={lanes.flatMap(({ marks = [] }) => marks)} />
    </section>
  );
}
