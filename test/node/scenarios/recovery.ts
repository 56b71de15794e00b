/** The morning after a failure: each test deletes the Events, asks `why`, and runs the commands that it prints. */
import { describe, expect, test } from 'vitest';
import { cronresourceCommand, run } from '../../cluster/support/programs.ts';
import { conditionOf } from '../support/history.ts';
import { createNamespace } from '../support/namespace.ts';
import { hungry, job, MISSING_IMAGE, ONCE, ours, quota, shell, WORK } from '../support/objects.ts';

const TODAY = /^loaded \d{4}-\d\d-\d\d quick\n$/;

async function cli(...words: string[]) {
  const [program, ...args] = await cronresourceCommand(...words, '--time-zone=UTC');
  return run(program, args);
}

async function start(name, context, container, { hard = undefined, schedule = ONCE as object } = {}) {
  const namespace = await createNamespace(`recover-${name}`, context);
  const limit = hard && (await namespace.create(quota(hard)));
  if (limit) await namespace.waitForStatus(limit, 'the usage', (status) => status.used);
  const spec = { schedule, variables: [{ name: 'mode', value: 'quick' }], template: { state: job(container) } };
  const report = await namespace.create(ours('CronResource', 'report', spec));
  const verb = (...words: string[]) => cli(words[0], 'report', '-n', namespace.name, ...words.slice(1));
  return {
    verb,
    waitFor: (what, read) => namespace.waitForStatus(report, what, read),
    correct: (fixed) => namespace.patch(report, { spec: { template: { state: job(fixed) } } }),
    liftQuota: () => namespace.delete(limit),
    jobs: () => namespace.jobs(),
    async why() {
      await namespace.kubectl('delete', '--raw', `/api/v1/namespaces/${namespace.name}/events`);
      const answer = await verb('why');
      context.onTestFailed(() => console.log(answer));
      return answer;
    },
    async expectRecovery() {
      const now = await namespace.get(report);
      expect([now.status.needsRerun, conditionOf(now, 'LastRunSucceeded').status]).toEqual([undefined, 'True']);
    },
  };
}

/** Runs the first command for this verb in the advice. */
function follow(advice: string, verb: string, ...more: string[]) {
  const [, line] = new RegExp(`\`cronresource (${verb} [^\`]*)\``).exec(advice) ?? [];
  expect(line, `advice to use ${verb}`).toBeDefined();
  return cli(...line.split(' '), ...more);
}

describe.concurrent('recovery', () => {
  test('from an exit code', async (context) => {
    const s = await start('exit', context, shell('echo "no such table"; exit 3'));
    await s.waitFor('the cause', (status) => status.needsRerun[0].cause);
    const advice = await s.why();
    expect(advice).toContain('container main exited with code 3');

    await s.correct(shell(`sleep 5; ${WORK}`));
    await follow(advice, 'rerun');
    expect(await s.verb('logs', '-f')).toMatch(TODAY);
    await s.waitFor('the success', (status) => !status.needsRerun);
    await s.expectRecovery();
    expect(await follow(advice, 'logs')).toBe('no such table\n');
    expect(await s.waitFor('the user', (status) => status.history[0].requestedBy)).toEqual(expect.any(String));
  });

  test('from an OOM kill', async (context) => {
    const s = await start('oom', context, hungry('32Mi'));
    await s.waitFor('the cause', (status) => status.needsRerun[0].cause);
    const advice = await s.why();
    expect(advice).toMatch(/exited with code 137 \(OOMKilled\).*Raise resources.limits.memory/s);

    await s.correct(hungry('128Mi'));
    await follow(advice, 'rerun', '--wait');
    await s.expectRecovery();
  });

  test('from a wrong image', async (context) => {
    const s = await start('image', context, shell(WORK, { image: MISSING_IMAGE }));
    await s.waitFor('the cause', (status) => status.active[0].cause);
    const advice = await s.why();
    expect(advice).toMatch(/container main could not start \(ImagePullBackOff\).*Correct the image/s);

    await s.correct(shell(WORK));
    await follow(advice, 'rerun', '--yes', '--wait');
    await s.expectRecovery();
    const replaced = await s.waitFor('the first run', (status) => status.history[1]);
    expect(replaced).toMatchObject({ outcome: 'Replaced', cause: { container: 'main', reason: 'ImagePullBackOff' } });
  });

  test('from a quota on Jobs', async (context) => {
    const schedule = { ...ONCE, scheduleWindow: '45s' };
    const s = await start('job-quota', context, shell(WORK), { hard: { 'count/jobs.batch': '0' }, schedule });
    await s.waitFor('the missed slot', (status) => status.needsRerun);
    const advice = await s.why();
    expect(advice).toMatch(/was missed.*The API server refuses Job.batch\/report-.*exceeded quota: quota/s);

    await s.liftQuota();
    await follow(advice, 'rerun', '--wait');
    await s.expectRecovery();
  });

  test('from a quota on Pods', async (context) => {
    const s = await start('pod-quota', context, shell(WORK), { hard: { pods: '0' } });
    // `why` gives a Job ten seconds to create a Pod.
    await s.waitFor('a Job without a Pod', () => {
      const [{ object }] = s.jobs();
      return object.status.startTime && Date.now() > Date.parse(object.metadata.creationTimestamp) + 10_000;
    });
    const advice = await s.why();
    expect(advice).toMatch(/cannot start its Pods.*refuses the Pods of Job.batch\/report-.*exceeded quota: quota/s);

    await s.liftQuota();
    await s.waitFor('the success', (status) => status.history[0].outcome === 'Succeeded');
    await s.expectRecovery();
  });

  test('from one failed day in a backfill', async (context) => {
    const failing = shell(`[ \${run.date} != 2025-01-01 ] || { echo "no input"; exit 4; }; ${WORK}`);
    const s = await start('backfill', context, failing, { schedule: { cron: '0 2 1 1 *' } });
    await s.verb('backfill', '--from=2024-01-01', '--to=2026-01-01', '--var=mode=full');
    await s.waitFor('the end of the backfill', (status) => status.backfill.phase === 'Completed');
    const advice = await s.why();
    expect(advice).toMatch(/2025-01-01 02:00 failed.*exited with code 4.*2 of 3 slots succeeded/s);
    expect(await follow(advice, 'logs')).toBe('no input\n');

    await s.correct(shell(WORK));
    await follow(advice, 'rerun', '--wait');
    await s.expectRecovery();
    expect([await s.verb('logs'), s.jobs().length]).toEqual(['loaded 2025-01-01 full\n', 4]);
  });
});
