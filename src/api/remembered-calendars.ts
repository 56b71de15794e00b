import { fields, list, optional, type Static, text } from './schema.ts';

/** How many calendars a status remembers, and how many entries of each. */
export const REMEMBERED = { calendars: 32, dates: 100 } as const;

const RememberedCalendarSchema = fields('The saved dates of one HolidayCalendar.', {
  name: text('The name of the HolidayCalendar.'),
  dates: list(
    `The dates of the calendar. If it has more than ${REMEMBERED.dates}, only the yearly dates and the next upcoming dates are saved.`,
    text(''),
  ),
  workingDates: optional(list(`The working dates of the calendar, or the next ${REMEMBERED.dates} of them.`, text(''))),
});
export type RememberedCalendar = Static<typeof RememberedCalendarSchema>;

export const calendarStatusFields = {
  calendars: optional(
    list(
      'The last valid dates of each HolidayCalendar in use. They apply while the calendar is missing or invalid.',
      RememberedCalendarSchema,
    ),
  ),
};
