/** A week at the resolution of a picture. */
import type { Occurrence } from '../../forecast/occurrences.ts';
import { midnights, placeOf, type Row, type RowRole, type Week } from '../../forecast/week.ts';
import { counted } from '../../text/terminal.ts';
import { wallClock } from '../../text/wall-clock.ts';

/** Occurrences that are too close to tell apart, drawn as one. `left` and `right` run from 0 to 1. */
export interface Mark extends Occurrence {
  left: number;
  right: number;
  count: number;
}

export interface Layer {
  row: Row;
  marks: Mark[];
}

/** One line of a picture. An environment's deploys and destroys are drawn over the time for which it exists. */
export interface Lane extends Layer {
  overlays: Layer[];
}

export interface Chart {
  week: Week;
  title: string;
  lanes: Lane[];
  /** How many occurrences start in each hour of the wall clock. */
  hourly: number[];
  roles: RowRole[];
}

export const ROLE_NAMES: Record<RowRole, string> = {
  run: 'run',
  window: 'window',
  scaling: 'scaling',
  deployed: 'deployed',
  deploy: 'deploy',
  destroy: 'destroy',
  workflows: 'workflow',
  gate: 'rollout window',
};

/** `grain` is the least gap, as a part of the whole width, that keeps two marks apart. */
export function chartOf(week: Week, grain: number): Chart {
  const hourly = new Array<number>(week.days * 24).fill(0);
  const rows = week.rows.map((row) => {
    const marks: Mark[] = [];
    for (const { start, end: closes } of row.occurrences()) {
      // A deploy is drawn as a moment, however long it opens the gate.
      const end = row.role === 'deploy' ? undefined : closes;
      const left = placeOf(week, start);
      const right = end === undefined ? left : Math.max(left, placeOf(week, end));
      // The small addition keeps a slot on the hour from being rounded into the hour before.
      const hour = Math.floor(left * hourly.length + 1e-6);
      if (start >= week.from && row.role !== 'deployed' && row.role !== 'gate') hourly[hour] = (hourly[hour] ?? 0) + 1;
      const last = marks.at(-1);
      if (last && left - last.right < grain) {
        last.right = Math.max(last.right, right);
        last.end = end;
        last.count++;
      } else marks.push({ start, end, left, right, count: 1 });
    }
    return { row, marks };
  });
  const [first, last] = [week.from, week.to - 1].map((instant) => wallClock(instant, week.zone));
  const title = `${week.days > 1 ? `${first?.dayAndMonth} – ` : ''}${last?.dayAndMonth} ${last?.date.slice(0, 4)}`;
  const roles = (Object.keys(ROLE_NAMES) as RowRole[]).filter((role) =>
    rows.some(({ row, marks }) => row.role === role && marks.length > 0),
  );
  const lanes: Lane[] = [];
  for (const layer of rows) {
    const isChange = layer.row.role === 'deploy' || layer.row.role === 'destroy';
    if (isChange) lanes.findLast(({ row }) => row.role === 'deployed')?.overlays.push(layer);
    else lanes.push({ ...layer, overlays: [] });
  }
  return { week, title, lanes, hourly, roles };
}

/** `12 schedules · 340 starts · busiest hour Mon 02:00 (5) · times in UTC` */
export function captionOf({ week, hourly }: Chart): string {
  const most = Math.max(...hourly);
  const busiest = hourly.indexOf(most);
  const day = wallClock(midnights(week)[Math.floor(busiest / 24)] as number, week.zone);
  const hour = `${day.weekday} ${week.days > 7 ? `${day.dayAndMonth} ` : ''}${String(busiest % 24).padStart(2, '0')}:00`;
  const starts = hourly.reduce((sum, count) => sum + count, 0);
  return [
    counted(week.rows.filter(({ role }) => role !== 'deployed').length, 'schedule'),
    counted(starts, 'start'),
    ...(most > 1 ? [`busiest hour ${hour} (${most.toLocaleString('en-US')})`] : []),
    `times in ${week.zone.name}`,
  ].join(' · ');
}

/** Why a lane has no marks; empty if it has some, or needs no reason. */
export function reasonForEmpty({ row, marks, overlays }: Lane): string {
  if (marks.length > 0 || overlays.some((layer) => layer.marks.length > 0)) return '';
  if (row.suspended) return 'suspended';
  return row.role === 'deployed' || row.optOuts.length > 0 ? '' : 'not due';
}

export function groupNameOf({ namespace }: Row): string {
  return namespace ?? 'cluster-wide';
}
