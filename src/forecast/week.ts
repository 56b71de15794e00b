/** The rows and days that `cronresource calendar` shows, in any output format. */

import type { Inspected } from '../inspect/inspect.ts';
import { summarize } from '../time/calendar.ts';
import { DAY } from '../time/instants.ts';
import type { Zone } from '../time/zone.ts';
import { deployed } from './deployed.ts';
import { type Occurrence, occurrences } from './occurrences.ts';
import type { Role } from './timetable.ts';

export type RowRole = Role | 'deployed';

export interface Row {
  kind: string;
  namespace?: string;
  name: string;
  scheduleName?: string;
  role: RowRole;
  summary: string;
  suspended: boolean;
  optOuts: { name: string; start: number; end: number }[];
  /** Computed on demand, because a schedule that is due every second has 600,000 occurrences in a week. */
  occurrences(): Iterable<Occurrence>;
}

export interface Week {
  zone: Zone;
  /** The first day, counted from 1970-01-01. */
  firstDay: number;
  days: number;
  from: number;
  to: number;
  rows: Row[];
}

/** How far into the picture an instant is, from 0 to 1. Every day is as wide as the next, however long it is. */
export function placeOf({ zone, firstDay, days, from, to }: Week, instant: number): number {
  if (instant <= from || instant >= to) return instant <= from ? 0 : 1;
  return (zone.toWall(instant) / DAY - firstDay) / days;
}

export function midnights({ zone, firstDay, days }: Week): number[] {
  return Array.from({ length: days }, (_, day) => zone.toInstant((firstDay + day) * DAY));
}

function rowsOf({ document, object, timetables, suspended }: Inspected, from: number, to: number): Row[] {
  const { kind, metadata } = object;
  const base = { kind, namespace: metadata.namespace, name: metadata.name, suspended };
  const since = Date.parse(document.object.metadata.creationTimestamp ?? '') || 0;
  const rows = timetables.map(
    (timetable): Row => ({
      ...base,
      scheduleName: timetable.name,
      role: timetable.role,
      summary: timetable.summary ?? summarize(timetable.schedule),
      optOuts: (timetable.exemptions ?? []).filter(({ start, end }) => end > from && start < to),
      occurrences: () => (timetable.halted ? [] : occurrences(timetable, Math.max(from, since), to)),
    }),
  );
  if (kind !== 'ScheduledEnvironment') return rows;
  const hasObjects = (object.spec as { template?: unknown }).template !== undefined;
  const spans = (): Iterable<Occurrence> => (hasObjects && !suspended ? deployed(timetables, since, from, to) : []);
  const changes = timetables.filter(({ role }) => role === 'deploy' || role === 'destroy');
  const summary = changes.map(({ name }) => name).join(', ') || (hasObjects ? 'always deployed' : 'workflows alone');
  return [{ ...base, role: 'deployed', summary, optOuts: [], occurrences: spans }, ...rows];
}

export function weekOf(objects: Inspected[], zone: Zone, firstDay: number, days: number): Week {
  const [from, to] = [zone.toInstant(firstDay * DAY), zone.toInstant((firstDay + days) * DAY)];
  const groupOf = ({ object }: Inspected): string => object.metadata.namespace ?? '~';
  const rows = objects
    .toSorted((a, b) => Number(groupOf(a) > groupOf(b)) - Number(groupOf(a) < groupOf(b)))
    .flatMap((inspected) => rowsOf(inspected, from, to));
  return { zone, firstDay, days, from, to, rows };
}
