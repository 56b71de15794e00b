/** The costliest requests of up to 100 KiB that we know. Each round has new texts and dates, so that no cache helps. */
import { KEEP_ANNOTATION, SCHEDULED_TIME_ANNOTATION } from '../../src/api/markers.ts';
import {
  ALLOWED,
  COUNTED,
  configMap,
  cron,
  dayFromToday,
  deploys,
  environment,
  http,
  KIB,
  many,
  mapOf,
  OPEN,
  object,
  optOuts,
  request,
  scaling,
  sized,
  TARGET,
  unadoptedObjects,
  unknownRuns,
  windows,
  workflow,
  zoned,
} from './hook-requests.ts';

export interface SmallCase {
  name: string;
  body(round: number): string;
  /** For one that is past a limit. Any other must get a plan. */
  refusal?: RegExp;
}

/** The body with as many of something as fit in 100 KiB, up to `most`. */
function filled(most: number, bodyOf: (count: number, round: number) => string) {
  return (round: number) => {
    let fits = 1;
    for (let step = 2 ** Math.ceil(Math.log2(most)); step >= 1; step /= 2) {
      if (fits + step <= most && bodyOf(fits + step, round).length <= 100 * KIB) fits += step;
    }
    return bodyOf(fits, round);
  };
}

const crons = (days, round) => many(100, (index) => `${(index + round) % 60} ${index % 24} ${days}`);
const mondays = (round) => zoned({ crons: crons('* * 1', round), eligibleDays: ['Tue'] });
/** The parent was created on a Wednesday. */
const WEEKLY = zoned({ repeatInterval: '7d', eligibleDays: ['Tue'] });
const wednesdays = (count, first) => {
  const toWednesday = 3 - new Date().getUTCDay();
  return many(count, (index) => dayFromToday(toWednesday + 7 * (first + index)));
};
const ZONES = Intl.supportedValuesOf('timeZone').filter((name) => name.includes('/'));
const zoneOf = (index, round) => ZONES[(index + 64 * round) % ZONES.length];

/** Opt-outs whose starts jump about in the coming centuries. */
const scattered = (count, round, kind = 'CronResource') =>
  optOuts(count, kind).map((optOut, index) => ({
    ...optOut,
    spec: { ...optOut.spec, startTime: `${2100 + ((index * 2741 + round) % 7000)}-06-15` },
  }));
const withScattered = (scheduleOf) =>
  filled(400, (count, round) => cron({ ...ALLOWED, schedule: scheduleOf(round) }, scattered(count, round)));
const TOUCHING = zoned({ cron: '* * * * *', duration: '1m' });

const replicated = (data) => cron({ schedule: { ...OPEN, replicas: 500 }, template: { state: configMap(data) } });
const jsonIn500 = (maps) => ({
  variables: [{ name: 'a', valueType: 'json', value: JSON.stringify(many(maps, () => ({}))) }],
  template: { resources: many(500, () => configMap('${vars.a}')) },
});
const tasksWith = (count, value) =>
  environment({
    variables: [{ name: 'a', value }],
    schedules: many(32, (index) =>
      workflow(
        many(count, (task) => http(task, '${vars.a}')),
        `f${index}`,
      ),
    ),
  });

const CASES: SmallCase[] = [
  {
    name: '100 Monday crons, Tuesdays eligible, 100 opt-outs',
    body: (round) => cron({ ...ALLOWED, schedule: mondays(round) }, optOuts(100, 'CronResource')),
  },
  { name: 'the same, with opt-outs over centuries', body: withScattered(mondays) },
  {
    name: '100 daily crons with windows, and opt-outs',
    body: withScattered((round) => zoned({ crons: crons('* * *', round), until: '0 0 * 2 1#5' })),
  },
  { name: '100 rare crons, and opt-outs', body: withScattered((round) => zoned({ crons: crons('* 2 1#5', round) })) },
  { name: 'an interval that is always barred, and opt-outs', body: withScattered(() => WEEKLY) },
  {
    name: '100 intervals that are always barred, and opt-outs',
    body: withScattered(() => zoned({ crons: many(100, (index) => `@every ${index + 1}w`), eligibleDays: ['Tue'] })),
  },
  { name: 'counted opt-outs', body: filled(400, (count) => cron(COUNTED, optOuts(count, 'CronResource'))) },
  {
    name: 'opt-outs of 100 rare slots each',
    body: filled(400, (count, round) =>
      cron(
        { ...ALLOWED, schedule: zoned({ crons: crons('* 2 1#5', round) }) },
        scattered(count, round).map((each) => ({ ...each, spec: { ...each.spec, duration: undefined, slots: 100 } })),
      ),
    ),
  },
  {
    name: 'a policy over many namespaces',
    body: filled(2000, (count, round) => {
      const spec = {
        schedule: zoned({ crons: crons('* * *', round), duration: '1m' }),
        targetRefs: [TARGET],
        replicas: 0,
      };
      const namespaces = many(count, (index) => ({
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name: `n${index}`, annotations: { 'cronresource.io/time-zone': zoneOf(index, round) } },
      }));
      return request(
        object('ClusterScheduledScaling', { ...spec, namespaceSelector: {}, timeZoneFromNamespace: true }),
        namespaces,
      );
    }),
  },
  {
    name: 'Outside windows that always touch, and opt-outs',
    body: filled(400, (count, round) =>
      scaling({ ...ALLOWED, when: 'Outside', schedule: TOUCHING }, scattered(count, round, 'ScheduledScaling')),
    ),
  },
  {
    name: 'Outside a Daily window that always touches the next',
    body: (round) =>
      scaling({
        when: 'Outside',
        schedule: { scheduleType: 'Daily', duration: '25h', startTime: '1971-01-01', timeZone: zoneOf(0, round) },
      }),
  },
  {
    name: 'Outside a daily cron whose window always touches the next',
    body: (round) =>
      scaling({ when: 'Outside', schedule: { cron: '0 9 * * *', duration: '25h', timeZone: zoneOf(1, round) } }),
  },
  {
    name: '100 crons with nearly 500 different wide ranges',
    body: (round) =>
      cron({
        schedule: {
          crons: many(
            100,
            (line) =>
              `${many(line < 90 ? 5 : 4, (item) => `${'0'.repeat(round)}${line % 10}-${59 - item}/${'0'.repeat(line / 10)}1`).join()} * * * *`,
          ),
        },
      }),
  },
  {
    name: '32 schedules with 1,760 different items',
    refusal: /over 500 different/,
    body: (round) =>
      environment({
        schedules: deploys(32, {}).map((each, line) => ({
          ...each,
          schedule: { cron: `${many(55, (item) => `${item}/${round * 100 + line + 1}`).join()} * * * *` },
        })),
      }),
  },
  {
    name: '100 crons of 512 characters, all items different',
    refusal: /over 500 different/,
    body: (round) =>
      cron({
        schedule: {
          crons: many(100, (line) => `${many(55, (item) => `${item}/${round * 100 + line + 1}`).join()} * * * *`),
        },
      }),
  },
  {
    name: '100 crons that differ from until on one rare day',
    body: (round) =>
      cron({
        schedule: { crons: many(100, (index) => `0 0 1-28,1/${index + 100 * round + 40} 2 *`), until: '0 0 1-29 2 *' },
      }),
  },
  {
    name: 'an interval whose next 1,000 slots are excluded',
    body: (round) =>
      cron({ schedule: { repeatInterval: '7d', timeZone: zoneOf(2, round), excludeDates: wednesdays(1000, -1) } }),
  },
  {
    name: 'schedules whose next 1,000 slots are excluded',
    body: filled(32, (count) =>
      environment({ schedules: deploys(count, zoned({ repeatInterval: '7d', excludeDates: wednesdays(1000, -1) })) }),
    ),
  },
  {
    name: 'schedules of 1,000 yearly ranges',
    body: filled(32, (count) =>
      environment({ schedules: deploys(count, { excludeDates: many(1000, () => '01-02..12-31') }) }),
    ),
  },
  {
    name: '32 barred crons in 32 zones',
    body: (round) =>
      environment({
        schedules: deploys(32, {}).map((each, index) => ({
          ...each,
          schedule: { cron: '0 9 * * 1', eligibleDays: ['Tue'], timeZone: zoneOf(index, round) },
        })),
      }),
  },
  {
    name: '32 barred intervals in 32 zones',
    body: (round) =>
      environment({
        schedules: deploys(32, {}).map((each, index) => ({
          ...each,
          schedule: { ...WEEKLY, startTime: '2001-01-03', timeZone: zoneOf(index + 32, round) },
        })),
      }),
  },
  {
    name: '32 schedules that name a calendar of 1,000 dates',
    body: () =>
      environment({ schedules: deploys(32, zoned({ cron: '0 9 * * 3', excludeCalendars: ['days'] })) }, [
        object('HolidayCalendar', { dates: wednesdays(1000, -500) }, 'days'),
      ]),
  },
  {
    name: 'maintenance windows',
    body: filled(500, (count) => environment({}, windows(count, zoned({ cron: '0 3 * * *' })))),
  },
  {
    name: 'maintenance windows that are always barred',
    body: filled(500, (count) => environment({}, windows(count, zoned({ cron: '0 3 * * 1', eligibleDays: ['Tue'] })))),
  },
  { name: 'runs that the status does not know', body: filled(500, (count) => cron({}, [], unknownRuns(count))) },
  {
    name: 'runs on record, of a template that has come to keep 500 objects',
    body: filled(200, (count) => {
      const name = 'c${run.index}-${run.name}-${run.replica}';
      const template = { state: { ...configMap(), metadata: { name, annotations: { [KEEP_ANNOTATION]: 'always' } } } };
      const children = unknownRuns(count);
      const active = children.map(({ metadata: { name, annotations } }, index) => {
        const scheduledTime = annotations[SCHEDULED_TIME_ANNOTATION];
        return { name, scheduledTime, startTime: scheduledTime, index: index + 1, objects: [`ConfigMap/${name}`] };
      });
      const spec = { schedule: { cron: '0 0 29 2 *', replicas: 500 }, template, concurrencyPolicy: 'Allow' };
      return request(object('CronResource', spec, 'parent', { status: { active } }), [], children);
    }),
  },
  { name: 'children of no run', body: filled(2000, (count) => cron({}, [], unadoptedObjects(count, {}))) },
  {
    name: 'strangers among the children of an environment',
    body: filled(2000, (count) => environment({}, [], unadoptedObjects(count, {}))),
  },
  {
    name: '500 replicas of 4 KiB',
    body: () => cron({ schedule: { ...OPEN, replicas: 500 }, template: { state: sized(3500) } }),
  },
  {
    name: '500 replicas of 390 maps',
    body: () => replicated(many(390, () => ({}))),
  },
  {
    name: '500 replicas of 1,200 maps',
    refusal: /in each of 500 replicas; the limit is 200000/,
    body: () => cron({ schedule: { ...OPEN, replicas: 500 }, template: { state: configMap(many(1200, () => ({}))) } }),
  },
  {
    name: '500 replicas of 300 keys',
    body: () => cron({ schedule: { ...OPEN, replicas: 500 }, template: { state: configMap(mapOf(300, '')) } }),
  },
  {
    name: '500 replicas of 100 placeholders',
    body: () => replicated(many(100, () => '${run.replica}')),
  },
  {
    name: '500 replicas of 100 times with filters',
    body: () => replicated(many(100, (index) => `\${run.previousTime|add:-${index}d|format:%F}`)),
  },
  {
    name: '500 replicas of 10,000 empty placeholders in a text',
    refusal: /fill in 5000000 values/,
    body: () =>
      cron({
        schedule: { ...OPEN, replicas: 500 },
        variables: [{ name: 'a', value: '' }],
        template: { state: configMap({ text: '${vars.a}'.repeat(10_000) }) },
      }),
  },
  {
    name: '500 replicas of 200 placeholders',
    refusal: /fill in 100000 values/,
    body: () =>
      cron({ schedule: { ...OPEN, replicas: 500 }, template: { state: configMap(many(200, () => '${run.replica}')) } }),
  },
  {
    name: 'a run of 500 objects',
    body: () => cron({ concurrencyPolicy: 'Allow', template: { resources: many(500, () => sized(100)) } }),
  },
  { name: 'a JSON variable of 99 maps in a run of 500 objects', body: () => cron(jsonIn500(99)) },
  {
    name: 'a JSON variable of 1,200 maps in a run of 500 objects',
    refusal: /the limit is 50000/,
    body: () => cron(jsonIn500(1200)),
  },
  { name: 'a JSON variable of 99 maps in an environment of 500 objects', body: () => environment(jsonIn500(99)) },
  {
    name: 'a JSON variable of 1,200 maps in an environment of 500 objects',
    refusal: /the limit is 50000/,
    body: () => environment(jsonIn500(1200)),
  },
  {
    name: 'an environment of 500 objects',
    body: () => environment({ template: { resources: many(500, () => sized(100)) } }),
  },
  {
    name: 'an environment of 500 objects that a variable fills',
    body: () =>
      environment({
        variables: [{ name: 'a', value: 'x'.repeat(3500) }],
        template: { resources: many(500, () => configMap({ text: '${vars.a}' })) },
      }),
  },
  {
    name: 'an environment of 500 objects, and 32 sets of variables',
    body: () =>
      environment({
        template: { resources: many(500, () => sized(100)) },
        schedules: deploys(32, { cron: '* * * * *' }, { variables: [{ name: 'a', value: '' }] }),
      }),
  },
  {
    name: '32 workflows of 20 tasks',
    refusal: /has 640 tasks.*the limit is 256/,
    body: () =>
      environment({
        schedules: many(32, (index) =>
          workflow(
            many(20, (task) => http(task)),
            `f${index}`,
          ),
        ),
      }),
  },
  {
    name: '32 workflows of 20 tasks that a variable fills',
    refusal: /has 640 tasks/,
    body: () => tasksWith(20, 'x'.repeat(40 * KIB)),
  },
  { name: '32 workflows of 8 tasks', body: () => tasksWith(8, 'x') },
  {
    name: '32 workflows of 8 tasks that a variable fills to the limit',
    body: () => tasksWith(8, 'x'.repeat(14 * KIB)),
  },
  {
    name: '32 workflows of 8 tasks that a variable fills past the limit',
    refusal: /all tasks over the limit of 4 MiB/,
    body: () => tasksWith(8, 'x'.repeat(40 * KIB)),
  },
  {
    name: 'a selector of many fields',
    body: filled(20_000, (count) =>
      cron({ completionCriteria: { selector: { selectorTerms: [{ matchFields: mapOf(count, 1) }] } } }),
    ),
  },
  {
    name: '500 targets',
    body: () => scaling({ targetRefs: many(500, (index) => ({ ...TARGET, name: `web-${index}` })) }),
  },
];

export const SMALL_CASES = CASES.map((each) => ({ ...each, isWithinLimits: !each.refusal }));
