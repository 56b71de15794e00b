import { expect, test } from 'vitest';
import { LAST, parseCronFields } from '../../src/time/cron-fields.ts';

test.each([
  ['50-59/4,54,06 * * * *', 'minutes', [6, 50, 54, 58]],
  ['* 20/2,*/12 * * *', 'hours', [0, 12, 20, 22]],
  ['* * 29-31,L,31 * *', 'dates', [LAST, 29, 30, 31]],
  ['* * * feb,NOV-dec,2 *', 'months', [2, 11, 12]],
])('reads %s, whose items may overlap', (expression, field, values) => {
  expect(parseCronFields(expression, 'cron')[field]).toEqual(values);
});

test.each([
  ['0 0 * * 1,', '0 0 * * 1'],
  [',1,,2 0 * * *', '1,2 0 * * *'],
  ['+5 +1-+9/+4 * * *', '5 1,5,9 * * *'],
  ['*-5/20 0 ?-x * 1', '0,20,40 0 * * 1'],
])('reads %s as a CronJob does', (expression, plain) => {
  expect(parseCronFields(expression, 'cron')).toEqual(parseCronFields(plain, 'cron'));
});

test.each([',', '+', '++1', '1+', '1-', '-1'])('refuses the minute %s', (item) => {
  expect(() => parseCronFields(`${item} 0 * * *`, 'cron')).toThrow('as its minute');
});

test.each(['H', 'h', 'HH', '0H', 'H0', 'HL', '*/H', 'H/2', '1-H', 'H(1-5)', '1,H', '1#H', 'mon-H'])(
  'refuses %s in every field',
  (item) => {
    for (const position of [0, 1, 2, 3, 4]) {
      const expression = ['*', '*', '*', '*', '*'].with(position, item).join(' ');
      expect(() => parseCronFields(expression, 'cron')).toThrow('uses H');
    }
  },
);

test.each([
  ['*/2', '0,2,4,6'],
  ['1/3', '1,4'],
  ['1-7/3', '0,1,4'],
  ['7/2', '0'],
  ['thu-sun', '0,4,5,6'],
  ['sun-sun', '0'],
  ['friL', '5L'],
  ['sun#2', '7#2'],
])('the weekdays %s are %s', (item, list) => {
  expect(parseCronFields(`0 0 * * ${item}`, 'cron')).toEqual(parseCronFields(`0 0 * * ${list}`, 'cron'));
});

test.each(['L', '8L', '1-2L', '1#0', '1#6', '1-2#1', '5L#1', 'sat-mon', 'jan', 'thurs', 'march'])(
  'refuses the weekday %s',
  (item) => {
    expect(() => parseCronFields(`0 0 * * ${item}`, 'cron')).toThrow('as its weekday');
  },
);
