import { styleText } from 'node:util';
import { clip } from '../../api/problems.ts';
import { midnights, placeOf, type Row, type RowRole, type Week } from '../../forecast/week.ts';
import { printable } from '../../text/terminal.ts';
import { wallClock } from '../../text/wall-clock.ts';
import { captionOf, chartOf, groupNameOf, type Mark, ROLE_NAMES, reasonForEmpty } from './chart.ts';

type Style = Parameters<typeof styleText>[0];

/** Each role has a character of its own, so the picture also reads without colour. */
const LOOKS: Record<RowRole, [character: string, style: Style]> = {
  run: ['●', 'blue'],
  window: ['█', 'cyan'],
  scaling: ['▓', 'yellow'],
  deployed: ['━', 'green'],
  deploy: ['▲', 'green'],
  destroy: ['▼', 'red'],
  workflows: ['◆', 'magenta'],
  gate: ['▒', 'magenta'],
};
const OPT_OUT = '×';
const LEVELS = ' ▁▂▃▄▅▆▇█';
const CELLS_A_DAY = [96, 48, 24, 12, 8, 6, 4, 3, 2];
const LOAD_LABEL = 'starts';

const labelOf = ({ name, scheduleName }: Row): string => (scheduleName ? `    ${scheduleName}` : `  ${name}`);

export function textPicture(week: Week, columns: number, coloured: boolean): string {
  const paint = (style: Style, text: string): string =>
    coloured ? styleText(style, text, { validateStream: false }) : text;
  const longest = week.rows.reduce((most, row) => Math.max(most, labelOf(row).length), LOAD_LABEL.length);
  const wanted = Math.min(longest, Math.max(16, Math.floor(columns / 5)));
  const perDay = CELLS_A_DAY.find((cells) => wanted + 2 + (cells + 1) * week.days <= columns) ?? 1;
  const labelWidth = Math.max(wanted, Math.min(longest, columns - 2 - (perDay + 1) * week.days));
  const width = perDay * week.days;
  const bar = paint('dim', '│');
  const label = (text: string): string => `${clip(printable(text), labelWidth).padEnd(labelWidth)} `;
  const line = (text: string, cells: string[]): string =>
    `${text}${cells.map((cell, index) => (index % perDay === 0 ? bar + cell : cell)).join('')}${bar}`;
  const fill = (cells: string[], { left, right }: Pick<Mark, 'left' | 'right'>, cell: string): void => {
    const first = Math.floor(left * width + 1e-6);
    cells.fill(cell, first, Math.max(first + 1, Math.round(right * width)));
  };

  const chart = chartOf(week, 0.5 / width);
  const days = midnights(week).map((midnight) => {
    const { weekday, date } = wallClock(midnight, week.zone);
    const day = String(Number(date.slice(8)));
    return ` ${(perDay >= 6 ? `${weekday} ${day}` : day).slice(-perDay).padEnd(perDay)}`;
  });
  const lines = [paint('bold', chart.title), paint('dim', captionOf(chart)), '', label('') + days.join('')];
  if (perDay >= 12) {
    const hours = ['0', '6', '12', '18'].map((hour) => hour.padEnd(perDay / 4)).join('');
    lines.push(label('') + paint('dim', ` ${hours}`.repeat(week.days).trimEnd()));
  }
  let group: string | undefined;
  for (const lane of chart.lanes) {
    const { row } = lane;
    if (group !== groupNameOf(row)) lines.push(paint('bold', printable(groupNameOf(row))));
    group = groupNameOf(row);
    const cells = new Array<string>(width).fill(paint('dim', '·'));
    for (const layer of [lane, ...lane.overlays]) {
      for (const { start, end } of layer.row.optOuts) {
        fill(cells, { left: placeOf(week, start), right: placeOf(week, end) }, paint('dim', OPT_OUT));
      }
      const [character, style] = LOOKS[layer.row.role];
      for (const { left, right, end } of layer.marks) {
        // A slot has no length, but the last of a series still takes its cell.
        fill(cells, { left, right: end === undefined ? right + 0.501 / width : right }, paint(style, character));
      }
    }
    const reason = reasonForEmpty(lane);
    lines.push(reason ? `${label(labelOf(row))} ${paint('dim', reason)}` : line(label(labelOf(row)), cells));
  }

  const hoursInCell = 24 / perDay;
  const load = Array.from({ length: width }, (_, cell) =>
    Math.max(...chart.hourly.slice(Math.floor(cell * hoursInCell), Math.ceil((cell + 1) * hoursInCell))),
  );
  const most = Math.max(1, ...load);
  const levels = load.map((count) => LEVELS.charAt(Math.ceil((count / most) * (LEVELS.length - 1))));
  const legend = chart.roles.map((role) => `${paint(LOOKS[role][1], LOOKS[role][0])} ${ROLE_NAMES[role]}`);
  if (week.rows.some(({ optOuts }) => optOuts.length > 0)) legend.push(`${OPT_OUT} opt-out`);
  lines.push('', line(label(LOAD_LABEL), levels), '');
  const perLine = Math.max(1, Math.floor(columns / 13));
  while (legend.length > 0) lines.push(legend.splice(0, perLine).join('   '));
  return lines.map((text) => `${text.trimEnd()}\n`).join('');
}
