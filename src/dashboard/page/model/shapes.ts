/** From marks to the paths of a lane. Each outcome has its own shape, so that no meaning depends on colour alone. */
import type { Mark, MarkKind, MarkState, Range } from '../../protocol.ts';
import { placeOf } from './axis.ts';

export const LANE_HEIGHT = 36;
const MIDDLE = LANE_HEIGHT / 2;

const ring = (r: number): string => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** The symbols, each drawn around its centre. Where two fall on the same place, the later one in this list is shown. */
export const GLYPHS = {
  unrecorded: 'm0 -4v8',
  planned: 'm0 -6v12',
  ended: 'm-3.5 -3.500h7v7h-7z',
  succeeded: ring(4),
  skipped: `${ring(4)}m1.2 2.800l5.6 -5.6`,
  pending: 'm0 -5l5 5l-5 5l-5 -5z',
  running: 'm-3.5 -5l9 5l-9 5z',
  missed: 'm0 -5.500l5.5 10h-11z',
  failed: 'm-4 -4l8 8m0 -8l-8 8',
};
export type Glyph = keyof typeof GLYPHS;
const WEIGHTS = Object.keys(GLYPHS);

const GLYPH_OF: Record<MarkState, Glyph> = {
  Unrecorded: 'unrecorded',
  Planned: 'planned',
  Ended: 'ended',
  Replaced: 'ended',
  Succeeded: 'succeeded',
  Skipped: 'skipped',
  Pending: 'pending',
  Running: 'running',
  Missed: 'missed',
  Failed: 'failed',
  TimedOut: 'failed',
  Lost: 'failed',
};
export const glyphOf = (state: string): Glyph =>
  Object.hasOwn(GLYPH_OF, state) ? GLYPH_OF[state as MarkState] : 'ended';

/** The top and the height of each kind's bar, back to front. */
const BARS: Record<MarkKind, [number, number]> = {
  holiday: [0, LANE_HEIGHT],
  freeze: [4, LANE_HEIGHT - 8],
  optOut: [4, LANE_HEIGHT - 8],
  deployed: [9, 18],
  sleep: [9, 18],
  hold: [9, 18],
  window: [9, 18],
  run: [12, 12],
  gate: [29, 4],
};
const CAPTIONS: Partial<Record<MarkKind, string>> = {
  deployed: 'deployed',
  sleep: 'asleep',
  hold: 'held',
  window: 'open',
  optOut: 'opt-out',
  freeze: 'freeze',
};

export interface Drawing {
  /** Back to front. `look` is a list of classes. */
  paths: { look: string; d: string }[];
  captions: { look: string; x: number; text: string }[];
}

const round = (value: number): number => Math.round(value * 10) / 10;
const isBar = ({ kind, band }: Mark): boolean => kind !== 'run' || Boolean(band);
const toneOf = ({ state }: Mark): string =>
  state === 'Planned' ? 'planned' : state === 'Unrecorded' ? 'unrecorded' : 'real';

/** A run has a symbol, and so has a window that ended with an outcome such as `Failed`. */
export function glyphFor(mark: Mark): Glyph | undefined {
  const glyph = glyphOf(mark.state);
  const hasOne =
    mark.kind === 'run' ? !mark.band || toneOf(mark) === 'real' : glyph === 'failed' || glyph === 'succeeded';
  return hasOne ? glyph : undefined;
}

function extentOf({ start, end = start }: Mark, range: Range, width: number): [number, number] {
  // A little beyond the edges, so that a bar which goes on has no corners there.
  const x = (instant: number): number => round(Math.min(width + 8, Math.max(-8, placeOf(range, instant) * width)));
  return [x(start), x(end)];
}

export function bar(left: number, right: number, top: number, height: number, radius: number): string {
  const length = round(Math.max(2, right - left));
  const r = round(Math.min(radius, length / 2, height / 2));
  const [along, down] = [round(length - 2 * r), round(height - 2 * r)];
  const turn = (x: number, y: number): string => `a${r} ${r} 0 0 1 ${x * r} ${y * r}`;
  return `M${round(left + r)} ${top}h${along}${turn(1, 1)}v${down}${turn(-1, 1)}h${-along}${turn(-1, -1)}v${-down}${turn(1, -1)}z`;
}

/** Of outcomes that would cover each other, the one that matters most stays. */
function thinned(points: { glyph: Glyph; x: number }[]): typeof points {
  const isTick = ({ glyph }: (typeof points)[number]): boolean => glyph === 'planned' || glyph === 'unrecorded';
  const kept: typeof points = [];
  const byWeight = points
    .filter((point) => !isTick(point))
    .sort((a, b) => WEIGHTS.indexOf(b.glyph) - WEIGHTS.indexOf(a.glyph));
  for (const point of byWeight) if (kept.every(({ x }) => Math.abs(x - point.x) >= 5)) kept.push(point);
  return [...points.filter(isTick), ...kept.reverse()];
}

/** `gateAlone` is for a MaintenanceWindow, whose lane shows nothing but its gate. */
export function draw(marks: Mark[], range: Range, width: number, now: number, gateAlone = false): Drawing {
  const paths = new Map<string, string>();
  const add = (look: string, d: string): unknown => paths.set(look, (paths.get(look) ?? '') + d);
  const captions: Drawing['captions'] = [];
  const present = placeOf(range, now) * width;
  const caption = (look: string, text: string | undefined, left: number, right: number): boolean => {
    const x = Math.max(0, left) + 7;
    const end = x + (text?.length ?? 0) * 6;
    if (!text || end + 6 > Math.min(width, right) || (present > x - 3 && present < end + 3)) return false;
    captions.push({ look, x, text });
    return true;
  };
  for (const kind of Object.keys(BARS) as MarkKind[]) {
    const isWide = kind === 'gate' && gateAlone;
    const [top, height] = isWide ? BARS.window : BARS[kind];
    for (const mark of marks.filter((one) => one.kind === kind && isBar(one))) {
      const [left, right] = extentOf(mark, range, width);
      const [tone, text] = [toneOf(mark), mark.band ? undefined : CAPTIONS[kind]];
      if (kind === 'run' && tone === 'real') add('bar run real', bar(left, right, MIDDLE - 1, 2, 0));
      else if (mark.state === 'Running') {
        // A running bar is solid only up to the present.
        const reached = Math.max(left, Math.min(right, round(present)));
        add(`bar ${kind} planned`, bar(left, right, top, height, 4));
        add(`bar ${kind} real`, bar(left, reached, top, height, 4));
        if (reached - left > 8) add(`bar ${kind} real`, bar(reached - 4, reached, top, height, 0));
        if (!caption(`${kind} real`, text, left, reached)) caption(`${kind} planned`, text, reached, right);
      } else {
        const look = `${kind} ${tone}${mark.band ? ' band' : ''}${isWide ? ' whole' : ''}`;
        add(`bar ${look}`, bar(left, right, top, height, kind === 'holiday' ? 0 : 4));
        caption(look, text, left, right);
      }
    }
  }
  const points = marks.flatMap((mark) => {
    const glyph = glyphFor(mark);
    const [left, right] = extentOf(mark, range, width);
    return glyph ? { glyph, x: mark.kind === 'run' ? Math.max(0, left) : right } : [];
  });
  for (const { glyph, x } of thinned(points)) add(`glyph ${glyph}`, `M${x} ${MIDDLE}${GLYPHS[glyph]}`);
  const isClear = ({ x, text }: Drawing['captions'][number]): boolean =>
    points.every((point) => point.x < x - 6 || point.x > x + text.length * 6 + 6);
  return { paths: [...paths].map(([look, d]) => ({ look, d })), captions: captions.filter(isClear) };
}

/** What is under a pointer: the nearest run, and every bar. */
export function marksAt(marks: Mark[], range: Range, width: number, x: number): Mark[] {
  const distance = (mark: Mark): number => {
    const [left, right] = extentOf(mark, range, width);
    return Math.max(left - x, x - right, 0);
  };
  const weight = (mark: Mark): number => WEIGHTS.indexOf(glyphOf(mark.state));
  const runs = marks
    .filter((mark) => !isBar(mark) && distance(mark) <= 6)
    .sort((a, b) => weight(b) - weight(a) || distance(a) - distance(b));
  return [...runs.slice(0, 1), ...marks.filter((mark) => isBar(mark) && distance(mark) <= 2).reverse()].slice(0, 4);
}

/** For the arrow keys: the mark after or before `current`, or from `now` if there is none. */
export function neighbourOf(
  marks: Mark[],
  current: Mark | undefined,
  now: number,
  direction: 1 | -1,
): Mark | undefined {
  const ordered = marks.toSorted((a, b) => a.start - b.start);
  const index = ordered.findIndex(
    ({ start, kind, state }) => start === current?.start && kind === current.kind && state === current.state,
  );
  if (index >= 0) return ordered[index + direction] ?? current;
  return (
    (direction > 0 ? ordered.find(({ start }) => start > now) : ordered.findLast(({ start }) => start <= now)) ??
    ordered.at(direction > 0 ? -1 : 0)
  );
}
