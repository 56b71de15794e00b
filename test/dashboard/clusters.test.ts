import { expect, it, onTestFinished, vi } from 'vitest';
import { buildDashboard } from '../../src/dashboard/app.ts';
import { Board } from '../../src/dashboard/board.ts';
import { Boards } from '../../src/dashboard/boards.ts';
import { keyOf, parseKey } from '../../src/dashboard/keys.ts';
import { OperateError } from '../../src/operate/errors.ts';
import { deployment, nightly, nights, operate } from '../operate/world.ts';

const NIGHTLY = 'CronResource/default/nightly';
const EKS = 'ana@arn:aws:eks:eu-west-1:1:cluster/west';

/** `connects` has a function for each context. */
function dashboardOf(connects) {
  const boards = Object.entries(connects).map(([context, connect]) => {
    const board = new Board({ namespaces: 'all', readOnly: false, context, isOneOfMany: true });
    void board.followWhenReachable(connect);
    return board;
  });
  const app = buildDashboard({ boards, token: 't', files: new Map() });
  onTestFinished(() => app.close());
  const call = async (name, payload = {}) => {
    const response = await app.inject({
      method: 'POST',
      url: `/api/${name}`,
      headers: { authorization: 'Bearer t' },
      payload,
    });
    if (response.statusCode !== 200) throw new Error(`${response.statusCode} ${response.json().message}`);
    return response.json();
  };
  const all = new Boards(boards);
  return { call, all, rows: (count) => vi.waitUntil(() => all.rows.length === count, 30_000) };
}

it('a key holds a context of any name', () => {
  const named = { kind: 'ClusterCronResource', namespace: undefined, name: 'a', cluster: EKS };
  expect(parseKey(keyOf(named))).toEqual(named);
});

it('an action goes to the cluster in its key, and nowhere without one', async () => {
  const [east, west] = [await operate([nightly()]), await operate([nightly()])];
  const { call, rows, all } = dashboardOf({ east: async () => east.cluster, [EKS]: async () => west.cluster });
  await rows(2);
  expect(all.rows.map(({ key }) => key)).toEqual([`${NIGHTLY}@east`, `${NIGHTLY}@${EKS}`]);
  const pause = (key) => call('act', { key, verb: 'pause', confirmed: [] });
  await expect(pause(NIGHTLY)).rejects.toThrow(/^404 .*names none/);
  await expect(pause(`${NIGHTLY}@north`)).rejects.toThrow(/^404 .*"north"/);
  expect((await pause(`${NIGHTLY}@${EKS}`)).title).toBe(`${EKS}: Pause CronResource default/nightly`);
  expect([east, west].map((world) => world.all('CronResource')[0].spec.paused)).toEqual([undefined, true]);
  const { row, why } = await call('schedule', { key: `${NIGHTLY}@${EKS}` });
  expect([row.state, why.cures.join()]).toEqual(['Paused', expect.stringContaining(`--context ${EKS}\``)]);
});

it('a dashboard of one cluster refuses a key of another', async () => {
  const board = await new Board({ namespaces: 'all', readOnly: false }).follow((await operate([nightly()])).cluster);
  onTestFinished(() => board.stop());
  expect(() => new Boards([board]).of(`${NIGHTLY}@production`)).toThrow('"production"');
});

it('a cluster that does not answer delays no other, and joins when it does', async () => {
  const web = deployment('web');
  web.spec.template = { spec: { containers: [{ name: 'app', resources: { requests: { cpu: '1' } } }] } };
  const [east, late] = [await operate([web, nights()], '20:00'), await operate([web, nights()], '20:00')];
  let isUp = false;
  const { call, rows, all } = dashboardOf({
    frozen: () => new Promise(() => {}),
    late: async () => (isUp ? late.cluster : Promise.reject(new OperateError('Unreachable', 'refused'))),
    east: async () => east.cluster,
  });
  await rows(1);
  expect(all.status.clusters.map(({ lost }) => lost)).toEqual([{}, { message: 'refused' }, undefined]);
  const saving = (cluster) => ({
    cluster,
    schedules: [`ScheduledScaling/default/nights@${cluster}`],
    now: { cores: 3 },
  });
  expect(await call('savings')).toMatchObject({ namespaces: [saving('east')], uncounted: ['frozen', 'late'] });
  await expect(call('act', { key: `${NIGHTLY}@late`, verb: 'pause', confirmed: [] })).rejects.toThrow('502 refused');
  isUp = true;
  await rows(2);
  expect(await call('savings')).toMatchObject({ namespaces: [saving('late'), saving('east')], uncounted: ['frozen'] });
});

it('lists approvals of the same name once for each cluster', async () => {
  const optOutOptions = { allowOptOut: true, approval: { required: true } };
  const [east, west] = [await operate([nightly({ optOutOptions })]), await operate([nightly({ optOutOptions })])];
  for (const world of [east, west]) await world.cli('skip nightly');
  const { call, rows } = dashboardOf({ east: async () => east.cluster, west: async () => west.cluster });
  await rows(2);
  const { approvals, troubles } = await call('attention');
  expect([approvals.map(({ target }) => target), troubles]).toEqual([[`${NIGHTLY}@east`, `${NIGHTLY}@west`], []]);
});
