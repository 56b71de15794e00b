import { withReadyEvents } from '../../hooks/layers.ts';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { CONTROLLER_KIND, SCHEDULES_CONTROLLER } from '../../src/controllers/overrides/ending.ts';
import { isNotificationJob } from '../../src/controllers/signals/receivers.ts';
import { overrideHooks } from '../../src/simulator/overrides.ts';
import { deployment } from '../cluster/support/scaling-objects.ts';
import { API, cronResource, short, World } from '../support/world.ts';

export const WITH_EVENTS = { ...DEFAULT_SETTINGS, events: true };
/** No test sends to it. */
export const HTTP = { endpoint: 'https://hooks.example.com/x' };

export const bodyOf = (job) => {
  const { args } = job.spec.template.spec.containers[0];
  return JSON.parse(args[args.indexOf('--data-raw') + 1].replaceAll('$$', '$'));
};

/** A World that keeps each create, sync by sync. Notifications are delivered at once while `delivers` is true. */
export class SignalWorld extends World {
  creates = [];
  delivers = true;

  constructor(spec, { kind = 'CronResource', ...options } = {}) {
    const parent =
      kind.endsWith('Scaling') || kind === 'ResourceOverride'
        ? { apiVersion: API, kind, metadata: { name: 's' }, spec }
        : cronResource(spec, {}, kind);
    super(parent, { settings: WITH_EVENTS, ...options });
    this.cluster.watch(({ before, after }) => {
      if (before || !after) return;
      this.creates.push(after);
      if (this.delivers && isNotificationJob(after)) this.simulation.at(this.simulation.now + 1, () => this.end(after));
    });
  }

  end(job, type = 'Complete') {
    const live = this.cluster.get(job);
    this.cluster.updateStatus({ ...live, status: { conditions: [{ type, status: 'True' }] } });
  }

  /** A `!` marks a Warning. */
  get told() {
    const events = this.creates.filter(({ kind }) => kind === 'Event');
    return events.map((one) => `${short(one.firstTimestamp)} ${one.reason}${one.type === 'Warning' ? '!' : ''}`);
  }

  get notificationJobs() {
    return this.creates.filter(isNotificationJob);
  }

  get sent() {
    return this.notificationJobs.map((job) => `${short(job.metadata.creationTimestamp)} ${bodyOf(job).event}`);
  }

  async finishRun(succeeded) {
    const job = this.creates.findLast((one) => one.kind === 'Job' && !isNotificationJob(one));
    await this.finish(job, succeeded);
  }

  /** Shows each sync of the parent to the hook twice, the second time from the same stale parent. */
  repeatSyncs() {
    const { cluster, simulation } = this;
    const lost = new Set();
    const verbs = ['get', 'create', 'update', 'delete'].map((verb) => [verb, (object) => cluster[verb](object)]);
    const updateStatus = (object) => {
      const { resourceVersion } = object.metadata;
      if (lost.has(resourceVersion)) return cluster.updateStatus(object);
      lost.add(resourceVersion);
      throw new Error('the write was lost');
    };
    simulation.writer = { ...Object.fromEntries(verbs), updateStatus };
    return this;
  }
}

/** With the override controller, which can be stopped, and a Deployment `web` in each of the namespaces. */
export class ScalingWorld extends SignalWorld {
  overrides;

  constructor(
    spec,
    { kind = 'ScheduledScaling', namespaces = ['default'], from = '12:00', targetKinds = DEFAULT_TARGET_KINDS } = {},
  ) {
    const overrides = { areDown: false };
    const whileUp = (answer) => (observation) => {
      if (!overrides.areDown) return answer(observation);
      // A call that fails changes nothing, and Metacontroller tries it again.
      return { status: observation.parent.status ?? {}, children: [], decisions: [], wakeAt: observation.now + 60_000 };
    };
    const moreHooks = (cluster) =>
      overrideHooks(cluster, targetKinds)
        .map(withReadyEvents)
        .map((hook) => ({ ...hook, sync: whileUp(hook.sync), finalize: whileUp(hook.finalize) }));
    super(spec, { kind, from, moreHooks, otherKinds: targetKinds });
    this.overrides = overrides;
    // Without this object, the override controller assumes an uninstall and waits for no Pods.
    this.cluster.create({
      apiVersion: CONTROLLER_KIND.apiVersion,
      kind: CONTROLLER_KIND.kind,
      metadata: { name: SCHEDULES_CONTROLLER },
    });
    for (const name of namespaces) {
      this.simulation.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
      this.simulation.apply(deployment('web', { namespace: name }));
    }
  }

  replicas(namespace = 'default') {
    return this.cluster.get(deployment('web', { namespace })).spec.replicas;
  }

  get ready() {
    return `${this.condition().status} ${this.condition().reason}`;
  }
}

export const ENVIRONMENT = {
  kind: 'ScheduledEnvironment',
  spec: {
    template: { state: { apiVersion: 'v1', kind: 'ConfigMap', data: { a: 'b' } } },
    schedules: [
      { name: 'up', type: 'deploy', schedule: { cron: '0 8 * * *' } },
      { name: 'down', type: 'destroy', schedule: { cron: '0 20 * * *' }, optOutOptions: { allowOptOut: true } },
    ],
  },
};

export const SLEEP = {
  kind: 'ScheduledScaling',
  spec: {
    schedule: { cron: '0 20 * * *', duration: '12h' },
    targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }],
    replicas: 0,
    optOutOptions: { allowOptOut: true },
  },
};
