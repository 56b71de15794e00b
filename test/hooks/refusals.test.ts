import { beforeEach, describe, expect, it, vi } from 'vitest';
import { cronResourceHook } from '../../hooks/cron-resource.ts';
import { answerOf, planFor } from '../../hooks/protocol.ts';
import { Refusals } from '../../hooks/refusals.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { appAt } from '../support/app.ts';
import { cronResource } from '../support/world.ts';

const T0 = Date.parse('2027-03-01T09:00:00Z');
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

/**
 * The real planner behind the pacing, under a Metacontroller that retries each failure within 100 ms. `asks` has each
 * create that reached the API server.
 */
function world(cron) {
  const refusals = new Refusals();
  const parents = [];
  const asks = [];
  const full = new Set();
  let now = T0 - 1000;
  const sync = (entry) => {
    const { parent, children } = entry;
    const request = { parent, children: { 'ConfigMap.v1': children } };
    const planAt = (time) => planFor(request, cronResourceHook, DEFAULT_SETTINGS, time);
    const answer = answerOf(refusals.pace(request, planAt(now), now, planAt), now);
    const status = JSON.parse(JSON.stringify(answer.status));
    const absent = answer.children.filter(({ metadata }) => !children[metadata.name]);
    const stay = full.has(parent.metadata.namespace)
      ? answer.children.filter((one) => !absent.includes(one))
      : answer.children;
    entry.children = Object.fromEntries(stay.map((one) => [one.metadata.name, children[one.metadata.name] ?? one]));
    if (absent.length > 0) asks.push({ second: (now - T0) / 1000, ...parent.metadata });
    const isQuiet =
      absent.length === 0 &&
      stay.length === Object.keys(children).length &&
      JSON.stringify(status) === JSON.stringify(parent.status);
    entry.parent = { ...parent, status };
    // Until the pacing begins, Metacontroller's own limiter spaces the retries.
    const retry = absent.length > 0 && stay.length === 0 && now < T0 + 30_000 ? 15_000 : 100;
    entry.at = now + (isQuiet ? Math.round(answer.resyncAfterSeconds * 1000) || Infinity : retry);
  };
  return {
    full,
    parents,
    add(namespace, count) {
      for (let index = 0; index < count; index++) {
        const metadata = { name: `p${index}`, uid: `${namespace}${index}`, namespace, generation: 1 };
        const spec = { schedule: { cron }, template: { state: CONFIG_MAP } };
        parents.push({
          parent: cronResource(spec, { ...metadata, creationTimestamp: '2027-03-01T08:59:30Z' }),
          children: {},
          at: now,
        });
      }
    },
    runUntil(second) {
      for (;;) {
        const next = parents.reduce((a, b) => (b.at < a.at ? b : a));
        if (next.at > T0 + second * 1000) break;
        now = Math.max(now, next.at);
        sync(next);
      }
      now = T0 + second * 1000;
    },
    asks: (namespace, from, to = Infinity) =>
      asks.filter((ask) => ask.namespace === namespace && ask.second >= from && ask.second < to),
    ready: () => parents.map(({ parent }) => parent.status.conditions.find(({ type }) => type === 'Ready').reason),
  };
}

function refused(cron, count) {
  const shop = world(cron);
  shop.full.add('full');
  shop.add('full', count);
  return shop;
}

describe('a refused create', () => {
  // Looking ahead stops after a few milliseconds, which a busy machine would soon use up.
  beforeEach(() => vi.spyOn(performance, 'now').mockReturnValue(0).mockRestore);

  it('is tried every 30 s', () => {
    const { runUntil, asks, ready } = refused('0 9 * * *', 1);
    runUntil(125);
    expect(asks('full', 31).map(({ second }) => Math.round(second))).toEqual([60, 90, 120]);
    expect(ready()).toEqual(['ObjectsMissing']);
  });

  it.each(['0 9 * * *', '* * * * *'])('of 100 parents under "%s" is tried once a second, by each in turn', (cron) => {
    const { runUntil, asks } = refused(cron, 100);
    runUntil(240);
    expect(asks('full', 60, 240).length).toBeLessThanOrEqual(190);
    expect(new Set(asks('full', 60, 240).map(({ name }) => name)).size).toBe(100);
  });

  it('holds up neither a healthy namespace nor a refused parent of another', () => {
    const shop = refused('* * * * *', 100);
    shop.add('healthy', 20);
    shop.add('other', 1);
    shop.full.add('other');
    shop.runUntil(115);
    shop.full.delete('other');
    shop.runUntil(125);
    expect(shop.asks('healthy', 60).map(({ second }) => Math.floor(second))).toEqual([
      ...Array(20).fill(60),
      ...Array(20).fill(120),
    ]);
    expect(shop.asks('other', 115).map(({ second }) => Math.floor(second))).toEqual([120]);
  });

  it('wakes a parent for its turn or its next slot, and not every 30 s', () => {
    const { runUntil, parents } = refused('*/2 * * * *', 100);
    runUntil(40);
    const wakes = parents.map(({ at }) => Math.round((at - T0) / 1000));
    expect(wakes.filter((second) => second === 90)).toHaveLength(1);
    expect(Math.max(...wakes)).toBe(120);
  });

  it.each([
    ['0 9 * * *', 100, 65 + 100],
    ['* * * * *', 100, 121],
  ])('under "%s" lands for all of %i parents by %i s, after a cure at 65 s', (cron, count, second) => {
    const shop = refused(cron, count);
    shop.runUntil(65);
    shop.full.clear();
    shop.runUntil(second);
    expect(new Set(shop.ready())).toEqual(new Set(['Running']));
  });

  it('is tried at once when the parent is annotated', () => {
    const shop = refused('0 9 * * *', 100);
    shop.runUntil(35);
    const last = shop.parents.at(-1);
    last.parent.metadata.annotations = { retry: '1' };
    last.at = 0;
    shop.runUntil(40);
    expect(shop.asks('full', 35).filter(({ name }) => name === 'p99')).toMatchObject([{ second: 35 }]);
  });
});

describe('between turns', () => {
  const time = '2027-03-01T09:00:00Z';
  const statusOf = (reason) => ({
    conditions: [
      { type: 'Ready', status: 'False', reason, message: '', lastTransitionTime: time },
      { type: 'Stalled', status: 'True', reason, message: '', lastTransitionTime: time },
    ],
  });
  const object = (apiVersion, kind, name, labels) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: 'shop', labels },
  });
  const present = object('batch/v1', 'Job', 'present');

  async function twice(reason, plan) {
    const sync = ({ now }) => ({ decisions: [], ...(now === T0 ? plan : { status: {}, children: [] }) });
    const { http } = await appAt(time, [{ ...cronResourceHook, sync }]);
    const parent = { ...cronResource({}, { namespace: 'shop', uid: 'u' }), status: statusOf(reason) };
    const send = () => http.post('/sync').send({ parent, children: { 'Job.batch/v1': { present } } });
    expect((await send()).body.children).toHaveLength(plan.children.length);
    return { second: await send(), metrics: (await http.get('/metrics')).text };
  }

  it('what exists, Events and notifications stay in the answer', async () => {
    const notification = object('batch/v1', 'Job', 'n', { 'cronresource.io/notification': 'n' });
    const children = [present, object('v1', 'Event', 'e'), notification];
    const plan = { status: statusOf('ObjectsMissing'), children: [...children, object('batch/v1', 'Job', 'absent')] };
    const { second, metrics } = await twice('ObjectsMissing', plan);
    expect(second.body).toEqual({ status: plan.status, children, resyncAfterSeconds: 30 });
    expect(metrics).toContain('cronresource_deferrals_total{cause="refused"} 1');
  });

  it.each([
    [undefined, '30'],
    [T0 + 7500, '7'],
    [T0 + 1, '1'],
  ])('a refused update gets a 429, which does not outlast a wake-up at %s', async (wakeAt, seconds) => {
    const { second } = await twice('RolloutRefused', {
      status: statusOf('RolloutRefused'),
      children: [present],
      wakeAt,
    });
    expect([second.status, second.headers['retry-after']]).toEqual([429, seconds]);
  });

  it('a new status is not held back', async () => {
    const { second } = await twice('RolloutRefused', { status: statusOf('Deployed'), children: [present] });
    expect(second.status).toBe(200);
  });
});
