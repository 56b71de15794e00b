import { quote, SpecError } from '../api/problems.ts';
import { DAY, dayOfDate, HOUR, MINUTE, SECOND } from './instants.ts';
import type { Zone } from './zone.ts';

const FORM =
  /^(\d{4})-(\d\d)-(\d\d)(?:(?:T| +)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:(Z|UTC)|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?$/i;

/** A time as a user writes it: RFC 3339, or a wall time in `zone`. */
export function parseTime(text: string, zone: Zone, field: string): number {
  const [, year, month, date, hour = 0, minute = 0, second = 0, utc, sign, offsetHour, offsetMinute = 0] =
    FORM.exec(text.trim()) ?? [];
  const day = Number(year) >= 1970 ? dayOfDate(Number(year), Number(month), Number(date)) : undefined;
  if (day === undefined) {
    throw new SpecError(
      field,
      `${quote(text)} is not a time from 1970 on; write "2027-03-01T09:00:00Z", "2027-03-01 09:00" or "2027-03-01"`,
    );
  }
  const wall = day * DAY + Number(hour) * HOUR + Number(minute) * MINUTE + Math.floor(Number(second) * SECOND);
  if (utc) return wall;
  if (!sign) return zone.toInstant(wall);
  return wall - (sign === '-' ? -1 : 1) * (Number(offsetHour) * HOUR + Number(offsetMinute) * MINUTE);
}
