/** A namespace with a sleeping web application, as the API server would list it. */
import { resolveOptOuts } from '../../src/controllers/opt-outs/opt-outs.ts';
import { compileOptOutPolicy } from '../../src/controllers/opt-outs/policy.ts';
import { compileScaling } from '../../src/controllers/scaling/rules.ts';
import { sleepingServices } from '../../src/controllers/wake/sleeping-services.ts';
import { joinFacts, WATCHED_KINDS } from '../../src/controllers/wake/watched.ts';
import { formatTime } from '../../src/time/instants.ts';

export const EVENING = Date.parse('2027-03-01T19:00:00Z');
export const MORNING = Date.parse('2027-03-02T07:00:00Z');

const object = (apiVersion, kind, name, body, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'shop', uid: `${kind}-${name}`, creationTimestamp: formatTime(EVENING), ...metadata },
  ...body,
});
const OURS = 'cronresource.io/v1alpha1';

export const schedule = (name = 'night', spec = {}, endTime = MORNING) =>
  object(OURS, 'ScheduledScaling', name, {
    spec: {
      schedule: { cron: '0 19 * * *', duration: '12h' },
      targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} }],
      replicas: 0,
      wakeOnVisit: { duration: '2h' },
      optOutOptions: { allowOptOut: true },
      ...spec,
    },
    status: { active: [{ endTime: formatTime(endTime) }] },
  });

export const override = (of = 'night', targets = ['web'], metadata = {}) =>
  object(
    OURS,
    'ResourceOverride',
    of,
    { status: { tracked: targets.map((name) => ({ target: `Deployment.apps/${name}` })) } },
    { ownerReferences: [{ uid: `ScheduledScaling-${of}`, controller: true }], ...metadata },
  );

export function deployment(name = 'web', replicas = 0, holders = {}) {
  const record = {
    kind: 'Deployment',
    holders: Object.entries(holders).map(([name, effect]) => ({ name, uid: `ResourceOverride-${name}`, effect })),
    fields: [],
    asked: '',
  };
  const annotations = { 'cronresource.io/override-record': JSON.stringify(record) };
  const spec = { replicas, template: { metadata: { labels: { app: name, team: 'shop' } } } };
  return object('apps/v1', 'Deployment', name, { spec }, { annotations });
}

export const service = (name = 'web', spec = {}, annotation?) =>
  object(
    'v1',
    'Service',
    name,
    { spec: { selector: { app: name }, ports: [{ name: 'main', port: 80 }], ipFamilies: ['IPv4'], ...spec } },
    { annotations: annotation && { 'cronresource.io/wake-page': annotation } },
  );

export const ingress = (name = 'web', port: object = { number: 80 }) =>
  object('networking.k8s.io/v1', 'Ingress', name, {
    spec: { rules: [{ host: 'a.example' }, { http: { paths: [{ backend: { service: { name, port } } }] } }] },
  });

export const route = (backendRef) =>
  object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', { spec: { rules: [{}, { backendRefs: [backendRef] }] } });

export const slice = (conditions, manager = 'endpointslice-controller.k8s.io') =>
  object(
    'discovery.k8s.io/v1',
    'EndpointSlice',
    'web-abcde',
    { endpoints: conditions && [{ addresses: ['192.0.2.1'], conditions }] },
    { labels: { 'kubernetes.io/service-name': 'web', 'endpointslice.kubernetes.io/managed-by': manager } },
  );

export const asleep = () => ({
  schedule: schedule(),
  override: override(),
  deployment: deployment(),
  service: service(),
  ingress: ingress(),
  slice: slice(null),
});

/** The Services that lead to the page. `changes` replaces objects of `asleep()`, removes them or adds others. */
export function pagesWith(changes = {}) {
  const objects = Object.values({ ...asleep(), ...changes }).filter(Boolean);
  const facts = objects.map((each) => WATCHED_KINDS.find(({ kind }) => kind.kind === each.kind).factsOf(each));
  return sleepingServices(joinFacts(facts), 'IPv4');
}

/** An opt-out as the API server stores it. */
export const stored = (optOut, time, status?) => ({
  ...object(
    OURS,
    optOut.kind,
    optOut.metadata.name,
    { spec: optOut.spec, status },
    { creationTimestamp: formatTime(time) },
  ),
});

/** The schedule after its own controller has reviewed the opt-outs. */
export function reviewed(parent, optOuts, now) {
  const target = {
    policy: compileOptOutPolicy(parent.spec.optOutOptions, ''),
    calendar: compileScaling(parent).calendar,
  };
  return { ...parent, status: { ...parent.status, ...resolveOptOuts(parent, optOuts, () => target, now).status } };
}
