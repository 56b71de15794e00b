import { clip } from '../../api/problems.ts';
import { midnights, placeOf, type Week } from '../../forecast/week.ts';
import { counted } from '../../text/terminal.ts';
import { wallClock } from '../../text/wall-clock.ts';
import { type Chart, captionOf, chartOf, groupNameOf, ROLE_NAMES } from './chart.ts';
import { drawLane } from './svg-lane.ts';
import { CHARACTER_WIDTH, HATCH, HEIGHTS, MARGIN, PLOT, WIDTH, xOf } from './svg-layout.ts';
import { bar, COLOURS, element, escaped, FILLS, isBar, label, point } from './svg-marks.ts';

const STYLE = `text{font-family:Inter,"Segoe UI",Roboto,"Helvetica Neue",Arial,sans-serif;font-size:11px;fill:#64748b}
.title{font-size:24px;font-weight:700;fill:#0f172a}.caption{font-size:13px}.hour{font-size:10px;fill:#8593a8}
.day,.name{font-size:13px;font-weight:600;fill:#1e293b}.part{font-size:12px;fill:#334155}
.group{font-weight:700;letter-spacing:.6px;fill:#475569}.inside{font-size:10.5px;font-weight:600;fill:#fff}
.up{font-size:10.5px;font-weight:600;fill:#0b5c35}.time{font-size:10.5px;fill:#475569}.now{font-size:10px;font-weight:700;fill:#0f172a}`;

const rule = (x1: number, y1: number, x2: number, y2: number, stroke: string): string =>
  element('line', { x1, y1, x2, y2, stroke });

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
    (x) => (isBar(role) ? bar(FILLS[role] ?? COLOURS[role], x, x + 18, middle) : point(role, x + 11, middle, false)),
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
  for (const entry of chart.lanes) {
    if (group !== groupNameOf(entry.row)) {
      if (group !== undefined) y += 8;
      group = groupNameOf(entry.row);
      body.push(rule(MARGIN, y, WIDTH - MARGIN, y, '#d5dde8'), label(MARGIN, y + 21, 'group', clip(group, 36)));
      y += HEIGHTS.group;
    }
    body.push(drawLane(week, entry, y));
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
