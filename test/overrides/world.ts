import { resourceOverrideHook } from '../../hooks/resource-override.ts';
import { selectsLabels } from '../../src/api/label-selector.ts';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { ApiError } from '../../src/kube/api-error.ts';
import { applyMergePatch } from '../../src/kube/merge-patch.ts';

export const START = Date.parse('2027-03-05T10:00:00Z');
export const SCALED_OBJECT = {
  apiVersion: 'keda.sh/v1alpha1',
  kind: 'ScaledObject',
  plural: 'scaledobjects',
  namespaced: true,
};
const kind = (apiVersion, name) => ({ apiVersion, kind: name, plural: `${name.toLowerCase()}s`, namespaced: true });
export const KINDS = [
  ...DEFAULT_TARGET_KINDS,
  SCALED_OBJECT,
  kind('apps/v1', 'DaemonSet'),
  kind('apps/v1', 'ReplicaSet'),
  kind('argoproj.io/v1alpha1', 'Rollout'),
  kind('example.com/v1', 'Database'),
  kind('example.com/v1', 'Booking'),
  kind('postgresql.cnpg.io/v1', 'Cluster'),
  kind('rabbitmq.com/v1beta1', 'RabbitmqCluster'),
];

const typeOf = (kind) => ({ apiVersion: KINDS.find((each) => each.kind === kind).apiVersion, kind });
export const ref = (kind, name) => ({ ...typeOf(kind), name });
export const all = (kind, matchLabels) => ({ ...typeOf(kind), labelSelector: { matchLabels } });
export const object = (kind, name, spec, metadata = {}) => ({
  ...typeOf(kind),
  metadata: { name, namespace: 'shop', ...metadata },
  spec,
});
export const pod = (resources = {}) => ({ spec: { containers: [{ name: 'app', image: 'app:1', resources }] } });
export const deployment = (name, replicas = 3, metadata = {}, resources = {}) =>
  object('Deployment', name, { replicas, template: pod(resources) }, metadata);
/** A Pod with the label `app: APP`, controlled by `owner`, which is given as `Kind/name`. */
export const podOf = (owner, app, name, metadata = {}) => {
  const [kind, ownerName] = owner.split('/');
  return {
    metadata: { name, labels: { app }, ownerReferences: [{ kind, name: ownerName, controller: true }], ...metadata },
  };
};
export const hpa = (name, workload, minReplicas = 2, maxReplicas = 10, metadata = {}) =>
  object(
    'HorizontalPodAutoscaler',
    name,
    { scaleTargetRef: ref('Deployment', workload), minReplicas, maxReplicas },
    metadata,
  );
export const conditionOf = (plan, type = 'Ready') => plan.status.conditions.find((each) => each.type === type);

const copy = (value) => JSON.parse(JSON.stringify(value));

/** An API server in memory, with one namespace, and Metacontroller's part done by hand. */
export class World {
  now = START;
  objects = new Map();
  pods = [];
  writes = [];
  /** Sees each request first, and may throw or wait. */
  before = (_verb, _kind, _name) => {};
  /** Sees each stored write before it is answered. */
  after = () => {};
  /** Defaulting and admission. */
  admit = (next) => next;
  /** What the watches have seen: by default all, and with undefined they are down. */
  seen = this.objects;
  #version = 0;

  constructor(...objects) {
    for (const each of objects) this.put(each);
    this.restart();
  }

  api = {
    listCached: ({ kind }) => this.seen && [...this.seen.values()].filter((each) => each.kind === kind),
    replicasPath: async ({ kind }) => (kind === 'Database' ? ['spec', 'cluster', 'instances'] : undefined),
    unfinishedPods: async (_namespace, selector) => {
      await this.before('list', 'Pod');
      return copy(this.pods.filter(({ metadata }) => selectsLabels(selector, metadata.labels)));
    },
    list: async ({ kind }, { label }) => {
      await this.before('list', kind);
      const found = [...this.objects.values()].filter((each) => each.kind === kind);
      return copy(found.filter(({ metadata }) => !label || metadata.labels?.[label]));
    },
    get: async ({ kind }, _namespace, name) => {
      await this.before('get', kind, name);
      return copy(this.#existing(kind, name));
    },
    patch: async ({ kind }, _namespace, name, patch, dryRun) => {
      await this.before('patch', kind, name);
      const stored = this.#existing(kind, name);
      if (patch.metadata.resourceVersion !== stored.metadata.resourceVersion) throw new ApiError(409, 'conflict');
      const next = this.admit(copy(applyMergePatch(stored, patch)));
      if (dryRun) return next;
      this.writes.push(name);
      const result = this.put(next);
      this.after();
      return result;
    },
  };

  #existing(kind, name) {
    const stored = this.objects.get(`${kind}/${name}`);
    if (!stored) throw new ApiError(404, 'not found');
    return stored;
  }

  restart(timing?) {
    this.hook = resourceOverrideHook(this.api, KINDS, timing);
  }

  put(next) {
    const stored = copy(applyMergePatch(next, { metadata: { resourceVersion: String(++this.#version) } }));
    this.objects.set(`${stored.kind}/${stored.metadata.name}`, stored);
    return copy(stored);
  }

  /** Without its `resourceVersion`, to compare with how it began. */
  get(name, kind = 'Deployment') {
    return applyMergePatch(this.#existing(kind, name), { metadata: { resourceVersion: null } });
  }

  replicas(name = 'web') {
    return this.get(name).spec.replicas;
  }

  edit(name, patch, kind = 'Deployment') {
    this.put(applyMergePatch(this.#existing(kind, name), patch));
  }

  /** Creates an override a second after the last thing that happened, or replaces its spec. */
  override(name, spec) {
    this.now += 1000;
    const { metadata, status } = this.objects.get(`ResourceOverride/${name}`) ?? {
      metadata: {
        name,
        namespace: 'shop',
        uid: `uid-${this.#version}`,
        creationTimestamp: this.#time(),
        generation: 0,
      },
    };
    const type = { apiVersion: 'cronresource.io/v1alpha1', kind: 'ResourceOverride' };
    return this.put({ ...type, metadata: { ...metadata, generation: metadata.generation + 1 }, spec, status });
  }

  delete(name) {
    const generation = this.#existing('ResourceOverride', name).metadata.generation + 1;
    this.edit(name, { metadata: { deletionTimestamp: this.#time(), generation } }, 'ResourceOverride');
  }

  #time() {
    return new Date(this.now).toISOString();
  }

  /** A sync whose answer is lost, as when Metacontroller is killed: the targets are written, and the status is not. */
  callHook(name, related = []) {
    const parent = copy(this.#existing('ResourceOverride', name));
    return this.hook[parent.metadata.deletionTimestamp ? 'finalize' : 'sync']({ parent, related, now: this.now });
  }

  async sync(name, related = []) {
    const plan = await this.callHook(name, related);
    if (plan.finalized) this.objects.delete(`ResourceOverride/${name}`);
    else this.put({ ...this.#existing('ResourceOverride', name), status: plan.status });
    return plan;
  }

  start(name, spec) {
    this.override(name, spec);
    return this.sync(name);
  }

  end(name) {
    this.delete(name);
    return this.sync(name);
  }
}
