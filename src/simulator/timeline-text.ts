import { clip } from '../api/problems.ts';
import { WEEKDAYS } from '../time/days.ts';
import { weekdayOf } from '../time/instants.ts';
import type { Zone } from '../time/zone.ts';
import type { FieldChange, TimelineEvent } from './timeline.ts';

function describeChange(change: FieldChange): string {
  if (!('from' in change)) return `${change.field} changed`;
  const [from, to] = [change.from, change.to].map((value) => clip(JSON.stringify(value) ?? '(unset)', 60));
  return `${change.field}: ${from} -> ${to}`;
}

export function describeEvent(event: TimelineEvent, zone: Zone): string {
  const instant = Date.parse(event.time);
  const wall = new Date(zone.toWall(instant)).toISOString().slice(0, 19).replace('T', ' ');
  const day = WEEKDAYS[weekdayOf(zone.dayOf(instant))]?.slice(0, 3);
  const object = `${event.kind} ${event.namespace ? `${event.namespace}/` : ''}${event.name}`;
  const detail = event.changes?.map(describeChange).join(', ') ?? (event.reason && `${event.reason}: ${event.message}`);
  return `${day} ${wall}  ${event.action.padEnd(6)}  ${object}${detail ? `  ${detail}` : ''}`;
}
