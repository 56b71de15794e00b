/** Instants as a person in a zone reads them. */
import { formatTime, MINUTE } from '../time/instants.ts';
import type { Zone } from '../time/zone.ts';

export interface WallClock {
  weekday: string;
  /** `2027-03-01` */
  date: string;
  /** `1 Mar` */
  dayAndMonth: string;
  /** `08:00`, with seconds where there are any. */
  time: string;
}

export function wallClock(instant: number, zone: Zone): WallClock {
  const text = formatTime(zone.toWall(instant));
  const [weekday = '', day, month] = new Date(text).toUTCString().split(/,? /);
  return {
    weekday,
    date: text.slice(0, 10),
    dayAndMonth: `${Number(day)} ${month}`,
    time: text.slice(11, 19).replace(/:00$/, ''),
  };
}

/** `Mon 2027-03-01 08:00` */
export function formatWall(instant: number, zone: Zone): string {
  const { weekday, date, time } = wallClock(instant, zone);
  return `${weekday} ${date} ${time}`;
}

/** RFC 3339 with the offset of the zone. */
export function formatLocal(instant: number, zone: Zone): string {
  const wall = zone.toWall(instant);
  const minutes = Math.round((wall - instant) / MINUTE);
  const offset = formatTime(Math.abs(minutes) * MINUTE).slice(11, 16);
  return formatTime(wall).replace('Z', `${minutes < 0 ? '-' : '+'}${offset}`);
}
