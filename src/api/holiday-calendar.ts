import type { KindDefinition } from './kind-definition.ts';
import { dateList } from './schedule.ts';
import { descriptionField, fields, type Static } from './schema.ts';

export const HolidayCalendarSpecSchema = fields('The days to exclude.', {
  description: descriptionField,
  dates: dateList('The days, in the time zone of each schedule that uses this calendar'),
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
