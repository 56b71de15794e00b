/** The last valid dates of a schedule's HolidayCalendars, which it keeps in its status and follows if one breaks. */
import { HOLIDAY_CALENDAR } from '../api/holiday-calendar.ts';
import { API_VERSION, type KubeObject } from '../api/objects.ts';
import { SpecError } from '../api/problems.ts';
import { REMEMBERED, type RememberedCalendar } from '../api/remembered-calendars.ts';
import type { DateRange } from './dates.ts';
import { type Holidays, readHolidays } from './holidays.ts';
import { DAY } from './instants.ts';

/** A long calendar is cut anew only this often, in days, since each change of the status is a write. */
const CUT_PERIOD = 28;

function rememberedDates({ dates, ranges }: Holidays, firstDay: number): string[] {
  if (dates.length <= REMEMBERED.dates) return dates;
  const upcoming = dates
    .map((text, index) => ({ text, ...(ranges[index] as DateRange) }))
    .filter(({ yearly, last }) => yearly || last >= firstDay)
    .sort((a, b) => Number(b.yearly) - Number(a.yearly) || a.first - b.first);
  return upcoming.slice(0, REMEMBERED.dates).map(({ text }) => text);
}

export function rememberedFormOf(holidays: Holidays, now: number): RememberedCalendar {
  const { name, workingDays } = holidays;
  const firstDay = (Math.floor(now / DAY / CUT_PERIOD) - 1) * CUT_PERIOD;
  const workingDates = [...workingDays]
    .filter(([, day]) => workingDays.size <= REMEMBERED.dates || day >= firstDay)
    .sort(([, a], [, b]) => a - b)
    .slice(0, REMEMBERED.dates)
    .map(([text]) => text);
  return { name, dates: rememberedDates(holidays, firstDay), ...(workingDates.length > 0 && { workingDates }) };
}

/** `objects`, where each remembered calendar that is missing or wrong is replaced by one with its last valid dates. */
export function withRememberedCalendars(objects: KubeObject[], remembered: RememberedCalendar[] = []): KubeObject[] {
  const broken = remembered.filter(({ name }) => readHolidays(name, objects) instanceof SpecError);
  if (broken.length === 0) return objects;
  const { kind } = HOLIDAY_CALENDAR;
  return [
    ...objects.filter((object) => object.kind !== kind || !broken.some(({ name }) => name === object.metadata.name)),
    ...broken.map(({ name, ...spec }) => ({ apiVersion: API_VERSION, kind, metadata: { name }, spec })),
  ];
}
