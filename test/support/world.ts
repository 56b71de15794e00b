import { Refusal } from '../../src/simulator/memory-cluster.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { ownerUid } from '../../src/simulator/sync-loop.ts';
import { followTimeline } from '../../src/simulator/timeline.ts';
import { finishWorkload } from '../../src/simulator/workloads.ts';

export const API = 'cronresource.io/v1alpha1';
export const JOB = { apiVersion: 'batch/v1', kind: 'Job', spec: { template: { spec: { restartPolicy: 'Never' } } } };
export const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap', data: { a: 'b' } };
export const named = (object, name, annotations?) => ({ ...object, metadata: { name, annotations } });

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MONDAY = Date.parse('2027-03-01T00:00:00Z');

/** `09:00` and `Tue 09:00:30` are in the week of Monday 2027-03-01, in UTC. Anything else is RFC 3339. */
export function at(text) {
  const [, day = 'Mon', hour, minute, second = 0] = /^(?:(\w{3}) )?(\d\d):(\d\d)(?::([\d.]+))?$/.exec(text) ?? [];
  if (hour === undefined) return Date.parse(text);
  return MONDAY + ((DAYS.indexOf(day) * 24 + Number(hour)) * 60 + Number(minute)) * 60_000 + Number(second) * 1000;
}

/** The inverse of `at`. */
export function short(time) {
  const day = DAYS[Math.floor((Date.parse(time) - MONDAY) / 86_400_000)];
  return day ? `${day === 'Mon' ? '' : `${day} `}${time.slice(11, -1).replace(/:00$/, '')}` : time;
}

export function cronResource(spec, metadata = {}, kind = 'CronResource') {
  const template = kind === 'ScheduledScaling' ? undefined : { state: JOB };
  return {
    apiVersion: API,
    kind,
    metadata: { name: 's', ...metadata },
    spec: JSON.parse(JSON.stringify({ template, ...spec })),
  };
}

export function optOut(name, spec, more = {}) {
  return {
    apiVersion: API,
    kind: 'ScheduleOptOut',
    metadata: { name },
    spec: { targetRef: { kind: 'CronResource', name: 's' }, ...spec },
    ...more,
  };
}

/** One parent in a simulated cluster, with a log of what comes and goes. */
export class World {
  simulation;
  events = [];
  statusWrites = 0;
  #reference;

  constructor(parent, { from = '00:00', ...options } = {}) {
    this.simulation = new Simulation({ start: at(from), ...options });
    const { apiVersion, kind, metadata } = this.simulation.apply(parent);
    this.#reference = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
    followTimeline(this.simulation, (event) => this.events.push(event));
    this.cluster.watch(({ before, after }) => {
      if (after?.kind === kind && before?.status !== after.status) this.statusWrites++;
    });
  }

  get cluster() {
    return this.simulation.cluster;
  }

  get parent() {
    return this.cluster.get(this.#reference);
  }

  get status() {
    return this.parent.status;
  }

  get children() {
    return this.cluster.all().filter((object) => ownerUid(object) === this.parent.metadata.uid);
  }

  get names() {
    return this.children.map(({ metadata }) => metadata.name).sort();
  }

  /** `+09:00` for a child that was created then, and `-09:30` for one that was deleted. */
  get log() {
    const writes = this.events.filter(({ action, parent }) => parent && (action === 'create' || action === 'delete'));
    return writes.map(({ action, time }) => `${action === 'create' ? '+' : '-'}${short(time)}`).join(' ');
  }

  /** Oldest first. */
  get history() {
    return (this.status.history ?? []).map((entry) => `${short(entry.scheduledTime)} ${entry.outcome}`).reverse();
  }

  condition(type = 'Ready') {
    return this.status.conditions.find((condition) => condition.type === type);
  }

  async until(time) {
    await this.simulation.runUntil(at(time));
    return this;
  }

  settle() {
    return this.simulation.runUntil(this.simulation.now);
  }

  /** The controllers are down from now until `time`. */
  async downUntil(time) {
    this.simulation.outageUntil(at(time));
    await this.settle();
  }

  async edit(spec) {
    this.simulation.apply({ ...this.parent, spec: JSON.parse(JSON.stringify({ ...this.parent.spec, ...spec })) });
    await this.settle();
  }

  /** Undefined removes the annotation. Anything but text is written as JSON. */
  async annotate(key, value) {
    const { parent } = this;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const annotations = JSON.parse(
      JSON.stringify({ ...parent.metadata.annotations, [`cronresource.io/${key}`]: text }),
    );
    this.simulation.apply({ ...parent, metadata: { ...parent.metadata, annotations } });
    await this.settle();
  }

  runNow(value) {
    return this.annotate('run-now', value);
  }

  async apply(object) {
    const stored = this.simulation.apply(object);
    await this.settle();
    return stored;
  }

  async remove(object) {
    this.cluster.delete(object);
    await this.settle();
  }

  async setStatus(object, status) {
    this.cluster.updateStatus({ ...this.cluster.get(object), status });
    await this.settle();
  }

  async finish(object, succeeded = true) {
    finishWorkload(this.cluster, object, succeeded);
    await this.settle();
  }

  /** Makes the API server refuse the controllers' `verb`, for the objects that `when` picks, until `allow`. */
  refuse(verb, when = (_object) => true) {
    const { cluster } = this;
    const verbs = ['get', 'create', 'update', 'updateStatus', 'delete'].map((name) => [
      name,
      (object) => {
        if (name === verb && when(object)) throw new Refusal(403, 'refused');
        return cluster[name](object);
      },
    ]);
    this.simulation.writer = Object.fromEntries(verbs);
  }

  allow() {
    this.simulation.writer = this.cluster;
  }
}

export const world = (spec, options?) => new World(cronResource(spec), options);
export const MINUTE = 60_000;
