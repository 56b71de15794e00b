import { digest } from '../../src/api/hash.ts';
import type { Json } from '../cluster/support/api-client.ts';

export const NAMESPACE = 'chaos';
export const RUN_TIME_ANNOTATION = 'chaos.example.com/run-time';
export const ORIGINAL_REPLICAS = 3;

/** What a schedule should do, in terms so plain that the judge needs none of the planners' code. Times are in ms. */
export interface Timetable {
  name: string;
  /** Its slots are `start + n * period`, before `end`. At `end` everything goes. */
  start: number;
  period: number;
  end: number;
  /** The length of each window. Without one, the objects of a run stay at least until the next slot. */
  window?: number;
  /** How long its Jobs run, if nothing may cut them short. */
  runTime?: number;
  /** Its objects have the same name in every run. */
  fixedName?: boolean;
  /** One object may serve several windows, where an outage hid the gap between them. */
  spansWindows?: boolean;
  /** Its last objects outlast `end`. */
  leavesObjects?: boolean;
  /** The Deployment that it scales. */
  target?: string;
}

/** Whole numbers from `low` to `high`, the same for the same seed. */
export function seeded(seed: string) {
  let draws = 0;
  return (low: number, high: number) => low + (Number.parseInt(digest(`${seed}/${draws++}`, 8), 16) % (high - low + 1));
}

const seconds = (milliseconds: number) => `${milliseconds / 1000}s`;
const iso = (time: number) => new Date(time).toISOString();
const containers = [{ name: 'main', image: 'none' }];
const jobSpec = { template: { spec: { restartPolicy: 'Never', containers } } };
const configMap = (metadata = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { key: 'value' } });

export function deployment(name: string) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers } };
  const spec = { replicas: ORIGINAL_REPLICAS, selector: { matchLabels: labels }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace: NAMESPACE }, spec };
}

interface Draw extends Timetable {
  index: number;
  length: number;
  schedule: object;
}
type Shape = (draw: Draw) => { kind: string; spec: object; expect: Partial<Timetable> };

const windowOf =
  (kind: string, objects: (name: string) => object[], expect = {}): Shape =>
  ({ name, schedule, length }) => ({
    kind,
    spec: { schedule: { ...schedule, duration: seconds(length) }, template: { resources: objects(name) } },
    expect: { window: length, ...expect },
  });

const jobs =
  (concurrencyPolicy: string): Shape =>
  ({ schedule, length, period, index }) => {
    // Every other one outlasts its period, so that the policy has something to decide.
    const runTime = index % 2 ? length + period : length;
    const metadata = { annotations: { [RUN_TIME_ANNOTATION]: String(runTime) } };
    const state = { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: jobSpec };
    const expect = concurrencyPolicy === 'Replace' ? {} : { runTime };
    return { kind: 'CronResource', spec: { schedule, concurrencyPolicy, template: { state } }, expect };
  };

const scaling: Shape = ({ schedule, length, index }) => {
  // Of every three, two share a target.
  const target = `target-${index % 3 === 1 ? index - 1 : index}`;
  const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: target }];
  const effect = index % 2 ? { minReplicas: 10 } : { replicas: 0 };
  return {
    kind: 'ScheduledScaling',
    spec: { schedule: { ...schedule, duration: seconds(length) }, targetRefs, ...effect },
    expect: { window: length, target, fixedName: true, spansWindows: true },
  };
};

const environment: Shape = ({ name, schedule, start, end, length }) => ({
  kind: 'ScheduledEnvironment',
  spec: {
    template: { state: configMap({ name }) },
    schedules: [
      { name: 'up', type: 'deploy', schedule: { ...schedule, endTime: iso(end - length) } },
      { name: 'down', type: 'destroy', schedule: { ...schedule, startTime: iso(start + length) } },
    ],
  },
  expect: { window: length, fixedName: true, spansWindows: true },
});

const workflow: Shape = ({ schedule }) => ({
  kind: 'ScheduledEnvironment',
  spec: {
    schedules: [{ name: 'work', type: 'workflows', schedule, workflows: { tasks: [{ name: 'task', job: jobSpec }] } }],
  },
  expect: { leavesObjects: true },
});

/** Each shape with its share of 200 schedules. A template has one object of a kind at most, which the judge relies on. */
const SHAPES: [name: string, count: number, Shape][] = [
  ['window', 40, windowOf('CronResource', () => [configMap()])],
  ['pair', 10, windowOf('CronResource', () => [configMap(), { apiVersion: 'v1', kind: 'Secret' }])],
  ['named', 15, windowOf('CronResource', (name) => [configMap({ name })], { fixedName: true })],
  ['cluster', 15, windowOf('ClusterCronResource', () => [configMap({ namespace: NAMESPACE })])],
  [
    'plain',
    15,
    ({ schedule }) => ({ kind: 'CronResource', spec: { schedule, template: { state: configMap() } }, expect: {} }),
  ],
  ['forbid', 25, jobs('Forbid')],
  ['replace', 10, jobs('Replace')],
  ['allow', 10, jobs('Allow')],
  ['scaling', 30, scaling],
  ['environment', 20, environment],
  ['workflow', 10, workflow],
];

/** 200 schedules with periods of 20 to 59 s, about five slots a second in all, and the Deployments that they scale. */
export function workload(seed: string, from: number, end: number) {
  const draw = seeded(`${seed}/workload`);
  const objects: Json[] = [];
  const timetables: Timetable[] = [];
  for (const [prefix, count, shape] of SHAPES) {
    for (let index = 0; index < count; index++) {
      const period = draw(20, 59) * 1000;
      const length = draw(6, period / 1000 - 10) * 1000;
      const base = { name: `${prefix}-${index}`, start: from + draw(0, 19) * 1000, period, end };
      const schedule = { repeatInterval: seconds(period), startTime: iso(base.start), endTime: iso(end) };
      const { kind, spec, expect } = shape({ ...base, index, length, schedule });
      const metadata = { name: base.name, namespace: kind === 'ClusterCronResource' ? undefined : NAMESPACE };
      objects.push({ apiVersion: 'cronresource.io/v1alpha1', kind, metadata, spec });
      timetables.push({ ...base, ...expect });
    }
  }
  const targets = new Set(timetables.flatMap(({ target }) => target ?? []));
  return { objects: [...[...targets].map(deployment), ...objects], timetables };
}
