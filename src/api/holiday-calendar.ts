import type { KindDefinition } from './kind-definition.ts';
import { dateList, MOST_DATES } from './schedule.ts';
import { descriptionField, fields, list, optional, type Static, text } from './schema.ts';

export const HolidayCalendarSpecSchema = fields('The days off, and any weekend days that are worked in exchange.', {
  description: descriptionField,
  dates: dateList('The days, in the time zone of each schedule that uses this calendar'),
  workingDates: optional(
    list(
      'Weekend days that are worked, such as `2027-02-20`. A schedule that is due from Monday to Friday is also due on these days.',
      text('', { maxLength: 32 }),
      { maxItems: MOST_DATES },
    ),
  ),
});
export type HolidayCalendarSpec = Static<typeof HolidayCalendarSpecSchema>;

export const HOLIDAY_CALENDAR: KindDefinition = {
  kind: 'HolidayCalendar',
  plural: 'holidaycalendars',
  shortNames: ['hcal'],
  namespaced: false,
  description:
    'A list of days, such as public holidays. A schedule that names this calendar in `excludeCalendars` is not due on those days.',
  spec: HolidayCalendarSpecSchema,
  columns: [{ name: 'Description', type: 'string', jsonPath: '.spec.description' }],
};
