import { describe, expect, it } from 'vitest';
import { cronResourceHook } from '../../hooks/cron-resource.ts';
import example from '../../manifests/examples/sync-request.json' with { type: 'json' };
import { appAt } from '../support/app.ts';

const NOW = '2027-03-01T09:00:00.250Z';
const withSpec = (spec, parent = {}) => ({
  ...example,
  parent: { ...example.parent, ...parent, spec: { ...example.parent.spec, ...spec } },
});
const sync = async (body, time = NOW) => (await (await appAt(time)).http.post('/sync').send(body).expect(200)).body;

describe('POST /sync', () => {
  it('answers the example request with nothing but what the protocol allows', async () => {
    const answer = await sync(example);
    expect(Object.keys(answer)).toEqual(['status', 'children', 'resyncAfterSeconds']);
    expect(answer.children).toMatchObject([
      {
        metadata: {
          name: 'hello-20270301-0900',
          namespace: 'default',
          labels: { 'cronresource.io/parent': 'hello', 'cronresource.io/run': 'hello-20270301-0900' },
          annotations: { 'cronresource.io/scheduled-time': '2027-03-01T09:00:00Z' },
        },
        data: { openUntil: '2027-03-01T10:00:00Z' },
      },
    ]);
  });

  it('creates nothing for a controller that has every kind turned off', async () => {
    const answer = await sync({ ...example, controller: { spec: { childResources: [] } }, children: {} });
    expect([answer.children.filter(({ kind }) => kind !== 'Event'), answer.status.phase]).toEqual([[], 'Invalid']);
  });

  it.each([
    [{ cron: '5 9 * * *' }, 299.75],
    [{ scheduleType: 'Once', startTime: '9999-01-01' }, 3600],
    [{ cron: '0 0 30 2 *' }, 0],
  ])('sleeps for %j', async (schedule, seconds) => {
    const template = { state: { apiVersion: 'v1', kind: 'ConfigMap' } };
    const answer = await sync(
      withSpec({ schedule, template }, { metadata: { name: 'a', creationTimestamp: '2027-03-01T08:00:00Z' } }),
    );
    expect(answer.resyncAfterSeconds).toBe(seconds);
  });

  it('returns the status that it was sent when it asks for a run on time', async () => {
    const request = withSpec(
      { schedule: { cron: '0 9 * * *', duration: '1h' } },
      { metadata: { name: 'a', creationTimestamp: '2027-03-01T08:00:00Z' } },
    );
    const { status } = await sync(request, '2027-03-01T08:00:00Z');
    const asked = await sync({ ...request, parent: { ...request.parent, status } });
    expect([asked.children.length, asked.status]).toEqual([1, status]);
  });

  it('gives each of many requests at once its own answer, beside broken and large ones', async () => {
    const { http } = await appAt(NOW);
    const answers = await Promise.all(
      Array.from({ length: 50 }, (_, index) => {
        const body = JSON.stringify(withSpec({}, { metadata: { ...example.parent.metadata, name: `p${index}` } }));
        return http
          .post('/sync')
          .type('json')
          .send(index % 7 === 3 ? body.slice(1) : body.padEnd(index % 5 === 0 ? 100_000 : 0));
      }),
    );
    expect(answers.map(({ status, body }) => (status === 200 ? body.children[0].metadata.name : status))).toEqual(
      answers.map((_, index) => (index % 7 === 3 ? 400 : `p${index}-20270301-0900`)),
    );
  });

  it('passes on keys that mean something to JavaScript', async () => {
    const data = '{"__proto__":"a","constructor":"b"}';
    const { http } = await appAt(NOW);
    const body = JSON.stringify(example).replace('{"openUntil":"${run.endTime}"}', data);
    expect((await http.post('/sync').type('json').send(body).expect(200)).text).toContain(`"data":${data}`);
  });

  it('opens a status that has fields of a later release', async () => {
    expect((await sync(withSpec({}, { status: { runCount: 7, invented: true } }))).status.runCount).toBe(7);
  });

  it('takes the scope of a kind from the controller', async () => {
    const controller = { metadata: { annotations: { 'cronresource.io/cluster-scoped-kinds': 'Zone.x.io/v1' } } };
    const request = withSpec(
      { template: { state: { apiVersion: 'x.io/v1', kind: 'Zone', metadata: { namespace: 'n' } } } },
      { kind: 'ClusterCronResource' },
    );
    const [child] = (await sync({ ...request, controller, children: { 'Zone.x.io/v1': {} } })).children;
    expect([child.kind, child.metadata.namespace]).toEqual(['Zone', undefined]);
  });
});

it.each([
  ['{"parent":', 'not JSON'],
  ['', 'not JSON'],
  ['[]', 'must be a map'],
  ['{}', 'body.parent: is required'],
  [JSON.stringify({ ...example, children: { 'Job.batch/v1': { a: 1 } } }), 'body.children'],
  [JSON.stringify(withSpec({}, { kind: 'Pod' })), '"Pod" is not one of CronResource'],
  [JSON.stringify(withSpec({}, { status: { lastScheduleTime: 'noon' } })), 'status.lastScheduleTime'],
  [JSON.stringify(withSpec({}, { status: { lastScheduleTime: '2027-03-01T09:00:00' } })), 'status.lastScheduleTime'],
  [JSON.stringify(withSpec({}, { status: { lastScheduleTime: '2027-13-01T09:00:00Z' } })), 'status.lastScheduleTime'],
])('answers 400 to %.40s', async (body, message) => {
  const { http } = await appAt(NOW);
  expect((await http.post('/sync').type('json').send(body).expect(400)).body.error).toContain(message);
});

it('answers 500 to a bug, and counts it', async () => {
  const { http } = await appAt(NOW, [{ ...cronResourceHook, sync: () => undefined.plan }]);
  await http.post('/sync').send(example).expect(500);
  expect((await http.get('/metrics')).text).toContain('cronresource_request_errors_total{code="500"} 1');
});

it.each([
  [{ objectName: 't' }, [{ namespace: 'default', names: ['t'] }]],
  [{ objectName: 't', objectNamespace: 'shared' }, [{ namespace: 'shared', names: ['t'] }]],
  [{ objectName: 5 }, []],
])('POST /customize names the template %j, and the opt-outs', async (objectReference, rules) => {
  const { http } = await appAt(NOW);
  const { body } = await http
    .post('/customize')
    .send({ parent: withSpec({ template: { objectReference } }).parent })
    .expect(200);
  const ours = body.relatedResources.filter(({ resource }) => resource !== 'namespaces');
  expect(ours).toMatchObject([...rules, { resource: 'scheduleoptouts', namespace: 'default' }]);
});

it('logs and counts each decision, nothing for a sync without one, and no template', async () => {
  const { http, lines } = await appAt(NOW);
  const metadata = { name: 'a', creationTimestamp: '2027-03-01T08:30:00Z' };
  const template = { state: { apiVersion: 'v1', kind: 'ConfigMap', data: { password: 'hunter2' } } };
  for (const cron of ['0 9 * * *', '0 10 * * *'])
    await http.post('/sync').send(withSpec({ schedule: { cron }, template }, { metadata }));
  expect(lines).toMatchObject([{ kind: 'CronResource', name: 'a', action: 'Requested', subject: 'a-20270301-0900' }]);
  expect(JSON.stringify(lines)).not.toContain('hunter2');
  const { text } = await http.get('/metrics').expect(200);
  expect(text).toContain('cronresource_syncs_total{kind="CronResource"} 2');
  expect(text).toContain('cronresource_run_lateness_seconds_sum{kind="CronResource"} 0.25');
});

it.each(['/healthz', '/readyz'])('GET %s', async (path) => {
  expect((await (await appAt(NOW)).http.get(path)).status).toBe(200);
});

it('POST /customize asks a restored parent for the kinds of its controller', async () => {
  const { http } = await appAt(NOW);
  const { parent } = withSpec({}, { metadata: { name: 'a', labels: { 'cronresource.io/restored': 'true' } } });
  const controller = { spec: { childResources: [{ apiVersion: 'batch/v1', resource: 'jobs' }] } };
  const { body } = await http.post('/customize').send({ parent, controller }).expect(200);
  expect(body.relatedResources).toContainEqual(expect.objectContaining({ resource: 'jobs' }));
});
