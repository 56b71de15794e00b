import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Calendar } from '../../src/time/calendar.ts';
import { parseDuration, parseDurationOrMinutes } from '../../src/time/duration.ts';
import { formatTime } from '../../src/time/instants.ts';
import { parseTime } from '../../src/time/timestamp.ts';
import { parseZone } from '../../src/time/zone.ts';
import cases from '../fixtures/slots.json' with { type: 'json' };

const calendar = (schedule, name = 'a') =>
  new Calendar(schedule, { identity: [name], createdAt: Date.UTC(2000, 0, 1) }, 's');

function slotsAfter(schedule, after, count = 4) {
  const slots = [];
  for (let slot = Date.parse(after); slots.length < count; slots.push(formatTime(slot)))
    slot = calendar(schedule).next(slot);
  return slots;
}

it.each(cases)('$cron in $timeZone after $after', ({ cron, timeZone, after, next }) => {
  expect(slotsAfter({ cron, timeZone }, after)).toEqual(next);
  const backwards = next.slice(1).map((slot) => formatTime(calendar({ cron, timeZone }).latest(Date.parse(slot) - 1)));
  expect(backwards).toEqual(next.slice(0, -1));
});

describe('cron', () => {
  it.each([
    ['0 0 * * MON/2', '0 0 * * 1,3,5'],
    ['0 0 * * 0,7', '0 0 * * sun'],
    ['0 0 * * fri-SUN', '0 0 * * 0,5,6'],
    ['0 0 * * 7L', '0 0 * * 0L'],
    ['0 0 * * 1#1,1#2,1#3,1#4,1#5', '0 0 ? * 1'],
    ['0 0 */2 * 1', '0 0 1-31/2 * 1'],
    ['  @DAILY\n', '0\t0  * * *'],
    ['0 0 * MAR-may thu', '0 0 * 3-5 4'],
  ])('%j means %j', (one, other) => {
    expect(slotsAfter({ cron: one }, '2027-01-01', 30)).toEqual(slotsAfter({ cron: other }, '2027-01-01', 30));
  });

  it('finds a day that is decades away', () => {
    expect(slotsAfter({ cron: '0 0 * 2 1#5' }, '2073-01-01', 1)).toEqual(['2112-02-29T00:00:00Z']);
  });

  it('moves the slots of a day that a zone left out', () => {
    expect(slotsAfter({ cron: '0 12 30 12 *', timeZone: 'Pacific/Apia' }, '2011-06-01', 1)).toEqual([
      '2011-12-30T22:00:00Z',
    ]);
  });
});

it('keeps the wall time of Daily, and the elapsed time of an interval, over a clock change', () => {
  const start = { startTime: '2027-03-27 02:30', timeZone: 'Europe/Berlin' };
  expect(slotsAfter({ scheduleType: 'Daily', ...start }, '2027-03-28', 2)).toEqual([
    '2027-03-28T01:30:00Z',
    '2027-03-29T00:30:00Z',
  ]);
  expect(slotsAfter({ repeatInterval: '1d', ...start }, '2027-03-28', 2)).toEqual([
    '2027-03-28T01:30:00Z',
    '2027-03-29T01:30:00Z',
  ]);
});

it('excludes a yearly range over New Year, and 29 February alone', () => {
  expect(slotsAfter({ cron: '@daily', excludeDates: ['12-30..01-02'] }, '2027-12-28', 2)).toEqual([
    '2027-12-29T00:00:00Z',
    '2028-01-03T00:00:00Z',
  ]);
  expect(slotsAfter({ cron: '@daily', excludeDates: ['02-29'] }, '2027-02-28', 1)).toEqual(['2027-03-01T00:00:00Z']);
});

it('has no slot where the days rule out every one', () => {
  expect(calendar({ cron: '0 0 * * 1', eligibleDays: ['Tue'] }).next(Date.UTC(2027, 0))).toBeUndefined();
});

it('staggers starts and ends by one fixed offset, even beyond the period', () => {
  const schedule = { cron: '0 * * * *', until: '30 * * * *', staggered: { enabled: true, maxInterval: '5h' } };
  const offsets = Array.from({ length: 200 }, (_, name) => calendar(schedule, `n${name}`).offset);
  expect([Math.min(...offsets) >= 0, Math.max(...offsets) < 5 * 3_600_000, new Set(offsets).size > 190]).toEqual([
    true,
    true,
    true,
  ]);
  const staggered = calendar(schedule);
  const slot = staggered.next(Date.UTC(2027, 0));
  expect([
    (slot - staggered.offset) % 3_600_000,
    staggered.windowEnd(slot) - slot,
    staggered.next(slot) - slot,
  ]).toEqual([0, 1_800_000, 3_600_000]);
});

it('gives the same slots wherever a search starts, forwards and backwards', () => {
  const changes = [
    ['America/New_York', '2026-03-08T07:00Z'],
    ['America/New_York', '2026-11-01T06:00Z'],
    ['Australia/Lord_Howe', '2026-04-04T15:00Z'],
    ['Australia/Lord_Howe', '2026-10-03T15:30Z'],
    ['America/Santiago', '2026-04-05T03:00Z'],
    ['America/Santiago', '2026-09-06T04:00Z'],
    ['America/St_Johns', '2006-10-29T02:31Z'],
    ['Pacific/Apia', '2011-12-30T10:00Z'],
  ];
  const cron = fc.tuple(
    fc.constantFrom('0', '*/20', '15,45', '59'),
    fc.constantFrom('*', '*/2', '0', '1-3', '2', '23'),
    fc.constantFrom('* * *', '* * 0', '* * 6'),
  );
  const slots = fc.oneof(
    cron.map((fields) => ({ cron: fields.join(' ') })),
    fc.constant({ scheduleType: 'Daily', startTime: '2001-01-01 02:15' }),
  );
  const days = fc.constantFrom(
    {},
    { eligibleDays: ['Sat', 'Sun'] },
    { eligibleDays: ['Sun', 'Mon', 'Sat'], excludeDates: ['04-05', '09-01..09-05'] },
  );
  const property = fc.property(
    slots,
    days,
    fc.constantFrom(...changes),
    fc.integer({ min: -93_600_000, max: 93_600_000 }),
    fc.double({ min: 0, max: 0.999, noNaN: true }),
    (schedule, rules, [timeZone, change], shift, part) => {
      const subject = calendar({ ...schedule, ...rules, timeZone });
      const now = Date.parse(change) + shift;
      const [before, after] = [subject.latest(now), subject.next(now)];
      const elsewhere = before + Math.floor((after - before) * part);
      expect([
        before <= now,
        now < after,
        subject.latest(elsewhere),
        subject.next(elsewhere),
        subject.latest(after),
      ]).toEqual([true, true, before, after, after]);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

it.each([
  [{ cron: '' }, 's.cron: "" has 0 fields, not 5'],
  [{ cron: '* * * *' }, 'has 4 fields'],
  [{ cron: '0 0 9 * * *' }, 'use repeatInterval'],
  [{ cron: 'H 9 * * *' }, 'staggered'],
  [{ cron: 'CRON_TZ=UTC 0 9 * * *' }, 'timeZone'],
  [{ cron: '@reboot' }, 'is not one of @yearly'],
  [{ cron: '0 24 * * *' }, 'has "24" as its hour; allowed are 0-23'],
  [{ cron: ', * * * *' }, 'has "" as its minute'],
  [{ crons: ['@daily', '0 0 * * 8'] }, 's.crons[1]: "0 0 * * 8" has "8" as its weekday'],
  [{ cron: '@every 500ms' }, 'the least is 1s'],
  [{ timeZone: 'BST' }, 'did you mean Europe/London?'],
  [{ timeZone: 'AST' }, 'did you mean America/Halifax?'],
  [{ timeZone: 'America/New York' }, 'did you mean America/New_York?'],
  [{ timeZone: '+02:00' }, 'not a name in the tz database'],
  [{ scheduleType: 'Daily', cron: '@daily' }, 's.cron: contradicts scheduleType Daily'],
  [{ cron: '@daily', repeatInterval: '1h' }, 'cannot be set together with cron'],
  [{ scheduleType: 'Once' }, 's.startTime: is required'],
  [{ scheduleType: 'Cron' }, 's.cron: is required'],
  [{ cron: '0 0 * * 1-7', until: '@midnight' }, 'means the same as cron'],
  [{ cron: '@daily', until: '0 0 30 2 *' }, 'no window would close'],
  [{ cron: '@daily', until: '0 1 * * *', duration: 5 }, 'cannot be set together with duration'],
  [{ startTime: '2027-02-01', endTime: '2027-01-01' }, 'must be after startTime'],
  [{ startTime: '01/02/2027' }, 'is not a time'],
  [{ startTime: '2027-02-30' }, 'is not a time'],
  [{ scheduleWindow: '300' }, 'has no unit'],
  [{ duration: '1,5h' }, 'is not a duration'],
  [{ duration: '-1h' }, 'is not a duration'],
  [{ duration: '1M' }, 'is not a duration'],
  [{ duration: '0s' }, 'must be from 1ms'],
  [{ eligibleDays: ['Mon-Fri'] }, 's.eligibleDays[0]: "Mon-Fri" is not one day'],
  [{ excludeDates: ['25-12'] }, 'month first'],
  [{ excludeDates: ['2027-02-01..2027-01-01'] }, 'ends before it starts'],
  [{ staggered: { enabled: true } }, 's.staggered.maxInterval: is required'],
])('refuses %j', (schedule, message) => {
  expect(() => calendar(schedule)).toThrow(message);
});

it('reads durations', () => {
  const read = ['90s', '1h30m', '1.5h', ' 1h 30m ', '2d', '1w', '250ms', '1500000µs'].map(
    (text) => parseDuration(text, 'd') / 1000,
  );
  expect(read).toEqual([90, 5400, 5400, 5400, 172_800, 604_800, 0.25, 1.5]);
  expect([120, '120'].map((value) => parseDurationOrMinutes(value, 'd'))).toEqual([7_200_000, 7_200_000]);
});

it.each([
  ['2027-03-01', '2027-02-28T23:00:00Z'],
  ['2027-03-01 9:00', '2027-03-01T08:00:00Z'],
  ['2027-03-01t09:00:00.5z', '2027-03-01T09:00:00.500Z'],
  ['2027-03-01T09:00:00-05:30', '2027-03-01T14:30:00Z'],
  ['2027-03-28 02:30', '2027-03-28T01:30:00Z'],
  ['2027-10-31 02:30', '2027-10-31T00:30:00Z'],
])('reads the time %s in Berlin', (text, instant) => {
  expect(formatTime(parseTime(text, parseZone('Europe/Berlin', 'z'), 't'))).toBe(instant);
});

it('writes times as toISOString does, less an empty fraction', () => {
  const instants = fc.tuple(fc.integer({ min: 0, max: 253_402_300_798 }), fc.constantFrom(0, 0, 7));
  const agrees = ([seconds, fraction]) => {
    const instant = seconds * 1000 + fraction;
    return formatTime(instant) === new Date(instant).toISOString().replace('.000', '');
  };
  fc.assert(fc.property(instants, agrees), { seed: 5, numRuns: 1000 });
});
