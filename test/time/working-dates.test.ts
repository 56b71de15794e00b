import { describe, expect, it } from 'vitest';
import { Calendar } from '../../src/time/calendar.ts';
import { compileHolidays } from '../../src/time/holidays.ts';
import { formatTime } from '../../src/time/instants.ts';
import { API, at, short, world } from '../support/world.ts';

/** Friday 5 March is off, and Saturday 6 March is worked in exchange. */
const holidays = (spec = {}) => ({
  apiVersion: API,
  kind: 'HolidayCalendar',
  metadata: { name: 'cn' },
  spec: { dates: ['2027-03-05'], workingDates: ['2027-03-06'], ...spec },
});
const calendar = (schedule, when?, spec?) =>
  new Calendar({ excludeCalendars: ['cn'], ...schedule }, { identity: [], createdAt: 0 }, 's', [holidays(spec)], when);
const named = (time) => short(formatTime(time));
const MONDAY = '2027-03-08T09:00:00Z';

describe('a working date', () => {
  it.each([
    [{ cron: '0 9 * * 1-5' }, 'Sat 09:00'],
    [{ cron: '0 9 * * *', eligibleDays: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'] }, 'Sat 09:00'],
    [{ repeatInterval: '24h', eligibleDays: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'] }, 'Sat 00:00'],
    [{ cron: '0 9 * * 1,5' }, MONDAY],
    [{ cron: '0 9 * * *', eligibleDays: ['Mon', 'Fri'] }, MONDAY],
    [{ cron: '0 9 * * 1-5', excludeDates: ['03-06'] }, MONDAY],
    [{ cron: '0 9 * 4 1-5' }, '2027-04-01T09:00:00Z'],
  ])('is a slot only of a schedule for every weekday: %j', (schedule, next) => {
    expect(named(calendar(schedule).next(at('Thu 10:00')))).toBe(next);
  });

  it('is found backwards, and does not repeat in a month of the same shape', () => {
    const weekdays = calendar({ cron: '0 9 * * 1-5' });
    expect(named(weekdays.latest(at('Sun 23:00')))).toBe('Sat 09:00');
    expect(named(weekdays.next(at('2032-03-05T10:00:00Z')))).toBe('2032-03-08T09:00:00Z');
  });

  it('counts for `until`, so the working hours end on that day', () => {
    const asleep = calendar({ cron: '0 8 * * 1-5', until: '0 18 * * 1-5' }, 'Outside');
    const times = ['Fri 12:00', 'Sat 12:00', 'Sat 19:00', 'Sun 12:00'];
    expect(times.filter((time) => !asleep.openWindow(at(time)))).toEqual(['Sat 12:00']);
  });

  it('puts off the midnight at which eligibleDays deletes objects', () => {
    const cutoff = calendar({ eligibleDays: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'] }).cutoff(at('Thu 09:00'));
    expect(named(cutoff)).toBe('Sun 00:00');
  });

  it('still counts after the calendar is deleted', async () => {
    const w = world({ schedule: { cron: '0 9 * * 1-5', excludeCalendars: ['cn'] } }, { from: 'Fri 00:00' });
    await w.remove(await w.apply(holidays()));
    expect((await w.until('Sun 23:00')).log).toBe('+Sat 09:00');
  });

  it('changes the fingerprint, and an empty list does not', () => {
    const of = (workingDates) => calendar({}, undefined, { workingDates }).fingerprint;
    expect([of([]) === of(undefined), of([]) === of(['2027-03-06'])]).toEqual([true, false]);
  });

  it.each([
    [{ workingDates: ['03-06'] }, 'is not one date with a year'],
    [{ workingDates: ['2027-03-06..2027-03-07'] }, 'is not one date with a year'],
    [{ dates: ['12-24..03-06'] }, 'is also a day off'],
  ])('is refused in %j', (spec, words) => {
    expect(() => compileHolidays(holidays(spec))).toThrow(words);
  });
});
