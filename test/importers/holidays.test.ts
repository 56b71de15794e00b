import { expect, it } from 'vitest';
import { importCommand } from '../../src/cli/commands/import.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { runTool } from '../cli/run-tool.ts';

const event = (lines) => ['BEGIN:VEVENT', ...lines.split('|'), 'END:VEVENT'];
const calendar = (events, head = []) =>
  ['BEGIN:VCALENDAR', 'VERSION:2.0', ...head, ...events.flatMap(event), 'END:VCALENDAR', ''].join('\r\n');
const run = (text, ...flags) => runTool(importCommand, text, '--now', '2027-03-01', ...flags);
const datesIn = ({ stdout }) => parseDocuments(stdout, 'out')[0].object.spec.dates;

const CHRISTMAS = 'UID:c|SUMMARY:Christmas|DTSTART;VALUE=DATE:20271225';

it.each([
  ['one day', 'DTSTART;VALUE=DATE:20271225|DTEND;VALUE=DATE:20271226', ['2027-12-25']],
  ['one day with no end', 'DTSTART;VALUE=DATE:20271225', ['2027-12-25']],
  ['one day that ends as it starts, without VALUE=DATE', 'DTSTART:20271225|DTEND:20271225', ['2027-12-25']],
  ['one day whose end has a time', 'DTSTART;VALUE=DATE:20270705|DTEND:20270705T040001Z', ['2027-07-05']],
  ['days whose end has a time', 'DTSTART;VALUE=DATE:20270705|DTEND:20270707T040000Z', ['2027-07-05..2027-07-06']],
  [
    'a weekly midnight in UTC, which is the day before',
    'DTSTART:20270103T230000Z|DTEND:20270104T230000Z|RRULE:FREQ=WEEKLY;BYDAY=SU;UNTIL=20270110T230000Z',
    ['2027-01-04', '2027-01-11'],
  ],
  [
    'an event with an alarm',
    'DTSTART:20271225|BEGIN:VALARM|DESCRIPTION:Observance|DURATION:P3D|END:VALARM',
    ['2027-12-25'],
  ],
  ['several days', 'DTSTART;VALUE=DATE:20271224|DTEND;VALUE=DATE:20280103', ['2027-12-24..2028-01-02']],
  ['a duration', 'DTSTART;VALUE=DATE:20270802|DURATION:P1W', ['2027-08-02..2027-08-08']],
  [
    'midnight to midnight',
    'DTSTART;TZID=Tokyo Standard Time:20270503T000000|DTEND;TZID=Tokyo Standard Time:20270505T000000',
    ['2027-05-03..2027-05-04'],
  ],
  ['midnight to 23:59', 'DTSTART:20270503T000000|DTEND:20270503T235959', ['2027-05-03']],
  ['midnights given in UTC, over a clock change', 'DTSTART:20270327T230000Z|DTEND:20270328T220000Z', ['2027-03-28']],
  ['every year', 'DTSTART;VALUE=DATE:20011225|RRULE:FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=25', ['12-25']],
  [
    'every year, over New Year',
    'DTSTART;VALUE=DATE:20201231|DTEND;VALUE=DATE:20210103|RRULE:FREQ=YEARLY',
    ['12-31..01-02'],
  ],
  ['every year, from a later one', 'DTSTART;VALUE=DATE:20310501|RRULE:FREQ=YEARLY', ['2031-05-01', '2032-05-01']],
  [
    'the last Monday of May',
    'DTSTART;VALUE=DATE:20250526|RRULE:FREQ=YEARLY;BYMONTH=5;BYDAY=-1MO;COUNT=4',
    ['2027-05-31', '2028-05-29'],
  ],
  [
    'a year left out',
    'DTSTART;VALUE=DATE:20270501|RRULE:FREQ=YEARLY;UNTIL=20290501|EXDATE;VALUE=DATE:20280501',
    ['2027-05-01', '2029-05-01'],
  ],
  [
    'listed days',
    'DTSTART;VALUE=DATE:20270326|RDATE;VALUE=DATE:20280414,20290330',
    ['2027-03-26', '2028-04-14', '2029-03-30'],
  ],
])('imports %s', async (_, lines, dates) => {
  expect(datesIn(await run(calendar([`SUMMARY:x|${lines}`], ['X-WR-TIMEZONE:Europe/Berlin'])))).toEqual(dates);
});

it.each([
  ['YEARLY;BYWEEKNO=30;BYDAY=MO', '20270726', ['2028-07-24', '2029-07-23']],
  ['YEARLY;BYWEEKNO=1;BYDAY=MO', '20280103', ['2029-01-01', '2029-12-31']],
  ['YEARLY;BYMONTH=11;BYDAY=TU;BYMONTHDAY=2,3,4,5,6,7,8', '20271102', ['2028-11-07', '2029-11-06']],
  ['YEARLY;BYDAY=20MO', '20270517', ['2028-05-15', '2029-05-14']],
  ['YEARLY;BYYEARDAY=256', '20270913', ['2028-09-12', '2029-09-13']],
  ['YEARLY;BYMONTH=2;BYMONTHDAY=-1', '20270228', ['2028-02-29', '2029-02-28']],
  ['MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1', '20270630', ['2027-07-30', '2027-08-31']],
  ['MONTHLY', '20270131', ['2027-03-31', '2027-05-31']],
  ['WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=MO', '20270803', ['2027-08-08', '2027-08-17']],
  ['WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU', '20270803', ['2027-08-15', '2027-08-17']],
  ['DAILY;BYMONTH=2;BYMONTHDAY=30', '20270803', []],
])('expands FREQ=%s', async (rule, start, later) => {
  const dates = datesIn(await run(calendar([`DTSTART;VALUE=DATE:${start}|RRULE:FREQ=${rule};COUNT=3`])));
  expect(dates).toEqual([start.replace(/(..)(..)$/, '-$1-$2'), ...later]);
});

it('names every event that is wrong, and --except skips them', async () => {
  const text = calendar([
    CHRISTMAS,
    'SUMMARY:Election day|DTSTART;VALUE=DATE:20271102|RRULE:FREQ=YEARLY;BYMONTH=16',
    'SUMMARY:Fair|DTSTART;VALUE=DATE:20271103|DTEND 20271105',
  ]);
  const { stdout, stderr, code } = await run(text);
  expect([stdout, code]).toEqual(['', 1]);
  expect(stderr).toContain('"Election day": its RRULE has "BYMONTH=16", which must be from 1 to 12');
  expect(stderr).toMatch(/--except 'Election day'\n.*the event "Fair": cannot be read/);
  expect(datesIn(await run(text, '--except', 'Election day', '--except', 'fair'))).toEqual(['2027-12-25']);
});

it.each([
  ['DESCRIPTION:State Observance', false],
  ['DESCRIPTION:Observance in Texas\\nTo hide observances\\, go to the holiday settings', false],
  ['CATEGORIES:Observance', false],
  ['DESCRIPTION:Offices close in observance of Labor Day', true],
  ['DESCRIPTION:Public holiday in Maine\\, Observance in Texas', true],
])('an event with %s is a day off: %s', async (line, isDayOff) => {
  const dates = datesIn(await run(calendar([CHRISTMAS, `SUMMARY:x|DTSTART;VALUE=DATE:20270906|${line}`])));
  expect(dates.includes('2027-09-06')).toBe(isDayOff);
});

it('never takes a working day for a day off, and imports it with --working', async () => {
  const text = calendar([
    'SUMMARY:春节 假期|DESCRIPTION:2月20日补班|DTSTART;VALUE=DATE:20280125|DTEND;VALUE=DATE:20280201',
    'SUMMARY:国庆节 补班|DTSTART:20281007T140000|DTEND:20281007T180000',
    'SUMMARY:春节 补班|DTSTART;VALUE=DATE:20280205|DTEND;VALUE=DATE:20280207',
  ]);
  const untold = await run(text);
  expect([datesIn(untold), untold.stderr]).toEqual([['2028-01-25..2028-01-31'], expect.stringContaining('--working')]);
  expect(parseDocuments((await run(text, '--working', '补班')).stdout, '')[0].object.spec).toEqual({
    dates: ['2028-01-25..2028-01-31'],
    workingDates: ['2028-02-05', '2028-02-06', '2028-10-07'],
  });
});

it('follows an occurrence that was moved or cancelled', async () => {
  const events = [
    `${CHRISTMAS}|RRULE:FREQ=YEARLY;COUNT=3`,
    'UID:c|RECURRENCE-ID;VALUE=DATE:20271225|DTSTART;VALUE=DATE:20271227',
    'UID:c|RECURRENCE-ID;VALUE=DATE:20281225|DTSTART;VALUE=DATE:20281225|STATUS:CANCELLED',
  ];
  expect(datesIn(await run(calendar(events)))).toEqual(['2027-12-27', '2029-12-25']);
});

it('leaves out observances, parts of days and what --except names, and says so', async () => {
  const events = [
    CHRISTMAS,
    'SUMMARY:Valentine|DTSTART;VALUE=DATE:20280214|DESCRIPTION:Observance\\nTo hide them\\, go to Setting| s',
    'SUMMARY:Party|DTSTART:20271217T150000|DTEND:20271217T230000',
    'SUMMARY:Epiphany (Regional holiday)|DTSTART;VALUE=DATE:20280106',
  ];
  const result = await run(calendar(events), '--except', 'regional', '--except', 'nothing');
  expect([datesIn(result), result.code]).toEqual([['2027-12-25'], 0]);
  for (const words of ['left out 1 observance', '1 event with a time of day: "Party"', 'no event has "nothing"']) {
    expect(result.stderr).toContain(words);
  }
});

it('names each date in a comment that stays one, and writes plain JSON', async () => {
  const text = calendar(['SUMMARY:Día\\n- 01-01|DTSTART;VALUE=DATE:20271225'], ['X-WR-CALNAME:Feriados']);
  const yaml = await run(text, '--name', 'chile');
  expect(yaml.stdout).toContain('- "2027-12-25" # Día - 01-01\n');
  const { items } = JSON.parse((await run(text, '--name', 'chile', '-o', 'json')).stdout);
  expect(items).toEqual([parseDocuments(yaml.stdout, 'out')[0].object]);
  expect(items).toMatchObject([{ metadata: { name: 'chile' }, spec: { description: 'Feriados' } }]);
});

it('warns of dates that run out', async () => {
  const { stderr } = await run(calendar(['DTSTART;VALUE=DATE:20270401']));
  expect(stderr).toContain('run out on 2027-04-01');
});

it.each([
  [calendar([CHRISTMAS, 'SUMMARY:x|DTSTART;VALUE=DATE:20270230']), 'the event "x": its DTSTART is not a date'],
  [calendar([CHRISTMAS, 'SUMMARY:x']), 'the event "x": has no DTSTART'],
  [calendar([`${CHRISTMAS}|DTEND;VALUE=DATE:20271201`]), 'ends before it starts'],
  [calendar([`${CHRISTMAS}|RRULE:FREQ=YEARLY|EXDATE;VALUE=DATE:20280230`]), 'its EXDATE is not a date'],
  [calendar([`${CHRISTMAS}|RRULE:FREQ=YEARLY|EXRULE:FREQ=YEARLY;INTERVAL=2`]), 'has an EXRULE'],
  [calendar([`${CHRISTMAS}|RRULE:RSCALE=CHINESE;FREQ=YEARLY`]), '"RSCALE=CHINESE", which is not supported'],
  [calendar([`${CHRISTMAS}|RRULE:FREQ=HOURLY`]), '"FREQ=HOURLY", which must be DAILY'],
  [calendar([`${CHRISTMAS}|RRULE:FREQ=YEARLY;BYWEEKNO=30`]), 'needs a BYDAY'],
  [calendar([`${CHRISTMAS}|RRULE:FREQ=YEARLY;BYMONTHDAY=25`]), 'needs a BYMONTH'],
  [calendar([`${CHRISTMAS}|RRULE:FREQ=WEEKLY;BYDAY=2MO`]), 'cannot be combined'],
  [calendar([CHRISTMAS, CHRISTMAS]).replace('END:VEVENT\r\n', ''), 'is an END missing?'],
  [calendar([`${CHRISTMAS}|RRULE:FREQ=DAILY`]), 'the limit is 1000'],
  [calendar([CHRISTMAS]).slice(0, -20), 'VCALENDAR: cannot be read'],
  [calendar([]), 'no event of whole days'],
])('writes nothing for a wrong file, and says why (%#)', async (text, words) => {
  expect(await run(text)).toMatchObject({ stdout: '', code: 1, stderr: expect.stringContaining(words) });
});
