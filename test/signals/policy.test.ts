import { describe, expect, it } from 'vitest';
import { parseDocuments } from '../../src/documents/read.ts';
import { inspect } from '../../src/inspect/inspect.ts';
import { OFFICE_HOURS } from '../cluster-scaling/world.ts';
import { API, optOut } from '../support/world.ts';
import { bodyOf, HTTP, ScalingWorld } from './world.ts';

const notify = [{ on: ['EndingSoon'], before: '15m', http: HTTP }];

const policy = (notify, namespaces = ['a', 'b']) =>
  new ScalingWorld(
    { namespaceSelector: {}, excludeNamespaces: ['default'], ...OFFICE_HOURS, notify },
    { kind: 'ClusterScheduledScaling', namespaces },
  );
const FROM_SECRET = { endpointFrom: { secretKeyRef: { name: 'slack', key: 'url' } } };
const TROUBLE = [{ on: ['Failed', 'Recovered'], http: HTTP }];
const many = Array.from({ length: 30 }, (_, index) => `team-${index + 10}`);
const homes = (w) => w.notificationJobs.map(({ metadata }) => metadata.namespace);

it("has each copy send with its own namespace's Secret", async () => {
  const w = await policy([{ on: 'EndingSoon', http: FROM_SECRET }]).until('20:00');
  expect([w.sent, homes(w).sort()]).toEqual([
    ['18:45 EndingSoon', '18:45 EndingSoon'],
    ['a', 'b'],
  ]);
  expect([w.ready, w.replicas('a'), w.condition('Notified')]).toEqual(['True InForce', 0, undefined]);
});

describe.each([
  ['as syncs come', (w) => w],
  ['with every status write lost once', (w) => w.repeatSyncs()],
])('%s', (_, disturb) => {
  it.each([
    ['URL', { endpoint: 'https://hooks.example.com/s3cr3t' }],
    ['header', { ...FROM_SECRET, headers: [{ name: 'Authorization', value: 's3cr3t' }] }],
  ])("sends for its copies, and writes an inline %s into no team's namespace", async (_, http) => {
    const w = disturb(policy([{ on: 'EndingSoon', http }]));
    const holders = new Set();
    w.cluster.watch(
      ({ after }) => JSON.stringify(after ?? '').includes('s3cr3t') && holders.add(after.metadata.namespace),
    );
    await w.until('Tue 20:00');
    expect([...holders]).toEqual([undefined, 'cronresource-system']);
    expect(w.notificationJobs.map((job) => bodyOf(job).text).sort()).toEqual(
      [
        ['a', 'Mon 2027-03-01'],
        ['a', 'Tue 2027-03-02'],
        ['b', 'Mon 2027-03-01'],
        ['b', 'Tue 2027-03-02'],
      ].map(
        ([team, day]) =>
          `EndingSoon: ScheduledScaling ${team}/s: its targets go to sleep at ${day} 19:00 (UTC). To postpone that, run \`cronresource wake scheduledscaling/s -n ${team} --for 2h\``,
      ),
    );
    expect([w.condition('Notified').reason, w.status.forwarded, w.replicas('a')]).toEqual(['Sent', undefined, 0]);
  });
});

it('sends from the namespace that an item names, with the requester of an opt-out', async () => {
  const w = await policy([{ on: 'OptOutRequested', namespace: 'ops', http: FROM_SECRET }]).until('20:00');
  const spec = { targetRef: { kind: 'ScheduledScaling', name: 's' }, duration: '1h', requester: 'ann' };
  await w.apply(optOut('late', spec, { metadata: { name: 'late', namespace: 'b' } }));
  expect(homes(await w.until('20:10'))).toEqual(['ops']);
  expect(bodyOf(w.notificationJobs[0])).toMatchObject({ namespace: 'b', message: expect.stringContaining('by ann') });
});

it('warns every namespace with one Secret, which the policy reads in its own namespace', async () => {
  const w = await policy([{ on: 'EndingSoon', namespace: 'ops', http: FROM_SECRET }]).until('20:00');
  expect([homes(w), w.notificationJobs.map((job) => bodyOf(job).namespace)]).toEqual([
    ['ops', 'ops'],
    ['a', 'b'],
  ]);
});

it('sends one Failed and one Recovered for an outage that hits many namespaces', async () => {
  const w = await policy(TROUBLE, many).until('Tue 06:00');
  w.overrides.areDown = true;
  await w.until('Tue 07:02');
  expect([w.ready, w.status.namespaces.inTrouble]).toEqual(['False OverrideNotRestored', 30]);
  w.overrides.areDown = false;
  await w.until('Tue 08:00');
  expect(w.notificationJobs.map((job) => bodyOf(job).event)).toEqual(['Failed', 'Recovered']);
  expect([w.sent[0], w.ready]).toEqual(['Tue 07:01:30 Failed', 'True InForce']);
  expect(bodyOf(w.notificationJobs[0]).message).toMatch(
    /^in team-10, .* and 25 more\. In team-10: .*not been put back/,
  );
});

it('reports trouble that no copy knows of', async () => {
  const w = await policy(TROUBLE).until('13:00');
  await w.edit({ schedule: { cron: 'never', duration: '1h' } });
  expect([(await w.until('14:00')).sent, w.told]).toEqual([['13:00 Failed'], ['13:00 NotReady!']]);
});

it.each([
  ['ScheduledScaling', {}],
  ['ClusterScheduledScaling', { namespaceSelector: {} }],
])('validates a %s that has notify', (kind, more) => {
  const object = { apiVersion: API, kind, metadata: { name: 'office' }, spec: { ...OFFICE_HOURS, ...more, notify } };
  const documents = parseDocuments(JSON.stringify(object), 'file');
  expect(inspect(documents, { now: Date.parse('2027-03-01T00:00:00Z'), namespace: 'default' }).findings).toEqual([]);
});
