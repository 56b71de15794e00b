import { clip } from '../../api/problems.ts';
import { placeOf, type RowRole, type Week } from '../../forecast/week.ts';
import { counted } from '../../text/terminal.ts';
import { formatWall, wallClock } from '../../text/wall-clock.ts';
import { DAY } from '../../time/instants.ts';
import { type Lane, type Layer, type Mark, reasonForEmpty } from './chart.ts';
import { CHARACTER_WIDTH, HATCH, HEIGHTS, MARGIN, PLOT, xOf } from './svg-layout.ts';
import { band, bar, COLOURS, element, escaped, FILLS, isBar, label, point } from './svg-marks.ts';

function drawShape(week: Week, role: RowRole, mark: Mark, middle: number, crowded: boolean): string {
  const { start, end, count } = mark;
  const [left, right] = [xOf(mark.left), xOf(mark.right)];
  const from = formatWall(start, week.zone);
  if (count > 1 && !isBar(role)) return band(role, left, right, middle, `${counted(count, 'slot')} from ${from}`);
  const title = end === undefined ? from : `${from} to ${formatWall(end, week.zone)}`;
  return isBar(role)
    ? bar(FILLS[role] ?? COLOURS[role], left, right, middle, title)
    : point(role, left, middle, crowded, title);
}

/** The times of a mark: inside it if they fit, else beside it if there is `room` before the next. */
function drawTimes(week: Week, role: RowRole, mark: Mark, middle: number, room: number): string {
  const { start, end, count } = mark;
  const [left, right] = [xOf(mark.left), xOf(mark.right)];
  const timeOf = (instant: number): string => {
    const { weekday, time } = wallClock(instant, week.zone);
    return (end ?? start) - start > DAY ? `${weekday} ${time.slice(0, 5)}` : time.slice(0, 5);
  };
  // An edge that is only where the picture stops has no time.
  const [opens, closes] = [start > week.from || end === undefined, end !== undefined && end < week.to];
  if (count > 1 || !(opens || closes)) return '';
  const text = !closes
    ? `${end === undefined ? '' : 'from '}${timeOf(start)}`
    : `${opens ? `${timeOf(start)}–` : 'until '}${timeOf(end as number)}`;
  const needed = text.length * CHARACTER_WIDTH;
  if (role === 'deployed')
    return right - left > needed + 16 ? label((left + right) / 2, middle + 4, 'up', text, 'middle') : '';
  if (right - left >= needed - 6) return label((left + right) / 2, middle + 4, 'inside', text, 'middle');
  const beside = Math.max(right, left + (isBar(role) ? 3 : 5)) + 4;
  return room - beside > needed + 4 ? label(beside, middle + 4, 'time', text) : '';
}

function drawLayer(week: Week, { row, marks }: Layer, middle: number, timed: boolean): string[] {
  const nextAt = (index: number): number => xOf(marks[index + 1]?.left ?? 1.03);
  const hasGapBelow = (pixels: number): boolean => marks.some((mark, index) => nextAt(index) - xOf(mark.left) < pixels);
  const crowded = hasGapBelow(10);
  // A time beside only the last of a series would seem to be that of them all.
  const labelled = timed && (isBar(row.role) ? !crowded : !hasGapBelow(28));
  return [
    ...row.optOuts.map(({ name, start, end }) =>
      bar(HATCH, xOf(placeOf(week, start)), xOf(placeOf(week, end)), middle, `opt-out ${name}`),
    ),
    ...marks.map((mark) => drawShape(week, row.role, mark, middle, crowded)),
    ...(labelled ? marks.map((mark, index) => drawTimes(week, row.role, mark, middle, nextAt(index))) : []),
  ];
}

export function drawLane(week: Week, lane: Lane, top: number): string {
  const { scheduleName, name, summary, kind, role } = lane.row;
  const middle = top + (scheduleName ? HEIGHTS.subRow : HEIGHTS.row) / 2;
  const heading = scheduleName
    ? label(MARGIN + 24, middle + 4, 'part', clip(scheduleName, 34))
    : element('rect', { x: MARGIN, y: middle - 13, width: 4, height: 26, rx: 2, fill: COLOURS[role] }) +
      label(MARGIN + 12, middle - 2, 'name', clip(name, 32)) +
      label(MARGIN + 12, middle + 12, 'summary', clip(summary.replace(` (${week.zone.name})`, ''), 42));
  const reason = reasonForEmpty(lane);
  return [
    element('g', {}, element('title', {}, escaped(`${kind} ${name}: ${summary}`)) + heading),
    ...drawLayer(week, lane, middle, true),
    ...lane.overlays.flatMap((layer) => drawLayer(week, layer, middle, false)),
    reason && label(PLOT.left + 8, middle + 4, 'reason', reason),
  ]
    .filter(Boolean)
    .join('\n');
}
