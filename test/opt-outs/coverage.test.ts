import { expect, it } from 'vitest';
import { Coverage } from '../../src/controllers/opt-outs/coverage.ts';
import { Calendar } from '../../src/time/calendar.ts';
import { DAY, HOUR } from '../../src/time/instants.ts';

const MONDAY = Date.UTC(2027, 2, 1);

function refusals(schedule, count, apart) {
  const calendar = new Calendar(schedule, { identity: ['a'], createdAt: MONDAY }, 's');
  const coverage = new Coverage();
  return Array.from({ length: count }, (_, index) => MONDAY + HOUR + index * apart).map((start) =>
    coverage.refusal(calendar, start, start + HOUR),
  );
}

it.each([
  [{ cron: '0 9 * * 1-5', duration: '1h', timeZone: 'Europe/Berlin', excludeDates: ['12-24..01-02'] }, 3000],
  [{ crons: Array.from({ length: 100 }, (_, index) => `${index % 60} 9 * * 1`), eligibleDays: ['Tue'] }, 100],
])('finds each of many that cover nothing (%#)', (schedule, count) => {
  expect(refusals(schedule, count, DAY)).not.toContain(undefined);
});

it('stops asking where each question is a long search', () => {
  const found = refusals({ repeatInterval: '7d', eligibleDays: ['Tue'] }, 100, 3650 * DAY);
  expect([found[0], found.at(-1)]).toEqual([
    'it covers no slot and no window; the schedule has no more slots',
    undefined,
  ]);
});
