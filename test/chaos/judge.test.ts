import { describe, expect, it } from 'vitest';
import { judge, uncovered } from './judge.ts';
import { deployment, workload } from './workload.ts';

const T0 = Date.parse('2027-03-01T00:00:00Z');
const time = (seconds) => T0 + seconds * 1000;
const iso = (seconds) => new Date(time(seconds)).toISOString();

/** Slots at 0, 60 and 120 s. */
const EVERY_MINUTE = { name: 'parent', start: T0, period: 60_000, end: time(180) };
const WINDOWS = { ...EVERY_MINUTE, window: 20_000 };
const SCALING = { ...WINDOWS, target: 'web', fixedName: true, spansWindows: true };

const event = (verb, at, responseObject, code = 200) => ({
  verb,
  responseObject,
  responseStatus: { code },
  requestReceivedTimestamp: iso(at),
});
const child = (uid, slot, name = `parent-${slot}`) => ({
  kind: 'ConfigMap',
  metadata: {
    uid,
    name,
    creationTimestamp: iso(slot ?? 0),
    ownerReferences: [{ name: 'parent' }],
    annotations: slot === undefined ? {} : { 'cronresource.io/scheduled-time': iso(slot) },
  },
});
const deletion = (at, { metadata: { uid, name } }) => ({
  ...event('delete', at, { kind: 'Status', details: { uid } }),
  objectRef: { resource: 'configmaps', name },
});
const life = (object, from, to) => [event('create', from, object), deletion(to, object)];
const web = (generation, replicas, metadata = {}) => ({
  ...deployment('web'),
  metadata: { name: 'web', generation, ...metadata },
  spec: { replicas },
});

const verdict = (timetable, events, { remaining = [], excused = [] } = {}) =>
  judge({ timetables: [timetable], events, remaining, excused, now: time(200) });
const found = (...args) => Object.entries(verdict(...args).faults).flatMap(([fault, cases]) => cases.map(() => fault));

it('finds nothing wrong with punctual windows, and counts them', () => {
  const events = [...life(child('a', 0), 0.1, 20), ...life(child('b', 120), 121, 145)];
  expect(found(WINDOWS, events)).toEqual([]);
  expect(verdict(WINDOWS, events).counts).toMatchObject({ slots: 3, runs: 2, unlogged: 0, idleSchedules: 0 });
});

it('notices a schedule that never ran', () => {
  expect(verdict(WINDOWS, []).counts.idleSchedules).toBe(1);
});

describe('a run made twice', () => {
  const first = life(child('a', 0), 0, 20);

  it.each([
    ['under the same name', life(child('b', 0), 21, 22)],
    ['under another name', life(child('b', 0, 'other'), 1, 20)],
    ['with no logged create', [deletion(25, child('b', 0))]],
    ['for a time that is no slot', life(child('b', 5), 5, 25)],
  ])('%s', (_, second) => {
    expect(found(WINDOWS, [...first, ...second])).toEqual(['madeTwice']);
  });

  it('in one window of an environment', () => {
    const events = [...life(child('a'), 1, 20), ...life(child('b'), 21, 22), ...life(child('c'), 60, 80)];
    expect(found({ ...WINDOWS, fixedName: true, spansWindows: true }, events)).toEqual(['madeTwice']);
  });

  it('is not a create that was refused', () => {
    expect(found(WINDOWS, [...first, event('create', 1, { kind: 'Status' }, 409)])).toEqual([]);
  });
});

describe('a window left open', () => {
  const object = child('a', 0);

  it('for good', () => {
    expect(found(WINDOWS, [event('create', 0, object)], { remaining: [object] })).toEqual(['leftOpen']);
    expect(found(WINDOWS, [], { remaining: [object] })).toEqual(['leftOpen']);
  });

  it('for longer than an outage explains', () => {
    expect(found(WINDOWS, life(object, 0, 31))).toEqual(['leftOpen']);
    expect(found(WINDOWS, life(object, 0, 50), { excused: [[time(15), time(35)]] })).toEqual(['leftOpen']);
    expect(found(WINDOWS, life(object, 0, 50), { excused: [[time(15), time(45)]] })).toEqual([]);
  });

  it('is not a delete that the log lacks', () => {
    const events = [event('create', 0, object)];
    expect(found(WINDOWS, events)).toEqual([]);
    expect(verdict(WINDOWS, events).counts.unlogged).toBe(1);
  });
});

it.each([
  ['before its window closes', WINDOWS, 19.999, 20],
  ['before the next slot', EVERY_MINUTE, 59, 60],
  ['before its Job has finished', { ...EVERY_MINUTE, runTime: 90_000 }, 60, 120],
])('an object deleted %s', (_, timetable, early, due) => {
  expect(found(timetable, life(child('a', 0), 0, early))).toEqual(['deletedEarly']);
  expect(found(timetable, life(child('a', 0), 0, due))).toEqual([]);
});

describe('a target not restored', () => {
  const scaled = event('patch', 0, web(2, 0));

  it.each([
    ['at all', [scaled], web(2, 0)],
    ['to its own value', [scaled, event('patch', 20, web(3, 1))], web(3, 1)],
    ['in time', [scaled, event('patch', 40, web(3, 3))], web(3, 3)],
    ['without a trace', [scaled, event('patch', 20, web(3, 3))], web(3, 3, { annotations: { record: '{}' } })],
  ])('%s', (_, events, last) => {
    expect(found(SCALING, events, { remaining: [last] })).toEqual(['notRestored']);
  });

  it('is not one that is put back on time, even by a write that the log lacks', () => {
    const second = [event('patch', 60, web(4, 0)), event('patch', 81, web(5, 3))];
    const remaining = [web(5, 3)];
    expect(found(SCALING, [scaled, event('patch', 20, web(3, 3)), ...second], { remaining })).toEqual([]);
    expect(found(SCALING, [scaled, ...second], { remaining })).toEqual([]);
  });
});

it('measures what spans leave uncovered', () => {
  const spans = [8, 0, 3, 30].map((start) => [start, start + 4]);
  expect(uncovered([2, 20], spans)).toBe(1 + 8);
});

it('draws the same 200 schedules from the same seed', () => {
  const draw = (seed) => workload(seed, T0, time(600));
  expect(draw('1').timetables).toHaveLength(200);
  expect(draw('1')).toEqual(draw('1'));
  expect(draw('1')).not.toEqual(draw('2'));
});
