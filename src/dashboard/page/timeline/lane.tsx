/** One schedule's marks, and what a pointer or the arrow keys find among them. */
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Mark, Range, Row } from '../../protocol.ts';
import { usePage } from '../context.ts';
import { placeOf } from '../model/axis.ts';
import { draw, LANE_HEIGHT, marksAt, neighbourOf } from '../model/shapes.ts';
import { describe, timeOf } from '../model/words.ts';
import { Words } from '../parts/basics.tsx';
import type { Scale } from './axis.tsx';

interface Tip {
  marks: Mark[];
  x: number;
  box: DOMRect;
}

function Tooltip({ marks, x, box, range }: Tip & { range: Range }): VNode {
  const page = usePage();
  const left = box.left + x;
  const side =
    left > innerWidth / 2
      ? { right: `${Math.max(8, innerWidth - left - 24)}px` }
      : { left: `${Math.max(8, left - 24)}px` };
  const end = box.top > innerHeight / 2 ? { bottom: `${innerHeight - box.top}px` } : { top: `${box.bottom}px` };
  return (
    <div class="tooltip" role="tooltip" style={{ ...side, ...end }}>
      {marks.map((mark) => {
        const { what, when } = describe(mark, range, page);
        return (
          <p key={`${what} ${when}`}>
            <strong>{what}</strong>
            <span>{when}</span>
            {mark.note && (
              <span class="muted">
                <Words text={mark.note} />
              </span>
            )}
          </p>
        );
      })}
    </div>
  );
}

const NO_MARKS: Mark[] = [];

/** `marks` is undefined while they are loading. */
export function Lane({ row, marks, range, width }: Scale & { row: Row; marks?: Mark[] }): VNode {
  const page = usePage();
  const [tip, setTip] = useState<Tip | undefined>(undefined);
  const all = marks ?? NO_MARKS;
  const picture = useMemo(() => {
    const { paths, captions } = draw(all, range, width, page.now, row.kind === 'MaintenanceWindow');
    return (
      <svg width={width} height={LANE_HEIGHT} aria-hidden="true">
        {paths.map(({ look, d }) => (
          <path key={look} class={look} d={d} />
        ))}
        {captions.map(({ look, x, text }) => (
          <text key={`${look} ${x}`} class={look} x={x} y={LANE_HEIGHT / 2 + 3.5}>
            {text}
          </text>
        ))}
      </svg>
    );
  }, [all, range, width, page.now, row.kind]);
  const point = ({ currentTarget, clientX }: PointerEvent): void => {
    const box = (currentTarget as Element).getBoundingClientRect();
    const found = marksAt(all, range, width, clientX - box.left);
    setTip(found.length > 0 ? { marks: found, x: clientX - box.left, box } : undefined);
  };
  const step = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') setTip(undefined);
    if ((event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') || event.altKey || event.metaKey) return;
    event.preventDefault();
    const mark = neighbourOf(all, tip?.marks[0], page.now, event.key === 'ArrowRight' ? 1 : -1);
    const box = (event.currentTarget as Element).getBoundingClientRect();
    setTip(mark && { marks: [mark], x: Math.max(0, placeOf(range, mark.start)) * width, box });
  };
  const next = row.next && `${row.next.action} ${timeOf(Date.parse(row.next.time), page)}`;
  const hide = (): void => setTip(undefined);
  return (
    // biome-ignore lint/a11y/useSemanticElements: it is no set of form fields
    <div
      class="lane"
      role="group"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys go through its marks
      tabIndex={0}
      aria-label={`Timeline of ${row.name}${next ? `. Next: ${next}` : ''}. Left and right go through it.`}
      aria-live="polite"
      onPointerMove={point}
      onPointerDown={point}
      onPointerLeave={({ pointerType }) => pointerType === 'touch' || hide()}
      onKeyDown={step}
      onBlur={hide}
    >
      {picture}
      {marks?.length === 0 && <span class="idle">{next ? `Next: ${next}` : 'Nothing is due'}</span>}
      {tip && <span class="cursor" style={{ left: `${tip.x}px` }} />}
      {tip && <Tooltip {...tip} range={range} />}
    </div>
  );
}
