import { DEFAULT_CHILD_KINDS, enabledKinds } from '../../src/api/child-kinds.ts';
import { EnvironmentStatusSchema } from '../../src/api/environment-status.ts';
import { canonicalJson } from '../../src/api/hash.ts';
import { LAST_APPLIED_ANNOTATION } from '../../src/api/markers.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { conform } from '../../src/api/validation.ts';
import { planEnvironment } from '../../src/controllers/environments/plan.ts';
import { threeWayMerge } from '../../src/simulator/three-way-merge.ts';
import { healthyStatus } from '../../src/simulator/workloads.ts';

// biome-ignore lint/suspicious/noExplicitAny: tests reach into objects of any kind
type Json = any;

const apiVersion = 'cronresource.io/v1alpha1';
const json = (value) => JSON.parse(JSON.stringify(value));

/** `Fri 22:00` in the week of Monday 2027-03-01, or `Mon 06:00 +1` in the week after; UTC. */
export function at(text) {
  const [day, time, weeks = 0] = text.split(' ');
  const days = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'].indexOf(day) + 7 * Number(weeks);
  return Date.parse(`2027-03-01T${time}Z`) + days * 86_400_000;
}
export const iso = (text) => new Date(at(text)).toISOString().replace('.000', '');

export const configMap = (name, data: Json = { a: '1' }, annotations?) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, annotations },
  data,
});
export const deployment = (name, { image = 'app:1', wave = 0, pod = {}, ...spec }: Json = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, annotations: { 'cronresource.io/wave': String(wave) } },
  spec: { ...spec, template: { spec: { containers: [{ name: 'app', image }], ...pod } } },
});
export const KEEP = { 'cronresource.io/keep': 'true' };
export const deploy = (name, cron, scheduleWindow?, more = {}) => ({
  name,
  type: 'deploy',
  schedule: { cron, scheduleWindow },
  ...more,
});
export const destroy = (name, cron, more = {}) => ({ name, type: 'destroy', schedule: { cron }, ...more });

/** One environment, synced a step at a time, so that a test can lose a write, skew a clock or replay a request. */
export class World {
  parent: Json;
  related: Json[] = [];
  settings = { ...DEFAULT_SETTINGS };
  kinds = enabledKinds(DEFAULT_CHILD_KINDS);
  objects = new Map<string, Json>();
  /** The keys whose creates and updates fail. */
  refused = new Set<string>();
  /** Each write to an object other than a revision: `create ConfigMap/a`. */
  writes: string[] = [];
  /** With this, updates are merged as Metacontroller does, and the object passes through it, as through admission; undefined refuses it. */
  server: ((object: Json) => Json) | undefined;
  now: number;
  #wakeAt: number | undefined;

  constructor(spec, created = 'Mon 12:00', metadata = {}) {
    this.now = at(created);
    this.parent = json({
      apiVersion,
      kind: 'ScheduledEnvironment',
      metadata: { name: 'app', namespace: 'shop', generation: 1, creationTimestamp: iso(created), ...metadata },
      spec,
    });
  }

  get status() {
    return this.parent.status;
  }

  get ready() {
    return this.status.conditions[0];
  }

  get healthy() {
    return this.status.conditions.find(({ type }) => type === 'Healthy');
  }

  /** Gives a Job the status of one that has ended. */
  finish(name, type = 'Complete') {
    this.objects.get(`Job/${name}`).status = { conditions: [{ type, status: 'True' }] };
    return this;
  }

  /** Gives a workload the status of a healthy one, with `changes` over it. */
  report(key, changes = {}) {
    const object = this.objects.get(key);
    object.status = { ...healthyStatus(object), ...changes };
    return this;
  }

  remove(kind, name) {
    this.related = this.related.filter((object) => object.kind !== kind || object.metadata.name !== name);
    return this;
  }

  annotate(key, value) {
    this.parent.metadata.annotations = { ...this.parent.metadata.annotations, [`cronresource.io/${key}`]: value };
    return this;
  }

  names(kind = 'ConfigMap') {
    return [...this.objects.values()]
      .filter((object) => object.kind === kind)
      .map(({ metadata }) => metadata.name)
      .sort();
  }

  data(name) {
    return this.objects.get(`ConfigMap/${name}`)?.data;
  }

  edit(spec) {
    this.parent.spec = json({ ...this.parent.spec, ...spec });
    this.parent.metadata.generation++;
    return this;
  }

  redeploy(value) {
    return this.annotate('redeploy', value);
  }

  /** Creates or replaces a related object. */
  put(kind, name, spec, status?) {
    const before = this.related.find((object) => object.kind === kind && object.metadata.name === name);
    const metadata = before?.metadata ?? {
      name,
      uid: name,
      generation: 0,
      creationTimestamp: new Date(this.now).toISOString(),
    };
    if (kind !== 'MaintenanceWindow' && kind !== 'HolidayCalendar') metadata.namespace = 'shop';
    metadata.generation++;
    this.related = [
      ...this.related.filter((object) => object !== before),
      json({ apiVersion, kind, metadata, spec, status }),
    ];
    return this;
  }

  /** One sync. Returns whether it wrote anything. */
  sync({ parent = this.parent, children = [...this.objects.values()], skew = 0, loseStatus = false } = {}) {
    const { kinds, settings } = this;
    const plan = json(
      planEnvironment({ ...json({ parent, children, related: this.related }), kinds, settings, now: this.now + skew }),
    );
    conform(EnvironmentStatusSchema, plan.status, 'status');
    const keyOf = ({ kind, metadata }) => `${kind}/${metadata.name}`;
    const observed = new Map(children.map((child) => [keyOf(child), canonicalJson(child)]));
    const desired = new Map<string, Json>(plan.children.map((child) => [keyOf(child), child]));
    if (desired.size < plan.children.length) throw new Error('a child was returned twice');
    const before = canonicalJson([[...this.objects], this.status]);
    const log = (verb, key) => key.startsWith('EnvironmentRevision/') || this.writes.push(`${verb} ${key}`);
    for (const child of children) {
      const key = keyOf(child);
      const isSame = this.objects.get(key)?.metadata.uid === child.metadata.uid;
      if (!desired.has(key) && isSame && this.objects.delete(key)) log('delete', key);
    }
    for (const [key, child] of desired) {
      const live = this.objects.get(key);
      const conflicts = observed.get(key) !== (live && canonicalJson(live));
      if (this.refused.has(key) || conflicts || (live && child.kind === 'EnvironmentRevision')) continue;
      // Whatever the answer leaves out is stripped, which is the worst that InPlace can do.
      const annotations = { ...child.metadata.annotations, [LAST_APPLIED_ANNOTATION]: canonicalJson(child) };
      let stored = json({ ...child, metadata: { ...child.metadata, annotations }, status: live?.status });
      if (this.server) {
        const applied = JSON.parse(live?.metadata.annotations?.[LAST_APPLIED_ANNOTATION] ?? '{}');
        stored = this.server(json(threeWayMerge(live, applied, stored)));
        if (!stored) continue;
      }
      if (canonicalJson(stored) !== canonicalJson(live)) log(live ? 'update' : 'create', key);
      this.objects.set(key, stored);
    }
    if (!loseStatus) this.parent = { ...this.parent, status: plan.status };
    this.#wakeAt = plan.wakeAt;
    return canonicalJson([[...this.objects], this.status]) !== before;
  }

  settle() {
    for (let syncs = 0; this.sync(); syncs++) if (syncs > 20) throw new Error('the environment does not settle');
    return this;
  }

  /** Lets time pass, syncing only when the planner asked to be woken. */
  runTo(time) {
    this.settle();
    while (this.#wakeAt !== undefined && this.#wakeAt <= at(time)) {
      this.now = this.#wakeAt;
      this.settle();
    }
    return this.jumpTo(time);
  }

  /** Lets time pass with the controller down. */
  jumpTo(time) {
    this.now = at(time);
    return this;
  }

  /** Settles, and returns the writes since the last call. */
  flush() {
    return this.settle().writes.splice(0);
  }
}
