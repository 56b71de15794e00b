import { expect, test } from 'vitest';
import { validateCommand } from '../../src/cli/commands/validate.ts';
import { CONFIG_MAP, cronResource, ours, runTool } from '../cli/run-tool.ts';

const validate = (input, ...flags) => runTool(validateCommand, input, '--now', '2027-03-01', ...flags);
const findings = async (input, ...flags) =>
  JSON.parse((await validate(input, '-o', 'json', ...flags)).stdout).findings.map(
    ({ severity, field, message }) => `${severity} ${field}: ${message}`,
  );
const DAILY = { cron: '@daily' };
const TARGETS = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }];
const SHARED = { template: { objectReference: { objectName: 'shared' } } };
const bulky = (length) => {
  const data = { a: 'x'.repeat(200 * 1024) };
  const resources = Array.from({ length }, (_, at) => ({ ...CONFIG_MAP, metadata: { name: `a${at}` }, data }));
  return cronResource(DAILY, { template: { resources } });
};
const withState = (state) => cronResource(DAILY, { template: { state } });
const UNKNOWN_KEEP = { 'cronresource.io/keep': 'yes' };
const claim = (annotations?) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data', annotations },
});
const statefulSet = (metadata = {}, spec = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  metadata,
  spec: { volumeClaimTemplates: [{ metadata: { name: 'data' } }], ...spec },
});
const LEAVES_CLAIMS = /^warning spec.template.state: .*persistentVolumeClaimRetentionPolicy/;
const optOut = (spec) =>
  ours('ScheduleOptOut', { targetRef: { kind: 'CronResource', name: 'a' }, duration: '1d', ...spec });

test('gives the file, line, object, field and cause, and goes on to the next object', async () => {
  const other = { ...CONFIG_MAP, metadata: { name: 'other' } };
  const { stdout, code } = await validate([cronResource({ ...DAILY, timeZone: 'BST' }), other, cronResource(DAILY)]);
  expect(stdout.split('\n')).toEqual([
    'input.yaml:8: error: CronResource a: spec.schedule.timeZone: "BST" is not a name in the tz database; did you mean Europe/London?',
    '2 objects checked: 1 error, 0 warnings; 1 of other kinds passed over',
    '',
  ]);
  expect(code).toBe(1);
});

test('a warning fails only under --strict', async () => {
  expect((await validate(withState(claim(UNKNOWN_KEEP)))).code).toBe(0);
  expect((await validate(withState(claim(UNKNOWN_KEEP)), '--strict')).code).toBe(1);
});

test('input without any object is not a success', async () => {
  await expect(validate('# nothing\n')).rejects.toThrow(/no Kubernetes object/);
});

test.each([
  [
    { ...cronResource(DAILY), apiVersion: 'cronresource.io/v1' },
    /^error apiVersion: must be cronresource.io\/v1alpha1/,
  ],
  [{ ...cronResource(DAILY), apiVersion: 'batch/v1' }, /^error apiVersion/],
  [{ ...cronResource(DAILY), kind: 'Cronresource' }, /^error kind: must be CronResource,/],
  [{ ...cronResource(DAILY), suspend: true }, /^error suspend: unknown field/],
  [cronResource(DAILY, {}, { name: 'My_Job' }), /^error metadata.name/],
  [cronResource(DAILY, {}, { labels: { tier: 1 } }), /^error metadata.labels.tier: .*quotes/],
  [withState({ apiVersion: 'v1', kind: 'Job' }), /^error spec.template.state.kind: .*Job.batch\/v1 is/],
  [
    ours('ClusterCronResource', { schedule: DAILY, template: { state: CONFIG_MAP } }),
    /^error .*namespace: is required/,
  ],
  [
    ours('CronResourceTemplate', { schedules: [{ name: 'up', type: 'deploy', schedule: { cron: 'x' } }] }),
    /^error spec.schedules\[0\].schedule.cron/,
  ],
  [
    ours('ScheduledEnvironment', { template: { state: { ...CONFIG_MAP, data: { a: '${vars.a}' } } } }),
    /^error .*data.a: .*not defined/,
  ],
  [ours('ScheduledScaling', { schedule: DAILY, targetRefs: TARGETS, replicas: 0 }), /^error spec.schedule: /],
  [ours('ResourceOverride', { targetRefs: TARGETS }), /^error spec: set replicas/],
  [ours('MaintenanceWindow', { schedule: DAILY }), /^error spec.schedule.scheduleWindow: is required/],
  [optOut({ scheduleName: 'down' }), /^error spec.scheduleName/],
  [withState(claim(UNKNOWN_KEEP)), /^warning spec.template.state.metadata.annotations.*"yes" is not/],
  [withState(statefulSet()), LEAVES_CLAIMS],
  [withState(statefulSet({ name: 'db-${ run.index }' })), LEAVES_CLAIMS],
  [withState(statefulSet({}, { persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' } })), LEAVES_CLAIMS],
  [
    withState(statefulSet({ name: 'db' }, { volumeClaimTemplates: [{ metadata: { name: '${run.name}' } }] })),
    LEAVES_CLAIMS,
  ],
  [
    [ours('CronResourceTemplate', { state: statefulSet() }, { name: 'shared' }), cronResource(DAILY, SHARED)],
    /^warning .*persistentVolumeClaimRetentionPolicy/,
  ],
  [cronResource({ cron: '0 18 1-7 * TUE' }), /^warning spec.schedule.cron: .*write "0 18 \* \* 2#1"/],
  [
    cronResource({ crons: ['@daily', '0 0 13 * 5'] }),
    /^warning spec.schedule.crons\[1\]: .*and also on those weekdays/,
  ],
  [cronResource({ cron: '* 2 * * *' }), /^warning .*write "0 2 \* \* \*"/],
  [cronResource({ cron: '* */2 * * *' }), /^warning .*each of those hours; .*write "0 \*\/2 \* \* \*"/],
  [cronResource({ cron: '* */1 * * *' }), /^warning .*write "0 \*\/1 \* \* \*"/],
  [cronResource({ cron: '* * 1 * *' }), /^warning .*write "0 0 1 \* \*"/],
  [cronResource({ cron: '*/35 * * * *' }), /^warning .*minute 0, 35 of each hour; .*repeatInterval: 35m/],
  [cronResource({ cron: '0-59/35 * * * *' }), /^warning .*minute 0, 35 of each hour/],
  [cronResource({ cron: '30/15 * * * *' }), /^warning .*minute 30, 45 of each hour/],
  [cronResource({ cron: '0 15/30 * * *' }), /^warning .*hour 15 alone of each day/],
  [cronResource({ cron: '0 9-17/30 * * *' }), /^warning .*hour 9 alone/],
  [cronResource({ cron: '0 0 */14 * *' }), /^warning .*day 1, 15, 29 of each month; .*Daily with every: 14/],
  [cronResource({ cron: '0 0 1 */5 *' }), /^warning .*month 1, 6, 11 of each year/],
  [cronResource({ cron: '0 0 * * 1/2' }), /^warning .*Monday, Wednesday, Friday of each week/],
  [cronResource({ ...DAILY, until: '0 */7 * * *' }), /^warning spec.schedule.until: a step/],
  [withState({ ...CONFIG_MAP, data: { a: '<'.repeat(41 * 1024) } }), /^error spec.template.state: is 247 KiB/],
  [bulky(2), /^warning spec: .*--server-side/],
  [bulky(8), /^error spec: is 1.6 MiB as JSON, and etcd stores no object above 1.5 MiB/],
  [cronResource({ cron: '*/90 * * * *' }), /^warning .*repeatInterval/],
  [
    cronResource({ repeatInterval: '72h', timeZone: 'Europe/Berlin' }),
    /^warning spec.schedule.repeatInterval: .*write scheduleType: Daily and every: 3 instead/,
  ],
  [
    cronResource({ cron: '@every 7d', timeZone: 'Australia/Sydney' }),
    /^warning spec.schedule.cron: .*write scheduleType: Weekly instead/,
  ],
  [cronResource({ cron: '0 0 30 2 *' }), /^warning spec.schedule.cron: .*never due/],
  [cronResource({ cron: '0 0 * * 1', eligibleDays: ['Tue'] }), /^warning spec.schedule: is never due/],
  [cronResource({ scheduleType: 'Once', startTime: '2027-02-28' }), /^warning spec.schedule.startTime: .*in the past/],
  [cronResource({ ...DAILY, endTime: '2027-02-28' }), /^warning spec.schedule.endTime: .*in the past/],
  [cronResource({ ...DAILY, duration: '25h' }), /^warning .*Extend/],
  [cronResource(DAILY, SHARED), /^warning .*default\/shared is not among the files/],
  [
    withState({ apiVersion: 'example.com/v1', kind: 'Booking' }),
    /^warning .*Booking.example.com\/v1 is not enabled by default/,
  ],
  [
    ours('ResourceOverride', { targetRefs: [{ ...TARGETS[0], apiVersion: 'v1' }], replicas: 0 }),
    /^warning .*in apps\/v1\?/,
  ],
  [[cronResource(DAILY), optOut({})], /^warning spec: its target would reject it: .*allowOptOut/],
  [
    [cronResource(DAILY), cronResource(DAILY)],
    /^warning metadata.name: is also the name of the object at input.yaml:1/,
  ],
  [JSON.stringify(cronResource(DAILY)).replace('"cron"', '"cron":"@hourly","cron"'), /^warning cron: .*given twice/],
])('finding %#: $1', async (input, expected) => {
  expect(await findings(input)).toEqual([expect.stringMatching(expected)]);
});

test.each([
  cronResource({ repeatInterval: '2d', timeZone: 'Asia/Tokyo' }),
  cronResource({ repeatInterval: '36h', timeZone: 'Europe/Berlin' }),
  withState(claim()),
  withState(claim({ 'cronresource.io/keep': 'false' })),
  ours('ScheduledEnvironment', { template: { state: claim() } }),
  withState(statefulSet({ name: 'db-${run.replica}' })),
  withState(statefulSet({}, { volumeClaimTemplates: [] })),
  withState(statefulSet({}, { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } })),
  ours('ScheduledEnvironment', { template: { state: statefulSet() } }),
  ours('ClusterCronResource', {
    schedule: DAILY,
    template: { resources: [{ apiVersion: 'v1', kind: 'Namespace' }, statefulSet({ namespace: '${run.name}' })] },
  }),
  cronResource({ crons: ['* 9-17 * * 1-5', '5/15 */6 * */3 *', '0 9-17/3 * * *', '*/60 * * * *', '* * * * 1-5'] }),
  cronResource({ scheduleType: 'ImmediatelyOnce' }),
  cronResource({ scheduleType: 'Once', startTime: '2027-02-28', duration: '2d' }),
  cronResource({ ...DAILY, duration: '24h' }),
  { ...ours('MaintenanceWindow', { other: true }), apiVersion: 'example.com/v1' },
])('has nothing to say of %j', async (input) => {
  expect(await findings(input)).toEqual([]);
});

test('checks the rest of a spec whose template is elsewhere, and a template with what uses it', async () => {
  const environment = ours('ScheduledEnvironment', {
    ...SHARED,
    schedules: [{ name: 'up', type: 'deploy', schedule: { cron: 'x' } }],
  });
  expect((await findings(environment)).at(-1)).toMatch(/^error spec.schedules\[0\].schedule.cron/);
  const state = { ...CONFIG_MAP, data: { a: '${vars.a}' } };
  const template = ours('CronResourceTemplate', { state }, { name: 'shared', namespace: 'shop' });
  expect(await findings(template)).toEqual([]);
  expect(await findings([template, cronResource(DAILY, SHARED)], '-n', 'shop')).toEqual([
    expect.stringMatching(/^error .*not defined/),
  ]);
});

test('a MaintenanceWindow takes its calendars from the files, and warns of one that is not there', async () => {
  const schedule = { cron: '@daily', scheduleWindow: '1h', excludeCalendars: ['freeze'] };
  const window = ours('MaintenanceWindow', { schedule });
  expect(await findings([window])).toEqual([expect.stringContaining('HolidayCalendar freeze is not among the files')]);
  expect(await findings([window, ours('HolidayCalendar', { dates: ['12-25'] }, { name: 'freeze' })])).toEqual([]);
});

test('--kinds and --target-kinds declare what the cluster has enabled', async () => {
  const booking = { apiVersion: 'example.com/v1', kind: 'Booking' };
  const schedule = { ...DAILY, duration: '1h' };
  const input = [
    withState(booking),
    ours('ScheduledScaling', { schedule, targetRefs: [{ ...booking, name: 'a' }], replicas: 0 }),
  ];
  const kind = 'Booking.example.com/v1:bookings';
  expect(await findings(input)).toEqual([
    expect.stringMatching(/ --kinds$/),
    expect.stringMatching(/ --target-kinds$/),
  ]);
  expect((await validate(input, '--strict', '--kinds', `Role,${kind}:Namespaced`, '--target-kinds', kind)).code).toBe(
    0,
  );
  expect(await findings(input[0], '--kinds', `${kind}:Cluster`)).toEqual([
    expect.stringContaining('is cluster-scoped'),
  ]);
  expect(await findings(withState({ apiVersion: 'v1', kind: 'ServiceAccount' }), '--app-kinds')).toEqual([]);
});

const labelled = (labels) => withState({ ...CONFIG_MAP, metadata: { labels } });
test.each([
  [
    cronResource(DAILY, {}, { labels: { team: 'Data & AI' } }),
    'metadata.labels.team: "Data & AI" is not a valid label value',
  ],
  [
    cronResource(DAILY, {}, { labels: { 'cost center': 'a' } }),
    'metadata.labels.cost center: is not a valid label key',
  ],
  [labelled({ chart: 'shop-1.0+abc' }), 'spec.template.state.metadata.labels.chart: "shop-1.0+abc" is not'],
  [labelled({ slot: '${run.startTime}' }), 'spec.template.state.metadata.labels.slot: "2027-03-01T09:00:00Z" is not'],
  [
    withState({ apiVersion: 'batch/v1', kind: 'Job', spec: { template: { metadata: { labels: { a: 'b-' } } } } }),
    'spec.template.state.spec.template.metadata.labels.a: "b-" is not',
  ],
])('a label that Kubernetes would refuse is an error: %#', async (input, words) => {
  expect(await findings(input)).toEqual([expect.stringContaining(`error ${words}`)]);
});

test('a label may be empty, or have a placeholder', async () => {
  expect(
    await findings(labelled({ a: '', 'example.com/b': 'run-${run.date}', c: '${run.startTime|format:%H%M}' })),
  ).toEqual([]);
});

test('warns of an object that was pasted while it was asleep', async () => {
  const annotations = { 'cronresource.io/override-record': '{}' };
  expect(await findings(withState({ ...CONFIG_MAP, metadata: { annotations } }))).toEqual([
    expect.stringContaining('has the overridden values'),
  ]);
});
