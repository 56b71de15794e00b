import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { byPlace } from '../../src/dashboard/keys.ts';
import { formatAddress, parseAddress } from '../../src/dashboard/page/model/address.ts';
import { centredOn, daysIn, rangeOf, stepped, ticksIn } from '../../src/dashboard/page/model/axis.ts';
import { busiestOf, peaksOf } from '../../src/dashboard/page/model/collisions.ts';
import { filterRows, inSight, layOut } from '../../src/dashboard/page/model/list.ts';
import { parsePrice, ranked, worthOf } from '../../src/dashboard/page/model/prices.ts';
import { draw, GLYPHS, glyphOf, marksAt, neighbourOf } from '../../src/dashboard/page/model/shapes.ts';
import { STARTERS } from '../../src/dashboard/page/model/starters.ts';
import { describe as describeMark, distanceOf, partsOf, sentenceOf } from '../../src/dashboard/page/model/words.ts';
import { trialOf } from '../../src/dashboard/trial.ts';
import { parseZone, UTC } from '../../src/time/zone.ts';
import { NOW } from './world.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const BERLIN = parseZone('Europe/Berlin', '');
const iso = (instant: number) => new Date(instant).toISOString().slice(5, 16);

describe('the address', () => {
  it('is bare for the first view, and readable for another', () => {
    expect(formatAddress(parseAddress(''))).toBe('/');
    const address = { ...parseAddress(''), span: 'day', from: NOW, zone: 'Asia/Tokyo', folded: ['a', 'b'] };
    expect(formatAddress(address)).toBe('/?span=day&from=2027-03-03T20:30:00Z&zone=Asia/Tokyo&folded=a,b');
  });

  it('keeps any text', () => {
    const text = fc.string({ unit: 'grapheme' });
    const keeps = fc.property(text, text, text, (search, key, cpu) => {
      const address = { ...parseAddress(''), screen: 'schedule', search, key, cpu };
      expect(parseAddress(new URL(formatAddress(address), 'http://localhost').search)).toEqual(address);
    });
    fc.assert(keeps, { seed: 17 });
  });

  it('reads nonsense as the default', () => {
    expect(parseAddress('?screen=constructor&span=year&from=5&at=9999-12-31&zone=Mars/Base&show=')).toEqual(
      parseAddress(''),
    );
  });
});

describe('the axis', () => {
  it('begins a week at a midnight of the zone, a day or two ago', () => {
    expect(Object.values(rangeOf('week', undefined, NOW, BERLIN)).map(iso)).toEqual(['03-01T23:00', '03-08T23:00']);
    expect(Object.values(rangeOf('hour', undefined, NOW + 7 * MINUTE, UTC)).map(iso)).toEqual([
      '03-03T20:25',
      '03-03T21:25',
    ]);
  });

  it('has seven whole days in the week when the clocks change, and steps from midnight to midnight', () => {
    const range = rangeOf('week', Date.parse('2027-03-25T23:00Z'), NOW, BERLIN);
    const days = daysIn(range, BERLIN, 700).map(
      ({ label, from, to, weekend }) => `${label} ${(to - from) / HOUR}${weekend ? '*' : ''}`,
    );
    expect(days).toEqual([
      'Fri 26 Mar 24',
      'Sat 27 Mar 24*',
      'Sun 28 Mar 23*',
      'Mon 29 Mar 24',
      'Tue 30 Mar 24',
      'Wed 31 Mar 24',
      'Thu 1 Apr 24',
    ]);
    const later = stepped(range, 'week', 1, BERLIN);
    expect([iso(later), stepped({ from: later }, 'week', -1, BERLIN)]).toEqual(['03-28T22:00', range.from]);
  });

  it('labels a repeated hour twice, and round hours in a zone that is not', () => {
    const labels = (from, zone) => ticksIn({ from, to: from + 4 * HOUR }, zone, 300).map(({ label }) => label);
    expect(labels(Date.parse('2027-10-30T23:00Z'), BERLIN)).toEqual(['01:00', '02:00', '02:00', '03:00']);
    expect(labels(Date.parse('2027-03-01T00:00Z'), parseZone('Asia/Kathmandu', ''))).toEqual([
      '06:00',
      '07:00',
      '08:00',
      '09:00',
    ]);
  });

  it('zooms around an instant', () => {
    expect(iso(centredOn(NOW, 'hour', UTC))).toBe('03-03T20:00');
  });
});

describe('the list', () => {
  const row = (namespace, name, more = {}) => ({
    key: `CronResource/${namespace ?? ''}/${name}`,
    kind: 'CronResource',
    namespace,
    name,
    schedule: '@daily',
    state: 'Waiting',
    attention: [],
    ...more,
  });
  const rows = [
    row('shop', 'web', { state: 'Asleep', kind: 'ScheduledScaling' }),
    row('data', 'orders', { labels: ['team=Finance'], attention: ['Failed'] }),
    row(undefined, 'tests'),
    row('data', 'load'),
  ].sort(byPlace);

  it.each([
    ['', 'tests load orders web'],
    ['search=  DATA  ord ', 'orders'],
    ['search=team=finance', 'orders'],
    ['search=team=fin', ''],
    ['search=team=', 'orders'],
    ['search=fin', 'orders'],
    ['search=data/load', 'load'],
    ['search=.*', ''],
    ['kind=ScheduledScaling', 'web'],
    ['namespace=Cluster-wide', 'tests'],
    ['show=attention', 'orders'],
    ['show=asleep&namespace=data', ''],
  ])('with %j has %j', (query, names) => {
    expect(
      filterRows(rows, parseAddress(query))
        .map(({ name }) => name)
        .join(' '),
    ).toBe(names);
  });

  it('groups by namespace, and counts what is folded away', () => {
    const { items, height } = layOut(rows, ['data'], { group: 10, row: 20 });
    expect(
      items.map(({ top, row, group }) => `${top} ${row?.name ?? `${group.name} ${group.size}/${group.troubled}`}`),
    ).toEqual(['0 Cluster-wide 1/0', '10 tests', '30 data 2/1', '40 shop 1/0', '50 web']);
    expect(height).toBe(70);
  });

  it('has every item in sight wherever it is scrolled, and few more', () => {
    const layout = layOut(
      Array.from({ length: 5000 }, (_, index) => row(`n${Math.floor(index / 7)}`, `s${index}`)),
      [],
      { group: 30, row: 42 },
    );
    const covers = fc.property(fc.integer({ min: 0, max: layout.height - 800 }), (scrolled) => {
      const [from, to] = inSight(layout, scrolled, 800, 4);
      expect([
        layout.tops[from] <= scrolled,
        (layout.tops[to] ?? layout.height) >= scrolled + 800,
        to - from < 40,
      ]).toEqual([true, true, true]);
    });
    fc.assert(covers, { seed: 17 });
  });
});

it('collisions are the busiest coming minute of each part, and one start is none', () => {
  const range = { from: 0, to: 100 * MINUTE };
  const peaks = peaksOf({ minutes: [1, 20, 21, 22, 70, 100], counts: [99, 3, 8, 8, 1, 50] }, range, 10, 5 * MINUTE);
  expect(peaks).toEqual([
    { bin: 2, at: 21 * MINUTE, count: 8 },
    { bin: 7, at: 70 * MINUTE, count: 1 },
  ]);
  expect([busiestOf(peaks), busiestOf(peaks.slice(1))]).toEqual([peaks[0], undefined]);
});

describe('prices', () => {
  it.each([
    ['0.04', 0.04],
    [' 0,04 € ', 0.04],
    ['$.5', 0.5],
    ['4¢', 0.04],
    ['0,005', 0.005],
    ['１２', 12],
    ['0', 0],
    ['', undefined],
  ])('%j is %d', (text, price) => {
    expect(parsePrice(text)).toEqual({ price });
  });

  it.each([
    ['1,500', '1500 or 1.500'],
    ['-1', 'a number'],
    ['4 cents', 'a number'],
    ['1e3', 'a number'],
  ])('%j is refused', (text, words) => {
    expect(parsePrice(text)).toEqual({ problem: expect.stringContaining(words) });
  });

  it('give a worth, and an order', () => {
    const savings = [
      { namespace: 'cpu', comingWeek: { cores: 100, gibibytes: 0 } },
      { namespace: 'memory', comingWeek: { cores: 10, gibibytes: 390 } },
    ];
    const order = (prices) => ranked(savings, prices).map(({ namespace, share }) => `${namespace} ${share}`);
    expect([worthOf(savings[1].comingWeek, {}), worthOf(savings[1].comingWeek, { cores: 2, gibibytes: 0.5 })]).toEqual([
      undefined,
      215,
    ]);
    expect([order({}), order({ cores: 1, gibibytes: 1 })]).toEqual([
      ['cpu 1', 'memory 0.1'],
      ['memory 1', 'cpu 0.25'],
    ]);
  });
});

describe('a lane', () => {
  const range = { from: 0, to: 1000 };
  const run = (state, start) => ({ kind: 'run', state, start });
  const looks = (marks, now = 500) => draw(marks, range, 1000, now).paths.map(({ look }) => look);

  it('tells outcomes apart by shape', () => {
    const shapes = [
      'Succeeded',
      'Failed',
      'Missed',
      'Skipped',
      'Ended',
      'Running',
      'Pending',
      'Planned',
      'Unrecorded',
    ].map((state) => GLYPHS[glyphOf(state)]);
    expect(new Set(shapes).size).toBe(9);
  });

  it('never hides a failure under a success', () => {
    const marks = [run('Succeeded', 99), run('Failed', 100), run('Succeeded', 101)];
    expect([looks(marks), marksAt(marks, range, 1000, 102)]).toEqual([['glyph failed'], [marks[1]]]);
  });

  it('is solid as far as a window has happened, and marks one that failed', () => {
    expect(looks([{ kind: 'window', state: 'Running', start: 400, end: 600 }])).toEqual([
      'bar window planned',
      'bar window real',
    ]);
    expect(looks([{ kind: 'window', state: 'Lost', start: 100, end: 200 }])).toEqual([
      'bar window real',
      'glyph failed',
    ]);
  });

  it('draws a band as one bar', () => {
    expect(looks([{ ...run('Planned', 500), end: 1000, band: true }])).toEqual(['bar run planned band']);
  });

  it('is gone through by the arrow keys, from now', () => {
    const marks = [run('Planned', 700), run('Succeeded', 300), run('Planned', 600)];
    const steps = [
      [undefined, 1],
      [undefined, -1],
      [marks[2], 1],
      [marks[0], 1],
    ].map(([from, direction]) => neighbourOf(marks, from, 500, direction).start);
    expect(steps).toEqual([600, 300, 700, 700]);
  });
});

describe('words', () => {
  const here = { zone: BERLIN, now: NOW };

  it("have times in the reader's zone, but for those in commands and quotes", () => {
    expect(
      partsOf('At 2027-03-04T01:00:00Z, not "2027-03-04T01:00:00Z": `why --at 2027-03-04T01:00:00Z`', here),
    ).toEqual([
      { text: 'At Thu 4 Mar 02:00, not "2027-03-04T01:00:00Z": ', isCommand: false },
      { text: 'why --at 2027-03-04T01:00:00Z', isCommand: true },
      { text: '', isCommand: false },
    ]);
  });

  it('make a sentence of a message, and leave names as they are', () => {
    expect(['cannot reach it', 'ann may not get it', 'spec.x: is wrong.'].map(sentenceOf)).toEqual([
      'Cannot reach it.',
      'ann may not get it.',
      'spec.x: is wrong.',
    ]);
  });

  it('give distances in two units', () => {
    expect(
      [0, 5000, -HOUR, 125 * MINUTE, -DAY - 3 * HOUR - MINUTE].map((offset) => distanceOf(NOW + offset, NOW)),
    ).toEqual(['now', 'in 5 s', '1 h ago', 'in 2 h 5 min', '1 d 3 h ago']);
  });

  it('do not take the edge of the picture for an end', () => {
    const range = { from: NOW - DAY, to: NOW + DAY };
    expect(describeMark({ kind: 'deployed', state: 'Running', start: NOW, end: range.to }, range, here)).toEqual({
      what: 'Deployed: now',
      when: 'From Wed 3 Mar 21:30',
    });
  });
});

it.each(Object.entries(STARTERS))('the example %s is valid, and has something to draw', (_, text) => {
  const { problems, schedules } = trialOf(text, [], { from: NOW, to: NOW + 7 * DAY, columns: 250 }, NOW);
  expect([problems, schedules[0].marks.length > 4]).toEqual([[], true]);
});
