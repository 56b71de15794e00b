import { expect, it } from 'vitest';
import { Calendar } from '../../src/time/calendar.ts';
import { calendarRules, compileHolidays, expiryWarningOf } from '../../src/time/holidays.ts';
import { API, at } from '../support/world.ts';

const holidays = (name, dates) => ({ apiVersion: API, kind: 'HolidayCalendar', metadata: { name }, spec: { dates } });
const calendar = (more, related = [], when = undefined) =>
  new Calendar({ cron: '0 9 * * *', duration: '1h', ...more }, { identity: [], createdAt: 0 }, 's', related, when);

it('excludes the dates of the named calendars beside its own, in its own zone', () => {
  const related = [holidays('a', ['03-01']), holidays('b', ['2027-03-03..2027-03-04']), holidays('c', ['03-05'])];
  const schedule = { cron: '0 1 * * *', timeZone: 'Asia/Tokyo', excludeDates: ['03-02'], excludeCalendars: ['a', 'b'] };
  expect(calendar(schedule, related).next(at('2027-02-28T00:00:00Z'))).toBe(at('Thu 16:00'));
});

it.each([
  [[], 'CalendarNotFound', 's.excludeCalendars[0]: HolidayCalendar a does not exist'],
  [[holidays('a', ['12-25', '25.12.'])], 'InvalidCalendar', 'HolidayCalendar a spec.dates[1]: "25.12." is not a date'],
])('refuses a calendar that is missing or wrong', (related, reason, message) => {
  expect(() => calendar({ excludeCalendars: ['a'] }, related)).toThrow(
    expect.objectContaining({ reason, message: expect.stringContaining(message) }),
  );
});

it('has a fingerprint of the dates and of `when`, and none without either', () => {
  const of = (dates, when?) => calendar({ excludeCalendars: ['a'] }, [holidays('a', dates)], when).fingerprint;
  expect(calendar({}).fingerprint).toBeUndefined();
  expect(of(['01-01', '12-25'])).toBe(of(['12-25', '01-01']));
  expect(new Set([of([]), of(['01-01']), of([], 'Outside'), calendar({}, [], 'Outside').fingerprint]).size).toBe(4);
});

it.each([undefined, [], 'a', [1]])('asks for no calendar for %j, where an empty rule would ask for all', (names) => {
  expect(calendarRules({ spec: { schedule: { excludeCalendars: names } } })).toEqual([]);
});

it('runs out with its last date that has a year', () => {
  const of = (dates) => expiryWarningOf(compileHolidays(holidays('a', dates)));
  expect(of(['12-25'])).toBeUndefined();
  expect(of(['12-25', '2027-04-29..2027-04-30', '2027-01-01'])).toEqual({
    from: at('00:00'),
    message: 'the dates of HolidayCalendar a run out on 2027-04-30',
  });
});
