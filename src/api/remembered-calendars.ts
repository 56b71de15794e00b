import { fields, list, optional, type Static, text } from './schema.ts';

/** How many calendars a status remembers, and how many entries of each. */
export const REMEMBERED = { calendars: 32, dates: 100 } as const;

const RememberedCalendarSchema = fields('One HolidayCalendar.', {
  name: text('Its name.'),
  dates: list(`Its entries. Of more than ${REMEMBERED.dates}, the yearly ones and the next to come.`, text('')),
});
export type RememberedCalendar = Static<typeof RememberedCalendarSchema>;

export const calendarStatusFields = {
  calendars: optional(
    list('The last valid dates of each calendar, which apply while it is missing or wrong.', RememberedCalendarSchema),
  ),
};
