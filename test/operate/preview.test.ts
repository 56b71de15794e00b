import { describe, expect, it } from 'vitest';
import { objectKey } from '../../src/api/objects.ts';
import { OperateError } from '../../src/operate/errors.ts';
import { CONFIG_MAP, JOB, named } from '../support/world.ts';
import { runVerb } from './run-verb.ts';
import { ALLOWED, deployment, nightly, operate, ours, preview } from './world.ts';

const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
const SECRET = { apiVersion: 'v1', kind: 'Secret' };
const APPROVED = { optOutOptions: { allowOptOut: true, approval: { required: true } } };
const wave = (object, name, number) => named(object, name, { 'cronresource.io/wave': String(number) });
const shift = (spec) =>
  nightly({ template: { resources: [named(CONFIG_MAP, 'rota'), named(CLAIM, 'data')] }, ...spec }, { duration: '8h' });
const request = ours('ScheduleOptOut', 'day-off', {
  targetRef: { kind: 'CronResource', name: 'nightly' },
  duration: '9h',
});
const [OLD, NEW] = [named(CONFIG_MAP, 'old'), named(CONFIG_MAP, 'new')];

const uidsIn = (world) =>
  new Map(
    world.simulation.cluster
      .all()
      .filter(({ apiVersion }) => !apiVersion.startsWith('cronresource.io/'))
      .map((object) => [object.metadata.uid, objectKey(object, 'default')]),
  );

/** What the dry run of a command lists, for a user who may not read the `hidden` kinds. */
async function listed(world, line, hidden = []) {
  const guarded = (read) => async (type, where) => {
    if (hidden.includes(type.kind)) throw new OperateError('Forbidden', `you may not read ${type.plural}`);
    return read(type, where);
  };
  const cluster = { ...world.cluster, list: guarded(world.cluster.list), get: guarded(world.cluster.get) };
  const { stdout, error } = await runVerb(`${line} --dry-run -o json`.split(' '), async () => cluster);
  expect(error).toBeUndefined();
  const result = JSON.parse(stdout);
  return (result.actions ?? [result]).flatMap(({ deletes }) => deletes);
}

/** What is gone five minutes after a command. */
async function deleted(world, line) {
  const before = uidsIn(world);
  await world.cli(`${line} --yes`);
  await world.cluster.sleep(5 * 60_000);
  const after = uidsIn(world);
  return [...before].flatMap(([uid, key]) => (after.has(uid) ? [] : key)).sort();
}

const CASES: [string, object[], string, (world) => Promise<unknown>, string, string[]][] = [
  [
    'a second run of a ConfigMap and a claim',
    [nightly({ template: { resources: [CONFIG_MAP, CLAIM] } })],
    '03:00',
    undefined,
    'run nightly',
    ['ConfigMap/nightly-20270301-0200', 'PersistentVolumeClaim/nightly-20270301-0200'],
  ],
  ['a run that Forbid skips', [nightly()], '02:00:30', undefined, 'run nightly --dry-run', []],
  [
    'a run whose predecessor is retained',
    [nightly({ retention: { successfulRuns: 2 } })],
    '03:00',
    undefined,
    'run nightly',
    [],
  ],
  [
    'a backfill',
    [nightly({ template: { resources: [JOB, named(CONFIG_MAP, 'input')] } })],
    '03:00',
    undefined,
    'backfill nightly --from 2027-02-01 --to 2027-02-02',
    ['ConfigMap/input', 'Job.batch/nightly-20270301-0200'],
  ],
  ['a skip of a window with a kept claim', [shift(ALLOWED)], '03:00', undefined, 'skip nightly', ['ConfigMap/rota']],
  ['a skip that needs approval', [shift(APPROVED)], '03:00', undefined, 'skip nightly', []],
  ['an approval', [shift(APPROVED), request], '03:00', undefined, 'approve day-off', ['ConfigMap/rota']],
  ['a pause', [shift({})], '03:00', undefined, 'pause nightly', []],
  [
    'a suspension just before the window ends',
    [shift({})],
    '09:59',
    undefined,
    'pause nightly --suspend',
    ['ConfigMap/rota'],
  ],
  [
    'a resume that destroys an environment wave by wave',
    [
      preview([
        wave(SECRET, 'key', 0),
        { ...deployment('web'), ...wave(deployment('web'), 'web', 1) },
        named(CLAIM, 'data'),
      ]),
    ],
    '19:00',
    (world) => world.cli('pause preview').then(() => world.until('21:00')),
    'resume preview',
    ['Deployment.apps/web', 'Secret/key'],
  ],
  [
    'a redeploy of a revision that removes an object',
    [preview([OLD])],
    '12:00',
    (world) => world.apply(preview([NEW])),
    'run preview',
    ['ConfigMap/old'],
  ],
  [
    'an approval that is taken back after the destroy was due',
    [
      preview([OLD], { schedules: [{ name: 'down', type: 'destroy', schedule: { cron: '0 20 * * *' }, ...APPROVED }] }),
      {
        ...request,
        spec: { targetRef: { kind: 'ScheduledEnvironment', name: 'preview' }, scheduleName: 'down', duration: '23h' },
      },
    ],
    '19:00',
    (world) => world.cli('approve day-off').then(() => world.until('21:00')),
    'decline day-off',
    ['ConfigMap/old'],
  ],
];

describe('a preview lists exactly what is then deleted', () => {
  it.each(CASES)('for %s', async (_, objects, time, prepare, line, expected) => {
    const world = await operate(objects, time);
    await prepare?.(world);
    expect(await listed(world, line)).toEqual(expected);
    expect(await listed(world, line, ['ConfigMap', 'Secret', 'PersistentVolumeClaim', 'Job', 'Deployment'])).toEqual(
      expected,
    );
    expect(await deleted(world, line)).toEqual(expected);
  });

  it('for the environments behind a MaintenanceWindow that is resumed', async () => {
    const gate = ours('MaintenanceWindow', 'gate', { schedule: { cron: '0 0 * * *', scheduleWindow: '23h' } });
    const world = await operate([gate, preview([OLD])], '12:00');
    await world.cli('pause mwin/gate');
    await world.apply(preview([NEW]));
    expect(await listed(world, 'resume mwin/gate')).toEqual(['ConfigMap/default/old']);
    expect(await deleted(world, 'resume mwin/gate')).toEqual(['ConfigMap/old']);
  });

  it('for many schedules at once', async () => {
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const world = await operate(
      names.map((name) => ({ ...nightly(), metadata: { name } })),
      '03:00',
    );
    expect(await listed(world, 'pause --all --suspend')).toEqual(
      names.map((name) => `Job.batch/${name}-20270301-0200`),
    );
  });
});

it('a user who may not read the shared template is told whose objects go', async () => {
  const template = ours('CronResourceTemplate', 'base', { state: OLD });
  const reference = { template: { objectReference: { objectName: 'base' } } };
  const world = await operate([template, shift({ ...APPROVED, ...reference }), request], '03:00');
  expect(await listed(world, 'approve day-off', ['CronResourceTemplate'])).toEqual(['ConfigMap/old']);
  expect(await listed(world, 'approve day-off', ['CronResourceTemplate', 'ConfigMap'])).toEqual([
    'the objects of run nightly-20270301-0200',
  ]);
});

it("a workload's Pods are not listed beside it", async () => {
  const job = { ...JOB, spec: { template: { spec: { containers: [{ name: 'main' }] } } } };
  const world = await operate([nightly({ template: { state: job } })], '03:00');
  const [{ apiVersion, kind, metadata, spec }] = world.all('Job');
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  await world.apply({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...spec.template.metadata, name: 'pod', ownerReferences },
  });
  expect(await listed(world, 'pause nightly --suspend')).toEqual(['Job.batch/nightly-20270301-0200']);
});

it('a script needs --yes for a run, unless that only replaces Jobs that succeeded', async () => {
  const job = await operate([nightly()], '03:00');
  expect(await job.cli('run nightly')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('This deletes 1 object'),
  });
  const claim = await operate([nightly({ template: { resources: [JOB, CLAIM] } })], '03:00');
  expect(await claim.cli('run nightly')).toMatchObject({ code: 2, error: expect.stringContaining('--yes') });
  expect(claim.all('PersistentVolumeClaim')).toHaveLength(1);
});

it("asks if this machine's clock is too far behind to tell", async () => {
  const world = await operate([shift({})], '03:00');
  const late = { ...world.cluster, now: () => world.cluster.now() - 3 * 3_600_000 };
  expect(await runVerb(['pause', 'nightly', '--suspend'], async () => late)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('would delete cannot be worked out here'),
  });
});
