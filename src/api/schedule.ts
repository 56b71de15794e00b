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

export const SCHEDULE_TYPES = [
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
  text(`${description} RFC 3339; without an offset it is read in \`timeZone\`.`, { maxLength: 64 });

export const MOST_DATES = 1000;

export const dateList = (which: string): ReturnType<typeof list<ReturnType<typeof text>>> =>
  list(
    `${which}: \`2027-12-25\`, \`12-25\` for every year, or a range, \`2027-12-24..2028-01-02\`.`,
    text('', { maxLength: 32 }),
    { maxItems: MOST_DATES },
  );

export const StaggeredSchema = fields('Delays by an offset that is fixed for each object, to spread load.', {
  enabled: optional(flag('Turns the delay on. Default: true if `maxInterval` is set.')),
  maxInterval: optional(duration('The delay is less than this.')),
});
export type Staggered = Static<typeof StaggeredSchema>;

/** The fields that say when slots are due, which every kind of schedule shares. */
export const slotFields = {
  scheduleType: optional(
    choice(
      'Default: `Cron` with `cron` or `crons`, `Repeat` with `repeatInterval`, else `Hourly`. A scaling with only a `startTime` and an end is `Once`.',
      SCHEDULE_TYPES,
    ),
  ),
  cron: optional(cron('Five fields, as in a CronJob, or a descriptor such as `@daily`.')),
  crons: optional(list('Several expressions; a slot of any is a slot.', cron(''), { minItems: 1, maxItems: 100 })),
  repeatInterval: optional(duration('The time between slots, at least `1s`. Default: `1h`.')),
  every: optional(
    integer('With `Daily` or `Weekly`: the days or weeks from one slot to the next. Default: 1.', {
      minimum: 1,
      maximum: 1000,
    }),
  ),
  timeZone: optional(text('A tz database name, such as `Europe/Berlin`. Default: UTC.', { maxLength: 64 })),
  staggered: optional(StaggeredSchema),
  startTime: optional(time('No slot comes before this, and intervals count from it.')),
  endTime: optional(time('No slot comes at or after this.')),
  scheduleWindow: optional(duration('How long after a slot it may still be acted on.')),
  eligibleDays: optional(
    list('The only weekdays with slots: `Mon`, `Monday` or `Everyday`.', text('', { maxLength: 16 }), {
      minItems: 1,
      maxItems: 16,
    }),
  ),
  excludeDates: optional(dateList('Days without slots')),
  excludeCalendars: optional(list('HolidayCalendars whose dates are excluded too.', objectName(''), { maxItems: 8 })),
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
    endTime: optional(time('No slot comes at or after this, and all objects are deleted then.')),
    scheduleWindow: optional(duration('How late a run may start. Any later, its slot is `Missed`.')),
    duration: optional(durationOrMinutes('Makes each run a window of this length.')),
    until: optional(cron('Makes each run a window that ends at the next slot of this cron expression.')),
    catchUp: optional(
      choice('Which slots run that were missed within `scheduleWindow`. `All` needs that field. Default: `Latest`.', [
        'Latest',
        'All',
      ]),
    ),
    maxCount: optional(integer('Stop after this many runs have started.', { minimum: 1 })),
    replicas: optional(
      integer('Copies of the template in each run. Default: 1.', { minimum: 1, maximum: LIMITS.replicas }),
    ),
  },
  celRules(...slotRules, {
    rule: '!(has(self.duration) && has(self.until))',
    message: 'set duration or until, not both',
  }),
);
export type Schedule = Static<typeof ScheduleSchema>;
