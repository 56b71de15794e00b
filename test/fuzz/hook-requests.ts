/** Builds the bodies of sync requests, and their parts. */
import { RUN_LABEL, SCHEDULED_TIME_ANNOTATION } from '../../src/api/markers.ts';
import { API_VERSION, kindKey } from '../../src/api/objects.ts';
import { slotSuffix } from '../../src/template/names.ts';

export const KIB = 1024;
export const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const mapOf = (count, value) => Object.fromEntries(many(count, (index) => [`k${index}`, value]));
/** Maps of 100 keys, none of which comes twice. */
export const unlike = (keys) =>
  many(keys / 100, (map) => Object.fromEntries(many(100, (key) => [`k${map}-${key}`, 0])));
export const configMap = (data = {}, name?) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
export const sized = (bytes, name?) => configMap({ text: 'x'.repeat(bytes) }, name);

export function object(kind, spec, name = 'parent', more = {}) {
  const metadata = { name, namespace: 'shop', uid: name, generation: 1, creationTimestamp: '2020-01-01T00:00:00Z' };
  return { apiVersion: API_VERSION, kind, metadata, spec, ...more };
}

function grouped(objects) {
  const groups = {};
  for (const each of objects) {
    groups[kindKey(each)] ??= {};
    groups[kindKey(each)][each.metadata.name] = each;
  }
  return groups;
}

export const request = (parent, related = [], children = []) =>
  JSON.stringify({ parent, related: grouped(related), children: grouped(children) });
export const OPEN = { cron: '* * * * *', duration: '1m' };
export const cron = (spec, related?, children?) =>
  request(object('CronResource', { schedule: OPEN, template: { state: configMap() }, ...spec }), related, children);
export const environment = (spec, related?, children?) =>
  request(object('ScheduledEnvironment', { template: { state: configMap() }, ...spec }), related, children);
export const TARGET = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
export const scaling = (spec, related?) =>
  request(object('ScheduledScaling', { schedule: OPEN, targetRefs: [TARGET], replicas: 0, ...spec }), related);
export const deploys = (count, schedule, more = {}) =>
  many(count, (index) => ({ name: `s${index}`, type: 'deploy', schedule, ...more }));
export const workflow = (tasks, name = 'flow') => ({
  name,
  type: 'workflows',
  schedule: { cron: '* * * * *' },
  workflows: { tasks },
});
export const http = (index, body?) => ({ name: `t${index}`, http: { endpoint: 'http://service.invalid', body } });
/** JSON.stringify cannot nest as deeply as a body can. */
export const withText = (body, text) => body.replace('"HOLE"', () => text);
export const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;

export const DAY = 86_400_000;
export const dayFromToday = (days) => new Date(Date.now() + days * DAY).toISOString().slice(0, 10);
export const zoned = (schedule) => ({ timeZone: 'Europe/Berlin', ...schedule });
export const optOuts = (count, kind, scheduleName?) =>
  many(count, (index) => {
    const spec = { targetRef: { kind, name: 'parent' }, scheduleName, duration: '1h', startTime: dayFromToday(index) };
    return object('ScheduleOptOut', spec, `o${index}`);
  });
export const ALLOWED = { optOutOptions: { allowOptOut: true } };
export const COUNTED = { optOutOptions: { allowOptOut: true, maxAllowedTimes: 100, resetPeriod: '1h' } };
export const windows = (count, schedule) =>
  many(count, (index) => object('MaintenanceWindow', { schedule: { ...schedule, scheduleWindow: '1h' } }, `w${index}`));
export const unadoptedObjects = (count, data) => many(count, (index) => configMap(data, `c${index}`));

/** One object from each of the last minutely runs. */
export const unknownRuns = (count) =>
  many(count, (index) => {
    const slot = (Math.floor(Date.now() / 60_000) - index) * 60_000;
    const name = `parent${slotSuffix(slot)}`;
    const annotations = { [SCHEDULED_TIME_ANNOTATION]: new Date(slot).toISOString() };
    return { ...configMap(), metadata: { name, namespace: 'shop', labels: { [RUN_LABEL]: name }, annotations } };
  });
