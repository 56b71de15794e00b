/** The labels above the lanes, the lines behind them, and the buttons that move them. */
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { wallClock } from '../../../text/wall-clock.ts';
import type { Frame, Range } from '../../protocol.ts';
import { copy } from '../clipboard.ts';
import { usePage } from '../context.ts';
import { formatAddress, type Span } from '../model/address.ts';
import { centredOn, columnsFor, daysIn, placeOf, rangeOf, stepped, ticksIn } from '../model/axis.ts';
import { titleOf } from '../model/words.ts';
import { Icon } from '../parts/basics.tsx';

export interface Scale {
  range: Range;
  width: number;
}

const ZOOMS: Record<Span, string> = { hour: 'Hour', '6h': '6 hours', day: 'Day', week: 'Week', month: 'Month' };

export function useRange(): Range {
  const { address, now, zone } = usePage();
  const { from, to } = rangeOf(address.span, address.from, now, zone);
  return useMemo(() => ({ from, to }), [from, to]);
}

/** Undefined until the lanes have been laid out. */
export const frameOf = ({ range, width }: Scale): Frame | undefined =>
  width > 0 ? { ...range, columns: columnsFor(width) } : undefined;

const percent = (part: number): string => `${part * 100}%`;
const across = (range: Range, { from, to }: Range): Record<string, string> => ({
  left: percent(placeOf(range, from)),
  width: percent(placeOf(range, to) - placeOf(range, from)),
});

function Now({ range, label }: { range: Range; label?: string }): VNode | null {
  const place = placeOf(range, usePage().now);
  if (place < 0 || place > 1) return null;
  return (
    <span class="now" style={{ left: percent(place) }}>
      {label}
    </span>
  );
}

export function Axis({ range, width }: Scale): VNode {
  const { zone, now } = usePage();
  const isClear = (at: number): boolean => {
    const x = placeOf(range, at) * width;
    return Math.abs(x - placeOf(range, now) * width) > 36 && x > 18 && x < width - 18;
  };
  return (
    <div class="axis" aria-hidden="true">
      {daysIn(range, zone, width).map((day) => (
        <span
          key={day.from}
          class={`day${day.from <= now && now < day.to ? ' today' : ''}${day.label.length < 3 ? ' short' : ''}`}
          style={across(range, day)}
        >
          {day.label}
        </span>
      ))}
      {ticksIn(range, zone, width)
        .filter(({ at }) => isClear(at))
        .map(({ at, label }) => (
          <span key={at} class="tick" style={{ left: percent(placeOf(range, at)) }}>
            {label}
          </span>
        ))}
      <Now range={range} label="now" />
    </div>
  );
}

export function Grid({ range, width }: Scale): VNode {
  const { zone } = usePage();
  return (
    <>
      <div class="grid">
        {daysIn(range, zone, width).map((day) => (
          <span key={day.from} class={day.weekend ? 'day weekend' : 'day'} style={across(range, day)} />
        ))}
        {ticksIn(range, zone, width).map(({ at }) => (
          <span key={at} class="tick" style={{ left: percent(placeOf(range, at)) }} />
        ))}
      </div>
      <div class="grid front">
        <Now range={range} />
      </div>
    </>
  );
}

/** Shows the day at the left edge, and moves that edge to the day that is chosen. */
function DateField({ from }: Range): VNode {
  const { go, zone } = usePage();
  const input = useRef<HTMLInputElement>(null);
  const { date } = wallClock(from, zone);
  // The value is set only when the day changes. Otherwise each update of the page would undo a half-typed date.
  useLayoutEffect(() => void Object.assign(input.current ?? {}, { value: date }), [date]);
  const jump = (): void => {
    const day = input.current?.validity.valid ? input.current.valueAsNumber : Number.NaN;
    if (day > 0) go({ from: zone.toInstant(day) });
  };
  return <input ref={input} type="date" aria-label="Go to date" min="1970-01-02" max="9998-12-31" onChange={jump} />;
}

/** The link names the zone and the left edge, which would otherwise follow the reader's browser and clock. */
function CopyLink({ from }: Range): VNode {
  const { address, zone, tell } = usePage();
  const link = location.origin + formatAddress({ ...address, zone: zone.name, from });
  const advice = `The link shows this view in ${zone.name}. It does not hold the dashboard's token.`;
  return (
    <button
      type="button"
      class="square"
      aria-label="Copy link"
      title="Copy link"
      onClick={() => copy(link, advice).then(tell)}
    >
      <Icon name="link" />
    </button>
  );
}

export function RangeButtons(): VNode {
  const page = usePage();
  const { address, go, zone } = page;
  const range = useRange();
  const chosen = address.screen === 'timeline' ? address.at : undefined;
  // Without a chosen minute or a fixed left edge, the picture goes on following the clock.
  const centre = chosen ?? (address.from === undefined ? undefined : (range.from + range.to) / 2);
  const zoom = (span: Span): void =>
    go({ span, from: centre === undefined ? undefined : centredOn(centre, span, zone) });
  return (
    <div class="range">
      <span class="title">{titleOf(range, page)}</span>
      <DateField {...range} />
      <span class="joined">
        <button type="button" aria-label="Earlier" onClick={() => go({ from: stepped(range, address.span, -1, zone) })}>
          <Icon name="left" />
        </button>
        <button type="button" onClick={() => go({ from: undefined })}>
          Now
        </button>
        <button type="button" aria-label="Later" onClick={() => go({ from: stepped(range, address.span, 1, zone) })}>
          <Icon name="right" />
        </button>
      </span>
      <span class="joined">
        {(Object.keys(ZOOMS) as Span[]).map((span) => (
          <button type="button" key={span} aria-pressed={span === address.span} onClick={() => zoom(span)}>
            {ZOOMS[span]}
          </button>
        ))}
      </span>
      {address.screen !== 'try' && <CopyLink {...range} />}
    </div>
  );
}
