import { describe, expect, it } from 'vitest';
import { cronResource, JOB, MINUTE, named, World } from '../support/world.ts';

const telling = (text) => ({ state: { ...JOB, metadata: { annotations: { text } } } });

function watched(spec, metadata?, options?) {
  const world = new World(cronResource(spec, metadata), { jobDuration: MINUTE, ...options });
  const texts = [];
  world.cluster.watch(
    ({ before, after }) => !before && after.kind === 'Job' && texts.push(after.metadata.annotations.text),
  );
  return { world, texts };
}

it('numbers the attempts at a slot, which all have its dates', async () => {
  const template = telling('${run.attempt} ${run.date} ${run.previousTime}');
  const { world, texts } = watched(
    { schedule: { cron: '59 23 * * 1' }, retry: { limit: 2 }, template },
    {},
    { failing: /./ },
  );
  await world.until('Tue 01:00');
  expect(texts).toEqual([1, 2, 3].map((attempt) => `${attempt} 2027-03-01 2027-02-22T23:59:00Z`));
});

it('dates a slot before its stagger, also in a backfill, and a run-now by the clock', async () => {
  const annotations = { 'cronresource.io/backfill': '{"id": "a", "from": "2027-02-20", "to": "2027-02-20"}' };
  const { world, texts } = watched(
    {
      schedule: { cron: '59 23 * * *', staggered: { maxInterval: '10h' } },
      template: telling('${run.date} ${run.previousTime|format:%d} ${run.startTime|format:%d}'),
    },
    { annotations },
    { from: '12:00' },
  );
  await world.until('Wed 00:00');
  await world.runNow('x');
  expect(texts).toEqual(['2027-02-20 20 21', '2027-03-01 01 02', '2027-03-03 02 03']);
});

it.each(['d-${run.date}', 'd-${run.startTime|format:%Y%m%d-%H%M%S}', 'd-${run.previousTime|format:%s}'])(
  'does not take %s for a name that varies, since a slot can run again',
  async (name) => {
    const { world } = watched({ schedule: {}, concurrencyPolicy: 'Allow', template: { state: named(JOB, name) } });
    await world.settle();
    expect(world.condition().message).toContain('metadata.name: must vary');
  },
);

it('makes an object that is named after its date again for a retry', async () => {
  const template = { state: named(JOB, 'd-${run.date}', { text: '${run.attempt}' }) };
  const { world, texts } = watched(
    { schedule: { cron: '0 9 * * *' }, retry: { limit: 1 }, template },
    {},
    { failing: /./ },
  );
  await world.until('10:00');
  expect([texts, world.names]).toEqual([['1', '2'], ['d-2027-03-01']]);
});

describe.each([
  ['turned on', {}, { staggered: { maxInterval: '10h' } }, '0 0 1 3 *', 'Mon'],
  ['turned off', { staggered: { maxInterval: '10h' } }, {}, '59 23 1 3 *', 'Tue'],
])('a run whose stagger is %s meanwhile keeps its date', (_, before, after, cron, day) => {
  const template = telling('${run.date}');

  it('in a retry', async () => {
    const spec = { schedule: { cron, ...before }, retry: { limit: 1, backoff: '11h' }, template };
    const { world, texts } = watched(spec, {}, { failing: /./ });
    await world.until(`${day} 10:00`);
    await world.edit({ schedule: { cron, ...after } });
    await world.until('Tue 23:00');
    expect(texts).toEqual(['2027-03-01', '2027-03-01']);
  });

  it('in a window that is rejoined', async () => {
    const schedule = { cron, duration: '23h' };
    const { world, texts } = watched({ schedule: { ...schedule, ...before }, template }, {}, { jobDuration: 1e9 });
    await world.until(`${day} 10:00`);
    await world.edit({ suspend: true });
    await world.edit({ schedule: { ...schedule, ...after }, suspend: false });
    await world.until(`${day} 11:00`);
    expect(texts).toEqual(['2027-03-01', '2027-03-01']);
  });
});
