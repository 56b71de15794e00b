/** What is under way during the upgrade. The specs use only the fields of 0.1.0. */
import { deepEqual, equal, ok } from 'node:assert/strict';
import { type AuditEvent, type Cluster, type Json, until } from '../../cluster/support/index.ts';
import { deployment, refTo } from '../../cluster/support/scaling-objects.ts';

export const NAMESPACE = 'shop';
const TICK = 4000;

export interface Upgrade {
  /** The writes to children and targets since it began. */
  writes(): AuditEvent[];
  /** When Metacontroller was stopped, and when it called a hook again. */
  outage: { start: number; end: number };
}

export interface Case {
  name: string;
  /** Under the old release: reaches the state. */
  prepare(): Promise<unknown>;
  /** Under the new one: takes it to its end. */
  conclude(upgrade: Upgrade): Promise<unknown>;
}

const named = (apiVersion, kind) => (name, rest?) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: NAMESPACE },
  ...rest,
});
const ours = (kind, name, spec) => named('cronresource.io/v1alpha1', kind)(name, { spec });
const configMap = named('v1', 'ConfigMap');
const jobSpec = { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'app:1' }] } } };
const JOB = { apiVersion: 'batch/v1', kind: 'Job' };
const jobTemplate = { state: { ...JOB, spec: jobSpec } };
const unplaced = (object) => ({ ...object, metadata: { name: object.metadata.name } });

/** Every window lasts from `start` to `end`. */
export function casesFor({ api, finish, kubectl }: Cluster, start: number, end: number): Case[] {
  const [startTime, endTime] = [start, end].map((time) => new Date(time).toISOString());
  const window = { startTime, duration: `${(end - start) / 1000}s` };
  const patience = () => Math.max(0, end - Date.now()) + 60_000;
  const once = { scheduleType: 'ImmediatelyOnce' };

  const label = ({ kind, metadata }) => `${kind} ${metadata.name}`;
  const reaches = (object, what: string, holds: (live: Json) => unknown) =>
    until(`${label(object)} ${what}`, async () => holds(await api.get(object)), patience(), 500);
  const appears = (object) => reaches(object, 'to appear', (live) => live);
  const goes = (object) => reaches(object, 'to go', (live) => !live);
  const jobsOf = ({ metadata }) =>
    api.list(JOB, { namespace: NAMESPACE, labelSelector: `cronresource.io/parent=${metadata.name}` });
  const unfinishedJobOf = (parent) =>
    until(`a Job of ${label(parent)}`, async () => (await jobsOf(parent)).find(({ status }) => !status.succeeded));
  const succeeds = (parent, runs: number) =>
    reaches(parent, `to have ${runs} successes`, ({ status }) => status.counts.succeeded === runs);
  const writesTo = (writes: AuditEvent[], name: RegExp) =>
    writes.filter(({ objectRef }) => name.test(objectRef.name) && !objectRef.subresource);
  const verbsOn = (writes: AuditEvent[], name: RegExp) => writesTo(writes, name).map(({ verb }) => verb);
  const isAfterEnd = ({ requestReceivedTimestamp }: AuditEvent) => Date.parse(requestReceivedTimestamp) >= end;

  const ticking = ours('CronResource', 'tick', {
    schedule: { repeatInterval: `${TICK / 1000}s`, endTime },
    concurrencyPolicy: 'Allow',
    template: jobTemplate,
  });
  const cutShort: string[] = [];
  const long = ours('CronResource', 'long', { schedule: once, template: jobTemplate });
  const spent = ours('CronResource', 'spent', { schedule: once, retention: { ttl: '1s' }, template: jobTemplate });
  const runNow = (value) => api.patch(spent, { metadata: { annotations: { 'cronresource.io/run-now': value } } });
  const open = ours('CronResource', 'open', { schedule: window, template: { state: unplaced(configMap('door')) } });
  const lab = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'lab' } };

  const settings = configMap('held-settings', { data: { release: '${vars.release}' } });
  const site = deployment('held-site', { namespace: NAMESPACE });
  site.spec.template.metadata.labels.release = 'v${vars.release}';
  const held = ours('ScheduledEnvironment', 'held', {
    variables: [{ name: 'release', value: '1' }],
    template: { resources: [settings, site, named('batch/v1', 'Job')('held-seed', { spec: jobSpec })].map(unplaced) },
  });
  const freeze = ours('MaintenanceWindow', 'freeze', {
    schedule: { scheduleType: 'Once', startTime: '2099-01-01', scheduleWindow: '1h' },
  });
  const revisionsOf = ({ status }) => [status.appliedRevision, status.pendingRevision];
  let revisions: string[];

  const tasks = ['first', 'second', 'third'].map((name) => ({ name, job: jobSpec }));
  const chores = ours('ScheduledEnvironment', 'chores', {
    schedules: [{ name: 'all', type: 'workflows', schedule: once, workflows: { tasks } }],
  });

  const web = deployment('web', { namespace: NAMESPACE });
  const deploy = (object) => kubectl(['apply', '--server-side', '-f', '-'], { input: JSON.stringify(object) });
  const night = ours('ScheduledScaling', 'night', { schedule: window, targetRefs: [refTo(web)], replicas: 0 });

  const excused = ours('CronResource', 'excused', {
    schedule: { startTime, duration: '1h' },
    optOutOptions: { allowOptOut: true, maxAllowedTimes: 1 },
    template: { state: unplaced(configMap('excused')) },
  });
  const optOut = ours('ScheduleOptOut', 'a-while', {
    targetRef: { kind: 'CronResource', name: 'excused' },
    ...window,
  });

  return [
    {
      name: `a run every ${TICK / 1000} s makes no Job twice, and misses a slot only while Metacontroller is stopped`,
      async prepare() {
        await api.watch(JOB, { labelSelector: 'cronresource.io/parent=tick' }, (event, job) => {
          if (event === 'DELETED' && !job.status.succeeded && Date.now() < end) cutShort.push(job.metadata.name);
          // Those that would outlast `endTime` are left to it.
          if (event === 'ADDED' && Date.now() < end - 3 * TICK) {
            setTimeout(() => finish(job).catch(console.error), TICK * 1.5).unref();
          }
        });
        await api.create(ticking);
        await reaches(ticking, 'to succeed', ({ status }) => status?.counts?.succeeded);
      },
      async conclude({ writes, outage }) {
        await reaches(ticking, 'to complete', ({ status }) => status.phase === 'Completed');
        await until('its Jobs to go', async () => (await jobsOf(ticking)).length === 0);
        const slots = writesTo(writes(), /^tick-/)
          .filter(({ verb }) => verb === 'create')
          .map(({ requestObject }) => Date.parse(requestObject.metadata.annotations['cronresource.io/scheduled-time']));
        equal(new Set(slots).size, slots.length);
        const due: number[] = [];
        for (let slot = slots[0]; slot < end; slot += TICK) due.push(slot);
        const absent = due.filter((slot) => !slots.includes(slot));
        const inOutage = absent.filter((slot) => slot >= outage.start - TICK && slot <= outage.end);
        deepEqual(absent, inOutage);
        const { counts } = (await api.get(ticking)).status;
        deepEqual([counts.lost ?? 0, counts.skipped ?? 0, counts.missed > 0], [0, 0, absent.length > 0]);
        deepEqual(cutShort, []);
      },
    },
    {
      name: 'a Job under way goes on, and its success is recorded',
      async prepare() {
        await api.create(long);
        await reaches(long, 'to be active', ({ status }) => status?.phase === 'Active');
      },
      async conclude({ writes }) {
        await finish(await unfinishedJobOf(long));
        await succeeds(long, 1);
        deepEqual(verbsOn(writes(), /^long-/), []);
      },
    },
    {
      name: 'ImmediatelyOnce and run-now, whose Jobs are gone, stay spent',
      async prepare() {
        await api.create(spent);
        await finish(await unfinishedJobOf(spent));
        await succeeds(spent, 1);
        await runNow('first');
        await finish(await unfinishedJobOf(spent));
        await succeeds(spent, 2);
        await until('its Jobs to go', async () => (await jobsOf(spent)).length === 0);
      },
      async conclude({ writes }) {
        deepEqual(verbsOn(writes(), /^spent-/), []);
        await runNow('second');
        await finish(await unfinishedJobOf(spent));
        await succeeds(spent, 3);
      },
    },
    {
      name: 'the objects of open windows stay until their end, and then go',
      async prepare() {
        await api.create(open);
        await api.create(ours('ClusterCronResource', 'lab', { schedule: window, template: { state: lab } }));
        await Promise.all([configMap('door'), lab].map(appears));
      },
      async conclude({ writes }) {
        await Promise.all([configMap('door'), lab].map(goes));
        for (const name of [/^door$/, /^lab$/]) {
          const [first, ...rest] = writesTo(writes(), name);
          ok(isAfterEnd(first));
          deepEqual(new Set([first, ...rest].map(({ verb }) => verb)), new Set(['delete']));
        }
      },
    },
    {
      name: 'a held revision is held, heals, and gives way when the gate opens',
      async prepare() {
        await api.create(held);
        await finish(await unfinishedJobOf(held));
        await reaches(held, 'to be deployed', ({ status }) => status?.phase === 'Deployed');
        await api.create(freeze);
        await reaches(held, 'to be frozen', ({ status }) => !status.gate.open);
        await api.patch(held, { spec: { variables: [{ name: 'release', value: '2' }] } });
        await reaches(held, 'to hold a change', ({ status }) => status.pendingRevision);
        revisions = revisionsOf(await api.get(held));
      },
      async conclude({ writes }) {
        deepEqual(revisionsOf(await api.get(held)), revisions);
        deepEqual(verbsOn(writes(), /^held/), []);
        await api.delete(settings);
        equal((await appears(settings)).data.release, '1');
        await api.patch(freeze, { spec: { schedule: { startTime: new Date(Date.now() - 60_000).toISOString() } } });
        await reaches(settings, 'to roll out', ({ data }) => data.release === '2');
        await reaches(site, 'to roll out', ({ spec }) => spec.template.metadata.labels.release === 'v2');
        await reaches(held, 'to hold the new revision', ({ status }) => status.appliedRevision === revisions[1]);
        deepEqual(verbsOn(writes(), /^held-(site|seed)/), ['update']);
      },
    },
    {
      name: 'a workflow goes on with its third task',
      async prepare() {
        await api.create(chores);
        await finish(await unfinishedJobOf(chores));
        await unfinishedJobOf(chores);
      },
      async conclude({ writes }) {
        deepEqual(verbsOn(writes(), /^chores-/), []);
        await finish(await unfinishedJobOf(chores));
        await finish(await unfinishedJobOf(chores));
        await reaches(chores, 'to succeed', ({ status }) => status.schedules[0].run.outcome === 'Succeeded');
        deepEqual(verbsOn(writes(), /^chores-/), ['create']);
      },
    },
    {
      name: 'a sleeping Deployment sleeps until the morning, and wakes with no trace',
      async prepare() {
        await deploy(web);
        await api.create(night);
        await reaches(web, 'to sleep', ({ spec }) => spec.replicas === 0);
      },
      async conclude({ writes }) {
        await reaches(web, 'to wake', ({ spec, metadata }) => spec.replicas === 3 && !metadata.labels);
        await until('the override to go', async () => !(await kubectl(['get', 'resourceoverrides', '-A', '-o=name'])));
        const early = writesTo(writes(), /^web$/).filter((write) => !isAfterEnd(write));
        deepEqual(
          early.filter(({ responseObject }) => responseObject.spec.replicas !== 0),
          [],
        );
        deepEqual(
          verbsOn(writes(), /^night-/).filter((verb) => verb === 'create'),
          [],
        );
        equal((await api.get(web)).metadata.annotations, undefined);
        // A conflict, unless the field has its manager again.
        await deploy({ ...web, spec: { ...web.spec, replicas: 4 } });
      },
    },
    {
      name: 'an opt-out holds until its end',
      async prepare() {
        await api.create(excused);
        await appears(configMap('excused'));
        await api.create(optOut);
        await goes(configMap('excused'));
      },
      async conclude({ writes }) {
        await appears(configMap('excused'));
        await reaches(optOut, 'to expire', ({ status }) => status?.state === 'Expired');
        deepEqual(writesTo(writes(), /^excused$/).map(isAfterEnd), [true]);
      },
    },
  ];
}
