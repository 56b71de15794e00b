import { clip } from '../../api/problems.ts';
import { counted } from '../terminal.ts';
import { formatWall, wallClock } from '../wall-clock.ts';
import { type Chart, captionOf, chartOf, groupNameOf, type Mark, ROLE_NAMES, reasonForEmpty } from './chart.ts';
import { band, bar, COLOURS, element, escaped, isBar, label, point } from './svg-marks.ts';
import { midnights, placeOf, type Row, type Week } from './week.ts';

const WIDTH = 1280;
const MARGIN = 32;
const PLOT = { left: 310, width: 938, top: 132 };
const HEIGHTS = { group: 26, row: 40, subRow: 26, load: 76, legend: 60 };
/** A generous mean, since the viewer picks the font. */
const CHARACTER_WIDTH = 6;
const HATCH = 'url(#opt-out)';

const STYLE = `text{font-family:Inter,"Segoe UI",Roboto,"Helvetica Neue",Arial,sans-serif;font-size:11px;fill:#64748b}
.title{font-size:24px;font-weight:700;fill:#0f172a}.caption{font-size:13px}.hour{font-size:10px;fill:#8593a8}
.day,.name{font-size:13px;font-weight:600;fill:#1e293b}.part{font-size:12px;fill:#334155}
.group{font-weight:700;letter-spacing:.6px;fill:#475569}.inside{font-size:10.5px;font-weight:600;fill:#fff}
.time{font-size:10.5px;fill:#475569}.now{font-size:10px;font-weight:700;fill:#0f172a}`;

const xOf = (place: number): number => PLOT.left + place * PLOT.width;
const rule = (x1: number, y1: number, x2: number, y2: number, stroke: string): string =>
  element('line', { x1, y1, x2, y2, stroke });

function drawMark(week: Week, { role }: Row, mark: Mark, room: number, middle: number, crowded: boolean): string {
  const { start, end, count } = mark;
  const [left, right] = [xOf(mark.left), xOf(mark.right)];
  const from = formatWall(start, week.zone);
  if (count > 1 && !isBar(role)) return band(role, left, right, middle, `${counted(count, 'slot')} from ${from}`);
  const title = end === undefined ? from : `${from} to ${formatWall(end, week.zone)}`;
  const hasLength = end !== undefined && (isBar(role) || right - left > 8);
  const shape = [
    hasLength ? bar(isBar(role) ? COLOURS[role] : `${COLOURS[role]}40`, left, right, middle, title) : '',
    isBar(role) && hasLength ? '' : point(role, left, middle, crowded, title),
  ].join('');
  // An edge that is only where the picture stops has no time.
  const opens = start > week.from || end === undefined ? wallClock(start, week.zone).time : '';
  const closes = end !== undefined && end < week.to ? wallClock(end, week.zone).time : '';
  const text = end === undefined ? opens : `${opens}–${closes}`.replace(/^–$/, '').replace(/^–/, 'until ');
  const needed = text.length * CHARACTER_WIDTH;
  if (count > 1 || text === '') return shape;
  if (isBar(role) && right - left >= needed - 6)
    return shape + label((left + right) / 2, middle + 4, 'inside', text, 'middle');
  const beside = Math.max(right, left + (isBar(role) ? 3 : 5)) + 4;
  return room - beside > needed + 6 && !crowded ? shape + label(beside, middle + 4, 'time', text) : shape;
}

function drawRow(week: Week, { row, marks }: Chart['rows'][number], top: number): string {
  const { scheduleName, name, summary, kind } = row;
  const middle = top + (scheduleName ? HEIGHTS.subRow : HEIGHTS.row) / 2;
  const heading = scheduleName
    ? label(MARGIN + 26, middle + 4, 'part', clip(scheduleName, 36))
    : element('rect', { x: MARGIN, y: middle - 13, width: 4, height: 26, rx: 2, fill: COLOURS[row.role] }) +
      label(MARGIN + 12, middle - 2, 'name', clip(name, 34)) +
      label(MARGIN + 12, middle + 12, 'summary', clip(summary, 46));
  const crowded = marks.some((mark, index) => xOf(marks[index + 1]?.left ?? 2) - xOf(mark.left) < 10);
  const reason = marks.length === 0 ? reasonForEmpty(row) : '';
  return [
    element('g', {}, element('title', {}, escaped(`${kind} ${name}: ${summary}`)) + heading),
    ...row.optOuts.map(({ name, start, end }) =>
      bar(HATCH, xOf(placeOf(week, start)), xOf(placeOf(week, end)), middle, `opt-out ${name}`),
    ),
    ...marks.map((mark, index) => {
      const room = marks[index + 1] ? xOf(marks[index + 1]?.left as number) : WIDTH;
      return drawMark(week, row, mark, room, middle, crowded);
    }),
    reason && label(PLOT.left + 8, middle + 4, 'reason', reason),
  ].join('\n');
}

function drawDays(week: Week, bottom: number): string[] {
  const width = PLOT.width / week.days;
  const hours = width > 400 ? [3, 6, 9, 12, 15, 18, 21] : width > 90 ? [6, 12, 18] : [];
  return midnights(week).flatMap((midnight, day) => {
    const { weekday, dayAndMonth } = wallClock(midnight, week.zone);
    const x = PLOT.left + day * width;
    const top = PLOT.top - 44;
    const name = width > 90 ? `${weekday} ${dayAndMonth}` : (dayAndMonth.split(' ')[0] as string);
    return [
      weekday.startsWith('S') ? element('rect', { x, y: top, width, height: bottom - top, fill: '#f3f6fa' }) : '',
      ...hours.flatMap((hour) => {
        const at = x + (hour / 24) * width;
        return [rule(at, PLOT.top, at, bottom, '#e9eef5'), label(at, PLOT.top - 7, 'hour', String(hour), 'middle')];
      }),
      rule(x, top, x, bottom, '#d5dde8'),
      label(x + width / 2, top + 19, 'day', name, 'middle'),
    ];
  });
}

function drawLoad({ hourly }: Chart, bottom: number): string[] {
  const most = Math.max(1, ...hourly);
  const width = PLOT.width / hourly.length;
  const columns = hourly.map((count, hour) => {
    const height = Math.max(1.5, (count / most) * (HEIGHTS.load - 20));
    const box = { x: PLOT.left + hour * width, y: bottom - height, width: width * 0.8, height };
    const title = element('title', {}, counted(count, 'start'));
    return count === 0 ? '' : element('rect', { ...box, fill: count === most ? '#334155' : '#9aa9bf' }, title);
  });
  const middle = bottom - HEIGHTS.load / 2;
  return [
    label(MARGIN, middle, 'name', 'Starts per hour'),
    label(MARGIN, middle + 14, 'summary', `at most ${Math.max(...hourly).toLocaleString('en-US')}`),
    ...columns,
  ];
}

function drawLegend({ roles, week }: Chart, middle: number): string[] {
  const entries = roles.map((role): [string, (x: number) => string] => [
    ROLE_NAMES[role],
    (x) => (isBar(role) ? bar(COLOURS[role], x, x + 18, middle) : point(role, x + 11, middle, false)),
  ]);
  if (week.rows.some(({ optOuts }) => optOuts.length > 0))
    entries.push(['opt-out', (x) => bar(HATCH, x, x + 18, middle)]);
  let x = PLOT.left;
  return entries.map(([name, draw]) => {
    const drawn = draw(x) + label(x + 24, middle + 4, 'part', name);
    x += 48 + name.length * CHARACTER_WIDTH;
    return drawn;
  });
}

function drawNow(week: Week, now: number, bottom: number): string[] {
  if (now <= week.from || now >= week.to) return [];
  const x = xOf(placeOf(week, now));
  const line = { x1: x, y1: PLOT.top, x2: x, y2: bottom, stroke: '#0f172a', 'stroke-dasharray': '2 3' };
  return [element('line', line), label(x, bottom + 12, 'now', 'now', 'middle')];
}

/** A picture that stands alone: it has no script, and refers to no font file or other resource. */
export function svgPicture(week: Week, now: number): string {
  const chart = chartOf(week, 2.5 / PLOT.width);
  const body: string[] = [];
  let y = PLOT.top;
  let group: string | undefined;
  for (const entry of chart.rows) {
    if (group !== groupNameOf(entry.row)) {
      if (group !== undefined) y += 8;
      group = groupNameOf(entry.row);
      body.push(rule(MARGIN, y, WIDTH - MARGIN, y, '#d5dde8'), label(MARGIN, y + 21, 'group', clip(group, 36)));
      y += HEIGHTS.group;
    }
    body.push(drawRow(week, entry, y));
    y += entry.row.scheduleName ? HEIGHTS.subRow : HEIGHTS.row;
  }
  const bottom = y + 8 + HEIGHTS.load;
  const height = bottom + HEIGHTS.legend;
  const hatch = { id: 'opt-out', width: 5, height: 5, patternUnits: 'userSpaceOnUse', patternTransform: 'rotate(45)' };
  const parts = [
    element('title', {}, escaped(`Schedules, ${chart.title}`)),
    element('style', {}, STYLE),
    element('defs', {}, element('pattern', hatch, element('rect', { width: 2, height: 5, fill: '#aab6c8' }))),
    element('rect', { x: 0.5, y: 0.5, width: WIDTH - 1, height: height - 1, rx: 14, fill: '#fff', stroke: '#d5dde8' }),
    label(MARGIN, 50, 'title', chart.title),
    label(MARGIN, 72, 'caption', captionOf(chart)),
    ...drawDays(week, bottom),
    rule(xOf(1), PLOT.top - 44, xOf(1), bottom, '#d5dde8'),
    rule(MARGIN, y + 8, WIDTH - MARGIN, y + 8, '#d5dde8'),
    rule(MARGIN, bottom, WIDTH - MARGIN, bottom, '#d5dde8'),
    ...drawNow(week, now, bottom),
    ...body,
    ...drawLoad(chart, bottom),
    ...drawLegend(chart, bottom + HEIGHTS.legend / 2 + 4),
  ];
  const root = { xmlns: 'http://www.w3.org/2000/svg', width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}` };
  return `${element('svg', { ...root, role: 'img' }, `\n${parts.filter(Boolean).join('\n')}\n`)}\n`;
}
