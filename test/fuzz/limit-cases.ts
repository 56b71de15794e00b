/** Requests just past each stated limit, and the costliest that we know within them. */
import { randomBytes } from 'node:crypto';
import { LIMITS } from '../../src/api/limits.ts';
import { OVERRIDE_LIMITS } from '../../src/api/override.ts';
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
  nested,
  OPEN,
  optOuts,
  scaling,
  sized,
  TARGET,
  unadoptedObjects,
  unknownRuns,
  unlike,
  windows,
  withText,
  workflow,
  zoned,
} from './hook-requests.ts';

export interface LimitCase {
  name: string;
  body(): string;
  /** What a refusal must say: the error of a 4xx, or the Ready message of a 200. Without it, the spec is valid. */
  refusal?: RegExp;
  /** No refusal will do, not even one that names a limit. */
  isWithinLimits?: boolean;
  code?: number;
  /** Too large to make in `npm test`. */
  heavy?: boolean;
  /** `npm run bench:limits` sends so many at once, and allows each its second. */
  copies?: number;
}

const PAST_A_LIMIT: LimitCase[] = [
  { name: 'body bytes', code: 413, refusal: /larger than 32 MiB/, body: () => ' '.repeat(LIMITS.bodyBytes + 1) },
  {
    name: 'body values',
    code: 413,
    refusal: /more than \d+ values/,
    body: () => `[${'{},'.repeat(LIMITS.bodyValues)}{}]`,
  },
  {
    name: 'keys in a map',
    code: 413,
    refusal: /more than \d+ keys/,
    body: () => cron({ template: { state: configMap(mapOf(LIMITS.bodyKeys + 1000, 0)) } }),
  },
  {
    name: 'keys in two large maps that are alike',
    code: 413,
    refusal: /more than \d+ keys/,
    body: () => cron({}, [], unadoptedObjects(2, mapOf(150_000, 0))),
  },
  {
    name: 'keys in many maps',
    code: 413,
    refusal: /more than \d+ keys/,
    body: () => cron({}, [], unadoptedObjects(1, unlike(LIMITS.bodyKeys + 1000))),
  },
  {
    name: 'keys in many maps, up to the most values',
    code: 413,
    heavy: true,
    refusal: /more than \d+ keys/,
    body: () => cron({}, [], unadoptedObjects(1, unlike(LIMITS.bodyValues - 50_000))),
  },
  {
    name: 'nesting',
    refusal: /nested more than 64/,
    body: () => withText(cron({ template: { state: configMap('HOLE') } }), nested(LIMITS.nesting)),
  },
  {
    name: 'nesting, 500,000 deep',
    refusal: /nested more than 64/,
    body: () => withText(cron({ template: { state: 'HOLE' } }), nested(500_000)),
  },
  {
    name: 'nesting in a JSON variable',
    refusal: /nested more than 64/,
    body: () => cron({ variables: [{ name: 'a', valueType: 'json', value: nested(100_000) }] }),
  },
  {
    name: 'spec bytes',
    refusal: /larger than 4 MiB/,
    body: () => cron({ template: { state: sized(LIMITS.specBytes) } }),
  },
  { name: 'replicas', refusal: /at most 500/, body: () => cron({ schedule: { replicas: LIMITS.replicas + 1 } }) },
  {
    name: 'objects in a template',
    refusal: /limit is 500/,
    body: () => cron({ template: { resources: many(LIMITS.objectsPerRun + 1, () => configMap()) } }),
  },
  {
    name: 'objects times replicas',
    refusal: /limit is 500/,
    body: () => cron({ schedule: { replicas: 500 }, template: { resources: many(500, () => configMap()) } }),
  },
  {
    name: 'object bytes',
    refusal: /limit for one object/,
    body: () => cron({ template: { state: sized(LIMITS.objectBytes) } }),
  },
  {
    name: 'run bytes',
    refusal: /limit is 2 MiB/,
    body: () => cron({ schedule: { replicas: 500 }, template: { state: sized(200 * KIB) } }),
  },
  {
    name: 'placeholders that multiply',
    refusal: /larger than 240 KiB/,
    body: () =>
      cron({
        variables: [{ name: 'a', value: 'x'.repeat(100 * KIB) }],
        template: { state: configMap({ text: '${vars.a}'.repeat(50_000) }) },
      }),
  },
  {
    name: 'placeholders that multiply in 500 objects',
    refusal: /2 MiB/,
    body: () =>
      cron({
        variables: [{ name: 'a', value: 'x'.repeat(KIB) }],
        template: { resources: many(500, () => configMap({ text: '${vars.a}'.repeat(230) })) },
      }),
  },
  {
    name: 'retained runs',
    refusal: /at most 100/,
    body: () => cron({ retention: { successfulRuns: LIMITS.retainedRuns + 1 } }),
  },
  {
    name: 'retained bytes',
    refusal: /16 MiB/,
    body: () => cron({ retention: { failedRuns: 100 }, template: { state: sized(200 * KIB) } }),
  },
  {
    name: 'opt-out uses',
    refusal: /at most 100/,
    body: () => cron({ optOutOptions: { maxAllowedTimes: LIMITS.optOutUses + 1 } }),
  },
  { name: 'crons', refusal: /limit is 100/, body: () => cron({ schedule: { crons: many(101, () => '@daily') } }) },
  {
    name: 'length of a cron',
    refusal: /limit is 512/,
    body: () => cron({ schedule: { cron: `${'1,'.repeat(500_000)}1 * * * *` } }),
  },
  {
    name: 'excluded dates',
    refusal: /limit is 1000/,
    body: () => cron({ schedule: { excludeDates: many(1001, () => '12-25') } }),
  },
  {
    name: 'length of a duration',
    refusal: /limit is 40/,
    body: () => cron({ schedule: { duration: `${'1'.repeat(1_000_000)}x` } }),
  },
  { name: 'longest duration', refusal: /100 years/, body: () => cron({ schedule: { duration: '36526d' } }) },
  {
    name: 'shortest interval',
    refusal: /the least is 1s/,
    body: () => cron({ schedule: { repeatInterval: '999ms' } }),
  },
  {
    name: 'variables',
    refusal: /limit is 200/,
    body: () => cron({ variables: many(201, (index) => ({ name: `v${index}`, value: '' })) }),
  },
  {
    name: 'selector terms',
    refusal: /limit is 64/,
    body: () => cron({ completionCriteria: { selector: { selectorTerms: many(65, () => ({})) } } }),
  },
  { name: 'schedules', refusal: /limit is 32/, body: () => environment({ schedules: deploys(33, {}) }) },
  {
    name: 'tasks',
    refusal: /limit is 20/,
    body: () => environment({ schedules: [workflow(many(21, (index) => http(index)))] }),
  },
  {
    name: 'body of a task',
    refusal: /limit is 65536/,
    body: () => environment({ schedules: [workflow([http(0, 'x'.repeat(64 * KIB + 1))])] }),
  },
  {
    name: 'environment bytes',
    refusal: /limit of 2 MiB/,
    body: () => environment({ template: { resources: many(11, () => sized(200 * KIB)) } }),
  },
  {
    name: 'compressed revision',
    refusal: /when compressed/,
    body: () =>
      environment({
        template: { resources: many(3, () => configMap({ noise: randomBytes(100 * KIB).toString('base64') })) },
      }),
  },
  {
    name: 'targets',
    refusal: /limit is 500/,
    body: () => scaling({ targetRefs: many(OVERRIDE_LIMITS.refs + 1, () => TARGET) }),
  },
  {
    name: 'patch bytes',
    refusal: /limit is 16 KiB/,
    body: () => scaling({ patch: { spec: 'x'.repeat(OVERRIDE_LIMITS.patchBytes) } }),
  },
];

const HUNDRED = many(100, (index) => `${index % 60} ${index % 24} * * *`);
const BARRED = zoned({ crons: HUNDRED, excludeDates: many(1000, (index) => dayFromToday(index - 500)) });
/** Due so rarely that each search spans years, and then always on a barred day. */
const RARE = zoned({ crons: many(100, (index) => `${index % 60} ${index % 24} * 2 1#5`), excludeDates: ['02-29'] });
const BLOCKED = zoned({ crons: many(100, (index) => `${index % 60} ${index % 24} * * 1#5`), eligibleDays: ['Tue'] });
const NEVER = zoned({ crons: HUNDRED, excludeDates: ['01-01..12-31'] });
const LONG_CRONS = many(
  100,
  (index) => `${many(100, (item) => `${(item + index) % 60}/${1 + (item % 9)}`).join()} * * * *`,
);
const ROOM = LIMITS.bodyValues - 1000;

/** A refusal that names a limit is as good an answer to these as a plan. */
const COSTLY: Omit<LimitCase, 'refusal'>[] = [
  {
    name: '500 replicas of 4 KiB',
    body: () => cron({ schedule: { ...OPEN, replicas: 500 }, template: { state: sized(3500) } }),
  },
  {
    name: '100 crons, 1,000 excluded dates',
    body: () => cron({ schedule: { ...BARRED, duration: '1h' }, concurrencyPolicy: 'Extend' }),
  },
  { name: '100 crons, every day excluded', body: () => cron({ schedule: NEVER }) },
  { name: '100 rare crons, their day excluded', heavy: true, body: () => cron({ schedule: RARE }) },
  { name: '32 schedules of 100 rare crons', heavy: true, body: () => environment({ schedules: deploys(32, RARE) }) },
  { name: '100 crons, their weekday not eligible', heavy: true, body: () => cron({ schedule: BLOCKED }) },
  { name: '100 crons of 100 items', heavy: true, body: () => cron({ schedule: zoned({ crons: LONG_CRONS }) }) },
  {
    name: '100 crons compared with until',
    heavy: true,
    body: () =>
      cron({
        schedule: {
          crons: many(100, (index) => `0 0 ${1 + (index % 28)} ${1 + (index % 12)} *`),
          until: '0 0 * 2 1#5',
        },
      }),
  },
  {
    name: 'windows of 1s that always touch',
    body: () => cron({ schedule: { repeatInterval: '1s', duration: '1s' }, concurrencyPolicy: 'Extend' }),
  },
  {
    name: '32 schedules of 100 crons and 1,000 dates',
    heavy: true,
    body: () => environment({ schedules: deploys(32, BARRED) }),
  },
  { name: '32 schedules, every day excluded', heavy: true, body: () => environment({ schedules: deploys(32, NEVER) }) },
  {
    name: '32 schedules of 1,000 yearly ranges',
    heavy: true,
    body: () => environment({ schedules: deploys(32, { excludeDates: many(1000, () => '01-02..12-31') }) }),
  },
  {
    name: '32 workflows of 20 tasks',
    body: () =>
      environment({
        schedules: many(32, (index) =>
          workflow(
            many(20, (task) => http(task, 'x'.repeat(2 * KIB))),
            `f${index}`,
          ),
        ),
      }),
  },
  {
    name: '640 tasks that a variable fills',
    heavy: true,
    body: () =>
      environment({
        variables: [{ name: 'a', value: 'x'.repeat(60 * KIB) }],
        schedules: many(32, (index) =>
          workflow(
            many(20, (task) => http(task, '${vars.a}')),
            `f${index}`,
          ),
        ),
      }),
  },
  {
    name: 'an environment of 500 objects',
    body: () => environment({ template: { resources: many(500, () => sized(3500)) } }),
  },
  {
    name: '1,000 maintenance windows',
    heavy: true,
    body: () => environment({}, windows(1000, zoned({ cron: '0 3 * * *' }))),
  },
  { name: '20 costly maintenance windows', heavy: true, body: () => environment({}, windows(20, BARRED)) },
  { name: '5,000 opt-outs', heavy: true, body: () => cron(ALLOWED, optOuts(5000, 'CronResource')) },
  {
    name: '5,000 opt-outs of an environment',
    heavy: true,
    body: () =>
      environment(
        { schedules: deploys(1, { cron: '* * * * *' }, ALLOWED) },
        optOuts(5000, 'ScheduledEnvironment', 's0'),
      ),
  },
  {
    name: '100 opt-outs of a costly schedule',
    heavy: true,
    body: () => cron({ ...ALLOWED, schedule: BARRED }, optOuts(100, 'CronResource')),
  },
  {
    name: 'a selector of 100,000 fields',
    heavy: true,
    body: () => cron({ completionCriteria: { selector: { selectorTerms: [{ matchFields: mapOf(100_000, 1) }] } } }),
  },
  {
    name: '500 objects of 2,000 keys',
    heavy: true,
    body: () => cron({ template: { resources: many(500, () => configMap(mapOf(2000, ''))) } }),
  },
  {
    name: 'a JSON variable of 70,000 maps in 500 objects',
    heavy: true,
    body: () =>
      cron({
        variables: [{ name: 'a', valueType: 'json', value: JSON.stringify(many(70_000, () => ({}))) }],
        template: { resources: many(500, () => configMap('${vars.a}')) },
      }),
  },
  {
    name: 'a template of the most values',
    heavy: true,
    body: () => withText(cron({ template: { state: configMap('HOLE') } }), `[${'{},'.repeat(ROOM / 2)}{}]`),
  },
  {
    name: 'a template of 28 maps of 35,000 keys',
    heavy: true,
    body: () => cron({ template: { resources: many(28, () => configMap(mapOf(35_000, 0))) } }),
  },
  { name: 'the most keys', heavy: true, body: () => cron({}, [], unadoptedObjects(1, unlike(LIMITS.bodyKeys - 1000))) },
  {
    name: 'maps of 35,000 keys, up to the most values',
    heavy: true,
    body: () => cron({}, [], unadoptedObjects(42, mapOf(35_000, 0))),
  },
  {
    name: 'maps of 2,000 keys, up to the most values',
    heavy: true,
    body: () => cron({}, [], unadoptedObjects(735, mapOf(2000, 0))),
  },
  {
    name: 'maps of 1,000 keys, up to the most values',
    heavy: true,
    body: () => cron({}, [], unadoptedObjects(1450, mapOf(1000, 0))),
  },
  {
    name: 'a string of 31 MiB',
    heavy: true,
    body: () => cron({ template: { state: configMap({ text: `€${'${'.repeat(15.5 * KIB * KIB)}` }) } }),
  },
  {
    name: '32 small specs at once, each with 600,000 maps in its run',
    heavy: true,
    copies: 32,
    body: () => cron({ schedule: { ...OPEN, replicas: 500 }, template: { state: configMap(many(1200, () => ({}))) } }),
  },
  {
    name: '32 small specs at once, each with 195,000 maps in its run',
    heavy: true,
    copies: 32,
    isWithinLimits: true,
    body: () => cron({ schedule: { ...OPEN, replicas: 500 }, template: { state: configMap(many(390, () => ({}))) } }),
  },
  { name: '3,000 opt-outs, all counted', heavy: true, body: () => cron(COUNTED, optOuts(3000, 'CronResource')) },
  { name: '500 runs that the status does not know', heavy: true, body: () => cron({}, [], unknownRuns(500)) },
  { name: '5,000 runs that the status does not know', heavy: true, body: () => cron({}, [], unknownRuns(5000)) },
  { name: '100,000 children', heavy: true, body: () => cron({}, [], unadoptedObjects(100_000, {})) },
  {
    name: '30 MiB of children',
    heavy: true,
    body: () => cron({}, [], unadoptedObjects(150, { text: 'x'.repeat(200 * KIB) })),
  },
];

export const LIMIT_CASES: LimitCase[] = [...PAST_A_LIMIT, ...COSTLY];

/** What is wrong with an answer, if anything. */
export function faultOf(
  { refusal, isWithinLimits, code = 200 }: LimitCase,
  status: number,
  answer,
): string | undefined {
  const ready = answer.status?.conditions.find(({ type }) => type === 'Ready');
  const message = answer.error ?? (answer.status?.phase === 'Invalid' ? ready.message : undefined);
  if (isWithinLimits) return message;
  if (!refusal)
    return message === undefined || (status < 500 && /limit|larger|more than/.test(message)) ? undefined : message;
  return status === code && refusal.test(message ?? '') ? undefined : `${status}: ${message ?? 'accepted'}`;
}
