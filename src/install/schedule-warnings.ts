/**
 * The admission policy that makes `kubectl apply` warn of a wrong cron expression, zone, date or duration. It denies
 * nothing, because the hook's own check is more exact and gives a better message.
 */
import type { JsonMap, KubeObject } from '../api/objects.ts';
import { BARE_NAMES } from '../time/zone.ts';
import { policyOnWrites } from './admission-policy.ts';
import { expressions } from './policy-subjects.ts';
import { SCHEDULE_CONTROLLERS } from './settings.ts';

const KINDS = [
  ...SCHEDULE_CONTROLLERS,
  'cronresourcetemplates',
  'maintenancewindows',
  'scheduleoptouts',
  'holidaycalendars',
];

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'sun mon tue wed thu fri sat'.split(' ');
/** A number may have a plus sign and leading zeros. */
const NUMBER_PREFIX = '[+]?0*';
const WEEKDAY = `${NUMBER_PREFIX}[0-7]|${WEEKDAYS.join('|')}`;

function fieldPattern(value: string, special = ''): string {
  const item = `(([*?](-[^,/\\s]*)?|(${value})(-(${value}))?)(/${NUMBER_PREFIX}[1-9][0-9]*)?${special && `|${special}`})`;
  return `,*${item}(,+${item})*,*`;
}

const SPACE = '[\\s\\p{Z}]';
const FIELDS = [
  fieldPattern(`${NUMBER_PREFIX}[1-5]?[0-9]`),
  fieldPattern(`${NUMBER_PREFIX}(1?[0-9]|2[0-3])`),
  fieldPattern(`${NUMBER_PREFIX}([1-9]|[12][0-9]|3[01])`, 'l'),
  fieldPattern(`${NUMBER_PREFIX}([1-9]|1[0-2])|${MONTHS.join('|')}`),
  fieldPattern(WEEKDAY, `(${WEEKDAY})l|([*?]|${WEEKDAY})#0*[1-5]`),
].join(`${SPACE}+`);
const CRON = `^${SPACE}*(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|${FIELDS})${SPACE}*$`;

/** The number of each month and weekday name. `sun` is 0 here, but may mean 7 at the end of a range. */
const NUMBERS = Object.fromEntries([
  ...MONTHS.map((name, index) => [name, index + 1]),
  ...WEEKDAYS.map((name, index) => [name, index]),
]);
const numberOf = (word: string): string => `(${word} in variables.numbers ? variables.numbers[${word}] : int(${word}))`;
const HAS_DESCENDING_RANGE = `c.replace('+', '').findAll('[0-9a-z]+-[0-9a-z]+').map(r, r.split('-')).exists(r, r[1] != 'sun' && ${numberOf('r[0]')} > ${numberOf('r[1]')})`;

/** The days that every year has, and the years that also have 29 February. */
const MONTH_DAY = '((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)';
const LEAP_YEAR = '([1-9][0-9](0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00)';
const DATE = `^(([1-9][0-9]{3}-)?${MONTH_DAY}|(${LEAP_YEAR}-)?02-29)$`;
/** A range has two ends that both have a year or both lack one. Only a range without years may cross New Year. */
const IS_RANGE =
  'size(ends) <= 2 && size(ends[0]) == size(ends[size(ends) - 1]) && (size(ends[0]) == 5 || ends[0] <= ends[size(ends) - 1])';

const given = (holder: string, key: string): string => `(has(${holder}.${key}) ? [${holder}.${key}] : [])`;
const eachOf = (key: string): string => `variables.schedules.filter(s, has(s.${key})).map(s, string(s.${key}))`;

function warning(variable: string, words: string): JsonMap {
  return {
    expression: `size(variables.${variable}) == 0`,
    // A message with a line break is dropped.
    messageExpression: `strings.quote(string(variables.${variable}[0])) + ${JSON.stringify(` ${words}`)}`,
  };
}

export function scheduleWarnings(): KubeObject[] {
  return policyOnWrites('cronresource-schedules', 'Warn', KINDS, {
    matchConditions: expressions({ 'changes-spec': 'oldObject == null || object.spec != oldObject.spec' }),
    variables: expressions({
      spec: 'dyn(object).spec',
      numbers: JSON.stringify(NUMBERS),
      schedules: `${given('variables.spec', 'schedule')} + (variables.spec.?schedules.orValue([]) + variables.spec.?targetOverrides.orValue([])).map(s, s.schedule)`,
      // Kubernetes 1.30 cannot flatten a list.
      listed: "variables.schedules.filter(s, has(s.crons)).map(s, s.crons.map(c, string(c)).join('|'))",
      crons: `${eachOf('cron')} + ${eachOf('until')} + (size(variables.listed) == 0 ? [] : variables.listed.join('|').split('|'))`,
      wrongCrons: `variables.crons.filter(given, [given.lowerAscii()].exists(c, !c.matches(r'${CRON}') || ${HAS_DESCENDING_RANGE}))`,
      zones: `(${eachOf('timeZone')} + [string(variables.spec.?freeze.?timeZone.orValue(''))]).map(z, z.trim())`,
      wrongZones: `variables.zones.filter(z, !z.matches('^[A-Za-z]+(/[-+_A-Za-z0-9]+)+$') && !(z.lowerAscii() in ${JSON.stringify(['', 'ist', ...BARE_NAMES])}))`,
      // CEL has no test for a zone but to use it, and the error, which names the zone, becomes the warning.
      timeZone:
        "variables.zones.filter(z, z.matches('^[A-Z][A-Za-z]+(/[A-Z][-+_A-Za-z0-9]*)+$')).all(z, timestamp('2000-01-01T00:00:00Z').getHours(z) >= 0)",
      emptyDurations: `(${eachOf('duration')} + ${given('variables.spec', 'duration')}.map(d, string(d))).filter(d, !d.matches('[1-9]'))`,
      shortIntervals: `${eachOf('repeatInterval')}.filter(d, d.matches('^ *([0-9]{0,3}([.][0-9]*)?(ns|us|µs|μs|ms)|0*[.][0-9]+s) *$'))`,
      dates: `variables.spec.?dates.orValue([]) + variables.spec.?workingDates.orValue([]) + variables.spec.?freeze.?dates.orValue([]) + variables.schedules.filter(s, size(s.?excludeDates.orValue([])) > 0).map(s, s.excludeDates.map(d, string(d)).join('|'))`,
      wrongDates: `size(variables.dates) == 0 ? [] : variables.dates.map(d, string(d)).join('|').split('|').filter(d, ![d.split('..').map(end, end.trim())].all(ends, ends.all(end, end.matches('${DATE}')) && ${IS_RANGE}))`,
    }),
    validations: [
      warning(
        'wrongCrons',
        'is not a cron expression: five fields (minute 0-59, hour 0-23, day 1-31, month 1-12, weekday 0-7), with rising ranges. `cronresource validate` says more',
      ),
      warning('wrongZones', 'is not a time zone; use a name such as Europe/Berlin, or UTC'),
      { expression: 'variables.timeZone' },
      warning(
        'wrongDates',
        'is not a date; write 2027-12-25, 12-25 (month first) for every year, or a rising range such as 2027-12-24..2028-01-02',
      ),
      warning('emptyDurations', 'is not a valid duration; it must be greater than zero'),
      warning('shortIntervals', 'is too short a repeatInterval; the minimum is 1s'),
    ],
  });
}
