import { LIMITS } from './limits.ts';
import {
  type CelRule,
  celRules,
  choice,
  duration,
  durationOrMinutes,
  fields,
  flag,
  integer,
  list,
  objectName,
  optional,
  type Static,
  text,
} from './schema.ts';

const SCHEDULE_TYPES = [
  'Cron',
  'Repeat',
  'Hourly',
  'Daily',
  'Weekly',
  'Once',
  'Immediately',
  'ImmediatelyOnce',
] as const;
export type ScheduleType = (typeof SCHEDULE_TYPES)[number];

export const WHEN = ['Inside', 'Outside'] as const;
export type When = (typeof WHEN)[number];

const cron = (description: string): ReturnType<typeof text> => text(description, { maxLength: 512 });
const time = (description: string): ReturnType<typeof text> =>
  text(`${description} Use RFC 3339. A time without an offset is in \`timeZone\`.`, { maxLength: 64 });

export const MOST_DATES = 1000;

export const dateList = (which: string): ReturnType<typeof list<ReturnType<typeof text>>> =>
  list(
    `${which}: \`2027-12-25\`, \`12-25\` for every year, or a range, \`2027-12-24..2028-01-02\`.`,
    text('', { maxLength: 32 }),
    { maxItems: MOST_DATES },
  );

const StaggeredSchema = fields(
  'Spreads load by delaying the schedule. The delay is computed from the name of the object, so it is the same every time.',
  {
    enabled: optional(flag('Turns the delay on. Default: true if `maxInterval` is set.')),
    maxInterval: optional(duration('The upper bound of the delay.')),
  },
);
export type Staggered = Static<typeof StaggeredSchema>;

/** The fields that say when slots are due, which every kind of schedule shares. */
export const slotFields = {
  scheduleType: optional(
    choice(
      'How the scheduled times are computed. Default: `Cron` if `cron` or `crons` is set, `Repeat` if `repeatInterval` is set, and otherwise `Hourly`. A ScheduledScaling with only a `startTime` and an end is `Once`.',
      SCHEDULE_TYPES,
    ),
  ),
  cron: optional(cron('A cron expression with five fields, as in a CronJob, or a descriptor such as `@daily`.')),
  crons: optional(
    list('Several cron expressions. The schedule is due whenever any of them is.', cron(''), {
      minItems: 1,
      maxItems: 100,
    }),
  ),
  repeatInterval: optional(duration('The interval between scheduled times, at least `1s`. Default: `1h`.')),
  every: optional(
    integer(
      'With `scheduleType` `Daily` or `Weekly`, the number of days or weeks between scheduled times. Default: 1.',
      {
        minimum: 1,
        maximum: 1000,
      },
    ),
  ),
  timeZone: optional(
    text('The time zone of the schedule, as a tz database name such as `Europe/Berlin`. Default: UTC.', {
      maxLength: 64,
    }),
  ),
  staggered: optional(StaggeredSchema),
  startTime: optional(time('The schedule is not due before this time, and intervals count from it.')),
  endTime: optional(time('The schedule is not due at or after this time.')),
  scheduleWindow: optional(duration('How long after a scheduled time its action may still start.')),
  eligibleDays: optional(
    list(
      'The only weekdays on which the schedule is due, each written as `Mon`, `Monday` or `Everyday`.',
      text('', { maxLength: 16 }),
      {
        minItems: 1,
        maxItems: 16,
      },
    ),
  ),
  excludeDates: optional(dateList('Days on which the schedule is not due')),
  excludeCalendars: optional(
    list('The names of HolidayCalendars. The schedule is not due on their dates.', objectName(''), { maxItems: 8 }),
  ),
};

const typeIsOneOf = (...types: ScheduleType[]): string =>
  `!has(self.scheduleType) || self.scheduleType in ['${types.join("', '")}']`;

/** What the API server can check of `slotFields`. */
export const slotRules: CelRule[] = [
  {
    rule: '[has(self.cron), has(self.crons), has(self.repeatInterval)].filter(given, given).size() <= 1',
    message: 'set only one of cron, crons and repeatInterval',
  },
  {
    rule: `!(has(self.cron) || has(self.crons)) || ${typeIsOneOf('Cron', 'Immediately')}`,
    message: 'cron and crons need scheduleType Cron or Immediately',
  },
  {
    rule: `!has(self.repeatInterval) || ${typeIsOneOf('Repeat', 'Immediately')}`,
    message: 'repeatInterval needs scheduleType Repeat or Immediately',
  },
  {
    rule: "!has(self.scheduleType) || self.scheduleType != 'Cron' || has(self.cron) || has(self.crons)",
    message: 'scheduleType Cron needs cron or crons',
  },
  {
    rule: "!has(self.scheduleType) || self.scheduleType != 'Once' || has(self.startTime)",
    message: 'scheduleType Once needs startTime',
  },
  {
    rule: "!has(self.every) || has(self.scheduleType) && self.scheduleType in ['Daily', 'Weekly']",
    message: 'every needs scheduleType Daily or Weekly',
  },
];

export const ScheduleSchema = fields(
  'When runs start and end.',
  {
    ...slotFields,
    endTime: optional(
      time('The schedule is not due at or after this time, and the objects of all runs are deleted at this time.'),
    ),
    scheduleWindow: optional(
      duration(
        'How long after its scheduled time a run may still start. A run that cannot start by then is recorded as `Missed`.',
      ),
    ),
    duration: optional(
      durationOrMinutes('Makes each run a window: its objects exist for this long after the scheduled time.'),
    ),
    until: optional(
      cron('Makes each run a window: its objects exist until the next time that this cron expression is due.'),
    ),
    catchUp: optional(
      choice(
        'Which overdue runs start after an outage: only the `Latest`, or `All` that are still within `scheduleWindow`. `All` requires `scheduleWindow`. Default: `Latest`.',
        ['Latest', 'All'],
      ),
    ),
    maxCount: optional(integer('The schedule stops after this many runs have started.', { minimum: 1 })),
    replicas: optional(
      integer('How many copies of the template each run creates. Default: 1.', {
        minimum: 1,
        maximum: LIMITS.replicas,
      }),
    ),
  },
  celRules(...slotRules, {
    rule: '!(has(self.duration) && has(self.until))',
    message: 'set duration or until, not both',
  }),
);
export type Schedule = Static<typeof ScheduleSchema>;
