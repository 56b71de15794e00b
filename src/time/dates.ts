import { quote, SpecError } from '../api/problems.ts';
import { DAY, dayOfDate } from './instants.ts';

/** Yearly dates are stored as dates of this year, because a leap year has all of them. */
export const LEAP_YEAR = 2000;

/** Days counted from 1970-01-01, both ends included. A yearly range that crosses New Year has `last` before `first`. */
export interface DateRange {
  first: number;
  last: number;
  yearly: boolean;
}

/** One entry of `excludeDates`, or of a HolidayCalendar. */
export function parseDateRange(text: string, field: string): DateRange {
  const ends = text.split('..').map((end) => /^(?:([1-9]\d{3})-)?(\d\d)-(\d\d)$/.exec(end.trim()));
  const days = ends.map((end) =>
    end ? dayOfDate(Number(end[1] ?? LEAP_YEAR), Number(end[2]), Number(end[3])) : undefined,
  );
  const [first, last] = [days[0], days.at(-1)];
  const yearly = ends[0]?.[1] === undefined;
  if (first === undefined || last === undefined || ends.length > 2 || yearly !== (ends.at(-1)?.[1] === undefined)) {
    const forms = '2027-12-25, 12-25 (month first) for every year, or 2027-12-24..2028-01-02';
    throw new SpecError(field, `${quote(text)} is not a date; write ${forms}`);
  }
  if (!yearly && last < first) throw new SpecError(field, `${quote(text)} ends before it starts`);
  return { first, last, yearly };
}

export function isInRanges(day: number, ranges: DateRange[]): boolean {
  const date = new Date(day * DAY);
  const inLeapYear = Date.UTC(LEAP_YEAR, date.getUTCMonth(), date.getUTCDate()) / DAY;
  return ranges.some(({ first, last, yearly }) => {
    const wanted = yearly ? inLeapYear : day;
    return first <= last ? first <= wanted && wanted <= last : first <= wanted || wanted <= last;
  });
}
