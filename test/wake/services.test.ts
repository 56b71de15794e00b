import { describe, expect, test } from 'vitest';
import { compileScaling } from '../../src/controllers/scaling/rules.ts';
import { deployment, ingress, override, pagesWith, route, schedule, service, slice } from './world.ts';

const LEAVING = { deletionTimestamp: '2027-03-01T22:00:00Z' };
const names = (changes) => pagesWith(changes).map(({ name }) => name);

describe('a Service leads to the page', () => {
  test.for(
    Object.entries({
      'while its workload is asleep': {},
      'through an Ingress that names the port': { ingress: ingress('web', { name: 'main' }) },
      'through an HTTPRoute': { ingress: route({ name: 'web', port: 80 }) },
      'if it is annotated': { ingress: null, service: service('web', {}, ' True') },
      'if it is annotated, and an operator runs its Pods': { deployment: null, service: service('web', {}, 'true') },
      'while its Pods start': {
        override: override('night', ['web'], LEAVING),
        deployment: deployment('web', 2),
        slice: slice({ ready: false }),
      },
      'beside the slice of another replica': { slice: slice({ ready: true }, 'wake.cronresource.io') },
      'if another override only limits the workload': {
        other: override('limit'),
        deployment: deployment('web', 0, { night: { replicas: 0 }, limit: { maxReplicas: 1 } }),
      },
    }),
  )('%s', ([, changes]) => expect(names(changes)).toEqual(['web']));
});

describe('a Service does not lead to the page', () => {
  test.for(
    Object.entries({
      'once one of its Pods is ready': { override: override('night', ['web'], LEAVING), slice: slice({ ready: true }) },
      'if an endpoint does not say whether it is ready': { slice: slice({}) },
      'without an override': { override: null },
      'without wakeOnVisit': { schedule: schedule('night', { wakeOnVisit: undefined }) },
      'if the override is not of that schedule': { override: override('by-hand') },
      'if its workload is not a target': { override: override('night', ['worker']) },
      'if its workload has replicas, and is broken': { deployment: deployment('web', 1) },
      'if nothing routes to it': { ingress: null },
      'if the Ingress leads to another port': { ingress: ingress('web', { number: 81 }) },
      'if the route is for another namespace': { ingress: route({ name: 'web', namespace: 'other', port: 80 }) },
      'if the route is for another kind': { ingress: route({ name: 'web', group: 'a.io', kind: 'Bucket', port: 80 }) },
      'if it is annotated with false': { service: service('web', {}, 'false') },
      'if it is headless': { service: service('web', { clusterIP: 'None' }) },
      'if it has no selector': { service: service('web', { selector: undefined }) },
      'if it has only addresses of the other family': { service: service('web', { ipFamilies: ['IPv6'] }) },
      'if an override without a page also stops the workload': {
        other: override('by-hand'),
        deployment: deployment('web', 0, { night: { replicas: 0 }, 'by-hand': { replicas: 0 } }),
      },
    }),
  )('%s', ([, changes]) => expect(names(changes)).toEqual([]));
});

test.for([
  [[{ port: 3000 }], [3000]],
  [[{ port: 443, targetPort: 8080 }], [443]],
  [
    [
      { port: 80, name: 'http' },
      { port: 9090, name: 'metrics' },
      { port: 5432, name: 'sql' },
    ],
    [80],
  ],
  [[{ port: 81, name: 'grpc-web', appProtocol: 'http' }], [81]],
  [[{ port: 5432 }], []],
  [[{ port: 9200, name: 'http' }], []],
  [[{ port: 80, targetPort: 6379 }], []],
  [[{ port: 7000, targetPort: 'mysql' }], []],
  [[{ port: 7000, name: 'redis-replica' }], []],
  [[{ port: 7000, appProtocol: 'kubernetes.io/h2c' }], []],
  [[{ port: 443 }], []],
  [[{ port: 80, protocol: 'UDP' }], []],
])('of the ports %j of an annotated Service, %j lead to the page', ([ports, wanted]) => {
  const pages = pagesWith({ ingress: null, service: service('web', { ports }, 'true') });
  expect(pages.flatMap((page) => page.ports.map(({ port }) => port))).toEqual(wanted);
});

test("an Ingress does not put the page on a database's port", () => {
  const changes = { service: service('web', { ports: [{ port: 5432 }] }), ingress: ingress('web', { number: 5432 }) };
  expect(names(changes)).toEqual([]);
});

test('a namespace gets at most 100 pages', () => {
  const services = Array.from({ length: 150 }, (_, n) => service(`s${n}`, { selector: { team: 'shop' } }, 'true'));
  expect(names({ ...services })).toHaveLength(100);
});

test.for([
  [{ optOutOptions: undefined }, 'spec.wakeOnVisit: needs optOutOptions.allowOptOut: true'],
  [{ optOutOptions: { allowOptOut: true, maxAllowedDuration: '1h' } }, 'spec.wakeOnVisit.duration: is over'],
])('a schedule that would refuse every press is invalid: %j', ([spec, message]) => {
  expect(() => compileScaling(schedule('night', spec))).toThrow(message);
});
