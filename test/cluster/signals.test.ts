import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { attempt, SpecError } from '../../src/api/problems.ts';
import { parseCronFields } from '../../src/time/cron-fields.ts';
import { parseDateRange } from '../../src/time/dates.ts';
import { type Cluster, sleep, startCluster, until } from './support/index.ts';

const API = 'cronresource.io/v1alpha1';
const namespace = 'shop';
const POD = { restartPolicy: 'Never', containers: [{ name: 'main', image: 'busybox' }] };
const JOB = { apiVersion: 'batch/v1', kind: 'Job', spec: { template: { spec: POD } } };
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
const NOW = { scheduleType: 'ImmediatelyOnce' };
const YEARLY = { cron: '0 0 1 1 *', duration: '367d' };
const run = promisify(execFile);

let cluster: Cluster;
const ours = (kind, name, spec) => ({
  apiVersion: API,
  kind,
  metadata: { name, namespace: kind.startsWith('Cluster') ? undefined : namespace },
  spec,
});
const kubectl = (words, as?) => cluster.kubectl(['-n', namespace, ...words.split(' ')], { as });
const create = (object, as?, ...flags) =>
  cluster.kubectl(['create', '-f', '-', ...flags], { as, input: JSON.stringify(object) });
const statusOf = async (object) => (await cluster.api.get(object)).status;
const jobs = (labelSelector) => cluster.api.list(JOB, { namespace, labelSelector });

async function grant(user, ...roles) {
  for (const role of roles) await kubectl(`create rolebinding ${user}-${role} --clusterrole=${role} --user=${user}`);
  await until(`the rights of ${user}`, () => kubectl('auth can-i get cronresources', user));
}

beforeAll(async () => {
  // Metacontroller has the narrow role alone.
  cluster = await startCluster({ metacontroller: false });
  await cluster.kubectl(['delete', 'clusterrolebinding', 'metacontroller']);
  await kubectl(
    'create clusterrolebinding metacontroller --clusterrole=cronresource-metacontroller --serviceaccount=metacontroller:metacontroller',
  );
  await Promise.all([cluster.metacontroller.start(), cluster.namespace(namespace)]);
});
afterAll(() => cluster?.stop());

describe.concurrent('Events', () => {
  test.each(['CronResource', 'ClusterCronResource'])(
    'of a %s are in describe once each, and its outcome in get',
    async (kind) => {
      const name = kind.toLowerCase();
      await create(ours(kind, name, { schedule: NOW, template: { state: { ...JOB, metadata: { namespace } } } }));
      await cluster.finish(
        await until('the Job', async () => (await jobs(`cronresource.io/parent=${name}`))[0]),
        'Failed',
      );
      await until('the outcome', async () => /OUTCOME.*\n.* Failed /.test(await kubectl(`get ${kind} ${name}`)));
      await sleep(500);
      const lines = [
        ...(await kubectl(`describe ${kind} ${name}`)).matchAll(/^ +(Normal|Warning) +(\w+) +\S+ +cronresource /gm),
      ];
      expect(lines.map(([, type, reason]) => `${type} ${reason}`).sort()).toEqual(['Normal Started', 'Warning Failed']);
    },
  );
});

describe('an opt-out', () => {
  const optOut = (name, spec) =>
    ours('ScheduleOptOut', name, { targetRef: { kind: 'CronResource', name: 'booked' }, duration: '1h', ...spec });
  const decide = (name, approval, as) =>
    kubectl(
      `patch optout ${name} --subresource=status --type=merge -p ${JSON.stringify({ status: { approval } })}`,
      as,
    );
  const listed = (name, pattern) =>
    until(`${name} as ${pattern}`, async () => pattern.test(await kubectl(`get optout ${name}`)));

  beforeAll(async () => {
    await grant('ann', 'cronresource-optout-requester', 'cronresource-optout-approver');
    await grant('bob', 'cronresource-optout-approver');
    for (const [name, approval] of [
      ['booked', { allowSelf: false }],
      ['plain', { required: true }],
    ]) {
      const optOutOptions = { allowOptOut: true, maxAllowedDuration: '2h', approval };
      await create(ours('CronResource', name, { schedule: YEARLY, template: { state: CONFIG_MAP }, optOutOptions }));
    }
  });

  test('lists its own state', async () => {
    await create(optOut('long', { duration: '3h', requester: 'ann' }), 'ann');
    await create(
      optOut('lost', { targetRef: { kind: 'ScheduledEnvironment', name: 'typo' }, scheduleName: 'down' }),
      'ann',
    );
    await listed('long', /Rejected .*maxAllowedDuration of 2h/);
    await listed('lost', /TargetNotFound /);
  });

  test("takes no name but the writer's, and no approval from its requester", async () => {
    await expect(create(optOut('forged', { requester: 'bob' }), 'ann')).rejects.toThrow(
      'must be your own user name, ann',
    );
    await create(optOut('mine', { requester: 'ann' }), 'ann');
    await expect(decide('mine', { approved: true, approver: 'bob' }, 'ann')).rejects.toThrow('own user name');
    await decide('mine', { approved: true, approver: 'ann' }, 'ann');
    await listed('mine', /Pending .*allowSelf is false/);
    await decide('mine', { approved: false, approver: 'bob' }, 'bob');
    await listed('mine', /Rejected .*declined/);
    await expect(decide('mine', { approved: true }, 'ann')).rejects.toThrow('own user name');
    await decide('mine', { approved: true, approver: 'bob' }, 'bob');
    await listed('mine', /Active /);
  });

  test('keeps its names through a restore by one who may impersonate', async () => {
    const restored = optOut('restored', { requester: 'bob' });
    restored.metadata.labels = { 'cronresource.io/restored': 'true' };
    await expect(create(restored, 'ann', '--dry-run=server')).rejects.toThrow('own user name');
    expect(await create(restored, undefined, '--dry-run=server')).toContain('created');
  });

  test('loses no plain approval that races with the writing of its state', async () => {
    const requests = Array.from({ length: 20 }, (_, index) =>
      optOut(`race-${index}`, { targetRef: { kind: 'CronResource', name: 'plain' } }),
    );
    await Promise.all(
      requests.map(async (request, index) => {
        await cluster.api.create(request);
        await sleep(index * 10);
        await cluster.api.patch(request, { status: { approval: { approved: true } } }, 'status');
      }),
    );
    for (const request of requests) await until('Active', async () => (await statusOf(request)).state === 'Active');
    expect(await statusOf(requests[0])).toMatchObject({ approval: { approved: true } });
  });
});

describe('notify', () => {
  const endpointFrom = { secretKeyRef: { name: 'slack', key: 'url' } };
  const hasVariables = execFileSync('curl', ['--help', 'all'], { encoding: 'utf8' }).includes('--variable');

  test('needs the rights that it uses, which an edit of something else does not', async () => {
    await kubectl('create clusterrole maps --verb=create --resource=configmaps');
    await kubectl('create clusterrole jobs --verb=create --resource=jobs');
    await kubectl('create clusterrole secrets --verb=get --resource=secrets');
    await Promise.all([
      grant('cy', 'maps', 'cronresource-edit'),
      grant('di', 'maps', 'jobs', 'cronresource-edit'),
      grant('ed', 'maps', 'jobs', 'secrets', 'cronresource-edit'),
    ]);
    const schedule = (http) =>
      ours('CronResource', 'told', {
        schedule: YEARLY,
        template: { state: CONFIG_MAP },
        notify: [{ on: 'Failed', http }],
      });
    const endpoint = cluster.hookUrl;
    await expect(create(schedule({ endpoint }), 'cy')).rejects.toThrow('create jobs.batch in shop; notify');
    await create(schedule({ endpoint }), 'di', '--dry-run=server');
    for (const http of [{ endpointFrom }, { endpoint, headers: [{ name: 'Token', valueFrom: endpointFrom }] }]) {
      await expect(create(schedule(http), 'di')).rejects.toThrow('get secrets in shop; notify');
    }
    await create(schedule({ endpointFrom }), 'ed');
    await kubectl('patch cronresource told --type=merge -p {"spec":{"description":"new"}}', 'cy');
    await expect(
      kubectl(
        'patch cronresource told --type=json -p [{"op":"add","path":"/spec/notify/0/http/endpointFrom/secretKeyRef/name","value":"other"}]',
        'di',
      ),
    ).rejects.toThrow('get secrets');
  });

  test.runIf(hasVariables)(
    'with `on` unquoted, posts a failure to the URL in a Secret, and shows that it did',
    async () => {
      const received = [];
      const server = createServer(async (request, response) => {
        received.push([request.method, request.url, request.headers['content-type'], await json(request)]);
        response.end();
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void server.close());
      const input = `
      apiVersion: ${API}
      kind: CronResource
      metadata: {name: report, namespace: ${namespace}}
      spec:
        schedule: ${JSON.stringify(NOW)}
        template: {state: ${JSON.stringify(JOB)}}
        notify:
        - on: [Failed]
          http: {format: Slack, endpointFrom: ${JSON.stringify(endpointFrom)}}`;
      await cluster.kubectl(['apply', '-f', '-'], { input });
      await cluster.finish(
        await until('the run', async () => (await jobs('cronresource.io/parent=report'))[0]),
        'Failed',
      );
      const job = await until('the notification', async () =>
        (await jobs('cronresource.io/notification')).find(({ metadata }) => metadata.name.startsWith('report-')),
      );

      // As the kubelet would run it, with a Secret that was made with `echo`.
      const [{ command, args, env }] = job.spec.template.spec.containers;
      expect(env).toMatchObject([{ valueFrom: endpointFrom }]);
      const secret = `http://127.0.0.1:${server.address().port}/services/T0/B0\n`;
      await run(command[0], args, { env: { PATH: process.env.PATH, [env[0].name]: secret } });
      const text = expect.stringMatching(/^Failed: CronResource shop\/report, report-/);
      expect(received).toMatchObject([['POST', '/services/T0/B0', 'application/json', { text }]]);
      await cluster.finish(job);
      await kubectl('wait cronresource report --for=condition=Notified');
    },
  );

  test.concurrent.each([
    [
      'ScheduledScaling',
      {
        schedule: { ...NOW, duration: '10m' },
        targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }],
        replicas: 3,
      },
    ],
    [
      'ScheduledEnvironment',
      {
        template: { state: CONFIG_MAP },
        schedules: [
          {
            name: 'down',
            type: 'destroy',
            schedule: { scheduleType: 'Once', startTime: new Date(Date.now() + 840_000).toISOString() },
          },
        ],
      },
    ],
  ])("warns of a %s's end with a Job that nothing disturbs, and shows its failure", async (kind, spec) => {
    const name = kind.toLowerCase();
    const parent = ours(kind, name, { ...spec, notify: [{ on: 'EndingSoon', http: { endpointFrom } }] });
    await create(parent);
    const [record] = await until('Sending', async () => {
      const { notifications } = await statusOf(parent);
      return notifications[0].state === 'Sending' && notifications;
    });
    const job = await cluster.api.get({ ...JOB, metadata: { name: record.job, namespace } });
    await cluster.finish(job, 'Failed');
    await kubectl(`wait ${kind} ${name} --for=condition=Notified=False`);
    const { uid, generation } = (await cluster.api.get(job)).metadata;
    expect([uid, generation]).toEqual([job.metadata.uid, 1]);
    expect(await kubectl(`events --for ${kind}/${name}`)).not.toContain('SyncError');
  });
});

describe('kubectl apply', () => {
  async function warningsOf(...items) {
    const pending = run('kubectl', [
      `--kubeconfig=${cluster.kubeconfig}`,
      `--cache-dir=${cluster.folder}/kubectl`,
      'create',
      '--dry-run=server',
      '-f',
      '-',
    ]);
    pending.child.stdin.end(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    return (await pending).stderr;
  }
  const scheduled = (schedule) => ours('CronResource', 'warned', { schedule, template: { state: CONFIG_MAP } });

  test.each([
    [{ cron: '0 25 * * *' }, '"0 25 * * *" is not a cron expression'],
    [{ crons: ['@daily', '0 0 9 * * *'] }, '"0 0 9 * * *" is not'],
    [{ cron: '@daily', until: '0 22-2 * * *\n' }, '"0 22-2 * * *\\n" is not'],
    [{ cron: '@daily', timeZone: 'CEST' }, '"CEST" is not a time zone'],
    [{ cron: '@daily', timeZone: 'Europe/Berln' }, 'unknown time zone Europe/Berln'],
    [{ cron: '@daily', duration: '0m' }, '"0m" is not a valid duration'],
    [{ repeatInterval: '500ms' }, 'the minimum is 1s'],
    [{ cron: '@daily', excludeDates: ['12-25', '2027-02-29'] }, '"2027-02-29" is not a date'],
  ])('warns of %j', async (schedule, words) => {
    expect(await warningsOf(scheduled(schedule))).toContain(words);
  });

  test("warns of an environment's schedule, and of nothing that is right", async () => {
    const environment = (cron) =>
      ours('ScheduledEnvironment', 'warned', {
        template: { state: CONFIG_MAP },
        schedules: [{ name: 'up', type: 'deploy', schedule: { cron } }],
      });
    expect(await warningsOf(environment('daily'))).toContain('"daily" is not');
    const zones = [
      'Europe/Berlin',
      'europe/berlin',
      'Etc/GMT+5',
      'America/Argentina/Buenos_Aires',
      'UTC',
      'CET',
      ' Asia/Kolkata',
    ];
    const right = zones.map((timeZone) => scheduled({ cron: ' 0 9 * * MON-FRI\n', timeZone, duration: 90 }));
    const most = scheduled({
      crons: Array.from({ length: 100 }, (_, index) => `${index % 60} 8-18 * jan-jun mon-fri`),
    });
    expect(await warningsOf(environment('@Daily'), scheduled({ repeatInterval: '1500ms' }), most, ...right)).toBe('');
  });

  const calendar = (dates) => ({
    apiVersion: API,
    kind: 'HolidayCalendar',
    metadata: { name: 'warned' },
    spec: { dates },
  });

  test('warns of just the dates that the hook refuses', async () => {
    const days = ['02-28', '02-29', '02-30', '04-30', '04-31', '12-31', '13-01', '01-00', '1-01'];
    const dates = [
      ...['', '2027-', '2028-', '2000-', '2100-'].flatMap((year) => days.map((day) => year + day)),
      ...['25.12.', ' 12-25 ', '12-24 .. 01-02', '12-24..', '12-24..2028-01-02', '01-01..01-02..01-03'],
      ...['2027-12-24..2028-01-02', '2028-01-02..2027-12-24', '2027-02-01..2027-02-29'],
    ];
    const warnings = await warningsOf(...dates.map((date) => calendar(['01-01', date])));
    const refused = dates.filter((date) => attempt(() => parseDateRange(date, '')) instanceof SpecError);
    expect(dates.filter((date) => warnings.includes(`"${date}" is not a date`))).toEqual(refused);
    expect(refused).toContain('2027-02-29');
    expect(await warningsOf(calendar([]), calendar(Array(1000).fill('2027-12-24..2028-01-02')))).toBe('');
  });

  test('warns of a wrong working date, also in a full calendar', async () => {
    const full = calendar(Array(1000).fill('2027-12-24..2028-01-02'));
    const workingDates = [...Array(999).fill('2027-02-20'), '2027-02-29'];
    expect(await warningsOf({ ...full, spec: { ...full.spec, workingDates } })).toContain('"2027-02-29" is not a date');
  });

  test('warns of just the cron expressions that the hook refuses', async () => {
    const items =
      '* ? 0 5 07 8 13 24 32 60 1-5 5-1 */5 */0 5/2 1,2 1, ,1,,2 +1-+5 +5-+1 *-3 L 5L fri#2 5#6 mon fri-sun fri-mon jan-mar dec-feb H'.split(
        ' ',
      );
    const crons = items.flatMap((item) =>
      [0, 1, 2, 3, 4].map((place) => ['0', '0', '*', '*', '*'].with(place, item).join(' ')),
    );
    const warnings = await warningsOf(...crons.map((cron) => scheduled({ cron })));
    const refused = crons.filter((cron) => attempt(() => parseCronFields(cron, '')) instanceof SpecError);
    expect(crons.filter((cron) => warnings.includes(`"${cron}"`))).toEqual(refused);
    expect(refused.length).toBeGreaterThan(20);
  });
});
