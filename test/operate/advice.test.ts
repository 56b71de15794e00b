/**
 * Each test produces a fault, does what `why` advises, and finds the fault gone. The faults that need a real API server
 * are in test/cluster/advice.test.ts.
 */
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { OperateError } from '../../src/operate/errors.ts';
import { REASONS_WITH_ADVICE } from '../../src/operate/why/advice.ts';
import { Refusal } from '../../src/simulator/memory-cluster.ts';
import { at, CONFIG_MAP, JOB, named, optOut } from '../support/world.ts';
import { runVerb } from './run-verb.ts';
import { deployment, nightly, nights, operate, ours, preview, restored } from './world.ts';

const DATED = { ...JOB, metadata: { annotations: { work: '${run.date} ${vars.mode}' } } };
const dated = (spec = {}, schedule = {}) =>
  nightly({ variables: [{ name: 'mode', value: 'quick' }], template: { state: DATED }, ...spec }, schedule);

const commandsIn = (text) => [...text.matchAll(/`cronresource ([^`]*)`/g)].map(([, line]) => line);

/** Runs each command of the advice that changes something, except the dismissal. Returns the work that this started. */
async function follow(world, question) {
  const { cures } = JSON.parse((await world.cli(`why ${question} -o json`)).stdout);
  const lines = commandsIn(cures.join(' ')).filter((line) => !/^(logs|diff) |--dismiss|^\w+( FILE)?$/.test(line));
  const work = [];
  world.simulation.cluster.watch(({ before, after }) => {
    if (!before && after.metadata.annotations?.work) work.push(after.metadata.annotations.work);
  });
  for (const line of lines) {
    const { code, error } = await world.cli(line, '--yes');
    expect([line, code, error]).toEqual([line, 0, undefined]);
    await world.cluster.sleep(20 * 60_000);
  }
  return work;
}

const why = async (world, question = 'nightly') => (await world.cli(`why ${question}`)).stdout;
const reasonOf = (world, kind = 'ScheduledEnvironment') => world.all(kind)[0].status.conditions[0].reason;

/** Makes the API server refuse one verb of the controllers, for the objects of one kind. Returns a function that ends that. */
function refuse({ simulation }, refused, kind) {
  const { cluster } = simulation;
  const verbs = ['get', 'create', 'update', 'updateStatus', 'delete'].map((verb) => [
    verb,
    (object) => {
      if (verb === refused && object.kind === kind) throw new Refusal(403, 'refused');
      return cluster[verb](object);
    },
  ]);
  simulation.writer = Object.fromEntries(verbs);
  return () => {
    simulation.writer = cluster;
  };
}

async function expectRecovery(world) {
  expect(await world.cli('status --check')).toMatchObject({ code: 0 });
  expect(await why(world)).not.toContain('What you can do');
}

describe('advice about a run', () => {
  it('reruns the day that failed, and then stops', async () => {
    const world = await operate([dated()], 'Wed 09:00', { failing: /0301-0200$/ });
    expect(await why(world)).toContain(
      '`cronresource logs cronresource/nightly -n default --run nightly-20270301-0200`',
    );
    expect(await follow(world, 'nightly')).toEqual(['2027-03-01 quick']);
    await expectRecovery(world);
    expect(await why(world, 'nightly --at 2027-03-01')).not.toContain('What you can do');
  });

  it('reruns an extra run with its variables, and names who asked', async () => {
    const world = await operate([dated()], '12:00', { failing: /-now-/ });
    await world.cli('run nightly --var mode=full --wait');
    await world.until('Tue 12:00');
    expect(await why(world)).toContain('Requested by you.');
    expect(await follow(world, 'nightly')).toEqual(['2027-03-01 full']);
    await expectRecovery(world);
  });

  it('runs the slots that an outage missed, under a stagger, all together or one by one', async () => {
    const world = await operate([dated({}, { cron: '59 23 * * *', staggered: { maxInterval: '5h' } })], '12:00');
    world.simulation.outageUntil(at('Fri 12:00'));
    await world.until('Fri 13:00');
    expect(await follow(world, 'nightly --at 2027-03-02T23:59')).toEqual(['2027-03-02 quick']);
    expect((await follow(world, 'nightly')).sort()).toEqual(['2027-03-01 quick', '2027-03-03 quick']);
    await expectRecovery(world);
  });

  it('gives a backfill for more slots than a rerun takes', async () => {
    const world = await operate([dated({}, { cron: '*/5 2-11 * * 1' })], '01:00', { jobDuration: 1000 });
    world.simulation.outageUntil(at('13:00'));
    await world.until('13:01');
    expect(await follow(world, 'nightly')).toHaveLength(119);
    await expectRecovery(world);
  });

  it.each([
    ['Paused', 'pause nightly'],
    ['Suspended', 'pause nightly --suspend'],
  ])('%s: runs a slot that `%s` skipped', async (reason, line) => {
    const world = await operate([dated()], '01:00');
    await world.cli(line);
    await world.until('Tue 01:00');
    expect(reasonOf(world, 'CronResource')).toBe(reason);
    expect(await why(world)).toContain('The last pause on record is by you, at Mon 2027-03-01 01:00');
    expect(await follow(world, 'nightly')).toEqual(['2027-03-01 quick']);
    await expectRecovery(world);
  });

  it('resumes a schedule that failures have stopped, and then reruns', async () => {
    const world = await operate([dated({ pauseAfterFailures: 1 })], '09:00', { failing: /0200$/ });
    expect(await world.cli('rerun nightly')).toMatchObject({ code: 2, error: expect.stringContaining('resume') });
    expect(await follow(world, 'nightly')).toEqual(['2027-03-01 quick']);
    await expectRecovery(world);
  });

  it('reruns after a timeout has been raised', async () => {
    const world = await operate([dated({ completionCriteria: { timeout: '30s' } })], '09:00');
    expect(await why(world)).toContain('Raise completionCriteria.timeout');
    await world.apply(dated({ completionCriteria: { timeout: '5m' } }));
    expect(await follow(world, 'nightly')).toEqual(['2027-03-01 quick']);
    await expectRecovery(world);
  });

  it('reruns a run that was lost', async () => {
    const world = await operate([dated()], '02:00:10');
    world.simulation.cluster.delete(world.all('Job')[0]);
    await world.until('09:00');
    expect(await follow(world, 'nightly')).toEqual(['2027-03-01 quick']);
    await expectRecovery(world);
  });

  it('reruns the failed slots of a backfill, which have left the history', async () => {
    const world = await operate([dated()], '09:00', { failing: /020[24]-0200-b/ });
    const { stdout } = await world.cli('backfill nightly --from 2027-02-01 --to 2027-02-20 --var mode=full --wait');
    expect(commandsIn(stdout)).toEqual(['rerun cronresource/nightly -n default --failed']);
    expect(await follow(world, 'nightly')).toEqual(['2027-02-02 full', '2027-02-04 full']);
    await expectRecovery(world);
  });

  it('does not advise a rerun while a retry or a rerun waits', async () => {
    const retried = await operate([dated({ retry: { limit: 1, backoff: '8h' } })], '09:00', { failing: /./ });
    expect(await why(retried)).not.toMatch(/rerun .*--run/);
    expect(await retried.cli('rerun nightly --at 02:00')).toMatchObject({
      code: 2,
      error: expect.stringContaining('-r2'),
    });
    const rerun = await operate([dated()], '09:00', { failing: /./ });
    await rerun.cli('rerun nightly');
    expect(await why(rerun)).not.toMatch(/rerun .*--run/);
  });

  it('clears the alert by a dismissal', async () => {
    const world = await operate([dated()], 'Tue 09:00', { failing: /./ });
    await world.cli(commandsIn(await why(world)).find((line) => line.endsWith('--dismiss')));
    expect([(await world.cli('status --check')).code, world.all('CronResource')[0].status.runCount]).toEqual([0, 2]);
  });

  it('finds a quota by a dry run when no Event is left', async () => {
    const world = await operate([dated({}, { scheduleWindow: '5m' })], '01:00');
    const { cluster } = world;
    const allow = refuse(world, 'create', 'Job');
    await world.until('09:00');
    const write = () =>
      Promise.reject(new OperateError('Forbidden', 'exceeded quota: tight, requested: count/jobs.batch=1'));
    const ask = async (changes) => (await runVerb(['why', 'nightly'], async () => ({ ...cluster, ...changes }))).stdout;
    expect(await ask({ write })).toMatch(
      /was missed.*exceeded quota: tight.*describe resourcequota tight -n default.*rerun/s,
    );
    expect(await ask({ write, may: async () => false })).toContain('You may not create jobs here');
    allow();
    expect(await follow(world, 'nightly')).toEqual(['2027-03-01 quick']);
    await expectRecovery(world);
  });

  it('does not advise a rerun of a window', async () => {
    const world = await operate([dated({}, { duration: '1h' })], '01:00');
    world.simulation.outageUntil(at('09:00'));
    await world.until('09:01');
    expect(commandsIn(await why(world))).toEqual(['run cronresource/nightly -n default']);
    expect((await world.cli('rerun nightly')).error).toContain('a window that has closed cannot run again');
  });
});

describe('advice about a spec', () => {
  const template = (spec = {}, namespace = 'default') =>
    ours('CronResourceTemplate', 't', { state: JOB, ...spec }, { namespace });
  const referring = (more = {}) => nightly({ template: { objectReference: { objectName: 't', ...more } } });
  const versions = {
    state: undefined,
    versions: [
      { name: 'v1', state: JOB, versionState: 'disabled' },
      { name: 'v2', state: JOB },
    ],
  };
  const holidays = (date) => ours('HolidayCalendar', 'public', { dates: [date, '2035-01-01'] });
  const onWorkingDays = nightly({}, { excludeCalendars: ['public'] });
  const gate = (cron) => ours('MaintenanceWindow', 'gate', { schedule: { cron, scheduleWindow: '23h' } });
  const targeting = (ref) =>
    nights({
      schedule: { cron: '0 0 * * *', duration: '20h' },
      targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', ...ref }],
    });

  it.each([
    ['InvalidSpec', 'Correct the field', [nightly({}, { timeZone: 'Mars' })], nightly()],
    ['TemplateNotFound', 'Create the template', [referring()], template()],
    [
      'TemplateNotShared',
      'allowedNamespaces',
      [template({}, 'lib'), referring({ objectNamespace: 'lib' })],
      template({ allowedNamespaces: ['default'] }, 'lib'),
    ],
    [
      'KindNotDeclared',
      'Add the kind',
      [template({ kinds: ['ConfigMap'] }), referring()],
      template({ kinds: ['ConfigMap', 'Job'] }),
    ],
    [
      'KindNotEnabled',
      'Use an enabled kind',
      [nightly({ template: { state: { ...JOB, apiVersion: 'batch/v1beta1' } } })],
      nightly(),
    ],
    [
      'VersionNotFound',
      'Pin a version',
      [template(versions), referring({ version: 'v3' })],
      referring({ version: 'v2' }),
    ],
    [
      'VersionDisabled',
      'Pin an active',
      [template(versions), referring({ version: 'v1' })],
      referring({ version: 'v2' }),
    ],
    ['CalendarNotFound', 'create the HolidayCalendar', [onWorkingDays], holidays('2027-12-25')],
    ['InvalidCalendar', 'corrects the date', [holidays('2027-02-30'), onWorkingDays], holidays('2027-12-25')],
    ['NeverDue', 'Check cron', [nightly({}, { cron: '0 0 30 2 *' })], nightly()],
    [
      'ObjectsMissing',
      'rename it',
      [named(CONFIG_MAP, 'taken'), nightly({ template: { state: named(CONFIG_MAP, 'taken') } })],
      nightly({ template: { state: named(CONFIG_MAP, 'free') } }),
    ],
    ['InvalidMaintenanceWindow', 'corrects the MaintenanceWindow', [gate('never'), preview()], gate('0 0 * * *')],
    [
      'TargetNotFound',
      'Correct spec.targetRefs',
      [deployment('web'), targeting({ name: 'wbe' })],
      targeting({ name: 'web' }),
    ],
    [
      'NotApplicable',
      'Correct the effect',
      [deployment('web'), targeting({ name: 'web', patchType: 'JSON', patch: [{ op: 'remove', path: '/spec/none' }] })],
      targeting({ name: 'web' }),
    ],
  ])('%s: %s', async (reason, advice, objects, correction) => {
    const world = await operate(JSON.parse(JSON.stringify(objects)), '02:05');
    const { name } = objects.at(-1).metadata;
    expect(reasonOf(world, objects.at(-1).kind)).toBe(reason);
    const cause = reason === 'NeverDue' ? 'no day ever matches' : reason;
    expect(await why(world, name)).toMatch(new RegExp(`${cause}.*What you can do.*${advice}`, 's'));
    await world.apply(correction);
    await world.until('02:10');
    expect(JSON.parse((await world.cli(`status ${name} -o json`)).stdout).ready.status).toBe('True');
    expect(await why(world, name)).not.toContain(advice);
  });
});

describe('advice about an environment', () => {
  const migration = named(JOB, 'migrate');
  const plain = (resources, spec = {}) => preview(resources, { schedules: undefined, ...spec });

  it('runs a failed Job again once it is deleted', async () => {
    let fails = true;
    const world = await operate([plain([migration])], '01:00', { failing: { test: () => fails } });
    expect(await why(world, 'preview')).toMatch(/RolloutFailed.*delete the Job to run it again/s);
    fails = false;
    world.simulation.cluster.delete(world.all('Job')[0]);
    await world.until('02:00');
    expect(reasonOf(world)).toBe('Deployed');
  });

  it('tries a revision again that was rolled back', async () => {
    let fails = true;
    const world = await operate([plain([named(CONFIG_MAP, 'a')], { rollback: true })], '01:00', {
      failing: { test: () => fails },
    });
    await world.apply(plain([named(CONFIG_MAP, 'a'), migration], { rollback: true }));
    await world.until('02:00');
    expect(reasonOf(world)).toBe('RolledBack');
    fails = false;
    await follow(world, 'preview');
    expect([reasonOf(world), world.all('Job').length]).toEqual(['Deployed', 1]);
  });

  it('takes a lost revision again', async () => {
    const world = await operate([preview()], '12:00');
    await world.apply(preview([named(CONFIG_MAP, 'other')]));
    for (const revision of world.all('EnvironmentRevision')) world.simulation.cluster.delete(revision);
    await world.until('13:00');
    expect(reasonOf(world)).toBe('RevisionLost');
    await follow(world, 'preview');
    expect(reasonOf(world)).toBe('Deployed');
  });

  it('creates an object again whose update is refused', async () => {
    const world = await operate([plain([named(CONFIG_MAP, 'a')])], '01:00');
    refuse(world, 'update', 'ConfigMap');
    await world.apply(plain([{ ...named(CONFIG_MAP, 'a'), data: { a: 'new' } }]));
    await world.until('01:05');
    expect(await why(world, 'preview')).toMatch(/RolloutRefused.*delete the object/s);
    world.simulation.cluster.delete(world.all('ConfigMap')[0]);
    await world.until('01:20');
    expect([reasonOf(world), world.all('ConfigMap')[0].data]).toEqual(['Deployed', { a: 'new' }]);
  });

  it('deletes an object once nothing refuses that', async () => {
    const world = await operate([preview()], '19:00');
    const allow = refuse(world, 'delete', 'ConfigMap');
    await world.until('20:15');
    expect(await why(world, 'preview')).toMatch(/DeletionRefused.*See what holds the object/s);
    allow();
    await world.until('20:30');
    expect([reasonOf(world), world.all('ConfigMap')]).toEqual(['Destroyed', []]);
  });

  it('finds the run of a workflow that failed, for its logs', async () => {
    const workflows = { tasks: [{ name: 'ping', http: { endpoint: 'https://example.com' } }] };
    const schedules = [{ name: 'chores', type: 'workflows', schedule: { cron: '0 2 * * *' }, workflows }];
    const world = await operate([plain([named(CONFIG_MAP, 'a')], { schedules })], '09:00', { failing: /./ });
    const [job] = world.all('Job');
    const pod = world.simulation.apply({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...job.spec.template.metadata, name: 'pod' },
    });
    const containerStatuses = [{ name: 'ping', state: { terminated: { exitCode: 7 } } }];
    world.simulation.cluster.updateStatus({ ...pod, status: { phase: 'Failed', containerStatuses } });
    world.cluster.logs = async function* ({ name }) {
      yield `the log of ${name}`;
    };
    expect(await why(world, 'preview')).toContain('WorkflowFailed');
    const [line] = commandsIn(await why(world, 'preview'));
    expect((await world.cli(line)).stdout).toBe('the log of pod\n');
  });

  it('wakes one that is destroyed', async () => {
    const world = await operate([preview()], '21:00');
    await follow(world, 'preview');
    expect(world.all('ConfigMap')).toHaveLength(1);
  });
});

describe('advice after a restore from a backup', () => {
  const uidsAndOwners = (objects) => objects.map(({ metadata }) => [metadata.uid, metadata.ownerReferences?.[0].kind]);

  /** Follows the advice for one reason, after which the schedule of `ownerKind` must own the same objects. */
  async function expectAdoption(world, question, reason, kind, ownerKind) {
    const [[uid, owner]] = uidsAndOwners(world.all(kind));
    expect([owner, await why(world, question)]).toEqual([undefined, expect.stringContaining(`(${reason})`)]);
    await follow(world, question);
    expect(uidsAndOwners(world.all(kind))).toEqual([[uid, ownerKind]]);
  }

  it('gives an environment its objects back', async () => {
    const world = await restored(await operate([preview(undefined, { schedules: undefined })], '03:00'), '03:30');
    await world.until('03:31');
    await expectAdoption(world, 'preview', 'ObjectsNotAdopted', 'ConfigMap', 'ScheduledEnvironment');
    expect(reasonOf(world)).toBe('Deployed');
  });

  it('gives a ClusterScheduledScaling its copies back, and then each copy its override', async () => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } };
    const policy = { ...nights({ namespaceSelector: {} }), kind: 'ClusterScheduledScaling' };
    const world = await restored(await operate([namespace, deployment('web'), policy], '03:00'), '03:30');
    await world.until('03:31');
    await expectAdoption(world, 'csscale/nights', 'CopyMissing', 'ScheduledScaling', policy.kind);
    await expectAdoption(world, 'csscale/nights', 'ObjectsNotAdopted', 'ResourceOverride', 'ScheduledScaling');
    await world.until('08:00');
    expect([world.all('Deployment')[0].spec.replicas, (await world.cli('status --check')).code]).toEqual([3, 0]);
  });
});

describe('advice about a workload', () => {
  const replicas = (world) => world.all('Deployment')[0].spec.replicas;

  it('wakes it', async () => {
    const world = await operate([nights(), deployment('web')], '21:00');
    await follow(world, 'deployment/web');
    expect(replicas(world)).toBe(3);
  });

  it('undoes what `scale` did', async () => {
    const world = await operate([deployment('web')]);
    await world.cli('scale deployment/web --replicas 0');
    await world.cluster.sleep(60_000);
    expect(replicas(world)).toBe(0);
    await follow(world, 'deployment/web');
    expect(replicas(world)).toBe(3);
  });

  it.each([
    ['a short name', 'nights'],
    ['a name too long for a label', `nights-${'x'.repeat(70)}`],
  ])('gives its restored override back to a schedule with %s, and then wakes it', async (_, name) => {
    const schedule = { ...nights(), metadata: { name } };
    const world = await restored(await operate([schedule, deployment('web')], '03:00'), '03:30');
    await world.until('03:31');
    await follow(world, 'deployment/web');
    expect([world.all('ResourceOverride')[0].metadata.ownerReferences[0].name, replicas(world)]).toEqual([name, 0]);
    await follow(world, 'deployment/web');
    expect(replicas(world)).toBe(3);
  });

  it('approves the opt-out that would wake it', async () => {
    const world = await operate(
      [nights({ optOutOptions: { allowOptOut: true, approval: { required: true } } }), deployment('web')],
      '21:00',
    );
    await world.apply(optOut('late', { targetRef: { kind: 'ScheduledScaling', name: 'nights' }, duration: '2h' }));
    await world.cli(commandsIn(await why(world, 'nights')).find((line) => line.startsWith('approve')));
    expect(replicas(world)).toBe(3);
  });

  it('shows an emergency override that outranks sleep, and how to end it', async () => {
    const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }];
    const world = await operate([nights(), deployment('web')], '21:00');
    await world.apply(ours('ResourceOverride', 'incident', { targetRefs, replicas: 5, priority: 100 }));
    await world.until('21:05');
    const { schedules, overrides } = JSON.parse((await world.cli('status -o json')).stdout);
    expect([schedules[0].asleep, overrides]).toMatchObject([
      undefined,
      [{ name: 'incident', targets: 'Deployment/web' }],
    ]);
    expect(await why(world, 'deployment/web')).toMatch(
      /is 5 in place of 3.*nights selects it too, but is outranked.*kubectl delete resourceoverride incident/s,
    );
    world.simulation.cluster.delete(world.all('ResourceOverride').find(({ metadata }) => metadata.name === 'incident'));
    await world.until('21:10');
    expect(replicas(world)).toBe(0);
  });

  const SCALED_OBJECT = {
    apiVersion: 'keda.sh/v1alpha1',
    kind: 'ScaledObject',
    plural: 'scaledobjects',
    namespaced: true,
  };
  const DATABASE = { apiVersion: 'example.com/v1', kind: 'Database', plural: 'databases', namespaced: true };
  it.each([
    [SCALED_OBJECT, { scaleTargetRef: { name: 'web' } }, 'ScaledObject default/boss scales it'],
    [DATABASE, { replicas: 2 }, 'It belongs to Database default/boss'],
  ])('follows a $kind to the schedule', async (type, spec, sentence) => {
    const { apiVersion, kind } = type;
    const world = await operate([{ apiVersion, kind, metadata: { name: 'boss' }, spec }], '12:00', { types: [type] });
    const [{ metadata }] = world.all(kind);
    const ownerReferences =
      type === DATABASE ? [{ apiVersion, kind, name: 'boss', uid: metadata.uid, controller: true }] : undefined;
    await world.apply({ ...deployment('web', 0), metadata: { name: 'web', ownerReferences } });
    await world.apply(nights({ targetRefs: [{ apiVersion, kind, name: 'boss' }] }));
    await world.until('21:00');
    expect(await why(world, 'deployment/web')).toMatch(
      new RegExp(`${sentence}.*ScheduledScaling nights holds it`, 's'),
    );
    await follow(world, 'deployment/web');
    expect(await why(world, 'deployment/web')).toContain('No schedule overrides it');
  });

  it('TargetOwned: puts the owner to sleep in place of the workload', async () => {
    const { apiVersion, kind } = DATABASE;
    const database = { apiVersion, kind, metadata: { name: 'boss' }, spec: { replicas: 3 } };
    const world = await operate([database], '12:00', { types: [DATABASE] });
    const ownerReferences = [
      { apiVersion, kind, name: 'boss', uid: world.all(kind)[0].metadata.uid, controller: true },
    ];
    await world.apply({ ...deployment('web'), metadata: { name: 'web', ownerReferences } });
    await world.apply(nights({ targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }] }));
    await world.until('21:00');
    const answer = await why(world, 'nights');
    expect(answer).toMatch(/TargetOwned.*What you can do.*In spec.targetRefs, name the owner/s);
    const [, ownerKind, name] = /is controlled by (\w+) (\w+)/.exec(answer);
    await world.apply(nights({ targetRefs: [{ apiVersion, kind: ownerKind, name }] }));
    await world.until('21:10');
    expect([world.all(kind)[0].spec.replicas, (await world.cli('status --check')).code]).toEqual([0, 0]);
  });
});

it('names every reason that has advice in one of the tests that follow advice', () => {
  const files = ['./advice.test.ts', '../cluster/advice.test.ts'];
  const words = files.flatMap((file) => readFileSync(new URL(file, import.meta.url), 'utf8').split(/\W+/));
  expect(REASONS_WITH_ADVICE.filter((reason) => !words.includes(reason))).toEqual([]);
});
