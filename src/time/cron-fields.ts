import { CronDate, CronExpressionParser } from 'cron-parser';
import { BoundedCache } from '../api/bounded-cache.ts';
import { quote, SpecError } from '../api/problems.ts';

/** A five-field expression, as sorted values. */
export interface CronFields {
  minutes: number[];
  hours: number[];
  /** `LAST` stands for `L`. */
  dates: number[];
  months: number[];
  /** One entry for each weekday and week of the month that it is due in; see `weekdayInWeek`. */
  weekdays: number[];
  /** A day matches by date or by weekday, not by both: neither field is a star. */
  eitherDay: boolean;
}

export const LAST = 0;

/** Encodes "the `week`th `weekday` of a month"; `week` is 1 to 5, or `LAST`. */
function weekdayInWeek(weekday: number, week: number): number {
  return weekday * 6 + week;
}

const DESCRIPTORS = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);

const FIELDS = [
  { key: 'minute', name: 'minute', allowed: '0-59' },
  { key: 'hour', name: 'hour', allowed: '0-23' },
  { key: 'dayOfMonth', name: 'day of the month', allowed: '1-31 or L' },
  { key: 'month', name: 'month', allowed: '1-12 or JAN-DEC' },
  { key: 'dayOfWeek', name: 'weekday', allowed: '0-7, SUN-SAT, 5L or 5#3' },
] as const;
const WEEKDAY = 4;

/** cron-parser counts Sunday twice, as 0 and 7, where a CronJob's week ends on Saturday. */
function asCronJobWeekday(item: string): string {
  return item.replace(/^(?!7)(\w+)\//, '$1-6/').replace(/^(?!0|sun)(\w+)-sun\b/, '$1-7');
}

/** Without `currentDate`, each call of the parser would look up the current time and the local time zone. */
const OPTIONS = { currentDate: new CronDate(0, 'UTC') };

/** Each comma item is parsed alone, because cron-parser refuses items that overlap. */
function parseItem(position: number, item: string): number[] {
  // Fill the other fields with single values, which parse faster than `*`. January is used because it has all 31 dates.
  const fields = ['0', '0', '1', '1', '0'];
  fields[position] = (position === WEEKDAY ? asCronJobWeekday(item) : item).toUpperCase();
  const parsed = CronExpressionParser.parse(fields.join(' '), OPTIONS).fields;
  const values: (number | string)[] = parsed[(FIELDS[position] as (typeof FIELDS)[number]).key].values;
  if (position !== WEEKDAY) return values.map((value) => (typeof value === 'number' ? value : LAST));
  const { nthDay } = parsed.dayOfWeek;
  return values.flatMap((value) => {
    const weeks = typeof value === 'string' ? [LAST] : nthDay ? [nthDay] : [1, 2, 3, 4, 5];
    return weeks.map((week) => weekdayInWeek(Number.parseInt(String(value), 10) % 7, week));
  });
}

/** Large enough for the items of one schedule: 101 expressions, each with up to 128 ranges or steps. */
const items = new BoundedCache<string, number[]>(16_384);

/** Matches `H`, which cron-parser would replace with a random number. It does not match the H in a name such as THU. */
const HASHED = /(?<![a-z])l*h[hl]*(?![a-z])/;

function parseField(position: number, text: string, refuse: (problem: string) => never): number[] {
  const { name, allowed } = FIELDS[position] as (typeof FIELDS)[number];
  const due = new Uint8Array(60);
  for (const item of text.split(',')) {
    if (HASHED.test(item)) refuse('uses H, which is not supported; spread runs with staggered');
    try {
      if (item === '') throw new Error('empty item');
      for (const value of items.get(`${position}${item}`, () => parseItem(position, item))) due[value] = 1;
    } catch {
      refuse(`has ${quote(item)} as its ${name}; allowed are ${allowed}, in lists, rising ranges and steps`);
    }
  }
  const values: number[] = [];
  for (let value = 0; value < due.length; value++) if (due[value]) values.push(value);
  return values;
}

/** As in a CronJob, `*` with a step of 1 still counts as `*`, and with any other step it does not. */
function isStar(text: string): boolean {
  return text.split(',').some((item) => /^[*?](\/0*1)?$/.test(item));
}

/** What a CronJob ignores: empty items, the plus sign of a number, and the end of a range that starts with `*`. */
const IGNORED_BY_CRONJOB = /^,+(?=[^,])|(?<=[^,]),+$|(?<=[^,],),+|(?<=^|[,/-])\+(?=\d)|(?<=(?:^|,)[*?])-[^,/]*/g;

/** The fields of an expression or descriptor, in lower case and without the parts that a CronJob ignores. */
export function cronWords(expression: string): string[] {
  const text = expression.trim().toLowerCase();
  const words = (DESCRIPTORS.get(text) ?? text).split(/\s+/).filter(Boolean);
  return words.map((word) => word.replace(IGNORED_BY_CRONJOB, ''));
}

export function parseCronFields(expression: string, field: string): CronFields {
  const refuse = (problem: string): never => {
    throw new SpecError(field, `${quote(expression)} ${problem}`);
  };
  const words = cronWords(expression);
  if (/^(cron_)?tz=/.test(words[0] ?? '')) refuse('includes a time zone; put that in timeZone');
  if (words[0]?.startsWith('@')) refuse(`is not one of ${[...DESCRIPTORS.keys()].join(', ')}`);
  if (words.length !== 5) {
    const sixth = '. A sixth is seconds in some tools and the year in others; for seconds, use repeatInterval';
    refuse(`has ${words.length} fields, not 5 (minute, hour, day, month, weekday)${words.length === 6 ? sixth : ''}`);
  }
  const values = (position: number): number[] => parseField(position, words[position] as string, refuse);
  return {
    minutes: values(0),
    hours: values(1),
    dates: values(2),
    months: values(3),
    weekdays: values(WEEKDAY),
    eitherDay: !isStar(words[2] as string) && !isStar(words[WEEKDAY] as string),
  };
}
