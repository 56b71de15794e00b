/** Cron expressions that are valid, and probably do not mean what their author thinks. */
import { quote, someOf } from '../api/problems.ts';
import type { Warn } from '../documents/findings.ts';
import { type Step, stepOf } from '../text/cron-steps.ts';
import { parseCron } from '../time/cron.ts';
import { type CronFields, cronWords } from '../time/cron-fields.ts';
import { WEEKDAYS } from '../time/days.ts';
import { everyInterval } from '../time/slots.ts';

function fixFor({ unit, size }: Step): string {
  if (unit === 'month') return 'list the months if those are meant';
  if (unit === 'weekday')
    return `for every ${size} days or weeks, use scheduleType Daily or Weekly with every: ${size}`;
  const spelling = unit === 'day' ? `scheduleType: Daily with every: ${size}` : `repeatInterval: ${size}${unit[0]}`;
  return `for every ${size} ${unit}s, use ${spelling}`;
}

export function warnOfSteps(expression: string, field: string, warn: Warn): void {
  const steps = cronWords(expression).flatMap((word, position) =>
    word.split(',').flatMap((item) => stepOf(item, position) ?? []),
  );
  const step = steps.find(({ isInterval, isBounded, values }) => !isInterval && (!isBounded || values.length === 1));
  if (!step) return;
  const { unit, cycle, values } = step;
  const names = values.map((value) => (unit === 'weekday' ? String(WEEKDAYS[value]) : String(value)));
  const picked = `${unit === 'weekday' ? '' : `${unit} `}${someOf(names, 5)}${values.length === 1 ? ' alone' : ''}`;
  warn(field, `a step is no interval: in ${quote(expression)} it picks ${picked} of each ${cycle}; ${fixFor(step)}`);
}

function warnOfEitherDay(expression: string, { dates, weekdays }: CronFields, field: string, warn: Warn): void {
  const week = (dates.at(-1) as number) / 7;
  const isOneWeek = dates.length === 7 && Number.isInteger(week) && dates[0] === week * 7 - 6;
  const [weekday, another] = new Set(weekdays.map((entry) => Math.floor(entry / 6)));
  const meant = cronWords(expression).with(2, '*').with(4, `${weekday}#${week}`).join(' ');
  const fix = isOneWeek && another === undefined ? `write "${meant}"` : 'leave one a star, and see eligibleDays';
  warn(field, `${quote(expression)} is due on those dates and also on those weekdays; to require both, ${fix}`);
}

/** Warns of `*` in the minute field. `* 9-17 * * *` may be intended, but `* 9 * * *` probably means `0 9 * * *`. */
function warnOfStar(expression: string, { minutes, hours }: CronFields, field: string, warn: Warn): void {
  const words = cronWords(expression);
  const [minute = '', hour = '', date = '', , weekday = ''] = words;
  if (minutes.length < 60 || !/^[*?]$/.test(minute)) return;
  const meant = words.with(0, '0');
  if (/^[*?]$/.test(hour)) {
    if (![date, weekday].some((day) => /^[\w#]+$/.test(day))) return;
    warn(
      field,
      `${quote(expression)} is due each minute of that day; for once, write "${meant.with(1, '0').join(' ')}"`,
    );
  } else if (hour.includes('/') || !hours.some((each) => hours.includes((each + 1) % 24))) {
    const which = hours.length === 1 ? 'that hour' : 'each of those hours';
    warn(field, `${quote(expression)} is due 60 times in ${which}; for once, write "${meant.join(' ')}"`);
  }
}

export function warnOfExpression(expression: string, field: string, warn: Warn): void {
  if (everyInterval(expression) !== undefined) return;
  const { fields, neverDue } = parseCron(expression, field);
  if (neverDue) warn(field, `${quote(expression)} is never due: none of its months has that day`);
  if (fields.eitherDay) warnOfEitherDay(expression, fields, field, warn);
  warnOfStar(expression, fields, field, warn);
  warnOfSteps(expression, field, warn);
}
