import { describe, expect, it } from 'vitest';
import { failedLogTail } from '../../src/operate/logs.ts';
import { JOB } from '../support/world.ts';
import { runVerb } from './run-verb.ts';
import { nightly, nights, operate } from './world.ts';

describe('rerun', () => {
  it('takes the latest failure by default, and exits with the outcome', async () => {
    const world = await operate([nightly()], 'Wed 09:00', { failing: /030[12]/ });
    expect(await world.cli('rerun nightly --wait --yes')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /The slot of Tue 2027-03-02 02:00 runs again.*nightly-20270302-0200-rerun-\w+ of .* failed/s,
      ),
    });
  });

  it('runs a slot from before the creation, and names the run in advance', async () => {
    const world = await operate([nightly()], '01:00');
    const { runs, ok } = JSON.parse((await world.cli('rerun nightly --at 2027-02-10 --wait -o json')).stdout);
    expect([ok, world.all('Job').map(({ metadata }) => metadata.name)]).toEqual([true, runs]);
    expect(runs).toEqual([expect.stringMatching(/^nightly-20270210-0200-rerun-/)]);
  });

  it('finds the failure and its variables in a status that 0.2.0 wrote', async () => {
    const world = await operate([nightly({ variables: [{ name: 'mode', value: 'quick' }] })], '01:00', {
      failing: /-now-/,
    });
    await world.cli('run nightly --var mode=full --wait');
    const [parent] = world.all('CronResource');
    const history = parent.status.history.map(({ variables: _, ...entry }) => entry);
    world.simulation.cluster.updateStatus({ ...parent, status: { ...parent.status, history, needsRerun: undefined } });
    expect((await world.cli('rerun nightly --dry-run')).stdout).toContain('runs again, with mode="full"');
  });

  it.each([
    ['rerun nightly', 3, 'has no slot that failed or was missed'],
    ['rerun nightly --failed', 3, 'has no backfill with failed slots'],
    ['rerun nightly --run nope', 3, 'it has nightly-20270301-1400'],
    ['rerun nightly --at 03:00', 3, 'has no slot at'],
    ['rerun nightly --at today', 2, 'has several slots in that time'],
    ['rerun nightly --at 2027-03-09T02:00', 2, 'is in the future'],
    ['rerun nightly --dismiss', 3, 'has no such slot'],
    ['rerun nights', 2, 'has no runs to repeat'],
  ])('%s changes nothing', async (line, code, message) => {
    const world = await operate([nightly({}, { cron: '0 2,14 * * *' }), nights()], '15:00');
    expect(await world.cli(line)).toMatchObject({ code, error: expect.stringContaining(message) });
    expect(world.all('CronResource')[0].metadata.annotations).toBeUndefined();
  });
});

describe('logs', () => {
  const state = { ...JOB, spec: { template: { spec: { containers: [{ name: 'main', image: 'a' }] } } } };
  const exited = (name, exitCode) => ({ name, state: { terminated: { exitCode } } });

  /** Monday's run has failed and Tuesday's has succeeded. Each container's log says where it is from. */
  async function twoRuns() {
    const world = await operate([nightly({ template: { state } })], 'Tue 09:00', { failing: /0301/ });
    for (const { metadata, spec } of world.all('Job')) {
      const pod = world.simulation.apply({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { ...spec.template.metadata, name: `${metadata.name}-x` },
      });
      const status = {
        initContainerStatuses: [exited('init', 0)],
        containerStatuses: [exited('main', 3), { name: 'idle', state: { waiting: {} } }],
      };
      world.simulation.cluster.updateStatus({ ...pod, status });
    }
    async function* logs({ name }, { container }) {
      yield* [name.slice(12, 16), ` ${container}\nen`, 'd'];
    }
    const cluster = { ...world.cluster, logs };
    return { ...world, cluster, cli: (line) => runVerb(line.split(' '), async () => cluster) };
  }

  it.each([
    ['logs nightly', '0302'],
    ['logs nightly -f', '0302'],
    ['logs nightly --at yesterday', '0301'],
    ['logs nightly --run nightly-20270301-0200', '0301'],
  ])('%s prints each container that has started', async (line, day) => {
    const { stdout, stderr } = await (await twoRuns()).cli(line);
    expect(stdout.split('\n').sort()).toEqual(['', `${day} init`, `${day} main`, 'end', 'end']);
    expect(stderr).toContain(`==> Pod nightly-2027${day}-0200-x, container main <==`);
  });

  it("gives the dashboard the failed container's log", async () => {
    const { cluster, all } = await twoRuns();
    const tail = await failedLogTail(cluster, all('CronResource')[0], 'nightly-20270301-0200');
    expect(tail).toMatchObject({ container: 'main', text: '0301 main\nend' });
  });

  it('says why a run has none', async () => {
    const world = await operate([nightly()], 'Tue 09:00');
    expect(await world.cli('logs nightly --at yesterday')).toMatchObject({
      code: 3,
      error: expect.stringContaining('has no Pods any more'),
    });
  });
});
