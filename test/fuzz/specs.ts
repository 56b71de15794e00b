/** Specs drawn from the schemas, so that a new field is fuzzed without a change here. Most are valid. */
import { KINDS } from '../../src/api/kinds.ts';
import { API_VERSION } from '../../src/api/objects.ts';
import { DURATION_HINT } from '../../src/api/schema.ts';
import type { Dice } from './dice.ts';

export const START = Date.parse('2027-03-27T12:00:00Z');

const POD = { restartPolicy: 'Never', containers: [{ name: 'main', image: 'none' }] };
const OBJECTS = [
  { apiVersion: 'batch/v1', kind: 'Job', spec: { template: { spec: POD }, ttlSecondsAfterFinished: 0 } },
  { apiVersion: 'v1', kind: 'Pod', spec: POD },
  { apiVersion: 'v1', kind: 'ConfigMap', data: JSON.parse('{"__proto__": "a", "constructor": "$${run.name}"}') },
  { apiVersion: 'v1', kind: 'Secret', stringData: { key: 'value' } },
  {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web' },
    spec: { replicas: 2, template: { spec: POD } },
  },
  {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data', annotations: { 'cronresource.io/keep': 'true' } },
  },
];
const CRONS = [
  '* * * * *',
  '30 2 * * *',
  '0 9 * * 1-5',
  '0 0 30 2 *',
  '0 0 29 2 1#5',
  '0 0 L * 5L',
  '@weekly',
  '@every 1s',
];
const TIMES = ['1970-01-01', '2027-03-27T12:00:00.5Z', '2027-03-28 02:30', '2027-04-02', '9999-12-31T23:59:59Z'];
const DURATIONS = ['1s', '1.5s', '90s', '1h', '25h', '1w', '36525d'];
const NAMES = ['a', 'b', 'c', 'd', 'main', 'constructor'];

/** Values that make sense, by the name of their field. */
const SENSIBLE = {
  cron: CRONS,
  crons: CRONS,
  until: ['0 19 * * *', '*/2 * * * *', '0 0 29 2 *'],
  timeZone: ['UTC', 'Europe/Berlin', 'Australia/Lord_Howe', 'Pacific/Kiritimati', 'IST'],
  startTime: TIMES.slice(0, -1),
  endTime: TIMES.slice(2),
  eligibleDays: ['Mon', 'saturday', 'SUN', 'Everyday'],
  excludeDates: ['03-28', '2027-03-29', '2027-03-30..2028-01-02', '02-29'],
  objectName: ['shared'],
  objectNamespace: ['shop'],
  allowedNamespaces: ['*'],
  namespaces: ['shop'],
  endpoint: ['http://service.invalid/path'],
  value: ['1', '"text"', '{"a": [null]}'],
  job: [{ template: { spec: POD } }],
  patch: [{ spec: { paused: true } }, { metadata: { labels: { a: null } } }, { spec: { template: null } }],
  minResources: [[{ containerName: 'main', resources: { cpu: 2, memory: '1Gi' } }]],
  targetRefs: [
    [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }],
    [
      { apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} },
      { apiVersion: 'batch/v1', kind: 'CronJob', name: 'a' },
    ],
  ],
};

/** Of the fields in a group at most one is drawn, since two contradict each other. */
const RIVALS = [
  ['cron', 'crons', 'repeatInterval', 'scheduleType'],
  ['duration', 'until'],
  ['replicas', 'minReplicas'],
  ['job', 'http'],
  ['value', 'valueFrom'],
  ['state', 'resources'],
];

function drawFields(dice: Dice, schema, place) {
  const names = Object.keys(schema.properties);
  const chosen = new Set(names.filter((name) => schema.required?.includes(name) || dice.chance(0.22)));
  for (const rivals of RIVALS.map((group) => group.filter((name) => names.includes(name)))) {
    if (rivals.length < 2) continue;
    for (const name of rivals) chosen.delete(name);
    if (rivals[0] !== 'duration' || dice.chance(0.6)) chosen.add(dice.pick(rivals));
  }
  for (const wanted of ['template', 'schedules', 'maxInterval', 'allowOptOut']) {
    if (names.includes(wanted) && dice.chance(0.9)) chosen.add(wanted);
  }
  const value = Object.fromEntries([...chosen].map((name) => [name, draw(dice, schema.properties[name], name, place)]));
  if (names.includes('workflows')) {
    value.workflows =
      value.type === 'workflows' ? draw(dice, schema.properties.workflows, 'workflows', place) : undefined;
    if (value.type === 'destroy') value.variables = value.schedule.scheduleWindow = undefined;
  }
  return value;
}

function draw(dice: Dice, schema, name: string, place: { namespaced: boolean }) {
  const sensible = Object.hasOwn(SENSIBLE, name) && SENSIBLE[name];
  if (sensible && (!schema.items || Array.isArray(sensible[0]))) return dice.pick(sensible);
  if (schema.items) return Array.from({ length: 1 + dice.below(2) }, () => draw(dice, schema.items, name, place));
  if (schema.properties) return drawFields(dice, schema, place);
  if (schema.additionalProperties) return { [dice.pick(NAMES)]: draw(dice, schema.additionalProperties, '', place) };
  if (schema.enum) return dice.pick(schema.enum);
  if (schema.hint === DURATION_HINT) return dice.pick(DURATIONS);
  if (schema.type === 'boolean') return dice.chance(name === 'suspend' ? 0.2 : 0.8);
  if (schema.type === 'integer') return Math.max(schema.minimum ?? 0, 0) + dice.below(3);
  if (schema.type !== 'object') return dice.pick(NAMES);
  const object = dice.pick(OBJECTS);
  return place.namespaced ? object : { ...object, metadata: { ...object.metadata, namespace: 'shop' } };
}

export function drawObject(dice: Dice, kind: string, name: string) {
  const definition = KINDS.find((each) => each.kind === kind);
  const creationTimestamp = new Date(START - dice.pick([0, 1000, 86_400_000])).toISOString().replace('.000', '');
  const metadata = {
    name,
    namespace: definition.namespaced ? 'shop' : undefined,
    uid: `uid-${name}`,
    generation: 1,
    creationTimestamp,
  };
  const spec = draw(dice, definition.spec, 'spec', definition);
  return JSON.parse(JSON.stringify({ apiVersion: API_VERSION, kind, metadata, spec }));
}

/** A template, a maintenance window and opt-outs for `parent`, or some of them. */
export function drawRelated(dice: Dice, parent) {
  const optOuts = ['first', 'second'].map((name) => {
    const optOut = drawObject(dice, 'ScheduleOptOut', name);
    optOut.spec.targetRef = { kind: parent.kind, name: parent.metadata.name };
    optOut.spec.scheduleName = parent.spec.schedules?.[0]?.name;
    return { ...optOut, status: { approval: { approved: dice.chance(0.8) } } };
  });
  const others = [drawObject(dice, 'MaintenanceWindow', 'window'), ...optOuts].filter(() => dice.chance(0.4));
  return JSON.parse(JSON.stringify([drawObject(dice, 'CronResourceTemplate', 'shared'), ...others]));
}
