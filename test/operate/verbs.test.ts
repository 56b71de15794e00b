import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { finishWorkload } from '../../src/simulator/workloads.ts';
import { at, CONFIG_MAP, JOB, named } from '../support/world.ts';
import { ALLOWED, deployment, nightly, nights, operate, ours, preview, restored } from './world.ts';

const replicas = (world) => world.all('Deployment').map(({ spec }) => spec.replicas);
const names = (world, kind) => world.all(kind).map(({ metadata }) => metadata.name);
const APPROVED = { optOutOptions: { allowOptOut: true, approval: { required: true } } };
const WITH_MODE = {
  variables: [{ name: 'mode', value: 'daily' }],
  template: { state: { ...JOB, metadata: { annotations: { mode: '${vars.mode}' } } } },
};

/** A world in which each Job ends after a minute, and fails if `fails` says so of its name. */
async function withJobs(objects, until, fails) {
  const world = await operate(objects, until, { jobDuration: undefined });
  const { simulation } = world;
  simulation.cluster.watch(({ before, after }) => {
    if (before || after.kind !== 'Job') return;
    simulation.at(simulation.now + 60_000, () =>
      finishWorkload(simulation.cluster, after, !fails(after.metadata.name)),
    );
  });
  return world;
}

describe('status', () => {
  it('prints a table in the zone that is asked for', async () => {
    const world = await operate([nightly(), nights(), deployment('web')], '21:00');
    expect((await world.cli('status --time-zone Europe/Berlin')).stdout.split('\n')).toEqual([
      'NAME                      STATE     LAST                   NEXT (Europe/Berlin)        ASLEEP   ATTENTION',
      'cronresource/nightly      Waiting   Succeeded 18h59m ago   run Tue 2027-03-02 03:00    -        -',
      'scheduledscaling/nights   Asleep    Ended 14h ago          wake Tue 2027-03-02 08:00   web      -',
      '',
    ]);
    expect((await world.cli('status nights')).stdout).toContain(
      'Targets\n  Deployment.apps/web   spec.replicas is 0, was 3\n',
    );
  });

  it('counts the savings up to now', async () => {
    const template = { spec: { containers: [{ name: 'a', resources: { requests: { cpu: '500m', memory: '1Gi' } } }] } };
    const world = await operate([nights(), { ...deployment('web'), spec: { replicas: 3, template } }], '02:00');
    expect((await world.cli('status nights')).stdout).toContain(
      '1.5 CPU and 3 GiB now; 3 core hours and 6 GiB hours so far',
    );
  });

  it('selects by namespace and label, gives the same in JSON and YAML, and checks', async () => {
    const wrong = {
      ...nightly({}, { cron: '9am' }),
      metadata: { name: 'wrong', namespace: 'shop', labels: { team: 'a' } },
    };
    const world = await operate([nightly(), wrong]);
    const json = JSON.parse((await world.cli('status -A -l team=a -o json')).stdout);
    expect(json).toMatchObject({ schedules: [{ name: 'wrong', attention: ['InvalidSpec'] }] });
    expect(parse((await world.cli('status -n shop -o yaml')).stdout)).toEqual(json);
    expect([(await world.cli('status --check')).code, (await world.cli('status -A --check')).code]).toEqual([0, 1]);
  });

  it("keeps users' text from steering the terminal", async () => {
    const world = await operate([nights(APPROVED)], '21:00');
    await world.cli('wake --reason', 'a\u001b[2Jb\nc');
    for (const line of ['status nights', 'approve']) expect((await world.cli(line)).stdout).toContain('a [2Jb c');
  });
});

describe('run', () => {
  it('passes variables, and refuses one that is not declared before it writes', async () => {
    const world = await operate([nightly(WITH_MODE)]);
    expect(await world.cli('run nightly --var mod=x')).toMatchObject({
      code: 2,
      error: expect.stringContaining('mod'),
    });
    expect(await world.cli('run nightly --var mode=a=b')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('is under way'),
    });
    expect(world.all('Job').map(({ metadata }) => metadata.annotations.mode)).toEqual(['a=b']);
  });

  it.each([
    ['succeeds', {}, () => false, 0],
    ['fails', {}, () => true, 1],
    ['succeeds at its second attempt', { retry: { limit: 1 } }, (name) => !name.endsWith('-r2'), 0],
    [
      'lasts for its window',
      { schedule: { cron: '0 2 * * *', duration: '2m' }, template: { state: CONFIG_MAP } },
      () => false,
      0,
    ],
  ])('--wait exits with the outcome of a run that %s', async (_, spec, fails, code) => {
    const world = await withJobs([nightly(spec)], '00:00', fails);
    expect((await world.cli('run nightly --wait')).code).toBe(code);
    expect(world.simulation.now).toBeGreaterThanOrEqual(at('00:01'));
  });

  it('tells a run that is skipped, and a wait that runs out', async () => {
    const world = await operate([nightly()]);
    expect(await world.cli('run nightly --wait --timeout 5s')).toMatchObject({
      code: 6,
      error: expect.stringContaining('waited 5s'),
    });
    expect(await world.cli('run nightly')).toMatchObject({ code: 1, stdout: expect.stringContaining('was skipped') });
  });

  it('asks before it replaces a run', async () => {
    const world = await operate([nightly({ concurrencyPolicy: 'Replace' })], '02:00:30');
    expect(await world.cli('run nightly')).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('Job.batch/nightly-20270301-0200'),
    });
    expect(names(world, 'Job')).toEqual(['nightly-20270301-0200']);
  });
});

describe('backfill', () => {
  const berlin = nightly({}, { timeZone: 'Europe/Berlin' });
  const RANGE = 'backfill nightly --from 2027-02-01 --to 2027-02-03';

  it("lists the slots in the schedule's zone, and runs none of them in a dry run", async () => {
    const world = await operate([berlin]);
    expect((await world.cli(`${RANGE} --dry-run`)).stdout).toContain(
      'In Europe/Berlin:\n    Mon 2027-02-01 02:00\n    Tue 2027-02-02 02:00\n    Wed 2027-02-03 02:00\nThis was a dry run',
    );
    expect(names(world, 'Job')).toEqual([]);
  });

  it('shows its progress, and fails if a slot does', async () => {
    const world = await withJobs([berlin], '00:00', (name) => name.includes('0202'));
    const { code, stdout, stderr } = await world.cli(`${RANGE} --wait`);
    expect(stderr.split('\n').slice(1, 4)).toEqual([
      '[##########--------------------] 1/3',
      '[####################----------] 2/3, 1 failed',
      '[##############################] 3/3, 1 failed',
    ]);
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining('2 of 3 slots succeeded, and 1 failed (Tue 2027-02-02 01:00)'),
    ]);
  });

  it('does not replace one under way, and cancels it', async () => {
    const world = await operate([berlin]);
    expect((await world.cli(RANGE)).code).toBe(0);
    expect((await world.cli(RANGE)).error).toContain('--cancel');
    await world.cli('backfill nightly --cancel');
    await world.until('00:30');
    expect((await world.cli('backfill nightly')).stdout).toContain('was cancelled: 1 of 3');
  });

  it.each([
    ['--from 2027-02-01', 'give both'],
    ['--from 2027-02-01 --to 2027-04-01', 'in the future'],
    ['--from 2027-02-03 --to 2027-02-01', 'to: "2027-02-01" is before from'],
    ['--from 01/02/2027 --to 2027-02-03', 'from: "01/02/2027" is not a time'],
    ['--from 1990-01-01 --to 2027-02-03', 'over 10,000 slots'],
  ])('refuses %s', async (flags, message) => {
    const world = await operate([nightly()]);
    expect(await world.cli(`backfill nightly ${flags}`)).toMatchObject({
      code: 2,
      error: expect.stringContaining(message),
    });
  });
});

describe('pause and resume', () => {
  it('pause deletes nothing, and --suspend deletes just what it named, once told to', async () => {
    const resources = [named(CONFIG_MAP, 'goes'), named(CONFIG_MAP, 'stays', { 'cronresource.io/keep': 'true' })];
    const world = await operate([nightly({ template: { resources } }, { duration: '8h' })], '03:00');
    expect((await world.cli('pause nightly')).code).toBe(0);
    expect(await world.cli('pause nightly --suspend')).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/This deletes 1 object:\n {4}ConfigMap\/goes\n$/),
      error: expect.stringContaining('--yes'),
    });
    expect(names(world, 'ConfigMap')).toEqual(['goes', 'stays']);
    await world.cli('pause nightly --suspend --yes');
    expect(names(world, 'ConfigMap')).toEqual(['stays']);
    await world.cli('resume nightly');
    expect(names(world, 'ConfigMap').sort()).toEqual(['goes', 'stays']);
  });

  it('works on every kind, and --all leaves those at cluster scope alone', async () => {
    const gate = ours('MaintenanceWindow', 'gate', { schedule: { cron: '0 8 * * *', scheduleWindow: '2h' } });
    const world = await operate([nightly(), nights(), preview(), gate, deployment('web')], '19:30');
    const states = async () =>
      JSON.parse((await world.cli('status -o json')).stdout).schedules.map(({ state }) => state);
    expect((await world.cli('pause --all')).stdout).toContain('It puts back Deployment.apps/web.');
    expect([await states(), replicas(world)]).toEqual([['Closed', 'Paused', 'Suspended', 'Suspended'], [3]]);
    await world.cli('pause mwin/gate');
    expect((await states())[0]).toBe('Paused');
    await world.cli('resume --all -A');
    expect([await states(), replicas(world)]).toEqual([['Closed', 'Waiting', 'Asleep', 'Deployed'], [0]]);
  });

  it('resume says that an environment will then be destroyed', async () => {
    const world = await operate([preview()], '19:00');
    await world.cli('pause preview');
    await world.until('21:00');
    expect(await world.cli('resume preview')).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('ConfigMap/settings'),
    });
    await world.cli('resume preview -y');
    expect(names(world, 'ConfigMap')).toEqual([]);
  });

  it('resume ends a pause after failures, each time', async () => {
    const world = await withJobs([nightly({ pauseAfterFailures: 1 })], '00:00', () => true);
    for (const time of ['03:00', 'Tue 03:00']) {
      await world.until(time);
      expect((await world.cli('why nightly')).stdout).toContain('cronresource resume');
      await world.cli('resume nightly');
      expect(world.all('CronResource')[0].status.phase).toBe('Waiting');
    }
  });

  it("takes a policy's name for its copy, and does not pause the policy by it", async () => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } };
    const world = await operate(
      [namespace, { ...nights({ namespaceSelector: {} }), kind: 'ClusterScheduledScaling' }, deployment('web')],
      '21:00',
    );
    expect((await world.cli('pause nights')).error).toContain(
      'pause clusterscheduledscaling/nights for all namespaces',
    );
    expect((await world.cli('why web')).stdout).toContain('a copy of ClusterScheduledScaling nights');
    expect([(await world.cli('wake nights')).code, replicas(world)]).toEqual([0, [3]]);
  });
});

describe('wake and skip', () => {
  it('wakes all that sleeps in a namespace, and leaves a peak alone', async () => {
    const peak = { ...nights({ replicas: undefined, minReplicas: 5, priority: -1 }), metadata: { name: 'peak' } };
    const world = await operate([nights(), JSON.parse(JSON.stringify(peak)), preview(), deployment('web')], '21:00');
    expect(await world.cli('wake --for 2h')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('is Active: it lasts until Mon 2027-03-01 23:00'),
    });
    expect([replicas(world), names(world, 'ConfigMap')]).toEqual([[5], ['settings']]);
    await world.until('23:01');
    expect(replicas(world)).toEqual([0]);
  });

  it('keeps awake what is about to sleep, and asks for nothing where all is awake', async () => {
    const world = await operate([nights(), preview(), deployment('web')], '12:00');
    expect((await world.cli('wake')).stdout).toBe('Nothing in default is asleep, or will be within 2h.\n');
    await world.cli('wake --for 10h');
    await world.until('21:59');
    expect([replicas(world), names(world, 'ConfigMap')]).toEqual([[3], ['settings']]);
    await world.until('22:01');
    expect([replicas(world), names(world, 'ConfigMap')]).toEqual([[0], []]);
  });

  it("lifts a template's enforced destroy for just that long", async () => {
    const schedules = [
      { name: 'curfew', type: 'destroy', enforced: true, schedule: { cron: '0 20 * * *' }, ...ALLOWED },
    ];
    const template = ours('CronResourceTemplate', 'base', { state: named(CONFIG_MAP, 'settings'), schedules });
    const world = await operate(
      [template, ours('ScheduledEnvironment', 'preview', { template: { objectReference: { objectName: 'base' } } })],
      '21:00',
    );
    expect([(await world.cli('wake preview --for 1h')).code, names(world, 'ConfigMap')]).toEqual([0, ['settings']]);
    await world.until('22:01');
    expect(names(world, 'ConfigMap')).toEqual([]);
  });

  it('brings a destroyed environment back for just that long, however often it is asked', async () => {
    const world = await operate([preview()], '21:00');
    for (const _ of [1, 2, 3]) {
      expect(await world.cli('wake preview')).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('until Mon 2027-03-01 23:00'),
      });
      await world.cluster.sleep(1000);
    }
    expect([names(world, 'ConfigMap'), names(world, 'ScheduleOptOut').length]).toEqual([['settings'], 1]);
    expect((await world.cli('status')).stdout).toContain('destroy Mon 2027-03-01 23:00');
    await world.until('22:30');
    await world.cli('wake --for 1h');
    await world.until('23:29');
    expect(names(world, 'ConfigMap')).toEqual(['settings']);
    await world.until('23:31');
    expect(names(world, 'ConfigMap')).toEqual([]);
  });

  it("wakes from a template's destroy for that long too, and leaves up what a deploy slot has reached", async () => {
    const { schedules, template } = preview().spec;
    const shared = ours('CronResourceTemplate', 'base', { ...template, schedules });
    const reference = { template: { objectReference: { objectName: 'base' } } };
    const world = await operate([shared, ours('ScheduledEnvironment', 'preview', reference)], '21:00');
    for (const [from, to, left] of [
      ['21:00', '23:01', []],
      ['Tue 07:00', 'Tue 09:01', ['settings']],
    ]) {
      await world.until(from);
      expect([(await world.cli('wake preview')).code, names(world, 'ConfigMap')]).toEqual([0, ['settings']]);
      await world.until(to);
      expect(names(world, 'ConfigMap')).toEqual(left);
    }
  });

  it('does not wake an environment past a destroy that allows no opt-outs', async () => {
    const curfew = { name: 'curfew', type: 'destroy', schedule: { cron: '0 19 * * *' } };
    const world = await operate([preview(undefined, { schedules: [...preview().spec.schedules, curfew] })], '21:00');
    expect((await world.cli('wake preview')).error).toMatch(/no opt-outs on its schedule curfew.*cronresource run/);
    expect((await world.cli('why preview')).stdout).toContain(
      'Deploy it until its next destroy slot with `cronresource run',
    );
    const targetRef = { kind: 'ScheduledEnvironment', name: 'preview' };
    await world.apply(
      ours('ScheduleOptOut', 'by-hand', { targetRef, scheduleName: 'down', duration: '1h', wake: true }),
    );
    expect(names(world, 'ConfigMap')).toEqual([]);
  });

  it('asks for approval once', async () => {
    const world = await operate([nights(APPROVED)], '21:00');
    for (const line of ['wake', 'wake', 'wake nights']) expect((await world.cli(line)).code).toBe(6);
    expect(names(world, 'ScheduleOptOut')).toHaveLength(1);
  });

  it('prints a rejection with its limit, and leaves no opt-out behind', async () => {
    const world = await operate([nights(), nightly()], '21:00');
    expect(await world.cli('wake --for 2d')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('over the maxAllowedDuration of 1d'),
    });
    expect(await world.cli('skip nightly')).toMatchObject({
      code: 1,
      error: expect.stringContaining('allows no opt-outs'),
    });
    expect(await world.cli('wake --for 2')).toMatchObject({ code: 2, error: expect.stringContaining('has no unit') });
    expect(world.all('ScheduleOptOut')).toEqual([]);
  });

  it('skips one slot', async () => {
    const world = await operate([nightly(ALLOWED)]);
    expect((await world.cli('skip nightly')).code).toBe(0);
    await world.until('Tue 03:00');
    expect(world.all('CronResource')[0].status.history.map(({ outcome }) => outcome)).toEqual(['Succeeded', 'Skipped']);
    expect((await world.cli('why nightly --at', 'yesterday 02:00')).stdout).toContain(
      'was skipped: it is inside opt-out nightly-skip-',
    );
  });
});

describe('approve and decline', () => {
  async function asked(spec = APPROVED) {
    const world = await operate([nights(spec), deployment('web')], '21:00');
    expect(await world.cli('wake --reason demo')).toMatchObject({
      code: 6,
      stdout: expect.stringContaining('waits for approval'),
    });
    return [world, names(world, 'ScheduleOptOut')[0]];
  }

  it('lists what waits, approves it from then on, and takes that back', async () => {
    const [world, name] = await asked();
    await world.until('22:00');
    expect((await world.cli('approve')).stdout).toMatch(
      new RegExp(`${name} +scheduledscaling/nights +2h +you +1h ago +demo`),
    );
    expect(await world.cli(`approve ${name}`)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('until Tue 2027-03-02 00:00'),
    });
    expect([replicas(world), (await world.cli('approve')).stdout]).toEqual([
      [3],
      'No opt-out waits for approval in default.\n',
    ]);
    expect((await world.cli(`approve ${name}`)).code).toBe(0);
    expect([(await world.cli(`decline ${name}`)).code, replicas(world)]).toEqual([0, [0]]);
  });

  it("fails on one's own request where that is not allowed", async () => {
    const [world, name] = await asked({
      optOutOptions: { allowOptOut: true, approval: { required: true, allowSelf: false } },
    });
    for (const _ of [1, 2]) expect([(await world.cli(`approve ${name}`)).code, replicas(world)]).toEqual([1, [0]]);
    expect((await world.cli('approve')).stdout).toContain(name);
  });
});

describe('diff', () => {
  const secret = (stringData) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData });
  const web = (containers) => ({ ...deployment('web'), spec: { template: { spec: { containers } } } });
  const file = (text) => ({ ...named(CONFIG_MAP, 'file'), data: { text } });

  it('shows what waits, field by field, and no value of a Secret', async () => {
    const before = [
      web([{ name: 'a', image: 'a:1', args: ['x'] }, { name: 'b' }]),
      secret({ a: 'old-one' }),
      file('1\n2\n3'),
      named(CONFIG_MAP, 'old'),
    ];
    const after = [
      web([{ name: 'b' }, { name: 'a', image: 'a:2' }]),
      secret({ a: 'new-one', b: 'new-two' }),
      file('1\ntwo\n3'),
      named(CONFIG_MAP, 'new'),
    ];
    const world = await operate([preview(before)], '12:00');
    expect(await world.cli('diff preview')).toMatchObject({ code: 0, stdout: 'No revision is pending.\n' });
    await world.apply(preview(after));
    const { code, stdout } = await world.cli('diff preview');
    expect([code, ...stdout.split('\n').slice(1)]).toEqual([
      1,
      '~ Deployment.apps/web',
      '    ~ spec.template.spec.containers (order): ["a","b"] -> ["b","a"]',
      '    ~ spec.template.spec.containers[a].image: "a:1" -> "a:2"',
      '    - spec.template.spec.containers[a].args: ["x"]',
      '~ Secret/key',
      '    ~ data.a: "(hidden)" -> "(hidden)"',
      '    + data.b: "(hidden)"',
      '~ ConfigMap/file',
      '    ~ data.text',
      '      from line 2:',
      '      - 2',
      '      + two',
      '+ ConfigMap/new',
      '    + data.a: "b"',
      '- ConfigMap/old',
      '',
    ]);
    expect((await world.cli('diff preview -o json')).stdout).not.toMatch(/-one|-two|b2xk|bmV3/);
  });
});

describe('adopt', () => {
  it('shows what exists, asks, and hands it over without making it again', async () => {
    const owner = { apiVersion: 'v1', kind: 'Pod', name: 'other', uid: 'x', controller: true };
    const taken = { ...CONFIG_MAP, metadata: { name: 'taken', ownerReferences: [owner] } };
    const world = await operate(
      [deployment('web'), taken, preview([deployment('web'), named(CONFIG_MAP, 'taken')])],
      '12:00',
    );
    const [{ metadata }] = world.all('Deployment');
    expect(await world.cli('adopt preview')).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(
        /Takes over Deployment.apps\/web\n.*\n {2}ConfigMap\/taken is left alone: Pod other controls it/,
      ),
    });
    expect((await world.cli('adopt preview --yes')).stdout).toContain('It has adopted 1 object.');
    expect(world.all('Deployment')[0].metadata).toMatchObject({
      uid: metadata.uid,
      ownerReferences: [{ name: 'preview' }],
    });
  });

  it('says that a finished Job which it adopts does not run again', async () => {
    const migrate = named(JOB, 'migrate');
    const world = await operate([migrate, preview([migrate])], '12:00');
    expect((await world.cli('adopt preview --dry-run')).stdout).toContain(
      'Job.batch/migrate has finished, and will count as having run for this revision.',
    );
  });

  it('says that a destroyed environment would delete what it adopts', async () => {
    const world = await operate([deployment('web'), preview([deployment('web')])], '21:00');
    expect(JSON.parse((await world.cli('adopt preview --dry-run -o json')).stdout)).toMatchObject({
      deletes: ['Deployment.apps/web'],
      done: false,
    });
  });

  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } };
  const policy = { ...nights({ namespaceSelector: {} }), kind: 'ClusterScheduledScaling' };
  it.each([
    ['cres/nightly', [nightly({ template: { state: CONFIG_MAP } }, { duration: '8h' })], ['ConfigMap']],
    ['senv/preview', [preview(undefined, { schedules: undefined })], ['ConfigMap', 'EnvironmentRevision']],
    ['sscale/nights', [nights(), deployment('web')], ['ResourceOverride']],
    ['csscale/nights', [namespace, policy, deployment('web')], ['ScheduledScaling']],
  ])('gives a restored %s its objects back', async (name, objects, kinds) => {
    const world = await restored(await operate(objects, '03:00'), '03:30');
    await world.until('03:31');
    const orphans = () => kinds.flatMap(world.all).filter(({ metadata }) => !metadata.ownerReferences?.length);
    expect(orphans()).toHaveLength(kinds.length);
    expect((await world.cli(`why ${name}`)).stdout).toContain('cronresource adopt ');
    expect([(await world.cli(`adopt ${name} -y`)).code, orphans()]).toEqual([0, []]);
  });
});
