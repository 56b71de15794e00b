import { pino } from 'pino';
import { expect, test } from 'vitest';
import { buildApp } from '../../hooks/app.ts';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { DEFAULT_CHILD_KINDS } from '../../src/api/child-kinds.ts';
import { API_VERSION, kindKey, objectKey } from '../../src/api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { MemoryCluster } from '../../src/simulator/memory-cluster.ts';
import { overrideHooks } from '../../src/simulator/overrides.ts';
import { formatTime, wholeSecond } from '../../src/time/instants.ts';
import { damaged } from './damage.ts';
import { Dice } from './dice.ts';
import { Faults, origin, seeds } from './seeds.ts';
import { drawObject, drawRelated, START } from './specs.ts';

const SYNCS = 6;
const INTERNAL_KINDS = ['EnvironmentRevision', 'ResourceOverride'].map((kind) => ({ apiVersion: API_VERSION, kind }));

function grouped(objects, kinds = []) {
  const groups = Object.fromEntries(kinds.map((kind) => [kindKey(kind), {}]));
  for (const object of objects) groups[kindKey(object)] = { ...groups[kindKey(object)], [objectKey(object)]: object };
  return groups;
}

/** The production app on a clock of ours. `send` notes any answer that no request may get. */
function bench(hooks, faults) {
  const state = { now: START, seed: 0, logged: '' };
  const log = pino({ level: 'error' }, { write: (line) => Object.assign(state, { logged: JSON.parse(line).stack }) });
  const app = buildApp({ hooks, settings: DEFAULT_SETTINGS, log, clock: () => state.now });
  const send = async (url, body) => {
    const payload = typeof body === 'string' ? body : JSON.stringify(body);
    const response = await app.inject({
      method: 'POST',
      url,
      payload,
      headers: { 'content-type': 'application/json' },
    });
    const fault = (text) => faults.add(state.seed, text, { now: formatTime(state.now), url, body });
    const { statusCode } = response;
    const answer = response.json();
    if (statusCode >= 500) fault(origin(state.logged));
    if (statusCode === 200 && url !== '/customize') {
      if (!(answer.resyncAfterSeconds >= 0 && answer.resyncAfterSeconds <= 3600))
        fault('resyncAfterSeconds is out of range');
      if (new Set(answer.children.map((child) => objectKey(child))).size < answer.children.length)
        fault('a child is there twice');
    }
    return { statusCode, answer, fault };
  };
  return { state, send };
}

/** What the next request holds, if the answer was applied and some of its Jobs and Pods have finished since. */
function applied(dice, answer, observed, now) {
  return answer.children.map((wanted) => {
    const live = observed.find((child) => objectKey(child) === objectKey(wanted));
    const metadata = { ...wanted.metadata, uid: `uid-${now}`, creationTimestamp: formatTime(wholeSecond(now)) };
    const [type, phase] = dice.pick([
      ['Complete', 'Succeeded'],
      ['Failed', 'Failed'],
    ]);
    const status = dice.chance(0.4) ? { phase, conditions: [{ type, status: 'True' }] } : undefined;
    return { status, ...(live ?? { ...wanted, metadata }), ...(live && !live.status && { status }) };
  });
}

async function converse(dice, kind, { state, send }, phases) {
  const parent = drawObject(dice, kind, 'parent');
  const related = drawRelated(dice, parent);
  let children = [];
  state.now = START;
  for (let sync = 0; sync < SYNCS; sync++) {
    const body = {
      parent,
      children: grouped(children, [...DEFAULT_CHILD_KINDS, ...INTERNAL_KINDS]),
      related: grouped(related),
    };
    // A spec is whatever its author wrote, and must get a 200; the rest may be refused.
    const edited = await send('/sync', { ...body, parent: { ...parent, spec: damaged(dice, parent.spec) } });
    if (edited.statusCode >= 400 && edited.statusCode < 500) edited.fault('a wrong spec was refused, not reported');
    await send(dice.pick(['/sync', '/sync', '/finalize', '/customize']), damaged(dice, body));
    if (parent.status) await send('/sync', { ...body, parent: { ...parent, status: damaged(dice, parent.status) } });

    const { statusCode, answer, fault } = await send('/sync', body);
    if (statusCode !== 200)
      return statusCode < 500 && fault(`its own answer was refused: ${answer.error.replace(/"[^"]*"/, '')}`);
    if (/NaN|undefined|Invalid Date|\[object/.test(JSON.stringify(answer.status)))
      fault('the status shows a missing value');
    phases.add(answer.status.phase);
    if (answer.status.phase === 'Invalid' && dice.chance(0.7)) return;
    parent.status = answer.status;
    children = applied(dice, answer, children, state.now).filter(() => dice.chance(0.95));
    state.now += dice.pick([0, 1000, answer.resyncAfterSeconds * 1000, answer.resyncAfterSeconds * 1000, 3e8, 1e11]);
    state.now = Math.round(state.now);
    if (dice.chance(0.1))
      parent.metadata.annotations = { 'cronresource.io/run-now': `${sync}`, 'cronresource.io/redeploy': `${sync}` };
    if (dice.chance(0.1)) Object.assign(parent, { spec: drawObject(dice, kind, '').spec }).metadata.generation++;
  }
}

test.each([
  ['CronResource', 'Active'],
  ['ClusterCronResource', 'Active'],
  ['ScheduledScaling', 'Active'],
  ['ScheduledEnvironment', 'Deployed'],
])(
  'no request for a %s gets a 500',
  async (kind, livePhase) => {
    const faults = new Faults();
    const app = bench(SCHEDULE_HOOKS, faults);
    const phases = new Set();
    for (const seed of seeds(25)) {
      app.state.seed = seed;
      await converse(new Dice(seed), kind, app, phases);
    }
    expect(faults.list).toEqual([]);
    // Specs that were all refused at the door would test nothing.
    if (!process.env.FUZZ_SEED) expect([...phases]).toEqual(expect.arrayContaining([livePhase, 'Waiting', 'Invalid']));
  },
  3_600_000,
);

test('no request for a ResourceOverride gets a 500, whatever is stored', async () => {
  const faults = new Faults();
  const hooks = [];
  const { state, send } = bench(Object.assign(hooks, overrideHooks(undefined, DEFAULT_TARGET_KINDS)), faults);
  let changed = 0;
  for (const seed of seeds(60)) {
    const dice = new Dice(seed);
    const cluster = new MemoryCluster(DEFAULT_TARGET_KINDS, () => state.now);
    Object.assign(state, { seed, now: START });
    hooks.splice(0, 1, ...overrideHooks(cluster, DEFAULT_TARGET_KINDS));
    const containers = [{ name: 'main', resources: { requests: { cpu: '1' }, limits: { cpu: '1500m' } } }];
    const sometimesDamaged = (spec) => (dice.chance(0.3) ? damaged(dice, spec) : spec);
    const spec = sometimesDamaged({ replicas: 3, template: { spec: { containers } } });
    const web = cluster.create({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'web', namespace: 'shop' },
      spec,
    });
    for (const name of ['first', 'second']) {
      const override = drawObject(dice, 'ResourceOverride', name);
      const parent = cluster.create({ ...override, spec: sometimesDamaged(override.spec) });
      const { statusCode, fault } = await send('/sync', { parent });
      if (statusCode === 400) fault('a wrong spec was refused, not reported');
      for (const url of ['/sync', '/customize', '/finalize']) await send(url, damaged(dice, { parent }));
      if (cluster.get(web).metadata.resourceVersion !== web.metadata.resourceVersion) changed++;
    }
  }
  expect(faults.list).toEqual([]);
  if (!process.env.FUZZ_SEED) expect(changed).toBeGreaterThan(10);
}, 3_600_000);

test('a body that is cut short or is no request gets a 400', async () => {
  const { send } = bench(SCHEDULE_HOOKS, new Faults());
  const text = JSON.stringify({ parent: drawObject(new Dice(1), 'CronResource', 'parent') });
  const cuts = Array.from({ length: 20 }, (_, step) => text.slice(0, Math.floor((text.length * step) / 20)));
  for (const body of [...cuts, 'null', '[]', '"text"', '{"parent": null}', '{"parent": {"kind": {}}}']) {
    expect((await send('/sync', body)).statusCode, body).toBe(400);
  }
});
