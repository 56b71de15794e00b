/** The morning after a failure, in the dashboard. Each test deletes the Events before it reads the cause. */
import { afterAll, describe, expect, test } from 'vitest';
import { launch } from '../../browser/chromium.ts';
import { startDashboard } from '../../browser/command.ts';
import { press, region, textOf } from '../../browser/reading.ts';
import { createNamespace } from '../support/namespace.ts';
import { hungry, job, MISSING_IMAGE, ONCE, ours, quota, shell, WORK } from '../support/objects.ts';

const PATIENCE = { timeout: 240_000, interval: 1000 };

let shared;
/** One dashboard and one browser serve all tests. */
const started = () => (shared ??= Promise.all([startDashboard(), launch()]));

let turn: Promise<unknown> = Promise.resolve();

async function start(name, context, container, { hard = undefined, schedule = ONCE as object } = {}) {
  const namespace = await createNamespace(`page-${name}`, context);
  const limit = hard && (await namespace.create(quota(hard)));
  if (limit) await namespace.waitForStatus(limit, 'the usage', (status) => status.used);
  const spec = { schedule, variables: [{ name: 'mode', value: 'quick' }], template: { state: job(container) } };
  const report = await namespace.create(ours('CronResource', name, spec));

  async function visit(screen, use) {
    const [dashboard, browser] = await started();
    const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, timezoneId: 'UTC' });
    page.setDefaultTimeout(PATIENCE.timeout);
    try {
      await namespace.kubectl('delete', '--raw', `/api/v1/namespaces/${namespace.name}/events`);
      await page.goto(dashboard.address(`screen=${screen}&namespace=${namespace.name}`));
      await page.getByRole('link', { name, exact: true }).click();
      // In concurrent tests, only the `expect` of the test's context can poll.
      await use(page, (title) => context.expect.poll(region(page, title), PATIENCE));
    } finally {
      const { SCREENSHOTS } = process.env;
      if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/node-${name}.png` });
      await page.close();
    }
  }

  return {
    waitFor: (what, read) => namespace.waitForStatus(report, what, read),
    correct: (fixed) => namespace.patch(report, { spec: { template: { state: job(fixed) } } }),
    liftQuota: () => namespace.delete(limit),
    /** Goes from a screen to the schedule's own. The tests take turns, because a browser page is costly. */
    open(screen, use) {
      const result = turn.then(() => visit(screen, use));
      turn = result.catch(() => {});
      return result;
    },
    /** Waits for a successful run that leaves nothing to rerun, and returns its log. */
    async recovery() {
      const isRecovered = ({ history, needsRerun }) => history[0].outcome === 'Succeeded' && !needsRerun && history[0];
      const run = await namespace.waitForStatus(report, 'the recovery', isRecovered);
      return namespace.kubectl('logs', `job/${run.name}`);
    },
  };
}

async function confirm(page, name: string | RegExp) {
  await page.getByRole('dialog').getByRole('button', { name }).click();
  await page.locator('.toast.good').waitFor();
}

async function rerun(page) {
  await press(page, 'Rerun…');
  await confirm(page, /^Rerun/);
}

describe.concurrent('the dashboard shows the cause of, and recovers from,', () => {
  afterAll(async () => {
    const [dashboard, browser] = (await shared) ?? [];
    await Promise.all([dashboard?.stop(), browser?.close()]);
  });

  test('an exit code', async (context) => {
    const s = await start('exit', context, shell('echo "no such table <b>"; exit 3'));
    await s.waitFor('the cause', (status) => status.needsRerun[0].cause);
    await s.open('attention', async (page, card) => {
      await card('Now').toContain('container main exited with code 3');
      await card('Log').toMatch(/container main of Pod exit-.* no such table <b>$/);
      await s.correct(shell(WORK));
      await rerun(page);
    });
    expect(await s.recovery()).toMatch(/^loaded .* quick/);
  });

  test('an OOM kill', async (context) => {
    const s = await start('oom', context, hungry('32Mi'));
    await s.waitFor('the cause', (status) => status.needsRerun[0].cause);
    await s.open('attention', async (page, card) => {
      await card('Now').toMatch(/exited with code 137 \(OOMKilled\).*Raise resources.limits.memory/);
      await s.correct(hungry('128Mi'));
      await rerun(page);
    });
    expect(await s.recovery()).toMatch(/^loaded/);
  });

  test('a wrong image', async (context) => {
    const s = await start('image', context, shell(WORK, { image: MISSING_IMAGE }));
    await s.waitFor('the cause', (status) => status.active[0].cause);
    await s.open('timeline', async (page, card) => {
      await card('Now').toMatch(/could not start \(ImagePullBackOff\).*Correct the image/);
      await s.correct(shell(WORK));
      await press(page, 'Rerun…');
      await context.expect.poll(textOf(page.locator('.deletes')), PATIENCE).toMatch(/^Job.batch\/image-[-\d]+$/);
      await confirm(page, 'Rerun and delete 1 object');
    });
    expect(await s.recovery()).toMatch(/^loaded/);
  });

  test('a quota on Jobs', async (context) => {
    const schedule = { ...ONCE, scheduleWindow: '45s' };
    const s = await start('job-quota', context, shell(WORK), { hard: { 'count/jobs.batch': '0' }, schedule });
    await s.waitFor('the missed slot', (status) => status.needsRerun);
    await s.open('attention', async (page, card) => {
      await card('Now').toMatch(/was missed.*The API server refuses Job.batch\/job-quota-.*exceeded quota: quota/);
      await s.liftQuota();
      await rerun(page);
    });
    expect(await s.recovery()).toMatch(/^loaded/);
  });

  test('a quota on Pods', async (context) => {
    const s = await start('pod-quota', context, shell(WORK), { hard: { pods: '0' } });
    await s.waitFor('the run', (status) => status.active);
    await s.open('timeline', async (_, card) => {
      await card('Now').toMatch(/cannot start its Pods.*refuses the Pods of Job.batch\/pod-quota-.*exceeded quota/);
    });
    await s.liftQuota();
    expect(await s.recovery()).toMatch(/^loaded/);
  });

  test('one failed day in a backfill', async (context) => {
    const failing = shell(`[ \${run.date} != 2025-01-01 ] || { echo "no input"; exit 4; }; ${WORK}`);
    const s = await start('backfill', context, failing, { schedule: { cron: '0 2 1 1 *' } });
    await s.open('timeline', async (page) => {
      await press(page, 'Backfill…');
      await page.getByLabel('From').fill('2024-01-01');
      await page.getByLabel('To, included').fill('2026-01-01');
      await page.getByLabel('Variable mode').fill('full');
      await confirm(page, 'Backfill');
    });
    await s.waitFor('the end of the backfill', (status) => status.backfill.phase === 'Completed');
    await s.open('attention', async (page, card) => {
      await card('Slots that need a rerun').toMatch(/Failed Wed 1 Jan 2025 02:00 .*exited with code 4/);
      await card('Log').toMatch(/no input$/);
      await s.correct(shell(WORK));
      await rerun(page);
    });
    expect(await s.recovery()).toBe('loaded 2025-01-01 full\n');
  });
});
