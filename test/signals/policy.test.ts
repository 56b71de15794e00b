import { expect, it } from 'vitest';
import { parseDocuments } from '../../src/cli/documents.ts';
import { inspect } from '../../src/cli/inspect/inspect.ts';
import { namespace, OFFICE_HOURS, policyWorld } from '../cluster-scaling/world.ts';
import { API, short } from '../support/world.ts';
import { HTTP } from './world.ts';

const notify = [{ on: ['EndingSoon'], before: '15m', http: HTTP }];

it('has each namespace of a ClusterScheduledScaling tell of its own night', async () => {
  const world = await policyWorld({ notify }, [namespace('a'), namespace('b')]).until('20:00');
  expect(world.condition()).toMatchObject({ status: 'True', reason: 'InForce' });
  const jobs = world.events.filter(({ kind, action }) => kind === 'Job' && action === 'create');
  expect(jobs.map(({ namespace, time }) => `${namespace} ${short(time)}`).sort()).toEqual(['a 18:45', 'b 18:45']);
  expect([world.sizes('a'), world.sizes('b')]).toEqual(['19:00 0', '19:00 0']);
});

it.each([
  ['ScheduledScaling', {}],
  ['ClusterScheduledScaling', { namespaceSelector: {} }],
])('validates a %s that has notify', (kind, more) => {
  const object = { apiVersion: API, kind, metadata: { name: 'office' }, spec: { ...OFFICE_HOURS, ...more, notify } };
  const documents = parseDocuments(JSON.stringify(object), 'file');
  expect(inspect(documents, { now: Date.parse('2027-03-01T00:00:00Z'), namespace: 'default' }).findings).toEqual([]);
});
