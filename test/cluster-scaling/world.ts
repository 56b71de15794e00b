import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { overrideHooks } from '../../src/simulator/overrides.ts';
import { deployment } from '../cluster/support/scaling-objects.ts';
import { API, short, World } from '../support/world.ts';

export const OFFICE_HOURS = {
  when: 'Outside',
  schedule: { cron: '0 7 * * 1-5', until: '0 19 * * *' },
  replicas: 0,
  targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} }],
  optOutOptions: { allowOptOut: true },
};

export const namespace = (name, labels = { env: 'dev' }, zone?) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels, annotations: zone && { 'cronresource.io/time-zone': zone } },
});

export const holidays = (dates) => ({
  apiVersion: API,
  kind: 'HolidayCalendar',
  metadata: { name: 'days-off' },
  spec: { dates },
});

/** A scaling of either kind, with the override controller, and a Deployment of three replicas in each namespace. */
export class SleepWorld extends World {
  constructor(kind, spec, namespaces, from = '12:00', others = [], settings = DEFAULT_SETTINGS) {
    const moreHooks = (cluster) => overrideHooks(cluster, DEFAULT_TARGET_KINDS);
    super({ apiVersion: API, kind, metadata: { name: 'office' }, spec }, { from, moreHooks, settings });
    for (const each of namespaces) this.add(each);
    for (const each of others) this.simulation.apply(each);
  }

  add(object) {
    this.simulation.apply(object);
    this.simulation.apply(deployment('web', { namespace: object.metadata.name }));
  }

  /** `19:00 0, Tue 07:00 3`: when the Deployment of a namespace was scaled, and to what. */
  sizes(name = 'default') {
    return this.events
      .filter(({ kind, namespace, changes }) => kind === 'Deployment' && namespace === name && changes)
      .map(({ time, changes }) => `${short(time)} ${changes[0].to}`)
      .join(', ');
  }

  get homes() {
    return this.children.map(({ metadata }) => metadata.namespace).sort();
  }
}

export const policyWorld = (spec, namespaces, from?, others?) =>
  new SleepWorld(
    'ClusterScheduledScaling',
    { namespaceSelector: { matchLabels: { env: 'dev' } }, ...OFFICE_HOURS, ...spec },
    namespaces,
    from,
    others,
  );
